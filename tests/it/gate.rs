//! The gate on the installed programs. Whatever could reach outside the scratch folders is only validated, never run.

use std::fs;
use std::os::unix::fs::symlink;
use std::sync::LazyLock;

use zyra_wizard::manifest::{Catalog, Manifest};
use zyra_wizard::pipeline::{self, Error, HostRunner, Outcome, Unattended, approve};
use zyra_wizard::plan::Effect::{Destructive, Network, Reads, Unknown, Writes};
use zyra_wizard::plan::{Draft, Effect, Plan, Step, Workspace, validate};
use zyra_wizard::probe::Installed;

use crate::support::World;

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let variables = [("PATH".into(), "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin".into())];
    Catalog::new([Manifest::toolkit()]).with_installed(Installed::new(variables))
});

#[derive(Debug, PartialEq)]
enum Yes {
    Runs,
    NeedsFlag,
    NeedsPerson,
}

fn workspace(world: &World) -> Workspace {
    Workspace::new(&world.work).with_home(&world.home)
}

fn scratch() -> World {
    let world = World::new();
    for name in ["a", "b", "x.log", "y.log", "sub/a", "sub/b", "sub/z.log"] {
        world.write(name, format!("{name}\n"));
    }
    world
}

#[track_caller]
fn plan(world: &World, line: &str) -> Plan {
    validate(Draft::parse(line), &CATALOG, &workspace(world)).unwrap_or_else(|invalid| panic!("{line}: {invalid}"))
}

#[track_caller]
fn refusal(world: &World, line: &str) -> String {
    validate(Draft::parse(line), &CATALOG, &workspace(world)).expect_err(line).to_string()
}

fn warnings(world: &World, line: &str) -> Vec<String> {
    plan(world, line).steps().iter().flat_map(Step::warnings).cloned().collect()
}

fn under_yes(plan: Plan) -> Yes {
    match approve(plan, &mut Unattended::default()) {
        Ok(_) => Yes::Runs,
        Err(Error::HeldBack { destructive_only: true, .. }) => Yes::NeedsFlag,
        Err(Error::HeldBack { .. }) => Yes::NeedsPerson,
        Err(other) => panic!("{other}"),
    }
}

#[track_caller]
fn run(world: &World, line: &str) -> Outcome {
    let approved = approve(plan(world, line), &mut Unattended::default().allow_destructive(true)).unwrap().unwrap();
    pipeline::run(&approved, &mut HostRunner::default()).unwrap()
}

#[track_caller]
fn check_effects(world: &World, cases: &[(Effect, &[&str])]) {
    for (expected, line) in cases.iter().flat_map(|(effect, lines)| lines.iter().map(move |line| (effect, line))) {
        assert_eq!(plan(world, line).steps().iter().map(Step::effect).max(), Some(*expected), "{line}");
    }
}

#[test]
fn everyday_lines_have_no_warning_and_only_read() {
    let world = scratch();
    for line in [
        "head -3 a | tail -n +2 | tr -d x | sort -k2,2nr | uniq -c 2>/dev/null",
        r"find . \( -name '*.log' -o ! -newermt 2024-01-01 \) -type f -printf '%s %p\n'",
        "awk -F, -v OFS=, 'NR>1&&$2>5{print $1}' a",
        "sed -n -e 1p -e '$p' a b",
        "grep -2 -e x a",
        "echo -x; pwd; seq -3 3; date +%F; LC_ALL=C sort a",
        "git log -3 --oneline; git diff --staged; git tag; git rev-list --count --all; git config user.name",
        "git branch --list; git stash list; git shortlog -sn HEAD; git check-ignore a",
    ] {
        assert_eq!(warnings(&world, line), [""; 0], "{line}");
        check_effects(&world, &[(Reads, &[line])]);
    }
}

