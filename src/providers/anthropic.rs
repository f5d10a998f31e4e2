//! Anthropic's messages API.

use serde_json::{Value, json};

use super::Settings;
use super::lessons::Lessons;
use super::wire::{self, End, PartialCall, PartialReply, items, set, text};
use crate::model::{Effort, Message, Request, Role, Tool, Usage};

pub(super) const VERSION: &str = "2023-06-01";
/// Signed thinking blocks, which must precede the tool calls that they led to.
pub(super) const THINKING: &str = "thinking_blocks";
/// The API demands a limit.
const DEFAULT_MAX_TOKENS: u32 = 16_384;

pub(super) fn encode(request: &Request, settings: &Settings, lessons: &Lessons) -> Value {
    let mut body = json!({"messages": encode_turns(request.messages(), lessons)});
    body[&settings.preset.token_limit] = request.max_tokens().unwrap_or(DEFAULT_MAX_TOKENS).into();
    set(&mut body, "system", Some(request.system()).filter(|system| !system.is_empty()));
    let tool = |tool: &Tool| json!({"name": tool.name(), "description": tool.description(), "input_schema": tool.parameters()});
    set(&mut body, "tools", Some(request.tools().iter().map(tool).collect::<Value>()));
    set(&mut body, "temperature", request.temperature().or(settings.temperature));
    let mut output = json!({});
    set(&mut output, "effort", request.effort().or(settings.effort).map(Effort::as_str));
    set(&mut output, "format", request.schema().map(|schema| json!({"type": "json_schema", "schema": schema})));
    set(&mut body, "output_config", Some(output));
    set(&mut body, "cache_control", wire::cache_control(request));
    body
}

/// All results of one turn's calls must be in the next message, ahead of any text, and no message may be empty.
fn encode_turns(messages: &[Message], lessons: &Lessons) -> Vec<Value> {
    let is_models = |message: &Message| message.role() == Role::Assistant;
    let turns = messages.chunk_by(|a, b| is_models(a) == is_models(b)).filter_map(|turn| {
        let mut content: Vec<_> = turn.iter().flat_map(|message| encode_blocks(message, lessons)).collect();
        content.sort_by_key(|block| block["type"] != "tool_result");
        let role = if is_models(&turn[0]) { "assistant" } else { "user" };
        (!content.is_empty()).then(|| json!({"role": role, "content": content}))
    });
    turns.collect()
}

fn encode_blocks(message: &Message, lessons: &Lessons) -> Vec<Value> {
    if message.role() == Role::Tool {
        let (id, is_error) = (message.tool_call_id(), message.is_error());
        return vec![
            json!({"type": "tool_result", "tool_use_id": id, "content": message.text(), "is_error": is_error}),
        ];
    }
    let mut blocks: Vec<_> = lessons.fresh(message.vendor_data(THINKING)).collect();
    if !message.text().trim().is_empty() {
        blocks.push(json!({"type": "text", "text": message.text()}));
    }
    for call in message.tool_calls() {
        blocks.push(json!({"type": "tool_use", "id": call.id(), "name": call.name(), "input": wire::arguments(call)}));
    }
    blocks
}

pub(super) fn decode(event: &Value, reply: &mut PartialReply) {
    let index = event["index"].as_u64().unwrap_or(0);
    match text(&event["type"]) {
        "message_start" => decode_usage(&event["message"]["usage"], reply),
        "content_block_start" => start_block(index, &event["content_block"], reply),
        "content_block_delta" => extend_block(index, &event["delta"], reply),
        "message_delta" => {
            decode_usage(&event["usage"], reply);
            decode_stop(&event["delta"], reply);
        }
        "message_stop" => reply.close(),
        _ if event["content"].is_array() => {
            items(&event["content"]).iter().zip(0..).for_each(|(block, index)| start_block(index, block, reply));
            decode_usage(&event["usage"], reply);
            decode_stop(event, reply);
            reply.close();
        }
        _ => {}
    }
}

fn start_block(index: u64, block: &Value, reply: &mut PartialReply) {
    if block["type"] != "text" {
        reply.keep(block);
    }
    match text(&block["type"]) {
        "text" => reply.say(&block["text"]),
        "thinking" | "redacted_thinking" => {
            reply.think(&block["thinking"]);
            reply.reasoning.insert(index, block.clone());
        }
        "tool_use" => reply.calls.push(PartialCall {
            index: Some(index),
            id: text(&block["id"]).to_owned(),
            name: text(&block["name"]).to_owned(),
            // A streamed call starts with an empty object, which its pieces replace.
            arguments: if block["input"] == json!({}) { String::new() } else { wire::json_text(&block["input"]) },
            vendor: None,
        }),
        _ => {}
    }
}

fn extend_block(index: u64, delta: &Value, reply: &mut PartialReply) {
    reply.say(&delta["text"]);
    reply.think(&delta["thinking"]);
    reply.keep(&delta["partial_json"]);
    reply.keep(&delta["signature"]);
    if let Some(call) = reply.calls.iter_mut().rfind(|call| call.index == Some(index)) {
        call.arguments.push_str(text(&delta["partial_json"]));
    }
    if let Some(block) = reply.reasoning.get_mut(&index) {
        for key in ["thinking", "signature"].into_iter().filter(|&key| delta[key].is_string()) {
            wire::append(block, key, text(&delta[key]));
        }
    }
}

fn decode_usage(usage: &Value, reply: &mut PartialReply) {
    let (count, known) = (|key: &str| usage[key].as_u64(), reply.usage);
    let [fresh, written, cached] =
        ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"].map(|key| count(key).unwrap_or(0));
    // The counts are running totals, and a later event may leave some out.
    let input = fresh.saturating_add(written).saturating_add(cached).max(known.input_tokens());
    reply.usage = Usage::new(input, count("output_tokens").unwrap_or(known.output_tokens()))
        .with_cache(cached.max(known.cache_read_tokens()), written.max(known.cache_write_tokens()));
}

fn decode_stop(holder: &Value, reply: &mut PartialReply) {
    reply.end = match text(&holder["stop_reason"]) {
        "" => reply.end,
        "max_tokens" => Some(End::Length),
        "model_context_window_exceeded" => Some(End::WindowFull),
        "refusal" => Some(End::Refusal),
        _ => Some(End::Complete),
    };
}
