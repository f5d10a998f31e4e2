//! "Same, but with …": a request that changes the last command.

use super::chain::Solver;
use super::english::Class;
use super::offers::Offer;
use super::{Scene, assign, render};
use crate::manifest::{Argument, Role};
use crate::plan::grammar::{self, Token};
use crate::syntax::{self, Statement};

/// How far into a request the word that marks it as an amendment may stand.
const OPENING: usize = 4;
/// How much more a request must ask for another command than for the last one, to mean the other.
const SWITCH_MARGIN: f32 = 1.2;

/// The last command with what the request changes, and the tokens that it used.
pub(super) fn amend(last: &str, solver: &Solver<'_, '_>) -> Option<(Statement, Vec<usize>)> {
    let (scene, tokens) = (solver.scene, &solver.scene.request.tokens);
    let says_same = tokens.iter().take(OPENING).chain(tokens.last()).any(|token| token.is(Class::Amendment));
    let starts_loosely = tokens.first()?.says(&["but", "with", "without"])
        || tokens[0].says(&["now", "and"]) && tokens.get(1)?.says(&["with", "without", "in", "at"]);
    if !says_same && !starts_loosely {
        return None;
    }
    let mut statement = syntax::parse(last).pop()?;
    let words: Vec<_> =
        statement.commands.last()?.words.iter().map(|word| Token { text: word.text(), is_open: false }).collect();
    let commands = &scene.ranking.commands;
    let manifest = commands.iter().find(|ranked| ranked.manifest.program() == words[0].text)?.manifest;
    let reading = grammar::read(manifest, &words);
    let before = commands.iter().position(|ranked| std::ptr::eq(ranked.command, reading.command()))?;
    let index = meant_command(before, scene);
    let (ranked, is_other) = (&commands[index], index != before);

    let mut changes = assign::solve(ranked, solver.offers(index), &[], &(0..tokens.len()), &[]).offers;
    changes.retain(|offer| {
        !offer.needs_bridge && offer.score() > 0.0 && (!offer.value.is_empty() || !offer.claims.is_empty())
    });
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
        // Another input or command must not overwrite the first result.
        changed().any(|(other, _)| std::ptr::eq(*other, argument) || excludes(other))
            || is_denied(argument, scene)
            || (has_new_input || is_other) && argument.role() == Some(Role::Output)
    };
    let values = |binding: &grammar::Binding<'_>| binding.values.iter().map(|value| value.1.clone()).collect();
    let carried = reading
        .bindings
        .iter()
        .filter_map(|binding| Some((ranked.command.argument(&binding.argument.name)?, values(binding))));
    let mut uses: Vec<_> = carried.filter(|(argument, _)| !is_replaced(argument)).collect();
    let is_unchanged = !is_other && changes.is_empty() && uses.len() == reading.bindings.len();
    let is_whole =
        is_other || reading.bindings.iter().all(|binding| ranked.command.argument(&binding.argument.name).is_some());
    if !reading.unverified.is_empty()
        || !is_whole
        || is_other && uses.is_empty()
        || is_unchanged && (tokens.len() > OPENING || !says_same)
    {
        return None;
    }

    uses.extend(changed().cloned());
    uses.sort_by_key(|(argument, _)| ranked.command.arguments().position(|declared| std::ptr::eq(declared, *argument)));
    let path = if is_other { &ranked.command.path } else { &reading.path };
    statement.commands.last_mut()?.words = render::line(ranked.manifest, path, &uses).commands.pop()?.words;
    let used =
        |offer: &Offer<'_>| offer.value.clone().chain(offer.claims.iter().map(|claim| claim.0)).collect::<Vec<_>>();
    Some((statement, changes.iter().flat_map(used).collect()))
}

/// The last command, unless the request names another, as "the same as a contour plot" does.
fn meant_command(last: usize, scene: &Scene<'_>) -> usize {
    let direct = |index: usize| {
        scene.ranking.commands[index]
            .credits
            .iter()
            .filter(|credit| credit.is_direct)
            .map(|credit| credit.amount)
            .sum::<f32>()
    };
    let best = (0..scene.ranking.commands.len()).max_by(|&a, &b| direct(a).total_cmp(&direct(b)));
    best.filter(|&best| direct(best) > direct(last) + SWITCH_MARGIN).unwrap_or(last)
}

fn is_denied(argument: &Argument, scene: &Scene<'_>) -> bool {
    let names = argument.cues.iter().map(String::as_str).chain([argument.name.trim_start_matches('-')]);
    names.filter(|name| !name.contains('_')).any(|name| !scene.lexicon.find(&format!("no {name}")).is_empty())
}
