//! Telling a command line that was typed from a request that starts like one.
//!
//! Invariant: a line that is plainly a command means what it does in a shell. It is never guessed at, so if it is
//! invalid the answer is its own error.

use super::Planner;
use crate::plan::repository::Repository;
use crate::plan::{Draft, Invalid, Plan, Status, manifest_for, validate};
use crate::syntax::words::{self, Kind, Piece};
use crate::syntax::{self, Statement};
use crate::sys::files;
use crate::text::{lists, terms};

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const JOINED_STREAMS: [&str; 3] = [" 2>&1", " 1>&2", " >&2"];
const MAKEFILE_LIMIT: u64 = 4 << 20;

/// How much some words look like a command, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// "sort names.txt by length"
    Prose,
    /// A program and words that could be operands or English: "find big files".
    Loose,
    /// Nothing but values, after a program whose name is English too: "sum sales.csv".
    Terse,
    /// A command if it is a valid one: `npm install lodash`.
    Likely,
    /// `cp a.txt out`, `sort -r names`
    Plain,
}

/// What validation says of `line`, if that is a command and no request.
pub(super) fn plan(planner: &Planner<'_>, line: &str) -> Option<Result<Plan, Invalid>> {
    let likeness = planner.catalog.is_open().then(|| likeness(planner, line)).filter(|it| *it >= Likeness::Likely)?;
    let checked = validate(Draft::parse(line), planner.catalog, planner.workspace);
    let is_whole = |plan: &Plan| plan.status() == Status::Ready && plan.rejected().is_empty();
    if likeness == Likeness::Likely {
        return checked.ok().filter(|plan| is_whole(plan) && !plan.steps().iter().any(|step| step.lacks_input)).map(Ok);
    }
    // To run only a part of it would be a guess too.
    Some(checked.and_then(|plan| Invalid::of_left_out(plan.rejected()).map_or(Ok(plan), Err)))
}

fn is_listed(row: &str, word: &str) -> bool {
    lists::named(include_str!("typed.txt"), ": ").any(|listed| listed == (word, row))
}

/// Whether the program's name starts a request as well.
pub(super) fn is_english(program: &str) -> bool {
    is_listed("english", program)
}

fn likeness(planner: &Planner<'_>, line: &str) -> Likeness {
    // No request has `2>&1` in it, unless it speaks of a command.
    let rest = JOINED_STREAMS.iter().fold(line.to_owned(), |rest, joining| rest.replace(joining, ""));
    match likeness_of_words(planner, &rest) {
        likeness if likeness == Likeness::Prose || rest.len() == line.len() => likeness,
        _ => Likeness::Plain,
    }
}

fn likeness_of_words(planner: &Planner<'_>, line: &str) -> Likeness {
    let pieces = words::of_command(line);
    if is_control_flow(line, &pieces) {
        return Likeness::Plain;
    }
    let has_arrow = line.split_whitespace().any(|word| ["->", "-->", "=>"].contains(&word));
    let commands: Vec<_> =
        pieces.split(|piece| piece.kind == Kind::Separator).filter(|command| !command.is_empty()).collect();
    if has_arrow
        || !line.contains("&&") && !commands.first().is_some_and(|first| starts_command(planner, &first[0].text))
    {
        return Likeness::Prose;
    }
    let each: Vec<_> = commands.iter().map(|command| of_command(planner, command)).collect();
    let is_operator = |piece: &Piece| piece.kind == Kind::Separator && line[piece.span.clone()].starts_with(['|', '&']);
    let is_chain = pieces.iter().any(is_operator) && (line.contains('|') || line.contains("&&"));
    let has_plain = each.contains(&Likeness::Plain);
    match each.iter().copied().min().unwrap_or(Likeness::Prose) {
        Likeness::Prose if is_chain && has_plain => Likeness::Likely,
        Likeness::Prose => Likeness::Prose,
        Likeness::Loose if is_chain && !has_plain => Likeness::Likely,
        _ if is_chain => Likeness::Plain,
        Likeness::Terse if has_plain => Likeness::Plain,
        least => least,
    }
}

