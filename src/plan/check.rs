//! The rules that hold between a command's arguments, once its words have been read.

use super::grammar::{Binding, Fault, Reading, Token};
use crate::manifest::{Argument, Gap, Grammar, Need, ValueType, formats};
use crate::text::{display, terms};

/// Adds the faults of values and combinations to `reading`.
pub(crate) fn check(reading: &mut Reading<'_>, tokens: &[Token]) {
    let (mut faults, mut doubts) = (Vec::new(), Vec::new());
    for Binding { argument, values, .. } in &reading.bindings {
        for (at, value) in values.iter().filter(|(at, _)| !tokens[*at].is_open) {
            faults.extend(check_format(reading, argument, *at, value));
            // Help text lists some of an option's values as readily as all of them.
            let found = if reading.grammar() == Grammar::Getopt { &mut doubts } else { &mut faults };
            found.extend(check_value(reading, argument, *at, value));
        }
    }
    reading.unverified.extend(doubts);
    faults.extend(unknown_keys(reading, tokens));
    faults.extend(repeats(reading));
    faults.extend(conflicts(reading));
    let command = reading.command();
    if command.subcommand_required
        && !may_stand_alone(reading)
        && !reading.is_lost
        && !reading.exits()
        && reading.faults.is_empty()
    {
        // A usage line that was written by hand leaves out the options that work alone, and the default command.
        match reading.is_by_hand() {
            true => reading
                .unverified
                .push(Fault::new(None, format!("the usage of {} also has a command", reading.title()))),
            false => faults
                .push(Fault::new(None, format!("{} needs a command", reading.title())).hint(reading.command_list())),
        }
    }
    reading.faults.extend(faults);
    // argparse acts on `--help` at once, and never reads the words after it.
    if let Some(exit) =
        reading.bindings.iter().find(|binding| binding.argument.exits && reading.grammar() == Grammar::Argparse)
    {
        let end = Some(exit.at);
        reading.unverified.extend(reading.faults.extract_if(.., |fault| fault.at > end));
    }
}

/// A usage line that was written by hand seldom says that the status or the list is the default.
fn may_stand_alone(reading: &Reading<'_>) -> bool {
    let has_default = || reading.manifest.subcommands(&reading.path).iter().any(|it| ["status", "list"].contains(it));
    reading.grammar() == Grammar::Getopt && reading.command().effects.is_empty() && has_default()
}

fn unknown_keys(reading: &Reading<'_>, tokens: &[Token]) -> Vec<Fault> {
    let keys = &reading.command().operand_keys;
    let operands = reading.bindings.iter().filter(|binding| !keys.is_empty() && !binding.argument.is_option());
    let fault = |(at, operand): &(usize, String)| {
        let key = operand.split('=').next().unwrap_or(operand);
        (!tokens[*at].is_open && !keys.iter().any(|known| known == key)).then(|| {
            let message = format!("{} has no operand `{}`", reading.title(), display::shorten(key, 60));
            Fault::new(*at, message).hint(format!("its operands are {}=", keys.join("=, ")))
        })
    };
    operands.flat_map(|binding| &binding.values).filter_map(fault).collect()
}

/// The arguments that must still be given.
pub(crate) fn lacking<'a>(reading: &Reading<'a>) -> Vec<&'a Argument> {
    if reading.exits() || reading.is_lost {
        return Vec::new();
    }
    let command = reading.command();
    let is_given = |name: &String| reading.uses(name).next().is_some();
    let is_bound =
        |argument: &Argument| reading.bindings.iter().any(|binding| std::ptr::eq(binding.argument, argument));
    // A word that the manifest cannot place may be the very argument that seems to be absent.
    if !reading.unverified.is_empty() {
        return Vec::new();
    }
    let is_required = |argument: &&Argument| match argument.is_option() {
        true => argument.required,
        false => argument.arity().min > 0 && !command.gaps.contains(&Gap::Positionals),
    };
    let mut lacking: Vec<_> = command
        .arguments()
        .filter(is_required)
        .filter(|argument| !is_bound(argument) && !reading.is_replaced(argument))
        .collect();
    let groups = command.exclusive.iter().filter(|group| group.required).map(|group| &group.arguments);
    let needs =
        command.needs.iter().filter(|need| need.advice.is_none() && applies(need, reading)).map(|need| &need.any);
    for names in groups.chain(needs).filter(|names| !names.iter().any(is_given)) {
        let is_asked = names.iter().any(|name| lacking.iter().any(|argument| argument.answers_to(name)));
        lacking.extend(names.first().filter(|_| !is_asked).and_then(|name| command.argument(name)));
    }
    lacking
}

