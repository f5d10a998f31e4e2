//! Running a program so that it can only talk about itself.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::manuals::Manuals;
use super::{Environment, Error};
use crate::sys::process::{self, Captured, Ending, Limits};

const OUTPUT_LIMIT: usize = 4 << 20;
/// What a shell exits with when a program, its interpreter or one of its libraries is not there.
const CANNOT_START: [i32; 2] = [126, 127];

/// One call of a program.
pub(crate) struct Question<'a> {
    pub(crate) file: &'a Path,
    pub(crate) words: &'a [&'a str],
    pub(crate) folder: &'a Path,
    pub(crate) variables: Vec<(String, String)>,
    pub(crate) limits: Limits,
}

/// A sandbox in which a program can change nothing but its working folder, and reach no network.
pub(crate) trait Confinement: Debug + Send + Sync {
    /// Runs it with no input.
    fn run(&self, question: Question<'_>, cancel: &AtomicBool) -> io::Result<Captured>;
}

/// An installed program.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) name: String,
    /// Absolute, and with its links intact: many programs act on the name that they are called by.
    pub(crate) file: PathBuf,
    /// The folders of man pages that the user has chosen.
    pub(crate) man_path: Vec<PathBuf>,
    /// Folders whose pages may describe another version.
    pub(crate) other_manuals: Vec<PathBuf>,
    pub(crate) environment: Environment,
    pub(crate) confinement: Option<Arc<dyn Confinement>>,
    /// For a program that the user has named: whether the sandbox could start it, once that has been tried. Any other
    /// is run nowhere but in its confinement.
    pub(crate) starts_confined: Option<Arc<OnceLock<bool>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Said {
    pub(super) text: String,
    /// `None` if it took too long.
    pub(super) code: Option<i32>,
    pub(super) time: Duration,
}

impl Program {
    /// Whether it may run only in its confinement.
    pub(super) fn is_stranger(&self) -> bool {
        self.confinement.is_some() && self.starts_confined.is_none()
    }

    pub(super) fn manuals(&self) -> Option<Manuals> {
        Manuals::find(&self.name, &self.file, &self.man_path, &self.other_manuals)
    }

    /// Runs it in an empty folder of its own, with no input.
    pub(super) fn ask(&self, words: &[&str], time: Duration, cancel: &AtomicBool) -> Result<Said, Error> {
        let failed = |source| Error::Run { program: self.name.clone(), source };
        let folder = tempfile::tempdir().map_err(failed)?;
        let limits = Limits { time, bytes: OUTPUT_LIMIT };
        let started = Instant::now();
        let direct = || {
            let mut command = Command::new(&self.file);
            self.environment.confine(command.args(words), folder.path());
            process::capture(&mut command, &[], limits, cancel)
        };
        let done = self.run_confined(words, folder.path(), limits, cancel).unwrap_or_else(direct).map_err(failed)?;
        if done.ending == Ending::Cancelled {
            return Err(Error::Cancelled);
        }
        // Help goes to either stream, and a warning to the other.
        let is_answer = done.ending == Ending::Exited(0) && done.stdout.len() > 10;
        let bytes =
            if is_answer || done.stdout.len() >= done.stderr.len().min(400) { done.stdout } else { done.stderr };
        let code = if let Ending::Exited(code) = done.ending { Some(code) } else { None };
        Ok(Said { text: String::from_utf8_lossy(&bytes).into_owned(), code, time: started.elapsed() })
    }

    /// `None` if it is to be run directly.
    fn run_confined(
        &self,
        words: &[&str],
        folder: &Path,
        limits: Limits,
        cancel: &AtomicBool,
    ) -> Option<io::Result<Captured>> {
        let sandbox = self.confinement.as_ref()?;
        if self.starts_confined.as_ref().is_some_and(|starts| starts.get() == Some(&false)) {
            return None;
        }
        let question = Question { file: &self.file, words, folder, variables: self.environment.in_sandbox(), limits };
        let done = sandbox.run(question, cancel);
        let has_started = done.as_ref().is_ok_and(|done| !CANNOT_START.map(Ending::Exited).contains(&done.ending));
        // The first call decides for all.
        self.starts_confined.as_ref().is_none_or(|starts| *starts.get_or_init(|| has_started)).then_some(done)
    }
}
