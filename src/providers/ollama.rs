//! Ollama's own chat API, which unlike its compatible one can size the model's window.

use serde_json::{Value, json};

use super::Settings;
use super::lessons::Lessons;
use super::wire::{self, End, PartialCall, PartialReply, items, set, text};
use crate::model::{Effort, Message, Request, Role, ToolCall, Usage};

const THINKING: &str = "thinking";
const SMALLEST_WINDOW: usize = 8192;
/// A conversation with tools grows, so it starts with the window that it will need.
const WINDOW_FOR_TOOLS: usize = 32_768;
/// The room kept for a reply whose length is not limited.
const REPLY_ROOM: u32 = 2048;
/// Command lines and code take more tokens than prose.
const BYTES_PER_TOKEN: usize = 3;

pub(super) fn encode(request: &Request, settings: &Settings, lessons: &mut Lessons) -> Value {
    let system = Some(request.system()).filter(|system| !system.is_empty());
    let system = system.map(|system| json!({"role": "system", "content": system}));
    let messages: Vec<_> = system.into_iter().chain(request.messages().iter().map(encode_message)).collect();
    // Ollama cuts an overlong prompt silently unless told not to, and to 4k unless the window is set. A long
    // reply would shift the prompt's start out.
    let mut body = json!({"messages": messages, "truncate": false, "shift": false});
    set(&mut body, "tools", Some(request.tools().iter().map(wire::function).collect::<Value>()));
    let needed = body.to_string().len() / BYTES_PER_TOKEN + request.max_tokens().unwrap_or(REPLY_ROOM) as usize;
    // Each new size reloads the model, so sizes are few and never shrink.
    let least = if request.tools().is_empty() { SMALLEST_WINDOW } else { WINDOW_FOR_TOOLS };
    lessons.window = lessons.window.max(needed.next_power_of_two()).max(least);
    let mut options = json!({"num_ctx": lessons.window});
    set(&mut options, &settings.preset.token_limit, request.max_tokens());
    set(&mut options, "temperature", request.temperature().or(settings.temperature));
    body["options"] = options;
    set(&mut body, "think", request.effort().or(settings.effort).map(Effort::as_str));
    set(&mut body, "format", request.schema().cloned());
    body
}

fn encode_message(message: &Message) -> Value {
    let role = match message.role() {
        Role::User | Role::Note => "user",
        Role::Assistant => "assistant",
        Role::Tool => "tool",
    };
    let call = |call: &ToolCall| json!({"id": call.id(), "function": {"name": call.name(), "arguments": wire::arguments(call)}});
    let mut turn = json!({"role": role, "content": message.text()});
    set(&mut turn, "tool_calls", Some(message.tool_calls().iter().map(call).collect::<Value>()));
    set(&mut turn, THINKING, message.vendor_data(THINKING).cloned());
    set(&mut turn, "tool_name", message.tool_name());
    set(&mut turn, "tool_call_id", message.tool_call_id());
    turn
}

pub(super) fn decode(line: &Value, reply: &mut PartialReply) {
    reply.think_in(THINKING, &line["message"][THINKING]);
    reply.say(&line["message"]["content"]);
    reply.keep(&line["message"]["tool_calls"]);
    reply.calls.extend(items(&line["message"]["tool_calls"]).iter().map(|call| PartialCall {
        id: text(&call["id"]).to_owned(),
        name: text(&call["function"]["name"]).to_owned(),
        arguments: wire::json_text(&call["function"]["arguments"]),
        ..PartialCall::default()
    }));
    if line["done"] == true {
        let count = |key: &str| line[key].as_u64().unwrap_or(0);
        reply.usage = Usage::new(count("prompt_eval_count"), count("eval_count"));
        reply.end = (line["done_reason"] == "length").then_some(End::Length);
        reply.close();
    }
}
