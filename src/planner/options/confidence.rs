//! From a reading's share of the scores to the chance that it is right.

use super::account::Account;
use super::assign::gain;
use super::chain::{Chain, Solver};
use super::english::{self, Class};
use super::model::Family;
use super::offers::Offer;
use super::{Scene, phrasing, wording};
use crate::manifest::{Role, formats};
use crate::planner::score::{Features, Weights, logistic};

/// A share nearer to 0 or 1 than this says nothing more.
const CERTAINTY: f32 = 0.002;

/// What the calibration knows of a reading: its `doubts`, and its `share` among the readings of its request.
pub(in crate::planner) fn features(doubts: &Features, family: Family, share: f32) -> Features {
    let (mut features, share) = (doubts.clone(), share.clamp(CERTAINTY, 1.0 - CERTAINTY));
    family.add(&mut features, "sure: odds", (share / (1.0 - share)).ln());
    family.add(&mut features, "sure: at all", 1.0);
    features
}

pub(in crate::planner) fn chance(features: &Features, weights: &Weights) -> f32 {
    logistic(weights.score(features))
}

/// The least confidence of a sure plan.
pub(in crate::planner) fn threshold(family: Family, weights: &Weights) -> f32 {
    weights.of(&format!("threshold {family}"))
}

/// Whether to decline, when declining has this share among the readings. Where little is known of a program, a poor
/// guess that is marked as one serves better than none.
pub(in crate::planner) fn declines(share: f32, family: Family, weights: &Weights) -> bool {
    share >= weights.of(&format!("threshold for declining {family}"))
}

/// What makes a reading less or more likely to be right than its rivals suggest.
pub(super) fn doubts(
    chain: &Chain<'_, '_>,
    account: &Account<'_, '_>,
    unused: usize,
    solver: &Solver<'_, '_>,
) -> Features {
    let (scene, mut features) = (solver.scene, Features::default());
    let Some(family) = chain.calls.first().map(|call| call.ranked.judge.family) else { return features };
    let mut count =
        |name: &str, count: usize| family.add(&mut features, &format!("sure: {name}"), (count as f32).ln_1p());
    let offers = |test: &dyn Fn(&Offer<'_>) -> bool| chain.offers().filter(|offer| test(offer)).count();
    let is_word =
        |offer: &Offer<'_>| !offer.tokens.is_empty() && !scene.is_plain_value[offer.tokens.clone()].contains(&true);
    // An option that the search came near to adding.
    let mut passed_over = 0;
    for call in &chain.calls {
        let is_near = |offer: &&Offer<'_>| {
            let says_more = offer.claims.iter().any(|claim| account.loose_words().any(|at| at == claim.token));
            says_more && gain(offer, &call.offers, call.ranked.command).is_some()
        };
        passed_over += usize::from(solver.offers_of(call).iter().any(|offer| is_near(&offer)));
    }
    count("unused parts", unused);
    count("loose words", account.loose_words().count());
    count("known loose words", account.telling_words().filter(|&at| scene.ranking.is_known[at]).count());
    count("strange loose words", account.telling_words().filter(|&at| !scene.ranking.is_known[at]).count());
    count("loose words with an option", passed_over);
    count("loose files", account.loose_files());
    count("idle nouns", account.idle_nouns());
    count("worldly words", account.worldly_words());
    count("loose belongings", account.loose_belongings());
    count("loose words beside a lone one", account.loose_words().filter(|_| account.explained_words() <= 1).count());
    count("rare loose words", account.loose_words().filter(|&at| scene.lexicon.commonness[at] == 0.0).count());
    count(
        "loose words that call for something",
        account
            .loose_words()
            .filter(|&at| chain.calls.iter().any(|call| wording::is_likely(call.ranked.wording.strongest(at))))
            .count(),
    );
    count("negations", scene.request.tokens.iter().filter(|token| token.is(Class::Negation)).count());
    count("later steps", chain.calls.len() - 1);
    count("guesses", offers(&|offer| offer.is_guess));
    count("options", offers(&|offer| offer.argument.is_option()));
    count("words as values", offers(&is_word));
    count("plain values", scene.is_plain_value.iter().filter(|&&is_plain| is_plain).count());
    count("values to ask for", offers(&|offer| offer.values.is_empty() && offer.argument.arity().min > 0));
    count(
        "steps that nothing asks for",
        chain.calls.iter().filter(|call| call.asking_tokens().next().is_none()).count(),
    );
    let is_bare = chain.offers().next().is_none();
    count("loose words and no arguments", account.telling_words().filter(|_| is_bare).count());
    count("words that it accounts for", account.explained_words());
    count(&format!("in {}", phrasing::style(scene)), 1);
    count("commands to choose from", usize::from(scene.ranking.commands.len() > 1));
    features
}

