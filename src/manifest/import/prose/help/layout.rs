//! Cuts a help text into parts by its indentation.

use crate::manifest::import::prose::option::{self, Spelling};
use crate::manifest::import::prose::words;

/// Longer than any line that a person is meant to read.
const LINE_LIMIT: usize = 4000;

#[derive(Debug)]
pub(super) enum Part {
    Usage(String),
    /// A line of nothing but options in brackets, as a usage has them.
    Bracketed(String),
    /// A paragraph at the left margin.
    Prose {
        text: String,
        is_heading: bool,
    },
    Option {
        head: Vec<Spelling>,
        description: String,
    },
    Row(Row),
}

/// An indented line that is no option, with the lines that continue it.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) term: String,
    pub(super) description: String,
    pub(super) lines: Vec<String>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    text: &'a str,
}

pub(super) fn parts(text: &str, program: &str) -> Vec<Part> {
    let lines = text.lines().map(|line| crate::text::display::head(line, LINE_LIMIT).trim_end());
    let lines: Vec<_> =
        lines.map(|line| Line { indent: line.len() - line.trim_start().len(), text: line.trim_start() }).collect();
    let (mut parts, mut rest) = (Vec::new(), &lines[..]);
    while let Some(line) = rest.first() {
        let taken = if line.text.is_empty() {
            1
        } else if let Some(first) = after_usage_label(line.text) {
            usages(first, rest, program, &mut parts)
        } else if is_bare_usage(line.text, program) && parts.iter().all(|part| matches!(part, Part::Usage(_))) {
            usages(line.text, rest, program, &mut parts)
        } else if let Some(part) = bracketed(line.text) {
            parts.push(part);
            1
        } else if let Some((head, beside)) = entry(line).filter(|(head, _)| !continues_ranges(&parts, head)) {
            // Long options line up with those that follow a short one.
            let margin = line.indent + if line.text.starts_with("--") { 0 } else { 4 };
            let column = (!beside.is_empty()).then(|| line.indent + line.text.len() - beside.trim_start().len());
            let long_column = line.text.find("  --").map(|at| line.indent + at + 2);
            let is_next = |next: &Line<'_>| {
                let is_in_line = column.map_or(next.indent <= margin, |column| next.indent < column.min(margin + 8));
                (is_in_line || long_column == Some(next.indent)) && entry(next).is_some()
            };
            let length = continuation(rest, |next| next.indent > line.indent && !is_next(next));
            let description = std::iter::once(beside).chain(rest[1..length].iter().map(|line| line.text));
            match second_column(beside).filter(|_| length == 1) {
                Some((first, second, beside)) => parts.extend(
                    [(head, first), (second, beside)]
                        .map(|(head, text)| Part::Option { head, description: text.to_owned() }),
                ),
                None => parts.push(Part::Option { head, description: unwrap(description) }),
            }
            length
        } else if line.indent == 0 && !is_named_row(line.text) || is_title(line.text) {
            prose(rest, &mut parts)
        } else {
            row(rest, &mut parts)
        };
        rest = &rest[taken..];
    }
    parts
}

/// `[-k <file>]   the keys`, or several such brackets with no text.
fn bracketed(text: &str) -> Option<Part> {
    let inner = text.strip_prefix('[')?.trim_start();
    if !inner.starts_with('-') || inner.starts_with("-]") {
        return None;
    }
    match inner.split_once("]  ").filter(|(_, beside)| !beside.trim_start().starts_with('[')) {
        Some((head, beside)) => Some(Part::Option { head: option::head(head)?.0, description: beside.to_owned() }),
        None => text.ends_with([']', '.']).then(|| Part::Bracketed(text.to_owned())),
    }
}

fn continues_ranges(parts: &[Part], head: &[Spelling]) -> bool {
    matches!(parts.last(), Some(Part::Row(row)) if option::continues_ranges(&row.term, head))
}

/// At the margin, a line of prose may start with an option's name too.
fn entry<'a>(line: &Line<'a>) -> Option<(Vec<Spelling>, &'a str)> {
    option::head(line.text).filter(|(_, beside)| {
        line.indent > 0 || beside.is_empty() || beside.starts_with("  ") || beside.starts_with(" :")
    })
}

/// Some tables have two options on a line. Returns the first one's text, and the second one.
fn second_column(beside: &str) -> Option<(&str, Vec<Spelling>, &str)> {
    let (first, second) = beside.trim_start().split_at(beside.trim_start().find("  -")?);
    option::head(second).filter(|(_, text)| text.starts_with("  ")).map(|(head, text)| (first, head, text))
}

fn is_title(text: &str) -> bool {
    text.ends_with(':') && text.starts_with(char::is_uppercase) && !text.contains("  ") && text.len() < 60
}

/// `tool [OPTIONS] FILE`, with no label before it.
fn is_bare_usage(text: &str, program: &str) -> bool {
    text.strip_prefix(program).is_some_and(|rest| rest.starts_with(" [") || rest.starts_with(" <"))
}

/// `name   What it does`, or `n, name   What it does`. Two spaces after a full stop are prose.
fn is_named_row(text: &str) -> bool {
    text.split_once("  ").is_some_and(|(term, beside)| {
        let is_sentence = beside.trim_start().contains(' ') && !beside.trim_start().contains("  ");
        is_sentence && term.split([',', '|']).all(|name| words::is_command_name(name.trim()))
    })
}

