//! What spares the user a question, and what they can hand the model.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;
use crate::server::Answer;

/// All that a model which only says "ok" is sent in its last request.
fn sent(world: &mut World, args: &[&str], input: &str) -> (String, Run) {
    let server = Server::start(|_| Answer::text("ok"));
    connect(world, &server);
    let run = world.zyra_with_input(&[&["agent"], args].concat(), input).success();
    (server.received().pop().unwrap().body.to_string(), run)
}

#[test]
fn a_line_that_only_reads_ordinary_files_needs_no_question() {
    let mut world = World::new();
    world.write("src/a.txt", "one\ntwo\n");
    world.write(".env", "KEY=otter-lamp\n");
    world.write("private/b.txt", "hidden");
    world.write("../home/.zyra/settings.json", r#"{"permissions": {"deny": ["Read(private/*)"]}}"#);
    symlink(world.write("../outside", "far"), world.work.join("link")).unwrap();
    symlink(&world.home, world.work.join("far")).unwrap();
    world.write("nested/deep/.env", "KEY=otter-lamp\n");
    world.write("nested/HEAD", "ref: refs/heads/main");
    assert!(world.command("git").args(["init", "-q"]).status().unwrap().success());
    world.write("names", "nested/deep/.env\0");
    world.write("odd/a link", "");
    ["jq", "file"].iter().for_each(|name| drop(world.program(name, &format!("echo {name} ran"))));
    // It lists all the files below its last word, as ripgrep does with `--hidden`.
    world.program("rg", r#"for last; do :; done; [ "$1" = --files ] && find "$last" -type f -print0 || echo rg ran"#);
    let free = [
        ("ls src", "a.txt"),
        ("cat src/a.txt | wc -l", "2"),
        ("head -n 1 src/*.txt", "one"),
        ("grep -rn two src", "a.txt:2:two"),
        ("cd src && grep -rn two . | head", "a.txt:2:two"),
        ("sed -n 2p src/a.txt", "two"),
        ("find src -name '*.txt'", "src/a.txt"),
        ("git status --short", "?? src/"),
        ("cd src && cat a.txt && git status --short .", "?? ./"),
        ("ls absent 2>/dev/null || true", "no output"),
        ("awk -F o -v n=1 'NR>n {print toupper($1)}' src/a.txt", "TW"),
        ("jq -r --arg a b '.deps.env | length' src/a.txt", "jq ran"),
        ("file -b src/a.txt", "file ran"),
        ("find src -name '*.txt' | xargs wc -l", "2 src/a.txt"),
        ("cd src && find . -name a.txt -print0 2>/dev/null | xargs -0 grep -H two | cat", "./a.txt:two"),
        ("rg -ni -g '*.txt' two src", "rg ran"),
    ];
    assert_holds(&play(&mut world, &free.map(|it| bash(it.0)), &["go"]), &free.map(|it| it.1));
    let asked = [
        "cat .env",
        "cat .e*",
        "cat link",
        "cat ../outside",
        "cat ~/.zyra/settings.json",
        "cat private/b.txt",
        "cat < link",
        "cat $(echo link)",
        "grep -r KEY .",
        "grep -r KEY",
        "cd src && ls & grep -r KEY .",
        "cd src && false || grep -r KEY .",
        "cd absent && ls; grep -r KEY .",
        "grep -f../outside src/a.txt",
        "ls > list",
        "ls; touch list",
        "sort -o list src/a.txt",
        "uniq src/a.txt list",
        "sed -n 'w list' src/a.txt",
        "find src -delete",
        "find src -fprint list",
        "find src -exec cat link ';'",
        "git diff --output=list",
        "git branch new",
        "git show HEAD:.env",
        "git show HEAD",
        "git log -p",
        "cd .. && cat outside",
        "cd private && cat b.txt",
        "cd nested && cat < ../link",
        "cd nested && grep -r KEY deep src",
        "grep -r -f src/a.txt",
        "cd src; cat ../link",
        "(cd src); cat link",
        "cd far && ls",
        "cd && ls",
        "cd ~ && ls",
        "cd nested && git status",
        "git -c core.pager=cat log",
        "PATH=. ls",
        r#"awk 'BEGIN{system("touch list")}'"#,
        r#"awk '{print > "list"}' src/a.txt"#,
        r#"awk 'BEGIN{getline x < ".env"; print x}'"#,
        r#"awk 'BEGIN{ARGV[1]=".env"; ARGC=2} 1'"#,
        r#"awk 'BEGIN{print ENVIRON["HOME"]}'"#,
        "awk -f src/a.txt",
        "awk 1 nested/deep/.env",
        "jq -n env",
        "jq -n '{a: $ENV.HOME}'",
        r#"jq -n 'import "x" as $x; $x'"#,
        "jq -R . .env",
        "jq -nf src/a.txt",
        "file -f names",
        "file -C -m src/a.txt",
        "sort --files=names",
        "rg --pre cat x src",
        "rg -z x src",
        "rg -g '' -uu x src",
        r#"awk 'BEGIN{x = 1==ARGV[1]=".env"; ARGC=2} 1'"#,
        "rg KEY nested",
        "rg -e KEY nested",
        "rg KEY",
        "find nested -type f | xargs cat",
        "find src -mmin -5 | xargs cat",
        "find src -type f | xargs rm",
        "find src -type f | xargs uniq",
        "find src -type f | xargs -a names -0 cat",
        "find odd -type f | xargs cat",
        "cat names | xargs -0 cat",
        "cat names | grep -a env 2>/dev/null | xargs -0 cat",
        "find src -type f | xargs -0 cat < names",
        "find src; xargs -0 cat",
        "env",
    ];
    // A run has a limit of turns.
    let results: Vec<_> = asked.map(bash).chunks(40).flat_map(|turns| play(&mut world, turns, &["go"])).collect();
    assert_eq!(results.len(), asked.len());
    for (line, result) in asked.iter().zip(results) {
        assert!(result.starts_with('!') && result.contains("approval"), "{line}: {result}");
    }
    assert!(!world.exists("list") && world.exists("src/a.txt"));
    assert_holds(&play(&mut world, &[bash("ls")], &["go", "--permission", "deny"]), &["!deny"]);
}

#[test]
fn git_asks_where_its_settings_name_a_program() {
    let mut world = World::new();
    let git = |world: &World, line: &str| {
        let mut git = world.command("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.org"]).args(line.split(' '));
        assert!(git.output().unwrap().status.success(), "{line}");
    };
    let tool = world.program("tool", &format!("touch {}/ran; cat", world.root.display()));
    world.write(".gitattributes", "*.nb diff=nb filter=nb\n");
    world.write("a.nb", "one\n");
    world.write("inner/b", "");
    for line in ["-C inner init -q", "-C inner add .", "-C inner commit -qm 1", "init -q", "add .", "commit -qm 1"] {
        git(&world, line);
    }
    world.write("a.nb", "two\n");
    for (folder, key, line) in [
        (".", "diff.nb.textconv", "git diff -- a.nb"),
        (".", "diff.external", "git diff"),
        (".", "filter.nb.clean", "git diff"),
        (".", "core.fsmonitor", "git status"),
        ("inner", "core.fsmonitor", "git status"),
    ] {
        git(&world, &format!("-C {folder} config {key} {}", tool.display()));
        assert_holds(&play(&mut world, &[bash(line)], &["go"]), &["!approval"]);
        assert!(!world.exists("../ran"), "{key}");
        git(&world, &format!("-C {folder} config --unset {key}"));
    }
    assert_holds(&play(&mut world, &[bash("git diff"), bash("git status --short")], &["go"]), &["+two", "M a.nb"]);
}

#[test]
fn a_patch_needs_no_question_unless_it_holds_a_file_of_secrets() {
    let mut world = World::new();
    let git = |world: &World, line: &str| {
        let mut git = world.command("git");
        let output =
            git.args(["-c", "user.name=t", "-c", "user.email=t@example.org"]).args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{line}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    world.write("src/a.txt", "one\n");
    world.write("secrets/db", "otter lamp\n");
    for line in ["init -q", "add .", "commit -qm first", "rm -rq secrets", "commit -qm second"] {
        git(&world, line);
    }
    world.write("src/a.txt", "two\n");
    git(&world, "commit -qam third");
    world.write("src/a.txt", "three\n");
    let free = [
        ("git diff", "+three"),
        ("git show HEAD", "+two"),
        ("git diff -U1 HEAD~2 -- src", "-one"),
        ("git diff HEAD~1..HEAD", "+two"),
        ("git diff --stat HEAD~2", "secrets/db"),
        ("git log -p -1 --pretty=format:%s", "+two"),
        ("git log -p --graph -U1 -n 5 -- src", "+one"),
        ("git blame -L 1,1 HEAD -- src/a.txt", "two"),
        ("git grep -n three", "src/a.txt:1:three"),
        ("git grep -e one HEAD~2 -- src", "a.txt:one"),
        ("git ls-files | xargs cat", "three"),
    ];
    assert_holds(&play(&mut world, &free.map(|it| bash(it.0)), &["go"]), &free.map(|it| it.1));
    let [blob, tree] = ["secrets/db", "secrets"].map(|path| git(&world, &format!("rev-parse HEAD~2:{path}")));
    let (blob, trees) = (format!("git show --stat {blob}"), format!("git diff {tree}..HEAD"));
    let asked = ["git diff HEAD~2", "git show HEAD~1", "git show -3", "git show --oneline HEAD HEAD~2", &blob, &trees];
    assert_holds(&play(&mut world, &asked.map(bash), &["go"]), &asked.map(|_| "!approval"));
    let asked = [
        "git log -p",
        "git log -p -2",
        "git log -U -1 HEAD~1",
        "git log -p --full-diff -- src",
        "git log -Sotter",
        "git blame HEAD~2 -- secrets/db",
        "git blame --contents src/a.txt src/a.txt",
        "git grep absent HEAD~2",
        "git grep -Ocat three",
        "git grep --untracked three",
    ];
    assert_holds(&play(&mut world, &asked.map(bash), &["go"]), &asked.map(|_| "!approval"));
    world.work.push("src");
    assert_holds(&play(&mut world, &[bash("git diff"), bash("git show HEAD~1")], &["go"]), &["+three", "!approval"]);
}

#[test]
fn what_only_cuts_down_an_allowed_commands_output_needs_no_rule() {
    let mut world = World::new();
    world.program("cargo", "echo one; echo two");
    world.write("../home/.zyra/settings.json", r#"{"permissions": {"allow": ["Bash(cargo test *)"]}}"#);
    let free = ["cargo test 2>&1 | tail -n 1", "cargo test | grep two | sort", "cargo test | awk 'NR>1'"];
    assert_holds(&play(&mut world, &free.map(bash), &["go"]), &["two", "two", "two"]);
    let asked = [
        "| tail later",
        "| awk 1 later",
        "| xargs cat",
        "| grep -f later",
        "| grep -ex later",
        "| grep 5 later",
        "| grep -r x",
        "| sort -o out",
        "| tail > out",
        "; ls",
        "| sh",
    ];
    let lines = asked.map(|rest| bash(&format!("cargo test {rest}")));
    assert_holds(&play(&mut world, &lines, &["go"]), &asked.map(|_| "!approval"));
}

#[test]
fn the_rule_on_offer_covers_nothing_worse_than_what_is_shown() {
    let mut world = World::new();
    world.set("TERM", "dumb");
    let offers = [
        ("git push origin main", "Bash(git push origin main) in"),
        ("git stash", "Bash(git stash) in"),
        ("git add a", "Bash(git add *) in"),
        ("gh repo view", "Bash(gh repo view *) in"),
        ("cargo test | tail -n 5", "Bash(cargo test *) in"),
        ("touch 'a b'", "Bash(touch 'a b') in"),
    ];
    script(&mut world, &offers.map(|it| bash(it.0)));
    let mut terminal = world.terminal(&["agent", "run", "go"]);
    for (line, offer) in offers {
        terminal.exp_string("always allow ").unwrap();
        let shown = terminal.exp_string("[y/N]").unwrap();
        assert!(shown.starts_with(offer), "{line}: {shown}");
        terminal.send_line("n").unwrap();
    }
    terminal.exp_eof().unwrap();
}

#[test]
fn what_was_typed_before_a_question_does_not_answer_it() {
    let mut world = World::new();
    world.set("TERM", "dumb");
    world.program("slow", "touch started; until [ -e typed ]; do sleep 0.05; done");
    world.write("../home/.zyra/settings.json", r#"{"permissions": {"allow": ["Bash(slow)"]}}"#);
    script(&mut world, &[bash("slow"), bash("touch unseen")]);
    let mut terminal = world.terminal(&["agent", "run", "go"]);
    wait_until(|| world.exists("started"));
    terminal.send_line("y").unwrap();
    world.write("typed", "");
    terminal.exp_string("[y/N]").unwrap();
    terminal.send_line("n").unwrap();
    terminal.exp_eof().unwrap();
    assert!(!world.exists("unseen"));
}

#[test]
fn a_reply_that_broke_off_never_reaches_a_pipe() {
    let half = Answer::events(&[json!({"choices": [{"delta": {"content": "first try\nof"}}]})]);
    let (mut world, server) = (World::new(), Server::script(vec![half, Answer::text("second try")]));
    connect(&mut world, &server);
    assert_eq!(world.zyra(&["agent", "run", "go"]).success().stdout, "second try\n");
}

#[test]
fn diff_shows_the_files_as_they_stand_and_the_model_hears_of_an_undo() {
    let mut world = World::new();
    world.write("a", "one\n");
    world.write("gone", "bye\n");
    let edit = call("edit_file", json!({"path": "a", "old": "one", "new": "two"}));
    script(&mut world, &[edit, json!({"text": "ok"}), bash("echo three > a; rm gone; echo hi > new")]);
    let typed = "first\nsecond\n/diff\n/undo -y\n/undo -y\n/diff\n";
    let run = world.zyra_with_input(&["agent", "chat", "--permission", "auto"], typed).success();
    let (before, after) = run.stdout.split_once("Last run").unwrap();
    assert!(["-one\n  +three", "-bye", "+hi", "deleted  gone"].iter().all(|part| before.contains(part)), "{run}");
    assert!(!before.contains("two") && after.ends_with("No file is changed by the agent.\n"), "{run}");
    assert_eq!(sent(&mut world, &["run", "--continue", "go"], "").0.matches("has run /undo").count(), 2);
}

#[test]
fn what_cannot_be_attached_or_run_is_said() {
    let mut world = World::new();
    world.write("src/a.rs", "");
    let (body, run) = sent(&mut world, &["chat"], "!\n!cd src\nask @kim about @src and @src/b.rs.\n");
    let said = ["write a shell line", "`cd` alone", "src is not attached: it is a folder", "src/b.rs is not attached"];
    assert!(said.iter().all(|part| run.stderr.contains(part)) && !run.stderr.contains("kim"), "{run}");
    assert!(!body.contains("which they ran"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_edit_keeps_the_owner_and_the_attributes() {
    use std::os::unix::fs::MetadataExt;
    let mut world = World::new();
    let path = world.write("a", "old");
    // Not every user can give a file away, and not every file system takes attributes.
    let is_given_away = std::os::unix::fs::chown(&path, Some(1234), Some(1234)).is_ok();
    let is_marked = rustix::fs::setxattr(&path, "user.origin", b"buoy", rustix::fs::XattrFlags::empty()).is_ok();
    auto(&mut world, &[call("edit_file", json!({"path": "a", "old": "old", "new": "new"}))]);
    assert_eq!(world.read("a"), "new");
    assert_eq!(path.metadata().unwrap().uid() == 1234, is_given_away);
    assert_eq!(rustix::fs::getxattr(&path, "user.origin", &mut [0_u8; 8][..]).is_ok(), is_marked);
    world.zyra(&["undo", "-y"]).success();
    assert_eq!(world.read("a"), "old");
}

#[test]
fn always_allow_saves_a_rule_that_holds_now_and_later() {
    let mut world = World::new();
    world.set("TERM", "dumb");
    world.program("cargo", "echo $@ >> calls");
    script(&mut world, &[bash("cargo test -q"), bash("cargo test again"), bash("cargo publish")]);
    let mut terminal = world.terminal(&["agent", "run", "go"]);
    for (offer, typed) in [("Bash(cargo test *)", "a"), ("Bash(cargo publish", "")] {
        terminal.exp_string(&format!("always allow {offer}")).unwrap();
        terminal.exp_string("[y/N]").unwrap();
        terminal.send_line(typed).unwrap();
    }
    terminal.exp_eof().unwrap();
    assert_eq!(world.read("calls"), "test -q\ntest again\n");
    assert_holds(&play(&mut world, &[bash("cargo test"), bash("cargo publish")], &["go"]), &["", "!approval"]);
}

#[test]
fn always_allow_never_trusts_a_file_that_came_with_the_project() {
    let (mut world, theirs) = (World::new(), r#"{"permissions": {"allow": ["Bash"]}}"#);
    world.set("TERM", "dumb").write(".zyra/settings.json", theirs);
    script(&mut world, &[bash("touch a")]);
    let mut terminal = world.terminal(&["agent", "run", "go"]);
    terminal.exp_string("[y/N]").unwrap();
    terminal.send_line("a").unwrap();
    terminal.exp_string("only for this session").unwrap();
    terminal.exp_eof().unwrap();
    assert!(world.exists("a") && world.read(".zyra/settings.json") == theirs);
    assert_holds(&play(&mut world, &[bash("touch b")], &["go"]), &["!approval"]);
}

#[test]
fn a_commands_output_shows_masked_while_it_runs() {
    let mut world = World::new();
    world.set("TERM", "xterm").write(".env", "KEY=otter-lamp\n");
    world.program("slow", "echo step $((1+1)) otter-lamp; until [ -e seen ]; do sleep 0.1; done");
    script(&mut world, &[bash("slow")]);
    let mut terminal = world.terminal(&["agent", "run", "go", "--permission", "auto"]);
    terminal.exp_string("step 2 ").unwrap();
    world.write("seen", "");
    assert!(!terminal.exp_eof().unwrap().contains("otter-lamp"));
}

#[test]
fn named_files_piped_input_and_claude_md_reach_the_model_masked() {
    let mut world = World::new();
    world.write("CLAUDE.md", "Use tabs.");
    world.write("my notes.txt", "the notes");
    world.write("a.rs", "fn launch() {}");
    world.write("me", "not named");
    world.write(".env", "KEY=otter-lamp\n");
    let task = r#"explain @a.rs, @"my notes.txt" and @absent to you@me"#;
    let (body, _) = sent(&mut world, &["run", task], "error E42 near otter-lamp\n");
    assert!(["Use tabs.", "the notes", "fn launch", "error E42"].iter().all(|part| body.contains(part)), "{body}");
    assert!(!body.contains("otter-lamp") && !body.contains("not named"));

    world.write("AGENTS.md", "Use spaces.");
    let (body, run) = sent(&mut world, &["run", "explain"], &format!("first\n{}last", "é middle\n".repeat(500_000)));
    assert!(body.contains("Use spaces.") && !body.contains("Use tabs."));
    assert!(body.contains("first") && body.contains("last") && body.len() < 200_000, "{}", body.len());
    assert!(run.stderr.contains("only the start and the end"), "{run}");
}

#[test]
fn a_chat_runs_the_users_own_line_and_changes_its_model() {
    let mut world = World::new();
    let (body, run) = sent(&mut world, &["chat"], "!echo $((6*7))nd; exit 3\n/model other\n/model\nwhy?\n");
    assert!(run.stdout.contains("42nd") && run.stdout.matches("other").count() >= 2, "{run}");
    assert!(body.contains("42nd") && body.contains("exited with 3") && body.contains(r#""model":"other""#), "{body}");
}

#[test]
fn an_edit_keeps_hard_links_and_asks_about_a_read_only_file() {
    let mut world = World::new();
    fs::hard_link(world.write("a", "old"), world.work.join("twin")).unwrap();
    fs::set_permissions(world.write("locked", "old"), fs::Permissions::from_mode(0o444)).unwrap();
    let edit = |path| call("edit_file", json!({"path": path, "old": "old", "new": "new"}));
    assert_holds(&auto(&mut world, &[edit("a"), edit("locked")]), &["", "!read-only"]);
    assert_eq!(["twin", "locked"].map(|path| world.read(path)), ["new", "old"]);
    world.zyra(&["undo", "-y"]).success();
    assert_eq!(["a", "twin"].map(|path| world.read(path)), ["old", "old"]);
}

#[test]
fn a_page_is_read_in_its_own_encoding() {
    let page = |kind: &str, bytes: &[u8]| {
        Answer { chunks: vec![bytes.to_vec()], ..Answer::new(200, "") }.header("content-type", kind)
    };
    let site = Server::script(vec![
        page("text/plain; charset=ISO-8859-1", b"caf\xe9"),
        page("text/html", b"<meta charset=\"shift_jis\"><p>\x93\xfa\x96\x7b</p>"),
        page("text/plain; charset=nonsense", "café".as_bytes()),
    ]);
    let fetch = call("web_fetch", json!({"url": format!("http://{}/", site.address)}));
    let results = play(&mut World::new(), &vec![fetch; 3], &["go", "--allow-host", &site.address]);
    assert_holds(&results, &["café", "日本", "café"]);
}

#[cfg(target_os = "linux")]
#[test]
fn auto_says_when_it_has_no_sandbox_and_stops_if_one_was_set_up() {
    let mut world = World::new();
    world.program("bwrap", "[ $1 = --version ] && echo bubblewrap 0.12.0 && exit; echo bwrap: no >&2; exit 1");
    world.set("ZYRA_AUTO_SANDBOX", "true");
    script(&mut world, &[bash("echo ran >> calls")]);
    let run = |flags: &[&str]| world.zyra(&[&["agent", "run", "go", "--permission", "auto"], flags].concat());
    assert!(run(&[]).success().stderr.contains("shell commands run on this machine"));
    world.write("../home/.zyra_wizard.yaml", "sandbox: {engine: bubblewrap}");
    assert_eq!(run(&[]).code, 5);
    run(&["--no-sandbox"]).success();
    assert_eq!(world.read("calls"), "ran\nran\n");
}
