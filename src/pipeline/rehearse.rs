//! Consent to rehearse, which is no consent to run.

use std::sync::atomic::AtomicBool;

use super::{Action, Error, Outcome, Progress, Runner, execute};
use crate::plan::Plan;

/// A plan that may run where it can change nothing. Applying what it did there is another question.
///
/// ```compile_fail
/// use zyra_wizard::pipeline::{HostRunner, Rehearsable, run};
/// fn for_real(plan: &Rehearsable) {
///     run(plan, &mut HostRunner::default());
/// }
/// ```
#[derive(Debug)]
pub struct Rehearsable(Plan);

/// A runner whose processes can change nothing that lasts, and reach no network. Implementing it is that promise.
pub trait Confined: Runner {}

/// Lets `plan` be rehearsed. Whoever asks for a rehearsal has agreed to it, so nobody is asked.
///
/// # Errors
///
/// If the plan is incomplete, or a step grants or reveals something: a secret is shown on a copy all the same.
pub fn approve_rehearsal(plan: Plan) -> Result<Rehearsable, Error> {
    plan.review()?;
    match plan.steps().iter().position(|step| step.human_only) {
        Some(index) => {
            let reasons = vec![format!("step {} grants or reveals something", index + 1)];
            Err(Error::HeldBack { reasons, destructive_only: false })
        }
        None => Ok(Rehearsable(plan)),
    }
}

/// Like [`run_with`](super::run_with), for a rehearsal.
///
/// # Errors
///
/// If a step could not be started.
pub fn rehearse_with(
    plan: &Rehearsable,
    runner: &mut dyn Confined,
    cancel: &AtomicBool,
    on_progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Outcome, Error> {
    execute::run_lines(&plan.0, runner, cancel, on_progress)
}

impl Rehearsable {
    /// What may be rehearsed.
    pub fn plan(&self) -> &Plan {
        &self.0
    }
}
