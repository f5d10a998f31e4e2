//! The negations, conditions, comparisons and further orders that a plan passes over.

use std::ops::Range;

use super::Account;
use crate::manifest::{Effect, Fate, Kind};
use crate::planner::options::call::Call;
use crate::planner::options::english::Class;
use crate::planner::options::hint;
use crate::planner::options::offers::Offer;
use crate::planner::options::request::{Pause, Request};

/// How many tokens after "if" or "only" belong to it.
const OPERATOR_REACH: usize = 8;

impl Account<'_, '_> {
    /// The clause that starts at this token, if it limits or extends the request and the plan passes over it.
    pub(super) fn unused_operator(&self, at: usize) -> Option<Range<usize>> {
        let request = self.scene.request;
        let token = &request.tokens[at];
        if self.chain.offers().any(|offer| offer.tokens.contains(&at)) {
            return None;
        }
        let clause = at..clause_end(request, at);
        let says_something = |at: usize| !request.tokens[at].is_stop && !request.tokens[at].is(Class::Musing);
        let is_heard = |at: usize| self.is_explained[at] || self.is_left_alone(at);
        // "not older than" negates no single word, and turns the comparison round.
        let turns_comparison = token.is(Class::Negation)
            && request.tokens.get(at + 1).is_some_and(|next| next.is(Class::Comparison) && !next.is_negated);
        let is_unused = if self.wants_kept_what_goes(at) {
            true
        } else if turns_comparison {
            !self.cued.contains(&at)
        } else if token.is(Class::Negation) || token.is(Class::Exception) {
            let end = (at + 1..request.tokens.len()).find(|&later| !request.tokens[later].is_negated);
            let scope = at..end.unwrap_or(request.tokens.len());
            return (!self.honours_negation(&scope)).then_some(scope);
        } else if token.is(Class::Condition) {
            // Taking a word of a condition for an operand does not honour it.
            let is_operand =
                |at: usize| self.chain.offers().any(|offer| !offer.argument.is_option() && offer.tokens.contains(&at));
            let honours = |at: usize| is_heard(at) && (token.says(&["only"]) || !is_operand(at));
            // A switch that shares a word with "if it is empty" tests nothing.
            let is_tested = |offer: &Offer<'_>| {
                offer.claims.iter().any(|claim| claim.is_cue && claim.token == at)
                    || offer.argument.is_option() && !offer.tokens.is_empty() && clause.contains(&offer.tokens.start)
            };
            let is_untested = token.says(&["if", "unless"])
                && !request.word_before(at).is_some_and(|before| request.tokens[before].says(&["even"]))
                && self.chain.calls.iter().any(|call| call.ranked.command.effects.contains(&Effect::Destructive))
                && !self.chain.offers().any(is_tested);
            clause.clone().skip(1).any(says_something) && (is_untested || !clause.clone().any(honours))
        } else if token.is(Class::Comparison) {
            let sets_option =
                |at: usize| self.chain.offers().any(|offer| offer.argument.is_option() && offer.rests_on(at));
            !clause.clone().any(|at| self.is_used[at] && sets_option(at)) && !self.is_explained[at]
        } else if request.is_order(at) && !self.is_explained[at] && !self.is_credited(at) {
            let is_first = !(0..at).any(|earlier| self.is_explained[earlier]);
            let destroys = self.chain.calls.iter().any(|call| call.destroys());
            let loses_a_file = self.chain.calls.iter().any(|call| call.loses_a_file(self.scene));
            token.is(Class::Removal) && !destroys && (!is_first || self.chain.calls[0].ranked.judge.family.has_phrases())
                || !is_first && !clause.clone().any(is_heard)
                // "compare a.txt to b.txt" is no reason to copy one over the other.
                || is_first && loses_a_file && !token.is(Class::Removal)
        } else {
            // "empty" is mostly no order, but in "empty a.txt" it is one, and not to delete.
            at == 0
                && token.is(Class::Action)
                && !token.is(Class::Removal)
                && !self.is_explained[at]
                && !self.is_credited(at)
                && request.tokens.get(1).is_some_and(|next| self.scene.workspace.resolve(&next.text).is_file())
                && self.chain.calls.iter().any(|call| call.destroys() && call.loses_a_file(self.scene))
        };
        is_unused.then_some(clause)
    }

    /// Whether this is an order such as "copy", and the plan takes the file away.
    fn wants_kept_what_goes(&self, at: usize) -> bool {
        let request = self.scene.request;
        let goes = |offer: &Offer<'_>| {
            !offer.tokens.is_empty() && offer.argument.fate >= Some(Fate::Moved) && offer.argument.fate_with.is_empty()
        };
        request.tokens[at].is(Class::Sparing)
            && request.tokens[..at].iter().all(|token| token.is(Class::Courtesy))
            && self.chain.offers().any(goes)
    }

    /// Whether the word is one of an argument's choices, and the plan has another: "to netcdf, not geotiff".
    fn is_choice_not_taken(&self, at: usize) -> bool {
        let word = &self.scene.request.tokens[at].lower;
        let has_another = |offer: &Offer<'_>| {
            offer.argument.choices.contains(word) && !offer.values.is_empty() && !offer.values.contains(word)
        };
        self.chain.offers().any(has_another)
    }

    /// `scope` starts with the negation.
    fn honours_negation(&self, scope: &Range<usize>) -> bool {
        let (request, lexicon) = (self.scene.request, self.scene.lexicon);
        let mut words = (scope.start + 1..scope.end).filter(|&at| !request.tokens[at].is_stop).peekable();
        if words.peek().is_none_or(|&first| request.tokens[first].is(Class::Musing)) {
            return true;
        }
        // "not older than 30" is the opposite of an option that takes the 30, unless a cue has the negation in it.
        let is_reversed = |offer: &Offer<'_>| {
            let is_cued = offer.claims.iter().any(|claim| claim.is_cue && scope.contains(&claim.token));
            let takes_value = !offer.tokens.is_empty() && scope.contains(&offer.tokens.start);
            takes_value && offer.argument.is_option() && !is_cued && !hint::denies(offer.argument)
        };
        if self.chain.offers().any(is_reversed) {
            return false;
        }
        let is_denied_by = |offer: &Offer<'_>| {
            scope.clone().any(|at| offer.claims(at) && (!request.tokens[at].is_stop || at == scope.start))
                || scope.contains(&offer.tokens.start) && !offer.tokens.is_empty() && hint::denies(offer.argument)
        };
        let is_phrase = |at: usize| {
            let names = |call: &Call<'_, '_>| call.ranked.credit(at).is_some_and(|credit| credit.field.names());
            self.chain.calls.iter().any(names)
                && (at == scope.start || self.chain.calls.iter().all(|call| call.ranked.judge.family.has_phrases()))
        };
        if self.chain.offers().any(is_denied_by)
            || words.clone().any(|at| self.cued.contains(&at))
            || scope.clone().any(is_phrase)
        {
            return true;
        }
        if words.clone().any(|at| self.is_used[at]) {
            return false;
        }
        if words.clone().all(|at| self.is_choice_not_taken(at)) {
            return true;
        }
        // "x instead of y" asks for x.
        let is_contrast = ["instead", "rather"]
            .iter()
            .any(|word| request.text[request.tokens[scope.start].bytes.clone()].starts_with(word));
        let before = (0..scope.start).rev().filter(|&at| !request.tokens[at].is_stop).take(2);
        if is_contrast
            && before.into_iter().any(|at| self.is_explained[at])
            && !words.clone().any(|at| request.is_value[at] && !self.is_left_alone(at))
        {
            return true;
        }
        // What is ruled out would have taken a step or a switch that the plan does not have.
        let arguments = self.chain.calls.iter().flat_map(|call| call.ranked.command.arguments());
        let switches = arguments.filter(|argument| !argument.takes_value() && !hint::denies(argument));
        let cues = switches
            .flat_map(|switch| switch.cues.iter().map(String::as_str).chain([switch.name.trim_start_matches('-')]));
        let mut denied = cues.filter(|cue| cue.len() > 1).flat_map(|cue| lexicon.find(&format!("no {cue}")));
        let is_other_step = |at: usize| {
            request.tokens[at].is(Class::Delivery)
                && self.chain.offers().all(|offer| offer.argument.kind() != Kind::Url)
        };
        words.any(|at| self.is_left_alone(at) || is_other_step(at))
            || denied.any(|found| scope.contains(&found.first()))
    }
}

fn clause_end(request: &Request<'_>, start: usize) -> usize {
    let tokens = &request.tokens;
    let limit = tokens.len().min(start + OPERATOR_REACH);
    let is_end =
        |&at: &usize| tokens[at - 1].pause >= Pause::Comma || tokens[at].is(Class::Sequence) || request.is_order(at);
    let end = (start + 1..limit).find(is_end).unwrap_or(limit);
    (start + 1..end).rfind(|&at| !tokens[at].is_stop).map_or(start + 1, |last| last + 1)
}
