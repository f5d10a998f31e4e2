//! Quotations, names, variables, headers and `key=value` pairs.

use super::{Pause, Request, Token, Value};
use crate::manifest::{Kind, formats};
use crate::planner::options::english::{self, Class};

pub(super) fn find(request: &mut Request<'_>) {
    let mentions_environment = request.tokens.iter().any(|token| token.says(&["env", "environment", "envvar"]));
    for at in 0..request.tokens.len() {
        let token = request.tokens[at].clone();
        let (text, here) = (token.text.as_str(), at..at + 1);
        if let Some(separator) = english::separator(&token.lower) {
            request.suggest(here.clone(), separator, Value::Separator);
        }
        if token.is_shorthand() {
            continue;
        } else if let Some(name) = variable(text, mentions_environment) {
            request.insist(here, format!("${name}"), Value::Formed(Kind::Variable));
        } else if token.quote.is_some() {
            if is_header(text) {
                request.suggest(here.clone(), text, Value::Formed(Kind::Header));
            } else if text.contains('=') {
                request.suggest(here.clone(), text, Value::Formed(Kind::Pair));
            }
            // Backticks also mark mere terms, as in "print to `stdout`".
            request.is_value[at] |= token.quote != Some('`');
            request.suggest(here, text, Value::Quoted);
        } else if text.contains('=') && !request.is_value[at] {
            request.insist(here, text, Value::Formed(Kind::Pair));
        } else if !request.is_value[at] {
            labelled(request, at);
            name(request, at, &token);
        } else if token.form.as_deref() == Some("hexid") {
            // `2e7d` also reads as a number of days.
            request.suggest(here, &token.lower, Value::Identifier);
        }
    }
}

fn variable(text: &str, mentions_environment: bool) -> Option<&str> {
    let name = text.trim_start_matches('$').trim_matches(['{', '}']);
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let is_marked = text.starts_with('$')
        || name.contains('_') && (mentions_environment || crate::text::redact::is_secret_name(name));
    // `${VAR}` stands for variables in general.
    (is_name && is_marked && name != "VAR").then_some(name)
}

fn is_header(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, value)| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            && !value.trim().is_empty()
            && !value.starts_with("//")
    })
}

/// `key=value` and `X-Name: value`, whose halves are tokens of their own.
fn labelled(request: &mut Request<'_>, at: usize) {
    let (key, Some(value)) = (&request.tokens[at], request.tokens.get(at + 1)) else { return };
    if key.pause != Pause::Label {
        let is_set = at > 0
            && request.tokens[at - 1].says(&["set", "setting", "override", "overriding", "change"])
            && value.says(&["to", "with"]);
        let last = if value.says(&["set"]) { at + 3 } else { at + 2 };
        let is_set = is_set || last > at + 2 && request.tokens.get(at + 2).is_some_and(|link| link.says(&["to"]));
        if let Some(value) = request.tokens.get(last).filter(|_| is_set) {
            request.suggest(at..last + 1, format!("{}={}", key.text, value.text), Value::Formed(Kind::Pair));
        }
        return;
    }
    if request.text[key.bytes.end..value.bytes.start].contains('=') {
        request.suggest(at..at + 2, format!("{}={}", key.text, value.text), Value::Formed(Kind::Pair));
    } else if key.text.starts_with(char::is_uppercase)
        && (key.text.contains('-') || at > 0 && request.tokens[at - 1].lower == "header")
    {
        request.suggest(at..at + 2, format!("{}: {}", key.text, value.text), Value::Formed(Kind::Header));
    }
}

fn name(request: &mut Request<'_>, at: usize, token: &Token) {
    let text = token.text.trim_end_matches("'s").trim_end_matches("’s");
    let is_extension = token.is(Class::Extension);
    let is_format = formats::usual_extension(&token.lower) != token.lower
        || is_extension && !token.is(Class::Namesake) && text.contains(|c: char| !c.is_ascii_lowercase());
    let is_coined = text.contains(|c: char| c.is_ascii_digit() || "_.:@~".contains(c))
        && !matches!(token.lower.as_str(), "e.g" | "i.e" | "1d" | "2d" | "3d");
    let starts_sentence = at == 0 || request.tokens[at - 1].pause == Pause::Sentence;
    let has_capitals = text.chars().skip(usize::from(starts_sentence)).any(char::is_uppercase)
        && text != "I"
        && !text.starts_with("I'");
    if text.starts_with('.') && text.len() > 2 {
        // `.git` is also the ending in "the .git files", which has a reading of its own.
        request.suggest(at..at + 1, text, Value::Identifier);
    } else if !text.contains(char::is_alphanumeric)
        || text.starts_with(['-', '.'])
        || text.ends_with("://")
        || is_format
    {
    } else if is_coined {
        request.insist(at..at + 1, text, Value::Identifier);
    } else if has_capitals {
        request.suggest(at..at + 1, text, Value::Identifier);
    } else if (!token.is_stop
        || text.len() == 1 && !token.says(&["i", "a"])
        || text.len() > 2 && at + 1 == request.tokens.len())
        && !token.is(Class::Filler)
        && !token.is(Class::Negation)
        && !token.is(Class::Exception)
        && !token.is(Class::Condition)
        && !token.is(Class::Comparison)
        && !token.is(Class::Sequence)
    {
        request.suggest(at..at + 1, text, Value::Word);
    }
}
