//! getopt, clap and their relatives, which read words from left to right and let options and positionals mix.

use super::{Fault, Reading, Token};
use crate::manifest::{Argument, Gap, Grammar, Kind, formats};

/// The spellings by which a manifest allows `head -5` and `kill -TERM`.
const NUMBER: &str = "-NUM";
const SIGNAL: &str = "-SIGNAL";
/// Stands for any of the program's subcommands after a dash, as in `openssl dgst -sha256`.
const ANY_COMMAND: &str = "-*";
/// With this many options that are words after one dash, and most of them so, letters are not run together.
const MANY_WORDS: usize = 10;

/// Reads the words from `start` on. Returns the index of the subcommand's word, if there is one.
pub(super) fn read(reading: &mut Reading<'_>, tokens: &[Token], start: usize, children: &[&str]) -> Option<usize> {
    let command = reading.command();
    let before_trailing = command.positionals.iter().position(|positional| positional.trailing);
    let mut words = Vec::new();
    let mut at = start;
    if command.bare_options && tokens.get(at).is_some_and(|token| !token.text.starts_with('-')) {
        at = read_bare_options(reading, tokens, at);
    }
    let is_plus_word = |token: &Token| token.text.starts_with('+') && !token.text.contains('/') && !token.is_open;
    if command.plus_word && tokens.get(at).is_some_and(is_plus_word) {
        at += 1;
    }
    while let Some(word) = tokens.get(at).map(|token| token.text.as_str()) {
        let is_plain = reading.terminator.is_some() || before_trailing.is_some_and(|count| words.len() > count);
        // find's operators are options with no dash.
        let is_option = match word.strip_prefix('-') {
            Some("") => false,
            Some(_) => !formats::matches_any(&command.dashed_operands, word) || reading.option(word).is_some(),
            None => word.len() == 1 && reading.option(word).is_some(),
        };
        if !is_plain && word == "--" {
            reading.terminator = Some(at);
        } else if !is_plain && is_option {
            at = read_option(reading, tokens, at);
            continue;
        } else {
            let needs_subcommand =
                command.subcommand_required || command.positionals.is_empty() && !reading.has_gap(Gap::Positionals);
            let may_be_subcommand = !children.is_empty() || reading.has_gap(Gap::Subcommands);
            if words.is_empty() && !is_plain && (children.contains(&word) || may_be_subcommand && needs_subcommand) {
                return Some(at);
            }
            words.push(at);
        }
        at += 1;
    }
    for &extra in reading.bind_positionals(&command.positionals, &words, tokens) {
        reading.extra_word(extra, &tokens[extra].text);
    }
    if let Some(count) = before_trailing.filter(|&count| command.positionals[count].holds.is_none()) {
        let end = reading.terminator.unwrap_or(usize::MAX);
        reading.doubt_handed_on(words.iter().skip(count + 1).copied().filter(|&at| at < end), tokens);
    }
    None
}

/// Reads one option, or a cluster of short ones. Returns the index of the next word.
fn read_option(reading: &mut Reading<'_>, tokens: &[Token], at: usize) -> usize {
    let word = tokens[at].text.as_str();
    let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    if let Some(option) = reading.option(name).filter(|_| attached.is_none() || name.len() > 2) {
        return read_values(reading, tokens, at, option, attached);
    }
    let before_colon = word.split_once(':').and_then(|(name, value)| Some((reading.option(name)?, value)));
    if let Some((option, value)) = before_colon.filter(|(option, _)| word.starts_with("--") && option.attached) {
        return read_values(reading, tokens, at, option, Some(value));
    }
    if word.starts_with("--") {
        // Some of these parsers accept an abbreviation and some do not, and their help does not tell.
        if let ([(spelling, option)], Grammar::Getopt) = (&reading.completions(name)[..], reading.grammar()) {
            let fault =
                Fault::new(at, format!("{name} is not an option of {}, only the start of one", reading.title()));
            reading.unverified.push(fault.hint(format!("did you mean {spelling}?")));
            return read_values(reading, tokens, at, option, attached);
        }
        reading.unknown_option(at, word);
        return at + 1;
    }
    let is_signal = word.len() > 2 && word[1..].bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    if let Some(option) = reading.option(SIGNAL).filter(|_| is_signal && word[2..].starts_with(char::is_alphabetic)) {
        reading.bind(option, at, Vec::new());
        return at + 1;
    }
    if let Some(next) = read_word(reading, tokens, at) {
        return next;
    }
    for (offset, letter) in word.char_indices().skip(1) {
        let rest = &word[offset + letter.len_utf8()..];
        let number = reading.option(NUMBER).filter(|_| letter.is_ascii_digit());
        match number.or_else(|| reading.option(&format!("-{letter}"))) {
            Some(_) if number.is_some() && rest.starts_with(|c: char| c.is_ascii_digit()) => {}
            Some(option) if number.is_some() => reading.bind(option, at, Vec::new()),
            Some(option) if option.takes_value() => {
                let rest =
                    if reading.grammar() == Grammar::Clap { rest.strip_prefix('=').unwrap_or(rest) } else { rest };
                return read_values(reading, tokens, at, option, Some(rest).filter(|rest| !rest.is_empty()));
            }
            Some(option) => reading.bind(option, at, Vec::new()),
            // `head -5` and `git log -3` work, though help seldom lists them as options.
            None if letter.is_ascii_digit() && reading.grammar() == Grammar::Getopt => {
                reading
                    .unverified
                    .push(Fault::new(at, format!("the manifest of {} does not list -{letter}{rest}", reading.title())));
                break;
            }
            None => {
                let spelling = format!("-{letter}");
                reading.unknown_option(at, if reading.mentions(&spelling) { &spelling } else { word });
                // The other letters keep their effects, since the cluster may still run.
                let others =
                    rest.chars().filter_map(|letter| reading.option(&format!("-{letter}"))).collect::<Vec<_>>();
                others.into_iter().for_each(|option| reading.bind(option, at, Vec::new()));
                break;
            }
        }
    }
    at + 1
}

