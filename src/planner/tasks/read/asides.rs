//! The parts of a request that ask for nothing: reasons, small talk, and promises that the rest is to stay.
//!
//! Invariant: a remark that says to keep something in particular is a caveat, and no aside.

use std::ops::Range;

use super::{Class, Mask, Pause, Request, holds, mask, positions};

/// A remark has a subject and a verb, so at least this many words.
const SHORTEST_REMARK: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Asides {
    pub(super) all: Mask,
    /// "…, the others stay", which a plan honours by doing no more than it was told.
    pub(super) reassurances: Mask,
    /// "…, I still need the signed ones"
    pub(super) caveats: Mask,
}

impl Request<'_> {
    pub(super) fn find_asides(&self, classes: &[Class]) -> Asides {
        let (count, parts) = (self.words.len(), self.parts());
        let reassurances = (1..count).map(|at| self.reassurance_from(at, classes)).fold(0, |a, b| a | b);
        let tells = |part: &&Range<usize>| part.end <= self.lead_in() || self.tells(part, classes);
        let told = parts.iter().filter(tells).fold(0, |all, part| all | mask(part.clone()));
        // A request that only tells, as in "the 3 largest files", is no small talk.
        let is_all = mask(0..count) & !told & !reassurances & !self.saying("filler") == 0;
        let gives_reason = |&at: &usize| self.phrase_end("reason", at).is_some() || self.opens_purpose(at, classes);
        let reasons = (0..count).filter(gives_reason).map(|at| self.until(at, Pause::Comma));
        let in_parentheses = (0..count).filter(|&at| self.words[at].is_in_parentheses).map(|at| 1 << at);
        let remarks = reasons.chain(in_parentheses).fold(if is_all { 0 } else { told }, |a, b| a | b);
        // A part with no order in it is a caveat too, though nothing else shows that it is a remark: "feb matters".
        let gives_no_order = |part: &Range<usize>| {
            parts.len() > 1
                && self.phrase_end("wanting", part.start).is_none()
                && !classes[part.clone()].contains(&Class::Verb)
        };
        let remark_in =
            |part: &Range<usize>| mask(part.clone()) & if gives_no_order(part) { Mask::MAX } else { remarks };
        let of_parts = parts.iter().map(|part| remark_in(part) & !reassurances);
        let caveats = of_parts.filter(|&remark| self.is_caveat(remark)).fold(0, |a, b| a | b);
        Asides { all: remarks & !caveats | reassurances, reassurances, caveats }
    }

    /// Whether the remark says that some file, or some of the files, are still wanted.
    fn is_caveat(&self, remark: Mask) -> bool {
        let says = |phrase| remark & self.saying(phrase) != 0;
        let names = |kind| self.mentions(kind).iter().any(|it| holds(remark, it.words.start));
        let names_some = says("some") || ["path", "fragment", "extension", "month"].into_iter().any(names);
        says("sparing") && names_some && !says("dismissal") && !says("unwanted")
    }

    /// What stands between commas and stronger marks. A lead-in is a part too.
    fn parts(&self) -> Vec<Range<usize>> {
        let positions: Vec<_> = (0..self.words.len()).collect();
        let lead_in = self.lead_in();
        let parts = positions.chunk_by(|&before, &next| self.words[before].pause < Pause::Comma && next != lead_in);
        parts.map(|part| part[0]..part[part.len() - 1] + 1).collect()
    }

    /// How many words stand before the "so" of "the inbox is a mess, so sort it by date".
    fn lead_in(&self) -> usize {
        let leads_to_order = |&at: &usize| {
            let order = (at + 1..self.words.len()).find(|&next| !holds(self.saying("opener"), next));
            holds(self.saying("so"), at) && order.is_some_and(|order| holds(self.saying("verb"), order))
        };
        let is_order = |at: usize| holds(self.saying("verb"), at) && self.is_clause_start(at);
        let so = (SHORTEST_REMARK..self.words.len()).find(leads_to_order);
        so.filter(|&so| !(0..so).any(is_order)).unwrap_or(0)
    }

    /// Whether the part is a statement, and neither an order, a wish nor a question.
    fn tells(&self, part: &Range<usize>, classes: &[Class]) -> bool {
        let start = part.start;
        if self.phrase_end("wanting", start).is_some() {
            return false;
        }
        let has_subject = holds(self.saying("article"), start)
            || matches!(classes[start], Class::Unknown)
            || classes[start] == Class::Value && self.words[start].lower.chars().all(char::is_alphabetic);
        let is_verb = |at: usize| {
            let word = &self.words[at];
            let is_third_person = word.lower != word.base && word.lower.ends_with('s') && !word.is_known;
            holds(self.saying("predicate"), at)
                || is_third_person && !holds(self.saying("article"), at - 1) && classes[at] == Class::Unknown
        };
        let verb = (start + 1..part.end).find(|&at| is_verb(at));
        let is_statement = has_subject
            && part.len() >= SHORTEST_REMARK
            && verb.is_some_and(|verb| mask(start..verb) & self.saying("relative") == 0)
            && part.clone().all(|at| classes[at] != Class::Number && !self.is_path(at));
        is_statement || self.phrase_end("telling", start).is_some()
    }

    /// "…so reception can scan them again"
    fn opens_purpose(&self, at: usize, classes: &[Class]) -> bool {
        at > 0 && holds(self.saying("so"), at) && classes.get(at + 1).is_some_and(|next| matches!(next, Class::Unknown))
    }

    /// The clause that starts here, if it names nothing and says that what the request does not speak of is to stay.
    fn reassurance_from(&self, start: usize, classes: &[Class]) -> Mask {
        let Some(end) = self.phrase_end("reassurance", start).filter(|_| self.is_clause_start(start)) else { return 0 };
        let words = self.until(start, Pause::Comma);
        // "other people's files stay" and "keep the others that are signed" are restrictions.
        let singles_out = |at: usize| {
            matches!(classes[at], Class::Value | Class::Number)
                || self.is_owner(at)
                || holds(self.saying("relative") | self.saying("somebody"), at) && !self.is_clause_end(at + 2)
                || at >= end && classes[at] == Class::Verb && self.is_clause_start(at)
        };
        if holds(words, end - 1) && !positions(words).any(singles_out) { words } else { 0 }
    }

    fn is_path(&self, at: usize) -> bool {
        self.mentions("path").iter().any(|path| path.words.contains(&at) && !path.quality.contains("word"))
    }
}
