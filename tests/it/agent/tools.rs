use super::*;
use crate::server::Answer;

#[test]
fn a_failing_test_is_fixed_with_the_graph_an_edit_and_the_shell() {
    let mut world = World::new();
    world.write("calc.py", "def add(a, b):\n    return a - b\n\ndef plus(a, b):\n    return a + b\n");
    world.write("test_calc.py", "from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n\ntest_add()\n");
    world.zyra(&["graph", "learn"]).success();
    let turns = [
        bash("python3 -B test_calc.py"),
        json!({"tool_calls": [
            {"name": "graph_refs", "arguments": {"symbol": "add"}},
            {"name": "read_file", "arguments": {"path": "calc.py", "offset": 2, "limit": 1}},
            {"name": "grep", "arguments": {"pattern": "def ADD", "ignore_case": true, "context": 1}},
            {"name": "glob", "arguments": {"pattern": "test_*.py"}},
        ]}),
        call("edit_file", json!({"path": "calc.py", "old": "a - b", "new": "plus(a, b)"})),
        call("graph_refs", json!({"symbol": "plus"})),
        bash("python3 -B test_calc.py && echo passed"),
    ];
    let grep = "calc.py:1:def add(a, b):\ncalc.py-2-";
    let wanted = [
        "!AssertionError",
        "test_add",
        "2\t    return a - b\n[5 lines",
        grep,
        "test_calc.py",
        "changed",
        "add",
        "passed",
    ];
    assert_holds(&auto(&mut world, &turns), &wanted);
}

#[test]
fn the_shell_has_no_input_a_cap_and_a_time_limit_that_ends_its_children() {
    let mut world = World::new();
    world.write("wide", "内".repeat(50_001));
    let slow = call("bash", json!({"command": "sleep 300 & echo $! > pid; wait", "timeout": 2}));
    let results = auto(&mut world, &[bash("cat; echo end"), bash("printf x; cat wide"), slow]);
    assert_holds(&results, &["end", "x内", "!timed out after 2 s"]);
    assert!(results[1].len() < 40_000 && !results[1].contains('\u{fffd}'));
    wait_until(|| !is_running(&world.read("pid")));
}

#[test]
fn edits_keep_line_ends_and_refuse_a_file_that_changed() {
    let mut world = World::new();
    world.write("a.txt", "\u{feff}one\r\ntwo\r\n");
    let edit = |old: &str, new: &str| call("edit_file", json!({"path": "a.txt", "old": old, "new": new}));
    let turns = [edit("o", "x"), edit("one\ntwo", "1\n2"), bash("printf 3 >> a.txt"), edit("1", "x")];
    assert_holds(&auto(&mut world, &turns), &["!occurs 2 times", "changed", "", "!changed since it was read"]);
    assert_eq!(world.read("a.txt"), "\u{feff}1\r\n2\r\n3");
}

#[test]
fn undo_takes_back_shell_commands() {
    let mut world = World::new();
    let names = ["a.txt", "b.txt", "sub/c.txt", "sub/d.txt", "../far.txt"];
    names.iter().for_each(|name| drop(world.write(name, name)));
    let lines = ["mv a.txt n.txt; echo more >> n.txt", "cd sub && rm c.txt", "for f in sub/*; do : > $f; done"];
    auto(&mut world, &[lines.map(bash).to_vec(), vec![bash("cat n.txt | tee b.txt ../far.txt")]].concat());
    assert_eq!([world.read("sub/d.txt"), world.read("../far.txt")], ["", "a.txtmore\n"]);
    world.zyra(&["undo", "-y"]).success();
    assert_eq!(names.map(|name| world.read(name)), names);
    assert!(!world.exists("n.txt"));
}

#[test]
fn undo_brings_back_overwritten_untracked_files() {
    let mut world = World::new();
    world.write("notes.txt", "mine");
    world.write("log.txt", "mine too");
    let write = |path: &str| call("write_file", json!({"path": path, "content": "theirs"}));
    auto(&mut world, &[write("notes.txt"), write("new/file.txt"), bash("echo theirs > log.txt")]);
    assert_eq!(world.read("notes.txt"), "theirs");
    world.zyra(&["undo", "-y"]).success();
    assert_eq!(
        (world.read("notes.txt"), world.read("log.txt"), world.exists("new")),
        ("mine".into(), "mine too".into(), false)
    );
}

#[test]
fn file_tools_write_only_inside_the_workspace_and_not_into_its_settings() {
    let mut world = World::new();
    world.write(".git/config", "");
    for (link, target) in [("out", "../home"), ("nowhere", "../home/x"), ("repo", ".git")] {
        std::os::unix::fs::symlink(target, world.work.join(link)).unwrap();
    }
    let paths = [
        "../home/x",
        "~/x",
        "out/x",
        "absent/../out/x",
        "nowhere",
        ".git/config",
        "repo/config",
        ".zyra/settings.json",
    ];
    let results = auto(&mut world, &paths.map(|path| call("write_file", json!({"path": path, "content": "x"}))));
    assert_holds(
        &results,
        &["!outside", "!outside", "!outside", "!outside", "!nowhere", "!approval", "!approval", "!approval"],
    );
    assert!(!world.exists("../home/x") && world.read(".git/config").is_empty());
}

