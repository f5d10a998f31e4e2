//! Large manifests and recipe files of the user's, which are parsed once and then read packed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::World;

const PADDING: usize = 40_000;

/// Each version has the same size and the same time of modification, as some installers leave it.
fn write_settled(world: &World, path: impl AsRef<Path>, text: String) {
    let file = File::options().write(true).open(world.write(path, text)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000)).unwrap();
}

fn only_copy(world: &World) -> PathBuf {
    let copies: Vec<_> = fs::read_dir(world.home.join(".zyra/cache/compiled")).unwrap().collect();
    assert_eq!(copies.len(), 1);
    copies[0].as_ref().unwrap().path()
}

#[test]
fn a_packed_manifest_follows_its_file_and_survives_damage() {
    let world = World::new();
    let write = |flag: &str| {
        let root = json!({"program": "kiln", "format_version": 1, "options": {flag: {}}, "doc": " ".repeat(PADDING)});
        write_settled(&world, "kiln.json", json!({ "": root }).to_string());
    };
    let accepts = |line| world.zyra(&["wizard", "--manifest", "kiln.json", "--check", line]).code == 0;
    write("--heat");
    assert!(accepts("kiln --heat 1"));
    let made = only_copy(&world).metadata().unwrap().modified().unwrap();
    assert!(accepts("kiln --heat 1") && !accepts("kiln --cool 1"));
    assert_eq!(only_copy(&world).metadata().unwrap().modified().unwrap(), made);

    write("--cool");
    assert!(accepts("kiln --cool 1") && !accepts("kiln --heat 1"));
    let whole = fs::read(only_copy(&world)).unwrap();
    fs::write(only_copy(&world), &whole[..whole.len() - 9]).unwrap();
    assert!(accepts("kiln --cool 1"));
    assert_eq!(fs::read(only_copy(&world)).unwrap(), whole);
}

#[test]
fn packed_recipes_follow_their_file_and_keep_the_shipped_ones() {
    let world = World::new();
    world.write("a.txt", "one\n");
    let plan = |request| world.zyra(&["ask", "--json", request]).json()["steps"][0]["line"].clone();
    for word in ["one", "two"] {
        let recipe = format!(
            "recipe kiln: Fire the kiln\n  is nothing -> text, reads\n  says fire the kiln\n  run echo {word}\n"
        );
        write_settled(&world, world.home.join(".zyra/recipes/kiln.recipes"), recipe + &"\n".repeat(PADDING));
        for _ in 0..2 {
            assert_eq!(plan("fire the kiln"), format!("echo {word}"));
        }
    }
    assert!(only_copy(&world).is_file());
    assert_eq!(plan("count the lines of a.txt"), "wc -l a.txt");
}
