//! Loading, generating and overlaying manifests.

use serde_json::{Value, json};

use crate::support::World;

const MIXED: &str = r#"{"paint wall": {"description": null, "options": {
    "--input": "The wall", "--coats": {"type": "int", "choices": [1, 2], "required": true}}}}"#;

const SCRIPT: &str = r#"import argparse, pathlib
parser = argparse.ArgumentParser()
copy = parser.add_subparsers(required=True).add_parser("copy", aliases=["cp"], help="Copy a file")
copy.add_argument("source", type=pathlib.Path)
speed = copy.add_mutually_exclusive_group()
speed.add_argument("-f", "--fast", action="store_true")
speed.add_argument("--retries", type=int, nargs=2)
print("noise")
parser.parse_args()
open("/dev/full", "w").write("the program itself must never run")"#;

fn step(world: &World, manifest: &str, line: &str) -> Value {
    world.zyra(&["wizard", "--json", "--manifest", manifest, "--prompt", line]).json()["steps"][0].clone()
}

#[test]
fn what_a_poor_manifest_cannot_know_is_unverified_and_not_wrong() {
    let world = World::new();
    world.write("m.json", format!("\u{feff}{MIXED}"));
    let poor = step(&world, "m.json", "zyra paint wall -x --input a b --coats 2");
    assert_eq!(
        (&poor["line"], &poor["effect"]),
        (&json!("zyra paint wall -x --input a b --coats 2"), &json!("unknown"))
    );
    assert_eq!(step(&world, "m.json", "zyra paint wall --input a")["missing"], json!(["--coats"]));
}

#[test]
fn the_folder_form_brings_its_aliases() {
    let world = World::new();
    world.write("m/paint.json", MIXED);
    world.write(
        "m/zyra_capabilities_index.json",
        r#"{"domains": {"paint": {"file": "paint.json", "aliases": ["coat"]}}}"#,
    );
    assert_eq!(step(&world, "m", "zyra coat wall --coats 1")["line"], "zyra coat wall --coats 1");
}

#[test]
fn a_broken_or_newer_manifest_names_its_fault() {
    let world = World::new();
    for (text, fault) in
        [("{\n\"a\": {\"options\": 3}}", "line 2"), (r#"{"": {"format_version": 9}}"#, "format version 9")]
    {
        world.write("m.json", text);
        let run = world.zyra(&["wizard", "--manifest", "m.json", "--prompt", "a"]);
        assert!(run.code == 2 && run.stderr.contains("m.json") && run.stderr.contains(fault), "{run}");
    }
}

#[test]
fn generation_deletes_nothing_and_check_notices_a_stale_file() {
    let world = World::new();
    world.write("out/mine.json", "{}");
    world.zyra(&["generate-manifest", "-o", "out"]).success();
    world.zyra(&["generate-manifest", "-o", "out", "--check"]).success();
    assert_eq!(world.read("out/mine.json"), "{}");
    for form in ["out", "out/zyra_capabilities.json"] {
        assert_eq!(step(&world, form, "zyra import ftp h/d --sync-dir d")["effect"], "destructive");
    }
    world.write("out/run.json", "{}");
    assert_eq!(world.zyra(&["generate-manifest", "-o", "out", "--check"]).code, 1);
    assert_eq!(world.read("out/run.json"), "{}");
}

#[test]
fn a_projects_overlay_counts_only_once_it_is_trusted() {
    let world = World::new();
    world.write(".zyra/overlays/zyra.yaml", "commands:\r\n  disseminate local: { effects: [destructive] }\r\n");
    let effect =
        || world.zyra(&["wizard", "--json", "--prompt", "copy a.csv to b.csv"]).json()["steps"][0]["effect"].clone();
    assert_eq!(effect(), "writes");
    world.zyra(&["trust"]).success();
    assert_eq!(effect(), "destructive");
}

#[test]
#[ignore = "needs Python"]
fn any_argparse_program_is_asked_without_running_it() {
    let world = World::new();
    world.write("tool.py", SCRIPT);
    world.write("tool.yaml", "commands: {copy: {effects: [writes]}}");
    world.zyra(&["generate-manifest", "--argparse", "tool.py", "--overlay", "tool.yaml", "-o", "tool.json"]).success();
    let copy = &serde_json::from_str::<Value>(&world.read("tool.json")).unwrap()["copy"];
    assert_eq!((&copy["aliases"], &copy["effects"]), (&json!(["cp"]), &json!(["writes"])));
    assert_eq!(
        (&copy["options"]["--fast"]["aliases"], &copy["options"]["--retries"]["nargs"]),
        (&json!(["-f"]), &json!(2))
    );
    assert_eq!(copy["exclusive"], json!([{ "arguments": ["--fast", "--retries"] }]));
}
