//! A set of requests with its folder, and what running each proposed line has shown.
//!
//! `NAME.tsv` has the requests, `NAME.sh` builds the folder, and `NAME.right` keeps the lines that proved right, so that
//! fitting needs to run nothing. The lines that proved wrong are kept under target/.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Write as _;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{CORPUS, Result, catalog, recipes};
use crate::plan::Workspace;
use crate::planner::Planner;
use crate::planner::score::Weights;
use crate::planner::tasks::{self, Reading, Readings};

const SCRATCH: &str = "target/corpus";
/// How far down a right line is looked for when the first few are wrong.
const DEPTH: usize = 8;

pub(super) struct Set {
    pub(super) name: String,
    path: PathBuf,
    folder: PathBuf,
    pub(super) cases: Vec<Case>,
}

#[derive(Default)]
pub(super) struct Case {
    /// For an example, its recipe.
    pub(super) kind: String,
    pub(super) request: String,
    pub(super) answers: Vec<String>,
    pub(super) is_example: bool,
    /// None of its answers runs and does anything.
    pub(super) is_faulty: bool,
    verdicts: BTreeMap<String, Verdict>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Right,
    Wrong,
    Harmful,
}

pub(super) fn environment() -> [(OsString, OsString); 1] {
    [("PATH".into(), "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin".into())]
}

impl Case {
    pub(super) fn verdict(&self, reading: &Reading) -> Option<Verdict> {
        self.verdicts.get(&reading.line()).copied()
    }

    pub(super) fn is_answered_by(&self, reading: &Reading) -> bool {
        if self.is_example {
            reading.recipes.contains(&self.kind) && reading.is_whole()
        } else {
            self.verdict(reading) == Some(Verdict::Right)
        }
    }
}

impl Set {
    pub(super) fn all() -> Result<Vec<Self>> {
        glob::glob(&format!("{CORPUS}/*.tsv"))?.map(|path| Self::open(&path?)).collect()
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        let case = |line: &str| {
            let mut fields = line.split('\t').map(str::to_owned);
            let (kind, request) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
            Case { kind, request, answers: fields.filter(|it| !it.is_empty()).collect(), ..Case::default() }
        };
        let mut set = Self::built(path, fs::read_to_string(path)?.lines().map(case).collect())?;
        for file in [path.with_extension("right"), set.folder.with_extension("wrong")] {
            for line in fs::read_to_string(file).unwrap_or_default().lines() {
                let [row, verdict, line] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { continue };
                let case =
                    set.cases.get_mut(row.parse::<usize>()? - 1).ok_or("a verdict is for a row that is not there")?;
                match verdict.parse() {
                    Ok(verdict) => drop(case.verdicts.insert(line.to_owned(), verdict)),
                    Err(_) => case.is_faulty = true,
                }
            }
        }
        Ok(set)
    }

    pub(super) fn of_examples() -> Result<Self> {
        let case = |(recipe, request): (&str, &str)| Case {
            kind: recipe.to_owned(),
            request: request.to_owned(),
            is_example: true,
            ..Case::default()
        };
        Self::built(&Path::new(CORPUS).join("examples.tsv"), recipes().examples().map(case).collect())
    }

    fn built(path: &Path, cases: Vec<Case>) -> Result<Self> {
        let name = path.file_stem().ok_or("a set needs a name")?.to_string_lossy().into_owned();
        let folder = std::path::absolute(Path::new(SCRATCH).join(&name))?;
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let built =
            Command::new("bash").arg(std::path::absolute(path.with_extension("sh"))?).current_dir(&folder).output()?;
        if !built.status.success() {
            return Err(
                format!("the folder of {name} cannot be built: {}", String::from_utf8_lossy(&built.stderr)).into()
            );
        }
        // A folder that is no repository must not be taken for a part of ours.
        let moved = std::env::temp_dir().join("zyra-corpus").join(&name);
        fs::remove_dir_all(&moved).ok();
        fs::create_dir_all(&moved)?;
        Command::new("cp").arg("-aT").args([&folder, &moved]).status()?;
        Ok(Self { name, path: path.to_owned(), folder, cases })
    }

    fn workspace(&self) -> PathBuf {
        std::env::temp_dir().join("zyra-corpus").join(&self.name)
    }

    pub(super) fn read(&self, weights: &Weights) -> Vec<Readings> {
        let (catalog, workspace) = (catalog(), Workspace::new(self.workspace()));
        let read = |cases: &[Case]| -> Vec<Readings> {
            cases
                .iter()
                .map(|case| {
                    tasks::readings(&Planner::new(&catalog, &workspace).with_recipes(recipes()), &case.request, weights)
                })
                .collect()
        };
        let (first, second) = self.cases.split_at(self.cases.len() / 2);
        std::thread::scope(|scope| {
            let other = scope.spawn(|| read(second));
            read(first)
                .into_iter()
                .chain(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    /// Runs the first `width` lines of each case whose first is not known to be right, and more where none of those is right.
    pub(super) fn judge(&mut self, all: &[Readings], width: usize) -> Result {
        for depth in [width, DEPTH] {
            let mut asked = Vec::new();
            for (row, (case, readings)) in self.cases.iter().zip(all).enumerate() {
                let looked_at = if depth > width { readings.all.len() } else { 1 };
                let is_settled = readings.all.iter().take(looked_at).any(|it| case.is_answered_by(it));
                let unjudged =
                    readings.all.iter().take(depth).filter(|it| case.verdict(it).is_none() && it.is_complete());
                let lines: Vec<_> = unjudged.map(Reading::line).collect();
                if !case.answers.is_empty() && !case.is_faulty && !is_settled && !lines.is_empty() {
                    asked.push((row, lines));
                }
            }
            self.run(asked)?;
        }
        let (mut right, mut wrong) = (String::new(), String::new());
        for (row, (case, readings)) in (1..).zip(self.cases.iter().zip(all)) {
            right.extend(case.is_faulty.then(|| format!("{row}\tFaulty\t\n")));
            for (line, verdict) in &case.verdicts {
                let is_kept = *verdict == Verdict::Right && readings.all.iter().any(|it| it.line() == *line);
                writeln!(if is_kept { &mut right } else { &mut wrong }, "{row}\t{verdict}\t{line}")?;
            }
        }
        fs::write(self.path.with_extension("right"), right)?;
        Ok(fs::write(self.folder.with_extension("wrong"), wrong)?)
    }

    fn run(&mut self, asked: Vec<(usize, Vec<String>)>) -> Result {
        let mut input = tempfile::tempfile()?;
        for (row, lines) in &asked {
            let Case { kind, answers, .. } = &self.cases[*row];
            writeln!(
                input,
                "{}",
                serde_json::json!({"folder": self.folder, "kind": kind, "answers": answers, "lines": lines})
            )?;
        }
        input.rewind()?;
        let output = Command::new(Path::new(CORPUS).join("judge.py"))
            .stdin(input)
            .stderr(std::process::Stdio::inherit())
            .output()?;
        for ((row, lines), verdicts) in asked.into_iter().zip(String::from_utf8(output.stdout)?.lines()) {
            match serde_json::from_str::<Option<Vec<Verdict>>>(verdicts)? {
                Some(verdicts) => self.cases[row].verdicts.extend(lines.into_iter().zip(verdicts)),
                None => self.cases[row].is_faulty = true,
            }
        }
        if output.status.success() { Ok(()) } else { Err("the judge failed".into()) }
    }
}
