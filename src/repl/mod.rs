//! A [`Session`] on a terminal: one request, or a prompt with completion, colours, history and helpers.
//!
//! With the feature `repl`, any clap program can offer `mytool wizard`:
//!
//! ```no_run
//! use clap::{CommandFactory, Parser};
//! use zyra_wizard::repl::{self, Wizard};
//!
//! #[derive(Parser)]
//! #[command(name = "pics")]
//! enum Cli {
//!     /// Show a picture's size and format
//!     Inspect { file: std::path::PathBuf },
//!     Wizard(repl::Args),
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     match Cli::parse() {
//!         Cli::Wizard(args) => Wizard::for_command(Cli::command()).with_state(".pics").run(&args),
//!         Cli::Inspect { file } => todo!(),
//!     }
//! }
//! ```
//!
//! Invariant: this module draws and asks. What may happen is the session's to decide.

mod args;
pub(crate) mod check;
pub(crate) mod commands;
mod console;
mod fix;
mod host;
mod interactive;
pub(crate) mod paths;
pub(crate) mod preview;
pub(crate) mod progress;
mod question;
mod talk;
mod traceback;
pub(crate) mod undo;

use std::path::PathBuf;
use std::process::ExitCode;

pub use self::args::Args;
pub(crate) use self::console::{Console, failure_as_json, refusal};
pub(crate) use self::host::Host;
pub(crate) use self::talk::show_saved;
use crate::manifest::{Catalog, Manifest, Overlay};
use crate::model::Provider;
use crate::pipeline::{HostRunner, Runner};
use crate::plan::{Plan, Workspace};
use crate::session::{Records, Session};
use crate::terminal::{Result, Ui};

/// The `wizard` command of a program.
#[derive(Debug)]
pub struct Wizard {
    session: Session,
    runner: HostRunner,
}

impl Wizard {
    /// A wizard for the running program, whose commands `tree` describes. Its steps start this very file, whatever is
    /// on `PATH`. The subcommand that takes [`Args`] is left out.
    ///
    /// clap cannot say what a command changes, so effects are unknown until an [overlay](Self::with_overlay) does.
    pub fn for_command(tree: clap::Command) -> Self {
        let is_wizard = |command: &&clap::Command| command.get_groups().any(|group| group.get_id() == args::GROUP);
        let mut built = tree.clone();
        built.build();
        let wizards: Vec<_> = built.get_subcommands().filter(is_wizard).map(clap::Command::get_name).collect();
        let mut manifest = Manifest::from_clap(tree);
        manifest.commands.retain(|command| !wizards.contains(&command.path.as_str()));
        let runner = match std::env::current_exe() {
            Ok(file) => HostRunner::default().with_program(manifest.program(), file),
            Err(_) => HostRunner::default(),
        };
        let workspace = Workspace::new(std::path::absolute(".").unwrap_or_else(|_| ".".into()));
        Self::new(Session::new(Catalog::new([manifest]), workspace)).with_runner(runner)
    }

    /// A wizard on a session that you have set up. The flags add to its settings.
    pub fn new(session: Session) -> Self {
        Self { session, runner: HostRunner::default() }
    }

    /// Keeps the history, the logs, the user's corrections and the copies for undo in `folder`.
    pub fn with_state(self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            session: self.session.with_records(Records::new(std::path::absolute(&folder).unwrap_or(folder))),
            ..self
        }
    }

    /// Sets what `~` stands for.
    pub fn with_home(mut self, home: impl Into<PathBuf>) -> Self {
        self.session.set_workspace(self.session.workspace().clone().with_home(home));
        self
    }

    /// Adds effects, phrases and other knowledge to the first program's manifest.
    pub fn with_overlay(mut self, overlay: &Overlay) -> Self {
        let mut catalog = Catalog::clone(self.session.catalog());
        catalog.manifests.iter_mut().take(1).for_each(|manifest| manifest.apply(overlay));
        self.session.set_catalog(catalog);
        self
    }

    /// Plans with a model.
    pub fn with_provider(self, provider: Box<dyn Provider>) -> Self {
        Self { session: self.session.with_provider(provider), ..self }
    }

    /// Runs steps with this runner.
    pub fn with_runner(self, runner: HostRunner) -> Self {
        Self { runner, ..self }
    }

    /// Does what `args` ask, reports any error, and gives the exit code. From here on Ctrl-C stops the step or the
    /// line, and no longer ends the process.
    pub fn run(self, args: &Args) -> ExitCode {
        let ui = Ui::new();
        if let Some(records) = self.session.records()
            && !args.is_dry()
        {
            undo::resume(&records.undo(), &ui);
        }
        let outcome = match &args.check {
            Some(text) => check::run(text, self.session.catalog(), self.session.workspace(), None, args.json, &ui),
            None => Console::new(self.session, args, ui.clone(), Box::new(self.runner)).and_then(Console::run),
        };
        let Err(error) = outcome else { return ExitCode::SUCCESS };
        ui.report(&error);
        if args.json && !ui.has_written() {
            // The exit code tells of the failure already.
            let _ = failure_as_json(&error.message, None, &ui);
        }
        ExitCode::from(error.kind.exit_code())
    }
}

impl Host for HostRunner {
    fn runner(&self, _: &Plan) -> Result<Box<dyn Runner>> {
        Ok(Box::new(self.clone()))
    }
}
