//! The real codex as a worker, against a loopback Responses server, in a network namespace that has nothing else.

use std::process::Command;

use serde_json::{Value, json};

use crate::crew::{Crew, text};
use crate::memory::memory;
use crate::memory_policy;
use crate::server::{Answer, Received, Server};
use crate::support::live;

const INSIDE: &str = "ZYRA_LIVE_INSIDE_NAMESPACE";
const SETTINGS: &str = r#"
model = "loopback-model"
model_provider = "loopback"
check_for_update_on_startup = false
[model_providers.loopback]
name = "loopback"
base_url = "http://ADDRESS/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
# A killed codex leaves the folders that its sandbox mounts over.
[sandbox_workspace_write]
exclude_slash_tmp = true
[analytics]
enabled = false
[otel]
exporter = "none"
metrics_exporter = "none"
[features]
apps = false
plugins = false
"#;

/// Runs `test` in this same test, started again in a namespace of its own.
pub(super) fn isolated(test: impl FnOnce(&Crew, &Server)) {
    let codex = live("ZYRA_LIVE_CODEX");
    if std::env::var_os(INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again.args([
            "--map-root-user",
            "--net",
            "sh",
            "-c",
            r#"PATH=$PATH:/usr/sbin ip link set lo up && exec "$@""#,
            "sh",
        ]);
        again.arg(std::env::current_exe().unwrap()).args([
            "--ignored",
            "--exact",
            std::thread::current().name().unwrap(),
        ]);
        let output = again.env(INSIDE, "1").output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        return assert!(said.contains("ok. 1 passed"), "{said}");
    }
    assert_eq!(std::fs::read_to_string("/proc/net/route").unwrap().lines().skip(1).count(), 0, "there is a way out");
    // It makes no helper programs in a home under /tmp.
    let (home, server) = (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), Server::start(respond));
    std::fs::write(home.path().join("config.toml"), SETTINGS.replace("ADDRESS", &server.address)).unwrap();
    let mut crew = Crew::in_repository();
    let path = format!("{}:{}", codex.trim_end_matches("/codex"), std::env::var("PATH").unwrap());
    crew.world.set("CODEX_HOME", home.path()).set("PATH", path);
    test(&crew, &server);
}

/// Runs the command of a prompt `run: COMMAND`, refuses the prompt `fail`, finds one fact, and echoes any other.
fn respond(request: &Received) -> Answer {
    let input = request.body["input"].as_array().cloned().unwrap_or_default();
    let asked = input.iter().rposition(|item| item["role"] == "user").unwrap_or(0);
    let prompt = input.get(asked).and_then(|item| item["content"][0]["text"].as_str()).unwrap_or_default();
    let has_run = input[asked..].iter().any(|item| item["type"] == "function_call_output");
    let item = match prompt.strip_prefix("run: ") {
        _ if prompt == "fail" => return Answer::new(400, json!({"error": {"message": "scripted refusal"}})),
        _ if prompt.contains("We went for PNG") => {
            let facts = json!({"facts": [{"body": "Frames are PNG"}]}).to_string();
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": facts}]})
        }
        Some(command) if !has_run => {
            let arguments = json!({"cmd": command, "yield_time_ms": 30_000}).to_string();
            json!({"type": "function_call", "call_id": format!("c{}", input.len()), "name": "exec_command", "arguments": arguments})
        }
        _ => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": format!("heard {prompt}")}]})
        }
    };
    let usage = json!({"input_tokens": 90, "output_tokens": 10, "total_tokens": 100});
    Answer::events(&[
        json!({"type": "response.created", "response": {"id": "r"}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": "r", "usage": usage}}),
    ])
}

fn spawn(crew: &Crew, args: &[&str]) -> Value {
    crew.json(&[&["spawn", "--executor", "codex"], args].concat())
}

#[test]
#[ignore = "needs codex"]
fn a_follow_up_resumes_the_thread() {
    isolated(|crew, server| {
        let first = spawn(crew, &["--model", "chosen", "--effort", "low", "--", "review"]);
        assert_eq!([&first["status"], &first["response"]], ["completed", "heard review"], "{first}");
        let second = crew.json(&["continue", &text(&first["id"]), "--", "--last"]);
        assert_eq!([&second["response"], &second["thread"]], [&json!("heard --last"), &first["thread"]], "{second}");
        assert_eq!(second["usage"], json!({"input_tokens": 180, "output_tokens": 20}));
        let last = server.received().pop().unwrap().body;
        assert!(last["model"] == "chosen" && last["input"].to_string().contains("heard review"), "{last}");
    });
}

#[test]
#[ignore = "needs codex"]
fn a_failure_is_failed_with_its_cause_and_can_be_continued() {
    isolated(|crew, _| {
        let failed = spawn(crew, &["fail"]);
        assert!(failed["status"] == "failed" && text(&failed["error"]).contains("scripted refusal"), "{failed}");
        let next = crew.json(&["continue", &text(&failed["id"]), "again"]);
        assert_eq!([&next["status"], &next["thread"]], [&json!("completed"), &failed["thread"]], "{next}");
    });
}

#[test]
#[ignore = "needs codex"]
fn its_commands_write_in_the_worktree_only_where_that_is_permitted() {
    isolated(|crew, _| {
        for (permission, is_written) in [("deny", false), ("edits", true)] {
            let id = text(&spawn(crew, &["--worktree", "--permission", permission, "run: echo 1 > first"])["id"]);
            crew.run(&["continue", &id, "run: echo 2 > second"]).success();
            crew.run(&["merge", &id]).success();
            let shown = crew.run(&["show", &id]).stdout;
            assert_eq!(["first", "second"].map(|file| crew.world.exists(file)), [is_written; 2], "{shown}");
        }
    });
}

#[test]
#[ignore = "needs codex"]
fn kill_ends_its_commands() {
    isolated(|crew, _| {
        let prompt = "run: exec 9> held; flock 9; touch started; sleep 300";
        let id = text(&spawn(crew, &["--async", "--no-worktree", prompt])["id"]);
        crate::agent::wait_until(|| crew.world.exists("started"));
        assert_eq!(crew.json(&["kill", &id])["sessions"][0]["status"], "killed");
        std::fs::File::open(crew.world.work.join("held")).unwrap().try_lock().unwrap();
    });
}

#[test]
#[ignore = "needs codex"]
fn it_extracts_facts_for_memory_as_the_docs_set_it_up() {
    isolated(|crew, _| {
        let (world, docs) = (&crew.world, include_str!("../../../docs/memory-workflows.md"));
        let setting = docs.lines().find(|line| line.starts_with("  extract_command: codex")).unwrap();
        world.write(world.home.join(".zyra_wizard.yaml"), format!("memory:\n{setting}\n"));
        memory_policy::gather(world, "command");
        memory_policy::send(world, "We went for PNG.");
        memory(world, &["jobs", "run"]);
        assert_eq!(memory(world, &["review"])["results"][0]["body"], "Frames are PNG");
    });
}