#[test]
fn words_that_change_more_than_they_seem_to_are_rated_so() {
    let destructive = [
        "tar -xGf a",
        "tar -xf a --listed-incremental=/dev/null",
        "git pull origin +a:b",
        "git fetch --refmap=+a:b origin a",
        "git send-pack origin +a:b",
        "git remote add --mirror=push x y",
        "git apply a",
        "git apply --check --apply a",
        "dd if=a of=b",
        "echo x > .git/hooks/pre-commit",
        "cp a sub/../.git/config",
        "gzip .git/HEAD",
        "tar -xf a.tar -C .git",
    ];
    let unknown = ["sed 's/a/b/w c' a", "awk '{print > $1}' a", "git config core.pager x", "date 01010101"];
    let writes = ["sed -i s/a/b/ a", "git config user.name Ada", "chmod -w a", "ls 2> c", "git tag v1"];
    check_effects(&scratch(), &[(Destructive, &destructive), (Unknown, &unknown), (Writes, &writes)]);
}

#[test]
fn a_command_inside_another_is_validated_and_lends_its_effects() {
    let world = scratch();
    let reads = ["find . -exec wc -l {} +", "ls | xargs grep x", "env LANG=C timeout 5 nice -n 1 ls", "env"];
    let writes = [
        r"find . -execdir sed -i s/a/b/ {} \;",
        "find . -print0 | xargs -0 sed -i s/a/b/",
        "ls | xargs sed -i s/a/b/ --",
        "find . -exec uniq {} +",
    ];
    let unknown = ["ls | xargs find .", "ls | xargs -I{} sed {} a", "env PATH=sub ls", r"find . -exec {} \;"];
    let destructive = ["find . -exec rm {} +", "ls | xargs -n1 timeout 1 rm"];
    check_effects(&world, &[(Reads, &reads), (Writes, &writes), (Unknown, &unknown), (Destructive, &destructive)]);
    assert!(refusal(&world, "find . -exec rm --bogus {} +").contains("`rm` has no option --bogus"));
    assert!(refusal(&world, "find . -exec rm {}").contains("needs a command and its end"));
    assert!(refusal(&world, "ls | xargs sh -c 'rm a'").contains("sh is not a program"));
    assert!(refusal(&world, &format!("{}ls", "env ".repeat(20))).contains("the limit of 8"));
}

