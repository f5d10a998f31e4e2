//! Help texts and man pages of made-up programs, in each style.

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::manifest::{Argument, Command, Effect, Manifest};

const GNU: &str = include_str!("samples/gnu.txt");
const ARGPARSE: &str = include_str!("samples/argparse.txt");
const OPTPARSE: &str = include_str!("samples/optparse.txt");
const CLICK: &str = include_str!("samples/click.txt");
const CLAP: &str = include_str!("samples/clap.txt");
const COBRA: &str = include_str!("samples/cobra.txt");
const GIT: &str = include_str!("samples/git.txt");
const MAN: &str = include_str!("samples/man.1");
const MDOC: &str = include_str!("samples/mdoc.1");

fn entries(path: &str, help: Option<&str>, manual: Option<&str>) -> Vec<Command> {
    let help = help.map(|text| help::parse(text, "kiln", path, false));
    let style = help.as_ref().map(|page| page.style).unwrap_or_default();
    let manual = manual.map(|source| man::parse(source, "kiln"));
    assemble("kiln", Sources { path: path.to_owned(), help, manual, ..Sources::default() }, style)
}

fn argument(argument: &Argument) -> String {
    let marks = [
        (argument.attached, " attached"),
        (argument.required, " required"),
        (argument.inherited, " inherited"),
        (argument.hidden, " hidden"),
        (argument.secret, " secret"),
        (argument.runs_program, " runs"),
        (argument.effects == [Effect::Destructive], " destructive"),
    ];
    let mut line = format!(
        "  {} {}",
        argument.spellings().collect::<Vec<_>>().join(","),
        serde_json::Value::from(argument.arity())
    );
    line.extend((!argument.choices.is_empty()).then(|| format!(" {{{}}}", argument.choices.join(","))));
    line.extend(
        argument
            .default
            .iter()
            .map(|default| format!(" ={default}"))
            .chain(argument.kind.map(|kind| format!(" {kind:?}"))),
    );
    line.extend(marks.iter().filter(|mark| mark.0).map(|mark| mark.1));
    format!("{line}: {}", argument.help).trim_end_matches([':', ' ']).to_owned() + "\n"
}

fn outline(path: &str, help: Option<&str>, manual: Option<&str>) -> String {
    let mut text = String::new();
    for entry in entries(path, help, manual) {
        text += &format!("[{}] {} {:?} {:?}\n", entry.path, entry.description, entry.gaps, entry.effects);
        text.extend(entry.arguments().map(argument));
        text.extend(entry.needs.iter().map(|need| format!("  needs {:?} unless {:?}\n", need.any, need.unless)));
        text.extend(entry.examples.iter().map(|example| format!("  {} => {}\n", example.request, example.command)));
    }
    let page = help::parse(help.unwrap_or_default(), "kiln", path, false);
    text.extend(page.commands.iter().map(|row| format!("> {} {:?} {}\n", row.name, row.aliases, row.summary)));
    text
}

#[test]
fn each_style_of_help_is_read() {
    let styles = [
        ("gnu", "", GNU),
        ("argparse", "", ARGPARSE),
        ("optparse", "", OPTPARSE),
        ("click", "", CLICK),
        ("clap", "", CLAP),
        ("cobra", "fire", COBRA),
        ("git", "shelf", GIT),
    ];
    for (name, path, text) in styles {
        assert_snapshot!(name, outline(path, Some(text), None));
        let dressed = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("--", "\x1b[1m--"));
        assert_eq!(entries(path, Some(&dressed), None), entries(path, Some(text), None), "{name}");
    }
}

#[test]
fn both_kinds_of_man_page_are_read() {
    assert_snapshot!("man", outline("", None, Some(MAN)));
    assert_snapshot!("mdoc", outline("", None, Some(MDOC)));
}

#[test]
fn a_man_page_of_another_installation_adds_text_but_no_options() {
    for is_manual_foreign in [false, true] {
        let (help, manual) = (Some(help::parse(GNU, "kiln", "", false)), Some(man::parse(MAN, "kiln")));
        let entry = assemble("kiln", Sources { help, manual, is_manual_foreign, ..Sources::default() }, Style::Getopt)
            .remove(0);
        assert_eq!(entry.argument("--soak").is_none(), is_manual_foreign);
        assert!(entry.argument("-t").unwrap().help.contains("Degrees are Celsius"));
    }
}

#[test]
fn a_pointer_can_only_ask_for_help() {
    let pointers = |line: &str| {
        help::parse(&format!("Usage: kiln <command>\n\nCommands:\n  fire  Heat\n\n{line}"), "kiln", "", false).pointers
    };
    assert_eq!(pointers("For all options, run \"kiln --help all\"."), [["--help", "all"]]);
    assert_eq!(pointers("'kiln help -a' shows the available commands."), [["help", "-a"]]);
    assert!(pointers("For all commands, run `kiln melt --all` or `kiln --help melt`.").is_empty());
}

#[test]
fn effects_are_guessed_only_upward() {
    let effects = |summary: &str| entries("", Some(&format!("Usage: kiln FILE\n{summary}.\n")), None).remove(0).effects;
    assert_eq!(effects("Print the schedule"), []);
    assert_eq!(effects("Check pots but do not delete them"), []);
    assert_eq!(effects("Remove trailing whitespace"), []);
    assert_eq!(effects("Find and delete cracked pots"), [Effect::Unknown, Effect::Destructive]);
}

