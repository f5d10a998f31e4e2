//! `fix`, `explain`, `try` and piped input.

use std::fs;

use crate::support::World;

fn scratch() -> World {
    let world = World::new();
    for name in ["notes.txt", "run1.csv", "reports/summary.txt"] {
        world.write(name, "one\n");
    }
    world.write(".git/HEAD", "ref: refs/heads/feature\n");
    world.write(".git/config", "[remote \"origin\"]\n");
    world.write(".git/packed-refs", "0000 refs/heads/feature\n0000 refs/remotes/origin/release\n");
    world
}

fn lines(world: &World, args: &[&str], input: &str) -> String {
    let plan = world.zyra_with_input(args, input).json();
    plan["steps"].as_array().unwrap().iter().map(|step| step["line"].as_str().unwrap()).collect::<Vec<_>>().join(" ; ")
}

#[test]
fn each_kind_of_slip_is_mended() {
    let world = scratch();
    for (typed, meant) in [
        ("gti status", "git status"),
        ("git stauts --shrot", "git status --short"),
        ("git git status", "git status"),
        ("ls-la", "ls -la"),
        ("find . --name 'a b'", "find . -name 'a b'"),
        ("sort \u{2014}reverse notes.txt", "sort --reverse notes.txt"),
        ("cat reprots/sumary.txt | wc --liens", "cat reports/summary.txt ; wc --lines"),
        ("git checkout relaese", "git checkout release"),
        ("git push", "git push --set-upstream origin feature"),
        ("git branch -d faeture", "git branch -d feature"),
        ("cp reports copy", "cp -r reports copy"),
        ("ls --color=alwys --sort tiem", "ls --color=always --sort time"),
        ("sort --sort=numric notes.txt", "sort --sort=numeric notes.txt"),
        ("mkdir a/b/c", "mkdir -p a/b/c"),
        ("git add ntoes.txt", "git add notes.txt"),
    ] {
        assert_eq!(lines(&world, &["fix", "--json", "--", typed], ""), meant);
    }
}

#[test]
fn a_line_that_may_be_meant_as_it_is_stays() {
    let world = scratch();
    let names = ["touch note.txt", "cp notes.txt note.txt", "cat run2.csv", "grep note.txt notes.txt", "ls --sort=tim"];
    for line in names.into_iter().chain(["git checkout -b releases", "touch note.txt && cat note.txt", "ls 2>&1"]) {
        assert_eq!(lines(&world, &["fix", "--json", "--", line], ""), "", "{line}");
    }
}

#[test]
fn a_mended_line_that_only_a_shell_can_run_is_printed() {
    let run = scratch().zyra(&["fix", "-y", "--", "gti status || cat notes.txt"]);
    assert!(run.stdout == "git status || cat notes.txt\n" && run.stderr.contains("is not run"), "{run}");
}

#[test]
fn a_guess_at_what_to_delete_needs_a_person() {
    let world = scratch();
    assert_ne!(world.zyra(&["fix", "-y", "--allow-destructive", "--", "rm", "note.txt"]).code, 0);
    assert!(world.exists("notes.txt"));
    world.write("report.txt", "mine");
    assert_ne!(world.zyra(&["fix", "-y", "--", "cp ntoes.txt report.txt"]).code, 0);
    assert_eq!(world.read("report.txt"), "mine");
}

#[test]
fn the_command_that_an_error_names_is_offered() {
    let errors = "fatal: use\n\n    git pull --rebase\n    rm -rf .\n";
    assert_eq!(lines(&scratch(), &["fix", "--json", "--", "git", "pull"], errors), "git pull --rebase");
}

#[test]
fn the_shell_key_mends_a_command_or_the_last_line() {
    let mut world = scratch();
    world.set("ZYRA_LAST_LINE", "sotr \"$(ls)\"");
    let key = |line: &str| world.zyra(&["ask", "--for-shell=bash", &format!("--prompt={line}")]).stdout;
    assert_eq!([key("git stauts"), key("")], ["git status\n", "sort \"$(ls)\"\n"]);
    assert!(!key("count notes.txt").starts_with("mount"));
}

#[test]
fn a_session_mends_its_last_line_offline() {
    let world = scratch();
    let run = world.zyra_with_input(&["ask", "-y"], "cp -p reports copy\nwhy did that fail?\n");
    assert!(run.stderr.contains("`reports` is a folder") && world.exists("copy/summary.txt"), "{run}");
}

