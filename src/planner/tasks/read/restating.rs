//! A request that names a thing first and gives the order after: "the PDFs in tmp are junk, delete them".
//!
//! Invariant: what is left out holds no value, no place and no exception.

use std::ops::Range;

use super::{Class, Pause, Request, holds, mask, positions};

/// How many words an order may have before its pronoun, as "get rid of" has.
const ORDER_REACH: usize = 3;

/// The same request as one order.
pub(in crate::planner::tasks) struct Restatement {
    pub(in crate::planner::tasks) text: String,
    /// What was left out says only that the thing is not wanted.
    pub(in crate::planner::tasks) is_faithful: bool,
}

impl Request<'_> {
    pub(in crate::planner::tasks) fn restated(&self) -> Option<Restatement> {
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
            return Some(Restatement { text: format!("{order} {thing}{after}"), is_faithful: true });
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
            return Some(Restatement { text: format!("{order} {things} from {topic}{after}"), is_faithful: false });
        }
        let is_faithful = remark & !self.fillers() & !self.saying("unwanted") == 0;
        Some(Restatement { text: format!("{order} {topic}{after}"), is_faithful })
    }

    /// Where the pronoun stands, if an order for "it" or "them" starts here.
    fn pronoun_after(&self, start: usize) -> Option<usize> {
        let (count, little) = (self.words.len(), self.saying("so") | self.saying("opener"));
        let verb = (start..count).find(|&at| !holds(little, at))?;
        let at = (verb + 1..count.min(verb + 1 + ORDER_REACH)).find(|&at| holds(self.saying("pronoun"), at))?;
        let is_object = ["it", "them"].contains(&&*self.words[at].lower) || self.is_clause_end(at + 1) || {
            holds(self.saying("towards"), at + 1)
        };
        let is_order = self.may_be_value(verb)
            && matches!(self.class(verb), Class::Verb | Class::Known | Class::Unknown | Class::Place)
            && mask(verb + 1..at) & !self.saying("particle") == 0;
        (is_object && is_order).then_some(at)
    }

    pub(in crate::planner::tasks) fn text_from(&self, start: usize) -> &str {
        self.between(start..self.words.len())
    }

    /// The text of these words, with their quotation marks and without the punctuation around them.
    fn between(&self, words: Range<usize>) -> &str {
        let start = words.start.checked_sub(1).map_or(0, |before| self.words[before].bytes.end);
        let end = self.words.get(words.end).map_or(self.text.len(), |next| next.bytes.start);
        let text = self.text.get(start..end).unwrap_or_default();
        let text = text.split_once(' ').filter(|_| start > 0).map_or(text, |(_, rest)| rest);
        text.trim().trim_end_matches([',', ';', ':', '.', '!', '-', '—', ' '])
    }
}
