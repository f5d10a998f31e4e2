//! What is kept, what is not, and for how long.

use super::*;

#[test]
fn a_move_needs_no_copy() {
    let scene = Scene::apart("mkdir d; echo content > d/a");
    scene.run("mv d e");
    scene.turn(Undo);
    assert!(!scene.holds("content\\n"));
    assert_eq!(scene.shell("cat d/a"), "content\n");
}

#[test]
fn what_did_not_change_is_not_held() {
    let scene = Scene::with("echo private > .env; echo old > a");
    scene.run("sh -c 'echo new > a'");
    assert!(scene.holds("old") && !scene.holds("private"));
}

#[test]
fn what_is_past_a_limit_is_said_first_and_what_is_left_of_it_stays() {
    let mut scene = Scene::with("seq 100 > big; mkdir d; touch d/1 d/2 d/3");
    scene.store.limits = Limits { store_bytes: 100, guessed_entries: 2, ..LIMITS };
    assert_eq!(scene.store.losses(&scene.line("gzip big")), ["changes to big: copies would pass the limit of 100 B"]);
    assert_eq!(scene.store.losses(&scene.line("make"))[0], "changes in this folder: it holds more than 2 files");
    assert_eq!(scene.run("gzip big").len(), 1);
    assert_eq!(scene.turn(Undo), ["NotKept big", "OnlyCopy big.gz"]);
}

#[test]
fn a_home_folder_is_not_copied_on_a_guess() {
    let mut scene = Scene::with("mkdir docs; echo diary > docs/a; echo letter > b; echo old > named");
    scene.store = scene.store.clone().with_home(&scene.work);
    let mut recording = scene.store.begin(&scene.work);
    let losses = scene.start(&mut recording, "sh -c 'echo new > $0; echo new > made' named");
    assert!(losses[0].contains("home folder") && !scene.holds("diary") && !scene.holds("letter"), "{losses:?}");
    recording.finish().unwrap();
    assert_eq!(scene.turn(Undo), ["Remove made", "Restore named"]);
}

#[test]
fn a_copy_that_fails_stops_the_line() {
    let scene = Scene::with("echo old > a");
    fs::write(&scene.store.root, "no folder").unwrap();
    assert!(scene.store.begin(&scene.work).keep(["a"]).unwrap_err().to_string().contains("no copy could be kept"));
    scene.store.begin(&scene.work).keep(["new"]).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_kept_of_what_is_shredded() {
    for destroy in ["shred -u b", "shred b", "find . -name b -exec shred -u {} +"] {
        let scene = Scene::with("echo hush1 > a");
        scene.run("sed -i s/1/2/ a");
        scene.run("mv a b");
        let mut recording = scene.store.begin(&scene.work);
        let losses = scene.start(&mut recording, &format!("sh -c true && {destroy}"));
        assert!(losses[0].contains("`shred` destroys") && !scene.holds("hush2"), "{destroy}");
        recording.finish().unwrap();
        assert!(!scene.holds("hush"), "{destroy}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_shredded_is_not_kept_under_another_name() {
    for (earlier, is_undone) in
        [("cp d/s t", true), ("cp -r d e", true), ("sort -o t d/s other", true), ("rm twin", false)]
    {
        let scene = Scene::with("mkdir d; echo hush > d/s; echo kept > other; echo hush > twin; echo kept > gone");
        scene.run("rm gone");
        scene.run(earlier);
        if is_undone {
            let entry = scene.last(Undo).unwrap();
            let changes = entry.changes();
            entry.apply(&changes).unwrap();
        }
        assert!(scene.holds("hush"), "{earlier}");
        scene.run("shred -u d/s");
        assert!(!scene.holds("hush") && scene.holds("kept"), "{earlier}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_copy_of_an_older_version_outlasts_a_shredding() {
    for order in [["cp s t", "rm t", "sed -i s/1/9/ s"], ["cp s t", "sed -i s/1/9/ s", "rm t"]] {
        let scene = Scene::with("echo hush1 > s");
        order.iter().for_each(|commands| drop(scene.run(commands)));
        scene.run("shred -u s");
        assert!(!scene.holds("hush"), "{order:?}");
    }
}

#[test]
fn old_runs_are_pruned_by_number_size_and_age() {
    let cases = [(Limits { runs: 2, ..LIMITS }, 2), (Limits { store_bytes: 5, ..LIMITS }, 1), (LIMITS, 3)];
    for (limits, expected) in cases {
        let mut scene = Scene::with("echo was > a; cp a b; cp a c");
        scene.store.limits = limits;
        let ancient = scene.store.root.join("19990101T000000.0Z-1");
        fs::create_dir_all(&ancient).unwrap();
        fs::File::open(ancient).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        ["rm a", "rm b", "rm c"].iter().for_each(|commands| drop(scene.run(commands)));
        assert_eq!(scene.store.usage().unwrap(), Usage { runs: expected, bytes: 4 * expected as u64 });
        assert_eq!(scene.turn(Undo), ["Restore c"]);
        assert_eq!(scene.store.purge().unwrap().runs, expected);
        assert!(!scene.holds("was") && scene.last(Redo).is_none());
    }
}

#[test]
fn a_cache_is_either_kept_or_named_as_not_kept() {
    let mut scene = Scene::with("mkdir cache; touch cache/CACHEDIR.TAG; echo 1 > cache/a");
    let before = scene.tree();
    scene.run("sh -c 'rm -r cache'");
    scene.turn(Undo);
    assert_eq!(scene.tree(), before);

    scene.store.limits = Limits { precaution_entries: 1, ..LIMITS };
    let obstacles = |text: &str| -> Vec<_> {
        let reach = reach::Reach::of(&scene.line(text));
        survey::Survey::of(&reach, &scene.store).obstacles.into_iter().map(|it| it.what).collect()
    };
    assert_eq!(obstacles("make clean"), ["changes in cache: it is marked as a cache, and is too large to copy"]);
    assert_eq!([obstacles("rm -r cache"), obstacles("tidy cache")].concat(), [""; 0]);
}
