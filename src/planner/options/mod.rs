//! Candidates from a program's options: for the toolkit, our own commands, and programs known only by their help.
//!
//! Typed values are found first. Commands are ranked by the request's words, and for the best few every way of turning a
//! part of the request into an argument is offered and the best consistent sets are chosen. Those readings compete with
//! each other and with declining. docs/planner.md follows one request through.
//!
//! Invariants: every value in a plan comes from the request, the folder, the manifest or an earlier step. Every number
//! that scores a reading is in `weights.tsv`.

mod account;
mod amend;
mod assign;
mod bridge;
mod call;
mod chain;
pub(super) mod confidence;
mod cue;
mod english;
mod examples;
mod explain;
mod form;
mod hint;
mod lexicon;
pub(super) mod model;
mod offers;
mod phrasing;
mod rank;
mod render;
mod renown;
mod request;
mod sentence;
#[cfg(test)]
mod tests;
mod topic;
mod value;
pub(super) mod wording;

use std::collections::HashSet;
use std::sync::OnceLock;

use self::account::Account;
use self::chain::{Chain, Solver};
pub(super) use self::examples::AN_EXAMPLE;
use self::lexicon::Lexicon;
use self::model::{Evidence, Family, Model, Tables};
use self::rank::Ranking;
use self::request::{Request, Value};
use super::Planner;
use super::score::{Features, softmax};
use super::verdict::{Candidate, Proposal};
use crate::manifest::{Argument, Catalog, Command, Kind, Manifest, formats};
use crate::plan::{Decline, Draft, Plan, Reason, Status, Workspace, manifest_for, validate};
use crate::syntax::Statement;
use crate::text::terms;

/// A longer request is no request for a few commands, and is declined.
const TOKEN_LIMIT: usize = 600;
/// How many installed programs an open catalog is asked for.
const PROGRAM_LIMIT: usize = 3;
/// How many readings go on to the verdict.
const CANDIDATE_LIMIT: usize = 10;

/// What is known about one request.
struct Scene<'a> {
    request: &'a Request<'a>,
    lexicon: &'a Lexicon<'a>,
    ranking: &'a Ranking<'a>,
    workspace: &'a Workspace,
    guide: Option<&'a dyn Guide>,
    /// The request's plain values, less the words that only look like one, such as `s3` and `h264`.
    is_plain_value: Vec<bool>,
    /// The paths and URLs that have the shape which some argument of the catalog looks for.
    is_shaped: Vec<bool>,
}

impl Scene<'_> {
    /// The words of daily life, such as "kitchen", that neither the catalog nor the folder has.
    fn worldly_words(&self) -> impl Iterator<Item = usize> {
        let is_worldly = |&at: &usize| {
            let token = &self.request.tokens[at];
            token.stem.as_deref().is_some_and(english::is_worldly)
                && !self.is_plain_value[at]
                && !self.ranking.is_known[at]
                && !self.workspace.has(&token.text)
        };
        (0..self.request.tokens.len()).filter(is_worldly)
    }
}

/// Steers the search to a known answer, so that fitting sees how the answer scores.
pub(super) trait Guide {
    fn allows(&self, command: &Command) -> bool;
    fn on_argument(&self, command: &Command, argument: &Argument, values: &[String]) -> Guidance;
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(any(test, feature = "fit")), expect(dead_code, reason = "only fitting has a guide"))]
pub(super) enum Guidance {
    Wrong,
    Allowed,
    Wanted,
}

/// One way to take a request. With no statements, it is to decline.
pub(super) struct Reading {
    pub(super) statements: Vec<Statement>,
    pub(super) score: f32,
    /// What the score is made of, if the model records that.
    #[cfg_attr(not(any(test, feature = "fit")), expect(dead_code, reason = "only fitting reads them"))]
    pub(super) features: Features,
    pub(super) doubts: Features,
    pub(super) family: Family,
    /// It is not sure at any confidence.
    pub(super) is_risky: bool,
    pub(super) unused: Vec<String>,
    /// The other words that it has no use for.
    loose: Vec<String>,
    reasons: Vec<Reason>,
}

/// The readings of `text` that the catalog's options allow.
pub(super) fn propose(planner: &Planner<'_>, text: &str) -> Proposal {
    propose_with(planner, text, Tables::fitted())
}

