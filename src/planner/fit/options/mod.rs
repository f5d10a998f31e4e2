//! Fitting and scoring the candidates that are made from a program's options. It runs in the project's folder.

mod case;
mod lexicon;
mod programs;
mod public;
mod tally;
#[cfg(test)]
mod tests;
mod train;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use self::case::{Case, ZYRA, read_lines};
use self::programs::Programs;
use self::public::Pair;
use self::tally::{Outcome, Tally};
use self::train::{Lesson, Trainer, hash};
use super::Result;
use super::learn::{self, Settings};
use crate::manifest::Catalog;
use crate::plan::{Status, Workspace};
use crate::planner::options::model::{Model, Tables};
use crate::planner::score::Weights;
use crate::planner::{Planner, options, verdict};
use crate::text::lists;

const TABLE: &str = "src/planner/options/weights.tsv";
/// The weights that fitting starts from and is pulled back to, and the thresholds, which it leaves alone.
const START: &str = "corpus/options-start.tsv";
const PHRASEBOOK: &str = "corpus/phrasebook.tsv";
/// The most pairs of one program in one public file that are learned from, and that are planned.
const PUBLIC_LIMIT: usize = 1200;
const PLANNED_LIMIT: usize = 400;
/// One in this many everyday requests is also put to a program that cannot serve it.
const MISDIRECTED: usize = 12;

#[derive(clap::Subcommand)]
pub(super) enum Job {
    /// Fit the table, and report how each file does when it is held out
    Train(Training),
    /// Score the table on files of cases
    Score {
        #[command(flatten)]
        setting: Setting,
        /// Plan as for programs with no overlay and no learned wording
        #[arg(long)]
        strangers: bool,
        #[arg(required = true)]
        cases: Vec<PathBuf>,
    },
    /// Print the readings of one request, with the features of the best
    Show {
        #[command(flatten)]
        setting: Setting,
        #[arg(long, default_value = ZYRA)]
        tool: String,
        request: String,
    },
}

#[derive(clap::Args)]
pub(super) struct Setting {
    /// A folder with the manifest of each program, as corpus/manifests.sh writes it
    #[arg(long)]
    manifests: PathBuf,
    #[arg(long, default_value = TABLE)]
    table: PathBuf,
    /// Print each case that is not exact
    #[arg(long)]
    misses: bool,
}

#[derive(clap::Args)]
pub(super) struct Training {
    #[command(flatten)]
    setting: Setting,
    /// A file of public pairs, each with a `request` and a `command`
    #[arg(long)]
    public: Vec<PathBuf>,
    /// A folder with the manifests of more programs, whose requests are planned only as strangers'
    #[arg(long)]
    strangers: Vec<PathBuf>,
    /// A file of cases whose requests must not be learned from
    #[arg(long)]
    leave_out: Vec<PathBuf>,
    /// How often every request is planned
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Plan the first round with the present table, which saves rounds but is not reproducible
    #[arg(long)]
    resume: bool,
    #[arg(long, default_value_t = 8)]
    passes: usize,
    #[arg(long, default_value_t = 0.2)]
    rate: f32,
    #[arg(long, default_value_t = 0.01)]
    restraint: f32,
    #[arg(required = true)]
    cases: Vec<PathBuf>,
}

/// A folder for each case, with empty files of the names that it lists.
struct Folders {
    root: tempfile::TempDir,
    count: usize,
}

impl Folders {
    fn new() -> Result<Self> {
        Ok(Self { root: tempfile::tempdir()?, count: 0 })
    }

    fn workspace(&mut self, case: &Case) -> Result<Workspace> {
        self.count += 1;
        let folder = self.root.path().join(if case.files.is_empty() { 0 } else { self.count }.to_string());
        fs::create_dir_all(&folder)?;
        for name in case.files.iter().filter(|name| !name.starts_with(['/', '~']) && !name.contains("..")) {
            let (parent, file) = name.rsplit_once('/').unwrap_or(("", name));
            fs::create_dir_all(folder.join(parent))?;
            if !file.is_empty() && !folder.join(name).exists() {
                fs::write(folder.join(name), "")?;
            }
        }
        Ok(Workspace::new(folder).with_home("/nonexistent"))
    }
}

