//! The SQLite file.
//!
//! Invariant: a graph is only ever replaced whole, by rename. The one write in place, of files' stamps, is a
//! transaction.

mod rank;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};

pub(super) use self::write::replace;
use super::{EdgeKind, Error, Language, NodeKind, Result};

/// The version of the tables. Each has only added to the one before, so all are read as they are.
const FORMAT: u32 = 2;
/// Facts are kept only for the reader that made them. Raise the number when they change within a release.
const READER: &str = concat!(env!("CARGO_PKG_VERSION"), "/4");

#[derive(Clone, Debug)]
pub(super) struct FileRecord {
    pub path: String,
    pub stamp: String,
    pub digest: String,
    pub skipped: Option<String>,
    pub has_syntax_errors: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// Files by language.
    pub languages: BTreeMap<Language, usize>,
    pub lines: usize,
    pub nodes: BTreeMap<NodeKind, usize>,
    pub edges: BTreeMap<EdgeKind, usize>,
    pub guesses: usize,
    pub skipped: usize,
    pub frameworks: Vec<String>,
}

pub(super) fn folder(root: &Path) -> PathBuf {
    root.join(".zyra").join("graph")
}

pub(super) fn path(root: &Path) -> PathBuf {
    folder(root).join("graph.db")
}

/// Identifies a file's text, or the reason why it has none.
pub(super) fn digest(text: &std::result::Result<String, String>) -> String {
    text.as_ref().map_or_else(String::clone, crate::sys::files::digest)
}

pub(super) fn checksum(content: &[u8]) -> i64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, content).cast_signed()
}

pub(super) fn open(root: &Path) -> Result<Connection> {
    if !path(root).is_file() {
        return Err(Error::NotLearned(root.to_owned()));
    }
    // Writable where it can be, so that a transaction that was cut short is rolled back.
    let connection =
        Connection::open_with_flags(path(root), OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cache_size = -32768")?;
    match format(&connection)? {
        1..=FORMAT => Ok(connection),
        other => Err(Error::Format(other)),
    }
}

fn format(connection: &Connection) -> Result<u32> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

pub(super) fn records_unresolved(connection: &Connection) -> Result<bool> {
    Ok(format(connection)? >= 2)
}

pub(super) fn summary(connection: &Connection) -> Result<Summary> {
    let text: String = connection.query_row("SELECT summary FROM about", [], |row| row.get(0))?;
    let damaged = |error| rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, Box::new(error));
    Ok(serde_json::from_str(&text).map_err(damaged)?)
}

pub(super) fn files(connection: &Connection) -> Result<Vec<FileRecord>> {
    let mut statement = connection.prepare("SELECT path, stamp, digest, skipped, has_syntax_errors FROM files")?;
    let records = statement.query_map([], |row| {
        let (path, stamp, digest, skipped, has_syntax_errors) = row.try_into()?;
        Ok(FileRecord { path, stamp, digest, skipped, has_syntax_errors })
    })?;
    Ok(records.collect::<rusqlite::Result<_>>()?)
}

/// The files, unless another version learned them or the folder had another name, which imports can depend on.
pub(super) fn reusable_files(connection: &Connection, folder: &str) -> Result<Option<Vec<FileRecord>>> {
    let is_same =
        connection.query_row("SELECT reader = ? AND folder = ? FROM about", [READER, folder], |row| row.get(0))?;
    if is_same { files(connection).map(Some) } else { Ok(None) }
}

/// What is kept of a file, with the checksum that it was stored with.
pub(super) fn content(connection: &Connection, path: &str) -> Result<(Vec<u8>, i64)> {
    let query = "SELECT content, checksum FROM files JOIN contents ON file = id WHERE path = ?";
    Ok(connection.prepare_cached(query)?.query_row([path], |row| row.try_into())?)
}

pub(super) fn restamp<'a>(root: &Path, records: impl Iterator<Item = &'a FileRecord>) -> Result<()> {
    let mut connection = open(root)?;
    let transaction = connection.transaction()?;
    for record in records {
        transaction
            .prepare_cached("UPDATE files SET stamp = ? WHERE path = ?")?
            .execute([&record.stamp, &record.path])?;
    }
    Ok(transaction.commit()?)
}
