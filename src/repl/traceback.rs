//! Showing the cause of a Python program's failure, in place of its traceback.

use std::sync::{Arc, Mutex, PoisonError};

use crate::pipeline::Tap;
use crate::terminal::ui::Line;
use crate::terminal::{Error, Ui};
use crate::text::display::escape;

/// Causes that have a known way out: a part of the traceback, and the hint.
const HINTS: [(&str, &str); 4] = [
    (
        "cartopy/io",
        "maps fetch their coastlines from the internet once; with no connection, say \"without coastlines and borders\"",
    ),
    ("No module named", "install the toolkit whole: pip install 'zyra[processing,visualization]' pydantic"),
    ("Invalid shape", "the toolkit draws one layer; `zyra data subset` picks a time and a level"),
    ("No variable named", "`zyra data info FILE` lists the variables; then say \"use NAME instead\""),
];

/// Passes error output on line by line, and keeps back the tracebacks in it.
#[derive(Clone, Default)]
pub(super) struct Tracebacks(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_inside: bool,
    /// The exception that ended the last traceback.
    cause: Option<String>,
    hint: Option<&'static str>,
}

impl Tracebacks {
    pub(super) fn tap(&self, ui: &Ui) -> Tap {
        let (state, ui) = (Arc::clone(&self.0), ui.clone());
        Tap::new(move |line| {
            if state.lock().unwrap_or_else(PoisonError::into_inner).passes(line) {
                ui.aside(&Line::plain(line));
            }
        })
    }

    /// Reports the cause, if the step that has just ended had a traceback.
    pub(super) fn report(&self, ui: &Ui) {
        let State { cause, hint, .. } = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(cause) = cause.filter(|cause| cause != "KeyboardInterrupt") {
            ui.report(&Error::failed(escape(&cause)).hint(hint.unwrap_or("ZYRA_LOG=debug shows the whole traceback")));
        }
    }
}

impl State {
    fn passes(&mut self, line: &str) -> bool {
        let joins = line.starts_with("During handling of the above") || line.starts_with("The above exception was");
        if line.starts_with("Traceback (most recent call last)") {
            self.is_inside = true;
        } else if !self.is_inside {
            return !joins;
        } else if !line.starts_with(' ') {
            (self.is_inside, self.cause) = (false, Some(line.to_owned()));
        }
        self.hint = self.hint.or(HINTS.iter().find(|(sign, _)| line.contains(sign)).map(|(_, hint)| *hint));
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_chained_tracebacks_only_the_last_cause_is_kept() {
        let output = "Warning: no CRS\nTraceback (most recent call last):\n  File \"cartopy/io/a.py\", line 1\n    go()\n\
            OSError: down\nDuring handling of the above exception, another exception occurred:\n\
            Traceback (most recent call last):\n  File \"b.py\", line 2\nURLError: no route\ndone";
        let mut state = State::default();
        assert_eq!(output.lines().filter(|line| state.passes(line)).collect::<Vec<_>>(), ["Warning: no CRS", "done"]);
        assert_eq!((state.cause.as_deref(), state.hint), (Some("URLError: no route"), Some(HINTS[0].1)));
    }
}
