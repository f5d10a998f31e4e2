//! A log-linear model that learns to choose among candidates.
//!
//! Invariant: the same choices in the same order give the same weights.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use crate::planner::score::{Features, Weights, softmax};

/// One request's candidates. Any number of them may be right.
pub(super) type Choice = Vec<Labelled>;

pub(super) struct Labelled {
    pub(super) features: Features,
    pub(super) is_right: bool,
}

pub(super) struct Settings {
    pub(super) passes: usize,
    pub(super) rate: f32,
    /// How hard a weight is pulled back to where it started, at each use.
    pub(super) restraint: f32,
    /// A weight nearer to zero than this is left out of the table.
    pub(super) negligible: f32,
}

/// A choice between a yes with these features and a no with none, for calibration.
pub(super) fn yes_or_no(features: Features, is_yes: bool) -> Choice {
    vec![Labelled { features, is_right: is_yes }, Labelled { features: Features::default(), is_right: !is_yes }]
}

/// The weights under which the right candidates are likeliest, found by AdaGrad from `start`.
pub(super) fn learn(choices: &[Choice], start: &Weights, settings: &Settings) -> Weights {
    let mut index = Index::new(start);
    let lessons: Vec<Vec<Row>> = choices.iter().map(|choice| choice.iter().map(|it| index.row(it)).collect()).collect();
    let weights = index.learn(lessons.iter().map(Vec::as_slice), settings);
    index.table(&weights, settings)
}

/// Numbers the features, so that many candidates fit in memory and can be learned from more than once.
#[derive(Default)]
pub(super) struct Index {
    numbers: HashMap<String, u32>,
    pub(super) rare: Option<Rare>,
    starts: Vec<f32>,
}

/// Features that are many, and each seldom seen.
#[derive(Clone, Copy)]
pub(super) struct Rare {
    /// The starts of their names.
    pub(super) headings: &'static [&'static str],
    /// How much slower than others they move.
    pub(super) slowness: f32,
    pub(super) negligible: f32,
}

/// A candidate whose features are numbered.
#[derive(Clone)]
pub(super) struct Row {
    amounts: Vec<(u32, f32)>,
    pub(super) is_right: bool,
}

struct Model {
    parameters: Vec<Parameter>,
}

struct Parameter {
    weight: f32,
    start: f32,
    rate: f32,
    /// The sum of its squared gradients so far.
    wear: f32,
    gradient: f32,
}

impl Row {
    pub(super) fn score(&self, weights: &[f32]) -> f32 {
        self.amounts.iter().map(|&(number, amount)| weights[number as usize] * amount).sum()
    }
}

impl Index {
    pub(super) fn new(start: &Weights) -> Self {
        let mut index = Self::default();
        start.under("").for_each(|(name, weight)| _ = index.number(name, weight));
        index
    }

    fn number(&mut self, name: &str, start: f32) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.starts.push(start);
            *self.numbers.entry(name.to_owned()).or_insert(self.starts.len() as u32 - 1)
        })
    }

    pub(super) fn row(&mut self, candidate: &Labelled) -> Row {
        let amounts = candidate.features.iter().map(|feature| (self.number(&feature.name, 0.0), feature.amount));
        Row { amounts: amounts.collect(), is_right: candidate.is_right }
    }

    /// The weight of each numbered feature.
    pub(super) fn learn<'a>(&self, choices: impl Iterator<Item = &'a [Row]>, settings: &Settings) -> Vec<f32> {
        let parameter =
            |&start: &f32| Parameter { weight: start, start, rate: settings.rate, wear: 1.0, gradient: 0.0 };
        let mut model = Model { parameters: self.starts.iter().map(parameter).collect() };
        for (name, &number) in &self.numbers {
            model.parameters[number as usize].rate /= self.rarity(name).map_or(1.0, |rare| rare.slowness);
        }
        // The mean over the later passes depends less on the order than the last does.
        let (mut mean, averaged) = (vec![0.0; self.starts.len()], settings.passes.div_ceil(2));
        let teaches = |rows: &&[Row]| rows.iter().any(|it| it.is_right) && rows.iter().any(|it| !it.is_right);
        let lessons: Vec<_> = choices.filter(teaches).collect();
        for pass in 0..settings.passes {
            // Files are written a topic at a time, so their order is scattered, differently in each pass.
            let mut order: Vec<usize> = (0..lessons.len()).collect();
            order.sort_by_key(|&at| ((at + 1) as u64 * (2 * pass + 1) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            order.into_iter().for_each(|at| model.step(lessons[at], settings));
            if pass + averaged >= settings.passes {
                mean.iter_mut().zip(&model.parameters).for_each(|(mean, it)| *mean += it.weight / averaged as f32);
            }
        }
        mean
    }

    pub(super) fn table(&self, weights: &[f32], settings: &Settings) -> Weights {
        let named = self.numbers.iter().map(|(name, &number)| (name.as_str(), weights[number as usize]));
        let negligible = |name| self.rarity(name).map_or(settings.negligible, |rare| rare.negligible);
        table(named.filter(|(name, weight)| weight.abs() >= negligible(name)))
    }

    fn rarity(&self, name: &str) -> Option<Rare> {
        self.rare.filter(|rare| rare.headings.iter().any(|heading| name.starts_with(heading)))
    }
}

/// A table of these rows. Of two with one name, the later counts.
pub(super) fn table<'a>(rows: impl IntoIterator<Item = (&'a str, f32)>) -> Weights {
    let mut table = String::new();
    for (name, weight) in BTreeMap::from_iter(rows) {
        let _ = writeln!(table, "{name}\t{weight:.2}");
    }
    Weights::from_table(table)
}

impl Model {
    fn step(&mut self, rows: &[Row], settings: &Settings) {
        let score =
            |row: &Row| row.amounts.iter().map(|&(at, amount)| self.parameters[at as usize].weight * amount).sum();
        let scores: Vec<f32> = rows.iter().map(score).collect();
        let of_right = |(row, &score): (&Row, &f32)| if row.is_right { score } else { f32::NEG_INFINITY };
        let wanted = softmax(&rows.iter().zip(&scores).map(of_right).collect::<Vec<_>>());
        for ((row, wanted), given) in rows.iter().zip(wanted).zip(softmax(&scores)) {
            row.amounts
                .iter()
                .for_each(|&(at, amount)| self.parameters[at as usize].gradient += (wanted - given) * amount);
        }
        for &(at, _) in rows.iter().flat_map(|row| &row.amounts) {
            let parameter = &mut self.parameters[at as usize];
            if parameter.gradient != 0.0 {
                let pull = settings.restraint * (parameter.weight - parameter.start);
                let gradient = std::mem::take(&mut parameter.gradient) - pull;
                parameter.wear += gradient * gradient;
                parameter.weight += parameter.rate * gradient / parameter.wear.sqrt();
            }
        }
    }
}
