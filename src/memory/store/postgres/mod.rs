//! The store for a team: tables named `zyra_*` in a PostgreSQL database that any number of processes share.
//!
//! Invariant: a write holds the lock on `zyra_format` from its start to its end, so writes run one at a time.

mod address;
#[cfg(test)]
#[cfg(unix)]
#[path = "../../../../tests/it/live/cluster.rs"]
mod cluster;
mod connection;
mod copy;
mod postings;
mod queries;
mod scrub;
mod search;
mod tls;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use self::address::Address;
use self::connection::{Connection, Fault};
use self::tls::Mode;
use super::{Caution, PATIENCE, Remnant, Sqlite, Store, Transaction};
use crate::memory::{Error, Result, migrate};

/// The format is the number of these that have run. A released one never changes.
const MIGRATIONS: &[&str] = &[include_str!("1.sql"), include_str!("2.sql")];
/// The advisory lock under which tables are made: "zyrm".
const APPLICATION: u32 = 0x7a79_726d;
const IDLE_CONNECTIONS: usize = 10;
/// Each query is written for an index, which the planner would miss in a table that has grown since its statistics.
const PLANNING: &str = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off";

pub(crate) struct Postgres {
    address: Address,
    idle: Mutex<Vec<Connection>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Read,
    Write,
    Queue,
}

/// A connection inside a transaction. It goes back to the pool when dropped.
struct Session<'a> {
    store: &'a Postgres,
    connection: Option<Connection>,
    purpose: Purpose,
    is_open: bool,
    unwritten: postings::Changes,
    records_written: usize,
}

impl Purpose {
    fn opening(self) -> String {
        // A client that falls asleep in a write must not hold up the team, and a commit must be on disk.
        let writing = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{}s';
             SET LOCAL idle_in_transaction_session_timeout = '60s';
             SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'",
            PATIENCE.as_secs()
        );
        let start = match self {
            Self::Read => {
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
                           SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL max_parallel_workers_per_gather = 0"
                    .to_owned()
            }
            Self::Write => writing + "; LOCK zyra_format IN EXCLUSIVE MODE",
            Self::Queue => writing,
        };
        format!("{start}; {PLANNING}; SELECT format FROM zyra_format")
    }
}

impl Postgres {
    /// Touches nothing: it connects, and makes its tables, at its first use.
    pub(crate) fn new(address: Address) -> Self {
        Self { address, idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn begin(&self, purpose: Purpose) -> Result<Session<'_>> {
        let mut pooled = self.idle().pop();
        let begun = loop {
            let is_new = pooled.is_none();
            let connection = match pooled.take().map_or_else(|| Connection::open(&self.address), Ok) {
                Ok(connection) => Some(connection),
                Err(error) => break Err(error),
            };
            let mut session = Session {
                store: self,
                connection,
                purpose,
                is_open: true,
                unwritten: Default::default(),
                records_written: 0,
            };
            match self.start(session.connection(), purpose, MIGRATIONS) {
                // The database has restarted, which the other idle connections have not survived either.
                Err(_) if !is_new && session.connection().fault == Some(Fault::Lost) => self.idle().clear(),
                started => break started.map(|()| session),
            }
        };
        begun.map_err(|error| match error {
            Error::Store(cause) => Error::Store(format!("{}: {cause}", self.address)),
            other => other,
        })
    }

    fn start(&self, connection: &mut Connection, purpose: Purpose, migrations: &[&str]) -> Result<()> {
        let format = match connection.script(&purpose.opening()) {
            Err(_) if connection.fault == Some(Fault::NoTable) => 0,
            answer => self.format(answer?, migrations)?,
        };
        if format < migrations.len() {
            connection.fault = None;
            self.migrate(connection, migrations)?;
            connection.script(&purpose.opening())?;
        }
        Ok(())
    }

    fn format(&self, stored: Option<String>, migrations: &[&str]) -> Result<usize> {
        let known = migrations.len() as u32;
        match stored.and_then(|text| text.parse().ok()) {
            None => Err(Error::Store("the table zyra_format is damaged".to_owned())),
            Some(found) if found > known => Err(Error::Newer { place: self.location(), found, known }),
            Some(found) => Ok(found as usize),
        }
    }

    fn migrate(&self, connection: &mut Connection, migrations: &[&str]) -> Result<()> {
        if connection.script("ROLLBACK; SHOW server_encoding")?.is_none_or(|encoding| encoding != "UTF8") {
            return Err(Error::Store(
                "the database's encoding is not UTF8; make one with `createdb -E UTF8`".to_owned(),
            ));
        }
        // Read again under the lock, since another process may have been first.
        let is_made = connection.script(&format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({APPLICATION});
             SELECT count(*) FROM pg_class WHERE relname = 'zyra_format' AND pg_table_is_visible(oid)"
        ))?;
        let format = match is_made.as_deref() {
            Some("0") => 0,
            _ => self.format(connection.script("LOCK zyra_format; SELECT format FROM zyra_format")?, migrations)?,
        };
        for migration in &migrations[format..] {
            connection.rewrite(migration)?;
        }
        connection.script(&format!("UPDATE zyra_format SET format = {}; COMMIT", migrations.len())).map(drop)
    }
}

