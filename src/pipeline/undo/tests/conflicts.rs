//! What undo leaves alone, and runs that overlap or are killed.

use super::*;

#[test]
fn a_folder_keeps_what_came_later() {
    let scene = Scene::with("echo a > a");
    scene.run("mkdir d && cp a d");
    scene.shell("echo mine > d/mine");
    assert_eq!(scene.turn(Undo), ["Remove d/a"]);
    assert_eq!(scene.shell("ls d"), "mine\n");
}

#[test]
fn a_file_changed_since_is_left_until_it_is_moved_away() {
    let scene = Scene::with("echo old > a; echo new > n");
    scene.run("cp n a && cp n b && cp n c");
    scene.shell("echo own > a; echo own > b");
    assert_eq!(scene.turn(Undo), ["ChangedSince a", "ChangedSince b", "Remove c"]);
    scene.shell("mv a mine");
    assert_eq!(scene.turn(Undo), ["Restore a", "ChangedSince b"]);
    assert_eq!(scene.shell("cat a b mine"), "old\nown\nown\n");
}

#[test]
fn the_only_copy_in_sight_is_never_taken_away() {
    for (commands, meanwhile, expected) in [
        ("mv a b", "echo own > a", ["ChangedSince a", "Tied b"]),
        ("mv a b", "echo own >> b", ["Tied a", "ChangedSince b"]),
        ("gzip a", "echo own > a", ["ChangedSince a", "OnlyCopy a.gz"]),
    ] {
        let scene = Scene::with("echo first > a");
        scene.run(commands);
        scene.shell(meanwhile);
        let tree = scene.tree();
        assert_eq!(scene.turn(Undo), expected);
        assert_eq!(scene.tree(), tree);
    }
}

#[test]
fn a_file_from_an_unwatched_place_stays() {
    let scene = Scene::with("echo only > ../far; echo 'mv ../far near' > task; sleep 0.02");
    scene.run("sh task");
    // Without times of birth it cannot be told from a new file, and is kept for redo.
    if scene.work.metadata().unwrap().created().is_ok() {
        assert_eq!(scene.turn(Undo), ["OnlyCopy near"]);
    }
}

#[test]
fn what_others_change_beside_a_told_step_is_not_its_work() {
    let scene = Scene::with("echo a > a; echo old > notes");
    let mut recording = scene.store.begin(&scene.work);
    scene.start(&mut recording, "cp a b");
    scene.shell("echo mine > notes; echo mine > more");
    recording.finish().unwrap();
    assert_eq!(scene.turn(Undo), ["Remove b"]);
}

#[test]
fn an_edit_between_two_lines_is_not_lost() {
    let scene = Scene::with("echo 0 > a; echo 11 > one; echo 222 > two");
    let mut recording = scene.store.begin(&scene.work);
    scene.start(&mut recording, "cp one a");
    recording.line_ended().unwrap();
    scene.shell("echo mine > a");
    scene.start(&mut recording, "cp two a");
    recording.finish().unwrap();
    scene.turn(Undo);
    assert_eq!(scene.shell("cat a; rm a"), "mine\n");
    scene.turn(Undo);
    assert_eq!(scene.shell("cat a"), "0\n");
}

#[test]
fn a_change_between_the_question_and_the_answer_is_noticed() {
    let scene = Scene::with("echo new > n");
    scene.run("cp n a");
    let entry = scene.last(Undo).unwrap();
    let agreed = entry.changes();
    scene.shell("echo own > a");
    assert_eq!(entry.apply(&agreed).unwrap()[0].verdict(), Verdict::ChangedSince);
    assert_eq!(scene.shell("cat a"), "own\n");
}

#[test]
fn of_two_undos_at_once_one_does_nothing() {
    let scene = Scene::with("echo 1 > a; echo 22 > b");
    scene.run("mv a t && mv b a && mv t b");
    let [first, second] = [(); 2].map(|()| scene.last(Undo).unwrap());
    let agreed = first.changes();
    first.apply(&agreed).unwrap();
    assert!(second.apply(&agreed).unwrap_err().to_string().contains("another process"));
    assert_eq!(scene.shell("cat a b"), "1\n22\n");
}

#[test]
fn a_run_that_goes_on_is_neither_undone_nor_purged() {
    let scene = Scene::with("echo 1 > a");
    let mut recording = scene.store.begin(&scene.work);
    scene.start(&mut recording, "rm a");
    assert!(scene.last(Undo).unwrap().apply(&[]).unwrap_err().to_string().contains("has not ended"));
    assert_eq!(scene.store.purge().unwrap().runs, 0);
    recording.finish().unwrap();
    assert_eq!(scene.turn(Undo), ["Restore a"]);
}

#[test]
fn a_run_that_was_killed_gives_back_what_is_gone_and_overwrites_nothing() {
    let scene = Scene::with("echo old > a; echo b > b; echo c > c");
    scene.start(&mut scene.store.begin(&scene.work), "sh -c 'echo half > a; rm b; mv c d'");
    scene.store.recover().unwrap();
    assert_eq!(scene.turn(Undo), ["Unfinished a", "Restore b", "Restore c", "Remove d"]);
    scene.shell("mv a half");
    assert_eq!(scene.turn(Undo), ["Restore a"]);
    assert_eq!(scene.shell("cat a b c"), "old\nb\nc\n");
}

#[test]
fn a_folder_that_became_a_link_is_not_followed() {
    let scene = Scene::with("mkdir d; echo a > a");
    scene.run("cp a d");
    scene.shell("mv d moved; ln -s moved d");
    assert_eq!(scene.turn(Undo), ["ChangedSince d/a"]);
}

#[test]
fn runs_follow_a_working_folder_that_is_renamed() {
    let mut scene = Scene::with("echo one > a; echo two > b");
    scene.run("mv a c && rm b");
    let renamed = scene.work.with_file_name("renamed");
    fs::rename(&scene.work, &renamed).unwrap();
    scene.work = renamed;
    if journal::lasting_identity(&scene.work).is_none() {
        return assert!(scene.last(Undo).is_none());
    }
    assert_eq!(scene.turn(Undo), ["Restore a", "Restore b", "Remove c"]);
    assert_eq!(scene.shell("cat *; ls .."), "one\ntwo\nrenamed\n");
    scene.turn(Redo);
    assert_eq!(scene.shell("ls"), "c\n");
}

#[test]
fn a_folder_does_not_come_back_empty() {
    let scene = Scene::with("mkdir m; echo one > m/f");
    scene.run("mv m n");
    scene.shell("echo more >> n/f");
    scene.turn(Undo);
    assert_eq!(scene.shell("ls"), "n\n");
}

#[test]
fn what_a_script_names_outside_the_folder_comes_back() {
    let scene = Scene::with("mkdir ../o; echo far > ../o/x; printf 'D=../o\\nrm $D/x' > tidy.sh");
    let before = scene.tree();
    scene.run("sh tidy.sh");
    assert_eq!(scene.turn(Undo).len(), 1);
    assert!(scene.tree() == before);
}
