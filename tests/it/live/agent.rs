//! The agent with real MCP servers, a real browser and a real model.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use super::ollama::Ollama;
use crate::agent::{assert_holds, auto, call, results};
use crate::server::{Answer, Server};
use crate::support::{World, live};

fn installed(path: &str) -> String {
    format!("{}/{path}", live("ZYRA_LIVE_MCP_SERVERS"))
}

fn world() -> World {
    let mut world = World::new();
    world.set("PATH", format!("{}:{}", installed("node_modules/.bin"), std::env::var("PATH").unwrap()));
    world.set("ZYRA_MCP_TIMEOUT", "90");
    world
}

#[test]
#[ignore = "needs the reference MCP servers"]
fn the_reference_servers_answer_on_stdio() {
    let mut world = world();
    assert!(world.command("git").args(["init", "-q"]).status().unwrap().success());
    world.write("fresh.txt", "");
    world.zyra(&["mcp", "add", "time", &installed("python/bin/mcp-server-time")]).success();
    world.zyra(&["mcp", "add", "git", &installed("python/bin/mcp-server-git")]).success();
    world.zyra(&["mcp", "add", "all", "mcp-server-everything"]).success();
    let turns = [
        call(
            "mcp__time__convert_time",
            json!({"source_timezone": "UTC", "time": "01:00", "target_timezone": "Asia/Tokyo"}),
        ),
        call("mcp__git__git_status", json!({"repo_path": world.work})),
        call("mcp__all__get-sum", json!({"a": 20, "b": 22})),
        call("mcp__all__get-tiny-image", json!({})),
        call("mcp__all__list_resources", json!({})),
        call("mcp__all__read_resource", json!({"uri": "demo://resource/dynamic/text/1"})),
    ];
    assert_holds(&auto(&mut world, &turns), &["T10:00", "fresh.txt", "42", "[image/png", "demo://", "Resource 1"]);
}

#[test]
#[ignore = "needs the reference MCP servers"]
fn the_everything_server_answers_over_http() {
    let (mut world, address) = (world(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let mut command = world.command(installed("node_modules/.bin/mcp-server-everything"));
    command.arg("streamableHttp").env("PORT", address.port().to_string()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut server = command.spawn().unwrap();
    let is_up =
        (0..600).map(|_| std::thread::sleep(Duration::from_millis(100))).any(|()| TcpStream::connect(address).is_ok());
    world.zyra(&["mcp", "add", "all", "--url", &format!("http://{address}/mcp")]);
    crate::agent::script(&mut world, &[call("mcp__all__echo", json!({"message": "内"}))]);
    let run = world.zyra(&["agent", "run", "go", "--permission", "auto", "--output-format", "jsonl"]);
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(is_up);
    assert_holds(&results(&run), &["Echo: 内"]);
}

#[test]
#[ignore = "needs Playwright's MCP server and Chromium"]
fn a_nested_agent_clicks_through_a_page_with_only_the_browser() {
    let mut world = world();
    let site = Server::start(|request| {
        let page = if request.target == "/next" { "<h1>The code is 7391</h1>" } else { "<a id=go href=/next>Next</a>" };
        Answer::new(200, page).header("content-type", "text/html")
    });
    // Chromium's own sandbox does not start as root or in most containers.
    world.zyra(&["mcp", "add", "browser", "--arg", "--no-sandbox"]).success();
    assert!(world.read(".zyra/mcp.json").contains(&live("ZYRA_LIVE_CHROMIUM")));
    let turns = [
        call("browser_agent", json!({"task": "find the code"})),
        call("mcp__browser__browser_navigate", json!({"url": format!("http://{}/", site.address)})),
        call("mcp__browser__browser_click", json!({"element": "Next", "target": "#go"})),
        call("mcp__browser__browser_snapshot", json!({})),
        call("bash", json!({"command": "true"})),
        json!({"text": "found it"}),
    ];
    assert_holds(&auto(&mut world, &turns), &["", "/next", "7391", "!not among", "found it"]);
    assert_eq!(world.zyra(&["agent", "sessions", "--json"]).json()["sessions"][0]["turns"], 2);
}

#[test]
#[ignore = "needs Ollama"]
fn a_real_model_calls_a_tool_and_gets_its_result() {
    let (mut world, server) = (world(), Ollama::start());
    world.write("skills/show.md", "---\nallowedTools: [read_file]\n---\nWeather in {{{args}}}?");
    // So small a model calls a tool only after it has seen itself do so.
    for (number, name) in ["Oslo", "Lima", "Cairo", "Rome", "Quito", "Tokyo"].into_iter().enumerate() {
        world.write(name, "sunny");
        let turns = [call("read_file", json!({ "path": name })), json!({"text": "It is sunny."})];
        crate::agent::play(&mut world, &turns, &["/show", name, "--continue"][..if number == 0 { 2 } else { 3 }]);
    }
    world.write("Paris", "rainy");
    world.set("ZYRA_LLM_PROVIDER", "ollama").set("OLLAMA_HOST", &server.address).set("ZYRA_LLM_MODEL", "smol");
    let args = ["agent", "run", "/show Paris", "--continue", "--max-tokens", "80", "--output-format", "jsonl"];
    assert_holds(&results(&world.zyra(&args).success()), &["rainy"]);
}
