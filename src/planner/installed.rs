//! Plans from the help of installed programs, for what no recipe does.
//!
//! Invariant: which program was meant is a guess, so no plan from here is sure.

use super::{Planner, Recipes, options, verdict};
use crate::manifest::{Catalog, Manifest};
use crate::plan::{Plan, Verdict};
use crate::text::terms;

/// How many installed programs are tried.
const CHOSEN_LIMIT: usize = 2;

/// For a program that the request names and no recipe knows.
pub(super) fn by_name(planner: &Planner<'_>, request: &str) -> Option<Plan> {
    let words = words(request);
    // Many programs have the name of an English verb, so the first word of a sentence does not count.
    let is_sentence = words.iter().any(|word| terms::is_stop_word(word));
    let is_said_as_program = |at: usize| {
        if at == 0 { !is_sentence } else { ["with", "using", "use", "via", "run"].contains(&words[at - 1]) }
    };
    let named: Vec<_> = (0..words.len())
        .filter(|&at| is_said_as_program(at) && planner.catalog.offers(words[at]))
        .map(|at| words[at])
        .collect();
    if named.is_empty() {
        return None;
    }
    plan(planner, request, |it| named.contains(&it.program()) && !Recipes::may_ship_for(it.program()))
}

/// For a program whose name and summary hold most of what the request says.
pub(super) fn by_summary(planner: &Planner<'_>, request: &str) -> Option<Plan> {
    let is_value = |word: &&str| !word.chars().all(char::is_alphabetic) || planner.workspace.has(word);
    let plain = words(request).into_iter().filter(|word| !is_value(word)).map(str::to_lowercase);
    let telling: Vec<_> = plain.filter(|word| options::is_telling_word(word)).map(|word| terms::stem(&word)).collect();
    let is_described = |manifest: &Manifest| {
        let summary = manifest.command("").map_or("", |root| &root.description).to_lowercase();
        let said: Vec<_> = terms::words(&summary).chain([manifest.program()]).map(terms::stem).collect();
        let shared = telling.iter().filter(|stem| said.contains(stem)).count();
        // One word in common is often chance, unless it is all that the request says and much of what the summary does.
        3 * shared >= 2 * telling.len() && (shared > 1 || 4 * shared >= said.len())
    };
    // Many programs "delete" something, and a wrong one is worse than none.
    let only_deletes = telling.iter().all(|stem| options::is_removal(stem));
    if only_deletes { None } else { plan(planner, request, is_described) }
}

fn words(request: &str) -> Vec<&str> {
    request.split_whitespace().map(|word| word.trim_matches([',', '.', '?', '!', ':', '`'])).collect()
}

fn plan(planner: &Planner<'_>, request: &str, fits: impl Fn(&Manifest) -> bool) -> Option<Plan> {
    let chosen = planner.catalog.choose(request, CHOSEN_LIMIT).into_iter().find(|manifest| fits(manifest))?;
    let catalog = Catalog::new([chosen.clone()]);
    let narrowed = Planner { catalog: &catalog, is_brief: false, survey: None, ..*planner };
    let plan = verdict::decide(&narrowed, request, options::propose(&narrowed, request));
    let verdict = Verdict { confidence: plan.confidence(), is_doubtful: true, reasons: plan.reasons().to_vec() };
    (!plan.steps().is_empty() && plan.unused().is_empty()).then(|| plan.with_verdict(verdict))
}
