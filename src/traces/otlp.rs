//! The few OTLP messages that we send. The tags are those of opentelemetry-proto, version 1.

use chrono::{DateTime, Utc};
use prost::Message;
use serde_json::{Map, Value};

const KIND_INTERNAL: i32 = 1;
const STATUS_ERROR: i32 = 2;

#[derive(Message)]
pub(super) struct Request {
    #[prost(message, repeated, tag = "1")]
    resource_spans: Vec<ResourceSpans>,
}

#[derive(Message)]
pub(super) struct Response {
    #[prost(message, optional, tag = "1")]
    pub(super) partial_success: Option<PartialSuccess>,
}

#[derive(Message)]
pub(super) struct PartialSuccess {
    #[prost(int64, tag = "1")]
    pub(super) rejected_spans: i64,
    #[prost(string, tag = "2")]
    pub(super) error_message: String,
}

#[derive(Message)]
struct ResourceSpans {
    #[prost(message, optional, tag = "1")]
    resource: Option<Resource>,
    #[prost(message, repeated, tag = "2")]
    scope_spans: Vec<ScopeSpans>,
}

#[derive(Message)]
struct Resource {
    #[prost(message, repeated, tag = "1")]
    attributes: Vec<KeyValue>,
}

#[derive(Message)]
struct ScopeSpans {
    #[prost(message, repeated, tag = "2")]
    spans: Vec<Span>,
}

#[derive(Message)]
struct Span {
    #[prost(bytes = "vec", tag = "1")]
    trace_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    span_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "4")]
    parent_span_id: Vec<u8>,
    #[prost(string, tag = "5")]
    name: String,
    #[prost(int32, tag = "6")]
    kind: i32,
    #[prost(fixed64, tag = "7")]
    start_time_unix_nano: u64,
    #[prost(fixed64, tag = "8")]
    end_time_unix_nano: u64,
    #[prost(message, repeated, tag = "9")]
    attributes: Vec<KeyValue>,
    #[prost(message, optional, tag = "15")]
    status: Option<Status>,
}

#[derive(Message)]
struct Status {
    #[prost(string, tag = "2")]
    message: String,
    #[prost(int32, tag = "3")]
    code: i32,
}

#[derive(Message)]
struct KeyValue {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(message, optional, tag = "2")]
    value: Option<AnyValue>,
}

/// Exactly one is set.
#[derive(Message)]
struct AnyValue {
    #[prost(string, optional, tag = "1")]
    text: Option<String>,
    #[prost(int64, optional, tag = "3")]
    number: Option<i64>,
}

pub(super) fn request(resource: &Map<String, Value>, spans: &[super::Span]) -> Request {
    let nanoseconds = |time: DateTime<Utc>| time.timestamp_nanos_opt().unwrap_or_default().max(0) as u64;
    let span = |span: &super::Span| Span {
        trace_id: span.id.trace.to_be_bytes().into(),
        span_id: span.id.span.to_be_bytes().into(),
        parent_span_id: span.parent.map(|parent| parent.span.to_be_bytes().into()).unwrap_or_default(),
        name: span.name.clone(),
        kind: KIND_INTERNAL,
        start_time_unix_nano: nanoseconds(span.started),
        end_time_unix_nano: nanoseconds(span.ended),
        attributes: span.attributes.as_object().map(attributes).unwrap_or_default(),
        status: span.error.clone().map(|message| Status { message, code: STATUS_ERROR }),
    };
    let resource = Some(Resource { attributes: attributes(resource) });
    let scope_spans = vec![ScopeSpans { spans: spans.iter().map(span).collect() }];
    Request { resource_spans: vec![ResourceSpans { resource, scope_spans }] }
}

fn attributes(fields: &Map<String, Value>) -> Vec<KeyValue> {
    let pair = |(key, value): (&String, &Value)| {
        let number = value.as_i64();
        let text = number.is_none().then(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        KeyValue { key: key.clone(), value: Some(AnyValue { text, number }) }
    };
    fields.iter().filter(|(_, value)| !value.is_null()).map(pair).collect()
}
