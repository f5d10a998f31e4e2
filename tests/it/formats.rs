//! A sample of each stored format opens whole. Add a sample for a new version, and never change an old one.
//!
//! `$WORK` in a sample stands for the working folder. The crew's, the rehearsal's and the memory stores' samples are
//! opened by those parts' own tests.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::screen::Screen;
use crate::support::{Run, World, ZYRA};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats").join(name)
}

fn text(world: &World, name: &str) -> String {
    fs::read_to_string(sample(name)).unwrap().replace("$WORK", world.work.to_str().unwrap())
}

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A world with the sample at `place`, from the home folder.
fn world_with(name: &str, place: &str) -> World {
    let world = World::new();
    world.write(world.home.join(place), text(&world, name));
    world
}

#[track_caller]
fn clean(run: Run) -> Run {
    assert!(!run.stderr.contains("warning"), "{run}");
    run.success()
}

fn only_file(folder: PathBuf) -> PathBuf {
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    <[PathBuf; 1]>::try_from(files).map(|[file]| file).unwrap()
}

#[test]
fn history() {
    let world = world_with("wizard-history-1.jsonl", ".zyra/wizard_history");
    clean(world.zyra_with_input(&["wizard"], ":save-history all.txt\n"));
    assert_eq!(world.read("all.txt"), "sort --output sorted.txt a.txt\nsort a.txt -o new.txt\n");
}

#[test]
fn learned_examples() {
    let world = world_with("wizard-examples-1.jsonl", ".zyra/wizard_examples.jsonl");
    let plan = world.zyra(&["wizard", "--json", "--prompt", "the usual for gfs.grib2"]).success().json();
    assert_eq!(plan["steps"][0]["line"], "zyra process decode-grib2 gfs.grib2");
}

/// Only users' scripts read logs, so a new log must still have every field of the sample.
#[test]
fn logs() {
    let world = World::new();
    world.write("a.txt", "b\na\n");
    world.zyra(&["wizard", "--tool", "sort", "-y", "--log", "--prompt", "sort a.txt into sorted.txt"]).success();
    let new = rows(&world.read(only_file(world.home.join(".zyra/wizard_logs"))));
    for old in rows(&text(&world, "wizard-log-1.jsonl")) {
        let event = new.iter().find(|event| event["type"] == old["type"]).unwrap();
        for (name, value) in old.as_object().unwrap() {
            assert_eq!(event.get(name).map(std::mem::discriminant), Some(std::mem::discriminant(value)), "{name}");
        }
    }
}

#[test]
fn typed_lines() {
    let world = world_with("wizard-inputs-1.jsonl", ".zyra/wizard_input_history");
    let mut command = world.command(ZYRA);
    command.arg("wizard");
    let up = "\x1b[A";
    Screen::new(command).at("zyra>").send(up).at("zyra> :history").send(up).at("zyra> convert hrrr.grib2 to netcdf");
}

#[test]
fn undo_entry() {
    let world = world_with("undo-journal-1.json", ".zyra/undo/20261225T164839.386391314Z-1/journal.json");
    world.write(world.home.join(".zyra/undo/20261225T164839.386391314Z-1/0"), "old\n");
    fs::set_permissions(world.write("sorted.txt", "a\nb\n"), fs::Permissions::from_mode(0o644)).unwrap();
    let undone = clean(world.zyra(&["undo", "-y", "--json"])).json();
    assert_eq!(undone["commands"], json!(["sort --output sorted.txt a.txt"]));
    assert_eq!(world.read("sorted.txt"), "old\n");
}

