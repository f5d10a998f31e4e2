//! What the planner knows about English, from the data files beside this one.

use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::text::lists::{self, lines};
use crate::text::terms;

/// A line of `classes.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Class {
    Filler,
    Article,
    Personal,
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
    Replacing,
    Overwriting,
    Particle,
    Any,
    Transfer,
    Delivery,
    Exception,
    Pipe,
    Link,
    Courtesy,
    Exclusion,
    Keeping,
    Needing,
    Sparing,
    Derived,
    Staying,
    Marking,
    Condition,
    Comparison,
    Musing,
    Question,
    Preposition,
    Singling,
    Sweeping,
    Usual,
    Namesake,
}

/// The classes of one word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Classes(u64);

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

const CLASS_ROWS: &str = include_str!("classes.txt");

static CLASSES: LazyLock<FxHashMap<&str, u64>> = LazyLock::new(|| {
    let mut classes = FxHashMap::with_capacity_and_hasher(1024, FxBuildHasher);
    for (name, words) in lists::rows(CLASS_ROWS, ": ") {
        let Ok(class) = name.parse::<Class>() else { continue };
        words.for_each(|word| *classes.entry(word).or_default() |= 1 << class as u32);
    }
    classes
});

/// The stems of `worldly.txt`.
static WORLDLY: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| lines(include_str!("worldly.txt")).flat_map(|line| line.split(' ')).map(terms::stem).collect());

/// Whether a word with this stem belongs to daily life, and not to work at a computer.
pub(super) fn is_worldly(stem: &str) -> bool {
    WORLDLY.contains(stem)
}

static UNITS: LazyLock<FxHashMap<&str, Unit>> = LazyLock::new(|| {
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
static NUMBERS: LazyLock<FxHashMap<&str, (usize, bool)>> = LazyLock::new(|| {
    let cardinals = list("numbers")
        .zip(0..)
        .chain(list("tens").zip((10..).step_by(10)))
        .map(|(name, value)| (name, (value, false)));
    cardinals.chain(list("ordinals").zip(1..).map(|(name, value)| (name, (value, true)))).collect()
});

static MONTHS: LazyLock<Vec<&str>> = LazyLock::new(|| list("months").collect());

fn list(name: &str) -> impl Iterator<Item = &'static str> {
    lists::rows(CLASS_ROWS, ": ").filter(move |(row, _)| *row == name).flat_map(|(_, words)| words)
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

/// The character that a word names, or is, if it may part fields.
pub(super) fn separator(word: &str) -> Option<&'static str> {
    static PAIRS: LazyLock<Vec<(&str, &str)>> =
        LazyLock::new(|| list("separators").filter_map(|pair| pair.split_once('=')).collect());
    let name = word.split('-').next().unwrap_or(word).trim_end_matches('s');
    let &(_, sign) = PAIRS.iter().find(|&&(known, sign)| known == name || sign == word)?;
    Some(if sign.is_empty() { " " } else { sign })
}

/// The one word that these two mean together.
pub(super) fn idiom(first: &str, second: &str) -> Option<&'static str> {
    shorthand(&[first, second].join(" "))
}

/// The word that a sign such as `w/` stands for.
pub(super) fn shorthand(sign: &str) -> Option<&'static str> {
    static IDIOMS: LazyLock<FxHashMap<&str, &str>> =
        LazyLock::new(|| lines(include_str!("idioms.txt")).filter_map(|line| lists::split_row(line, ": ")).collect());
    IDIOMS.get(sign).copied()
}

/// Each group of words that can stand for each other.
/// The cues of the options that many programs call by this name.
pub(super) fn conventional_cues(name: &str) -> impl Iterator<Item = &'static str> {
    static BY_NAME: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (names, cues) in lines(include_str!("conventions.txt")).filter_map(|line| line.split_once(": ")) {
            names.split(' ').for_each(|name| by_name.entry(name.trim_end_matches('*')).or_default().push(cues));
        }
        by_name
    });
    let family = name.find('-').map(|dash| &name[..=dash]);
    let lists = [Some(name), family].into_iter().flatten().filter_map(|name| BY_NAME.get(name)).flatten();
    lists.flat_map(|cues| cues.split("; "))
}

pub(super) fn synonym_groups() -> impl Iterator<Item = &'static str> {
    lines(include_str!("synonyms.txt"))
}

pub(super) fn related_groups() -> impl Iterator<Item = &'static str> {
    lines(include_str!("related.txt"))
}
