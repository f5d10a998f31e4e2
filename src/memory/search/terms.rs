//! Text as the terms that are indexed and asked for. They are stored, so a change here needs a migration.

use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use crate::memory::content::Content;
use crate::text::display::head;
use crate::text::lists;
use crate::text::terms::{is_stop_word, stem, words};

const QUERY_TERMS: usize = 64;
const TERM_BYTES: usize = 64;

/// Forms that no stemmer can lead back to their word. In the file, the word comes first.
static IRREGULAR: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| lists::named(include_str!("irregular.txt"), " ").collect());

/// Joined by spaces. A title of its own counts twice.
pub(in crate::memory) fn of_content(content: &Content) -> String {
    let title = std::iter::repeat_n(&content.title, if content.has_title() { 2 } else { 0 });
    let mut terms = Vec::new();
    for text in title.chain([&content.body]).chain(&content.tags).chain(&content.evidence) {
        words(&fold(text)).for_each(|word| push(word, &mut terms));
    }
    terms.join(" ")
}

/// Each once. Stop words count only where they look like names (`Go`, `US`), or where there is nothing else.
pub(super) fn of_query(query: &str) -> Vec<String> {
    let query = fold(query);
    let is_prose = query.contains(char::is_lowercase);
    let mut terms = Vec::new();
    for sentence in query.split(['.', '?', '!', '\n']) {
        for (index, word) in words(sentence).enumerate() {
            let capitals = word.chars().filter(|letter| letter.is_uppercase()).count();
            let is_name = is_prose && word.len() > 1 && capitals > usize::from(index == 0);
            if is_name || !is_stop_word(&word.to_lowercase()) {
                push(word, &mut terms);
            }
        }
    }
    if terms.is_empty() {
        words(&query).for_each(|word| push(word, &mut terms));
    }
    terms.into_iter().collect::<IndexSet<_>>().into_iter().take(QUERY_TERMS).collect()
}

/// Without accents, ligatures or wide forms.
fn fold(text: &str) -> String {
    text.nfkd().filter(|mark| !('\u{300}'..='\u{36f}').contains(mark)).nfc().collect()
}

fn push(word: &str, terms: &mut Vec<String>) {
    if !word.contains(is_unspaced) {
        let word = head(word, TERM_BYTES).to_lowercase();
        return terms.push(stem(IRREGULAR.get(word.as_str()).unwrap_or(&word.as_str())));
    }
    // With no spaces to find words by, each character and each pair stands in for one.
    let characters: Vec<char> = word.chars().collect();
    for run in characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(run[0]) {
            terms.extend(run.windows(2).chain(run.windows(1)).map(String::from_iter));
        } else {
            push(&String::from_iter(run), terms);
        }
    }
}

/// Thai, kana, Han and Hangul.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[cfg(test)]
mod tests {
    use super::of_query;

    #[test]
    fn questions_become_terms() {
        assert_eq!(of_query("Who wrote the \"café\" (NEAR* tests)?"), ["write", "cafe", "near", "test"]);
        assert_eq!(of_query("Why do we use Go in the US?"), ["use", "go", "us"]);
        assert_eq!(of_query("the who"), ["the", "who"]);
        assert_eq!(of_query("GRIB格式"), ["grib", "格式", "格", "式"]);
        assert!(of_query("?! -- \"").is_empty());
    }
}
