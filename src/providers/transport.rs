//! One HTTP exchange, and the runtime that it needs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use reqwest::{NoProxy, Proxy, Response};
use serde_json::Value;

use super::endpoint::Endpoint;
use super::failure::{self, Failure, Retry};
use super::http::{self, root};
use super::runtime::{CANCEL_POLL, Runtime};
use super::wire::Wire;
use super::{Settings, anthropic};
use crate::model::{Error, ErrorKind, Event, OnEvent};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Ends a server that sends keep-alives for ever.
const CALL_TIMEOUT: Duration = Duration::from_secs(30 * 60);
const ERROR_BODY_LIMIT: usize = 64 << 10;

pub(super) struct Transport {
    runtime: Runtime,
    http: reqwest::Client,
    pub(super) endpoint: Endpoint,
    pub(super) settings: Settings,
}

impl Transport {
    pub(super) fn new(settings: Settings, endpoint: Endpoint) -> Result<Self, Error> {
        let mut http = http::client()
            .default_headers(headers(&settings)?)
            .connect_timeout(CONNECT_TIMEOUT.min(settings.timeout))
            .read_timeout(settings.timeout)
            .timeout(CALL_TIMEOUT.max(settings.timeout))
            .no_proxy();
        match settings.proxy.as_ref().filter(|_| !endpoint.is_loopback()) {
            Some((url, bypass)) => {
                let proxy =
                    Proxy::all(url).map_err(|_| Error::new(ErrorKind::Settings, "the proxy's URL is invalid"))?;
                http = http.proxy(proxy.no_proxy(NoProxy::from_string(bypass)));
            }
            // Reading the system's certificates takes longer than a local model's first token.
            None if !endpoint.is_encrypted() => http = http.tls_certs_only([]),
            None => {}
        }
        let broken = |error: &dyn std::error::Error| {
            Error::new(ErrorKind::Settings, format!("cannot set up HTTP: {}", root(error)))
        };
        let http = http.build().map_err(|error| broken(&error))?;
        let runtime = Runtime::new().map_err(|error| broken(&error))?;
        Ok(Self { runtime, http, endpoint, settings })
    }

    /// Drives `job` until it ends or is cancelled. It runs on a thread of its own, so the caller may be in a runtime.
    pub(super) fn run<T: Send>(
        &self,
        cancel: &AtomicBool,
        on_event: &mut OnEvent<'_>,
        job: impl AsyncFnOnce(mpsc::Sender<Event>) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let runtime = &self.runtime;
        let (sender, events) = mpsc::channel();
        let cancelled = async || {
            while !cancel.load(Ordering::Relaxed) {
                tokio::time::sleep(CANCEL_POLL).await;
            }
        };
        let outcome = std::thread::scope(|scope| {
            let worker = scope.spawn(|| {
                runtime.block_on(async {
                    tokio::select! {
                        biased;
                        () = cancelled() => Err(Error::cancelled()),
                        outcome = job(sender) => outcome,
                    }
                })
            });
            events.iter().for_each(on_event);
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        if cancel.load(Ordering::Relaxed) { Err(Error::cancelled()) } else { outcome }
    }

    /// Posts `body`, or gets where there is none. Any status but success is a failure.
    pub(super) async fn send(&self, operation: &str, body: Option<&Value>) -> Result<Body<'_>, Failure> {
        let url = self.endpoint.join(operation);
        let request = match body {
            Some(body) => self.http.post(url).json(body),
            None => self.http.get(url),
        };
        let mut response = request.send().await.map_err(|error| self.explain(error))?;
        if response.status().is_success() {
            return Ok(Body { response, transport: self, size: 0 });
        }
        let mut bytes = Vec::new();
        while bytes.len() < ERROR_BODY_LIMIT
            && let Ok(Some(chunk)) = response.chunk().await
        {
            bytes.extend(chunk);
        }
        let model = body.and_then(|body| body["model"].as_str()).unwrap_or_default();
        Err(failure::of_status(
            response.status(),
            response.headers(),
            &String::from_utf8_lossy(&bytes),
            model,
            &self.settings,
        ))
    }

    fn explain(&self, error: reqwest::Error) -> Failure {
        let (error, endpoint) = (error.without_url(), &self.endpoint);
        let error = if error.is_connect() {
            let hint = match self.settings.preset.wire {
                Wire::Ollama => "start it with `ollama serve`, or set OLLAMA_BASE_URL",
                _ if endpoint.is_loopback() => "start the server, or correct the base URL",
                _ => "check the network, the base URL and HTTPS_PROXY",
            };
            Error::new(ErrorKind::Connection, format!("cannot connect to {endpoint}: {}", root(&error))).with_hint(hint)
        } else if error.is_timeout() {
            Error::new(ErrorKind::Timeout, format!("{endpoint} timed out"))
                .with_hint(format!("the limit on silence is {:?}; ZYRA_LLM_TIMEOUT sets it", self.settings.timeout))
        } else {
            return Error::new(ErrorKind::Connection, format!("the connection to {endpoint} broke: {}", root(&error)))
                .into();
        };
        // Whoever waits at a prompt is better served by the offline planner than by more waiting.
        Failure { error, retry: Retry::IfItHasAnswered }
    }
}

/// The body of a successful response.
pub(super) struct Body<'a> {
    response: Response,
    transport: &'a Transport,
    size: usize,
}

impl Body<'_> {
    /// Framing takes some fifty times the size of the text in it, so this holds the longest reply of any model.
    const LIMIT: usize = 64 << 20;
    /// Of a list of models, or a batch of embeddings.
    const DOCUMENT_LIMIT: usize = 16 << 20;

    pub(super) async fn chunk(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>, Failure> {
        let chunk = self.response.chunk().await.map_err(|error| self.transport.explain(error))?;
        self.size += chunk.as_ref().map_or(0, |chunk| chunk.len());
        if self.size > Self::LIMIT {
            return Err(too_large(Self::LIMIT).into());
        }
        Ok(chunk)
    }

    pub(super) async fn json(mut self) -> Result<Value, Failure> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            bytes.extend(chunk.as_ref());
            if bytes.len() > Self::DOCUMENT_LIMIT {
                return Err(too_large(Self::DOCUMENT_LIMIT).into());
            }
        }
        let malformed = |error| Error::new(ErrorKind::Protocol, format!("the answer is not JSON: {error}"));
        let value = serde_json::from_slice(&bytes).map_err(malformed)?;
        failure::in_stream(&value).map_or(Ok(value), Err)
    }
}

pub(super) fn too_large(limit: usize) -> Error {
    Error::new(ErrorKind::Truncated, format!("the reply is larger than the limit of {} MiB", limit >> 20))
}

fn headers(settings: &Settings) -> Result<HeaderMap, Error> {
    let mut headers = HeaderMap::new();
    let (name, prefix) = match settings.preset.wire {
        Wire::Anthropic => {
            headers.insert("anthropic-version", HeaderValue::from_static(anthropic::VERSION));
            (HeaderName::from_static("x-api-key"), "")
        }
        Wire::OpenAi | Wire::Responses | Wire::Ollama => (AUTHORIZATION, "Bearer "),
    };
    if let Some(key) = &settings.key {
        let value = HeaderValue::from_str(&format!("{prefix}{key}")).ok().filter(|_| key.is_ascii());
        let mut value = value.ok_or_else(|| {
            Error::new(ErrorKind::Credentials, "the key holds a line break or another character that no key has")
                .with_hint(settings.preset.key_advice())
        })?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}
