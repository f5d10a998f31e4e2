//! `hooks`, and the lines that it installs, run as a client would run them.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{checkout, findings, json_at, put};
use crate::memory::memory;
use crate::memory_server::{Served, token};
use crate::server::{Answer, Server};
use crate::support::{World, ZYRA};

const CLAUDE: &str = ".claude/settings.local.json";
const COPILOT: &str = ".github/hooks/zyra-memory.json";

fn line(world: &World, file: &str, pointer: &str) -> String {
    json_at(world.work.join(file)).pointer(pointer).unwrap().as_str().unwrap().to_owned()
}

/// With stdin left open. It must succeed. Returns its answer and its stderr.
fn fire(world: &World, line: &str, input: &str) -> (Value, String) {
    let mut shell = world.command("sh");
    shell.args(["-c", line]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = shell.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // A hook need not read it.
    let _ = stdin.write_all(input.as_bytes());
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success());
    let answer = if done.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&done.stdout).unwrap() };
    (answer, String::from_utf8(done.stderr).unwrap())
}

#[test]
fn a_session_starts_with_the_approved_records_that_apply() {
    let mut world = World::new();
    world.set("ZYRA_HOME", world.root.join("it's $(here)"));
    checkout(&world);
    memory(&world, &["hooks", "install", "--clients", "claude,codex,cursor,copilot,vscode"]);
    memory(&world, &["add", "Plots use viridis."]);
    memory(&world, &["add", "Plots use jet.", "--propose"]);
    memory(&world, &["add", "Plots use magma.", "--scope", "repository:other"]);
    assert_eq!(findings(&world, "hooks").len(), 4);
    // The line carries the state folder.
    world.set("ZYRA_HOME", "");
    for (file, command, text) in [
        (CLAUDE, "/hooks/SessionStart/0/hooks/0/command", "/hookSpecificOutput/additionalContext"),
        (".codex/hooks.json", "/hooks/SessionStart/0/hooks/0/command", "/hookSpecificOutput/additionalContext"),
        (".cursor/hooks.json", "/hooks/sessionStart/0/command", "/additional_context"),
        (COPILOT, "/hooks/sessionStart/0/bash", "/additionalContext"),
    ] {
        let text = fire(&world, &line(&world, file, command), "{}").0.pointer(text).unwrap().to_string();
        assert!(text.contains("repository:example.org/waves") && text.contains("viridis"), "{text}");
        assert!(!text.contains("jet") && !text.contains("magma"), "{text}");
    }
}

#[test]
fn other_hooks_and_settings_outlive_ours() {
    let world = World::new();
    checkout(&world);
    let theirs =
        json!({"env": {"A": "b"}, "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}});
    let theirs = serde_json::to_string_pretty(&theirs).unwrap();
    world.write(CLAUDE, &theirs);
    let events = |args: &[&str]| {
        memory(&world, &[&["hooks", "install", "--clients", "claude,copilot"], args].concat());
        memory(&world, &["hooks", "status"])["hooks"][0]["events"].clone()
    };
    assert_eq!(events(&["--gather"]), json!(["SessionStart", "UserPromptSubmit"]));
    assert_eq!(events(&["--scope", "repository:new"]), json!(["SessionStart"]));
    assert_eq!(world.read(CLAUDE).matches("memory hooks run").count(), 1);

    world.write(COPILOT, world.read(COPILOT).replace(ZYRA, "/gone/zyra"));
    assert_eq!(findings(&world, "hooks")[1], "warning copilot starts /gone/zyra, which is gone");
    assert_eq!(fire(&world, &line(&world, COPILOT, "/hooks/sessionStart/0/bash"), "").0, Value::Null);

    memory(&world, &["hooks", "remove"]);
    assert_eq!((world.read(CLAUDE), world.exists(COPILOT)), (theirs, false));
    assert_eq!(memory(&world, &["hooks", "status"]), json!({"hooks": []}));
}

#[test]
fn nothing_is_written_outside_a_checkout() {
    let world = World::new();
    let install = || world.zyra(&["memory", "hooks", "install", "--clients", "claude,codex"]);
    assert!(install().stderr.contains("not in a git repository"));
    checkout(&world);
    symlink(put(&world, ".codex/config.toml", "").parent().unwrap(), world.work.join(".codex")).unwrap();
    assert!(install().stderr.contains("leads out of the repository"));
    assert!(!world.exists(CLAUDE) && !world.exists(".codex/hooks.json"));
}

#[test]
fn a_prompt_is_kept_only_if_the_policy_admits_it() {
    let mut world = World::new();
    checkout(&world);
    memory(&world, &["hooks", "install", "--clients", "cursor", "--gather"]);
    let line = line(&world, ".cursor/hooks.json", "/hooks/beforeSubmitPrompt/0/command");
    let events = |world: &World, prompt: &str| {
        let input = json!({"conversation_id": "c", "prompt": prompt}).to_string();
        assert_eq!(fire(world, &line, &input), (json!({"continue": true}), String::new()));
        memory(world, &["events"])["results"].as_array().unwrap().len()
    };
    assert_eq!(events(&world, "We decided on PNG."), 0);
    memory(&world, &["policy", "set", "gathering=on"]);
    memory(&world, &["policy", "allow", "cursor", "--type", "prompt", "--scope", "*", "--credential", "*"]);
    assert_eq!([events(&world, "We decided on PNG."), events(&world, "We decided on PNG.")], [1, 1]);

    let (served, writer) = (Served::start(&world), token(&world, "writer"));
    world.set("ZYRA_AGENT_URL", &served.url).set("ZYRA_AGENT_TOKEN", writer);
    assert_eq!(events(&world, "We decided on kelvin."), 2);
}

#[test]
fn a_hook_fails_open() {
    let mut world = World::new();
    let hook = |moment| format!("{ZYRA} memory hooks run {moment} --client codex --scope repository:a");
    let says = |world: &World, moment, input, cause| {
        let (answer, stderr) = fire(world, &hook(moment), input);
        assert!(answer.is_null() && stderr.contains(cause), "{answer} {stderr}");
    };
    says(&world, "prompt", "not JSON", "left out");
    says(&world, "prompt", "{\"never\": ", "no answer within 3s");
    let broken = put(&world, ".zyra_wizard.yaml", "memory: [");
    says(&world, "start", "", ".zyra_wizard.yaml");
    fs::remove_file(broken).unwrap();
    put(&world, ".zyra/memory/memory.db", "This is not a database, and it is long enough to show that.");
    says(&world, "start", "", "left out");
    let silent = Server::script(vec![Answer { status: 200, stalls: true, ..Answer::default() }]);
    world.set("ZYRA_AGENT_URL", format!("http://{}", silent.address)).set("ZYRA_AGENT_TOKEN", "t");
    says(&world, "start", "", "no answer within 3s");
}

#[test]
fn claudes_hook_is_silent_in_a_host_that_has_its_own() {
    let world = World::new();
    checkout(&world);
    memory(&world, &["hooks", "install", "--clients", "claude,cursor"]);
    let line = line(&world, CLAUDE, "/hooks/SessionStart/0/hooks/0/command");
    let speaks = |input| !fire(&world, &line, input).0.is_null();
    assert_eq!(["{}", r#"{"cursor_version": "3"}"#, r#"{"timestamp": 1}"#].map(speaks), [true, false, true]);
    assert!(fire(&world, &line, r#"{"timestamp": 1}"#).0["additionalContext"].is_string(), "Copilot's own field");
    memory(&world, &["hooks", "install", "--clients", "copilot"]);
    assert!(!speaks(r#"{"timestamp": 1}"#));
}
