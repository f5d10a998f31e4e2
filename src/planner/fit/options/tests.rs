//! Floors under the shipped table, on requests that it was not fitted on.

use std::path::Path;

use super::case::{Case, read_lines};
use super::tally::Tally;
use super::{Folders, outcome};
use crate::manifest::{Catalog, Manifest, Overlay, Overlays};
use crate::planner::options::model::Tables;
use crate::probe::Installed;

fn tally(file: &str, catalog_for: impl Fn(usize, &Case) -> Option<usize>, catalogs: &[Catalog]) -> Tally {
    let cases: Vec<Case> = read_lines(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    let mut folders = Folders::new().unwrap();
    let plan = |(at, case): (usize, &Case)| {
        let catalog = &catalogs[catalog_for(at, case)?];
        outcome(case, catalog, &folders.workspace(case).unwrap(), Tables::fitted(), false)
    };
    Tally(cases.iter().enumerate().filter_map(plan).collect())
}

/// The floors are percentages: of all plans that are exact, and of the sure ones.
#[track_caller]
fn check(tally: &Tally, least_cases: usize, exact: usize, sure_and_right: usize) {
    let right = tally.count(|it| it.is_sure && it.is_exact);
    assert!(tally.0.len() >= least_cases, "{tally}");
    assert!(100 * tally.count(|it| it.is_exact) >= exact * tally.0.len(), "too few are exact: {tally}");
    assert!(100 * right >= sure_and_right * tally.count(|it| it.is_sure), "too many sure plans are wrong: {tally}");
    assert!(2 * right >= tally.count(|it| it.is_exact && it.is_ready), "too few right plans are sure: {tally}");
    assert_eq!(tally.count(|it| it.is_off_topic && it.is_sure), 0, "{tally}");
}

#[test]
fn requests_for_the_toolkit_stay_above_their_floors() {
    let mut toolkit = Manifest::from_json(include_str!("../../../../manifests/zyra.json")).unwrap();
    toolkit.apply(&Overlay::from_yaml(include_str!("../../../../manifests/zyra.yaml")).unwrap());
    let every_third = |at: usize, _: &Case| at.is_multiple_of(3).then_some(0);
    check(&tally("corpus/held-out/toolkit.jsonl", every_third, &[Catalog::new([toolkit])]), 100, 82, 92);
}

/// Their help differs between versions and systems, so these floors are lower than the figures in the manual.
#[test]
#[cfg(target_os = "linux")]
fn requests_for_unix_tools_stay_above_their_floors() {
    const PROGRAMS: [&str; 14] =
        ["ls", "cp", "mv", "rm", "mkdir", "ln", "head", "tail", "sort", "cut", "uniq", "wc", "du", "df"];
    let installed = Installed::new(std::env::vars_os()).with_overlays(Overlays::shipped());
    let catalogs = PROGRAMS.map(|program| Catalog::new([installed.learn(program).unwrap()]));
    let of_program = |_, case: &Case| PROGRAMS.iter().position(|program| *program == case.program());
    check(&tally("corpus/held-out/tools.jsonl", of_program, &catalogs), 40, 70, 85);
    check(&tally("corpus/held-out/off-topic.jsonl", of_program, &catalogs), 40, 70, 0);
}
