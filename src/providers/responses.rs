//! OpenAI's Responses API, the only one on which its newer models both reason and call tools.

use serde_json::{Value, json};

use super::Settings;
use super::lessons::Lessons;
use super::wire::{self, End, PartialCall, PartialReply, items, set, text};
use crate::model::{Effort, Message, Request, Role, Tool, Usage};

/// Encrypted reasoning, which goes back with the calls that it led to.
pub(super) const REASONING: &str = "reasoning_items";
/// Tells the model which of its earlier words were remarks between calls, and which an answer.
pub(super) const PHASE: &str = "phase";

pub(super) fn encode(request: &Request, settings: &Settings, lessons: &Lessons) -> Value {
    let input: Vec<_> = request.messages().iter().flat_map(|message| encode_items(message, lessons)).collect();
    // Unless it is told otherwise, the vendor keeps every conversation.
    let mut body = json!({"input": input, "store": false});
    set(&mut body, "instructions", Some(request.system()).filter(|system| !system.is_empty()));
    // Strict is the default here, and allows no optional argument.
    let tool = |tool: &Tool| json!({"type": "function", "name": tool.name(), "description": tool.description(), "parameters": tool.parameters(), "strict": false});
    if !request.tools().is_empty() {
        body["tools"] = request.tools().iter().map(tool).collect();
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    set(&mut body, "max_output_tokens", request.max_tokens());
    set(&mut body, "temperature", request.temperature().or(settings.temperature));
    set(&mut body, "reasoning", request.effort().or(settings.effort).map(|it| json!({"effort": Effort::as_str(it)})));
    let format = |schema| json!({"format": {"type": "json_schema", "name": "reply", "schema": schema, "strict": true}});
    set(&mut body, "text", request.schema().map(format));
    body
}

fn encode_items(message: &Message, lessons: &Lessons) -> Vec<Value> {
    match message.role() {
        Role::User | Role::Note => vec![json!({"type": "message", "role": "user", "content": message.text()})],
        Role::Tool => {
            vec![json!({"type": "function_call_output", "call_id": message.tool_call_id(), "output": message.text()})]
        }
        Role::Assistant => {
            let mut words = json!({"type": "message", "role": "assistant", "content": message.text()});
            set(&mut words, PHASE, message.vendor_data(PHASE).cloned());
            let calls = message.tool_calls().iter().map(|call| {
                let arguments = wire::arguments(call).to_string();
                json!({"type": "function_call", "call_id": call.id(), "name": call.name(), "arguments": arguments})
            });
            let words = (!message.text().is_empty()).then_some(words);
            lessons.fresh(message.vendor_data(REASONING)).chain(words).chain(calls).collect()
        }
    }
}

pub(super) fn decode(event: &Value, reply: &mut PartialReply) {
    match text(&event["type"]) {
        "response.output_text.delta" => reply.say(&event["delta"]),
        "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => reply.think(&event["delta"]),
        "response.output_item.done" => decode_item(&event["item"], reply),
        "response.completed" | "response.incomplete" | "response.failed" => decode_end(&event["response"], reply),
        "" if event["output"].is_array() => decode_end(event, reply),
        _ => {}
    }
}

/// Items count only when they are whole, so the pieces of a call's arguments are not needed.
fn decode_item(item: &Value, reply: &mut PartialReply) {
    match text(&item["type"]) {
        "function_call" => {
            reply.keep(item);
            let (id, name) = (text(&item["call_id"]).to_owned(), text(&item["name"]).to_owned());
            let arguments = wire::json_text(&item["arguments"]);
            reply.calls.push(PartialCall { id, name, arguments, ..PartialCall::default() });
        }
        // Nothing is stored, so an item without its content could not be looked up by its id.
        "reasoning" if item["encrypted_content"].is_string() => {
            reply.keep(item);
            let mut kept = json!({"type": "reasoning", "summary": items(&item["summary"]), "encrypted_content": item["encrypted_content"]});
            set(&mut kept, "id", item["id"].as_str());
            reply.reasoning.insert(reply.reasoning.len() as u64, kept);
        }
        "message" => {
            reply.phase = item[PHASE].as_str().map(str::to_owned);
            let is_unstreamed = !reply.has_text();
            for part in items(&item["content"]) {
                reply.keep(&part["refusal"]);
                reply.refusal.push_str(text(&part["refusal"]));
                if is_unstreamed {
                    reply.say(&part["text"]);
                }
            }
        }
        _ => {}
    }
}

fn decode_end(response: &Value, reply: &mut PartialReply) {
    let (has_calls, has_reasoning) = (!reply.calls.is_empty(), !reply.reasoning.is_empty());
    for item in items(&response["output"]) {
        let is_known = match text(&item["type"]) {
            "function_call" => has_calls,
            "reasoning" => has_reasoning,
            _ => !reply.refusal.is_empty(),
        };
        if !is_known {
            decode_item(item, reply);
        }
    }
    let count = |pointer| response["usage"].pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
    reply.usage = Usage::new(count("/input_tokens"), count("/output_tokens"))
        .with_cache(count("/input_tokens_details/cached_tokens"), count("/input_tokens_details/cache_write_tokens"));
    reply.end = Some(match (text(&response["status"]), text(&response["incomplete_details"]["reason"])) {
        ("incomplete", "content_filter") => End::Refusal,
        ("incomplete", _) => End::Length,
        ("failed" | "cancelled", _) => End::Failure,
        // Ollama and llama.cpp call a reply that they have cut "completed".
        _ if reply.token_limit.is_some_and(|limit| count("/output_tokens") >= limit) => End::Length,
        _ => End::Complete,
    });
    reply.close();
}
