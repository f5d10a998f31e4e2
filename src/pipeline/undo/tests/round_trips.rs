//! Undo gives the tree as it was, and redo as it became.

use super::*;

const COMMANDS: &[&str] = &[
    "mv a n",
    "mv a b",
    "mv -b a b",
    "mv a b d",
    "mv d empty",
    "mv -T d empty",
    "mv d ../out",
    "cp a n && rm a",
    "mv a t && mv b a && mv t b",
    "mv a t && mkdir a && mv t a/a",
    "mv a n && sed -i s/one/1/ n && gzip n",
    "mv d n && ln -s n d",
    "tar --remove-files -czf n.tgz d a",
    "rm a",
    "rm -r d shortcut",
    "rm -r d && cp a d",
    "sed -i.bak s/o/0/ a b",
    "sed -n 'w b' a",
    "find . -name '*.tmp' -delete",
    "find d -fprintf b %p",
    "find d -type f -exec gzip {} +",
    "chmod -R go= d",
    "touch a new",
    "gunzip z.gz",
    "tar xf t.tar",
    "split -l 10000 d/big",
    "tee -a a new",
    "dd if=b of=d/big conv=notrunc",
    "cp a link",
    "cp -r d/. empty",
    "cp -p b a",
    "ln -sfn empty shortcut",
    "ln a hard",
    "mkdir -p n/e/w",
    "truncate -s 1 d/big",
    "sh -c 'echo y >> link; rm b; mv d n; echo z >> n/big; mkdir b'",
    "sh -c 'echo y > $0' ../out/far",
];

