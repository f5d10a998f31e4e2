//! Letting go of what the store holds of a file that was destroyed on purpose.
//!
//! That is its earlier versions, copies of its content under any name, and what undone runs had made from it.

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

struct Destroyed {
    names: HashSet<PathBuf>,
    twins: HashSet<PathBuf>,
}

impl Store {
    /// Call it before the files are destroyed, while there is something to compare.
    pub(super) fn twins<'a>(&self, candidates: impl Iterator<Item = (&'a PathBuf, &'a State)>) -> Twins {
        let mut by_size: HashMap<u64, Vec<PathBuf>> = HashMap::new();
        for copy in self.runs().into_iter().flatten().flat_map(fs::read_dir).flatten().flatten() {
            let bytes = copy.metadata().map_or(0, |found| found.len());
            by_size.entry(bytes).or_default().push(copy.path());
        }
        let twins = |(file, state): (&PathBuf, &State)| {
            let alike = by_size.get(&state.bytes())?.iter();
            let same = alike.filter(|copy| files::have_same_content(copy, file).unwrap_or(false));
            Some((file.clone(), same.cloned().collect()))
        };
        candidates.filter(|(_, state)| state.bytes() > 0).filter_map(twins).collect()
    }
}

impl Recording {
    pub(super) fn erase(&mut self, destroyed: Vec<PathBuf>) -> io::Result<()> {
        let twins = destroyed.iter().filter_map(|file| self.twins.remove(file)).flatten().collect();
        let mut destroyed = Destroyed { names: destroyed.into_iter().collect(), twins };
        destroyed.erase_from(&mut self.journal, &self.run)?;
        let _lock = self.store.lock()?;
        for run in self.store.runs()?.iter().filter(|run| **run != self.run && !is_unsettled(run)) {
            if let Ok(Some(mut journal)) = Journal::read(run)
                && destroyed.erase_from(&mut journal, run)?
            {
                journal.close(run)?;
            }
        }
        Ok(())
    }
}

impl Destroyed {
    /// Overwrites and removes one run's copies, and adds the names that the files had before it moved them.
    fn erase_from(&mut self, journal: &mut Journal, run: &Path) -> io::Result<bool> {
        let is_renamed = |(_, record): &(&PathBuf, &Record)| record.place().is_some_and(|it| self.names.contains(it));
        let earlier: Vec<_> = journal.body.done.iter().filter(is_renamed).map(|(path, _)| path.clone()).collect();
        self.names.extend(earlier);
        let folder = Path::new(&journal.header.folder);
        let mut words = journal.header.commands.iter().flat_map(|line| shlex::split(line)).flatten();
        let has_read_one = words.any(|word| self.names.contains(&paths::real(&folder.join(word))));
        let done = journal.body.done.iter_mut().map(|(path, record)| (path, record, false));
        let undone = journal.body.undone.iter_mut().map(|(path, record)| (path, record, has_read_one));
        let mut has_erased = false;
        for (path, record, is_made_from_one) in done.chain(undone) {
            let Some(copy) = record.copy().map(|name| run.join(name)) else { continue };
            if is_made_from_one || self.names.contains(path) || self.twins.contains(&copy) {
                overwrite_and_remove(&copy)?;
                (record.content, has_erased) = (None, true);
            }
        }
        Ok(has_erased)
    }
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
