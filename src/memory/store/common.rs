//! The queries that read the same in every store.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::{Cell, Row, Transaction};
use crate::memory::record::Revision;
use crate::memory::{Decision, Job, Proposal, Record, Result, Scope, State};

/// A parameter of a statement. A null has a type too, since PostgreSQL asks for it.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Integer(Option<i64>),
    Text(Option<&'a str>),
    Bytes(&'a [u8]),
}

fn text(text: &str) -> Value<'_> {
    Value::Text(Some(text))
}

fn number(number: impl TryInto<i64>) -> Value<'static> {
    Value::Integer(Some(number.try_into().unwrap_or(i64::MAX)))
}

fn text_in(row: &Row, column: usize) -> Option<&str> {
    row.get(column).and_then(Cell::text)
}

impl dyn Transaction + '_ {
    fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<()> {
        self.statement(sql, values).map(drop)
    }

    /// The JSON in the first column of each row.
    fn parsed<T: DeserializeOwned>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        let rows = self.statement(sql, values)?;
        rows.iter().map(|row| Ok(serde_json::from_str(text_in(row, 0).unwrap_or_default())?)).collect()
    }

    fn counted(&mut self, sql: &str, values: &[Value<'_>]) -> Result<usize> {
        let count = self.statement(sql, values)?.iter().flatten().find_map(Cell::integer);
        Ok(usize::try_from(count.unwrap_or_default()).unwrap_or_default())
    }

    /// Up to two whose id starts with `start`.
    pub(crate) fn records_by_id(&mut self, start: &str) -> Result<Vec<Record>> {
        self.parsed("SELECT data FROM zyra_records WHERE id BETWEEN $1 AND $1 || '~' LIMIT 2", &[text(start)])
    }

    /// With its revisions, its vector and its terms.
    pub(crate) fn remove_record(&mut self, record: &Record) -> Result<()> {
        // An archived record is in no index.
        self.put_record(&Record { status: State::Archived, ..record.clone() })?;
        let removals = [
            "DELETE FROM zyra_vectors WHERE position = (SELECT position FROM zyra_records WHERE id = $1)",
            "DELETE FROM zyra_revisions WHERE record = $1",
            "DELETE FROM zyra_records WHERE id = $1",
        ];
        removals.iter().try_for_each(|sql| self.execute(sql, &[text(&record.id)]))
    }

    pub(crate) fn add_revision(&mut self, revision: &Revision) -> Result<()> {
        self.write_revision("INSERT INTO zyra_revisions VALUES ($1, $2, $3)", revision)
    }

    pub(crate) fn replace_revision(&mut self, revision: &Revision) -> Result<()> {
        self.write_revision("UPDATE zyra_revisions SET data = $3 WHERE record = $1 AND revision = $2", revision)
    }

    fn write_revision(&mut self, sql: &str, revision: &Revision) -> Result<()> {
        let (record, data) = (&revision.record, serde_json::to_string(revision)?);
        self.execute(sql, &[text(&record.id), number(record.revision), text(&data)])
    }

    /// Oldest first.
    pub(crate) fn revisions(&mut self, id: &str) -> Result<Vec<Revision>> {
        self.parsed("SELECT data FROM zyra_revisions WHERE record = $1 ORDER BY revision", &[text(id)])
    }

    pub(crate) fn put_proposal(&mut self, proposal: &Proposal) -> Result<()> {
        let sql = "INSERT INTO zyra_proposals
                   VALUES ((SELECT coalesce(max(position), 0) + 1 FROM zyra_proposals), $1, $2, $3, $4, $5)
                   ON CONFLICT (id) DO UPDATE SET status = $2, data = $5";
        let (status, data) = (proposal.status.to_string(), serde_json::to_string(proposal)?);
        let columns = [&proposal.id, &status, proposal.content.scope.as_str(), &proposal.fingerprint(), &data];
        self.execute(sql, &columns.map(text))
    }

    /// Up to two whose id starts with `start`.
    pub(crate) fn proposals_by_id(&mut self, start: &str) -> Result<Vec<Proposal>> {
        self.parsed("SELECT data FROM zyra_proposals WHERE id BETWEEN $1 AND $1 || '~' LIMIT 2", &[text(start)])
    }

    /// Oldest first.
    pub(crate) fn proposals(&mut self, status: Decision, offset: usize, limit: usize) -> Result<Vec<Proposal>> {
        let sql = "SELECT data FROM zyra_proposals WHERE status = $1 ORDER BY position LIMIT $2 OFFSET $3";
        self.parsed(sql, &[text(&status.to_string()), number(limit), number(offset)])
    }

    pub(crate) fn count_proposals(&mut self, status: Decision) -> Result<usize> {
        self.counted("SELECT count(*) FROM zyra_proposals WHERE status = $1", &[text(&status.to_string())])
    }

    pub(crate) fn remove_proposal(&mut self, id: &str) -> Result<()> {
        self.execute("DELETE FROM zyra_proposals WHERE id = $1", &[text(id)])
    }

    /// Without a label, an existing scope keeps its own.
    pub(crate) fn put_scope(&mut self, scope: &Scope, label: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO zyra_scopes VALUES ($1, $2)
                   ON CONFLICT (scope) DO UPDATE SET label = coalesce($2, zyra_scopes.label)";
        self.execute(sql, &[text(scope.as_str()), Value::Text(label)])
    }

    pub(crate) fn scopes(&mut self) -> Result<BTreeMap<Scope, Option<String>>> {
        let rows = self.statement("SELECT scope, label FROM zyra_scopes", &[])?;
        let labelled = |row: &Row| Some((Scope::stored(text_in(row, 0)?), text_in(row, 1).map(str::to_owned)));
        Ok(rows.iter().filter_map(labelled).collect())
    }

    /// Small values that need no table of their own. A key is up to 2,000 bytes, and none of the text holds a NUL.
    pub(crate) fn entry(&mut self, space: &str, key: &str) -> Result<Option<String>> {
        let sql = "SELECT value FROM zyra_entries WHERE space = $1 AND key = $2";
        Ok(self.statement(sql, &[space, key].map(text))?.first().and_then(|row| text_in(row, 0)).map(str::to_owned))
    }

    pub(crate) fn put_entry(&mut self, space: &str, key: &str, value: &str) -> Result<()> {
        let sql = "INSERT INTO zyra_entries VALUES ($1, $2, $3) ON CONFLICT (space, key) DO UPDATE SET value = $3";
        self.execute(sql, &[space, key, value].map(text))
    }

    /// Keys and values in the byte order of the keys, from the first one past `after`.
    pub(crate) fn entries(&mut self, space: &str, after: Option<&str>, limit: usize) -> Result<Vec<(String, String)>> {
        let sql = "SELECT key, value FROM zyra_entries
                   WHERE space = $1 AND key >= coalesce($2, '') AND key IS DISTINCT FROM $2 ORDER BY key LIMIT $3";
        let rows = self.statement(sql, &[text(space), Value::Text(after), number(limit)])?;
        Ok(rows.iter().filter_map(|row| Some((text_in(row, 0)?.to_owned(), text_in(row, 1)?.to_owned()))).collect())
    }

    pub(crate) fn remove_entry(&mut self, space: &str, key: &str) -> Result<()> {
        self.execute("DELETE FROM zyra_entries WHERE space = $1 AND key = $2", &[space, key].map(text))
    }

    /// The failed ones first, then the soonest.
    pub(crate) fn jobs(&mut self, offset: usize, limit: usize) -> Result<Vec<Job>> {
        let sql = "SELECT data FROM zyra_jobs ORDER BY due_at NULLS FIRST, kind, key LIMIT $1 OFFSET $2";
        self.parsed(sql, &[limit, offset].map(number))
    }

    pub(crate) fn count_jobs(&mut self) -> Result<usize> {
        self.counted("SELECT count(*) FROM zyra_jobs", &[])
    }

    pub(crate) fn put_job(&mut self, job: &Job) -> Result<()> {
        let sql = "INSERT INTO zyra_jobs VALUES ($1, $2, $3, $4)
                   ON CONFLICT (kind, key) DO UPDATE SET due_at = $3, data = $4";
        let data = serde_json::to_string(job)?;
        self.execute(sql, &[text(&job.kind), text(&job.key), Value::Integer(job.claimable_at()), text(&data)])
    }

    pub(crate) fn remove_job(&mut self, kind: &str, key: &str) -> Result<()> {
        self.execute("DELETE FROM zyra_jobs WHERE kind = $1 AND key = $2", &[kind, key].map(text))
    }

    /// Does nothing if the record has moved past this revision.
    pub(crate) fn put_vector(&mut self, record: &Record, model: &str, vector: &[u8]) -> Result<()> {
        let sql = "INSERT INTO zyra_vectors SELECT position, $3, $4 FROM zyra_records WHERE id = $1 AND revision = $2
                   ON CONFLICT (position) DO UPDATE SET model = $3, vector = $4";
        self.execute(sql, &[text(&record.id), number(record.revision), text(model), Value::Bytes(vector)])
    }
}
