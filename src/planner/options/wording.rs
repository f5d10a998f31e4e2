//! What the table has learned about wording: the chance that a sign in a request calls for a command or an option.
//!
//! A sign is a word's stem, two in a row, or the form of a value. A row is `in PROGRAM: SIGN > TARGET` for one program,
//! or `means: SIGN > NAME` for a word in the name of any program's command or option.

use std::collections::HashMap;

use super::model::Model;
use super::request::{Pause, Presence, Request, Value};
use crate::manifest::{Argument, Command, formats};

/// Something in a request that may call for a command or an option.
#[derive(Clone, Debug)]
pub(in crate::planner) struct Sign {
    pub(in crate::planner) text: String,
    pub(super) token: usize,
    /// It is the form of a value, and so holds when the token becomes one.
    pub(in crate::planner) is_form: bool,
}

/// A sign's call for one target.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub(super) token: usize,
    pub(super) chance: f32,
    pub(super) is_form: bool,
}

/// What one request calls for in one program.
#[derive(Default)]
pub(super) struct Wording<'a> {
    pulls: HashMap<&'a str, Vec<Pull>>,
    strongest: HashMap<usize, f32>,
}

pub(super) fn signs(request: &Request<'_>) -> Vec<Sign> {
    let mut signs = Vec::new();
    for (at, token) in request.tokens.iter().enumerate() {
        let Some(stem) = request.stem(at) else { continue };
        let denial = if token.is_negated { "no " } else { "" };
        if !token.is_stop {
            signs.push(Sign { text: format!("{denial}{stem}"), token: at, is_form: false });
        }
        let next = request.tokens.get(at + 1).filter(|next| token.pause == Pause::None && !next.says(&["a", "the"]));
        if let (Some(next), Some(second)) = (next, request.stem(at + 1))
            && !token.says(&["a", "an", "the"])
        {
            let token = if next.is_stop { at } else { at + 1 };
            signs.push(Sign { text: format!("{denial}{stem}+{second}"), token, is_form: false });
        }
    }
    for mention in request.mentions.iter().filter(|mention| request.is_value[mention.tokens.start]) {
        let form = match &mention.value {
            Value::Path(Presence::Folder) => "folder".to_owned(),
            Value::Path(_) if mention.text.ends_with('/') => "folder".to_owned(),
            Value::Path(_) => format!(".{}", formats::extension(&mention.text).unwrap_or_default().to_lowercase()),
            Value::Url => format!("{}:", formats::scheme(&mention.text).unwrap_or_default()),
            Value::Word | Value::Identifier | Value::List(_) => continue,
            other => other.to_string(),
        };
        signs.push(Sign { text: format!("<{form}>"), token: mention.tokens.start, is_form: true });
    }
    signs
}

/// The sign that every request has: it learns how common a command is.
pub(in crate::planner) const ANY_REQUEST: &str = "*";

/// The sign that every request for `command` has.
pub(in crate::planner) fn any_request_for(command: &Command) -> String {
    format!("{ANY_REQUEST}{}", command.path)
}

pub(in crate::planner) fn command_target(command: &Command) -> String {
    format!("/{}", command.path)
}

pub(in crate::planner) fn value_target(argument: &Argument, value: &str) -> String {
    format!("{}={value}", argument.name)
}

/// The row that says how many programs' requests have this stem, from 0 for none to 1 for the commonest.
pub(in crate::planner) fn commonness(stem: &str) -> String {
    format!("common: {stem}")
}

/// The start of the rows for one sign.
pub(in crate::planner) fn heading(program: Option<&str>, sign: &str) -> String {
    program.map_or_else(|| format!("means: {sign} > "), |program| format!("in {program}: {sign} > "))
}

impl<'a> Wording<'a> {
    pub(super) fn new(program: &str, signs: &[Sign], model: &Model<'a>) -> Self {
        let mut wording = Self::default();
        let Some(table) = model.tables.wording else { return wording };
        for sign in signs {
            for (target, chance) in table.under(&heading(Some(program), &sign.text)) {
                let strongest = wording.strongest.entry(sign.token).or_default();
                *strongest = strongest.max(chance);
                let pulls = wording.pulls.entry(target).or_default();
                match pulls.iter_mut().find(|pull| pull.token == sign.token) {
                    Some(pull) => pull.chance += chance * (1.0 - pull.chance),
                    None => pulls.push(Pull { token: sign.token, chance, is_form: sign.is_form }),
                }
            }
        }
        wording
    }

    /// The greatest chance that the token gives any target.
    pub(super) fn strongest(&self, token: usize) -> f32 {
        self.strongest.get(&token).copied().unwrap_or_default()
    }

    pub(super) fn pulls(&self, target: &str) -> &[Pull] {
        self.pulls.get(target).map_or(&[], Vec::as_slice)
    }
}

/// The chance of each target in a request that has nothing but `sign`.
pub(super) fn habits<'a>(program: &str, sign: &str, model: &Model<'a>) -> HashMap<&'a str, f32> {
    model.tables.wording.map(|table| table.under(&heading(Some(program), sign)).collect()).unwrap_or_default()
}

/// Whether a sign is a way to ask for its target: it is right about it one time in three.
pub(super) fn is_likely(chance: f32) -> bool {
    3.0 * chance >= 1.0
}
