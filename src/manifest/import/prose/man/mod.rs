//! Reads the source of a man page, written with the `man` or the `mdoc` macros. No formatter is run.

mod escapes;
mod mdoc;
mod roff;

use self::escapes::{marked, plain};
use self::roff::{Block, Kind};
use super::page::{Listed, OPTION_LIMIT, Page, USAGE_LIMIT};
use super::{Promise, mentions, option, words};
use crate::manifest::{Argument, Arity, Example};

const DOC_LIMIT: usize = 2000;
/// How far into a section a remark on all the options can stand.
const OPENING_PARAGRAPHS: usize = 4;
const BODY_LIMIT: usize = 1500;
/// Sections whose entries may start with a dash and still be no options.
const OTHER_SECTIONS: [&str; 8] =
    ["EXAMPLE", "ENVIRONMENT", "EXIT", "SEE ALSO", "HISTORY", "BUGS", "CONFIGURATION", "STANDARDS"];

/// Reads the page of one of `program`'s commands.
pub(crate) fn parse(source: &str, program: &str) -> Page {
    let mut blocks = roff::blocks(&words::with_own_name(source, program));
    // Pages made from Markdown may have all but their name one level down.
    if blocks.iter().filter(|block| block.kind == Kind::Section).count() == 1 {
        blocks.iter_mut().filter(|block| block.kind == Kind::Subsection).for_each(|block| block.kind = Kind::Section);
    }
    let mut page = Page::default();
    for section in blocks.chunk_by(|_, next| next.kind != Kind::Section) {
        let (title, blocks) = (plain(&section[0].text).to_uppercase(), &section[1..]);
        let text = || blocks.iter().map(|block| plain(&block.text)).collect::<Vec<_>>().join(" ");
        if title != "SEE ALSO" {
            let text = text();
            page.mentions.extend(mentions::find(&text));
            page.values.read(&text);
            page.mentions.extend(blocks.iter().flat_map(|block| shown_commands(block, program)));
        }
        if title == "DESCRIPTION" || title.contains("OPTIONS") {
            let opening = blocks.iter().filter(|it| it.kind == Kind::Text && it.depth == 0).take(OPENING_PARAGRAPHS);
            for text in opening.map(|block| plain(&block.text)) {
                page.promise = page.promise.max(mentions::promise(&text));
                page.references.extend(mentions::pages(&text).filter(|name| name != program));
            }
        } else if title == "SYNOPSIS" {
            page.promise =
                page.promise.max(if text().contains("_options") { Promise::Borrowed } else { Promise::NoMore });
            page.aliases = blocks.iter().find_map(|block| stated_aliases(&plain(&block.text))).unwrap_or_default();
        }
        match title.as_str() {
            "NAME" => page.summary = summary(blocks),
            "SYNOPSIS" | "USAGE" => page.usages = usages(blocks, program),
            _ if title.contains("EXAMPLE") => page.examples.extend(examples(blocks, program)),
            _ if OTHER_SECTIONS.iter().any(|other| title.contains(other)) => {}
            _ => entries(blocks, &title, &mut page),
        }
        for block in
            blocks.iter().filter(|block| title == "DESCRIPTION" && block.kind == Kind::Text && block.depth == 0)
        {
            if page.doc.len() < DOC_LIMIT {
                page.doc.extend([words::squeeze(&plain(&block.text)).trim_end_matches(['.', ':']), ". "]);
            }
        }
    }
    page
}

/// The word after the program's name in each line of an example, which may be a subcommand that the help leaves out.
fn shown_commands(block: &Block, program: &str) -> Vec<String> {
    let second_word = |line: &str| {
        let line = plain(line);
        let mut words = line.trim_start_matches(['$', ' ']).split_whitespace();
        let word = words.next().filter(|first| *first == program).and(words.next())?;
        (words::is_command_name(word) && !crate::text::terms::is_stop_word(word)).then(|| word.to_owned())
    };
    block.text.lines().filter(|line| line.contains(program)).filter_map(second_word).collect()
}

