//! One run: keeping what each of its lines can reach, and noting what the line did.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use bytesize::ByteSize;

use super::copies::{Copies, Kept, Meter};
use super::erase::Twins;
use super::journal::{self, Content, Header, Journal, RECORDING, Record, Records};
use super::reach::{Ground, Line, Reach};
use super::state::{self, State};
use super::survey::{Found, Gap, Means, Obstacle, Survey};
use super::watch::{Seen, WATCH, Watch};
use super::{Store, absolute};
use crate::plan::Step;
use crate::sys::files::{self, Access};
use crate::sys::{names, paths};

/// Less than this is not worth a notice, unless it was deleted.
const NOTABLE_BYTES: u64 = 100 << 20;

/// One run, which is undone as a whole.
///
/// If it is never finished its copies stay. Files that it deleted or moved can then be brought back, but a change of
/// its own cannot be told from a later one.
pub struct Recording {
    pub(super) store: Store,
    pub(super) run: PathBuf,
    folder: PathBuf,
    pub(super) journal: Journal,
    copies: Copies,
    /// Held from the moment that the run has a folder.
    lock: Option<File>,
    /// The line that is running.
    watch: Option<Watch>,
    /// Copies of files that earlier lines did not change.
    spare: BTreeMap<PathBuf, Seen>,
    /// Why some line was not recorded, although nothing of it needed a copy.
    fault: Option<io::Error>,
    pub(super) destroys: bool,
    /// Of the files that the running line may destroy.
    pub(super) twins: Twins,
}

/// A line could lose something that undo cannot bring back, and no preview has said so.
///
/// The line must not run unasked. If it is agreed to all the same, go on with the recording: it has what could be kept.
#[derive(Debug, thiserror::Error)]
#[error("cannot undo {what}")]
pub struct Unprotected {
    what: String,
}

/// What a finished run holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Receipt {
    bytes: u64,
    has_deleted: bool,
}

