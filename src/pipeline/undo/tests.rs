use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::atomic::AtomicBool;

use super::Direction::{Redo, Undo};
use super::*;

struct Scene {
    _keep: [tempfile::TempDir; 2],
    work: PathBuf,
    store: Store,
}

impl Scene {
    fn with(script: &str) -> Self {
        Self::in_store(script, tempfile::tempdir().unwrap())
    }

    /// With the store on another file system, where there is one.
    fn apart(script: &str) -> Self {
        Self::in_store(script, tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap())
    }

    fn in_store(script: &str, state: tempfile::TempDir) -> Self {
        let keep = tempfile::tempdir().unwrap();
        let work = keep.path().canonicalize().unwrap().join("work");
        fs::create_dir(&work).unwrap();
        let scene = Self { store: Store::new(state.path().join("undo")), _keep: [keep, state], work };
        scene.shell(script);
        scene
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.work).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        crate::sys::git::forget_repository(&mut command);
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test").env(format!("GIT_{role}_EMAIL"), "test@example.org");
        }
        command
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let output = self.command("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn line(&self, text: &str) -> Line {
        Line { calls: vec![Call::new(shlex::split(text).unwrap(), self.work.clone(), true)], ..Line::new(&self.work) }
    }

    /// Runs commands that ` && ` joins, and leaves the recording open.
    #[track_caller]
    fn start(&self, recording: &mut Recording, commands: &str) -> Vec<String> {
        let mut losses = Vec::new();
        for text in commands.split(" && ") {
            recording.describe(text);
            losses.extend(recording.keep_line(&self.line(text), &AtomicBool::new(false), &mut |_, _| {}).unwrap());
            self.shell(text);
        }
        losses
    }

    #[track_caller]
    fn run(&self, commands: &str) -> Vec<String> {
        let mut recording = self.store.begin(&self.work);
        let losses = self.start(&mut recording, commands);
        recording.finish().unwrap();
        losses
    }

    fn last(&self, direction: Direction) -> Option<Entry> {
        self.store.last(&self.work, direction).unwrap()
    }

    #[track_caller]
    fn turn(&self, direction: Direction) -> Vec<String> {
        let entry = self.last(direction).expect("a run");
        let agreed = entry.changes();
        let name = |it: &Change| {
            format!("{:?} {}", it.verdict(), it.path().strip_prefix(&self.work).unwrap_or(it.path()).display())
        };
        entry.apply(&agreed).unwrap().iter().map(name).collect()
    }

    /// All beside and in the working folder, with modes and the times of files.
    fn tree(&self) -> BTreeMap<PathBuf, String> {
        describe(self.work.parent().unwrap())
    }

    fn holds(&self, text: &str) -> bool {
        self.store.root.exists()
            && describe(&self.store.root).values().any(|file| file.starts_with("file") && file.contains(text))
    }
}

fn describe(root: &Path) -> BTreeMap<PathBuf, String> {
    let (mut tree, mut paths) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = paths.pop() {
        let found = path.symlink_metadata().unwrap();
        let text = if found.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            format!("folder {:o}", found.mode())
        } else if found.is_file() {
            let content = fs::read(&path).unwrap();
            format!("file {:o} {:?} {}", found.mode(), found.modified().unwrap(), content.escape_ascii())
        } else {
            format!("{:o} {:?}", found.mode(), fs::read_link(&path).ok())
        };
        tree.insert(path.strip_prefix(root).unwrap().to_owned(), text);
    }
    tree
}

const FILES: &str = "mkdir -p d/e empty ../out; echo one > a; echo two > b; seq 30000 > d/big; echo x > d/e/x.tmp; \
                     echo far > ../out/far; ln -s ../out/far link; ln -s d shortcut; tar cf t.tar d a; echo more >> a; \
                     mkfifo d/pipe; echo zipped > z; gzip z; echo old > xaa; touch -d 2020-01-01 a b";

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
fn folders_that_a_run_closes_are_looked_into() {
    let scene = Scene::with("mkdir -p d/e; echo a > d/e/a");
    let before = scene.tree();
    scene.run("sh -c 'mkdir n; cp d/e/a n; echo more >> d/e/a; chmod 600 d/e/a d/e d n'");
    scene.turn(Undo);
    assert_eq!(scene.tree(), before);
}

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
    let scene = Scene::with("echo only > ../far; sleep 0.02");
    scene.run("sh -c 'mv ../far near'");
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

const REPOSITORY: &str = "git init -qb main; echo '*.log' > .gitignore; echo 1 > a; git add .; git commit -qm one; \
                          git checkout -qb side; echo s > s; git add s; git commit -qm side; git checkout -q main; \
                          echo 2 > a; git commit -qam two; git pack-refs --all; echo 3 > a; git stash -q; \
                          echo 44 > a; echo staged > b; git add b; echo ignored > x.log; echo loose > u";
const STATUS: &str =
    "git for-each-ref; git stash list; git status -sb --ignored; git fsck --no-dangling; cat a x.log u";

#[test]
fn refs_stashes_and_ignored_files_come_back() {
    for commands in [
        "git branch -D side",
        "git stash drop",
        "git stash clear && git reflog expire --expire=now --all && git gc -q --prune=now",
        "git reset --hard HEAD~1",
        "git clean -fdx",
        "git stash -a && git checkout side",
        "git commit -qam three",
        "git mv a moved",
        "git restore a",
        "rm -rf .git",
    ] {
        let scene = Scene::with(REPOSITORY);
        let before = scene.shell(STATUS);
        assert_eq!(scene.run(commands), [""; 0]);
        scene.shell("touch .gitignore; git status || true");
        let changes = scene.turn(Undo);
        assert_eq!(scene.shell(STATUS), before, "{commands}: {changes:?}");
    }
}

#[test]
fn a_repository_that_has_moved_on_is_left_whole() {
    let scene = Scene::with(REPOSITORY);
    scene.run("git reset --hard HEAD~1");
    scene.shell("echo new > c; git add c; git commit -qm later");
    let tree = scene.tree();
    assert!(scene.turn(Undo).contains(&"Tied a".to_owned()));
    assert!(scene.tree() == tree);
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
fn a_folder_that_became_a_link_is_not_followed() {
    let scene = Scene::with("mkdir d; echo a > a");
    scene.run("cp a d");
    scene.shell("mv d moved; ln -s moved d");
    assert_eq!(scene.turn(Undo), ["ChangedSince d/a"]);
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
