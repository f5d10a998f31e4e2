//! Carrying out an undo or a redo.
//!
//! All that is to go is saved first, then cleared away, and then the earlier things are filled in. The journal says
//! which stage has been reached, and every step can be taken twice, so whoever finds it can finish the work.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::foresee::link_or_copy;
use super::journal::{self, Content, Journal, Record, Records, by_path};
use super::judge::Judgement;
use super::state::{self, Digests, State};
use super::{Direction, copies};
use crate::sys::files::{self, Access};
use crate::sys::names;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Turning {
    pub(super) direction: Direction,
    stage: Stage,
    /// Whether a path that is left alone can still be restored later.
    has_pending: bool,
    #[serde(with = "by_path")]
    tasks: BTreeMap<PathBuf, Task>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Saving,
    Clearing,
    Filling,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Task {
    /// Without a digest.
    present: State,
    parking: Option<Parking>,
    /// The present file has other names, through which filling in could change it.
    has_links: bool,
    is_cleared: bool,
    fault: Option<String>,
}

/// Where the present file goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Parking {
    /// Under this name in the run's folder.
    Store(#[serde(with = "names")] PathBuf),
    /// To this path on its own file system: its earlier name if that is free, and otherwise one on the way there.
    Beside(#[serde(with = "names")] PathBuf),
}

/// Writes down what is to be done. After this it will be, by this process or the next.
pub(super) fn begin(journal: &mut Journal, run: &Path, direction: Direction, judgement: Judgement) -> io::Result<()> {
    let records = journal.body.sides(direction).0;
    // A rehearsal that was cut short leaves links to files that it never came to replace.
    let is_link = |name: &Path| state::look(&run.join(name)).is_ok_and(|(_, stamp)| stamp.links > 1);
    records.retain(|path, record| judgement.contains_key(path) || !record.copy().is_some_and(is_link));
    let has_pending = judgement.iter().any(|(path, judged)| judged.is_pending(&records[path]));
    let is_turned = |path: &Path| judgement.get(path).is_some_and(|judged| judged.verdict.is_possible());
    let origins = journal::origins(records);
    let mut tasks = BTreeMap::new();
    for (path, judged) in judgement.iter().filter(|(path, _)| is_turned(path)) {
        let parking = match origins.get(path).filter(|origin| is_turned(origin)) {
            Some(origin) if origin == path => None,
            Some(origin) if judgement[origin].present.is_absent() && judgement[origin].obstruction.is_none() => {
                Some(Parking::Beside(origin.clone()))
            }
            Some(_) => {
                let stays = |folder: &&Path| !is_turned(folder) || records[*folder].before.is_folder();
                let folder = path.ancestors().skip(1).find(stays).unwrap_or(run);
                Some(Parking::Beside(folder.join(staged_name(&copies::new_name()))))
            }
            None => judged.present.is_file().then(|| Parking::Store(copies::new_name())),
        };
        let mut present = judged.present.clone();
        if let State::File { sha256, .. } = &mut present {
            *sha256 = None;
        }
        let has_links = present.is_file() && state::look(path).is_ok_and(|(_, stamp)| stamp.links > 1);
        tasks.insert(path.clone(), Task { present, parking, has_links, is_cleared: false, fault: None });
    }
    journal.body.turning = Some(Turning { direction, stage: Stage::Saving, has_pending, tasks });
    journal.save(run)
}

/// Takes at most `steps` steps. A path that cannot be dealt with does not hold up the others.
pub(super) fn carry_out(journal: &mut Journal, run: &Path, mut steps: usize) -> io::Result<()> {
    let Some(mut turning) = journal.body.turning.clone() else { return Ok(()) };
    let direction = turning.direction;
    let mut step = || {
        steps = steps.checked_sub(1).ok_or(io::ErrorKind::Interrupted)?;
        io::Result::Ok(())
    };
    let reach = |stage, turning: &mut Turning, journal: &mut Journal| {
        turning.stage = stage;
        journal.body.turning = Some(turning.clone());
        journal.save(run)
    };
    // Each of these goes, or is given its mode at the end.
    for (path, task) in turning.tasks.iter().filter(|(path, _)| State::at(path).is_ok_and(|now| now.is_folder())) {
        if let State::Folder { mode, .. } = task.present
            && mode & 0o500 != 0o500
        {
            let _ = files::set_mode(path, mode | 0o500);
        }
    }
    if turning.stage == Stage::Saving {
        for (path, task) in &turning.tasks {
            step()?;
            if let Err(error) = save(path, task, run) {
                let folders = turning.tasks.iter().rev().filter(|(_, task)| task.present.is_folder());
                folders.for_each(|(path, task)| drop(task.present.stamp_on(path)));
                journal.body.turning = None;
                journal.close(run)?;
                let cause = format!("nothing was changed, since it could not be kept: {error}");
                return Err(files::about(path, io::Error::new(error.kind(), cause)));
            }
        }
        reach(Stage::Clearing, &mut turning, journal)?;
    }
    if turning.stage == Stage::Clearing {
        for (path, task) in turning.tasks.iter_mut().rev() {
            step()?;
            let records = journal.body.records(direction);
            if task.must_go(path, &records[path]) {
                let cleared = clear(path, task, records, run);
                (task.is_cleared, task.fault) = (cleared.is_ok(), cleared.err().map(|error| error.to_string()));
            }
        }
        reach(Stage::Filling, &mut turning, journal)?;
    }
    let records = journal.body.records(direction);
    let mut faults = Vec::new();
    for (path, task) in turning.tasks.iter().filter(|(_, task)| task.fault.is_none()) {
        step()?;
        let filled = turning.source(path, &records[path], run).and_then(|it| fill(path, task, &records[path], it, run));
        faults.extend(filled.err().map(|error| (path.clone(), error)));
    }
    // Folders get their modes last, since those may forbid writing.
    for (path, task) in turning.tasks.iter().rev().filter(|(path, _)| records[*path].before.is_folder()) {
        step()?;
        if task.fault.is_none() && State::at(path).is_ok_and(|now| now.is_folder()) {
            faults.extend(records[path].before.stamp_on(path).err().map(|error| (path.clone(), error)));
        }
    }
    for (path, error) in faults {
        turning.tasks.entry(path).and_modify(|task| task.fault = Some(error.to_string()));
    }
    conclude(journal, run, turning)
}

impl Turning {
    /// The file that is to take the place of `path`.
    fn source(&self, path: &Path, record: &Record, run: &Path) -> io::Result<Option<PathBuf>> {
        let Some(place) = record.moved_from(path) else { return Ok(record.copy().map(|name| run.join(name))) };
        match self.tasks.get(place) {
            Some(Task { parking: Some(Parking::Beside(parked)), is_cleared: true, .. }) => Ok(Some(parked.clone())),
            _ => Err(io::Error::other(format!("{} could not be moved back", names::shown(place)))),
        }
    }
}

impl Task {
    /// Whether what is there cannot simply be replaced.
    fn must_go(&self, path: &Path, record: &Record) -> bool {
        let is_replaced = self.present.is_file() && record.before.is_file() && (record.is_shared || !self.has_links);
        let stays = self.present.is_folder() && record.before.is_folder() || record.place() == Some(path);
        matches!(self.parking, Some(Parking::Beside(_))) || !(self.present.is_absent() || is_replaced || stays)
    }

    fn is_saved(&self, run: &Path) -> bool {
        !matches!(&self.parking, Some(Parking::Store(name)) if !run.join(name).exists())
    }
}

fn save(path: &Path, task: &Task, run: &Path) -> io::Result<()> {
    match &task.parking {
        Some(Parking::Store(name)) if !task.is_saved(run) && State::at(path)?.is_same(&task.present) => {
            link_or_copy(path, &run.join(name))
        }
        _ => Ok(()),
    }
}

fn clear(path: &Path, task: &Task, records: &Records, run: &Path) -> io::Result<()> {
    let now = State::at(path)?;
    match &task.parking {
        Some(Parking::Beside(parked)) if parked.symlink_metadata().is_ok() => {
            if now.is_absent() {
                Ok(())
            } else {
                Err(changed_since())
            }
        }
        Some(Parking::Beside(parked)) if now.is_same(&task.present) => {
            make_way(parked, records).and_then(|()| rename(path, parked))
        }
        Some(Parking::Beside(_)) => Err(changed_since()),
        _ if now.is_absent() => Ok(()),
        _ if !now.is_same(&task.present) || !task.is_saved(run) => Err(changed_since()),
        _ if now.is_folder() => files::with_open_folder(path, || fs::remove_dir(path)),
        _ => files::with_open_folder(path, || fs::remove_file(path)),
    }
}

/// Makes the folders that lead to `path`. One that has a record stays private until it is given its mode.
fn make_way(path: &Path, records: &Records) -> io::Result<()> {
    let absent: Vec<_> = path.ancestors().skip(1).take_while(|folder| folder.symlink_metadata().is_err()).collect();
    for folder in absent.into_iter().rev() {
        let access = if records.contains_key(folder) { Access::Private } else { Access::Shared };
        files::with_open_folder(folder, || files::create_folder(folder, access))?;
    }
    Ok(())
}

fn fill(path: &Path, task: &Task, record: &Record, source: Option<PathBuf>, run: &Path) -> io::Result<()> {
    let before = &record.before;
    if before.is_absent() {
        return Ok(());
    }
    let (folder, now) = (files::folder_of(path), State::at(path)?);
    if now.is_absent() && !folder.exists() {
        files::create_folder(folder, Access::Shared)?;
    }
    if fs::canonicalize(folder)? != folder {
        return Err(changed_since());
    }
    let is_free = now.is_absent() || !task.is_cleared && now.is_same(&task.present) && task.is_saved(run);
    match (before, source) {
        (State::Folder { mode, .. }, _) => {
            if !now.is_folder() {
                files::with_open_folder(path, || fs::create_dir(path))?;
            }
            files::set_mode(path, mode | 0o700)
        }
        (State::Link { target, .. }, _) => {
            if !now.is_same(before) {
                files::with_open_folder(path, || files::symlink(target, path))?;
            }
            before.stamp_on(path)
        }
        (State::Pipe { .. }, _) => {
            if !matches!(now, State::Pipe { .. }) {
                files::with_open_folder(path, || make_pipe(path))?;
            }
            before.stamp_on(path)
        }
        (_, Some(source)) if source == path => before.stamp_on(path),
        // Only its attributes changed.
        (_, None) if now.is_file() && now.bytes() == before.bytes() => before.stamp_on(path),
        (_, Some(source)) if source.symlink_metadata().is_ok() => {
            // Its other names may have been written back already, or this one in part.
            // A file with one name is saved by a link, and must not be written into.
            if record.is_shared && task.has_links && now.is_file() && !task.is_cleared && task.is_saved(run) {
                write_in_place(&source, path, before)
            } else if is_free {
                put(&source, path, before)
            } else if now.is_same(before) && record.copy().is_some() {
                Ok(())
            } else {
                Err(changed_since())
            }
        }
        // An earlier attempt got this far.
        (_, Some(_)) if !now.is_absent() => Ok(()),
        _ => Err(changed_since()),
    }
}

fn put(source: &Path, path: &Path, before: &State) -> io::Result<()> {
    if state::device(source) == state::device(files::folder_of(path)) {
        before.stamp_on(source)?;
        match rename(source, path) {
            // Two mounts of one file system.
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
            other => return other,
        }
    }
    let staged = path.with_file_name(staged_name(Path::new(source.file_name().unwrap_or_default())));
    let _ = files::set_mode(source, 0o600);
    files::with_open_folder(path, || {
        files::if_present(fs::remove_file(&staged))?;
        copies::copy_file(source, &staged)?;
        before
            .stamp_on(&staged)
            .and_then(|()| fs::rename(&staged, path))
            .inspect_err(|_| drop(fs::remove_file(&staged)))
    })
}

fn write_in_place(source: &Path, path: &Path, before: &State) -> io::Result<()> {
    let _ = files::set_mode(path, 0o600);
    io::copy(&mut File::open(source)?, &mut File::create(path)?)?;
    before.stamp_on(path)
}

#[cfg(target_os = "linux")]
fn make_pipe(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::mkfifoat(rustix::fs::CWD, path, rustix::fs::Mode::RUSR)?)
}

#[cfg(not(target_os = "linux"))]
fn make_pipe(path: &Path) -> io::Result<()> {
    let status = std::process::Command::new("mkfifo").arg(path).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other("mkfifo failed")) }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    files::with_open_folder(from, || files::with_open_folder(to, || fs::rename(from, to)))
}

