//! A request as tokens, and the typed values that they spell.
//!
//! Readings may overlap: `0 to 70` is a range and also two numbers. Assignment decides between them.

mod bounds;
mod dates;
mod files;
mod operators;
mod quantities;
mod token;
mod words;

use std::fmt;
use std::ops::Range;

pub(super) use token::{Pause, Token};

use super::english::{Class, Unit};
use crate::manifest::Kind;
use crate::plan::Workspace;

pub(super) struct Request<'a> {
    pub(super) text: &'a str,
    pub(super) tokens: Vec<Token>,
    pub(super) mentions: Vec<Mention>,
    /// For each token, whether it is plainly a value, so that a plan which ignores it must say so.
    pub(super) is_value: Vec<bool>,
}

/// A value, and the tokens that spell it.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub(super) tokens: Range<usize>,
    /// As it would stand on a command line.
    pub(super) text: String,
    pub(super) value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// An ordinary word, which may name something.
    Word,
    /// A word that is no English: `t2m`, `SEA_ICE`.
    Identifier,
    Quoted,
    Path(Presence),
    Url,
    /// One character that parts fields: `;`, or "comma".
    Separator,
    Number(f64),
    Quantity(f64, Unit),
    /// Recognized by its form alone as a value of this kind.
    Formed(Kind),
    /// A value of this kind in named pieces, such as a size's width and height.
    Parts(Kind, Vec<(&'static str, String)>),
    /// Indices of other mentions.
    List(Vec<usize>),
}

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    File,
    Folder,
    Nothing,
}

/// The form of a value, as features name it.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Word => "word",
            Self::Identifier => "identifier",
            Self::Quoted => "quotation",
            Self::Path(Presence::File) => "file",
            Self::Path(Presence::Folder) => "folder",
            Self::Path(Presence::Nothing) => "new path",
            Self::Url => "url",
            Self::Separator => "separator",
            Self::Number(_) => "number",
            Self::List(_) => "list",
            Self::Quantity(_, unit) => return write!(formatter, "amount of {:?}", unit.dimension),
            Self::Formed(kind) => return write!(formatter, "{kind:?}"),
            Self::Parts(kind, _) => return write!(formatter, "parts of {kind:?}"),
        })
    }
}

impl<'a> Request<'a> {
    pub(super) fn read(text: &'a str, workspace: &Workspace) -> Self {
        let tokens = token::tokenize(text, &|name| workspace.has(name));
        let mut request = Self { text, is_value: vec![false; tokens.len()], tokens, mentions: Vec::new() };
        // Each finder leaves alone the tokens that an earlier one has made plain values of.
        files::find(&mut request, workspace);
        dates::find(&mut request);
        quantities::find(&mut request);
        bounds::find(&mut request);
        words::find(&mut request);
        request.find_lists();
        operators::bind(&mut request);
        request
    }

    /// Takes back the values that say what the request is about, as the name of a program's own settings file does.
    pub(super) fn take_as_words(&mut self, is_topic: impl Fn(&str) -> bool) {
        for mention in self.mentions.iter_mut().filter(|it| it.text.contains('.') && is_topic(&it.text)) {
            self.is_value[mention.tokens.start] = false;
            mention.value = Value::Word;
        }
    }

    /// Adds a reading that a plan is free to ignore.
    fn suggest(&mut self, tokens: Range<usize>, text: impl Into<String>, value: Value) {
        self.mentions.push(Mention { tokens, text: text.into(), value });
    }

    /// Adds a reading, and makes a plain value of its first token.
    fn insist(&mut self, tokens: Range<usize>, text: impl Into<String>, value: Value) {
        self.is_value[tokens.start] = true;
        self.suggest(tokens, text, value);
    }

    /// The request's own text for these tokens.
    pub(super) fn source(&self, tokens: &Range<usize>) -> &str {
        match &self.tokens[tokens.clone()] {
            [only] => &only.text,
            [first, .., last] => &self.text[first.bytes.start..last.bytes.end],
            [] => "",
        }
    }

