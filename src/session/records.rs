//! The folder in which sessions keep things.

use std::io;
use std::path::{Path, PathBuf};

use crate::manifest::Catalog;
use crate::pipeline::examples::Examples;
use crate::pipeline::{History, Log, undo};
use crate::plan::{Draft, Workspace, validate};

/// The history, the logs, the user's corrections and the copies for undo, in one folder. Nothing is created before it
/// is needed, files are for their owner alone, and several sessions can share the folder.
#[derive(Clone, Debug)]
pub struct Records {
    folder: PathBuf,
    python_history: Option<PathBuf>,
}

impl Records {
    /// The records in `folder`. `zyra` keeps its own in `~/.zyra`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), python_history: None }
    }

    /// Lets the history start as a copy of the Python wizard's file, with its secrets masked.
    pub fn with_python_history(self, file: impl Into<PathBuf>) -> Self {
        Self { python_history: Some(file.into()), ..self }
    }

    /// Where they are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The commands that succeeded.
    pub fn history(&self) -> History {
        History::new(self.folder.join("wizard_history"))
    }

    /// Starts a log, for [`Session::with_log`](super::Session::with_log).
    ///
    /// # Errors
    ///
    /// If its file cannot be created.
    pub fn start_log(&self) -> io::Result<Log> {
        Log::create(&self.log_folder())
    }

    /// The runs that can be taken back.
    pub fn undo(&self) -> undo::Store {
        undo::Store::new(self.folder.join("undo")).ignoring(&self.folder)
    }

    /// Like [`undo`](Self::undo), knowing the home folder of `workspace`.
    pub(crate) fn undo_in(&self, workspace: &Workspace) -> undo::Store {
        workspace.variable("HOME").into_iter().fold(self.undo(), undo::Store::with_home)
    }

    pub(crate) fn log_folder(&self) -> PathBuf {
        self.folder.join("wizard_logs")
    }

    pub(crate) fn lessons(&self) -> Examples {
        Examples::new(self.folder.join("wizard_examples.jsonl"))
    }

    /// The Python wizard kept secrets in its history. The manifests know which words they are.
    pub(super) fn take_over_history(&self, catalog: &Catalog, workspace: &Workspace) -> io::Result<()> {
        let Some(former) = &self.python_history else { return Ok(()) };
        self.history().take_over(former, |line| match validate(Draft::parse(line), catalog, workspace) {
            Ok(plan) => plan.secrets().mask(line),
            Err(_) => super::typed::mask(line, catalog),
        })
    }
}