fn load(path: impl AsRef<Path>) -> Result<Weights> {
    let text = fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.as_ref().display()))?;
    let rows =
        text.lines().filter_map(|line| line.split_once('\t')).map(|(name, weight)| Ok((name, weight.trim().parse()?)));
    Ok(learn::table(rows.collect::<Result<Vec<_>>>()?))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Job {
    pub(super) fn run(self) -> Result {
        match self {
            Self::Train(training) => training.run(),
            Self::Score { setting, strangers, cases } => score(&setting, strangers, &cases),
            Self::Show { setting, tool, request } => show(&setting, &tool, &request),
        }
    }
}

impl Training {
    fn run(self) -> Result {
        let (mut programs, mut folders) = (Programs::load(&self.setting.manifests)?, Folders::new()?);
        for folder in &self.strangers {
            programs.add_strangers(folder)?;
        }
        let mut left_out = HashSet::new();
        for path in &self.leave_out {
            left_out.extend(read_lines::<Case>(path)?.iter().map(|case| hash(&case.prompt)));
        }
        let (mut lessons, mut public) = (Vec::new(), Vec::new());
        let mut add = |case: Case, set: String, is_stranger, is_everyday, is_planned| -> Result {
            let workspace = folders.workspace(&case)?;
            lessons.push(Lesson { case, workspace, set, is_stranger, is_everyday, is_planned });
            Ok(())
        };
        for path in &self.cases {
            let mut cases: Vec<Case> = read_lines(path)?;
            cases.retain(|case| programs.manifest(case.program()).is_some());
            for (at, case) in cases.iter().enumerate() {
                if !programs.is_known(case.program()) {
                    add(case.clone(), stem(path), true, true, true)?;
                    continue;
                }
                add(case.clone(), stem(path), false, true, true)?;
                if case.tool.is_some() && (at.is_multiple_of(2) || case.is_off_topic()) {
                    add(case.clone(), format!("{}, as strangers", stem(path)), true, true, true)?;
                }
                let other = cases[hash(&case.prompt) % cases.len()].program();
                if at.is_multiple_of(MISDIRECTED) && other != case.program() {
                    add(case.misdirected(other), "misdirected".to_owned(), false, true, true)?;
                }
            }
        }
        for row in lists::lines(&fs::read_to_string(PHRASEBOOK)?) {
            for case in
                Case::from_phrases(row).ok_or_else(|| format!("{PHRASEBOOK}: `{row}` does not have three fields"))?
            {
                add(case, String::new(), false, false, false)?;
            }
        }
        for path in &self.public {
            let mut pairs: Vec<Pair> = read_lines(path)?;
            pairs.retain(|pair| !left_out.contains(&hash(&pair.request)));
            pairs.sort_by_key(|pair| hash(&pair.request));
            let mut counts: BTreeMap<String, usize> = BTreeMap::new();
            for case in pairs.iter().filter_map(|pair| pair.case(&programs)) {
                let count = counts.entry(case.program().to_owned()).or_default();
                *count += 1;
                if !programs.is_known(case.program()) {
                    add(case, format!("{}, of further programs", stem(path)), true, false, *count <= PLANNED_LIMIT)?;
                    continue;
                }
                let (is_planned, is_stranger) = (*count <= PLANNED_LIMIT, count.is_multiple_of(2));
                if is_planned && is_stranger {
                    add(case.clone(), format!("{}, as strangers", stem(path)), true, false, true)?;
                }
                if *count <= PUBLIC_LIMIT {
                    add(case, stem(path), false, false, is_planned && !is_stranger)?;
                }
            }
            public.append(&mut pairs);
        }
        let trainer = Trainer {
            programs: &programs,
            lessons: &lessons,
            public: &public,
            start: &load(START)?,
            settings: Settings { passes: self.passes, rate: self.rate, restraint: self.restraint, negligible: 0.03 },
            rounds: self.rounds,
            shows_misses: self.setting.misses,
        };
        let table = trainer.train(self.resume.then(|| load(&self.setting.table)).transpose()?);
        println!("{} rows, {} KiB", table.table().lines().count(), table.table().len() >> 10);
        Ok(fs::write(&self.setting.table, table.table())?)
    }
}