impl Recording {
    pub(super) fn new(store: Store, folder: &Path) -> Self {
        let folder = paths::real(&absolute(folder));
        let ts = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true);
        let folder_identity = journal::lasting_identity(&folder);
        let header = Header { ts, folder: folder.display().to_string(), folder_identity, ..Header::default() };
        let run = new_run(&store);
        Self::with(store, run, Journal { header, ..Journal::default() })
    }

    fn with(store: Store, run: PathBuf, journal: Journal) -> Self {
        let (folder, copies, spare) = (PathBuf::from(&journal.header.folder), Copies::new(&run), BTreeMap::new());
        Self {
            store,
            run,
            folder,
            journal,
            copies,
            lock: None,
            watch: None,
            spare,
            fault: None,
            destroys: false,
            twins: Twins::new(),
        }
    }

    /// Closes a run whose process has gone. The caller holds the store's lock.
    pub(super) fn close_killed(store: &Store, run: &Path) -> io::Result<()> {
        let Some(journal) = Journal::read(run)? else { return journal::remove_run(run) };
        let mut recording = Self::with(store.clone(), run.to_owned(), journal);
        if let Some(mut watch) = Watch::read(run)? {
            // The kill may have come while links were being let go.
            for seen in watch.seen.values_mut() {
                seen.kept
                    .take_if(|it| matches!(&*it, Kept::Linked(name) | Kept::Copied(name) if !run.join(name).exists()));
            }
            let mut changes = watch.changes(&mut recording.copies, &store.ignored)?;
            let moved_to = journal::origins(&changes);
            for (path, record) in &mut changes {
                let is_moved = moved_to.get(path).is_some_and(|origin| origin != path);
                let is_plain = record.after.as_ref().is_some_and(|after| after.is_absent() || after.is_folder());
                if !is_moved && !is_plain {
                    record.after = None;
                }
            }
            recording.merge(changes)?;
        }
        recording.journal.close(run)
    }

    /// Adds a line that says what ran. Its secrets must be masked.
    pub fn describe(&mut self, line: impl Into<String>) {
        self.journal.header.commands.push(line.into());
    }

    /// Keeps all that the steps of one line can change. Call it just before they start.
    ///
    /// A long copy reports the bytes that are done and their total to `progress`, and stops once `cancel` is set.
    ///
    /// # Errors
    ///
    /// If a copy failed, or more is at stake than [`Store::assess`] found.
    pub fn keep_steps(
        &mut self,
        steps: &[Step],
        cancel: &AtomicBool,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<(), Unprotected> {
        self.describe(Step::pipeline_text(steps));
        let was_foretold = steps.iter().any(Step::could_lose);
        let losses = self.keep_line(&Line::of_steps(steps, &self.folder), cancel, progress)?;
        if losses.is_empty() || was_foretold { Ok(()) } else { Err(Unprotected { what: losses.join("; ") }) }
    }

    /// Keeps files and whole folders as they are now, before the caller changes them. Paths may be relative to the
    /// working folder.
    ///
    /// # Errors
    ///
    /// If not all of it could be kept.
    pub fn keep(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Unprotected> {
        let written = paths.into_iter().map(|path| self.folder.join(path)).collect();
        let line = Line { written, ..Line::new(&self.folder) };
        let losses = self.keep_line(&line, &AtomicBool::new(false), &mut |_, _| {})?;
        if losses.is_empty() { Ok(()) } else { Err(Unprotected { what: losses.join("; ") }) }
    }

    /// Returns what is past the limits, and so is not kept.
    pub(crate) fn keep_line(
        &mut self,
        line: &Line,
        cancel: &AtomicBool,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Vec<String>, Unprotected> {
        if let Err(error) = self.line_ended() {
            self.fault = Some(error);
        }
        let reach = Reach::of(line);
        let Survey { found, prefixes, obstacles, .. } = Survey::of(&reach, &self.store);
        obstacles.iter().filter(|it| it.kind != Gap::NoCopy).for_each(|it| self.caveat(&it.what));
        if reach.destroys {
            self.release_spare();
            self.twins = self.store.twins(found.iter().map(|(path, found)| (path, &found.seen.state)));
        }
        if !found.is_empty() || !prefixes.is_empty() {
            let is_at_stake = found.values().any(|it| it.means != Means::Nothing && it.ground != Ground::Precaution);
            let mut meter = Meter { done: 0, total: 0, cancel, progress };
            match self.start_watch(found, &prefixes, &reach, &mut meter) {
                Ok(()) => {}
                Err(error) if is_at_stake => {
                    return Err(Unprotected { what: format!("this line, since no copy could be kept: {error}") });
                }
                Err(error) => self.fault = Some(error),
            }
        }
        Ok(obstacles.into_iter().filter(Obstacle::could_lose).map(|obstacle| obstacle.what).collect())
    }

    /// Notes what the last line did. What changes after this is somebody else's work.
    ///
    /// # Errors
    ///
    /// If the store cannot be written.
    pub fn line_ended(&mut self) -> io::Result<()> {
        let Some(mut watch) = self.watch.take() else { return Ok(()) };
        // If this fails the copies must outlast us, so the run is left as a killed one.
        let noted = self.note_changes(&mut watch);
        if noted.is_err() {
            let mut next = Self::new(self.store.clone(), &self.folder);
            next.journal.header.commands = self.journal.header.commands.clone();
            *self = next;
        }
        noted
    }

    /// Each path that the ended lines changed, whether it was there before, and whether it is now.
    #[cfg(feature = "cli")]
    pub(crate) fn changed_paths(&self) -> impl Iterator<Item = (&Path, bool, bool)> {
        let ended = self.journal.body.done.iter().filter_map(|(path, it)| Some((path, &it.before, it.after.as_ref()?)));
        ended
            .filter(|(_, before, after)| !(before.is_folder() && after.is_folder()))
            .map(|(path, before, after)| (path.as_path(), !before.is_absent(), !after.is_absent()))
    }

    /// A file that holds what `path` held before the run, until the run is finished.
    #[cfg(feature = "cli")]
    pub(crate) fn original(&self, path: &Path) -> Option<PathBuf> {
        let record = self.journal.body.done.get(path)?;
        record.copy().map(|name| self.run.join(name)).or_else(|| record.place().map(Path::to_owned))
    }

    /// Ends the run, and prunes the store. A run that changed nothing and has no caveat leaves no entry.
    ///
    /// # Errors
    ///
    /// If some of the run could not be recorded.
    pub fn finish(mut self) -> io::Result<Receipt> {
        self.line_ended()?;
        if self.lock.is_some() || !self.journal.header.caveats.is_empty() {
            self.open()?;
            self.journal.close(&self.run)?;
            self.store.prune(&self.run)?;
        }
        let is_deletion = |it: &Record| it.copy().is_some() && it.after.as_ref().is_some_and(State::is_absent);
        let has_deleted = self.journal.body.done.values().any(is_deletion);
        let bytes = if self.journal.body.done.is_empty() { 0 } else { self.journal.header.bytes };
        self.fault.take().map_or(Ok(Receipt { bytes, has_deleted }), Err)
    }

    /// Gives the run its folder.
    pub(super) fn open(&mut self) -> io::Result<()> {
        if self.lock.is_none() {
            // Keeps others from taking the new folder for a killed run's.
            let _all = self.store.lock()?;
            files::create_folder(&self.run, Access::Private)?;
            self.lock = Some(files::lock(&self.run.join(RECORDING))?);
            self.journal.header.undo_since = Some(journal::moment());
        }
        Ok(())
    }

    fn caveat(&mut self, text: &str) {
        if !self.journal.header.caveats.iter().any(|known| known == text) {
            self.journal.header.caveats.push(text.to_owned());
        }
    }

    /// Whatever fails, the watch has all that could be kept.
    fn start_watch(
        &mut self,
        mut found: BTreeMap<PathBuf, Found>,
        prefixes: &[PathBuf],
        reach: &Reach,
        meter: &mut Meter<'_>,
    ) -> io::Result<()> {
        self.open()?;
        self.journal.save(&self.run)?;
        for (path, found) in &mut found {
            let Some(spare) = self.spare.remove(path) else { continue };
            if spare.stamp == found.seen.stamp && spare.state == found.seen.state {
                found.seen.kept = spare.kept;
            } else {
                spare.kept.iter().for_each(|kept| self.copies.release(kept));
            }
        }
        let is_wanted = |found: &Found| found.means != Means::Nothing && found.seen.kept.is_none();
        let copied = found.values().filter(|found| is_wanted(found) && found.means == Means::Copy);
        meter.total = copied.map(|found| found.seen.state.bytes()).sum();
        let mut fault = None;
        for (path, found) in found.iter_mut().filter(|(_, found)| is_wanted(found)) {
            let link = (found.means == Means::Link).then(|| self.copies.link(path).ok()).flatten();
            match link.map_or_else(|| self.copies.copy(path, found.seen.state.bytes(), meter), Ok) {
                Ok(kept) => found.seen.kept = Some(kept),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    let is_final = error.kind() != io::ErrorKind::PermissionDenied;
                    if found.ground != Ground::Precaution || is_final {
                        fault.get_or_insert(io::Error::other(format!("{}: {error}", reach.shown(path))));
                    }
                    if is_final {
                        break;
                    }
                }
            }
        }
        // The journal was just written, so it tells the time as the file system does.
        let (_, now) = state::look(&self.run)?;
        let watch = self.watch.insert(Watch {
            seen: found.into_iter().map(|(path, found)| (path, found.seen)).collect(),
            prefixes: prefixes.iter().map(|prefix| names::encode(prefix)).collect(),
            started: now.changed,
            device: now.identity.device,
            destroys: reach.destroys,
        });
        let saved = watch.save(&self.run);
        fault.map_or(saved, Err)
    }

    fn note_changes(&mut self, watch: &mut Watch) -> io::Result<()> {
        let changes = watch.changes(&mut self.copies, &self.store.ignored)?;
        let is_lost = |(_, record): &(&PathBuf, &Record)| record.before.is_file() && record.content.is_none();
        let destroyed: Vec<_> = changes.iter().filter(is_lost).map(|(path, _)| path.clone()).collect();
        let unneeded = self.merge(changes)?;
        if watch.destroys {
            self.erase(destroyed)?;
        }
        self.journal.save(&self.run)?;
        files::if_present(fs::remove_file(self.run.join(WATCH)))?;
        unneeded.into_iter().for_each(|name| self.copies.release(&Kept::Copied(name)));
        self.spare.extend(std::mem::take(&mut watch.seen).into_iter().filter(|(_, seen)| seen.kept.is_some()));
        Ok(())
    }

    /// Adds one line's changes to those of the earlier ones. Returns the copies of what was only a step on the way.
    fn merge(&mut self, changes: Records) -> io::Result<Vec<PathBuf>> {
        let done = &self.journal.body.done;
        let is_foreign = |(path, change): (&PathBuf, &Record)| {
            done.get(path).is_some_and(|it| it.after.as_ref().is_none_or(|after| !after.is_same(&change.before)))
        };
        // A write through a link that this run made changes a file that only this line's copy still holds.
        let shared: Vec<_> = changes.iter().filter(|(_, change)| change.is_shared).map(|(path, _)| path).collect();
        let is_only_witness =
            matches!(shared[..], [path] if done.contains_key(path) && !journal::origins(done).contains_key(path));
        if is_only_witness || changes.iter().any(is_foreign) {
            self.split()?;
        }
        let done = &mut self.journal.body.done;
        let (origins, mut unneeded) = (journal::origins(done), Vec::new());
        // A file that cannot be put back stays so, wherever it is moved.
        let is_only_copy = |path: &Path| done.get(path).is_some_and(|record| record.is_only_copy);
        let only_copies: Vec<_> = changes
            .iter()
            .filter(|(path, _)| is_only_copy(path))
            .filter_map(|(_, it)| it.place().map(Path::to_owned))
            .collect();
        for (path, change) in changes {
            let Some(record) = done.get_mut(&path) else {
                done.insert(path, change);
                continue;
            };
            record.is_only_copy = change.is_only_copy;
            record.is_shared &= change.is_shared || change.place() == Some(&path);
            record.after = change.after;
            match (origins.get(&path).and_then(|origin| done.get_mut(origin)), change.content) {
                (Some(origin), content) => {
                    origin.is_shared = change.is_shared && origins[&path] == path;
                    origin.content = content;
                }
                (None, Some(Content::Copy(name))) => unneeded.push(name),
                (None, _) => {}
            }
        }
        for path in only_copies {
            done.entry(path).and_modify(|record| record.is_only_copy = true);
        }
        done.retain(|path, record| {
            let is_intact = !record.before.is_file() || record.place() == Some(path);
            !(is_intact && record.after.as_ref().is_some_and(|after| after.is_unchanged(&record.before)))
        });
        Ok(unneeded)
    }

    /// Makes the earlier lines a run of their own. Somebody changed a file between two lines that both touch it, and
    /// that version must not be lost in between.
    fn split(&mut self) -> io::Result<()> {
        let run = new_run(&self.store);
        files::create_folder(&run, Access::Private)?;
        let _lock = files::lock(&run.join(RECORDING))?;
        let mut earlier = Journal { header: self.journal.header.clone(), ..Journal::default() };
        earlier.body.done = self.journal.body.done.clone();
        let names: Vec<_> = earlier.body.done.values().filter_map(Record::copy).map(Path::to_owned).collect();
        let last = earlier.header.commands.pop();
        earlier.save(&run)?;
        names.iter().try_for_each(|name| fs::rename(self.run.join(name), run.join(name)))?;
        self.journal.body.done.clear();
        self.journal.header.commands = last.into_iter().collect();
        self.journal.header.undo_since = Some(journal::moment());
        earlier.close(&run)
    }

    fn release_spare(&mut self) {
        std::mem::take(&mut self.spare).values().flat_map(|seen| &seen.kept).for_each(|kept| self.copies.release(kept));
        self.copies.release_pack();
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // A child that another thread has just forked would hold the lock a little longer.
        self.lock.iter().for_each(|lock| drop(lock.unlock()));
    }
}

impl Receipt {
    /// The space that the run's copies take.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// What to tell a user who has deleted files or replaced large ones, and may expect the space to be free.
    pub fn notice(&self) -> Option<String> {
        (self.has_deleted && self.bytes > 0 || self.bytes >= NOTABLE_BYTES)
            .then(|| format!("{} is still held for undo; `zyra undo --purge` frees it.", ByteSize(self.bytes)))
    }
}

fn new_run(store: &Store) -> PathBuf {
    store.root.join(format!("{}-{}", journal::moment(), std::process::id()))
}
