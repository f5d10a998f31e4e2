//! Cutting a request into steps, and linking the steps through their files.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use super::assign::{self, Carried};
use super::call::Call;
use super::english::Class;
use super::offers::{self, Offer};
use super::request::{Pause, Presence, Token, Value};
use super::{Scene, weights};
use crate::manifest::{Kind, Role};

/// The most places at which a request is tried in two.
const CUT_LIMIT: usize = 7;
/// How many commands are solved in full for the whole request, and for a part of it.
const SHORTLIST: usize = 10;
const SHORTLIST_FOR_PART: usize = 4;
/// How many ways of reaching a cut are followed up.
const BEAM_WIDTH: usize = 2;

/// Steps for the request up to some token.
#[derive(Clone, Default)]
pub(super) struct Chain<'s, 'a> {
    pub(super) calls: Vec<Call<'s, 'a>>,
    pub(super) score: f32,
}

pub(super) struct Solver<'s, 'a> {
    pub(super) scene: &'s Scene<'a>,
    /// Each command's offers, collected when it is first tried.
    offers: Vec<OnceCell<Vec<Offer<'a>>>>,
}

/// A token at which a step may start, and what starting one there costs.
struct Cut {
    at: usize,
    cost: f32,
}

impl<'s, 'a> Solver<'s, 'a> {
    pub(super) fn new(scene: &'s Scene<'a>) -> Self {
        Self { scene, offers: vec![OnceCell::new(); scene.ranking.commands.len()] }
    }

    pub(super) fn offers(&self, command: usize) -> &[Offer<'a>] {
        self.offers[command].get_or_init(|| offers::collect(&self.scene.ranking.commands[command], self.scene))
    }

    /// The ways to plan the whole request, best first.
    pub(super) fn chains(&self, last_file: Option<&str>) -> Vec<Chain<'s, 'a>> {
        let length = self.scene.request.tokens.len();
        let mut cuts = vec![Cut { at: 0, cost: 0.0 }];
        cuts.extend(self.cuts());
        let earlier = Vec::from_iter(last_file.map(|path| Carried {
            path: path.to_owned(),
            is_folder: self.scene.workspace.resolve(path).is_dir(),
            pull: -0.5,
        }));
        let mut reaching = vec![vec![Chain::default()]];
        for end in cuts.iter().skip(1).map(|cut| cut.at).chain([length]) {
            let mut chains = Vec::new();
            for (cut, before) in cuts.iter().zip(&reaching) {
                let span = cut.at..end;
                let shortlist =
                    self.scene.ranking.best(&span, if span.len() == length { SHORTLIST } else { SHORTLIST_FOR_PART });
                for before in before {
                    let carried = if cut.at == 0 { earlier.clone() } else { before.carried() };
                    chains.extend(
                        shortlist.iter().filter_map(|&command| self.extend(before, command, &span, cut.cost, &carried)),
                    );
                }
            }
            chains.sort_by(|a, b| b.score.total_cmp(&a.score));
            chains.truncate(if end == length { SHORTLIST } else { BEAM_WIDTH });
            reaching.push(chains);
        }
        reaching.pop().unwrap_or_default()
    }

