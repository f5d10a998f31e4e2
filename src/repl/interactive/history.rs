//! The helpers that work on the commands that have run.

use super::Interactive;
use super::helpers::pick;
use crate::pipeline::events::Entry;
use crate::plan::Plan;
use crate::session::Event;
use crate::syntax::words;
use crate::sys::files::{self, Access};
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Result};
use crate::text::display::{count, escape};

/// A command of the history, checked again.
pub(super) struct Recalled {
    number: usize,
    line: String,
    pub(super) plan: Plan,
}

impl Interactive<'_> {
    fn lines(&self) -> Result<Vec<String>> {
        let found = self.console.session.history().and_then(|history| history.load());
        let found = found.map_err(|error| Error::failed(format_args!("cannot read the history: {error}")))?;
        if let Some(first) = found.corrupt_lines.first() {
            let damaged = count(found.corrupt_lines.len(), "damaged line");
            self.console.ui.warn(format_args!("skipped {damaged} of the history, from line {first}"));
        }
        Ok(found.rows)
    }

    pub(super) fn history(&self, rest: &str) -> Result {
        let shown = if rest.is_empty() { Ok(usize::MAX) } else { rest.parse() };
        let shown = shown.map_err(|_| Error::usage(":history takes the number of commands to show"))?;
        let (ui, lines) = (&self.console.ui, self.lines()?);
        if lines.is_empty() {
            return ui.print("The history is empty.");
        }
        let mut numbered = (1..).zip(&lines).skip(lines.len().saturating_sub(shown));
        numbered.try_for_each(|(number, line)| {
            ui.show(&Line::styled(Tone::Dim, format_args!("[{number}] ")).text(escape(line)))
        })
    }

    pub(super) fn recall(&self, number: &str) -> Result<Recalled> {
        let (number, line) = pick(self.lines()?, number, "command in the history", ":history")?;
        let plan = self.typed(&line)?;
        match plan.rejected().first() {
            Some(foreign) => Err(Error::failed(foreign.reason()).hint("add it with :tool +NAME")),
            None => Ok(Recalled { number, line, plan }),
        }
    }

    pub(super) fn retry(&mut self, number: &str) -> Result {
        let Recalled { number, line, .. } = self.recall(number)?;
        self.log(&Entry::HistoryExec { index: number, cmd: &line });
        self.console.take(Event::Command(line))
    }

    pub(super) fn edit(&mut self, number: &str) -> Result {
        let (index, line) = pick(self.lines()?, number, "command in the history", ":history")?;
        self.log(&Entry::HistoryExec { index, cmd: &line });
        self.console.take(Event::Revise(line))
    }

    pub(super) fn save_history(&self, rest: &str) -> Result {
        let (ui, workspace) = (&self.console.ui, self.console.session.workspace());
        let name = match &words::of_prose(rest)[..] {
            [] => return Err(Error::usage(":save-history needs the name of a file")),
            [word] => word.text.clone(),
            _ => rest.to_owned(),
        };
        let (path, lines) = (workspace.resolve(&name), self.lines()?);
        if self.only_says(format_args!("save {} to {}", count(lines.len(), "command"), path.display()))? {
            return Ok(());
        } else if path.is_dir() {
            return Err(Error::file("write", &path, "it is a folder"));
        }
        let mut recording = self.records()?.undo().begin(workspace.folder());
        recording.describe(format!(":save-history {name}"));
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        recording.keep([&path]).map_err(|error| Error::file("write", &path, error))?;
        let written = files::write_atomic(&path, text, Access::Shared);
        written.and(recording.finish()).map_err(|error| Error::file("write", &path, error))?;
        self.log(&Entry::HistorySave { path: &path.to_string_lossy(), count: lines.len() });
        ui.print(format_args!("Saved {} command(s) to {}", lines.len(), path.display()))
    }

    pub(super) fn clear_history(&mut self) -> Result {
        if self.only_says("clear the history")? {
            return Ok(());
        }
        let cleared = self.records()?.history().clear().and(self.records()?.shelf().forget_trails());
        cleared.map_err(|error| Error::failed(format_args!("cannot clear the history: {error}")))?;
        self.editor.clear_history()?;
        self.console.session.clear_context();
        self.log(&Entry::HistoryClear);
        self.console.ui.print("History cleared.")
    }

    fn log(&self, entry: &Entry<'_>) {
        if let Err(warning) = self.console.session.try_log(entry) {
            self.console.ui.warn(warning);
        }
    }
}
