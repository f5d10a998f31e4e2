//! Choosing between the two sources of candidates: recipes, and the options that programs describe.

use super::{Planner, Recipes, installed, options, tasks, verdict};
use crate::plan::{Effect, Plan, Workspace};
use crate::text::terms;

/// Below this confidence, a recipe gives way to a sure plan for the toolkit or for one of our own commands.
const PLAUSIBLE: f32 = 0.7;
/// Below this, it gives way to a program whose summary says what the request does.
const EVEN: f32 = 0.5;
/// From this on, a recipe that leaves no word over keeps a plan for the toolkit from being sure.
const WORTH_A_LOOK: f32 = 0.4;

pub(super) fn plan(planner: &Planner<'_>, request: &str) -> Plan {
    let catalog = planner.catalog;
    let from_options = || verdict::decide(planner, request, options::propose(planner, request));
    let from_tasks = || verdict::decide(planner, request, tasks::propose(planner, request));
    let typed = || options::as_typed(planner, request);
    if !catalog.is_open() {
        let has_recipes = planner.recipes.is_some() || catalog.programs().any(Recipes::may_ship_for);
        let planned =
            || if has_recipes { better_of(from_options(), from_tasks, planner.workspace) } else { from_options() };
        return typed().unwrap_or_else(planned);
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
    if given.is_sure() && !is_taught && is_open_to_given && !is_named_in(request, &given) && has_rival(&given, &task) {
        let given = given.in_doubt();
        let mut plans = readings(&task).into_iter().chain(task.alternatives().first().cloned());
        plans
            .next()
            .map_or(given.clone(), |best| best.with_alternatives(readings(&given).into_iter().chain(plans).collect()))
    } else if given.is_sure() && (is_taught || is_open_to_given) {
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

/// For a program that the user chose. Recipes look at the files, and know more of exceptions and of which file goes where.
/// So a sure one wins, unless the options' plan is sure too, deletes nothing and has the same operands.
fn better_of(given: Plan, from_tasks: impl FnOnce() -> Plan, workspace: &Workspace) -> Plan {
    let destroys = given.steps().iter().any(|step| step.has_effect(Effect::Destructive));
    let is_taught = given.reasons().iter().any(|reason| reason.led_to().starts_with(options::AN_EXAMPLE));
    let names_nothing_here = !operands(&given).any(|operand| workspace.has(operand)) && !workspace.has(".git");
    if given.is_sure() && (is_taught || !destroys && names_nothing_here) {
        return given;
    }
    let task = from_tasks();
    if given.is_sure() && !destroys && operands(&given).eq(operands(&task)) {
        return given;
    }
    let is_poor = !given.is_sure() && (given.steps().is_empty() || destroys || given.confidence() < Some(EVEN));
    let is_likelier = task.confidence() >= Some(PLAUSIBLE) && task.confidence() > given.confidence();
    // `rm build` lacks the `-r` that the recipe knows a folder to need.
    let mends = destroys
        && task.confidence() >= Some(PLAUSIBLE)
        && task.unused().is_empty()
        && operands(&given).eq(operands(&task))
        && words(&task) > words(&given);
    if task.is_sure() || is_poor && is_likelier || mends { task } else { given }
}

fn words(plan: &Plan) -> usize {
    plan.steps().iter().map(|step| step.argv().len()).sum()
}

/// The words of a plan that are no options.
fn operands(plan: &Plan) -> impl Iterator<Item = &str> {
    let words = plan.steps().iter().flat_map(|step| step.argv());
    words.filter(|word| !word.starts_with('-')).map(|word| word.trim_start_matches("./").trim_end_matches('/'))
}

/// Whether the request has the name of the program, or of a command that the plan runs.
fn is_named_in(request: &str, plan: &Plan) -> bool {
    let mut names = plan.steps().iter().flat_map(|step| step.argv().iter().take(2));
    names.any(|name| terms::words(request).any(|word| word.eq_ignore_ascii_case(name)))
}

/// "where is load used" asks for a search as much as for the code graph, which most folders do not have. Nor does a
/// local copy need the toolkit, or any request that a recipe accounts for in full.
fn has_rival(given: &Plan, task: &Plan) -> bool {
    let runs = |path: &[&str]| given.steps().iter().all(|step| step.argv()[1..].iter().take(path.len()).eq(path));
    let is_whole = task.confidence() >= Some(WORTH_A_LOOK) && task.unused().is_empty();
    runs(&["graph"]) || runs(&["disseminate", "local"]) && !task.steps().is_empty() || is_whole
}

fn readings(plan: &Plan) -> Vec<Plan> {
    Vec::from_iter((!plan.steps().is_empty()).then(|| plan.clone().with_alternatives(Vec::new())))
}
