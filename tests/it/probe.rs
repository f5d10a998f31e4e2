//! Learning a program from its help: what is run, and what is kept.

use serde_json::{Value, json};

use crate::support::World;

/// Logs each call with what it can see, and has three subcommands of its own.
const KILN: &str = r#"echo "$* [$(ls -A)$(cat)] $LC_ALL $PAGER" >> "$HOME/calls"
case "$*" in
--help) printf 'Usage: kiln <command>\n\nCommands:\n  fire, f  Start a firing\n  stall    Never answers\n  cones    A topic\n\nAlias commands:\n  boom     Melts it all\n\nOptions:\n  -h <host>  Which kiln\n';;
"fire --help") printf 'Usage: kiln fire [options] <command>\n\nCommands:\n  slow  Take all day\n';;
"fire slow --help") printf 'Usage: kiln fire slow [options] <pot>\n\n  --soak <minutes>  Hold the heat\n';;
stall*) exec sleep 600;;
*) echo "unknown command: $1" >&2; exit 1;;
esac"#;

fn generate(world: &World, tool: &str) -> Value {
    world.zyra_with_input(&["generate-manifest", "--tool", tool, "-o", "-"], "typed").success().json()
}

/// What the wizard makes of a model's `line`.
pub fn verdict(world: &mut World, tool: &str, line: &str) -> Value {
    let script = world.write(world.home.join("script"), json!({"text": format!("```\n{line}\n```")}).to_string());
    world.set("ZYRA_MOCK_SCRIPT", script);
    world.zyra(&["wizard", "--tool", tool, "--provider", "mock", "--json", "--prompt", "zzz"]).json()
}

#[test]
fn only_listed_subcommands_are_run_and_only_for_help() {
    let world = World::new();
    world.program("kiln", KILN);
    world.write("precious", "");
    let manifest = generate(&world, "kiln");
    let mut calls: Vec<_> = world.read(world.home.join("calls")).lines().map(str::to_owned).collect();
    calls.sort();
    calls.dedup();
    assert_eq!(calls, ["", "cones ", "fire ", "fire slow ", "stall "].map(|words| format!("{words}--help [] C cat")));
    assert_eq!(manifest["f slow"]["options"]["--soak"]["help"], "Hold the heat");
    assert_eq!((&manifest["stall"]["gaps"], &manifest["cones"]), (&json!(["options", "positionals"]), &Value::Null));
    assert_eq!(manifest["boom"]["runs_program"], true);
}

#[test]
fn the_cache_is_used_until_the_program_changes() {
    let mut world = World::new();
    let program =
        |option: &str| format!("echo x >> \"$HOME/calls\"; printf 'Usage: kiln [options]\\n\\n  {option}  Do it\\n'");
    world.program("kiln", &program("--old"));
    for _ in 0..2 {
        assert_eq!(verdict(&mut world, "kiln", "kiln --old")["provider"], "mock");
    }
    assert_eq!(world.read(world.home.join("calls")), "x\n");
    world.program("kiln", &program("--new"));
    assert_eq!(verdict(&mut world, "kiln", "kiln --old")["rejected"][0]["reason"], "`kiln` has no option --old");
    for file in world.home.join(".zyra/cache/manifests").read_dir().unwrap() {
        std::fs::write(file.unwrap().path(), "damaged\n{").unwrap();
    }
    assert_eq!(verdict(&mut world, "kiln", "kiln --new")["provider"], "mock");
}

#[test]
fn a_man_page_beside_the_program_is_read() {
    let world = World::new();
    world.program("kiln", "exit 1");
    world.write(world.root.join("share/man/man1/kiln.1"), ".so man1/oven.1\n");
    world.write(
        world.root.join("share/man/man1/oven.1"),
        ".SH NAME\nkiln \\- fire pots\n.SH OPTIONS\n.TP\n\\-q\nHush.\n",
    );
    let root = &generate(&world, "kiln")[""];
    assert_eq!((&root["description"], &root["options"]["-q"]["help"]), (&json!("fire pots"), &json!("Hush.")));
}

