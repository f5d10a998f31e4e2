//! The course of one turn: what it waits for, and which of its stages takes each event.

mod deciding;
mod editing;
mod planning;
mod running;

use std::path::PathBuf;

use super::{Answer, Effect, Event, Outcome, Session};
use crate::manifest::Example;
use crate::pipeline::events::Entry;
use crate::plan::{Draft, Invalid, Missing, Plan, Step, validate};
use crate::planner;
use crate::syntax::Statement;
use crate::text::redact::Secrets;

/// What is known about the turn under way, or the last one.
#[derive(Default)]
pub(super) struct Turn {
    /// Tells this turn's replies and reports from those of a turn that was cancelled.
    number: u64,
    purpose: Purpose,
    /// The request or the typed commands, which a fix has to finish.
    pub(super) goal: String,
    /// The context as it was before the request joined it.
    pub(super) context: planner::Context,
    /// The secrets that planning found in the last request.
    pub(super) secrets: Secrets,
    /// What the last preview gave to pick from.
    readings: Vec<Plan>,
    /// The lines that the log's result is about.
    lines: Vec<String>,
    /// Where the `cd` steps that ran have led.
    pub(super) destination: Option<PathBuf>,
    /// The lines that are running, with their patterns. Once they have run, those may match other files.
    written: Vec<Statement>,
    /// The user has edited the plan or picked another reading.
    is_corrected: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Purpose {
    Request,
    /// A request that is run as a command if it has no plan, as `touch foo` may not.
    Line,
    Suggestion,
    #[default]
    Command,
    /// A fix is no reading of the request, and teaches nothing about it.
    Fix,
}

/// What the turn waits for.
#[derive(Default)]
pub(super) enum State {
    #[default]
    Idle,
    Consulting,
    /// `plan` is absent if the text was not valid to begin with.
    Editing {
        plan: Option<Plan>,
    },
    Completing {
        plan: Plan,
        missing: Missing,
    },
    Deciding(Plan),
    Choosing {
        plan: Plan,
        others: Vec<Plan>,
    },
    Running {
        plan: Plan,
        lesson: Option<Example>,
    },
}

impl Turn {
    fn has_request(&self) -> bool {
        matches!(self.purpose, Purpose::Request | Purpose::Line)
    }
}

impl Session {
    pub(super) fn handle(&mut self, event: Event) {
        tracing::debug!(turn = self.turn.number, ?event);
        match (std::mem::take(&mut self.state), event) {
            (State::Idle, Event::Request(request)) => self.plan(Purpose::Request, request),
            (State::Idle, Event::Suggest(request)) => self.plan(Purpose::Suggestion, request),
            (State::Idle, Event::Command(text)) => self.take_commands(text),
            (State::Idle, Event::Draft(draft)) => self.take_draft(*draft),
            (State::Idle, Event::Line(line)) if self.is_command(&line) => self.take_commands(line),
            (State::Idle, Event::Line(line)) => self.plan(Purpose::Line, line),
            (State::Idle, Event::Revise(text)) => self.revise(text),
            (State::Idle, Event::Mend) if self.can_mend() => self.mend(),
            (State::Idle, _) => {}
            (_, Event::Cancel) => self.finish(Outcome::Cancelled),
            (_, Event::Abandon(code)) => self.finish(Outcome::Abandoned(code)),
            (State::Consulting, Event::Consulted(reply)) if reply.turn == self.turn.number => self.take_reply(reply),
            (State::Editing { plan }, Event::Edited(text)) => self.take_edit(plan, text),
            (State::Completing { plan, missing }, Event::Value(value)) => self.take_value(plan, &missing, &value),
            (State::Deciding(plan), Event::Answer(answer)) => self.take_answer(plan, answer),
            (State::Choosing { plan, others }, Event::Answer(Answer::Pick(index))) => {
                self.pick(plan, others.get(index))
            }
            (State::Choosing { .. }, Event::Answer(Answer::Cancel)) => self.finish(Outcome::Cancelled),
            (State::Running { plan, lesson }, Event::Ran(report)) if report.turn == self.turn.number => {
                self.conclude(plan, report, lesson)
            }
            (State::Running { plan, .. }, Event::Dropped(report)) if report.turn == self.turn.number => {
                self.note_failure(plan, &report);
                self.finish(if report.is_done() { Outcome::Dropped } else { report.outcome });
            }
            (state, _) => self.state = state,
        }
    }

    fn begin(&mut self, purpose: Purpose, goal: String) {
        let secrets = std::mem::take(&mut self.turn.secrets);
        self.turn = Turn { number: self.turn.number + 1, purpose, goal, secrets, ..Turn::default() };
        if purpose != Purpose::Suggestion {
            self.failure = None;
        }
    }

    fn wait(&mut self, state: State, effect: Effect) {
        self.state = state;
        self.effects.push(effect);
    }

    fn finish(&mut self, outcome: Outcome) {
        let has_result = !matches!(
            outcome,
            Outcome::Cancelled | Outcome::Suggested(_) | Outcome::Invalid(_) | Outcome::TooLong | Outcome::NoFix(_)
        );
        let (code, lines) = (outcome.exit_code(), std::mem::take(&mut self.turn.lines));
        if has_result {
            self.log(&Entry::Result { returncode: code.into(), ok: code == 0, commands: &lines });
        }
        tracing::debug!(turn = self.turn.number, code, "finished");
        self.wait(State::Idle, Effect::Finish(outcome));
    }

    fn validate(&self, draft: Draft) -> Result<Plan, Invalid> {
        validate(draft, &self.catalog, &self.workspace).map(|plan| self.assessed(plan))
    }

    /// With what undo could take back of each step.
    fn assessed(&self, plan: Plan) -> Plan {
        match &self.records {
            Some(records) if !plan.steps().iter().all(Step::is_assessed) => {
                records.undo_in(&self.workspace).assess(plan)
            }
            _ => plan,
        }
    }
}
