//! The words by which a request names an argument, and how closely they bind a value.

use std::ops::Range;

use super::english::Class;
use super::lexicon::{Lexicon, Match};
use super::request::{Pause, Request};
use super::weights;
use crate::manifest::Argument;

/// Beyond this many tokens a cue says nothing about a value.
const REACH: usize = 14;

/// A cue, where it stands in the request.
#[derive(Clone, Debug)]
pub(super) struct Cue {
    pub(super) found: Match,
    pub(super) slot: Slot,
    /// Made of stop words only, like the "of" in "a map of t2m".
    is_little: bool,
    /// Its word also asks for the command, like the "plot" in "plot t2m", and so says less about what stands beside it.
    pub(super) is_borrowed: bool,
}

/// Where a cue's `_` puts the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Anywhere,
    Next,
    Previous,
}

/// What cues say for one value.
#[derive(Clone, Debug, Default)]
pub(super) struct Support {
    /// From cues that may serve two values at once, like the "against" between two columns.
    pub(super) shared: f32,
    pub(super) claims: Vec<(usize, f32)>,
}

/// Finds the argument's cues, its name in words, and its spellings typed as they are.
pub(super) fn find(argument: &Argument, request: &Request<'_>, lexicon: &Lexicon<'_>) -> Vec<Cue> {
    let name = argument.name.trim_start_matches('-');
    // An overlay that gives cues has chosen them with care; a name such as `--end` may be a poor one.
    let named = Some(name).filter(|name| name.len() > 1 && (argument.cues.is_empty() || name.contains('-')));
    let mut cues = Vec::new();
    for phrase in argument.cues.iter().map(String::as_str).chain(named) {
        let slot = match () {
            () if phrase.ends_with(" _") => Slot::Next,
            () if phrase.starts_with("_ ") => Slot::Previous,
            () => Slot::Anywhere,
        };
        for found in lexicon.find(phrase) {
            let is_little = found.tokens.iter().all(|&(token, _)| request.tokens[token].is_stop);
            cues.push(Cue { found, slot, is_little, is_borrowed: false });
        }
    }
    let typed =
        request.tokens.iter().enumerate().filter(|(_, token)| argument.is_option() && argument.answers_to(&token.text));
    cues.extend(typed.map(|(token, _)| Cue {
        found: Match { tokens: vec![(token, 0)], strength: 2.0 },
        slot: Slot::Anywhere,
        is_little: false,
        is_borrowed: false,
    }));
    cues
}

impl Cue {
    /// Shares `amount`, and a little more for a longer cue, among the cue's tokens.
    pub(super) fn claims(&self, amount: f32) -> Vec<(usize, f32)> {
        let mut tokens: Vec<_> = self.found.tokens.iter().map(|found| found.0).collect();
        let total = (amount + weights::LONGER_CUE * (tokens.len() - 1) as f32) * self.found.strength;
        tokens.dedup();
        tokens.iter().map(|&token| (token, total / tokens.len() as f32)).collect()
    }

    /// How much the cue says for the value in `tokens`. A value that could be any word must stand right beside it.
    fn binding(&self, tokens: &Range<usize>, must_adjoin: bool, request: &Request<'_>) -> Option<f32> {
        let is_before = self.found.last() < tokens.start;
        if self.found.tokens.iter().any(|found| tokens.contains(&found.0)) {
            return None;
        } else if !is_before && self.found.first() < tokens.start {
            // "with 15 levels", "as user bob": the value stands inside its cue.
            return (self.slot == Slot::Anywhere).then_some(weights::CUE_BEFORE);
        }
        let between = if is_before { self.found.last() + 1..tokens.start } else { tokens.end..self.found.first() };
        if between.len() > REACH {
            return None;
        }
        let pause = request.pause_between(between.start - 1, between.end);
        let is_skipped = |at: &usize| {
            request.tokens[*at].is(Class::Filler) && (is_before || self.slot == Slot::Anywhere && !must_adjoin)
        };
        let in_the_way = between.clone().filter(|at| !is_skipped(at));
        let distance: f32 = in_the_way
            .map(|at| {
                if request.is_value[at] {
                    2.5
                } else if request.tokens[at].is_stop {
                    0.5
                } else {
                    1.0
                }
            })
            .sum();
        match self.slot {
            Slot::Anywhere if must_adjoin && (distance > 0.5 || pause > Pause::Label) => None,
            Slot::Anywhere => {
                let (start, slope) = if is_before { (weights::CUE_BEFORE, 0.4) } else { (weights::CUE_AFTER, 0.55) };
                let interruption =
                    [0.0, 0.0, 0.7, 1.0][pause as usize] + if !is_before && pause == Pause::Label { 0.7 } else { 0.0 };
                Some((start - slope * distance - interruption).max(0.2))
            }
            slot if (slot == Slot::Next) != is_before || distance > 0.0 || pause > Pause::Label => None,
            _ if self.is_little => Some(weights::LITTLE_WORD_CUE),
            _ => Some(if self.is_borrowed { weights::BORROWED_CUE } else { weights::SLOT_CUE }),
        }
    }
}

/// The best of `cues` for the value in `tokens`, with half of the best on its other side.
pub(super) fn support(cues: &[Cue], tokens: &Range<usize>, must_adjoin: bool, request: &Request<'_>) -> Support {
    let total = |claims: &[(usize, f32)]| claims.iter().map(|claim| claim.1).sum::<f32>();
    let best = |is_before: bool| {
        let side = cues.iter().filter(|cue| (cue.found.first() < tokens.start) == is_before);
        let scored = side.filter_map(|cue| Some((cue, cue.claims(cue.binding(tokens, must_adjoin, request)?))));
        scored.max_by(|a, b| total(&a.1).total_cmp(&total(&b.1)))
    };
    let mut sides: Vec<_> = [best(true), best(false)].into_iter().flatten().collect();
    sides.sort_by(|a, b| total(&b.1).total_cmp(&total(&a.1)));
    let mut support = Support::default();
    for ((cue, claims), share) in sides.into_iter().zip([1.0, 0.5]) {
        if cue.slot == Slot::Anywhere {
            support.claims.extend(
                claims
                    .iter()
                    .filter(|_| share == 1.0 || total(&claims) > 2.0)
                    .map(|&(token, amount)| (token, amount * share)),
            );
        } else {
            support.shared += total(&claims) * share;
            // The id in "tell 7f3a to" is another argument's value.
            let words = claims.iter().filter(|claim| request.tokens[claim.0].form.is_none());
            support.claims.extend(words.map(|claim| (claim.0, 0.0)));
        }
    }
    support
}
