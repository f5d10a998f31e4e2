//! The loop as events in and effects out. It does no I/O.
//!
//! Invariant: an event that the present state does not wait for changes nothing, so a late tool call never runs.

use std::collections::HashSet;

use super::transcript::{Record, Transcript};
use crate::model::{self, ErrorKind, Message, Reply, Role, ToolCall, Usage};

const PARALLEL_LIMIT: usize = 8;
/// How many turns in a row may be empty, or hold a call that cannot be read.
const SLIP_LIMIT: usize = 2;
const EMPTY_TURN: &str = "Your last turn was empty. Go on with the task, or give your answer.";
const NO_SUMMARY: &str = "(No summary could be made. Look at the files again before you change them.)";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Calls of the model for one prompt.
    pub(crate) turns: usize,
    /// Tokens read and written for one prompt.
    pub(crate) budget: Option<u64>,
    /// The size of conversation at which it is compacted.
    pub(crate) context_tokens: usize,
}

#[derive(Debug)]
pub(super) enum Event {
    Prompt(String),
    Compact,
    Replied(Reply),
    Failed(model::Error),
    /// A hook or the host forbade asking the model.
    Blocked(String),
    /// The host has something to tell the model before it is asked.
    Noted(String),
    Results(Vec<Message>),
    /// Ctrl-C, with the results of the calls that had ended by then.
    Interrupted(Vec<Message>),
}

#[derive(Debug, PartialEq)]
pub(super) enum Effect {
    Save(Record),
    Query,
    /// Ask for a summary of this many messages from the start.
    Summarize(usize),
    /// Run these at the same time.
    Run(Vec<ToolCall>),
    Finish(Outcome),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Done(String),
    TurnLimit,
    TokenLimit,
    Interrupted,
    Blocked(String),
    Failed(model::Error),
}

impl Outcome {
    pub(crate) fn status(&self) -> &'static str {
        match self {
            Self::Done(_) => "completed",
            Self::TurnLimit => "turn_limit",
            Self::TokenLimit => "token_limit",
            Self::Interrupted => "interrupted",
            Self::Blocked(_) => "blocked",
            Self::Failed(_) => "failed",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Idle,
    Querying { is_compacted: bool },
    Summarizing { kept: usize, goes_on: bool },
    Running,
}

#[derive(Debug)]
pub(super) struct Machine {
    pub(super) transcript: Transcript,
    limits: Limits,
    /// The tools whose calls may run side by side.
    parallel: HashSet<String>,
    state: State,
    turns: usize,
    tokens: u64,
    slips: usize,
    effects: Vec<Effect>,
}

impl Machine {
    pub(super) fn new(transcript: Transcript, limits: Limits, parallel: HashSet<String>) -> Self {
        Self { transcript, limits, parallel, state: State::Idle, turns: 0, tokens: 0, slips: 0, effects: Vec::new() }
    }

    /// The effects of `event`: records to save, then at most one thing to do.
    pub(super) fn step(&mut self, event: Event) -> Vec<Effect> {
        if let (State::Querying { .. } | State::Summarizing { .. }, Event::Failed(error)) = (self.state, &event)
            && error.usage() != Usage::default()
        {
            self.spend(error.usage());
        }
        match (self.state, event) {
            (State::Idle, Event::Prompt(text)) => {
                (self.turns, self.tokens, self.slips) = (0, 0, 0);
                self.add(Message::user(text));
                self.go_on();
            }
            (State::Idle, Event::Compact) => self.summarize(false),
            (State::Idle, _) => {}
            (_, Event::Interrupted(results)) => self.interrupt(results),
            (_, Event::Failed(error)) if error.kind() == ErrorKind::Cancelled => self.interrupt(Vec::new()),
            (State::Querying { .. }, Event::Replied(reply))
                if reply.tool_calls().is_empty() && after_reasoning(reply.text()).trim().is_empty() =>
            {
                self.spend(reply.usage());
                self.slip(
                    EMPTY_TURN.to_owned(),
                    model::Error::new(ErrorKind::Protocol, "the model keeps giving empty replies"),
                );
            }
            (State::Querying { .. }, Event::Failed(error)) if error.kind() == ErrorKind::MalformedCall => {
                self.slip(
                    format!("Your tool call was not run: {error}\nMake it again, as the tool's schema says."),
                    error,
                );
            }
            (State::Querying { .. }, Event::Replied(reply)) => {
                (self.turns, self.slips) = (self.turns + 1, 0);
                self.spend(reply.usage());
                let answer = reply.tool_calls().is_empty().then(|| after_reasoning(reply.text()).to_owned());
                self.add(reply.into_message());
                match answer {
                    Some(answer) => self.finish(Outcome::Done(answer)),
                    None => self.go_on(),
                }
            }
            (State::Querying { is_compacted: false }, Event::Failed(error))
                if error.kind() == ErrorKind::ContextFull =>
            {
                // The window is smaller than we were told.
                self.limits.context_tokens = self.limits.context_tokens.min(self.transcript.tokens() * 3 / 4);
                self.summarize(true);
            }
            (State::Querying { is_compacted }, Event::Noted(text)) => {
                self.add(Message::note(text));
                self.query(is_compacted);
            }
            (State::Querying { .. }, Event::Blocked(reason)) => self.finish(Outcome::Blocked(reason)),
            (State::Summarizing { kept, goes_on }, Event::Replied(reply)) => {
                self.spend(reply.usage());
                self.compact(reply.text(), kept, goes_on);
            }
            (State::Summarizing { kept, goes_on }, Event::Failed(error))
                if matches!(error.kind(), ErrorKind::ContextFull | ErrorKind::Truncated) =>
            {
                self.compact("", kept, goes_on);
            }
            (State::Querying { .. } | State::Summarizing { .. }, Event::Failed(error)) => {
                self.finish(Outcome::Failed(error));
            }
            (State::Running, Event::Results(results)) => {
                results.into_iter().for_each(|result| self.add(result));
                self.go_on();
            }
            _ => {}
        }
        std::mem::take(&mut self.effects)
    }

