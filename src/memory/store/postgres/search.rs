//! Full-text search. Every match is scored, from the postings alone; only the best records are read.

use super::Session;
use super::postings::Posting;
use super::queries::{FILTER, filtered, number};
use crate::memory::Result;
use crate::memory::search::{rarity, relevance};
use crate::memory::store::{Candidates, Filter, Matches, Position};

/// How many times more of the best are tried against a filter before all that pass it are listed.
const SPARE: usize = 4;

/// The score of the record at each position; 0 where it does not match.
struct Scores(Vec<f64>);

impl Scores {
    /// From the postings of each term.
    fn new(lists: &[Vec<Posting>], total: usize) -> Self {
        let lengths: i64 = lists.iter().flatten().map(|posting| i64::from(posting.length)).sum();
        let usual_length = lengths as f64 / lists.iter().map(Vec::len).sum::<usize>() as f64;
        let mut scores = vec![0.0; total + 1];
        for list in lists {
            let rarity = rarity(list.len(), total);
            for Posting { position, repeats, length } in list {
                if let Some(score) = scores.get_mut(*position as usize) {
                    *score += rarity * relevance(f64::from(*repeats), f64::from(*length) / usual_length);
                }
            }
        }
        Self(scores)
    }

    /// The best matches among these positions, and the newer of equals, first.
    fn best(&self, among: impl Iterator<Item = Position>, limit: usize) -> Vec<Position> {
        let scored = among.filter_map(|position| Some((*self.0.get(position as usize)?, position)));
        let mut matches: Vec<_> = scored.filter(|(score, _)| *score > 0.0).collect();
        let order =
            |(a, earlier): &(f64, Position), (b, later): &(f64, Position)| b.total_cmp(a).then(later.cmp(earlier));
        if matches.len() > limit {
            matches.select_nth_unstable_by(limit, order);
            matches.truncate(limit);
        }
        matches.sort_unstable_by(order);
        matches.into_iter().map(|(_, position)| position).collect()
    }
}

impl Session<'_> {
    pub(super) fn search(&mut self, terms: &[String], filter: &Filter, limit: usize) -> Result<Matches> {
        self.write_postings()?;
        let total = self.count("SELECT coalesce(max(position), 0) FROM zyra_records", &[])?;
        let lists = self.postings_of(terms)?;
        let scores = Scores::new(&lists, total);
        let best = scores.best(1..=number(total), SPARE * limit);
        let mut candidates = self.candidates(&best, filter, limit)?;
        if candidates.len() < limit && best.len() == SPARE * limit {
            let best = scores.best(self.positions(filter)?.into_iter(), limit);
            candidates = self.candidates(&best, filter, limit)?;
        }
        Ok(Matches { candidates, frequencies: lists.iter().map(Vec::len).collect(), total })
    }

    /// A list for each term.
    fn postings_of(&mut self, terms: &[String]) -> Result<Vec<Vec<Posting>>> {
        // The offset keeps the planner, which has no statistics of terms, to one look-up for each.
        let sql = "SELECT place - 1, block, postings FROM unnest($1::text[]) WITH ORDINALITY AS asked (term, place),
                   LATERAL (SELECT block, postings FROM zyra_postings WHERE term = asked.term OFFSET 0) AS held";
        let mut lists = vec![Vec::new(); terms.len()];
        for row in self.connection().query(sql, &[&terms])? {
            lists[row.try_get::<_, i64>(0)? as usize].extend(Posting::all_in(row.try_get(1)?, row.try_get(2)?));
        }
        Ok(lists)
    }

    /// The first of `best` that pass the filter.
    fn candidates(&mut self, best: &[Position], filter: &Filter, limit: usize) -> Result<Candidates> {
        let sql = format!(
            "SELECT position, data, terms FROM unnest($6::bigint[]) WITH ORDINALITY AS best (position, place),
             LATERAL (SELECT data, terms FROM zyra_records WHERE position = best.position AND {FILTER} OFFSET 0) AS found
             ORDER BY place LIMIT $7"
        );
        let rows = filtered(filter, &[&best, &number(limit)], |values| self.connection().query(&sql, values))?;
        rows.iter().map(|row| Ok((row.try_get(0)?, serde_json::from_str(row.try_get(1)?)?, row.try_get(2)?))).collect()
    }

    /// Of all records that pass the filter.
    fn positions(&mut self, filter: &Filter) -> Result<Vec<Position>> {
        let sql = format!("SELECT ARRAY (SELECT position FROM zyra_records WHERE {FILTER})");
        let mut rows = filtered(filter, &[], |values| self.connection().query(&sql, values))?;
        Ok(rows.pop().map(|row| row.try_get(0)).transpose()?.unwrap_or_default())
    }
}
