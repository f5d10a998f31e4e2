//! Events from hooks and other systems, which the policy may let memory draw facts from.
//!
//! Invariants: an event that the policy does not admit leaves no trace. Nothing gathered is durable until a person
//! accepts it.

use serde::{Deserialize, Serialize};

use super::extract::Candidate;
use super::jobs::{Finished, Run};
use super::policy::{Origin, Policy};
use super::{
    Actor, Capture, Effect, Error, Kind, Lifetime, Memory, Outcome, Result, Role, Time, Writing, content, entries, read,
};
use crate::sys::files;
use crate::text::redact;

pub(super) const EXTRACTION: &str = "extraction";
/// Keyed by [`entries::newest_first`] and the event's digest.
const EVENTS: &str = "event";
/// For the digest of an event's sender and id, its key in [`EVENTS`].
const IDS: &str = "event-id";
const DROPPED_AT_ONCE: usize = 200;
const RATE: &str = "event-rate";
const NAME_LIMIT: usize = 200;
const TEXT_LIMIT: usize = 100_000;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Event {
    /// Unique within its source. The same event again changes nothing more.
    pub(crate) id: String,
    /// What sent it, such as `codex` or `ci`.
    pub(crate) source: String,
    /// What happened, such as `session_end` or `commit`.
    #[serde(rename = "type")]
    pub(crate) kind: String,
    /// As LEVEL:KEY. Default: this repository, else user:local.
    pub(crate) scope: Option<String>,
    pub(crate) text: String,
}

/// What became of an event.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Gathered {
    pub(crate) id: String,
    #[serde(flatten)]
    pub(crate) origin: Origin,
    pub(crate) received_at: Time,
    pub(crate) status: Progress,
    /// Why it was ignored or failed, or why facts were left out.
    pub(crate) reason: Option<String>,
    pub(crate) facts: Vec<Fact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Progress {
    Ignored,
    Queued,
    Done,
    Failed,
}

/// A proposal or a record that a workflow led to.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Fact {
    pub(crate) outcome: Effect,
    pub(crate) id: String,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    state: Gathered,
    request: String,
    /// Masked, and dropped once the facts are drawn from it.
    text: String,
}

#[derive(Default, Deserialize, Serialize)]
struct Rate {
    hour: i64,
    events: u32,
}

impl Memory {
    /// Queues an event for extraction if the policy admits it. One that it does not is `ignored`, which is no error.
    pub(crate) fn ingest(&self, actor: &Actor, event: Event) -> Result<Gathered> {
        actor.require(Role::Writer)?;
        content::check("text", &event.text, TEXT_LIMIT)?;
        let scope = self.scope_or_default(event.scope.as_deref())?;
        let origin = Origin {
            source: name("source", &event.source)?.to_lowercase(),
            kind: name("type", &event.kind)?.to_lowercase(),
            scope,
            credential: actor.name().to_owned(),
        };
        let key = files::digest(serde_json::to_vec(&(&origin.credential, &origin.source, name("id", &event.id)?))?);
        let text = redact::mask(&event.text);
        let request = files::digest(serde_json::to_vec(&(&origin, &text))?);
        let (id, received_at) = (redact::mask(event.id.trim()), self.now());
        let state = Gathered { id, origin, received_at, status: Progress::Queued, reason: None, facts: Vec::new() };
        self.write(actor, Role::Writer, |writing| {
            if let Some(place) = entries::load::<String>(&mut *writing.store, IDS, &key)?
                && let Some(earlier) = entries::load::<Stored>(&mut *writing.store, EVENTS, &place)?
            {
                return if earlier.request == request { Ok(earlier.state) } else { Err(Error::KeyReused) };
            }
            if let Some(reason) = writing.refusal(&state.origin, &text)? {
                return Ok(Gathered { status: Progress::Ignored, reason: Some(reason), ..state });
            }
            let (stored, place) = (Stored { state, request, text }, entries::newest_first(received_at) + &key);
            entries::save(&mut *writing.store, EVENTS, &place, &stored)?;
            entries::save(&mut *writing.store, IDS, &key, &place)?;
            writing.enqueue(EXTRACTION, &place, &(), None)?;
            Ok(stored.state)
        })
    }

    /// The newest events that the policy admitted, without their text.
    pub(crate) fn events(&self, limit: usize) -> Result<Vec<Gathered>> {
        let stored = entries::after::<Stored>(&mut *self.store.read()?, EVENTS, "", read::limit(limit)?)?;
        Ok(stored.into_iter().map(|(_, stored)| stored.state).collect())
    }
}

