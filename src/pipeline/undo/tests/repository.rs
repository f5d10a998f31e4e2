//! Runs of git.

use super::*;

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
fn nothing_comes_back_that_names_a_pruned_object() {
    for commands in ["git branch -D side", "git stash drop", "git rm -q --cached b"] {
        let scene = Scene::with(REPOSITORY);
        scene.run(commands);
        scene.shell("git reflog expire --expire=now HEAD; git prune --expire=now");
        let tree = scene.tree();
        let changes = scene.turn(Undo);
        assert!(changes.iter().any(|it| it.starts_with("Pruned")) && scene.tree() == tree, "{commands}: {changes:?}");
    }
}
