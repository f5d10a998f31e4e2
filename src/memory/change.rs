//! Changes to records, made at once or proposed. Every one that is made leaves a revision.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::content::{self, Content};
use super::record::{self, PROPOSAL_PREFIX, RECORD_PREFIX, Revision};
use super::{
    Action, Actor, Decision, Effect, Error, Kind, Lifetime, Memory, Outcome, Proposal, Record, Result, Role, State,
    Time, Writing, read,
};

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    /// The record to correct.
    pub(crate) id: String,
    /// The revision that you read. The change is refused if the record has moved on.
    pub(crate) expected_revision: u32,
    /// The whole new body. A field that is left out stays as it is.
    pub(crate) body: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) kind: Option<Kind>,
    /// As LEVEL:KEY.
    pub(crate) scope: Option<String>,
    pub(crate) tags: Option<Vec<String>>,
    pub(crate) evidence: Option<Vec<String>>,
    /// Asks to archive the record instead, because it no longer holds.
    #[serde(default)]
    pub(crate) archive: bool,
    /// Why, for the reviewer.
    pub(crate) reason: Option<String>,
    /// Any text unique to this request. A retry with the same one changes nothing more.
    pub(crate) idempotency_key: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Promotion {
    /// The short-term record to keep for good.
    pub(crate) id: String,
    /// Refuses the promotion unless the record is at this revision.
    pub(crate) expected_revision: Option<u32>,
    /// Why, for the reviewer.
    pub(crate) reason: Option<String>,
    /// Any text unique to this request. A retry with the same one changes nothing more.
    pub(crate) idempotency_key: Option<String>,
}

/// Why a revision is made.
pub(super) struct Step {
    pub(super) action: Action,
    pub(super) reason: Option<String>,
    pub(super) proposal: Option<String>,
}

impl Step {
    pub(super) fn new(action: Action) -> Self {
        Self { action, reason: None, proposal: None }
    }
}

impl Memory {
    pub(crate) fn change(&self, actor: &Actor, change: &Change) -> Result<Outcome> {
        self.write_once(actor, change.idempotency_key.as_deref(), change, |writing| {
            let record = writing.open(&change.id, Some(change.expected_revision))?;
            let (old, new) = (record.content.clone(), change.clone());
            // A title that was made from the body follows the body, also if the caller sends it back.
            let title = match new.title {
                Some(title) if title.trim() != old.title => title,
                _ if record.content.has_title() => old.title,
                _ => String::new(),
            };
            let content = Content {
                title,
                body: new.body.unwrap_or(old.body),
                kind: new.kind.unwrap_or(old.kind),
                scope: new.scope.map_or(Ok(old.scope), |text| self.scope(&text))?,
                tags: new.tags.unwrap_or(old.tags),
                evidence: new.evidence.unwrap_or(old.evidence),
            }
            .checked()?;
            let action = match (change.archive, content == record.content) {
                (true, true) => Action::Archive,
                (true, false) => return Err(Error::invalid("ask to archive a record or to change it, not both")),
                (false, true) => return Ok(Outcome::of_record(Effect::Unchanged, record.at(writing.now))),
                (false, false) => Action::Change,
            };
            if record.session.is_some() && content.scope != record.content.scope {
                return Err(Error::invalid("a checkpoint stays in its scope until it is promoted"));
            }
            if let Some(rejected) = writing.rejection(Some(&record.content), &content)? {
                return Ok(rejected);
            }
            writing.refuse_copy(&record, &content)?;
            writing.submit(action, content, Some(record), change.reason.as_deref())
        })
    }

    /// Makes a short-term record durable, or proposes to.
    pub(crate) fn promote(&self, actor: &Actor, promotion: &Promotion) -> Result<Outcome> {
        self.write_once(actor, promotion.idempotency_key.as_deref(), promotion, |writing| {
            let record = writing.open(&promotion.id, promotion.expected_revision)?;
            if !record.is_short_term() {
                return Ok(Outcome::of_record(Effect::Unchanged, record));
            }
            writing.submit(Action::Promote, record.content.clone(), Some(record), promotion.reason.as_deref())
        })
    }

    /// Takes a record out of retrieval, and keeps its history.
    pub(crate) fn archive(&self, actor: &Actor, id: &str, expected: Option<u32>) -> Result<Outcome> {
        self.write(actor, Role::Admin, |writing| {
            let record = read::record(&mut *writing.store, id)?;
            record.expect(expected)?;
            if record.status == State::Archived {
                return Ok(Outcome::of_record(Effect::Unchanged, record));
            }
            writing.save(Record { status: State::Archived, ..record }, Step::new(Action::Archive))
        })
    }

