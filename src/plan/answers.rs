//! Which exit statuses of a step are no failures.

use serde::{Deserialize, Serialize};

use super::Step;
use crate::manifest::{Command, Holds};

const BROKEN_PIPE: i32 = 128 + 13;
/// How `xargs` and `find` report a command that a closed pipe has ended.
const RELAYED_BROKEN_PIPE: &str = "terminated by signal 13";
/// What each exits with when a command that it started did not succeed.
const XARGS_STATUS: i32 = 123;
const FIND_STATUS: i32 = 1;

/// The exit statuses with which a command answers, such as "no line matches".
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Answers {
    statuses: Vec<i32>,
    /// One status stands for all that the commands which it starts may exit with, so only its error output tells an
    /// answer from a failure.
    pub(crate) is_relayed: bool,
}

impl Answers {
    pub(super) fn of(command: &Command) -> Self {
        Self { statuses: command.answers.clone(), is_relayed: false }
    }

    /// Those of a command that `holds` the commands in `started`.
    pub(super) fn through(holds: Holds, started: &[Step]) -> Self {
        let all_answer = !started.is_empty() && started.iter().all(|step| !step.answers.statuses.is_empty());
        let relayed = |status| Self { statuses: Vec::from_iter(all_answer.then_some(status)), is_relayed: true };
        match (holds, started) {
            (Holds::CommandWithInput, _) => relayed(XARGS_STATUS),
            (Holds::CommandPerFile, _) => relayed(FIND_STATUS),
            (Holds::Command | Holds::CommandWithVariables, [only]) => only.answers.clone(),
            _ => Self::default(),
        }
    }

    /// Whether a process that ended with `status`, and wrote `errors`, has failed.
    pub(crate) fn is_failure(&self, status: i32, errors: &str, feeds_pipe: bool) -> bool {
        let only_lost_reader = !errors.is_empty() && errors.lines().all(|line| line.ends_with(RELAYED_BROKEN_PIPE));
        // A writer whose reader has seen enough has not failed.
        let was_cut_off = feeds_pipe && (status == BROKEN_PIPE || self.is_relayed && only_lost_reader);
        let is_answer = self.statuses.contains(&status) && (!self.is_relayed || errors.is_empty());
        status != 0 && !was_cut_off && !is_answer
    }
}
