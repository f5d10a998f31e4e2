//! The word lists of `words.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::lists::{named, rows};

const FILE: &str = include_str!("words.txt");

type Lists = FxHashMap<&'static str, Vec<&'static str>>;

static LISTS_BY_WORD: LazyLock<Lists> = LazyLock::new(|| {
    let mut lists = Lists::default();
    for (word, list) in named(FILE, ": ") {
        lists.entry(word).or_default().push(list);
    }
    lists
});

/// The lists that hold `word`.
pub(super) fn lists(word: &str) -> &'static [&'static str] {
    LISTS_BY_WORD.get(word).map_or(&[], Vec::as_slice)
}

pub(super) fn is(list: &str, word: &str) -> bool {
    lists(word).contains(&list)
}

/// The words of one list, in their order.
pub(super) fn all(list: &str) -> impl Iterator<Item = &'static str> {
    rows(FILE, ": ").filter(move |(name, _)| *name == list).flat_map(|(_, words)| words)
}
