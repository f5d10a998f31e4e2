//! One turn after another, from a request to its record: [`Event`]s in, [`Effect`]s out.
//!
//! A [`Session`] holds the rules of a turn. It plans, asks for missing values, takes edits and other readings, puts the
//! plan to the gate, and keeps the log, the history and the user's corrections. It waits for nobody and draws nothing:
//! whatever needs a person, a model or a process is an effect, which its driver answers with the next event.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use zyra_wizard::manifest::{Catalog, Manifest};
//! use zyra_wizard::pipeline::HostRunner;
//! use zyra_wizard::plan::Workspace;
//! use zyra_wizard::session::{Answer, Effect, Event, Outcome, Session};
//!
//! let sleep = clap::Command::new("sleep").about("Wait").arg(clap::arg!(<SECONDS> "How long to wait"));
//! let mut session = Session::new(Catalog::new([Manifest::from_clap(sleep)]), Workspace::new("."));
//!
//! let outcome = session.drive(Event::Command("sleep".into()), |effect| match effect {
//!     Effect::AskValue(_) => Some(Event::Value("0".into())),
//!     Effect::Decide(_) => Some(Event::Answer(Answer::Run)),
//!     Effect::Run(job) => Some(Event::Ran(job.run(&mut HostRunner::default(), &AtomicBool::new(false), &mut |_| {}))),
//!     _ => None,
//! });
//! assert!(matches!(outcome, Outcome::Done));
//! assert_eq!(session.context().recent(), ["sleep 0"]);
//! ```
//!
//! Invariants: an event that the turn does not wait for changes nothing, so a late yes runs nothing. Text is masked
//! before it is recorded. A record that cannot be written is a [`Note::Warning`], and never stops a job half-way.

mod consult;
mod effect;
mod event;
#[cfg(feature = "cli")]
mod input;
mod job;
mod lesson;
mod questions;
mod records;
pub(crate) mod saved;
mod settings;
mod turn;
pub(crate) mod typed;

use std::path::PathBuf;
use std::sync::Arc;

pub use consult::{Consultation, Consulted};
pub use effect::{Choice, Editable, Effect, Explanation, Note, Outcome, Preview, Word};
pub use event::{Answer, Event};
pub use job::{Job, Progress, Report, Trial};
pub(crate) use job::{Streams, is_undo};
pub use records::Records;
pub use settings::{Editing, Settings};

use self::turn::{State, Turn};
use crate::manifest::{Catalog, Example};
use crate::model::Provider;
use crate::pipeline::events::{Entry, Recorder};
use crate::pipeline::{History, Log};
use crate::plan::{Plan, Step, Workspace};
use crate::planner::{self, Failure, Planner};

/// The name of the planner that needs no model.
pub(crate) const OFFLINE: &str = "offline";
/// The longest request, in bytes.
pub(crate) const REQUEST_LIMIT: usize = 64 << 10;
const LINES_KEPT: usize = 100;

/// What lasts from one request to the next, and the turn that is under way.
pub struct Session {
    catalog: Arc<Catalog>,
    workspace: Workspace,
    settings: Settings,
    provider: Option<Arc<dyn Provider>>,
    records: Option<Records>,
    recorder: Recorder,
    context: planner::Context,
    recipes: Option<Arc<planner::Recipes>>,
    cheats: Option<Box<planner::Cheats>>,
    /// The latest lines that succeeded, from which `context` can be made again.
    succeeded: Vec<Vec<Step>>,
    last_plan: Option<Plan>,
    /// The last run, if it failed.
    failure: Option<Failure>,
    has_warned_of_lessons: bool,
    turn: Turn,
    state: State,
    effects: Vec<Effect>,
}

impl Session {
    /// A session that plans with no model, asks before it runs anything, and keeps nothing on disk.
    pub fn new(catalog: impl Into<Arc<Catalog>>, workspace: Workspace) -> Self {
        Self {
            catalog: catalog.into(),
            workspace,
            settings: Settings::default(),
            provider: None,
            records: None,
            recorder: Recorder { log: None, provider: OFFLINE.to_owned(), model: None },
            context: planner::Context::new(),
            recipes: None,
            cheats: None,
            succeeded: Vec::new(),
            last_plan: None,
            failure: None,
            has_warned_of_lessons: false,
            turn: Turn::default(),
            state: State::Idle,
            effects: Vec::new(),
        }
    }

