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
