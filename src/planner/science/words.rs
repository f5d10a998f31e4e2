//! A request's words, each of which is claimed by at most one thing that it asks for.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use crate::text::{lists, terms};

type Phrase = Vec<&'static str>;

/// The rows of one meaning, and its phrases once something has asked for them.
#[derive(Default)]
struct Meaning {
    rows: Vec<&'static str>,
    /// Longest first.
    phrases: OnceLock<Vec<Phrase>>,
}

static ENGLISH: LazyLock<HashMap<&'static str, Meaning>> = LazyLock::new(|| {
    let mut table = HashMap::<_, Meaning>::new();
    rows().for_each(|(meaning, phrases)| table.entry(meaning).or_default().rows.push(phrases));
    table
});

fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    lists::lines(include_str!("english.txt")).filter_map(|line| lists::split_row(line, ": "))
}

fn phrases(meaning: &str) -> &'static [Phrase] {
    let Some(Meaning { rows, phrases }) = ENGLISH.get(meaning) else { return &[] };
    phrases.get_or_init(|| {
        let texts = rows.iter().flat_map(|row| row.split(" | "));
        let mut phrases: Vec<Phrase> = texts.map(|phrase| phrase.split(' ').collect()).collect();
        phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
        phrases
    })
}

/// The meanings that start with `prefix`.
pub(super) fn meanings(prefix: &str) -> impl Iterator<Item = &'static str> {
    rows().map(|(meaning, _)| meaning).filter(move |meaning| meaning.starts_with(prefix))
}

/// The place of a word among the phrases of a meaning that has only single words.
pub(super) fn place_among(word: &str, meaning: &str) -> Option<usize> {
    phrases(meaning).iter().position(|phrase| phrase[..] == [word])
}

/// Whether one word has this meaning.
pub(super) fn is(word: &str, meaning: &str) -> bool {
    phrases(meaning).iter().any(|phrase| matches!(phrase[..], [only] if only.eq_ignore_ascii_case(word)))
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) lower: String,
    pub(super) is_quoted: bool,
    pub(super) is_claimed: bool,
    /// A comma or a full stop follows it.
    pub(super) ends_clause: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Words {
    pub(super) all: Vec<Word>,
    /// The claimed words, with what they led to.
    pub(super) reasons: Vec<crate::plan::Reason>,
}

