//! Views in real git repositories.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;

use super::{add, decide, issues, pending, race, settle, start_over, sync, text};
use crate::memory::memory;
use crate::memory_server::Served;
use crate::support::World;

const TARGET: [&str; 4] = ["--git", "../remote.git", "--folder", "docs/notes"];

/// A bare remote that is the view of `user:local`, and a person's clone of it.
struct Team {
    world: World,
    remote: PathBuf,
    clone: PathBuf,
}

fn git(world: &World, folder: &Path, args: &[&str]) -> String {
    let mut git = world.command("git");
    let done = git.current_dir(folder).args(["-c", "user.name=A", "-c", "user.email=a@example.org"]).args(args);
    let done = done.output().unwrap();
    assert!(done.status.success(), "{args:?}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap().trim().to_owned()
}

impl Team {
    fn new(world: World) -> Self {
        git(&world, &world.root, &["init", "-q", "--bare", "-b", "trunk", "remote.git"]);
        git(&world, &world.root, &["clone", "-q", "remote.git", "clone"]);
        memory(&world, &[&["views", "add", "user"][..], &TARGET].concat());
        Self { remote: world.root.join("remote.git"), clone: world.root.join("clone"), world }
    }

    /// With one record published: its id, and its file in the clone.
    fn with_record(world: World) -> (Self, String, PathBuf) {
        let team = Self::new(world);
        let id = add(&team.world, "Colormap", "Plots use viridis.");
        assert_eq!(sync(&team.world), [1, 0, 0]);
        let file = team.file(&format!("colormap-{id}.md"));
        (team, id, file)
    }

    /// As it is now in the remote.
    fn file(&self, name: &str) -> PathBuf {
        self.pull();
        self.clone.join("docs/notes").join(name)
    }

    fn pull(&self) {
        git(&self.world, &self.clone, &["pull", "-q", "--ff-only"]);
    }

    fn push(&self) {
        for args in [&["add", "-A"][..], &["commit", "-qm", "Edit"], &["push", "-q"]] {
            git(&self.world, &self.clone, args);
        }
    }

    fn read(&self, file: &Path) -> String {
        self.pull();
        fs::read_to_string(file).unwrap()
    }

    fn edit(&self, file: &Path, old: &str, new: &str) {
        let before = self.read(file);
        assert!(before.contains(old), "{before}");
        self.write(file, before.replace(old, new));
    }

    fn write(&self, file: &Path, content: impl AsRef<[u8]>) {
        fs::write(file, content).unwrap();
        self.push();
    }

    fn commits(&self) -> usize {
        git(&self.world, &self.remote, &["rev-list", "--count", "--all"]).parse().unwrap()
    }
}

macro_rules! on_both_stores {
    ($($case:ident)*) => {$(
        mod $case {
            use crate::live::cluster::Cluster;
            use crate::support::World;

            #[test]
            fn on_sqlite() {
                super::$case(World::new());
            }

            #[test]
            #[ignore = "needs PostgreSQL"]
            fn on_postgres() {
                let (cluster, mut world) = (Cluster::start(), World::new());
                world.set("ZYRA_DATABASE_URL", cluster.url());
                super::$case(world);
            }
        }
    )*};
}

on_both_stores! {
    an_edit_is_a_proposal_and_the_decision_reaches_the_file
    what_a_view_took_back_can_be_proposed_again
    a_conflict_changes_neither_side_until_it_is_settled
    an_archived_record_is_not_imported_again
    a_deletion_proposes_archiving_unless_most_of_the_view_went
    syncs_at_once_from_servers_and_commands_double_nothing
}

#[test]
fn only_approved_records_of_the_scope_are_published_and_only_once() {
    let team = Team::new(World::new());
    let title = "no: \"x\" # y ".repeat(30);
    let awkward = "# Heading\n\n---\nid: 7\n---\n<<<<<<< a\n>>>>>>> b\n\n  内\ttrailing  \nend";
    memory(&team.world, &["add", awkward, "--title", &title, "--tag", "1.10,no", "--evidence", "a.md: 3, 4"]);
    for other in [&["--propose"][..], &["--ttl", "1d"], &["--scope", "organization"]] {
        memory(&team.world, &[&["add", other[0].trim_start_matches('-')], other].concat());
    }
    assert_eq!([sync(&team.world), sync(&team.world)], [[1, 0, 0], [0; 3]]);
    start_over(&team.world, &TARGET);
    assert_eq!(sync(&team.world), [0; 3]);
    assert_eq!((fs::read_dir(team.file("")).unwrap().count(), team.commits()), (1, 1));
}

fn an_edit_is_a_proposal_and_the_decision_reaches_the_file(world: World) {
    let (team, id, file) = Team::with_record(world);
    let world = &team.world;
    for (old, new) in [("viridis", "magma"), ("magma", "plasma"), ("plasma", "magma")] {
        team.edit(&file, old, new);
        assert_eq!([sync(world), sync(world)], [[0, 1, 0], [0; 3]]);
    }
    assert_eq!(memory(world, &["show", &id])["body"], "Plots use viridis.");
    assert_eq!(decide(world, "accept")["body"], "Plots use magma.");

    // An edit on top of an accepted one is no conflict, though no sync came between.
    team.edit(&file, "magma", "jet");
    assert_eq!(sync(world), [0, 1, 0]);
    decide(world, "reject");
    assert_eq!([sync(world), sync(world)], [[1, 0, 0], [0; 3]]);
    assert!(team.read(&file).contains("revision: 2\n") && team.read(&file).ends_with("Plots use magma.\n"));
}

#[test]
fn line_ends_a_bom_and_a_new_name_are_no_change() {
    let (team, _, file) = Team::with_record(World::new());
    let saved = format!("\u{feff}{}\r\n", team.read(&file).replace('\n', "\r\n").replace("title:", "Title:"));
    fs::remove_file(&file).unwrap();
    team.write(&file.with_file_name("Colours.MD"), saved);
    assert_eq!((sync(&team.world), team.commits()), ([0; 3], 2));
}

#[test]
fn a_new_file_or_a_changed_copy_is_a_new_record() {
    let (team, id, original) = Team::with_record(World::new());
    let world = &team.world;
    let copy = team.file("a copy.md");
    team.write(&copy, team.read(&original));
    assert_eq!((sync(world), text(&issues(world)[0]["kind"])), ([0, 0, 1], "duplicate".to_owned()));
    team.edit(&copy, "Plots use viridis", "Maps use a grey basemap");
    for (file, content) in [(copy, None), (team.file("png.md"), Some("# Format\n\nFrames are PNG.\n"))] {
        content.inspect(|content| team.write(&file, content));
        assert_eq!(sync(world), [0, 1, 0]);
        assert_eq!(decide(world, "accept")["action"], "create");
        assert_eq!([sync(world), sync(world)], [[1, 0, 0], [0; 3]]);
        assert!(team.read(&file).starts_with("---\nid: m-") && !team.read(&file).contains(&id));
    }
    assert_eq!(fs::read_dir(team.file("")).unwrap().count(), 3);

    team.write(&team.file("bad.md"), "Frames are GIF.");
    sync(world);
    decide(world, "reject");
    assert_eq!(sync(world), [0, 0, 1]);
    settle(world, "stray", "dismiss");
    assert_eq!(sync(world), [0; 3]);
}

fn what_a_view_took_back_can_be_proposed_again(world: World) {
    let (team, _, file) = Team::with_record(world);
    let (world, draft) = (&team.world, file.with_file_name("draft.md"));
    team.write(&draft, "Wind comes in knots.");
    assert_eq!(sync(world), [0, 1, 0]);
    let first = text(&pending(world)[0]["id"]);
    fs::remove_file(draft).unwrap();
    team.push();
    assert_eq!((sync(world), pending(world).len()), ([0; 3], 0));
    assert_eq!(memory(world, &["review", &first])["status"], "withdrawn");
    assert!(world.zyra(&["memory", "accept", &first]).stderr.contains("was withdrawn"));
    assert_eq!(memory(world, &["add", "Wind comes in knots.", "--propose"])["outcome"], "proposed");
}

fn a_conflict_changes_neither_side_until_it_is_settled(world: World) {
    let (team, id, file) = Team::with_record(world);
    let world = &team.world;
    team.edit(&file, "viridis", "magma");
    memory(world, &["edit", &id, "--body", "Plots use cividis."]);
    assert_eq!([sync(world), sync(world)], [[0, 0, 1]; 2]);
    assert!(team.read(&file).contains("magma"));
    settle(world, "conflict", "keep-view");
    assert_eq!([sync(world), sync(world)], [[0, 1, 0], [0; 3]]);
    assert_eq!(pending(world)[0]["base_revision"], 2);

    memory(world, &["edit", &id, "--body", "Plots use turbo."]);
    assert_eq!((sync(world), pending(world).len()), ([0, 0, 1], 0));
    settle(world, "conflict", "keep-memory");
    // The choice was about the file as it was then.
    team.edit(&file, "magma", "inferno");
    assert_eq!(sync(world), [0, 0, 1]);
    settle(world, "conflict", "keep-memory");
    assert_eq!(sync(world), [1, 0, 0]);
    assert!(team.read(&file).contains("turbo"));
}

#[test]
fn an_old_copy_is_a_request_to_go_back_or_else_a_conflict() {
    let (team, id, file) = Team::with_record(World::new());
    let first = team.read(&file);
    memory(&team.world, &["edit", &id, "--body", "Plots use cividis."]);
    assert_eq!(sync(&team.world), [1, 0, 0]);
    team.pull();
    team.write(&file, &first);
    assert_eq!(sync(&team.world), [0, 1, 0]);
    team.write(&file, first + "And a grid.\n");
    assert_eq!(sync(&team.world), [0, 0, 1]);
}

fn an_archived_record_is_not_imported_again(world: World) {
    let (team, id, file) = Team::with_record(world);
    let world = &team.world;
    memory(world, &["forget", &id]);
    assert_eq!(sync(world), [0; 3]);
    team.edit(&file, "viridis", "magma");
    assert_eq!(sync(world), [0, 0, 1]);
    fs::remove_file(&file).unwrap();
    team.write(&file.with_file_name("again.md"), "# Colormap\nPlots use viridis.");
    start_over(world, &TARGET);
    assert_eq!(sync(world), [0; 3]);
    assert_eq!(memory(world, &["list"])["total"], 0);
}

fn a_deletion_proposes_archiving_unless_most_of_the_view_went(world: World) {
    let (team, _, file) = Team::with_record(world);
    let world = &team.world;
    fs::remove_file(&file).unwrap();
    team.push();
    assert_eq!([sync(world), sync(world)], [[0, 1, 0], [0; 3]]);
    assert_eq!(decide(world, "reject")["action"], "archive");
    world.write(
        "many.jsonl",
        (0..12).map(|number| format!("{}\n", json!({"body": number.to_string()}))).collect::<String>(),
    );
    memory(world, &["import", "many.jsonl", "--approve"]);
    assert_eq!(sync(world), [13, 0, 0]);
    fs::remove_dir_all(team.file("")).unwrap();
    team.push();
    let run = world.zyra(&["memory", "sync"]);
    assert!(run.code == 1 && run.stderr.contains("13 of 13 records have gone"), "{run}");
    assert!(pending(world).is_empty());
}

#[test]
fn what_is_no_record_is_an_issue_and_stays_as_it_is() {
    let (team, id, file) = Team::with_record(World::new());
    let long = "a ".repeat(60_000);
    let cases: [(&str, &[u8], &str); 7] = [
        ("a.md", b"caf\xe9", "not UTF-8"),
        ("b.md", b"---\nowner: me\n---\nx", "no field `owner`"),
        ("c.md", b"---\nscope: department:x\n---\nx", "another scope"),
        ("d.md", b"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge conflict"),
        ("e.md", long.as_bytes(), "longer than the limit"),
        ("f.md", b"---\nkind: wish\n---\nx", "not a kind"),
        ("g.md", b"", "no body"),
    ];
    for (name, content, _) in cases {
        fs::write(file.with_file_name(name), content).unwrap();
    }
    symlink(team.world.write("private.md", "Not for memory."), file.with_file_name("h.md")).unwrap();
    fs::write(file.with_file_name("README.md"), "About these notes.").unwrap();
    team.write(&file, "---\ntitle: never closed");
    memory(&team.world, &["edit", &id, "--body", "Plots use cividis."]);
    assert_eq!(sync(&team.world), [0, 0, 9]);
    let found = issues(&team.world);
    let of = |name: &str| found.iter().find(|issue| text(&issue["place"]).ends_with(&format!("/{name}"))).unwrap();
    for (name, _, cause) in cases.into_iter().chain([("h.md", &b""[..], "a link")]) {
        assert!(text(&of(name)["message"]).contains(cause), "{}", of(name));
    }
    assert_eq!(team.world.zyra(&["memory", "issues", "settle", &text(&of("a.md")["id"]), "keep-memory"]).code, 1);
    memory(&team.world, &["issues", "settle", &text(&of(&format!("colormap-{id}.md"))["id"]), "keep-memory"]);
    assert_eq!(sync(&team.world), [1, 0, 8]);
}

#[test]
fn no_hook_or_filter_runs() {
    let (team, id, file) = Team::with_record(World::new());
    let world = &team.world;
    team.write(&team.clone.join(".gitattributes"), "*.md filter=trap diff=trap\n");
    let trap = world.program("trap-it", &format!("touch {}/sprung; cat", world.work.display()));
    let own_hooks = world.home.join("hooks");
    fs::create_dir(&own_hooks).unwrap();
    for hook in ["pre-receive", "update", "post-receive", "pre-push", "reference-transaction", "post-checkout"] {
        symlink(&trap, team.remote.join("hooks").join(hook)).unwrap();
        symlink(&trap, own_hooks.join(hook)).unwrap();
    }
    let (trap, own_hooks) = (trap.display(), own_hooks.display());
    let config = format!("[filter \"trap\"]\nclean = {trap}\nsmudge = {trap}\n[core]\nhooksPath = {own_hooks}\n");
    fs::write(world.home.join(".gitconfig"), config).unwrap();
    fs::remove_dir_all(world.home.join(".zyra/cache/views")).unwrap();
    memory(world, &["edit", &id, "--body", "Plots use cividis."]);
    assert_eq!(sync(world), [1, 0, 0]);
    assert!(!world.exists("sprung"));
    assert!(team.read(&file).contains("cividis") && world.exists("sprung"), "the traps work for plain git");
}

#[test]
fn a_push_that_is_overtaken_is_made_again_on_top() {
    let (team, _, file) = Team::with_record(World::new());
    fs::write(file.with_file_name("theirs.md"), "Frames are PNG.").unwrap();
    git(&team.world, &team.clone, &["add", "-A"]);
    git(&team.world, &team.clone, &["commit", "-qm", "Theirs"]);
    let overtake = format!("env -u GIT_DIR git -C {} push -q", team.clone.display());
    team.world.program(
        "git",
        &format!("PATH=${{PATH#*:}}\ncase \"$*\" in *fast-import*) {overtake};; esac\nexec git \"$@\""),
    );
    add(&team.world, "Units", "Temperatures are in kelvin.");
    assert_eq!(sync(&team.world), [1, 1, 0]);
    let log = git(&team.world, &team.remote, &["log", "--format=%s"]);
    assert_eq!(log, "Publish 1 memory record in docs/notes\nTheirs\nPublish 1 memory record in docs/notes");
}

fn syncs_at_once_from_servers_and_commands_double_nothing(world: World) {
    let (team, _, file) = Team::with_record(world);
    let world = &team.world;
    team.write(&file.with_file_name("new.md"), "Frames are PNG.");
    add(world, "Units", "Temperatures are in kelvin.");
    fs::write(world.home.join(".zyra_wizard.yaml"), "memory:\n  sync_seconds: 1\n").unwrap();
    let _servers = [Served::start(world), Served::start(world)];
    race(world);
    assert_eq!((team.commits(), pending(world).len()), (3, 1));

    decide(world, "accept");
    let started = Instant::now();
    while team.commits() == 3 {
        assert!(started.elapsed() < Duration::from_secs(90), "no server synced");
        std::thread::sleep(Duration::from_millis(100));
    }
    assert_eq!((sync(world), team.commits()), ([0; 3], 4));
}

#[test]
fn a_view_that_cannot_work_is_refused_with_the_cause() {
    let (team, ..) = Team::with_record(World::new());
    let world = &team.world;
    for (args, cause) in [
        (&["user", "--git", "../clone"][..], "has a view already"),
        (&["organization", "--git", "../remote.git", "--folder", "docs"], "overlaps"),
        (&["organization", "--git", "../remote.git", "--folder", "../up"], "inside the repository"),
        (&["organization", "--git", "../nowhere"], "cannot open"),
        (&["organization", "--git", "ext::sh -c true"], "must be an https or ssh URL"),
        (&["organization", "--git", "https://me:hunter2@git.invalid/a.git"], "holds a secret"),
        (&["organization", "--git", "https://hunter2hunter2hunter2hunter2hunter2@git.invalid/a.git"], "holds a secret"),
        (&["organization", "--confluence", "http://wiki.invalid/wiki/pages/1"], "https://"),
    ] {
        let run = world.zyra(&[&["memory", "views", "add"], args].concat());
        assert!(run.code != 0 && run.stderr.contains(cause) && !run.stderr.contains("hunter2"), "{run}");
    }
    team.write(&team.clone.join("taken"), "a file");
    memory(world, &["views", "add", "department:a", "--git", "../remote.git", "--branch", "absent"]);
    memory(world, &["views", "add", "department:b", "--git", "../remote.git", "--folder", "taken/notes"]);
    let run = world.zyra(&["memory", "sync"]);
    assert!(run.stderr.contains("no branch absent") && run.stderr.contains("taken is not a folder"), "{run}");
    assert_eq!((run.code, &*run.stdout), (1, "user:local: 0 published, 0 proposed, 0 issues\n"));
}

#[test]
fn an_erased_record_s_documents_are_named_and_do_not_come_back() {
    let (team, id, file) = Team::with_record(World::new());
    let world = &team.world;
    team.write(&file.with_file_name("keeper.md"), "The keeper is ill.");
    assert_eq!(sync(world), [0, 1, 0]);
    let proposal = text(&pending(world)[0]["id"]);
    for (id, document) in
        [(&id, format!("docs/notes/colormap-{id}.md")), (&proposal, "docs/notes/keeper.md".to_owned())]
    {
        assert_eq!(memory(world, &["erase", id, "-y"])["views"][0]["documents"], json!([document]));
    }
    assert!(!world.home.join(".zyra/cache/views").exists());
    assert_eq!((sync(world), cached(world)), ([0, 0, 2], None));
    let stored = fs::read(world.home.join(".zyra/memory/memory.db")).unwrap();
    assert!(!regex::bytes::Regex::new("(?i)colormap|viridis|keeper").unwrap().is_match(&stored));
    fs::remove_dir_all(file.parent().unwrap()).unwrap();
    team.push();
    assert_eq!(sync(world), [0; 3]);
    assert!(cached(world).is_some_and(|objects| !objects.contains("viridis") && !objects.contains("keeper")));
}

/// All the objects in the copy of the remote, if there is one.
fn cached(world: &World) -> Option<String> {
    let copy = fs::read_dir(world.home.join(".zyra/cache/views")).ok()?.next()?.unwrap().path();
    let mut git = world.command("git");
    let listed = git.arg("--git-dir").arg(copy).args(["cat-file", "--batch-all-objects", "--batch"]).output().unwrap();
    assert!(listed.status.success());
    Some(String::from_utf8_lossy(&listed.stdout).into_owned())
}

#[test]
fn a_copy_from_before_an_erasure_on_another_machine_is_dropped() {
    let (team, id, file) = Team::with_record(World::new());
    let (world, copies) = (&team.world, team.world.home.join(".zyra/cache/views"));
    fs::rename(&copies, world.home.join("elsewhere")).unwrap();
    memory(world, &["erase", &id, "-y"]);
    fs::rename(world.home.join("elsewhere"), &copies).unwrap();
    assert!(cached(world).unwrap().contains("viridis"));
    fs::remove_file(file).unwrap();
    team.push();
    assert_eq!(sync(world), [0; 3]);
    assert!(!cached(world).unwrap().contains("viridis"));
}

#[test]
fn an_erased_edit_is_written_over_and_a_conflict_shows_both_texts() {
    let (team, id, file) = Team::with_record(World::new());
    let world = &team.world;
    team.edit(&file, "viridis", "magma");
    sync(world);
    memory(world, &["erase", &text(&pending(world)[0]["id"]), "-y"]);
    assert_eq!((sync(world), cached(world)), ([1, 0, 0], None));
    team.edit(&file, "viridis", "turbo");
    memory(world, &["edit", &id, "--body", "Plots use cividis."]);
    assert_eq!(sync(world), [0, 0, 1]);
    let shown = world.zyra(&["memory", "issues"]).stdout;
    assert!(shown.contains("- Plots use cividis.\n    + Plots use turbo."), "{shown}");
}
