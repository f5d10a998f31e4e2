//! One blocking connection. No call waits for ever, and none that failed can be followed by a commit.

use std::collections::HashMap;
use std::time::Duration;

use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Client, Row, SimpleQueryMessage, Statement};

use super::{Address, cause};
use crate::memory::store::PATIENCE;
use crate::memory::{Error, Result};
use crate::providers::runtime::Runtime;

/// The server reports a lock that it could not get before this runs out.
const ANSWER_TIME: Duration = PATIENCE.saturating_add(Duration::from_secs(30));
/// For a statement that writes a whole table anew.
const REWRITE_TIME: Duration = Duration::from_secs(3_600);

pub(super) type Parameters<'a> = [&'a (dyn ToSql + Sync)];

pub(super) struct Connection {
    driver: Driver,
    client: Client,
    statements: HashMap<String, Statement>,
    /// PostgreSQL answers the commit of a failed transaction with a rollback and no error.
    pub(super) fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    NoTable,
    Refused,
    Lost,
}

struct Driver(Runtime);

impl Driver {
    fn wait<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Result<T> {
        self.0.block_on(async { tokio::time::timeout(limit, work).await.map_err(|_| silence(limit)) })
    }
}

impl Connection {
    pub(super) fn open(address: &Address) -> Result<Self> {
        let driver = Driver(Runtime::new().map_err(|error| Error::Store(error.to_string()))?);
        let (mut config, connector) = (address.config.clone(), address.tls.connector()?);
        // The driver's own limit is for each host, and ends once the socket is open.
        let limit = config.get_connect_timeout().copied().unwrap_or(ANSWER_TIME).min(ANSWER_TIME);
        let limit = limit * config.get_hosts().len() as u32;
        let mut causes = Vec::new();
        for mode in address.tls.attempts() {
            let connecting = async {
                let (client, connection) = config.ssl_mode(*mode).connect(connector.clone()).await?;
                tokio::spawn(connection);
                Ok::<_, tokio_postgres::Error>(client)
            };
            let error = match driver.wait(limit, connecting)? {
                Ok(client) => return Ok(Self { driver, client, statements: HashMap::new(), fault: None }),
                Err(error) => error,
            };
            causes.push(cause(&error));
            // The other way is of use only if TLS itself failed, or if pg_hba.conf wants the other.
            let is_unwanted = error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
            if !is_unwanted && !error.to_string().contains("TLS") {
                break;
            }
        }
        causes.dedup();
        if address.tls.is_implied && causes.iter().any(|cause| cause.contains("TLS")) {
            causes.push("another machine is verified: give sslrootcert=FILE, or a weaker sslmode".to_owned());
        }
        Err(Error::Store(causes.join("; ")))
    }

    pub(super) fn query(&mut self, sql: &str, parameters: &Parameters<'_>) -> Result<Vec<Row>> {
        let statement = match self.statements.get(sql) {
            Some(statement) => statement.clone(),
            None => {
                let statement = self.settle(self.driver.wait(ANSWER_TIME, self.client.prepare(sql)))?;
                self.statements.entry(sql.to_owned()).or_insert(statement).clone()
            }
        };
        self.settle(self.driver.wait(ANSWER_TIME, self.client.query(&statement, parameters)))
    }

    /// For a statement whose columns differ from one time to the next.
    pub(super) fn query_once(&mut self, sql: &str) -> Result<Vec<Row>> {
        self.settle(self.driver.wait(ANSWER_TIME, self.client.query_typed(sql, &[])))
    }

    /// Runs several statements in one round trip, and gives the first value of the last row.
    pub(super) fn script(&mut self, sql: &str) -> Result<Option<String>> {
        let messages = self.settle(self.driver.wait(ANSWER_TIME, self.client.simple_query(sql)))?;
        Ok(messages.iter().rev().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.try_get(0).ok().flatten().map(str::to_owned),
            _ => None,
        }))
    }

    /// Runs statements whose time grows with the store.
    pub(super) fn rewrite(&mut self, sql: &str) -> Result<()> {
        self.settle(self.driver.wait(REWRITE_TIME, self.client.batch_execute(sql)))
    }

    /// Says goodbye, so that the server logs no broken connection.
    pub(super) fn close(self) {
        let Self { driver, client, .. } = self;
        drop(client);
        let _ = driver.wait(Duration::from_secs(1), tokio::task::yield_now());
    }

    fn settle<T>(&mut self, answer: Result<std::result::Result<T, tokio_postgres::Error>>) -> Result<T> {
        let (fault, error) = match answer {
            Ok(Ok(value)) => return Ok(value),
            Err(silence) => (Fault::Lost, silence),
            Ok(Err(error)) => match error.code() {
                Some(&SqlState::UNDEFINED_TABLE) => (Fault::NoTable, error.into()),
                Some(&SqlState::CHARACTER_NOT_IN_REPERTOIRE) => {
                    (Fault::Refused, Error::invalid("the text holds a NUL character, so it is not text"))
                }
                // Class 57 is a server that is going down.
                Some(code) if !code.code().starts_with("57P") => (Fault::Refused, error.into()),
                _ => (Fault::Lost, error.into()),
            },
        };
        self.fault = Some(fault);
        Err(error)
    }
}

fn silence(limit: Duration) -> Error {
    Error::Store(format!("the database did not answer within {} s", limit.as_secs()))
}
