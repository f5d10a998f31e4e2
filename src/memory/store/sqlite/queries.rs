//! The SQL behind each method of a transaction.

use rusqlite::types::{Assign, Value};
use rusqlite::{OptionalExtension, Params, ToSql, params, params_from_iter};
use serde::de::DeserializeOwned;

use super::Lease;
use crate::memory::search::terms;
use crate::memory::store::{Filter, Matches, Position, Row, Table, Transaction, common};
use crate::memory::{Job, Lifetime, Proposal, Record, Result, Scope, State, Time};

/// A [`Filter`], as parameters 1 to 5.
pub(super) const FILTER: &str = "status = iif(?1 = 'archived', 'archived', 'active')
    AND (?1 = 'archived' OR (?1 = 'expired') = coalesce(expires_at <= ?2, false))
    AND (?3 = '[]' OR scope IN (SELECT value FROM json_each(?3)))
    AND (?4 IS NULL OR kind = ?4)
    AND (?5 IS NULL OR ?5 = (expires_at IS NULL))";

/// The parameters of [`FILTER`], then `more`.
pub(super) fn filtered<const N: usize>(filter: &Filter, more: [Value; N]) -> Result<impl Params + use<N>> {
    let own: [Value; 5] = [
        filter.state.to_string().into(),
        filter.now.timestamp_millis().into(),
        serde_json::to_string(&filter.scopes)?.into(),
        filter.kind.map(|kind| kind.to_string()).into(),
        filter.lifetime.map(|lifetime| lifetime == Lifetime::LongTerm).into(),
    ];
    Ok(params_from_iter(own.into_iter().chain(more)))
}

pub(super) fn number(count: usize) -> Value {
    i64::try_from(count).unwrap_or(i64::MAX).into()
}

impl ToSql for common::Value<'_> {
    fn to_sql(&self, place: Assign<'_>) -> rusqlite::Result<()> {
        match self {
            Self::Integer(number) => number.to_sql(place),
            Self::Text(text) => text.to_sql(place),
            Self::Bytes(bytes) => bytes.to_sql(place),
        }
    }
}

