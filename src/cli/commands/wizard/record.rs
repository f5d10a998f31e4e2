//! The log and the history. Failing to write them is a warning: it must not stop a job half-way.

use crate::cli::{Context, Error, Result};
use crate::manifest::Catalog;
use crate::pipeline::events::{Event, EventLog};
use crate::pipeline::history::History;
use crate::plan::{Draft, Workspace, validate};

pub(super) struct Recorder<'a> {
    context: &'a Context,
    log: Option<EventLog>,
    pub(super) provider: String,
    pub(super) model: Option<String>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(context: &'a Context, logs: bool, provider: String, model: Option<String>) -> Result<Self> {
        let folder = context.state.join("wizard_logs");
        let log = logs
            .then(|| EventLog::create(&folder))
            .transpose()
            .map_err(|error| Error::file("write a log in", &folder, error))?;
        Ok(Self { context, log, provider, model })
    }

    pub(super) fn log(&self, event: &Event<'_>) {
        if let Some(Err(error)) = self.log.as_ref().map(|log| log.record(event, &self.provider, self.model.as_deref()))
        {
            self.context.ui.warn(format_args!("cannot write the log: {error}"));
        }
    }

    /// Sums up a turn.
    pub(super) fn result(&self, outcome: &Result, commands: &[String]) {
        let returncode = outcome.as_ref().map_or_else(|error| error.kind.exit_code().into(), |()| 0);
        self.log(&Event::Result { returncode, ok: outcome.is_ok(), commands });
    }

    pub(super) fn history(&self, catalog: &Catalog) -> std::io::Result<History> {
        // The Python wizard kept secrets in its history; the manifest knows which words they are.
        let mask = |line: &str| {
            let plan = validate(Draft::parse(line), catalog, &Workspace::new(&self.context.cwd));
            plan.map_or_else(|_| line.to_owned(), |plan| plan.secrets().mask(line))
        };
        History::open(
            self.context.state.join("wizard_history"),
            &self.context.home.join(".datavizhub/wizard_history"),
            mask,
        )
    }

    pub(super) fn remember(&self, line: &str, catalog: &Catalog) {
        if let Err(error) = self.history(catalog).and_then(|history| history.add(line)) {
            self.context.ui.warn(format_args!("cannot write the history: {error}"));
        }
    }
}
