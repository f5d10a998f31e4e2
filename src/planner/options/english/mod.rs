//! What the planner knows about English, from the data files beside this one.

use std::collections::HashMap;
use std::sync::LazyLock;

/// A line of `classes.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Filler,
    Negation,
    Contrast,
    Sequence,
    Joiner,
    Amendment,
    ToOutput,
    FromInput,
    OneOf,
    Sample,
    RangeWord,
    Suffix,
    MediaType,
    Extension,
    Action,
    Generic,
    FolderNoun,
    FileNoun,
    Slashed,
    Vague,
    Removal,
    Transfer,
    Exception,
    Pipe,
    Link,
    Courtesy,
}

/// In the order of [`Class`].
const CLASS_NAMES: [&str; 26] = [
    "filler",
    "negation",
    "contrast",
    "sequence",
    "joiner",
    "amendment",
    "to_output",
    "from_input",
    "one_of",
    "sample",
    "range_word",
    "suffix",
    "media_type",
    "extension",
    "action",
    "generic",
    "folder_noun",
    "file_noun",
    "slashed",
    "vague",
    "removal",
    "transfer",
    "exception",
    "pipe",
    "link",
    "courtesy",
];

/// The classes of one word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Classes(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dimension {
    Time,
    Frequency,
    Bitrate,
    Bytes,
    Percent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unit {
    pub(super) dimension: Dimension,
    pub(super) factor: f64,
    /// The ISO 8601 duration, with `#` for the amount.
    pub(super) iso: &'static str,
}

static CLASSES: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
    let mut classes = HashMap::with_capacity(1024);
    for (name, words) in class_lines() {
        let Some(bit) = CLASS_NAMES.iter().position(|known| *known == name) else { continue };
        words.split(' ').for_each(|word| *classes.entry(word).or_default() |= 1 << bit);
    }
    classes
});

static UNITS: LazyLock<HashMap<&str, Unit>> = LazyLock::new(|| {
    let unit = |line: &'static str| {
        let mut fields = line.split(' ');
        let dimension = match fields.next()? {
            "time" => Dimension::Time,
            "frequency" => Dimension::Frequency,
            "bitrate" => Dimension::Bitrate,
            "bytes" => Dimension::Bytes,
            _ => Dimension::Percent,
        };
        let unit = Unit { dimension, factor: fields.next()?.parse().ok()?, iso: fields.next()? };
        Some(fields.map(move |name| (name, unit)))
    };
    lines(include_str!("units.txt")).filter_map(unit).flatten().collect()
});

/// Each number's name, with its value and whether it is an ordinal.
static NUMBERS: LazyLock<HashMap<&str, (usize, bool)>> = LazyLock::new(|| {
    let cardinals = list("numbers")
        .zip(0..)
        .chain(list("tens").zip((10..).step_by(10)))
        .map(|(name, value)| (name, (value, false)));
    cardinals.chain(list("ordinals").zip(1..).map(|(name, value)| (name, (value, true)))).collect()
});

static MONTHS: LazyLock<Vec<&str>> = LazyLock::new(|| list("months").collect());

fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn class_lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    lines(include_str!("classes.txt")).filter_map(|line| line.split_once(": "))
}

fn list(name: &str) -> impl Iterator<Item = &'static str> {
    class_lines().filter(move |line| line.0 == name).flat_map(|line| line.1.split(' '))
}

impl Classes {
    /// `word` is in lower case, here and below.
    pub(super) fn of(word: &str) -> Self {
        Self(CLASSES.get(word).copied().unwrap_or(0))
    }

    pub(super) fn has(self, class: Class) -> bool {
        self.0 & 1 << class as u32 != 0
    }
}

/// The extension of a path or URL, if it is one that files commonly have: `data.sites` has none.
pub(super) fn known_extension(path: &str) -> Option<&str> {
    crate::manifest::formats::extension(path)
        .filter(|extension| Classes::of(&extension.to_lowercase()).has(Class::Extension))
}

pub(super) fn unit(word: &str) -> Option<Unit> {
    UNITS.get(word).copied()
}

/// The value of a number in words, and whether it is an ordinal.
pub(super) fn number(word: &str) -> Option<(usize, bool)> {
    NUMBERS.get(word).copied()
}

/// From 1 to 12, for a month's name or the usual start of it.
pub(super) fn month(word: &str) -> Option<u32> {
    let is_named = |name: &&str| *name == word || (word.len() == 3 || word == "sept") && name.starts_with(word);
    MONTHS.iter().position(is_named).map(|index| index as u32 + 1)
}

/// The one word that these two mean together.
pub(super) fn idiom(first: &str, second: &str) -> Option<&'static str> {
    lines(include_str!("idioms.txt"))
        .find_map(|line| line.strip_prefix(first)?.strip_prefix(' ')?.strip_prefix(second)?.strip_prefix(": "))
}

/// Each group of words that can stand for each other.
pub(super) fn synonym_groups() -> impl Iterator<Item = &'static str> {
    lines(include_str!("synonyms.txt"))
}
