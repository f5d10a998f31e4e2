//! Letting go of what the store holds of a file that was destroyed on purpose.
//!
//! That is its earlier versions, copies of any version under any name, and what undone runs had made from it.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::journal::{Journal, Record};
use super::state::{self, State};
use super::upkeep::is_unsettled;
use super::{Recording, Store};
use crate::sys::{files, paths};

/// For each of the user's files, the copies in the store that have the same content.
pub(super) type Twins = HashMap<PathBuf, Vec<PathBuf>>;

/// All that the destroyed files have been called.
struct Names(HashSet<PathBuf>);

impl Store {
    /// Call it before the files are destroyed, while there is something to compare.
    pub(super) fn twins<'a>(&self, candidates: impl Iterator<Item = (&'a PathBuf, &'a State)>) -> Twins {
        let by_size = self.copies_by_size();
        let twins = |(file, state): (&PathBuf, &State)| {
            let alike = by_size.get(&state.bytes())?.iter();
            let same = alike.filter(|copy| files::have_same_content(copy, file).unwrap_or(false));
            Some((file.clone(), same.cloned().collect()))
        };
        candidates.filter(|(_, state)| state.bytes() > 0).filter_map(twins).collect()
    }

    fn copies_by_size(&self) -> HashMap<u64, Vec<PathBuf>> {
        let mut by_size: HashMap<u64, Vec<PathBuf>> = HashMap::new();
        for copy in self.runs().into_iter().flatten().flat_map(fs::read_dir).flatten().flatten() {
            let bytes = copy.metadata().map_or(0, |found| found.len());
            by_size.entry(bytes).or_default().push(copy.path());
        }
        by_size
    }
}

impl Recording {
    pub(super) fn erase(&mut self, destroyed: Vec<PathBuf>) -> io::Result<()> {
        let mut doomed: HashSet<_> = destroyed.iter().filter_map(|file| self.twins.remove(file)).flatten().collect();
        let _lock = self.store.lock()?;
        let settled = self.store.runs()?.into_iter().filter(|run| *run != self.run && !is_unsettled(run));
        let mut earlier: Vec<_> = settled.filter_map(|run| Some((Journal::read(&run).ok()??, run))).collect();

        let mut names = Names(destroyed.into_iter().collect());
        let mut versions = names.copies_in(&self.journal, &self.run);
        earlier.iter().for_each(|(journal, run)| versions.extend(names.copies_in(journal, run)));
        let versions: Vec<_> = versions.into_iter().filter_map(|copy| Some((State::at(&copy).ok()?, copy))).collect();
        doomed.extend(self.store.twins(versions.iter().map(|(state, copy)| (copy, state))).into_values().flatten());
        doomed.extend(versions.into_iter().map(|(_, copy)| copy));

        erase_from(&mut self.journal, &self.run, &doomed)?;
        for (journal, run) in &mut earlier {
            if erase_from(journal, run, &doomed)? {
                journal.close(run)?;
            }
        }
        Ok(())
    }
}

impl Names {
    /// What one run holds of the files, or made from them. Adds the names that they had before it moved them.
    fn copies_in(&mut self, journal: &Journal, run: &Path) -> Vec<PathBuf> {
        let is_renamed = |(_, record): &(&PathBuf, &Record)| record.place().is_some_and(|it| self.0.contains(it));
        let earlier: Vec<_> = journal.body.done.iter().filter(is_renamed).map(|(path, _)| path.clone()).collect();
        self.0.extend(earlier);
        let folder = Path::new(&journal.header.folder);
        let mut words = journal.header.commands.iter().flat_map(|line| shlex::split(line)).flatten();
        let has_read_one = words.any(|word| self.0.contains(&paths::real(&folder.join(word))));
        let done = journal.body.done.iter().filter(|(path, _)| self.0.contains(*path));
        let undone = journal.body.undone.iter().filter(|(path, _)| has_read_one || self.0.contains(*path));
        done.chain(undone).filter_map(|(_, record)| Some(run.join(record.copy()?))).collect()
    }
}

/// Overwrites and removes those of a run's copies that are `doomed`. Returns whether there were any.
fn erase_from(journal: &mut Journal, run: &Path, doomed: &HashSet<PathBuf>) -> io::Result<bool> {
    let mut has_erased = false;
    for record in journal.body.done.values_mut().chain(journal.body.undone.values_mut()) {
        if let Some(copy) = record.copy().map(|name| run.join(name)).filter(|copy| doomed.contains(copy)) {
            overwrite_and_remove(&copy)?;
            (record.content, has_erased) = (None, true);
        }
    }
    Ok(has_erased)
}

fn overwrite_and_remove(copy: &Path) -> io::Result<()> {
    let (state, stamp) = state::look(copy)?;
    if stamp.links == 1
        && let Ok(mut file) = File::options().write(true).open(copy)
    {
        io::copy(&mut io::repeat(0).take(state.bytes()), &mut file).and_then(|_| file.sync_all())?;
    }
    files::if_present(fs::remove_file(copy)).map(drop)
}
