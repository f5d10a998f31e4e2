//! Hooks and skills.

use super::*;
use crate::server::Answer;

fn hook(matcher: &str, command: &str) -> Value {
    json!([{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}])
}

#[test]
fn a_projects_hooks_run_at_all_seven_events_once_trusted() {
    let mut world = World::new();
    let events = ["SessionStart", "PreQuery", "PostQuery", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"];
    let log = r#"test -n "$ZYRA_SESSION_ID" && printf '%s ' $ZYRA_HOOK_EVENT$ZYRA_TOOL_NAME >> "$ZYRA_CWD/log""#;
    let hooks: serde_json::Map<_, _> = events.iter().map(|event| (event.to_string(), hook("*", log))).collect();
    world.write(".zyra/settings.json", json!({ "hooks": hooks }).to_string());
    auto(&mut world, &[bash("true")]);
    assert!(!world.exists("log"));
    world.zyra(&["trust"]).success();
    auto(&mut world, &[bash("true")]);
    let order = "SessionStart PreQuery PostQuery PreToolUsebash PostToolUsebash PreQuery PostQuery Stop SessionEnd ";
    assert_eq!(world.read("log"), order);
}

#[test]
fn only_a_pre_hook_blocks_by_failing_or_by_taking_too_long() {
    let mut world = World::new();
    let mut pre = hook("Bash", "if grep -q forbidden; then echo not here >&2; exit 1; fi");
    pre.as_array_mut().unwrap().push(json!({"matcher": "grep|glob", "hooks": [{"command": "sleep 60", "timeout": 1}]}));
    world.write(
        "../home/.zyra/settings.json",
        json!({"hooks": {"PreToolUse": pre, "PostToolUse": hook("", "false")}}).to_string(),
    );
    let turns = [bash("touch forbidden"), bash("echo fine"), call("glob", json!({"pattern": "*"}))];
    assert_holds(&auto(&mut world, &turns), &["!not here", "fine", "!within 1 s"]);
    assert!(!world.exists("forbidden"));
    world.write("../home/.zyra/settings.json", json!({"hooks": {"PreQuery": hook("*", "false")}}).to_string());
    assert_eq!(world.zyra(&["agent", "run", "go", "--json"]).json()["status"], "blocked");
}

#[test]
fn each_level_of_skills_overrides_the_one_before() {
    let (mut world, server) = (World::new(), Server::script(vec![Answer::text("ok")]));
    connect(&mut world, &server);
    for folder in ["../home/.zyra/skills", ".zyra/skills", "skills"] {
        world.write(
            format!("{folder}/x.md"),
            format!("\u{feff}---\r\nname: Review\r\naliases: [r]\r\n---\r\n{folder}: {{{{{{args}}}}}}!\r\n"),
        );
        world.zyra(&["agent", "run", "/r the parser"]).success();
        assert_eq!(server.received().pop().unwrap().body["messages"][1]["content"], format!("{folder}: the parser!"));
    }
}

#[test]
fn allowed_tools_restrict_and_grant_nothing() {
    let mut world = World::new();
    world.write("skills/look.md", "---\nallowedTools: [bash, glob]\n---\nLook.");
    let turns = [call("write_file", json!({"path": "a", "content": ""})), bash("touch b")];
    assert_holds(&play(&mut world, &turns, &["/look", "--permission", "auto"]), &["!not among", ""]);
    assert_holds(&play(&mut world, &turns, &["/look"]), &["!not among", "!approval"]);
}