impl Words {
    /// A hyphen parts words, as in "sea-level", but not in a name that `is_name` knows.
    pub(super) fn of(request: &str, is_name: impl Fn(&str) -> bool) -> Self {
        let (mut all, mut rest) = (Vec::<Word>::new(), request.trim());
        let word = |text: &str, is_quoted| Word {
            text: text.to_owned(),
            lower: text.to_lowercase().replace('’', "'"),
            is_quoted,
            is_claimed: false,
            ends_clause: false,
        };
        while let Some(first) = rest.chars().next() {
            let closing =
                [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”')].into_iter().find(|(open, _)| *open == first);
            if let Some((quoted, after)) = closing.and_then(|(_, close)| rest[first.len_utf8()..].split_once(close)) {
                all.push(word(quoted, true));
                rest = after.trim_start();
                continue;
            }
            let end = rest
                .char_indices()
                .find(|(at, it)| it.is_whitespace() && !rest[..*at].ends_with('\\'))
                .map_or(rest.len(), |(at, _)| at);
            let whole = rest[..end].replace("\\ ", " ");
            let bare = whole.trim_end_matches([',', '.', ';', ':', '?', '!', ')']).trim_start_matches('(');
            let is_compound = |it: char| it.is_alphanumeric() || it == '-';
            if bare.chars().all(is_compound)
                && bare.ends_with(char::is_alphabetic)
                && !bare.starts_with('-')
                && !bare.contains("-0")
                && bare.matches('-').count() < 3
                && !starts_with_year(bare)
                && !is_compass_span(bare)
                && !is_name(bare)
            {
                all.extend(bare.split('-').filter(|part| !part.is_empty()).map(|part| word(part, false)));
            } else if bare.contains(',') && !is_name(bare) {
                let parts = bare.split(',').filter(|part| !part.is_empty());
                all.extend(parts.map(|part| Word { ends_clause: true, ..word(part, false) }));
            } else if !bare.is_empty() {
                all.push(word(bare, false));
            }
            all.last_mut().into_iter().for_each(|last| last.ends_clause = whole.ends_with([',', '.', ';']));
            rest = rest[end..].trim_start();
        }
        Self { all, reasons: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// The word at `at` in lower case, or nothing if it is claimed or past the end.
    pub(super) fn at(&self, at: usize) -> &str {
        self.all.get(at).filter(|word| !word.is_claimed).map_or("", |word| &word.lower)
    }

    /// The word before `at`, claimed or not.
    pub(super) fn before(&self, at: usize) -> &str {
        at.checked_sub(1).and_then(|at| self.all.get(at)).map_or("", |word| &word.lower)
    }

    pub(super) fn number(&self, at: usize) -> Option<f64> {
        self.at(at).trim_end_matches('°').parse().ok().filter(|it: &f64| it.is_finite())
    }

    pub(super) fn text(&self, span: Range<usize>) -> String {
        self.all[span].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn is_free(&self, span: Range<usize>) -> bool {
        self.all.get(span).is_some_and(|words| words.iter().all(|word| !word.is_claimed))
    }

    /// The first place from `at` on that holds none of `skipped`.
    pub(super) fn past(&self, at: usize, skipped: &[&str]) -> usize {
        (at..self.len()).find(|&at| !skipped.contains(&self.at(at))).unwrap_or(self.len())
    }

    /// The end of the phrase with this meaning that starts at `at`.
    pub(super) fn phrase_at(&self, at: usize, meaning: &str) -> Option<usize> {
        let fits =
            |phrase: &&Phrase| (at..).zip(*phrase).all(|(at, word)| self.at(at) == *word && !self.all[at].is_quoted);
        phrases(meaning).iter().find(fits).map(|phrase| at + phrase.len())
    }

    pub(super) fn find(&self, meaning: &str) -> Option<Range<usize>> {
        (0..self.len()).find_map(|at| Some(at..self.phrase_at(at, meaning)?))
    }

    pub(super) fn has(&self, meaning: &str) -> bool {
        self.find(meaning).is_some()
    }

    /// Claims each phrase with this meaning, and tells whether there was one.
    pub(super) fn take(&mut self, meaning: &str) -> bool {
        let found = self.has(meaning);
        while let Some(span) = self.find(meaning) {
            self.claim(span, meaning);
        }
        found
    }

    pub(super) fn claim(&mut self, span: Range<usize>, led_to: &str) {
        self.reasons.push(crate::plan::Reason { words: self.text(span.clone()), led_to: led_to.to_owned() });
        self.pass(span);
    }

    /// The first words that led to this.
    pub(super) fn said(&self, led_to: &str) -> Option<&str> {
        self.reasons.iter().find(|reason| reason.led_to == led_to).map(|reason| reason.words.as_str())
    }

    /// The last word before `at` that is not "the".
    pub(super) fn governing(&self, at: usize) -> &str {
        self.all[..at].iter().rfind(|word| word.lower != "the").map_or("", |word| &word.lower)
    }

    /// Claims words that lead to nothing of their own.
    pub(super) fn pass(&mut self, span: Range<usize>) {
        self.all[span].iter_mut().for_each(|word| word.is_claimed = true);
    }

    /// The places of the words that ask for something and have not got it.
    pub(super) fn left(&self) -> Vec<usize> {
        let says_nothing = |word: &Word| {
            let is_plain = ["filler", "same", "show"].iter().any(|meaning| is(&word.lower, meaning));
            !word.is_quoted
                && (is_plain || terms::is_stop_word(&word.lower) || !word.lower.contains(char::is_alphanumeric))
        };
        (0..self.len()).filter(|&at| !self.all[at].is_claimed && !says_nothing(&self.all[at])).collect()
    }

    /// The unclaimed words in `span`, as a request again.
    pub(super) fn rest(&self, span: Range<usize>) -> String {
        let spell = |word: &Word| {
            if word.is_quoted || word.text.contains(' ') { format!("\"{}\"", word.text) } else { word.text.clone() }
        };
        self.all[span].iter().filter(|word| !word.is_claimed).map(spell).collect::<Vec<_>>().join(" ")
    }
}

/// "10-20S", whose letter belongs to both numbers.
fn is_compass_span(word: &str) -> bool {
    let numbers = word.strip_suffix(['N', 'S', 'E', 'W', 'n', 's', 'e', 'w']).and_then(|rest| rest.split_once('-'));
    numbers.is_some_and(|(from, to)| from.parse::<u16>().is_ok() && to.parse::<u16>().is_ok())
}

pub(super) fn starts_with_year(word: &str) -> bool {
    word.split('-').next().is_some_and(|year| year.len() == 4 && year.parse::<u16>().is_ok()) && word.contains('-')
}