/// How many lines belong to the first. Blank lines count if more follows them.
fn continuation(lines: &[Line<'_>], continues: impl Fn(&Line<'_>) -> bool) -> usize {
    let written = lines.iter().enumerate().skip(1).filter(|(_, line)| !line.text.is_empty());
    written.take_while(|(_, line)| continues(line)).last().map_or(1, |(at, _)| at + 1)
}

/// Joins wrapped lines, and words that were broken at a hyphen.
fn unwrap<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines.map(str::trim).filter(|line| !line.is_empty()) {
        let is_broken = text.strip_suffix('-').is_some_and(|start| start.ends_with(char::is_alphabetic));
        text.extend([if is_broken || text.is_empty() { "" } else { " " }, line]);
    }
    text
}

fn after_usage_label(text: &str) -> Option<&str> {
    let (label, rest) = text.split_once(':').unwrap_or((text, ""));
    words::is("usage_labels", label.trim()).then(|| rest.trim())
}

fn usages(first: &str, lines: &[Line<'_>], program: &str, parts: &mut Vec<Part>) -> usize {
    let mut forms: Vec<String> = Vec::from_iter((!first.is_empty()).then(|| first.to_owned()));
    let mut margin = lines[0].indent + lines[0].text.len() - first.len();
    let (mut taken, mut after_blank) = (1, false);
    for (at, line) in lines.iter().enumerate().skip(1) {
        let again =
            line.text.strip_prefix("or:").or(line.text.strip_prefix("or ").filter(|_| line.indent > 0)).map(str::trim);
        let names_program = line.text.split(' ').next().is_some_and(|word| word.rsplit('/').next() == Some(program));
        let is_like_form = line.text.contains(['[', '<']) || first.is_empty() && line.text.split(' ').count() <= 4;
        let starts_form = names_program && (line.indent > 0 || forms.is_empty() || !after_blank && is_like_form);
        let is_table = line.text.contains("  ") && entry(line).is_some() || is_named_row(line.text) && !names_program;
        let is_remark = line.text.starts_with('(') && !line.text.contains(['|', '<']) && !line.text.starts_with("(-");
        let looks_on = line.indent > margin || line.indent > 0 && line.text.starts_with(['[', '(', '<', '{']);
        if line.text.is_empty() {
            after_blank = true;
            continue;
        } else if again.is_some() || starts_form || forms.is_empty() && line.indent > 0 && entry(line).is_none() {
            // Some put a description beside each form.
            forms.push(again.unwrap_or(line.text).split("   ").next().unwrap_or_default().to_owned());
            margin = line.indent;
        } else if let Some(form) = forms.last_mut().filter(|_| looks_on && !after_blank && !is_table && !is_remark) {
            form.extend([" ", line.text]);
        } else if !is_remark || after_blank {
            break;
        }
        (taken, after_blank) = (at + 1, false);
    }
    parts.extend(forms.into_iter().map(Part::Usage));
    taken
}

fn prose(lines: &[Line<'_>], parts: &mut Vec<Part>) -> usize {
    let leads_table = |at: usize| {
        let (text, next) = (lines[at].text, lines.get(at + 1));
        let is_capitals = text.len() < 40 && !text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
        is_capitals
            || text.ends_with(':')
            || !text.ends_with('.')
                && next.is_some_and(|next| next.indent > 0 && !next.text.is_empty() || is_named_row(next.text))
    };
    let is_plain = |at: &usize| {
        let line = &lines[*at];
        line.indent == 0
            && !line.text.is_empty()
            && !leads_table(*at)
            && after_usage_label(line.text).is_none()
            && entry(line).is_none()
            && !is_named_row(line.text)
    };
    let is_heading = leads_table(0);
    let length = if is_heading { 1 } else { 1 + (1..lines.len()).take_while(is_plain).count() };
    parts.push(Part::Prose { text: unwrap(lines[..length].iter().map(|line| line.text)), is_heading });
    length
}

fn row(lines: &[Line<'_>], parts: &mut Vec<Part>) -> usize {
    let line = lines[0];
    let (term, beside) =
        ["  ", " - ", " : "].iter().find_map(|gap| line.text.split_once(gap)).unwrap_or((line.text, ""));
    // argparse lists subcommands two columns further in than the name of their group.
    let column = line.indent + line.text.len() - beside.trim_start().len();
    // Rows may stand under an indented title, or be set flush right.
    let is_another = |next: &Line<'_>| is_named_row(next.text) && (beside.is_empty() || next.indent < column);
    let is_deeper = |next: &Line<'_>| {
        next.indent > line.indent + 2
            && (entry(next).is_none() || !beside.is_empty() && next.indent > line.indent + 8)
            && !is_another(next)
    };
    let length = continuation(lines, is_deeper);
    let description = unwrap(std::iter::once(beside).chain(lines[1..length].iter().map(|line| line.text)));
    let lines = lines[..length].iter().map(|line| line.text.to_owned()).collect();
    parts.push(Part::Row(Row { term: term.trim().to_owned(), description, lines }));
    length
}
