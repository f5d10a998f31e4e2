//! Erasing a record or a proposal for good.
//!
//! Invariants: the rows go in one transaction, and the store's files are scrubbed after it. What stays is a tombstone
//! with ids and no text. It keeps a view from bringing the text back, and lets the same erasure be run again.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::content::Content;
use super::copies::{Copy, Holder};
use super::record::{PROPOSAL_PREFIX, Revision};
use super::store::{Cell, Remnant, TABLES, Transaction};
use super::views::{self, Published};
use super::{
    Actor, Decision, Error, Memory, Proposal, Record, Result, Role, Scope, Time, Writing, entries, grill, read,
};
use crate::text::display::head;

const TOMBSTONES: &str = "erased";
/// Other records are searched for the start of this many wordings, the latest ones.
const WORDINGS: usize = 20;
/// In bytes. A shorter body is found in unrelated text.
const QUOTATION: std::ops::RangeInclusive<usize> = 12..=200;

/// What an erasure removes, and where the text still is.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Erasure {
    pub(crate) id: String,
    /// `None` if it was erased before. It is for the question, and no part of a report.
    #[serde(skip)]
    pub(crate) title: Option<String>,
    pub(crate) revisions: usize,
    pub(crate) proposals: Vec<String>,
    pub(crate) interviews: BTreeSet<String>,
    /// Other records, proposals and stored entries that quote it.
    pub(crate) quoted_by: BTreeSet<String>,
    pub(crate) views: Vec<Published>,
    pub(crate) copies: Vec<Holder>,
    pub(crate) remnants: Vec<Remnant>,
    /// Why the store's files could not be scrubbed.
    pub(crate) unfinished: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Tombstone {
    erased_by: String,
    erased_at: Time,
    /// When its text first came in.
    since: Time,
    /// Its own, and those of its proposals.
    ids: Vec<String>,
    /// Where it was an approved record.
    scopes: BTreeSet<Scope>,
    quoted_by: BTreeSet<String>,
}

/// What is to go.
struct Doomed {
    id: String,
    record: Option<Record>,
    history: Vec<Revision>,
    proposals: Vec<Proposal>,
}

impl Memory {
    /// What erasing `id` would remove.
    pub(crate) fn preview_erasure(&self, actor: &Actor, id: &str) -> Result<Erasure> {
        actor.require(Role::Admin)?;
        let mut store = self.store.read()?;
        match Doomed::find(&mut *store, id) {
            Err(unknown @ Error::Unknown { .. }) => {
                Ok(Erasure { id: erased_id(&mut *store, id)?.ok_or(unknown)?, ..Erasure::default() })
            }
            doomed => Ok(doomed?.summary()),
        }
    }

    /// The ids of all that was erased, so that whoever keeps notes on one can drop them.
    pub(crate) fn erased_ids(&self) -> Result<Vec<String>> {
        let tombstones = entries::starting_with::<Tombstone>(&mut *self.store.read()?, TOMBSTONES, "")?;
        Ok(tombstones.into_iter().flat_map(|(_, tombstone)| tombstone.ids).collect())
    }

    /// Takes a whole id. `others` are copies to look into besides those that the store has noted.
    pub(crate) fn erase(&self, actor: &Actor, id: &str, others: &[Copy]) -> Result<Erasure> {
        let (erasure, tombstone) = self.write(actor, Role::Admin, |writing| {
            let Some(tombstone) = entries::load::<Tombstone>(&mut *writing.store, TOMBSTONES, id)? else {
                let doomed = Doomed::find(&mut *writing.store, id)?;
                return writing.erase(&doomed);
            };
            let views = views::disown(&mut *writing.store, &tombstone.ids, &tombstone.scopes)?;
            let mut quoted_by = BTreeSet::new();
            for holder in &tombstone.quoted_by {
                if !is_erased(&mut *writing.store, holder)? {
                    quoted_by.insert(holder.clone());
                }
            }
            Ok((Erasure { id: id.to_owned(), views, quoted_by, ..Erasure::default() }, tombstone))
        })?;
        let (remnants, unfinished) = match self.store.scrub() {
            Ok(remnants) => (remnants, None),
            Err(Error::Store(cause)) => (Vec::new(), Some(cause)),
            Err(error) => return Err(error),
        };
        let copies = self.copies_holding(&tombstone.ids, tombstone.since, others)?;
        Ok(Erasure { remnants, unfinished, copies, ..erasure })
    }
}

