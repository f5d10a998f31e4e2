//! Running a program so that it can only talk about itself.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::manuals::Manuals;
use super::{Environment, Error};
use crate::sys::process::{self, Captured, Ending, Limits};

const OUTPUT_LIMIT: usize = 1 << 20;

/// A sandbox in which a program can change nothing but `folder`, and reach no network.
pub(crate) trait Confinement: Debug + Send + Sync {
    /// Runs `argv` in `folder`, with no input and with `variables` set.
    fn run(
        &self,
        argv: Vec<String>,
        folder: &Path,
        variables: &[(&str, &str)],
        limits: Limits,
        cancel: &AtomicBool,
    ) -> io::Result<Captured>;
}

/// An installed program.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) name: String,
    /// Absolute, and with its links intact: many programs act on the name that they are called by.
    pub(crate) file: PathBuf,
    /// The folders of man pages that the user has chosen.
    pub(crate) man_path: Vec<PathBuf>,
    /// Folders whose pages may describe another version.
    pub(crate) other_manuals: Vec<PathBuf>,
    pub(crate) environment: Environment,
    /// With one, the program is run nowhere else.
    pub(crate) confinement: Option<Arc<dyn Confinement>>,
}

pub(super) struct Said {
    pub(super) text: String,
    pub(super) ending: Ending,
}

impl Program {
    pub(super) fn manuals(&self) -> Option<Manuals> {
        Manuals::find(&self.name, &self.file, &self.man_path, &self.other_manuals)
    }

    /// Runs it in an empty folder of its own, with no input.
    pub(super) fn ask(&self, words: &[&str], time: Duration, cancel: &AtomicBool) -> Result<Said, Error> {
        let failed = |source| Error::Run { program: self.name.clone(), source };
        let folder = tempfile::tempdir().map_err(failed)?;
        let limits = Limits { time, bytes: OUTPUT_LIMIT };
        let done = match &self.confinement {
            Some(sandbox) => {
                let argv = [&*self.file.to_string_lossy()].iter().chain(words).map(|word| (*word).to_owned()).collect();
                sandbox.run(argv, folder.path(), &super::environment::FIXED, limits, cancel)
            }
            None => {
                let mut command = Command::new(&self.file);
                self.environment.confine(command.args(words), folder.path());
                process::capture(&mut command, &[], limits, cancel)
            }
        };
        let done = done.map_err(failed)?;
        if done.ending == Ending::Cancelled {
            return Err(Error::Cancelled);
        }
        // Help goes to either stream, and a warning to the other.
        let is_answer = done.ending == Ending::Exited(0) && done.stdout.len() > 10;
        let bytes =
            if is_answer || done.stdout.len() >= done.stderr.len().min(400) { done.stdout } else { done.stderr };
        Ok(Said { text: String::from_utf8_lossy(&bytes).into_owned(), ending: done.ending })
    }
}
