//! The latest lines that ran in a folder, with what each read and wrote, from which a result is traced back.

use std::io;
use std::path::{Path, PathBuf};

use chrono::{SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, SIZE_LIMIT, Saved, Shelf};
use crate::manifest::formats;
use crate::plan::{Plan, Step, Workspace, expand};
use crate::syntax::{Statement, Word};
use crate::sys::files;

const LINES_KEPT: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Trail {
    format_version: u32,
    lines: Vec<Line>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    text: String,
    inputs: Vec<Vec<String>>,
    outputs: Vec<String>,
}

impl Shelf {
    pub(super) fn trail_path(&self, folder: &Path) -> PathBuf {
        self.state.join("trails").join(format!("{}.json", files::digest(folder.as_os_str().as_encoded_bytes())))
    }

    pub(super) fn trail(&self, folder: &Path) -> io::Result<Trail> {
        let text = files::if_present(files::read_text(&self.trail_path(folder), SIZE_LIMIT))?;
        Ok(text.map(|text| serde_json::from_str(&text)).transpose()?.unwrap_or_default())
    }

    /// Adds the lines of `plan` that have succeeded, which were `written` so before it ran.
    pub(in crate::session) fn note(&self, plan: &Plan, written: &[Statement], workspace: &Workspace) -> io::Result<()> {
        // After a `cd`, or in a long list of renamings, the lines mean nothing on their own.
        if plan.steps().iter().any(Step::is_cd) || written.len() > LINES_KEPT {
            return Ok(());
        }
        let is_kept =
            |(steps, _): &(&[Step], &Statement)| steps.iter().any(|step| !step.outputs.is_empty() || step.uploads);
        let lines: Vec<_> = plan
            .pipelines()
            .zip(written)
            .filter(is_kept)
            .map(|(steps, it)| Line::of(steps, it, plan, workspace))
            .collect();
        if lines.is_empty() {
            return Ok(());
        }
        // A damaged trail is only a short one.
        let mut trail = Trail { format_version: FORMAT_VERSION, ..self.trail(workspace.folder()).unwrap_or_default() };
        trail.lines.extend(lines);
        trail.lines.drain(..trail.lines.len().saturating_sub(LINES_KEPT));
        super::write(&self.trail_path(workspace.folder()), &trail)
    }

    pub(crate) fn forget_trails(&self) -> io::Result<()> {
        files::if_present(std::fs::remove_dir_all(self.state.join("trails"))).map(drop)
    }
}

impl Line {
    fn of(steps: &[Step], statement: &Statement, plan: &Plan, workspace: &Workspace) -> Self {
        let mask = |text: &str| plan.secrets().mask(text);
        let outputs: Vec<_> = steps.iter().flat_map(|step| &step.outputs).map(|path| mask(path)).collect();
        let mut inputs = Vec::new();
        for (step, command) in steps.iter().zip(&statement.commands) {
            let is_read = |word: &&Word| {
                let path =
                    expand::paths(word, workspace).unwrap_or_default().first().map(Word::text).unwrap_or_default();
                // A file in a folder that an earlier step wrote was not there when the step was checked.
                let is_new = path.contains('/') && workspace.has(&path) && !outputs.contains(&path);
                step.inputs.contains(&path) || is_new || formats::scheme(&path).is_some() && !step.uploads
            };
            let words: Vec<_> = command.words.iter().skip(1).chain(&command.stdin).collect();
            let runs = words.split(|word| !is_read(word)).filter(|run| !run.is_empty());
            inputs.extend(runs.map(|run| run.iter().map(|word| mask(&word.text())).collect()));
        }
        Self { text: mask(&statement.to_string()), inputs, outputs }
    }

    fn makes(&self, path: &str) -> bool {
        let plain = |path: &str| PathBuf::from(path.trim_start_matches("./"));
        self.outputs.iter().any(|output| plain(path).starts_with(plain(output)))
    }
}

impl Trail {
    /// The lines that the last result rests on, the inputs that none of them made, and their outputs.
    pub(super) fn last_result(self, folder: &Path) -> Option<Saved> {
        // What an undo has removed is no result.
        let stands = |line: &Line| line.outputs.iter().all(|path| folder.join(path).exists());
        let mut earlier = self.lines.into_iter().rev().skip_while(|line| !stands(line));
        let mut kept = vec![earlier.next()?];
        let mut inputs = kept[0].inputs.clone();
        for line in earlier {
            if inputs.iter().flatten().any(|path| line.makes(path)) {
                inputs.iter_mut().for_each(|run| run.retain(|path| !line.makes(path)));
                inputs.splice(..0, line.inputs.clone());
                kept.insert(0, line);
            }
        }
        let mut seen = std::collections::HashSet::new();
        inputs.retain(|run| !run.is_empty() && seen.insert(run.clone()));
        let outputs = kept.iter().flat_map(|line| line.outputs.clone()).collect();
        let steps = kept.into_iter().map(|line| line.text).collect();
        Some(Saved { format_version: FORMAT_VERSION, saved_at: Utc::now().trunc_subsecs(0), steps, inputs, outputs })
    }
}
