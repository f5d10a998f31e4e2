//! A run's folder: its journal, beside the copies that the journal names.
//!
//! The journal has two lines, so that listing and pruning runs need read only the short first one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::state::{self, Identity, State};
use super::turn::Turning;
use super::{Direction, version1};
use crate::sys::{files, names};

pub(super) const FORMAT_VERSION: u32 = 2;
const JOURNAL: &str = "journal.jsonl";
/// Locked while the run is recorded, and removed after that.
pub(super) const RECORDING: &str = "recording";

/// A folder sorts before what is in it.
pub(super) type Records = BTreeMap<PathBuf, Record>;

#[derive(Debug, Default)]
pub(super) struct Journal {
    pub(super) header: Header,
    pub(super) body: Body,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) format_version: u32,
    pub(super) ts: String,
    pub(super) folder: String,
    /// By which the folder is known after it has been renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) folder_identity: Option<Identity>,
    /// What ran, with secrets masked.
    pub(super) commands: Vec<String>,
    /// What the run may have done that cannot be undone.
    pub(super) caveats: Vec<String>,
    /// The size of the copies.
    #[serde(default)]
    pub(super) bytes: u64,
    /// The [`moment`] since which the run waits to be undone. The latest comes first.
    pub(super) undo_since: Option<String>,
    pub(super) redo_since: Option<String>,
    #[serde(default)]
    pub(super) is_turning: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Body {
    /// What the run did.
    #[serde(with = "by_path")]
    pub(super) done: Records,
    /// What undoing did. To take that back is to redo.
    #[serde(with = "by_path")]
    pub(super) undone: Records,
    /// An undo or redo that has begun.
    pub(super) turning: Option<Turning>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) before: State,
    /// `None` if the run was killed, so that a later change cannot be told from its own.
    pub(super) after: Option<State>,
    /// Where the content of `before` is, if that is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) content: Option<Content>,
    /// The file has other names, and was written in place. So it must be written back in place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_shared: bool,
    /// What is there now came from a place to which it cannot be put back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_only_copy: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Content {
    /// In this file of the run's folder.
    Copy(#[serde(with = "names")] PathBuf),
    /// In the user's own file at this path: it was moved there, or only its attributes changed.
    At(#[serde(with = "names")] PathBuf),
}

impl Record {
    pub(super) fn new(before: State, after: State, content: Option<Content>) -> Self {
        Self { before, after: Some(after), content, is_shared: false, is_only_copy: false }
    }

    pub(super) fn copy(&self) -> Option<&Path> {
        if let Some(Content::Copy(name)) = &self.content { Some(name) } else { None }
    }

    pub(super) fn place(&self) -> Option<&Path> {
        if let Some(Content::At(path)) = &self.content { Some(path) } else { None }
    }

    fn stays_folder(&self) -> bool {
        self.before.is_folder() && self.after.as_ref().is_some_and(State::is_folder)
    }

    /// Where the file that was at `own` has gone, if it was moved.
    pub(super) fn moved_from(&self, own: &Path) -> Option<&Path> {
        self.place().filter(|place| *place != own)
    }
}

/// `None` where the file system does not tell when a folder was made, since its number is given out again.
pub(super) fn lasting_identity(folder: &Path) -> Option<Identity> {
    state::look(folder).ok().map(|(_, stamp)| stamp.identity).filter(|identity| identity.born.is_some())
}

/// For each path that holds an earlier file's content, the path which that file had.
pub(super) fn origins(records: &Records) -> HashMap<PathBuf, PathBuf> {
    records.iter().filter_map(|(path, record)| Some((record.place()?.to_owned(), path.clone()))).collect()
}

impl Header {
    /// `None` for a run that has no journal yet.
    pub(super) fn read(run: &Path) -> io::Result<Option<Self>> {
        match files::if_present(File::open(run.join(JOURNAL)))? {
            Some(file) => read_line(&mut BufReader::new(file), run).map(Some),
            None => Ok(version1::read(run)?.map(|journal| journal.header)),
        }
    }

    /// Whether the run's working folder is at `folder`, which is a real path, or has been renamed to that.
    pub(super) fn belongs_to(&self, folder: &Path) -> bool {
        self.folder == folder.display().to_string()
            || self.folder_identity.is_some_and(|identity| lasting_identity(folder) == Some(identity))
    }

    pub(super) fn turn(&self, direction: Direction) -> Option<&String> {
        match direction {
            Direction::Undo => self.undo_since.as_ref(),
            Direction::Redo => self.redo_since.as_ref(),
        }
    }

    pub(super) fn set_turn(&mut self, direction: Direction, since: Option<String>) {
        match direction {
            Direction::Undo => self.undo_since = since,
            Direction::Redo => self.redo_since = since,
        }
    }
}

impl Body {
    pub(super) fn records(&self, direction: Direction) -> &Records {
        if direction == Direction::Undo { &self.done } else { &self.undone }
    }

    /// The records that `direction` takes back, and those to which it adds.
    pub(super) fn sides(&mut self, direction: Direction) -> (&mut Records, &mut Records) {
        match direction {
            Direction::Undo => (&mut self.done, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.done),
        }
    }
}

impl Journal {
    pub(super) fn read(run: &Path) -> io::Result<Option<Self>> {
        let Some(file) = files::if_present(File::open(run.join(JOURNAL)))? else { return version1::read(run) };
        let mut input = BufReader::new(file);
        let header = read_line(&mut input, run)?;
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line)?;
        Ok(Some(Self { header, body: serde_json::from_slice(&line).map_err(|error| damaged(run, &error))? }))
    }

    /// Moves the paths along with the working folder, which is now at `folder`, unless the run itself moved that.
    pub(super) fn follow(&mut self, folder: &Path) {
        let (old, new) = (PathBuf::from(&self.header.folder), folder.display().to_string());
        let has_moved_it = |records: &Records| records.get(&old).is_some_and(|record| !record.stays_folder());
        if self.header.folder == new
            || self.body.turning.is_some()
            || [&self.body.done, &self.body.undone].into_iter().any(has_moved_it)
        {
            return;
        }
        let moved = |path: &Path| match path.strip_prefix(&old) {
            Ok(rest) => folder.iter().chain(rest).collect(),
            Err(_) => path.to_owned(),
        };
        for records in [&mut self.body.done, &mut self.body.undone] {
            *records = std::mem::take(records).into_iter().map(|(path, record)| (moved(&path), record)).collect();
            for record in records.values_mut() {
                if let Some(Content::At(path) | Content::Copy(path)) = &mut record.content {
                    *path = moved(path);
                }
            }
        }
        self.header.folder = new;
    }

    pub(super) fn save(&mut self, run: &Path) -> io::Result<()> {
        let records = self.body.done.values().chain(self.body.undone.values());
        self.header.bytes = records.filter(|record| record.copy().is_some()).map(|record| record.before.bytes()).sum();
        (self.header.format_version, self.header.is_turning) = (FORMAT_VERSION, self.body.turning.is_some());
        replace(&run.join(JOURNAL), |output| {
            serde_json::to_writer(&mut *output, &self.header)?;
            output.write_all(b"\n")?;
            serde_json::to_writer(&mut *output, &self.body)?;
            output.write_all(b"\n")
        })
    }

    /// Saves the journal and removes all that it does not name; or removes the run, if nothing more can come of it.
    pub(super) fn close(&mut self, run: &Path) -> io::Result<()> {
        let is_empty = self.body.done.is_empty() && self.body.undone.is_empty() && self.header.caveats.is_empty();
        if is_empty || self.header.undo_since.is_none() && self.header.redo_since.is_none() {
            return remove_run(run);
        }
        self.save(run)?;
        let records = self.body.done.values().chain(self.body.undone.values());
        let named: HashSet<_> = records.filter_map(Record::copy).chain([JOURNAL, RECORDING].map(Path::new)).collect();
        for file in fs::read_dir(run)? {
            let file = file?;
            if !named.contains(Path::new(&file.file_name())) {
                fs::remove_file(file.path())?;
            }
        }
        files::if_present(fs::remove_file(run.join(RECORDING))).map(drop)
    }
}

