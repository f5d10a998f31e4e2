//! Choosing, among the offers for one command, the set that explains the most.

use std::ops::Range;

use super::call::Call;
use super::offers::Offer;
use super::rank::Ranked;
use super::request::{Mention, Presence, Value};
use super::{fit, weights};
use crate::manifest::{Argument, Command, Kind, Role};

const BEAM_WIDTH: usize = 10;
/// Offers come best first, and those beyond this many never win.
const OFFER_LIMIT: usize = 120;

/// A path that earlier steps, or an earlier turn, have read or written.
#[derive(Clone, Debug)]
pub(super) struct Carried {
    pub(super) path: String,
    pub(super) is_folder: bool,
    /// What it is worth to use it without being told to.
    pub(super) pull: f32,
}

fn is_repeatable(argument: &Argument) -> bool {
    argument.arity().max == 1 && argument.repeatable && !matches!(argument.kind(), Kind::Any | Kind::Name)
        || !argument.is_option()
            && argument.arity().max > 1
            && !matches!(argument.kind(), Kind::Sentence | Kind::Keywords)
}

fn conflict(one: &Offer<'_>, other: &Offer<'_>, command: &Command) -> bool {
    let overlaps = |a: &Offer<'_>, b: &Offer<'_>| b.claims.iter().any(|claim| a.value.contains(&claim.0));
    let shares_value = one.value.start < other.value.end && other.value.start < one.value.end;
    let clash = |a: &Argument, b: &Argument| match std::ptr::eq(a, b) {
        true => !is_repeatable(a) || one.value.is_empty() || other.value.is_empty(),
        false => command
            .exclusive
            .iter()
            .any(|group| [a, b].iter().all(|member| group.arguments.iter().any(|name| member.answers_to(name)))),
    };
    let is_same_word = !one.uses[0].1.is_empty()
        && one.uses[0].1 == other.uses[0].1
        && one.uses[0].0.role == other.uses[0].0.role
        && one.uses[0].1.iter().all(|value| value.parse::<f64>().is_err());
    let clashes = || one.uses.iter().any(|(a, _)| other.uses.iter().any(|(b, _)| clash(a, b)));
    shares_value || is_same_word || overlaps(one, other) || overlaps(other, one) || clashes()
}

/// What `offer` adds to `chosen`, unless they cannot stand together.
pub(super) fn gain<'o, 'a: 'o>(
    offer: &Offer<'_>,
    chosen: impl Iterator<Item = &'o Offer<'a>> + Clone,
    command: &Command,
) -> Option<f32> {
    if chosen.clone().any(|other| conflict(offer, other, command)) {
        return None;
    }
    let held = |token: usize| {
        chosen
            .clone()
            .flat_map(|other| &other.claims)
            .filter(|claim| claim.0 == token)
            .map(|claim| claim.1)
            .fold(0.0, f32::max)
    };
    // Each further option that rests on help text alone must explain more than the one before.
    let crowding = if offer.is_guess {
        weights::CROWDING * chosen.clone().filter(|other| other.is_guess).count() as f32
    } else {
        0.0
    };
    Some(
        offer.base - crowding
            + offer.claims.iter().map(|&(token, amount)| (amount - held(token)).max(0.0)).sum::<f32>(),
    )
}

/// The best sets of offers that can stand together, by a beam search.
fn search<'o, 'a>(
    offers: &[&'o Offer<'a>],
    fixed: &'o [Offer<'a>],
    command: &Command,
) -> Vec<(f32, Vec<&'o Offer<'a>>)> {
    let mut beam = vec![(0.0, fixed.iter().collect::<Vec<_>>())];
    for &offer in offers.iter().filter(|offer| offer.score() > 0.0).take(OFFER_LIMIT) {
        for index in 0..beam.len() {
            let (score, chosen) = &beam[index];
            if let Some(gain) = gain(offer, chosen.iter().copied(), command).filter(|&gain| gain > 0.0) {
                let extended = (score + gain, [&chosen[..], &[offer]].concat());
                // A set without an offer is worth keeping only if something else could use its place.
                let is_contested = offers.iter().any(|&other| {
                    !std::ptr::eq(other, offer) && other.score() > 0.0 && conflict(offer, other, command)
                });
                if is_contested { beam.push(extended) } else { beam[index] = extended }
            }
        }
        beam.sort_by(|a, b| b.0.total_cmp(&a.0));
        beam.truncate(BEAM_WIDTH);
    }
    beam
}

