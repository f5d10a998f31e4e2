//! Carrying a rehearsal's changes over to the real folder.
//!
//! The record for undo and a journal are written before the first change, and every step can be taken twice. So
//! whoever finds a journal can finish the work, and it can be undone at any point.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::node::{self, Node};
use super::stage::Stage;
use super::{Change, Changes, Rehearsal, Tie, about};
use crate::pipeline::undo::{Foreseen, Recording};
use crate::sys::files::{self, Access};
use crate::sys::{attributes, names};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug)]
pub(crate) enum Refusal {
    /// Nothing was applied, since these paths have changed in the meantime.
    Stale(Vec<PathBuf>),
    /// Nothing was applied.
    NotBegun(io::Error),
    /// Some of it was, and can be undone.
    Partly(io::Error),
}

/// A rehearsal whose process died while applying it.
pub(crate) struct Recovered {
    pub(crate) folder: PathBuf,
    pub(crate) outcome: io::Result<()>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    format_version: u32,
    #[serde(with = "names")]
    folder: PathBuf,
    pub(super) changes: Vec<Change>,
}

impl Rehearsal {
    /// All of the changes, or none if any of their paths has changed since the rehearsal began.
    pub(crate) fn apply(self, changes: Changes, recording: Recording) -> Result<(), Refusal> {
        self.commit(changes, recording)?.carry_out(&self.stage, usize::MAX).map_err(Refusal::Partly)
    }

    /// After this the changes will be made, by this process or the next.
    pub(super) fn commit(&self, changes: Changes, recording: Recording) -> Result<Journal, Refusal> {
        let journal = Journal { format_version: FORMAT_VERSION, folder: self.workspace.clone(), changes: changes.all };
        let stale = journal.stale().map_err(Refusal::NotBegun)?;
        if !stale.is_empty() {
            return Err(Refusal::Stale(stale));
        }
        let upper = self.stage.upper();
        let foreseen = journal.changes.iter().map(|change| Foreseen {
            path: journal.place(change),
            exists: change.before.is_some(),
            is_shared: change.tie == Some(Tie::Shared),
            model: change.after.as_ref().map(|node| (upper.join(&change.path), node.mode().unwrap_or(0))),
        });
        let saved = recording
            .foresee(foreseen)
            .and_then(|()| files::write_atomic(&self.stage.journal(), serde_json::to_vec(&journal)?, Access::Private));
        saved.map(|()| journal).map_err(Refusal::NotBegun)
    }
}

/// Finishes the rehearsals that were being applied when their process died, and removes what others left behind.
pub(crate) fn recover(state: &Path) -> io::Result<Vec<Recovered>> {
    let mut recovered = Vec::new();
    for stage in Stage::leftovers(state)? {
        match Journal::open(&stage.journal()) {
            Ok(None) => {}
            Ok(Some(journal)) => {
                recovered.push(Recovered { outcome: journal.carry_out(&stage, usize::MAX), folder: journal.folder });
            }
            Err(error) => {
                recovered
                    .push(Recovered { folder: files::folder_of(&stage.journal()).to_owned(), outcome: Err(error) });
                stage.abandon();
            }
        }
    }
    Ok(recovered)
}

