//! Recording the agent's edits and shell lines for `zyra undo`.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::detail::{Change, Detail};
use super::reach::{line, move_out};
use super::shell::Script;
use super::{Agent, Host, Notice};
use crate::pipeline::Review;
use crate::pipeline::undo::{Line, Recording, Unprotected};
use crate::plan::Effect;
use crate::text::display::shorten;
use crate::tools::Failure;

const LISTED_SINGLY: usize = 200;

impl Agent<'_> {
    /// What a shell line could lose for good, for the question.
    pub(super) fn losses(&self, script: &Script) -> Vec<String> {
        let workspace = self.setup.workspace;
        let losses = self.setup.undo.losses(&line(script, workspace));
        losses.iter().map(|loss| format!("cannot be undone: {}", workspace.secrets.mask(loss))).collect()
    }

    pub(super) fn keep_file(&mut self, path: &Path, name: &str, host: &mut dyn Host) -> Result<(), Failure> {
        let what = format!("edit {name}");
        self.recording(&what).keep([path]).or_else(|cause| self.ask_to_go_on(&what, &cause, host))
    }

    /// A person who was asked has seen what is past undo's limits.
    pub(super) fn keep_script(
        &mut self,
        (text, script): (&str, &Script),
        was_asked: bool,
        host: &mut dyn Host,
    ) -> Result<(), Failure> {
        let (workspace, cancel) = (self.setup.workspace, self.setup.cancel);
        if let Some(target) = move_out(script, workspace).filter(|_| self.is_sandboxed()) {
            let target = workspace.secrets.mask(target);
            return Err(Failure(format!(
                "not run: the sandbox keeps only the workspace, so what is moved to {target} would be lost"
            )));
        }
        let line = Line { is_sandboxed: self.is_sandboxed(), ..line(script, workspace) };
        if line.is_idle() {
            return Ok(());
        }
        let losses = match self.recording(text).keep_line(&line, cancel, &mut |_, _| {}) {
            Ok(losses) => losses,
            Err(cause) => return self.ask_to_go_on(&format!("$ {text}"), &cause, host),
        };
        if !was_asked {
            let warnings = losses.iter().map(|loss| format!("cannot be undone: {}", workspace.secrets.mask(loss)));
            warnings.for_each(|warning| host.notify(Notice::Warning(warning)));
        }
        Ok(())
    }

    /// No mode or rule covers going on without undo.
    fn ask_to_go_on(&self, what: &str, cause: &Unprotected, host: &mut dyn Host) -> Result<(), Failure> {
        let [what, cause] = [what, &cause.to_string()].map(|text| self.setup.workspace.secrets.mask(text));
        let lines = what.lines().map(str::to_owned).chain([format!("{cause}. Go on without undo?")]).collect();
        let review = Review { lines, effect: Effect::Destructive, needs_person: Vec::new(), risks: Vec::new() };
        let is_agreed = !self.is_cancelled() && host.can_ask() && host.confirm(&review, &[]).is_some();
        if is_agreed { Ok(()) } else { Err(Failure(format!("not run: {cause}"))) }
    }

    /// Notes what has just been done, so that the user's own edits from now on are not taken for the agent's.
    pub(super) fn note_effects(&mut self, host: &mut dyn Host) {
        if let Some(Err(error)) = self.recording.as_mut().map(Recording::line_ended) {
            host.notify(Notice::Warning(format!("undo may not cover this: {error}")));
        }
        // Saved at once, so that the report of a run that is at work or was killed has them too.
        let now = self.note_changed_files();
        let mut files = now.clone();
        files.retain(|name, change| self.changes.get(name) != Some(change));
        for (name, earlier) in self.changes.iter().filter(|(name, _)| !now.contains_key(*name)) {
            match (earlier, self.setup.workspace.root.join(name).symlink_metadata().is_ok()) {
                (Change::Created, false) => files.insert(name.clone(), Change::Deleted),
                (Change::Deleted, true) => files.insert(name.clone(), Change::Changed),
                _ => None,
            };
        }
        self.changes = now;
        if !files.is_empty() {
            self.note(Detail::Changed { files }, host);
        }
    }

    /// What the present prompt has done to files. Of very many, a folder that came or went stands for all that is in it.
    fn note_changed_files(&mut self) -> BTreeMap<String, Change> {
        let (workspace, Some(recording)) = (self.setup.workspace, &self.recording) else { return BTreeMap::new() };
        let paths = recording.changed_paths().map(|(path, was, is)| {
            let change = if !is {
                Change::Deleted
            } else if was {
                Change::Changed
            } else {
                Change::Created
            };
            (path.strip_prefix(&workspace.root).unwrap_or(path), change)
        });
        let all: BTreeMap<_, _> = paths.filter(|(path, _)| !path.iter().any(|part| part == ".git")).collect();
        let folders: HashSet<_> = all.keys().filter_map(|path| path.parent()).collect();
        let is_listed = |path: &Path| match all.len() > LISTED_SINGLY {
            true => path.parent().is_none_or(|folder| !all.contains_key(folder)),
            false => !folders.contains(path),
        };
        let listed = all.iter().filter(|(path, _)| is_listed(path));
        listed.clone().for_each(|(path, change)| self.originals.note(workspace.root.join(path), *change, recording));
        listed.map(|(path, change)| (workspace.secrets.mask(&path.to_string_lossy()), *change)).collect()
    }

    fn recording(&mut self, what: &str) -> &mut Recording {
        let workspace = self.setup.workspace;
        let recording = self.recording.get_or_insert_with(|| self.setup.undo.begin(&workspace.root));
        recording.describe(format!("agent: {}", shorten(&workspace.secrets.mask(what), 200)));
        recording
    }
}
