use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::server::Answer;

/// Signals the agent in the first of two calls, and gives its exit code and what the next run sends.
fn signalled(signal: Signal) -> (Option<i32>, Vec<Value>) {
    let mut world = World::new();
    let calls = ["echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 100", "touch late"]
        .map(|line| bash(line)["tool_calls"][0].clone());
    script(&mut world, &[json!({ "tool_calls": calls })]);
    let mut agent = world.detached(&["--quiet", "agent", "run", "the task", "--permission", "auto"]).spawn().unwrap();
    wait_until(|| world.exists("pid"));
    assert!(world.zyra(&["agent", "run", "x", "--continue"]).stderr.contains("another process"));
    kill_process(Pid::from_child(&agent), signal).unwrap();
    let (code, tool) = (agent.wait().unwrap().code(), world.read("pid"));
    wait_until(|| !is_running(&tool));
    let server = Server::script(vec![Answer::text("Back.")]);
    connect(&mut world, &server);
    world.zyra(&["agent", "run", "go on", "--continue"]).success();
    assert!(!world.exists("late"));
    let messages = server.received()[0].body["messages"].as_array().unwrap().clone();
    let roles: Vec<_> = messages.iter().map(|message| message["role"].as_str().unwrap()).collect();
    assert_eq!(roles[1..], ["user", "assistant", "tool", "tool", "user"]);
    (code, messages)
}

#[test]
fn ctrl_c_during_a_tool_gives_each_call_a_result() {
    let (code, messages) = signalled(Signal::INT);
    assert!(code == Some(130) && messages[3].to_string().contains("interrupted"), "{code:?} {messages:?}");
}

#[test]
fn a_session_goes_on_after_kill_9() {
    let (_, messages) = signalled(Signal::KILL);
    assert!(messages[1]["content"] == "the task" && messages[3].to_string().contains("may or may not"));
}

#[test]
fn sessions_are_listed_masked_and_resumed_past_a_torn_line() {
    let mut world = World::new();
    world.set("API_TOKEN", "swordfish99");
    script(&mut world, &[bash("echo $API_TOKEN swordfish99")]);
    let first = world.zyra(&["agent", "run", "first", "--json", "--permission", "auto"]).success().json();
    assert_eq!((&first["status"], &first["result"], &first["turns"]), (&json!("completed"), &json!("done"), &json!(2)));
    let id = first["session_id"].as_str().unwrap();
    let path = format!(".zyra/sessions/{id}.jsonl");
    assert!(!world.read(&path).contains("swordfish99"));
    world.write(&path, world.read(&path) + "{\"ts\":\"20");
    script(&mut world, &[]);
    world.zyra(&["agent", "run", "second"]).success();
    assert!(world.zyra(&["agent", "run", "more", "--resume", id]).success().stderr.contains("1 damaged line"));
    let listed = world.zyra(&["agent", "sessions", "--json"]).json();
    let row = listed["sessions"].as_array().unwrap().iter().find(|row| row["id"] == id).unwrap();
    assert_eq!((&row["title"], &row["turns"]), (&json!("first"), &json!(3)));
    assert_eq!(world.zyra(&["agent", "run", "x", "--resume", "../x"]).code, 1);
}

#[test]
fn a_long_run_is_compacted_and_stops_at_its_turn_limit() {
    let mut world = World::new();
    script(&mut world, &vec![call("glob", json!({"pattern": "*"})); 100]);
    let run =
        world.zyra(&["agent", "run", "go", "--max-turns", "30", "--context-tokens", "200", "--output-format", "jsonl"]);
    assert!(run.code == 1 && run.stdout.contains("\"compacted\"") && run.stdout.contains("\"turn_limit\""), "{run}");
    assert_eq!(results(&run).len(), 30);
}

#[test]
fn a_reply_streams_and_a_call_in_it_never_runs_after_ctrl_c() {
    let function = json!({"name": "bash", "arguments": r#"{"command": "touch late"}"#});
    let pieces =
        [json!({"content": "Starting.\n"}), json!({"tool_calls": [{"index": 0, "id": "a", "function": function}]})];
    let answer = Answer::events(&pieces.map(|delta| json!({"choices": [{ "delta": delta }]})));
    let (mut world, server) = (World::new(), Server::script(vec![Answer { stalls: true, ..answer }]));
    connect(&mut world, &server);
    let mut terminal = world.set("TERM", "dumb").terminal(&["agent", "run", "go", "--permission", "auto"]);
    terminal.exp_string("Starting.").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
    let ending = terminal.process().wait().unwrap();
    assert!(matches!(ending, rexpect::process::WaitStatus::Exited(_, 130)) && !world.exists("late"), "{ending:?}");
}

#[test]
fn edits_can_be_undone_after_kill_9() {
    let mut world = World::new();
    world.write("notes.txt", "mine");
    let write = |path: &str| call("write_file", json!({"path": path, "content": "theirs"}));
    script(&mut world, &[write("notes.txt"), write("new/file.txt"), bash("kill -9 $PPID")]);
    assert_eq!(world.zyra(&["agent", "run", "go", "--permission", "auto"]).code, -1);
    world.zyra(&["undo", "-y"]).success();
    assert!(world.read("notes.txt") == "mine" && !world.exists("new"));
}
