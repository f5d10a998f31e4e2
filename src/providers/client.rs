//! A call from start to end: attempts, amendments and waits.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use super::Settings;
use super::endpoint::Endpoint;
use super::failure::{self, Failure, Retry};
use super::frames::Frames;
use super::transport::{self, Transport};
use super::wire::{CALL_LIMIT, PartialReply, Wire, items};
use crate::model::{Error, ErrorKind, Event, OnEvent, Provider, Reply, Request};
use crate::text::redact::Secrets;

const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_DELAY: Duration = Duration::from_secs(60);
const TEXT_LIMIT: usize = 2 << 20;
/// Of tool calls, and of reasoning that goes back to the server.
const KEPT_LIMIT: usize = 4 << 20;
const EMBEDDING_BATCH: usize = 64;

/// Fields that some servers refuse and a call can do without: the word in the complaint, the object, the key.
const DISPENSABLE: &[(&str, &str, &str)] = &[
    ("temperature", "", "temperature"),
    ("stream_options", "", "stream_options"),
    ("effort", "", "reasoning_effort"),
    ("effort", "/output_config", "effort"),
    ("think", "", "think"),
    ("think", "", "reasoning_effort"),
    ("max_completion_tokens", "", "max_completion_tokens"),
    ("max_tokens", "", "max_tokens"),
];
/// What every Anthropic model allows.
const MODEST_MAX_TOKENS: u64 = 4096;

/// A [`Provider`] that talks to a server. [`Settings::build`] makes one.
pub struct Client {
    transport: Transport,
    secrets: Secrets,
    /// What the server has objected to, so that later calls are right the first time.
    complaints: Mutex<Vec<String>>,
}

impl Client {
    pub(super) fn new(settings: Settings, endpoint: Endpoint) -> Result<Self, Error> {
        let mut secrets = Secrets::default();
        settings.key.as_deref().into_iter().chain(endpoint.secrets()).for_each(|secret| secrets.add(secret));
        Ok(Self { transport: Transport::new(settings, endpoint)?, secrets, complaints: Mutex::default() })
    }

    /// The names of the models that the server offers.
    pub fn models(&self, cancel: &AtomicBool) -> Result<Vec<String>, Error> {
        let (path, list, key) =
            if self.wire() == Wire::Ollama { ("/api/tags", "models", "name") } else { ("/models", "data", "id") };
        let answer = self.fetch(path, None, cancel)?;
        Ok(items(&answer[list]).iter().filter_map(|model| model[key].as_str()).map(str::to_owned).collect())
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

    async fn converse(&self, mut body: Value, events: Sender<Event>) -> Result<Reply, Error> {
        let complaints = || self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut retries, mut renamed) = (0, false);
        for complaint in complaints().iter() {
            amend(&mut body, complaint, self.wire(), &mut renamed);
        }
        loop {
            let mut has_spoken = false;
            let mut failure = match self.attempt(&body, &events, &mut has_spoken).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            if has_spoken {
                failure.retry = Retry::Never;
            }
            match &failure.retry {
                Retry::Amended(words) if amend(&mut body, words, self.wire(), &mut renamed) => {
                    complaints().push(words.clone());
                }
                _ => self.wait(failure, &mut retries, &events).await?,
            }
        }
    }

    async fn attempt(&self, body: &Value, events: &Sender<Event>, has_spoken: &mut bool) -> Result<Reply, Failure> {
        let mut response = self.transport.send(self.wire().chat_path(), Some(body)).await?;
        let (mut frames, mut reply) = (Frames::default(), PartialReply::default());
        let (mut size, mut is_open) = (0, true);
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
                reply.read(self.wire(), frame)?;
                for event in reply.events.drain(..) {
                    if let Event::Text(piece) | Event::Reasoning(piece) = &event {
                        size += piece.len();
                    }
                    if size > TEXT_LIMIT {
                        return Err(transport::too_large(TEXT_LIMIT).into());
                    }
                    *has_spoken = true;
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
        Ok(reply.finish(self.wire())?)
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
            Retry::Soon => {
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

/// Changes one field that `complaint` names. Each can change only once or twice, so amending ends.
fn amend(body: &mut Value, complaint: &str, wire: Wire, renamed: &mut bool) -> bool {
    DISPENSABLE.iter().filter(|(word, ..)| complaint.contains(word)).any(|&(_, parent, key)| {
        let Some(fields) = body.pointer_mut(parent).and_then(Value::as_object_mut) else { return false };
        if wire == Wire::Anthropic && key == "max_tokens" {
            let is_high = fields.get(key).and_then(Value::as_u64) > Some(MODEST_MAX_TOKENS);
            return is_high && fields.insert(key.to_owned(), MODEST_MAX_TOKENS.into()).is_some();
        }
        let Some(value) = fields.remove(key) else { return false };
        if key.starts_with("max_") && !std::mem::replace(renamed, true) {
            fields.insert(if key == "max_tokens" { "max_completion_tokens" } else { "max_tokens" }.to_owned(), value);
        }
        true
    })
}

impl Provider for Client {
    fn name(&self) -> &str {
        &self.settings().preset.name
    }

    fn model(&self) -> Option<String> {
        Some(self.settings().model.clone())
    }

    fn complete(&self, request: &Request, cancel: &AtomicBool, on_event: &mut OnEvent<'_>) -> Result<Reply, Error> {
        let body = self.wire().encode(request, self.settings());
        self.transport.run(cancel, on_event, async |events| self.converse(body, events).await)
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
