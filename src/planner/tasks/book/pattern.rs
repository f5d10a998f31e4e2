//! The language in which a recipe says what it answers to.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Recipes;
use super::cue::Cue;
use super::names::{KINDS, singular};
use crate::text::terms;

const NESTING_LIMIT: usize = 8;

/// Runs of elements. Each run's words are neighbours; the runs may stand anywhere in a clause, in any order.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) struct Pattern {
    pub(in crate::planner::tasks) runs: Vec<Vec<Element>>,
    /// Names the pattern among the features, and lasts as long as its text does.
    pub(in crate::planner::tasks) key: u16,
    pub(in crate::planner::tasks) cue: Cue,
    pub(super) slot_names: Vec<String>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) enum Element {
    /// `file`, which also matches its plural.
    Word(String),
    /// `=file`
    Exact(String),
    /// `contain~`, in any inflection.
    Stem(String),
    /// `@name`
    Phrase(usize),
    Slot(Slot),
    /// `a|b_c|(d e?)`
    Any(Vec<Vec<Element>>),
    /// `a?`
    Optional(Box<Element>),
    /// `&a`: it must be there, and is left for another pattern.
    Peek(Box<Element>),
    /// `..`: any words.
    Gap,
    /// `^`: the first word of a clause that means something.
    Start,
    /// `$`: the end of a clause.
    End,
}

/// `{kind}`, `{name:kind}`, or with `+` a list.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) struct Slot {
    pub(in crate::planner::tasks) name: String,
    pub(in crate::planner::tasks) kind: String,
    pub(in crate::planner::tasks) is_list: bool,
}

impl Pattern {
    pub(super) fn parse(text: &str, recipes: &mut Recipes) -> Result<Self, String> {
        let runs: Vec<_> = text.split(',').map(|run| sequence(run, recipes)).collect::<Result<_, _>>()?;
        let key = text.bytes().fold(0_u16, |key, byte| key.wrapping_mul(31).wrapping_add(byte.into()));
        let pattern = Self { cue: Cue::of(&runs), runs, key, slot_names: Vec::new() };
        Ok(Self { slot_names: pattern.slots().iter().map(|slot| slot.name.clone()).collect(), ..pattern })
    }

    pub(super) fn slots(&self) -> Vec<&Slot> {
        let mut slots = Vec::new();
        self.runs.iter().flatten().for_each(|element| element.visit(&mut |it| slots.extend(it.slot())));
        slots
    }
}

impl Element {
    pub(super) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        match self {
            Self::Any(choices) => choices.iter().flatten().for_each(|element| element.visit(visitor)),
            Self::Optional(inner) | Self::Peek(inner) => inner.visit(visitor),
            _ => {}
        }
    }

    fn slot(&self) -> Option<&Slot> {
        if let Self::Slot(slot) = self { Some(slot) } else { None }
    }
}

pub(super) fn sequence(text: &str, recipes: &mut Recipes) -> Result<Vec<Element>, String> {
    let mut parser = Parser { rest: text, recipes, depth: 0 };
    let elements = parser.sequence()?;
    if parser.rest.is_empty() { Ok(elements) } else { Err("a `)` has no `(`".to_owned()) }
}

struct Parser<'a> {
    rest: &'a str,
    recipes: &'a mut Recipes,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn sequence(&mut self) -> Result<Vec<Element>, String> {
        let mut elements = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with(')') {
                return if elements.is_empty() { Err("a pattern is empty".to_owned()) } else { Ok(elements) };
            }
            elements.push(self.item()?);
        }
    }

    fn item(&mut self) -> Result<Element, String> {
        let is_peek = self.eat("&");
        let mut choices = vec![self.choice()?];
        while self.eat("|") {
            choices.push(self.choice()?);
        }
        let mut element = match &choices[..] {
            [only] if only.len() == 1 => only[0].clone(),
            _ => Element::Any(choices),
        };
        if is_peek {
            element = Element::Peek(Box::new(element));
        }
        Ok(if self.eat("?") { Element::Optional(Box::new(element)) } else { element })
    }

    fn choice(&mut self) -> Result<Vec<Element>, String> {
        if self.eat("(") {
            self.depth += 1;
            if self.depth > NESTING_LIMIT {
                return Err(format!("parentheses nest deeper than the limit of {NESTING_LIMIT}"));
            }
            let inside = self.sequence()?;
            self.depth -= 1;
            return if self.eat(")") { Ok(inside) } else { Err("a `(` is never closed".to_owned()) };
        }
        let end = self.rest.find([' ', '\t', '|', '(', ')', '?']).unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest;
        Ok(match text {
            "" => return Err("a `|` or `?` has no word beside it".to_owned()),
            ".." => vec![Element::Gap],
            "^" => vec![Element::Start],
            "$" => vec![Element::End],
            _ if let Some(name) = text.strip_prefix('@') => {
                vec![Element::Phrase(self.recipes.phrase(name).ok_or_else(|| format!("there is no phrase @{name}"))?)]
            }
            _ if let Some(inside) = text.strip_prefix('{') => vec![Element::Slot(self.slot(inside)?)],
            _ => text.split('_').map(|word| self.word(&word.to_lowercase())).collect(),
        })
    }

    fn slot(&self, text: &str) -> Result<Slot, String> {
        let inside = text.strip_suffix('}').ok_or("a `{` is never closed")?;
        let single = inside.trim_end_matches('+');
        let (name, kind) = single.split_once(':').unwrap_or((single, single));
        if !KINDS.contains(&kind) && self.recipes.values.position(kind).is_none() {
            return Err(format!("there is no kind of value `{kind}`"));
        }
        Ok(Slot { name: name.to_owned(), kind: kind.to_owned(), is_list: single != inside })
    }

    fn word(&mut self, text: &str) -> Element {
        let exact = text.strip_prefix('=').filter(|word| word.starts_with(char::is_alphabetic));
        let plain = exact.unwrap_or(text).trim_end_matches('~');
        let vocabulary = &mut self.recipes.vocabulary;
        let base = singular(plain);
        vocabulary.words.insert(&base);
        if text.ends_with('~') {
            vocabulary.stems.insert(&terms::stem(plain));
            Element::Stem(terms::stem(plain))
        } else if exact.is_some() {
            Element::Exact(plain.to_owned())
        } else {
            Element::Word(base.into_owned())
        }
    }

    fn eat(&mut self, mark: &str) -> bool {
        let rest: Option<&'a str> = self.rest.strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}
