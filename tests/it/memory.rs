//! `zyra memory`, and what the wizard takes from it.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::support::World;

pub fn memory(world: &World, args: &[&str]) -> Value {
    world.zyra(&[&["memory", "--json"], args].concat()).success().json()
}

fn id(outcome: Value) -> String {
    outcome["id"].as_str().unwrap().to_owned()
}

fn database(world: &World) -> PathBuf {
    world.home.join(".zyra/memory/memory.db")
}

/// What each record says, sorted.
fn contents(world: &World) -> Vec<String> {
    let exported = world.zyra(&["memory", "export"]).success().stdout;
    let content =
        |it: Value| json!([it["title"], it["body"], it["kind"], it["scope"], it["tags"], it["evidence"]]).to_string();
    let mut rows: Vec<_> = exported.lines().map(|line| content(serde_json::from_str(line).unwrap())).collect();
    rows.sort();
    rows
}

#[test]
fn a_correction_is_reviewed_as_a_diff() {
    let world = World::new();
    let record = id(memory(&world, &["add", "Frames are PNG", "--title", "Format", "--kind", "Decision"]));
    let proposal = id(memory(&world, &["edit", &record, "--body", "Frames are \x1b[2JWebP", "--propose"]));
    assert!(world.zyra(&["memory", "review"]).stdout.contains(&format!("{proposal}  correction")));
    let diff = world.zyra(&["memory", "review", &proposal]).success().stdout;
    assert!(diff.ends_with("- Frames are PNG\n+ Frames are \\u{1b}[2JWebP\n"), "{diff}");
    let accepted = world.zyra(&["memory", "accept", "p-0000000000", &proposal]);
    assert!(accepted.code == 1 && accepted.stdout.starts_with("Updated"), "{accepted}");
    assert_eq!(memory(&world, &["show", &record, "--revision", "1"])["body"], "Frames are PNG");
    memory(&world, &["edit", &record, "--tag", "web,images"]);
    memory(&world, &["forget", &record]);
    assert_eq!(memory(&world, &["search", "image"]), json!({"results": []}));
    memory(&world, &["restore", &record]);
    assert_eq!(memory(&world, &["search", "image"])["results"][0]["revision"], 5);
    assert_eq!(database(&world).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_text_may_start_with_a_dash_and_a_slip_in_an_option_approves_nothing() {
    let world = World::new();
    memory(&world, &["add", "--sync-dir deletes files", "--kind", "rule"]);
    assert_eq!(world.zyra(&["memory", "add", "--propse", "a fact"]).code, 2);
    for query in [&["--sync-dir"][..], &["- what's \"deleted"], &["which", "files", "--limit", "1"]] {
        assert_eq!(memory(&world, &[&["search"], query].concat())["results"][0]["kind"], "rule", "{query:?}");
    }
}

#[test]
fn the_repository_scope_comes_from_the_origin() {
    let world = World::new();
    for args in [&["init", "-q"][..], &["remote", "add", "origin", "git@example.org:Ocean/Waves.git"]] {
        assert!(world.command("git").args(args).status().unwrap().success());
    }
    assert_eq!(memory(&world, &["add", "a"])["record"]["scope"], "repository:example.org/ocean/waves");
    assert_eq!(memory(&world, &["add", "b", "--kind", "user"])["record"]["scope"], "user:local");
    assert!(world.zyra(&["memory", "search", "a", "--scope", "repository:wave"]).stderr.contains("there is no scope"));
}

#[test]
fn files_import_as_people_save_them_and_exports_come_back_whole() {
    let world = World::new();
    world.write(
        "a.JSONL",
        "\u{feff}{\"title\": \"a: \\\"b\\\"\", \"body\": \"# x\\r\\n---\\r\\ny\", \"kind\": \"Rule\"}\r\n\r\n",
    );
    world.write("notes/MEMORY.md", "- an index");
    world.write(
        "notes/one.MD",
        "\u{feff}---\r\nname: real-db\r\ndescription: Tests\r\nType: feedback\r\n---\r\n\r\nNo mocks.\r\n",
    );
    world.write("notes/two.md", "# 2024\r\rHigh at noon.\r");
    assert_eq!(memory(&world, &["import", "a.JSONL", "notes"])["proposed"], 3);
    assert!(contents(&world).is_empty());
    assert_eq!(memory(&world, &["import", "a.JSONL", "notes", "--approve"])["approved"], 3);
    assert_eq!(memory(&world, &["status"])["pending"], 0);
    let expected = [
        r#"["2024","High at noon.","project","user:local",[],[]]"#,
        r#"["Tests","No mocks.","feedback","user:local",["real-db"],[]]"#,
        r##"["a: \"b\"","# x\n---\ny","rule","user:local",[],[]]"##,
    ];
    assert_eq!(contents(&world), expected);
    for format in ["jsonl", "markdown"] {
        memory(&world, &["export", "--format", format, "-o", format]);
        let other = World::new();
        memory(&other, &["import", "--approve", world.work.join(format).to_str().unwrap()]);
        assert_eq!(contents(&other), expected, "{format}");
    }
    let broken = world.zyra_with_input(&["memory", "import", "-"], "{\"body\": \"a\"}\n{\"title\": \"b\"}\n");
    assert_eq!(
        broken.to_string(),
        "--- stderr\nerror: stdin, line 2: there is no body\n  hint: nothing was imported\n--- exit 1"
    );
}

#[test]
fn a_backup_is_consistent_during_a_write_and_overwrites_nothing() {
    let world = World::new();
    memory(&world, &["add", "kept"]);
    let writer = rusqlite::Connection::open(database(&world)).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE; DELETE FROM records").unwrap();
    memory(&world, &["backup", "copy.db"]);
    let other = World::new();
    fs::create_dir_all(database(&other).parent().unwrap()).unwrap();
    fs::copy(world.work.join("copy.db"), database(&other)).unwrap();
    assert_eq!(memory(&other, &["search", "kept"])["results"][0]["body"], "kept");
    world.write("taken", "mine");
    assert_eq!((world.zyra(&["memory", "backup", "taken"]).code, world.read("taken").as_str()), (1, "mine"));
}

#[test]
fn a_newer_or_foreign_database_is_refused_untouched() {
    for (change, message) in [("user_version = 99", "has format 99"), ("application_id = 7", "another program's")] {
        let world = World::new();
        memory(&world, &["add", "a"]);
        let sql = format!("PRAGMA journal_mode = DELETE; PRAGMA {change}");
        rusqlite::Connection::open(database(&world)).unwrap().execute_batch(&sql).unwrap();
        let before = fs::read(database(&world)).unwrap();
        for args in [&["memory", "add", "b"][..], &["memory", "list"], &["memory", "serve", "--port", "0"]] {
            let run = world.zyra(args);
            assert!(run.code == 1 && run.stderr.contains(message), "{run}");
        }
        assert!(fs::read(database(&world)).unwrap() == before);
    }
}

#[test]
fn eight_writers_and_kills_lose_no_acknowledged_record() {
    let world = World::new();
    let write = |writer: u64| {
        let mut acknowledged = Vec::new();
        for round in 0..16 {
            let body = format!("writer {writer} round {round}");
            let mut child = world.detached(&["memory", "add", &body]).stdout(Stdio::piped()).spawn().unwrap();
            let is_doomed = round % 2 == 1;
            if is_doomed {
                std::thread::sleep(Duration::from_millis(writer + round * 8));
                child.kill().unwrap();
            }
            let output = child.wait_with_output().unwrap();
            assert!(is_doomed || output.status.success());
            acknowledged.extend(output.stdout.starts_with(b"Remembered").then_some(body));
        }
        acknowledged
    };
    let acknowledged: Vec<_> = std::thread::scope(|scope| {
        let writers: Vec<_> = (0..8).map(|writer| scope.spawn(move || write(writer))).collect();
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    let found = memory(&world, &["search", "writer", "--limit", "1000"]);
    let bodies: HashSet<_> =
        found["results"].as_array().unwrap().iter().map(|it| it["body"].as_str().unwrap()).collect();
    assert!(acknowledged.len() >= 64 && acknowledged.iter().all(|body| bodies.contains(body.as_str())));
    assert_eq!(memory(&world, &["status"])["approved"], bodies.len());
}

#[test]
fn a_kill_in_the_middle_of_an_import_leaves_the_store_as_it_was() {
    let world = World::new();
    memory(&world, &["add", "before"]);
    world.write("big.jsonl", (0..50_000).map(|number| format!("{{\"body\": \"row {number}\"}}\n")).collect::<String>());
    let mut child = world.detached(&["memory", "import", "big.jsonl", "--approve"]).spawn().unwrap();
    let probe = rusqlite::Connection::open(database(&world)).unwrap();
    probe.busy_timeout(Duration::ZERO).unwrap();
    while probe.execute_batch("BEGIN IMMEDIATE; ROLLBACK").is_ok() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    std::thread::sleep(Duration::from_millis(100));
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    memory(&world, &["add", "after"]);
    assert_eq!(contents(&world).len(), 2);
    assert_eq!(probe.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
}

#[test]
fn only_approved_records_that_bear_on_a_request_enter_the_prompt() {
    let world = World::new();
    let prompt = || world.zyra(&["wizard", "--show-prompt", "--prompt", "make a heatmap of sst.nc"]).success().stdout;
    assert!(!prompt().contains("Approved notes") && !database(&world).exists());
    memory(&world, &["add", "Heatmaps use the cividis map"]);
    memory(&world, &["add", "Heatmaps are PROPOSED", "--propose"]);
    memory(&world, &["add", "Heatmaps are FLEETING", "--ttl", "1h"]);
    memory(&world, &["add", "Lunch is UNRELATED"]);
    let prompt = prompt();
    assert!(prompt.contains("Heatmaps use the cividis map"), "{prompt}");
    assert!(!["PROPOSED", "FLEETING", "UNRELATED"].iter().any(|word| prompt.contains(word)), "{prompt}");
}

#[test]
fn yes_does_not_cover_a_step_that_approves() {
    let mut world = World::new();
    let proposal = id(memory(&world, &["add", "waiting", "--propose"]));
    world.write("a.jsonl", "{\"body\": \"a\"}");
    world.set("ZYRA_MOCK_SCRIPT", "script.jsonl");
    for step in [&format!("accept {proposal}"), "add fact", "import a.jsonl --approve", "token admin"] {
        world.write("script.jsonl", json!({"text": format!("```\nzyra memory {step}\n```")}).to_string());
        let run = world.zyra(&["wizard", "--provider", "mock", "-y", "--allow-destructive", "--prompt", "do it"]);
        assert!(run.code != 0 && run.stdout.contains(step) && !run.stdout.contains("$ zyra"), "{run}");
    }
    assert!(contents(&world).is_empty());
}

#[test]
fn a_key_alone_sends_no_record_out_and_a_failing_provider_leaves_keywords() {
    let mut world = World::new();
    let server = Server::script(vec![Answer::new(400, "no")]);
    world.set("OPENAI_API_KEY", "key").set("OPENAI_BASE_URL", &server.address);
    memory(&world, &["add", "rain"]);
    assert!(memory(&world, &["search", "rain"])["warning"].is_null() && server.received().is_empty());
    world.set("ZYRA_LLM_PROVIDER", "openai");
    let found = memory(&world, &["search", "rain"]);
    assert!(found["warning"].is_string() && found["results"][0]["body"] == "rain", "{found}");
}

#[test]
fn loose_front_matter_and_keys_in_any_case_are_read() {
    let world = World::new();
    let front = "DESCRIPTION: Use this: not #2\nSCOPE: department:sea\ntags: [2024, 1.10, no]\nmetadata:\n  Type: rule";
    world.write("a.md", format!("---\n{front}\n---\nOne\n"));
    world.write("rows.md", r#"{"TITLE": "T", "Body": "Two", "TAGS": [7], "metadata": 1}"#);
    memory(&world, &["import", "--approve", "a.md", "rows.md"]);
    let expected = [
        r#"["T","Two","project","user:local",["7"],[]]"#,
        r#"["Use this: not #2","One","rule","department:sea",["2024","1.10","no"],[]]"#,
    ];
    assert_eq!(contents(&world), expected);
}

#[test]
fn a_title_that_was_made_from_the_body_follows_an_edit_of_an_export() {
    let world = World::new();
    memory(&world, &["add", "Fishing is allowed"]);
    memory(&world, &["add", "# Nets\nare banned"]);
    memory(&world, &["export", "-o", "all.jsonl"]);
    memory(&world, &["export", "-o", "notes", "--format", "markdown"]);
    let jsonl = world.read("all.jsonl").replace(r#""body":"Fishing is allowed"#, r#""body":"Fishing is forbidden"#);
    world.write("all.jsonl", jsonl);
    for file in std::fs::read_dir(world.work.join("notes")).unwrap().map(|entry| entry.unwrap().path()) {
        world.write(&file, world.read(&file).replace("\nFishing is allowed", "\nFishing is forbidden"));
    }
    for export in ["all.jsonl", "notes"] {
        let other = World::new();
        memory(&other, &["import", world.work.join(export).to_str().unwrap(), "--approve"]);
        let found = contents(&other).concat();
        assert!(!found.contains("allowed") && found.contains(r##"["# Nets","# Nets\nare banned""##), "{found}");
    }
}

#[test]
fn an_export_replaces_only_an_earlier_export() {
    let world = World::new();
    memory(&world, &["add", "Frames are PNG"]);
    world.write("b.db", "precious");
    assert_eq!(["b.db", "y.md", "a", "a"].map(|name| world.zyra(&["memory", "export", "-o", name]).code), [1, 2, 0, 0]);
    assert!(world.read("b.db") == "precious" && !world.exists("y.md"));
}

#[test]
fn doctor_reports_a_damaged_store() {
    let world = World::new();
    let status = || {
        let report = world.zyra(&["doctor", "--json"]).json();
        report["checks"].as_array().unwrap().iter().find(|check| check["name"] == "memory").unwrap()["status"].clone()
    };
    assert!(status() == "ok" && !database(&world).exists());
    world.write(database(&world), "damaged".repeat(100));
    assert_eq!(status(), "error");
}

#[test]
fn masking_and_a_cut_search_are_not_silent() {
    let world = World::new();
    let secret = "The buoy's login is password=hunter2hunter2";
    world.write("in.jsonl", json!({"body": format!("{secret} now")}).to_string());
    let proposal = id(memory(&world, &["add", "Buoys float", "--propose"]));
    for args in [&["add", secret][..], &["import", "in.jsonl", "--approve"], &["reject", &proposal, "--reason", secret]]
    {
        let run = world.zyra(&[&["memory"], args].concat()).success();
        assert!(run.stderr.contains("replaced by <secret>"), "{run}");
    }
    assert_eq!(world.zyra(&["memory", "add", "A buoy's login is password=<secret>, so ask"]).success().stderr, "");
    assert!(world.zyra(&["memory", "search", "buoy", "--limit", "2"]).stderr.contains("--limit shows more"));
    assert_eq!(world.zyra(&["memory", "search", "buoy", "--limit", "3"]).stderr, "");
}
