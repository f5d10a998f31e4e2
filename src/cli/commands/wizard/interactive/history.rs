//! The helpers that work on the commands that have run.

use super::Interactive;
use super::helpers::pick;
use crate::cli::commands::undo;
use crate::cli::repl::words;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Error, Result};
use crate::pipeline::events::Event;
use crate::plan::{Draft, Plan};
use crate::sys::files::{self, Access};
use crate::text::display::{count, escape};

impl Interactive<'_> {
    fn lines(&self) -> Result<Vec<String>> {
        let session = &self.session;
        let found = session.recorder.history(&session.catalog).and_then(|history| history.load());
        let found = found.map_err(|error| Error::failed(format_args!("cannot read the history: {error}")))?;
        if let Some(first) = found.corrupt_lines.first() {
            let damaged = count(found.corrupt_lines.len(), "damaged line");
            session.context.ui.warn(format_args!("skipped {damaged} of the history, from line {first}"));
        }
        Ok(found.rows)
    }

    pub(super) fn history(&self, rest: &str) -> Result {
        let shown = if rest.is_empty() { Ok(usize::MAX) } else { rest.parse() };
        let shown = shown.map_err(|_| Error::usage(":history takes the number of commands to show"))?;
        let (ui, lines) = (&self.session.context.ui, self.lines()?);
        if lines.is_empty() {
            return ui.print("The history is empty.");
        }
        let mut numbered = (1..).zip(&lines).skip(lines.len().saturating_sub(shown));
        numbered.try_for_each(|(number, line)| {
            ui.show(&Line::styled(Tone::Dim, format_args!("[{number}] ")).text(escape(line)))
        })
    }

    /// The command with this number, checked again.
    pub(super) fn recall(&self, number: &str) -> Result<(usize, Plan)> {
        let (number, line) = pick(self.lines()?, number, "command in the history", ":history")?;
        let plan = self.typed(&line)?;
        match plan.rejected().first() {
            Some(foreign) => Err(Error::failed(foreign.reason()).hint("add it with :tool +NAME")),
            None => Ok((number, plan)),
        }
    }

    pub(super) fn retry(&mut self, number: &str) -> Result {
        let (index, plan) = self.recall(number)?;
        let line = plan.lines().join("\n");
        self.session.recorder.log(&Event::HistoryExec { index, cmd: &line });
        self.session.offer_and_mend(&line, plan)
    }

    pub(super) fn edit(&mut self, number: &str) -> Result {
        let (index, line) = pick(self.lines()?, number, "command in the history", ":history")?;
        // A command that is no longer valid is the one most in need of editing.
        let edited = match self.session.validate(Draft::parse(&line)) {
            Ok(plan) if !plan.steps().is_empty() => self.session.edit(plan)?,
            _ => self.session.edit_text(line, None)?,
        };
        let Some(plan) = edited else { return self.session.cancelled() };
        let line = plan.lines().join("\n");
        self.session.recorder.log(&Event::HistoryExec { index, cmd: &line });
        self.session.offer_and_mend(&line, plan)
    }

    pub(super) fn save_history(&self, rest: &str) -> Result {
        let context = self.session.context;
        let name = match &words::of_prose(rest)[..] {
            [] => return Err(Error::usage(":save-history needs the name of a file")),
            [word] => word.text.clone(),
            _ => rest.to_owned(),
        };
        let (path, lines) = (self.session.workspace.resolve(&name), self.lines()?);
        if self.only_says(format_args!("save {} to {}", count(lines.len(), "command"), path.display()))? {
            return Ok(());
        } else if path.is_dir() {
            return Err(Error::file("write", &path, "it is a folder"));
        }
        let mut recording = undo::store(context).begin(&context.cwd);
        recording.describe(format!(":save-history {name}"));
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let written = recording.keep([&path]).and_then(|warnings| {
            warnings.iter().for_each(|warning| context.ui.warn(warning));
            files::write_atomic(&path, text, Access::Shared)
        });
        written.and(recording.finish()).map_err(|error| Error::file("write", &path, error))?;
        self.session.recorder.log(&Event::HistorySave { path: &path.to_string_lossy(), count: lines.len() });
        context.ui.print(format_args!("Saved {} command(s) to {}", lines.len(), path.display()))
    }

    pub(super) fn clear_history(&mut self) -> Result {
        if self.only_says("clear the history")? {
            return Ok(());
        }
        let session = &mut self.session;
        let cleared = session.recorder.history(&session.catalog).and_then(|history| history.clear());
        cleared.map_err(|error| Error::failed(format_args!("cannot clear the history: {error}")))?;
        self.editor.clear_history()?;
        session.ran.clear();
        session.rebuild_context();
        session.recorder.log(&Event::HistoryClear);
        session.context.ui.print("History cleared.")
    }
}
