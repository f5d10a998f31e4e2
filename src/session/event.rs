//! What a driver tells a session.

use super::{Consulted, Report};

/// Something that has happened. The first seven start a turn, and the others answer an [`Effect`](super::Effect).
#[derive(strum::IntoStaticStr)]
#[non_exhaustive]
pub enum Event {
    /// A request in plain language.
    Request(String),
    /// Command lines that the user typed or recalled. They are validated, and meet the same question as a plan.
    Command(String),
    /// Commands that the driver has put together. They are validated and offered like typed ones.
    Draft(Box<crate::plan::Draft>),
    /// A line from a prompt, which may be a request or a command.
    Line(String),
    /// Command lines that the user wants to edit first. They need not be valid.
    Revise(String),
    /// A request whose plan is only wanted, and not offered. The turn ends as [`Suggested`](super::Outcome::Suggested).
    Suggest(String),
    /// The user agrees to send the end of the last run's error output to the model, for a fix. See
    /// [`can_mend`](super::Session::can_mend).
    Mend,
    /// The model has answered an [`Effect::Consult`](super::Effect::Consult).
    Consulted(Consulted),
    /// The value for an [`Effect::AskValue`](super::Effect::AskValue). An empty one cancels the turn.
    Value(String),
    /// The text after an [`Effect::Edit`](super::Effect::Edit).
    Edited(String),
    /// What a person said to an [`Effect::Decide`](super::Effect::Decide) or an [`Effect::Choose`](super::Effect::Choose).
    Answer(Answer),
    /// A [`Job`](super::Job) has ended, or a [`Trial`](super::Trial) has and its changes were applied.
    Ran(Report),
    /// A [`Trial`](super::Trial) has ended, and its changes were dropped.
    Dropped(Report),
    /// The user wants no more of this turn.
    Cancel,
    /// The driver cannot go on, as when there is nobody to ask. The number is the exit code for the log.
    Abandon(u8),
}

/// What a person can say to a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Run it. This is the consent that the gate asks for, so give it only after a person's explicit yes.
    Run,
    /// Run it on a copy first.
    Rehearse,
    /// Change the commands.
    Edit,
    /// Say what each word means.
    Explain,
    /// List the other readings of the request.
    Others,
    /// Offer the reading with this index among those that were last shown. An index past the end keeps the plan.
    Pick(usize),
    /// Run nothing.
    Cancel,
}

/// Only the kind, since the text of an event may hold a secret.
impl std::fmt::Debug for Event {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Answer(answer) => answer.fmt(formatter),
            other => formatter.write_str(other.into()),
        }
    }
}
