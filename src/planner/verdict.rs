//! From candidates to one plan with its alternatives: sure, unsure or declined.
//!
//! Invariants: a plan that leaves words unused is never sure, and is not offered at all if it deletes or overwrites. Nor
//! is such a plan put first as a mere guess. A request for information never gets a plan that changes something.

use std::collections::HashSet;

use super::Planner;
use crate::plan::{Decline, Draft, Effect, Plan, Reason, Status, Step, Verdict, Workspace, validate};
use crate::syntax::Statement;

const ALTERNATIVES: usize = 4;
/// With less confidence, a plan that loses data is a mere guess, which is worse than none.
pub(super) const FLOOR_FOR_LOSS: f32 = 0.15;

/// What one source of candidates makes of a request.
#[derive(Default)]
pub(super) struct Proposal {
    /// Best first.
    pub(super) candidates: Vec<Candidate>,
    /// What to say if none of them is valid.
    pub(super) decline: Decline,
    /// The request asks a question, and gives no order.
    pub(super) asks_for_information: bool,
}

/// A reading of a request, not yet validated.
pub(super) struct Candidate {
    pub(super) statements: Vec<Statement>,
    /// The calibrated chance that it is right.
    pub(super) confidence: f32,
    /// The confidence is above its source's threshold.
    pub(super) is_confident: bool,
    pub(super) unused: Vec<String>,
    /// Plain words that it passes over. They are shown as unused, but do not keep a deletion from being offered.
    pub(super) loose: Vec<String>,
    pub(super) reasons: Vec<Reason>,
}

pub(super) fn decide(planner: &Planner<'_>, request: &str, proposal: Proposal) -> Plan {
    let Proposal { candidates, mut decline, asks_for_information } = proposal;
    let (mut plans, mut seen) = (Vec::new(), HashSet::new());
    let mut has_passed_over = false;
    for mut candidate in candidates {
        let loose = std::mem::take(&mut candidate.loose);
        let Some(plan) = checked(planner, request, candidate, has_passed_over) else { continue };
        if asks_for_information && plan.steps().iter().any(changes_something) {
            continue;
        }
        let loses_data = plan.steps().iter().any(|step| loses_data(step, planner.workspace));
        let is_first_guess = plans.is_empty() && plan.confidence() < Some(FLOOR_FOR_LOSS);
        if loses_data && !plan.unused().is_empty() {
            if !has_passed_over && plans.is_empty() {
                let words = plan.unused().join("\", \"");
                decline.reason =
                    format!("the nearest plan deletes or overwrites, and does not account for \"{words}\"");
            }
            has_passed_over = true;
        } else if is_first_guess && (loses_data || has_passed_over) {
            // Saying why the likely reading is not offered serves better.
            has_passed_over = true;
        } else if seen.insert(plan.lines()) {
            plans.push(plan.with_unused(loose));
        }
        if plans.len() > ALTERNATIVES || planner.is_brief && plans.first().is_some_and(Plan::is_sure) {
            break;
        }
    }
    let mut plans = plans.into_iter();
    match plans.next() {
        Some(best) => best.with_alternatives(plans.collect()),
        None => Plan::declined(decline),
    }
}

/// A runner-up is in doubt whatever its confidence, since a better reading was thrown out.
fn checked(planner: &Planner<'_>, request: &str, candidate: Candidate, is_runner_up: bool) -> Option<Plan> {
    let mut draft = Draft::of(candidate.statements, request);
    draft.unused = candidate.unused;
    let plan = validate(draft, planner.catalog, planner.workspace).ok()?;
    let verdict = Verdict {
        confidence: Some(candidate.confidence),
        is_doubtful: is_runner_up || !candidate.is_confident,
        reasons: candidate.reasons,
    };
    (plan.status() != Status::NoMatch && plan.rejected().is_empty()).then(|| plan.with_verdict(verdict))
}

fn changes_something(step: &Step) -> bool {
    step.has_effect(Effect::Writes) || step.has_effect(Effect::Destructive) || step.uploads
}

/// Whether the step deletes, or writes over a file that is there.
fn loses_data(step: &Step, workspace: &Workspace) -> bool {
    let is_appended = |path: &&String| step.append && step.stdout.as_ref() == Some(*path);
    let mut replaced = step.outputs.iter().filter(|path| !is_appended(path));
    step.has_effect(Effect::Destructive) || replaced.any(|path| workspace.resolve(path).is_file())
}
