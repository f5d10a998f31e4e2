//! What a turn asks of the person at the terminal.

use super::preview;
use crate::plan::{Missing, Plan};
use crate::session::{Answer, Choice, Event};
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Result, Ui};

pub(super) fn decide(choice: &Choice, can_rehearse: bool, ui: &Ui) -> Result<Event> {
    if !ui.can_ask() {
        let error = Error::usage("there is no terminal to ask for approval on");
        return Err(error.hint("add -y to run the commands, or --dry-run only to see them"));
    }
    // The preview went to a pipe or a file, and nobody should approve what they have not seen.
    if !ui.is_terminal() {
        choice.plan().lines().iter().for_each(|line| ui.aside(&format_args!("  {line}").into()));
    }
    if ui.is_terminal() {
        let others = [
            (choice.readings() > 1, "a number picks that reading"),
            (choice.can_edit() && can_rehearse, "t tries it on a copy first"),
            (choice.can_edit(), "x explains"),
            (choice.can_edit() && choice.has_request(), "o shows other readings"),
        ];
        let others: Vec<_> = others.into_iter().filter_map(|(is_open, text)| is_open.then_some(text)).collect();
        if !others.is_empty() {
            ui.aside(&Line::styled(Tone::Dim, others.join(", ")));
        }
    }
    let question = if choice.can_edit() { "[r]un / [e]dit / [c]ancel? " } else { "Execute these commands? [y/N]: " };
    let reply = ui.ask(question)?.trim().to_lowercase();
    Ok(Event::Answer(match (reply.as_str(), index(&reply)) {
        (_, Some(index)) if index < choice.readings() => Answer::Pick(index),
        ("y" | "yes", _) => Answer::Run,
        _ if !choice.can_edit() => Answer::Cancel,
        ("r" | "run", _) => Answer::Run,
        ("t" | "try" | "rehearse", _) => Answer::Rehearse,
        ("e" | "edit", _) => Answer::Edit,
        ("x" | "explain" | "?", _) => Answer::Explain,
        ("o" | "other", _) => Answer::Others,
        _ => Answer::Cancel,
    }))
}

pub(super) fn choose(others: &[Plan], ui: &Ui) -> Result<Event> {
    let keep = others.len();
    if others.is_empty() {
        ui.aside(&Line::plain("There is no other reading."));
        return Ok(Event::Answer(Answer::Pick(keep)));
    }
    (1..).zip(others).for_each(|(number, other)| preview::show_reading(number, other, ui));
    let reply = ui.ask("Which number? (Enter keeps the plan) ")?;
    Ok(Event::Answer(Answer::Pick(index(&reply).unwrap_or(keep))))
}

/// People count from 1.
fn index(reply: &str) -> Option<usize> {
    reply.trim().parse::<usize>().ok()?.checked_sub(1)
}

/// `is_alone` says that the user has left the run to itself.
pub(super) fn value(missing: &Missing, is_alone: bool, ui: &Ui) -> Result<Event> {
    if is_alone || !ui.can_ask() {
        let error = Error::usage(format_args!("a value for {} is missing, and there is nobody to ask", missing.name()));
        return Err(error.hint("put it in the request, or use --interactive in a terminal"));
    }
    let mut question = missing.name().to_owned();
    let help = missing.help().trim_end_matches('.');
    if !help.is_empty() {
        question += &format!(" ({help})");
    }
    if !missing.choices().is_empty() {
        question += &format!(" [{}]", missing.choices().join("/"));
    }
    question += ": ";
    Ok(Event::Value(if missing.is_secret() { ui.ask_secret(&question)? } else { ui.ask(&question)?.trim().to_owned() }))
}
