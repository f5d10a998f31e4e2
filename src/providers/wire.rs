//! What the wire formats have in common.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::failure::{self, Failure, Retry};
use super::frames::Frame;
use super::lessons::Lessons;
use super::{Settings, anthropic, ollama, openai, responses};
use crate::model::{Error, ErrorKind, Event, Message, Reply, Request, Tool, ToolCall, Usage};

pub(super) const CALL_LIMIT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wire {
    OpenAi,
    Responses,
    Ollama,
    Anthropic,
}

impl Wire {
    pub(super) fn chat_path(self) -> &'static str {
        match self {
            Self::OpenAi => "/chat/completions",
            Self::Responses => "/responses",
            Self::Ollama => "/api/chat",
            Self::Anthropic => "/messages",
        }
    }

    pub(super) fn encode(self, request: &Request, settings: &Settings, lessons: &mut Lessons) -> Value {
        let mut body = match self {
            Self::OpenAi => openai::encode(request, settings, lessons),
            Self::Responses => responses::encode(request, settings, lessons),
            Self::Ollama => ollama::encode(request, settings, lessons),
            Self::Anthropic => anthropic::encode(request, settings, lessons),
        };
        body["model"] = settings.model_id().into();
        body["stream"] = true.into();
        body
    }
}

/// Sets `object[key]`, unless there is nothing to say.
pub(super) fn set(object: &mut Value, key: &str, value: Option<impl Into<Value>>) {
    if let Some(value) = value.map(Into::into).filter(|value| *value != json!([]) && *value != json!({})) {
        object[key] = value;
    }
}

/// Asks Anthropic to cache the prompt, unless it will not be sent again: writing to the cache costs extra.
pub(super) fn cache_control(request: &Request) -> Option<Value> {
    (!request.tools().is_empty() || request.messages().len() > 1).then(|| json!({"type": "ephemeral"}))
}

/// A tool as OpenAI and Ollama declare it.
pub(super) fn function(tool: &Tool) -> Value {
    let function = json!({"name": tool.name(), "description": tool.description(), "parameters": tool.parameters()});
    json!({"type": "function", "function": function})
}

/// A call's arguments as they go back. Servers refuse a history that holds malformed ones.
pub(super) fn arguments(call: &ToolCall) -> Value {
    Some(call.arguments()).filter(|arguments| arguments.is_object()).cloned().unwrap_or_else(|| json!({}))
}

/// How a reply ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Complete,
    Length,
    /// The reply filled what the prompt had left of the model's window.
    WindowFull,
    MalformedCall,
    Refusal,
    Failure,
}

/// A tool call whose pieces are still arriving.
#[derive(Debug, Default)]
pub(super) struct PartialCall {
    pub(super) index: Option<u64>,
    pub(super) id: String,
    pub(super) name: String,
    pub(super) arguments: String,
    pub(super) vendor: Option<(&'static str, Value)>,
}

/// A reply whose pieces are still arriving.
#[derive(Debug, Default)]
pub(super) struct PartialReply {
    text: String,
    pub(super) events: Vec<Event>,
    pub(super) refusal: String,
    pub(super) calls: Vec<PartialCall>,
    /// Pieces of reasoning that must be sent back, by their position.
    pub(super) reasoning: BTreeMap<u64, Value>,
    /// About the bytes that the calls and that reasoning take.
    pub(super) kept: usize,
    /// Reasoning as plain text that must be sent back, and the field that it came in.
    thought: Option<(&'static str, String)>,
    pub(super) phase: Option<String>,
    pub(super) usage: Usage,
    /// The `max_output_tokens` of the request.
    pub(super) token_limit: Option<u64>,
    pub(super) end: Option<End>,
    /// Nothing follows, whether or not the server hangs up.
    pub(super) is_closed: bool,
}

impl PartialReply {
    pub(super) fn to(body: &Value) -> Self {
        Self { token_limit: body["max_output_tokens"].as_u64(), ..Self::default() }
    }

