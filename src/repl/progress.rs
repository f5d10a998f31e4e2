//! Showing a run as it goes.

use indicatif::ProgressBar;

use crate::session::{Outcome, Progress, Report};
use crate::terminal::Ui;
use crate::terminal::ui::{Line, SavedModes, Tone};

/// A smaller copy is over before a bar could be read.
const SHOWN_COPY_BYTES: u64 = 32 << 20;

pub(crate) struct Follower<'a> {
    ui: &'a Ui,
    /// stdout is left to the JSON, or to the commands.
    is_aside: bool,
    /// A step may leave the terminal in any mode.
    modes: Option<SavedModes>,
    copying: Option<ProgressBar>,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(ui: &'a Ui, is_aside: bool) -> Self {
        Self { ui, is_aside, modes: None, copying: None }
    }

    pub(crate) fn show(&mut self, progress: Progress<'_>) {
        if !matches!(progress, Progress::Copying { .. }) {
            self.copying = None;
        }
        match progress {
            Progress::Copying { done, total } if total >= SHOWN_COPY_BYTES => {
                let start = || self.ui.progress("Keeping copies for undo (MiB)", Some(total >> 20));
                self.copying.get_or_insert_with(start).set_position(done >> 20);
            }
            Progress::Copying { .. } => {}
            Progress::Notice(notice) => self.ui.notice(notice),
            Progress::Starting(steps) => {
                self.say(&Line::styled(Tone::Dim, "$ ").add(Tone::Strong, super::preview::shell_line(steps, self.ui)));
                self.modes = Some(SavedModes::now());
            }
            Progress::Finished(..) => self.modes = None,
            Progress::Warning(warning) => self.ui.warn(warning),
        }
    }

    pub(crate) fn end(self, report: &Report) {
        if let Outcome::Failed(exit) = report.outcome() {
            if exit.timed_out() {
                self.ui.warn("the command took longer than the sandbox's `timeout`, and was ended");
            }
            self.say(&Line::styled(Tone::Danger, format_args!("Command failed with exit code {}", exit.code())));
        }
    }

    fn say(&self, line: &Line) {
        // A reader that has gone is no reason to leave an approved plan half done.
        if self.is_aside { self.ui.aside(line) } else { drop(self.ui.show(line)) }
    }
}