/// The job that draws the facts from one event.
pub(super) fn extract(run: &Run<'_>) -> Result<Finished> {
    let memory = run.memory();
    let Some(mut stored) = entries::load::<Stored>(&mut *memory.store.read()?, EVENTS, run.key())? else {
        return run.finish(&Actor::new(EXTRACTION, Role::Writer), |_| Ok(()));
    };
    let (policy, origin) = (memory.policy()?.policy, &stored.state.origin);
    let actor = Actor::new(format!("{} event from {}", origin.source, origin.credential), Role::Writer);
    let (extractors, most) = (&memory.settings.extractors, policy.candidates_per_event);
    let found = match policy.admit(origin) {
        Ok(_) => extractors.extract(policy.extraction, origin, &stored.text, most, run.cancel()),
        Err(_) => Ok(Vec::new()),
    };
    let keep =
        |writing: &mut Writing<'_>, stored: &Stored| entries::save(&mut *writing.store, EVENTS, run.key(), stored);
    match found {
        Ok(candidates) => run.finish(&actor, |writing| {
            writing.gather(&mut stored.state, &candidates)?;
            stored.text.clear();
            keep(writing, &stored)
        }),
        Err(error) => {
            (stored.state.status, stored.state.reason) = (Progress::Failed, Some(redact::mask(&error.to_string())));
            run.step(&actor, |writing| keep(writing, &stored))?;
            Err(error)
        }
    }
}

impl Fact {
    pub(super) fn of(outcome: &Outcome) -> Self {
        Self { outcome: outcome.outcome, id: outcome.id.clone() }
    }
}

impl Writing<'_> {
    /// Removes some of the events from before `cutoff`, and says whether more may be left.
    pub(super) fn drop_events(&mut self, cutoff: Time) -> Result<bool> {
        let old = self.store.entries(EVENTS, Some(&entries::newest_first(cutoff)), DROPPED_AT_ONCE)?;
        for (place, _) in &old {
            self.store.remove_entry(EVENTS, place)?;
            self.store.remove_entry(IDS, place.split_once('-').map_or("", |(_, key)| key))?;
            self.store.remove_job(EXTRACTION, place)?;
        }
        Ok(old.len() == DROPPED_AT_ONCE)
    }

    /// Proposes an event's facts, by the policy as it is now: an admin may have changed it while the event waited.
    fn gather(&mut self, event: &mut Gathered, candidates: &[Candidate]) -> Result<()> {
        let policy = Policy::of(&mut *self.store)?;
        let is_trusted = match policy.admit(&event.origin) {
            Ok(is_trusted) => is_trusted,
            Err(reason) => {
                (event.status, event.reason) = (Progress::Ignored, Some(reason));
                return Ok(());
            }
        };
        let Origin { source, kind, scope, .. } = &event.origin;
        let (mut room, most) = (policy.room(&mut *self.store)?, policy.candidates_per_event as usize);
        let mut cause = format!("an event gives at most {most}");
        for candidate in candidates.iter().take(most) {
            if room == 0 {
                cause = format!("the limit of {} waiting proposals is reached", policy.pending_limit);
                break;
            }
            let is_plain = matches!(candidate.kind(), Some(Kind::Project | Kind::Reference));
            let capture = Capture {
                title: candidate.title.clone(),
                body: candidate.body.clone(),
                kind: candidate.kind(),
                scope: Some(scope.to_string()),
                evidence: vec![format!("{source} {kind} {}", event.id)],
                lifetime: (is_trusted && is_plain).then_some(Lifetime::ShortTerm),
                ..Capture::default()
            };
            match self.capture_because(&capture, "Gathered from an event.") {
                Ok(outcome) => {
                    room -= usize::from(outcome.outcome == Effect::Proposed);
                    event.facts.push(Fact::of(&outcome));
                }
                Err(Error::Invalid(fault)) => cause = fault,
                Err(error) => return Err(error),
            }
        }
        event.status = Progress::Done;
        event.reason = match candidates.len() - event.facts.len() {
            _ if candidates.is_empty() => Some("no fact was found in it".to_owned()),
            0 => None,
            left_out => Some(format!("{left_out} of {} facts left out: {cause}", candidates.len())),
        };
        Ok(())
    }

    /// Why an event is not taken. One that is taken counts towards the hour's limit.
    fn refusal(&mut self, origin: &Origin, text: &str) -> Result<Option<String>> {
        let policy = Policy::of(&mut *self.store)?;
        if let Err(reason) = policy.admit(origin) {
            return Ok(Some(reason));
        } else if text.trim().is_empty() {
            return Ok(Some("it has no text".to_owned()));
        } else if policy.room(&mut *self.store)? == 0 {
            return Ok(Some(format!("the limit of {} waiting proposals is reached", policy.pending_limit)));
        }
        let hour = self.now.timestamp() / 3_600;
        let rate: Option<Rate> = entries::load(&mut *self.store, RATE, "all")?;
        let events = rate.filter(|rate| rate.hour == hour).unwrap_or_default().events;
        if events >= policy.events_per_hour {
            return Ok(Some(format!("the limit of {} events an hour is reached", policy.events_per_hour)));
        }
        entries::save(&mut *self.store, RATE, "all", &Rate { hour, events: events + 1 })?;
        Ok(None)
    }
}

fn name<'a>(what: &str, text: &'a str) -> Result<&'a str> {
    content::check(what, text, NAME_LIMIT)?;
    match text.trim() {
        "" => Err(Error::invalid(format_args!("the event has no {what}"))),
        text if text.contains(char::is_control) => Err(Error::invalid(format_args!("the {what} is not one line"))),
        text => Ok(text),
    }
}
