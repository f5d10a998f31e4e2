//! Cutting a request into steps, and linking the steps through their files.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use super::assign::{Carried, Origin, Problem};
use super::call::Call;
use super::english::Class;
use super::model::Evidence;
use super::offers::{self, Offer};
use super::request::{Pause, Presence, Token, Value};
use super::{Guidance, Scene};
use crate::manifest::{Kind, Role};

/// The most places at which a request is tried in two.
const CUT_LIMIT: usize = 7;
/// For each of the best commands in turn, how many calls are kept: for the whole request, and for a part of it.
const CALLS: &[usize] = &[6, 4, 3, 2, 2, 1, 1, 1, 1, 1];
/// A program with one command has its alternatives all in that one.
const CALLS_FOR_THE_ONLY: &[usize] = &[20];
const CALLS_FOR_PART: &[usize] = &[2, 2, 1, 1];
/// How many ways of reaching a cut are followed up.
const BEAM_WIDTH: usize = 3;
/// How many ways of reaching the end are judged as a whole.
const CHAIN_LIMIT: usize = 24;
/// Puts what a guide wants before all else.
const GUIDED: f32 = 20.0;

/// Steps for the request up to some token.
#[derive(Clone, Default)]
pub(super) struct Chain<'s, 'a> {
    pub(super) calls: Vec<Call<'s, 'a>>,
    pub(super) evidence: Evidence,
}

pub(super) struct Solver<'s, 'a> {
    pub(super) scene: &'s Scene<'a>,
    /// Each command's offers, collected when it is first tried.
    offers: Vec<OnceCell<Vec<Offer<'a>>>>,
}

/// A token at which a step may start.
#[derive(Clone, Copy)]
struct Cut {
    at: usize,
    sign: CutSign,
}

/// The plainest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum CutSign {
    Start,
    Then,
    And,
    Pause,
}

impl<'s, 'a> Solver<'s, 'a> {
    pub(super) fn new(scene: &'s Scene<'a>) -> Self {
        Self { scene, offers: vec![OnceCell::new(); scene.ranking.commands.len()] }
    }

    pub(super) fn offers(&self, command: usize) -> &[Offer<'a>] {
        self.offers[command].get_or_init(|| {
            let ranked = &self.scene.ranking.commands[command];
            let mut offers = offers::collect(ranked, self.scene);
            if let Some(guide) = self.scene.guide {
                offers.retain_mut(|offer| {
                    let values = if offer.needs_bridge { &[] } else { &offer.values[..] };
                    let guidance = guide.on_argument(ranked.command, offer.argument, values);
                    offer.evidence.score += if guidance == Guidance::Wanted { GUIDED } else { 0.0 };
                    guidance != Guidance::Wrong
                });
            }
            offers
        })
    }