#[test]
fn heads_that_hold_several_options_are_taken_apart() {
    let text = "Usage: kiln MODE[,MODE]... [+FORMAT]\n\n  -0 ... -9   heat\n  --wet / --dry  clay\n  -u, -U N, --up[=N]  raise\n  \
                --len INTEGER RANGE  size\n  -a   air    -b   bake\n  --set key value  store\n";
    let entry = entries("", Some(text), None).remove(0);
    let shapes: Vec<_> =
        entry.arguments().map(|one| format!("{} {}", one.spellings().collect::<String>(), one.arity().max)).collect();
    assert_eq!(
        shapes,
        [
            "mode 1", "format 1", "-0 0", "-9 0", "--wet 0", "--dry 0", "-U 1", "--up-u 1", "--len 1", "-a 0", "-b 0",
            "--set 2"
        ]
    );
}

#[test]
fn patterns_and_values_that_start_with_a_dash_are_no_options() {
    let names = |help, manual| {
        let options = entries("", help, manual).remove(0).options;
        options
            .iter()
            .map(|one| format!("{} {}", one.spellings().collect::<String>(), one.arity().max))
            .collect::<Vec<_>>()
    };
    let help =
        "Usage: kiln [-Olevel] FILE\n\n  -q   hush\n  -NUM  so many\n\nShelves:\n  N-M   between\n  -M    up to\n";
    assert_eq!(names(Some(help), None), ["-q 0", "-O 1"]);
    let manual = ".SH OPTIONS\n.TP\n-<number>, -n <number>, --most=<number>\nStop early.\n.TP\n--glazes <list>\nSuch as:\n\
                  .RS\n.TP\n-tin\nAll but tin.\n.RE\n.TP\n-dry\nNo heat.\n.TP\n1-5\nSome.\n.TP\n-5\nThe last.\n";
    assert_eq!(names(None, Some(manual)), ["--most-n 1", "--glazes 1", "-dry 0"]);
}

#[test]
fn interpreters_run_programs() {
    let entry = |help: &str| entries("", Some(help), None).remove(0);
    for operand in ["script-file", "[programfile] [arguments]", "[ script.kn ]", "COMMAND_STRING"] {
        assert!(entry(&format!("Usage: kiln [options] {operand}\n")).runs_program, "{operand}");
    }
    for (summary, runs) in [("A small shell", true), ("An interpreter for pots", true), ("Check shell files", false)] {
        assert_eq!(entry(&format!("Usage: kiln FILE\n{summary}.\n")).runs_program, runs, "{summary}");
    }
    let options = entry("Usage: kiln\n\n  -e commandline  do it\n  --eval=TEXT  do it\n  --code N  exit so\n").options;
    assert_eq!(options.iter().map(|option| option.runs_program).collect::<Vec<_>>(), [true, true, false]);
}

const SCRAPS: [&str; 32] = [
    "\n",
    "\n\n",
    "  ",
    "\t",
    "-",
    "--",
    "[",
    "]",
    "<",
    ">",
    "{",
    "}",
    "(",
    "|",
    "...",
    "=",
    ",",
    ":",
    "\\",
    "\\f",
    "\\(",
    "\"",
    "内",
    "İ",
    "\u{a0}",
    "\u{1}",
    "\n.RS\n",
    "\n.TP\n",
    "\n.It Fl ",
    "\nusage: kiln ",
    "[no-]",
    ". ",
];

/// A sample with pieces cut out, copied about and put in.
fn damaged() -> impl Strategy<Value = String> {
    let edit = (any::<Index>(), any::<Index>(), 0..40_usize, prop::sample::select(&SCRAPS[..]), 0..3_u8);
    let samples = prop::sample::select(vec![GNU, ARGPARSE, OPTPARSE, CLICK, CLAP, COBRA, GIT, MAN, MDOC]);
    (samples, prop::collection::vec(edit, 0..40)).prop_map(|(sample, edits)| {
        let mut text: Vec<char> = sample.chars().collect();
        for (at, from, length, scrap, action) in edits {
            let (at, from) = (at.index(text.len() + 1), from.index(text.len() + 1));
            let copy = text[from..(from + length).min(text.len())].to_vec();
            match action {
                0 => drop(text.drain(at..(at + length / 4).min(text.len()))),
                1 => drop(text.splice(at..at, copy)),
                _ => drop(text.splice(at..at, scrap.chars())),
            }
        }
        text.into_iter().collect()
    })
}

proptest! {
    // PROPTEST_CASES and PROPTEST_RNG_SEED turn this into a long run.
    #![proptest_config({
        let given = Config::default();
        let rng_seed = if given.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { given.rng_seed };
        Config { rng_seed, failure_persistence: None, ..given }
    })]

    #[test]
    fn any_text_gives_a_manifest_that_loads_again(help in damaged(), manual in damaged(), path in "(|fire|shelf)") {
        let commands = entries(&path, Some(&help), Some(&manual));
        for command in &commands {
            prop_assert!(command.effects.iter().all(|effect| *effect >= Effect::Network));
            let mut spellings: Vec<_> = command.options.iter().flat_map(Argument::spellings).collect();
            spellings.sort_unstable();
            prop_assert!(spellings.windows(2).all(|pair| pair[0] != pair[1]), "{spellings:?}");
        }
        prop_assert!(help::parse(&help, "kiln", &path, true).commands.iter().all(|row| !row.name.starts_with('-')));
        let manifest = Manifest { commands: commands.into(), ..Manifest::blank("kiln") };
        prop_assert_eq!(Manifest::from_json(&manifest.to_json())?.to_json(), manifest.to_json());
    }
}
