//! A request as tokens, and the typed values that they spell.
//!
//! Readings may overlap: `0 to 70` is a range and also two numbers. Assignment decides between them.

mod bounds;
mod dates;
mod files;
mod quantities;
mod token;
mod words;

use std::ops::Range;

pub(super) use token::{Pause, Token};

use super::english::{Class, Unit};
use super::weights;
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

impl<'a> Request<'a> {
    pub(super) fn read(text: &'a str, workspace: &Workspace) -> Self {
        let tokens = token::tokenize(text);
        let mut request = Self { text, is_value: vec![false; tokens.len()], tokens, mentions: Vec::new() };
        // Each finder leaves alone the tokens that an earlier one has made plain values of.
        files::find(&mut request, workspace);
        dates::find(&mut request);
        quantities::find(&mut request);
        bounds::find(&mut request);
        words::find(&mut request);
        request.find_lists();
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

    /// How much a token says about what is wanted: little if it is vague or in parentheses.
    pub(super) fn gravity(&self, at: usize) -> f32 {
        let token = &self.tokens[at];
        (if token.is_aside { weights::ASIDE } else { 1.0 }) * if token.is(Class::Vague) { weights::VAGUE } else { 1.0 }
    }

    /// How much a token says about the command: most at the start.
    pub(super) fn emphasis(&self, at: usize) -> f32 {
        self.gravity(at) * (weights::LATE_WORD + (weights::FIRST_WORD - weights::LATE_WORD) / (1.0 + at as f32 / 4.0))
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
