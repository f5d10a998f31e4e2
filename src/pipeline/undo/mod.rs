//! Taking back what a run did to files, with no need for version control.
//!
//! Before a line runs, a [`Recording`] keeps all that the line can reach. Afterwards it looks at what happened, and
//! lets go of whatever did not change. That leaves an [`Entry`], which can be undone and redone.
//!
//! ```
//! use zyra_wizard::pipeline::undo::{Direction, Store};
//! # let (work, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! # let (work, state) = (work.path(), state.path());
//! let store = Store::new(state.join("undo"));
//! let mut recording = store.begin(work);
//! recording.keep(["notes.txt"])?;
//! std::fs::write(work.join("notes.txt"), "new")?;
//! recording.finish()?;
//!
//! let entry = store.last(work, Direction::Undo)?.expect("a run was recorded");
//! let changes = entry.changes();
//! entry.apply(&changes)?;
//! assert!(!work.join("notes.txt").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Invariants: a path is touched only while it is as the run left it, or absent. Whatever is removed or replaced is
//! kept. Between lines, no file of the user's has a hard link in the store.

mod assess;
mod copies;
mod entry;
mod erase;
mod foresee;
mod git;
mod journal;
mod judge;
mod reach;
mod recording;
mod state;
mod survey;
#[cfg(all(test, unix))]
mod tests;
mod turn;
mod upkeep;
mod version1;
mod watch;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::entry::{Change, Direction, Entry, Verdict};
pub(crate) use self::foresee::Foreseen;
pub(crate) use self::reach::{Call, Line};
pub use self::recording::{Receipt, Recording, Unprotected};
pub use self::upkeep::{Resumed, Usage};
use crate::sys::paths;

#[derive(Clone, Copy, Debug)]
struct Limits {
    /// Of all runs, and of the copies for one line.
    store_bytes: u64,
    runs: usize,
    age: Duration,
    /// For the paths that a line is known to change.
    told_entries: usize,
    /// For the folders in which a line may change anything.
    guessed_bytes: u64,
    guessed_entries: usize,
    /// For the working folder of a line that declares its outputs, in case it writes more.
    precaution_bytes: u64,
    precaution_entries: usize,
}

const LIMITS: Limits = Limits {
    store_bytes: 20 << 30,
    runs: 100,
    age: Duration::from_secs(30 * 24 * 60 * 60),
    told_entries: 1_000_000,
    guessed_bytes: 2 << 30,
    guessed_entries: 250_000,
    precaution_bytes: 8 << 20,
    precaution_entries: 1_000,
};

/// The recorded runs, of all working folders.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    home: Option<PathBuf>,
    ignored: Vec<PathBuf>,
    limits: Limits,
}

impl Store {
    /// The store in the folder `root`, which is made when there is something to keep.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        let root = paths::real(&std::path::absolute(&root).unwrap_or(root));
        Self { ignored: vec![root.clone()], root, home: None, limits: LIMITS }
    }

    /// Names the home folder, which is never copied as a whole.
    pub fn with_home(self, home: impl AsRef<Path>) -> Self {
        Self { home: Some(paths::real(home.as_ref())), ..self }
    }

    /// Passes over `folder` where it lies inside another one, as is right for the caller's own logs.
    pub fn ignoring(mut self, folder: impl AsRef<Path>) -> Self {
        self.ignored.push(paths::real(folder.as_ref()));
        self
    }

    /// Sets the space that all runs may hold. The default is 20 GiB.
    pub fn with_budget(mut self, bytes: u64) -> Self {
        self.limits.store_bytes = bytes;
        self
    }

    /// Starts to record a run in the working folder `folder`.
    pub fn begin(&self, folder: &Path) -> Recording {
        Recording::new(self.clone(), folder)
    }

    /// The run in `folder` that is next to be undone, or to be redone.
    ///
    /// # Errors
    ///
    /// If the store cannot be read, or a journal is damaged.
    pub fn last(&self, folder: &Path, direction: Direction) -> io::Result<Option<Entry>> {
        self.entries(Some(folder), direction)?.next().transpose()
    }

    /// The runs in `folder`, or else in any folder, in the order in which they would be undone or redone.
    ///
    /// # Errors
    ///
    /// If the store cannot be read, or a journal is damaged.
    pub fn entries(
        &self,
        folder: Option<&Path>,
        direction: Direction,
    ) -> io::Result<impl Iterator<Item = io::Result<Entry>> + use<>> {
        let folder = folder.map(|folder| paths::real(&absolute(folder)));
        let mut queue = Vec::new();
        for run in self.runs()? {
            match journal::Header::read(&run) {
                Ok(Some(header)) if folder.as_ref().is_none_or(|folder| header.belongs_to(folder)) => {
                    queue.extend(header.turn(direction).cloned().map(|since| (since, run)));
                }
                Ok(_) => {}
                // It stands in the way only once its turn has come.
                Err(_) => queue.push((journal::name_of(&run), run)),
            }
        }
        queue.sort_unstable_by(|a, b| b.cmp(a));
        let store = self.clone();
        Ok(queue
            .into_iter()
            .filter_map(move |(_, run)| Entry::open(store.clone(), run, direction, folder.as_deref()).transpose()))
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