/// "for each file, count its lines" has the first word of a loop, and not the last.
fn is_control_flow(line: &str, pieces: &[Piece]) -> bool {
    let ends = |pair: &[Piece]| pair[0].kind == Kind::Separator && ["done", "fi", "esac"].contains(&&*pair[1].text);
    pieces.windows(2).any(ends) && syntax::parse(line).iter().any(|it| it.unsupported == Some(Statement::CONTROL_FLOW))
}

fn starts_command(planner: &Planner<'_>, word: &str) -> bool {
    let is_script = word.starts_with("./") && is_executable(planner, word);
    is_listed("shell", word)
        || is_listed("starters", word)
        || planner.catalog.offers(word)
        || is_assignment(word)
        || is_script
}

fn is_executable(planner: &Planner<'_>, path: &str) -> bool {
    planner.workspace.resolve(path).metadata().is_ok_and(|found| found.is_file() && files::mode(&found) & 0o111 != 0)
}

fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

/// One command of a line, with its redirections.
fn of_command(planner: &Planner<'_>, pieces: &[Piece]) -> Likeness {
    let end = pieces.iter().position(|piece| piece.kind != Kind::Word).unwrap_or(pieces.len());
    let (words, after) = pieces.split_at(end);
    let Some((program, operands)) = words.split_first() else { return Likeness::Prose };
    let program = program.text.as_str();
    let later: Vec<_> = after.iter().filter(|piece| piece.kind == Kind::Word).collect();
    // "files > 10MB" is a comparison.
    let is_redirected = later.first().is_some_and(|file| !file.text.starts_with(|it: char| it.is_ascii_digit()));
    let has_option = operands.iter().any(is_option);
    // In `grep -r the docs` the first operand is a pattern.
    let pattern =
        operands.iter().find(|word| !is_option(word)).filter(|_| has_option && is_listed("searching", program));
    let others = || operands.iter().filter(|word| Some(*word) != pattern && !word.text.starts_with('-'));
    let has_only_values = others().next().is_some() && others().all(|word| is_value(planner, word));
    let has_prose = others().chain(later).chain(pattern.filter(|_| !has_only_values)).any(|it| is_prose(planner, it));
    // "files -7 days old" has a number, and `head -7 notes` an option.
    let has_count = operands.iter().any(|word| word.text.starts_with('-') && word.text.len() > 1);
    if is_listed("printers", program) && is_redirected {
        return Likeness::Plain;
    } else if has_prose {
        return Likeness::Prose;
    } else if (has_option || has_count && (has_only_values || others().count() < 2 || !is_listed("english", program)))
        && starts_command(planner, program)
    {
        return Likeness::Plain;
    } else if is_listed("starters", program) || is_assignment(program) {
        let inner = operands.iter().position(|word| starts_command(planner, &word.text) && !is_assignment(&word.text));
        let is_command = |at: usize| {
            of_command(planner, &pieces[at + 1..]) > Likeness::Loose || !is_listed("english", &operands[at].text)
        };
        return if inner.is_some_and(|at| at <= 1 && is_command(at)) { Likeness::Plain } else { Likeness::Loose };
    } else if !starts_command(planner, program) || !after.is_empty() && !is_redirected {
        return Likeness::Loose;
    }
    match of_operands(planner, program, operands) {
        Likeness::Terse if is_redirected => Likeness::Plain,
        Likeness::Loose if is_redirected && !is_listed("english", program) => Likeness::Plain,
        Likeness::Loose if is_redirected && is_listed("searching", program) && operands.len() == 2 => Likeness::Plain,
        likeness => likeness,
    }
}

fn is_option(word: &Piece) -> bool {
    let name = word.text.strip_prefix('-').filter(|_| word.quote.is_none());
    name.is_some_and(|name| name.starts_with(|it: char| !it.is_ascii_digit()))
}

/// Whether a word is a name, a path or the like, and no English.
fn is_value(planner: &Planner<'_>, word: &Piece) -> bool {
    let has_sign = word.text.contains(['.', '/', '*', '~', ':', '$', '@', '+', '_', '{', '=']);
    word.quote.is_some() || has_sign || planner.workspace.has(&word.text)
}

