//! A recorded run: what undoing or redoing it would do, and doing that.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::journal::{self, Journal};
use super::judge::{self, Judged};
use super::{Store, turn, upkeep};
use crate::sys::names;

/// Which way a run is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// To the files as they were before the run.
    Undo,
    /// To the files as they were before it was undone.
    Redo,
}

/// A run that waits to be undone, or to be redone.
#[derive(Debug)]
pub struct Entry {
    store: Store,
    run: PathBuf,
    direction: Direction,
    journal: Journal,
}

/// What undoing or redoing does about one path.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    #[serde(serialize_with = "names::serialize_shown")]
    path: PathBuf,
    #[serde(rename = "action")]
    verdict: Verdict,
    /// Where the content to be restored is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    copy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_from")]
    from: Option<PathBuf>,
    #[serde(skip)]
    is_pending: bool,
}

/// What becomes of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Gets its earlier content back.
    Restore,
    /// It was not there before.
    Remove,
    /// Left alone: it is not as the run left it.
    ChangedSince,
    /// Left alone: the run never ended, so nobody knows how it left the path.
    Unfinished,
    /// Left alone: the run overwrote or deleted it, and there is no copy.
    NotKept,
    /// Left alone: it may be all that remains of a file that cannot be put back.
    OnlyCopy,
    /// Left alone: it goes with another path that is, such as the other end of a move or the rest of a repository.
    Tied,
    /// Left alone: it would name a commit or a file that git has pruned since.
    Pruned,
}

impl Direction {
    pub(super) fn reverse(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

impl Entry {
    /// `folder` is where the run's working folder is now, if that is known.
    pub(super) fn open(
        store: Store,
        run: PathBuf,
        direction: Direction,
        folder: Option<&Path>,
    ) -> io::Result<Option<Self>> {
        let Some(mut journal) = Journal::read(&run)? else { return Ok(None) };
        folder.into_iter().for_each(|folder| journal.follow(folder));
        Ok(Some(Self { store, run, direction, journal }))
    }

    /// When the run started, in RFC 3339.
    pub fn time(&self) -> &str {
        &self.journal.header.ts
    }

    /// The run's working folder.
    pub fn folder(&self) -> &Path {
        Path::new(&self.journal.header.folder)
    }

    /// What ran, with secrets masked.
    pub fn commands(&self) -> &[String] {
        &self.journal.header.commands
    }

    /// What the run may have done that cannot be undone.
    pub fn caveats(&self) -> &[String] {
        &self.journal.header.caveats
    }

    /// The space that the run's copies take.
    pub fn bytes(&self) -> u64 {
        self.journal.header.bytes
    }

    /// What would be done now, in the order of the paths. Those that need nothing are left out.
    pub fn changes(&self) -> Vec<Change> {
        let judged = judge::judge(self.journal.body.records(self.direction), &self.run, &|_| true);
        judged.iter().map(|(path, judged)| self.change(path, judged)).collect()
    }

    /// Carries out those of the `agreed` changes that still hold, and returns what became of each path. Whatever is
    /// removed or replaced is kept, for the other direction.
    ///
    /// The run stays next in turn while it has the copy of a file that was left alone.
    ///
    /// # Errors
    ///
    /// If the run is still going, another process has turned it meanwhile, or a path could not be changed.
    pub fn apply(mut self, agreed: &[Change]) -> io::Result<Vec<Change>> {
        let _lock = self.claim()?;
        let agreed: HashSet<_> = agreed.iter().filter(|change| change.is_possible()).map(Change::path).collect();
        let judged = judge::judge(self.journal.body.records(self.direction), &self.run, &|path| agreed.contains(path));
        let changes: Vec<_> = judged.iter().map(|(path, judged)| self.change(path, judged)).collect();
        turn::begin(&mut self.journal, &self.run, self.direction, judged)?;
        turn::carry_out(&mut self.journal, &self.run, usize::MAX).map(|()| changes)
    }

    /// Forgets what could be taken back, with its copies, and changes nothing else.
    ///
    /// # Errors
    ///
    /// If the run is still going, or another process has turned it meanwhile.
    pub fn skip(mut self) -> io::Result<()> {
        let _lock = self.claim()?;
        self.journal.body.sides(self.direction).0.clear();
        self.journal.header.set_turn(self.direction, None);
        self.journal.close(&self.run)
    }

    /// Stops after `steps` steps, as a kill would.
    #[cfg(test)]
    pub(super) fn apply_partly(mut self, steps: usize) {
        let judged = judge::judge(self.journal.body.records(self.direction), &self.run, &|_| true);
        turn::begin(&mut self.journal, &self.run, self.direction, judged).unwrap();
        let _ = turn::carry_out(&mut self.journal, &self.run, steps);
    }

    /// Takes the store's lock, and makes sure that the run is still as it was shown.
    fn claim(&mut self) -> io::Result<upkeep::Lock> {
        let lock = self.store.lock()?;
        if upkeep::is_live(&self.run) {
            return Err(io::Error::other("that run has not ended yet"));
        }
        let was_killed = self.run.join(journal::RECORDING).exists();
        self.store.settle(&self.run)?;
        let turns = |it: &Journal| [Direction::Undo, Direction::Redo].map(|way| it.header.turn(way).cloned());
        match Journal::read(&self.run)? {
            Some(mut now) if turns(&now) == turns(&self.journal) && !was_killed => {
                now.follow(self.folder());
                self.journal = now;
            }
            _ => return Err(io::Error::other("another process has dealt with that run meanwhile")),
        }
        Ok(lock)
    }

    fn change(&self, path: &Path, judged: &Judged) -> Change {
        let record = &self.journal.body.records(self.direction)[path];
        Change {
            path: path.to_owned(),
            verdict: judged.verdict,
            copy: record.copy().map(|name| names::shown(&self.run.join(name))),
            from: record.moved_from(path).map(Path::to_owned),
            is_pending: judged.is_pending(record),
        }
    }
}

impl Change {
    /// The absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What becomes of it.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Where its content is now, if it is to be moved back.
    pub fn from(&self) -> Option<&Path> {
        self.from.as_deref()
    }

    /// Whether the path is changed, and not left alone.
    pub fn is_possible(&self) -> bool {
        self.verdict.is_possible()
    }

    /// Whether it is left alone for now, but can be restored once what is in the way is moved.
    pub fn is_pending(&self) -> bool {
        self.is_pending
    }
}

impl Verdict {
    pub(super) fn is_possible(self) -> bool {
        matches!(self, Self::Restore | Self::Remove)
    }
}

fn serialize_from<S: serde::Serializer>(path: &Option<PathBuf>, output: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(names::shown).serialize(output)
}
