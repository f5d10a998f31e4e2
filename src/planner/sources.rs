//! Choosing between the two sources of candidates: recipes, and the options that programs describe.

use super::{Planner, Recipes, options, tasks, verdict};
use crate::manifest::Catalog;
use crate::plan::{Draft, Plan, Status, Verdict, validate};
use crate::text::terms;

/// How many installed programs are tried for a request that no recipe serves.
const CHOSEN_LIMIT: usize = 2;
/// Below this confidence, a recipe gives way to a sure plan for the toolkit or for one of our own commands.
const PLAUSIBLE: f32 = 0.7;

pub(super) fn plan(planner: &Planner<'_>, request: &str) -> Plan {
    let catalog = planner.catalog;
    let from_options = || verdict::decide(planner, request, options::propose(planner, request));
    let from_tasks = || verdict::decide(planner, request, tasks::propose(planner, request));
    let typed = || options::as_typed(planner, request);
    if !catalog.is_open() {
        let plan = typed().unwrap_or_else(from_options);
        let has_recipes = planner.recipes.is_some() || catalog.programs().any(Recipes::may_ship_for);
        return if plan.is_sure() || !has_recipes {
            plan
        } else {
            Some(from_tasks()).filter(Plan::is_sure).unwrap_or(plan)
        };
    }
    let starts_with_program = request.split_whitespace().next().is_some_and(|it| it == "cd" || catalog.offers(it));
    let as_written = || {
        let plan = validate(Draft::parse(request), catalog, planner.workspace).ok();
        plan.filter(|plan| plan.status() == Status::Ready && plan.rejected().is_empty())
    };
    if starts_with_program
        && has_shell_syntax(request)
        && let Some(plan) = as_written()
    {
        return plan;
    }
    let task = from_tasks();
    // The options cannot win against it, so they are not worth the time.
    let is_plausible = task.confidence() >= Some(PLAUSIBLE) && planner.context.recent().is_empty();
    if (task.is_sure() || is_plausible) && planner.context.learned.is_empty() {
        return task;
    }
    let given = from_options();
    let is_given = |plan: &Plan| plan.steps().iter().all(|step| catalog.programs().any(|it| step.argv()[0] == it));
    // Only what the user taught can bring another program into the options' plan.
    let is_taught = !is_given(&given);
    // "cp a b" is for cp, though the toolkit can copy too.
    let names_its_program =
        request.split_whitespace().next().is_some_and(|it| catalog.offers(it) && Recipes::may_ship_for(it));
    let is_open_to_given = !task.is_sure() && !names_its_program && task.confidence() < Some(PLAUSIBLE);
    if given.is_sure() && (is_taught || is_open_to_given) {
        given
    } else if task.confidence() >= Some(PLAUSIBLE) {
        task
    } else {
        let other = typed().filter(is_given).or_else(|| from_named_program(planner, request));
        // An unsure plan for the toolkit is worth showing only where it leaves nothing over and no recipe fits.
        let is_only_offer =
            task.steps().is_empty() && given.unused().is_empty() && given.confidence() >= Some(PLAUSIBLE);
        other.unwrap_or(if is_only_offer { given } else { task })
    }
}

/// "sort names.txt backwards" is English, though sort would take it for two files.
fn has_shell_syntax(request: &str) -> bool {
    let words = || request.split_whitespace().skip(1);
    let is_prose = words().any(|word| word.len() > 1 && terms::is_stop_word(word));
    let is_option = |word: &str| word.starts_with('-') && word.len() > 1 || word.find('=').is_some_and(|at| at > 0);
    words().any(|word| ["&&", "|"].contains(&word)) || !is_prose && words().any(is_option)
}

/// A plan from the help of an installed program that the request names and no recipe knows. Which program was meant is
/// a guess, so it is never sure.
fn from_named_program(planner: &Planner<'_>, request: &str) -> Option<Plan> {
    let words: Vec<_> =
        request.split_whitespace().map(|word| word.trim_matches([',', '.', '?', '!', ':', '`'])).collect();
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
    let chosen = planner.catalog.choose(request, CHOSEN_LIMIT).into_iter();
    let catalog = Catalog::new(
        chosen.filter(|it| named.contains(&it.program()) && !Recipes::may_ship_for(it.program())).cloned(),
    );
    let narrowed = Planner { catalog: &catalog, ..*planner };
    let plan = verdict::decide(&narrowed, request, options::propose(&narrowed, request));
    let verdict = Verdict { confidence: plan.confidence(), is_doubtful: true, reasons: plan.reasons().to_vec() };
    (!plan.steps().is_empty() && plan.unused().is_empty()).then(|| plan.with_verdict(verdict))
}
