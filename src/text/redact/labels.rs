//! Secrets that the words before them give away.

use super::{is_literal, is_secret_name, is_secret_variable, names, offset};
use crate::text::lists;

/// How many words may stand between a label and the "is" before its secret.
const LINK_REACH: usize = 6;
const SCHEMES: &[&str] = &["bearer", "basic"];
/// In code, a shorter literal is more likely a test's or a default than a secret.
const SHORTEST_LITERAL: usize = 8;
/// The same where the name is only `SOME_KEY`, which could be a table's.
const SHORTEST_KEY: usize = 16;
const NAME_LIMIT: usize = 100;
const VALUE_LIMIT: usize = 4096;
const SETTINGS_IN_A_LINE: usize = 64;
const QUOTES: [char; 2] = ['"', '\''];

/// `name = value` or `name: value`, where the value is quoted or is all the rest of its line.
pub(super) struct Setting<'a> {
    pub(super) name: &'a str,
    pub(super) value: &'a str,
    pub(super) is_quoted: bool,
}

pub(super) fn settings(text: &str) -> impl Iterator<Item = Setting<'_>> {
    text.lines().flat_map(|line| {
        line.match_indices(['=', ':']).take(SETTINGS_IN_A_LINE).filter_map(move |(at, _)| setting_at(line, at))
    })
}

fn setting_at(line: &str, sign: usize) -> Option<Setting<'_>> {
    let before = crate::text::display::tail(&line[..sign], NAME_LIMIT).trim_end_matches([' ', '\t', '"', '\'', ']']);
    let name = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).next()?;
    let rest = crate::text::display::head(&line[sign + 1..], VALUE_LIMIT);
    if name.is_empty() || rest.starts_with([':', '/']) && &line[sign..=sign] == ":" || rest.starts_with('=') {
        return None;
    }
    let rest = rest.trim_start_matches('>').trim();
    let quoted = QUOTES.into_iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote));
    let value = quoted.map_or_else(|| rest.split(" #").next().unwrap_or(rest).trim_end(), |(inside, _)| inside);
    Some(Setting { name, value, is_quoted: quoted.is_some() })
}

/// Only what cannot be code: a made-up literal under a secret's name, and the password in a URL.
pub(super) fn in_code(text: &str) -> Vec<&str> {
    let urls = text.split(|c: char| c.is_whitespace() || "\"'`".contains(c)).filter(|word| word.contains("://"));
    let passwords = urls
        .flat_map(|url| [url_token(url), url_password(url)])
        .flatten()
        .filter(|it| !is_template(it) && !names::is_secret_word(it));
    let literals = settings(text).filter(Setting::holds_secret).map(|setting| setting.value);
    passwords.chain(literals).filter(|value| is_literal(value)).collect()
}

impl Setting<'_> {
    fn holds_secret(&self) -> bool {
        let Self { name, value, is_quoted } = *self;
        let is_made_up = || {
            let is_identifier = value.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "_.".contains(c))
                && value.contains(['_', '.']);
            let is_code = is_identifier || value.contains(['(', ')', '[', ']', '<', ',', ';', ':', '&']);
            let is_variable = value.contains('_') && !value.contains(char::is_lowercase);
            looks_made_up(value)
                && value.contains(char::is_alphabetic)
                && !(value.contains(char::is_whitespace) || is_template(value) || is_variable)
                && (is_quoted || !is_code)
        };
        let is_constant_key = || !name.contains(char::is_lowercase) && is_secret_variable(name);
        value.len() >= SHORTEST_LITERAL
            && is_made_up()
            && (is_secret_name(name)
                || names::ends_like_password(name)
                || value.len() >= SHORTEST_KEY && is_constant_key())
    }
}

/// Whether a program fills `value` in, as with `{password}`, `$PW` and `%s`.
pub(super) fn is_template(value: &str) -> bool {
    value.contains('{') || value.starts_with(['$', '%', '<', '*'])
}