/// The best call of `ranked` on the tokens of `span`. It starts from the `fixed` offers.
pub(super) fn solve<'s, 'a>(
    ranked: &'s Ranked<'a>,
    offers: &[Offer<'a>],
    fixed: &[Offer<'a>],
    span: &Range<usize>,
    carried: &[Carried],
) -> Call<'s, 'a> {
    let is_inside =
        |offer: &&Offer<'_>| offer.value.is_empty() || span.contains(&offer.value.start) && offer.value.end <= span.end;
    let mut usable: Vec<_> = offers.iter().filter(is_inside).map(|offer| within(offer, span, carried)).collect();
    usable
        .retain(|offer| offer.score() > weights::LAST_RESORT && (!offer.value.is_empty() || !offer.claims.is_empty()));
    usable.extend(carried.iter().flat_map(|carried| implied(ranked.command, carried, true)));
    usable.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let mut usable: Vec<_> = usable.iter().collect();
    loop {
        let call = best_call(ranked, &usable, fixed, span, carried);
        let before = usable.len();
        if let Some(pointless) = call.pointless() {
            usable.retain(|offer| !std::ptr::eq(offer.uses[0].0, pointless));
        }
        if usable.len() == before {
            return call;
        }
    }
}

fn best_call<'s, 'a>(
    ranked: &'s Ranked<'a>,
    usable: &[&Offer<'a>],
    fixed: &[Offer<'a>],
    span: &Range<usize>,
    carried: &[Carried],
) -> Call<'s, 'a> {
    let finish = |(score, chosen): (f32, Vec<&Offer<'a>>)| {
        let score = if ranked.is_curated { score } else { score * weights::GUESSED_SHARE };
        let mut call = Call {
            ranked,
            offers: chosen.into_iter().cloned().collect(),
            span: span.clone(),
            score,
            direct: 0.0,
            is_linked: false,
            is_piped: false,
        };
        call.complete(usable);
        let is_value = |token: usize| {
            let is_prose = |offer: &&Offer<'_>| offer.uses[0].0.kind() == Kind::Sentence && offer.value.len() > 1;
            call.offers.iter().filter(is_prose).any(|offer| offer.value.contains(&token))
        };
        for credit in ranked.evidence(|token| span.contains(&token) && !is_value(token)) {
            call.score += credit.amount;
            let is_kept = credit.is_form || call.offers.iter().all(|offer| !offer.value.contains(&credit.token));
            call.direct += if credit.is_direct && is_kept { credit.amount } else { 0.0 };
        }
        call.score += ranked.prior
            - weights::DISORDER * call.disorder() as f32
            - if call.changes_format_by_copying() { weights::CHANGED_FORMAT } else { 0.0 };
        let is_linked = call.paths(Role::Input).any(|(_, path)| carried.iter().any(|carried| carried.path == path));
        // Why else would an earlier step have written it?
        let aside = carried
            .first()
            .filter(|last| !is_linked && last.pull > 0.0)
            .and_then(|last| implied(ranked.command, last, false).next());
        let is_linked = is_linked || aside.is_some_and(|offer| call.add(offer));
        Call { is_linked, ..call }
    };
    let finished = search(usable, fixed, ranked.command).into_iter().take(4).map(finish);
    finished
        .reduce(|best, next| if next.score > best.score { next } else { best })
        .unwrap_or_else(|| finish((0.0, Vec::new())))
}

/// The offer without the cues that belong to other steps. A file that an earlier step writes is as good as there.
fn within<'a>(offer: &Offer<'a>, span: &Range<usize>, carried: &[Carried]) -> Offer<'a> {
    let mut offer = offer.clone();
    offer.claims.retain(|claim| span.contains(&claim.0));
    let (argument, values) = &offer.uses[0];
    if carried.iter().any(|carried| values.contains(&carried.path)) && argument.role() == Some(Role::Input) {
        offer.base += 2.0;
    }
    offer
}

/// The uses of a path that the request does not repeat: by the command's usual arguments, or by the others.
fn implied<'a>(command: &'a Command, carried: &Carried, as_usual: bool) -> impl Iterator<Item = Offer<'a>> {
    let presence = if carried.is_folder { Presence::Folder } else { Presence::File };
    let mention = Mention { tokens: 0..0, text: carried.path.clone(), value: Value::Path(presence) };
    // A step that must be given a folder to write in may be meant to work in place.
    let can_take = |argument: &&Argument| {
        argument.role() == Some(Role::Input) || argument.required && argument.kind() == Kind::Folder
    };
    let takers = command.arguments().filter(can_take).filter(move |argument| {
        command.is_usual(argument) == as_usual && (argument.arity().max == 1 || !argument.is_option())
    });
    takers.filter_map(move |argument| {
        let fit = fit::place(argument, &mention).filter(|fit| as_usual || fit.score > 1.0)?;
        let pull = if argument.role() == Some(Role::Input) { carried.pull + 0.3 * fit.score } else { 0.3 };
        Some(Offer { needs_bridge: fit.needs_bridge, ..Offer::plain(argument, fit.values, pull) })
    })
}
