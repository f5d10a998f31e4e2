//! `zyra mcp serve`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::World;

/// The result of each request, after the handshake.
pub fn converse(world: &World, flags: &[&str], requests: &[(&str, Value)]) -> Vec<Value> {
    let mut command = world.detached(&[&["mcp", "serve"], flags].concat());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let hello =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let mut results = Vec::new();
    for (id, (method, params)) in [("initialize", hello)].iter().chain(requests).enumerate() {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).unwrap();
        results.push(serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()["result"].take());
        if id == 0 {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
        }
    }
    drop(input);
    assert!(child.wait().unwrap().success());
    results.split_off(1)
}

fn call(name: &str, arguments: Value) -> (&'static str, Value) {
    ("tools/call", json!({"name": name, "arguments": arguments}))
}

#[test]
fn tools_have_plain_schemas_and_listing_them_opens_no_store() {
    let world = World::new();
    for (flags, count) in [(&[][..], 20), (&["--read-only"], 14)] {
        let tools = converse(&world, flags, &[("tools/list", json!({}))]).remove(0)["tools"].take();
        assert_eq!(tools.as_array().unwrap().len(), count);
        for schema in tools.as_array().unwrap().iter().map(|tool| &tool["inputSchema"]) {
            let is_plain = |property: &Value| property["type"].is_string() && !property.to_string().contains("null");
            assert!(
                schema["type"] == "object" && schema["properties"].as_object().unwrap().values().all(is_plain),
                "{schema}"
            );
        }
    }
    assert!(!world.home.join(".zyra/memory").exists());
}

#[test]
fn plan_and_check_run_nothing_and_reveal_no_variable() {
    let mut world = World::new();
    world.set("PRIVATE", "not-for-clients");
    let toolkit = world.program("toolkit", "touch ran");
    world.set("ZYRA_TOOLKIT", toolkit);
    let check = |command: &str| call("check_command", json!({"command": command}));
    let requests = [
        call("plan", json!({"request": "convert a.grib2"})),
        check("zyra export local -i a.csv b.csv"),
        check("zyra visualize heatmap --inptu a.nc"),
        check("zyra export local -i a.csv b.csv; rm a.csv"),
        check("zyra export local -i a.csv $PRIVATE"),
    ];
    let results = converse(&world, &["--provider", "mock"], &requests);
    let data = |index: usize| &results[index]["structuredContent"];
    assert_eq!(data(0)["steps"][0]["argv"][2], "convert-format");
    assert_eq!((&data(1)["valid"], &data(1)["steps"][0]["effect"]), (&json!(true), &json!("writes")));
    assert_eq!(
        (&data(2)["valid"], &data(2)["diagnostics"][0]["hint"]),
        (&json!(false), &json!("did you mean --input?"))
    );
    assert_eq!(data(3)["valid"], false);
    assert!(!results[4].to_string().contains("not-for-clients") && !world.exists("ran"));
}

#[test]
fn graph_tools_answer_or_say_what_to_do() {
    let world = World::new();
    world.write("a.py", "def load():\n    pass\n\ndef main():\n    load()\n");
    let unlearned = converse(&world, &[], &[call("graph_map", json!({}))]).remove(0);
    assert!(unlearned["isError"] == true && unlearned.to_string().contains("zyra graph learn"));
    world.zyra(&["graph", "learn"]).success();
    let mut requests =
        vec![call("graph_search", json!({"query": "mai", "kind": "function"})), call("graph_map", json!({}))];
    requests.extend(
        ["graph_explain", "graph_refs", "graph_trace", "graph_impact"]
            .map(|name| call(name, json!({"symbol": "load"}))),
    );
    for result in converse(&world, &[], &requests) {
        assert!(
            result["isError"] == false && result["content"][0]["text"].as_str().unwrap().contains("a.py"),
            "{result}"
        );
    }
}

#[test]
fn a_graph_answer_is_as_small_in_data_as_in_text() {
    let world = World::new();
    let callers: String = (0..900).map(|number| format!("def caller_{number}():\n    load()\n")).collect();
    world.write("a.py", format!("def load():\n    pass\n{callers}"));
    world.zyra(&["graph", "learn"]).success();
    let result = converse(&world, &[], &[call("graph_refs", json!({"symbol": "load", "limit": 900}))]).remove(0);
    let data = &result["structuredContent"];
    assert!(data["truncated"] == true && (8_000..=24_000).contains(&data.to_string().len()), "{data}");
}

#[test]
fn a_search_of_long_records_does_not_fill_a_models_window() {
    let world = World::new();
    let record = |number| format!("{}\n", json!({"body": format!("buoy {number} {}", "long text ".repeat(900))}));
    world.write("m.jsonl", (0..10).map(record).collect::<String>());
    world.zyra(&["memory", "import", "m.jsonl", "--approve"]).success();
    let result = converse(&world, &[], &[call("memory_search", json!({"query": "buoy"}))]).remove(0);
    let data = &result["structuredContent"];
    assert_eq!((&data["truncated"], data["results"].as_array().unwrap().len()), (&json!(true), 2));
}
