//! How a task's tests combine: which must all hold, which are alternatives, and which are excepted together.

use super::Composer;
use super::criteria::Test;
use super::fill::Filler;
use crate::planner::tasks::read::{Mask, Pause, Request, holds, mask};
use crate::planner::tasks::uses::Use;

/// The group of the tests that say what type of file is meant.
const TYPE: &str = "type";
const REGULAR: [&str; 2] = ["-type", "f"];

/// What must all hold.
#[derive(Default)]
pub(super) struct Conditions {
    pub(super) choices: Vec<Choice>,
    /// The words "or" that joined alternatives.
    pub(super) joints: Mask,
    pub(super) min_depth: Option<usize>,
    pub(super) max_depth: Option<usize>,
}

/// Tests that "or" or their group make alternatives of.
pub(super) struct Choice {
    pub(super) test: Test,
    group: Option<String>,
    start: usize,
    end: usize,
    /// It follows "except", and so does whatever comes right after it.
    is_exception: bool,
}

impl Composer<'_, '_> {
    /// Nothing, if the tests cannot stand together.
    pub(super) fn conditions(&self) -> Option<Conditions> {
        let mut conditions = Conditions::default();
        for used in self.tests() {
            if used.recipe.runs.is_empty() {
                // "same but recursive" takes back an earlier "directly in".
                if used.recipe.traits.group.as_deref() == Some("deep")
                    && used.bindings().next().is_none()
                    && conditions.max_depth == Some(1)
                    && self.request.words[..used.extent().start].last().is_some_and(|it| it.pause >= Pause::Comma)
                {
                    (conditions.min_depth, conditions.max_depth) = (None, None);
                }
                if self.is_idle(used) {
                    return None;
                }
                continue;
            }
            let filler = Filler::new(self, used);
            let run = filler.run()?;
            let is_negated = used.is_negated() && !run.conditions.iter().any(|it| it.name == "negated");
            let mut test = Test { alternatives: filler.alternatives(&run.template)?, is_negated };
            conditions.take_depths(&mut test)?;
            if !test.alternatives[0].is_empty() {
                let is_exception = is_negated && used.pieces[0].negation & self.request.saying("except") != 0;
                let (group, extent) = (used.recipe.traits.group.clone(), used.extent());
                let choice = Choice { test, group, start: extent.start, end: extent.end, is_exception };
                conditions.add(choice, used.is_negated(), self.request)?;
            }
        }
        Some(conditions)
    }

    /// A test such as "in any case" only changes how other recipes run, and none of those is in the task.
    fn is_idle(&self, used: &Use<'_>) -> bool {
        let asks_for_it = |other: &Use<'_>| {
            let mut conditions = other.recipe.runs.iter().flat_map(|run| &run.conditions);
            conditions.any(|it| it.name == "with" && it.fact.as_ref() == Some(&used.recipe.name))
        };
        used.recipe.traits.group.is_none()
            && used.bindings().next().is_none()
            && !self.task.uses.iter().any(|other| asks_for_it(other))
    }
}

impl Conditions {
    /// A depth limits the whole search, so it is no test, and cannot be denied.
    fn take_depths(&mut self, test: &mut Test) -> Option<()> {
        let words = &mut test.alternatives[0];
        while let [option, depth, ..] = &words[..]
            && let "-mindepth" | "-maxdepth" = &**option
        {
            let depth = depth.parse().ok().filter(|_| !test.is_negated);
            match &**option {
                "-mindepth" => self.min_depth = depth.max(self.min_depth),
                _ => self.max_depth = depth.or(self.max_depth),
            }
            words.drain(..2);
        }
        let is_possible = self.min_depth.zip(self.max_depth).is_none_or(|(least, most)| least <= most);
        (is_possible && (!words.is_empty() || !test.is_negated)).then_some(())
    }

    fn add(&mut self, next: Choice, is_denied: bool, request: &Request<'_>) -> Option<()> {
        let between = |earlier: &Choice| mask(earlier.end.min(next.start)..next.start);
        let is_paused = |earlier: &Choice| request.words[earlier.end - 1].pause >= Pause::Comma;
        let is_type = |choice: &Choice| choice.group.as_deref() == Some(TYPE);
        // "except the .gz files and the empty ones"
        let is_listed = |earlier: &Choice| {
            between(earlier) & request.saying("and") != 0
                && between(earlier) & !(request.glue() | request.saying("and") | request.saying("thing")) == 0
                && holds(request.saying("thing"), next.end)
        };
        let has_other_type = self.choices.iter().any(|it| is_type(it) && !it.test.is_only(&REGULAR));
        let last = self.choices.iter_mut().rev().find(|it| !is_type(it) || is_type(&next));
        if let Some(last) = last.filter(|_| !is_denied) {
            let is_next = between(last) & !(request.glue() | request.saying("between")) == 0 && !is_paused(last);
            let or = between(last) & request.saying("or");
            if last.is_exception && is_next {
                last.narrow(next, has_other_type);
                return Some(());
            } else if last.is_exception && is_listed(last) || or != 0 && is_type(last) == is_type(&next) {
                self.joints |= or;
                last.widen(next);
                return Some(());
            }
        }
        let last_start = self.choices.iter().filter(|it| !is_type(it) && !it.test.is_negated).map(|it| it.start).max();
        let is_kin = |it: &&mut Choice| it.group.is_some() && it.group == next.group && !it.test.is_negated;
        let Some(kin) = self.choices.iter_mut().rev().find(is_kin).filter(|_| !next.test.is_negated) else {
            self.choices.push(next);
            return Some(());
        };
        let conjunctions = between(kin) & (request.saying("and") | request.saying("or"));
        // In "the PDFs older than a month and the MP3s", the age is for the PDFs alone.
        if conjunctions != 0 && !is_type(kin) && last_start > Some(kin.start) {
            return None;
        }
        if conjunctions != 0 || is_paused(kin) || kin.includes(&next) {
            self.joints |= conjunctions;
            kin.widen(next);
        } else if !is_type(kin) {
            // "the PDF files named report*" are both.
            self.choices.push(next);
        } else if kin.end == next.start && next.test.is_only(&REGULAR) {
            // In "socket files", the noun adds nothing.
            kin.end = next.end;
        } else if kin.test.is_only(&REGULAR) && between(kin) & !request.glue() == 0 {
            // "files that are links"
            *kin = next;
        } else {
            return None;
        }
        Some(())
    }
}

impl Choice {
    fn includes(&self, other: &Self) -> bool {
        other.test.alternatives.iter().all(|it| self.test.alternatives.contains(it))
    }

    fn widen(&mut self, other: Self) {
        for alternative in other.test.alternatives {
            if !self.test.alternatives.contains(&alternative) {
                self.test.alternatives.push(alternative);
            }
        }
        self.end = other.end;
    }

    /// "except the empty .log files" spares those that are both. "files" adds something only beside another type.
    fn narrow(&mut self, other: Self, has_other_type: bool) {
        if has_other_type || !other.test.is_only(&REGULAR) {
            let both = |own: &Vec<String>| other.test.alternatives.iter().map(|it| [&own[..], it].concat()).collect();
            self.test.alternatives = self.test.alternatives.iter().flat_map::<Vec<_>, _>(both).collect();
        }
        self.end = other.end;
    }
}
