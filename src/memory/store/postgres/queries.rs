//! The SQL behind each method of a transaction.

use serde::de::DeserializeOwned;
use tokio_postgres::types::ToSql;

use super::connection::Parameters;
use super::{Purpose, Session, copy};
use crate::memory::search::terms;
use crate::memory::store::{Filter, Matches, Position, Row, Table, Transaction, Value};
use crate::memory::{Error, Job, Lifetime, Proposal, Record, Result, Scope, State, Time};

/// A [`Filter`], as parameters 1 to 5. Reads are planned with their values, so what does not apply costs nothing.
pub(super) const FILTER: &str = "status = CASE $1::text WHEN 'archived' THEN 'archived' ELSE 'active' END
    AND CASE $1 WHEN 'archived' THEN true WHEN 'expired' THEN expires_at <= $2::bigint
        ELSE expires_at IS NULL OR expires_at > $2 END
    AND ($3::text[] = '{}' OR scope = ANY ($3))
    AND ($4::text IS NULL OR kind = $4)
    AND ($5::boolean IS NULL OR $5 = (expires_at IS NULL))";

/// After this many records in one write, the planner's statistics are made anew.
const BULK: usize = 1_000;

/// Calls `ask` with the parameters of [`FILTER`], then `more`.
pub(super) fn filtered<T>(filter: &Filter, more: &Parameters<'_>, ask: impl FnOnce(&Parameters<'_>) -> T) -> T {
    let (state, now, scopes) = (filter.state.to_string(), filter.now.timestamp_millis(), names(&filter.scopes));
    let kind = filter.kind.map(|kind| kind.to_string());
    let is_durable = filter.lifetime.map(|lifetime| lifetime == Lifetime::LongTerm);
    let own: &Parameters<'_> = &[&state, &now, &scopes, &kind, &is_durable];
    ask(&[own, more].concat())
}

fn names(scopes: &[Scope]) -> Vec<&str> {
    scopes.iter().map(Scope::as_str).collect()
}

pub(super) fn number(count: usize) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}

impl Session<'_> {
    pub(super) fn run(&mut self, sql: &str, parameters: &Parameters<'_>) -> Result<()> {
        self.connection().query(sql, parameters).map(drop)
    }

    /// The JSON in the first column of each row.
    fn all<T: DeserializeOwned>(&mut self, sql: &str, parameters: &Parameters<'_>) -> Result<Vec<T>> {
        let rows = self.connection().query(sql, parameters)?;
        rows.iter().map(|row| Ok(serde_json::from_str(row.try_get(0)?)?)).collect()
    }

    pub(super) fn count(&mut self, sql: &str, parameters: &Parameters<'_>) -> Result<usize> {
        let count = self.connection().query(sql, parameters)?.pop().map(|row| row.try_get::<_, i64>(0)).transpose()?;
        Ok(usize::try_from(count.unwrap_or_default()).unwrap_or_default())
    }

    fn unless_reading(&self, lock: &'static str) -> &'static str {
        if self.purpose == Purpose::Read { "" } else { lock }
    }
}

