//! The search index: for each term, the records that hold it, with all that a score needs.
//!
//! PostgreSQL's own index tells only which records match, so ranking by it reads every one of them. Here a row of
//! `zyra_postings` covers one term in a block of neighbouring records, and a term that all records hold is a few rows.

use std::collections::{BTreeMap, HashMap};

use super::Session;
use crate::memory::Result;
use crate::memory::store::Position;

/// The records in a block. It is part of the format.
const BLOCK: Position = 1_024;
/// An import writes its changes in portions, when this many rows wait.
const MOST_UNWRITTEN: usize = 20_000;

/// Three 16-bit numbers, high byte first: a record's place in its block, how often it holds the term, and its length.
type Stored = [u8; 6];

#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub(super) position: Position,
    pub(super) repeats: i16,
    /// The record's, in terms.
    pub(super) length: i16,
}

/// By term and block, then by position. `None` removes a posting.
pub(super) type Changes = BTreeMap<(String, i64), BTreeMap<Position, Option<Posting>>>;

impl Posting {
    pub(super) fn all_in(block: i64, bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.as_chunks().0.iter().map(move |&[a, b, c, d, e, f]: &Stored| Self {
            position: block * BLOCK + Position::from(u16::from_be_bytes([a, b])),
            repeats: i16::from_be_bytes([c, d]),
            length: i16::from_be_bytes([e, f]),
        })
    }

    fn bytes(self) -> impl Iterator<Item = u8> {
        [(self.position % BLOCK) as i16, self.repeats, self.length].into_iter().flat_map(i16::to_be_bytes)
    }
}

fn postings(position: Position, terms: Option<&str>) -> HashMap<&str, Posting> {
    let terms = terms.unwrap_or_default().split(' ').filter(|term| !term.is_empty());
    let length = i16::try_from(terms.clone().count()).unwrap_or(i16::MAX);
    let mut postings = HashMap::new();
    for term in terms {
        let posting = postings.entry(term).or_insert(Posting { position, repeats: 0, length });
        posting.repeats = posting.repeats.saturating_add(1);
    }
    postings
}

impl Session<'_> {
    /// Notes a change of a record's terms.
    pub(super) fn index(&mut self, position: Position, old: Option<&str>, new: Option<&str>) -> Result<()> {
        self.records_written += 1;
        if old == new {
            return Ok(());
        }
        let removed = postings(position, old).into_keys().map(|term| (term, None));
        let added = postings(position, new).into_iter().map(|(term, posting)| (term, Some(posting)));
        for (term, change) in removed.chain(added) {
            self.unwritten.entry((term.to_owned(), position / BLOCK)).or_default().insert(position, change);
        }
        if self.unwritten.len() >= MOST_UNWRITTEN { self.write_postings() } else { Ok(()) }
    }

    /// Reading the rows and writing them back is safe, since writes run one at a time.
    pub(super) fn write_postings(&mut self) -> Result<()> {
        let changes = std::mem::take(&mut self.unwritten);
        if changes.is_empty() {
            return Ok(());
        }
        let (terms, blocks): (Vec<_>, Vec<_>) = changes.keys().map(|(term, block)| (term.as_str(), *block)).unzip();
        let sql = "SELECT (SELECT postings FROM zyra_postings WHERE term = changed.term AND block = changed.block)
                   FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS changed (term, block, place) ORDER BY place";
        let mut merged: Vec<Vec<u8>> = Vec::new();
        for (row, ((_, block), changed)) in self.connection().query(sql, &[&terms, &blocks])?.iter().zip(&changes) {
            let old = Posting::all_in(*block, row.try_get::<_, Option<&[u8]>>(0)?.unwrap_or_default());
            let kept = old.filter(|posting| !changed.contains_key(&posting.position));
            merged.push(kept.chain(changed.values().flatten().copied()).flat_map(Posting::bytes).collect());
        }
        let sql = "INSERT INTO zyra_postings
                   SELECT * FROM unnest($1::text[], $2::bigint[], $3::bytea[]) AS changed (term, block, postings)
                   ON CONFLICT (term, block) DO UPDATE SET postings = excluded.postings";
        self.run(sql, &[&terms, &blocks, &merged])?;
        let emptied = changes.keys().zip(&merged).filter(|(_, postings)| postings.is_empty());
        let (terms, blocks): (Vec<_>, Vec<_>) = emptied.map(|((term, block), _)| (term.as_str(), *block)).unzip();
        if terms.is_empty() {
            return Ok(());
        }
        let sql = "DELETE FROM zyra_postings WHERE ctid = ANY (ARRAY (
                       SELECT (SELECT ctid FROM zyra_postings WHERE term = changed.term AND block = changed.block)
                       FROM unnest($1::text[], $2::bigint[]) AS changed (term, block)))";
        self.run(sql, &[&terms, &blocks])
    }
}
