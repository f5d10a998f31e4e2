//! "Same, but with …": a request that changes the last command.

use super::chain::Solver;
use super::english::Class;
use super::offers::{Offer, Use};
use super::{Scene, account, render};
use crate::manifest::{Argument, Role};
use crate::plan::Reason;
use crate::plan::grammar::{self, Token};
use crate::planner::score::Weights;
use crate::planner::verdict::Candidate;
use crate::syntax;

/// How far into a request the word that marks it as an amendment may stand.
const OPENING: usize = 4;

/// The last command with what the request changes.
pub(super) fn amend(last: &str, solver: &Solver<'_, '_>, weights: &Weights) -> Option<Candidate> {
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

    let mut changes = solver.problem(index, &(0..tokens.len())).solve(1).pop()?.offers;
    changes.retain(|offer| {
        !offer.needs_bridge && offer.score() > 0.0 && (!offer.tokens.is_empty() || !offer.claims.is_empty())
    });
    let changed = || changes.iter().flat_map(Offer::uses);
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
        changed().any(|(other, _)| std::ptr::eq(other, argument) || excludes(other))
            || is_denied(argument, scene)
            || (has_new_input || is_other) && argument.role() == Some(Role::Output)
    };
    let values = |binding: &grammar::Binding<'_>| binding.values.iter().map(|(_, value)| value.clone()).collect();
    let carried = reading.bindings.iter().filter_map(|binding| {
        Some(Use { argument: ranked.command.argument(&binding.argument.name)?, values: values(binding) })
    });
    let mut uses: Vec<_> = carried.filter(|used| !is_replaced(used.argument)).collect();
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

    uses.extend(changed().map(|(argument, values)| Use { argument, values: values.to_vec() }));
    uses.sort_by_key(|used| ranked.command.arguments().position(|declared| std::ptr::eq(declared, used.argument)));
    let path = if is_other { &ranked.command.path } else { &reading.path };
    statement.commands.last_mut()?.words = render::line(ranked.manifest, path, &uses).commands.pop()?.words;
    let is_used = |at: usize| changes.iter().any(|offer| offer.rests_on(at));
    let unused = account::unused_values(scene, is_used);
    let is_passed_over = |&at: &usize| {
        let token = &tokens[at];
        let is_plain =
            [Class::Generic, Class::Amendment, Class::Filler, Class::Negation, Class::Contrast, Class::Courtesy];
        let is_dropped = token.is_negated && uses.len() - changed().count() < reading.bindings.len();
        let is_heard = is_used(at) || is_dropped || ranked.credit(at).is_some() || scene.is_plain_value[at];
        !is_heard && !token.is_stop && !is_plain.into_iter().any(|class| token.is(class))
    };
    let is_confident = changes.iter().all(|offer| !offer.is_guess) && !(0..tokens.len()).any(|at| is_passed_over(&at));
    Some(Candidate {
        statements: vec![statement],
        confidence: weights.of(if is_confident {
            "confidence of an amendment"
        } else {
            "confidence of a loose amendment"
        }),
        is_confident,
        unused: unused.into_iter().map(|part| scene.request.source(&part).to_owned()).collect(),
        loose: Vec::new(),
        reasons: vec![Reason {
            words: scene.request.text.to_owned(),
            led_to: "a change to the last command".to_owned(),
        }],
    })
}

/// The last command, unless the request names another better, as "the same as a contour plot" does.
fn meant_command(last: usize, scene: &Scene<'_>) -> usize {
    let naming = |index: usize| {
        let ranked = &scene.ranking.commands[index];
        let names = ranked.credits.iter().filter(|credit| credit.field.names());
        let change = ranked.judge.when(index != last, "amendment changes the command");
        names.map(|credit| credit.evidence.score).sum::<f32>() + change.score
    };
    (0..scene.ranking.commands.len()).max_by(|&a, &b| naming(a).total_cmp(&naming(b))).unwrap_or(last)
}

fn is_denied(argument: &Argument, scene: &Scene<'_>) -> bool {
    let names = argument.cues.iter().map(String::as_str).chain([argument.name.trim_start_matches('-')]);
    names.filter(|name| !name.contains('_')).any(|name| !scene.lexicon.find(&format!("no {name}")).is_empty())
}