// The commands use options that only the GNU programs have.
#[cfg(target_os = "linux")]
#[test]
fn undo_gives_the_tree_as_it_was_and_redo_as_it_became() {
    for commands in COMMANDS {
        for scene in [Scene::with(FILES), Scene::apart(FILES)] {
            let before = scene.tree();
            assert_eq!(scene.run(commands), [""; 0], "{commands}");
            let after = scene.tree();
            for (direction, expected) in [(Undo, &before), (Redo, &after), (Undo, &before)] {
                let changes = scene.turn(direction);
                assert!(scene.tree() == *expected, "{direction:?} of {commands}: {changes:?}");
                assert_eq!(scene.shell("find .. -type f -links +1 ! -name a ! -name hard"), "", "{commands}");
            }
            assert!(scene.last(Undo).is_none(), "{commands}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_undo_that_is_killed_at_any_step_is_finished_by_the_next() {
    let commands = "mv a t && mv b a && mv t b && rm -r d && cp a d && sed -i s/old/new/ xaa && mkdir n && cp a n";
    for steps in 0..32 {
        let scene = if steps % 2 == 0 { Scene::with(FILES) } else { Scene::apart(FILES) };
        let before = scene.tree();
        scene.run(commands);
        let after = scene.tree();
        for (direction, expected) in [(Undo, &before), (Redo, &after)] {
            scene.last(direction).unwrap().apply_partly(steps);
            scene.store.recover().unwrap().into_iter().for_each(|resumed| resumed.outcome.unwrap());
            assert!(scene.tree() == *expected, "{direction:?} killed after {steps} steps");
        }
    }
}

#[test]
fn runs_are_undone_latest_first_and_redone_in_order() {
    let scene = Scene::with("echo 0 > a; echo 11 > one; echo 222 > two");
    ["cp one a", "cp two a", "cat a"].iter().for_each(|commands| drop(scene.run(commands)));
    for (direction, expected) in [(Undo, "11\n"), (Undo, "0\n"), (Redo, "11\n"), (Redo, "222\n"), (Undo, "11\n")] {
        assert_eq!(scene.turn(direction), ["Restore a"]);
        assert_eq!(scene.shell("cat a"), expected);
    }
}

#[test]
fn a_write_through_a_link_that_the_run_made_comes_back() {
    let scene = Scene::with("mkdir ../out; echo old > ../out/a; echo mine > b; echo newer > n");
    scene.run("ln -f ../out/a b && cp n b");
    while scene.last(Undo).is_some() {
        scene.turn(Undo);
    }
    assert_eq!(scene.shell("cat ../out/a b"), "old\nmine\n");
}

#[test]
fn folders_that_a_run_closes_are_looked_into() {
    let scene = Scene::with("mkdir -p d/e; echo a > d/e/a");
    let before = scene.tree();
    scene.run("sh -c 'mkdir n; cp d/e/a n; echo more >> d/e/a; chmod 600 d/e/a d/e d n'");
    scene.turn(Undo);
    assert_eq!(scene.tree(), before);
}

#[test]
fn a_file_with_two_names_is_written_back_under_both() {
    let scene = Scene::with("echo old > a; ln a twin; echo newer > n");
    scene.run("cp n a");
    scene.turn(Undo);
    assert_eq!(scene.shell("cat twin"), "old\n");
    scene.turn(Redo);
    assert_eq!(scene.shell("cat twin"), "newer\n");
    scene.run("rm a");
    scene.shell("echo later > twin");
    scene.turn(Undo);
    assert_eq!(scene.shell("cat a"), "newer\n");
}

#[test]
fn a_file_that_has_lost_its_other_name_is_not_written_into() {
    let scene = Scene::with("echo old > a; ln a twin; echo newer > n");
    scene.run("cp n a && rm twin");
    for (direction, expected) in [(Undo, "old\n"), (Redo, "newer\n"), (Undo, "old\n")] {
        scene.turn(direction);
        assert_eq!(scene.shell("cat a"), expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn extended_attributes_come_back() {
    let scene = Scene::with("echo old > a; echo new > n");
    let file = scene.work.join("a");
    if rustix::fs::setxattr(&file, "user.note", b"kept", rustix::fs::XattrFlags::empty()).is_ok() {
        scene.run("cp n a");
        scene.turn(Undo);
        assert_eq!(rustix::fs::getxattr(&file, "user.note", &mut [0u8; 8]), Ok(4));
    }
}

#[test]
fn a_move_in_a_journal_of_format_1_loses_nothing() {
    for (commands, expected) in [(r#""mv a b""#, "a\n"), (r#""cp a b","rm a""#, "b\n")] {
        let scene = Scene::with("echo only > b; chmod 644 b");
        let (folder, run) = (scene.work.display(), scene.store.root.join("20261225T164839.386391314Z-1"));
        let digest = crate::sys::files::digest("only\n");
        let after =
            format!(r#"{{"is":"file","bytes":5,"modified":{{"secs":9,"nanos":0}},"mode":420,"sha256":"{digest}"}}"#);
        let journal = format!(
            r#"{{"format_version":1,"ts":"2026-12-25T16:48:39Z","folder":"{folder}","commands":[{commands}],
            "caveats":["whatever `mv` changed without declaring it as an output"],
            "paths":{{"{folder}/b":{{"before":{{"is":"absent"}},"after":{after},"copy":null}}}}}}"#
        );
        fs::create_dir_all(&run).unwrap();
        fs::write(run.join("journal.json"), journal).unwrap();
        scene.turn(Undo);
        assert_eq!(scene.shell("ls; cat *"), format!("{expected}only\n"));
    }
}

#[test]
fn what_is_reached_through_a_linked_folder_a_list_or_a_script_comes_back() {
    for command in [
        "tar -xf a.tar",
        "find -L . -name x -delete",
        "sh -c 'rm data/x'",
        "xargs -a list rm",
        "tar -cf n.tar --remove-files -T list",
        "sed -n 'w ../far/y' list",
        "sh -c 'rm ../far/y'",
        "git worktree remove --force far",
    ] {
        let scene = Scene::with(
            "git init -q; git commit -qm one --allow-empty; git worktree add -q ../far; echo mine > ../far/y
             mkdir data; echo packed > data/x; tar -cf a.tar data/x; echo mine > data/x
             mv data ../store; ln -s ../store data; echo ../far/y > list",
        );
        assert_eq!(scene.run(command), [""; 0], "{command}");
        assert_ne!(scene.shell("cat data/x ../far/y || true"), "mine\nmine\n", "{command}");
        scene.turn(Undo);
        assert_eq!(scene.shell("cat data/x ../far/y"), "mine\nmine\n", "{command}");
    }
}

#[test]
fn a_word_that_is_only_named_like_a_destroyer_leaves_undo_on() {
    let scene = Scene::with("echo mine > a; echo 'rm a' > task; chmod +x task");
    assert_eq!(scene.run("./task wipe"), [""; 0]);
    scene.turn(Undo);
    assert_eq!(scene.shell("cat a"), "mine\n");
}

#[test]
fn a_new_repository_stays_whole_once_it_has_been_used() {
    let scene = Scene::with("echo one > a");
    scene.run("git init -q");
    scene.shell("git add a; git commit -qm mine");
    scene.turn(Undo);
    assert_eq!(scene.shell("git log --format=%s"), "mine\n");
}

#[test]
fn what_a_program_does_beside_its_words_is_undone() {
    // Each shell line stands for the program: rsync may be absent, and a sandbox drops what is moved out of its folder.
    for (text, is_sandboxed, done) in [
        ("rsync --backup --backup-dir ../../out a d/", false, "echo other > ../out/far"),
        ("rsync -b --backup-dir=../../out a d/big", false, "echo other > ../out/far"),
        ("mv a d ../out", true, "rm -r a d"),
    ] {
        let scene = Scene::with("mkdir d ../out; echo one > a; echo two > d/big; echo far > ../out/far");
        let (before, mut recording) = (scene.tree(), scene.store.begin(&scene.work));
        let line = Line { is_sandboxed, ..scene.line(text) };
        recording.keep_line(&line, &AtomicBool::new(false), &mut |_, _| {}).unwrap();
        scene.shell(done);
        recording.finish().unwrap();
        let changes = scene.turn(Undo);
        assert!(scene.tree() == before, "{text}: {changes:?}");
    }
}