#[test]
fn undo_entry_of_format_2() {
    let world = world_with("undo-journal-2.jsonl", ".zyra/undo/20261229T120000.000000000Z-1/journal.jsonl");
    world.write(world.home.join(".zyra/undo/20261229T120000.000000000Z-1/0"), "old\n");
    fs::set_permissions(world.write("b.txt", "new\n"), fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(clean(world.zyra(&["undo", "-y", "--json"])).json()["commands"], json!(["mv a.txt b.txt"]));
    assert_eq!([world.read("a.txt"), world.read("b.txt")], ["new\n", "old\n"]);
}

#[test]
fn trust_grant() {
    let world = World::new();
    let file = world.write(".env", "ZYRA_LLM_PROVIDER=ollama\n");
    let name: String = Sha256::digest(file.to_str().unwrap()).iter().map(|byte| format!("{byte:02x}")).collect();
    world.write(world.home.join(format!(".zyra/trust/{name}.json")), text(&world, "trust-1.json"));
    assert_eq!(clean(world.zyra(&["trust", "--status", "--json"])).json()["files"][0]["trusted"], true);
}

#[test]
fn keys() {
    let world = world_with("keys-1.json", ".zyra/keys.json");
    for (key, secret) in [("openai", "not-a-real-key-0001"), ("openai/spare", "not-a-real-key-0002")] {
        assert_eq!(clean(world.zyra(&["key", "show", key, "--reveal"])).stdout.trim(), secret);
    }
}

#[test]
fn manifest_and_overlay() {
    let world = world_with("overlay-1.yaml", ".zyra/overlays/pics.yaml");
    world.write("pics.json", text(&world, "manifest-1.json"));
    world.write("cat.png", "");
    let request = "shrink cat.png to 200 wide in place";
    let plan = clean(world.zyra(&["wizard", "--manifest", "pics.json", "--json", "--prompt", request])).json();
    assert_eq!(plan["steps"][0]["line"], "pics --width 200 --in-place cat.png");
    assert_eq!(plan["steps"][0]["effect"], "destructive");
}

#[test]
fn manifest_cache() {
    let world = World::new();
    world.program("pics", r"printf 'Usage: pics [OPTION]... FILE\n\n  --height=N  pixels down\n'");
    let accepts = |line| world.zyra(&["wizard", "--tool", "pics", "--check", line]).code == 0;
    assert!(accepts("pics --height 9 cat.png"));
    let file = only_file(world.home.join(".zyra/cache/manifests"));
    let old = file.with_extension("jsonl");

    // Another release's cache is learned again, and replaced.
    std::fs::remove_file(&file).unwrap();
    world.write(&old, text(&world, "manifest-cache-1.jsonl"));
    assert!(accepts("pics --height 9 cat.png") && !accepts("pics -w 9 --in-place cat.png"));
    assert!(file.exists() && !old.exists());
}

#[test]
fn config() {
    let world = world_with("config-1.yaml", ".zyra_wizard.yaml");
    clean(world.zyra(&["memory", "status"]));
    let session = clean(world.zyra(&["crew", "spawn", "hello", "--json"])).json();
    assert_eq!([&session["provider"], &session["model"], &session["permission"]], ["mock", "sample", "deny"]);
}

#[test]
fn agent_settings() {
    let mut world = world_with("settings-1.json", ".zyra/settings.json");
    world.write("private.txt", "not for the model");
    let calls = json!({"tool_calls": [
        {"name": "bash", "arguments": {"command": "touch allowed"}},
        {"name": "read_file", "arguments": {"path": "private.txt"}},
    ]});
    let script = world.write("replies.jsonl", format!("{calls}\n{}\n", json!({"text": "Done."})));
    world.set("ZYRA_MOCK_SCRIPT", script);
    let run = clean(world.zyra(&["agent", "run", "--provider", "mock", "--output-format", "jsonl", "go"]));
    assert!(world.exists("allowed") && world.exists("hooked"), "{run}");
    assert!(run.stdout.contains("Read(private.txt) denies"), "{run}");
}

#[test]
fn mcp_servers() {
    let world = world_with("mcp-1.json", ".zyra/mcp.json");
    let listed = clean(world.zyra(&["mcp", "list", "--json"])).json();
    let stored: Value = serde_json::from_str(&text(&world, "mcp-1.json")).unwrap();
    for (name, entry) in stored["mcpServers"].as_object().unwrap() {
        let server = listed["servers"].as_array().unwrap().iter().find(|server| server["name"] == **name).unwrap();
        entry.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&server[field], value));
    }
}