    /// Makes an archived or expired record active again.
    pub(crate) fn restore(&self, actor: &Actor, id: &str, expected: Option<u32>) -> Result<Outcome> {
        self.write(actor, Role::Admin, |writing| {
            let mut record = read::record(&mut *writing.store, id)?.at(writing.now);
            record.expect(expected)?;
            if record.status == State::Active {
                return Ok(Outcome::of_record(Effect::Unchanged, record));
            } else if record.expires_at.is_some_and(|end| end <= writing.now) {
                record.expires_at = Some(writing.expiry(None)?);
            }
            writing.refuse_copy(&record, &record.content)?;
            writing.save(Record { status: State::Active, ..record }, Step::new(Action::Restore))
        })
    }
}

impl Writing<'_> {
    /// A record that may be changed.
    pub(super) fn open(&mut self, id: &str, expected: Option<u32>) -> Result<Record> {
        let record = read::record(&mut *self.store, id)?;
        record.expect(expected)?;
        if record.status == State::Archived { Err(Error::Archived(record.id)) } else { Ok(record) }
    }

    /// At revision 0, until it is saved.
    pub(super) fn new_record(&self, content: Content, expires_at: Option<Time>) -> Record {
        Record {
            id: record::new_id(RECORD_PREFIX),
            content,
            status: State::Active,
            lifetime: if expires_at.is_some() { Lifetime::ShortTerm } else { Lifetime::LongTerm },
            expires_at,
            session: None,
            revision: 0,
            author: self.actor.name().to_owned(),
            created_at: self.now,
            updated_at: self.now,
        }
    }

    /// Does it if the actor may, and proposes it otherwise.
    pub(super) fn submit(
        &mut self,
        action: Action,
        content: Content,
        record: Option<Record>,
        reason: Option<&str>,
    ) -> Result<Outcome> {
        let proposal = Proposal {
            id: record::new_id(PROPOSAL_PREFIX),
            action,
            content,
            status: Decision::Pending,
            record_id: record.as_ref().map(|record| record.id.clone()),
            base_revision: record.as_ref().map(|record| record.revision),
            reason: content::note("reason", reason)?,
            author: self.actor.name().to_owned(),
            created_at: self.now,
            decided_by: None,
            decided_at: None,
            note: None,
        };
        let needs_no_review = action == Action::Change && record.as_ref().is_some_and(Record::is_short_term);
        let earlier =
            self.store.twin_proposal(&proposal.fingerprint(), std::slice::from_ref(&proposal.content.scope))?;
        let is_open = |earlier: &Proposal| {
            earlier.status == Decision::Pending
                && (earlier.base_revision.is_none()
                    || (&earlier.record_id, earlier.base_revision) == (&proposal.record_id, proposal.base_revision))
        };
        if self.actor.approves() || needs_no_review {
            let outcome = self.apply(&proposal, record, None)?;
            if let Some(earlier) = earlier.filter(is_open) {
                self.decide(Proposal { record_id: Some(outcome.id.clone()), ..earlier }, Decision::Accepted)?;
            }
            return Ok(outcome);
        }
        match earlier {
            Some(earlier) if earlier.status == Decision::Rejected => {
                Ok(Outcome::of_proposal(Effect::Rejected, earlier))
            }
            Some(earlier) if is_open(&earlier) => Ok(Outcome::of_proposal(Effect::Unchanged, earlier)),
            _ => {
                self.store.put_proposal(&proposal)?;
                Ok(Outcome::of_proposal(Effect::Proposed, proposal))
            }
        }
    }

    /// Does to `record` what `proposal` asks. `accepted` is its id, if it went through review.
    pub(super) fn apply(
        &mut self,
        proposal: &Proposal,
        record: Option<Record>,
        accepted: Option<String>,
    ) -> Result<Outcome> {
        let step = Step { action: proposal.action, reason: proposal.reason.clone(), proposal: accepted };
        let content = proposal.content.clone();
        let Some(record) = record else {
            return self.save(Record { author: proposal.author.clone(), ..self.new_record(content, None) }, step);
        };
        match proposal.action {
            Action::Archive => self.save(Record { status: State::Archived, ..record }, step),
            Action::Change | Action::Restore => self.save(Record { content, ..record }, step),
            // Without its session, the next checkpoint cannot write over what a person approved.
            Action::Create | Action::Promote => {
                let durable =
                    Record { content, lifetime: Lifetime::LongTerm, expires_at: None, session: None, ..record };
                self.save(durable, Step { action: Action::Promote, ..step })
            }
        }
    }

    pub(super) fn save(&mut self, mut record: Record, step: Step) -> Result<Outcome> {
        (record.revision, record.updated_at) = (record.revision + 1, self.now);
        self.store.put_record(&record)?;
        let Step { action, reason, proposal } = step;
        let revision = Revision { action, actor: self.actor.name().to_owned(), reason, proposal, record };
        self.store.add_revision(&revision)?;
        let effect = match action {
            Action::Create => Effect::Created,
            Action::Archive => Effect::Archived,
            _ => Effect::Updated,
        };
        Ok(Outcome::of_record(effect, revision.record.at(self.now)))
    }
}
