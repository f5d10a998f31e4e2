//! Random plans of real file programs on random trees: undo gives the tree as it was, and redo as it became.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use zyra_wizard::manifest::Catalog;
use zyra_wizard::pipeline::undo::{Direction, Store};
use zyra_wizard::pipeline::{self, Approver, Consent, HostRunner, Progress, Review};
use zyra_wizard::plan::{Draft, Workspace, validate};
use zyra_wizard::probe::Installed;

/// Few names, so that steps meet.
const FILES: [&str; 8] = ["a", "b", "c d", "d/a", "d/e/b", "link", "twin", "../out/a"];
const FOLDERS: [&str; 6] = ["d", "d/e", "n", "way", "../out", "d/n"];
/// `F` and `G` stand for files, `D` and `E` for folders, and `P` for either.
const LINES: [&str; 44] = [
    "cp F P",
    "cp -p F G",
    "cp -r D E",
    "cp -b F G",
    "mv F P",
    "mv D E",
    "mv -b F G",
    "rm F",
    "rm -r P",
    "rmdir D",
    "mkdir -p D/x/y",
    "touch P",
    "chmod 700 P",
    "chmod -R go-rx D",
    "ln -s F G",
    "ln -sf F G",
    "ln -f F G",
    "sed -i s/1/one/ F",
    "sed -i.bak 1d F",
    "sed -n 'w a' F",
    "gzip F",
    "gzip -r D",
    "gunzip z.gz",
    "gunzip -r .",
    "tar -cf t.tar P",
    "tar -xf t.tar",
    "tar -xf t.tar -C D",
    "tar --remove-files -czf r.tgz D",
    "split -b 40000 F D/part",
    "split -n 2 F",
    "cat F | tee G",
    "cat F >> G",
    "dd if=F of=G conv=notrunc",
    "truncate -s 3 F",
    "sort -r -o G F",
    "uniq F G",
    "install -D -m 600 F D/in",
    "find D -type f -delete",
    "find . -name a -fprintf G %p",
    "find D -type f -exec gzip {} +",
    "find D -type f -print0 | xargs -0 rm --",
    "csplit F 2",
    "unlink F",
    "shuf -o G F",
];
const PROGRAMS: usize = 20;

struct Person;

impl Approver for Person {
    fn decide(&mut self, _: &Review) -> std::io::Result<Consent> {
        Ok(Consent::Person)
    }
}

/// Many random lines fail, and what they say is of no interest. None may ask a question.
fn quiet(line: &str) -> String {
    let mut commands: Vec<_> = line.split(" | ").map(|command| format!("{command} 2>/dev/null")).collect();
    commands[0] += " </dev/null";
    commands.join(" | ") + if line.contains(">>") { "" } else { " >/dev/null" }
}

fn line() -> impl Strategy<Value = String> {
    let (file, folder) = (|| select(&FILES[..]), || select(&FOLDERS[..]));
    (select(&LINES[..]), [file(), file()], [folder(), folder()], prop_oneof![file(), folder()]).prop_map(
        |(line, [f, g], [d, e], p)| {
            let fill = |word: &str| {
                let (option, rest) =
                    word.split_once('=').map_or(("", word), |(name, rest)| (&word[..=name.len()], rest));
                let name =
                    [("F", f), ("G", g), ("D", d), ("E", e), ("P", p)].into_iter().find(|it| rest.starts_with(it.0));
                name.map_or(word.to_owned(), |(_, name)| format!("{option}'{name}'{}", &rest[1..]))
            };
            line.split(' ').map(fill).collect::<Vec<_>>().join(" ")
        },
    )
}

/// A size and a mode for each plain file, if it is there.
fn files() -> impl Strategy<Value = Vec<Option<(usize, u32)>>> {
    let file = (select(&[0, 3, 3, 40, 20_000][..]), select(&[0o644, 0o600, 0o755][..]));
    prop::collection::vec(prop::option::weighted(0.85, file), 6)
}