#[test]
fn a_pipeline_file_is_rated_by_its_stages() {
    let world = scratch();
    let stage = |text: &str| format!("stages:\n  - {text}\n");
    world.write("copy.yaml", stage("{stage: export, command: local, args: {input: a, path: c}}"));
    world.write("sync.yaml", stage("{stage: acquire, command: ftp, args: {path: 'ftp://h.example/d', sync_dir: sub}}"));
    world.write("send.yaml", stage("{stage: export, command: post, args: {input: a, url: 'https://h.example/in'}}"));
    world.write("jobs.json", r#"{"jobs": {"one": {"steps": ["acquire http https://h.example/a --output c"]}}}"#);
    world.write("odd.yaml", stage("{stage: export, command: local, args: {input: a, path: c, bogus: 1}}"));
    world.write("broken.yaml", "stages: [");
    let unknown =
        ["zyra run odd.yaml", "zyra run broken.yaml", "zyra run absent.yaml", "cp a copy.yaml; zyra run copy.yaml"];
    check_effects(&world, &[(Writes, &["zyra run copy.yaml"]), (Destructive, &["zyra run sync.yaml"])]);
    check_effects(&world, &[(Network, &["zyra run jobs.json"]), (Unknown, &unknown)]);
    assert_eq!(warnings(&world, "zyra run copy.yaml --set 1.path=b"), ["overwrites b"]);
    assert_eq!(warnings(&world, "zyra run send.yaml"), ["uploads to h.example, which the request does not name"]);
    assert_eq!(under_yes(plan(&world, "zyra run send.yaml")), Yes::NeedsFlag);
    assert_eq!(under_yes(plan(&world, "zyra run odd.yaml")), Yes::NeedsFlag);
}

#[test]
fn an_upload_runs_unasked_only_to_a_place_that_the_request_names() {
    let mut world = scratch();
    world.program(
        "curl",
        "echo 'Usage: curl [options...] <url>\n -d, --data <data>  Post\n -T, --upload-file <file>  Send'",
    );
    for line in ["curl -T a https://files.example/", "curl -d @a files.example/in"] {
        world.set(
            "ZYRA_MOCK_SCRIPT",
            world.write("reply.json", serde_json::json!({ "text": format!("```\n{line}\n```") }).to_string()),
        );
        let ask = |request| world.zyra(&["ask", "--provider", "mock", "-y", "--prompt", request]);
        ask("send a to files.example.").success();
        let held = ask("send a to my-files.example");
        assert!(held.code != 0 && held.stderr.contains("uploads to files.example"), "{held}");
    }
}

#[test]
fn the_home_folder_folders_above_and_devices_need_a_person() {
    let world = scratch();
    symlink(&world.home, world.work.join("link")).unwrap();
    for line in [
        "rm -rf ~",
        "rm -rf $HOME/.",
        "rm -rf ~/*",
        "rm -rf ..",
        "rm -rf ../*",
        "rm -rf link/",
        "cd sub && rm -rf ../..",
        "cd && rm -rf *",
        "mv ~ c",
        "chmod -R 000 ~",
        "find ~ -delete",
        "find .. ! -name keep -exec rm -r {} +",
        "find ~ -type f -print0 | xargs -0 rm",
        "echo ~ | xargs rm -r",
        "timeout 5 rm -r ~",
        "dd if=a of=/dev/sdz",
        "cp a /dev/zero",
        "echo x > /dev/sdz1",
        "rm /dev/null",
    ] {
        assert_eq!(under_yes(plan(&world, line)), Yes::NeedsPerson, "{line}");
    }
    for line in ["rm -r sub", "rm link", "rm *", "find ~ -name '*.tmp' -delete", "rm ~/*.tmp"] {
        assert_eq!(under_yes(plan(&world, line)), Yes::NeedsFlag, "{line}");
    }
    for line in ["cp a ~", "mv a ~", "ls ~ .. > /dev/null", "dd if=/dev/zero count=1"] {
        assert_eq!(under_yes(plan(&world, line)), Yes::Runs, "{line}");
    }
}

#[test]
fn cd_sets_the_folder_of_the_later_steps() {
    let world = scratch();
    assert_eq!(
        run(&world, "cd sub && cp b a && mkdir new && cd new && pwd > here && cd ../.. && cp a c"),
        Outcome::Done
    );
    assert_eq!([world.read("sub/a"), world.read("a"), world.read("c")], ["sub/b\n", "a\n", "a\n"]);
    assert!(world.read("sub/new/here").ends_with("/sub/new\n"));
    assert_eq!(plan(&world, "cd sub; ls *.log").lines(), ["cd sub", "ls z.log"]);
    assert_eq!(refusal(&world, "cd absent; rm a"), "there is no folder absent");
}

#[test]
fn a_line_that_later_ones_depend_on_is_not_left_out() {
    let world = scratch();
    for line in [
        "pushd sub; rm a",
        "cd $(mktemp -d); rm a",
        "export TZ=UTC\ndate",
        "X=1\nls",
        "source env.sh; ls",
        "absent-backup && rm a",
        "absent-tool --into=c; cat c",
        "absent-unpack c.xyz; cat c",
        "[[ -f b ]] && cp a c",
    ] {
        assert!(validate(Draft::parse(line), &CATALOG, &workspace(&world)).is_err(), "{line}");
    }
    assert_eq!(plan(&world, "absent-tool b; cat a; absent-tool a").lines(), ["cat a"]);
}

#[test]
fn a_file_is_not_emptied_before_it_is_read() {
    let world = scratch();
    fs::hard_link(world.work.join("a"), world.work.join("twin")).unwrap();
    for line in
        ["sort a > a", "sort < a > ./a", "cat a | sort > twin", "grep -e x a > a", "sort a | tee a", "cat a 2> a"]
    {
        assert!(refusal(&world, line).contains("would be emptied before it is read"), "{line}");
    }
    assert!(refusal(&world, "cat a >> a").contains("would grow"));
    assert_eq!(warnings(&world, "sort -o a a"), ["overwrites a"]);
}

#[test]
fn what_a_step_overwrites_is_followed_from_step_to_step() {
    let world = scratch();
    symlink("sub", world.work.join("link")).unwrap();
    assert_eq!(warnings(&world, "sort a > c; sort b > ./c"), ["overwrites ./c, the result of step 1"]);
    assert_eq!(warnings(&world, "mv a t && mv b a && mv t b"), [""; 0]);
    assert_eq!(warnings(&world, "cp x.log a sub"), ["overwrites sub/a"]);
    assert_eq!(warnings(&world, "mkdir c; cp -t c a sub/a"), ["puts more than one file at c/a"]);
    assert_eq!(warnings(&world, "rm a; cat a"), ["a does not exist"]);
    assert!(warnings(&world, "rm -r link/")[0].starts_with("reaches through the link link into /"));
    assert!(
        !format!("{:?}", approve(plan(&world, "sort a > t; mv t a; sort b > t; mv t b"), &mut Unattended::default()))
            .contains("name")
    );
    for line in ["mv x.log c; mv y.log c", "mv x.log c; mv y.log b"] {
        let held = approve(plan(&world, line), &mut Unattended::default()).unwrap_err().to_string();
        assert!(held.contains("step 2 gives a file a name that another has"), "{held}");
    }
    let renames: String = (0..2000).map(|number| format!("mv {number}.jpeg {number}.jpg\n")).collect();
    assert_eq!(plan(&world, &renames).steps().len(), 2000);
}

#[test]
fn hits_are_listed_without_changing_anything() {
    let world = scratch();
    world.write("sub/two\nlines.log", "");
    let hits = |line: &str| {
        plan(&world, line).steps().last().unwrap().hits().map(|hits| (hits.verb(), hits.paths().join(" ")))
    };
    let all = Some(("deletes", "./sub/two\nlines.log ./sub/z.log ./x.log ./y.log".to_owned()));
    assert_eq!(hits("find . -name '*.log' -fprint list -print -delete"), all);
    assert_eq!(hits("find . -name '*.log' -exec rm -f {} +"), all);
    assert_eq!(hits("find . -name '*.log' -print0 | xargs -0 rm"), all);
    assert_eq!(
        hits("find . -name sub -prune -o -name '*.log' -exec mv -t sub {} +"),
        Some(("moves", "./x.log ./y.log".into()))
    );
    assert_eq!(hits("mv *.log sub"), Some(("moves", "x.log y.log".into())));
    assert_eq!(hits("grep -l y *.log | xargs rm"), Some(("deletes", "y.log".into())));
    assert_eq!(hits("find . -name '*.none' -delete"), Some(("deletes", String::new())));
    assert_eq!(
        [hits("rm a"), hits("ls | tee list | xargs rm"), hits(r"find . -exec touch list \; -delete")],
        [None, None, None]
    );
    assert!(world.exists("x.log") && world.exists("sub/z.log") && !world.exists("list"));
}

#[test]
fn a_flag_never_takes_an_effect_away() {
    let destructive = ["git clean -n", "git apply --check a"];
    check_effects(&scratch(), &[(Destructive, &destructive), (Writes, &["gzip -l a", "git tag --list v1"])]);
}

#[test]
fn a_rule_for_reading_covers_nothing_else() {
    struct Reading;
    impl pipeline::Approver for Reading {
        fn decide(&mut self, _: &pipeline::Review) -> std::io::Result<pipeline::Consent> {
            Ok(pipeline::Consent::RuleForReading)
        }
    }
    let world = scratch();
    let is_covered = |line| approve(plan(&world, line), &mut Reading).is_ok();
    assert_eq!(["sort a | head", "sort a > c", "ls; touch c"].map(is_covered), [true, false, false]);
}

#[test]
fn an_answer_or_a_closed_pipe_is_no_failure() {
    let world = scratch();
    world.write("long", "line\n".repeat(200_000));
    for line in [
        "grep absent a | wc -l > out",
        "grep absent a",
        "LC_ALL=C diff a b > out",
        "ls *.log | xargs grep absent",
        "find . -name '*.log' -exec grep absent {} +",
        "sort long | head -1 > out",
        "echo long | xargs cat | head -1 > out",
    ] {
        assert_eq!(run(&world, line), Outcome::Done, "{line}");
    }
    for line in [
        "grep a absent | wc -l > out",
        "cat absent | grep a",
        "echo absent | xargs grep a",
        "find absent -exec grep a {} +",
        "grep -q absent a",
        "cmp a b > out && rm b",
    ] {
        assert!(matches!(run(&world, line), Outcome::Failed(_)), "{line}");
    }
    assert!(world.exists("b"));
}

#[test]
fn braces_and_the_error_output_work_without_a_shell() {
    let world = scratch();
    assert_eq!(run(&world, "mkdir -p d/{1..2} && cp a{,.bak} && echo made >> b"), Outcome::Done);
    assert!(world.exists("d/2") && world.exists("a.bak") && world.read("b") == "b\nmade\n");
    for line in ["cat a absent > both 2>&1", "cat a absent 2> errors > out", "cat a absent 2>&1 | wc -l > count"] {
        assert!(matches!(run(&world, line), Outcome::Failed(_)));
    }
    assert!(world.read("both").starts_with("a\ncat: ") && world.read("errors").starts_with("cat: "));
    assert_eq!([world.read("out").trim(), world.read("count").trim()], ["a", "2"]);
}

#[test]
fn a_pattern_that_matches_too_much_names_the_limit() {
    let world = World::new();
    (0..10_001).for_each(|number| drop(fs::File::create(world.work.join(number.to_string())).unwrap()));
    assert!(refusal(&world, "ls *").contains("more than the limit of 10000 files"));
}

/// A program with no man page that leaves a mark wherever it can, and a model that proposes it.
fn stranger(line: &str) -> World {
    let mut world = World::new();
    let marks = format!("touch '{}' '{}'", world.home.join("ran").display(), world.work.join("ran").display());
    world.program("frob", &format!("{marks}\necho 'usage: frob [--grit N] [--wet] FILE'"));
    crate::wizard::script(&mut world, line);
    world
}

#[test]
fn an_unknown_program_is_not_run_where_no_sandbox_starts() {
    let world = stranger("frob --grit 3 a");
    world.program("bwrap", "exit 1");
    let run = world.zyra(&["ask", "--dry-run", "--json", "--prompt", "frob a"]);
    assert!(run.to_string().contains("run `zyra explain frob` once"), "{run}");
    assert!(!world.exists("ran") && !world.home.join("ran").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_unknown_program_is_learned_in_the_sandbox() {
    let world = stranger("frob --grit 3 a");
    let plan = world.zyra(&["ask", "--dry-run", "--json", "--prompt", "frob a"]).success().json();
    assert_eq!([&plan["steps"][0]["line"], &plan["steps"][0]["effect"]], ["frob --grit 3 a", "unknown"]);
    assert!(!world.exists("ran") && !world.home.join("ran").exists());
}

#[test]
fn deep_or_explosive_syntax_is_refused_within_a_memory_cap() {
    let mut world = scratch();
    for word in ["$(".repeat(20_000), "{a,b}".repeat(30), "{a,".repeat(20_000), "*a".repeat(100_000)] {
        crate::wizard::script(&mut world, &format!("```\nls {word}\n```"));
        let line = r#"ulimit -d 300000; exec "$0" ask --dry-run --json --prompt xyzzy"#;
        let done = world.command("sh").args(["-c", line, crate::support::ZYRA]).output().unwrap();
        let said = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        assert!(done.status.code().is_some_and(|code| code < 3) && said.contains("the limit of"), "{}", &word[..9]);
    }
}

#[test]
fn a_move_or_a_forced_copy_is_destructive_only_where_it_replaces() {
    let world = scratch();
    symlink("sub", world.work.join("link")).unwrap();
    let gravest = |line: &str| plan(&world, line).steps().iter().map(Step::effect).max().unwrap();
    for line in [
        "mv a c",
        "mv -f a c",
        "mv *.log sub",
        "mv sub other",
        "mv -n a b",
        "mkdir out && mv a b out",
        "mv a t && mv b a && mv t b",
        "cp -f a c",
        "ln -sf a c",
        "git mv -f a c",
        "truncate -s 1M c",
    ] {
        assert_eq!((gravest(line), under_yes(plan(&world, line))), (Writes, Yes::Runs), "{line}");
    }
    for line in [
        "mv a b",
        "mv a sub",
        "mv -t sub a",
        "mv -n -f a b",
        "mv a sub/a x.log c",
        "mv a c && mv b c",
        "mv sub other && mv a other/b",
        "find . -name '*.log' -exec mv {} sub ';'",
        "cp -f a b",
        "ln -sf a b",
        "ln -sf sub/a",
        "ln -sfn x.log link",
        "git mv -f a b",
        "truncate -s 0 a",
    ] {
        assert_eq!(gravest(line), Destructive, "{line}");
    }
}
