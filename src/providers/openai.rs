//! OpenAI's chat completions, which most other vendors and servers speak too.

use serde_json::{Value, json};

use super::Settings;
use super::lessons::{Echo, Lessons};
use super::wire::{self, End, PartialCall, PartialReply, items, set, text};
use crate::model::{Effort, Message, Request, Role, ToolCall, Usage};

/// OpenRouter's signed reasoning.
pub(super) const REASONING: &str = "reasoning_details";
/// DeepSeek's and llama.cpp's reasoning, as plain text.
const THOUGHT: &str = "reasoning_content";
/// Holds Gemini's thought signature.
const EXTRA: &str = "extra_content";

pub(super) fn encode(request: &Request, settings: &Settings, lessons: &Lessons) -> Value {
    let system = Some(request.system()).filter(|system| !system.is_empty());
    let system = system.map(|system| json!({"role": "system", "content": system}));
    let turns = request.messages().iter().map(|message| encode_message(message, lessons.echo));
    let messages: Vec<_> = system.into_iter().chain(turns).collect();
    let mut body = json!({"messages": messages, "stream_options": {"include_usage": true}});
    set(&mut body, "tools", Some(request.tools().iter().map(wire::function).collect::<Value>()));
    set(&mut body, &settings.preset.token_limit, request.max_tokens());
    set(&mut body, "temperature", request.temperature().or(settings.temperature));
    set(&mut body, "reasoning_effort", request.effort().or(settings.effort).map(Effort::as_str));
    let format =
        |schema| json!({"type": "json_schema", "json_schema": {"name": "reply", "schema": schema, "strict": true}});
    set(&mut body, "response_format", request.schema().map(format));
    // Gateways name Anthropic's models so, and pass this on.
    set(&mut body, "cache_control", wire::cache_control(request).filter(|_| settings.model.starts_with("anthropic/")));
    body
}

fn encode_message(message: &Message, echo: Echo) -> Value {
    match message.role() {
        Role::User | Role::Note => json!({"role": "user", "content": message.text()}),
        Role::Tool => json!({"role": "tool", "tool_call_id": message.tool_call_id(), "content": message.text()}),
        Role::Assistant => {
            let has_only_calls = message.text().is_empty() && !message.tool_calls().is_empty();
            let mut turn = json!({"role": "assistant", "content": (!has_only_calls).then(|| message.text())});
            set(&mut turn, "tool_calls", Some(message.tool_calls().iter().map(encode_call).collect::<Value>()));
            set(&mut turn, REASONING, message.vendor_data(REASONING).cloned());
            let thought = match echo {
                Echo::WhereGiven => message.vendor_data(THOUGHT).cloned(),
                Echo::Always => Some(message.vendor_data(THOUGHT).cloned().unwrap_or_else(|| "".into())),
                Echo::Never => None,
            };
            set(&mut turn, THOUGHT, thought);
            turn
        }
    }
}

fn encode_call(call: &ToolCall) -> Value {
    let function = json!({"name": call.name(), "arguments": wire::arguments(call).to_string()});
    let mut encoded = json!({"id": call.id(), "type": "function", "function": function});
    set(&mut encoded, EXTRA, call.vendor_data(EXTRA).cloned());
    encoded
}

pub(super) fn decode(chunk: &Value, reply: &mut PartialReply) {
    if let Some(read) = chunk["usage"]["prompt_tokens"].as_u64() {
        let count = |pointer| chunk["usage"].pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
        let cached = count("/prompt_tokens_details/cached_tokens").max(count("/prompt_cache_hit_tokens"));
        reply.usage = Usage::new(read, count("/completion_tokens"))
            .with_cache(cached, count("/prompt_tokens_details/cache_write_tokens"));
    }
    let choice = &chunk["choices"][0];
    let is_whole = !choice["delta"].is_object() && choice["message"].is_object();
    let delta = &choice[if is_whole { "message" } else { "delta" }];
    if delta[THOUGHT].is_string() {
        reply.think_in(THOUGHT, &delta[THOUGHT])
    } else {
        reply.think(&delta["reasoning"])
    }
    reply.say(&delta["content"]);
    items(&delta["content"]).iter().for_each(|part| reply.say(&part["text"]));
    reply.keep(&delta["refusal"]);
    reply.refusal.push_str(text(&delta["refusal"]));
    for piece in items(&delta["tool_calls"]) {
        let function = &piece["function"];
        [&piece["id"], &piece[EXTRA], &function["name"], &function["arguments"]]
            .into_iter()
            .for_each(|part| reply.keep(part));
        if reply.calls.len() <= wire::CALL_LIMIT {
            decode_call(piece, &mut reply.calls);
        }
    }
    items(&delta[REASONING]).iter().for_each(|piece| decode_reasoning(piece, reply));
    reply.end = match text(&choice["finish_reason"]) {
        "" if !is_whole => reply.end,
        "length" | "max_tokens" | "model_length" => Some(End::Length),
        "model_context_window_exceeded" => Some(End::WindowFull),
        reason if reason.to_lowercase().contains("malformed_function_call") => Some(End::MalformedCall),
        "error" | "insufficient_system_resource" => Some(End::Failure),
        reason if reason.starts_with("content_filter") => Some(End::Refusal),
        _ => reply.end.or(Some(End::Complete)),
    };
}

fn decode_call(piece: &Value, calls: &mut Vec<PartialCall>) {
    let (index, id, name) = (piece["index"].as_u64(), text(&piece["id"]), text(&piece["function"]["name"]));
    // Gemini leaves the index out or repeats it, so a new id also starts a call; without either, a name does.
    let continues = |call: &PartialCall| match (index, id) {
        (None, "") => name.is_empty(),
        (None, id) => call.id == id,
        (index, id) => call.index == index && (id.is_empty() || call.id == id || name.is_empty()),
    };
    let position = calls.iter().rposition(continues).unwrap_or_else(|| {
        calls.push(PartialCall { index, id: id.to_owned(), ..PartialCall::default() });
        calls.len() - 1
    });
    let call = &mut calls[position];
    if call.name != name {
        call.name.push_str(name);
    }
    call.arguments.push_str(&wire::json_text(&piece["function"]["arguments"]));
    if piece[EXTRA].is_object() {
        call.vendor = Some((EXTRA, piece[EXTRA].clone()));
    }
}

/// Consecutive pieces of one kind make one entry.
fn decode_reasoning(piece: &Value, reply: &mut PartialReply) {
    let Some(fields) = piece.as_object() else { return };
    let count = reply.reasoning.len() as u64;
    let continues =
        |last: &&mut Value| last["type"] == piece["type"] && last["index"] == piece["index"] && piece["data"].is_null();
    let Some(last) = reply.reasoning.values_mut().next_back().filter(continues) else {
        reply.keep(piece);
        reply.reasoning.insert(count, piece.clone());
        return;
    };
    let mut added = 0;
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        match key.as_str() {
            "text" | "summary" => wire::append(last, key, text(value)),
            _ if last[key] == *value => continue,
            _ => last[key] = value.clone(),
        }
        added += value.as_str().map_or_else(|| crate::model::weight(value), str::len);
    }
    reply.kept += added;
}