/// Whatever a label in prose or on a command line may announce.
pub(super) fn in_prose(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let words: Vec<_> = text.split_whitespace().collect();
    let end_of = |word: &str| offset(text, word) + word.len();
    for (at, &word) in words.iter().enumerate() {
        let bare = word.trim_matches(|c| "\"'`(),;{}[].".contains(c));
        found.extend(url_password(bare));
        found.extend(assigned(text, word, end_of(word)));

        let label = bare.trim_end_matches([':', '=', '"', '\'']);
        let after = |word: &str| text[end_of(word)..].trim_start_matches([' ', '\t']);
        if label.starts_with('-') {
            found.extend(after_flag(label, leading_value(after(word))));
        } else if is_label(label, words[at.saturating_sub(1)]) && (label != bare || !is_operand(&words, at)) {
            // "the password for the server is …"
            let link = words[at + 1..].iter().take(LINK_REACH).position(|next| matches!(*next, "is" | "=" | ":"));
            let is_marked = label != bare && label.to_lowercase().starts_with("pass");
            for (rest, is_close) in
                [Some((after(word), true)), link.map(|link| (after(words[at + 1 + link]), link == 0))]
                    .into_iter()
                    .flatten()
            {
                let is_quoted = rest.starts_with(['"', '\'']);
                if is_close && (is_marked || is_quoted || is_plain_password(rest, label))
                    || looks_made_up(leading_value(rest))
                {
                    found.push(leading_value(rest));
                }
            }
        }
    }
    found
}

/// Whether a word of prose announces a secret. "key" does so only after a word such as "API".
fn is_label(word: &str, before: &str) -> bool {
    let last_part = word.rsplit(':').next().unwrap_or(word);
    let is_scheme = SCHEMES.iter().any(|scheme| last_part.eq_ignore_ascii_case(scheme));
    let is_key = word.eq_ignore_ascii_case("key") && is_secret_name(&format!("{before}key"));
    is_scheme || is_key || is_secret_name(word) && !word.contains(['/', '=', ':'])
}

/// Whether the word at `at` is what a command is about, as in `getent passwd root` and `grep -i token log2`.
fn is_operand(words: &[&str], at: usize) -> bool {
    let is_in = |class: &str, word: &str| lists::named(include_str!("operands.txt"), " ").any(|it| it == (word, class));
    let before = words[..at].iter().rev().take(LINK_REACH).find(|word| !word.starts_with('-'));
    let is_announced = words[at + 1..].iter().take(LINK_REACH).any(|next| matches!(*next, "is" | "=" | ":"));
    let before = before.map_or("", |word| word.trim_start_matches(['`', '"', '\'', '(']));
    let word = words[at];
    !is_announced
        && (is_in("program", before)
            || is_in("verb", before) && word == "secret"
            || is_in("command", word) && (before.is_empty() || is_in("runner", before)))
}

/// The secret in the value that follows a flag.
fn after_flag<'a>(flag: &str, value: &'a str) -> Option<&'a str> {
    let name = flag.trim_start_matches('-');
    let password =
        || value.split_once(':').map(|(_, password)| password).filter(|password| !password.starts_with("//"));
    match name {
        _ if value.starts_with('-') || flag.contains('=') => None,
        "u" | "user" if value.starts_with(char::is_alphabetic) => password(),
        // These take a label and a secret, as in `bearer:…` and `token=…`; some take a URL first.
        _ if name.ends_with("auth") || name.ends_with("credential") => {
            value.rsplit(['=', ':']).next().filter(|_| !value.contains("://"))
        }
        _ => (is_secret_name(name) || name.len() >= 4 && "password".starts_with(name)).then_some(value),
    }
}

fn url_password(word: &str) -> Option<&str> {
    let (user, rest) = word.split_once("://")?.1.split_once(':')?;
    let before_slash = rest.split('/').next()?;
    // A password may hold a slash, but what follows a host's colon is a port.
    let is_port = before_slash.bytes().all(|byte| byte.is_ascii_digit());
    let password = before_slash.rsplit_once('@').or_else(|| rest.split_once('@').filter(|_| !is_port))?.0;
    (!user.contains(['/', '['])).then_some(password)
}