    /// Sets how plans are approved.
    pub fn with_settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Plans with a model. Each request then leads to an [`Effect::Consult`].
    pub fn with_provider(mut self, provider: Box<dyn Provider>) -> Self {
        self.set_provider(Some(provider.into()));
        self
    }

    /// Keeps the history, the user's corrections and the copies for undo.
    pub fn with_records(self, records: Records) -> Self {
        Self { records: Some(records), ..self }
    }

    /// Plans everyday requests from these recipes, in place of the shipped ones.
    pub fn with_recipes(self, recipes: planner::Recipes) -> Self {
        Self { recipes: Some(Arc::new(recipes)), ..self }
    }

    /// Lets the offline planner borrow from cheat sheets where it has no plan, or one that leaves words unused. `cheats`
    /// gives the examples for some commands, such as `tar` or `git commit`.
    pub fn with_cheats(self, cheats: impl Fn(&[String]) -> Vec<planner::Cheat> + Send + Sync + 'static) -> Self {
        Self { cheats: Some(Box::new(cheats)), ..self }
    }

    /// Logs each request, edit and run.
    pub fn with_log(mut self, log: Log) -> Self {
        self.recorder.log = Some(log);
        self
    }

    /// The effects of `event`: things to show, and then one thing to do. An event that the turn does not wait for has
    /// none.
    pub fn step(&mut self, event: Event) -> Vec<Effect> {
        self.handle(event);
        std::mem::take(&mut self.effects)
    }

    /// Takes a turn from `event` to its end. `handle` gets each effect but the last, and gives the event that answers
    /// it. A question that it leaves unanswered cancels the turn, as does the start of this one any that was under way.
    pub fn drive(&mut self, event: Event, mut handle: impl FnMut(Effect) -> Option<Event>) -> Outcome {
        self.step(Event::Cancel);
        let mut effects = self.step(event);
        loop {
            let mut reply = None;
            for effect in effects {
                match effect {
                    Effect::Finish(outcome) => return outcome,
                    other => reply = handle(other),
                }
            }
            effects = reply.map(|event| self.step(event)).unwrap_or_default();
            if effects.is_empty() {
                effects = self.step(Event::Cancel);
            }
            if effects.is_empty() {
                return Outcome::Cancelled;
            }
        }
    }

    /// The programs that it plans for.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Where it plans and runs.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// What the next request can refer to.
    pub fn context(&self) -> &planner::Context {
        &self.context
    }

    /// The plan that was last on offer, as the user left it.
    pub fn last_plan(&self) -> Option<&Plan> {
        self.last_plan.as_ref()
    }

    /// Where it keeps things, if anywhere.
    pub fn records(&self) -> Option<&Records> {
        self.records.as_ref()
    }

    /// The name of the model's provider, or `offline`.
    pub fn provider_name(&self) -> &str {
        &self.recorder.provider
    }

    /// Whether the last run failed and [`Event::Mend`] would ask the model for a fix.
    pub fn can_mend(&self) -> bool {
        self.keeps_errors() && self.failure.as_ref().is_some_and(|failure| !failure.plan.is_fallback())
    }

    /// Changes the programs for the turns to come.
    pub fn set_catalog(&mut self, catalog: impl Into<Arc<Catalog>>) {
        self.catalog = catalog.into();
    }

    /// Changes who plans. `None` is the offline planner.
    pub fn set_provider(&mut self, provider: Option<Arc<dyn Provider>>) {
        self.recorder.provider = provider.as_ref().map_or(OFFLINE, |provider| provider.name()).to_owned();
        self.recorder.model = provider.as_ref().and_then(|provider| provider.model());
        self.provider = provider;
    }

    /// Moves to another folder. The names in earlier turns mean nothing there, so the context is cleared.
    pub fn set_workspace(&mut self, workspace: Workspace) {
        self.workspace = workspace;
        self.failure = None;
        self.clear_context();
    }

