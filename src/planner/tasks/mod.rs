//! Everyday requests, read as small typed programs and written out by recipes.
//!
//! "The 5 biggest logs under var" is a source (files), tests (under var, named `*.log`), a ranking and an action. Each
//! of those is a recipe. The code knows the types and how they fit together; the recipes know English and the programs.
//!
//! Invariant: every value in a plan comes from the request, the workspace or a recipe.

mod book;
mod clauses;
mod compose;
mod confidence;
mod leftovers;
mod look;
mod read;
mod search;
mod sequel;
mod uses;

pub use book::{RecipeError, Recipes};
pub(super) use clauses::Reading;
#[cfg(any(test, feature = "fit"))]
pub(super) use confidence::{THRESHOLD, confidences, evidence_for, is_worth_the_risk, may_be_sure};

use self::clauses::Reader;
use self::compose::Carry;
use self::look::Look;
use self::read::{Request, Restated};
use super::Planner;
use super::score::{Features, Weights};
use super::verdict::Proposal;

/// A request's readings, best first, and what speaks for declining it.
#[derive(Clone, Default)]
pub(super) struct Readings {
    pub(super) all: Vec<Reading>,
    pub(super) against: Features,
}

pub(super) fn shipped_weights() -> Weights {
    Weights::shipped(include_str!("weights.tsv"), include_bytes!(concat!(env!("OUT_DIR"), "/tasks.index")))
}

pub(super) fn propose(planner: &Planner<'_>, text: &str) -> Proposal {
    let (look, weights) = (Look::at(planner.workspace), shipped_weights());
    let (text, carry) = sequel::resolve(planner, text, &look, &weights);
    let propose = |request: &Request<'_>, readings| confidence::proposal(request, planner.catalog, readings, &weights);
    understand(planner, &text, &look, &weights, carry, propose).unwrap_or_default()
}

/// The readings under other weights than the shipped ones.
#[cfg(any(test, feature = "fit"))]
pub(super) fn readings(planner: &Planner<'_>, text: &str, weights: &Weights) -> Readings {
    let look = Look::at(planner.workspace);
    understand(planner, text, &look, weights, Carry::default(), |_, readings| readings).unwrap_or_default()
}

/// Hands `finish` the readings of the request, or of its restatement as one order where that is understood better.
fn understand<T>(
    planner: &Planner<'_>,
    text: &str,
    look: &Look<'_>,
    weights: &Weights,
    carry: Carry,
    finish: impl FnOnce(&Request<'_>, Readings) -> T,
) -> Option<T> {
    let written = read::written_out(text, look);
    let request = Request::read(written.as_deref().unwrap_or(text), planner.recipes(), look)?;
    let as_said = || read(planner, &request, weights, carry.clone());
    let Some(restatement) = request.restated() else { return Some(finish(&request, as_said())) };
    let restated = Request::read(&restatement.text, planner.recipes(), look)?;
    let mut readings = read(planner, &restated, weights, carry.clone());
    if restatement.kind == Restated::Faithfully {
        return Some(finish(&restated, readings));
    }
    // "the files in tmp are empty, delete them" may be mistaken about some of them.
    readings.all.iter_mut().for_each(|reading| reading.is_doubtful |= reading.loses_data);
    if restatement.kind == Restated::Wholly {
        return Some(finish(&restated, readings));
    }
    let trust = |readings: &Readings| {
        let is_whole = readings.all.first().is_some_and(|best| best.unused == 0);
        confidence::confidences(readings, weights).first().copied().filter(|_| is_whole)
    };
    let as_said = as_said();
    Some(if trust(&readings) > trust(&as_said) { finish(&restated, readings) } else { finish(&request, as_said) })
}

fn read(planner: &Planner<'_>, request: &Request<'_>, weights: &Weights, carry: Carry) -> Readings {
    let mut all = Reader { request, catalog: planner.catalog, weights }.readings(carry);
    if let Some(piped) = &planner.context.piped_file {
        all.retain(|reading| !(reading.loses_data && reading.line().contains(piped)));
        // Whatever else is done to that file, its result may go with it.
        let is_in_vain = |reading: &&mut Reading| reading.changes && !reading.recipes.iter().any(|name| name == "save");
        all.iter_mut().filter(is_in_vain).for_each(|reading| reading.is_doubtful |= reading.line().contains(piped));
    }
    Readings { all, against: confidence::decline_features(request) }
}