/// The journal goes first, so that none is ever left without its copies.
pub(super) fn remove_run(run: &Path) -> io::Result<()> {
    for name in [version1::JOURNAL, super::watch::WATCH, JOURNAL] {
        files::if_present(fs::remove_file(run.join(name)))?;
    }
    files::if_present(fs::remove_dir_all(run)).map(drop)
}

/// Replaces `path` by rename. Waiting for the disk would cost more than all the rest of a small step.
pub(super) fn replace(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<()> {
    let staged = path.with_extension("part");
    let mut output =
        BufWriter::with_capacity(1 << 16, files::private_options().write(true).truncate(true).open(&staged)?);
    write(&mut output).and_then(|()| output.flush()).and_then(|()| fs::rename(&staged, path))
}

/// The present time, as text that sorts by it.
pub(super) fn moment() -> String {
    chrono::Utc::now().format("%Y%m%dT%H%M%S%.9fZ").to_string()
}

/// It begins with the [`moment`] at which the run did.
pub(super) fn name_of(run: &Path) -> String {
    run.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn damaged(run: &Path, cause: &serde_json::Error) -> io::Error {
    io::Error::other(format!("{}: the journal is damaged ({cause}); remove that folder to go on", run.display()))
}

pub(super) fn check_version(text: &[u8], known: u32, run: &Path) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u32,
    }
    match serde_json::from_slice::<Version>(text) {
        Ok(found) if found.format_version > known => {
            Err(io::Error::other(format!("{}: a newer release recorded this run", run.display())))
        }
        _ => Ok(()),
    }
}

fn read_line(input: &mut impl BufRead, run: &Path) -> io::Result<Header> {
    let mut line = Vec::new();
    input.read_until(b'\n', &mut line)?;
    check_version(&line, FORMAT_VERSION, run)?;
    serde_json::from_slice(&line).map_err(|error| damaged(run, &error))
}

/// For maps whose keys need not be UTF-8.
pub(super) mod by_path {
    use std::collections::BTreeMap;
    use std::path::PathBuf;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::sys::names;

    pub(crate) fn serialize<T: Serialize, S: Serializer>(
        map: &BTreeMap<PathBuf, T>,
        output: S,
    ) -> Result<S::Ok, S::Error> {
        output.collect_map(map.iter().map(|(path, value)| (names::encode(path), value)))
    }

    pub(crate) fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        input: D,
    ) -> Result<BTreeMap<PathBuf, T>, D::Error> {
        let map = BTreeMap::<String, T>::deserialize(input)?;
        map.into_iter().map(|(path, value)| Ok((names::decode(path)?, value))).collect()
    }
}
