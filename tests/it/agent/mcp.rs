use super::*;
use crate::server::Answer;
use crate::support::ZYRA;

fn add(world: &World, args: &[&str]) -> Run {
    world.zyra(&[&["mcp", "add"], args].concat())
}

#[test]
fn servers_are_added_shown_without_secrets_and_removed() {
    let world = World::new();
    world.write("../home/.zyra/mcp.json", r#"{"other": 1}"#);
    add(&world, &["db", "--transport", "stdio", "--command", "npx", "--arg", "-y", "--arg", "pg://u:swordfish@h/d"])
        .success();
    add(&world, &["docs", "--scope", "user", "--url", "http://127.0.0.1:1/mcp", "--header", "X-Auth: swordfish"])
        .success();
    assert_eq!(
        [add(&world, &["db", "x"]).code, add(&world, &["bare"]).code, add(&world, &["a b", "x"]).code],
        [1, 2, 2]
    );
    let db = world.zyra(&["mcp", "get", "db", "--json"]).json();
    assert_eq!((&db["args"], &db["trusted"]), (&json!(["-y", "pg://u:<secret>@h/d"]), &json!(true)));
    let listed = world.zyra(&["mcp", "list", "--json"]);
    assert!(listed.json()["servers"][0]["type"] == "http" && !listed.stdout.contains("swordfish"), "{listed}");
    world.zyra(&["mcp", "remove", "docs"]).success();
    assert!(world.zyra(&["mcp", "get", "docs"]).code == 1 && world.read("../home/.zyra/mcp.json").contains("other"));
}

#[test]
fn a_servers_tools_pass_the_gate_and_a_dead_one_costs_a_warning() {
    let mut world = World::new();
    add(&world, &["own", "--", ZYRA, "mcp", "serve"]).success();
    add(&world, &["dead", "--", "sh", "-c", "echo no database >&2"]).success();
    let turns = [call("mcp__own__check_command", json!({"command": "zyra doctor"})), call("mcp__own__plan", json!({}))];
    assert_holds(&auto(&mut world, &turns), &["\"valid\":true", "!request"]);
    assert_holds(&play(&mut world, &turns, &["go"]), &["!approval", "!approval"]);
    let run = world.zyra(&["agent", "run", "go"]).success();
    assert!(run.stderr.contains("dead is left out") && run.stderr.contains("no database"), "{run}");
}

#[test]
fn a_projects_server_needs_trust_and_a_slow_one_is_ended() {
    let mut world = World::new();
    let slow = json!({"command": "sh", "args": ["-c", "sleep 100 & echo $! > pid; wait"]});
    world.write(".zyra/mcp.json", json!({"mcpServers": {"slow": slow}}).to_string());
    add(&world, &["mine", "true"]).success();
    script(&mut world, &[]);
    world.set("ZYRA_MCP_TIMEOUT", "2");
    assert!(world.zyra(&["agent", "run", "go"]).success().stderr.contains("zyra trust") && !world.exists("pid"));
    world.zyra(&["trust"]).success();
    assert!(world.zyra(&["agent", "run", "go"]).success().stderr.contains("no answer within 2s"));
    wait_until(|| !is_running(&world.read("pid")));
}

#[test]
fn headers_are_sent_and_an_sse_only_server_is_told_of_a_bridge() {
    let (mut world, server) = (World::new(), Server::script(vec![Answer::new(405, "")]));
    let url = format!("http://{}/sse", server.address);
    add(&world, &["old", "--transport", "sse", &url, "--header", "Authorization: Bearer ${DOCS_TOKEN}"]).success();
    assert!(world.zyra(&["mcp", "list", "--check"]).stdout.contains("DOCS_TOKEN is not set"));
    world.set("DOCS_TOKEN", "swordfish");
    assert!(world.zyra(&["mcp", "list", "--check"]).stdout.contains("mcp-remote"));
    assert_eq!(server.received()[0].headers["authorization"], "Bearer swordfish");
}

#[test]
fn a_server_that_dies_midway_costs_only_its_calls() {
    let mut world = World::new();
    add(&world, &["own", "--", "sh", "-c", "echo $$ > pid; exec \"$0\" mcp serve", ZYRA]).success();
    let turns = [bash("kill -9 $(cat pid)"), call("mcp__own__memory_status", json!({})), bash("echo alive")];
    assert_holds(&auto(&mut world, &turns), &["", "!the MCP server own", "alive"]);
}
