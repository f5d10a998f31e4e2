//! Saying which words led to a plan, or why there is none.

use super::Scene;
use super::chain::Chain;
use crate::plan::{Decline, Reason};
use crate::text::display;

const NEAREST: usize = 3;
/// The most bytes of a description that are shown.
const DESCRIPTION_LIMIT: usize = 80;

/// Each command and argument that rests on words of the request, with those words.
pub(super) fn reasons(chain: &Chain<'_, '_>, scene: &Scene<'_>) -> Vec<Reason> {
    let reason = |mut tokens: Vec<usize>, led_to: String| {
        tokens.sort_unstable();
        tokens.dedup();
        let runs = tokens.chunk_by(|before, next| before + 1 == *next);
        let words: Vec<_> = runs.map(|run| scene.request.source(&(run[0]..run[run.len() - 1] + 1))).collect();
        (!words.is_empty()).then(|| Reason { words: words.join(" … "), led_to })
    };
    let mut reasons = Vec::new();
    for call in &chain.calls {
        reasons.extend(reason(call.asking_tokens().collect(), call.ranked.manifest.title(&call.ranked.command.path)));
        let mut offers: Vec<_> = call.offers.iter().collect();
        offers.sort_by_key(|offer| offer.claims.first().map_or(offer.tokens.start, |claim| claim.token));
        for offer in offers {
            let uses = offer.uses().flat_map(|(argument, values)| {
                argument.is_option().then_some(&argument.name).into_iter().chain(values)
            });
            let led_to = uses.map(String::as_str).collect::<Vec<_>>().join(" ");
            let tokens = offer.tokens.clone().chain(offer.claims.iter().map(|claim| claim.token));
            reasons.extend(reason(tokens.collect(), led_to));
        }
    }
    reasons
}

pub(super) fn decline(scene: &Scene<'_>) -> Decline {
    let (request, commands) = (scene.request, &scene.ranking.commands);
    let mut programs: Vec<_> = commands.iter().map(|ranked| ranked.manifest.program()).collect();
    programs.dedup();
    let programs = programs.join(" or ");
    let is_foreign = |&at: &usize| request.is_order(at) && commands.iter().all(|ranked| !ranked.is_asked_by(at));
    let is_unsaid = |&at: &usize| request.tokens[at].is_negated && commands.iter().any(|ranked| ranked.is_asked_by(at));
    let reason = match ((0..request.tokens.len()).find(is_foreign), (0..request.tokens.len()).find(is_unsaid)) {
        _ if commands.is_empty() => "no program matches the request".to_owned(),
        (Some(order), _) => format!("no command of {programs} is known to {}", request.tokens[order].lower),
        (None, Some(_)) => "the request says what not to do, and no command matches the rest".to_owned(),
        (None, None) => format!("no command of {programs} matches the request"),
    };
    let near = scene.ranking.best(&(0..request.tokens.len())).map(|index| &commands[index]);
    let nearest = near.filter(|ranked| !ranked.credits.is_empty() || commands.len() == 1).take(NEAREST).map(|ranked| {
        let description = display::shorten(&ranked.command.description, DESCRIPTION_LIMIT);
        format!("{}: {description}", ranked.manifest.title(&ranked.command.path))
            .trim_end_matches([':', ' '])
            .to_owned()
    });
    Decline { reason, nearest: nearest.collect() }
}
