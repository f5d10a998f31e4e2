//! Proposals as a person sees and decides them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

use super::store::Transaction;
use super::{
    Action, Actor, Decision, Effect, Error, Kind, Memory, Outcome, Page, Proposal, Record, Result, Role, State, Time,
    Writing, content, read,
};

/// After this long the diff is coarser, and still right.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// Which proposals are wanted.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sieve {
    pub(crate) status: Decision,
    pub(crate) scope: Option<String>,
    pub(crate) kind: Option<Kind>,
    pub(crate) action: Option<Action>,
    /// Words that must all be in its text, its author or its reasons.
    pub(crate) query: String,
    /// The last one decided comes first, and not the oldest.
    pub(crate) latest: bool,
    pub(crate) offset: usize,
    pub(crate) limit: Option<usize>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Review {
    #[serde(flatten)]
    pub(crate) proposal: Proposal,
    /// The record as it is now.
    pub(crate) current: Option<Record>,
    /// The record has moved on, so this can only be rejected.
    pub(crate) stale: bool,
    pub(crate) diff: Vec<DiffLine>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct DiffLine {
    pub(crate) side: Side,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Both,
    Old,
    New,
}

impl Memory {
    pub(crate) fn proposals(&self, sieve: &Sieve) -> Result<Page<Review>> {
        let Sieve { status, kind, action, offset, .. } = *sieve;
        let limit = read::limit(sieve.limit.unwrap_or(read::DEFAULT_PAGE))?;
        let scope = sieve.scope.as_deref().map(|scope| self.scope(scope)).transpose()?;
        let words: Vec<_> = sieve.query.split_whitespace().map(str::to_lowercase).collect();
        let mut store = self.store.read()?;
        let takes_all = scope.is_none() && kind.is_none() && action.is_none() && words.is_empty();
        let (proposals, total) = if takes_all && !sieve.latest {
            (store.proposals(status, offset, limit)?, store.count_proposals(status)?)
        } else {
            let mut all = store.proposals(status, 0, usize::MAX)?;
            all.retain(|proposal| {
                scope.as_ref().is_none_or(|scope| *scope == proposal.content.scope)
                    && kind.is_none_or(|kind| kind == proposal.content.kind)
                    && action.is_none_or(|action| action == proposal.action)
                    && has_words(proposal, &words)
            });
            if sieve.latest {
                all.sort_by_key(|proposal| proposal.decided_at);
                all.reverse();
            }
            let total = all.len();
            (all.into_iter().skip(offset).take(limit).collect(), total)
        };
        let results = proposals.into_iter().map(|proposal| review(&mut *store, proposal, self.now()));
        Ok(Page { results: results.collect::<Result<_>>()?, total, offset })
    }

    pub(crate) fn review(&self, id: &str) -> Result<Review> {
        let mut store = self.store.read()?;
        let proposal = read::proposal(&mut *store, id)?;
        review(&mut *store, proposal, self.now())
    }

    pub(crate) fn accept(&self, actor: &Actor, id: &str) -> Result<Outcome> {
        self.write(actor, Role::Admin, |writing| {
            let proposal = read::proposal(&mut *writing.store, id)?;
            match proposal.status {
                Decision::Pending => {}
                Decision::Accepted => return Ok(Outcome::of_proposal(Effect::Unchanged, proposal)),
                decision @ (Decision::Rejected | Decision::Withdrawn) => {
                    return Err(Error::Decided { id: proposal.id, decision });
                }
            }
            let record = match &proposal.record_id {
                Some(id) => Some(writing.open(id, proposal.base_revision)?),
                // The fact may have come in by another way while this waited.
                None => {
                    let scope = std::slice::from_ref(&proposal.content.scope);
                    let twin = writing.store.twin(&proposal.fingerprint(), scope, writing.now)?;
                    twin.filter(|twin| twin.status == State::Active)
                }
            };
            if let Some(record) = record.as_ref().filter(|_| proposal.action == Action::Change) {
                writing.refuse_copy(record, &proposal.content)?;
            }
            let outcome = match record {
                Some(twin) if proposal.action == Action::Create && !twin.is_short_term() => {
                    Outcome::of_record(Effect::Unchanged, twin)
                }
                record => writing.apply(&proposal, record, Some(proposal.id.clone()))?,
            };
            writing.decide(Proposal { record_id: Some(outcome.id.clone()), ..proposal }, Decision::Accepted)?;
            Ok(outcome)
        })
    }

    pub(crate) fn reject(&self, actor: &Actor, id: &str, note: Option<&str>) -> Result<Outcome> {
        self.write(actor, Role::Admin, |writing| {
            let proposal = read::proposal(&mut *writing.store, id)?;
            match proposal.status {
                Decision::Pending => {
                    let proposal = Proposal { note: content::note("reason", note)?, ..proposal };
                    let outcome = Outcome::of_proposal(Effect::Rejected, writing.decide(proposal, Decision::Rejected)?);
                    Ok(Outcome { masked: content::holds_secret(&note), ..outcome })
                }
                Decision::Rejected | Decision::Withdrawn => Ok(Outcome::of_proposal(Effect::Unchanged, proposal)),
                decision @ Decision::Accepted => Err(Error::Decided { id: proposal.id, decision }),
            }
        })
    }
}

impl Writing<'_> {
    pub(super) fn decide(&mut self, proposal: Proposal, status: Decision) -> Result<Proposal> {
        let decided_by = Some(self.actor.name().to_owned());
        let proposal = Proposal { status, decided_by, decided_at: Some(self.now), ..proposal };
        self.store.put_proposal(&proposal)?;
        Ok(proposal)
    }
}

fn has_words(proposal: &Proposal, words: &[String]) -> bool {
    let Proposal { id, content, author, reason, note, .. } = proposal;
    let fields = [id, &content.title, &content.body, author].into_iter().chain(reason).chain(note);
    let fields = fields.chain(&content.tags).chain(&content.evidence);
    words.iter().all(|word| fields.clone().any(|field| field.to_lowercase().contains(word)))
}

fn review(store: &mut dyn Transaction, proposal: Proposal, now: Time) -> Result<Review> {
    let current = proposal.record_id.as_deref().map(|id| read::record(store, id)).transpose()?;
    let has_moved = current.as_ref().is_some_and(|record| record.expect(proposal.base_revision).is_err());
    // The diff shows what its author meant, so it is against the revision that they saw.
    let base = match (&current, proposal.base_revision) {
        (Some(record), Some(base)) if has_moved => {
            store.revisions(&record.id)?.into_iter().map(|revision| revision.record).find(|old| old.revision == base)
        }
        (_, Some(_)) => current.clone(),
        (_, None) => None,
    };
    let old = base.map(|record| record.content.outline()).unwrap_or_default();
    let new = if proposal.action == Action::Archive { String::new() } else { proposal.content.outline() };
    let stale = has_moved && proposal.status == Decision::Pending;
    Ok(Review { proposal, current: current.map(|record| record.at(now)), stale, diff: diff(&old, &new) })
}

pub(super) fn diff(old: &str, new: &str) -> Vec<DiffLine> {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    let lines = diff.iter_all_changes().map(|change| DiffLine {
        side: match change.tag() {
            ChangeTag::Equal => Side::Both,
            ChangeTag::Delete => Side::Old,
            ChangeTag::Insert => Side::New,
        },
        text: change.value().trim_end_matches('\n').to_owned(),
    });
    lines.collect()
}
