//! The log of a session: one JSON event a line.

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::sys::files::{self, Access};
use crate::sys::jsonl;

const SCHEMA_VERSION: u32 = 1;

/// What happened. Text must be masked before it gets here.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Entry<'a> {
    UserPrompt { prompt: &'a str },
    AssistantReply { text: &'a str, raw: &'a str },
    DryRun { commands: &'a [String] },
    Exec { cmd: &'a str, returncode: i32, ok: bool },
    Result { returncode: i32, ok: bool, commands: &'a [String] },
    Edit { original: &'a [String], edited: &'a [String] },
    ArgResolve { arg_name: &'a str, user_value: &'a str, validated: bool, masked: bool },
    HistoryExec { index: usize, cmd: &'a str },
    HistorySave { path: &'a str, count: usize },
    HistoryClear,
}

/// A session's log: a file that no other session writes to, with one JSON event a line and secrets masked.
#[derive(Clone, Debug)]
pub struct Log {
    path: PathBuf,
    session_id: String,
}

/// The log, if there is one, and who is planning.
#[derive(Clone)]
pub(crate) struct Recorder {
    pub(crate) log: Option<Log>,
    pub(crate) provider: String,
    pub(crate) model: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    schema_version: u32,
    session_id: &'a str,
    event_id: String,
    ts: String,
    #[serde(flatten)]
    event: &'a Entry<'a>,
    provider: &'a str,
    model: Option<&'a str>,
}

impl Log {
    /// Creates `YYYYMMDDTHHMMSSZ.jsonl` in `folder`, with a number after the time if that name is taken.
    ///
    /// # Errors
    ///
    /// If the folder or the file cannot be created.
    pub fn create(folder: &Path) -> io::Result<Self> {
        files::create_folder(folder, Access::Private)?;
        let time = chrono::Utc::now().format("%Y%m%dT%H%M%SZ").to_string();
        let mut path = folder.join(format!("{time}.jsonl"));
        for number in 2_u32.. {
            match files::private_options().write(true).create_new(true).open(&path) {
                Ok(_) => break,
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    path = folder.join(format!("{time}_{number}.jsonl"))
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Self { path, session_id: new_id() })
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The events so far, oldest first. Each has a `type` and a `ts`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn events(&self) -> io::Result<Vec<serde_json::Value>> {
        Ok(jsonl::read(&self.path)?.rows)
    }

    fn record(&self, event: &Entry<'_>, provider: &str, model: Option<&str>) -> io::Result<()> {
        let (session_id, event_id, ts) = (self.session_id.as_str(), new_id(), timestamp());
        jsonl::append(
            &self.path,
            &Row { schema_version: SCHEMA_VERSION, session_id, event_id, ts, event, provider, model },
        )
    }
}

impl Recorder {
    /// The error is a warning for the user.
    pub(crate) fn log(&self, entry: &Entry<'_>) -> Result<(), String> {
        let Some(log) = &self.log else { return Ok(()) };
        log.record(entry, &self.provider, self.model.as_deref())
            .map_err(|error| format!("cannot write the log: {error}"))
    }
}

pub(super) fn timestamp() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}

fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
