//! What a text says of options outside their entries.
//!
//! A name that a program's texts mention may be an option that we could not read. One that none of them mentions is none,
//! unless the texts promise more.

use std::collections::BTreeSet;

use super::words;

const MENTION_LIMIT: usize = 5000;
const NAME_LIMIT: usize = 60;

/// Every word that is spelled like an option.
pub(super) fn find(text: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let text = text.replace("--[no-]", " --no- --").replace("--[no]", " --no- --");
    let mut is_negatable = false;
    for word in text.split(|c| !is_part(c)).filter(|word| word.starts_with('-') && word.len() <= NAME_LIMIT) {
        let name = word.trim_start_matches('-');
        let is_name = word.len() - name.len() <= 2 && name.starts_with(|c: char| c.is_ascii_alphanumeric());
        if word != "--no-" && is_name && found.len() < MENTION_LIMIT {
            found.insert(word.trim_end_matches('-').to_owned());
            found.extend(is_negatable.then(|| format!("--no-{name}")));
        }
        is_negatable = word == "--no-";
    }
    found
}

/// What a text says of options that it does not list. The later, the less is known of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    #[default]
    NoMore,
    /// The program hands options on to another, or shares them with others.
    Borrowed,
    Unlisted,
}

pub(super) fn promise(text: &str) -> Promise {
    let text = words::squeeze(text);
    let of_sentence = |sentence: &str| match () {
        () if !words::occurs("option_nouns", sentence) => Promise::NoMore,
        () if words::occurs("unlisted_options", sentence) => Promise::Unlisted,
        () if words::occurs("borrowed_options", sentence) || pages(sentence).next().is_some() => Promise::Borrowed,
        () => Promise::NoMore,
    };
    words::sentences(&text).map(of_sentence).max().unwrap_or_default()
}

/// The man pages that `text` refers to, as with `grep(1)`.
pub(super) fn pages(text: &str) -> impl Iterator<Item = String> {
    let starts = ["(1)", "(5)", "(7)", "(8)"].into_iter().flat_map(|section| text.match_indices(section));
    let names = starts.filter_map(|(at, _)| text[..at].trim_end().rsplit([' ', '\n', '(', '"']).next());
    names.map(str::to_lowercase).filter(|name| words::is_command_name(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_prose_and_in_brackets() {
        let found = find("Use --[no-]glaze, or [-q|--soak=N]; a well-fired pot - no ---rule.");
        assert_eq!(Vec::from_iter(found), ["--glaze", "--no-glaze", "--soak", "-q"]);
    }

    #[test]
    fn a_wrapper_promises_more() {
        assert_eq!(promise("It fires pots. All other options are passed on to the oven."), Promise::Borrowed);
        assert_eq!(promise("For its flags, see oven(1)."), Promise::Borrowed);
        assert_eq!(promise("Only the most used options follow."), Promise::Unlisted);
        assert_eq!(promise("The pot is passed to the oven. These are the options."), Promise::NoMore);
    }
}