/// Whether the reading is not sure at any confidence, because a wrong guess would cost data: it destroys and some word may
/// be a restriction, or it writes over a file that no word points it to. Nor is one that may be about something else.
pub(super) fn is_risky(chain: &Chain<'_, '_>, account: &Account<'_, '_>, scene: &Scene<'_>) -> bool {
    let request = scene.request;
    let overwrites_unasked = |offer: &Offer<'_>| {
        let is_there = offer.values.iter().any(|path| scene.workspace.resolve(path).is_file());
        let is_aimed_at =
            request.word_before(offer.tokens.start).is_some_and(|at| request.tokens[at].is(Class::ToOutput));
        offer.argument.role() == Some(Role::Output) && is_there && !is_aimed_at && offer.claims.is_empty()
    };
    // Even a common word may change what is meant: "copy the first line of a.txt to b.txt", "delete the contents of a.txt".
    let is_stray = || account.stray_words().any(|at| !request.tokens[at].is(Class::Overwriting));
    chain.calls.iter().any(|call| call.destroys()) && account.telling_words().next().is_some()
        || chain.offers().any(overwrites_unasked)
        || chain
            .calls
            .iter()
            .any(|call| call.loses_a_file(scene) && (call.asking_tokens().next().is_none() || is_stray()))
        || chain.calls.iter().all(|call| !call.ranked.judge.family.has_phrases())
            && may_be_off_topic(chain, account, scene)
}

/// Whether the plan rests on a word or two, beside others that the program knows nothing of: "find my phone" is no request
/// for `find`, nor "pull a muscle" for git.
fn may_be_off_topic(chain: &Chain<'_, '_>, account: &Account<'_, '_>, scene: &Scene<'_>) -> bool {
    let (idle, worldly) = (account.idle_nouns(), account.worldly_words());
    let is_strange =
        idle + account.loose_belongings() > 0 || account.telling_words().any(|at| !scene.ranking.is_known[at]);
    let has_value = scene.is_plain_value.contains(&true);
    let is_bare_program =
        chain.offers().all(|it| it.tokens.is_empty()) && chain.calls.iter().all(|it| it.ranked.command.path.is_empty());
    let is_of_another_format = |offer: &Offer<'_>| {
        let is_taken = |ending: &str| offer.argument.formats.iter().any(|format| formats::are_same(format, ending));
        let mut endings = offer.values.iter().filter_map(|value| english::known_extension(value));
        !offer.argument.formats.is_empty() && endings.any(|ending| !is_taken(ending))
    };
    // "over and out", where there is a folder called `out`.
    let is_common_word = |offer: &Offer<'_>| {
        !offer.argument.is_option()
            && offer.tokens.len() == 1
            && scene.request.tokens[offer.tokens.start].is(Class::Generic)
    };
    // "move to Canada"
    let is_strange_name = |offer: &Offer<'_>| {
        let is_strange = |name: &String| name.chars().all(char::is_alphabetic) && !scene.workspace.has(name);
        offer.argument.kind().is_place() && !offer.tokens.is_empty() && offer.values.iter().all(is_strange)
    };
    chain.offers().any(is_of_another_format)
        || chain.calls.iter().any(|call| call.lacks_input()) && chain.offers().any(is_strange_name)
        || !has_value && account.explained_words() == 0 && chain.offers().any(is_common_word)
        || is_bare_program && account.explained_words() <= 1 && account.stray_words().next().is_some()
        || is_strange && account.explained_words() <= 1 + idle
        || worldly > 0 && !has_value && account.explained_words() <= 1 + worldly
}