    fn go_on(&mut self) {
        let open = self.transcript.open_calls();
        if !open.is_empty() {
            let together = open.iter().take_while(|call| self.parallel.contains(call.name())).count();
            self.effects.push(Effect::Run(open[..together.clamp(1, PARALLEL_LIMIT)].to_vec()));
            self.state = State::Running;
        } else if self.turns >= self.limits.turns {
            self.finish(Outcome::TurnLimit);
        } else if self.limits.budget.is_some_and(|budget| self.tokens >= budget) {
            self.finish(Outcome::TokenLimit);
        } else if self.transcript.tokens() > self.limits.context_tokens {
            self.summarize(true);
        } else {
            self.query(false);
        }
    }

    fn query(&mut self, is_compacted: bool) {
        self.state = State::Querying { is_compacted };
        self.effects.push(Effect::Query);
    }

    fn summarize(&mut self, goes_on: bool) {
        let kept = if goes_on { self.transcript.tail_within(self.limits.context_tokens / 4) } else { 0 };
        let dropped = self.transcript.messages().len() - kept;
        let has_work = self.transcript.messages()[..dropped].iter().any(|message| message.role() == Role::Assistant);
        match (has_work, goes_on) {
            (false, true) => self.query(true),
            (false, false) => self.finish(Outcome::Done(String::new())),
            (true, _) => {
                self.state = State::Summarizing { kept, goes_on };
                self.effects.push(Effect::Summarize(dropped));
            }
        }
    }

    fn compact(&mut self, summary: &str, kept: usize, goes_on: bool) {
        let summary = if summary.trim().is_empty() { NO_SUMMARY } else { summary };
        self.record(Record::Compaction { summary: summary.to_owned(), kept });
        if goes_on { self.query(true) } else { self.finish(Outcome::Done(summary.to_owned())) }
    }

    fn interrupt(&mut self, results: Vec<Message>) {
        results.into_iter().for_each(|result| self.add(result));
        for call in self.transcript.open_calls().to_vec() {
            self.add(Message::tool_error(&call, "not run: the user interrupted"));
        }
        self.finish(Outcome::Interrupted);
    }

    /// Tells the model of a turn that was of no use, or gives up with `error`.
    fn slip(&mut self, note: String, error: model::Error) {
        (self.turns, self.slips) = (self.turns + 1, self.slips + 1);
        if self.slips > SLIP_LIMIT {
            return self.finish(Outcome::Failed(error));
        }
        self.add(Message::note(note));
        self.go_on();
    }

    fn spend(&mut self, usage: Usage) {
        self.tokens = self.tokens.saturating_add(usage.input_tokens()).saturating_add(usage.output_tokens());
        self.record(Record::Usage { usage });
    }

    fn add(&mut self, message: Message) {
        self.record(Record::Message { message });
    }

    fn record(&mut self, record: Record) {
        self.transcript.apply(record.clone());
        self.effects.push(Effect::Save(record));
    }

    fn finish(&mut self, outcome: Outcome) {
        self.state = State::Idle;
        self.effects.push(Effect::Finish(outcome));
    }
}

/// Some servers leave the model's reasoning at the start of its text. Tags further on are part of the answer.
fn after_reasoning(text: &str) -> &str {
    match text.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer.trim_start()),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const ROOMY: Limits = Limits { turns: 1000, budget: None, context_tokens: 100_000 };

    fn started(limits: Limits) -> Machine {
        let mut machine = Machine::new(Transcript::default(), limits, ["read".to_owned()].into());
        assert_eq!(next(&mut machine, Event::Prompt("the task".into())), Effect::Query);
        machine
    }

    fn next(machine: &mut Machine, event: Event) -> Effect {
        machine.step(event).pop().unwrap()
    }

    fn calls(names: &[&str]) -> Event {
        let calls = names.iter().enumerate().map(|(id, name)| ToolCall::new(id.to_string(), *name, json!({})));
        Event::Replied(Reply::from_message(Message::assistant("", calls.collect())).with_usage(Usage::new(7, 3)))
    }

