//! Whether a plan is worth offering, and what it leaves out.

use super::call::Call;
use super::chain::{Chain, Solver};
use super::english::{self, Class};
use super::request::{Mention, Pause, Presence, Value};
use super::{Scene, weights};
use crate::manifest::{Catalog, Effect, Kind, Role};
use crate::plan::manifest_for;

/// Whether the request is itself a command line. "find the large files" is not, though it starts like one.
pub(super) fn is_command_line(text: &str, catalog: &Catalog) -> bool {
    let mut words = text.split_whitespace();
    let Some(manifest) = words.next().and_then(|program| manifest_for(catalog, program)) else { return false };
    let is_prose = words.clone().any(|word| word.len() > 1 && crate::text::terms::is_stop_word(word));
    let has_option = words.clone().any(|word| word.starts_with('-'));
    has_option
        || !is_prose
            && words.next().is_none_or(|first| {
                manifest.subcommands("").contains(&first)
                    || first.contains(['.', '/'])
                    || manifest.command("").is_some_and(|root| root.bare_options)
            })
}

/// The chains that answer the request, as opposed to merely sharing a word or a file type with it.
pub(super) fn credible<'s, 'a>(mut chains: Vec<Chain<'s, 'a>>, scene: &Scene<'_>) -> Vec<Chain<'s, 'a>> {
    let tokens = &scene.request.tokens;
    let opens_clause = |at: usize| {
        (0..at).rev().take_while(|&before| tokens[before].pause < Pause::Sentence).all(|before| tokens[before].is_stop)
    };
    let actions: Vec<_> = (0..tokens.len())
        .filter(|&at| tokens[at].is(Class::Action) && !tokens[at].is(Class::Generic) && opens_clause(at))
        .collect();
    let is_only_command = scene.ranking.commands.len() == 1;
    chains.retain_mut(|chain| {
        let is_explained = |at: usize| {
            chain.calls.iter().flat_map(|call| &call.offers).any(|offer| offer.claims.iter().any(|claim| claim.0 == at))
                || chain.calls.iter().any(|call| call.ranked.credit(at) > 0.0)
        };
        // Without phrases there is no telling which words a command goes by.
        let has_phrases = chain.calls.iter().all(|call| call.ranked.is_curated);
        let foreign = if has_phrases && actions.first().is_some_and(|&at| !is_explained(at)) {
            weights::FOREIGN_ACTION
        } else {
            0.0
        };
        let ignored = (0..tokens.len()).filter(|&at| scene.is_plain_value[at] && !uses(chain, at)).count();
        let direct: f32 = chain.calls.iter().map(|call| call.direct).sum();
        let typed = chain.calls.iter().flat_map(|call| &call.offers).filter(|offer| {
            !offer.value.is_empty() && offer.uses[0].0.kind().is_place() && scene.is_plain_value[offer.value.start]
        });
        let has_evidence = chain.calls.iter().any(|call| !call.offers.is_empty() || !call.ranked.credits.is_empty());
        let has_address =
            typed.clone().any(|offer| offer.uses[0].0.kind() == Kind::Url && offer.uses[0].0.role == Some(Role::Input));
        // Words that mean nothing to any command, in a request that names no command clearly, are about something else.
        let is_strange = |at: &usize| {
            !scene.ranking.is_known[*at]
                && !tokens[*at].is_stop
                && !tokens[*at].is(Class::Generic)
                && !scene.is_plain_value[*at]
                && !uses(chain, *at)
        };
        let strangeness =
            if direct < 2.5 { 0.5 * (0..tokens.len()).filter(is_strange).count().min(4) as f32 } else { 0.0 };
        let is_unexplained_action =
            foreign > 0.0 && (direct < 2.5 || tokens[actions[0]].is(Class::Removal) || uses(chain, actions[0]));
        let is_asked_for = !is_unexplained_action && (direct >= 1.0 || has_address || typed.count() >= 2)
            || chain.score > 9.0 && foreign == 0.0
            || !has_phrases && has_evidence;
        // The user's own file is of a kind that the command cannot read.
        let is_ignored_file = |mention: &Mention| {
            (mention.value == Value::Path(Presence::File)
                || matches!(mention.value, Value::Path(_)) && english::known_extension(&mention.text).is_some())
                && scene.is_plain_value[mention.tokens.start]
                && !uses(chain, mention.tokens.start)
        };
        let is_mismatch = has_phrases
            && chain.calls.iter().any(Call::lacks_input)
            && scene.request.mentions.iter().any(is_ignored_file);
        chain.score -= foreign;
        is_asked_for
            && !is_mismatch
            && (is_only_command || !has_phrases || chain.score - 0.5 * ignored as f32 - strangeness > weights::OFFER)
    });
    chains.sort_by(|a, b| b.score.total_cmp(&a.score));
    chains
}

