//! `zyra agent inspect`.

use super::*;
use crate::server::Answer;

pub const MARKUP: &str = "</pre><img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>";

/// A project with one session that has every kind of step, and markup wherever text can go.
pub fn eventful() -> World {
    let mut world = project::team();
    world.write("a.txt", "old\n");
    let turns = [
        call("use_skill", json!({"name": "tidy", "arguments": MARKUP})),
        call("edit_file", json!({"path": "a.txt", "old": "old", "new": MARKUP})),
        json!({"text": format!("{MARKUP}\u{202e}"), "tool_calls": [{"name": MARKUP, "arguments": [MARKUP]}]}),
        call("handoff", json!({"agent": "checker", "task": MARKUP})),
        call("read_file", json!({"path": "a.txt"})),
    ];
    play(&mut world, &turns, &[MARKUP, "--permission", "auto"]);
    world
}

#[test]
fn the_report_has_every_step_in_order_and_its_text_stays_text() {
    let world = eventful();
    let report = world.zyra(&["agent", "inspect", "-o", "run.html", "--json"]).success().json();
    let types: Vec<_> = report["steps"].as_array().unwrap().iter().map(|step| step["type"].as_str().unwrap()).collect();
    let order = "request briefing turn call skill turn call turn call turn call handoff briefing turn call turn ended";
    assert_eq!(types.join(" "), order);
    assert_eq!(report["steps"][6]["diff"][3], "-old");
    assert_eq!([&report["turns"], &report["tool_calls"]], [6, 5]);
    let page = world.read("run.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("You check."));
    assert!(!["<script", "<img", "\u{202e}"].iter().any(|part| page.contains(part)));
    assert_eq!(world.zyra(&["agent", "inspect", "-o", "a.txt"]).code, 1);
    assert_eq!(world.zyra(&["agent", "inspect", "nope"]).code, 1);
}

#[test]
fn the_briefing_is_what_the_model_was_sent() {
    let (mut world, server) = (World::new(), Server::script(vec![Answer::text("ok")]));
    connect(&mut world, &server);
    world.zyra(&["agent", "run", "go"]).success();
    let (sent, report) = (server.received().remove(0).body, world.zyra(&["agent", "inspect", "--json"]).json());
    let system = sent["messages"][0]["content"].as_str().unwrap().replace(world.root.to_str().unwrap(), "$ROOT");
    assert_eq!(report["steps"][1]["system"], system);
    let tools: Vec<_> = sent["tools"].as_array().unwrap().iter().map(|tool| tool["function"].clone()).collect();
    assert_eq!(report["steps"][1]["tools"], json!(tools));
}

#[test]
fn the_report_opens_with_the_changed_files_the_failures_and_the_price() {
    let mut world = World::new();
    let hooks = json!({"Stop": [{"hooks": [{"type": "command", "command": "echo lint is red >&2; exit 1"}]}]});
    let settings = json!({"prices": {"mock": {"input": 1, "output": 2}}, "hooks": hooks});
    world.write("../home/.zyra/settings.json", settings.to_string());
    world.write("a.txt", "old\n");
    world.write("gone.txt", "old\n");
    let edit = call("edit_file", json!({"path": "a.txt", "old": "old", "new": "new"}));
    auto(&mut world, &[edit, bash("rm gone.txt\necho x > made.txt"), bash("echo no rule; exit 2")]);
    let report = world.zyra(&["agent", "inspect", "-o", "run.html", "--json"]).success().json();
    let files = [("a.txt", "changed"), ("gone.txt", "deleted"), ("made.txt", "created")];
    assert_eq!(report["changed_files"], json!(files.map(|(path, change)| json!({"path": path, "change": change}))));
    let failures = report["failures"].to_string();
    assert!(failures.contains("echo no rule; exit 2") && failures.contains("lint is red"), "{failures}");
    assert!(report["cost_usd"].as_f64().unwrap() > 0.0);
    assert!(world.read("run.html").contains("rm gone.txt\necho x"));
    let chat = world.zyra_with_input(&["agent", "chat", "--continue"], "/diff\n").success();
    assert!(chat.stdout.contains("+new") && chat.stdout.contains("gone.txt"), "{chat}");
}

#[test]
fn a_session_at_work_is_reported_as_running() {
    let mut world = World::new();
    script(&mut world, &[bash("touch started; until [ -e seen ]; do sleep 0.1; done")]);
    let mut agent = world.detached(&["agent", "run", "go", "--permission", "auto"]).spawn().unwrap();
    wait_until(|| world.exists("started"));
    let status = || world.zyra(&["agent", "inspect", "--json"]).json()["status"].clone();
    let during = status();
    world.write("seen", "");
    agent.wait().unwrap();
    assert_eq!([during, status()], ["running", "completed"]);
}

#[test]
fn a_killed_run_is_reported_with_what_its_shell_changed() {
    let mut world = World::new();
    world.write("gone", "old");
    script(&mut world, &["touch made brief", "rm brief gone", "kill -9 $PPID"].map(bash));
    world.zyra(&["agent", "run", "go", "--permission", "auto"]);
    let report = world.zyra(&["agent", "inspect", "--json"]).success().json();
    let files = json!([{"path": "gone", "change": "deleted"}, {"path": "made", "change": "created"}]);
    assert_eq!((&report["status"], &report["changed_files"]), (&json!("unfinished"), &files));
}
