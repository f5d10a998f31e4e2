//! Table rows that are no options: subcommands, and the explanations of positionals.

use super::layout::Row;
use crate::manifest::import::prose::page::{Listed, OPTION_LIMIT, Page, Style};
use crate::manifest::import::prose::{option, words};

const PATH_LIMIT: usize = 3;

pub(super) fn read(row: &Row, heading: &str, in_commands: bool, program: &str, page: &mut Page) {
    let description = words::squeeze(row.description.trim_start_matches(['-', ' ']));
    if page.style == Style::Argparse && is_subparser(row, page) {
        return listed(row, heading, program).into_iter().for_each(|listed| page.add_command(listed));
    }
    if bullet(row, page) {
        return;
    }
    let names: Vec<_> = row.term.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    if in_commands && description.is_empty() && names.len() > 2 && names.iter().all(|name| words::is_command_name(name))
    {
        names.into_iter().for_each(|name| page.add_command(Listed { name: name.to_owned(), ..Listed::default() }));
    } else if let Some(listed) = listed(row, heading, program).filter(|_| in_commands && !names_its_subparsers(page)) {
        page.add_command(listed);
    } else if page.terms.len() < OPTION_LIMIT {
        page.terms.push((option::value_name(&row.term), description));
    }
}

/// Reads `- name: what it does`.
pub(super) fn bullet(row: &Row, page: &mut Page) -> bool {
    let found =
        row.term.strip_prefix("- ").and_then(|text| text.split_once(": ")).filter(|_| page.terms.len() < OPTION_LIMIT);
    page.terms
        .extend(found.map(|(name, text)| (name.to_owned(), words::squeeze(&format!("{text} {}", row.description)))));
    found.is_some()
}

/// argparse's usage says which rows are subcommands, unless the program has blanked their name out.
fn names_its_subparsers(page: &Page) -> bool {
    page.style == Style::Argparse && !page.usages.first().is_some_and(|usage| words::squeeze(usage).ends_with("] ..."))
}

/// argparse ends the usage of a parser that has subparsers with their name and ` ...`, and lists them after it.
fn is_subparser(row: &Row, page: &mut Page) -> bool {
    let usage = page.usages.first().map(|usage| words::squeeze(usage)).unwrap_or_default();
    let Some(group) = usage.strip_suffix(" ...").and_then(|start| start.rsplit(' ').next()) else { return false };
    let names = group.strip_prefix('{').map(|names| names.trim_end_matches('}').split(','));
    let first = row.term.split(' ').next().unwrap_or_default();
    if row.term == group {
        // Those without a help text get no row.
        page.terms.push((group.to_owned(), String::new()));
        return false;
    }
    match names {
        Some(mut names) => names.any(|name| name == first),
        None => page.terms.iter().any(|(term, _)| term == group),
    }
}

/// The row as a subcommand, whether or not its table lists those.
pub(super) fn listed(row: &Row, heading: &str, program: &str) -> Option<Listed> {
    let after_program = |text: &'_ str| Some(text.strip_prefix(program)?.strip_prefix(' ')?.to_owned());
    // What a command does may stand above its line.
    let (term, summary) = match after_program(&row.description).filter(|_| row.lines[0] == row.term) {
        Some(line) if row.term.starts_with(char::is_uppercase) => (line, row.term.as_str()),
        _ => (after_program(&row.term).unwrap_or_else(|| row.term.clone()), row.description.as_str()),
    };
    let (term, summary) = (term.trim_end_matches([':', '*']), words::squeeze(summary.trim_start_matches(['-', ' '])));
    let end = term
        .find(['<', '[', '{'])
        .into_iter()
        .chain(term.find(|c: char| c.is_uppercase()).filter(|&at| term[..at].ends_with(' ')))
        .min();
    let (names, usage) = term.split_at(end.unwrap_or(term.len()));
    let mut names = names.split([',', '|', '(', ')']).map(str::trim).filter(|name| !name.is_empty());
    let first = names.next()?;
    // Of `member list` and `add name`, the first word's own help tells the rest.
    let is_short_path = heading.contains("command") && !summary.is_empty() && first.split(' ').count() <= PATH_LIMIT;
    let first = first.split(' ').next().filter(|_| is_short_path).unwrap_or(first);
    let name = Some(first).filter(|name| words::is_command_name(name) && !words::is("stand_ins", name))?.to_owned();
    // A capital that starts a sentence, after a name or a usage too long for its column.
    let is_sentence = |at: &usize| {
        let (before, mut letters) = (&usage[..*at], usage[*at..].chars());
        let is_outside = before.is_empty()
            || before.trim_end().ends_with([']', '>', '}']) && summary.is_empty() && before.ends_with(' ');
        is_outside && letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase)
    };
    let (usage, summary) = match usage.char_indices().map(|(at, _)| at).find(is_sentence) {
        Some(at) => (usage[..at].trim_end(), words::squeeze(&format!("{} {summary}", &usage[at..]))),
        None => (usage, summary),
    };
    let stated = ["[aliases: ", "[alias: ", "(aliases: ", "(alias: "].iter().find_map(|mark| summary.split_once(mark));
    // `ed  (or edit)  - what it does`
    let (other_name, summary_alone) = summary.strip_prefix("(or ").and_then(|rest| rest.split_once(')')).unzip();
    let stated_names =
        stated.into_iter().flat_map(|(_, list)| list.split([']', ')']).next().unwrap_or_default().split(", "));
    let aliases = names.chain(stated_names).chain(other_name).filter(|alias| words::is_command_name(alias));
    let (mut name, mut aliases): (_, Vec<_>) = (name, aliases.map(str::to_owned).collect());
    // `i, install` gives the short form first.
    if let Some(full) = aliases.first_mut().filter(|full| name.len() <= 2 && full.len() > 2 && !term.contains('(')) {
        std::mem::swap(&mut name, full);
    }
    let is_indirect = words::occurs("indirect_headings", heading) || summary.starts_with("alias");
    let summary =
        stated.map(|(before, _)| before).or(summary_alone).unwrap_or(&summary).trim_matches([' ', '-']).to_owned();
    Some(Listed { name, aliases, summary, usage: usage.to_owned(), is_indirect })
}

/// Adds the subcommands that only argparse's usage names, and marks those that a described list leaves undescribed.
pub(super) fn finish(page: &mut Page) {
    let described = page.commands.iter().filter(|row| !row.summary.is_empty()).count();
    if page.style != Style::Argparse {
        let mostly_described = described * 2 > page.commands.len();
        page.commands
            .iter_mut()
            .for_each(|row| row.is_indirect |= mostly_described && row.summary.is_empty() && page.style != Style::Clap);
        return;
    }
    let usage = page.usages.first().map(|usage| words::squeeze(usage)).unwrap_or_default();
    let names = usage.strip_suffix("} ...").and_then(|start| start.rsplit_once('{')).map_or("", |(_, names)| names);
    for name in names.split(',').filter(|name| words::is_command_name(name)) {
        if !page.commands.iter().any(|row| row.aliases.iter().any(|alias| alias == name)) {
            page.add_command(Listed { name: name.to_owned(), ..Listed::default() });
        }
    }
}