/// Moves each record that was taken back to the other side, turned around.
fn conclude(journal: &mut Journal, run: &Path, turning: Turning) -> io::Result<()> {
    let Turning { direction, has_pending, tasks, .. } = turning;
    let (records, reversed): (&mut Records, _) = journal.body.sides(direction);
    let (origins, mut digests, mut has_turned) = (journal::origins(records), Digests::new(), false);
    let is_filled = |path: &Path| tasks.get(path).is_some_and(|task| task.fault.is_none());
    for (path, task) in tasks.iter().filter(|(path, task)| is_filled(path) || task.is_cleared) {
        has_turned = true;
        let origin = origins.get(path);
        let content = match &task.parking {
            Some(Parking::Store(name)) => {
                let _ = files::set_mode(&run.join(name), 0o600);
                Some(Content::Copy(name.clone()))
            }
            Some(Parking::Beside(parked)) if !origin.is_some_and(|origin| is_filled(origin)) => {
                // It waits there for the next attempt.
                if let Some(record) = origin.and_then(|origin| records.get_mut(origin)) {
                    record.content = Some(Content::Copy(parked.clone()));
                }
                None
            }
            _ => origin.filter(|origin| is_filled(origin)).cloned().map(Content::At),
        };
        let Entry::Occupied(mut record) = records.entry(path.clone()) else { continue };
        let (mut after, is_shared) = (State::Absent, record.get().is_shared);
        if is_filled(path) {
            after = record.remove().before;
            if State::at(path).is_ok_and(|now| now.is_same(&after)) {
                digests.add(&mut after, path);
            }
        } else {
            record.get_mut().after = Some(State::Absent);
        }
        match reversed.get_mut(path).filter(|_| task.present.is_absent()) {
            Some(earlier) => earlier.after = Some(after),
            None => drop(
                reversed
                    .insert(path.clone(), Record { is_shared, ..Record::new(task.present.clone(), after, content) }),
            ),
        }
    }
    let mut faults =
        tasks.iter().filter_map(|(path, task)| Some(format!("{}: {}", names::shown(path), task.fault.as_ref()?)));
    let fault = faults.next().map(|first| match faults.count() {
        0 => first,
        more => format!("{first} (and {more} more)"),
    });
    journal.body.turning = None;
    if !has_pending && fault.is_none() {
        journal.header.set_turn(direction, None);
    }
    if has_turned {
        journal.header.set_turn(direction.reverse(), Some(journal::moment()));
    }
    journal.close(run)?;
    fault.map_or(Ok(()), |fault| Err(io::Error::other(fault)))
}

fn staged_name(unique: &Path) -> String {
    format!(".zyra-undo-{}", unique.display())
}

fn changed_since() -> io::Error {
    io::Error::other("it has changed in the meantime, and was left alone")
}
