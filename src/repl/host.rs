//! What the program around a wizard adds to it.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::manifest::Manifest;
use crate::pipeline::Runner;
use crate::plan::{Plan, Workspace};
use crate::session::{Event, Session, Trial};
use crate::terminal::editor::{self, Chosen};
use crate::terminal::{Error, Result};

/// The defaults suit a program that plans for itself alone.
pub(crate) trait Host {
    /// Where `plan` runs, or why it cannot.
    fn runner(&self, plan: &Plan) -> Result<Box<dyn Runner>>;

    /// A better account of why that runner could not start a step.
    fn explain_start(&self, _: &io::Error) -> Option<Error> {
        None
    }

    fn can_rehearse(&self) -> bool {
        false
    }

    /// Rehearses, and applies or drops the changes. `report` gets what `--json` adds to the plan.
    fn rehearse(&self, _: &Trial, _report: &mut Option<serde_json::Value>) -> Result<Event> {
        Err(Error::usage("this program cannot rehearse"))
    }

    /// What a model should know beside the request.
    fn notes(&self, _request: &str) -> String {
        String::new()
    }

    /// Answers a request in place of the session, if a flag says so.
    fn intercept(&self, _request: &str, _: &mut Session) -> Option<Result> {
        None
    }

    fn editor(&self) -> Option<Chosen> {
        editor::from_environment()
    }

    /// What opens a file in the user's own viewer.
    fn opener(&self) -> Option<fn(&Path) -> io::Result<()>> {
        None
    }

    /// The names that `:provider` takes. With none, neither it nor `:tool` is offered.
    fn providers(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn connect(&self, _name: &str, _model: Option<&str>, _: &mut Session) -> Result {
        Ok(())
    }

    /// Lists the programs that `:tool` can add.
    fn installed(&self) -> Arc<dyn Fn() -> Vec<String> + Send + Sync> {
        Arc::new(Vec::new)
    }

    /// For `:tool`.
    fn manifest(&self, program: &str) -> Result<Manifest> {
        Err(Error::usage(format_args!("`{program}` cannot be added")))
    }

    /// The way to other programs, for a request that those in use may not serve.
    fn other_programs(&self, _is_repl: bool) -> Option<String> {
        None
    }

    /// Finishes what a kill has cut short, before an undo.
    fn recover(&self) {}

    /// The workspace after a `cd`.
    fn move_to(&mut self, folder: &Path, present: &Workspace) -> Workspace {
        present.clone().at(folder)
    }
}
