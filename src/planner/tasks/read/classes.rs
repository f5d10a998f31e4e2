//! What it costs to pass over a word, and what kind of sentence it stands in.

use super::asides::Asides;
use super::{Form, Mask, Pause, Request, holds, mask, positions};

/// How many words an exception may have before an "and" that adds to it.
const LIST_REACH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(in crate::planner::tasks) enum Class {
    /// "the", "please".
    Filler,
    /// "not", "except", "or", "if".
    Operator,
    Number,
    /// Quoted, or no English word.
    Value,
    /// An English word that also names a file or folder here.
    Place,
    Verb,
    Known,
    Unknown,
}

pub(super) struct Classes {
    of_word: Vec<Class>,
    fillers: Mask,
    asides: Asides,
    questions: Mask,
}

impl Class {
    pub(in crate::planner::tasks) fn name(self) -> &'static str {
        self.into()
    }
}

impl Request<'_> {
    pub(in crate::planner::tasks) fn class(&self, at: usize) -> Class {
        self.classes().of_word[at]
    }

    pub(in crate::planner::tasks) fn fillers(&self) -> Mask {
        self.classes().fillers
    }

    pub(in crate::planner::tasks) fn asides(&self) -> Mask {
        self.classes().asides.all
    }

    pub(in crate::planner::tasks) fn reassurances(&self) -> Mask {
        self.classes().asides.reassurances
    }

    pub(in crate::planner::tasks) fn caveats(&self) -> Mask {
        self.classes().asides.caveats
    }

    /// The aside that the word stands in.
    pub(in crate::planner::tasks) fn aside_at(&self, at: usize) -> Mask {
        let start = (0..at).rfind(|&before| self.words[before].pause >= Pause::Comma).map_or(0, |before| before + 1);
        self.until(start, Pause::Comma) & self.asides()
    }

    pub(in crate::planner::tasks) fn is_in_parentheses(&self, at: usize) -> bool {
        self.words[at].is_in_parentheses
    }

    /// Whether the word stands in a question. "Can you convert it?" is an order.
    pub(in crate::planner::tasks) fn is_in_question(&self, at: usize) -> bool {
        holds(self.classes().questions, at)
    }

    /// Whether the word is an "and" or an "or" in a list of exceptions.
    pub(in crate::planner::tasks) fn continues_exception(&self, at: usize) -> bool {
        let is_in_list = |&before: &usize| self.words[before].pause < Pause::Comma && self.class(before) != Class::Verb;
        let mut earlier = (at.saturating_sub(LIST_REACH)..at).rev().take_while(is_in_list).skip(1);
        ["and", "or"].contains(&&*self.words[at].lower) && earlier.any(|before| holds(self.saying("excepting"), before))
    }

    /// Whether the word stands as a verb does, right before its object.
    pub(in crate::planner::tasks) fn may_give_order(&self, at: usize) -> bool {
        at + 1 < self.words.len()
            && (holds(self.saying("article"), at + 1) || matches!(self.class(at + 1), Class::Value | Class::Place))
    }

    fn classes(&self) -> &Classes {
        self.classes.get_or_init(|| {
            let marks = self.units.iter().filter(|unit| self.is_stray_mark(unit));
            let fillers = marks.fold(self.saying("filler"), |all, unit| all | mask(unit.words.clone()));
            let (operators, verbs) = (self.saying("operator"), self.saying("verb"));
            let (mut values, mut places, mut numbers) = (0, 0, 0);
            for unit in self.units.iter().filter(|unit| unit.words.len() == 1) {
                let word = &self.words[unit.words.start];
                let is_name = unit.words.start > 0
                    && unit.text.starts_with(char::is_uppercase)
                    && self.words[unit.words.start - 1].pause < Pause::Sentence;
                let is_odd = super::texts::is_odd(&unit.text) || is_name;
                if unit.is_quoted || is_odd && !word.is_known && !word.is_mended {
                    values |= mask(unit.words.clone());
                }
            }
            for path in self.mentions("path").iter().filter(|it| !matches!(it.items[0].form, Form::Earlier)) {
                match path.quality {
                    "word" => places |= mask(path.words.clone()),
                    "exact" | "phrase" => values |= mask(path.words.clone()),
                    _ => {}
                }
            }
            self.mentions("number").iter().for_each(|number| numbers |= mask(number.words.clone()));
            let class = |at: usize| match () {
                () if holds(operators, at) => Class::Operator,
                () if holds(places, at) => Class::Place,
                () if holds(fillers, at) => Class::Filler,
                () if holds(numbers, at) => Class::Number,
                () if holds(values, at) => Class::Value,
                () if holds(verbs, at) => Class::Verb,
                () if self.words[at].is_known => Class::Known,
                () => Class::Unknown,
            };
            let of_word: Vec<_> = (0..self.words.len()).map(class).collect();
            let fillers =
                positions(fillers).filter(|&at| of_word[at] == Class::Filler).fold(0, |all, at| all | 1 << at);
            Classes { asides: self.find_asides(&of_word), of_word, fillers, questions: self.find_questions() }
        })
    }

    /// From `at` to the next pause that is at least this strong.
    pub(super) fn until(&self, at: usize, pause: Pause) -> Mask {
        let end = (at..self.words.len()).find(|&it| self.words[it].pause >= pause).unwrap_or(self.words.len() - 1);
        mask(at..end + 1)
    }

    fn find_questions(&self) -> Mask {
        let is_start = |at: usize| at == 0 || self.words[at - 1].pause >= Pause::Comma;
        let asks = |&at: &usize| self.phrase_end("question", at).is_some() && self.phrase_end("order", at).is_none();
        // After a comma, "which" goes on with the sentence before it.
        let opens =
            |&at: &usize| at == 0 || self.words[at - 1].pause == Pause::Sentence || self.words[at].lower != "which";
        let starts = (0..self.words.len()).filter(|&at| is_start(at)).filter(asks).filter(opens);
        starts.fold(0, |all, at| all | self.until(at, Pause::Sentence))
    }
}