pub(super) fn propose_with(planner: &Planner<'_>, text: &str, tables: Tables<'_>) -> Proposal {
    let model = Model::new(tables, false);
    let proposal = with_scene(planner, text, &in_play(planner, text), &model, None, |scene| {
        let solver = Solver::new(scene);
        let weights = model.tables.weights;
        let shipped = scene.ranking.commands.iter().flat_map(|ranked| &ranked.command.examples);
        let remembered = examples::best(shipped.chain(&planner.context.learned), planner.catalog, scene, weights);
        let amended = planner.context.recent().last().and_then(|last| amend::amend(last, &solver, weights));
        let mut candidates: Vec<_> = remembered.into_iter().chain(amended).collect();
        let mut ceiling = candidates.first().map_or(1.0, |first| 1.0 - first.confidence);
        let chains = chains(planner, &solver);
        if let Some(survey) = planner.survey.filter(|survey| survey.text == text && !planner.catalog.is_open()) {
            survey.order.get_or_init(|| by_likelihood(&chains, &solver));
        }
        let readings = read(chains, &solver, &model);
        let shares = softmax(&readings.iter().map(|reading| reading.score).collect::<Vec<_>>());
        let is_declined = readings
            .first()
            .is_none_or(|best| best.statements.is_empty() && confidence::declines(shares[0], best.family, weights));
        let plans =
            readings.into_iter().zip(shares).filter(|(reading, _)| !is_declined && !reading.statements.is_empty());
        for (Reading { statements, doubts, family, is_risky, unused, loose, reasons, .. }, share) in
            plans.take(CANDIDATE_LIMIT)
        {
            let confidence = confidence::chance(&confidence::features(&doubts, family, share), weights).min(ceiling);
            let is_confident = !is_risky && confidence >= confidence::threshold(family, weights);
            // At most one of them is right.
            ceiling = confidence.min(1.0 - confidence);
            let loose = if is_confident || !unused.is_empty() { Vec::new() } else { loose };
            candidates.push(Candidate { statements, confidence, is_confident, unused, loose, reasons });
        }
        let asks_for_information = scene.request.asks_for_information();
        Proposal { candidates, decline: explain::decline(scene), asks_for_information }
    });
    proposal
        .unwrap_or_else(|reason| Proposal { decline: Decline { reason, nearest: Vec::new() }, ..Proposal::default() })
}

/// The readings of `text` under another model, best first, and whether it asks for information.
#[cfg(any(test, feature = "fit"))]
pub(super) fn readings(
    planner: &Planner<'_>,
    text: &str,
    model: &Model<'_>,
    guide: Option<&dyn Guide>,
) -> (Vec<Reading>, bool) {
    let work = |scene: &Scene<'_>| {
        let solver = Solver::new(scene);
        (read(chains(planner, &solver), &solver, model), scene.request.asks_for_information())
    };
    with_scene(planner, text, &in_play(planner, text), model, guide, work).unwrap_or_default()
}

/// The signs in `text` from which wording is learned.
#[cfg(any(test, feature = "fit"))]
pub(super) fn signs(text: &str, workspace: &Workspace) -> Vec<wording::Sign> {
    wording::signs(&Request::read(text, workspace))
}

/// Which commands a request may need. A planner that is given one fills it in on its way, to spare a second search.
#[derive(Debug)]
pub(super) struct Survey<'t> {
    text: &'t str,
    /// Indices into the commands in play.
    order: OnceLock<Vec<usize>>,
}

impl<'t> Survey<'t> {
    pub(super) fn of(text: &'t str) -> Self {
        Self { text, order: OnceLock::new() }
    }

    /// The likeliest first.
    pub(super) fn commands<'a>(self, planner: &Planner<'a>, limit: usize) -> Vec<(&'a Manifest, &'a Command)> {
        let (commands, model) = (in_play_or_installed(planner, self.text), Model::new(Tables::fitted(), false));
        let search = |scene: &Scene<'_>| {
            let solver = Solver::new(scene);
            by_likelihood(&chains(planner, &solver), &solver)
        };
        let order =
            self.order.into_inner().or_else(|| with_scene(planner, self.text, &commands, &model, None, search).ok());
        order.into_iter().flatten().take(limit).map(|index| commands[index]).collect()
    }
}

/// The commands of the best chains, then the rest by their words.
fn by_likelihood<'s, 'a>(chains: &[Chain<'s, 'a>], solver: &Solver<'s, 'a>) -> Vec<usize> {
    let calls = chains.iter().take(CANDIDATE_LIMIT).flat_map(|chain| &chain.calls);
    let by_words = solver.scene.ranking.best(&(0..solver.scene.request.tokens.len()));
    let mut seen = HashSet::new();
    calls.filter_map(|call| solver.index_of(call)).chain(by_words).filter(|&index| seen.insert(index)).collect()
}

fn chains<'s, 'a>(planner: &Planner<'_>, solver: &Solver<'s, 'a>) -> Vec<Chain<'s, 'a>> {
    solver.chains(planner.context.last_file()).into_iter().filter_map(|chain| solver.bridge(chain)).collect()
}