    /// Forgets what earlier turns have left behind.
    pub fn clear_context(&mut self) {
        self.succeeded.clear();
        self.rebuild_context();
    }

    /// Does `work`, such as an undo, and then forgets the lines whose outputs it has removed.
    pub fn follow_files<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        let has_outputs =
            |steps: &Vec<Step>| steps.iter().flat_map(|step| &step.outputs).all(|it| self.workspace.has(it));
        let before: Vec<_> = self.succeeded.iter().map(has_outputs).collect();
        let result = work(self);
        let lines = std::mem::take(&mut self.succeeded).into_iter().zip(before);
        self.succeeded = lines.filter(|(steps, had)| !had || has_outputs(steps)).map(|(steps, _)| steps).collect();
        self.rebuild_context();
        result
    }

    /// The history of the session's records. The Python wizard's is taken over now, if they name one.
    ///
    /// # Errors
    ///
    /// If the session has no records, or that history cannot be copied.
    pub fn history(&self) -> std::io::Result<History> {
        let records = self.records.as_ref().ok_or_else(|| std::io::Error::other("this session keeps none"))?;
        records.take_over_history(&self.catalog, &self.workspace)?;
        Ok(records.history())
    }

    /// Where the last run's `cd` steps have led. It is for the driver to follow them.
    pub(crate) fn take_destination(&mut self) -> Option<PathBuf> {
        self.turn.destination.take()
    }

    /// Names the model in the log, where its provider does not.
    pub(crate) fn name_model(&mut self, model: Option<String>) {
        if self.provider.is_some() && self.recorder.model.is_none() {
            self.recorder.model = model;
        }
    }

    pub(crate) fn model_name(&self) -> Option<&str> {
        self.recorder.model.as_deref()
    }

    /// Shows a model this text, as data that the requests may be about.
    #[cfg(feature = "repl")]
    pub(crate) fn set_piped(&mut self, text: String) {
        self.context.piped = text;
    }

    /// The last run, if it failed.
    #[cfg(feature = "repl")]
    pub(crate) fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// Who made `plan`.
    pub(crate) fn author(&self, plan: &Plan) -> &str {
        if plan.is_fallback() { OFFLINE } else { self.provider_name() }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn planner(&self) -> Planner<'_> {
        Planner::new(&self.catalog, &self.workspace).with_recipes(self.recipes.as_deref()).with_context(&self.context)
    }

    pub(crate) fn state_file(&self, name: &str) -> Option<PathBuf> {
        self.records.as_ref().map(|records| records.folder().join(name))
    }

    /// The warning, if it could not be written.
    pub(crate) fn try_log(&self, entry: &Entry<'_>) -> Result<(), String> {
        self.recorder.log(entry)
    }

    fn log(&mut self, entry: &Entry<'_>) {
        if let Err(warning) = self.try_log(entry) {
            self.warn(warning);
        }
    }

    fn warn(&mut self, warning: String) {
        self.effects.push(Effect::Note(Note::Warning(warning)));
    }

    /// Error output leaves the machine only after a yes to that very question, which a rule does not give.
    fn keeps_errors(&self) -> bool {
        self.provider.is_some() && self.settings.offers_fixes && !self.settings.is_unattended
    }

    /// Adds lines that have taken effect to the history and to what requests can refer to.
    fn remember(&mut self, steps: &[Step]) {
        if self.records.is_some()
            && let Err(error) = self.history().and_then(|history| history.add(steps))
        {
            self.warn(format!("cannot write the history: {error}"));
        }
        self.context.record(steps);
        self.succeeded.push(steps.to_vec());
        self.succeeded.drain(..self.succeeded.len().saturating_sub(LINES_KEPT));
    }

    fn rebuild_context(&mut self) {
        let learned: Vec<Example> = std::mem::take(&mut self.context).learned;
        self.context.learned = learned;
        self.succeeded.iter().for_each(|steps| self.context.record(steps));
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Session");
        fields.field("workspace", &self.workspace).field("provider", &self.provider_name()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