    pub(super) fn read(&mut self, wire: Wire, frame: Frame) -> Result<(), Failure> {
        let Frame::Json(value) = frame else {
            self.close();
            return Ok(());
        };
        match wire {
            Wire::OpenAi => openai::decode(&value, self),
            Wire::Responses => responses::decode(&value, self),
            Wire::Ollama => ollama::decode(&value, self),
            Wire::Anthropic => anthropic::decode(&value, self),
        }
        failure::in_stream(&value).map_or(Ok(()), Err)
    }

    pub(super) fn close(&mut self) {
        self.end.get_or_insert(End::Complete);
        self.is_closed = true;
    }

    /// Counts the contents of a piece that is held until the reply is whole.
    pub(super) fn keep(&mut self, piece: &Value) {
        self.kept += match piece {
            Value::Null => 0,
            Value::String(text) => text.len(),
            other => crate::model::weight(other),
        };
    }

    pub(super) fn say(&mut self, piece: &Value) {
        if let Some(piece) = piece.as_str().filter(|piece| !piece.is_empty()) {
            self.text.push_str(piece);
            self.events.push(Event::Text(piece.to_owned()));
        }
    }

    pub(super) fn think(&mut self, piece: &Value) {
        self.events
            .extend(piece.as_str().filter(|piece| !piece.is_empty()).map(|piece| Event::Reasoning(piece.into())));
    }

    /// Like [`think`](Self::think), for a server that wants it back in the same `field`.
    pub(super) fn think_in(&mut self, field: &'static str, piece: &Value) {
        self.think(piece);
        if let Some(piece) = piece.as_str() {
            self.thought.get_or_insert((field, String::new())).1.push_str(piece);
        }
    }

    pub(super) fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    pub(super) fn finish(self, wire: Wire) -> Result<Reply, Failure> {
        let passing = |kind, cause| Failure { error: Error::new(kind, cause), retry: Retry::Soon };
        match self.end.ok_or_else(failure::cut_off)? {
            End::Complete if self.refusal.is_empty() => {}
            End::Complete | End::Refusal => {
                let cause = format!("the model declined to answer: {}", self.refusal);
                return Err(Error::new(ErrorKind::Refused, cause.trim_end_matches([':', ' '])).into());
            }
            End::Length => return Err(Error::new(ErrorKind::Truncated, "the reply ended on its length limit").into()),
            End::WindowFull => {
                return Err(Error::new(ErrorKind::ContextFull, "the reply filled the model's window").into());
            }
            End::MalformedCall => {
                return Err(passing(ErrorKind::MalformedCall, "the model wrote a malformed tool call"));
            }
            End::Failure => return Err(passing(ErrorKind::Server, "the server gave up in the middle of the reply")),
        }
        let mut message = Message::assistant(self.text, self.calls.into_iter().map(PartialCall::finish).collect());
        if !self.reasoning.is_empty() {
            let key = match wire {
                Wire::Anthropic => anthropic::THINKING,
                Wire::Responses => responses::REASONING,
                Wire::OpenAi | Wire::Ollama => openai::REASONING,
            };
            message = message.with_vendor_data(key, self.reasoning.into_values().collect());
        }
        for (key, text) in self.thought.into_iter().chain(self.phase.map(|phase| (responses::PHASE, phase))) {
            message = message.with_vendor_data(key, text.into());
        }
        Ok(Reply::from_message(message).with_usage(self.usage))
    }
}

impl PartialCall {
    fn finish(self) -> ToolCall {
        let arguments = match self.arguments.trim() {
            "" | "null" => json!({}),
            text => serde_json::from_str(text).ok().filter(Value::is_object).unwrap_or_else(|| text.into()),
        };
        let id = if self.id.is_empty() { format!("call_{}", uuid::Uuid::new_v4().simple()) } else { self.id };
        let call = ToolCall::new(id, self.name, arguments);
        match self.vendor {
            Some((key, data)) => call.with_vendor_data(key, data),
            None => call,
        }
    }
}

/// The string, or nothing.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The array's items, or none.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Arguments as text, whether they came as text or as an object.
pub(super) fn json_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Adds `piece` to the string at `object[key]`.
pub(super) fn append(object: &mut Value, key: &str, piece: &str) {
    match &mut object[key] {
        Value::String(text) => text.push_str(piece),
        other => *other = piece.into(),
    }
}
