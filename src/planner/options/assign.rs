//! Choosing, among the offers for one command, the sets that explain the most.

use std::borrow::Cow;
use std::ops::Range;

use super::call::Call;
use super::offers::Offer;
use super::rank::Ranked;
use super::request::{Mention, Presence, Value};
use super::{Scene, form};
use crate::manifest::{Argument, Command, Kind, Role};

const BEAM_WIDTH: usize = 10;
/// Offers come best first, and those beyond this many never win. A set of them is the bits of one number.
const OFFER_LIMIT: usize = u64::BITS as usize;
/// The search leaves out an offer that would make a call this much less likely, in natural logarithms.
const SEARCH_MARGIN: f32 = 3.0;

/// A path or a name that earlier steps, or an earlier turn, have read or written.
#[derive(Clone, Debug)]
pub(super) struct Carried {
    pub(super) path: String,
    /// `Folder`, `File`, or the kind of a name that is no path.
    pub(super) kind: Kind,
    pub(super) origin: Origin,
    /// How many steps have come between.
    pub(super) age: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Origin {
    Written,
    Read,
    EarlierTurn,
}

/// One command to be solved on a part of the request.
#[derive(Clone)]
pub(super) struct Problem<'p, 's, 'a> {
    pub(super) scene: &'s Scene<'a>,
    pub(super) ranked: &'s Ranked<'a>,
    pub(super) offers: &'p [Offer<'a>],
    /// Every call starts from these.
    pub(super) fixed: &'p [Offer<'a>],
    pub(super) span: Range<usize>,
    pub(super) carried: &'p [Carried],
}

/// Some of the usable offers, by their indices.
#[derive(Clone, Copy)]
struct Selection {
    members: u64,
    score: f32,
}

impl Selection {
    fn of<'o, 'a>(self, offers: &[&'o Offer<'a>]) -> impl Iterator<Item = &'o Offer<'a>> + Clone {
        let rest = |&bits: &u64| Some(bits & bits.wrapping_sub(1));
        let sets = std::iter::successors(Some(self.members), rest).take_while(|&bits| bits != 0);
        sets.map(|bits| offers[bits.trailing_zeros() as usize])
    }
}

fn is_repeatable(argument: &Argument) -> bool {
    if argument.is_option() {
        argument.arity().max == 1 && argument.repeatable && !matches!(argument.kind(), Kind::Any | Kind::Name)
    } else {
        argument.arity().max > 1 && !matches!(argument.kind(), Kind::Sentence | Kind::Keywords)
    }
}

fn conflict(one: &Offer<'_>, other: &Offer<'_>, command: &Command) -> bool {
    let takes_claimed =
        |a: &Offer<'_>, b: &Offer<'_>| b.claims.iter().any(|claim| claim.is_cue && a.tokens.contains(&claim.token));
    let shares_value = one.tokens.start < other.tokens.end && other.tokens.start < one.tokens.end;
    let clash = |a: &Argument, b: &Argument| {
        if std::ptr::eq(a, b) {
            return one.tokens.is_empty() || other.tokens.is_empty() || !is_repeatable(a);
        }
        let mut groups = command.exclusive.iter().map(|group| &group.arguments);
        groups.any(|names| [a, b].iter().all(|member| names.iter().any(|name| member.answers_to(name))))
    };
    let is_same_word = || {
        !one.values.is_empty()
            && one.values == other.values
            && one.argument.role == other.argument.role
            && one.values.iter().all(|value| value.parse::<f64>().is_err())
    };
    let clashes = || one.uses().any(|(a, _)| other.uses().any(|(b, _)| clash(a, b)));
    shares_value || takes_claimed(one, other) || takes_claimed(other, one) || is_same_word() || clashes()
}

/// What `offer` adds to `chosen`, which it does not conflict with.
fn addition<'o, 'a: 'o>(offer: &Offer<'_>, chosen: impl Iterator<Item = &'o Offer<'a>> + Clone) -> f32 {
    let held = |token: usize| {
        let claims = chosen.clone().flat_map(|other| &other.claims).filter(|claim| claim.token == token);
        claims.map(|claim| claim.evidence.score).reduce(f32::max)
    };
    let beyond = |token, score: f32| held(token).map_or(score, |held| (score - held).max(0.0));
    let claims = offer.claims.iter().filter(|claim| !chosen.clone().any(|other| other.tokens.contains(&claim.token)));
    let lapsed: f32 = offer.tokens.clone().filter_map(held).sum();
    offer.evidence.score + claims.map(|claim| beyond(claim.token, claim.evidence.score)).sum::<f32>() - lapsed
}

/// What `offer` adds to `chosen`, unless they cannot stand together.
pub(super) fn gain(offer: &Offer<'_>, chosen: &[Offer<'_>], command: &Command) -> Option<f32> {
    (!chosen.iter().any(|other| conflict(offer, other, command))).then(|| addition(offer, chosen.iter()))
}