    pub(super) fn problem(&self, command: usize, span: &Range<usize>) -> Problem<'_, 's, 'a> {
        let (scene, ranked) = (self.scene, &self.scene.ranking.commands[command]);
        Problem { scene, ranked, offers: self.offers(command), fixed: &[], span: span.clone(), carried: &[] }
    }

    /// The ways to plan the whole request, best first.
    pub(super) fn chains(&self, last_file: Option<&str>) -> Vec<Chain<'s, 'a>> {
        let (scene, length) = (self.scene, self.scene.request.tokens.len());
        let cuts = [vec![Cut { at: 0, sign: CutSign::Start }], self.cuts()].concat();
        let earlier = Vec::from_iter(last_file.map(|path| Carried {
            path: path.to_owned(),
            kind: if scene.workspace.resolve(path).is_dir() { Kind::Folder } else { Kind::File },
            origin: Origin::EarlierTurn,
            age: 0,
        }));
        let is_allowed =
            |&index: &usize| scene.guide.is_none_or(|guide| guide.allows(scene.ranking.commands[index].command));
        let mut reaching = vec![vec![Chain::default()]];
        for end in cuts.iter().skip(1).map(|cut| cut.at).chain([length]) {
            let mut chains = Vec::new();
            for (cut, befores) in cuts.iter().zip(&reaching) {
                let span = cut.at..end;
                let limits = match scene.ranking.commands.len() {
                    _ if span.len() < length => CALLS_FOR_PART,
                    1 => CALLS_FOR_THE_ONLY,
                    _ => CALLS,
                };
                let shortlist: Vec<_> = scene.ranking.best(&span).filter(is_allowed).zip(limits).collect();
                for before in befores {
                    let carried = if cut.at == 0 { earlier.clone() } else { before.carried() };
                    for &(command, &limit) in &shortlist {
                        let calls = Problem { carried: &carried, ..self.problem(command, &span) }.solve(limit);
                        chains.extend(calls.into_iter().filter_map(|call| self.extend(before, call, *cut, &carried)));
                    }
                }
            }
            chains.sort_by(|a, b| b.evidence.score.total_cmp(&a.evidence.score));
            chains.truncate(if end == length { CHAIN_LIMIT } else { BEAM_WIDTH });
            reaching.push(chains);
        }
        reaching.pop().unwrap_or_default()
    }

    fn extend(
        &self,
        before: &Chain<'s, 'a>,
        mut call: Call<'s, 'a>,
        cut: Cut,
        carried: &[Carried],
    ) -> Option<Chain<'s, 'a>> {
        let (scene, judge, command) = (self.scene, call.ranked.judge, call.ranked.command);
        let (tokens, span) = (&scene.request.tokens, call.span.clone());
        let is_part = span.len() < tokens.len();
        let has_own_place = call.offers.iter().any(|offer| {
            !offer.tokens.is_empty() && offer.argument.kind().is_place() && scene.is_plain_value[offer.tokens.start]
        });
        let is_repeat = before.calls.iter().any(|earlier| std::ptr::eq(earlier.ranked, call.ranked));
        let is_asked_for = call.asking_tokens().next().is_some();
        // One step of several must be asked for, and a command is not repeated for mere words.
        if is_part && !has_own_place && (!is_asked_for || is_repeat) {
            return None;
        }
        // A filter with no file of its own reads what the step before it prints.
        let says_pipe = tokens[span.clone()].iter().any(|token| token.is(Class::Pipe));
        let feeds = |last: &Call<'_, '_>| {
            last.paths(Role::Output).next().is_none()
                && (says_pipe || !std::ptr::eq(last.ranked.manifest, call.ranked.manifest))
        };
        let is_filter = !judge.family.has_phrases() && (says_pipe || command.path.is_empty()) && !has_own_place;
        call.is_piped = is_filter && before.calls.last().is_some_and(feeds);
        if call.is_piped {
            call.offers.retain(|offer| !offer.tokens.is_empty() || offer.argument.role() != Some(Role::Input));
            call.is_linked = true;
        }
        before.calls.iter().rev().for_each(|earlier| call.borrow_from(earlier, scene));
        call.name_outputs(span.end < tokens.len(), &before.outputs(), scene);
        let mut chain = before.clone();
        chain.evidence.score += if scene.guide.is_some() && !is_repeat { GUIDED } else { 0.0 };
        chain.evidence += &call.evidence;
        if is_part {
            let takes_last_output =
                carried.first().is_some_and(|last| call.paths(Role::Input).any(|(_, path)| path == last.path));
            let is_evident = is_asked_for && (has_own_place || takes_last_output)
                || has_own_place && (command.bridge || takes_last_output && call.fixes_format());
            chain.evidence += judge.when(is_repeat, "step repeats a command")
                + judge.when(!is_evident, "step is not evident")
                + judge.when(!is_asked_for, "step is not asked for")
                + judge.when(call.lacks_input(), "step has no input");
        }
        if let Some(last) = before.calls.last() {
            // A topic is said once, however many steps share it.
            let is_same_topic = !command.topics.is_empty() && !last.ranked.command.topics.is_empty();
            let opens_with_verb = span.clone().any(|at| scene.request.opens_clause(at) && tokens[at].is(Class::Action));
            let written = before.outputs();
            chain.evidence += judge.note(format_args!("cut at {}", cut.sign))
                + judge.when(
                    call.paths(Role::Output)
                        .any(|(_, path)| written.contains(path) && !scene.workspace.resolve(path).is_dir()),
                    "output is written twice",
                )
                + judge
                    .when(command.topics.is_empty() != last.ranked.command.topics.is_empty(), "step changes the topic")
                + judge.when(!call.is_linked, "step is not linked")
                + judge.when(call.is_piped, "step is piped")
                + judge.when(is_same_topic, "step shares a topic")
                + judge.when(opens_with_verb, "step opens with a verb")
                + judge.own(format_args!("{} after {}", command.path, last.ranked.command.path));
        }
        chain.calls.push(call);
        Some(chain)
    }

    /// After a pause or a conjunction, where what follows names a command or a file.
    fn cuts(&self) -> Vec<Cut> {
        let (request, tokens) = (self.scene.request, &self.scene.request.tokens);
        let commands = &self.scene.ranking.commands;
        let in_list = |at: usize| {
            request.mentions.iter().any(|mention| {
                matches!(mention.value, Value::List(_) | Value::Parts(..))
                    && mention.tokens.start < at
                    && at < mention.tokens.end
                    && request.is_value[mention.tokens.start]
                    && request.is_value[mention.tokens.end - 1]
            })
        };
        let first_arrow = tokens.iter().position(Token::is_arrow);
        let is_link = |at: usize| {
            tokens[at].is(Class::Joiner)
                || tokens[at].is(Class::Sequence)
                || tokens[at].is_arrow() && first_arrow < Some(at)
        };
        let starts: Vec<_> = (1..tokens.len())
            .filter(|&at| (is_link(at) || tokens[at - 1].pause >= Pause::Comma) && !is_link(at - 1) && !in_list(at))
            .collect();
        // Without phrases, the words of one command are too like those of its options to show where a step starts.
        let has_phrases = commands.iter().any(|ranked| ranked.judge.family.has_phrases());
        let mut asks = vec![false; tokens.len()];
        for credit in commands.iter().flat_map(|ranked| &ranked.credits) {
            asks[credit.token] |= credit.field.names() && (has_phrases || request.opens_clause(credit.token))
                || credit.field.asks() && has_phrases && request.opens_clause(credit.token);
        }
        let is_target = |value: &Value| has_phrases && matches!(value, Value::Url | Value::Path(Presence::Nothing));
        for (index, target) in request.mentions.iter().filter(|mention| is_target(&mention.value)).enumerate() {
            // The first new file is the first step's output.
            asks[target.tokens.start] |= index > 0 || target.value == Value::Url || starts.len() > 2;
        }
        let mut cuts = Vec::new();
        for (index, &at) in starts.iter().enumerate() {
            let piece = at..starts.get(index + 1).copied().unwrap_or(tokens.len());
            if tokens[piece.clone()].iter().take(2).any(|token| token.is(Class::Sequence) || token.is(Class::Pipe)) {
                cuts.push(Cut { at, sign: CutSign::Then });
            } else if asks[piece].contains(&true) && (has_phrases || is_link(at) && commands.len() > 1) {
                cuts.push(Cut { at, sign: if is_link(at) { CutSign::And } else { CutSign::Pause } });
            }
        }
        cuts.sort_by_key(|cut| cut.sign);
        cuts.truncate(CUT_LIMIT);
        cuts.sort_by_key(|cut| cut.at);
        cuts
    }
}

