//! Records, their revisions, and proposals. Their JSON is both what stores keep and what callers get.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::content::Content;
use super::{Error, Result, Time};

pub(super) const RECORD_PREFIX: &str = "m-";
pub(super) const PROPOSAL_PREFIX: &str = "p-";

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Record {
    pub(crate) id: String,
    #[serde(flatten)]
    pub(crate) content: Content,
    pub(crate) status: State,
    pub(crate) lifetime: Lifetime,
    pub(crate) expires_at: Option<Time>,
    /// The session whose checkpoint this is.
    pub(crate) session: Option<String>,
    /// Counts from 1.
    pub(crate) revision: u32,
    pub(crate) author: String,
    pub(crate) created_at: Time,
    pub(crate) updated_at: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum State {
    #[default]
    Active,
    Archived,
    // Never stored: it is how an active record reads after its time.
    Expired,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Lifetime {
    #[default]
    LongTerm,
    ShortTerm,
}

/// A record as one action left it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Revision {
    pub(crate) action: Action,
    pub(crate) actor: String,
    pub(crate) reason: Option<String>,
    /// The proposal that was accepted.
    pub(crate) proposal: Option<String>,
    pub(crate) record: Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Action {
    Create,
    Change,
    Promote,
    Archive,
    Restore,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Proposal {
    pub(crate) id: String,
    pub(crate) action: Action,
    #[serde(flatten)]
    pub(crate) content: Content,
    pub(crate) status: Decision,
    /// The record that it is about; for a new one, once accepted.
    pub(crate) record_id: Option<String>,
    /// The revision that its author saw.
    pub(crate) base_revision: Option<u32>,
    pub(crate) reason: Option<String>,
    pub(crate) author: String,
    pub(crate) created_at: Time,
    pub(crate) decided_by: Option<String>,
    pub(crate) decided_at: Option<Time>,
    /// Why it was rejected or withdrawn.
    pub(crate) note: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Decision {
    #[default]
    Pending,
    Accepted,
    Rejected,
    // Its author took it back. Nobody turned it down, so it may be proposed again.
    Withdrawn,
}

/// What a write did, and to what.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Outcome {
    pub(crate) outcome: Effect,
    /// The proposal's, while there is one to look at; else the record's.
    pub(crate) id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) record: Option<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) proposal: Option<Proposal>,
    /// The request held a secret, so the stored text differs from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) masked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Effect {
    Created,
    Updated,
    Proposed,
    /// It is known or proposed already.
    Unchanged,
    /// A person has rejected it, now or before.
    Rejected,
    /// A person has archived it, now or before.
    Archived,
}

impl Record {
    /// With the status that it has at `now`.
    pub(super) fn at(mut self, now: Time) -> Self {
        if self.status == State::Active && self.expires_at.is_some_and(|end| end <= now) {
            self.status = State::Expired;
        }
        self
    }

    pub(super) fn expect(&self, revision: Option<u32>) -> Result<()> {
        match revision {
            Some(expected) if expected != self.revision => {
                Err(Error::Stale { id: self.id.clone(), expected, current: self.revision })
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn is_short_term(&self) -> bool {
        self.lifetime == Lifetime::ShortTerm
    }
}

impl Proposal {
    /// Equal for proposals that ask for the same. One that brings a fact in has the fingerprint of that fact.
    pub(super) fn fingerprint(&self) -> String {
        match self.action {
            Action::Create | Action::Promote => self.content.fingerprint(),
            _ => {
                let record = self.record_id.as_deref().unwrap_or_default();
                format!("{}-{record}-{}", self.action, crate::sys::files::digest(self.content.outline()))
            }
        }
    }
}

impl Outcome {
    pub(super) fn of_record(outcome: Effect, record: Record) -> Self {
        Self { outcome, id: record.id.clone(), record: Some(record), proposal: None, masked: false }
    }

    pub(super) fn of_proposal(outcome: Effect, proposal: Proposal) -> Self {
        Self { outcome, id: proposal.id.clone(), record: None, proposal: Some(proposal), masked: false }
    }
}

pub(super) fn new_id(prefix: &str) -> String {
    // The halves of a UUID fix different bits, so together they give 64 random ones.
    let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
    format!("{prefix}{:016x}", high ^ low)
}