#[test]
fn wrong_calls_get_errors_and_the_small_tools_answer() {
    let mut world = World::new();
    let turns = [
        call("fly", json!({})),
        call("bash", json!("{\"command")),
        call("read_file", json!({"path": 3})),
        call("read_file", json!({"path": "."})),
        call("ask_user", json!({"question": "Which?"})),
        call("todo_write", json!({"todos": [{"content": "look", "status": "completed"}]})),
        call("plan_command", json!({"request": "convert hrrr.grib2 to netcdf"})),
        call("memory_capture", json!({"body": "Releases are cut on Fridays."})),
    ];
    let wanted = [
        "!no tool `fly`",
        "!JSON object",
        "!path",
        "!not a regular",
        "!nobody",
        "[x] look",
        "convert-format",
        "propos",
    ];
    assert_holds(&play(&mut world, &turns, &["go"]), &wanted);
    assert!(world.zyra(&["memory", "review", "--json"]).stdout.contains("Fridays"));
}

#[test]
fn the_request_carries_instructions_the_map_memories_and_flags_but_no_secret() {
    let (mut world, server) = (World::new(), Server::script(vec![Answer::text("Hello.")]));
    world.write("AGENTS.md", "\u{feff}Indent with tabs. Use swordfish99.\r\n");
    world.write(".env", "DB_PASSWORD=swordfish99\n");
    world.write("app.py", "def launch_rocket():\n    pass\n");
    world.write("m.jsonl", r#"{"title": "Deploys", "body": "Deploy only from main."}"#);
    world.zyra(&["graph", "learn"]).success();
    world.zyra(&["memory", "import", "m.jsonl", "--approve"]).success();
    world.write("../home/.zyra_wizard.yaml", "memory: {embeddings: false}");
    connect(&mut world, &server);
    let args = ["agent", "run", "--system", "Be brief.", "--temperature", "0.5", "--max-tokens", "99", "--plan"];
    assert_eq!(world.zyra_with_input(&args, "how to deploy?\n").success().stdout, "Hello.\n");
    let body = &server.received()[0].body;
    let sent = body.to_string();
    for part in
        ["Indent with tabs", "launch_rocket", "only from main", "Be brief.", "how to deploy?", "\"name\":\"grep\""]
    {
        assert!(sent.contains(part), "{part} is not in {sent}");
    }
    assert!(!sent.contains("swordfish99") && !sent.contains("\"name\":\"bash\""));
    assert_eq!((&body["temperature"], &body["max_completion_tokens"]), (&json!(0.5), &json!(99)));
}

#[test]
fn without_a_model_or_a_task_it_says_what_to_do() {
    let world = World::new();
    let run = world.zyra(&["agent", "run", "go"]);
    assert!(run.code == 2 && run.stderr.contains("zyra wizard --init"), "{run}");
    assert!(world.zyra(&["agent", "run"]).stderr.contains("no task") && !world.exists(".zyra"));
}

#[test]
fn undo_follows_variables_and_here_documents_out_of_the_folder() {
    for line in [
        "D=../far; rm $D/a.txt",
        r#"export TOP=..; OUT="$TOP/far"; echo new > "${OUT}/a.txt""#,
        "D=../far; mv a.txt $D/",
        r#"rm "$(pwd)/../far/a.txt""#,
        "D=../far; cd $D && rm a.txt",
        "perl - <<'END'\nunlink('../far/a.txt');\nEND",
    ] {
        let mut world = World::new();
        world.write("a.txt", "near");
        world.write("../far/a.txt", "far");
        auto(&mut world, &[bash(line)]);
        world.zyra(&["undo", "-y"]).success();
        assert_eq!(world.read("a.txt") + &world.read("../far/a.txt"), "nearfar", "{line}");
    }
}

#[test]
fn a_target_that_cannot_be_told_is_said_and_stands_before_earlier_runs() {
    let mut world = World::new();
    world.write("../far/a.txt", "far");
    auto(world.set("WHERE", "../far"), &[bash("echo one > report.txt")]);
    auto(&mut world, &[bash("rm $WHERE/a.txt")]);
    let run = world.zyra(&["undo", "-y"]);
    assert!(
        run.code == 1 && run.stdout.contains("cannot undo changes to `$WHERE/a.txt`") && world.exists("report.txt"),
        "{run}"
    );
}

#[test]
fn undo_brings_back_what_a_loop_deleted_outside_the_folder() {
    let mut world = World::new();
    world.write("../far/a.txt", "one");
    world.write("../near/b.txt", "two");
    auto(&mut world, &[bash("for f in ../far/*.txt; do rm $f; done"), bash("rm $PWD/../near/b.txt")]);
    assert!(!world.exists("../far/a.txt") && !world.exists("../near/b.txt"));
    world.zyra(&["undo", "-y"]).success();
    assert_eq!(world.read("../far/a.txt") + &world.read("../near/b.txt"), "onetwo");
}
