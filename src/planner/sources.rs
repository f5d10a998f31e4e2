//! Choosing between the two sources of candidates: recipes, and the options that programs describe.

use super::{Planner, Recipes, installed, options, tasks, verdict};
use crate::plan::{Draft, Plan, Status, validate};
use crate::text::terms;

/// Below this confidence, a recipe gives way to a sure plan for the toolkit or for one of our own commands.
const PLAUSIBLE: f32 = 0.7;
/// Below this, it gives way to a program whose summary says what the request does.
const EVEN: f32 = 0.5;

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
        && (has_shell_syntax(request) || is_bare_command(planner, request))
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
        let other = typed().filter(is_given).or_else(|| installed::by_name(planner, request));
        let is_poor = task.confidence() < Some(EVEN) || !task.unused().is_empty();
        let described = || installed::by_summary(planner, request).map(|plan| plan.with_alternatives(readings(&task)));
        let other = other.or_else(|| is_poor.then(described).flatten());
        // An unsure plan for the toolkit is worth showing only where it leaves nothing over and no recipe fits.
        let is_only_offer =
            task.steps().is_empty() && given.unused().is_empty() && given.confidence() >= Some(PLAUSIBLE);
        other.unwrap_or(if is_only_offer { given } else { task })
    }
}

fn readings(plan: &Plan) -> Vec<Plan> {
    Vec::from_iter((!plan.steps().is_empty()).then(|| plan.clone().with_alternatives(Vec::new())))
}

/// `rm *.txt`, `rmdir old` and `git stash pop` mean what they do in a shell, and a recipe might do more.
fn is_bare_command(planner: &Planner<'_>, request: &str) -> bool {
    let words: Vec<_> = request.split_whitespace().collect();
    let is_operand = |word: &&str| planner.workspace.has(word) || !word.chars().all(char::is_alphabetic);
    match &words[..] {
        ["rmdir", rest @ ..] => rest.iter().all(is_operand),
        ["cp" | "mv" | "rm" | "ln" | "chmod" | "gzip", rest @ ..] => {
            rest.iter().all(is_operand) && rest.iter().any(|word| word.contains('*'))
        }
        [program @ "git", rest @ ..] if rest.len() == 2 => {
            planner.catalog.manifest(program).is_some_and(|git| git.command(&rest.join(" ")).is_some())
        }
        _ => false,
    }
}

/// "sort names.txt backwards" is English, though sort would take it for two files.
fn has_shell_syntax(request: &str) -> bool {
    let words = || request.split_whitespace().skip(1);
    let is_prose = words().any(|word| word.len() > 1 && terms::is_stop_word(word));
    let is_option = |word: &str| word.starts_with('-') && word.len() > 1 || word.find('=').is_some_and(|at| at > 0);
    words().any(|word| ["&&", "|"].contains(&word)) || !is_prose && words().any(is_option)
}
