//! The store for one machine: a SQLite file that any number of processes share.

mod copy;
mod queries;
mod search;
mod shortlist;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, TransactionBehavior};

use super::{PATIENCE, Remnant, Store, Transaction};
use crate::memory::{Error, Result};
use crate::sys::files::{self, Access};

/// The format is the number of these that have run. A released one never changes.
const MIGRATIONS: &[&str] = &[include_str!("1.sql")];
/// "zyrm".
const APPLICATION: u32 = 0x7a79_726d;
const IDLE_CONNECTIONS: usize = 8;
const SHORT_PATIENCE: Duration = Duration::from_secs(3);

pub(crate) struct Sqlite {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
}

/// A connection inside a transaction. It goes back to the pool when dropped.
struct Lease<'a> {
    store: &'a Sqlite,
    connection: Option<Connection>,
}

impl Sqlite {
    /// Touches nothing: the file is made, and migrated, at its first use.
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lease(&self) -> Result<Lease<'_>> {
        let mut idle = self.idle();
        let connection = idle.pop();
        if connection.is_none() {
            // Under the lock, since closing a descriptor of the file would drop another thread's locks on it.
            self.create().map_err(|cause| self.failure(cause))?;
        }
        drop(idle);
        let connection = connection.map_or_else(|| self.connect(), Ok).map_err(|error| match error {
            Error::Store(cause) => self.failure(cause),
            other => other,
        })?;
        Ok(Lease { store: self, connection: Some(connection) })
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::Store(format!("{}: {cause}", self.path.display()))
    }

    /// SQLite would make the file readable by all. Its journals take the mode of the file.
    fn create(&self) -> io::Result<()> {
        files::create_folder(files::folder_of(&self.path), Access::Private)?;
        match files::private_options().write(true).create_new(true).open(&self.path) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(()),
        }
    }

    fn connect(&self) -> Result<Connection> {
        let mut connection = Connection::open(&self.path)?;
        connection.busy_timeout(PATIENCE)?;
        connection.set_prepared_statement_cache_capacity(64);
        // Until the file is known to be ours, closing must not write to it either.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let format = self.format(&connection, MIGRATIONS)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        use_write_ahead_log(&connection)?;
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 8000000",
        )?;
        if format < MIGRATIONS.len() {
            self.migrate(&mut connection, MIGRATIONS)?;
        }
        Ok(connection)
    }

    fn format(&self, connection: &Connection, migrations: &[&str]) -> Result<usize> {
        // Plain pragmas, since making tables of them takes as long as a search. In this order, a file that another
        // process makes meanwhile is not taken for a stranger's.
        let pragma = |sql| connection.prepare_cached(sql)?.query_row([], |row| row.get::<_, i64>(0));
        let is_used = pragma("SELECT count(*) FROM sqlite_schema")? > 0 || pragma("PRAGMA user_version")? > 0;
        let application = pragma("PRAGMA application_id")?;
        let found = u32::try_from(pragma("PRAGMA user_version")?).unwrap_or(u32::MAX);
        let known = migrations.len() as u32;
        if application != i64::from(APPLICATION) && is_used {
            return Err(Error::Store("it is another program's database".to_owned()));
        } else if found > known {
            return Err(Error::Newer { place: self.location(), found, known });
        }
        Ok(found as usize)
    }

    fn migrate(&self, connection: &mut Connection, migrations: &[&str]) -> Result<()> {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Read again, since another process may have been first.
        for migration in &migrations[self.format(&transaction, migrations)?..] {
            transaction.execute_batch(migration)?;
        }
        transaction.pragma_update(None, "application_id", APPLICATION)?;
        transaction.pragma_update(None, "user_version", migrations.len() as u32)?;
        Ok(transaction.commit()?)
    }

    /// On a full or read-only disk SQLite cannot make the files that it keeps beside the database. If its log is empty,
    /// the database alone is the whole truth.
    fn read_untouched(&self) -> Option<Box<dyn Transaction + '_>> {
        let mut log = self.path.clone().into_os_string();
        log.push("-wal");
        let log = files::if_present(std::fs::metadata(log)).ok()?;
        let name = percent_encoding::percent_encode(
            self.path.as_os_str().as_encoded_bytes(),
            percent_encoding::NON_ALPHANUMERIC,
        );
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(format!("file:{name}?immutable=1"), flags).ok()?;
        let is_whole =
            log.is_none_or(|log| log.len() == 0) && self.format(&connection, MIGRATIONS).ok()? == MIGRATIONS.len();
        is_whole.then(|| Box::new(Lease { store: self, connection: Some(connection) }) as _)
    }

    fn begin(&self, statement: &str) -> Result<Box<dyn Transaction + '_>> {
        let lease = self.lease()?;
        lease.execute_batch(statement)?;
        // A newer version may have migrated the file under a server that is still running.
        self.format(&lease, MIGRATIONS)?;
        Ok(Box::new(lease))
    }
}

