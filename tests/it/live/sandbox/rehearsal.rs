//! Rehearsals on the kernel's own overlay.

use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::trees::{scripts, tree};
use super::*;

#[test]
#[ignore = "needs bubblewrap"]
fn applying_equals_running_and_undo_gives_back_the_first_tree() {
    as_both_users(|site| {
        let config = Config {
            cases: 40,
            rng_seed: RngSeed::Fixed(10),
            failure_persistence: None,
            max_shrink_iters: 40,
            ..Config::default()
        };
        let (work, direct) = (&site.world.work, site.world.root.join("direct"));
        let outcome = TestRunner::new(config).run(&scripts(), |(first, second)| {
            site.host(&format!("rm -rf ./* ../direct ~/.zyra; {first}; cp -a . ../direct")).success();
            site.host(&format!("cd ../direct; {second}")).success();
            let before = tree(work);
            site.shell(&second, &["--rehearse"]).success();
            assert_eq!(tree(work), tree(&direct));
            site.zyra(&["undo", "-y"]);
            assert_eq!(tree(work), before);
            Ok(())
        });
        outcome.unwrap();
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn closed_folders_and_files_are_applied_and_undone() {
    as_both_users(|site| {
        site.host("mkdir shut gone; echo 1 | tee shut/a gone/a; chmod 555 shut gone").success();
        let before = tree(&site.world.work);
        let script = "chmod 755 shut gone; rm -r gone; echo 2 > shut/a; mkdir new; echo 3 > new/a; chmod 0 new/a; chmod 555 shut new";
        site.shell(script, &["--rehearse"]).success();
        let after = tree(&site.world.work);
        assert_eq!(
            after.values().cloned().collect::<Vec<_>>()[1..],
            ["folder 555", r"file 0 3\n", "folder 555", r"file 644 2\n"]
        );
        site.zyra(&["undo", "-y"]).success();
        assert_eq!(tree(&site.world.work), before);
        assert_eq!(fs::read_dir(site.world.home.join(".zyra/rehearsals")).unwrap().count(), 0);
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_list_has_sizes_and_diffs_and_stays_text() {
    let site = Site::new("root");
    site.host("printf 'a\nb\n' > notes; mkdir old; echo x > old/x; echo y > tool; truncate -s 300M huge").success();
    let before = tree(&site.world.root.join("work/old"));
    let script = r#"printf 'a\n\033[2Jc\n' > notes; rm -r old huge; chmod 755 tool; ln -s notes link; printf '\0' > "$(printf 'n\033\377')"; mkfifo pipe; echo said"#;
    let run = site.shell(script, &["--rehearse", "--dry-run"]).success();
    insta::assert_snapshot!(run.stdout, @r"
    said
    In the rehearsal: 2 created, 2 changed, 3 deleted
      created link  (link to notes)
      created n\u{1b}\xff  (1 B, binary)
      changed notes  (4 B → 8 B)
          @@ -1,2 +1,2 @@
           a
          -b
          +\u{1b}[2Jc
      changed tool  (2 B, same content, mode 644 → 755)
      deleted huge  (300.00 MiB)
      deleted old/
      deleted old/x  (2 B)
          -x
    ");
    assert!(run.stderr.contains("pipe is a pipe or a socket"), "{run}");

    let report = site.plan(&step(script), &["--rehearse", "--json", "-y"]).success().json();
    assert_eq!((&report["status"], &report["rehearsal"]["stdout"]), (&json!("ready"), &json!("said\n")));
    let size = |bytes| json!({"kind": "file", "bytes": bytes, "mode": "644"});
    let diff = "@@ -1,2 +1,2 @@\n a\n-b\n+\x1b[2Jc\n";
    let notes = json!({"path": "notes", "action": "changed", "before": size(4), "after": size(8), "diff": diff});
    assert!(report["rehearsal"]["changes"].as_array().unwrap().contains(&notes), "{report}");
    assert_eq!(tree(&site.world.work.join("old")), before);
    assert!(!site.world.home.join(".zyra/wizard_history").exists(), "what was dropped is no history");

    site.shell("rm huge", &["--rehearse"]).success();
    site.zyra(&["undo", "-y"]).success();
    assert_eq!(site.world.work.join("huge").metadata().unwrap().len(), 300 << 20, "no file is too large to undo");
}

#[test]
#[ignore = "needs bubblewrap"]
fn nothing_is_applied_after_a_failure_without_an_answer_or_when_held_back() {
    let site = Site::new("root");
    assert_eq!(site.shell("touch a; exit 3", &["--rehearse"]).code, 3);
    assert_eq!(site.plan("sh -c 'touch a'", &["--rehearse"]).code, 2);
    site.world.write(site.world.root.join("sh.json"), MANIFEST.replace("writes", "destructive"));
    let run = site.shell("touch a", &["--rehearse"]);
    assert!(run.code == 1 && run.stderr.contains("held back") && run.stdout.contains("created a"), "{run}");
    assert!(!site.world.exists("a"));
    site.shell("touch a", &["--rehearse", "--allow-destructive"]).success();
    assert!(site.world.exists("a"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_named_input_outside_the_folder_can_be_read() {
    let site = Site::new("root");
    site.world.write(site.world.home.join("data/in.csv"), "1\n");
    site.plan("sh -c cat < ~/data/in.csv > out.csv", &["--rehearse", "-y"]).success();
    assert_eq!(site.world.read("out.csv"), "1\n");
}

#[test]
#[ignore = "needs bubblewrap"]
fn at_the_question_a_plan_can_be_tried_and_a_file_edited_meanwhile_is_kept() {
    let site = Site::new("root");
    site.replies(&[json!({"text": "```\nsh -c 'echo theirs > a'\n```"})]);
    for (answer, meanwhile, said, content) in
        [("", false, "Dropped", "old"), ("a", true, "a changed since", "mine"), ("a", false, "Applied 1", "theirs\n")]
    {
        site.world.write("a", "old");
        let mut terminal = site.world.terminal(&["wizard", "--manifest", "../sh.json", "--prompt", "do it"]);
        terminal.exp_string("[c]ancel? ").unwrap();
        terminal.send_line("t").unwrap();
        assert!(terminal.exp_string("[s]how all? ").unwrap().contains("+theirs"));
        meanwhile.then(|| site.world.write("a", "mine"));
        terminal.send_line(answer).unwrap();
        assert!(terminal.exp_eof().unwrap().contains(said));
        assert_eq!(site.world.read("a"), content);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_next_run_finishes_what_a_kill_cut_short() {
    const FILES: usize = 5000;
    as_both_users(|site| {
        let script = step(&format!("seq {FILES} | xargs touch"));
        let mut child = site.plan_command(&script, &["--rehearse", "-y"]).stdout(Stdio::null()).spawn().unwrap();
        wait_until("the first file", || site.world.exists("1"));
        child.kill().and_then(|()| child.wait()).unwrap();
        let files = || fs::read_dir(&site.world.work).unwrap().count();
        assert!(files() < FILES, "the kill came too late to test anything");
        let run = site.shell("true", &[]).success();
        assert!(run.stderr.contains("finished applying") && files() == FILES, "{run}");
        site.zyra(&["undo", "-y"]).success();
        assert_eq!(files(), 0);
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn what_the_user_does_while_the_plan_runs_is_not_reversed() {
    for (meanwhile, stale) in [("mv a moved", "a"), ("rm -r d", "d"), ("chmod 700 d", "d"), ("touch b d/b", "")] {
        as_both_users(|site| {
            site.host("echo 1 > a; mkdir -m 755 d").success();
            let [sleep, go] =
                [format!("sleep 0.05{}", std::process::id()), site.open.path().join("go").display().to_string()];
            let script = format!("echo 2 >> a; touch d/new; until test -e {go}; do {sleep}; done");
            let mut command = site.plan_command(&step(&script), &["-y", "--rehearse"]);
            let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
            wait_until("the start", || is_running(&sleep));
            site.host(&format!("sleep 0.02; {meanwhile}; touch {go}")).success();
            let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
            let wanted =
                if stale.is_empty() { "Applied 2".into() } else { format!("nothing was applied: {stale} changed") };
            assert!(said.contains(&wanted), "{meanwhile}: {said}");
        });
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn hard_links_and_extended_attributes_are_applied_as_a_run_leaves_them() {
    const SET: &str = "python3 -c \"import os, sys; os.setxattr(sys.argv[1], 'user.by', sys.argv[2].encode())\"";
    // Each file with its content, its attributes, and the first name of its inode.
    const STATE: &str = "python3 -c \"import os; all = sorted(os.listdir()); [print(it, os.path.isfile(it) and \
                         open(it).read(), [os.getxattr(it, name) for name in os.listxattr(it)], \
                         next(first for first in all if os.path.samefile(first, it))) for it in all]\"";
    as_both_users(|site| {
        for script in [
            "echo more >> a; cat a".to_owned(),
            "sed -i s/1/9/ a".to_owned(),
            "chmod 600 a; echo more >> plain".to_owned(),
            "ln plain second; ln a third".to_owned(),
            "echo new > x; ln x y".to_owned(),
            "mv a moved".to_owned(),
            format!("{SET} plain you; mkdir d; {SET} d you"),
        ] {
            let first = format!("echo 1 > a; ln a b; echo 2 > plain; {SET} plain me");
            site.host(&format!("rm -rf ./* ../direct ~/.zyra; {first}; cp -a . ../direct")).success();
            let before = site.host(STATE).success().stdout;
            let after = site.host(&format!("cd ../direct; ({script}) >/dev/null; {STATE}")).success().stdout;
            site.shell(&script, &["--rehearse"]).success();
            assert_eq!(site.host(STATE).success().stdout, after, "{script}");
            site.zyra(&["undo", "-y"]).success();
            // A name that was taken from a file comes back as a file of its own.
            if !script.starts_with("sed") && !script.starts_with("mv") {
                assert_eq!(site.host(STATE).success().stdout, before, "{script}");
            }
        }
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn what_was_made_without_a_hidden_file_is_not_applied_unasked() {
    as_both_users(|site| {
        site.host("mkdir api; echo DOOR=otter > api/.env; echo c > c; echo 'tar czf bk.tgz api' > save.sh").success();
        for script in ["tar cf bk.tar api", "cp -r api bk", "sh save.sh", "cat api/.env | tee bk"] {
            let run = site.shell(script, &["--rehearse", "--allow-destructive"]);
            assert!(run.code == 1 && run.stderr.contains("read api/.env") && !run.stdout.contains("otter"), "{run}");
        }
        assert_eq!(site.host("ls").stdout, "api\nc\nsave.sh\n");
        assert!(!site.shell("ls -AR > list", &["--rehearse"]).success().stderr.contains("hides"));
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn half_of_a_script_is_not_applied_unasked() {
    as_both_users(|site| {
        site.host("echo precious > log").success();
        for place in ["/tmp", "/var/tmp", "$HOME/.config/app"] {
            let script = format!("mkdir -p {place}; gzip < log > {place}/parked; : > log");
            let run = site.shell(&script, &["--rehearse", "--allow-destructive"]);
            assert!(run.code == 1 && run.stderr.contains("/parked, and a rehearsal keeps only"), "{run}");
        }
        assert_eq!(site.world.read("log"), "precious\n");
        site.shell("t=$(mktemp); rev log > $t; cp $t ~/.cache/x; cat $t > log", &["--rehearse"]).success();
        assert_eq!(site.world.read("log"), "suoicerp\n");
    });
}
