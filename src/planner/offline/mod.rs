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
mod verdict;
mod weights;

use self::chain::Solver;
use self::lexicon::Lexicon;
use self::rank::Ranking;
use self::request::{Request, Value};
use super::Planner;
use crate::manifest::{Command, Manifest};
use crate::plan::{Draft, Plan, Status, Workspace, validate};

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

/// Up to `limit` valid plans, best first.
pub(super) fn plans(planner: &Planner<'_>, text: &str, limit: usize) -> Vec<Plan> {
    let check = |draft| {
        validate(draft, planner.catalog, planner.workspace).ok().filter(|plan| plan.status() != Status::NoMatch)
    };
    if let Some(plan) = verdict::is_command_line(text, planner.catalog).then(|| check(Draft::parse(text))).flatten() {
        return vec![plan];
    }
    with_scene(planner, text, |scene| {
        let solver = Solver::new(scene);
        let draft = |statements, used: &dyn Fn(usize) -> bool| {
            let mut draft = Draft::of(statements, text);
            draft.unused = verdict::unused(scene, used);
            draft
        };
        let amended = planner.context.recent().last().and_then(|last| amend::amend(last, &solver));
        let amended = amended.map(|(statement, used)| draft(vec![statement], &|token| used.contains(&token)));
        let shipped = scene.ranking.commands.iter().flat_map(|ranked| &ranked.command.examples);
        let remembered = examples::best(shipped.chain(&planner.context.learned), scene)
            .map(|statements| draft(statements, &|_| true));
        let solved = verdict::credible(solver.chains(planner.context.last_file()), scene)
            .into_iter()
            .filter_map(|chain| solver.bridge(chain));
        let solved = solved.map(|chain| {
            let mut draft =
                draft(chain.calls.iter().map(render::statement).collect(), &|token| verdict::uses(&chain, token));
            draft.unused.extend(verdict::near_misses(&chain, &solver));
            draft
        });

        let mut seen = std::collections::HashSet::new();
        let drafts = remembered.into_iter().chain(amended).chain(solved);
        drafts.filter_map(check).filter(|plan| seen.insert(plan.lines())).take(limit).collect()
    })
}

/// The commands that `text` most likely needs, best first: those of the best plans, then the rest by their words.
pub(super) fn rank<'a>(planner: &Planner<'a>, text: &str, limit: usize) -> Vec<(&'a Manifest, &'a Command)> {
    let indices: Vec<usize> = with_scene(planner, text, |scene| {
        let solver = Solver::new(scene);
        let chains =
            solver.chains(planner.context.last_file()).into_iter().filter_map(|chain| solver.bridge(chain)).take(3);
        let index_of = |call: assign::Call<'_, '_>| {
            scene.ranking.commands.iter().position(|ranked| std::ptr::eq(ranked, call.ranked))
        };
        let planned = chains.flat_map(|chain| chain.calls).filter_map(index_of);
        let mut seen = std::collections::HashSet::new();
        planned
            .chain(scene.ranking.best(&(0..scene.request.tokens.len()), limit))
            .filter(|&index| seen.insert(index))
            .take(limit)
            .collect()
    });
    let commands: Vec<_> = planner.catalog.plannable().collect();
    indices.into_iter().map(|index| commands[index]).collect()
}

fn with_scene<T>(planner: &Planner<'_>, text: &str, work: impl FnOnce(&Scene<'_>) -> Vec<T>) -> Vec<T> {
    if text.split(|c: char| c.is_whitespace() || c == ',').nth(TOKEN_LIMIT).is_some() {
        return Vec::new();
    }
    let request = Request::read(text, planner.workspace);
    if request.tokens.is_empty() {
        return Vec::new();
    }
    let lexicon = Lexicon::new(&request, planner.catalog);
    let ranking = rank::rank(planner.catalog, &request, &lexicon);
    let mut is_plain_value = request.is_value.clone();
    for mention in request
        .mentions
        .iter()
        .filter(|mention| mention.value == Value::Identifier && ranking.is_known[mention.tokens.start])
    {
        is_plain_value[mention.tokens.start] = mention.text.contains(':');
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
    work(&Scene {
        request: &request,
        lexicon: &lexicon,
        ranking: &ranking,
        workspace: planner.workspace,
        is_plain_value,
    })
}
