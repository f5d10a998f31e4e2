//! Keeping the store within its budget, and clearing up after processes that were killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::journal::{self, Header, Journal, RECORDING};
use super::{Direction, Recording, Store, turn};
use crate::sys::files;

/// How much the store holds, or held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The number of runs.
    pub runs: usize,
    /// The size of their copies.
    pub bytes: u64,
}

/// An undo or a redo that was cut short, and has now been carried on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Resumed {
    /// The run's working folder.
    pub folder: PathBuf,
    /// Which of the two it was.
    pub direction: Direction,
    /// Whether all of it could be done.
    pub outcome: io::Result<()>,
}

/// Whoever holds it may change or remove runs that have ended.
pub(super) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // A child that another thread has just forked would hold it a little longer.
        let _ = self.0.unlock();
    }
}

impl Store {
    /// Closes the runs whose process was killed, and finishes each undo or redo that was. Call it at start-up.
    ///
    /// # Errors
    ///
    /// If the store cannot be read.
    pub fn recover(&self) -> io::Result<Vec<Resumed>> {
        let mut runs = self.runs()?;
        runs.retain(|run| is_unsettled(run) && !is_live(run));
        if runs.is_empty() {
            return Ok(Vec::new());
        }
        let _lock = self.lock()?;
        runs.iter().rev().filter_map(|run| self.settle(run).transpose()).collect()
    }

    /// What [`purge`](Self::purge) would free.
    ///
    /// # Errors
    ///
    /// If the store cannot be read.
    pub fn usage(&self) -> io::Result<Usage> {
        let runs: Vec<_> = self.runs()?.into_iter().filter(|run| !is_live(run)).collect();
        Ok(Usage { runs: runs.len(), bytes: runs.iter().map(|run| bytes(run)).sum() })
    }

    /// Forgets every run that has ended, in all folders, and returns what that freed.
    ///
    /// # Errors
    ///
    /// If a run could not be removed.
    pub fn purge(&self) -> io::Result<Usage> {
        let mut freed = Usage::default();
        if self.runs()?.is_empty() {
            return Ok(freed);
        }
        let _lock = self.lock()?;
        for run in self.runs()?.iter().filter(|run| !is_live(run)) {
            // Files may be on their way between two names.
            if Header::read(run).is_ok_and(|header| header.is_some_and(|header| header.is_turning)) {
                self.settle(run)?;
            }
            freed = Usage { runs: freed.runs + 1, bytes: freed.bytes + bytes(run) };
            journal::remove_run(run)?;
        }
        Ok(freed)
    }

    pub(super) fn lock(&self) -> io::Result<Lock> {
        files::lock(&self.root.join("lock")).map(Lock)
    }

    /// The folder of each run, latest first.
    pub(super) fn runs(&self) -> io::Result<Vec<PathBuf>> {
        let listing = files::if_present(fs::read_dir(&self.root))?.into_iter().flatten();
        let mut runs = listing.map(|run| Ok(run?.path())).collect::<io::Result<Vec<_>>>()?;
        // The caller may have named a folder that holds other things too.
        runs.retain(|run| is_run_name(&journal::name_of(run)) && run.is_dir());
        runs.sort_unstable_by(|a, b| b.cmp(a));
        Ok(runs)
    }

    /// Brings one run to rest. The caller holds the lock.
    pub(super) fn settle(&self, run: &Path) -> io::Result<Option<Resumed>> {
        if is_live(run) || !is_unsettled(run) {
            return Ok(None);
        } else if run.join(RECORDING).exists() {
            return Recording::close_killed(self, run).map(|()| None);
        }
        let Some(mut journal) = Journal::read(run)? else { return Ok(None) };
        let Some(direction) = journal.body.turning.as_ref().map(|turning| turning.direction) else { return Ok(None) };
        let folder = PathBuf::from(&journal.header.folder);
        Ok(Some(Resumed { folder, direction, outcome: turn::carry_out(&mut journal, run, usize::MAX) }))
    }

    /// Drops the runs that were used longest ago, until the rest is within the limits. The `latest` always stays.
    pub(super) fn prune(&self, latest: &Path) -> io::Result<()> {
        let _lock = self.lock()?;
        let used = |run: PathBuf| Some((run.metadata().and_then(|found| found.modified()).ok()?, run));
        let mut runs: Vec<_> = self.runs()?.into_iter().filter(|run| run != latest).filter_map(used).collect();
        runs.sort_unstable_by(|a, b| b.cmp(a));
        // One huge deletion does not push out all that came before it.
        let mut held = Some(bytes(latest)).filter(|&bytes| bytes <= self.limits.store_bytes).unwrap_or(0);
        let mut count = usize::from(latest.exists());
        if count == 0 {
            return Ok(());
        }
        for (used, run) in runs {
            let (is_old, bytes) = (used.elapsed().is_ok_and(|age| age > self.limits.age), bytes(&run));
            let is_over = is_old || count >= self.limits.runs || held + bytes > self.limits.store_bytes;
            if is_over && !is_unsettled(&run) {
                journal::remove_run(&run)?;
            } else {
                (held, count) = (held + bytes, count + 1);
            }
        }
        Ok(())
    }
}

/// Whether a process is still recording the run.
pub(super) fn is_live(run: &Path) -> bool {
    let Ok(file) = File::options().write(true).open(run.join(RECORDING)) else { return false };
    let is_free = file.try_lock().is_ok();
    let _ = file.unlock();
    !is_free
}

pub(super) fn is_unsettled(run: &Path) -> bool {
    run.join(RECORDING).exists() || Header::read(run).is_ok_and(|header| header.is_some_and(|header| header.is_turning))
}

fn bytes(run: &Path) -> u64 {
    Header::read(run).ok().flatten().map_or(0, |header| header.bytes)
}

fn is_run_name(name: &str) -> bool {
    let shape = |c: char| if c.is_ascii_digit() { '0' } else { c };
    name.chars().take(16).map(shape).eq("00000000T000000.".chars())
}
