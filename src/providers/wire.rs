//! What the three wire formats have in common.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::frames::Frame;
use super::{Settings, anthropic, failure, ollama, openai};
use crate::model::{Error, ErrorKind, Event, Message, Reply, Request, Tool, ToolCall, Usage};

pub(super) const CALL_LIMIT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wire {
    OpenAi,
    Ollama,
    Anthropic,
}

impl Wire {
    pub(super) fn chat_path(self) -> &'static str {
        match self {
            Self::OpenAi => "/chat/completions",
            Self::Ollama => "/api/chat",
            Self::Anthropic => "/messages",
        }
    }

    /// How long a server may stay silent. Ollama first loads the model and reads the prompt, often on a CPU.
    pub(super) fn patience(self) -> Duration {
        Duration::from_secs(if self == Self::Ollama { 300 } else { 120 })
    }

    pub(super) fn encode(self, request: &Request, settings: &Settings) -> Value {
        let mut body = match self {
            Self::OpenAi => openai::encode(request, settings),
            Self::Ollama => ollama::encode(request, settings),
            Self::Anthropic => anthropic::encode(request, settings),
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
    pub(super) input_tokens: u64,
    pub(super) output_tokens: u64,
    pub(super) end: Option<End>,
    /// Nothing follows, whether or not the server hangs up.
    pub(super) is_closed: bool,
}

impl PartialReply {
    pub(super) fn read(&mut self, wire: Wire, frame: Frame) -> Result<(), Error> {
        let Frame::Json(value) = frame else {
            self.close();
            return Ok(());
        };
        if let Some(error) = failure::in_stream(&value) {
            return Err(error);
        }
        match wire {
            Wire::OpenAi => openai::decode(&value, self),
            Wire::Ollama => ollama::decode(&value, self),
            Wire::Anthropic => anthropic::decode(&value, self),
        }
        Ok(())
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

    pub(super) fn finish(self, wire: Wire) -> Result<Reply, Error> {
        match self.end.ok_or_else(failure::cut_off)? {
            End::Complete if self.refusal.is_empty() => {}
            End::Complete | End::Refusal => {
                let cause = format!("the model declined to answer: {}", self.refusal);
                return Err(Error::new(ErrorKind::Refused, cause.trim_end_matches([':', ' '])));
            }
            End::Length => return Err(Error::new(ErrorKind::Truncated, "the reply ended on its length limit")),
            End::Failure => return Err(Error::new(ErrorKind::Server, "the server gave up in the middle of the reply")),
        }
        let mut message = Message::assistant(self.text, self.calls.into_iter().map(PartialCall::finish).collect());
        if !self.reasoning.is_empty() {
            let key = if wire == Wire::Anthropic { anthropic::THINKING } else { openai::REASONING };
            message = message.with_vendor_data(key, self.reasoning.into_values().collect());
        }
        Ok(Reply::from_message(message).with_usage(Usage::new(self.input_tokens, self.output_tokens)))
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
