//! A stored session as the steps of a run, in order.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::Value;

use super::detail::{Briefing, Change, Detail, Period};
use super::session::{self, Entry};
use super::settings::Price;
use super::transcript::Record;
use crate::model::{Message, Role, Usage};

#[derive(Default)]
pub(crate) struct Timeline {
    pub(crate) steps: Vec<Step>,
    pub(crate) corrupt_lines: Vec<usize>,
    /// In the order in which they happened.
    changes: Vec<(String, Change)>,
    /// The step of each call that has no result yet.
    open_calls: HashMap<String, usize>,
    last_turn: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Step {
    #[serde(flatten, serialize_with = "as_reported")]
    pub(crate) period: Period,
    pub(crate) is_nested: bool,
    #[serde(flatten)]
    pub(crate) what: What,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum What {
    Request { text: String },
    Note { text: String },
    Briefing(Briefing),
    Turn(Turn),
    Call(Call),
    Skill { name: String },
    Handoff { from: String, to: String },
    Compaction { summary: String, kept: usize },
    Clear,
    HookFailed { reason: String },
    Ended { status: String, reason: Option<String> },
}

/// One call of the model.
#[derive(Default, Serialize)]
pub(crate) struct Turn {
    pub(crate) messages: usize,
    pub(crate) excerpt: Option<String>,
    pub(crate) text: String,
    pub(crate) usage: Usage,
    pub(crate) error: Option<String>,
}

#[derive(Default, Serialize)]
pub(crate) struct Call {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) arguments: Value,
    /// `None` if the session ended first.
    pub(crate) result: Option<String>,
    pub(crate) is_error: bool,
    pub(crate) diff: Vec<String>,
}

impl Timeline {
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let rows = session::rows(path)?;
        let mut timeline = Self { corrupt_lines: rows.corrupt_lines, ..Self::default() };
        for row in rows.rows {
            let at = row.ts.parse().unwrap_or_default();
            match row.entry {
                Entry::Session(_) => {}
                Entry::Record(record) => timeline.add_record(at, record),
                Entry::Detail(detail) => timeline.add_detail(at, detail),
            }
        }
        Ok(timeline)
    }

    /// What became of each file over the whole session.
    pub(crate) fn changed_files(&self) -> BTreeMap<String, Change> {
        let mut files = BTreeMap::new();
        for (path, change) in &self.changes {
            let whole = files.remove(path).map_or(Some(*change), |earlier: Change| earlier.then(*change));
            files.extend(whole.map(|whole| (path.clone(), whole)));
        }
        // A prompt that an earlier release recorded has only its edits to go by.
        for step in &self.steps {
            if let What::Call(Call { diff, .. }) = &step.what
                && let [from, to, ..] = &diff[..]
                && let Some(path) =
                    to.strip_prefix("+++ ").filter(|path| self.changes.iter().all(|(known, _)| known != path))
            {
                files.entry(path.to_owned()).or_insert(if from == "--- /dev/null" {
                    Change::Created
                } else {
                    Change::Changed
                });
            }
        }
        files
    }

    /// In US dollars, with each turn at the price of its own model; or the name of a model that has none.
    pub(crate) fn cost(&self, prices: &BTreeMap<String, Price>) -> Result<f64, String> {
        let (mut model, mut dollars) = ("the model", 0.0);
        for step in &self.steps {
            match &step.what {
                What::Briefing(briefing) => model = briefing.model.as_ref().unwrap_or(&briefing.provider),
                What::Turn(turn) => dollars += prices.get(model).ok_or_else(|| model.to_owned())?.of(turn.usage),
                _ => {}
            }
        }
        Ok(dollars)
    }

    fn add_record(&mut self, at: DateTime<Utc>, record: Record) {
        match record {
            Record::Message { message } => self.add_message(at, &message, false),
            Record::Usage { usage } => self.turn().into_iter().for_each(|(turn, _)| turn.usage += usage),
            Record::Compaction { summary, kept } => self.push(at, What::Compaction { summary, kept }, false),
            Record::Clear => self.push(at, What::Clear, false),
        }
    }

    fn add_detail(&mut self, at: DateTime<Utc>, detail: Detail) {
        match detail {
            Detail::Briefing(briefing) => self.push(at, What::Briefing(briefing), false),
            Detail::Query { period, messages, excerpt, error } => {
                self.last_turn = Some(self.steps.len());
                let what = What::Turn(Turn { messages, excerpt, error, ..Turn::default() });
                self.steps.push(Step { period, is_nested: false, what });
            }
            Detail::Work { id, period, diff } => {
                if let Some((call, known)) = self.call(&id) {
                    (call.diff, *known) = (diff, period);
                }
            }
            Detail::Skill { name } => self.push(at, What::Skill { name }, false),
            Detail::Handoff { from, to } => self.push(at, What::Handoff { from, to }, false),
            Detail::Nested { message } => self.add_message(at, &message, true),
            Detail::Ended { status, reason } => self.push(at, What::Ended { status, reason }, false),
            Detail::HookFailed { reason } => self.push(at, What::HookFailed { reason }, false),
            Detail::Changed { files } => self.changes.extend(files),
        }
    }

    fn add_message(&mut self, at: DateTime<Utc>, message: &Message, is_nested: bool) {
        let text = message.text().to_owned();
        match message.role() {
            Role::User => self.push(at, What::Request { text }, is_nested),
            Role::Note => self.push(at, What::Note { text }, is_nested),
            Role::Tool => {
                if let Some((call, _)) = self.call(message.tool_call_id().unwrap_or_default()) {
                    (call.result, call.is_error) = (Some(text), message.is_error());
                }
            }
            Role::Assistant => {
                match self.turn() {
                    Some((turn, nested)) => (turn.text, *nested) = (text, is_nested),
                    None => self.push(at, What::Turn(Turn { text, ..Turn::default() }), is_nested),
                }
                self.last_turn = None;
                for call in message.tool_calls() {
                    let (id, name, arguments) =
                        (call.id().to_owned(), call.name().to_owned(), call.arguments().clone());
                    self.open_calls.insert(id.clone(), self.steps.len());
                    self.push(at, What::Call(Call { id, name, arguments, ..Call::default() }), is_nested);
                }
            }
        }
    }

    fn push(&mut self, started: DateTime<Utc>, what: What, is_nested: bool) {
        self.steps.push(Step { period: Period { started, ms: 0 }, is_nested, what });
    }

    fn turn(&mut self) -> Option<(&mut Turn, &mut bool)> {
        let Step { what: What::Turn(turn), is_nested, .. } = &mut self.steps[self.last_turn?] else { return None };
        Some((turn, is_nested))
    }

    fn call(&mut self, id: &str) -> Option<(&mut Call, &mut Period)> {
        let Step { what: What::Call(call), period, .. } = &mut self.steps[*self.open_calls.get(id)?] else {
            return None;
        };
        Some((call, period))
    }
}

/// A session's file calls the start `started`; what commands print names each time `…_at`.
fn as_reported<S: serde::Serializer>(period: &Period, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::json!({"started_at": period.started, "ms": period.ms}).serialize(serializer)
}