fn is_prose(planner: &Planner<'_>, word: &Piece) -> bool {
    let text = word.text.to_lowercase();
    let is_punctuated = text.strip_suffix([',', '?', '!']).is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    let is_english = text.len() > 1 && terms::is_stop_word(&text) || is_punctuated;
    word.quote.is_none() && is_english && !planner.workspace.has(&word.text) || has_open_quote(word)
}

/// The apostrophe of "today's" swallows the rest of the line, and leaves the word one mark shorter instead of two.
fn has_open_quote(word: &Piece) -> bool {
    word.quote == Some('\'') && word.span.len() == word.text.len() + 1
}

fn of_operands(planner: &Planner<'_>, program: &str, operands: &[Piece]) -> Likeness {
    let is_count =
        |word: &Piece| is_listed("counting", program) && word.text.starts_with(|it: char| it.is_ascii_digit());
    let is_value = |word: &Piece| is_value(planner, word) || is_count(word);
    // `tar xzf a.tgz`
    let is_bundle =
        |word: &Piece| word.text.contains('f') && word.text.chars().all(|it| is_listed("tar_letters", &it.to_string()));
    let is_tar =
        program == "tar" && operands.len() > 1 && is_bundle(&operands[0]) && operands[1..].iter().all(is_value);
    let is_make = program == "make" && !operands.is_empty() && operands.iter().all(|it| is_target(planner, &it.text));
    if is_tar || is_make {
        return Likeness::Plain;
    } else if is_listed("english", program) {
        return if operands.iter().all(is_value) { Likeness::Terse } else { Likeness::Loose };
    }
    let depth = subcommand_depth(planner, program, operands);
    let rest = &operands[depth..];
    let repository = (program == "git").then(|| Repository::around(planner.workspace.folder())).flatten();
    let refs = repository.map(|repository| repository.names()).unwrap_or_default();
    let is_ref = |word: &Piece| program == "git" && (is_listed("refs", &word.text) || refs.contains(&word.text));
    let is_letter =
        |word: &Piece| word.text.len() == 1 && word.text != "a" && word.text.starts_with(char::is_alphabetic);
    let unknown = rest.iter().position(|word| !is_value(word) && !is_ref(word) && !is_letter(word));
    match unknown {
        None => Likeness::Plain,
        Some(at) if at + 1 < rest.len() => Likeness::Loose,
        Some(at) if is_listed("naming", program) && (at > 0 || program == "mkdir") => Likeness::Plain,
        Some(0) if is_listed("shell", program) => Likeness::Plain,
        // Where recipes know the program, they also know what "git add everything" means.
        Some(0) if depth > usize::from(super::Recipes::may_ship_for(program)) => Likeness::Likely,
        Some(_) => Likeness::Loose,
    }
}

/// How many of the first words name subcommands.
fn subcommand_depth(planner: &Planner<'_>, program: &str, operands: &[Piece]) -> usize {
    let is_name = |word: &&Piece| word.text.starts_with(char::is_alphabetic) && !word.text.contains(['.', '/']);
    let names: Vec<_> = operands.iter().take_while(is_name).map(|word| word.text.as_str()).collect();
    let Some(manifest) = names.first().and_then(|_| manifest_for(planner.catalog, program)) else { return 0 };
    let is_listed = |&at: &usize| {
        let parent = names[..at].join(" ");
        manifest.learn(manifest.latest().command(&parent));
        manifest.latest().subcommands(&parent).contains(&names[at])
    };
    (0..names.len()).take_while(is_listed).count()
}

fn is_target(planner: &Planner<'_>, word: &str) -> bool {
    let read = |name: &&str| files::read_text(&planner.workspace.resolve(name), MAKEFILE_LIMIT).ok();
    let names_it = |line: &str| {
        let (targets, rest) = line.split_once(':').unwrap_or_default();
        !line.starts_with(['\t', '#']) && !rest.starts_with('=') && targets.split(' ').any(|target| target == word)
    };
    is_listed("targets", word)
        || is_assignment(word)
        || MAKEFILES.iter().find_map(read).is_some_and(|text| text.lines().any(names_it))
}
