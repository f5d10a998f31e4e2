//! Every shipped example, planned and then run on the real programs, in namespaces of its own.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use regex::Regex;

use crate::ask::{line, plan, world_of};
use crate::support::World;

const GIT_STATE: &str =
    "git status -sb; git log --format=%s; git for-each-ref --format='%(refname)'; git config --local -l";

/// Each example, and whether what it prints depends on the machine.
fn examples() -> Vec<(String, bool)> {
    let files = glob::glob(&format!("{}/recipes/*.recipes", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let texts: Vec<_> = files.map(|path| std::fs::read_to_string(path.unwrap()).unwrap()).collect();
    let of_recipe = |recipe: &str| {
        let varies = recipe.lines().any(|line| line.starts_with("  is ") && line.contains("varies"));
        let requests = recipe.lines().filter_map(|line| line.strip_prefix("  example "));
        requests.map(|request| (request.to_owned(), varies)).collect::<Vec<_>>()
    };
    texts.iter().flat_map(|text| text.split("\nrecipe ")).flat_map(of_recipe).collect()
}

/// Runs `line` in a copy of the folder, beside a process for it to find.
fn run(world: &World, copy: &Path, line: &str) -> (Option<i32>, String) {
    let mut command = world.command("bwrap");
    command.args("--ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --unshare-all --die-with-parent".split(' '));
    command.arg("--bind").args([copy, Path::new("/mnt")]).args(["--chdir", "/mnt", "bash", "-c"]);
    command.arg(format!("sleep 30 >/dev/null 2>&1 & until pgrep -x sleep >/dev/null; do :; done; {line}"));
    let settings = [("SHELL", "/bin/bash"), ("TERM", "dumb"), ("LANG", "C.UTF-8"), ("TZ", "UTC")];
    let output = command.envs(settings).env("PATH", "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin").output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned())
}

fn files(folder: &Path, root: &Path, found: &mut BTreeMap<String, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with(".git")) {
        let about = path.symlink_metadata().unwrap();
        let content = match std::fs::read_link(&path) {
            Ok(target) => format!("-> {}", target.display()),
            Err(_) if about.is_file() => {
                let text = std::fs::read_to_string(&path)
                    .ok()
                    .filter(|text| !text.contains('\0') && !text.starts_with("From "));
                text.map_or_else(|| "(not plain text)".to_owned(), |text| format!("{text:?}"))
            }
            Err(_) => String::new(),
        };
        let name = path.strip_prefix(root).unwrap().display().to_string();
        found.insert(name, format!("{:o} {content}", about.permissions().mode() & 0o7777));
        if about.is_dir() {
            files(&path, root, found);
        }
    }
}

fn state(world: &World, copy: &Path, has_git: bool) -> Vec<String> {
    let mut found = BTreeMap::new();
    files(copy, copy, &mut found);
    let git = has_git.then(|| world.command("sh").args(["-c", GIT_STATE]).current_dir(copy).output().unwrap().stdout);
    let git = String::from_utf8(git.unwrap_or_default()).unwrap();
    found
        .iter()
        .map(|(name, what)| format!("{name} {what}"))
        .chain(git.lines().map(|it| format!("git: {it}")))
        .collect()
}

#[test]
#[ignore = "needs bubblewrap and the programs of .ci/components/everyday.sh"]
fn each_example_does_what_it_says() {
    let (world, mut report, mut faults) = (world_of("examples"), String::new(), Vec::new());
    let changing = Regex::new(r"\b[0-9a-f]{7,40}\b|\w{3} +\d+ +\d\d:\d\d|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d").unwrap();
    let (copy, before) = (world.root.join("copy"), [false, true].map(|git| state(&world, &world.work, git)));
    for (request, varies) in examples() {
        let line = line(&plan(&world, &request));
        std::fs::remove_dir_all(&copy).ok();
        assert!(world.command("cp").arg("-a").args([&world.work, &copy]).status().unwrap().success());
        let (status, printed) = run(&world, &copy, &line);
        if line.is_empty() || !matches!(status, Some(0 | 1)) || varies && status != Some(0) {
            faults.push(format!("{request}: `{line}` gave {status:?}"));
        }
        writeln!(report, "{request}\n  $ {line}").unwrap();
        let mut rows: Vec<_> = printed.lines().filter(|_| !varies).map(|row| changing.replace_all(row, "…")).collect();
        // These print in the order of the disk, or of a hash table.
        if ["find ", "grep -r", "for (key"].iter().any(|it| line.contains(it)) && !line.contains("| sort") {
            rows.sort();
        }
        rows.iter().take(8).for_each(|row| writeln!(report, "  | {}", row.escape_debug()).unwrap());
        let has_git = line.starts_with("git ");
        let (before, after) = (&before[usize::from(has_git)], state(&world, &copy, has_git));
        for gone in before.iter().filter(|it| !after.contains(it)) {
            writeln!(report, "  - {}", gone.split(" \"").next().unwrap()).unwrap();
        }
        after.iter().filter(|it| !before.contains(it)).for_each(|new| writeln!(report, "  + {new}").unwrap());
    }
    insta::assert_snapshot!(report);
    assert_eq!(faults, [""; 0]);
}
