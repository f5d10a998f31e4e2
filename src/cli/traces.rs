//! Whether and where traces are sent: OpenTelemetry's own variables, then the `traces` section of the config file.

use indexmap::IndexMap;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use super::{Context, Error, Result};
use crate::agent::session::Session;
use crate::agent::spans::Run;
use crate::agent::timeline::Timeline;
use crate::traces::{Exporter, Id, Span};

pub(super) const PARENT_VARIABLE: &str = "TRACEPARENT";

pub(super) struct Tracer {
    exporter: Exporter,
    /// The span of whoever started this process.
    pub(super) parent: Option<Id>,
    has_content: bool,
}

impl Tracer {
    /// `None` unless the user has named an endpoint.
    pub(super) fn find(context: &Context) -> Result<Option<Self>> {
        let (env, config) = (context.env(), context.config()?.traces.clone().unwrap_or_default());
        let is = |name: &str, word: &str| env.get(name).is_some_and(|value| value.trim().eq_ignore_ascii_case(word));
        let from_base =
            || env.get("OTEL_EXPORTER_OTLP_ENDPOINT").map(|it| format!("{}/v1/traces", it.trim_end_matches('/')));
        let from_variables = env.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT").or_else(from_base);
        // The file's headers hold the key of the file's endpoint.
        let mut headers = if from_variables.is_some() { IndexMap::new() } else { config.headers };
        let is_off = is("OTEL_SDK_DISABLED", "true") || is("OTEL_TRACES_EXPORTER", "none");
        let Some(endpoint) = from_variables.or(config.endpoint).filter(|_| !is_off) else { return Ok(None) };
        let url = reqwest::Url::parse(endpoint.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| Error::usage("the endpoint for traces must be an http:// or https:// URL"))?;
        headers.extend(pairs(env.get("OTEL_EXPORTER_OTLP_HEADERS")));
        headers.extend(pairs(env.get("OTEL_EXPORTER_OTLP_TRACES_HEADERS")));
        let ours = [("service.name", "zyra"), ("service.version", env!("CARGO_PKG_VERSION"))];
        let resource = (ours.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())))
            .chain(config.attributes)
            .chain(pairs(env.get("OTEL_RESOURCE_ATTRIBUTES")))
            .chain(env.get("OTEL_SERVICE_NAME").map(|name| ("service.name".to_owned(), name)));
        let resource = resource.map(|(name, value)| (name, value.into())).collect();
        Ok(Some(Self {
            exporter: Exporter { url, headers: header_map(headers)?, resource },
            parent: env.get(PARENT_VARIABLE).and_then(|text| Id::parse(&text)),
            has_content: config.content || is("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true"),
        }))
    }

    /// Sends the session's last prompt with its turns and calls; or all of it, as this span and name, for a crew's lead.
    pub(super) fn send_run(&self, session: &Session, lead: Option<(Id, &str)>, context: &Context) {
        let (id, lead) = lead.unzip();
        let run = Run {
            id: id.unwrap_or_else(|| Id::under(self.parent)),
            lead,
            parent: self.parent,
            session: &session.id,
            has_content: self.has_content,
        };
        match Timeline::read(&session.path) {
            Ok(timeline) => self.send(&run.spans(&timeline.steps), context),
            Err(error) => context.ui.warn(format_args!("the trace was not sent: {error}")),
        }
    }

    /// The work is done by now, so a failure is only a warning.
    pub(super) fn send(&self, spans: &[Span], context: &Context) {
        if let Err(cause) = self.exporter.send(spans) {
            let server = self.exporter.url.origin().ascii_serialization();
            context.ui.warn(format_args!("the trace was not sent to {server}: {cause}"));
        }
    }
}

/// `name=value,name=value`, percent-encoded.
fn pairs(list: Option<String>) -> Vec<(String, String)> {
    let decode = |text: &str| percent_encoding::percent_decode_str(text.trim()).decode_utf8_lossy().into_owned();
    let pairs = list.iter().flat_map(|list| list.split(',')).filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (decode(name), decode(value))).collect()
}

fn header_map(headers: IndexMap<String, String>) -> Result<HeaderMap> {
    let header = |(name, value): (String, String)| {
        let parsed = HeaderName::try_from(&name).ok().zip(HeaderValue::try_from(value).ok());
        parsed.ok_or_else(|| Error::usage(format_args!("the header `{name}` for traces is not valid in HTTP")))
    };
    headers.into_iter().map(header).collect()
}