impl Transaction for Session<'_> {
    fn commit(mut self: Box<Self>) -> Result<()> {
        if self.connection().fault.is_some() {
            return Err(Error::Store("a part of the write failed, so none of it was made".to_owned()));
        }
        self.write_postings()?;
        if self.records_written >= BULK {
            self.connection()
                .script("ANALYZE zyra_records (position, status, scope, kind, expires_at); ANALYZE zyra_postings")?;
        }
        self.connection().script("COMMIT")?;
        self.is_open = false;
        Ok(())
    }

    fn statement(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<Row>> {
        let parameters = values.iter().map(|value| match value {
            Value::Integer(number) => number as &(dyn ToSql + Sync),
            Value::Text(text) => text,
            Value::Bytes(bytes) => bytes,
        });
        self.connection().query(sql, &parameters.collect::<Vec<_>>())?.iter().map(copy::cells).collect()
    }

    fn put_record(&mut self, record: &Record) -> Result<()> {
        // Not from a sequence, whose gaps would part records that were made one after the other.
        let sql = "WITH old AS (SELECT position, terms FROM zyra_records WHERE id = $1),
            scope AS (INSERT INTO zyra_scopes (scope) VALUES ($4) ON CONFLICT DO NOTHING),
            stale AS (DELETE FROM zyra_vectors WHERE position = (SELECT position FROM old WHERE terms IS DISTINCT FROM $10))
            INSERT INTO zyra_records VALUES ((SELECT coalesce(max(position), 0) + 1 FROM zyra_records),
                $1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
            ON CONFLICT (id) DO UPDATE
            SET (revision, status, scope, kind, expires_at, session, fingerprint, data, terms)
                = ($2, $3, $4, $5, $6, $7, $8, $9, $10)
            RETURNING position, (SELECT terms FROM old)";
        let content = &record.content;
        let terms = (record.status != State::Archived).then(|| terms::of_content(content));
        let values: &Parameters<'_> = &[
            &record.id,
            &i64::from(record.revision),
            &record.status.to_string(),
            &content.scope.as_str(),
            &content.kind.to_string(),
            &record.expires_at.map(|end| end.timestamp_millis()),
            &record.session,
            &content.fingerprint(),
            &serde_json::to_string(record)?,
            &terms,
        ];
        for row in self.connection().query(sql, values)? {
            self.index(row.try_get(0)?, row.try_get(1)?, terms.as_deref())?;
        }
        Ok(())
    }

    fn records_at(&mut self, positions: &[Position]) -> Result<Vec<Record>> {
        let sql = "SELECT data FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (position, place)
                   JOIN zyra_records USING (position) ORDER BY place";
        self.all(sql, &[&positions])
    }

    fn records(&mut self, filter: &Filter, offset: usize, limit: usize) -> Result<Vec<Record>> {
        let sql = format!("SELECT data FROM zyra_records WHERE {FILTER} ORDER BY position DESC LIMIT $6 OFFSET $7");
        filtered(filter, &[&number(limit), &number(offset)], |values| self.all(&sql, values))
    }

    fn count_records(&mut self, filter: &Filter) -> Result<usize> {
        filtered(filter, &[], |values| self.count(&format!("SELECT count(*) FROM zyra_records WHERE {FILTER}"), values))
    }

    fn checkpoint(&mut self, scope: &Scope, session: &str) -> Result<Option<Record>> {
        let sql = "WITH named AS MATERIALIZED (SELECT scope, data FROM zyra_records WHERE session = $2)
                   SELECT data FROM named WHERE scope = $1";
        Ok(self.all(sql, &[&scope.as_str(), &session])?.pop())
    }

    fn twin(&mut self, mark: &str, scopes: &[Scope], now: Time) -> Result<Option<Record>> {
        // In two steps, so that the index of scopes cannot be chosen.
        let sql = "WITH alike AS MATERIALIZED (SELECT * FROM zyra_records WHERE fingerprint BETWEEN $1 AND $1 || '~')
                   SELECT data FROM alike WHERE scope = ANY ($2) AND session IS NULL AND coalesce(expires_at > $3, true)
                   ORDER BY status = 'archived', expires_at IS NOT NULL, fingerprint, position LIMIT 1";
        Ok(self.all(sql, &[&mark, &names(scopes), &now.timestamp_millis()])?.pop())
    }

    fn twin_proposal(&mut self, mark: &str, scopes: &[Scope]) -> Result<Option<Proposal>> {
        let sql = "WITH alike AS MATERIALIZED (SELECT * FROM zyra_proposals WHERE fingerprint BETWEEN $1 AND $1 || '~')
                   SELECT data FROM alike WHERE scope = ANY ($2) AND status IN ('pending', 'rejected')
                   ORDER BY position DESC LIMIT 1";
        Ok(self.all(sql, &[&mark, &names(scopes)])?.pop())
    }

    fn job(&mut self, kind: &str, key: &str) -> Result<Option<Job>> {
        let sql =
            format!("SELECT data FROM zyra_jobs WHERE kind = $1 AND key = $2 {}", self.unless_reading("FOR UPDATE"));
        Ok(self.all(&sql, &[&kind, &key])?.pop())
    }

    fn due_job(&mut self, kinds: &[String], now: Time) -> Result<Option<Job>> {
        let lock = self.unless_reading("FOR UPDATE SKIP LOCKED");
        // With `IS TRUE`, only the index of times can serve.
        let sql = format!(
            "SELECT data FROM zyra_jobs WHERE due_at <= $1 AND (kind = ANY ($2)) IS TRUE ORDER BY due_at LIMIT 1 {lock}"
        );
        Ok(self.all(&sql, &[&now.timestamp_millis(), &kinds])?.pop())
    }

    fn matches(&mut self, terms: &[String], filter: &Filter, limit: usize) -> Result<Matches> {
        self.search(terms, filter, limit)
    }

    fn unembedded(&mut self, model: &str, now: Time, limit: usize) -> Result<Vec<Record>> {
        let sql = format!(
            "SELECT data FROM zyra_records AS record WHERE {FILTER}
             AND NOT EXISTS (SELECT FROM zyra_vectors WHERE position = record.position AND model = $6)
             ORDER BY position DESC LIMIT $7"
        );
        filtered(&Filter::active(now), &[&model, &number(limit)], |values| self.all(&sql, values))
    }

    fn visit_vectors(&mut self, model: &str, filter: &Filter, visit: &mut dyn FnMut(Position, &[u8])) -> Result<()> {
        let sql = format!(
            "SELECT position, vector FROM zyra_vectors JOIN zyra_records USING (position) WHERE {FILTER} AND model = $6"
        );
        filtered(filter, &[&model], |values| {
            self.in_batches(&sql, values, &mut |rows| {
                rows.iter().try_for_each(|row| {
                    visit(row.try_get(0)?, row.try_get(1)?);
                    Ok(())
                })
            })
        })
    }

    fn visit_rows(&mut self, table: &Table, visit: &mut dyn FnMut(&[Row]) -> Result<()>) -> Result<()> {
        self.copy_out(table, visit)
    }

    fn add_rows(&mut self, table: &Table, rows: &[Row]) -> Result<()> {
        self.copy_in(table, rows)
    }

    fn clear(&mut self, table: &Table) -> Result<()> {
        if table.name == "records" {
            self.unwritten = Default::default();
            self.run("DELETE FROM zyra_postings", &[])?;
        }
        self.run(&format!("DELETE FROM {}", table.source("zyra_")), &[])
    }
}
