//! What the agent needs from whoever runs it.

use super::policy::Rule;
use super::shell::Word;
use crate::model::{self, Message, ToolCall, Usage};
use crate::pipeline::{Review, Tap};
use crate::plan::Effect;

pub(crate) trait Host {
    fn notify(&mut self, notice: Notice<'_>);

    /// Whether there is a person to ask.
    fn can_ask(&self) -> bool;

    /// A person's explicit yes, if there is one. They may give it for good to `rules`, which the host then saves.
    fn confirm(&mut self, review: &Review, rules: &[Rule]) -> Option<Yes>;

    /// A person's answer to the model's question.
    fn ask(&mut self, question: &str) -> Option<String>;

    /// Whether these words start one of our own commands that grant or reveal, or may do so.
    fn is_human_only(&mut self, words: &[Word]) -> bool;

    /// What a manifest says that the command does. Only asked for a question, since it may be slow.
    fn effect(&mut self, words: &[Word]) -> Effect;

    /// The files and folders that the command reads, if a manifest proves that it does nothing else.
    fn inputs_of_reader(&mut self, _words: &[String]) -> Option<Vec<String>> {
        None
    }

    /// Where the output of the command that is about to run goes as it comes, if anybody watches.
    fn watch(&mut self) -> Option<Tap> {
        None
    }

    /// Called before each call of the model, with what the session has used so far.
    fn steer(&mut self, _usage: Usage) -> Steer {
        Steer::GoOn
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Yes {
    Once,
    Always,
}

pub(crate) enum Steer {
    GoOn,
    /// Tell the model this first.
    Note(String),
    /// End the run, for this reason.
    Stop(String),
}

pub(crate) enum Notice<'a> {
    /// The model is being asked.
    Waiting,
    Streamed(model::Event),
    /// The model's turn is over; `None` if it failed.
    Replied(Option<&'a Message>),
    Calling(&'a ToolCall),
    /// The diff of an edit that nobody was asked about.
    Edited(&'a [String]),
    Result(&'a Message),
    /// A call was refused for want of a terminal. `needs_person` says why no rule could have allowed it.
    NobodyToAsk {
        call: &'a ToolCall,
        needs_person: Option<&'a str>,
    },
    /// The agent of this name has taken over.
    HandedTo(&'a str),
    Compacted,
    Warning(String),
}
