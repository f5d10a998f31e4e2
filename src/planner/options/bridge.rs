//! Steps that a request implies without asking for them: a download or a conversion before, an upload after.

use std::collections::HashSet;
use std::ops::Range;

use super::assign::Problem;
use super::call::Call;
use super::chain::{Chain, Solver};
use super::form;
use super::model::Evidence;
use super::offers::Offer;
use super::request::{Mention, Presence, Value};
use crate::manifest::{Argument, Kind, Role, formats};

/// A download and then a conversion is as far as it goes.
const DEPTH_LIMIT: usize = 2;

impl<'s, 'a> Solver<'s, 'a> {
    /// The chain with the implied steps in it, or `None` if the catalog lacks one of them.
    pub(super) fn bridge(&self, chain: Chain<'s, 'a>) -> Option<Chain<'s, 'a>> {
        let mut taken = chain.outputs();
        let mut calls = Vec::new();
        for mut call in chain.calls {
            let mut after = Vec::new();
            while let Some(index) = call.offers.iter().position(|offer| offer.needs_bridge) {
                call.offers[index].needs_bridge = false;
                if call.offers[index].argument.role() == Some(Role::Output) {
                    after.push(self.deliver(&mut call, index, &mut taken)?);
                } else {
                    self.supply(&mut call, index, &mut calls, &mut taken)?;
                }
            }
            calls.push(call);
            calls.append(&mut after);
        }
        Some(Chain { calls, evidence: chain.evidence })
    }

    /// Adds steps to `calls` until the value of `call`'s offer at `index` is one that it can read.
    fn supply(
        &self,
        call: &mut Call<'s, 'a>,
        index: usize,
        calls: &mut Vec<Call<'s, 'a>>,
        taken: &mut HashSet<String>,
    ) -> Option<()> {
        let (wanted, first_new) = (call.offers[index].argument, calls.len());
        let mut source = call.offers[index].values.first()?.clone();
        for _ in 0..DEPTH_LIMIT {
            let busy: Vec<_> = calls[first_new..].iter().chain([&*call]).collect();
            // What only fetches is tried first for a URL, so that the file is kept.
            let mut step = self.helper(Role::Input, &source, None, &call.span, &busy)?;
            step.name_outputs(true, taken, self.scene);
            source = step.paths(Role::Output).next()?.1.to_owned();
            taken.insert(source.clone());
            calls.push(step);
            if form::place(wanted, &mention(&source), call.ranked.judge).is_some_and(|fit| !fit.needs_bridge) {
                call.offers[index].values = vec![source];
                // What the format needs, such as the name of a variable, shows only now.
                call.complete(
                    &self
                        .offers_of(call)
                        .iter()
                        .filter(|offer| is_free(offer, &calls[first_new..], &call.span))
                        .collect::<Vec<_>>(),
                    self.scene,
                );
                return Some(());
            }
        }
        None
    }

    /// Makes `call` write a local file, and returns the step that sends it on.
    fn deliver(&self, call: &mut Call<'s, 'a>, index: usize, taken: &mut HashSet<String>) -> Option<Call<'s, 'a>> {
        let destination = call.offers[index].values.pop()?;
        let name = formats::file_name(&destination).to_owned();
        let is_usable =
            formats::extension(&name).is_some() && !self.scene.workspace.has(&name) && !taken.contains(&name);
        call.offers[index].values.extend(is_usable.then_some(name));
        call.name_outputs(true, taken, self.scene);
        let local = call.offers[index].values.first()?.clone();
        taken.insert(local.clone());
        self.helper(Role::Output, &destination, Some(&local), &call.span, &[call])
    }

    /// The best call of a bridging command that has `value` in `role`, and `input` as its input if that is given.
    fn helper(
        &self,
        role: Role,
        value: &str,
        input: Option<&str>,
        span: &Range<usize>,
        busy: &[&Call<'s, 'a>],
    ) -> Option<Call<'s, 'a>> {
        let call_of = |index: usize| {
            let ranked = &self.scene.ranking.commands[index];
            let pin = |role: Role, value: &str| {
                let is_remote = formats::scheme(value).is_some();
                let takes = |argument: &&Argument| {
                    let is_direct = form::place(argument, &mention(value), ranked.judge)
                        .is_some_and(|fit| !fit.needs_bridge && (fit.is_evident || argument.formats.is_empty()));
                    argument.role() == Some(role)
                        && argument.arity().max == 1
                        && ranked.command.is_usual(argument)
                        && is_direct
                        && is_remote == (argument.kind() == Kind::Url)
                };
                ranked
                    .command
                    .arguments()
                    .find(takes)
                    .map(|argument| Offer::new(argument, vec![value.to_owned()], Evidence::default()))
            };
            let fixed = [Some((role, value)), input.map(|input| (Role::Input, input))]
                .into_iter()
                .flatten()
                .map(|(role, value)| pin(role, value))
                .collect::<Option<Vec<_>>>()?;
            let spare: Vec<_> = self
                .offers(index)
                .iter()
                .filter(|offer| is_free(offer, busy.iter().copied(), span) && is_explicit(offer))
                .cloned()
                .collect();
            let call = Problem { offers: &spare, fixed: &fixed, ..self.problem(index, span) }.solve(1).pop()?;
            (role == Role::Output || call.uses().any(|(argument, _)| argument.role() == Some(Role::Output)))
                .then_some(call)
        };
        let bridges =
            (0..self.scene.ranking.commands.len()).filter(|&index| self.scene.ranking.commands[index].command.bridge);
        bridges
            .filter_map(call_of)
            .reduce(|best, next| if next.evidence.score > best.evidence.score { next } else { best })
    }

    pub(super) fn index_of(&self, call: &Call<'_, '_>) -> Option<usize> {
        self.scene.ranking.commands.iter().position(|ranked| std::ptr::eq(ranked.command, call.ranked.command))
    }

    pub(super) fn offers_of(&self, call: &Call<'_, '_>) -> &[Offer<'a>] {
        self.index_of(call).map_or(&[], |index| self.offers(index))
    }
}

fn mention(text: &str) -> Mention {
    let value = if formats::scheme(text).is_some() { Value::Url } else { Value::Path(Presence::File) };
    Mention { tokens: 0..0, text: text.to_owned(), value }
}

/// Whether the offer lies in `span` and uses no token that `calls` use.
fn is_free<'c, 's: 'c, 'a: 's>(
    offer: &Offer<'_>,
    calls: impl IntoIterator<Item = &'c Call<'s, 'a>>,
    span: &Range<usize>,
) -> bool {
    let own: Vec<_> = offer
        .tokens
        .clone()
        .chain(offer.claims.iter().filter(|claim| claim.evidence.score > 0.0).map(|claim| claim.token))
        .collect();
    let uses_own = |other: &Offer<'_>| own.iter().any(|&token| other.rests_on(token));
    !offer.needs_bridge
        && own.iter().all(|token| span.contains(token))
        && !calls.into_iter().flat_map(|call| &call.offers).any(uses_own)
}

/// A step that nobody asked for takes no loose words: they are for the step that was.
fn is_explicit(offer: &Offer<'_>) -> bool {
    offer.tokens.is_empty() && !offer.is_guess || offer.argument.kind() == Kind::File || offer.argument.is_secret()
}