/// The file that a page of one `.so` request stands for.
pub(crate) fn redirection(source: &str) -> Option<&str> {
    source.lines().find(|line| !line.starts_with(".\\\""))?.strip_prefix(".so ").map(str::trim)
}

/// `aliases: add, i`
fn stated_aliases(text: &str) -> Option<Vec<String>> {
    let list = text.lines().find_map(|line| line.strip_prefix("aliases: ").or(line.strip_prefix("alias: ")))?;
    Some(list.split(',').map(str::trim).filter(|name| words::is_command_name(name)).map(str::to_owned).collect())
}

fn summary(blocks: &[Block]) -> String {
    let line = words::squeeze(&blocks.iter().map(|block| plain(&block.text)).collect::<Vec<_>>().join(" "));
    let summary = line.split_once(" - ").or(line.split_once(" -- ")).map_or("", |(_, summary)| summary);
    // What help2man writes when it is given no summary.
    if summary.starts_with("manual page for") { String::new() } else { summary.to_owned() }
}

fn usages(blocks: &[Block], program: &str) -> Vec<String> {
    // Where angle brackets mark the values, italics mark the words to type.
    let has_brackets = blocks.iter().any(|block| block.text.contains('<'));
    let mut forms: Vec<String> = Vec::new();
    for block in blocks.iter().filter(|block| block.kind != Kind::Subsection) {
        let mut is_open = false;
        for line in block.text.lines() {
            let starts = plain(line)
                .split_whitespace()
                .next()
                .is_some_and(|word| word == program || word.starts_with(&format!("{program}-")));
            // Another program may start it.
            let starts = starts || plain(line).split_whitespace().nth(1) == Some(program) && line.contains('[');
            let line = words::squeeze(&if has_brackets { plain(line) } else { marked(line, program) });
            let is_remark = ["(See ", "See ", "alias: ", "aliases: "].iter().any(|start| line.starts_with(start));
            if is_remark {
                is_open = false;
            } else if starts && forms.len() < USAGE_LIMIT {
                forms.push(line);
                is_open = true;
            } else if let Some(form) = forms.last_mut().filter(|form| is_open || *form == program) {
                form.extend([" ", &line]);
            }
        }
    }
    forms
}

/// The first paragraphs below the term at `at`. Terms in a row share the text below the last.
fn body(blocks: &[Block], at: usize) -> String {
    let depth = blocks[at].depth;
    let after = blocks[at + 1..].iter().take(40).skip_while(|block| block.kind == Kind::Term && block.depth == depth);
    let mut body = String::new();
    for block in after.take_while(|block| block.depth > depth).filter(|block| block.kind == Kind::Text) {
        if body.len() < BODY_LIMIT {
            body.extend([plain(crate::text::display::head(&block.text, BODY_LIMIT)).as_str(), " "]);
        }
    }
    words::squeeze(&body)
}

/// An item of a list that is nothing but spellings and a colon, with its text in the next paragraph.
fn bulleted(blocks: &[Block], at: usize) -> Option<Vec<Argument>> {
    let block = &blocks[at];
    if block.kind != Kind::Text || block.depth == 0 || !block.text.trim_end().ends_with(':') {
        return None;
    }
    let line = words::squeeze(&plain(&block.text));
    let (head, _) = option::head(line.trim_end_matches(':')).filter(|(_, rest)| rest.is_empty())?;
    let text = blocks.get(at + 1).map(|next| plain(crate::text::display::head(&next.text, BODY_LIMIT)));
    Some(option::entries(&head, &text.unwrap_or_default(), true))
}

