//! What a session asks of its driver.

use super::{Consultation, Job, REQUEST_LIMIT, Trial};
use crate::manifest::Catalog;
use crate::pipeline::{self, Exit};
use crate::plan::explain::explain;
use crate::plan::{Invalid, Missing, Plan, Step};
use crate::text::display::escape_lines;

/// Something to show, or something to do. What is to be done comes last, and names the [`Event`](super::Event) that
/// answers it. [`Cancel`](super::Event::Cancel) answers any.
#[derive(Debug)]
#[non_exhaustive]
pub enum Effect {
    /// Show this plan. It has no steps if the request was declined.
    Preview(Preview),
    /// Show what each word of the plan means.
    Explain(Explanation),
    /// Show what is wrong with an edit or a value. The question follows again.
    Faults(Invalid),
    /// Tell the user this.
    Note(Note),
    /// Ask the model, and answer with [`Consulted`](super::Event::Consulted).
    Consult(Box<Consultation>),
    /// Ask for this value, and answer with [`Value`](super::Event::Value).
    AskValue(Missing),
    /// Ask a person what to do with the plan, and answer with [`Answer`](super::Event::Answer).
    Decide(Choice),
    /// List these other readings, and answer with [`Pick`](super::Answer::Pick).
    Choose(Vec<Plan>),
    /// Let the user change this text, and answer with [`Edited`](super::Event::Edited).
    Edit(Editable),
    /// Run this, and answer with [`Ran`](super::Event::Ran).
    Run(Job),
    /// Run this on a copy, and answer with [`Ran`](super::Event::Ran) or [`Dropped`](super::Event::Dropped).
    Rehearse(Trial),
    /// The turn is over.
    Finish(Outcome),
}

/// Something that the user should know. Secrets are masked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// Something went wrong, and the turn goes on.
    Warning(String),
    /// What the model wrote.
    Reply(String),
    /// The model's own words on why it gave no commands.
    Refusal(String),
    /// The user's correction was kept, for requests like this one.
    Learned,
    /// The plan that follows is this example from a cheat sheet.
    Borrowed(crate::planner::Cheat),
}

/// A plan as it is put before the user.
#[derive(Clone, Debug)]
pub struct Preview {
    pub(super) plan: Plan,
    pub(super) request: Option<String>,
    pub(super) readings: Vec<Plan>,
}

/// What is open to the user at the question.
#[derive(Clone, Debug)]
pub struct Choice {
    pub(super) plan: Plan,
    pub(super) readings: usize,
    pub(super) can_edit: bool,
    pub(super) has_request: bool,
}

/// Commands for the user to change. They hold their secrets.
#[derive(Clone)]
pub struct Editable {
    pub(super) text: String,
    pub(super) is_retry: bool,
}

/// The meaning of each word of a plan, from the manifests.
#[derive(Clone, Debug)]
pub struct Explanation {
    lines: Vec<(Vec<Step>, Vec<Word>)>,
}

/// Words of a command that belong together, such as an option and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    text: String,
    meaning: String,
}

/// How a turn ended.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// Every step ran and succeeded.
    Done,
    /// The plan was shown in a dry run.
    Previewed,
    /// The plan that [`Suggest`](super::Event::Suggest) asked for. It has no steps if the request was declined.
    Suggested(Box<Plan>),
    /// A rehearsal succeeded, and its changes were dropped.
    Dropped,
    /// The user said no, and nothing ran.
    Cancelled,
    /// There is no plan. [`Plan::decline`] may say why.
    Declined(Box<Plan>),
    /// The commands that the user typed are wrong.
    Invalid(Invalid),
    /// The request is longer than 64 KiB.
    TooLong,
    /// The model found no fix, for this reason.
    NoFix(String),
    /// The gate did not let the plan through.
    Refused(pipeline::Error),
    /// A step could not be started. The text is the cause, with secrets masked.
    NotStarted(String),
    /// A step failed, and those after it did not run.
    Failed(Exit),
    /// A run or the model was stopped.
    Interrupted,
    /// The driver gave up, with this exit code.
    Abandoned(u8),
}

