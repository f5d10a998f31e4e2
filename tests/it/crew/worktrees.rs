use super::*;

const OWN: [&str; 3] = ["--worktree", "--permission", "auto"];

#[test]
fn committed_changed_and_new_files_all_come_back_but_never_zyra() {
    let crew = Crew::in_repository();
    crew.world.write("s.sh", "mkdir -p .zyra sub/.zyra; echo {} | tee .zyra/settings.json sub/.zyra/x; rm b.txt; echo c > c.txt
        git add -A; git -c user.name=w -c user.email=w@example.org commit -qm own; printf 'ONE' | dd conv=notrunc of=a.txt
        printf '\\0\\377' > '-new é.bin'");
    crew.commit();
    let id = crew.spawn(&[bash("sh s.sh")], &OWN);
    assert_eq!(crew.git(&["status", "--porcelain"]), "");
    let files = crew.json(&["diff", &id])["files"].clone();
    let file = |path, status| json!({"path": path, "status": status});
    let wanted =
        [file("-new é.bin", "added"), file("a.txt", "modified"), file("b.txt", "deleted"), file("c.txt", "added")];
    assert_eq!(files, json!(wanted));
    crew.world.write("../patch", crew.run(&["diff", &id]).stdout);
    crew.git(&["apply", "--check", "../patch"]);

    assert_fails(&crew.run(&["rm", &id]), 1, "unmerged work in 4 files");
    assert_eq!(crew.json(&["clean", "--days", "0"])["removed"], json!([]));
    assert_eq!(crew.json(&["merge", &id])["merges"][0]["status"], "merged");
    assert_eq!(crew.git(&["ls-files", "-z"]), "-new é.bin\0a.txt\0c.txt\0s.sh\0");
    assert!(crew.world.read("a.txt").starts_with("ONE\n") && crew.git(&["status", "--porcelain"]).is_empty());

    crew.run(&["continue", &id, &task(&[write("d.txt", "d")])]).success();
    assert_eq!(crew.json(&["diff", &id])["files"], json!([file("d.txt", "added")]));
    crew.run(&["merge", &id]).success();
    assert_eq!(crew.json(&["merge", &id])["merges"][0]["status"], "unchanged");
    crew.run(&["rm", &id]).success();
    assert_eq!((crew.git(&["branch"]), crew.git(&["worktree", "list"]).lines().count()), ("* main\n".into(), 1));
}

#[test]
fn a_conflict_is_reported_and_loses_nothing() {
    let crew = Crew::in_repository();
    let [first, second, third] = [("b.txt", "first\n"), ("b.txt", "second\n"), ("c.txt", "third\n")]
        .map(|(path, content)| crew.spawn(&[write(path, content)], &OWN));
    let run = crew.run(&["merge", "--json", &first, &second, &third]);
    assert_fails(&run, 1, "conflicts with your branch in b.txt");
    assert_eq!([0, 1, 2].map(|at| text(&run.json()["merges"][at]["status"])), ["merged", "conflict", "merged"]);
    assert_eq!((crew.world.read("b.txt"), crew.git(&["status", "--porcelain"])), ("first\n".into(), String::new()));
    assert_fails(&crew.run(&["rm", &second]), 1, "unmerged");
    crew.git(&["merge", "-X", "theirs", "-m", "by hand", &format!("zyra-crew/{second}")]);
    assert_eq!(crew.world.read("b.txt"), "second\n");
    crew.run(&["rm", &second]).success();
}

#[test]
fn a_merge_never_harms_uncommitted_work() {
    let crew = Crew::in_repository();
    let ids = ["a.txt", "untracked", "ignored", "free"].map(|path| crew.spawn(&[write(path, "worker")], &OWN));
    crew.world.write(".gitignore", "ignored\n");
    crew.commit();
    crew.git(&["config", "merge.autoStash", "true"]);
    let mine = ["a.txt", "untracked", "ignored", "b.txt"];
    mine.iter().for_each(|path| drop(crew.world.write(path, "mine")));
    crew.git(&["add", "b.txt"]);
    let before = crew.git(&["status", "--porcelain"]);
    for id in &ids[..3] {
        assert_fails(&crew.run(&["merge", id]), 1, "nothing was changed");
    }
    crew.run(&["merge", &ids[3]]).success();
    assert_eq!(
        (mine.map(|path| crew.world.read(path)), crew.world.read("free")),
        (["mine"; 4].map(String::from), "worker".into())
    );
    assert_eq!(crew.git(&["status", "--porcelain"]), before);
    crew.run(&["rm", "--force", &ids[0]]).success();
    assert!(!crew.git(&["branch"]).contains(&ids[0]));
}

#[test]
fn the_projects_rules_hold_in_a_worktree_once_they_are_trusted() {
    let crew = Crew::in_repository();
    let rules = r#"{"permissions": {"allow": ["Bash(touch ran)"], "deny": ["Edit(a.txt)"]}}"#;
    crew.world.write(".zyra/settings.json", rules);
    let changed = || {
        let id = crew.spawn(&[bash("touch ran"), write("a.txt", "x")], &["--worktree"]);
        crew.json(&["diff", &id])["files"].clone()
    };
    assert_eq!(changed(), json!([]));
    crew.world.zyra(&["trust"]).success();
    assert_eq!(changed(), json!([{"path": "ran", "status": "added"}]));
    crew.commit();
    assert_eq!(changed(), json!([{"path": "ran", "status": "added"}]));
}

#[test]
fn what_a_worker_does_to_its_git_runs_nothing_and_loses_nothing() {
    let crew = Crew::in_repository();
    crew.git(&["config", "core.hooksPath", "hooks"]);
    let hook = "mkdir hooks; printf '#!/bin/sh\\ntouch hooked' > hooks/post-merge; chmod +x hooks/*; rm .git";
    let id = crew.spawn(&[bash(hook)], &OWN);
    crew.run(&["merge", &id]).success();
    assert!(crew.world.exists("hooks/post-merge") && !crew.world.exists("hooked"));
    crew.run(&["rm", &id]).success();

    let commit = "-c user.name=w -c user.email=w@example.org commit -qam x";
    for (line, said) in [
        (format!("git init -q inner; cd inner; touch f; git add f; git {commit}"), "a repository of its own in inner"),
        (format!("rm b.txt; git {commit}; git checkout -q --detach HEAD~"), "has left its branch"),
    ] {
        let id = crew.spawn(&[bash(&line)], &OWN);
        assert_fails(&crew.run(&["merge", &id]), 1, said);
        assert_eq!(crew.run(&["rm", &id]).code, 1);
    }
}

#[test]
fn a_subfolder_is_kept_and_a_deleted_worktree_still_has_its_commits() {
    let crew = Crew::in_repository();
    std::fs::create_dir(crew.world.work.join("sub")).unwrap();
    let line = "touch new; git add new; git -c user.name=w -c user.email=w@example.org commit -qm x";
    let id = crew.spawn(&[bash(line)], &[&OWN[..], &["-d", "sub"]].concat());
    std::fs::remove_dir_all(crew.path(&crew.json(&["peek", &id])["dir"]).parent().unwrap()).unwrap();
    assert_fails(&crew.run(&["continue", &id, "x"]), 2, "is gone");
    assert_fails(&crew.run(&["rm", &id]), 1, "unmerged");
    crew.run(&["merge", &id]).success();
    assert!(crew.world.exists("sub/new"));
    crew.run(&["rm", &id]).success();
    assert_fails(&crew.run(&["diff", &crew.spawn(&[], &["--no-worktree"])]), 1, "has no worktree");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandboxed_worker_runs_any_command_but_only_in_its_worktree() {
    let crew = Crew::in_repository();
    let line = format!("touch {}/escaped; git status --short; git log --format=%s > made", crew.world.work.display());
    let id = crew.spawn(&[bash(&line)], &["--worktree", "--sandbox"]);
    crew.run(&["merge", &id]).success();
    assert_eq!((crew.world.read("made"), crew.world.exists("escaped")), ("work\n".into(), false));
}

#[test]
fn files_that_no_merge_brings_back_are_named_and_kept_but_caches_are_not() {
    let crew = Crew::in_repository();
    crew.world.write(".gitignore", "*.nc\n__pycache__/\ntarget/\n");
    std::fs::create_dir(crew.world.work.join("module")).unwrap();
    let head = crew.git(&["rev-parse", "HEAD"]);
    crew.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},module", head.trim())]);
    crew.commit();
    let caches = "mkdir -p x/__pycache__ target/debug; touch x/__pycache__/m target/CACHEDIR.TAG target/debug/m";
    for path in ["x/result.nc", "module"] {
        let id = crew.spawn(&[bash(caches), write(&path.replace("module", "module/new"), "data")], &OWN);
        let said = format!("{id}: {path}\n");
        assert_fails(&crew.run(&["diff", &id]), 0, &said);
        assert_fails(&crew.run(&["merge", &id]), 0, &said);
        assert_fails(&crew.run(&["rm", &id]), 1, &said);
        assert_eq!(crew.json(&["clean", "--days", "0"])["removed"], json!([]));
        crew.run(&["rm", "--force", &id]).success();
    }
    crew.run(&["rm", &crew.spawn(&[bash(caches)], &OWN)]).success();
}

#[test]
fn a_merge_never_brings_back_commits_that_the_user_has_left() {
    for leave in [&["switch", "-qc", "other", "HEAD~"][..], &["reset", "-q", "--hard", "HEAD~"]] {
        let crew = Crew::in_repository();
        crew.world.write("left", "");
        crew.commit();
        let id = crew.spawn(&[write("new", "")], &OWN);
        crew.git(leave);
        assert_eq!(crew.json(&["diff", &id])["files"], json!([{"path": "new", "status": "added"}]));
        let run = crew.run(&["merge", &id]);
        assert_fails(&run, 1, "which your present branch lacks");
        assert_fails(&crew.run(&["rm", &id]), 1, "unmerged work in 1 file");
        let advised: Vec<_> = run.stderr.split('`').nth(1).unwrap().split(' ').collect();
        crew.git(&advised[1..]);
        assert!(crew.world.exists("new") && !crew.world.exists("left"));
        crew.run(&["rm", &id]).success();
    }
}

#[test]
fn a_projects_model_serves_unless_one_is_chosen_and_a_broken_project_starts_nothing() {
    let crew = Crew::in_repository();
    crew.world.write("agents.yaml", "version: 1\nagents: [{name: a, model: 'openai:own'}]\n");
    let model = |flags: &[&str]| {
        crew.spawn(&[], flags);
        text(&crew.server.received().pop().unwrap().body["model"])
    };
    assert_eq!([model(&[]), model(&["--worktree"]), model(&["--model=mine"])], ["own", "own", "mine"]);
    crew.world.write("agents.yaml", "agents: [");
    assert_fails(&crew.run(&["spawn", "--async", "--worktree", "x"]), 3, "agents.yaml");
    assert_eq!(crew.sessions().len(), 3);
}

#[test]
fn in_a_repository_a_worker_that_can_write_gets_a_worktree_unless_told_not_to() {
    let crew = Crew::in_repository();
    let has_branch =
        |path, flags| crew.json(&["peek", &crew.spawn(&[write(path, "x")], flags)]).to_string().contains("zyra-crew/");
    assert!(has_branch("apart", &[]) && !crew.world.exists("apart"));
    assert!(!has_branch("here", &["--no-worktree"]) && crew.world.exists("here"));
    assert!(!has_branch("nowhere", &["--permission", "deny"]));
}

#[test]
fn a_moved_project_keeps_its_crew_and_a_copy_takes_none() {
    let mut crew = Crew::in_repository();
    let id = crew.spawn(&[write("c.txt", "c")], &OWN);
    let [first, copy, moved] = ["work", "copy", "moved"].map(|name| crew.world.root.join(name));
    assert!(crew.world.command("cp").arg("-R").args([&first, &copy]).status().unwrap().success());
    crew.world.work = copy;
    assert!(crew.sessions().is_empty());
    std::fs::rename(first, &moved).unwrap();
    crew.world.work = moved;
    assert!(crew.run(&["ls"]).success().stderr.contains("has come along"));
    crew.run(&["continue", &id, &task(&[write("d.txt", "d")])]).success();
    crew.run(&["merge", &id]).success();
    assert!(crew.world.exists("c.txt") && crew.world.exists("d.txt"));
    crew.run(&["rm", &id]).success();
    assert_eq!(crew.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn a_repository_that_takes_a_moved_projects_place_takes_none_of_its_crew() {
    for is_newcomer_used in [false, true] {
        let mut crew = Crew::in_repository();
        let id = crew.spawn(&[write("c.txt", "c")], &[]);
        let updated = crew.sessions()[0]["updated_at"].clone();
        let [first, moved] = ["work", "moved"].map(|name| crew.world.root.join(name));
        std::fs::rename(&first, &moved).unwrap();
        std::fs::create_dir(&first).unwrap();
        crew.git(&["clone", "-q", "../moved", "."]);
        if is_newcomer_used {
            let run = crew.run(&["clean", "--days", "0", "--force"]).success();
            assert!(run.stderr.contains("another repository was here") && run.stdout.is_empty(), "{run}");
            crew.spawn(&[write("other.txt", "o")], &[]);
        }
        crew.world.work = moved;
        assert_eq!(crew.sessions().iter().map(|it| text(&it["updated_at"])).collect::<Vec<_>>(), [text(&updated)]);
        crew.run(&["merge", &id]).success();
        assert!(crew.world.exists("c.txt"));
        crew.world.work = first;
        assert_eq!(crew.sessions().len(), usize::from(is_newcomer_used));
    }
}

#[test]
fn a_folder_of_which_nothing_is_committed_is_worked_in() {
    let mut crew = Crew::new();
    crew.git(&["init", "-q"]);
    crew.spawn(&[write("a.txt", "a")], &[]);
    crew.commit();
    crew.world.write("new/data.txt", "d");
    crew.world.work.push("new");
    crew.spawn(&[write("b.txt", "b")], &[]);
    assert!(crew.world.exists("../a.txt") && crew.world.exists("b.txt"));
}
