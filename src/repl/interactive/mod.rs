//! The interactive session.
//!
//! Invariant: only `exit`, the end of the input or a closed output ends it.

mod assistant;
mod folder;
mod helpers;
mod history;
mod settings;

use std::path::PathBuf;
use std::sync::Arc;

use self::assistant::WithHelpers;
use super::Console;
use crate::plan::{Draft, Plan, validate};
use crate::session::{Event, Records};
use crate::terminal::input::{Editor, Input};
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Kind, Result};

const REPEAT_LAST: &str = "!!";

struct Interactive<'a> {
    console: Console<'a>,
    editor: Editor,
    /// Where the session began.
    start: PathBuf,
    /// Where `cd -` leads.
    previous: Option<PathBuf>,
    /// The last request or command, for "fix it".
    typed: Option<String>,
}

pub(super) fn run(mut console: Console<'_>) -> Result {
    let ui = &console.ui.clone();
    let editor = Editor::new(console.session.state_file("wizard_input_history"), ui)?;
    console.is_repl = true;
    let (start, installed) = (console.session.workspace().folder().to_owned(), console.host.installed());
    let mut repl = Interactive { console, editor, start, previous: None, typed: None };
    if repl.editor.is_interactive() {
        repl.greet();
    }
    loop {
        let (commands, providers) = (repl.console.commands(), repl.console.host.providers());
        repl.editor.assist(Arc::new(WithHelpers { commands, providers, installed: Arc::clone(&installed) }));
        let line = match repl.editor.read(&repl.prompt())? {
            Input::Line(line) => line.trim().to_owned(),
            Input::Interrupted => continue,
            Input::End => return Ok(()),
        };
        if ["exit", "quit", ":exit", ":quit", ":q"].iter().any(|word| line.eq_ignore_ascii_case(word)) {
            return Ok(());
        } else if line.is_empty() || line.starts_with('#') && !line.contains('\n') {
            continue;
        }
        let mut outcome = repl.answer(&line);
        if repl.editor.is_interactive() {
            repl.editor.remember(&repl.mask(&line));
        }
        if let Some(folder) = repl.console.session.take_destination() {
            outcome = outcome.and(repl.move_to(&folder));
        }
        match outcome {
            Err(error) if error.kind == Kind::Interrupted => ui.notice("Interrupted."),
            Err(error) => ui.report(&error),
            Ok(()) => {}
        }
    }
}

impl Interactive<'_> {
    fn greet(&self) {
        let (ui, session) = (&self.console.ui, &self.console.session);
        let mode = if session.settings().is_dry { ", dry run" } else { "" };
        let title = match session.catalog().programs().next() {
            Some(program) if self.console.host.providers().is_empty() => format!("{program} wizard"),
            _ => "Zyra wizard".to_owned(),
        };
        ui.aside(&Line::styled(Tone::Strong, title).add(Tone::Dim, format_args!(" ({}{mode})", self.provider_name())));
        ui.aside(&Line::styled(Tone::Dim, "Type a request, a command or :help."));
    }

    /// The programs in use, and the folder's name once a `cd` has led elsewhere.
    fn prompt(&self) -> String {
        let (catalog, folder) = (self.console.session.catalog(), self.console.session.workspace().folder());
        let programs =
            if catalog.is_open() { "ask".to_owned() } else { catalog.programs().collect::<Vec<_>>().join("+") };
        if folder == self.start {
            return programs;
        }
        format!("{programs} {}", folder.file_name().unwrap_or(folder.as_os_str()).display())
    }

    fn answer(&mut self, line: &str) -> Result {
        if let Some(helper) = line.strip_prefix(':') {
            self.helper(helper)
        } else if line == REPEAT_LAST {
            self.retry("")
        } else if let Some(number) = line.strip_prefix('!') {
            self.retry(number.trim())
        } else if line.eq_ignore_ascii_case("help") || line == "?" {
            self.helper("help")
        } else if folder::is_cd(line) {
            self.cd(line)
        } else if super::fix::is_asked_for(line) {
            self.console.fix_last(self.typed.as_deref())
        } else {
            self.typed = Some(line.to_owned());
            self.console.take(Event::Line(line.to_owned()))
        }
    }

    fn records(&self) -> Result<&Records> {
        self.console.session.records().ok_or_else(|| Error::usage("this program keeps nothing between sessions"))
    }

    /// Validates command lines that are the user's own, and shows their faults.
    fn typed(&self, text: &str) -> Result<Plan> {
        let session = &self.console.session;
        validate(Draft::parse(text), session.catalog(), session.workspace()).or_else(|it| self.console.invalid(&it))
    }

    fn mask(&self, line: &str) -> String {
        let (helper, text) =
            line.split_at(if line.starts_with(':') { line.find(' ').unwrap_or(line.len()) } else { 0 });
        let session = &self.console.session;
        if line.starts_with([':', '!']) && helper != ":explain" && !session.is_command(text) {
            return line.to_owned();
        }
        format!("{helper}{}", session.mask(text))
    }
}
