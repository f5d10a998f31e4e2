mod conflicts;
mod limits;
mod repository;
mod round_trips;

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
