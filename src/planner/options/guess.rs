//! Choosing an option by its help text, where no overlay gives it cues.

use super::english::{Class, Classes};
use super::offers::Offer;
use super::rank::{Ranked, brevity, coverage};
use super::request::{Mention, Value};
use super::{Scene, weights};
use crate::manifest::Argument;
use crate::text::{display, terms};

/// The first sentence says what an option does; the rest says when and how.
const FIRST_SENTENCE_LIMIT: usize = 160;

/// The option with no value, claiming the words that it explains better than its command does.
pub(super) fn offer<'a>(argument: &'a Argument, ranked: &Ranked<'_>, scene: &Scene<'_>) -> Option<Offer<'a>> {
    let (lexicon, help) = (scene.lexicon, argument.help.as_str());
    let start = display::head(help.split(". ").next().unwrap_or(help), FIRST_SENTENCE_LIMIT);
    let name = argument.spellings().max_by_key(|spelling| spelling.len()).unwrap_or("").trim_start_matches('-');
    let (is_denial, name) = name.strip_prefix("no-").map_or((false, name), |rest| (true, rest));
    let name_weight = if name.len() > 1 { weights::OPTION_NAME * coverage(name, lexicon) } else { 0.0 };
    let value_name = argument.value_name.as_deref().unwrap_or("");
    let fields = [
        (name, name_weight),
        (start, weights::HELP_START),
        (value_name, weights::HELP_REST),
        (&help[start.len()..], weights::HELP_REST * brevity(help)),
    ];

    let mut claims: Vec<(usize, usize, f32)> = Vec::new();
    for (field, (text, weight)) in fields.into_iter().enumerate() {
        for term in lexicon.terms_in(text) {
            let best = lexicon.tokens_of(term).reduce(|best, next| if next.1 > best.1 { next } else { best });
            // Other options' help often speaks of an option, which makes its name no less its own.
            let rarity = scene.ranking.argument_rarity[term].powf(if field == 0 { weights::NAME_RARITY } else { 1.0 });
            let amount = |(token, strength)| (token, term, weight * strength * rarity);
            claims.extend(best.map(amount));
        }
    }
    claims.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
    claims.dedup_by_key(|claim| claim.0);
    let is_negated = |claim: &(usize, usize, f32)| scene.request.tokens[claim.0].is_negated;
    if is_denial && !claims.iter().any(is_negated) {
        return None;
    }
    // "without force" is no request for `--force`, though "without overwriting" may be one for "do not overwrite".
    let speaks_of_denial =
        is_denial || terms::words(start).any(|word| Classes::of(&word.to_lowercase()).has(Class::Negation));
    claims.retain(|claim| speaks_of_denial || !is_negated(claim));
    let beyond_command = claims.iter().map(|&(token, _, amount)| {
        (token, amount * scene.request.gravity(token) - weights::COMMAND_FIRST * ranked.direct_credit(token))
    });
    let claims: Vec<_> = beyond_command.filter(|claim| claim.1 > 0.0).collect();
    let chance = weights::CHANCE_COST * (1.0 + ranked.command.options.len() as f32).log2();
    let base = weights::HELP_COVERED * coverage(start, lexicon)
        - weights::GUESSED_OPTION_COST
        - chance
        - if argument.cues.is_empty() { 0.0 } else { weights::PASSED_CUES_COST };
    // However well its help is covered, an option must explain something new.
    (!claims.is_empty()).then(|| Offer { claims, is_guess: true, ..Offer::plain(argument, Vec::new(), base.min(-0.4)) })
}

/// Whether a mention can be a value where nothing says what values look like. An ordinary word can be one only if it is
/// in no help text and does not look like English.
pub(super) fn is_value(mention: &Mention, scene: &Scene<'_>) -> bool {
    let (request, at) = (scene.request, mention.tokens.start);
    let token = &request.tokens[at];
    let is_introduced = at > 0 && request.tokens[at - 1].says(&["named", "called"]);
    let is_english = scene.ranking.is_known[at]
        || token.is(Class::Generic)
        || token.is(Class::Action)
        || terms::stem(&token.lower).len() + 1 < token.lower.len();
    match &mention.value {
        // Backticks mark the program's own terms more often than the user's values.
        _ if token.quote == Some('`') && scene.ranking.is_known[at] => false,
        Value::List(members) => members.iter().all(|&member| is_value(&request.mentions[member], scene)),
        _ if scene.is_plain_value[at] => true,
        _ if token.is_stop => false,
        Value::Word | Value::Identifier | Value::Quoted => is_introduced || at > 0 && !is_english && !token.is_aside,
        _ => !token.is_aside && !matches!(mention.value, Value::Number(_)),
    }
}

/// Lets an option with a value have what speaks for the option alone.
pub(super) fn strengthen(offer: &mut Offer<'_>, guessed: &Offer<'_>) {
    if !offer.uses[0].0.cues.is_empty() && !offer.claims.is_empty() {
        return;
    }
    let is_new =
        |claim: &&(usize, f32)| !offer.value.contains(&claim.0) && offer.claims.iter().all(|own| own.0 != claim.0);
    let claims: Vec<_> = guessed.claims.iter().filter(is_new).copied().collect();
    offer.claims.extend(claims);
    offer.base += guessed.base + weights::OPTIONAL_COST - weights::PLACED;
}
