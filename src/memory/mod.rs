//! Reviewed memory for people and agents.
//!
//! Invariants: only an admin's call makes, changes or archives a durable record. Every rule is in [`Memory`] and none
//! in a store, so all stores behave alike. A call is one transaction. Text is masked before it is stored.

mod actor;
mod capture;
mod change;
#[cfg(test)]
mod conformance;
mod content;
mod copies;
mod discover;
mod entries;
mod erase;
mod error;
pub(crate) mod exchange;
mod extract;
mod gather;
mod grill;
mod jobs;
mod migrate;
mod overview;
mod policy;
mod read;
mod receipts;
mod record;
mod review;
mod scope;
mod search;
mod store;
pub(crate) mod upkeep;
pub(crate) mod views;
#[cfg(test)]
mod workflow_tests;

use std::sync::Arc;

use chrono::{DateTime, SubsecRound, Utc};

pub(crate) use self::actor::{Actor, Role};
pub(crate) use self::capture::Capture;
pub(crate) use self::change::{Change, Promotion};
pub(crate) use self::content::{Kind, holds_secret};
pub(crate) use self::copies::{Copy, CopyKind};
pub(crate) use self::erase::Erasure;
pub(crate) use self::error::{Error, Result};
pub(crate) use self::extract::Extractors;
pub(crate) use self::gather::{Event, Gathered, Progress};
pub(crate) use self::jobs::{Ended, Handlers, Job, Stage};
pub(crate) use self::migrate::migrate;
pub(crate) use self::policy::{Extraction, SavedPolicy, SourceRule, Verdict};
pub(crate) use self::read::{Item, Listing, Page, Scopes, Status};
pub(crate) use self::record::{Action, Decision, Effect, Lifetime, Outcome, Proposal, Record, State};
pub(crate) use self::review::{DiffLine, Review, Side, Sieve};
pub(crate) use self::scope::Scope;
pub(crate) use self::search::{Embedder, Found, Query, Recall, Recalled};
use self::store::Transaction;
pub(crate) use self::store::{Address, Postgres, Sqlite, Store};

type Time = DateTime<Utc>;

/// A store, seen from one place.
#[derive(Clone)]
pub(crate) struct Memory {
    store: Arc<dyn Store>,
    settings: Settings,
    clock: Arc<dyn Fn() -> Time + Send + Sync>,
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// The repository that the caller works in.
    pub(crate) repository: Option<Scope>,
    /// The age at which a record has lost half of what age can take from its score.
    pub(crate) half_life_days: Option<f64>,
    pub(crate) embedder: Option<Embedder>,
    pub(crate) extractors: Extractors,
}

/// A write in progress. Dropping it undoes it.
struct Writing<'a> {
    memory: &'a Memory,
    store: Box<dyn Transaction + 'a>,
    actor: &'a Actor,
    now: Time,
}

impl Memory {
    pub(crate) fn new(store: Arc<dyn Store>, settings: Settings) -> Self {
        Self { store, settings, clock: Arc::new(Utc::now) }
    }

    fn now(&self) -> Time {
        (self.clock)().trunc_subsecs(3)
    }

    fn write<T>(&self, actor: &Actor, role: Role, work: impl FnOnce(&mut Writing<'_>) -> Result<T>) -> Result<T> {
        actor.require(role)?;
        let mut writing = Writing { memory: self, store: self.store.write()?, actor, now: self.now() };
        let done = work(&mut writing)?;
        writing.store.commit()?;
        Ok(done)
    }
}
