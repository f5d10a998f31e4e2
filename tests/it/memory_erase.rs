//! `zyra memory erase`, down to the bytes of the stores' files.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::live::cluster::Cluster;
use crate::memory::memory;
use crate::memory_server::{Served, token};
use crate::support::World;

/// It is its own stem, so the index holds it too.
const WORD: &str = "zq7xk9vw";

fn files_holding_it(folder: &Path) -> Vec<PathBuf> {
    let word = regex::bytes::Regex::new(WORD).unwrap();
    let files = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    let files = files.map(ignore::DirEntry::into_path).filter(|path| path.is_file());
    files.filter(|path| fs::read(path).is_ok_and(|bytes| word.is_match(&bytes))).collect()
}

/// A record with a long history among others, whose id it returns.
fn fill(world: &World) -> String {
    let others: String =
        (0..50).map(|number| format!("{}\n", json!({"body": format!("Buoy {number} drifts")}))).collect();
    world.write("others.jsonl", others);
    let proposed =
        memory(world, &["add", &format!("The buoy's keeper is {WORD}"), "--propose", "--idempotency-key", "k"]);
    let id = memory(world, &["accept", proposed["id"].as_str().unwrap()])["id"].as_str().unwrap().to_owned();
    memory(world, &["import", "others.jsonl", "--approve"]);
    memory(world, &["edit", &id, "--body", &format!("{WORD} keeps a buoy. ").repeat(2_000), "--tag", WORD]);
    memory(world, &["edit", &id, "--title", &format!("On {WORD}")]);
    id
}

#[test]
fn no_byte_is_left_in_sqlite_while_a_server_has_it_open() {
    let world = World::new();
    let served = Served::start(&world);
    let id = fill(&world);
    assert!(!files_holding_it(&world.home).is_empty());
    let erased = memory(&world, &["erase", &id[..6], "-y"]);
    assert_eq!([&erased["revisions"], &erased["remnants"], &erased["copies"]], [&json!(3), &json!([]), &json!([])]);
    assert_eq!(files_holding_it(&world.home), [""; 0].map(PathBuf::from));
    let found = served.ask(&token(&world, "reader"), "GET /api/search?query=buoy&limit=99", &json!({})).1;
    assert_eq!(found["results"].as_array().unwrap().len(), 50);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_byte_is_left_in_postgres_and_a_role_that_cannot_clear_the_log_is_told() {
    let (cluster, mut world) = (Cluster::start(), World::new());
    let id = fill(&world);
    world.set("ZYRA_DATABASE_URL", cluster.url());
    memory(&world, &["migrate", "--to", "postgres"]);
    memory(&world, &["edit", &id, "--body", WORD]);
    cluster.sql("team", "ANALYZE; CHECKPOINT");
    assert!(!files_holding_it(&cluster.data().join("base")).is_empty());

    let erased = memory(&world, &["erase", &id, "-y"]);
    assert!(erased["remnants"][0]["place"].as_str().unwrap().contains("write-ahead log"), "{erased}");
    assert_eq!([&erased["copies"][0]["kind"], &erased["copies"][0]["checked"]], [&json!("store"), &json!(true)]);
    cluster.sql("team", "CHECKPOINT");
    assert!(files_holding_it(&cluster.data().join("base")).is_empty());
    assert!(!files_holding_it(&cluster.data().join("pg_wal")).is_empty());

    cluster.sql("team", "ALTER ROLE team SUPERUSER");
    assert_eq!(memory(&world, &["erase", &id])["remnants"], json!([]));
    assert_eq!(files_holding_it(&cluster.data()), [""; 0].map(PathBuf::from));
    assert_eq!(memory(&world, &["search", "buoy", "--limit", "99"])["results"].as_array().unwrap().len(), 50);
}

#[test]
fn it_names_the_backups_and_exports_that_hold_the_record() {
    let world = World::new();
    memory(&world, &["add", "Tides are in metres"]);
    memory(&world, &["backup", "before.db"]);
    let id = fill(&world);
    memory(&world, &["backup", "after.db"]);
    memory(&world, &["backup", "moved.db"]);
    memory(&world, &["export", "-o", "all.jsonl"]);
    memory(&world, &["export", "-o", "notes", "--format", "markdown"]);
    memory(&world, &["export", "-o", "none.jsonl", "--scope", "organization"]);
    let moved = world.write("moved.db.note", "").with_extension("");
    fs::rename(&moved, moved.with_file_name("memory-20260101-120000.db")).unwrap();

    let said = world.zyra(&["memory", "erase", &id, "--yes"]).success().stdout;
    let names = ["after.db of", "all.jsonl of", "notes of", "memory-20260101-120000.db of", "moved.db of", "perhaps"];
    assert!(names.iter().all(|name| said.contains(name)) && said.lines().count() == 6, "{said}");
    assert!(!said.contains(WORD), "{said}");
    memory(&world, &["backup", "since.db"]);
    assert_eq!(memory(&world, &["erase", &id])["copies"].as_array().unwrap().len(), 5);
}

#[test]
fn a_copy_in_another_letter_case_is_named_and_no_cached_view_is_left() {
    let world = World::new();
    let id = memory(&world, &["add", "The keeper is away today."])["id"].as_str().unwrap().to_owned();
    let copy = memory(&world, &["add", "--scope", "department:buoys", "the Keeper is\n  away today"]);
    let cached = world.home.join(".zyra/cache/views/of-a-removed-view");
    world.write(cached.join("objects"), "The keeper is away today.");
    let erased = memory(&world, &["erase", &id, "-y"]);
    assert!(erased["quoted_by"].as_array().unwrap().contains(&copy["id"]) && !cached.exists(), "{erased}");
}

#[test]
fn only_a_yes_erases() {
    let world = World::new();
    let id = memory(&world, &["add", "Tides are in metres"])["id"].as_str().unwrap().to_owned();
    let unasked = world.zyra_with_input(&["memory", "erase", &id], "y\n");
    assert!(unasked.code == 2 && unasked.stderr.contains("-y"), "{unasked}");
    for (answer, said, left) in [("", "nothing was erased", 1), ("y", "Erased", 0)] {
        let mut terminal = world.terminal(&["memory", "erase", &id]);
        terminal.exp_string("(Tides are in metres) with 1 revision for good?").unwrap();
        terminal.send_line(answer).unwrap();
        terminal.exp_string(said).unwrap();
        assert_eq!(memory(&world, &["status"])["approved"], left);
    }
    assert!(world.zyra(&["memory", "erase", "m-0000", "-y"]).stderr.contains("there is no record"));
}

#[test]
fn a_retry_after_an_erasure_says_that_nothing_is_stored() {
    let (world, add) = (World::new(), ["memory", "add", "The buoy drifts", "--idempotency-key", "k"]);
    let id = memory(&world, &add[1..])["id"].as_str().unwrap().to_owned();
    assert!(world.zyra(&add).success().stdout.contains("Remembered"));
    memory(&world, &["erase", &id, "-y"]);
    let retry = world.zyra(&add).to_string();
    assert!(retry.contains("has been erased") && !retry.contains("Remembered"), "{retry}");
}
