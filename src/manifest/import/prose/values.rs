//! The values that a text names for an option, in prose.
//!
//! Invariant: such a list may be partial, so it only serves to mend a slip. It never makes a value wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::words;
use crate::manifest::{Argument, Kind};
use crate::text::terms;

const VALUE_LIMIT: usize = 60;
const SUBJECT_LIMIT: usize = 3000;
/// Two words with a comma between them are in any sentence.
const SHORTEST_LIST: usize = 3;

/// By an option's spelling, or by a placeholder such as `WHEN`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Named(BTreeMap<String, BTreeSet<String>>);

impl Named {
    /// Notes each `--date=short`, and sentences such as "WHEN is 'always' or 'never'".
    pub(super) fn read(&mut self, text: &str) {
        let is_part = |c: char| c.is_ascii_alphanumeric() || "-_=".contains(c);
        for (name, value) in text.split(|c| !is_part(c)).filter_map(|word| word.split_once('=')) {
            if name.starts_with("--") && is_value(value) {
                self.add(name, value);
            }
        }
        for paragraph in text.split("\n\n").filter(|it| it.contains(['\'', '"']) && !it.trim_start().starts_with('-')) {
            for sentence in words::sentences(&words::squeeze(paragraph)) {
                let is_placeholder = |word: &&str| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase());
                if let Some(placeholder) = sentence.split(' ').take(3).find(is_placeholder) {
                    quoted(sentence).for_each(|value| self.add(placeholder, value));
                }
            }
        }
    }

    fn add(&mut self, subject: &str, value: &str) {
        if self.0.len() < SUBJECT_LIMIT {
            self.0.entry(subject.to_owned()).or_default().insert(value.to_owned());
        }
    }

    pub(super) fn extend(&mut self, more: &Self) {
        for (subject, values) in &more.0 {
            values.iter().for_each(|value| self.add(subject, value));
        }
    }

    /// Those of `option`, here and in its own description. None if any text or path will do.
    pub(super) fn of(&self, option: &Argument) -> Vec<String> {
        let is_free = matches!(option.kind, Some(Kind::File | Kind::Folder | Kind::Path | Kind::Text | Kind::Url));
        let is_name = option.value_name.as_deref().is_some_and(|name| words::is("other_placeholders", name));
        if !option.takes_value() || !option.choices.is_empty() || is_free || is_name {
            return Vec::new();
        }
        let subjects = option.spellings().chain(option.value_name.as_deref());
        let elsewhere = subjects.filter_map(|subject| self.0.get(subject)).flatten().map(String::as_str);
        let all: BTreeSet<_> = elsewhere.chain(quoted(&option.help)).chain(listed(&option.help)).collect();
        if all.len() < 2 { Vec::new() } else { all.into_iter().take(VALUE_LIMIT).map(str::to_owned).collect() }
    }
}

fn is_value(word: &str) -> bool {
    word.len() > 1 && words::is_command_name(word)
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let inner = text.split([' ', '/']).filter_map(|word| word.trim_start_matches('(').strip_prefix(['\'', '"', '`']));
    inner.filter_map(|rest| Some(rest.split_once(['\'', '"', '`'])?.0)).filter(|word| is_value(word))
}

/// The words of lists such as `none (-U), size (-S) or time`, and the terms of `never: no colour. auto: …`.
fn listed(text: &str) -> Vec<&str> {
    static ASIDE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" (?:\([^)]*\)|-[A-Za-z])$").expect("a valid pattern"));
    let mut found = Vec::new();
    for clause in words::sentences(text).flat_map(|sentence| sentence.split([':', ';'])) {
        let items = clause.split([',', '|']).flat_map(|item| item.split(" or "));
        let items = items.map(|item| item.trim_matches([' ', '.'])).filter(|item| !item.is_empty());
        let items: Vec<_> = items.map(|item| ASIDE.find(item).map_or(item, |aside| &item[..aside.start()])).collect();
        let single = items.iter().copied().filter(|item| is_value(item));
        if items.len() >= SHORTEST_LIST && single.clone().count() + 1 >= items.len().min(SHORTEST_LIST + 1) {
            // The first item ends the words that lead up to the list.
            found.extend(items[0].rsplit(' ').next().into_iter().chain(single));
        }
    }
    let terms = words::sentences(text).filter_map(|sentence| sentence.split_once(": ")).map(|(term, _)| term);
    found.extend(terms.chain(text.split(": ").skip(1).filter(|term| !term.contains(' '))));
    found.retain(|word| is_value(word) && (!terms::is_stop_word(word) || words::is("common_values", word)));
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::Arity;

    #[test]
    fn values_are_found_wherever_prose_names_them() {
        for (help, elsewhere, expected) in [
            ("order by WORD: size (-S), age (-t), weight", "", "age size weight"),
            ("one of: matt -m, gloss -g, satin -s", "", "gloss matt satin"),
            ("either 'slow' or 'fast'", "", "fast slow"),
            ("The finishes are: matt: Dull. gloss: Shiny.", "", "gloss matt"),
            ("see below", "The WORD can be 'slow' or 'fast'.", "fast slow"),
            ("see below", "With --glaze=matt it is dull, with --glaze=gloss not.", "gloss matt"),
            ("what to put on, if the pot is dry, before firing", "", ""),
        ] {
            let mut named = Named::default();
            named.read(elsewhere);
            let (help, value_name) = (help.to_owned(), Some("WORD".to_owned()));
            let option = Argument { help, value_name, ..Argument::new("--glaze", Arity::ONE) };
            assert_eq!(named.of(&option).join(" "), expected, "{}", option.help);
        }
    }
}
