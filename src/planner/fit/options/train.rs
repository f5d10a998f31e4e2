//! Fitting the table: the wording by counting, then the weights by planning every request, then the confidence.
//!
//! Invariant: a request is planned with wording that was counted without it, and its confidence is fitted on weights that
//! were fitted without it. So the weights learn how far wording can be trusted on requests that are new.

use std::collections::{BTreeMap, HashMap};

use super::super::learn::{self, Index, Labelled, Rare, Row, Settings, yes_or_no};
use super::case::{Case, ZYRA};
use super::lexicon::{self, Sighting};
use super::programs::Programs;
use super::public::Pair;
use super::tally::{Outcome, Tally};
use crate::plan::{Status, Workspace};
use crate::planner::Planner;
use crate::planner::options::model::{Family, Model, Tables};
use crate::planner::options::{self, Guide, Reading, confidence};
use crate::planner::score::{Features, Weights, softmax};
use crate::planner::verdict::{self, Candidate, Proposal};

const FOLDS: usize = 5;
/// A program is studied once the wording was counted on this many of its requests.
const STUDIED: usize = 30;
/// How many readings of a request teach the confidence.
const CALIBRATED: usize = 3;
/// Features of single words and single programs would otherwise learn each request by heart.
const RARE: Rare = Rare { headings: &["for ", "word: "], slowness: 1.5, negligible: 0.08 };
const CONFIDENCE: Settings = Settings { passes: 30, rate: 0.05, restraint: 0.001, negligible: 0.005 };

/// A request to learn from.
pub(super) struct Lesson {
    pub(super) case: Case,
    pub(super) workspace: Workspace,
    /// The name under which its results are reported.
    pub(super) set: String,
    /// It is planned with no overlay and no wording, as for a program that the table has never met.
    pub(super) is_stranger: bool,
    /// It was written as people ask, so it counts in choosing a threshold.
    pub(super) is_everyday: bool,
    /// It teaches the weights; a lesson that does not teaches only the wording.
    pub(super) is_planned: bool,
}

/// What has been seen of one request's readings, over all rounds.
#[derive(Default)]
struct Pool {
    rows: Vec<Row>,
    notes: Vec<Note>,
}

struct Note {
    lines: String,
    doubts: Features,
    family: Family,
    /// The search found it unguided in the latest round, and the verdict would let it through.
    is_offered: bool,
    is_ready: bool,
    may_be_sure: bool,
}

pub(super) struct Trainer<'a> {
    pub(super) programs: &'a Programs,
    pub(super) lessons: &'a [Lesson],
    pub(super) public: &'a [Pair],
    pub(super) start: &'a Weights,
    pub(super) settings: Settings,
    pub(super) rounds: usize,
    pub(super) shows_misses: bool,
}

/// Like words fall into one fold, whatever their case.
pub(super) fn hash(text: &str) -> usize {
    let bytes = text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    (bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)) >> 33)
        as usize
}

fn table(rows: &[(String, f32)]) -> Weights {
    learn::table(rows.iter().map(|(name, weight)| (name.as_str(), *weight)))
}

