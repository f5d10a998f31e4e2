//! What `zyra` adds to the library's wizard: its settings, sandbox, memory and toolkit.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::Args;
use crate::cli::catalog::{self, ZYRA};
use crate::cli::provider::{self, Choice, Flags};
use crate::cli::{Context, Error, Result, editor, memory, sandbox, toolkit};
use crate::manifest::{Catalog, Manifest};
use crate::pipeline::Runner;
use crate::plan::{Plan, Step, Workspace};
use crate::repl::Host;
use crate::sandbox::Engine;
use crate::session::{Event, Session, Trial};
use crate::terminal::editor::Chosen;

pub(super) struct Zyra<'a> {
    pub(super) args: &'a Args,
    pub(super) context: Context,
}

impl Host for Zyra<'_> {
    fn runner(&self, plan: &Plan) -> Result<Box<dyn Runner>> {
        let settings = self.args.sandbox.is_set().then(|| sandbox::defaults(&self.context)).transpose()?;
        // A container has its own programs.
        if !settings.is_some_and(|settings| self.args.sandbox.over(&settings).engine() == Engine::Podman) {
            self.check_programs(plan)?;
        }
        self.choose_runner(plan)
    }

    fn explain_start(&self, error: &io::Error) -> Option<Error> {
        crate::sandbox::Error::within(error).map(|refusal| refusal.clone().into())
    }

    fn can_rehearse(&self) -> bool {
        cfg!(target_os = "linux")
    }

    fn rehearse(&self, trial: &Trial, report: &mut Option<serde_json::Value>) -> Result<Event> {
        self.run_on_a_copy(trial, report)
    }

    fn notes(&self, request: &str) -> String {
        memory::for_prompt(request, &self.context)
    }

    fn intercept(&self, request: &str, session: &mut Session) -> Option<Result> {
        self.args.show_prompt.then(|| self.show_prompt(request, session))
    }

    fn editor(&self) -> Option<Chosen> {
        editor::chosen(&self.context)
    }

    fn opener(&self) -> Option<fn(&Path) -> io::Result<()>> {
        Some(|path| open::that_detached(path))
    }

    fn providers(&self) -> Vec<&'static str> {
        provider::names()
    }

    fn connect(&self, name: &str, model: Option<&str>, session: &mut Session) -> Result {
        let flags =
            Flags { provider: Some(name.to_owned()), model: model.map(str::to_owned), effort: self.args.model.effort };
        Connection::open(&flags, &self.context).map(|connection| connection.give_to(session))
    }

    fn installed(&self) -> Arc<dyn Fn() -> Vec<String> + Send + Sync> {
        let everything = catalog::open(Catalog::default(), &self.context);
        Arc::new(move || everything.offered())
    }

    fn manifest(&self, program: &str) -> Result<Manifest> {
        catalog::tool(program, &self.context)
    }

    fn other_programs(&self, is_repl: bool) -> Option<String> {
        let way = if is_repl { ":tool" } else { "--tool" };
        Some(format!("`zyra ask` chooses among all installed programs, and {way} NAME plans for one"))
    }

    fn recover(&self) {
        sandbox::recover(&self.context);
    }

    fn move_to(&mut self, folder: &Path, _: &Workspace) -> Workspace {
        self.context = self.context.at(folder);
        self.context.workspace()
    }
}

impl Zyra<'_> {
    /// Finds a missing toolkit now, rather than after the first steps have run.
    pub(super) fn check_programs(&self, plan: &Plan) -> Result {
        if plan.steps().iter().any(needs_toolkit) { toolkit::find(&self.context).map(drop) } else { Ok(()) }
    }

    fn show_prompt(&self, request: &str, session: &mut Session) -> Result {
        let ui = &self.context.ui;
        session.load_lessons();
        let prompt = session.planner().with_memories(&self.notes(request)).prompt(request);
        let turns =
            [("system", prompt.system())].into_iter().chain(prompt.messages().iter().map(|turn| ("user", turn.text())));
        if self.args.wizard.json {
            let messages: Vec<_> = turns.map(|(role, content)| json!({"role": role, "content": content})).collect();
            return ui.json(&json!({ "messages": messages }));
        }
        turns.into_iter().try_for_each(|(role, content)| ui.print(format_args!("--- {role}\n{content}")))
    }
}

/// Who plans.
#[derive(Default)]
pub(super) struct Connection {
    /// `None` for the offline planner.
    pub(super) provider: Option<Arc<dyn crate::model::Provider>>,
    model: Option<String>,
}

impl Connection {
    pub(super) fn open(flags: &Flags, context: &Context) -> Result<Self> {
        let choice = Choice::resolve(flags, context)?;
        Ok(Self { provider: choice.connect(context)?.map(Arc::from), model: choice.model.map(|model| model.value) })
    }

    pub(super) fn give_to(self, session: &mut Session) {
        session.set_provider(self.provider);
        session.name_model(self.model);
    }
}

fn needs_toolkit(step: &Step) -> bool {
    let first = step.argv().iter().skip(1).find(|word| !word.starts_with('-'));
    step.argv().first().is_some_and(|program| program == ZYRA) && first.is_some_and(|word| !catalog::is_own(word))
}