#[test]
fn a_line_is_explained_with_no_tool_named() {
    let world = scratch();
    let run = world.zyra(&["explain", "sort", "-r", "notes.txt"]).success();
    assert!(run.stdout.contains("reverse") && run.stdout.contains("effect: reads"), "{run}");
    assert!(world.zyra(&["explain", "dd blocksize=4M"]).stderr.contains("has no operand `blocksize`"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_users_own_pages_are_examples_and_plans_with_credit() {
    let world = scratch();
    let page = "# tac\r\n\r\n- Flip the [z]orblat quux:\r\n\r\n`tac {{[-b|--before]}} {{path/to/file}}`\r\n";
    world.write(world.home.join(".cache/tldr/pages/common/tac.md"), page);
    let sheet =
        "% text\n# Wibble a frotz\ntac --invented <file>\n$ file: touch ran\n\n# Crack the numbat\nfactor <n>\n";
    world.write(world.home.join(".local/share/navi/cheats/mine.cheat"), sheet);
    let shown = world.zyra(&["explain", "tac"]).success().stdout;
    assert!(["tldr-pages", "tac --before <file>", "mine.cheat"].iter().all(|it| shown.contains(it)), "{shown}");

    let run = world.zyra(&["ask", "--json", "flip the zorblat quux with tac"]);
    assert_eq!(run.json()["steps"][0]["argv"][1], "--before", "{run}");
    assert!(run.json()["sure"] == false && run.stderr.contains("From tldr-pages"), "{run}");
    assert!(!lines(&world, &["ask", "--json", "wibble a frotz with tac"], "").contains("--invented"));
    assert_eq!(lines(&world, &["ask", "--json", "crack the numbat"], ""), "factor <n>");
    assert!(
        shown.contains("Wibble a frotz (not for the installed version)") && shown.contains("zorblat quux\n"),
        "{shown}"
    );
    assert!(!world.exists("ran"));
}

#[test]
fn piped_input_is_data_for_the_offline_planner() {
    let run = scratch().zyra_with_input(&["ask", "--tool=wc", "-y", "count the lines"], "a\nb\nc\n").success();
    assert!(run.stdout.lines().last().unwrap().trim_start().starts_with('3'), "{run}");
}

#[test]
fn why_is_left_to_a_model() {
    let run = scratch().zyra_with_input(&["ask", "why?"], "error\n");
    assert!(run.code == 1 && run.stderr.contains("only a model"), "{run}");
}

#[test]
fn a_model_is_shown_piped_input_without_its_secrets_and_may_just_answer() {
    let mut world = scratch();
    let input = "error: no rule for x.o\npassword=hunter2hunter2\n";
    let prompt = world.zyra_with_input(&["ask", "--provider=mock", "--show-prompt", "why?"], input).stdout;
    assert!(prompt.contains("no rule for x.o") && !prompt.contains("hunter2"), "{prompt}");
    let script = world.write("reply", r#"{"text": "The rule is missing."}"#);
    let run = world.set("ZYRA_MOCK_SCRIPT", script).zyra_with_input(&["ask", "--provider=mock", "why?"], input);
    assert_eq!(run.success().stdout, "The rule is missing.\n");
}

#[test]
#[ignore = "needs bubblewrap with overlays"]
fn any_command_is_tried_applied_and_undone() {
    let world = scratch();
    fs::remove_dir_all(world.work.join(".git")).unwrap();
    world.write("edit.sh", "echo two >> notes.txt\n[ -z \"$1\" ] || rm run1.csv\n");
    assert!(world.zyra(&["try", "--dry-run", "--", "sh", "edit.sh"]).success().stdout.contains("+two"));
    for line in ["edit.sh", "for name in *.txt; do echo two >> $name; done"] {
        assert!(world.zyra(&["try", "--dry-run", "--", line]).success().stdout.contains("+two"), "{line}");
    }
    assert_ne!(world.zyra(&["try", "-y", "--", "sh", "edit.sh", "--delete"]).code, 0);
    assert_eq!(world.read("notes.txt"), "one\n");
    world.zyra(&["try", "-y", "--allow-destructive", "--", "sh", "edit.sh", "--delete"]).success();
    assert!(world.read("notes.txt") == "one\ntwo\n" && !world.exists("run1.csv"));
    world.zyra(&["undo", "-y"]).success();
    assert!(world.read("notes.txt") == "one\n" && world.exists("run1.csv"));
    assert_ne!(world.zyra(&["try", "-y", "--", "shred notes.txt"]).code, 0);
    world.zyra(&["try", "-y", "--", "ls absent; cp notes.txt after.txt"]).success();
    assert_eq!(world.read("after.txt"), "one\n");
}

#[test]
fn two_dashes_before_a_one_dash_word_are_no_slip() {
    let world = scratch();
    world.program("kiln", "printf 'Usage: kiln [options]\n  -all  every pot\n  -slow  take all day\n'");
    let fixed = |line| lines(&world, &["fix", "--tool", "kiln", "--json", "--", line], "");
    assert_eq!([fixed("kiln --all"), fixed("kiln -slwo")], ["", "kiln -slow"]);
}

#[test]
fn split_says_that_it_overwrites_its_earlier_pieces() {
    let world = scratch();
    let warnings = || world.zyra(&["ask", "--json", "split -l 1 notes.txt"]).json()["steps"][0]["warnings"].to_string();
    world.write("xray.txt", "other");
    assert_eq!(warnings(), "[]");
    world.write("xaa", "keep");
    assert!(warnings().contains("may overwrite xaa"));
}

#[test]
fn tar_says_which_files_it_would_overwrite() {
    let world = scratch();
    assert!(world.command("tar").args(["czf", "all.tgz", "reports", "notes.txt"]).status().unwrap().success());
    world.write("other.txz", "");
    for (line, expected) in [
        ("tar -xf all.tgz", "overwrites reports/summary.txt and 1 more file"),
        ("tar -xf all.tgz notes.txt", "overwrites notes.txt"),
        ("tar -xf all.tgz -C reports --strip-components=1", "overwrites reports/summary.txt"),
        ("tar -xf other.txz", "overwrites any files that have the names of those in the archive"),
        ("tar -xf all.tgz -C reports", ""),
        ("tar -xkf all.tgz", ""),
    ] {
        let plan = world.zyra(&["ask", "--json", line]).json();
        assert_eq!(plan["steps"][0]["warnings"][0].as_str().unwrap_or_default(), expected, "{line}");
    }
}

#[test]
fn an_alias_a_test_and_a_deleted_file_are_no_slips() {
    let world = scratch();
    world.write(world.home.join(".gitconfig"), "[Alias]\r\n\tstashl = stash list\r\n[include]\n\tpath = more\n");
    world.write(world.home.join("more"), "[alias]\nlg=log\n");
    world.write(".git/config", "[alias]\n\tstats = status\n[core]\n\tstauts = 1\n");
    world.write(".git/index", "DIRC\0\0\0\x02 note.txt\0");
    for line in ["git stashl", "git lg -3", "git stats", "test -f note.txt && echo there", "git add note.txt"] {
        assert_eq!(lines(&world, &["fix", "--json", "--", line], ""), "", "{line}");
    }
    assert_eq!(lines(&world, &["fix", "--json", "--", "git stauts"], ""), "git status");
    let run = world.zyra(&["explain", "git stats"]).success();
    assert!(run.to_string().contains("is an alias of yours") && run.stdout.contains("unknown"), "{run}");
}

#[test]
fn a_fix_that_overwrites_in_a_folder_is_not_sure() {
    let world = scratch();
    world.write("old/notes.txt", "precious");
    world.write("old/summary.txt", "precious");
    assert!(world.command("tar").args(["cf", "all.tar", "notes.txt"]).status().unwrap().success());
    for (line, is_sure) in [
        ("cp ntoes.txt old", false),
        ("cp -r reprots/. old", false),
        ("tar xf all.tra", false),
        ("tar --extrcat -f all.tar", false),
        ("cp ntoes.txt reports", true),
    ] {
        let plan = world.zyra(&["fix", "--json", "--", line]).json();
        assert!(plan["status"] == "ready" && plan["sure"] == is_sure, "{line}: {plan:#}");
    }
}

#[test]
fn an_edit_of_piped_input_is_printed() {
    let mut world = scratch();
    for (request, result) in [("replace foo with bar", "bar\nbar\n"), ("remove duplicate lines", "foo\n")] {
        assert_eq!(world.zyra_with_input(&["ask", "-y", request], "foo\nfoo\n").success().stdout, result);
    }
    assert_eq!(world.zyra_with_input(&["ask", "--json", "compress it"], "foo\n").json()["sure"], false);
    let folder = world.root.join("piped");
    fs::create_dir(&folder).unwrap();
    let reply = serde_json::json!({"text": format!("```\nsed -i s/foo/baz/ {}/*\n```", folder.display())});
    let script = world.write("reply", reply.to_string());
    world.set("ZYRA_MOCK_SCRIPT", script).set("TMPDIR", folder);
    let run = world.zyra_with_input(&["ask", "--provider=mock", "-y", "--allow-destructive", "edit it"], "foo\n");
    assert_eq!(run.success().stdout, "baz\n");
}
