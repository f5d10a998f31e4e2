//! A call from start to end: attempts, amendments and waits.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use super::Settings;
use super::endpoint::Endpoint;
use super::failure::{self, Failure, Retry};
use super::frames::Frames;
use super::lessons::{Change, Lessons};
use super::transport::{self, Transport};
use super::wire::{CALL_LIMIT, PartialReply, Wire, items};
use crate::model::{Error, ErrorKind, Event, OnEvent, Provider, Reply, Request, Usage};
use crate::text::display::shorten;
use crate::text::redact::Secrets;

const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_DELAY: Duration = Duration::from_secs(60);
const TEXT_LIMIT: usize = 2 << 20;
/// Twice what a token of prose takes, so that only a server that has passed its limit is cut off.
const BYTES_PER_TOKEN: usize = 8;
/// A few tokens may all be long ones.
const LEAST_TEXT_LIMIT: usize = 4 << 10;
/// Of tool calls, and of reasoning that goes back to the server.
const KEPT_LIMIT: usize = 4 << 20;
const EMBEDDING_BATCH: usize = 64;

/// How many models an error names.
const MODELS_NAMED: usize = 12;

/// A [`Provider`] that talks to a server. [`Settings::build`] makes one.
pub struct Client {
    transport: Transport,
    secrets: Secrets,
    lessons: Mutex<Lessons>,
}

impl Client {
    pub(super) fn new(settings: Settings, endpoint: Endpoint) -> Result<Self, Error> {
        let mut secrets = Secrets::default();
        settings.key.as_deref().into_iter().chain(endpoint.secrets()).for_each(|secret| secrets.add(secret));
        let lessons = Lessons::new(endpoint.wire(settings.preset)).into();
        Ok(Self { transport: Transport::new(settings, endpoint)?, secrets, lessons })
    }

    /// The names of the models that the server offers.
    pub fn models(&self, cancel: &AtomicBool) -> Result<Vec<String>, Error> {
        let (path, list, key) =
            if self.wire() == Wire::Ollama { ("/api/tags", "models", "name") } else { ("/models", "data", "id") };
        let answer = self.fetch(path, None, cancel)?;
        Ok(items(&answer[list])
            .iter()
            .filter_map(|model| model[key].as_str())
            .map(|name| name.trim_start_matches("models/").to_owned())
            .collect())
    }

    fn lessons(&self) -> MutexGuard<'_, Lessons> {
        self.lessons.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn settings(&self) -> &Settings {
        &self.transport.settings
    }

    fn wire(&self) -> Wire {
        self.settings().preset.wire
    }

    fn fetch(&self, path: &str, body: Option<&Value>, cancel: &AtomicBool) -> Result<Value, Error> {
        self.transport.run(cancel, &mut |_| {}, async |events| {
            let mut retries = 0;
            loop {
                match async { self.transport.send(path, body).await?.json().await }.await {
                    Ok(value) => return Ok(value),
                    Err(failure) => self.wait(failure, &mut retries, &events).await?,
                }
            }
        })
    }

    async fn converse(&self, request: &Request, events: Sender<Event>) -> Result<Reply, Error> {
        // Attempts that fail are paid for too.
        let (mut retries, mut spent) = (0, Usage::default());
        loop {
            let (wire, body, is_renamed) = {
                let mut lessons = self.lessons();
                let mut body = lessons.wire.encode(request, self.settings(), &mut lessons);
                let is_renamed = lessons.apply(&mut body);
                (lessons.wire, body, is_renamed)
            };
            let mut reply = PartialReply::to(&body);
            let received = self.attempt(wire, &body, request.max_tokens(), &events, &mut reply).await;
            spent += reply.usage;
            let failure = match received.and_then(|()| reply.finish(wire)) {
                Ok(reply) => {
                    self.lessons().has_answered = true;
                    return Ok(reply.with_usage(spent));
                }
                Err(failure) => failure,
            };
            let change = match &failure.retry {
                Retry::Amended(words) => self.lessons().learn(words, request, body, is_renamed),
                _ => None,
            };
            match change {
                Some(Change::Unnoticeable) => {}
                Some(Change::Noticeable(notice)) => drop(events.send(Event::Adjusted(notice))),
                None => self.wait(failure, &mut retries, &events).await.map_err(|error| error.with_usage(spent))?,
            }
        }
    }

    /// Adds the models that the server has to an error about one that it lacks, the most alike first.
    fn with_offer(&self, error: Error, cancel: &AtomicBool) -> Error {
        let mut models = self.models(cancel).unwrap_or_default();
        if models.is_empty() {
            return error;
        }
        let likeness = |model: &String| strsim::jaro_winkler(model, &self.settings().model);
        models.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        let more = models.len().checked_sub(MODELS_NAMED + 1).map(|more| format!(" and {} more", more + 1));
        let names: Vec<_> = models.iter().take(MODELS_NAMED).map(|name| shorten(name, 100)).collect();
        let hint = format!(
            "{}; on offer: {}{}",
            error.hint().unwrap_or("choose another model"),
            names.join(", "),
            more.unwrap_or_default()
        );
        error.with_hint(hint)
    }

