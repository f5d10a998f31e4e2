//! "Same, but with …": a request that changes the last command.

use super::chain::Solver;
use super::english::Class;
use super::{assign, render};
use crate::manifest::{Argument, Role};
use crate::plan::grammar::{self, Token};
use crate::syntax::{self, Statement};

/// How far into a request the word that marks it as an amendment may stand.
const OPENING: usize = 4;

/// The last command with what the request changes, and the tokens that it used.
pub(super) fn amend(last: &str, solver: &Solver<'_, '_>) -> Option<(Statement, Vec<usize>)> {
    let (scene, tokens) = (solver.scene, &solver.scene.request.tokens);
    let opens = tokens.iter().take(OPENING).any(|token| token.is(Class::Amendment)) || tokens.first()?.says(&["but"]);
    if !opens && !tokens.last()?.is(Class::Amendment) {
        return None;
    }
    let mut statement = syntax::parse(last).pop()?;
    let words: Vec<_> =
        statement.commands.last()?.words.iter().map(|word| Token { text: word.text(), is_open: false }).collect();
    let manifest = scene.ranking.commands.iter().find(|ranked| ranked.manifest.program() == words[0].text)?.manifest;
    let reading = grammar::read(manifest, &words);
    let index = scene.ranking.commands.iter().position(|ranked| std::ptr::eq(ranked.command, reading.command()))?;
    let (ranked, span) = (&scene.ranking.commands[index], 0..tokens.len());
    // "the same as a contour plot" asks for another command.
    let direct = |index: usize| {
        scene.ranking.commands[index]
            .credits
            .iter()
            .filter(|credit| credit.is_direct)
            .map(|credit| credit.amount)
            .sum::<f32>()
    };
    let mut changes = assign::solve(ranked, solver.offers(index), &[], &span, &[]).offers;
    changes.retain(|offer| {
        !offer.needs_bridge && offer.score() > 0.0 && (!offer.value.is_empty() || !offer.claims.is_empty())
    });
    let denied = |argument: &Argument| {
        let names = argument.cues.iter().map(String::as_str).chain([argument.name.trim_start_matches('-')]);
        names.filter(|name| !name.contains('_')).any(|name| !scene.lexicon.find(&format!("no {name}")).is_empty())
    };
    let is_other_command =
        (0..scene.ranking.commands.len()).any(|other| direct(other) > direct(index) + 2.0) && changes.is_empty();
    if is_other_command
        || !reading.unverified.is_empty()
        || changes.is_empty()
            && !reading.bindings.iter().any(|binding| denied(binding.argument))
            && tokens.len() > OPENING
    {
        return None;
    }

    let changed = || changes.iter().flat_map(|offer| &offer.uses);
    let has_new_input =
        changed().any(|(argument, _)| argument.role() == Some(Role::Input) && ranked.command.is_usual(argument));
    let is_replaced = |argument: &Argument| {
        let excludes = |other: &Argument| {
            ranked
                .command
                .exclusive
                .iter()
                .any(|group| [argument, other].iter().all(|member| group.arguments.contains(&member.name)))
        };
        // Another input must not overwrite the first one's result.
        changed().any(|(other, _)| std::ptr::eq(*other, argument) || excludes(other))
            || denied(argument)
            || has_new_input && argument.role() == Some(Role::Output)
    };
    let kept = reading.bindings.iter().filter(|binding| !is_replaced(binding.argument));
    let mut uses: Vec<_> = kept
        .map(|binding| (binding.argument, binding.values.iter().map(|value| value.1.clone()).collect()))
        .chain(changed().cloned())
        .collect();
    uses.sort_by_key(|(argument, _)| ranked.command.arguments().position(|declared| std::ptr::eq(declared, *argument)));
    statement.commands.last_mut()?.words = render::line(manifest, &reading.path, &uses).commands.pop()?.words;
    Some((
        statement,
        changes.iter().flat_map(|offer| offer.value.clone().chain(offer.claims.iter().map(|claim| claim.0))).collect(),
    ))
}
