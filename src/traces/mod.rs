//! Traces for an OpenTelemetry endpoint: OTLP over HTTP, as protobuf, which every collector and Weave accept.

mod otlp;

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use prost::Message;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue, RETRY_AFTER};

use crate::providers::http;
use crate::providers::runtime::Runtime;
use crate::text::display::{escape, head};

const TIME_LIMIT: Duration = Duration::from_secs(5);
/// Before each further try, unless the server asks for another wait.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];

/// A span's place in a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Id {
    trace: u128,
    span: u64,
}

pub(crate) struct Span {
    pub(crate) id: Id,
    pub(crate) parent: Option<Id>,
    pub(crate) name: String,
    pub(crate) started: DateTime<Utc>,
    pub(crate) ended: DateTime<Utc>,
    /// Whole numbers stay numbers, nulls are left out, and all else becomes text.
    pub(crate) attributes: serde_json::Value,
    pub(crate) error: Option<String>,
}

pub(crate) struct Exporter {
    pub(crate) url: reqwest::Url,
    pub(crate) headers: HeaderMap,
    /// What holds for every span, such as `service.name`.
    pub(crate) resource: serde_json::Map<String, serde_json::Value>,
}

impl Id {
    /// A new span, in the trace of `parent` or in a new one.
    pub(crate) fn under(parent: Option<Self>) -> Self {
        let random = uuid::Uuid::new_v4;
        Self { trace: parent.map_or_else(|| random().as_u128(), |it| it.trace), span: random().as_u64_pair().1 }
    }

    /// From the value of a W3C `traceparent`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().split('-').skip(1);
        let (trace, span) = (parts.next().filter(|it| it.len() == 32)?, parts.next().filter(|it| it.len() == 16)?);
        let id = Self { trace: u128::from_str_radix(trace, 16).ok()?, span: u64::from_str_radix(span, 16).ok()? };
        (id.trace != 0 && id.span != 0).then_some(id)
    }

    pub(crate) fn traceparent(self) -> String {
        format!("00-{:032x}-{:016x}-01", self.trace, self.span)
    }
}

impl Exporter {
    pub(crate) fn send(&self, spans: &[Span]) -> Result<(), String> {
        let body = otlp::request(&self.resource, spans).encode_to_vec();
        let client = http::client_for(&self.url).build().map_err(|error| http::root(&error))?;
        let request = || {
            let request = client.post(self.url.clone()).headers(self.headers.clone());
            request.header(CONTENT_TYPE, HeaderValue::from_static("application/x-protobuf")).body(body.clone())
        };
        Runtime::new().map_err(|error| error.to_string())?.block_on(async {
            let (deadline, mut pauses) = (Instant::now() + TIME_LIMIT, PAUSES.into_iter());
            let left = || deadline.saturating_duration_since(Instant::now());
            loop {
                let (cause, asked) = match request().timeout(left()).send().await {
                    Ok(answer) if answer.status().is_success() => return taken(answer).await,
                    Ok(answer) => {
                        let cause = format!("the server answered {}", answer.status());
                        if !matches!(answer.status().as_u16(), 429 | 502..=504) {
                            return Err(cause);
                        }
                        (cause, answer.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.trim().parse().ok()))
                    }
                    // The specification has a connection that fails or drops tried again too.
                    Err(error) => (http::root(&error), None),
                };
                let pause = pauses.next().map(|usual| asked.map_or_else(|| jittered(usual), Duration::from_secs));
                tokio::time::sleep(pause.filter(|it| *it < left()).ok_or(cause)?).await;
            }
        })
    }
}

/// A success may still say that spans were thrown away, and those must not be sent again.
async fn taken(mut answer: reqwest::Response) -> Result<(), String> {
    let body = answer.chunk().await.ok().flatten().unwrap_or_default();
    match otlp::Response::decode(body).ok().and_then(|response| response.partial_success) {
        Some(partial) if partial.rejected_spans > 0 => Err(format!(
            "the server rejected {} of its spans: {}",
            partial.rejected_spans,
            escape(head(&partial.error_message, 200))
        )),
        _ => Ok(()),
    }
}

/// Up to half as long again, so that a crew's workers do not all come back at once.
fn jittered(pause: Duration) -> Duration {
    pause + pause * u32::from(uuid::Uuid::new_v4().as_bytes()[0]) / 512
}