/// SQLite does not wait for a lock while it changes the journal mode.
fn use_write_ahead_log(connection: &Connection) -> Result<()> {
    let started = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            other => return Ok(other?),
        }
    }
}

impl Store for Sqlite {
    fn name(&self) -> &'static str {
        "sqlite"
    }

    fn location(&self) -> String {
        self.path.display().to_string()
    }

    fn read(&self) -> Result<Box<dyn Transaction + '_>> {
        self.begin("BEGIN").or_else(|error| self.read_untouched().ok_or(error))
    }

    fn write(&self) -> Result<Box<dyn Transaction + '_>> {
        self.begin("BEGIN IMMEDIATE")
    }

    fn aside(&self) -> Result<Box<dyn Transaction + '_>> {
        let lease = self.lease()?;
        lease.busy_timeout(SHORT_PATIENCE)?;
        let begun = lease.execute_batch("BEGIN IMMEDIATE");
        lease.busy_timeout(PATIENCE)?;
        begun?;
        self.format(&lease, MIGRATIONS)?;
        Ok(Box::new(lease))
    }

    fn snapshot(&self, path: &Path) -> Result<()> {
        let name = path.to_str().ok_or_else(|| Error::invalid("the name of the backup's folder is not UTF-8"))?;
        Ok(self.lease()?.execute("VACUUM INTO ?1", [name]).map(drop)?)
    }

    fn scrub(&self) -> Result<Vec<Remnant>> {
        let lease = self.lease()?;
        // FTS5 notes a deletion by storing the terms once more, so the index is made anew.
        lease.execute_batch(
            "BEGIN IMMEDIATE;
             INSERT INTO search (search) VALUES ('delete-all');
             INSERT INTO search (rowid, terms) SELECT position, terms FROM records WHERE terms IS NOT NULL;
             COMMIT;
             VACUUM",
        )?;
        let started = Instant::now();
        // It waits for readers and writers, but not for another checkpoint.
        while lease.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |is_busy| is_busy.get(0))? {
            if started.elapsed() >= PATIENCE {
                return Err(Error::Store("another program keeps a transaction open".to_owned()));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Vec::new())
    }
}

impl std::ops::Deref for Lease<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection.as_ref().expect("only `drop` takes the connection")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let is_clean = self.is_autocommit() || self.execute_batch("ROLLBACK").is_ok();
        let mut idle = self.store.idle();
        if is_clean && self.is_readonly(MAIN_DB) == Ok(false) && idle.len() < IDLE_CONNECTIONS {
            idle.extend(self.connection.take());
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn fresh() -> (Arc<dyn Store>, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (Arc::new(Sqlite::new(folder.path().join("memory.db"))), folder)
    }

    crate::memory::conformance::suite!(fresh);

    #[test]
    fn migrations_run_from_where_the_file_stands_and_all_or_none() {
        let folder = tempfile::tempdir().unwrap();
        let store = Sqlite::new(folder.path().join("memory.db"));
        let mut connection = store.connect().unwrap();
        let later = [MIGRATIONS, &["CREATE TABLE later (a)"]].concat();
        assert!(store.migrate(&mut connection, &[&later[..], &["nonsense"]].concat()).is_err());
        assert_eq!(store.format(&connection, MIGRATIONS).unwrap(), MIGRATIONS.len());
        assert!(store.read().is_ok());
        store.migrate(&mut connection, &later).unwrap();
        assert!(matches!(store.write().err(), Some(Error::Newer { .. })), "an open connection must notice too");
    }
}