    fn extend(
        &self,
        before: &Chain<'s, 'a>,
        command: usize,
        span: &Range<usize>,
        cost: f32,
        carried: &[Carried],
    ) -> Option<Chain<'s, 'a>> {
        let length = self.scene.request.tokens.len();
        let mut call = assign::solve(&self.scene.ranking.commands[command], self.offers(command), &[], span, carried);
        let has_own_place =
            call.offers.iter().any(|offer| !offer.value.is_empty() && offer.uses[0].0.kind().is_place());
        let is_repeat = before.calls.last().is_some_and(|last| std::ptr::eq(last.ranked, call.ranked));
        // One step of several must be asked for, and a command is not repeated for mere words.
        if span.len() < length && !has_own_place && (call.direct < 1.0 || is_repeat) {
            return None;
        }
        // A filter with no file of its own reads what the step before it prints.
        let says_pipe = self.scene.request.tokens[span.clone()].iter().any(|token| token.is(Class::Pipe));
        let feeds = |last: &Call<'_, '_>| {
            last.paths(Role::Output).next().is_none()
                && (says_pipe || !std::ptr::eq(last.ranked.manifest, call.ranked.manifest))
        };
        let is_filter = !call.ranked.is_curated && (says_pipe || call.ranked.command.path.is_empty()) && !has_own_place;
        call.is_piped = is_filter && before.calls.last().is_some_and(feeds);
        if call.is_piped {
            call.offers.retain(|offer| !offer.value.is_empty() || offer.uses[0].0.role() != Some(Role::Input));
            call.is_linked = true;
        }
        call.name_outputs(span.end < length, &before.outputs(), self.scene);
        let unlinked = if before.calls.is_empty() || call.is_linked { 0.0 } else { weights::UNLINKED_COST };
        let takes_last_output =
            carried.first().is_some_and(|last| call.paths(Role::Input).any(|(_, path)| path == last.path));
        let is_evident = call.direct >= 1.0 && (has_own_place || takes_last_output || !call.ranked.is_curated)
            || has_own_place && (call.ranked.command.bridge || takes_last_output && call.fixes_format());
        let is_doubtful = span.len() < length && (is_repeat || !is_evident || call.lacks_input());
        // A topic is said once, however many steps share it.
        let is_same_topic = !call.ranked.command.topics.is_empty()
            && before.calls.iter().any(|earlier| !earlier.ranked.command.topics.is_empty());
        call.score -= if is_same_topic { call.ranked.prior } else { 0.0 };
        let mut chain = before.clone();
        chain.score += call.score - cost - unlinked - if is_doubtful { weights::DOUBTFUL_STEP_COST } else { 0.0 };
        chain.calls.push(call);
        Some(chain)
    }

    /// After a pause or a conjunction, where what follows names a command or a file.
    fn cuts(&self) -> Vec<Cut> {
        let (request, tokens) = (self.scene.request, &self.scene.request.tokens);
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
        let mut asks = vec![0.0_f32; tokens.len()];
        for credit in
            self.scene.ranking.commands.iter().flat_map(|ranked| &ranked.credits).filter(|credit| credit.is_direct)
        {
            asks[credit.token] = asks[credit.token].max(credit.amount);
        }
        let targets = request
            .mentions
            .iter()
            .filter(|mention| matches!(mention.value, Value::Url | Value::Path(Presence::Nothing)));
        // The first new file is the first step's output.
        targets
            .enumerate()
            .filter(|(index, mention)| *index > 0 || mention.value == Value::Url || starts.len() > 2)
            .for_each(|(_, mention)| asks[mention.tokens.start] = 1.5);

        let has_several_programs =
            self.scene.ranking.commands.windows(2).any(|pair| !std::ptr::eq(pair[0].manifest, pair[1].manifest));
        let mut cuts = Vec::new();
        for (index, &at) in starts.iter().enumerate() {
            let piece = at..starts.get(index + 1).copied().unwrap_or(tokens.len());
            let is_announced =
                tokens[piece.clone()].iter().take(2).any(|token| token.is(Class::Sequence) || token.is(Class::Pipe));
            // Without phrases, the words of one command are too like those of its options to show where a step starts.
            let has_phrases =
                self.scene.ranking.commands.iter().any(|ranked| ranked.is_curated && ranked.estimate(&piece) > 0.0);
            if is_announced
                || (has_phrases || has_several_programs && is_link(at))
                    && asks[piece].iter().any(|&amount| amount >= 1.0)
            {
                let ease = if is_announced {
                    1.6
                } else if is_link(at) {
                    0.6
                } else {
                    0.0
                };
                cuts.push(Cut { at, cost: weights::STEP_COST - ease });
            }
        }
        cuts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        cuts.truncate(CUT_LIMIT);
        cuts.sort_by_key(|cut| cut.at);
        cuts
    }
}

impl Chain<'_, '_> {
    pub(super) fn outputs(&self) -> HashSet<String> {
        self.calls.iter().flat_map(|call| call.paths(Role::Output)).map(|(_, path)| path.to_owned()).collect()
    }

    /// What the next step may take up: above all the last output.
    fn carried(&self) -> Vec<Carried> {
        let mut carried: Vec<Carried> = Vec::new();
        for (age, call) in self.calls.iter().rev().enumerate() {
            let written = call.paths(Role::Output).map(|path| (path, 0.6));
            for ((argument, path), pull) in written.chain(call.paths(Role::Input).map(|path| (path, -0.5))) {
                if carried.iter().all(|known| known.path != path) {
                    carried.push(Carried {
                        path: path.to_owned(),
                        is_folder: argument.kind() == Kind::Folder,
                        pull: pull - 0.3 * age as f32,
                    });
                }
            }
        }
        carried
    }
}