/// Many servers take a token in the user's place.
fn url_token(word: &str) -> Option<&str> {
    let (login, _) = word.split_once("://")?.1.split('/').next()?.rsplit_once('@')?;
    let user = login.split(':').next()?;
    let is_token =
        user.len() >= SHORTEST_KEY && user.contains(|c: char| c.is_ascii_digit()) && !user.contains(['%', '@']);
    is_token.then_some(user)
}

/// The values of `token=…`, `bearer:…` and `basic:user:…` inside the word that ends at `end`.
fn assigned<'a>(text: &'a str, word: &'a str, end: usize) -> impl Iterator<Item = &'a str> {
    word.match_indices(['=', ':']).take(32).filter_map(move |(at, _)| {
        let name = word[..at].trim_end_matches(['"', '\'']).rsplit(['?', '&', '=', ':', '/', '"', '\'']).next()?;
        let rest = &text[end - word.len() + at + 1..];
        if rest.starts_with(':') {
            return None;
        }
        let value = leading_value(rest);
        let value = if word.contains('?') { value.split('&').next()? } else { value };
        match name.to_lowercase().as_str() {
            "basic" => value.split_once(':').map(|(_, password)| password),
            "bearer" => Some(value),
            // In source code, `token=None` and `api_key=config.key` name a value without holding one.
            _ => {
                let is_setting = word.starts_with('-') || word.contains('?') || !name.contains(char::is_lowercase);
                let is_data = is_setting || rest.starts_with(['"', '\'']) || !is_expression(value);
                (is_secret_name(name) && is_data).then_some(value)
            }
        }
    })
}

/// Whether `value` reads as code: a short or dotted name, a constant, or something with brackets.
fn is_expression(value: &str) -> bool {
    let is_name = value.chars().all(|c| c.is_ascii_alphabetic() || "_.".contains(c));
    let is_constant = ["none", "null", "true", "false"].iter().any(|constant| value.eq_ignore_ascii_case(constant));
    value.contains(['(', ')', '[', ']'])
        || is_name && (is_constant || value.len() < 4 || value.contains(['.', '_']) || is_secret_name(value))
}

/// The quoted text, or else the word, that `text` starts with.
fn leading_value(text: &str) -> &str {
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    match quoted {
        Some((inside, _)) => inside,
        None => {
            text.split(char::is_whitespace).next().unwrap_or("").trim_end_matches(['"', '\'', '`', ',', ';', ')', '.'])
        }
    }
}

fn looks_made_up(value: &str) -> bool {
    let has_extension = value.rsplit_once('.').is_some_and(|(_, ending)| ending.len() <= 5);
    let is_file = has_extension || value.contains('/') && (value.len() < 32 || value.starts_with(['/', '~', '.']));
    let is_odd = value.contains(|c: char| c.is_ascii_digit() || "!#%*+=^".contains(c));
    !is_file && is_odd && value.len() >= 4 && !value.starts_with('-')
}

/// Whether the ordinary word that `rest` starts with is a password, as in "password swordfish", and not the start of a
/// remark, as in "password is never logged".
fn is_plain_password(rest: &str, label: &str) -> bool {
    let value = leading_value(rest);
    let next = rest[value.len()..].lines().next().and_then(|line| line.strip_prefix(' ')?.split(' ').next());
    let is_remark =
        |word: &str| lists::words(include_str!("after_password.txt")).any(|known| known.eq_ignore_ascii_case(word));
    let is_word =
        value.len() >= 4 && value.chars().all(|c| c.is_alphabetic() || "-_".contains(c)) && !value.starts_with('-');
    let is_last = next.is_none_or(|next| matches!(next, "and" | "then" | "to" | "on" | "from"));
    label.to_lowercase().starts_with("pass")
        && is_word
        && is_last
        && !is_remark(value)
        && !crate::text::terms::is_stop_word(&value.to_lowercase())
}