/// The best sets of offers that can stand together, by a beam search.
fn search(offers: &[&Offer<'_>], command: &Command, wanted: usize) -> Vec<Selection> {
    let mut beam = vec![Selection { members: 0, score: 0.0 }];
    for (index, offer) in offers.iter().enumerate().take_while(|(_, offer)| offer.score() > -SEARCH_MARGIN) {
        let in_use = beam.iter().fold(0, |all, selection| all | selection.members);
        let is_rival = |&other: &usize| in_use & 1 << other != 0 && conflict(offer, offers[other], command);
        let rivals = (0..index).filter(is_rival).fold(0_u64, |all, other| all | 1 << other);
        for at in 0..beam.len() {
            let Selection { members, score } = beam[at];
            if members & rivals == 0 {
                let score = score + addition(offer, beam[at].of(offers));
                beam.push(Selection { members: members | 1 << index, score });
            }
        }
        beam.sort_by(|a, b| b.score.total_cmp(&a.score));
        beam.truncate(BEAM_WIDTH.max(wanted));
    }
    beam
}

impl<'p, 's, 'a> Problem<'p, 's, 'a> {
    /// Up to `limit` calls, best first.
    pub(super) fn solve(&self, limit: usize) -> Vec<Call<'s, 'a>> {
        let is_inside = |offer: &&Offer<'_>| {
            offer.tokens.is_empty() || self.span.contains(&offer.tokens.start) && offer.tokens.end <= self.span.end
        };
        let mut all: Vec<_> = self.offers.iter().filter(is_inside).filter_map(|offer| self.within(offer)).collect();
        all.extend(self.carried.iter().flat_map(|carried| self.implied(carried, true)).map(Cow::Owned));
        all.retain(|offer| gain(offer, self.fixed, self.ranked.command).is_some());
        all.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut usable: Vec<&Offer<'a>> = Vec::new();
        for offer in all.iter().map(Cow::as_ref) {
            let is_twin = |other: &&Offer<'_>| {
                other.is_for(offer.argument) && other.tokens == offer.tokens && other.values == offer.values
            };
            if usable.len() < OFFER_LIMIT && !usable.iter().any(is_twin) {
                usable.push(offer);
            }
        }
        loop {
            // What a call lacks shows only when it is finished, so a few more are finished than are wanted.
            let selections = search(&usable, self.ranked.command, limit + 2).into_iter().take(limit + 2);
            let mut calls: Vec<_> = selections.map(|selection| self.finish(selection, &usable)).collect();
            calls.sort_by(|a, b| b.evidence.score.total_cmp(&a.evidence.score));
            let before = usable.len();
            if let Some(pointless) = calls.first().and_then(Call::pointless) {
                usable.retain(|offer| !offer.is_for(pointless));
            }
            if usable.len() == before {
                let mut kept: Vec<Call<'_, '_>> = Vec::new();
                for call in calls {
                    if kept.is_empty() || !kept.iter().any(|other| other.is_like(&call)) && call.pointless().is_none() {
                        kept.push(call);
                    }
                }
                kept.truncate(limit);
                return kept;
            }
        }
    }

    fn finish(&self, selection: Selection, usable: &[&Offer<'a>]) -> Call<'s, 'a> {
        let offers = self.fixed.iter().chain(selection.of(usable)).cloned().collect();
        let mut call = Call::new(self.ranked, offers, self.span.clone());
        call.complete(usable, self.scene);
        let is_linked =
            call.paths(Role::Input).any(|(_, path)| self.carried.iter().any(|carried| carried.path == path));
        call.is_linked = is_linked;
        // Why else would an earlier step have written it?
        if let Some(last) = self.carried.first().filter(|last| !call.is_linked && last.origin == Origin::Written) {
            call.is_linked = self.implied(last, false).next().is_some_and(|offer| call.add(offer));
        }
        call.weigh(self.scene);
        call
    }

    /// The offer without the words that belong to other steps. A file that an earlier step writes is as good as there.
    fn within(&self, offer: &'p Offer<'a>) -> Option<Cow<'p, Offer<'a>>> {
        let mut offer = Cow::Borrowed(offer);
        if offer.claims.iter().any(|claim| !self.span.contains(&claim.token)) {
            offer.to_mut().claims.retain(|claim| self.span.contains(&claim.token));
            if offer.tokens.is_empty() && offer.claims.is_empty() {
                return None;
            }
        }
        let is_carried = self.carried.iter().any(|carried| offer.values.contains(&carried.path));
        if is_carried && offer.argument.role() == Some(Role::Input) {
            offer.to_mut().evidence += self.ranked.judge.note("input is from an earlier step");
        }
        Some(offer)
    }

    /// The uses of a path that the request does not repeat: by the command's usual arguments, or by the others.
    fn implied(&self, carried: &Carried, as_usual: bool) -> impl Iterator<Item = Offer<'a>> {
        let (command, judge) = (self.ranked.command, self.ranked.judge);
        let is_path = carried.kind.is_place();
        let presence = if carried.kind == Kind::Folder { Presence::Folder } else { Presence::File };
        let mention = Mention { tokens: 0..0, text: carried.path.clone(), value: Value::Path(presence) };
        let can_take = move |argument: &&Argument| {
            // A step that must be given a folder to write in may be meant to work in place.
            (argument.role() == Some(Role::Input) || argument.required && argument.kind() == Kind::Folder)
                && command.is_usual(argument) == as_usual
                && (argument.arity().max == 1 || !argument.is_option())
        };
        let names = command.positionals.iter().filter(move |it| as_usual && !is_path && it.kind() == carried.kind);
        let names =
            names.map(move |argument| Offer::new(argument, vec![carried.path.clone()], judge.note("carried name")));
        let paths =
            command.arguments().filter(move |argument| is_path && can_take(argument)).filter_map(move |argument| {
                let fit = form::place(argument, &mention, judge).filter(|fit| as_usual || fit.is_evident)?;
                let evidence = if argument.role() == Some(Role::Input) {
                    judge.note(format_args!("carried path was {}", carried.origin))
                        + judge.count("carried path is old", carried.age)
                        + judge.when(fit.is_evident, "carried path has the right format")
                        + judge.when(fit.needs_bridge, "carried path needs another step")
                } else {
                    judge.note("carried folder is worked in")
                };
                Some(Offer { needs_bridge: fit.needs_bridge, ..Offer::new(argument, fit.values, evidence) })
            });
        paths.chain(names)
    }
}
