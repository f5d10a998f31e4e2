//! How likely each reading is to be right, and what to say when none is.

use super::read::{Class, Mask, Request, mask, positions};
use super::{Reading, Readings};
use crate::manifest::Catalog;
use crate::plan::Decline;
use crate::planner::score::{Features, Weights, logistic, softmax};
use crate::planner::verdict::{Candidate, FLOOR_FOR_LOSS, Proposal};

/// A plan with at least this confidence is sure.
pub(in crate::planner) const THRESHOLD: f32 = 0.85;
/// One with less is not worth showing.
const FLOOR: f32 = 0.02;
const CANDIDATE_LIMIT: usize = 8;
const NEAREST_LIMIT: usize = 3;
/// The features of a reading that also bear on how far to trust it. Those that name a word are too many to calibrate.
const TELLING: [&str; 10] =
    ["swallow", "skip ", "value ", "on ", "recipe ", "implicit", "cut", "negated", "edit", "depth"];

pub(super) fn decline_features(request: &Request<'_>) -> Features {
    let mut features = Features::default();
    features.note("decline");
    for at in positions(mask(0..request.words.len()) & !request.fillers()) {
        features.note(format!("decline with {}", request.class(at).name()));
        features.add(format!("decline word {}", request.words[at].base), f32::from(request.class(at) != Class::Value));
    }
    features
}

/// Each reading's share among the readings and declining, which is last.
fn shares(readings: &Readings, weights: &Weights) -> Vec<f32> {
    let scores = readings.all.iter().map(|reading| weights.score(&reading.features));
    softmax(&scores.chain([weights.score(&readings.against)]).collect::<Vec<_>>())
}

/// What calibration goes by, for each reading. Nothing, where declining is likelier than any.
pub(in crate::planner) fn evidence_for(readings: &Readings, weights: &Weights) -> Vec<Features> {
    let mut shares = shares(readings, weights);
    let declining = shares.pop().unwrap_or_default();
    if shares.iter().all(|&share| share < declining) {
        return Vec::new();
    }
    let evidence = |(reading, share): (&Reading, f32)| {
        let (mut features, share) = (Features::default(), share.clamp(0.001, 0.999));
        features.note("sure");
        features.add("sure by odds", (share / (1.0 - share)).ln());
        features.add("sure by share", share);
        features.add("sure despite unused", f32::from(reading.unused != 0));
        features.add("sure despite loose", (reading.loose.count_ones() as f32).ln_1p());
        features.add("sure despite doubt", f32::from(reading.is_doubtful));
        features.add("sure by recipes", (reading.recipes.len() as f32).ln_1p());
        let is_telling = |name: &str| {
            TELLING.iter().any(|start| name.starts_with(start))
                && !name.starts_with("skip word")
                && !name.starts_with("cut after")
        };
        for feature in reading.features.iter().filter(|feature| is_telling(&feature.name)) {
            features.add(format!("sure {}", feature.name), feature.amount);
        }
        features
    };
    readings.all.iter().zip(shares).map(evidence).collect()
}

/// In the readings' order, and never rising.
pub(in crate::planner) fn confidences(readings: &Readings, weights: &Weights) -> Vec<f32> {
    let own = evidence_for(readings, weights).into_iter().map(|features| logistic(weights.score(&features)));
    let mut ceiling: f32 = 1.0;
    let falling = own.map(|confidence| {
        ceiling = ceiling.min(confidence);
        ceiling
    });
    falling.take_while(|&confidence| confidence >= FLOOR).collect()
}

/// Before a file is changed, any word that the plan does not account for may be a restriction.
pub(in crate::planner) fn may_be_sure(reading: &Reading) -> bool {
    reading.unused == 0 && !reading.is_doubtful && !(reading.changes && reading.loose != 0)
}

pub(super) fn proposal(request: &Request<'_>, catalog: &Catalog, readings: Readings, weights: &Weights) -> Proposal {
    let confidences = confidences(&readings, weights);
    let mut decline = Decline { reason: reason(request, readings.all.first()), nearest: nearest(request, &readings) };
    let needed = readings.all.first().and_then(|best| best.lacks.clone()).filter(|_| confidences.first() >= Some(&0.3));
    let lacking = absent_program(request, catalog, readings.all.first()).or(needed);
    if let Some(program) = &lacking {
        let how = if catalog.is_open() { "installed" } else { "among the chosen programs" };
        decline = Decline { reason: format!("this needs `{program}`, which is not {how}"), nearest: Vec::new() };
    }
    let candidate = |(rank, (reading, confidence)): (usize, (Reading, f32))| {
        let is_confident = rank == 0 && confidence >= THRESHOLD && may_be_sure(&reading);
        Candidate {
            unused: request.excerpts(reading.unused),
            loose: if is_confident { Vec::new() } else { request.excerpts(reading.loose) },
            statements: reading.statements,
            confidence,
            is_confident,
            reasons: reading.reasons,
        }
    };
    let is_lacking = lacking.is_some();
    // With the right program absent, only another way to the same thing is worth offering.
    let best = readings.all.first().filter(|best| best.lacks.is_some()).map_or(0, |best| best.unused | best.loose);
    let is_offered = |(_, (reading, confidence)): &(usize, (Reading, f32))| {
        reading.lacks.is_none()
            && (!is_lacking || (reading.unused | reading.loose) & !best == 0)
            && is_worth_the_risk(reading, *confidence)
    };
    let ranked = readings.all.into_iter().zip(confidences).enumerate();
    Proposal {
        candidates: ranked.filter(is_offered).take(CANDIDATE_LIMIT).map(candidate).collect(),
        decline,
        ..Proposal::default()
    }
}

/// A guess that would lose data is worse than none.
pub(in crate::planner) fn is_worth_the_risk(reading: &Reading, confidence: f32) -> bool {
    !reading.loses_data || confidence >= FLOOR_FOR_LOSS
}

/// A well-known program that the request names, that is not installed, and that no recipe accounts for or that it asks
/// to use.
fn absent_program(request: &Request<'_>, catalog: &Catalog, best: Option<&Reading>) -> Option<String> {
    let left = best.map_or(Mask::MAX, |best| best.unused | best.loose) | request.saying("using") << 1;
    let mut named = positions(request.saying("software") & left).map(|at| &request.words[at].lower);
    named.find(|program| catalog.is_open() && !catalog.offers(program)).cloned()
}

fn reason(request: &Request<'_>, best: Option<&Reading>) -> String {
    let content = mask(0..request.words.len()) & !request.fillers();
    let strange = best.map_or(content, |best| best.unused | best.loose);
    match &request.excerpts(strange)[..] {
        [] => "the request does not say enough of what to do, and to what".to_owned(),
        words => format!("no recipe accounts for \"{}\"", words.join("\", \"")),
    }
}

fn nearest(request: &Request<'_>, readings: &Readings) -> Vec<String> {
    let used = readings.all.iter().flat_map(|reading| &reading.recipes).filter_map(|name| request.recipes.named(name));
    let mut lines = Vec::new();
    for recipe in used.filter(|recipe| !recipe.is_test() && !recipe.traits.is_implicit) {
        let line = recipe
            .examples
            .first()
            .map_or_else(|| recipe.about.clone(), |example| format!("{}, as in \"{example}\"", recipe.about));
        if !lines.contains(&line) && lines.len() < NEAREST_LIMIT {
            lines.push(line);
        }
    }
    lines
}
