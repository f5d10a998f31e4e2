//! `zyra memory serve`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::memory::memory;
use crate::support::World;

pub struct Served {
    child: Child,
    pub url: String,
    pub sign_in: String,
}

pub fn token(world: &World, role: &str) -> String {
    memory(world, &["token", role])["token"].as_str().unwrap().to_owned()
}

impl Served {
    pub fn start(world: &World) -> Self {
        let args = ["--quiet", "memory", "serve", "--port", "0", "--json", "--allow-host", "memory.test"];
        let mut child = world.detached(&args).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let field = |name: &str| serde_json::from_str::<Value>(&line).unwrap()[name].as_str().unwrap().to_owned();
        Self { child, url: field("url"), sign_in: field("sign_in") }
    }

    /// The status and the body.
    fn send(&self, route: &str, headers: &str, body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        let usual =
            "Connection: close\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
        let request =
            format!("{route} HTTP/1.1\r\n{usual}\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        // A server that refuses a body may hang up before it has all been sent.
        let _ = stream.write_all(request.as_bytes());
        let mut answer = String::new();
        let _ = stream.read_to_string(&mut answer);
        let body = answer.split_once("\r\n\r\n").unwrap().1;
        (answer[9..12].parse().unwrap(), serde_json::from_str(body).unwrap_or_default())
    }

    pub fn ask(&self, token: &str, route: &str, body: &Value) -> (u16, Value) {
        self.send(route, &format!("Host: localhost\r\nAuthorization: Bearer {token}"), &body.to_string())
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn host_origin_and_size_are_checked() {
    let world = World::new();
    let served = Served::start(&world);
    let admin = token(&world, "admin");
    for (headers, expected) in [
        ("Host: 127.0.0.1:1\r\nOrigin: http://127.0.0.1:1", 200),
        ("Host: [::1]:1", 200),
        ("Host: Memory.test\r\nOrigin: https://memory.test", 200),
        ("Host: other.test", 403),
        ("Host: localhost.other.test", 403),
        ("Host: localhost:1\r\nOrigin: http://localhost:2", 403),
        ("Host: localhost\r\nOrigin: null", 403),
    ] {
        let headers = format!("{headers}\r\nAuthorization: Bearer {admin}");
        let list = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).to_string();
        for (route, body) in [("GET /", ""), ("GET /api/status", ""), ("POST /mcp", &list)] {
            assert_eq!(served.send(route, &headers, body).0, expected, "{route} {headers}");
        }
    }
    assert_eq!(served.send("POST /mcp", "Host: localhost", "{}").0, 401);
    for route in ["POST /api/records", "POST /mcp"] {
        assert_eq!(served.ask(&admin, route, &json!({"body": "a".repeat(1 << 20)})).0, 413, "{route}");
    }
    assert_eq!(served.ask(&admin, "POST /api/records", &json!({"body": 1})).0, 400);
}

#[test]
fn mcp_only_proposes_even_for_the_admin_and_the_link_dies_with_the_server() {
    let world = World::new();
    let served = Served::start(&world);
    let (admin, link) = (token(&world, "admin"), served.sign_in.split_once("#token=").unwrap().1.to_owned());
    let capture = |token: &str, arguments: Value| {
        let call = json!({"name": "memory_capture", "arguments": arguments});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call});
        served.ask(token, "POST /mcp", &request).1["result"].take()
    };
    assert_eq!(capture(&admin, json!({"body": "a"}))["structuredContent"]["outcome"], "proposed");
    assert_eq!(capture(&admin, json!({"body": "a", "approve": true}))["isError"], true);
    assert_eq!(capture(&token(&world, "reader"), json!({"body": "b"}))["isError"], true);
    assert_eq!(served.ask(&link, "GET /api/me", &json!({})).1["role"], "admin");
    drop(served);
    let served = Served::start(&world);
    assert_eq!(served.ask(&link, "GET /api/me", &json!({})).0, 401);
    let status = served.ask(&admin, "GET /api/status", &json!({})).1;
    assert_eq!((&status["approved"], &status["pending"]), (&json!(0), &json!(1)));
}

#[test]
fn an_address_that_other_machines_reach_is_refused() {
    let run = World::new().zyra(&["memory", "serve", "--host", "0.0.0.0", "--port", "0"]);
    assert!(run.code == 2 && run.stderr.contains("--allow-remote"), "{run}");
}