    /// Holds the reply to `max_tokens` by its size, since some servers refuse that field and others ignore it.
    async fn attempt(
        &self,
        wire: Wire,
        body: &Value,
        max_tokens: Option<u32>,
        events: &Sender<Event>,
        reply: &mut PartialReply,
    ) -> Result<(), Failure> {
        let (mut response, mut frames) = (self.transport.send(wire.chat_path(), Some(body)).await?, Frames::default());
        let (mut size, mut is_open) = (0, true);
        let allowed = max_tokens.map(|tokens| (tokens as usize).saturating_mul(BYTES_PER_TOKEN).max(LEAST_TEXT_LIMIT));
        while is_open && !reply.is_closed {
            let chunk = response.chunk().await?;
            is_open = chunk.is_some();
            let arrived = match chunk {
                Some(chunk) => frames.push(chunk.as_ref())?,
                None => frames.finish()?.into_iter().collect(),
            };
            for frame in arrived {
                if reply.is_closed {
                    break;
                }
                reply.read(wire, frame)?;
                for event in reply.events.drain(..) {
                    if let Event::Text(piece) | Event::Reasoning(piece) = &event {
                        size += piece.len();
                    }
                    if size > TEXT_LIMIT {
                        return Err(transport::too_large(TEXT_LIMIT).into());
                    } else if allowed.is_some_and(|allowed| size > allowed) {
                        return Err(Error::new(ErrorKind::Truncated, "the reply ran past its length limit").into());
                    }
                    // The receiver outlives the call.
                    let _ = events.send(event);
                }
                if reply.kept > KEPT_LIMIT {
                    let cause = format!("the reply's tool calls are larger than the limit of {} MiB", KEPT_LIMIT >> 20);
                    return Err(Error::new(ErrorKind::Truncated, cause).into());
                } else if reply.calls.len() > CALL_LIMIT {
                    let cause = format!("the reply has more than {CALL_LIMIT} tool calls");
                    return Err(Error::new(ErrorKind::Truncated, cause).into());
                }
            }
        }
        Ok(())
    }

    /// Waits for the next attempt, or gives up.
    async fn wait(&self, failure: Failure, retries: &mut u32, events: &Sender<Event>) -> Result<(), Error> {
        let error = failure::cleaned(&failure.error, &self.secrets);
        let delay = match failure.retry {
            _ if *retries >= self.settings().retries => return Err(error),
            Retry::Never | Retry::Amended(_) => return Err(error),
            Retry::After(delay) if delay > LONGEST_DELAY => {
                return Err(error.with_hint(format!("the server asks for a wait of {} s", delay.as_secs())));
            }
            Retry::After(delay) => delay,
            Retry::IfItHasAnswered if !self.lessons().has_answered => return Err(error),
            Retry::Soon | Retry::IfItHasAnswered => {
                // Jitter keeps a crew of agents from coming back in step.
                let jitter = 1.0 - f64::from(uuid::Uuid::new_v4().as_bytes()[0]) / 1024.0;
                FIRST_DELAY.saturating_mul(2_u32.saturating_pow(*retries)).min(LONGEST_DELAY).mul_f64(jitter)
            }
        };
        *retries += 1;
        let _ = events.send(Event::Retry { cause: error.to_string(), delay });
        tokio::time::sleep(delay).await;
        Ok(())
    }
}

impl Provider for Client {
    fn name(&self) -> &str {
        &self.settings().preset.name
    }

    fn model(&self) -> Option<String> {
        Some(self.settings().model.clone())
    }

    fn complete(&self, request: &Request, cancel: &AtomicBool, on_event: &mut OnEvent<'_>) -> Result<Reply, Error> {
        match self.transport.run(cancel, on_event, async |events| self.converse(request, events).await) {
            Err(error) if error.kind() == ErrorKind::UnknownModel => Err(self.with_offer(error, cancel)),
            outcome => outcome,
        }
    }

    fn embed(&self, texts: &[String], cancel: &AtomicBool) -> Result<Vec<Vec<f32>>, Error> {
        let model = self.settings().embedding_model.as_ref().filter(|_| self.wire() != Wire::Anthropic);
        let model =
            model.ok_or_else(|| Error::new(ErrorKind::Unsupported, format!("{} has no embeddings", self.name())))?;
        let path = if self.wire() == Wire::Ollama { "/api/embed" } else { "/embeddings" };
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(EMBEDDING_BATCH) {
            let answer = self.fetch(path, Some(&json!({"model": model, "input": batch})), cancel)?;
            let found = read_vectors(&answer).filter(|found| found.len() == batch.len());
            vectors.extend(
                found.ok_or_else(|| Error::new(ErrorKind::Protocol, "the answer lacks a vector for each text"))?,
            );
        }
        Ok(vectors)
    }
}

fn read_vectors(answer: &Value) -> Option<Vec<Vec<f32>>> {
    let mut rows: Vec<_> = items(&answer["data"]).iter().collect();
    rows.sort_by_key(|row| row["index"].as_u64());
    let vectors = items(&answer["embeddings"]).iter().chain(rows.into_iter().map(|row| &row["embedding"]));
    vectors
        .map(|vector| serde::Deserialize::deserialize(vector).ok().filter(|found: &Vec<f32>| !found.is_empty()))
        .collect()
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Client").field(self.settings()).finish()
    }
}
