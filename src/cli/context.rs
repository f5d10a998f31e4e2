//! What every command starts from. Each part is loaded at its first use.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::config::Config;
use super::env::Env;
use super::project::Project;
use super::{Error, Result, Ui};
use crate::plan::Workspace;

#[derive(Clone)]
pub(super) struct Context {
    pub(super) ui: Ui,
    pub(super) cwd: PathBuf,
    /// The user's home folder.
    pub(super) home: PathBuf,
    /// Where our state lives: `ZYRA_HOME`, else `~/.zyra`.
    pub(super) state: PathBuf,
    /// Builds our own command tree. It is handed in, since the tree imports every command.
    pub(super) command_tree: fn() -> clap::Command,
    env: Arc<OnceLock<Env>>,
    config: Arc<OnceLock<Config>>,
}

impl Context {
    pub(super) fn new(ui: Ui, command_tree: fn() -> clap::Command) -> Result<Self> {
        let cwd = std::env::current_dir().map_err(|error| Error::failed(format_args!("no working folder: {error}")))?;
        let home = directories::BaseDirs::new().map(|folders| folders.home_dir().to_owned());
        let home = home.ok_or_else(|| Error::usage("no home folder").hint("set HOME"))?;
        let chosen = std::env::var_os("ZYRA_HOME").filter(|folder| !folder.is_empty());
        let state = chosen.map_or_else(|| home.join(".zyra"), |folder| cwd.join(folder));
        Ok(Self { ui, cwd, home, state, command_tree, env: Arc::default(), config: Arc::default() })
    }

    /// As if the command had been given in `folder`. What is loaded already is shared where it still holds.
    pub(super) fn at(&self, folder: &Path) -> Self {
        let env = if folder == self.cwd { Arc::clone(&self.env) } else { Arc::default() };
        Self { cwd: folder.to_owned(), env, ..self.clone() }
    }

    /// The environment, with the working folder's `.env` below it.
    pub(super) fn env(&self) -> &Env {
        self.env.get_or_init(|| Env::load(&self.project(), &self.ui))
    }

    pub(super) fn config_path(&self) -> PathBuf {
        self.home.join(".zyra_wizard.yaml")
    }

    pub(super) fn config(&self) -> Result<&Config> {
        if let Some(config) = self.config.get() {
            return Ok(config);
        }
        let config = Config::load(&self.config_path(), &self.ui)?;
        Ok(self.config.get_or_init(|| config))
    }

    pub(super) fn project(&self) -> Project {
        Project::find(&self.project_folder(), &self.home, &self.state)
    }

    /// The working folder, or what it stands for in the user's checkout if it lies in a worktree of the crew's.
    pub(super) fn project_folder(&self) -> PathBuf {
        crate::crew::store::origin(&self.cwd, &self.state).unwrap_or_else(|| self.cwd.clone())
    }

    pub(super) fn workspace(&self) -> Workspace {
        Workspace::new(&self.cwd)
            .with_home(&self.home)
            .with_cache(self.state.join("cache/data"))
            .with_variables(self.env().variables())
    }

    /// The flag that Ctrl-C sets. From the first call on, Ctrl-C no longer ends the program: the caller must watch
    /// the flag, and clear it if it goes on.
    pub(super) fn interrupt(&self) -> &Arc<AtomicBool> {
        self.ui.interrupt()
    }

    /// Makes a polite request to end count as Ctrl-C.
    pub(super) fn catch_termination(&self) {
        let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(self.interrupt()));
    }

    /// Ends the command if Ctrl-C has been pressed since [`interrupt`](Self::interrupt) was first called.
    pub(super) fn check_interrupt(&self) -> Result {
        if self.ui.is_interrupted() { Err(Error::silent(super::Kind::Interrupted)) } else { Ok(()) }
    }

    /// This program, for steps and workers that must be certain to reach it.
    pub(super) fn own_program(&self) -> Result<PathBuf> {
        std::env::current_exe().map_err(|error| Error::failed(format_args!("cannot find this program's file: {error}")))
    }
}

/// The name by which the user started this program.
pub(super) fn own_name() -> &'static str {
    let started = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    if started.file_stem().is_some_and(|name| name == "zwiz") { "zwiz" } else { "zyra" }
}

/// The shortest name by which the shell reaches the program at `own`, and not the Python toolkit.
pub(super) fn name_in_shell(own: &Path) -> String {
    let is_ours = |name: &&str| {
        let found = which::which(name).ok().and_then(|path| path.canonicalize().ok());
        found.is_some_and(|found| found == own || *name != "zyra" && found.parent() == own.parent())
    };
    ["zyra", "zwiz"].into_iter().find(is_ours).map_or_else(|| own.display().to_string(), str::to_owned)
}
