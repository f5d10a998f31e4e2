//! Choosing between the two sources of candidates: recipes, and the options that programs describe.

use super::{Planner, Recipes, installed, options, tasks, verdict};
use crate::plan::Plan;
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

/// Whether the request has the name of the program, or of a command that the plan runs.
fn is_named_in(request: &str, plan: &Plan) -> bool {
    let mut names = plan.steps().iter().flat_map(|step| step.argv().iter().take(2));
    names.any(|name| terms::words(request).any(|word| word.eq_ignore_ascii_case(name)))
}

/// "where is load used" asks for a search as much as for the code graph, which most folders do not have. Nor does a
/// local copy need the toolkit.
fn has_rival(given: &Plan, task: &Plan) -> bool {
    let runs = |path: &[&str]| given.steps().iter().all(|step| step.argv()[1..].iter().take(path.len()).eq(path));
    runs(&["graph"]) || runs(&["disseminate", "local"]) && !task.steps().is_empty()
}

fn readings(plan: &Plan) -> Vec<Plan> {
    Vec::from_iter((!plan.steps().is_empty()).then(|| plan.clone().with_alternatives(Vec::new())))
}
