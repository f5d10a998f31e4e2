//! Planning with no model.
//!
//! Typed values are found first. Commands are ranked by the request's words, and for the best few every way of turning a
//! part of the request into an argument is offered and the best consistent set is chosen. That score ranks the commands
//! again, and decides where the request is cut into steps.
//!
//! Invariant: every value in a plan comes from the request, the folder, the manifest or an earlier step.

mod amend;
mod assign;
mod bridge;
mod call;
mod chain;
mod cue;
mod english;
mod examples;
mod fit;
mod guess;
mod lexicon;
mod offers;
mod rank;
mod render;
mod request;
mod sentence;
mod topic;
mod verdict;
mod weights;

use std::collections::HashSet;

use self::chain::{Chain, Solver};
use self::lexicon::Lexicon;
use self::rank::Ranking;
use self::request::{Request, Value};
use super::Planner;
use super::verdict::{Candidate, Proposal};
use crate::manifest::{Command, Kind, Manifest};
use crate::plan::{Decline, Draft, Plan, Status, Workspace, validate};

/// A longer request is no request for a few commands, and is declined.
const TOKEN_LIMIT: usize = 600;

/// What is known about one request.
struct Scene<'a> {
    request: &'a Request<'a>,
    lexicon: &'a Lexicon<'a>,
    ranking: &'a Ranking<'a>,
    workspace: &'a Workspace,
    /// The request's plain values, less the words that only look like one, such as `s3` and `h264`.
    is_plain_value: Vec<bool>,
}

/// The readings of `text` that the catalog's options allow.
pub(super) fn propose(planner: &Planner<'_>, text: &str) -> Proposal {
    let work = |scene: &Scene<'_>| candidates(planner, &Solver::new(scene));
    let candidates = with_scene(planner, text, &in_play(planner, text), work).unwrap_or_default();
    let decline = Decline { reason: "no command matches the request".to_owned(), nearest: Vec::new() };
    Proposal { candidates, decline, asks_for_information: false }
}

/// Up to `limit` commands that `text` may need: those of the best readings, then the rest by their words.
pub(super) fn survey<'a>(planner: &Planner<'a>, text: &str, limit: usize) -> Vec<(&'a Manifest, &'a Command)> {
    let commands = in_play(planner, text);
    let indices = with_scene(planner, text, &commands, |scene| {
        let solver = Solver::new(scene);
        let index_of = |call: call::Call<'_, '_>| {
            scene.ranking.commands.iter().position(|ranked| std::ptr::eq(ranked, call.ranked))
        };
        let planned = solver
            .chains(planner.context.last_file())
            .into_iter()
            .filter_map(|chain| solver.bridge(chain))
            .take(3)
            .flat_map(|chain| chain.calls)
            .filter_map(index_of);
        let mut seen = HashSet::new();
        let indices = planned
            .chain(scene.ranking.best(&(0..scene.request.tokens.len()), limit))
            .filter(|&index| seen.insert(index));
        indices.take(limit).collect::<Vec<_>>()
    });
    indices.into_iter().flatten().map(|index| commands[index]).collect()
}

fn in_play<'a>(planner: &Planner<'a>, text: &str) -> Vec<(&'a Manifest, &'a Command)> {
    planner.catalog.in_play(&planner.context.words_with(text))
}

/// The request itself, if it is a valid command line.
pub(super) fn as_typed(planner: &Planner<'_>, text: &str) -> Option<Plan> {
    if !verdict::is_command_line(text, planner.catalog) {
        return None;
    }
    let plan = validate(Draft::parse(text), planner.catalog, planner.workspace).ok()?;
    (plan.status() != Status::NoMatch).then_some(plan)
}

fn candidates(planner: &Planner<'_>, solver: &Solver<'_, '_>) -> Vec<Candidate> {
    let scene = solver.scene;
    let candidate = |statements, used: &dyn Fn(usize) -> bool| Candidate {
        statements,
        confidence: 0.5,
        is_confident: true,
        unused: verdict::unused(scene, used),
        loose: Vec::new(),
        reasons: Vec::new(),
    };
    let amended = planner.context.recent().last().and_then(|last| amend::amend(last, solver));
    let amended = amended.map(|(statement, used)| candidate(vec![statement], &|token| used.contains(&token)));
    let shipped = scene.ranking.commands.iter().flat_map(|ranked| &ranked.command.examples);
    let remembered = examples::best(shipped.chain(&planner.context.learned), scene)
        .map(|statements| candidate(statements, &|_| true));
    let chains = verdict::credible(solver.chains(planner.context.last_file()), scene);
    let solved = chains.into_iter().filter_map(|chain| solver.bridge(chain)).map(|chain| {
        let mut candidate = candidate(render::statements(&chain.calls), &|token| verdict::uses(&chain, token));
        candidate.unused.extend(verdict::near_misses(&chain, solver));
        candidate
    });
    remembered.into_iter().chain(amended).chain(solved).collect()
}

fn with_scene<T>(
    planner: &Planner<'_>,
    text: &str,
    commands: &[(&Manifest, &Command)],
    work: impl FnOnce(&Scene<'_>) -> T,
) -> Option<T> {
    if text.split(|c: char| c.is_whitespace() || c == ',').nth(TOKEN_LIMIT).is_some() {
        return None;
    }
    let mut request = Request::read(text, planner.workspace);
    request.take_as_words(|name| commands.iter().any(|(_, command)| command.topics.iter().any(|topic| topic == name)));
    if request.tokens.is_empty() {
        return None;
    }
    let lexicon = Lexicon::new(&request, commands);
    let ranking = rank::rank(planner.catalog, commands, &request, &lexicon);
    let mut is_plain_value = request.is_value.clone();
    for mention in request
        .mentions
        .iter()
        .filter(|mention| mention.value == Value::Identifier && ranking.is_known[mention.tokens.start])
    {
        is_plain_value[mention.tokens.start] = mention.text.contains(':');
    }
    // A plan that drops the `.tmp` of "the .tmp files" does more than was asked.
    for mention in request.mentions.iter().filter(|mention| mention.value == Value::Formed(Kind::Glob)) {
        is_plain_value[mention.tokens.start] |=
            !ranking.is_known[mention.tokens.start] || !ranking.commands.iter().any(|ranked| ranked.is_curated);
    }
    // "to Colorado" and "on Slack" name something that a plan must not pass over in silence.
    let follows_preposition = |at: usize| at > 0 && request.tokens[at - 1].says(&["to", "on", "into", "onto"]);
    for mention in request
        .mentions
        .iter()
        .filter(|mention| mention.value == Value::Identifier && !ranking.is_known[mention.tokens.start])
    {
        is_plain_value[mention.tokens.start] |= follows_preposition(mention.tokens.start);
    }
    Some(work(&Scene {
        request: &request,
        lexicon: &lexicon,
        ranking: &ranking,
        workspace: planner.workspace,
        is_plain_value,
    }))
}
