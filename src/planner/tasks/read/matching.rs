//! Where a pattern fits a request.

use std::rc::Rc;

use super::{Mask, Mention, Pause, Request, holds, mask};
use crate::planner::tasks::book::{Element, Pattern, Slot};

/// How many little words may stand between two neighbours of a pattern.
const GLUE_LIMIT: usize = 4;
/// Bounds the work that a pattern of many slots or gaps can make.
const MATCH_LIMIT: usize = 48;

#[derive(Clone, Debug, Default)]
pub(in crate::planner::tasks) struct Match {
    /// The words that it accounts for.
    pub(in crate::planner::tasks) mask: Mask,
    /// Those that it needs and leaves to others.
    pub(in crate::planner::tasks) peeked: Mask,
    pub(in crate::planner::tasks) end: usize,
    /// How many words interrupt it.
    pub(in crate::planner::tasks) strays: usize,
    pub(in crate::planner::tasks) bindings: Vec<Binding>,
}

#[derive(Clone, Debug)]
pub(in crate::planner::tasks) struct Binding {
    pub(in crate::planner::tasks) slot: Slot,
    pub(in crate::planner::tasks) mentions: Vec<Rc<Mention>>,
    /// The list is joined by "or".
    pub(in crate::planner::tasks) is_choice: bool,
}

impl Match {
    fn joined(&self, next: &Self) -> Self {
        Self {
            mask: self.mask | next.mask,
            peeked: self.peeked | next.peeked,
            end: next.end,
            strays: self.strays + next.strays,
            bindings: [&self.bindings[..], &next.bindings].concat(),
        }
    }

    fn word(at: usize) -> Self {
        Self { mask: 1 << at, end: at + 1, ..Self::default() }
    }

    fn empty(end: usize) -> Self {
        Self { end, ..Self::default() }
    }
}

