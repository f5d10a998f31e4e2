//! The word lists of `words.txt`, and the little that is done with sentences.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::text::display::shorten;

static LISTS: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let (mut lists, mut name) = (HashMap::<_, Vec<_>>::new(), "");
    for word in crate::text::lists::words(include_str!("words.txt")) {
        match word.strip_suffix(':') {
            Some(next) => name = next,
            None => lists.entry(name).or_default().push(word.replace('_', " ")),
        }
    }
    lists
});

/// Whether `word` is on the list, in any letter case.
pub(crate) fn is(list: &str, word: &str) -> bool {
    LISTS[list].iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether an entry of the list occurs anywhere in `text`.
pub(crate) fn occurs(list: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    LISTS[list].iter().any(|listed| text.contains(listed))
}

/// `text` on one line, with single spaces and nothing that a terminal would act on.
pub(super) fn squeeze(text: &str) -> String {
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.retain(|c| !crate::text::display::is_deceptive(c));
    line
}

pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = text.match_indices(". ").map(|(at, _)| at + 1);
    let ends = ends.filter(|&end| !["e.g.", "i.e.", "..", " ."].iter().any(|short| text[..end].ends_with(short)));
    ends.chain([text.len()]).scan(0, |start, end| Some(text[std::mem::replace(start, end)..end].trim()))
}

/// The first sentence, and as many more as fit in `limit` characters.
pub(super) fn opening(text: &str, limit: usize) -> String {
    let text = squeeze(text);
    let mut kept = String::new();
    for sentence in sentences(&text) {
        if !kept.is_empty() && kept.len() + sentence.len() >= limit {
            break;
        }
        kept.extend([sentence, " "]);
    }
    shorten(kept.trim_end(), limit).into_owned()
}

/// `first`, and then `second` unless it says nothing new.
pub(super) fn combine(first: &str, second: &str) -> String {
    let plain = |text: &str| text.trim_end_matches('.').to_lowercase();
    if plain(second).contains(&plain(first)) {
        second.to_owned()
    } else if plain(first).contains(&plain(second)) {
        first.to_owned()
    } else {
        format!("{}. {second}", first.trim_end_matches('.'))
    }
}

/// `text` with `program` where it says `git lfs` for `git-lfs`, as a plug-in does.
pub(super) fn with_own_name<'a>(text: &'a str, program: &str) -> Cow<'a, str> {
    let spaced = program.replacen('-', " ", 1);
    if spaced != program && text.contains(&spaced) { text.replace(&spaced, program).into() } else { text.into() }
}

/// Whether `word` can be a subcommand. Nothing else is ever passed to a program.
pub(super) fn is_command_name(word: &str) -> bool {
    word.len() <= 40
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.ends_with(|c: char| c.is_ascii_alphanumeric())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
}