fn in_play<'a>(planner: &Planner<'a>, text: &str) -> Vec<(&'a Manifest, &'a Command)> {
    planner.catalog.in_play(&planner.context.words_with(text))
}

/// Those too of the installed programs that may fit. That is a guess, good enough to show a model but not to plan from.
fn in_play_or_installed<'a>(planner: &Planner<'a>, text: &str) -> Vec<(&'a Manifest, &'a Command)> {
    let (catalog, mut commands) = (planner.catalog, in_play(planner, text));
    let chosen = if catalog.is_open() { catalog.choose(text, PROGRAM_LIMIT) } else { Vec::new() };
    for manifest in chosen.into_iter().filter(|manifest| catalog.programs().all(|given| given != manifest.program())) {
        let plannable = manifest.commands.iter().filter(|command| !command.hidden && !command.subcommand_required);
        commands.extend(plannable.map(|command| (manifest, command)));
    }
    commands
}

/// Whether a word in lower case says what a request is about, as "show" and "file" do not.
pub(super) fn is_telling_word(word: &str) -> bool {
    !terms::is_stop_word(word) && !english::Classes::of(word).has(english::Class::Generic)
}

/// Whether this is the stem of a word such as "delete".
pub(super) fn is_removal(stem: &str) -> bool {
    [stem, &format!("{stem}e")].iter().any(|word| english::Classes::of(word).has(english::Class::Removal))
}

/// The request itself, if it is a valid command line.
pub(super) fn as_typed(planner: &Planner<'_>, text: &str) -> Option<Plan> {
    if !is_command_line(text, planner.catalog) || ends_in_english(text, planner.workspace) {
        return None;
    }
    let plan = validate(Draft::parse(text), planner.catalog, planner.workspace).ok()?;
    (plan.status() != Status::NoMatch).then_some(plan)
}

/// "find the large files" is no command line, though it starts like one.
fn is_command_line(text: &str, catalog: &Catalog) -> bool {
    let mut words = text.split_whitespace();
    let Some(program) = words.next() else { return false };
    let is_prose = words.clone().any(|word| word.len() > 1 && terms::is_stop_word(word));
    let has_option = words.clone().any(|word| word.starts_with('-'));
    if is_prose && !has_option {
        return false;
    }
    manifest_for(catalog, program).is_some_and(|manifest| {
        let starts_arguments = |first: &str| {
            manifest.subcommands("").contains(&first)
                || first.contains(['.', '/'])
                || manifest.command("").is_some_and(|root| root.bare_options)
        };
        has_option || words.next().is_none_or(starts_arguments)
    })
}

/// "sort nums.txt numerically" is an order to a program whose name is an English verb.
fn ends_in_english(text: &str, workspace: &Workspace) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_english = |word: &&str| word.trim_end_matches(',').chars().all(char::is_alphabetic) && !workspace.has(word);
    words.len() > 2
        && super::typed::is_english(words[0])
        && words.iter().all(|word| !word.starts_with('-'))
        && words[2..].iter().any(is_english)
}

/// The different plans for the request, and declining it, best first.
fn read<'s, 'a>(chains: Vec<Chain<'s, 'a>>, solver: &Solver<'s, 'a>, model: &Model<'_>) -> Vec<Reading> {
    let scene = solver.scene;
    let reading = |chain: Chain<'_, '_>| {
        let (account, judge) = (Account::new(&chain, scene), chain.calls.first()?.ranked.judge);
        // An overlay states the formats, so asking for another file would not help.
        if judge.family.has_phrases() && account.is_mismatch() {
            return None;
        }
        let (evidence, unused) = (account.evidence(judge) + chain.evidence.clone(), account.unused());
        Some(Reading {
            statements: render::statements(&chain.calls),
            score: evidence.score,
            features: model.features(&evidence),
            doubts: confidence::doubts(&chain, &account, unused.len(), solver),
            family: judge.family,
            is_risky: confidence::is_risky(&chain, &account, scene),
            unused,
            loose: account.marked(),
            reasons: explain::reasons(&chain, scene),
        })
    };
    let mut readings: Vec<_> = chains.into_iter().filter_map(reading).collect();
    readings.extend(declining(scene, model));
    readings.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::new();
    readings.retain(|reading| seen.insert(reading.statements.iter().map(|it| it.source.clone()).collect::<Vec<_>>()));
    readings
}

