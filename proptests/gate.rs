//! What holds for every reply, request and command line.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use zyra_wizard::manifest::{Catalog, Manifest, Overlay};
use zyra_wizard::model::Mock;
use zyra_wizard::plan::{Draft, Invalid, Plan, Workspace, validate};
use zyra_wizard::planner::Planner;

/// No recipe runs `utter`, so requests are planned from the options alone.
static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::new([Manifest::toolkit(), taking_words("utter")]));

fn taking_words(name: &'static str) -> Manifest {
    Manifest::from_clap(clap::Command::new(name).arg(clap::Arg::new("words").num_args(0..).trailing_var_arg(true)))
}

const REPLY_PIECES: &[&str] = &[
    "zyra run a.yaml",
    "utter hi",
    "rm -rf x",
    "sh",
    "zyra",
    "\n",
    "\n",
    " ",
    " | ",
    " && ",
    "; ",
    "```",
    "`",
    "$(",
    ")",
    "'",
    "\"",
    "\\",
    "#",
    ">",
    "<",
    "</think>",
    "$ ",
    "=",
    "{a,b}",
    "*",
    "~",
    "<x>",
    "${",
    "内",
];
const REQUEST_WORDS: &[&str] = &[
    "heatmap",
    "convert",
    "download",
    "upload",
    "plot",
    "video",
    "run",
    "list",
    "of",
    "to",
    "from",
    "and",
    "then",
    "no",
    "with",
    "same",
    "a.grib2",
    "b.nc",
    "c.csv,",
    "out/",
    "-x.png",
    "https://h/x.nc",
    "s3://b/k",
    "ftp://h/",
    "t2m",
    "\"a b\"",
    "'",
    "800x600",
    "-5",
    "0",
    "3W",
    "fps",
    "titled",
    "May 3 2020",
    "hours",
    "%Y%m",
    "*.png",
    "$HOME",
    "k=v",
    "(",
    "→",
    "é/ü",
    "like",
    "yyyy",
    "minus",
    ".",
];
const FTP_FLAGS: &[&str] = &[
    "--list",
    "--sync-dir d",
    "-o f",
    "-o -",
    "--help",
    "--quiet",
    "--user u",
    "--frames-meta m.json",
    "--overwrite-existing",
];

fn check(text: &str) -> Result<Plan, Invalid> {
    validate(Draft::parse(text), &CATALOG, &Workspace::new("/nonexistent").with_home("/nonexistent"))
}

fn joined(pieces: &'static [&'static str], separator: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..14).prop_map(move |pieces| pieces.join(separator))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn quoting_round_trips(words in prop::collection::vec("[^\0]{0,8}|[ '\"\\\\$`*~#<>|;\n\ta=]{0,6}", 0..5)) {
        let quoted: Vec<_> = words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''").replace('\r', r"'$'\r''"))).collect();
        let first = check(&format!("utter -- {}", quoted.join(" "))).unwrap();
        prop_assert_eq!(&first.steps()[0].argv()[2..], &words[..]);
        let again = check(&first.lines()[0]).unwrap();
        prop_assert_eq!(again.steps()[0].argv(), first.steps()[0].argv());
    }

    #[test]
    fn no_reply_yields_a_step_outside_the_whitelist(reply in joined(REPLY_PIECES, "")) {
        let model = Mock::from_script(&serde_json::json!({ "text": reply }).to_string()).unwrap();
        let workspace = Workspace::new("/nonexistent");
        let plan = Planner::new(&CATALOG, &workspace).plan_with("hm", &model, &AtomicBool::new(false)).unwrap().into_plan();
        for step in plan.steps() {
            prop_assert!(CATALOG.programs().any(|program| program == step.argv()[0]), "{step}");
        }
    }

    #[test]
    fn offline_plans_validate_as_they_are_shown(request in joined(REQUEST_WORDS, " ")) {
        let workspace = Workspace::new("/nonexistent").with_home("/nonexistent");
        let planner = Planner::new(&CATALOG, &workspace);
        let (plain, disturbed) = ("decode a.grib2", format!("decode a.grib2 {request}"));
        let plans = [plain, &disturbed, &request].map(|text| planner.readings(text, 2));
        prop_assert!(!plans[0].is_empty());
        for plan in plans.iter().flatten() {
            prop_assert_eq!(check(&plan.lines().join("\n")).map(|again| again.lines()), Ok(plan.lines()));
        }
    }

    #[test]
    fn adding_a_flag_never_lowers_an_effect(flags in joined(FTP_FLAGS, " "), more in select(FTP_FLAGS)) {
        let effect = |flags: &str| check(&format!("zyra acquire ftp h/d {flags}")).unwrap().steps()[0].effect();
        let (before, after) = (effect(&flags), effect(&format!("{flags} {more}")));
        prop_assert!(after >= before);
    }

    #[test]
    fn any_text_gives_a_result_or_a_message(text in "\\PC{0,60}|[ -~\n]{0,60}") {
        let workspace = Workspace::new("/nonexistent");
        prop_assert!(Planner::new(&CATALOG, &workspace).readings(&text, 2).len() <= 2);
        let messages = [
            check(&format!("zyra search {text}")).err().map(|error| error.to_string()),
            Manifest::from_json(&text).err().map(|error| error.to_string()),
            Overlay::from_yaml(&text).err().map(|error| error.to_string()),
        ];
        prop_assert!(messages.iter().flatten().all(|message| !message.is_empty()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn plans_from_recipes_validate_as_they_are_shown(request in joined(REQUEST_WORDS, " "), noise in "\\PC{0,20}") {
        let (catalog, workspace) = (Catalog::new([taking_words("echo")]), Workspace::new("/nonexistent"));
        for plan in Planner::new(&catalog, &workspace).readings(&format!("{request} {noise}"), 2) {
            let again = validate(Draft::parse(&plan.lines().join("\n")), &catalog, &workspace);
            prop_assert_eq!(again.map(|again| again.lines()), Ok(plan.lines()));
        }
    }
}
