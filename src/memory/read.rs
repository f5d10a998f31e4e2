//! Looking at records, scopes and the store.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::record::{PROPOSAL_PREFIX, RECORD_PREFIX, Revision};
use super::store::{Filter, Transaction};
use super::{
    Actor, Decision, Error, Kind, Lifetime, Memory, Proposal, Record, Result, Review, Role, Scope, State, content,
};

const PAGE_LIMIT: usize = 1_000;
pub(super) const DEFAULT_PAGE: usize = 50;
const SHORTEST_ID: usize = 4;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Listing {
    pub(crate) status: State,
    pub(crate) scope: Option<String>,
    pub(crate) kind: Option<Kind>,
    pub(crate) offset: usize,
    pub(crate) limit: Option<usize>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Page<T> {
    pub(crate) results: Vec<T>,
    pub(crate) total: usize,
    pub(crate) offset: usize,
}

/// Whatever an id names.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Item {
    Record {
        #[serde(flatten)]
        record: Box<Record>,
        /// False if the title is only the start of the body.
        has_title: bool,
        /// Oldest first.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        history: Vec<Revision>,
    },
    Proposal(Box<Review>),
}

#[derive(Debug, Serialize)]
pub(crate) struct Scopes {
    pub(crate) scopes: Vec<ScopeEntry>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ScopeEntry {
    pub(crate) scope: Scope,
    pub(crate) label: Option<String>,
    /// The active ones.
    pub(crate) records: usize,
    /// Whether its records enter the caller's context unasked.
    pub(crate) applies: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Status {
    pub(crate) store: &'static str,
    pub(crate) location: String,
    pub(crate) approved: usize,
    pub(crate) short_term: usize,
    pub(crate) expired: usize,
    pub(crate) archived: usize,
    pub(crate) pending: usize,
    pub(crate) rejected: usize,
    pub(crate) default_scope: Scope,
    pub(crate) embedding_model: Option<String>,
}

impl Memory {
    /// Newest first.
    pub(crate) fn list(&self, listing: &Listing) -> Result<Page<Record>> {
        let mut store = self.store.read()?;
        let scopes = self.known_scopes(&mut *store, listing.scope.as_slice())?;
        let filter = Filter { state: listing.status, scopes, kind: listing.kind, ..Filter::active(self.now()) };
        let records = store.records(&filter, listing.offset, limit(listing.limit.unwrap_or(DEFAULT_PAGE))?)?;
        let results = records.into_iter().map(|record| record.at(filter.now)).collect();
        Ok(Page { results, total: store.count_records(&filter)?, offset: listing.offset })
    }

    /// Every approved, active record, oldest first.
    pub(crate) fn export(&self, scope: Option<String>) -> Result<Vec<Record>> {
        let mut store = self.store.read()?;
        let scopes = self.known_scopes(&mut *store, scope.as_slice())?;
        let filter = Filter { scopes, lifetime: Some(Lifetime::LongTerm), ..Filter::active(self.now()) };
        Ok(store.records(&filter, 0, usize::MAX)?.into_iter().rev().collect())
    }

    pub(crate) fn get(&self, id: &str, with_history: bool) -> Result<Item> {
        if id.trim().to_lowercase().starts_with(PROPOSAL_PREFIX) {
            return Ok(Item::Proposal(Box::new(self.review(id)?)));
        }
        let mut store = self.store.read()?;
        let record = Box::new(record(&mut *store, id)?.at(self.now()));
        let history = if with_history { store.revisions(&record.id)? } else { Vec::new() };
        Ok(Item::Record { has_title: record.content.has_title(), history, record })
    }

    pub(crate) fn scopes(&self) -> Result<Scopes> {
        let mut store = self.store.read()?;
        let stored = store.scopes()?;
        let entries = self.all_scopes(&mut *store)?.into_iter().map(|scope| {
            let filter = Filter { scopes: vec![scope.clone()], ..Filter::active(self.now()) };
            let label = stored.get(&scope).cloned().flatten();
            Ok(ScopeEntry { label, records: store.count_records(&filter)?, applies: self.applies(&scope), scope })
        });
        Ok(Scopes { scopes: entries.collect::<Result<_>>()? })
    }

    /// Creates a scope, or gives one a new label.
    pub(crate) fn add_scope(&self, actor: &Actor, scope: &str, label: Option<&str>) -> Result<Scope> {
        self.write(actor, Role::Admin, |writing| {
            let scope = self.scope(scope)?;
            writing.store.put_scope(&scope, content::note("label", label)?.as_deref())?;
            Ok(scope)
        })
    }

    pub(crate) fn status(&self) -> Result<Status> {
        let mut store = self.store.read()?;
        let mut count =
            |state, lifetime| store.count_records(&Filter { state, lifetime, ..Filter::active(self.now()) });
        Ok(Status {
            store: self.store.name(),
            location: self.store.location(),
            approved: count(State::Active, Some(Lifetime::LongTerm))?,
            short_term: count(State::Active, Some(Lifetime::ShortTerm))?,
            expired: count(State::Expired, None)?,
            archived: count(State::Archived, None)?,
            pending: store.count_proposals(Decision::Pending)?,
            rejected: store.count_proposals(Decision::Rejected)?,
            default_scope: self.default_scope(Kind::default()),
            embedding_model: self.settings.embedder.as_ref().map(|embedder| embedder.model.clone()),
        })
    }

    /// Writes a consistent snapshot to a file that does not exist yet.
    pub(crate) fn backup(&self, path: &Path) -> Result<()> {
        self.store.backup(path)
    }

    fn all_scopes(&self, store: &mut dyn Transaction) -> Result<BTreeSet<Scope>> {
        let given = [Scope::organization(), Scope::user()].into_iter().chain(self.settings.repository.clone());
        Ok(store.scopes()?.into_keys().chain(given).collect())
    }

    pub(super) fn scopes_that_apply(&self, store: &mut dyn Transaction) -> Result<Vec<Scope>> {
        Ok(self.all_scopes(store)?.into_iter().filter(|scope| self.applies(scope)).collect())
    }

    /// A slip in a scope's name would otherwise read as "nothing is known".
    pub(super) fn known_scopes(&self, store: &mut dyn Transaction, names: &[String]) -> Result<Vec<Scope>> {
        let all = if names.is_empty() { BTreeSet::new() } else { self.all_scopes(store)? };
        let known = |name: &String| all.get(&self.scope(name)?).cloned().ok_or_else(|| Error::unknown("scope", name));
        names.iter().map(known).collect()
    }
}

pub(super) fn limit(asked: usize) -> Result<usize> {
    if (1..=PAGE_LIMIT).contains(&asked) {
        return Ok(asked);
    }
    Err(Error::invalid(format_args!("the limit must be from 1 to {PAGE_LIMIT}")))
}

pub(super) fn record(store: &mut dyn Transaction, id: &str) -> Result<Record> {
    only("record", RECORD_PREFIX, id, |start| store.records_by_id(start))
}

pub(super) fn proposal(store: &mut dyn Transaction, id: &str) -> Result<Proposal> {
    only("proposal", PROPOSAL_PREFIX, id, |start| store.proposals_by_id(start))
}

/// The one thing whose id starts with `id`.
fn only<T>(what: &'static str, prefix: &str, id: &str, find: impl FnOnce(&str) -> Result<Vec<T>>) -> Result<T> {
    let start = id.trim().to_lowercase();
    let is_id = |digits: &str| digits.len() >= SHORTEST_ID && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !start.strip_prefix(prefix).is_some_and(is_id) {
        let id = crate::text::display::shorten(id, 40);
        return Err(Error::invalid(format_args!(
            "`{id}` is not the id of a {what}, which is {prefix} and at least {SHORTEST_ID} of its digits"
        )));
    }
    let mut found = find(&start)?;
    if found.len() > 1 {
        return Err(Error::invalid(format_args!("more than one {what} starts with `{start}`: give more of the id")));
    }
    found.pop().ok_or_else(|| Error::unknown(what, id))
}
