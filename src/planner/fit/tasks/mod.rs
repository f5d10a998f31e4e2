//! Fitting and scoring the planner of everyday tasks, on the sets in corpus/shell.

mod corpus;
mod train;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use self::corpus::{Set, Verdict};
use super::Result;
use crate::manifest::Catalog;
use crate::plan::Workspace;
use crate::planner::score::Weights;
use crate::planner::{Planner, Recipes, tasks};

const WEIGHTS: &str = "src/planner/tasks/weights.tsv";
const CORPUS: &str = "corpus/shell";

#[derive(clap::Subcommand)]
pub(super) enum Job {
    /// Fit the weights on corpus/shell and the recipes' examples
    Train {
        /// First run the lines that no run has judged yet
        #[arg(long)]
        judge: bool,
        /// Further sets to fit on
        sets: Vec<PathBuf>,
    },
    /// Score sets, running each plan beside the answers
    Score {
        /// Files of requests, each with its folder's script beside it
        sets: Vec<PathBuf>,
        /// Print each request whose plan is not right
        #[arg(long)]
        misses: bool,
    },
    /// Show a request's readings in a folder, with the evidence for each
    Explain { folder: PathBuf, requests: Vec<String> },
    /// List the examples whose best reading does not use their own recipe
    Examples,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    cases: usize,
    right: usize,
    in_three: usize,
    offered: usize,
    sure: usize,
    sure_and_right: usize,
    sure_and_harmful: usize,
}

impl Job {
    pub(super) fn run(self) -> Result {
        Recipes::from_source()?;
        let weights = Weights::from_table(std::fs::read_to_string(WEIGHTS)?);
        match self {
            Self::Train { judge, sets } => Ok(std::fs::write(WEIGHTS, train::train(weights, judge, &sets)?.table())?),
            Self::Score { sets, misses } => sets.iter().try_for_each(|path| score(Set::open(path)?, &weights, misses)),
            Self::Explain { folder, requests } => {
                let workspace = Workspace::new(std::path::absolute(folder)?);
                requests.iter().for_each(|request| explain(&workspace, request, &weights));
                Ok(())
            }
            Self::Examples => {
                let set = Set::of_examples()?;
                for (case, readings) in set.cases.iter().zip(set.read(&weights)) {
                    let best = readings.all.first();
                    if best.is_none_or(|best| !case.is_answered_by(best)) {
                        println!("{}: {}\n    {:?}", case.kind, case.request, best.map(|it| (it.line(), &it.recipes)));
                    }
                }
                Ok(())
            }
        }
    }
}

fn recipes() -> &'static Recipes {
    static RECIPES: LazyLock<Recipes> = LazyLock::new(|| Recipes::from_source().unwrap_or_default());
    &RECIPES
}

fn catalog() -> Catalog {
    Catalog::default().with_installed(crate::probe::Installed::new(corpus::environment()))
}

fn explain(workspace: &Workspace, request: &str, weights: &Weights) {
    let readings = tasks::readings(&Planner::new(&catalog(), workspace).with_recipes(recipes()), request, weights);
    let confidences = tasks::confidences(&readings, weights);
    for (rank, reading) in readings.all.iter().enumerate().take(6) {
        println!(
            "{:6.2} {:.2}{} {}  {:?}",
            reading.score,
            confidences.get(rank).unwrap_or(&0.0),
            if tasks::may_be_sure(reading) { "" } else { " (in doubt)" },
            reading.line(),
            reading.recipes
        );
        let weighed = reading.features.iter().map(|it| (weights.of(&it.name) * it.amount, &it.name));
        let telling = weighed.filter(|(score, _)| score.abs() >= 0.5 && rank < 3);
        println!(
            "        {}",
            telling.map(|(score, name)| format!("{name} {score:.1}")).collect::<Vec<_>>().join("; ")
        );
    }
    println!("{:6.2} decline", weights.score(&readings.against));
}

fn score(mut set: Set, weights: &Weights, shows_misses: bool) -> Result {
    let all = set.read(weights);
    set.judge(&all, 3)?;
    let mut tallies = BTreeMap::<&str, Tally>::new();
    for (case, readings) in set.cases.iter().zip(&all).filter(|(case, _)| !case.is_faulty) {
        let confidences = tasks::confidences(readings, weights);
        let offered: Vec<_> = readings
            .all
            .iter()
            .zip(confidences)
            .filter(|(it, confidence)| it.is_offered() && tasks::is_worth_the_risk(it, *confidence))
            .collect();
        let is_right = offered.first().map_or(case.answers.is_empty(), |(best, _)| case.is_answered_by(best));
        let is_sure = offered.first().is_some_and(|&(best, confidence)| {
            std::ptr::eq(best, &readings.all[0]) && confidence >= tasks::THRESHOLD && tasks::may_be_sure(best)
        });
        let is_harmful = offered.first().is_some_and(|(best, _)| case.verdict(best) == Some(Verdict::Harmful));
        for kind in [case.kind.trim_end_matches(['!', '~']), "all"] {
            let tally = tallies.entry(kind).or_default();
            tally.cases += 1;
            tally.right += usize::from(is_right);
            tally.in_three += usize::from(is_right || offered.iter().take(3).any(|(it, _)| case.is_answered_by(it)));
            tally.offered +=
                usize::from(case.answers.is_empty() || readings.all.iter().any(|it| case.is_answered_by(it)));
            tally.sure += usize::from(is_sure);
            tally.sure_and_right += usize::from(is_sure && is_right);
            tally.sure_and_harmful += usize::from(is_sure && is_harmful);
        }
        if shows_misses && !is_right {
            let marks = [
                (is_sure, " SURE"),
                (is_harmful, " HARM"),
                (readings.all.iter().any(|it| case.is_answered_by(it)), " +"),
            ];
            let marks: String = marks.iter().filter(|(is_so, _)| *is_so).map(|(_, mark)| *mark).collect();
            let got = readings.all.first().map_or_else(String::new, |best| {
                format!("{}{}", if offered.is_empty() { "(not offered) " } else { "" }, best.line())
            });
            println!(
                "{}\n  want {}\n  got{marks} {got}",
                case.request,
                case.answers.first().map_or("nothing", String::as_str)
            );
        }
    }
    for (kind, tally) in tallies.iter().filter(|(kind, _)| shows_misses || **kind == "all") {
        let share = |count: usize| 100.0 * count as f32 / tally.cases as f32;
        let Tally { cases, sure, sure_and_right, sure_and_harmful, .. } = tally;
        print!(
            "{} {kind}: {cases} cases, right {:.1}%, in three {:.1}%, ",
            set.name,
            share(tally.right),
            share(tally.in_three)
        );
        println!(
            "found {:.1}%, sure {sure} and right in {sure_and_right}, sure and harmful {sure_and_harmful}",
            share(tally.offered)
        );
    }
    Ok(())
}
