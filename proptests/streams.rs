//! However a stream is cut into chunks, it decodes alike.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use zyra_wizard::model::{Event, Message, Provider, Request, ToolCall};
use zyra_wizard::providers::Settings;

#[allow(dead_code)]
#[path = "../tests/it/server.rs"]
mod server;

use server::{Answer, Server};

/// A reply of these pieces of text, and one call that has them as its argument.
fn body(provider: &str, pieces: &[String], newline: &str) -> String {
    let arguments = json!({"text": pieces.concat()});
    let fragments: Vec<String> = arguments.to_string().chars().map(String::from).collect();
    let mut values: Vec<Value> = Vec::new();
    match provider {
        "ollama" => {
            values.extend(pieces.iter().map(|piece| json!({"message": {"content": piece}})));
            let call = json!({"id": "c", "function": {"name": "say", "arguments": arguments}});
            values.push(json!({"message": {"tool_calls": [call]}, "done": true}));
            return values.iter().map(|value| format!("{value}{newline}")).collect();
        }
        "openai" => {
            let call = |call| json!({"choices": [{"delta": {"tool_calls": [call]}}]});
            values.extend(pieces.iter().map(|piece| json!({"choices": [{"delta": {"content": piece}}]})));
            values.push(call(json!({"index": 0, "id": "c", "function": {"name": "say"}})));
            values.extend(fragments.iter().map(|part| call(json!({"index": 0, "function": {"arguments": part}}))));
            values.push(json!({"choices": [{"finish_reason": "tool_calls"}]}));
        }
        _ => {
            let delta = |index, delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
            values.extend(pieces.iter().map(|piece| delta(0, json!({"text": piece}))));
            let block = json!({"type": "tool_use", "id": "c", "name": "say", "input": {}});
            values.push(json!({"type": "content_block_start", "index": 1, "content_block": block}));
            values.extend(fragments.iter().map(|part| delta(1, json!({"partial_json": part}))));
            values.push(json!({"type": "message_stop"}));
        }
    }
    values.iter().map(|value| format!(": ping{newline}data: {value}{newline}{newline}")).collect()
}

#[test]
fn any_split_of_a_stream_decodes_alike() {
    let next = Arc::new(Mutex::new(Answer::default()));
    let server = Server::start({
        let next = Arc::clone(&next);
        move |_| next.lock().unwrap().clone()
    });
    let cases = (
        prop::sample::select(vec!["openai", "ollama", "anthropic"]),
        prop::collection::vec("(`{1,3}|内|🌍|\n|\r|data: |\u{2028}|[a-z \"\\\\]){1,5}", 0..6),
        prop::sample::select(vec!["\n", "\r\n"]),
        prop::collection::vec(any::<Index>(), 0..200),
    );
    let config = Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&cases, |(provider, pieces, newline, cuts)| {
        let bytes = body(provider, &pieces, newline).into_bytes();
        let mut cuts: Vec<_> = cuts.iter().map(|cut| cut.index(bytes.len())).chain([0, bytes.len()]).collect();
        cuts.sort_unstable();
        let chunks = cuts.windows(2).map(|ends| bytes[ends[0]..ends[1]].to_vec()).collect();
        *next.lock().unwrap() = Answer { status: 200, chunks, ..Answer::default() };

        let client = Settings::new(provider)?.with_base_url(&server.address).build()?;
        let mut events = Vec::new();
        let request = Request::new(vec![Message::user("hi")]);
        let reply = client.complete(&request, &AtomicBool::new(false), &mut |event| events.push(event))?;
        prop_assert_eq!(reply.text(), pieces.concat());
        prop_assert_eq!(reply.tool_calls(), [ToolCall::new("c", "say", json!({"text": pieces.concat()}))]);
        prop_assert_eq!(events, pieces.into_iter().map(Event::Text).collect::<Vec<_>>());
        Ok(())
    });
    outcome.unwrap();
}
