//! Running an approved plan, line by line.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Approved, Error, Exit, Input, Output, Process, Runner};
use crate::plan::{Plan, Step};

/// How a plan ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Every step succeeded.
    Done,
    /// A step failed, and the steps after it did not run.
    Failed(Exit),
    /// The run was cancelled.
    Interrupted,
}

/// What is happening to the steps of one line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// They are about to start.
    Starting(&'a [Step]),
    /// They have ended.
    Finished(&'a [Step], &'a Exit),
}

/// Runs `plan`, stopping at the first failure.
///
/// # Errors
///
/// If a step could not be started.
pub fn run(plan: &Approved<Plan>, runner: &mut dyn Runner) -> Result<Outcome, Error> {
    run_with(plan, runner, &AtomicBool::new(false), &mut |_| {})
}

/// Like [`run`], reporting progress and stopping once `cancel` is set.
///
/// # Errors
///
/// If a step could not be started.
pub fn run_with(
    plan: &Approved<Plan>,
    runner: &mut dyn Runner,
    cancel: &AtomicBool,
    on_progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Outcome, Error> {
    run_lines(plan.action(), runner, cancel, on_progress)
}

pub(super) fn run_lines(
    plan: &Plan,
    runner: &mut dyn Runner,
    cancel: &AtomicBool,
    on_progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Outcome, Error> {
    for steps in plan.pipelines() {
        if cancel.load(Ordering::Relaxed) {
            return Ok(Outcome::Interrupted);
        }
        on_progress(Progress::Starting(steps));
        let exit = runner.run(&steps.iter().map(|step| process(step, plan)).collect::<Vec<_>>(), cancel)?;
        on_progress(Progress::Finished(steps, &exit));
        if cancel.load(Ordering::Relaxed) {
            return Ok(Outcome::Interrupted);
        } else if exit.code != 0 {
            return Ok(Outcome::Failed(exit));
        }
    }
    Ok(Outcome::Done)
}

fn process(step: &Step, plan: &Plan) -> Process {
    let to_file = if step.append { Output::Append } else { Output::File };
    Process {
        stdin: step.stdin.as_ref().map_or(Input::Inherit, |path| Input::File(path.into())),
        stdout: step.stdout.as_ref().map_or(Output::Inherit, |path| to_file(path.into())),
        ..Process::new(step.actual.clone(), plan.folder())
    }
}