pub(super) fn uses(chain: &Chain<'_, '_>, token: usize) -> bool {
    let offers = chain.calls.iter().flat_map(|call| &call.offers);
    offers.into_iter().any(|offer| offer.value.contains(&token) || offer.claims.iter().any(|claim| claim.0 == token))
}

/// Ordinary words that very nearly became the value of an argument which the plan lacks.
pub(super) fn near_misses<'s, 'a>(chain: &Chain<'s, 'a>, solver: &Solver<'s, 'a>) -> Vec<String> {
    let (scene, mut words) = (solver.scene, Vec::new());
    // Before data is destroyed, any word that the plan does not account for may be a restriction.
    let destroys = |call: &Call<'_, '_>| {
        call.ranked
            .command
            .effects
            .iter()
            .chain(call.uses().flat_map(|used| &used.0.effects))
            .any(|effect| *effect == Effect::Destructive)
    };
    for call in chain.calls.iter().filter(|call| !call.ranked.is_curated && destroys(call)) {
        let is_loose =
            |at: &usize| !scene.is_plain_value[*at] && !uses(chain, *at) && call.ranked.direct_credit(*at) < 1.0;
        let loose = call.span.clone().filter(is_loose).map(|at| &scene.request.tokens[at]);
        words.extend(
            loose
                .filter(|token| !token.is_stop && !token.is(Class::Generic) && !token.is(Class::Action))
                .map(|token| token.text.clone()),
        );
    }
    for call in chain.calls.iter().filter(|call| call.ranked.is_curated) {
        for offer in solver
            .offers_of(call)
            .iter()
            .filter(|offer| offer.score() > weights::NEAR_MISS && call.span.contains(&offer.value.start))
        {
            let is_cued =
                offer.claims.iter().any(|claim| !scene.request.tokens[claim.0].is_stop && !uses(chain, claim.0));
            let is_spare = |token: usize| {
                !scene.is_plain_value[token] && !scene.request.tokens[token].is(Class::Generic) && !uses(chain, token)
            };
            let is_absent = call.uses().all(|(argument, _)| !std::ptr::eq(*argument, offer.uses[0].0))
                && !call.ranked.command.is_usual(offer.uses[0].0);
            let word = scene.request.source(&offer.value).to_owned();
            if is_cued
                && is_absent
                && !offer.value.is_empty()
                && offer.value.clone().all(is_spare)
                && !words.contains(&word)
            {
                words.push(word);
            }
        }
    }
    // A word that asks plainly for some other command may be a step that the plan has missed.
    let is_explained =
        |token: usize| uses(chain, token) || chain.calls.iter().any(|call| call.ranked.credit(token) > 0.0);
    let others = scene.ranking.commands.iter().filter(|ranked| ranked.is_curated).flat_map(|ranked| &ranked.credits);
    for credit in
        others.filter(|credit| credit.is_direct && credit.amount > weights::MISSED_STEP && !is_explained(credit.token))
    {
        let token = &scene.request.tokens[credit.token];
        if !token.is(Class::Generic) && !token.is_stop && !words.contains(&token.text) {
            words.push(token.text.clone());
        }
    }
    words.dedup();
    words
}

/// The plain values that no used token belongs to. A value that is said twice needs to be used once.
pub(super) fn unused(scene: &Scene<'_>, is_used: &dyn Fn(usize) -> bool) -> Vec<String> {
    let request = scene.request;
    let is_used_elsewhere = |at: usize| {
        (0..request.tokens.len()).any(|other| request.tokens[other].text == request.tokens[at].text && is_used(other))
    };
    let (mut unused, mut covered) = (Vec::new(), 0);
    for at in (0..request.tokens.len()).filter(|&at| scene.is_plain_value[at] && !is_used_elsewhere(at)) {
        let whole = request
            .mentions
            .iter()
            .filter(|mention| mention.tokens.start == at && !mention.tokens.clone().any(is_used));
        let end = whole.map(|mention| mention.tokens.end).max().unwrap_or(at + 1);
        if at >= covered {
            unused.push(request.source(&(at..end)).to_owned());
            covered = end;
        }
    }
    unused.dedup();
    unused
}