fn declining(scene: &Scene<'_>, model: &Model<'_>) -> Option<Reading> {
    let (request, judge) = (scene.request, scene.ranking.commands.first()?.judge);
    let words: Vec<_> = (0..request.tokens.len()).filter(|&at| !request.tokens[at].is_stop).collect();
    let stems = words.iter().filter_map(|&at| request.stem(at));
    let known = words.iter().filter(|&&at| scene.ranking.is_known[at]).count();
    let is_strange = |&&at: &&usize| !scene.ranking.is_known[at] && !scene.is_plain_value[at];
    let rare = words.iter().filter(is_strange).filter(|&&at| scene.lexicon.commonness[at] == 0.0).count();
    let personal = request.tokens.iter().filter(|token| token.is(english::Class::Personal)).count();
    let evidence = judge.note("decline")
        + judge.weigh("decline rare words", (rare as f32).ln_1p())
        + judge.weigh("decline worldly words", (scene.worldly_words().count() as f32).ln_1p())
        + judge.weigh("decline personal words", (personal as f32).ln_1p())
        + judge.weigh("decline a long request", (words.len() as f32).ln_1p())
        + judge.weigh("decline known words", known as f32 / words.len().max(1) as f32)
        + judge.when(scene.is_plain_value.contains(&true), "decline a request with values")
        + stems
            .map(|stem| judge.own(format_args!("decline {stem}")) + judge.word(format_args!("decline {stem}")))
            .sum::<Evidence>();
    Some(Reading {
        statements: Vec::new(),
        score: evidence.score,
        features: model.features(&evidence),
        doubts: Features::default(),
        family: judge.family,
        is_risky: false,
        unused: Vec::new(),
        loose: Vec::new(),
        reasons: Vec::new(),
    })
}

/// Fails, with the reason for the user, if there is nothing to read or too much.
fn with_scene<T>(
    planner: &Planner<'_>,
    text: &str,
    commands: &[(&Manifest, &Command)],
    model: &Model<'_>,
    guide: Option<&dyn Guide>,
    work: impl FnOnce(&Scene<'_>) -> T,
) -> Result<T, String> {
    if text.split(|c: char| c.is_whitespace() || c == ',').nth(TOKEN_LIMIT).is_some() {
        return Err(format!("the request is longer than the limit of {TOKEN_LIMIT} words"));
    }
    let mut request = Request::read(text, planner.workspace);
    request.take_as_words(|name| commands.iter().any(|(_, command)| command.topics.iter().any(|topic| topic == name)));
    if request.tokens.is_empty() {
        return Err("the request has no words".to_owned());
    }
    let signs = wording::signs(&request);
    let lexicon = Lexicon::new(&request, &signs, commands, model.tables.vocabulary);
    let ranking = rank::rank(commands, &request, &signs, &lexicon, model);
    let is_plain_value = plain_values(&request, &ranking);
    let (workspace, is_shaped) = (planner.workspace, shaped_places(&request, commands));
    Ok(work(&Scene {
        request: &request,
        lexicon: &lexicon,
        ranking: &ranking,
        workspace,
        guide,
        is_plain_value,
        is_shaped,
    }))
}

fn shaped_places(request: &Request<'_>, commands: &[(&Manifest, &Command)]) -> Vec<bool> {
    let arguments = commands.iter().flat_map(|(_, command)| {
        command.arguments_with_formats().filter(|it| !it.shapes.is_empty() && it.kind().is_place())
    });
    let arguments: Vec<_> = arguments.collect();
    let mut is_shaped = vec![false; request.tokens.len()];
    for place in request.mentions.iter().filter(|mention| matches!(mention.value, Value::Path(_) | Value::Url)) {
        let takes = |argument: &Argument| {
            argument
                .formats
                .iter()
                .any(|format| formats::is(&place.text, format) || place.text.starts_with(format.as_str()))
        };
        is_shaped[place.tokens.start] |= arguments.iter().any(|it| takes(it) && form::has_shape(it, &place.text));
    }
    is_shaped
}

fn plain_values(request: &Request<'_>, ranking: &Ranking<'_>) -> Vec<bool> {
    let has_phrases = ranking.commands.iter().any(|ranked| ranked.judge.family.has_phrases());
    let mut is_plain = request.is_value.clone();
    for mention in &request.mentions {
        let (at, is_known) = (mention.tokens.start, ranking.is_known[mention.tokens.start]);
        match mention.value {
            Value::Identifier if is_known => is_plain[at] = mention.text.contains(':'),
            // "to Colorado" and "on Slack" name something that a plan must not pass over in silence.
            Value::Identifier => is_plain[at] |= at > 0 && request.tokens[at - 1].says(&["to", "on", "into", "onto"]),
            // A plan that drops the `.tmp` of "the .tmp files" does more than was asked.
            Value::Formed(Kind::Glob) => is_plain[at] |= !is_known || !has_phrases,
            _ => {}
        }
    }
    is_plain
}