    /// The stem of a token that is a word, and no value.
    pub(super) fn stem(&self, at: usize) -> Option<&str> {
        if *self.is_value.get(at)? { None } else { self.tokens[at].stem.as_deref() }
    }

    /// The first token that has the same stem.
    pub(super) fn first_alike(&self, at: usize) -> usize {
        let stem = self.stem(at);
        (0..at).find(|&earlier| stem.is_some() && self.stem(earlier) == stem).unwrap_or(at)
    }

    /// 1 for the first word that says something, a half for the second, and so on.
    pub(super) fn earliness(&self, at: usize) -> f32 {
        ((self.tokens[..at].iter().filter(|token| !token.is_stop).count() + 1) as f32).recip()
    }

    /// The token that leads up to `start` in the same phrase, fillers aside.
    pub(super) fn word_before(&self, start: usize) -> Option<usize> {
        let mut close = (0..start).rev().take_while(|&at| self.tokens[at].pause <= Pause::Label);
        close.find(|&at| !self.tokens[at].is(Class::Filler))
    }

    /// The token at `end`, if it goes on with the same phrase.
    pub(super) fn word_after(&self, end: usize) -> Option<usize> {
        (end > 0 && end < self.tokens.len() && self.tokens[end - 1].pause <= Pause::Label).then_some(end)
    }

    /// The amount that a number is a part of.
    pub(super) fn unit_of(&self, number: &Mention) -> Option<&Mention> {
        let is_amount = |other: &&Mention| matches!(other.value, Value::Quantity(..));
        self.mentions.iter().filter(is_amount).find(|amount| amount.tokens.start == number.tokens.start)
    }

    /// The strongest pause between two tokens.
    pub(super) fn pause_between(&self, first: usize, last: usize) -> Pause {
        self.tokens[first..last].iter().map(|token| token.pause).max().unwrap_or_default()
    }

    /// Runs of like values that commas, spaces or "and" separate.
    fn find_lists(&mut self) {
        let family = |mention: &Mention| match mention.value {
            Value::Path(_)
                if self.is_value[mention.tokens.start] || mention.value != Value::Path(Presence::Nothing) =>
            {
                Some((0, crate::manifest::formats::extension(&mention.text).map(str::to_lowercase)))
            }
            Value::Url => Some((1, None)),
            Value::Number(_) => Some((2, None)),
            Value::Word
                if self.tokens[mention.tokens.start].is(Class::Action)
                    || self.tokens[mention.tokens.start].is(Class::FromInput) =>
            {
                None
            }
            Value::Word | Value::Identifier => Some((3, None)),
            Value::Formed(Kind::Pair) => Some((4, None)),
            _ => None,
        };
        let mut members: Vec<_> = self
            .mentions
            .iter()
            .enumerate()
            .filter_map(|(index, mention)| Some((family(mention)?, mention.tokens.clone(), index)))
            .collect();
        members.sort_by_key(|(family, tokens, _)| (family.0, tokens.start));
        let adjoin = |(family, before, _): &(_, Range<usize>, _),
                      (next_family, after, _): &((u8, _), Range<usize>, _)| {
            let pause = self.tokens[before.end - 1].pause;
            let is_joined = after.start == before.end + 1 && self.tokens[before.end].is(Class::Joiner);
            // Words in a row are a phrase; only commas make a list of them.
            let is_next = after.start == before.end && (pause == Pause::Comma || next_family.0 != 3);
            family == next_family && pause < Pause::Sentence && (is_joined || is_next)
        };
        let runs: Vec<_> = members.chunk_by(adjoin).filter(|run| run.len() > 1).collect();
        // The last of a run may belong to what follows, as an output does.
        let shorter = runs.iter().filter(|run| run.len() > 2).map(|run| &run[..run.len() - 1]);
        for run in runs.iter().copied().chain(shorter) {
            let indices: Vec<_> = run.iter().map(|member| member.2).collect();
            let text = indices.iter().map(|&index| self.mentions[index].text.as_str()).collect::<Vec<_>>().join(",");
            self.suggest(run[0].1.start..run[run.len() - 1].1.end, text, Value::List(indices));
        }
    }
}
