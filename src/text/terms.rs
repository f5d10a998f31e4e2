//! Words reduced to what matters for matching.

use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

static STOP_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| crate::text::lists::words(include_str!("stop_words.txt")).collect());

/// The runs of letters and digits in `text`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = rest.split_at(run_length(rest, false)).1;
        let (word, after) = start.split_at(run_length(start, true));
        rest = after;
        (!word.is_empty()).then_some(word)
    })
}

/// How many bytes at the start of `text` are letters and digits, or are not. The planner passes all of a manifest's
/// text through this, and nearly all of that is ASCII.
#[inline]
fn run_length(text: &str, is_word: bool) -> usize {
    const IS_WORD: [Option<bool>; 256] = {
        let (mut table, mut byte) = ([None; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = Some(byte.is_ascii_alphanumeric());
            byte += 1;
        }
        table
    };
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() && IS_WORD[usize::from(bytes[at])] == Some(is_word) {
        at += 1;
    }
    if bytes.get(at).is_none_or(u8::is_ascii) {
        return at;
    }
    text[at..].find(|character: char| character.is_alphanumeric() != is_word).map_or(text.len(), |more| at + more)
}

/// The lower-case English stem of `word`.
pub(crate) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

/// Whether a lower-case word says nothing about a topic.
pub(crate) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}

/// The word by which a phrase matches any quotation.
pub(crate) const QUOTATION: &str = "quotation";

/// The word by which a phrase matches any value of the same form: `hexid` for `7f3a`, `mhexid` for `m-7f3a`, and
/// `codename` for `load_all`, `TileCache`, `Store.flush` or `io.py`.
pub(crate) fn form(value: &str) -> Option<String> {
    let value = value.trim_end_matches("'s").trim_end_matches("’s");
    let is_hex = |text: &str| text.len() >= 4 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    match value.split_once('-') {
        Some((prefix, id)) if prefix.len() == 1 && is_hex(id) => Some(format!("{prefix}hexid")),
        _ if is_hex(value) && value.contains(char::is_numeric) && value.contains(char::is_alphabetic) => {
            Some("hexid".to_owned())
        }
        _ => is_code_name(value).then(|| "codename".to_owned()),
    }
}

fn is_code_name(value: &str) -> bool {
    const SOURCES: [&str; 11] = ["py", "rs", "js", "jsx", "ts", "tsx", "go", "java", "rb", "c", "cpp"];
    // `NetCDF` and `PNGs` have no hump.
    let has_hump = |name: &str| {
        let is_hump = |four: &[u8]| {
            four[0].is_ascii_alphabetic()
                && four[1].is_ascii_uppercase()
                && four[2..].iter().all(u8::is_ascii_lowercase)
        };
        name.as_bytes().windows(4).any(is_hump)
    };
    let is_coined = |name: &str| name.contains('_') || has_hump(name);
    match value.rsplit_once('.') {
        Some((_, ending)) if SOURCES.contains(&ending) => true,
        _ if value.contains('/') => false,
        Some((owner, member)) => {
            is_coined(member)
                || owner.starts_with(char::is_uppercase) && member.len() > 3 && member.chars().all(char::is_alphabetic)
        }
        None => is_coined(value) || value.contains("::") || value.ends_with("()"),
    }
}

/// The words of a text in no order, with the forms of its values.
pub(crate) struct Bag {
    /// Each in lower case, and its stem.
    words: Vec<(String, String)>,
}

impl Bag {
    pub(crate) fn of(text: &str) -> Self {
        let values = text.split([' ', '\n', ',']).map(|chunk| chunk.trim_matches(|c| ".;:!?`\"'".contains(c)));
        let quotation = text.contains(['"', '\'', '“', '‘', '«', '`']).then(|| QUOTATION.to_owned());
        let distinct: HashSet<_> =
            words(text).map(str::to_lowercase).chain(values.filter_map(form)).chain(quotation).collect();
        Self { words: distinct.into_iter().map(|word| (word.clone(), stem(&word))).collect() }
    }

    /// Whether it holds every word of a lower-case `phrase`; of `a|b`, either.
    pub(crate) fn holds(&self, phrase: &str) -> bool {
        // The planner reads a leading "no" as any negation.
        phrase
            .strip_prefix("no ")
            .unwrap_or(phrase)
            .split(' ')
            .all(|piece| piece.split('|').any(|choice| words(choice).all(|word| self.has(word))))
    }

    fn has(&self, word: &str) -> bool {
        // Stemming is slow, and nearly every word differs in its first letters.
        self.words.iter().filter(|(typed, _)| typed.as_bytes()[0] == word.as_bytes()[0]).any(|(typed, known)| {
            typed.bytes().take(3).eq(word.bytes().take(3)) && *known == stem(word) || is_slip(typed, word)
        })
    }
}

/// One letter dropped, doubled or swapped; in a long word also one mistaken. Short words have too many neighbours.
pub(crate) fn is_slip(typed: &str, name: &str) -> bool {
    // A slip in a plural is one in its singular.
    let typed = typed
        .strip_suffix('s')
        .filter(|one| one.len() == name.len() && one.len() > 4 && *one != name && !name.ends_with('s'))
        .unwrap_or(typed);
    let is_anagram = || typed.bytes().map(u32::from).sum::<u32>() == name.bytes().map(u32::from).sum::<u32>();
    let is_possible = match typed.len().abs_diff(name.len()) {
        0 => typed.len() >= 7 || is_anagram(),
        1 => name.len() >= 5 && typed.len() >= 5,
        _ => false,
    };
    // One edit leaves all but two characters alike, and the distance is slow.
    let start = || typed.chars().zip(name.chars()).take_while(|(one, other)| one == other).count();
    let end = || typed.chars().rev().zip(name.chars().rev()).take_while(|(one, other)| one == other).count();
    is_possible && start() + end() + 2 >= name.chars().count() && strsim::osa_distance(typed, name) == 1
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let bare = |text: &str| text.trim_start_matches('-').to_lowercase();
    let word = bare(super::display::head(word, 100));
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(&word, &bare(candidate)), candidate));
    scored
        .filter(|(score, _)| *score > 0.8)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_runs_of_letters_and_digits_in_any_script() {
        assert_eq!(words("--t2m=größe → 内a, é…").collect::<Vec<_>>(), ["t2m", "größe", "内a", "é"]);
        assert_eq!(words(" →").count() + words("").count(), 0);
    }
}
