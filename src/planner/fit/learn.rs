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
    let mut model = Model::default();
    for (name, weight) in start.table().lines().filter_map(|line| line.split_once('\t')) {
        model.index(name, weight.trim().parse().unwrap_or_default());
    }
    let teaches = |choice: &&Choice| choice.iter().any(|it| it.is_right) && choice.iter().any(|it| !it.is_right);
    let lessons: Vec<Vec<Row>> =
        choices.iter().filter(teaches).map(|choice| choice.iter().map(|it| model.row(it)).collect()).collect();
    for pass in 0..settings.passes {
        // Files are written a topic at a time, so their order is scattered, differently in each pass.
        let mut order: Vec<usize> = (0..lessons.len()).collect();
        order.sort_by_key(|&at| ((at + 1) as u64 * (2 * pass + 1) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        order.into_iter().for_each(|at| model.step(&lessons[at], settings));
    }
    let sorted: BTreeMap<_, _> = model.names.iter().map(|(name, &at)| (name, model.parameters[at].weight)).collect();
    let mut table = String::new();
    for (name, weight) in sorted.into_iter().filter(|(_, weight)| weight.abs() >= settings.negligible) {
        let _ = writeln!(table, "{name}\t{weight:.2}");
    }
    Weights::from_table(table)
}

#[derive(Default)]
struct Model {
    names: HashMap<String, usize>,
    parameters: Vec<Parameter>,
}

struct Parameter {
    weight: f32,
    start: f32,
    /// The sum of its squared gradients so far.
    wear: f32,
    gradient: f32,
}

struct Row {
    amounts: Vec<(usize, f32)>,
    is_right: bool,
}

impl Model {
    fn index(&mut self, name: &str, start: f32) -> usize {
        if let Some(&known) = self.names.get(name) {
            return known;
        }
        self.parameters.push(Parameter { weight: start, start, wear: 1.0, gradient: 0.0 });
        self.names.insert(name.to_owned(), self.parameters.len() - 1);
        self.parameters.len() - 1
    }

    fn row(&mut self, candidate: &Labelled) -> Row {
        let amounts = candidate.features.iter().map(|feature| (self.index(&feature.name, 0.0), feature.amount));
        Row { amounts: amounts.collect(), is_right: candidate.is_right }
    }

    fn step(&mut self, rows: &[Row], settings: &Settings) {
        let score = |row: &Row| row.amounts.iter().map(|&(at, amount)| self.parameters[at].weight * amount).sum();
        let scores: Vec<f32> = rows.iter().map(score).collect();
        let of_right = |(row, &score): (&Row, &f32)| if row.is_right { score } else { f32::NEG_INFINITY };
        let wanted = softmax(&rows.iter().zip(&scores).map(of_right).collect::<Vec<_>>());
        for ((row, wanted), given) in rows.iter().zip(wanted).zip(softmax(&scores)) {
            row.amounts.iter().for_each(|&(at, amount)| self.parameters[at].gradient += (wanted - given) * amount);
        }
        for &(at, _) in rows.iter().flat_map(|row| &row.amounts) {
            let parameter = &mut self.parameters[at];
            if parameter.gradient != 0.0 {
                let pull = settings.restraint * (parameter.weight - parameter.start);
                let gradient = std::mem::take(&mut parameter.gradient) - pull;
                parameter.wear += gradient * gradient;
                parameter.weight += settings.rate * gradient / parameter.wear.sqrt();
            }
        }
    }
}