impl Store for Postgres {
    fn name(&self) -> &'static str {
        "postgres"
    }

    fn location(&self) -> String {
        self.address.to_string()
    }

    fn read(&self) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(self.begin(Purpose::Read)?))
    }

    fn write(&self) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(self.begin(Purpose::Write)?))
    }

    fn queue(&self) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(self.begin(Purpose::Queue)?))
    }

    fn snapshot(&self, path: &Path) -> Result<()> {
        let copy = Sqlite::new(path.to_owned());
        migrate::copy(&mut *self.read()?, copy.write()?, &|_| ()).map(drop)
    }

    fn scrub(&self) -> Result<Vec<Remnant>> {
        let mut connection = Connection::open(&self.address)?;
        let remnants = scrub::scrub(&mut connection);
        connection.close();
        remnants
    }

    fn cautions(&self) -> Result<Vec<Caution>> {
        let mut session = self.begin(Purpose::Read)?;
        let mut ask = |sql: &str| Ok::<_, Error>(session.connection().script(sql)?.unwrap_or_default());
        let is_encrypted = ask("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")? == "t";
        let is_exposed = !self.address.is_local() && self.address.tls.mode < Mode::VerifyFull;
        let verify = "add sslmode=verify-full and sslrootcert to the URL";
        let cautions = [
            (is_exposed && !is_encrypted, "the connection to the database is not encrypted", verify),
            (is_exposed && is_encrypted, "the database's name is not checked against its certificate", verify),
            (ask("SHOW fsync")? == "off", "a power cut would lose acknowledged writes", "turn PostgreSQL's fsync on"),
            (
                ask("SHOW is_superuser")? == "on",
                "memory connects as a superuser",
                "use a role that only owns its database",
            ),
        ];
        Ok(cautions.into_iter().filter(|it| it.0).map(|(_, detail, hint)| Caution { detail, hint }).collect())
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // A thread that runs tasks must not block, and a socket that is just closed loses nothing.
        if tokio::runtime::Handle::try_current().is_err() {
            self.idle().drain(..).for_each(Connection::close);
        }
    }
}

impl Session<'_> {
    fn connection(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("only `drop` takes the connection")
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        if connection.fault.take() != Some(Fault::Lost) && (!self.is_open || connection.script("ROLLBACK").is_ok()) {
            let mut idle = self.store.idle();
            if idle.len() < IDLE_CONNECTIONS {
                idle.push(connection);
            }
        }
    }
}

/// The driver's own message names only the kind of failure. A server's details are left out, since they quote rows.
fn cause(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(source)) => format!("{error}: {source}"),
        (None, None) => error.to_string(),
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Store(cause(&error))
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::sync::Arc;

    use super::cluster::Cluster;
    use super::*;

    fn store(cluster: &Cluster) -> Postgres {
        Postgres::new(Address::parse(&cluster.url(), Path::new("/nowhere"), &|_| None).unwrap())
    }

    fn fresh() -> (Arc<dyn Store>, Cluster) {
        let cluster = Cluster::start();
        (Arc::new(store(&cluster)), cluster)
    }

    crate::memory::conformance::suite!(
        #[ignore = "needs PostgreSQL"]
        fresh
    );

    #[test]
    #[ignore = "needs PostgreSQL"]
    fn migrations_run_from_where_the_database_stands_and_all_or_none() {
        let cluster = Cluster::start();
        let store = store(&cluster);
        let migrate = |more: &[&str]| {
            let migrations = [MIGRATIONS, more].concat();
            store.start(&mut Connection::open(&store.address).unwrap(), Purpose::Read, &migrations)
        };
        assert!(store.read().is_ok());
        assert!(migrate(&["CREATE TABLE later (a int)", "nonsense"]).is_err());
        assert!(store.read().is_ok());
        migrate(&["CREATE TABLE later (a int)"]).unwrap();
        assert!(matches!(store.write().err(), Some(Error::Newer { .. })), "an open connection must notice too");
    }

    #[test]
    #[ignore = "needs PostgreSQL"]
    fn a_write_with_a_failed_statement_is_not_acknowledged_and_the_pool_outlives_a_restart() {
        let mut cluster = Cluster::start();
        let store = store(&cluster);
        let mut write = store.write().unwrap();
        write.put_entry("s", "k", "lost").unwrap();
        assert!(matches!(write.entry("s", "\0"), Err(Error::Invalid(_))));
        assert!(write.commit().is_err());
        drop([store.read().unwrap(), store.read().unwrap(), store.read().unwrap()]);
        cluster.kill();
        cluster.restart();
        assert_eq!(store.read().unwrap().entry("s", "k").unwrap(), None);
    }

    #[test]
    #[ignore = "needs PostgreSQL"]
    fn workers_pass_over_locked_jobs_and_wait_for_no_writer() {
        use crate::memory::{Actor, Memory, Role, Settings};

        let (store, _cluster) = fresh();
        let memory = Memory::new(Arc::clone(&store), Settings::default());
        for key in ["a", "b"] {
            memory.write(&Actor::new("t", Role::Admin), Role::Admin, |it| it.enqueue("k", key, &(), None)).unwrap();
        }
        let (_writer, mut workers) = (store.write().unwrap(), [(); 3].map(|()| store.queue().unwrap()));
        let taken =
            workers.each_mut().map(|it| it.due_job(&["k".to_owned()], memory.now()).unwrap().map(|job| job.key));
        assert_eq!(taken, [Some("a".to_owned()), Some("b".to_owned()), None]);
    }
}
