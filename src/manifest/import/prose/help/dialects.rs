//! Rewrites rarer layouts of help as the usual one: headings with a colon, and indented rows under them.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::manifest::import::prose::words;

/// Fewer lines that start with the program's name are usage lines or examples.
const LEAST_COMMANDS: usize = 4;

pub(super) fn usual(text: &str, program: &str) -> String {
    let text = words::with_own_name(text, program);
    command_lines(&slashed_options(&option_table(&marked_headings(&text))), program)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Underlined, or after `===`, as in text that was made from markup.
fn marked_headings(text: &str) -> Cow<'_, str> {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^(?:={2,4} ([A-Z][A-Za-z -]*)|([A-Z][A-Za-z -]*)\n(?:-{4,}|={4,}))$"));
    let is_marked = ["\n----", "\n=="].iter().any(|mark| text.contains(mark));
    if is_marked { HEADING.replace_all(text, "$1$2:") } else { text.into() }
}

/// AutoOpts gives the letter, the type of the value and the long name a column each.
fn option_table(text: &str) -> Cow<'_, str> {
    static ROW: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^ +(-[!-~] )?(no|opt|YES|[A-Z][A-Za-z/]{2}) +([a-z][a-z0-9-]*) +"));
    let rewrite = |row: &Captures<'_>| {
        let letter = row.get(1).map_or(String::new(), |letter| format!("{}, ", letter.as_str().trim()));
        let value = match &row[2] {
            "no" => "",
            "opt" => "[=VALUE]",
            _ => "=VALUE",
        };
        format!("  {letter}--{}{value}  ", &row[3])
    };
    if text.contains("Arg Option-Name") { ROW.replace_all(text, rewrite) } else { text.into() }
}

/// `--hc/hl/hw N` stands for three options.
fn slashed_options(text: &str) -> Cow<'_, str> {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^( +)--([a-z]+(?:/[a-z]+){2,})( .*)$"));
    let rewrite = |row: &Captures<'_>| {
        row[2].split('/').map(|name| format!("{}--{name}{}", &row[1], &row[3])).collect::<Vec<_>>().join("\n")
    };
    if text.contains('/') { NAMES.replace_all(text, rewrite) } else { text.into() }
}

/// `tool add:` or `tool add   What it does`, at the margin.
fn command_lines(text: &str, program: &str) -> String {
    let row = |line: &str| {
        let rest = line.strip_prefix(program)?.strip_prefix(' ')?;
        let (name, summary) = rest.strip_suffix(':').map(|name| (name, "")).or(rest.split_once("  "))?;
        let is_summary = summary.is_empty() || summary.trim_start().starts_with(char::is_uppercase);
        (words::is_command_name(name) && is_summary).then(|| format!("Commands:\n  {name}  {summary}"))
    };
    if text.lines().filter_map(row).count() < LEAST_COMMANDS {
        return text.to_owned();
    }
    let (mut usual, mut is_in_row) = (String::new(), false);
    for line in text.lines() {
        let found = row(line);
        let goes_on = is_in_row && line.starts_with(' ');
        usual.extend([
            if goes_on { " " } else { "\n" },
            found.as_deref().unwrap_or(if goes_on { line.trim() } else { line }),
        ]);
        is_in_row = found.is_some() || goes_on;
    }
    usual
}