impl Journal {
    pub(super) fn open(path: &Path) -> io::Result<Option<Self>> {
        let Some(bytes) = files::if_present(fs::read(path))? else { return Ok(None) };
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(journal) if journal.format_version <= FORMAT_VERSION => Ok(Some(journal)),
            _ => Err(io::Error::other("its journal is damaged or of a newer release; remove that folder to go on")),
        }
    }

    fn place(&self, change: &Change) -> PathBuf {
        self.folder.iter().chain(&change.path).collect()
    }

    fn stale(&self) -> io::Result<Vec<PathBuf>> {
        let known: HashSet<_> = self.changes.iter().map(|change| change.path.as_path()).collect();
        let is_fresh = |change: &Change| -> io::Result<bool> {
            let place = self.place(change);
            let now = look(&place)?;
            Ok(match (&change.before, &now) {
                _ if change.is_doubtful => false,
                (None, None) => is_reachable(&place) || change.path.parent().is_some_and(|it| known.contains(it)),
                (before, now) if before != now => false,
                (Some(Node::Folder { .. }), _) => {
                    let is_known = |entry: io::Result<fs::DirEntry>| {
                        entry.is_ok_and(|entry| known.contains(change.path.join(entry.file_name()).as_path()))
                    };
                    !must_go(change) || fs::read_dir(&place)?.all(is_known)
                }
                _ => change.stamp == Some(node::stamp(&place.symlink_metadata()?)),
            })
        };
        let mut stale = Vec::new();
        for change in &self.changes {
            stale.extend((!is_fresh(change).map_err(|error| about(&change.path, error))?).then(|| change.path.clone()));
        }
        Ok(stale)
    }

    /// Takes at most `steps` steps. A path that cannot be dealt with does not hold up the others.
    pub(super) fn carry_out(&self, stage: &Stage, steps: usize) -> io::Result<()> {
        type Step<'a> = &'a dyn Fn(&Change, &Path) -> io::Result<()>;
        let hold = |change: &Change, place: &Path| self.hold(change, place, stage);
        let put = |change: &Change, place: &Path| self.put(change, place, stage);
        let finish_folder = |change: &Change, place: &Path| finish_folder(change, place, stage);
        let changes = || self.changes.iter();
        let is_second_name = |change: &&Change| matches!(change.tie, Some(Tie::NameOf(_)));
        let moved = changes().filter(|change| matches!(change.tie, Some(Tie::MovedFrom(_))));
        let placed = changes().filter(|change| !is_second_name(change)).chain(changes().filter(is_second_name));
        // Folders get their modes last, since those may forbid writing.
        let all = (moved.map(|change| (&hold as Step<'_>, change)))
            .chain(changes().rev().map(|change| (&take_away as Step<'_>, change)))
            .chain(placed.map(|change| (&put as Step<'_>, change)))
            .chain(changes().rev().map(|change| (&finish_folder as Step<'_>, change)));
        let mut faults = all
            .take(steps)
            .filter_map(|(step, change)| step(change, &self.place(change)).map_err(|it| about(&change.path, it)).err());
        match (faults.next(), faults.count()) {
            (None, _) => Ok(()),
            (Some(first), 0) => Err(first),
            (Some(first), more) => Err(io::Error::other(format!("{first} (and {more} more)"))),
        }
    }

    /// The name that a moved file has between losing its old one and getting its new one.
    fn held(&self, change: &Change, stage: &Stage) -> PathBuf {
        self.folder.join(format!("{}-{}", stage.name(), files::digest(names::encode(&change.path))))
    }

    /// Where no link can be made, the file is copied like any other.
    fn hold(&self, change: &Change, place: &Path, stage: &Stage) -> io::Result<()> {
        if let Some(Tie::MovedFrom(source)) = &change.tie
            && look(&self.folder.join(source))? == change.after
            && (look(place)? == change.before || !is_reachable(place))
        {
            let _ = fs::hard_link(self.folder.join(source), self.held(change, stage));
        }
        Ok(())
    }

    fn put(&self, change: &Change, place: &Path, stage: &Stage) -> io::Result<()> {
        let original = match &change.tie {
            Some(Tie::NameOf(first)) => self.folder.join(first),
            Some(Tie::MovedFrom(_)) => self.held(change, stage),
            _ => return put(change, place, None, stage),
        };
        let is_intact = look(&original)? == change.after;
        let outcome = put(change, place, is_intact.then_some(&original), stage);
        if matches!(change.tie, Some(Tie::MovedFrom(_))) {
            files::if_present(fs::remove_file(&original))?;
        }
        outcome
    }
}

/// Whether what was there cannot simply be replaced.
fn must_go(change: &Change) -> bool {
    let is_folder = |node: &Option<Node>| node.as_ref().map(Node::is_folder);
    change.before.is_some() && is_folder(&change.before) != is_folder(&change.after)
}

fn take_away(change: &Change, place: &Path) -> io::Result<()> {
    if !must_go(change) {
        return Ok(());
    }
    match look(place)? {
        Some(Node::Folder { .. }) if change.before.as_ref().is_some_and(Node::is_folder) => {
            files::with_open_folder(place, || fs::remove_dir(place))
        }
        now if now == change.before => files::with_open_folder(place, || fs::remove_file(place)),
        Some(_) if change.after.is_none() => Err(changed_since()),
        _ => Ok(()),
    }
}

/// `original` is the file of which this is to be one more name.
fn put(change: &Change, place: &Path, original: Option<&Path>, stage: &Stage) -> io::Result<()> {
    let Some(after) = &change.after else { return Ok(()) };
    let (now, model) = (look(place)?, stage.upper().join(&change.path));
    // An edit can leave the size and the time as they were, and so look as if it were done.
    let is_done = now == change.after && now != change.before;
    let mark = (change.tie == Some(Tie::Shared)).then(|| stage.mark_of(&change.path));
    let is_half_written = mark.as_ref().is_some_and(|mark| mark.exists()) && matches!(now, Some(Node::File { .. }));
    if is_done && !is_half_written || after.is_folder() && now.as_ref().is_some_and(Node::is_folder) {
        return Ok(());
    } else if now.is_some() && now != change.before && !is_half_written || !is_reachable(place) {
        return Err(changed_since());
    } else if let Some(mark) = mark.filter(|_| now.is_some()) {
        File::create(&mark)?;
        let mode = now.as_ref().and_then(Node::mode).unwrap_or(0);
        // Another user's file may be written to, while its mode and time cannot be set.
        let _ = files::set_mode(place, mode | 0o200);
        let written = fill(&File::options().write(true).truncate(true).open(place)?, &model);
        let _ = files::set_mode(place, after.mode().unwrap_or(mode));
        return written.and_then(|()| fs::remove_file(mark));
    }
    // Always the same name, so that a second attempt takes over what the first left.
    let staged = place.with_file_name(stage.name());
    let prepare = || match after {
        Node::Link { target } => files::symlink(target, &staged),
        _ if original.is_some_and(|original| fs::hard_link(original, &staged).is_ok()) => Ok(()),
        _ => {
            fill(&files::private_options().write(true).create_new(true).open(&staged)?, &model)?;
            files::set_mode(&staged, after.mode().unwrap_or(0))
        }
    };
    files::with_open_folder(place, || {
        if after.is_folder() {
            return fs::create_dir(place);
        }
        files::if_present(fs::remove_file(&staged))?;
        let outcome = prepare().and_then(|()| fs::rename(&staged, place));
        // A rename onto another name of the same file leaves both.
        let _ = fs::remove_file(&staged);
        outcome
    })
}

fn fill(mut file: &File, model: &Path) -> io::Result<()> {
    let mut model = File::open(model)?;
    io::copy(&mut model, &mut file)?;
    attributes::copy(&model, file);
    file.set_modified(model.metadata()?.modified()?)
}

fn finish_folder(change: &Change, place: &Path, stage: &Stage) -> io::Result<()> {
    let Some(Node::Folder { mode }) = change.after else { return Ok(()) };
    if !look(place)?.is_some_and(|now| now.is_folder()) {
        return Ok(());
    }
    if !change.path.as_os_str().is_empty()
        && let (Ok(model), Ok(folder)) = (File::open(stage.upper().join(&change.path)), File::open(place))
    {
        attributes::copy(&model, &folder);
    }
    files::set_mode(place, mode)
}

fn changed_since() -> io::Error {
    io::Error::other("it has changed in the meantime, and was left alone")
}

/// Whether the folders that lead to `place` exist, and none of them is a link.
fn is_reachable(place: &Path) -> bool {
    let folder = files::folder_of(place);
    fs::canonicalize(folder).is_ok_and(|real| real == folder && real.is_dir())
}

/// What is at `place` itself, and never what a link above it leads to.
fn look(place: &Path) -> io::Result<Option<Node>> {
    let found = is_reachable(place).then(|| files::if_present(place.symlink_metadata())).transpose()?.flatten();
    found.map(|found| Node::of(place, &found)).transpose()
}
