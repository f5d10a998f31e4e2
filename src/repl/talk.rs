//! What is answered or done with no plan, and what follows a finished picture.

use super::Console;
use crate::data::has_extension;
use crate::session::saved::{self, Saved};
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Result, Ui, picture};
use crate::text::display::{count, escape, escape_lines};

impl Console<'_> {
    /// Answers a question from the manifests, or saves a recipe. A script that asked for JSON gets a plan or none.
    pub(super) fn talk(&mut self, request: &str) -> Option<Result> {
        if self.args.json || !self.session.context().piped.is_empty() {
            return None;
        } else if let Some(name) = saved::name_to_save(request) {
            return Some(self.save_recipe(name, false));
        }
        self.session.answer(request).map(|answer| self.ui.print(escape_lines(answer.trim_end())))
    }

    pub(super) fn save_recipe(&self, name: &str, may_replace: bool) -> Result {
        let records =
            self.session.records().ok_or_else(|| Error::usage("this program keeps nothing between sessions"))?;
        if self.session.settings().is_dry {
            return self
                .ui
                .print(format_args!("Dry run: would save the steps of the last result as {}.", escape(name)));
        }
        show_saved(name, &records.shelf().save(name, self.session.workspace().folder(), may_replace)?, &self.ui)
    }

    /// Shows the picture that the last plan has drawn, or offers to open it.
    pub(super) fn present(&self) -> Result {
        let steps = self.session.last_plan().into_iter().flat_map(|plan| plan.steps().iter().rev());
        let mut drawn =
            steps.filter(|step| step.command.starts_with("visualize ")).flat_map(|step| step.outputs.iter().rev());
        let name = drawn.find(|name| has_extension(name, &["png", "jpg", "jpeg", "svg", "pdf", "mp4", "html"]));
        let Some(name) = name.filter(|_| self.ui.is_terminal() && !self.ui.is_quiet() && !self.args.json) else {
            return Ok(());
        };
        let path = self.session.workspace().resolve(name);
        let can_offer = !self.session.settings().is_unattended
            && self.ui.can_ask()
            && self.host.opener().is_some()
            && picture::has_desktop();
        if path.is_file()
            && !picture::show(&path, &self.ui)?
            && can_offer
            && self.ui.confirm(&format!("Open {}?", escape(name)))?
        {
            self.host
                .opener()
                .map_or(Ok(()), |open| open(&path))
                .unwrap_or_else(|error| self.ui.warn(format_args!("cannot open it: {error}")));
        }
        Ok(())
    }
}

pub(crate) fn show_saved(name: &str, saved: &Saved, ui: &Ui) -> Result {
    ui.print(format_args!("Saved {}, with {}:", escape(name), count(saved.steps.len(), "step")))?;
    saved.steps.iter().try_for_each(|step| ui.show(&Line::plain("  ").add(Tone::Accent, escape(step))))?;
    if let Some(input) = saved.inputs.first() {
        ui.notice(format_args!(
            "\"do {} for FILE\" runs them on another file than {}.",
            escape(name),
            escape(&input.join(" "))
        ));
    }
    Ok(())
}

impl From<saved::Error> for Error {
    fn from(error: saved::Error) -> Self {
        let text = error.to_string();
        let failure = if matches!(error, saved::Error::Name(_)) {
            Self::usage(escape(&text))
        } else {
            Self::failed(escape(&text))
        };
        error.hint().into_iter().fold(failure, Self::hint)
    }
}
