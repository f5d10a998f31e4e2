//! What memory needs of a database. A store keeps and finds; it decides nothing.
//!
//! Every store must pass `conformance::suite!`.

mod common;
#[cfg(test)]
pub(super) mod conformance;
mod postgres;
mod rows;
mod sqlite;

use std::path::Path;
use std::time::Duration;

use self::common::Value;
pub(crate) use self::postgres::{Address, Postgres};
pub(super) use self::rows::{Cell, OWN_SPACE, Row, TABLES, Table};
pub(crate) use self::sqlite::Sqlite;
use super::{Error, Job, Kind, Lifetime, Proposal, Record, Result, Scope, State, Time};
use crate::sys::files;

/// How long a write waits for another: long enough for the largest import.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) trait Store: Send + Sync {
    fn name(&self) -> &'static str;

    /// Where it is, without credentials.
    fn location(&self) -> String;

    /// A snapshot, which waits for no writer.
    fn read(&self) -> Result<Box<dyn Transaction + '_>>;

    /// Writes behave as if they ran one at a time, across processes too.
    fn write(&self) -> Result<Box<dyn Transaction + '_>>;

    /// A write that only changes jobs that exist. It need not wait for other writes.
    fn queue(&self) -> Result<Box<dyn Transaction + '_>> {
        self.write()
    }

    /// A write of entries that no other kind of write changes. It fails rather than wait long for another.
    fn aside(&self) -> Result<Box<dyn Transaction + '_>> {
        self.queue()
    }

    /// Fills an empty file with a snapshot, as a SQLite store.
    fn snapshot(&self, path: &Path) -> Result<()>;

    /// Rids its files of what has been deleted: free pages, indexes and logs. It says what it could not reach.
    fn scrub(&self) -> Result<Vec<Remnant>>;

    /// What about its set-up puts data at risk.
    fn cautions(&self) -> Result<Vec<Caution>> {
        Ok(Vec::new())
    }
}

pub(crate) struct Caution {
    pub(crate) detail: &'static str,
    pub(crate) hint: &'static str,
}

/// A place in a store's files that may still hold deleted text.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Remnant {
    pub(crate) place: &'static str,
    pub(crate) remedy: &'static str,
}

impl dyn Store {
    /// Overwrites nothing, and leaves nothing if it fails.
    pub(super) fn backup(&self, path: &Path) -> Result<()> {
        let failed =
            |cause: &dyn std::fmt::Display| Error::invalid(format_args!("cannot write {}: {cause}", path.display()));
        if path.symlink_metadata().is_ok() {
            return Err(failed(&"it exists, and a backup overwrites nothing"));
        } else if !files::folder_of(path).is_dir() {
            return Err(failed(&"its folder does not exist"));
        }
        let staged = tempfile::NamedTempFile::new_in(files::folder_of(path)).map_err(|error| failed(&error.kind()))?;
        self.snapshot(staged.path())?;
        staged.as_file().sync_all().map_err(|error| failed(&error))?;
        staged.persist_noclobber(path).map(drop).map_err(|error| failed(&error.error))
    }

    /// Replaces a value that belongs to this store alone with the first that `change` returns.
    pub(crate) fn change_own<T, E: From<Error>>(
        &self,
        key: &str,
        change: impl FnOnce(Option<&str>) -> std::result::Result<(String, T), E>,
    ) -> std::result::Result<T, E> {
        let mut store = self.write()?;
        let (value, answer) = change(store.entry(OWN_SPACE, key)?.as_deref())?;
        store.put_entry(OWN_SPACE, key, &value)?;
        store.commit()?;
        Ok(answer)
    }
}

/// Which records are wanted.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(crate) state: State,
    /// Empty for all.
    pub(crate) scopes: Vec<Scope>,
    pub(crate) kind: Option<Kind>,
    pub(crate) lifetime: Option<Lifetime>,
    pub(crate) now: Time,
}

impl Filter {
    pub(super) fn active(now: Time) -> Self {
        Self { state: State::Active, scopes: Vec::new(), kind: None, lifetime: None, now }
    }
}

/// A record's place in the order of creation, from 1.
pub(crate) type Position = i64;

/// Records, each with its place and its indexed terms.
type Candidates = Vec<(Position, Record, String)>;

/// The raw material of a ranking.
#[derive(Debug, Default)]
pub(crate) struct Matches {
    /// Roughly the best records.
    pub(crate) candidates: Candidates,
    /// For each term asked for, the indexed records that hold it.
    pub(crate) frequencies: Vec<usize>,
    /// The records ever made.
    pub(crate) total: usize,
}

/// What differs between stores; `common` has the rest. Dropping one without [`commit`](Self::commit) undoes it.
pub(crate) trait Transaction {
    /// Once this returns, the write outlives a crash.
    fn commit(self: Box<Self>) -> Result<()>;

    /// Runs SQL that every store understands, in PostgreSQL's spelling: tables are `zyra_NAME`, and parameters `$1`.
    fn statement(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<Row>>;

    /// Inserts or replaces. It adds the scope, indexes the `search::terms::of_content` of a record that is not
    /// archived, and drops the vector of one whose terms have changed.
    fn put_record(&mut self, record: &Record) -> Result<()>;
    /// In the order asked for.
    fn records_at(&mut self, positions: &[Position]) -> Result<Vec<Record>>;
    /// The last created first.
    fn records(&mut self, filter: &Filter, offset: usize, limit: usize) -> Result<Vec<Record>>;
    fn count_records(&mut self, filter: &Filter) -> Result<usize>;
    fn checkpoint(&mut self, scope: &Scope, session: &str) -> Result<Option<Record>>;
    /// A record whose fingerprint starts with `mark`, and that is no checkpoint and not past its expiry. Active ones
    /// go first, and of those the durable.
    fn twin(&mut self, mark: &str, scopes: &[Scope], now: Time) -> Result<Option<Record>>;

    /// The latest pending or rejected proposal whose fingerprint starts with `mark`.
    fn twin_proposal(&mut self, mark: &str, scopes: &[Scope]) -> Result<Option<Proposal>>;

    /// In a write, nobody else can change the job from here on.
    fn job(&mut self, kind: &str, key: &str) -> Result<Option<Job>>;
    /// The job of these kinds that has been due longest. A write holds it, and passes over those that others hold.
    fn due_job(&mut self, kinds: &[String], now: Time) -> Result<Option<Job>>;

    /// Up to `limit` records that hold any of `terms`.
    fn matches(&mut self, terms: &[String], filter: &Filter, limit: usize) -> Result<Matches>;

    /// Active records that have no vector from `model`, the last created first.
    fn unembedded(&mut self, model: &str, now: Time, limit: usize) -> Result<Vec<Record>>;
    fn visit_vectors(&mut self, model: &str, filter: &Filter, visit: &mut dyn FnMut(Position, &[u8])) -> Result<()>;

    /// All of a table, in the order of its key.
    fn visit_rows(&mut self, table: &Table, visit: &mut dyn FnMut(&[Row]) -> Result<()>) -> Result<()>;
    /// Adds rows that another store gave, and indexes them.
    fn add_rows(&mut self, table: &Table, rows: &[Row]) -> Result<()>;
    fn clear(&mut self, table: &Table) -> Result<()>;
}
