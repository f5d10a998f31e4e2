//! Reads what a program prints for `--help`: GNU getopt, argparse, optparse, click, clap, cobra, git and their kin.
//!
//! The text is cut into headings, prose and table rows by its layout, which is much the same in all of them.

mod dialects;
mod layout;
mod notes;
mod pointers;
mod rows;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::Regex;

use self::layout::Part;
use super::page::{OPTION_LIMIT, Page, Style, USAGE_LIMIT};
use super::usage::{self, Form};
use super::{Promise, mentions, option, words};
use crate::manifest::Example;

const PROSE_LIMIT: usize = 2000;
const LEAST_UNANNOUNCED: usize = 4;

/// Reads the help of `program`'s command at `path`. With `lists_commands`, the text is known to be such a list.
pub(crate) fn parse(text: &str, program: &str, path: &str, lists_commands: bool) -> Page {
    let text = dialects::usual(&plain(text), program);
    let mut page = Page { style: style(&text), is_partial: is_partial(&text), ..Page::default() };
    let (mut heading, mut prose, mut in_commands) = (String::new(), String::new(), lists_commands);
    let mut expects_commands = lists_commands;
    let (mut comment, mut bracketed) = (String::new(), Vec::new());
    let (mut unannounced, mut is_other) = (Vec::new(), false);
    for part in layout::parts(&text, program) {
        match part {
            Part::Usage(usage) => page.usages.extend((page.usages.len() < USAGE_LIMIT).then_some(usage)),
            Part::Bracketed(line) => bracketed.extend((bracketed.len() < USAGE_LIMIT).then_some(line)),
            Part::Prose { text, is_heading } => {
                page.promise = page.promise.max(mentions::promise(&text));
                let lower = text.trim_matches(['<', '>']).to_lowercase();
                // "These are the commands:" may be followed by headings that only name a theme.
                let announces = is_heading && lower.split([' ', ':']).any(|word| word.ends_with("commands"));
                expects_commands |= announces;
                if is_heading {
                    let title = lower.split('(').next().unwrap_or_default();
                    is_other = heads_other_things(title);
                    let names_them = announces || title.trim_end_matches([':', ' ']).ends_with("command");
                    in_commands =
                        if names_them { !is_other || lower.len() > 40 } else { expects_commands && !is_other };
                    heading = lower;
                } else if page.options.is_empty()
                    && page.commands.is_empty()
                    && prose.len() < PROSE_LIMIT
                    && !is_banner(&text, program)
                {
                    prose = if prose.is_empty() { text } else { words::combine(&prose, &text) };
                }
            }
            Part::Option { head, description } if !heading.starts_with("example") => {
                for mut option in option::entries(&head, &description, false) {
                    option.inherited = heading.contains("global") && page.style != Style::Getopt;
                    page.add_option(option);
                }
            }
            Part::Option { .. } => {}
            Part::Row(row) if heading.starts_with("example") => {
                row.lines.iter().for_each(|line| page.examples.extend(example(line, program, &mut comment)));
            }
            Part::Row(row)
                if heading.starts_with("description") || heading.is_empty() && row.description.is_empty() =>
            {
                rows::bullet(&row, &mut page);
                if page.options.is_empty() && prose.len() < PROSE_LIMIT {
                    prose.extend([" ", &row.lines.join(" ")]);
                }
            }
            Part::Row(row) => {
                let listed = rows::listed(&row, &heading, program).filter(|it| !is_other && !it.summary.is_empty());
                unannounced.extend(listed.filter(|_| unannounced.len() < OPTION_LIMIT));
                rows::read(&row, &heading, in_commands, program, &mut page);
            }
        }
    }
    // Where the usage wants a command and no heading announces them, a table of names can list nothing else.
    let runs_others = words::occurs("runs_program", &prose) || page.style == Style::Argparse;
    if page.commands.is_empty() && page.takes_command() && unannounced.len() >= LEAST_UNANNOUNCED && !runs_others {
        unannounced.into_iter().for_each(|listed| page.add_command(listed));
    }
    for nodes in bracketed.iter().filter_map(|line| usage::parse(&format!("{program} {line}"), program, "")) {
        for option in Form::read(&nodes, &page).options {
            if page.option(&option.name).is_none() {
                page.add_option(option);
            }
        }
    }
    page.mentions = mentions::find(&text);
    page.mentions.remove("--help");
    page.values.read(&text);
    // `--NAME=VALUE` and `--<item>` stand for any name.
    if page.mentions.contains("--NAME") || text.lines().any(|line| line.trim_start().starts_with("--<")) {
        (page.is_partial, page.promise) = (true, Promise::Unlisted);
    }
    page.has_only_letters = words::occurs("only_letters", text.lines().next().unwrap_or_default());
    page.has_default_command = words::occurs("default_command", &text);
    notes::read(&text, &mut page);
    page.has_more_commands = words::occurs("partial_commands", &text)
        || page.commands.iter().any(|row| words::is("extending_commands", &row.name));
    rows::finish(&mut page);
    let prose = words::squeeze(&prose);
    page.summary = words::sentences(&prose).next().unwrap_or_default().to_owned();
    page.doc = prose[page.summary.len()..].trim().to_owned();
    page.pointers = pointers::find(&text, program, path, &page);
    page
}

