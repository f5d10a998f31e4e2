//! What lasts from one request to the next, and the course of one turn.

use super::record::Recorder;
use super::{Args, preview, report};
use crate::cli::provider::{Choice, OFFLINE};
use crate::cli::{Context, Error, Kind, Result, catalog};
use crate::manifest::Catalog;
use crate::model::Provider;
use crate::pipeline::events::Event;
use crate::plan::{Draft, Invalid, Plan, Status, Workspace, validate};
use crate::planner::{self, Planner};

const REQUEST_LIMIT: usize = 64 << 10;

pub(super) struct Session<'a> {
    pub(super) args: &'a Args,
    pub(super) context: &'a Context,
    pub(super) catalog: Catalog,
    pub(super) workspace: Workspace,
    /// `None` for the offline planner.
    pub(super) provider: Option<Box<dyn Provider>>,
    pub(super) conversation: planner::Context,
    pub(super) recorder: Recorder<'a>,
    /// The last run, if it failed and a model may be asked to mend it.
    pub(super) failure: Option<planner::Failure>,
    /// Whether the last plan on offer was started.
    pub(super) has_run: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(args: &'a Args, context: &'a Context) -> Result<Self> {
        let choice = Choice::resolve(&args.model, context)?;
        let provider = choice.connect(context)?;
        let model = provider.as_ref().and_then(|provider| provider.model().or(choice.model.map(|model| model.value)));
        Ok(Self {
            args,
            context,
            catalog: catalog::load(&args.selection, context)?,
            workspace: context.workspace(),
            provider,
            conversation: planner::Context::new(),
            failure: None,
            has_run: false,
            recorder: Recorder::new(context, args.log || args.log_raw_llm, choice.provider.value, model)?,
        })
    }

    pub(super) fn planner(&self) -> Planner<'_> {
        Planner::new(&self.catalog, &self.workspace).with_context(&self.conversation)
    }

    pub(super) fn validate(&self, draft: Draft) -> std::result::Result<Plan, Invalid> {
        validate(draft, &self.catalog, &self.workspace)
    }

    /// Plans `request` and takes the plan through the gate.
    pub(super) fn turn(&mut self, request: &str) -> Result {
        if self.args.show_prompt {
            return self.show_prompt(request);
        }
        let plan = self.plan(request)?;
        self.failure = None;
        let outcome = self.offer(plan);
        self.offer_fixes(request, outcome)
    }

    pub(super) fn plan(&self, request: &str) -> Result<Plan> {
        if request.len() > REQUEST_LIMIT {
            return Err(Error::usage(format_args!(
                "the request is longer than the limit of {} KiB",
                REQUEST_LIMIT >> 10
            )));
        }
        let (plan, replies) = match &self.provider {
            None => (self.planner().plan(request), Vec::new()),
            Some(provider) => self.ask_model(request, provider.as_ref())?,
        };
        // Logged only now, since the plan can reveal that a word of the request is a password.
        self.recorder.log(&Event::UserPrompt { prompt: &plan.secrets().mask(request) });
        self.show_replies(&replies, &plan)?;
        Ok(plan)
    }

    /// Previews `plan` and, unless this is a dry run, puts it to the gate.
    pub(super) fn offer(&mut self, mut plan: Plan) -> Result {
        if let Some(limit) = self.args.max_commands {
            plan.truncate(limit.get());
        }
        let is_dry = self.args.dry_run || self.args.json;
        if is_dry && self.args.interactive {
            let Some(completed) = self.complete(plan)? else { return self.cancelled() };
            plan = completed;
        }
        if self.args.json {
            let provider =
                self.provider.as_ref().filter(|_| !plan.is_fallback()).map_or(OFFLINE, |provider| provider.name());
            report::plan(&plan, provider, self.context)?;
        } else {
            preview::show(&plan, self)?;
        }
        match plan.status() {
            Status::NoMatch if self.args.json => Err(Error::silent(Kind::Failed)),
            Status::NoMatch => {
                let programs = self.catalog.programs().collect::<Vec<_>>().join(" or ");
                let error = Error::failed(format_args!("No {programs} commands were suggested."));
                Err(error.hint("name the action and its files; --tool NAME plans for another program"))
            }
            _ if is_dry => {
                self.recorder.log(&Event::DryRun { commands: &plan.lines() });
                Ok(())
            }
            _ => self.gate(plan),
        }
    }

    pub(super) fn cancelled(&self) -> Result {
        self.context.ui.notice("Cancelled; nothing was run.");
        Ok(())
    }
}