#[test]
fn agent_project_and_its_registration() {
    let world = world_with("project-1.json", ".zyra/projects/sample.json");
    world.write("reports/agents.yaml", text(&world, "agents-1.yaml"));
    world.write("reports/prompt.md", "Do your part.");
    let listed = clean(world.zyra(&["agent", "list", "--json"])).json();
    assert_eq!(listed["projects"][0]["agents"], json!(["writer", "reviewer"]));
    let agents = &world.zyra(&["agent", "check", "reports", "--json"]).success().json()["agents"];
    assert_eq!((&agents[0]["skills"], &agents[0]["handoffs"]), (&json!(["safe-edit"]), &json!(["reviewer"])));
    assert_eq!(
        (&agents[0]["sandbox"], &agents[1]["tools"]),
        (&json!("bubblewrap"), &json!(["read_file", "glob", "grep"]))
    );
}

#[test]
fn agent_session() {
    let (world, id) = (World::new(), "20261225-164839-5632d0");
    world.write(format!(".zyra/sessions/{id}.jsonl"), text(&world, "agent-session-1.jsonl"));
    let listed = clean(world.zyra(&["agent", "sessions", "--json"])).json();
    assert_eq!(listed["sessions"][0]["usage"], json!({"input_tokens": 545, "output_tokens": 5}));
    clean(world.zyra(&["agent", "run", "--provider", "mock", "--resume", id, "and now?"]));
    let report = clean(world.zyra(&["agent", "inspect", id, "--json"])).stdout;
    for part in ["what is in a.txt?", r"1\tb\n2\ta", "It has two lines.", "and now?"] {
        assert!(report.contains(part), "{part}: {report}");
    }
}

#[test]
fn code_graph() {
    for (name, is_current) in [("graph-1.db", false), ("graph-2.db", true)] {
        let world = World::new();
        world.write(".zyra/graph/graph.db", fs::read(sample(name)).unwrap());
        world.write("calc.py", "def add(a, b):\n    return a + b\n\n\ndef total():\n    return add(1, 2)\n");
        let edges = || clean(world.zyra(&["graph", "export", "--format", "jsonl"])).stdout;
        let stored = edges();
        assert_eq!(rows(&stored).len(), 3);
        let references = world.zyra(&["graph", "refs", "add"]).success();
        assert!(references.stdout.contains("calc.py:6: return add(1, 2)"), "{references}");
        assert_eq!(references.stderr.is_empty(), is_current, "{references}");
        clean(world.zyra(&["graph", "learn"]));
        assert_eq!(edges(), stored);
        clean(world.zyra(&["graph", "refs", "add"]));
    }
}

#[test]
fn memory_exports() {
    for name in ["memory-export-1.jsonl", "memory-export-1.md"] {
        let world = World::new();
        clean(world.zyra(&["memory", "import", sample(name).to_str().unwrap(), "--approve"]));
        let found = clean(world.zyra(&["memory", "search", "viridis", "--json"])).json();
        let exported = &rows(&text(&world, "memory-export-1.jsonl"))[0];
        for field in ["title", "body", "kind", "scope", "tags", "evidence"] {
            assert_eq!(found["results"][0][field], exported[field], "{name}: {field}");
        }
    }
}

#[test]
fn memory_tokens() {
    let world = world_with("memory-tokens-1.json", ".zyra/memory/tokens.json");
    for role in ["reader", "writer", "admin"] {
        let token = clean(world.zyra(&["memory", "token", role])).stdout;
        assert_eq!(token.trim(), format!("zyra_sample_token_of_the_{role}"));
    }
}
