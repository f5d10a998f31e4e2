//! `plan` and `check_command`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Failure, Output, Tool};
use crate::manifest::Catalog;
use crate::memory::{Memory, Role};
use crate::model::Provider;
use crate::pipeline::undo::Store;
use crate::plan::report::Report;
use crate::plan::{Draft, Plan, Workspace, validate};
use crate::session::{Effect, Event, OFFLINE, Outcome, Session};

pub(crate) struct Planning {
    pub(crate) catalog: Arc<Catalog>,
    /// It should hold no variables: the caller could name one and read its value in the answer.
    pub(crate) workspace: Workspace,
    /// `None` for the offline planner.
    pub(crate) provider: Option<Arc<dyn Provider>>,
    pub(crate) memory: Memory,
    /// Says which steps could be undone.
    pub(crate) undo: Store,
    /// Makes a step's line one that the caller's shell would run as the plan does.
    pub(crate) spelling: fn(String) -> String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Request {
    /// What to do, in plain language, with the names of its files.
    request: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Check {
    /// One or more command lines, as typed in a shell.
    command: String,
}

pub(crate) fn tools(planning: Planning) -> Vec<Tool> {
    let planning = Arc::new(planning);
    let checking = Arc::clone(&planning);
    vec![
        Tool::new(
            "plan",
            "Turn a request into commands that are valid for the installed program, each with its effect. Runs \
             nothing. `status` is ready, needs_input (see each step's `missing`) or no_match.",
            Role::Reader,
            move |asked: Request, call| planning.plan(&asked.request, call.cancel),
        ),
        Tool::new(
            "check_command",
            "Check command lines against the installed program's real subcommands and options, and get their effects \
             or the faults with hints. Runs nothing.",
            Role::Reader,
            move |asked: Check, _| checking.check(&asked.command),
        ),
    ]
}

impl Planning {
    pub(crate) fn plan(&self, request: &str, cancel: &AtomicBool) -> Result<Output, Failure> {
        let mut session = Session::new(Arc::clone(&self.catalog), self.workspace.clone());
        session.set_provider(self.provider.clone());
        let outcome = session.drive(Event::Suggest(request.to_owned()), |effect| {
            let Effect::Consult(mut consultation) = effect else { return None };
            // The memory tools report a broken store; a plan can do without it.
            consultation.add_notes(&self.memory.for_prompt(request).unwrap_or_default());
            Some(Event::Consulted(consultation.send(cancel)))
        });
        match outcome {
            Outcome::Suggested(plan) => {
                let plan = self.undo.assess(*plan);
                Output::json(&Report::of(&plan, session.author(&plan)).spelled(self.spelling))
            }
            other => Err(Failure(other.to_string())),
        }
    }

    fn check(&self, command: &str) -> Result<Output, Failure> {
        let (plan, diagnostics) = match validate(Draft::parse(command), &self.catalog, &self.workspace) {
            Ok(plan) => (self.undo.assess(plan), Vec::new()),
            Err(invalid) => (Plan::no_match(), invalid.diagnostics().to_vec()),
        };
        let diagnostics =
            diagnostics.iter().map(|it| json!({"line": it.line(), "message": it.message(), "hint": it.hint()}));
        let report = serde_json::to_value(Report::of(&plan, OFFLINE).spelled(self.spelling))?;
        Output::json(&json!({
            "valid": report["status"] == "ready" && plan.rejected().is_empty(),
            "steps": report["steps"],
            "rejected": report["rejected"],
            "diagnostics": diagnostics.collect::<Vec<_>>(),
            "programs": self.catalog.programs().collect::<Vec<_>>(),
        }))
    }
}