/// "Output formats" lists no commands, though "Format conversion" may.
fn heads_other_things(title: &str) -> bool {
    let mut words = title.split([' ', ':', ',']).filter(|word| !word.is_empty()).map(|it| it.trim_end_matches('s'));
    words.clone().any(|word| words::is("not_command_headings", word))
        || words.next_back().is_some_and(|word| words::is("not_command_endings", word))
}

/// `text` without colours, overstrikes and tabs.
fn plain(text: &str) -> String {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]|[^\n]\x08|[\r\u{feff}]").expect("a valid pattern"));
    let mut plain = String::with_capacity(text.len());
    let mut column = 0;
    for c in MARKUP.replace_all(text, "").chars() {
        // A tab always counts as a gap between columns.
        let width = if c == '\t' { (8 - column % 8).max(2) } else { 1 };
        column = if c == '\n' { 0 } else { column + width };
        // Some libraries draw a box around each table.
        let is_space = c != '\n' && (c.is_whitespace() || ('\u{2500}'..='\u{257f}').contains(&c));
        plain.extend(std::iter::repeat_n(if is_space { ' ' } else { c }, width));
    }
    plain
}

fn style(text: &str) -> Style {
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    if text.trim_start().starts_with("usage: ") && has(&["show this help message and exit", "\npositional arguments:"])
    {
        Style::Argparse
    } else if has(&["Usage: "])
        && has(&["Print help\n", "Print help (see", "Print help information"])
        && has(&["-h, --help"])
    {
        Style::Clap
    } else if text.starts_with("usage: ") && has(&["\n   or: ", "--[no-]", " <command> [<args>]"]) {
        Style::Git
    } else {
        Style::Getopt
    }
}

/// Whether the text admits to leaving options out, or sends the reader elsewhere for the global ones.
fn is_partial(text: &str) -> bool {
    let refers =
        |line: &str| ["Use ", "Run ", "See "].iter().any(|verb| line.starts_with(verb)) && line.contains(" global ");
    words::occurs("partial_help", text) || text.lines().any(refers)
}

/// A line such as "tool 1.2.3", a copyright, or a complaint about the help flag.
fn is_banner(text: &str, program: &str) -> bool {
    let lower = text.to_lowercase();
    let has_version = version(text, program).is_some() && lower.contains(&program.to_lowercase()) && text.len() < 80;
    has_version || lower.starts_with("copyright") || lower.starts_with("mandatory arguments") || lower.contains("-help")
}

/// The first word that looks like a version number, on a line that names `program` if there is one.
pub(crate) fn version<'a>(text: &'a str, program: &str) -> Option<&'a str> {
    let mut lines: Vec<_> = text.lines().take(3).collect();
    lines.sort_by_key(|line| !line.to_lowercase().contains(&program.to_lowercase()));
    let mut words =
        lines.into_iter().flat_map(str::split_whitespace).map(|word| word.trim_matches(['v', ',', '(', ')']));
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    words.find(|word| word.len() < 40 && word.chars().all(|c| c.is_ascii_graphic()) && is_number(word))
}

/// An example's words stand before it, or after it on its line.
fn example(line: &str, program: &str, comment: &mut String) -> Option<Example> {
    let line = line.trim().trim_start_matches("$ ");
    if line.split(' ').next() != Some(program) {
        *comment = line.trim_start_matches(['#', ' ']).to_owned();
        return None;
    }
    let (command, beside) = line.split_once(" # ").or(line.split_once("  ")).unwrap_or((line, ""));
    let request = if beside.is_empty() { std::mem::take(comment) } else { beside.to_owned() };
    let request = words::opening(request.trim_matches(['#', ' ', ':']), 200);
    (!request.is_empty() && !command.ends_with('\\')).then(|| Example { request, command: words::squeeze(command) })
}