fn score(setting: &Setting, as_strangers: bool, files: &[PathBuf]) -> Result {
    let (programs, table, mut folders) = (Programs::load(&setting.manifests)?, load(&setting.table)?, Folders::new()?);
    let tables = Tables { weights: &table, vocabulary: &table, wording: (!as_strangers).then_some(&table) };
    for path in files {
        let mut tally = Tally::default();
        for case in read_lines::<Case>(path)? {
            let Some(catalog) = programs.catalog(case.program(), as_strangers) else { continue };
            tally.0.extend(outcome(&case, catalog, &folders.workspace(&case)?, tables, setting.misses));
        }
        println!("{}: {tally}\n  right, by confidence: {}", stem(path), tally.calibration());
    }
    Ok(())
}

fn outcome(
    case: &Case,
    catalog: &Catalog,
    workspace: &Workspace,
    tables: Tables<'_>,
    shows_misses: bool,
) -> Option<Outcome> {
    let key = case.key(catalog.manifest(case.program())?);

    let (planner, request) = (Planner::new(catalog, workspace), case.prompt.as_str());
    let proposed = || verdict::decide(&planner, request, options::propose_with(&planner, request, tables));
    let plan = options::as_typed(&planner, request).unwrap_or_else(proposed);
    let (is_exact, is_ready) = (key.accepts(&plan), plan.status() == Status::Ready);
    let is_among_three = is_exact || plan.alternatives().iter().take(2).any(|other| key.accepts(other));
    let (is_sure, confidence) = (is_ready && plan.is_sure(), plan.confidence());
    if shows_misses && (!is_exact || !plan.unused().is_empty()) {
        let (lines, wanted) = (plan.lines().join(" ; "), if is_exact { "that".to_owned() } else { case.answer() });
        let sure = if is_sure { " SURE" } else { "" };
        println!(
            "[{:.2}{sure}] {request}\n   got {lines}  {:?}\n  want {wanted}",
            confidence.unwrap_or_default(),
            plan.unused()
        );
    }
    Some(Outcome { is_exact, is_among_three, is_ready, is_sure, is_off_topic: case.is_off_topic(), confidence })
}

fn show(setting: &Setting, program: &str, request: &str) -> Result {
    let (programs, table) = (Programs::load(&setting.manifests)?, load(&setting.table)?);
    let catalog = programs.catalog(program, false).ok_or_else(|| format!("there is no manifest of {program}"))?;
    let model = Model::new(Tables { weights: &table, vocabulary: &table, wording: Some(&table) }, true);
    let (readings, _) = options::readings(&Planner::new(catalog, &Workspace::new(".")), request, &model, None);
    for (rank, reading) in readings.iter().enumerate() {
        let lines: Vec<_> = reading.statements.iter().map(|statement| statement.source.as_str()).collect();
        println!(
            "{:6.2}  {}  {:?}",
            reading.score,
            if lines.is_empty() { "(decline)".to_owned() } else { lines.join(" ; ") },
            reading.unused
        );
        let mut parts: BTreeMap<&str, f32> = BTreeMap::new();
        for feature in reading.features.iter().filter(|_| rank < 2) {
            *parts.entry(feature.name.split(" @").next().unwrap_or_default()).or_default() +=
                table.of(&feature.name) * feature.amount;
        }
        parts.iter().filter(|(_, part)| **part != 0.0).for_each(|(name, part)| println!("        {part:6.2}  {name}"));
    }
    Ok(())
}