#[test]
fn a_program_that_is_absent_or_mute_is_a_clear_error() {
    let world = World::new();
    world.program("mute", "echo 'no such file: --help'");
    let absent = world.zyra(&["generate-manifest", "--tool", "no-such-kiln"]);
    assert!(absent.code == 2 && absent.stderr.contains("no program `no-such-kiln` on PATH"), "{absent}");
    let mute = world.zyra(&["generate-manifest", "--tool", "mute"]);
    assert!(mute.code == 1 && mute.stderr.contains("it said: no such file: --help"), "{mute}");
}

#[test]
fn a_probed_program_sees_its_toolchain_and_nothing_private() {
    let mut world = World::new();
    world.program("kiln", "env > \"$HOME/seen\"; echo 'Usage: kiln FILE'");
    for name in ["OPENAI_API_KEY", "GIT_DIR", "GIT_PAGER", "PAGER", "DISPLAY", "BASH_ENV", "ANYTHING"] {
        world.set(name, "private");
    }
    generate(world.set("JAVA_HOME", "/java"), "kiln");
    let seen = world.read(world.home.join("seen"));
    assert!(seen.contains("JAVA_HOME=/java") && !seen.contains("=private"), "{seen}");
}

#[test]
fn a_manifest_from_other_importers_or_cut_short_is_learned_again() {
    let mut world = World::new();
    world.program("kiln", "echo x >> \"$HOME/calls\"; echo 'Usage: kiln FILE'");
    verdict(&mut world, "kiln", "kiln a");
    let cached = world.home.join(".zyra/cache/manifests").read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&cached).unwrap();
    let digest = regex::bytes::Regex::new(env!("IMPORTER_DIGEST")).unwrap();
    for content in [&digest.replace(&whole, b"other")[..], &whole[..whole.len() - 1], &whole] {
        world.write(&cached, content);
        verdict(&mut world, "kiln", "kiln a");
    }
    assert_eq!(world.read(world.home.join("calls")), "x\nx\nx\n");
}

/// Too slow to ask all its subcommands at once.
const SLOW_KILN: &str = r#"echo "$*" >> "$HOME/calls"
case "$*" in
--help) sleep 0.5; printf 'Usage: kiln <command>\n\nCommands:\n  fire    Start a firing\n  glaze   Coat a pot\n  unload  Take the pots out\n'
  for number in $(seq 40); do echo "  shelf$number  Use a shelf"; done;;
"glaze --help") printf 'Usage: kiln glaze [options]\n\n  --matte  No shine\n  --thick  Two coats\n\naliases: gz\n';;
*) printf 'Usage: kiln %s [options]\n\n  --slow  Take all day\n  --fast  Hurry\n' "$1";;
esac"#;

