//! Sessions on disk: a header, then a row for each change to the conversation, appended as it happens.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::detail::Detail;
use super::transcript::{Record, Transcript};
use crate::model::Role;
use crate::sys::files::{self, Access};
use crate::sys::jsonl;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Header {
    format_version: u32,
    pub(crate) provider: String,
    pub(crate) model: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) ts: String,
    #[serde(flatten)]
    pub(super) entry: Entry,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Entry {
    Session(Header),
    #[serde(untagged)]
    Record(Record),
    #[serde(untagged)]
    Detail(Detail),
}

/// A session's file as it was read.
#[derive(Default)]
pub(crate) struct Stored {
    pub(crate) header: Header,
    pub(crate) transcript: Transcript,
    /// The first request.
    pub(crate) title: String,
    /// The project's agent that had the conversation last.
    pub(crate) agent: Option<String>,
    pub(crate) updated: String,
    pub(crate) corrupt_lines: Vec<usize>,
}

/// A session that this process writes. Its file appears with the first record.
pub(crate) struct Session {
    pub(crate) id: String,
    pub(crate) path: PathBuf,
    /// `None` once it is written.
    header: Option<Header>,
    /// Released by the system however the process ends.
    lock: Option<File>,
}

impl Session {
    pub(crate) fn new(folder: &Path, provider: &str, model: Option<String>) -> Self {
        let random = uuid::Uuid::new_v4().simple().to_string();
        let id = format!("{}-{}", chrono::Utc::now().format("%Y%m%d-%H%M%S"), &random[..6]);
        let header = Header { format_version: FORMAT_VERSION, provider: provider.to_owned(), model };
        Self { path: path(folder, &id), id, header: Some(header), lock: None }
    }

    /// Takes over a stored session, unless another process has it.
    pub(crate) fn resume(folder: &Path, id: &str) -> io::Result<(Self, Stored)> {
        let mut session = Self { id: id.to_owned(), path: path(folder, id), header: None, lock: None };
        session.claim()?;
        Ok((session, read(folder, id)?))
    }

    pub(super) fn append(&mut self, entry: Entry) -> io::Result<()> {
        if let Some(header) = self.header.clone() {
            let folder = files::folder_of(&self.path);
            files::create_folder(folder, Access::Private)?;
            if !folder.join(".gitignore").exists() {
                fs::write(folder.join(".gitignore"), "*\n")?;
            }
            self.claim()?;
            self.write(Entry::Session(header))?;
            self.header = None;
        }
        self.write(entry)
    }

    /// Makes sure that the session would also outlast a power cut. Returns whether there is anything in it.
    pub(crate) fn sync(&self) -> io::Result<bool> {
        Ok(files::if_present(File::open(&self.path))?.map(|file| file.sync_all()).transpose()?.is_some())
    }

    fn write(&self, entry: Entry) -> io::Result<()> {
        let ts = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true);
        jsonl::append(&self.path, &Row { ts, entry })
    }

    fn claim(&mut self) -> io::Result<()> {
        if self.lock.is_none() {
            let file = files::private_options().append(true).open(self.path.with_extension("lock"))?;
            file.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => io::Error::other("another process is using it"),
                TryLockError::Error(error) => error,
            })?;
            self.lock = Some(file);
        }
        Ok(())
    }
}

/// Whether a process has the session at `path`.
pub(crate) fn is_in_use(path: &Path) -> bool {
    File::open(path.with_extension("lock"))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// The ids of the sessions in `folder`, the latest to be written first.
pub(crate) fn ids(folder: &Path) -> io::Result<Vec<String>> {
    let mut found: Vec<(SystemTime, String)> = Vec::new();
    for entry in files::if_present(fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        if let Some(id) = entry.file_name().to_str().and_then(|name| name.strip_suffix(".jsonl")) {
            // A full disk leaves an empty file.
            let facts = entry.metadata()?;
            found.extend((facts.len() > 0).then_some((facts.modified()?, id.to_owned())));
        }
    }
    found.sort_unstable_by(|a, b| b.cmp(a));
    Ok(found.into_iter().map(|(_, id)| id).collect())
}

pub(super) fn rows(path: &Path) -> io::Result<jsonl::Rows<Row>> {
    let rows = jsonl::read::<Row>(path)?;
    match rows.rows.first().map(|row| &row.entry) {
        Some(Entry::Session(header)) if header.format_version > FORMAT_VERSION => {
            Err(io::Error::other("a newer version of zyra wrote it"))
        }
        _ => Ok(rows),
    }
}

pub(crate) fn read(folder: &Path, id: &str) -> io::Result<Stored> {
    let rows = rows(&path(folder, id))?;
    let mut stored = Stored { corrupt_lines: rows.corrupt_lines, ..Stored::default() };
    for Row { ts, entry } in rows.rows {
        stored.updated = ts;
        match entry {
            Entry::Detail(Detail::Briefing(briefing)) => stored.agent = briefing.agent.or(stored.agent),
            Entry::Detail(_) => {}
            Entry::Session(header) => stored.header = header,
            Entry::Record(record) => {
                if let Record::Message { message } = &record
                    && message.role() == Role::User
                    && stored.title.is_empty()
                {
                    message.text().clone_into(&mut stored.title);
                }
                stored.transcript.apply(record);
            }
        }
    }
    stored.transcript.close();
    Ok(stored)
}

pub(crate) fn path(folder: &Path, id: &str) -> PathBuf {
    folder.join(format!("{id}.jsonl"))
}
