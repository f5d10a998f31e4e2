//! A request that names a thing first and gives the order after, as in "the PDFs in tmp are junk, delete them", or that
//! corrects itself.
//!
//! Invariant: what is left out holds no value, no place and no exception, but for the one that was corrected.

use std::ops::Range;

use super::{Class, Pause, Request, holds, mask, positions};

/// How many words an order may have before its pronoun, as "get rid of" has.
const ORDER_REACH: usize = 3;

/// The same request as one order.
pub(in crate::planner::tasks) struct Restatement {
    pub(in crate::planner::tasks) text: String,
    pub(in crate::planner::tasks) kind: Restated,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::planner::tasks) enum Restated {
    /// What was left out says only that the thing is not wanted.
    Faithfully,
    /// What was left out may have mattered, so the request is also read as it was said.
    Loosely,
    /// As it was said, it misleads: a part was taken back, or its steps stand in another order.
    Wholly,
}

impl Request<'_> {
    pub(in crate::planner::tasks) fn restated(&self) -> Option<Restatement> {
        self.corrected().or_else(|| self.in_running_order()).or_else(|| self.with_order_first())
    }

    /// "zip paid, oops, unpaid, into a.zip" with only its second thought.
    fn corrected(&self) -> Option<Restatement> {
        let count = self.words.len();
        let marker_end = |at: usize| {
            let end = self.phrase_end("correction", at).filter(|&end| end < count)?;
            let is_set_off = self.words[end - 1].pause >= Pause::Comma || end > at + 1;
            let is_plain = mask(at..end) & self.saying("retracting") != 0;
            ((self.words[at - 1].pause >= Pause::Comma || is_plain) && is_set_off).then_some(end)
        };
        let marker = (1..count).find(|&at| marker_end(at).is_some())?;
        let second = std::iter::successors(marker_end(marker), |&at| marker_end(at)).last()?;
        let is_alike = |&at: &usize| match self.class(second) {
            Class::Verb => self.words[at].base == self.words[second].base,
            Class::Operator => false,
            Class::Filler => holds(self.saying("article"), second) && holds(self.saying("article"), at),
            _ => self.units.iter().any(|unit| !unit.is_part && unit.words == (at..marker)),
        };
        let first = (0..marker).rfind(is_alike)?;
        let text = format!("{} {}", &self.text[..self.start_of(first)], &self.text[self.start_of(second)..]);
        Some(Restatement { text, kind: Restated::Wholly })
    }

    /// Where the word starts in the text, with its quotation mark.
    fn start_of(&self, at: usize) -> usize {
        self.text[..self.words[at].bytes.start].trim_end_matches(['"', '\'', '`', '“']).len()
    }

    fn with_order_first(&self) -> Option<Restatement> {
        let count = self.words.len();
        let is_opening_end = |at: usize| self.words[at - 1].pause >= Pause::Colon || holds(self.saying("so"), at);
        let opening_end = (1..count).find(|&at| is_opening_end(at) && self.pronoun_after(at).is_some())?;
        let pronoun = self.pronoun_after(opening_end)?;
        let (order, after) = (self.between(opening_end..pronoun), &self.text[self.words[pronoun].bytes.end..]);
        let order = order.strip_prefix("so ").unwrap_or(order);
        if (0..opening_end - 1).any(|at| self.words[at].pause == Pause::Sentence) {
            return None;
        }
        if let Some(start) = self.phrase_end("dismissal", 0).filter(|&start| start < opening_end) {
            let is_tail = |&at: &usize| self.phrase_end("nowadays", at) == Some(opening_end);
            let thing = self.between(start..(start + 1..opening_end).find(is_tail).unwrap_or(opening_end));
            return Some(Restatement { text: format!("{order} {thing}{after}"), kind: Restated::Faithfully });
        }
        let is_predicate = |&at: &usize| holds(self.saying("predicate"), at) && !self.words[at].is_quoted;
        let is_lone_value =
            self.class(0) == Class::Value && self.words.get(1).is_some_and(|it| it.lower.ends_with("ed"));
        let verb = (1..opening_end).find(is_predicate).or(is_lone_value.then_some(1)).unwrap_or(opening_end);
        let remark = mask(verb..opening_end);
        let says_more = |at: usize| matches!(self.class(at), Class::Value | Class::Number | Class::Place);
        let gives_order = (0..verb).any(|at| self.class(at) == Class::Verb && self.is_clause_start(at));
        if gives_order
            || self.is_in_question(0)
            || holds(self.saying("speaker"), 0)
            || holds(self.saying("relative"), verb - 1)
            || positions(remark).any(says_more)
            || remark & (self.saying("contrast") | self.saying("relative")) != 0
        {
            return None;
        }
        let topic = self.between(0..verb);
        let is_plural = self.words[pronoun].lower.starts_with("th");
        // In "a.txt has blank lines, remove them", the order is about what it has.
        if let Some(start) = self.phrase_end("having", verb).filter(|&start| is_plural && start < opening_end) {
            let end = (start + 1..opening_end).find(|&at| self.phrase_end("nowadays", at).is_some());
            let things = self.between(start..end.unwrap_or(opening_end));
            return Some(Restatement {
                text: format!("{order} {things} from {topic}{after}"),
                kind: Restated::Loosely,
            });
        }
        let is_faithful = remark & !self.fillers() & !self.saying("unwanted") == 0;
        let kind = if is_faithful { Restated::Faithfully } else { Restated::Loosely };
        Some(Restatement { text: format!("{order} {topic}{after}"), kind })
    }

    /// Where the pronoun stands, if an order for "it" or "them" starts here.
    fn pronoun_after(&self, start: usize) -> Option<usize> {
        let (count, little) = (self.words.len(), self.saying("so") | self.saying("opener"));
        let verb = (start..count).find(|&at| !holds(little, at))?;
        let at = (verb + 1..count.min(verb + 1 + ORDER_REACH)).find(|&at| holds(self.saying("pronoun"), at))?;
        let is_object = ["it", "them"].contains(&&*self.words[at].lower) || self.is_clause_end(at + 1) || {
            holds(self.saying("towards"), at + 1)
        };
        let may_be_verb =
            matches!(self.class(verb), Class::Known | Class::Unknown | Class::Place) && self.may_be_value(verb);
        let is_order =
            (may_be_verb || holds(self.saying("verb"), verb)) && mask(verb + 1..at) & !self.saying("particle") == 0;
        (is_object && is_order).then_some(at)
    }

    pub(in crate::planner::tasks) fn text_from(&self, start: usize) -> &str {
        self.between(start..self.words.len())
    }

    /// The text of these words, with their quotation marks and without the punctuation around them.
    pub(super) fn between(&self, words: Range<usize>) -> &str {
        let start = words.start.checked_sub(1).map_or(0, |before| self.words[before].bytes.end);
        let end = self.words.get(words.end).map_or(self.text.len(), |next| next.bytes.start);
        let text = self.text.get(start..end).unwrap_or_default();
        let text = text.split_once(' ').filter(|_| start > 0).map_or(text, |(_, rest)| rest);
        text.trim().trim_end_matches([',', ';', ':', '.', '!', '-', '—', ' '])
    }
}
