use super::*;

#[test]
fn every_slash_command_answers() {
    let mut world = World::new();
    world.write("app.py", "def launch():\n    pass\n");
    world.write("../home/.zyra/settings.json", r#"{"prices": {"mock": {"input": 1, "output": 2}}}"#);
    world.write("m.jsonl", r#"{"title": "Deploys", "body": "Deploy only from main."}"#);
    world.zyra(&["memory", "import", "m.jsonl", "--approve"]).success();
    world.zyra(&["graph", "learn"]).success();
    let write = |path: &str| call("write_file", json!({"path": path, "content": "x"}));
    let done = json!({"text": "done"});
    script(&mut world, &[write("planned"), done.clone(), write("kept"), done.clone(), write("undone"), done]);
    let steps = [
        ("/help", "/security-review"),
        ("/tools", "edit_file"),
        ("/skills", "/commit /ci"),
        ("/mcp", "no MCP servers"),
        ("/plan\none\n/status", "permission  plan"),
        ("/auto\ntwo\nthree\n/undo -y\n/session", "turns     6"),
        ("/cost", "about $0.0"),
        ("/config", "\"max_turns\": 50"),
        ("/memory", "Deploys"),
        ("/memory deploy", "Deploys"),
        ("/graph", "ython"),
        ("/graph map", "launch"),
        ("/knowledge", "architecture"),
        ("/compact", "context is now"),
        ("/save", ".zyra/sessions/"),
        ("/nope\n/clear\n/session", "messages  0"),
    ];
    let input: String = steps.iter().map(|step| format!("{}\n", step.0)).collect();
    let run = world.zyra_with_input(&["agent", "chat"], &(input + "/exit\n")).success();
    steps.iter().fold(&run.stdout[..], |rest, (typed, shown)| {
        rest.split_once(shown).unwrap_or_else(|| panic!("{typed} did not show {shown}:\n{run}")).1
    });
    assert!(run.stderr.contains("no command or skill /nope") && run.stderr.matches("error:").count() == 1, "{run}");
    assert!(world.exists("kept") && !world.exists("planned") && !world.exists("undone"));
}

#[test]
fn a_chat_relays_a_question_and_outlives_ctrl_c() {
    let mut world = World::new();
    world.set("TERM", "dumb");
    script(&mut world, &[call("ask_user", json!({"question": "Which one?"})), bash("touch started; sleep 100")]);
    let mut terminal = world.terminal(&["agent", "chat", "--permission", "auto"]);
    for (shown, typed) in [("(auto)> ", "go"), ("asks: Which one?", "the blue one")] {
        terminal.exp_string(shown).unwrap();
        terminal.send_line(typed).unwrap();
    }
    terminal.exp_string("  the blue one").unwrap();
    wait_until(|| world.exists("started"));
    terminal.send_control('c').unwrap();
    for (shown, typed) in [("(auto)> ", "again"), ("done", "/quit")] {
        terminal.exp_string(shown).unwrap();
        terminal.send_line(typed).unwrap();
    }
    terminal.exp_eof().unwrap();
}