impl std::fmt::Display for Note {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Warning(text) => write!(formatter, "warning: {}", escape_lines(text)),
            Self::Reply(text) | Self::Refusal(text) => write!(formatter, "the model said: {}", escape_lines(text)),
            Self::Borrowed(cheat) => {
                write!(formatter, "from {}: {}", escape_lines(&cheat.source), escape_lines(&cheat.task))
            }
            Self::Learned => formatter.write_str("learned your correction"),
        }
    }
}

impl Preview {
    /// The plan on offer.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The request that it answers, with secrets masked. Typed commands have none.
    pub fn request(&self) -> Option<&str> {
        self.request.as_deref()
    }

    /// If the plan is not sure, up to three readings to [pick](super::Answer::Pick) from. The plan is the first.
    pub fn readings(&self) -> &[Plan] {
        &self.readings
    }
}

impl Choice {
    /// The plan that a yes would run.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How many readings the preview gave to [pick](super::Answer::Pick) from.
    pub fn readings(&self) -> usize {
        self.readings
    }

    /// Whether [`Edit`](super::Answer::Edit) is on offer.
    pub fn can_edit(&self) -> bool {
        self.can_edit
    }

    /// Whether the plan came from a request, which may have [other readings](super::Answer::Others).
    pub fn has_request(&self) -> bool {
        self.has_request
    }
}

impl Editable {
    /// A command a line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether this is the user's own last edit, which was not valid.
    pub fn is_retry(&self) -> bool {
        self.is_retry
    }
}

impl std::fmt::Debug for Editable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Editable").field("is_retry", &self.is_retry).finish_non_exhaustive()
    }
}

impl Explanation {
    /// Explains `plan` by the catalog that it was validated against.
    pub fn of(plan: &Plan, catalog: &Catalog) -> Self {
        let line = |steps: &[Step]| {
            let meanings = steps.iter().flat_map(|step| explain(step, catalog));
            (steps.to_vec(), meanings.map(|row| Word { text: row.words, meaning: row.meaning }).collect())
        };
        Self { lines: plan.pipelines().map(line).collect() }
    }

    /// The steps of each line, which pipes join, and its words.
    pub fn lines(&self) -> impl Iterator<Item = (&[Step], &[Word])> {
        self.lines.iter().map(|(steps, words)| (&steps[..], &words[..]))
    }
}

impl Word {
    /// As it stands in the command, with secrets masked.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What the manifest says about it.
    pub fn meaning(&self) -> &str {
        &self.meaning
    }
}

impl Outcome {
    /// The code that `zyra wizard` exits with after such a turn.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Done | Self::Previewed | Self::Suggested(_) | Self::Dropped | Self::Cancelled => 0,
            Self::Declined(_) | Self::Invalid(_) | Self::NoFix(_) | Self::NotStarted(_) => 1,
            Self::Refused(pipeline::Error::HeldBack { .. }) => 1,
            Self::Refused(_) | Self::TooLong => 2,
            Self::Failed(exit) => u8::try_from(exit.code()).unwrap_or(1),
            Self::Interrupted => 130,
            Self::Abandoned(code) => *code,
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Done => formatter.write_str("done"),
            Self::Previewed | Self::Suggested(_) => formatter.write_str("nothing was run"),
            Self::Dropped => formatter.write_str("dropped; nothing was changed"),
            Self::Cancelled => formatter.write_str("cancelled; nothing was run"),
            Self::Declined(plan) => match plan.decline().map(|it| it.reason()).filter(|it| !it.is_empty()) {
                Some(reason) => write!(formatter, "there is no plan: {reason}"),
                None => formatter.write_str("there is no plan"),
            },
            Self::Invalid(invalid) => invalid.fmt(formatter),
            Self::TooLong => write!(formatter, "the request is longer than the limit of {} KiB", REQUEST_LIMIT >> 10),
            Self::NoFix(cause) => write!(formatter, "found no fix: {cause}"),
            Self::Refused(error) => error.fmt(formatter),
            Self::NotStarted(cause) => write!(formatter, "cannot start the command: {cause}"),
            Self::Failed(exit) => write!(formatter, "a command failed with exit code {}", exit.code()),
            Self::Interrupted => formatter.write_str("interrupted"),
            Self::Abandoned(_) => formatter.write_str("given up"),
        }
    }
}
