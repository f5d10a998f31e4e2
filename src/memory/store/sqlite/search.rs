//! Full-text search with FTS5.

use rusqlite::{Params, params};

use super::queries::{FILTER, filtered, number};
use super::{Lease, shortlist};
use crate::memory::Result;
use crate::memory::store::{Candidates, Filter, Matches, Position};

impl Lease<'_> {
    pub(super) fn search(&self, terms: &[String], filter: &Filter, limit: usize) -> Result<Matches> {
        // A term is letters and digits only, so between quotes it is never syntax.
        let quoted: Vec<_> = terms.iter().map(|term| format!("\"{term}\"")).collect();
        let frequency = |term| self.count("SELECT count(*) FROM search WHERE search MATCH ?1", [term]);
        let frequencies: Vec<_> = quoted.iter().map(frequency).collect::<Result<_>>()?;
        let total = self.count("SELECT coalesce(max(position), 0) FROM records", [])?;
        let any = quoted.join(" OR ");
        if frequencies.iter().sum::<usize>() <= limit {
            let sql = format!(
                "SELECT position, data, records.terms FROM search CROSS JOIN records ON position = search.rowid
                 WHERE search MATCH ?6 AND {FILTER}"
            );
            return Ok(Matches {
                candidates: self.candidates(&sql, filtered(filter, [any.into()])?)?,
                frequencies,
                total,
            });
        }
        let candidates = shortlist::candidates(&frequencies, total, limit, |list, after| {
            self.best(&any, list.map(|list| list.query(&quoted)), after, filter, limit)
        })?;
        Ok(Matches { candidates, frequencies, total })
    }

    fn best(
        &self,
        any: &str,
        shortlist: Option<String>,
        after: Position,
        filter: &Filter,
        limit: usize,
    ) -> Result<Candidates> {
        // The plus keeps FTS5 from starting its query again for each row of the shortlist.
        let listed =
            |at| format!("(?{at} IS NULL OR +search.rowid IN (SELECT rowid FROM search WHERE search MATCH ?{at}))");
        let load = |best: &[Position]| {
            let sql = format!(
                "SELECT position, data, terms FROM json_each(?6) AS best CROSS JOIN records ON position = best.value
                 WHERE {FILTER} LIMIT ?7"
            );
            self.candidates(&sql, filtered(filter, [serde_json::to_string(best)?.into(), number(limit)])?)
        };
        // Looking up every match costs as much as ranking it, so first try filtering only the best.
        let sql = format!(
            "SELECT rowid FROM search WHERE search MATCH ?1 AND rowid > ?4 AND {}
             ORDER BY bm25(search), rowid DESC LIMIT ?3",
            listed(2)
        );
        let best = self.positions(&sql, params![any, shortlist, number(4 * limit), after])?;
        let kept = load(&best)?;
        if kept.len() == limit || best.len() < 4 * limit {
            return Ok(kept);
        }
        let sql = format!(
            "SELECT position FROM search CROSS JOIN records ON position = search.rowid
             WHERE search MATCH ?6 AND search.rowid > ?9 AND {} AND {FILTER}
             ORDER BY bm25(search), position DESC LIMIT ?8",
            listed(7)
        );
        load(&self.positions(
            &sql,
            filtered(filter, [any.to_owned().into(), shortlist.into(), number(limit), after.into()])?,
        )?)
    }

    fn candidates(&self, sql: &str, parameters: impl Params) -> Result<Candidates> {
        let mut statement = self.prepare_cached(sql)?;
        let rows = statement.query_map(parameters, |row| Ok((row.get(0)?, row.get::<_, String>(1)?, row.get(2)?)))?;
        rows.map(|row| {
            let (position, data, terms) = row?;
            Ok((position, serde_json::from_str(&data)?, terms))
        })
        .collect()
    }

    /// Brings the index in line with a change of a record's terms.
    pub(super) fn index(&self, position: Position, old: Option<&str>, new: Option<&str>) -> Result<()> {
        if let Some(old) = old {
            self.run("INSERT INTO search (search, rowid, terms) VALUES ('delete', ?1, ?2)", params![position, old])?;
        }
        if let Some(new) = new {
            self.run("INSERT INTO search (rowid, terms) VALUES (?1, ?2)", params![position, new])?;
        }
        Ok(())
    }
}
