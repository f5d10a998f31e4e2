//! Python's argparse, up to version 3.11. Later versions accept more, never less.
//!
//! It first decides for every word whether it is an option, then matches each run of other words against as many
//! positionals as fit. An optional positional that gets nothing from one run cannot take a later word.

use super::{Fault, Reading, Token};
use crate::manifest::{Argument, Gap};

enum Class<'a, 't> {
    Value,
    Terminator,
    /// With the text that is attached to it.
    Option(&'a Argument, &'t str, Option<&'t str>),
    Unknown,
    Ambiguous,
}

/// Reads the words from `start` on. Returns the index of the subcommand's word, if there is one.
pub(super) fn read(reading: &mut Reading<'_>, tokens: &[Token], start: usize, children: &[&str]) -> Option<usize> {
    let mut classes = Vec::new();
    let mut is_terminated = false;
    for (at, token) in tokens.iter().enumerate() {
        classes.push(match token.text.as_str() {
            _ if at < start || is_terminated => Class::Value,
            "--" => Class::Terminator,
            word => classify(reading, at, word),
        });
        is_terminated |= matches!(classes[at], Class::Terminator);
    }

    let mut positionals = reading.command().positionals.as_slice();
    let mut at = start;
    while at < tokens.len() {
        match classes[at] {
            Class::Option(option, spelling, attached) => {
                at = read_option(reading, tokens, &classes, at, (option, spelling, attached))
            }
            Class::Unknown => {
                reading.unknown_option(at, &tokens[at].text);
                at += 1;
                // Its value, if it has one, is no second fault.
                at += usize::from(
                    !reading.faults.is_empty() && children.is_empty() && matches!(classes.get(at), Some(Class::Value)),
                );
            }
            Class::Ambiguous => at += 1,
            Class::Value | Class::Terminator => {
                let end = (at..tokens.len())
                    .find(|&at| !matches!(classes[at], Class::Value | Class::Terminator))
                    .unwrap_or(tokens.len());
                let (terminator, run): (Vec<_>, Vec<_>) =
                    (at..end).partition(|&at| matches!(classes[at], Class::Terminator));
                reading.terminator = terminator.first().copied().or(reading.terminator);
                let needed =
                    |count: usize| positionals[..count].iter().map(|positional| positional.arity().min).sum::<usize>();
                let is_unlisted = reading.has_gap(Gap::Options)
                    && !run.iter().any(|&at| children.contains(&tokens[at].text.as_str()));
                if !children.is_empty() && !is_unlisted && run.len() > needed(positionals.len()) {
                    // With no positional to take it, a leading `--` is read as the subcommand's name.
                    if positionals.is_empty() {
                        return Some(at);
                    }
                    let left = reading.bind_positionals(positionals, &run[..run.len() - 1], tokens);
                    return left.first().or(run.last()).copied();
                }
                let count = (0..=positionals.len()).rfind(|&count| needed(count) <= run.len()).unwrap_or(0);
                let (matched, later) = positionals.split_at(count);
                if matched.last().is_some_and(|last| last.trailing) {
                    let rest: Vec<_> = (at..tokens.len()).collect();
                    reading.bind_positionals(matched, &rest, tokens);
                    return None;
                }
                let left = reading.bind_positionals(matched, &run, tokens);
                for &extra in left.iter().chain(terminator.iter().filter(|_| matched.is_empty())) {
                    reading.extra_word(extra, &tokens[extra].text);
                }
                (positionals, at) = (later, end);
            }
        }
    }
    None
}

fn classify<'a: 't, 't>(reading: &mut Reading<'a>, at: usize, word: &'t str) -> Class<'a, 't> {
    if !word.starts_with('-') || word == "-" {
        return Class::Value;
    }
    let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    if let Some(option) = reading.option(name) {
        return Class::Option(option, name, attached);
    }
    let mut candidates: Vec<_> = match word.starts_with("--") {
        true if reading.command().no_abbreviations => Vec::new(),
        true => reading.completions(name).into_iter().map(|(spelling, option)| (option, spelling, attached)).collect(),
        false => reading.completions(word).into_iter().map(|(spelling, option)| (option, spelling, None)).collect(),
    };
    let (short, rest) = word.split_at(word.ceil_char_boundary(2));
    candidates.extend(reading.option(short).map(|option| (option, short, Some(rest))));
    match candidates[..] {
        [(option, spelling, attached)] => Class::Option(option, spelling, attached),
        [] if is_negative_number(word) || word.contains(' ') => Class::Value,
        [] => Class::Unknown,
        _ => {
            let spellings: Vec<_> = candidates.iter().map(|candidate| candidate.1).collect();
            let fault = Fault::new(at, format!("{name} is ambiguous in {}", reading.title()));
            reading.faults.push(fault.hint(format!("it could be {}", spellings.join(", "))));
            Class::Ambiguous
        }
    }
}

fn is_negative_number(word: &str) -> bool {
    let (whole, fraction) = word[1..].split_once('.').unwrap_or(("", &word[1..]));
    !fraction.is_empty() && whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit())
}

/// Reads one option, or a cluster of short ones. Returns the index of the next word.
fn read_option<'a>(
    reading: &mut Reading<'a>,
    tokens: &[Token],
    classes: &[Class<'_, '_>],
    at: usize,
    (mut option, spelling, mut attached): (&'a Argument, &str, Option<&str>),
) -> usize {
    while let Some(text) = attached {
        if option.takes_value() {
            reading.bind_option(option, at, vec![(at, text.to_owned())]);
            return at + 1;
        }
        reading.bind(option, at, Vec::new());
        let (letter, rest) = text.split_at(text.ceil_char_boundary(1));
        match reading.option(&format!("-{letter}")).filter(|_| !spelling.starts_with("--")) {
            Some(next) => (option, attached) = (next, Some(rest).filter(|rest| !rest.is_empty())),
            None => {
                reading.faults.push(Fault::new(at, format!("{} of {} takes no value", option.name, reading.title())));
                return at + 1;
            }
        }
    }
    let following = (at + 1..tokens.len()).take_while(|&at| option.trailing || matches!(classes[at], Class::Value));
    let values: Vec<_> = following.take(option.arity().max).map(|at| (at, tokens[at].text.clone())).collect();
    let next = at + 1 + values.len();
    reading.bind_option(option, at, values);
    next
}
