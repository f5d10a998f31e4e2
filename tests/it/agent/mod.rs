//! `zyra agent`, with a scripted model.

mod chat;
mod everyday;
mod extend;
mod gate;
pub mod inspect;
mod limits;
mod mcp;
mod project;
mod secrets;
mod sessions;
mod tools;
mod traces;
mod web;

use serde_json::{Value, json};

use crate::server::Server;
use crate::support::{Run, World};

pub fn call(name: &str, arguments: Value) -> Value {
    json!({"tool_calls": [{"name": name, "arguments": arguments}]})
}

pub fn bash(command: &str) -> Value {
    call("bash", json!({ "command": command }))
}

/// Has the mock play `turns`, and then say "done".
pub fn script(world: &mut World, turns: &[Value]) {
    let lines: String = turns.iter().chain([&json!({"text": "done"})]).map(|turn| format!("{turn}\n")).collect();
    let path = world.write("../script.jsonl", lines);
    world.set("ZYRA_LLM_PROVIDER", "mock").set("ZYRA_MOCK_SCRIPT", path);
}

/// Plays `turns` in `agent run`, and gives the text of each result, with `!` before that of an error.
pub fn play(world: &mut World, turns: &[Value], args: &[&str]) -> Vec<String> {
    script(world, turns);
    results(&world.zyra(&[&["agent", "run", "--output-format", "jsonl"], args].concat()).success())
}

pub fn auto(world: &mut World, turns: &[Value]) -> Vec<String> {
    play(world, turns, &["go", "--permission", "auto"])
}

pub fn results(run: &Run) -> Vec<String> {
    let rows = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let text =
        |row: Value| format!("{}{}", if row["is_error"] == true { "!" } else { "" }, row["text"].as_str().unwrap());
    rows.filter(|row| row["type"] == "tool_result").map(text).collect()
}

#[track_caller]
pub fn assert_holds(results: &[String], parts: &[&str]) {
    let holds = |(result, part): (&String, &&str)| {
        result.starts_with('!') == part.starts_with('!') && result.contains(part.trim_start_matches('!'))
    };
    assert!(results.len() == parts.len() && results.iter().zip(parts).all(holds), "{results:#?}\nwanted {parts:#?}");
}

/// Points the world at a loopback model, to see what is sent.
pub fn connect(world: &mut World, server: &Server) {
    world.set("ZYRA_LLM_PROVIDER", "openai").set("OPENAI_API_KEY", "key-of-the-test");
    world.set("OPENAI_BASE_URL", format!("http://{}/v1", server.address));
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(20));
    assert!((0..3000).map(|_| pause()).any(|()| is_so()), "it never happened");
}

pub fn is_running(pid: &str) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}
