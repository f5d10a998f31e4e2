//! How a session approves plans.

use std::num::NonZeroUsize;

use crate::pipeline::Unattended;

/// By default a session asks before it runs anything, and edits on request.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub(crate) is_dry: bool,
    pub(crate) is_unattended: bool,
    pub(crate) allows_destructive: bool,
    pub(crate) rehearses: bool,
    pub(crate) editing: Editing,
    pub(crate) max_lines: Option<NonZeroUsize>,
    pub(crate) completes_dry_runs: bool,
    pub(crate) offers_fixes: bool,
    pub(crate) logs_replies: bool,
    /// Nobody will look at the alternatives to a sure plan.
    pub(crate) is_brief: bool,
}

/// When commands are edited before they run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Editing {
    /// If the user asks to.
    #[default]
    OnRequest,
    /// Every time, even where nobody is asked for approval.
    Always,
    /// It is not on offer.
    Never,
}

impl Settings {
    /// Shows plans and runs nothing, as `--dry-run` does.
    pub fn dry_run(self, is_dry: bool) -> Self {
        Self { is_dry, ..self }
    }

    /// Approves by the rule of [`Unattended`] and asks nobody, as `-y` does.
    pub fn unattended(self, is_unattended: bool) -> Self {
        Self { is_unattended, ..self }
    }

    /// Lets that rule pass destructive steps, and lets a run overwrite a file of which undo could keep no copy.
    pub fn allow_destructive(self, allows_destructive: bool) -> Self {
        Self { allows_destructive, ..self }
    }

    /// Rehearses each plan without asking first.
    pub fn rehearse(self, rehearses: bool) -> Self {
        Self { rehearses, ..self }
    }

    /// Sets when commands are edited.
    pub fn editing(self, editing: Editing) -> Self {
        Self { editing, ..self }
    }

    /// Keeps only the first lines of each plan.
    pub fn max_lines(self, max_lines: Option<NonZeroUsize>) -> Self {
        Self { max_lines, ..self }
    }

    /// Asks for missing values in a dry run too.
    pub fn complete_dry_runs(self, completes_dry_runs: bool) -> Self {
        Self { completes_dry_runs, ..self }
    }

    /// Keeps the end of each step's error output, for [`Event::Mend`](super::Event::Mend). Steps then write their
    /// errors to a pipe, and not straight to the terminal.
    pub fn offer_fixes(self, offers_fixes: bool) -> Self {
        Self { offers_fixes, ..self }
    }

    /// Puts the model's replies in the log too.
    pub fn log_replies(self, logs_replies: bool) -> Self {
        Self { logs_replies, ..self }
    }

    pub(crate) fn rule(&self) -> Unattended {
        Unattended::default().allow_destructive(self.allows_destructive)
    }
}