impl Trainer<'_> {
    /// `first` plans the first round.
    pub(super) fn train(&self, first: Option<Weights>) -> Weights {
        let (wordings, vocabularies) = self.count();
        let planned: Vec<_> = self.lessons.iter().filter(|lesson| lesson.is_planned).collect();
        let mut pools: Vec<_> = planned.iter().map(|_| Pool::default()).collect();
        let (mut index, mut weights) = (Index::new(self.start), first.unwrap_or_else(|| self.start.clone()));
        index.rare = Some(RARE);
        for round in 1..=self.rounds {
            for (lesson, pool) in planned.iter().zip(&mut pools) {
                let wording = (!lesson.is_stranger).then(|| &wordings[hash(&lesson.case.prompt) % FOLDS]);
                let vocabulary = &vocabularies[hash(lesson.case.program()) % FOLDS];
                self.plan(lesson, Tables { weights: &weights, vocabulary, wording }, pool, &mut index);
            }
            let reached = pools.iter().filter(|pool| pool.rows.iter().any(|row| row.is_right)).count();
            println!("round {round}: the answer can be reached for {reached} of {} requests", pools.len());
            weights =
                index.table(&index.learn(pools.iter().map(|pool| &pool.rows[..]), &self.settings), &self.settings);
        }
        let sureness = self.calibrate(&planned, &pools, &index);
        let parts = [&weights, &sureness, &wordings[FOLDS], &vocabularies[FOLDS]];
        learn::table(parts.into_iter().flat_map(|part| part.under("")))
    }

    /// The wording without each fold of requests, and the vocabulary without each fold of programs. The last are whole.
    fn count(&self) -> (Vec<Weights>, Vec<Weights>) {
        let (mut of_programs, mut of_names, mut counts) = (Vec::new(), Vec::new(), BTreeMap::<_, usize>::new());
        let named: Vec<_> = self.public.iter().filter_map(|pair| Some((pair, pair.words()?.swap_remove(0)))).collect();
        for Lesson { case, workspace, .. } in self.lessons.iter().filter(|lesson| !lesson.is_stranger) {
            let Some(manifest) = self.programs.manifest(case.program()) else { continue };
            let (key, signs) = (case.key(manifest), options::signs(&case.prompt, workspace));
            let sightings = Sighting::of_answer(case.program(), &signs, &key);
            of_programs.extend(sightings.into_iter().map(|sighting| (hash(&case.prompt) % FOLDS, sighting)));
            *counts.entry(case.program()).or_default() += usize::from(!case.is_off_topic());
            let lines = key.answers.iter().take(1).flatten();
            let names = lines.flat_map(|line| {
                let optional = line.uses.iter().filter(|(argument, _)| !line.command.is_usual(argument));
                let long = optional.filter_map(|(argument, _)| argument.spellings().max_by_key(|it| it.len()));
                long.chain([line.command.path.as_str()]).map(str::to_owned)
            });
            of_names.push((
                hash(case.program()) % FOLDS,
                Sighting::of_names(case.program(), &signs, &names.collect::<Vec<_>>()),
            ));
        }
        let nowhere = Workspace::new("/nonexistent");
        for (pair, program) in named.iter().filter(|(_, program)| !self.programs.is_known(program)) {
            let signs = options::signs(&pair.request.replace(['[', ']'], ""), &nowhere);
            of_names.push((hash(program) % FOLDS, Sighting::of_names(program, &signs, &pair.names())));
        }
        let studied = counts
            .iter()
            .filter(|(_, count)| **count >= STUDIED)
            .map(|(program, _)| (format!("studied {program}"), 1.0));
        let without = |sightings: &'_ [(usize, Sighting<'_>)], left_out| -> Vec<usize> {
            (0..sightings.len()).filter(|&at| sightings[at].0 != left_out).collect()
        };
        let tables = |fold| {
            let mut wording = lexicon::wording(without(&of_programs, fold).into_iter().map(|at| &of_programs[at].1));
            wording.extend(studied.clone());
            (
                table(&wording),
                table(&lexicon::vocabulary(without(&of_names, fold).into_iter().map(|at| &of_names[at].1))),
            )
        };
        (0..=FOLDS).map(tables).unzip()
    }

    /// Adds the request's readings to its pool, and guides the search to the answer if that is not among them.
    fn plan(&self, lesson: &Lesson, tables: Tables<'_>, pool: &mut Pool, index: &mut Index) {
        let Lesson { case, workspace, .. } = lesson;
        let Some(catalog) = self.programs.catalog(case.program(), lesson.is_stranger) else { return };
        let Some(key) = catalog.manifest(case.program()).map(|manifest| case.key(manifest)) else { return };
        let (planner, model) = (Planner::new(catalog, workspace), Model::new(tables, true));
        pool.notes.iter_mut().for_each(|note| note.is_offered = false);
        for guide in [None, Some(&key as &dyn Guide)] {
            let (readings, asks_for_information) = options::readings(&planner, &case.prompt, &model, guide);
            let mut is_reached = false;
            for Reading { statements, features, doubts, family, is_risky, unused, .. } in readings {
                let lines =
                    statements.iter().map(|statement| statement.source.as_str()).collect::<Vec<_>>().join(" ; ");
                let decide = |unused, asks_for_information| {
                    let (statements, reasons) = (statements.clone(), Vec::new());
                    let candidates = vec![Candidate {
                        statements,
                        confidence: 1.0,
                        is_confident: true,
                        unused,
                        loose: Vec::new(),
                        reasons,
                    }];
                    verdict::decide(
                        &planner,
                        &case.prompt,
                        Proposal { candidates, asks_for_information, ..Proposal::default() },
                    )
                };
                let mut plan = decide(unused, asks_for_information);
                let is_offered = plan.steps().is_empty() == lines.is_empty();
                if !is_offered {
                    plan = decide(Vec::new(), false);
                }
                let is_right = key.accepts(&plan);
                let known = pool.notes.iter().position(|note| note.lines == lines);
                if plan.steps().is_empty() != lines.is_empty() || guide.is_some() && (!is_right || is_reached) {
                    continue;
                }
                is_reached |= is_right;
                let (is_ready, may_be_sure) =
                    (plan.status() == Status::Ready, is_offered && plan.is_sure() && !is_risky);
                let note =
                    Note { lines, doubts, family, is_offered: is_offered && guide.is_none(), is_ready, may_be_sure };
                let row = index.row(&Labelled { features, is_right });
                match known {
                    Some(at) => (pool.rows[at], pool.notes[at]) = (row, note),
                    None => {
                        pool.rows.push(row);
                        pool.notes.push(note);
                    }
                }
            }
            if is_reached {
                break;
            }
        }
    }

    /// Fits the confidence, and reports how each set does with weights that were fitted without it.
    fn calibrate(&self, lessons: &[&Lesson], pools: &[Pool], index: &Index) -> Weights {
        // A stranger's whole program is held out.
        let fold = |lesson: &Lesson| {
            hash(if lesson.is_stranger { lesson.case.program() } else { &lesson.case.prompt }) % FOLDS
        };
        let mut rankings = HashMap::new();
        for held_out in 0..FOLDS {
            let others = lessons.iter().zip(pools).filter(|(lesson, _)| fold(lesson) != held_out);
            let weights = index.learn(others.map(|(_, pool)| &pool.rows[..]), &self.settings);
            for (at, pool) in pools.iter().enumerate().filter(|(at, _)| fold(lessons[*at]) == held_out) {
                let shares = softmax(&pool.rows.iter().map(|row| row.score(&weights)).collect::<Vec<_>>());
                let mut ranking: Vec<_> =
                    shares.into_iter().enumerate().filter(|(row, _)| pool.notes[*row].is_offered).collect();
                ranking.sort_by(|(_, one), (_, other)| other.total_cmp(one));
                let is_declined = ranking.first().is_none_or(|&(row, share)| {
                    pool.notes[row].lines.is_empty() && confidence::declines(share, pool.notes[row].family, self.start)
                });
                ranking.retain(|(row, _)| !is_declined && !pool.notes[*row].lines.is_empty());
                ranking.truncate(CALIBRATED);
                rankings.insert(at, ranking);
            }
        }
        let features = |note: &Note, share| confidence::features(&note.doubts, note.family, share);
        let choices = pools.iter().enumerate().flat_map(|(at, pool)| {
            let taught = rankings[&at]
                .iter()
                .filter(move |(row, _)| pool.notes[*row].is_ready || lessons[at].case.program() == ZYRA);
            taught.map(move |&(row, share)| yes_or_no(features(&pool.notes[row], share), pool.rows[row].is_right))
        });
        let start = learn::table(self.start.under("").filter(|(name, _)| name.starts_with("sure: ")));
        let sureness = learn::learn(&choices.collect::<Vec<_>>(), &start, &CONFIDENCE);

        let (mut tallies, mut families) = (BTreeMap::<&str, Tally>::new(), BTreeMap::<String, Tally>::new());
        for (at, (lesson, pool)) in lessons.iter().zip(pools).enumerate() {
            let (ranking, is_off_topic) = (&rankings[&at], lesson.case.is_off_topic());
            let mut outcome =
                Outcome { is_exact: is_off_topic, is_among_three: is_off_topic, is_off_topic, ..Outcome::default() };
            if let Some(&(row, share)) = ranking.first() {
                let note = &pool.notes[row];
                let chance = confidence::chance(&features(note, share), &sureness);
                outcome.is_exact = pool.rows[row].is_right;
                outcome.is_among_three = ranking.iter().any(|&(row, _)| pool.rows[row].is_right);
                outcome.is_ready = note.is_ready;
                outcome.is_sure =
                    note.is_ready && note.may_be_sure && chance >= confidence::threshold(note.family, self.start);
                outcome.confidence = Some(chance);
                if lesson.is_everyday && note.is_ready {
                    let confidence = Some(if note.may_be_sure { chance } else { 0.0 });
                    families.entry(note.family.to_string()).or_default().0.push(Outcome { confidence, ..outcome });
                }
            }
            if self.shows_misses && !outcome.is_exact {
                let got = ranking.first().map_or("", |(row, _)| &pool.notes[*row].lines);
                let right = pool.rows.iter().position(|row| row.is_right);
                let state =
                    right.map_or("unreached", |row| if pool.notes[row].is_offered { "outscored" } else { "unoffered" });
                let (sure, wanted) = (if outcome.is_sure { " SURE" } else { "" }, lesson.case.answer());
                println!("[{} {state}{sure}] {}\n   got {got}\n  want {wanted}", lesson.set, lesson.case.prompt);
            }
            tallies.entry(&lesson.set).or_default().0.push(outcome);
        }
        tallies.iter().for_each(|(set, tally)| println!("{set}: {tally}"));
        families.iter().for_each(|(family, tally)| println!("{family}, by threshold: {}", tally.thresholds()));
        sureness
    }
}