impl<'a> Chain<'_, 'a> {
    pub(super) fn offers(&self) -> impl Iterator<Item = &Offer<'a>> + Clone {
        self.calls.iter().flat_map(|call| &call.offers)
    }

    pub(super) fn outputs(&self) -> HashSet<String> {
        self.calls.iter().flat_map(|call| call.paths(Role::Output)).map(|(_, path)| path.to_owned()).collect()
    }

    /// What the next step may take up: above all the last output.
    fn carried(&self) -> Vec<Carried> {
        let mut carried: Vec<Carried> = Vec::new();
        for (age, call) in self.calls.iter().rev().enumerate() {
            for (role, origin) in [(Role::Output, Origin::Written), (Role::Input, Origin::Read)] {
                for (argument, path) in call.paths(role) {
                    if carried.iter().all(|known| known.path != path) {
                        let kind = if argument.kind() == Kind::Folder { Kind::Folder } else { Kind::File };
                        carried.push(Carried { path: path.to_owned(), kind, origin, age });
                    }
                }
            }
        }
        let operands = self.calls.last().into_iter().flat_map(Call::uses).filter(|(argument, _)| !argument.is_option());
        for (argument, values) in operands.filter(|(argument, _)| matches!(argument.kind(), Kind::Id | Kind::Name)) {
            if let [name] = values {
                carried.push(Carried { path: name.clone(), kind: argument.kind(), origin: Origin::Read, age: 0 });
            }
        }
        carried
    }
}