impl Request<'_> {
    /// Up to `slack` words that are no glue may stand between the pattern's elements.
    pub(in crate::planner::tasks) fn matches(&self, pattern: &Pattern, slack: usize) -> Vec<Match> {
        if !self.heard.allows(&pattern.cue) {
            return Vec::new();
        }
        let mut whole = vec![Match::default()];
        for run in &pattern.runs {
            let mut found: Vec<_> = (0..self.words.len()).flat_map(|at| self.loose_run_at(run, at, slack)).collect();
            found.sort_by_key(|it| it.strays);
            let beside = |before: &Match| {
                let apart = found.iter().filter(|next| next.mask & before.mask == 0);
                apart.map(|next| before.joined(next)).collect::<Vec<_>>()
            };
            whole = whole.iter().flat_map(beside).take(MATCH_LIMIT).collect();
            if whole.is_empty() {
                break;
            }
        }
        whole
    }

    /// Every word that is a part of the phrase called `name`.
    pub(in crate::planner::tasks) fn saying(&self, name: &str) -> Mask {
        self.sayings.get(name, || {
            let Some(phrase) = self.recipes.phrase(name) else { return 0 };
            let words_at = |at| self.phrase_at(phrase, at).iter().fold(0, |all, it| all | it.mask);
            (0..self.words.len()).map(words_at).fold(0, |a, b| a | b)
        })
    }

    /// Where the longest wording of the phrase ends, if one starts at `at`.
    pub(in crate::planner::tasks) fn phrase_end(&self, name: &str, at: usize) -> Option<usize> {
        self.phrase_at(self.recipes.phrase(name)?, at).iter().map(|it| it.end).max()
    }

    pub(super) fn run_at(&self, run: &[Element], at: usize) -> Vec<Match> {
        self.loose_run_at(run, at, 0)
    }

    fn loose_run_at(&self, run: &[Element], at: usize, slack: usize) -> Vec<Match> {
        let Some((first, rest)) = run.split_first() else { return Vec::new() };
        let mut partial = self.element_at(first, at);
        for element in rest {
            if partial.is_empty() {
                break;
            }
            let mut longer = Vec::new();
            for before in &partial {
                self.extend(before, element, slack, &mut longer);
            }
            longer.sort_by_key(|it| it.strays);
            longer.truncate(MATCH_LIMIT);
            partial = longer;
        }
        partial
    }

    fn extend(&self, before: &Match, element: &Element, slack: usize, found: &mut Vec<Match>) {
        let (element, is_optional) = match element {
            Element::Optional(inner) => (&**inner, true),
            other => (other, false),
        };
        if is_optional {
            found.push(before.clone());
        }
        let has_begun = before.mask | before.peeked != 0;
        let is_mark = matches!(element, Element::End | Element::Gap);
        let is_rigid = is_optional || is_mark || matches!(element, Element::Peek(_));
        let mut strays = 0;
        for at in before.end..=(before.end + GLUE_LIMIT + slack).min(self.words.len()) {
            if has_begun && !is_mark && at > 0 && self.words[at - 1].pause == Pause::Sentence {
                break;
            }
            found.extend(
                self.element_at(element, at)
                    .iter()
                    .map(|next| Match { strays: before.strays + strays, ..before.joined(next) }),
            );
            strays += usize::from(!holds(self.glue(), at));
            if !has_begun
                || matches!(element, Element::Gap)
                // "delete all but the first line" is not "delete the first line".
                || slack > 0 && self.words.get(at).is_some_and(|_| self.phrase_end("contrast", at).is_some())
                || strays > 0 && (is_rigid || before.strays + strays > slack)
            {
                break;
            }
        }
    }

    pub(in crate::planner::tasks) fn glue(&self) -> Mask {
        if let Some(glue) = self.glue.get() {
            return glue;
        }
        // The phrase's own wordings are matched with none.
        self.glue.set(Some(0));
        self.glue.set(Some(self.saying("glue")));
        self.glue()
    }

    fn element_at(&self, element: &Element, at: usize) -> Vec<Match> {
        let word = self.words.get(at).filter(|word| !word.is_quoted);
        let word_if = |is_it: bool| if is_it { vec![Match::word(at)] } else { Vec::new() };
        let mark_if = |is_it: bool| if is_it { vec![Match::empty(at)] } else { Vec::new() };
        match element {
            Element::Word(base) => word_if(word.is_some_and(|word| word.base == *base)),
            Element::Exact(lower) => word_if(word.is_some_and(|word| word.lower == *lower)),
            Element::Stem(stem) => word_if(word.is_some_and(|word| word.stem == *stem)),
            Element::Phrase(phrase) if !self.heard.allows_phrase(*phrase) => Vec::new(),
            Element::Phrase(phrase) => self.phrase_at(*phrase, at).to_vec(),
            Element::Slot(slot) => self.slot_at(slot, at),
            Element::Any(choices) => choices.iter().flat_map(|run| self.run_at(run, at)).collect(),
            Element::Optional(inner) => [vec![Match::empty(at)], self.element_at(inner, at)].concat(),
            Element::Peek(inner) => {
                let peek = |it: Match| Match { peeked: it.peeked | it.mask, ..Match::empty(it.end) };
                self.element_at(inner, at).into_iter().map(peek).collect()
            }
            Element::Gap => {
                let is_open = |&end: &usize| end == at || self.words[end - 1].pause < Pause::Sentence;
                (at..self.words.len()).take_while(is_open).map(Match::empty).collect()
            }
            Element::Start => mark_if(self.is_clause_start(at)),
            Element::End => mark_if(self.is_clause_end(at)),
        }
    }

    pub(in crate::planner::tasks) fn is_clause_start(&self, at: usize) -> bool {
        if at == 0 || at >= self.words.len() || self.words[at - 1].pause >= Pause::Colon {
            return at < self.words.len();
        }
        let is_after = |phrase| self.phrase_end(phrase, at - 1) == Some(at);
        // In "files that also exist elsewhere", "also" joins nothing.
        let is_adverb =
            || self.words[at - 1].lower == "also" && !holds(self.saying("verb"), at) && !self.is_clause_start(at - 1);
        is_after("joiner") && !is_adverb() || is_after("opener") && self.is_clause_start(at - 1)
    }

    pub(in crate::planner::tasks) fn is_clause_end(&self, at: usize) -> bool {
        at >= self.words.len()
            || at > 0 && self.words[at - 1].pause >= Pause::Comma
            || self.phrase_end("joiner", at).is_some()
            || self.phrase_end("closer", at).is_some_and(|end| self.is_clause_end(end))
    }

    fn phrase_at(&self, phrase: usize, at: usize) -> Rc<[Match]> {
        if !self.heard.allows_phrase(phrase) {
            return Rc::default();
        } else if let Some(known) = self.phrases.borrow().get(&(phrase, at)) {
            return Rc::clone(known);
        }
        // A user's wording of a phrase that matching itself consults would otherwise never end.
        self.phrases.borrow_mut().insert((phrase, at), Rc::new([]));
        let wordings = self.recipes.phrases[phrase].wordings.iter();
        let found: Rc<[Match]> = wordings.flat_map(|run| self.run_at(run, at)).collect();
        self.phrases.borrow_mut().insert((phrase, at), Rc::clone(&found));
        found
    }

    fn slot_at(&self, slot: &Slot, at: usize) -> Vec<Match> {
        if at >= self.words.len() {
            return Vec::new();
        }
        let mentions = self.mentions(&slot.kind);
        let single = |mention: &Rc<Mention>| Match {
            mask: mask(mention.words.clone()) | mention.extra,
            peeked: 0,
            strays: 0,
            end: mention.words.end,
            bindings: vec![Binding { slot: slot.clone(), mentions: vec![Rc::clone(mention)], is_choice: false }],
        };
        let mut found: Vec<_> = mentions.iter().filter(|it| it.words.start == at).map(single).collect();
        let mut grown = 0;
        while slot.is_list && grown < found.len() && found.len() < MATCH_LIMIT {
            let list = found[grown].clone();
            for (start, joint) in self.next_in_list(&list) {
                for mention in mentions.iter().filter(|it| it.words.start == start) {
                    let mut longer = list.clone();
                    longer.mask |= joint | mask(mention.words.clone());
                    longer.end = mention.words.end;
                    longer.bindings[0].mentions.push(Rc::clone(mention));
                    longer.bindings[0].is_choice |= joint & self.saying("or") != 0;
                    found.push(longer);
                }
            }
            grown += 1;
        }
        found
    }

    /// Where a list's next item may start, with the conjunction before it.
    fn next_in_list(&self, list: &Match) -> Vec<(usize, Mask)> {
        let (last, binding) = (&self.words[list.end - 1], &list.bindings[0]);
        let conjunction = self.phrase_end("and", list.end).or_else(|| self.phrase_end("or", list.end));
        let conjunction = self.phrase_end("sequel", list.end).filter(|_| binding.slot.kind == "column").or(conjunction);
        // Words in a row are a phrase; only names of files make a list with nothing between them.
        let may_abut =
            ["path", "file", "folder", "name", "glob", "extension", "column", "rights"].contains(&&*binding.slot.kind);
        if last.pause == Pause::Sentence || conjunction.is_none() && last.pause != Pause::Comma && !may_abut {
            return Vec::new();
        }
        let start = conjunction.unwrap_or(list.end);
        let is_parted = conjunction.is_some() || last.pause == Pause::Comma;
        let articles = (start..start + 2).take_while(|&at| is_parted && holds(self.glue(), at)).count();
        (start..=start + articles).map(|at| (at, mask(list.end..start))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Workspace;
    use crate::planner::tasks::book::{Heard, Recipes};
    use crate::planner::tasks::look::Look;

    #[test]
    fn cues_rule_out_most_recipes_and_no_pattern_that_fits() {
        let (recipes, folder) = (Recipes::shipped(), tempfile::tempdir().unwrap());
        let workspace = Workspace::new(folder.path());
        let look = Look::at(&workspace);
        for (_, text) in recipes.examples().step_by(12) {
            let cued = Request::read(text, recipes, &look).unwrap();
            let plain = Request { heard: Heard::everything(), ..Request::read(text, recipes, &look).unwrap() };
            let fits = |request: &Request<'_>| -> Vec<Mask> {
                let patterns = request.recipes.all.cued(&request.heard).flat_map(|recipe| &recipe.says);
                patterns.flat_map(|pattern| request.matches(pattern, 1)).map(|found| found.mask).collect()
            };
            assert_eq!(fits(&cued), fits(&plain), "{text}");
            assert!(2 * recipes.all.cued(&cued.heard).count() < recipes.all.iter().count(), "{text}");
        }
    }
}
