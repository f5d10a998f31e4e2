//! `zyra undo` and `zyra redo` after real programs.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Run, World};

/// Runs `line` as a model's plan.
fn plan(world: &mut World, line: &str, flags: &[&str]) -> Run {
    let script = world.write("../reply.jsonl", json!({"text": format!("```\n{line}\n```")}).to_string());
    world.set("ZYRA_MOCK_SCRIPT", script);
    world.zyra(&[&["ask", "--provider", "mock", "--prompt", line], flags].concat())
}

fn run(world: &mut World, line: &str) -> Run {
    plan(world, line, &["-y", "--allow-destructive"]).success()
}

#[test]
fn a_rename_is_undone_and_redone() {
    let mut world = World::new();
    world.write("a.txt", "only");
    assert_eq!(plan(&mut world, "mv a.txt b.txt", &["--json", "--dry-run"]).json()["steps"][0]["undoable"], true);
    run(&mut world, "mv a.txt b.txt");
    assert!(world.zyra(&["undo", "-y"]).success().stdout.ends_with("move    b.txt to a.txt\n"));
    assert!(world.read("a.txt") == "only" && !world.exists("b.txt"));
    assert_eq!(world.zyra(&["redo", "-y", "--json"]).success().json()["done"], true);
    assert!(world.read("b.txt") == "only" && !world.exists("a.txt"));
    assert!(world.zyra(&["redo", "-y"]).stderr.contains("nothing to redo"));
}

#[test]
fn a_deletion_says_that_its_space_is_held_until_it_is_purged() {
    let mut world = World::new();
    world.write("d/a", "x".repeat(2048));
    assert!(run(&mut world, "rm -r d").stderr.contains("2.0 KiB is still held for undo; `zyra undo --purge`"));
    assert_eq!(world.zyra(&["undo", "--purge"]).code, 2);
    assert_eq!(
        world.zyra(&["undo", "--purge", "-y", "--json"]).json(),
        json!({"runs": 1, "bytes": 2048, "done": true})
    );
    assert!(world.zyra(&["undo", "-y"]).stderr.contains("nothing to undo"));
}

#[test]
fn a_step_that_could_lose_a_file_is_named_and_held_back() {
    let mut world = World::new();
    world.write("a", "small");
    fs::File::create(world.work.join("huge")).unwrap().set_len(21 << 30).unwrap();
    let step = &plan(&mut world, "cp a huge", &["--json", "--dry-run"]).json()["steps"][0];
    assert_eq!(step["undoable"], false);
    let held = plan(&mut world, "cp a huge", &["-y"]);
    assert!(
        held.stderr.contains("cannot be undone: changes to huge: copies would pass the limit of 20.0 GiB"),
        "{held}"
    );
    assert!(held.code == 1 && held.stderr.contains("could lose what undo cannot bring back"), "{held}");
    run(&mut world, "cp a huge");
    assert!(world.zyra(&["undo", "-y"]).stdout.contains("huge: no copy was kept"));
}

#[test]
fn what_reaches_another_machine_is_not_undoable() {
    let mut world = World::new();
    for (line, is_undoable) in
        [("git push", false), ("curl -X DELETE http://127.0.0.1:9/a", false), ("curl -O http://127.0.0.1:9/a", true)]
    {
        assert_eq!(
            plan(&mut world, line, &["--json", "--dry-run"]).json()["steps"][0]["undoable"],
            is_undoable,
            "{line}"
        );
    }
}

#[test]
fn a_copy_that_fails_part_way_stops_the_step() {
    let mut world = World::new();
    world.write("a", "small");
    world.write("b", "x".repeat(1 << 20));
    plan(&mut world, "cp a b", &["--dry-run"]).success();
    // A limit on the size of files stands in for a disk that fills.
    let script = "trap '' XFSZ; ulimit -f 400; exec \"$0\" ask --provider mock --prompt 'cp a b' -y";
    let output = world.command("sh").args(["-c", script, crate::support::ZYRA]).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && errors.contains("no copy could be kept"), "{errors}");
    assert_eq!(world.read("b").len(), 1 << 20);
}

#[test]
fn after_a_copy_that_fails_a_person_decides() {
    for (flag, answer, length) in [("--no-edit", "n", 1 << 20), ("--no-edit", "y", 5), ("-y", "y", 5)] {
        let mut world = World::new();
        world.write("a", "small");
        world.write("b", "x".repeat(1 << 20));
        plan(&mut world, "cp a b", &["--dry-run"]).success();
        let script = "trap '' XFSZ; ulimit -f 400; exec \"$0\" ask --provider mock --prompt 'cp a b' $1";
        let mut shell = world.command("sh");
        shell.args(["-c", script, crate::support::ZYRA, flag]);
        let mut session = rexpect::session::spawn_command(shell, Some(60_000)).unwrap();
        if flag != "-y" {
            session.exp_string("[y/N]: ").unwrap();
            session.send_line("y").unwrap();
        }
        session.exp_string("no copy could be kept").unwrap();
        session.exp_string("without undo? [y/N]: ").unwrap();
        session.send_line(answer).unwrap();
        session.exp_eof().unwrap();
        assert_eq!(world.read("b").len(), length, "{flag} {answer}");
    }
}

#[test]
fn a_program_with_no_overlay_is_undone() {
    let mut world = World::new();
    let help =
        "[ \"$1\" = --help ] && { printf 'Usage: tidy [OPTION]... FILE\\n\\n  -q, --quiet  say nothing\\n'; exit; }";
    world.program("tidy", &format!("{help}\necho new > \"$1\"; echo more >> log; rm d/gone; mv d e"));
    ["../far", "log", "d/gone", "d/kept"].iter().for_each(|name| drop(world.write(name, "old")));
    run(&mut world, "tidy ../far");
    world.zyra(&["undo", "-y"]).success();
    assert_eq!(["../far", "log", "d/gone", "d/kept"].map(|name| world.read(name)), ["old"; 4]);
    assert!(!world.exists("e"));
}

#[test]
fn undos_at_once_take_the_run_back_once() {
    let mut world = World::new();
    world.write("a", "1");
    world.write("b", "2");
    run(&mut world, "mv a t\nmv b a\nmv t b");
    let start = |()| world.detached(&["undo", "-y"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let successes = [(); 4].map(start).map(|mut child| child.wait().unwrap().success());
    assert_eq!(successes.iter().filter(|&&is_success| is_success).count(), 1);
    assert_eq!([world.read("a"), world.read("b")], ["1", "2"]);
    assert_eq!(fs::read_dir(&world.work).unwrap().count(), 2);
}