/// Makes a doubt of an absent operand that only a sketch asks for, where the line may well be another of its forms.
/// `is_finished` says that its writer, unlike the offline planner, would have marked a value that is yet to be given.
pub(crate) fn excuse_lacking(reading: &mut Reading<'_>, is_finished: bool) {
    let level = reading.levels.len() - 1;
    let has_words = reading.bindings.iter().any(|binding| binding.level == level);
    let is_other_form = has_words || is_finished && reading.is_by_hand();
    let is_excused = |absent: &&Argument| !absent.is_option() && (is_other_form || absent.arity().max > 1);
    let lacking = if reading.command().is_sketch { lacking(reading) } else { Vec::new() };
    if let Some(absent) = lacking.first().filter(|_| lacking.iter().all(is_excused)) {
        let message = format!("the usage of {} also has <{}>", reading.title(), absent.name);
        reading.unverified.push(Fault::new(None, message));
    }
}

pub(crate) fn applies(need: &Need, reading: &Reading<'_>) -> bool {
    let has_value = |binding: &Binding<'_>| {
        binding.values.iter().any(|(_, value)| need.is.iter().any(|what| formats::is(value, what)))
    };
    let is_waived = need.unless.iter().any(|name| reading.uses(name).next().is_some());
    !is_waived
        && need
            .when
            .as_ref()
            .is_none_or(|name| reading.uses(name).any(|binding| need.is.is_empty() || has_value(binding)))
}

fn check_format(reading: &Reading<'_>, argument: &Argument, at: usize, value: &str) -> Option<Fault> {
    let what = argument.refuses.iter().find(|what| formats::is(value, what))?;
    let message = format!("{} of {} cannot read `{}`", argument.name, reading.title(), display::shorten(value, 60));
    let way_out = match what.as_str() {
        "url" | "stdin" => "save it to a file first".to_owned(),
        _ => format!("it reads {}", argument.formats.join(", ")),
    };
    Some(Fault::new(at, message).hint(way_out))
}

fn check_value(reading: &Reading<'_>, argument: &Argument, at: usize, value: &str) -> Option<Fault> {
    let shown = display::shorten(value, 60);
    let wrong = |expected: &str| {
        Fault::new(at, format!("{} of {} must be {expected}, not `{shown}`", argument.name, reading.title()))
    };
    let is_python = reading.grammar() == Grammar::Argparse;
    let number = if is_python { without_digit_separators(value.trim()) } else { value.to_owned() };
    let digits = number.strip_prefix(['+', '-']).unwrap_or(&number);
    match argument.value_type {
        ValueType::Int if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            return Some(wrong("a whole number"));
        }
        ValueType::Float if number.parse::<f64>().is_err() => return Some(wrong("a number")),
        _ => {}
    }
    let is_numeric = matches!(argument.value_type, ValueType::Int | ValueType::Float);
    // Help writes `PEM|DER` in capitals, as it does a placeholder.
    let is_shouted = |choice: &String| reading.grammar() == Grammar::Getopt && *choice == value.to_uppercase();
    let is_chosen = |choice: &String| {
        choice == value || is_shouted(choice) || is_numeric && choice.parse::<f64>().ok() == number.parse().ok()
    };
    if argument.choices.is_empty() || argument.choices.iter().any(is_chosen) {
        return None;
    }
    let likely = terms::nearest(value, argument.choices.iter().map(String::as_str));
    Some(
        wrong(&format!("one of {}", argument.choices.join(", ")))
            .hint(likely.map(|likely| format!("did you mean {likely}?"))),
    )
}

/// Python allows single underscores between digits.
fn without_digit_separators(number: &str) -> String {
    let bytes = number.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    number
        .char_indices()
        .filter(|&(at, c)| c != '_' || !is_digit(at.wrapping_sub(1)) || !is_digit(at + 1))
        .map(|(_, c)| c)
        .collect()
}

fn repeats(reading: &Reading<'_>) -> Option<Fault> {
    let mut seen = std::collections::HashSet::new();
    let once =
        reading.bindings.iter().filter(|binding| reading.grammar() == Grammar::Clap && !binding.argument.repeatable);
    let again = once.into_iter().find(|binding| !seen.insert((binding.level, &binding.argument.name)))?;
    Some(Fault::new(again.at, format!("{} takes {} only once", reading.title(), again.argument.name)))
}

fn conflicts<'r>(reading: &'r Reading<'_>) -> impl Iterator<Item = Fault> + 'r {
    let groups = reading.levels.iter().enumerate().flat_map(|(level, at)| {
        at.command.exclusive.iter().filter(|group| !group.advised).map(move |group| (level, group))
    });
    groups.filter_map(|(level, group)| {
        let is_member = |binding: &&Binding<'_>| {
            binding.level == level && group.arguments.iter().any(|name| binding.argument.answers_to(name))
        };
        let mut given = reading.bindings.iter().filter(is_member);
        let first = given.next()?.argument;
        let second = given.find(|binding| binding.argument.name != first.name)?;
        let message = format!("{} takes {} or {}, not both", reading.title(), first.name, second.argument.name);
        Some(Fault::new(second.at, message))
    })
}