fn entries(blocks: &[Block], title: &str, page: &mut Page) {
    let mut negations = Vec::new();
    let (mut previous_term, mut option_depth) = (String::new(), None);
    for (at, block) in blocks.iter().enumerate() {
        let is_term = block.kind == Kind::Term;
        option_depth.take_if(|depth| block.kind == Kind::Subsection || is_term && block.depth <= *depth);
        // Pages made from Markdown run an option and its text together in one paragraph.
        let may_be_entry = block.kind == Kind::Text && block.depth == 0 && title.contains("OPTIONS");
        if let Some(options) = bulleted(blocks, at) {
            options.into_iter().for_each(|option| page.add_option(option));
            continue;
        }
        if !is_term && !may_be_entry {
            continue;
        }
        let term = if block.text.contains('<') { plain(&block.text) } else { marked(&block.text, "") };
        let term =
            if is_term { words::squeeze(&term.trim().replace('\n', ", ")) } else { term.replace(['\n', '\t'], "  ") };
        // A table in an option's own text lists its values, and some of those start with a dash.
        let is_value = |head: &[option::Spelling]| {
            let is_word = |name: &str| name.len() > 2 && !name.starts_with("--");
            option_depth.is_some() && head.iter().any(|spelling| is_word(&spelling.name))
                || option::continues_ranges(&previous_term, head)
        };
        match option::head(&term) {
            Some((head, _)) if is_term && is_value(&head) => {}
            Some((head, beside)) if is_term || beside.starts_with("  ") => {
                option_depth = option_depth.or(is_term.then_some(block.depth));
                let text = if is_term { body(blocks, at) } else { beside.to_owned() };
                for option in option::entries(&head, &text, true) {
                    let negation = format!("--no-{}", option.name.trim_start_matches('-'));
                    page.add_option(option);
                    if text.split([' ', '.', ',']).any(|word| word == negation) {
                        negations.push(negation);
                    }
                }
            }
            None if is_term && page.terms.len() < OPTION_LIMIT => {
                let text = body(blocks, at);
                let term = plain(&block.text);
                for name in term.split([',', '\n']).take(4).filter_map(|form| form.split_whitespace().next()) {
                    if words::is_command_name(name.trim_matches('\''))
                        && (title.contains("COMMAND") || title == "DESCRIPTION" || title == "OPTIONS")
                    {
                        page.add_command(Listed {
                            name: name.trim_matches('\'').to_owned(),
                            summary: text.clone(),
                            ..Listed::default()
                        });
                    }
                }
                page.terms.push((option::value_name(&term), text));
            }
            _ => {}
        }
        if is_term {
            previous_term = plain(&block.text);
        }
    }
    // Negations that only a sentence mentions come last, so that an entry of their own wins.
    for name in negations {
        if page.option(&name).is_none() {
            page.add_option(Argument { hidden: true, ..Argument::new(name, Arity::NONE) });
        }
    }
}

fn examples(blocks: &[Block], program: &str) -> Vec<Example> {
    let command = |line: &str| {
        let line = words::squeeze(&plain(line));
        let line = line.trim_start_matches(['$', '%', '#', ' ']);
        // A numbered call-out may follow the command.
        let line = line
            .strip_suffix(')')
            .and_then(|start| start.rsplit_once(" ("))
            .filter(|(_, number)| number.parse::<u8>().is_ok())
            .map_or(line, |(start, _)| start);
        (line.split(' ').next() == Some(program) && line.len() < 300).then(|| line.to_owned())
    };
    let (mut examples, mut lead) = (Vec::new(), String::new());
    for (at, block) in blocks.iter().enumerate() {
        let text = block.text.replace("\\\n", " ");
        let commands: Vec<_> = text.lines().filter_map(command).collect();
        let is_sentence =
            block.kind == Kind::Text && (text.lines().count() > 1 || plain(&text).trim_end().ends_with(['.', ':']));
        let request = match &commands[..] {
            [_] if block.kind == Kind::Term => body(blocks, at),
            [_] if !is_sentence => std::mem::take(&mut lead),
            _ if block.kind == Kind::Code => {
                lead.clear();
                continue;
            }
            _ => {
                lead = words::squeeze(&plain(&text));
                continue;
            }
        };
        let request = request.trim_start_matches(|c: char| !c.is_alphabetic());
        let request = words::opening(words::sentences(request).next().unwrap_or_default().trim_end_matches(':'), 200);
        examples.extend(
            commands
                .into_iter()
                .filter(|_| !request.is_empty())
                .map(|command| Example { request: request.clone(), command }),
        );
    }
    examples
}
