//! What each role may do, for every route, tool and prompt. Adding one without a row here fails.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use self::Role::{Admin, Nobody, Reader, Writer};
use crate::mcp_serve::converse;
use crate::memory::memory;
use crate::memory_server::{Served, token};
use crate::support::World;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Role {
    Nobody,
    Reader,
    Writer,
    Admin,
}

/// The least role, the route, what stands for `{id}`, and a body that succeeds.
const ROUTES: &[(Role, &str, &str, &str)] = &[
    (Reader, "GET /api/routes", "", ""),
    (Reader, "GET /api/me", "", ""),
    (Reader, "GET /api/server", "", ""),
    (Reader, "GET /api/status", "", ""),
    (Reader, "GET /api/overview", "", ""),
    (Reader, "GET /api/scopes", "", ""),
    (Reader, "GET /api/search?query=a&limit=3", "", ""),
    (Reader, "GET /api/records?status=archived&offset=1", "", ""),
    (Reader, "GET /api/records/{id}", "RECORD", ""),
    (Reader, "GET /api/erased", "", ""),
    (Reader, "GET /api/proposals", "", ""),
    (Reader, "GET /api/proposals/{id}", "GOOD", ""),
    (Reader, "POST /api/context", "", r#"{"query": "a"}"#),
    (Reader, "GET /api/policy", "", ""),
    (Reader, "GET /api/events?limit=3", "", ""),
    (Reader, "GET /api/interviews", "", ""),
    (Reader, "GET /api/sync", "", ""),
    (Reader, "GET /api/prompts", "", ""),
    (Reader, "POST /api/prompts/{id}", "grill_me", r#"{"focus": "a"}"#),
    (Reader, "POST /api/tools/{id}", "memory_status", ""),
    (Writer, "POST /api/records", "", r#"{"body": "d"}"#),
    (Writer, "POST /api/checkpoints", "", r#"{"session": "s", "body": "e"}"#),
    (Writer, "POST /api/records/{id}/change", "RECORD", r#"{"expected_revision": 1, "body": "z"}"#),
    (Writer, "POST /api/records/{id}/promote", "RECORD", ""),
    (Writer, "POST /api/events", "", r#"{"id": "1", "source": "ci", "type": "release", "text": "a"}"#),
    (Writer, "POST /api/grill", "", r#"{"action": "start", "focus": "a", "idempotency_key": "1"}"#),
    (Writer, "POST /api/discover", "", r#"{"scope": "repository:a"}"#),
    (Admin, "POST /api/records?approve=true", "", r#"{"body": "f"}"#),
    (Admin, "POST /api/records/{id}/change?approve=true", "RECORD", r#"{"expected_revision": 1, "body": "z"}"#),
    (Admin, "POST /api/records/{id}/promote?approve=true", "RECORD", ""),
    (Admin, "POST /api/records/{id}/archive", "RECORD", ""),
    (Admin, "POST /api/records/{id}/restore", "RECORD", ""),
    (Admin, "POST /api/proposals/{id}/accept", "GOOD", ""),
    (Admin, "POST /api/proposals/{id}/reject", "BAD", r#"{"reason": "no"}"#),
    (Admin, "POST /api/scopes", "", r#"{"scope": "department:ocean"}"#),
    (Admin, "POST /api/policy", "", r#"{"expected_revision": 0, "gathering": true}"#),
    (Admin, "POST /api/sync/issues/{id}", "ISSUE", r#"{"choice": "dismiss"}"#),
    (Admin, "POST /api/sync", "", ""),
    (Admin, "GET /api/jobs", "", ""),
    (Admin, "POST /api/jobs/retry", "", ""),
];

/// The least role, the tool, and arguments that succeed. No tool needs the admin, and none approves for it.
const TOOLS: &[(Role, &str, &str)] = &[
    (Reader, "memory_status", "{}"),
    (Reader, "memory_policies", "{}"),
    (Reader, "memory_scopes", "{}"),
    (Reader, "memory_search", r#"{"query": "a"}"#),
    (Reader, "memory_get", r#"{"id": "RECORD"}"#),
    (Reader, "memory_context", "{}"),
    (Writer, "memory_capture", r#"{"body": "d"}"#),
    (Writer, "memory_propose_change", r#"{"id": "RECORD", "expected_revision": 1, "body": "z"}"#),
    (Writer, "memory_checkpoint", r#"{"session": "s", "body": "e"}"#),
    (Writer, "memory_promote", r#"{"id": "NOTE"}"#),
    (Writer, "memory_grill", r#"{"action": "start", "focus": "a", "idempotency_key": "1"}"#),
    (
        Writer,
        "memory_discover",
        r#"{"scope": "repository:a", "rules": [{"id": "a", "title": "t", "body": "r", "evidence": ["a:1"]}]}"#,
    ),
];

/// Offered on stdio alone, and to every role.
const LOCAL_TOOLS: &[&str] = &[
    "plan",
    "check_command",
    "graph_search",
    "graph_explain",
    "graph_refs",
    "graph_trace",
    "graph_impact",
    "graph_map",
];

const PROMPTS: &[(Role, &str)] = &[
    (Reader, "memory_brief"),
    (Writer, "grill_me"),
    (Writer, "checkpoint_task"),
    (Writer, "remember_decision"),
    (Writer, "discover_rules"),
];

struct Stage {
    served: Served,
    world: World,
    tokens: [(Role, String); 4],
    ids: [(&'static str, String); 5],
}

/// Gives a scope a git view that holds a file which is no record, and returns the id of the issue about it.
pub fn sync_issue(world: &World) -> String {
    world.write("view/notes/broken.md", "---\ntitle: [\n");
    let script = "cd view && git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a \
        && git clone -q --bare . ../view.git";
    assert!(world.command("sh").args(["-c", script]).status().unwrap().success());
    memory(world, &["views", "add", "department:lab", "--git", "./view.git", "--folder", "notes"]);
    world.zyra(&["memory", "sync"]);
    memory(world, &["issues"])["issues"][0]["id"].as_str().unwrap().to_owned()
}

impl Stage {
    fn new() -> Self {
        let world = World::new();
        let add = |args: &[&str]| memory(&world, &[&["add"], args].concat())["id"].as_str().unwrap().to_owned();
        let ids = [
            ("RECORD", add(&["a"])),
            ("GOOD", add(&["b", "--propose"])),
            ("BAD", add(&["c", "--propose"])),
            ("NOTE", add(&["n", "--ttl", "1d"])),
            ("ISSUE", sync_issue(&world)),
        ];
        let of = |role| token(&world, role);
        let tokens =
            [(Nobody, "wrong".to_owned()), (Reader, of("reader")), (Writer, of("writer")), (Admin, of("admin"))];
        Self { served: Served::start(&world), world, tokens, ids }
    }

    fn fill(&self, text: &str) -> String {
        self.ids.iter().fold(text.to_owned(), |text, (name, id)| text.replace(name, id))
    }

    fn body(&self, text: &str) -> Value {
        serde_json::from_str(&self.fill(if text.is_empty() { "{}" } else { text })).unwrap()
    }

    fn mcp(&self, token: &str, method: &str, params: Value) -> (u16, Value) {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let (status, mut answer) = self.served.ask(token, "POST /mcp", &request);
        (status, answer["result"].take())
    }
}

fn status_for(role: Role, least: Role) -> u16 {
    match role {
        Nobody => 401,
        _ if role < least => 403,
        _ => 200,
    }
}

fn names(list: &Value) -> BTreeSet<&str> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().or(item["name"].as_str()).unwrap()).collect()
}

fn tools_of(role: Role) -> BTreeSet<&'static str> {
    TOOLS.iter().filter(|(least, ..)| role >= *least).map(|(_, name, _)| *name).collect()
}

#[test]
fn every_route_has_a_row_and_needs_its_role() {
    let stage = Stage::new();
    let listed = stage.served.ask(&stage.tokens[1].1, "GET /api/routes", &json!({})).1;
    assert_eq!(names(&listed["results"]), ROUTES.iter().map(|row| row.1.split('?').next().unwrap()).collect());
    for (least, route, id, body) in ROUTES {
        for (role, token) in &stage.tokens {
            let (status, answer) = stage.served.ask(token, &stage.fill(&route.replace("{id}", id)), &stage.body(body));
            assert_eq!(status, status_for(*role, *least), "{route} as {role:?}: {answer}");
        }
    }
    let late = json!({"expected_revision": 0, "gathering": false});
    let (status, answer) = stage.served.ask(&stage.tokens[3].1, "POST /api/policy", &late);
    assert_eq!((status, &answer["error"]["code"]), (409, &json!("stale")));
    assert_eq!(memory(&stage.world, &["status"])["approved"], 3);
}

#[test]
fn every_tool_has_a_row_and_needs_its_role_on_each_transport() {
    let stage = Stage::new();
    for (role, token) in &stage.tokens {
        assert_eq!(names(&stage.mcp(token, "tools/list", json!({})).1["tools"]), tools_of(*role), "{role:?}");
        for (least, name, arguments) in TOOLS {
            let (status, answer) = stage.served.ask(token, &format!("POST /api/tools/{name}"), &stage.body(arguments));
            assert_eq!(status, status_for(*role, *least), "{name} as {role:?}: {answer}");
            let (status, result) =
                stage.mcp(token, "tools/call", json!({"name": name, "arguments": stage.body(arguments)}));
            let expected = if *role == Nobody { (401, Value::Null) } else { (200, json!(role < least)) };
            assert_eq!((status, result["isError"].clone()), expected, "{name} as {role:?}: {result}");
        }
    }
    for (role, flags) in [(Reader, &["--read-only"][..]), (Writer, &[])] {
        let call = |(_, name, arguments): &(Role, &str, &str)| {
            ("tools/call", json!({"name": name, "arguments": stage.body(arguments)}))
        };
        let requests: Vec<_> = TOOLS.iter().map(call).chain([("tools/list", json!({}))]).collect();
        let results = converse(&stage.world, flags, &requests);
        assert!(
            TOOLS.iter().zip(&results).all(|((least, ..), result)| result["isError"] == (role < *least)),
            "{results:?}"
        );
        assert_eq!(names(&results[TOOLS.len()]["tools"]), LOCAL_TOOLS.iter().copied().chain(tools_of(role)).collect());
    }
    let status = memory(&stage.world, &["status"]);
    assert_eq!([&status["approved"], &status["pending"]], [1, 6]);
}

#[test]
fn every_prompt_has_a_row_and_is_offered_with_its_tools() {
    let stage = Stage::new();
    for (role, token) in &stage.tokens {
        let expected: BTreeSet<_> = PROMPTS.iter().filter(|(least, _)| role >= least).map(|(_, name)| *name).collect();
        assert_eq!(names(&stage.mcp(token, "prompts/list", json!({})).1["prompts"]), expected);
        for (least, name) in PROMPTS {
            let result = stage.mcp(token, "prompts/get", json!({"name": name})).1;
            let text = result["messages"][0]["content"]["text"].as_str();
            assert_eq!(text.is_some(), role >= least, "{name} as {role:?}");
            let words = text.unwrap_or_default().split(|it: char| !it.is_alphanumeric() && it != '_');
            assert!(
                words.filter(|word| word.starts_with("memory_")).all(|tool| tools_of(*role).contains(tool)),
                "{name}"
            );
        }
    }
}
