//! A command line given to `ask` means what it does in a shell, and a request that starts like one is still a request.

use crate::ask::{line, plan};
use crate::support::World;

fn folder() -> World {
    let world = World::new();
    for name in ["z.txt", "names.txt", "a", "tmp/x", "debug.tmp"] {
        world.write(name, "b\na\n");
    }
    world.write("Makefile", "report: z.txt\n\tcat z.txt\n");
    world
}

#[test]
fn a_command_line_is_planned_as_it_was_typed() {
    let world = folder();
    for typed in [
        "rmdir tmp",
        "cp z.txt out",
        "mv a b",
        "chmod 600 z.txt",
        "git stash pop",
        "git pull origin +a:b",
        "sort names.txt > sorted",
        "nice rm a",
        "ls nope 2>&1",
        "tar czf b.tgz tmp",
        "grep -r the tmp",
        "head -1 z.txt",
        "echo it is done > log.txt",
    ] {
        let plan = plan(&world, typed);
        assert_eq!((line(&plan).as_str(), plan.confidence()), (typed, None));
    }
    assert_eq!(line(&plan(&world, "rm *.tmp")), "rm debug.tmp");
}

#[test]
fn a_line_that_cannot_be_run_gets_its_own_error_and_no_guess() {
    let world = folder();
    for (typed, cause) in [
        ("cd nope && rm a", "there is no folder nope"),
        ("sort a > a", "a would be emptied before it is read"),
        ("grep b a > a", "a would be emptied before it is read"),
        ("no-such-program a z && rm a", "no-such-program"),
        ("ls --colr tmp", "has no option --colr"),
        ("for f in *.txt; do rm $f; done", "a loop or a condition is not supported"),
        ("rm a || rm z.txt", "`||` is not supported"),
        ("rm a && no-such-program -x", "no-such-program"),
    ] {
        let run = world.zyra(&["ask", "-y", "--allow-destructive", typed]);
        assert!(run.stdout.is_empty() && run.stderr.contains(cause), "{typed}: {}", run.stderr);
    }
    assert!(world.exists("a"));
}

#[test]
fn a_request_that_starts_with_a_programs_name_is_not_run_as_one() {
    let world = folder();
    for request in [
        "find big files",
        "find files > 10MB",
        "make a folder out",
        "sort names.txt by length",
        "cat z.txt and names.txt",
        "git log for last week",
        "git add everything",
        "head 1 names.txt",
        "mv z.txt -> y.txt",
        "rm old files",
        "find files -7 days old",
        "sum names.txt",
        "ls today's files",
        "for each file count the lines",
    ] {
        let plan = plan(&world, request);
        assert!(plan.steps().is_empty() || plan.confidence().is_some(), "{request}: {}", line(&plan));
    }
}

#[test]
fn the_preview_of_a_deletion_counts_the_files_inside_a_folder() {
    let world = folder();
    world.write("tmp/deep/y", "");
    for typed in ["rm -r tmp", "rm -r tm*", "find tmp -delete"] {
        let run = world.zyra(&["ask", "--dry-run", typed]);
        let said = run.stdout + &run.stderr;
        assert!(said.contains("with 2 files in all"), "{typed}: {said}");
    }
}

#[test]
fn a_command_line_reads_what_is_piped_in() {
    let run = folder().zyra_with_input(&["ask", "-y", "sort -r | head -1"], "m\nz\nc\n").success();
    assert_eq!(run.stdout, "z\n", "{run}");
}
