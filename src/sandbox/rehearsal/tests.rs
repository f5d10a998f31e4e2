use std::fs;
use std::process::Command;

use rustix::fs::{CWD, FileType, Mode, XattrFlags};

use super::trees::tree;
use super::*;
use crate::pipeline::undo::{Direction, Recording, Store};
use crate::sys::files;

pub(super) struct Scene {
    _keep: tempfile::TempDir,
    pub(super) work: PathBuf,
    /// A twin of `work`, in which scripts really run.
    pub(super) direct: PathBuf,
    state: PathBuf,
}

fn shell(script: &str, folder: &Path) {
    assert!(Command::new("sh").args(["-c", script]).current_dir(folder).status().unwrap().success(), "{script}");
}

impl Scene {
    pub(super) fn with(script: &str) -> Self {
        let keep = tempfile::tempdir().unwrap();
        let root = keep.path().canonicalize().unwrap();
        shell(&format!("mkdir work; (cd work; {script}); cp -a work direct"), &root);
        Self { _keep: keep, work: root.join("work"), direct: root.join("direct"), state: root.join("state") }
    }

    /// A rehearsal whose upper layer holds what `script` does. With `is_opaque`, changed folders count as made anew.
    pub(super) fn rehearse(&self, script: &str, is_opaque: bool) -> Rehearsal {
        let rehearsal = Rehearsal::begin(&self.work, &self.state).unwrap();
        shell(script, &self.direct);
        let (old, new, upper) = (tree(&self.work), tree(&self.direct), rehearsal.stage.upper());
        let differs =
            |path: &Path| old.keys().chain(new.keys()).any(|it| it.starts_with(path) && old.get(it) != new.get(it));
        let is_folder = |path: &Path| new.get(path).is_some_and(|it| it.starts_with("folder"));
        let is_covered = |path: &Path| is_opaque && path.iter().next().is_some_and(|top| differs(Path::new(top)));
        for path in new.keys().filter(|path| differs(path) || is_covered(path)) {
            let (source, copy) = (self.direct.join(path), upper.join(path));
            if let Ok(target) = fs::read_link(&source) {
                files::symlink(&target, &copy).unwrap();
                continue;
            } else if is_folder(path) {
                fs::create_dir_all(&copy).unwrap();
                if is_opaque && path.iter().count() == 1 {
                    rustix::fs::setxattr(&copy, "user.overlay.opaque", b"y", XattrFlags::empty()).unwrap();
                }
            } else {
                fs::copy(&source, &copy).unwrap();
            }
            files::set_mode(&copy, files::mode(&source.metadata().unwrap())).unwrap();
        }
        for path in old.keys().filter(|path| !new.contains_key(*path)) {
            if path.parent().is_some_and(|folder| is_folder(folder) && !is_covered(folder)) {
                rustix::fs::mknodat(CWD, upper.join(path), FileType::CharacterDevice, Mode::empty(), 0).unwrap();
            }
        }
        rehearsal
    }

    pub(super) fn recording(&self) -> Recording {
        Store::new(self.state.join("undo")).begin(&self.work)
    }

    pub(super) fn kill(&self, rehearsal: Rehearsal, changes: Changes, steps: usize) {
        rehearsal.commit(changes, self.recording()).unwrap().carry_out(&rehearsal.stage, steps).unwrap();
        rehearsal.stage.abandon();
    }

    pub(super) fn recover(&self) -> Vec<io::Result<()>> {
        recover(&self.state).unwrap().into_iter().map(|it| it.outcome).collect()
    }

    pub(super) fn undo(&self) {
        if let Some(entry) = Store::new(self.state.join("undo")).last(&self.work, Direction::Undo).unwrap() {
            let changes = entry.changes();
            entry.apply(&changes).unwrap();
        }
    }
}

#[test]
fn a_path_that_changed_in_the_meantime_stops_everything() {
    for (meanwhile, stale) in [
        ("echo mine > a", "a"),
        ("cp -p a t; echo 9 > a; touch -r t a; rm t", "a"),
        ("rm a", "a"),
        ("echo mine > new", "new"),
        ("echo mine > gone/more", "gone"),
        ("mv kept other; ln -s other kept", "kept/new"),
    ] {
        let scene = Scene::with("echo 1 > a; mkdir gone kept; echo 2 > gone/b");
        let rehearsal = scene.rehearse("echo 3 > a; rm -r gone; echo 4 > new; echo 5 > kept/new", false);
        let changes = rehearsal.changes().unwrap();
        // Longer than a tick of the kernel's clock for files.
        shell(&format!("sleep 0.02; {meanwhile}"), &scene.work);
        let before = tree(&scene.work);
        let refusal = rehearsal.apply(changes, scene.recording()).unwrap_err();
        assert!(matches!(&refusal, Refusal::Stale(paths) if *paths == [Path::new(stale)]), "{meanwhile}: {refusal:?}");
        assert_eq!(tree(&scene.work), before);
    }
}

#[test]
fn a_file_edited_while_the_rehearsal_ran_is_stale_too() {
    let scene = Scene::with("echo 1 > a");
    let rehearsal = scene.rehearse("echo 2 > a", false);
    shell("sleep 0.02; echo mine > a", &scene.work);
    let changes = rehearsal.changes().unwrap();
    assert!(matches!(rehearsal.apply(changes, scene.recording()), Err(Refusal::Stale(_))));
}

#[test]
fn recovery_leaves_alone_what_changed_after_the_kill() {
    let scene = Scene::with("echo 1 > a; echo 1 > b");
    let rehearsal = scene.rehearse("echo 22 > a; echo 22 > b", false);
    let changes = rehearsal.changes().unwrap();
    assert!(scene.recover().is_empty() && rehearsal.stage.upper().exists(), "a live rehearsal is no leftover");
    scene.kill(rehearsal, changes, 0);
    shell("echo mine > a", &scene.work);
    assert!(scene.recover().remove(0).unwrap_err().to_string().starts_with("a: it has changed"));
    assert_eq!(["a", "b"].map(|name| fs::read_to_string(scene.work.join(name)).unwrap()), ["mine\n", "22\n"]);
    assert_eq!(fs::read_dir(scene.state.join("rehearsals")).unwrap().count(), 0);
}

#[test]
fn only_text_of_a_moderate_size_gets_a_diff() {
    let scene = Scene::with("echo old > text; echo same > touched");
    let script = r"echo new > text; printf 'a\0' > binary; head -c 2000000 /dev/zero > huge; chmod 700 touched";
    let rehearsal = scene.rehearse(script, false);
    let found: Vec<_> = rehearsal.changes().unwrap().all.iter().map(|it| rehearsal.difference(it).unwrap()).collect();
    let text = Difference::Text("@@ -1 +1 @@\n-old\n+new\n".to_owned());
    assert_eq!(found, [Difference::Binary, Difference::TooLarge, text, Difference::None]);
}

#[test]
fn a_journal_of_format_1_opens() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats/rehearsal-journal-1.json");
    let changes = apply::Journal::open(&sample).unwrap().unwrap().changes;
    let summary: Vec<_> = changes.iter().map(|it| (crate::sys::names::shown(&it.path), it.action())).collect();
    let expected = [("a.txt", Action::Changed), (r"d\xff", Action::Created), ("old", Action::Deleted)];
    assert_eq!(summary, expected.map(|(path, action)| (path.to_owned(), action)));
}