impl Lease<'_> {
    pub(super) fn run(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(parameters)?)
    }

    /// The JSON in the first column of each row.
    fn all<T: DeserializeOwned>(&self, sql: &str, parameters: impl Params) -> Result<Vec<T>> {
        let mut statement = self.prepare_cached(sql)?;
        let rows = statement.query_map(parameters, |row| row.get::<_, String>(0))?;
        rows.map(|data| Ok(serde_json::from_str(&data?)?)).collect()
    }

    pub(super) fn count(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        let count: i64 = self.prepare_cached(sql)?.query_row(parameters, |row| row.get(0))?;
        Ok(usize::try_from(count).unwrap_or_default())
    }

    pub(super) fn positions(&self, sql: &str, parameters: impl Params) -> Result<Vec<Position>> {
        Ok(self.prepare_cached(sql)?.query_map(parameters, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }
}

impl Transaction for Lease<'_> {
    fn commit(self: Box<Self>) -> Result<()> {
        Ok(self.execute_batch("COMMIT")?)
    }

    fn statement(&mut self, sql: &str, values: &[common::Value<'_>]) -> Result<Vec<Row>> {
        let mut statement = self.prepare_cached(&sql.replace("zyra_", "").replace('$', "?"))?;
        let width = statement.column_count();
        let rows = statement.query_map(params_from_iter(values), |row| (0..width).map(|at| row.get(at)).collect())?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    fn put_record(&mut self, record: &Record) -> Result<()> {
        let content = &record.content;
        let sql = "SELECT position, terms FROM records WHERE id = ?1";
        let known: Option<(Position, Option<String>)> =
            self.prepare_cached(sql)?.query_row([&record.id], |row| row.try_into()).optional()?;
        let terms = (record.status != State::Archived).then(|| terms::of_content(content));
        let values = params![
            record.id,
            record.revision,
            record.status.to_string(),
            content.scope.as_str(),
            content.kind.to_string(),
            record.expires_at.map(|end| end.timestamp_millis()),
            record.session,
            content.fingerprint(),
            serde_json::to_string(record)?,
            terms,
        ];
        let sql = match known {
            None => {
                "INSERT INTO records (id, revision, status, scope, kind, expires_at, session, fingerprint, data, terms)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)"
            }
            Some(_) => {
                "UPDATE records SET (revision, status, scope, kind, expires_at, session, fingerprint, data, terms)
                 = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) WHERE id = ?1"
            }
        };
        self.run(sql, values)?;
        let (position, old) = known.unwrap_or_else(|| (self.last_insert_rowid(), None));
        self.run("INSERT OR IGNORE INTO scopes (scope) VALUES (?1)", [content.scope.as_str()])?;
        if old == terms {
            return Ok(());
        }
        self.run("DELETE FROM vectors WHERE position = ?1", [position])?;
        self.index(position, old.as_deref(), terms.as_deref())
    }

    fn records_at(&mut self, positions: &[Position]) -> Result<Vec<Record>> {
        let sql = "SELECT data FROM json_each(?1) AS wanted CROSS JOIN records ON position = wanted.value
                   ORDER BY wanted.key";
        self.all(sql, [serde_json::to_string(positions)?])
    }

    fn records(&mut self, filter: &Filter, offset: usize, limit: usize) -> Result<Vec<Record>> {
        let sql = format!("SELECT data FROM records WHERE {FILTER} ORDER BY position DESC LIMIT ?6 OFFSET ?7");
        self.all(&sql, filtered(filter, [number(limit), number(offset)])?)
    }

    fn count_records(&mut self, filter: &Filter) -> Result<usize> {
        // Said a second time in a form that the index can serve.
        let narrowed = if filter.scopes.is_empty() { "" } else { "AND scope IN (SELECT value FROM json_each(?3))" };
        self.count(&format!("SELECT count(*) FROM records WHERE {FILTER} {narrowed}"), filtered(filter, [])?)
    }

    fn checkpoint(&mut self, scope: &Scope, session: &str) -> Result<Option<Record>> {
        Ok(self.all("SELECT data FROM records WHERE scope = ?1 AND session = ?2", [scope.as_str(), session])?.pop())
    }

    fn twin(&mut self, mark: &str, scopes: &[Scope], now: Time) -> Result<Option<Record>> {
        let sql = "SELECT data FROM records INDEXED BY records_by_fingerprint
                   WHERE fingerprint BETWEEN ?1 AND ?1 || '~' AND scope IN (SELECT value FROM json_each(?2))
                   AND session IS NULL AND coalesce(expires_at > ?3, true)
                   ORDER BY status = 'archived', expires_at IS NOT NULL LIMIT 1";
        Ok(self.all(sql, params![mark, serde_json::to_string(scopes)?, now.timestamp_millis()])?.pop())
    }

    fn twin_proposal(&mut self, mark: &str, scopes: &[Scope]) -> Result<Option<Proposal>> {
        let sql = "SELECT data FROM proposals INDEXED BY proposals_by_fingerprint
                   WHERE fingerprint BETWEEN ?1 AND ?1 || '~' AND scope IN (SELECT value FROM json_each(?2))
                   AND status IN ('pending', 'rejected') ORDER BY position DESC LIMIT 1";
        Ok(self.all(sql, params![mark, serde_json::to_string(scopes)?])?.pop())
    }

    fn job(&mut self, kind: &str, key: &str) -> Result<Option<Job>> {
        Ok(self.all("SELECT data FROM jobs WHERE kind = ?1 AND key = ?2", [kind, key])?.pop())
    }

    fn due_job(&mut self, kinds: &[String], now: Time) -> Result<Option<Job>> {
        let sql = "SELECT data FROM jobs INDEXED BY jobs_by_time
                   WHERE due_at <= ?1 AND kind IN (SELECT value FROM json_each(?2)) ORDER BY due_at LIMIT 1";
        Ok(self.all(sql, params![now.timestamp_millis(), serde_json::to_string(kinds)?])?.pop())
    }

    fn matches(&mut self, terms: &[String], filter: &Filter, limit: usize) -> Result<Matches> {
        self.search(terms, filter, limit)
    }

    fn unembedded(&mut self, model: &str, now: Time, limit: usize) -> Result<Vec<Record>> {
        let sql = format!(
            "SELECT data FROM records LEFT JOIN vectors USING (position)
             WHERE {FILTER} AND model IS NOT ?6 ORDER BY position DESC LIMIT ?7"
        );
        self.all(&sql, filtered(&Filter::active(now), [model.to_owned().into(), number(limit)])?)
    }

    fn visit_vectors(&mut self, model: &str, filter: &Filter, visit: &mut dyn FnMut(Position, &[u8])) -> Result<()> {
        let sql = format!(
            "SELECT position, vector FROM vectors CROSS JOIN records USING (position) WHERE {FILTER} AND model = ?6"
        );
        let mut statement = self.prepare_cached(&sql)?;
        let mut rows = statement.query(filtered(filter, [model.to_owned().into()])?)?;
        while let Some(row) = rows.next()? {
            visit(row.get(0)?, row.get_ref(1)?.as_blob().unwrap_or_default());
        }
        Ok(())
    }

    fn visit_rows(&mut self, table: &Table, visit: &mut dyn FnMut(&[Row]) -> Result<()>) -> Result<()> {
        self.copy_out(table, visit)
    }

    fn add_rows(&mut self, table: &Table, rows: &[Row]) -> Result<()> {
        self.copy_in(table, rows)
    }

    fn clear(&mut self, table: &Table) -> Result<()> {
        if table.name == "records" {
            self.run("INSERT INTO search (search) VALUES ('delete-all')", [])?;
        }
        self.run(&format!("DELETE FROM {}", table.source("")), []).map(drop)
    }
}
