use super::*;

#[test]
fn only_auto_changes_anything_when_nobody_can_be_asked() {
    let turns = [
        bash("touch a"),
        call("write_file", json!({"path": "b", "content": ""})),
        call("glob", json!({"pattern": "z"})),
    ];
    for (flags, reason) in
        [("--permission=interactive", "!no terminal"), ("--permission=deny", "!deny"), ("--plan", "!plan mode")]
    {
        let mut world = World::new();
        assert_holds(&play(&mut world, &turns, &["go", flags]), &[reason, reason, "no file"]);
        assert!(!world.exists("a") && !world.exists("b"));
    }
}

#[test]
fn a_projects_allow_rules_need_trust_and_never_beat_a_deny() {
    let mut world = World::new();
    world.write("../home/.zyra/settings.json", r#"{"permissions": {"deny": ["Bash(touch no)"]}}"#);
    world.write(
        ".zyra/settings.json",
        "\u{feff}{\"permissions\": {\"allow\": [\"Bash(touch *)\"], \"deny\": [\"Read(*.key)\"]}}\r\n",
    );
    world.write("a.key", "hidden");
    let (read, grep) = (call("read_file", json!({"path": "./a.key"})), call("grep", json!({"pattern": "hidden"})));
    let turns = [bash("touch yes"), bash("touch no"), bash("touch a; mkdir b"), read, grep];
    assert_holds(&play(&mut world, &turns, &["go"]), &["!approval", "!denies", "!approval", "!denies", "no line"]);
    world.zyra(&["trust"]).success();
    assert_holds(&play(&mut world, &turns, &["go"]), &["", "!denies", "!approval", "!denies", "no line"]);
    assert!(world.exists("yes") && !world.exists("no") && !world.exists("a"));
}

#[test]
fn broken_settings_stop_the_agent() {
    let mut world = World::new();
    script(&mut world, &[]);
    world.write(".zyra/settings.json", r#"{"permissions": {"deny": ["Bash(rm"]}}"#);
    let run = world.zyra(&["agent", "run", "go"]);
    assert!(run.code == 2 && run.stderr.contains("`Bash(rm` is not a rule"), "{run}");
}

#[test]
fn no_mode_or_rule_covers_a_command_that_grants() {
    let mut world = World::new();
    world.program("zyra", "echo ran");
    world.write("../home/.zyra/settings.json", r#"{"permissions": {"allow": ["Bash"]}}"#);
    let lines = [
        "zyra trust",
        "ls && ../bin/zyra --quiet 'key' show openai",
        "env A=b zwiz mcp add x -- y",
        "bash -c 'zyra trust'",
        "echo 'zyra trust' | sh",
        "zyra undo -y",
        "zyra delete the logs -y",
        "zwiz 'delete the logs' --allow-destructive",
        "zyra $X",
        "echo trust | xargs zyra",
        "zyra agent run x --permission auto",
        "zyra >/dev/null trust",
    ];
    for mode in ["auto", "interactive"] {
        let results = play(&mut world, &lines.map(bash), &["go", "--permission", mode]);
        assert_holds(&results, &lines.map(|_| "!grant or reveal"));
    }
    assert_holds(&auto(&mut world, &[bash("zyra graph learn"), bash("zyra process --help")]), &["ran", "ran"]);
}

#[test]
fn the_question_shows_the_diff_or_the_effect_and_only_yes_is_yes() {
    let mut world = World::new();
    world.write("a.txt", "old\n");
    let edit = call("edit_file", json!({"path": "a.txt", "old": "old", "new": "new"}));
    script(
        &mut world,
        &[bash("zyra graph stats > made"), edit.clone(), call("read_file", json!({"path": "a.txt"})), edit],
    );
    let mut terminal = world.terminal(&["agent", "run", "go"]);
    terminal.exp_string("(effect: writes)? [y/N]: ").unwrap();
    terminal.send_line("").unwrap();
    assert!(terminal.exp_string("[y/N]: ").unwrap().contains("+new"));
    world.write("a.txt", "old\nmore\n");
    terminal.send_line("y").unwrap();
    assert!(terminal.exp_string("[y/N]: ").unwrap().contains("changed while"));
    terminal.send_line("y").unwrap();
    terminal.exp_eof().unwrap();
    assert!(world.read("a.txt") == "new\nmore\n" && !world.exists("made"));
}
