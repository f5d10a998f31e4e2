//! Fitting: first which reading to choose, then how far to trust the choice.

use std::path::PathBuf;

use super::corpus::{Case, Set};
use super::{CORPUS, Result};
use crate::planner::fit::learn::{Choice, Labelled, Settings, learn, yes_or_no};
use crate::planner::score::Weights;
use crate::planner::tasks::{self, Readings};

const RANKING: Settings = Settings { passes: 10, rate: 0.25, restraint: 0.03, negligible: 0.04 };
const CALIBRATION: Settings = Settings { passes: 12, rate: 0.1, restraint: 0.04, negligible: 0.03 };
/// How many of a request's lines are run.
const WIDTH: usize = 4;
const FOLDS: usize = 4;

/// The search for readings goes by `current`; the weights start from the priors each time.
pub(super) fn train(current: Weights, judges: bool, further: &[PathBuf]) -> Result<Weights> {
    let mut priors: Vec<_> = std::fs::read_to_string(format!("{CORPUS}/priors.txt"))?
        .lines()
        .filter(|it| it.contains('\t'))
        .map(|it| format!("{it}\n"))
        .collect();
    priors.sort();
    let priors = Weights::from_table(priors.concat());
    let current = if current.table().is_empty() { priors.clone() } else { current };
    let further = further.iter().map(|path| Set::open(path)).collect::<Result<Vec<_>>>()?;
    let mut lessons: Vec<(usize, Case, Readings)> = Vec::new();
    for (index, mut set) in Set::all()?.into_iter().chain(further).chain([Set::of_examples()?]).enumerate() {
        let all = set.read(&current);
        if judges && !set.cases[0].is_example {
            set.judge(&all, WIDTH)?;
        }
        lessons.extend(
            set.cases
                .into_iter()
                .zip(all)
                .filter(|(case, _)| !case.is_faulty)
                .map(|(case, readings)| (index, case, readings)),
        );
    }
    let ranker = |is_used: &dyn Fn(usize, &Case) -> bool| {
        let used = lessons.iter().filter(|(set, case, _)| is_used(*set, case));
        learn(&used.map(|(_, case, readings)| choice(case, readings)).collect::<Vec<_>>(), &priors, &RANKING)
    };
    // Trust is learned from sets that the ranker has not seen, as a user's requests will be.
    let (mut trials, mut right, mut count) = (Vec::new(), 0, 0);
    for fold in 0..FOLDS {
        let weights = ranker(&|set, case| case.is_example || set % FOLDS != fold);
        for (_, case, readings) in lessons.iter().filter(|(set, case, _)| !case.is_example && set % FOLDS == fold) {
            let mut readings = readings.clone();
            readings.all.iter_mut().for_each(|reading| reading.score = weights.score(&reading.features));
            readings.all.sort_by(|a, b| b.score.total_cmp(&a.score));
            let evidence = tasks::evidence_for(&readings, &weights);
            count += 1;
            right += usize::from(if evidence.is_empty() {
                case.answers.is_empty()
            } else {
                case.is_answered_by(&readings.all[0])
            });
            trials.extend(
                evidence
                    .into_iter()
                    .zip(&readings.all)
                    .take(2)
                    .map(|(features, it)| yes_or_no(features, case.is_answered_by(it))),
            );
        }
    }
    println!("{right} of {count} are right under weights that were fitted on the other sets");
    Ok(learn(&trials, &ranker(&|_, _| true), &CALIBRATION))
}

/// A right line that leaves words unused is right by luck where another accounts for them all.
fn choice(case: &Case, readings: &Readings) -> Choice {
    let has_whole = readings.all.iter().any(|it| case.is_answered_by(it) && it.is_whole());
    let telling = readings.all.iter().filter(|it| !(has_whole && case.is_answered_by(it) && !it.is_whole()));
    let mut choice: Choice =
        telling.map(|it| Labelled { features: it.features.clone(), is_right: case.is_answered_by(it) }).collect();
    choice.push(Labelled { features: readings.against.clone(), is_right: case.answers.is_empty() && !case.is_example });
    choice
}
