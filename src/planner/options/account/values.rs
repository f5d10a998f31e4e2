//! The values that a plan leaves out, or uses in a way that the request does not bear.

use std::ops::Range;

use super::Account;
use crate::manifest::Role;
use crate::planner::options::english::{Class, Dimension};
use crate::planner::options::offers::Offer;
use crate::planner::options::request::{Mention, Token, Value};
use crate::planner::options::{Scene, form};

impl Account<'_, '_> {
    pub(super) fn unused_values(&self) -> impl Iterator<Item = Range<usize>> {
        let is_honoured = |at: usize| self.is_left_alone(at);
        unused_values(self.scene, |at| self.is_used[at]).into_iter().filter(move |part| !is_honoured(part.start))
    }

    /// A file that must not be touched is accounted for by a plan that cannot reach it.
    pub(super) fn is_left_alone(&self, at: usize) -> bool {
        let request = self.scene.request;
        let token = &request.tokens[at];
        let is_place =
            |mention: &Mention| mention.tokens.start == at && matches!(mention.value, Value::Path(_) | Value::Url);
        let may_reach = |offer: &Offer<'_>| {
            let is_wide = |value: &String| {
                value.contains(['*', '?']) || value.ends_with('/') || self.scene.workspace.resolve(value).is_dir()
            };
            offer.argument.role() != Some(Role::Output) && offer.values.iter().any(is_wide)
        };
        let names_its_files =
            self.chain.offers().any(|offer| !offer.tokens.is_empty() && offer.argument.kind().is_place());
        (token.is_forbidden || token.is_spared && self.chain.calls.iter().any(|call| call.destroys()))
            && request.mentions.iter().any(is_place)
            && names_its_files
            && !self.chain.offers().any(may_reach)
    }

    /// The files that a step would destroy though they are named for some other reason: "because b.txt replaces it",
    /// "a.txt in backup", "the copy of a.txt". What an order is about stands in one list.
    pub(super) fn bystanders(&self) -> Vec<Range<usize>> {
        let (request, mut found) = (self.scene.request, Vec::new());
        let tokens = &request.tokens;
        let is_in_list = |token: &Token| {
            token.is(Class::Joiner)
                || token.is(Class::Filler)
                || token.is(Class::FileNoun)
                || token.is(Class::FolderNoun)
        };
        for call in self.chain.calls.iter().filter(|call| call.destroys()) {
            let is_file = |offer: &&Offer<'_>| {
                !offer.argument.is_option()
                    && !offer.tokens.is_empty()
                    && offer.values.iter().any(|value| self.scene.workspace.has(value))
            };
            let mut files: Vec<_> = call.offers.iter().filter(is_file).collect();
            files.sort_by_key(|offer| offer.tokens.start);
            for (index, file) in files.iter().enumerate() {
                let Range { start, end } = file.tokens;
                let is_owner =
                    matches!(&tokens[..start], [.., noun, of] if noun.is(Class::Derived) && of.says(&["of"]));
                let before = files[..index].last().filter(|before| before.is_for(file.argument));
                let opens_remark = request.word_after(end).is_some_and(|next| tokens[next].is(Class::Question));
                let is_choice = tokens[start..end].iter().any(|token| token.says(&["or"]));
                let is_apart = is_choice
                    || opens_remark && (before.is_some() || file.values.len() > 1)
                    || before.is_some_and(|before| !tokens[before.tokens.end..start].iter().all(is_in_list));
                let is_spared = tokens[start..end].iter().any(|token| token.is_spared);
                // "remove the typos from notes.md"
                let holds_the_object = call.loses_a_file(self.scene)
                    && file.values.iter().all(|path| self.scene.workspace.resolve(path).is_file())
                    && file.argument.role() != Some(Role::Output)
                    && request.word_before(start).is_some_and(|at| tokens[at].says(&["from", "in", "of"]))
                    && call.ranked.command.path.is_empty();
                found.extend((is_owner || is_apart || is_spared || holds_the_object).then_some(start..end));
            }
            let says_where = |&at: &usize| {
                self.scene.workspace.has(&tokens[at].text)
                    && request.word_before(at).is_some_and(|before| tokens[before].is(Class::Preposition))
            };
            found.extend(self.loose_words().filter(says_where).map(|at| at..at + 1));
        }
        found
    }

    /// The amounts whose number went to an argument that may measure in another unit.
    pub(super) fn lost_units(&self) -> impl Iterator<Item = Range<usize>> {
        let request = self.scene.request;
        self.chain.offers().filter_map(|offer| {
            let is_number =
                |mention: &&Mention| mention.tokens == offer.tokens && matches!(mention.value, Value::Number(_));
            let amount = request.unit_of(request.mentions.iter().find(is_number)?)?;
            let Value::Quantity(number, unit) = amount.value else { return None };
            let is_stated = form::in_stated_unit(offer.argument, number, unit).as_ref() == offer.values.first();
            // "2 seconds per frame" is no rate of 2 frames a second.
            let is_inverted = unit.dimension == Dimension::Time
                && request.tokens.get(amount.tokens.end).is_some_and(|next| next.says(&["per", "each"]))
                && offer.argument.cues.iter().any(|cue| cue.ends_with("per second"));
            if is_inverted {
                return Some(amount.tokens.clone());
            }
            let is_kept = is_stated
                || unit.factor == 1.0 && unit.dimension != Dimension::Percent
                || offer.claims(amount.tokens.end - 1) && !offer.is_guess;
            (!is_kept).then(|| amount.tokens.clone())
        })
    }

    /// The files whose format calls for an option that the other options rule out: no packed archive can be added to.
    pub(super) fn misfits(&self) -> impl Iterator<Item = Range<usize>> {
        let unmet = self.chain.calls.iter().flat_map(|call| call.offers.iter().filter(|it| call.fails_format_of(it)));
        unmet.map(|offer| offer.tokens.clone()).filter(|tokens| !tokens.is_empty())
    }
}

/// The plain values that no used token belongs to. A value that is said twice needs to be used once.
pub(in crate::planner::options) fn unused_values(
    scene: &Scene<'_>,
    is_used: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let request = scene.request;
    let is_used_anywhere = |at: usize| {
        (0..request.tokens.len()).any(|other| is_used(other) && request.tokens[other].text == request.tokens[at].text)
    };
    let mut unused: Vec<Range<usize>> = Vec::new();
    for at in (0..request.tokens.len()).filter(|&at| scene.is_plain_value[at] && !is_used_anywhere(at)) {
        let starting = request.mentions.iter().map(|mention| &mention.tokens).filter(|tokens| tokens.start == at);
        let end = starting.filter(|&tokens| !tokens.clone().any(&is_used)).map(|tokens| tokens.end).max();
        if unused.last().is_none_or(|last| last.end <= at) {
            unused.push(at..end.unwrap_or(at + 1));
        }
    }
    unused
}