    fn results(calls: &[ToolCall]) -> Event {
        Event::Results(calls.iter().map(|call| Message::tool_result(call, "x".repeat(150))).collect())
    }

    #[test]
    fn reads_run_together_and_never_past_a_write() {
        let mut machine = started(ROOMY);
        let (mut effect, mut sizes) = (next(&mut machine, calls(&["read", "read", "bash", "bash", "read"])), vec![]);
        while let Effect::Run(batch) = effect {
            sizes.push(batch.len());
            effect = next(&mut machine, results(&batch));
        }
        assert_eq!((sizes, effect), (vec![2, 1, 1, 1], Effect::Query));
    }

    #[test]
    fn an_interrupt_answers_every_call_and_a_late_one_never_runs() {
        let mut machine = started(ROOMY);
        machine.step(calls(&["bash", "bash"]));
        assert_eq!(next(&mut machine, Event::Interrupted(vec![])), Effect::Finish(Outcome::Interrupted));
        assert_eq!(machine.transcript.messages().iter().filter(|message| message.is_error()).count(), 2);
        assert_eq!(machine.step(calls(&["bash"])), []);
    }

    #[test]
    fn limits_end_the_loop_once_every_call_has_its_result() {
        let few_turns = (Limits { turns: 1, ..ROOMY }, Outcome::TurnLimit);
        for (limits, outcome) in [few_turns, (Limits { budget: Some(10), ..ROOMY }, Outcome::TokenLimit)] {
            let mut machine = started(limits);
            let Effect::Run(batch) = next(&mut machine, calls(&["bash"])) else { panic!() };
            assert_eq!(next(&mut machine, results(&batch)), Effect::Finish(outcome));
        }
    }

    #[test]
    fn compaction_keeps_the_task_and_the_pairs_and_replays_the_same() {
        for context_tokens in (100..1500).step_by(37) {
            let mut machine = Machine::new(Transcript::default(), Limits { context_tokens, ..ROOMY }, HashSet::new());
            let (mut event, mut replayed) = (Event::Prompt("the task".into()), Transcript::default());
            for _ in 0..150 {
                let mut effects = machine.step(event);
                event = match effects.pop().unwrap() {
                    Effect::Run(batch) => results(&batch),
                    Effect::Summarize(_) => Event::Replied(Reply::new("summary")),
                    _ => {
                        let messages = machine.transcript.messages();
                        let asked: Vec<_> = messages.iter().flat_map(Message::tool_calls).map(ToolCall::id).collect();
                        assert_eq!(asked, messages.iter().filter_map(Message::tool_call_id).collect::<Vec<_>>());
                        assert!(messages[0].text() == "the task" && machine.transcript.tokens() <= context_tokens);
                        calls(&["a", "b"])
                    }
                };
                for effect in effects {
                    let Effect::Save(record) = effect else { panic!("{effect:?}") };
                    replayed.apply(record);
                }
            }
            assert_eq!(replayed.messages(), machine.transcript.messages());
        }
    }

    #[test]
    fn a_useless_turn_is_answered_twice_and_is_never_the_end() {
        let malformed = || Event::Failed(model::Error::new(ErrorKind::MalformedCall, "no such field"));
        let mut machine = started(ROOMY);
        assert_eq!(next(&mut machine, Event::Replied(Reply::new(" \n"))), Effect::Query);
        assert_eq!(next(&mut machine, malformed()), Effect::Query);
        assert!(machine.transcript.messages()[2].text().contains("no such field"));
        assert!(matches!(next(&mut machine, Event::Replied(Reply::new(""))), Effect::Finish(Outcome::Failed(_))));
    }

    #[test]
    fn reasoning_alone_is_no_answer() {
        let mut machine = started(ROOMY);
        let mut say = |text: &str| next(&mut machine, Event::Replied(Reply::new(text)));
        assert_eq!([say("<think>hm</think>\n"), say("\n<think>hm")], [Effect::Query, Effect::Query]);
        let answer = "It ends in </think>.";
        assert_eq!(say(&format!("<think>hm</think>\n{answer}")), Effect::Finish(Outcome::Done(answer.to_owned())));
    }

    #[test]
    fn a_reply_that_was_cut_is_paid_for() {
        let mut machine = started(ROOMY);
        machine.step(Event::Failed(model::Error::new(ErrorKind::Truncated, "cut").with_usage(Usage::new(7, 3))));
        assert_eq!(machine.transcript.usage, Usage::new(7, 3));
    }

    #[test]
    fn a_full_window_is_compacted_once() {
        let full = || Event::Failed(model::Error::new(ErrorKind::ContextFull, "full"));
        let mut machine = started(ROOMY);
        let Effect::Run(batch) = next(&mut machine, calls(&["bash"])) else { panic!() };
        machine.step(results(&batch));
        assert_eq!(next(&mut machine, full()), Effect::Summarize(3));
        assert_eq!(next(&mut machine, full()), Effect::Query);
        assert!(matches!(next(&mut machine, full()), Effect::Finish(Outcome::Failed(_))));
    }
}