pub(super) fn is_erased(store: &mut dyn Transaction, id: &str) -> Result<bool> {
    Ok(store.entry(TOMBSTONES, id)?.is_some())
}

/// How many erasures there have been.
pub(super) fn count(store: &mut dyn Transaction) -> Result<usize> {
    Ok(entries::starting_with::<serde::de::IgnoredAny>(store, TOMBSTONES, "")?.len())
}

/// JSON text in lower case, with one space for each run of spaces and line ends.
fn flattened(json: &str) -> String {
    json.replace("\\n", " ").replace("\\t", " ").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The erased id that starts with `start`.
fn erased_id(store: &mut dyn Transaction, start: &str) -> Result<Option<String>> {
    let start = start.trim().to_lowercase();
    if is_erased(store, &start)? {
        return Ok(Some(start));
    }
    Ok(entries::starting_with::<Tombstone>(store, TOMBSTONES, &start)?.pop().map(|(id, _)| id))
}

/// Calls `visit` with the texts of each row of a table, in the order of its columns.
fn visit_texts(store: &mut dyn Transaction, table: &str, mut visit: impl FnMut(&[&str]) -> Result<()>) -> Result<()> {
    TABLES.iter().filter(|known| known.name == table).try_for_each(|table| {
        store.visit_rows(table, &mut |rows| {
            rows.iter().try_for_each(|row| visit(&row.iter().filter_map(Cell::text).collect::<Vec<_>>()))
        })
    })
}

/// The values of a table whose JSON is `wanted`.
fn rows_where<T: serde::de::DeserializeOwned>(
    store: &mut dyn Transaction,
    table: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<T>> {
    let mut found = Vec::new();
    visit_texts(store, table, |texts| {
        found.extend(texts.last().filter(|data| is_wanted(data)).map(|data| serde_json::from_str(data)).transpose()?);
        Ok(())
    })?;
    Ok(found)
}

impl Doomed {
    fn find(store: &mut dyn Transaction, id: &str) -> Result<Self> {
        if id.trim().to_lowercase().starts_with(PROPOSAL_PREFIX) {
            let proposal = read::proposal(store, id)?;
            if let (Decision::Accepted, Some(record)) = (proposal.status, &proposal.record_id) {
                let id = &proposal.id;
                return Err(Error::invalid(format_args!("{id} was accepted, so its text is in {record}: erase that")));
            }
            return Ok(Self { id: proposal.id.clone(), record: None, history: Vec::new(), proposals: vec![proposal] });
        }
        let record = read::record(store, id)?;
        let history = store.revisions(&record.id)?;
        let wording = |content: &Content| (content.scope.clone(), content.fingerprint());
        let wordings: BTreeSet<_> = history.iter().map(|revision| wording(&revision.record.content)).collect();
        let mut proposals: Vec<Proposal> = rows_where(store, "proposals", |_| true)?;
        proposals.retain(|proposal| match &proposal.record_id {
            Some(id) => *id == record.id,
            None => wordings.contains(&wording(&proposal.content)),
        });
        Ok(Self { id: record.id.clone(), record: Some(record), history, proposals })
    }

    /// The record's first, and the latest first.
    fn contents(&self) -> impl Iterator<Item = &Content> {
        let revised = self.history.iter().rev().map(|revision| &revision.record.content);
        revised.chain(self.proposals.iter().rev().map(|proposal| &proposal.content))
    }

    fn summary(&self) -> Erasure {
        let evidence = self.contents().flat_map(|content| &content.evidence).map(String::as_str);
        let sessions = self.history.iter().filter_map(|revision| revision.record.session.as_deref());
        Erasure {
            id: self.id.clone(),
            title: self.contents().next().map(|content| content.title.clone()),
            revisions: self.history.len(),
            proposals: self.proposals.iter().map(|proposal| proposal.id.clone()).collect(),
            interviews: evidence.chain(sessions).filter_map(grill::key_in).map(str::to_owned).collect(),
            ..Erasure::default()
        }
    }

    fn tombstone(&self, actor: &Actor, now: Time) -> Tombstone {
        let records = self.history.iter().map(|revision| &revision.record);
        let proposed = self.proposals.iter().map(|proposal| proposal.created_at);
        let ids = self.record.iter().map(|record| &record.id).chain(self.proposals.iter().map(|it| &it.id));
        Tombstone {
            erased_by: actor.name().to_owned(),
            erased_at: now,
            since: records.clone().map(|record| record.created_at).chain(proposed).min().unwrap_or(now),
            ids: ids.cloned().collect(),
            scopes: records.filter(|it| !it.is_short_term()).map(|record| record.content.scope.clone()).collect(),
            quoted_by: BTreeSet::new(),
        }
    }

    /// The starts of its bodies, as they stand in JSON.
    fn quotations(&self) -> Result<Vec<String>> {
        let starts = self.contents().map(|content| head(&content.body, *QUOTATION.end()).trim_end_matches(['.', '!']));
        let starts: indexmap::IndexSet<_> = starts.filter(|start| QUOTATION.contains(&start.len())).collect();
        let unquoted = |json: String| json[1..json.len() - 1].to_owned();
        starts.iter().take(WORDINGS).map(|start| Ok(unquoted(serde_json::to_string(start)?))).collect()
    }
}

impl Writing<'_> {
    fn erase(&mut self, doomed: &Doomed) -> Result<(Erasure, Tombstone)> {
        let (erasure, mut tombstone) = (doomed.summary(), doomed.tombstone(self.actor, self.now));
        doomed.record.iter().try_for_each(|record| self.store.remove_record(record))?;
        doomed.proposals.iter().try_for_each(|proposal| self.store.remove_proposal(&proposal.id))?;
        erasure.interviews.iter().try_for_each(|key| self.drop_interview(key))?;
        self.blank_reasons(&doomed.id)?;
        self.blank_receipts(&tombstone.ids)?;
        self.forget_sightings(&tombstone.ids)?;
        let views = views::disown(&mut *self.store, &tombstone.ids, &tombstone.scopes)?;

        // What else came of an interview repeats its answers.
        let mut marks = doomed.quotations()?;
        marks.extend(erasure.interviews.iter().cloned());
        tombstone.quoted_by = self.holders_of(&marks)?;
        entries::save(&mut *self.store, TOMBSTONES, &doomed.id, &tombstone)?;
        Ok((Erasure { quoted_by: tombstone.quoted_by.clone(), views, ..erasure }, tombstone))
    }

    /// A reason that names a record may quote it, as one for merging does.
    fn blank_reasons(&mut self, id: &str) -> Result<()> {
        let blank = |reason: &mut Option<String>| {
            if reason.as_ref().is_some_and(|reason| reason.contains(id)) {
                *reason = Some(format!("It was about {id}, which is erased."));
            }
        };
        for mut proposal in rows_where::<Proposal>(&mut *self.store, "proposals", |data| data.contains(id))? {
            blank(&mut proposal.reason);
            blank(&mut proposal.note);
            self.store.put_proposal(&proposal)?;
        }
        for mut revision in rows_where::<Revision>(&mut *self.store, "revisions", |data| data.contains(id))? {
            blank(&mut revision.reason);
            self.store.replace_revision(&revision)?;
        }
        Ok(())
    }

    /// The records, proposals and entries that hold any of these texts, in any letter case and however they are wrapped.
    fn holders_of(&mut self, marks: &[String]) -> Result<BTreeSet<String>> {
        let marks: Vec<_> = marks.iter().map(|mark| flattened(mark)).collect();
        let is_marked = |data: String| marks.iter().any(|mark| data.contains(mark));
        let mut holders = BTreeSet::new();
        for table in ["revisions", "proposals", "entries"] {
            visit_texts(&mut *self.store, table, |texts| {
                match texts {
                    [.., data] if !is_marked(flattened(data)) => false,
                    [space, ..] if table == "entries" => holders.insert(format!("a stored {space}")),
                    [id, ..] => holders.insert((*id).to_owned()),
                    [] => false,
                };
                Ok(())
            })?;
        }
        Ok(holders)
    }
}