fn plant(work: &Path, files: &[Option<(usize, u32)>]) {
    ["d/e", "../out"].iter().for_each(|folder| fs::create_dir_all(work.join(folder)).unwrap());
    for (index, (name, file)) in ["a", "b", "c d", "d/a", "d/e/b", "../out/a"].iter().zip(files).enumerate() {
        let Some((lines, mode)) = *file else { continue };
        fs::write(work.join(name), (0..lines).map(|line| format!("{index}{line}\n")).collect::<String>()).unwrap();
        fs::set_permissions(work.join(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    symlink("../out/a", work.join("link")).unwrap();
    symlink("d", work.join("way")).unwrap();
    let _ = fs::hard_link(work.join("b"), work.join("twin"));
    let script = "tar -cf t.tar d; echo zipped | gzip > z.gz";
    assert!(std::process::Command::new("sh").args(["-c", script]).current_dir(work).status().unwrap().success());
}

/// The kind, mode, time and content of all that is in `root`.
fn tree(root: &Path) -> BTreeMap<PathBuf, (String, Vec<u8>)> {
    let (mut tree, mut paths) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = paths.pop() {
        let found = path.symlink_metadata().unwrap();
        let node = if found.is_symlink() {
            (format!("link {:?}", fs::read_link(&path).unwrap()), Vec::new())
        } else if found.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            (format!("folder {:o}", found.mode()), Vec::new())
        } else {
            (format!("file {:o} {:?}", found.mode(), found.modified().unwrap()), fs::read(&path).unwrap())
        };
        tree.insert(path.strip_prefix(root).unwrap().to_owned(), node);
    }
    tree
}

#[test]
fn undo_gives_the_tree_as_it_was_and_redo_as_it_became() {
    let catalog = Catalog::new([]).with_installed(Installed::new(std::env::vars_os()));
    let succeeded = std::cell::RefCell::new(BTreeSet::new());
    let cases = std::env::var("PROPTEST_CASES").map_or(160, |cases| cases.parse().unwrap());
    let config =
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Default::default() };
    let plans = (files(), prop::collection::vec(line(), 1..8), any::<bool>());
    let outcome = TestRunner::new(config).run(&plans, |(files, lines, is_apart)| {
        let keep = tempfile::tempdir().unwrap();
        // No hard link or rename reaches a store on another file system.
        let state = is_apart.then(|| tempfile::tempdir_in("/dev/shm").ok()).flatten();
        let state = state.unwrap_or_else(|| tempfile::tempdir().unwrap());
        let (root, store) = (keep.path().canonicalize().unwrap(), Store::new(state.path()));
        let work = root.join("work");
        plant(&work, &files);
        let before = tree(&root);

        // Each line is a plan of its own, so that one which fails does not end the run.
        let (mut recording, cancel) = (store.begin(&work), AtomicBool::new(false));
        for line in &lines {
            let Ok(plan) = validate(Draft::parse(&quiet(line)), &catalog, &Workspace::new(&work)) else { continue };
            let plan = store.assess(plan);
            prop_assert!(plan.steps().iter().all(|step| step.is_undoable()), "{line}");
            let Ok(Some(approved)) = pipeline::approve(plan, &mut Person) else { continue };
            let _ =
                pipeline::run_with(&approved, &mut HostRunner::default(), &cancel, &mut |progress| match progress {
                    Progress::Starting(steps) => recording.keep_steps(steps, &cancel, &mut |_, _| {}).unwrap(),
                    Progress::Finished(steps, exit) if exit.code() == 0 => {
                        succeeded.borrow_mut().extend(steps.iter().map(|step| step.argv()[0].clone()));
                    }
                    _ => {}
                });
            recording.line_ended().unwrap();
        }
        recording.finish().unwrap();
        let after = tree(&root);

        for (direction, expected) in [(Direction::Undo, &before), (Direction::Redo, &after), (Direction::Undo, &before)]
        {
            let mut changes = Vec::new();
            if let Some(entry) = store.last(&work, direction).unwrap() {
                changes = entry.changes();
                entry.apply(&changes).unwrap();
            }
            let now = tree(&root);
            let wrong: BTreeSet<_> =
                now.keys().chain(expected.keys()).filter(|it| now.get(*it) != expected.get(*it)).collect();
            prop_assert!(wrong.is_empty(), "{direction:?} leaves {wrong:?} wrong: {changes:?}");
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(succeeded.borrow().len() >= PROGRAMS, "only these ran: {succeeded:?}");
}
