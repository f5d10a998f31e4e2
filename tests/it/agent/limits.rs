//! Each limit on what a model or a server sends, in a process with little memory.

use std::process::Stdio;

use super::*;
use crate::server::Answer;
use crate::support::ZYRA;

/// In KiB of data, stacks included.
const MEMORY: usize = 400 << 10;

fn capped(world: &World, args: &[&str], input: &str) -> Run {
    let input = std::fs::File::open(world.write("../input", input)).unwrap();
    let mut command = world.command("setsid");
    command.args(["-w", "sh", "-c", &format!("ulimit -d {MEMORY} && exec \"$@\""), "sh", ZYRA]).args(args);
    let output = command.stdin(Stdio::from(input)).output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Run { stdout: text(&output.stdout), stderr: text(&output.stderr), code: output.status.code().unwrap_or(-1) }
}

fn play_capped(world: &mut World, turns: &[Value]) -> Vec<String> {
    script(world, turns);
    results(
        &capped(
            world,
            &["agent", "run", "go", "--permission=auto", "--output-format=jsonl", "--context-tokens=9999999"],
            "",
        )
        .success(),
    )
}

#[test]
fn large_arguments_are_refused_by_their_limit() {
    let mut world = World::new();
    world.write("a.txt", "a".repeat(100_000));
    let glob = |pattern: String| call("glob", json!({ "pattern": pattern }));
    let grep = |pattern: String| call("grep", json!({ "pattern": pattern }));
    let turns = [
        glob("*a".repeat(1 << 15)),
        glob("a".repeat(8 << 20)),
        glob(format!("{}a{}", "{a,".repeat(1000), "}".repeat(1000))),
        grep("a|".repeat(1 << 15)),
        grep("(\\w{999}){999}".to_owned()),
        call("read_file", json!({"path": "a/".repeat(1 << 15)})),
        call("todo_write", json!({"todos": vec![0; 200_000]})),
        call("edit_file", json!({"path": "a.txt", "old": "a", "new": "b".repeat(100_000), "replace_all": true})),
        bash(&"x".repeat(1 << 18)),
    ];
    let wanted = ["!4 KiB", "!2 MiB", "!", "!16 KiB", "!limit", "!4096 bytes", "!2 MiB", "!16 MiB", "!127 KiB"];
    assert_holds(&play_capped(&mut world, &turns), &wanted);
}

#[test]
fn a_line_that_nests_too_deep_is_not_parsed() {
    let nested =
        |open: &str, inner: &str, close: &str, depth| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
    let lines = [
        nested("$(", "ls", ")", 20_000),
        nested("$(", "ls", "", 20_000),
        nested("if a; then ", "b", "; fi", 5000),
        nested("sh -c \"$(", &"x ".repeat(40_000), ")\"", 30),
        format!("cd {}; {}", "d".repeat(40_000), "a >b; ".repeat(5000)),
        format!("{}echo end", "true && ".repeat(1000)),
    ];
    let wanted = ["!200 levels", "!200 levels", "!200 levels", "!1 MiB", "!1 MiB", "end"];
    assert_holds(&play_capped(&mut World::new(), &lines.map(|line| bash(&line))), &wanted);
}

#[test]
fn a_glob_that_matches_too_much_names_the_limit() {
    let mut world = World::new();
    (0..210).for_each(|number| drop(world.write(format!("{number}.txt"), "")));
    assert_holds(
        &auto(&mut world, &[call("glob", json!({"pattern": "*"}))]),
        &["210 files match, and the limit is 200"],
    );
}

#[test]
fn a_stream_is_cut_off_at_its_limits() {
    let piece = |delta: Value| json!({"choices": [{ "delta": delta }]});
    let arguments = piece(json!({"tool_calls": [{"index": 0, "function": {"arguments": "0,".repeat(1 << 19)}}]}));
    let reasoning = piece(json!({"reasoning_details": [{"data": vec![0; 1 << 16]}]}));
    for (answer, limit) in [
        (Answer::new(200, format!("data: [{}0]\n\n", "0,".repeat(25 << 20))), "limit of 4 MiB"),
        (Answer::events(&vec![arguments; 30]), "limit of 4 MiB"),
        (Answer::events(&vec![reasoning; 20]), "limit of 4 MiB"),
        (Answer::new(200, format!("data: {}\n\n", "[".repeat(1 << 20))), "not the API's"),
    ] {
        let (mut world, server) = (World::new(), Server::script(vec![answer]));
        connect(&mut world, &server);
        let run = capped(&world, &["agent", "run", "go"], "");
        assert!(run.code == 1 && run.stderr.contains(limit), "{run}");
    }
}

#[test]
fn our_mcp_server_refuses_a_long_line_and_goes_on() {
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let request =
        |id: u32, method: &str, params: Value| json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
    let search =
        |id, size| request(id, "tools/call", json!({"name": "graph_search", "arguments": {"query": "a".repeat(size)}}));
    let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let lines = [
        request(0, "initialize", hello),
        ready,
        search(1, 50 << 20),
        search(2, 2 << 20),
        request(3, "ping", json!({})),
    ];
    let run = capped(&World::new(), &["mcp", "serve"], &lines.map(|line| format!("{line}\n")).concat()).success();
    let answer = |id: u32| {
        run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).find(|it| it["id"] == id).unwrap()
    };
    assert!(answer(1)["error"].is_object() && answer(3)["result"].is_object(), "{run}");
    assert!(answer(2).to_string().contains("limit of 1 MiB"), "{run}");
    let run = capped(&World::new(), &["mcp", "serve"], &format!("{}\n", "x".repeat(5 << 20)));
    assert_eq!(run.stderr.matches("limit of 4 MiB").count(), 1, "{run}");
}

#[test]
fn an_mcp_server_with_an_endless_line_is_left_out() {
    let mut world = World::new();
    let flood =
        r#"read -r _; printf '{"jsonrpc":"2.0","id":0,"result":"'; head -c 500000000 /dev/zero | tr '\0' a; echo '"}'"#;
    world.zyra(&["mcp", "add", "flood", "--", "sh", "-c", flood]).success();
    script(world.set("ZYRA_MCP_TIMEOUT", "5"), &[]);
    let run = capped(&world, &["agent", "run", "go"], "").success();
    assert!(run.stderr.contains("flood is left out"), "{run}");
}
