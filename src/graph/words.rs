//! The word lists of `words.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

type Lists = FxHashMap<&'static str, Vec<&'static str>>;

static LISTS_BY_WORD: LazyLock<Lists> = LazyLock::new(|| {
    let mut lists = Lists::default();
    for (list, words) in include_str!("words.txt").lines().filter_map(|line| line.split_once(": ")) {
        words.split(' ').for_each(|word| lists.entry(word).or_default().push(list));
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
    let lines = include_str!("words.txt").lines().filter_map(move |line| line.strip_prefix(list)?.strip_prefix(": "));
    lines.flat_map(|words| words.split(' '))
}
