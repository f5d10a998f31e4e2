//! Choosing an option by its help text, where no overlay gives it cues.

use super::offers::Offer;
use super::rank::{Ranked, coverage};
use super::{Scene, weights};
use crate::manifest::Argument;
use crate::text::display;

/// The first sentence says what an option does; the rest says when and how.
const FIRST_SENTENCE_LIMIT: usize = 160;

/// The option with no value, claiming the words that it explains better than its command does.
pub(super) fn offer<'a>(argument: &'a Argument, ranked: &Ranked<'_>, scene: &Scene<'_>) -> Option<Offer<'a>> {
    let (lexicon, help) = (scene.lexicon, argument.help.as_str());
    let start = display::head(help.split(". ").next().unwrap_or(help), FIRST_SENTENCE_LIMIT);
    let name = argument.spellings().max_by_key(|spelling| spelling.len()).unwrap_or("").trim_start_matches('-');
    let (is_denial, name) = name.strip_prefix("no-").map_or((false, name), |rest| (true, rest));
    let name_weight = if name.len() > 1 { weights::OPTION_NAME * coverage(name, lexicon).powi(2) } else { 0.0 };
    let value_name = argument.value_name.as_deref().unwrap_or("");
    let fields = [
        (name, name_weight),
        (start, weights::HELP_START),
        (value_name, weights::HELP_REST),
        (&help[start.len()..], weights::HELP_REST),
    ];

    let mut claims: Vec<(usize, usize, f32)> = Vec::new();
    for (text, weight) in fields {
        for term in lexicon.terms_in(text) {
            let best = lexicon.tokens_of(term).reduce(|best, next| if next.1 > best.1 { next } else { best });
            let amount = |(token, strength)| (token, term, weight * strength * scene.ranking.argument_rarity[term]);
            claims.extend(best.map(amount));
        }
    }
    claims.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
    claims.dedup_by_key(|claim| claim.0);
    let is_negated = |claim: &(usize, usize, f32)| scene.request.tokens[claim.0].is_negated;
    if is_denial && !claims.iter().any(is_negated) {
        return None;
    }
    let beyond_command = claims.iter().map(|&(token, _, amount)| (token, amount - ranked.credit(token)));
    let claims: Vec<_> = beyond_command.filter(|claim| claim.1 > 0.0).collect();
    let base = weights::HELP_COVERED * coverage(start, lexicon) - weights::GUESSED_OPTION_COST;
    // However well its help is covered, an option must explain something new.
    (!claims.is_empty()).then(|| Offer { claims, ..Offer::plain(argument, Vec::new(), base.min(-0.4)) })
}

/// Lets an option with a value have what speaks for the option alone.
pub(super) fn strengthen(offer: &mut Offer<'_>, guessed: &Offer<'_>) {
    let is_new =
        |claim: &&(usize, f32)| !offer.value.contains(&claim.0) && offer.claims.iter().all(|own| own.0 != claim.0);
    let claims: Vec<_> = guessed.claims.iter().filter(is_new).copied().collect();
    offer.claims.extend(claims);
    offer.base += guessed.base + weights::GUESSED_OPTION_COST;
}