/// Reads what follows one dash as a word and not as letters, if the program would. Returns the index of the next word.
fn read_word(reading: &mut Reading<'_>, tokens: &[Token], at: usize) -> Option<usize> {
    let word = tokens[at].text.as_str();
    let is_command = || reading.manifest.command(&word[1..]).is_some();
    if let Some(option) = reading.option(ANY_COMMAND).filter(|_| is_command()) {
        return Some(read_values(reading, tokens, at, option, None));
    }
    let is_start = |option: &&Argument| option.is_word() && option.attached && word.starts_with(&option.name);
    if let Some(option) = reading.options().filter(is_start).max_by_key(|option| option.name.len()) {
        return Some(read_values(reading, tokens, at, option, Some(&word[option.name.len()..])));
    }
    let words = reading.options().filter(|option| option.is_word()).count();
    if words < MANY_WORDS || words * 4 < reading.options().count() * 3 {
        return None;
    }
    // `-codec:v` is `-codec` for some of the streams.
    if let Some(option) = word.split_once(':').and_then(|(name, _)| reading.option(name)) {
        return Some(read_values(reading, tokens, at, option, None));
    }
    let takes_rest = word.get(..2).and_then(|letter| reading.option(letter)).is_some_and(|option| option.attached);
    let is_word = word.len() > 3 && word[1..].bytes().all(|byte| byte.is_ascii_lowercase() || b"_-".contains(&byte));
    (is_word && !takes_rest).then(|| {
        reading.unknown_option(at, word);
        at + 1
    })
}

/// `xzf FILE`: short options with no dash, whose values follow in their order.
fn read_bare_options(reading: &mut Reading<'_>, tokens: &[Token], at: usize) -> usize {
    let mut next = at + 1;
    for spelling in tokens[at].text.chars().map(|letter| format!("-{letter}")) {
        let Some(option) = reading.option(&spelling) else {
            reading.unknown_option(at, &spelling);
            continue;
        };
        let values: Vec<_> =
            (next..tokens.len()).take(option.arity().min).map(|at| (at, tokens[at].text.clone())).collect();
        next += values.len();
        reading.bind_option(option, at, values);
    }
    next
}

fn read_values<'a>(
    reading: &mut Reading<'a>,
    tokens: &[Token],
    at: usize,
    option: &'a Argument,
    attached: Option<&str>,
) -> usize {
    let arity = option.arity();
    let mut values = Vec::from_iter(attached.map(|text| (at, text.to_owned())));
    if attached.is_some() && arity.max == 0 {
        let fault = Fault::new(at, format!("{} of {} takes no value", option.name, reading.title()));
        let is_unsure = reading.has_gap(Gap::Options) || reading.has_gap(Gap::ShortOptions);
        if is_unsure { &mut reading.unverified } else { &mut reading.faults }.push(fault);
    }
    let mut next = at + 1;
    if option.trailing {
        let end = (next..tokens.len())
            .find(|&at| tokens[at].text == ";" || tokens[at].text == "+" && tokens[at - 1].text == "{}")
            .map_or(tokens.len(), |end| end + 1);
        values.extend((next..end).map(|at| (at, tokens[at].text.clone())));
        next = end;
    }
    while let Some(token) =
        tokens.get(next).filter(|_| !option.trailing && !option.attached && values.len() < arity.max)
    {
        // clap does not tell which options take negative numbers, so an overlay's kind does.
        let is_signed = matches!(option.kind, Some(Kind::Bounds | Kind::Float)) && token.text.parse::<f64>().is_ok();
        let takes_anything = values.len() < arity.min && (reading.grammar() == Grammar::Getopt || is_signed);
        let is_satisfied = attached.is_some() && values.len() >= arity.min;
        if is_satisfied || !takes_anything && token.text.starts_with('-') && token.text != "-" {
            break;
        }
        values.push((next, token.text.clone()));
        next += 1;
    }
    reading.bind_option(option, at, values);
    next
}
