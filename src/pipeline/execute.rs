//! Running an approved plan, line by line.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Approved, Error, Exit, Input, Output, Process, Runner};
use crate::plan::{Answers, Plan, Step};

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
    let mut lines = plan.pipelines().peekable();
    while let Some(steps) = lines.next() {
        if cancel.load(Ordering::Relaxed) {
            return Ok(Outcome::Interrupted);
        }
        on_progress(Progress::Starting(steps));
        // Validation has given the steps after a `cd` their folder.
        let mut processes: Vec<_> = steps.iter().filter(|step| !step.is_cd()).map(process).collect();
        // Lines are joined as by `&&`, so in `cmp a b && rm b` the answer "they differ" must stop the plan.
        if let (Some(last), Some(_)) = (processes.last_mut(), lines.peek()) {
            last.answers = Answers::default();
        }
        let exit = if processes.is_empty() { Exit::new(0) } else { runner.run(&processes, cancel)? };
        on_progress(Progress::Finished(steps, &exit));
        if cancel.load(Ordering::Relaxed) {
            return Ok(Outcome::Interrupted);
        } else if exit.code != 0 {
            return Ok(Outcome::Failed(exit));
        }
    }
    Ok(Outcome::Done)
}

fn process(step: &Step) -> Process {
    let output = |file: &Option<String>, appends: bool| match file {
        Some(path) if appends => Output::Append(path.into()),
        Some(path) => Output::File(path.into()),
        None => Output::Inherit,
    };
    Process {
        stdin: step.stdin.as_ref().map_or(Input::Inherit, |path| Input::File(path.into())),
        stdout: output(&step.stdout, step.append),
        stderr: if step.merges_stderr { Output::Merged } else { output(&step.stderr, step.append_stderr) },
        answers: step.answers.clone(),
        ..Process::new(step.actual.clone(), &step.folder)
    }
}
