//! A resumable interview. The host's agent thinks of the questions; memory keeps the state, and calls no model.
//!
//! Invariants: a step, its checkpoint and its proposals are one transaction. The answers become proposals whoever
//! calls.

mod request;
mod session;

use serde::{Deserialize, Serialize};

pub(crate) use self::request::Grill;
pub(super) use self::request::Move;
use self::session::{Interview, Session, Step, Taken};
use super::capture::{Checkpoint, DAY};
use super::gather::Fact;
use super::store::Transaction;
use super::{Actor, Capture, Error, Kind, Memory, Recall, Result, Role, Scope, Time, Writing, entries};
use crate::sys::files;

const SESSIONS: &str = "interview";
/// A summary of each session, so that a list need not read whole transcripts.
const SUMMARIES: &str = "interview-summary";
const KEY_DIGITS: usize = 16;
const LISTED: usize = 50;

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Summary {
    session_key: String,
    focus: String,
    scope: Scope,
    questions: usize,
    finished: bool,
    updated_at: Time,
}

impl Memory {
    pub(crate) fn grill(&self, actor: &Actor, request: &Grill) -> Result<Interview> {
        let actor = &actor.as_agent();
        actor.require(Role::Writer)?;
        request.check_arguments()?;
        if request.action == Move::Status {
            let session = load(&mut *self.store.read()?, request)?;
            return self.with_memory(session.now(), &session);
        }
        let key = request.needed("idempotency_key", request.idempotency_key.as_ref().filter(|key| !key.is_empty()))?;
        let key = files::digest(serde_json::to_vec(&(actor.name(), key))?);
        let digest = files::digest(serde_json::to_vec(request)?);
        if request.action == Move::Start {
            let session = self.start(actor, request, &key, digest)?;
            return self.with_memory(session.at(0), &session);
        }
        let expected = request.needed("expected_sequence", request.expected_sequence)?;
        let taken = Taken { key, request: digest, step: request.step()? };
        self.write(actor, Role::Writer, |writing| {
            let mut session = load(&mut *writing.store, request)?;
            if let Some(index) = session.steps.iter().position(|earlier| earlier.key == taken.key) {
                let is_retry = session.steps[index].request == taken.request;
                return if is_retry { Ok(session.at(index + 1)) } else { Err(Error::KeyReused) };
            } else if expected != session.steps.len() {
                return Err(Error::OutOfSequence { expected, current: session.steps.len() });
            }
            session.take(taken)?;
            writing.propose_tracks(&mut session)?;
            writing.save_interview(&session)
        })
    }

    /// The latest first.
    pub(crate) fn interviews(&self) -> Result<Vec<Summary>> {
        let all = entries::starting_with::<Summary>(&mut *self.store.read()?, SUMMARIES, "")?;
        let mut all: Vec<_> = all.into_iter().map(|(_, summary)| summary).collect();
        all.sort_by_key(|summary| std::cmp::Reverse(summary.updated_at));
        all.truncate(LISTED);
        Ok(all)
    }

    fn start(&self, actor: &Actor, request: &Grill, key: &str, digest: String) -> Result<Session> {
        let (focus, constraints) = request.opening()?;
        let scope = self.scope_or_default(request.scope.as_deref())?;
        // Made from the idempotency key, so that a retry finds its session.
        let key = format!("g-{}", &files::digest(format!("{key} {scope}"))[..KEY_DIGITS]);
        self.write(actor, Role::Writer, |writing| {
            if let Some(session) = entries::load::<Session>(&mut *writing.store, SESSIONS, &key)? {
                return if session.request == digest { Ok(session) } else { Err(Error::KeyReused) };
            }
            let session = Session { key, focus, scope, constraints, request: digest, steps: Vec::new() };
            writing.save_interview(&session)?;
            Ok(session)
        })
    }