#[test]
fn slow_subcommands_are_asked_once_they_are_needed() {
    let world = World::new();
    world.program("kiln", SLOW_KILN);
    let new_calls = |world: &World| {
        let calls = world.read(world.home.join("calls"));
        world.write(world.home.join("calls"), "");
        calls.replace(" --help", "").lines().collect::<Vec<_>>().join(" ")
    };
    let check = |line: &str| world.zyra(&["wizard", "--tool", "kiln", "--check", line]);
    check("kiln gz --matte").success();
    assert_eq!(new_calls(&world), "--help fire glaze");
    assert!(check("kiln glaze --slow").stderr.contains("`kiln glaze` has no option --slow"));
    assert_eq!(new_calls(&world), "");
    let planned = world.zyra(&["wizard", "--tool", "kiln", "--json", "--prompt", "unload the pots, slow"]).json();
    assert_eq!(planned["steps"][0]["line"], "kiln unload --slow");
    // The planner's other readings are checked too.
    assert!(new_calls(&world).split(' ').count() <= 5);
    assert!(generate(&world, "kiln")["shelf40"]["options"]["--slow"].is_object());
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_named_program_is_asked_in_the_sandbox() {
    let mut world = World::new();
    let mark = world.write("mark", "");
    world.program("kiln", &format!("echo ran > '{}'; echo 'Usage: kiln [-q] FILE'", mark.display()));
    assert!(generate(world.set("ZYRA_LEARN_IN_SANDBOX", "true"), "kiln")[""]["options"]["-q"].is_object());
    assert_eq!(world.read(&mark), "");
}

#[test]
fn where_no_sandbox_starts_a_named_program_is_asked_directly() {
    let mut world = World::new();
    world.program("bwrap", "exit 1");
    world.program("kiln", "echo 'Usage: kiln [-q] FILE'");
    assert!(generate(world.set("ZYRA_LEARN_IN_SANDBOX", "true"), "kiln")[""]["options"]["-q"].is_object());
}

/// The error, or else the warnings about its words.
fn complaint(world: &mut World, line: &str) -> String {
    let plan = verdict(world, "kiln", line);
    let warnings = plan["steps"][0]["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str);
    plan["rejected"][0]["reason"].as_str().map_or_else(|| warnings.collect(), |reason| format!("error: {reason}"))
}

#[test]
fn a_name_that_no_text_mentions_is_wrong_unless_the_texts_promise_more() {
    let mut world = World::new();
    world.program("kiln", "exit 1");
    let page = |remark: &str| {
        format!(".SH SYNOPSIS\nkiln [\\-q] <pot> <shelf>\n.SH DESCRIPTION\nIt heeds \\-\\-soak too. {remark}\n")
    };
    let manual = world.write(world.root.join("share/man/man1/kiln.1"), page(""));
    assert_eq!(complaint(&mut world, "kiln --soak a b"), "the manifest of `kiln` does not list --soak");
    assert_eq!(complaint(&mut world, "kiln --glaze a b"), "error: `kiln` has no option --glaze");
    assert_eq!(complaint(&mut world, "kiln a"), "the usage of `kiln` also has <shelf>");
    assert_eq!(complaint(&mut world, "kiln"), "the usage of `kiln` also has <pot>");
    assert_eq!(verdict(&mut world, "kiln", "kiln <pot> <shelf>")["status"], "needs_input");
    world.write(manual, page("Other options are passed on to the oven."));
    assert_eq!(complaint(&mut world, "kiln --glaze a b"), "the manifest of `kiln` does not list --glaze");
}

#[test]
fn completions_stand_in_for_poor_help() {
    let mut world = World::new();
    world.program("kiln", "echo 'Usage: kiln [options] POT'");
    let script = "complete -c kiln -s t -l temp -r -d 'How hot'\n";
    world.write(world.root.join("share/fish/vendor_completions.d/kiln.fish"), script);
    assert_eq!(complaint(&mut world, "kiln -t 900 vase"), "");
    assert_eq!(generate(&world, "kiln")[""]["options"]["--temp"]["help"], "How hot");
}

#[test]
fn the_programs_own_file_tells_what_its_help_does_not() {
    let mut world = World::new();
    let help = "Usage: kiln [options] POT\n  -a  all\n  -b  bisque\n  -c CONE  heat\n  -d  dry\n  -s TIME  soak\n";
    world.program("kiln", &format!("case $1 in --vent) getopts 'abc:dsz' letter;; esac; printf '{help}'"));
    assert_eq!(complaint(&mut world, "kiln -z vase -s"), "");
    assert_eq!(complaint(&mut world, "kiln --vent vase"), "the manifest of `kiln` does not list --vent");
    assert_eq!(complaint(&mut world, "kiln -y vase"), "error: `kiln` has no option -y");
}

#[test]
fn help_that_was_written_by_hand_is_read_as_it_is_meant() {
    let commands =
        "Usage: kiln [options] <command>\n\nOptions:\n  -l  list\n\nCommands:\n  fi  (or fire)  - Heat\n  dry  Dry";
    for (help, line, expected) in [
        (commands, "kiln -l", "the usage of `kiln` also has a command"),
        (commands, "kiln", "the usage of `kiln` also has a command"),
        (commands, "kiln dr", "the manifest of `kiln` does not list the command `dr`; did you mean `dry`?"),
        (commands, "kiln melt", "error: `kiln` has no command `melt`"),
        (
            &format!("{commands}\n  plugin  Add more"),
            "kiln melt",
            "the manifest of `kiln` does not list the command `melt`",
        ),
        ("Usage: kiln\n  --cones=<maker>  List them. If <maker> is omitted, all.\n  -q  quiet", "kiln --cones", ""),
        (
            "Usage: kiln\n  Flg Arg Option-Name  Description\n   -q no  quiet   hush\n   -c Num cone    heat",
            "kiln --cone 6 -q",
            "",
        ),
        ("Usage: kiln\n  --lo/mid/hi N  heat\n  -q  quiet", "kiln --mid 6", ""),
        ("Usage: kiln [-q] [-a TYPE] [VAR=value] COMMAND [ARG]...", "kiln id -a", ""),
        (
            "usage: kiln [-h]  ...\n\noptions:\n  -h, --help  show this help message and exit\n\nCommands:\n    dry   Dry it\n    fire  Heat it",
            "kiln melt",
            "error: `kiln` has no command `melt`",
        ),
        ("no idea", "kiln -q", "the manifest of `kiln` does not list -q"),
        (commands, "kiln fire", ""),
        (&format!("{commands} [default command]"), "kiln", ""),
        ("Usage: kiln POT\n  --set:K=V  a setting\n  -q  quiet", "kiln --set:cone=6 vase", ""),
        ("Usage: kiln\n  -x \"POT1 POT2\"  leave out\n  -q  quiet", "kiln -x vase", ""),
        ("Usage: kiln [-q] [OVEN_OPTIONS]", "kiln -t", "the manifest of `kiln` does not list -t"),
        ("Usage: kiln [-q] PROGRAM [ARG]...", "kiln oven --hot", "`kiln` is given --hot unchecked"),
    ] {
        let mut world = World::new();
        world.program("kiln", &format!("echo '{help}'"));
        assert_eq!(complaint(&mut world, line), expected, "{help}");
    }
}

#[test]
fn a_plug_in_is_read_although_its_help_speaks_of_its_host() {
    let mut world = World::new();
    let rows =
        ["dry", "fire", "glaze", "sort"].map(|name| format!("pot kiln {name}:\n  Does it to\n  a pot.\n")).concat();
    let script = format!(
        "case $1 in --help) echo 'pot kiln <command> [<args>]\n\nCommands\n--------\n\n{rows}';;
         *) echo \"pot kiln $1 [options] [<pot>...]\n\nOptions:\n\n--slow:\n-s:\n  Take all day.\";; esac"
    );
    world.program("pot-kiln", &script);
    assert_eq!(generate(&world, "pot-kiln")["fire"]["description"], "Does it to a pot.");
    assert_eq!(verdict(&mut world, "pot-kiln", "pot-kiln fire --slow vase")["provider"], "mock");
    let refused = verdict(&mut world, "pot-kiln", "pot-kiln fire --fast");
    assert_eq!(refused["rejected"][0]["reason"], "`pot-kiln fire` has no option --fast");
}

#[test]
fn the_full_help_is_asked_for_where_the_short_one_points_to_it() {
    let mut world = World::new();
    let words: String = ('a'..='l').map(|letter| format!("-cone_{letter}  a cone\n")).collect();
    let short = format!(
        "usage: kiln [options] pot\n\n    -h      -- the basic options\n    -h full -- all options\n\n-c <clay>  which\n{words}"
    );
    world.program("kiln", &format!("echo '{short}'; [ \"$2\" = full ] && echo '  -crf   <int>   how fast'"));
    assert_eq!(complaint(&mut world, "kiln -crf 23 vase"), "");
    assert_eq!(generate(&world, "kiln")[""]["options"]["-crf"]["nargs"], 1);
}