    fn with_memory(&self, mut interview: Interview, session: &Session) -> Result<Interview> {
        let mut scopes = self.scopes_that_apply(&mut *self.store.read()?)?;
        scopes.push(session.scope.clone());
        let recall = |query: &str| {
            let scopes = scopes.iter().map(Scope::to_string).collect();
            Ok::<_, Error>(self.context(&Recall { query: query.to_owned(), scopes, ..Recall::default() })?.text)
        };
        // A focus as wide as "this repository" shares no word with any record.
        let near = recall(&session.focus)?;
        interview.memory = Some(if near.is_empty() { recall("")? } else { near });
        Ok(interview)
    }
}

impl Writing<'_> {
    /// Removes the interviews that nobody has touched since `cutoff`. Their proposals stay.
    pub(super) fn drop_interviews(&mut self, cutoff: Time) -> Result<()> {
        for (key, summary) in entries::starting_with::<Summary>(&mut *self.store, SUMMARIES, "")? {
            if summary.updated_at < cutoff {
                self.drop_interview(&key)?;
            }
        }
        Ok(())
    }

    pub(super) fn drop_interview(&mut self, key: &str) -> Result<()> {
        [SESSIONS, SUMMARIES].iter().try_for_each(|space| self.store.remove_entry(space, key))
    }

    /// Does nothing unless the last step is the wrap-up.
    fn propose_tracks(&mut self, session: &mut Session) -> Result<()> {
        let tracks = session.now().tracks();
        let Some(Taken { step: Step::WrapUp { summary, proposals, .. }, .. }) = session.steps.last_mut() else {
            return Ok(());
        };
        for (track, body) in tracks {
            let capture = Capture {
                title: Some(format!("{}: {track}", session.focus)),
                body,
                kind: Some(Kind::Decision),
                scope: Some(session.scope.to_string()),
                evidence: vec![format!("interview {}", session.key)],
                ..Capture::default()
            };
            proposals.push(Fact::of(&self.capture_because(&capture, &format!("Interviewer's summary: {summary}"))?));
        }
        Ok(())
    }

    fn save_interview(&mut self, session: &Session) -> Result<Interview> {
        let interview = session.now();
        let summary = Summary {
            session_key: session.key.clone(),
            focus: session.focus.clone(),
            scope: session.scope.clone(),
            questions: interview.transcript.len(),
            finished: interview.finished,
            updated_at: self.now,
        };
        entries::save(&mut *self.store, SESSIONS, &session.key, session)?;
        entries::save(&mut *self.store, SUMMARIES, &session.key, &summary)?;
        let policy = super::policy::Policy::of(&mut *self.store)?;
        let checkpoint = Checkpoint {
            session: session.key.clone(),
            title: Some(format!("Interview: {}", session.focus)),
            body: interview.checkpoint(),
            scope: Some(session.scope.to_string()),
            // It must not point to a session that is gone.
            ttl_seconds: Some(u64::from(policy.checkpoint_days.min(policy.interview_days)) * DAY),
            ..Checkpoint::default()
        };
        match self.checkpoint(&checkpoint) {
            Ok(_) | Err(Error::ArchivedCheckpoint(_)) => Ok(interview),
            Err(error) => Err(error),
        }
    }
}

/// The interview that a record's evidence or session names.
pub(super) fn key_in(text: &str) -> Option<&str> {
    let key = text.strip_prefix("interview ").unwrap_or(text);
    let digits = key.strip_prefix("g-")?;
    (digits.len() == KEY_DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(key)
}

fn load(store: &mut dyn Transaction, request: &Grill) -> Result<Session> {
    let key = request.needed("session_key", request.session_key.as_deref())?.trim().to_lowercase();
    let is_key = key.len() == KEY_DIGITS + 2 && key.bytes().all(|byte| byte.is_ascii_graphic());
    let session = if is_key { entries::load(store, SESSIONS, &key)? } else { None };
    session.ok_or_else(|| Error::unknown("interview", &key))
}
