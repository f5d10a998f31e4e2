//! The one owner of the terminal: results on stdout, notices and progress on stderr, questions on the controlling
//! terminal.
//!
//! Invariant: text is escaped on its way out, so only a [`Line`] can style it, and only on a terminal.

mod line;
mod table;
mod terminal;

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) use self::line::{Line, Tone};
pub(crate) use self::terminal::{SavedModes, has_input};
use super::{Error, Kind, Result};

/// Rewrites the commands that a message tells the user to type.
type Advice = fn(String) -> String;

#[derive(Clone)]
pub(crate) struct Ui {
    colour_allowed: bool,
    is_dumb: bool,
    quiet: bool,
    advice: Advice,
    spelling: Advice,
    interrupt: Arc<AtomicBool>,
    catches_interrupt: Arc<Once>,
    has_written: Arc<AtomicBool>,
    is_unread: Arc<AtomicBool>,
}

impl Ui {
    pub(crate) fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let colour_allowed = !is_dumb && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let (interrupt, has_written, is_unread) = Default::default();
        Self {
            colour_allowed,
            is_dumb,
            quiet: false,
            advice: std::convert::identity,
            spelling: std::convert::identity,
            interrupt,
            catches_interrupt: Arc::new(Once::new()),
            has_written,
            is_unread,
        }
    }

    /// Leaves out notices and progress; warnings and errors stay.
    pub(crate) fn quiet(self, quiet: bool) -> Self {
        Self { quiet, ..self }
    }

    /// Passes all that goes to stderr through `advice`.
    pub(crate) fn with_advice(self, advice: Advice) -> Self {
        Self { advice, ..self }
    }

    /// `text` as stderr would get it, for advice that is part of a result.
    pub(crate) fn advised(&self, text: impl Display) -> String {
        (self.advice)(text.to_string())
    }

    /// Sets what makes a step's line one that the user's shell would run as the plan does.
    pub(crate) fn with_spelling(self, spelling: Advice) -> Self {
        Self { spelling, ..self }
    }

    pub(crate) fn spelling(&self) -> Advice {
        self.spelling
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// The flag that Ctrl-C sets. From the first call on, Ctrl-C no longer ends the program: the caller must watch
    /// the flag, and clear it if it goes on.
    pub(crate) fn interrupt(&self) -> &Arc<AtomicBool> {
        self.catches_interrupt.call_once(|| {
            // Without the handler Ctrl-C ends the program, which is the next best thing.
            let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&self.interrupt));
        });
        &self.interrupt
    }

    /// Whether Ctrl-C has been pressed since [`interrupt`](Self::interrupt) was first called.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Whether a person is reading stdout.
    pub(crate) fn is_terminal(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// Whether the terminal understands no control sequences.
    pub(crate) fn is_dumb(&self) -> bool {
        self.is_dumb
    }

    /// Whether stdout gets colour.
    pub(crate) fn has_colour(&self) -> bool {
        self.colour_allowed && self.is_terminal()
    }

    /// Prints a result, and a line break.
    pub(crate) fn print(&self, text: impl Display) -> Result {
        self.show(&Line::plain(text))
    }

    /// Prints a styled result, and a line break.
    pub(crate) fn show(&self, line: &Line) -> Result {
        self.write(line.render(self.has_colour()) + "\n")
    }

    /// Prints one JSON value on one line, or indented for a person.
    pub(crate) fn json(&self, value: &impl serde::Serialize) -> Result {
        let text = if self.is_terminal() { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) };
        self.write(text.map_err(Error::failed)? + "\n")
    }

    /// Writes bytes to stdout as they are: for exports and generated files, not for people. A reader that has gone is
    /// no failure, so the command still finishes its work and gives its verdict.
    pub(crate) fn write(&self, bytes: impl AsRef<[u8]>) -> Result {
        self.has_written.store(true, Ordering::Relaxed);
        let mut stdout = io::stdout().lock();
        match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_unread.store(true, Ordering::Relaxed),
            other => other.map_err(|error| Error::failed(format_args!("cannot write the output: {error}")))?,
        }
        Ok(())
    }

    pub(crate) fn has_written(&self) -> bool {
        self.has_written.load(Ordering::Relaxed)
    }

    /// Ends open-ended work once nobody reads its output.
    pub(crate) fn check_reader(&self) -> Result {
        if self.is_unread.load(Ordering::Relaxed) { Err(Error::silent(Kind::ClosedPipe)) } else { Ok(()) }
    }

    /// Prints rows in aligned columns, under headings unless there are none.
    pub(crate) fn table(&self, headings: &[&str], rows: impl IntoIterator<Item = Vec<Line>>) -> Result {
        let lines = table::lay_out(headings, rows.into_iter().collect());
        self.write(lines.iter().map(|line| line.render(self.has_colour()) + "\n").collect::<String>())
    }

    /// Tells the user something that is not the result.
    pub(crate) fn notice(&self, text: impl Display) {
        if !self.quiet {
            self.aside(&Line::plain(text));
        }
    }

    /// Confirms a change, which is a notice and no result.
    pub(crate) fn done(&self, text: impl Display) -> Result {
        self.notice(text);
        Ok(())
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.aside(&Line::styled(Tone::Warning, "warning: ").text(text));
    }

    pub(crate) fn report(&self, error: &Error) {
        if !error.message.is_empty() {
            self.aside(&Line::styled(Tone::Danger, "error: ").text(&error.message));
        }
        if let Some(hint) = &error.hint {
            self.aside(&Line::styled(Tone::Accent, "  hint: ").text(hint));
        }
    }

    /// Prints a styled line on stderr.
    pub(crate) fn aside(&self, line: &Line) {
        let stderr = io::stderr();
        // There is nowhere left to report a failure to write here.
        let _ = writeln!(stderr.lock(), "{}", self.advised(line.render(self.colour_allowed && stderr.is_terminal())));
    }

    /// A bar for `total` items, or a spinner where the total is not known. It clears itself when dropped.
    pub(crate) fn progress(&self, message: &str, total: Option<u64>) -> ProgressBar {
        if self.quiet || self.is_dumb || !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {pos}/{len}"),
            None => (ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}"),
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = bar
            .with_style(style)
            .with_message(Line::plain(message).render(false))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }

    /// All of stdin, as text of at most `limit` bytes.
    pub(crate) fn read_stdin(&self, limit: u64) -> Result<String> {
        let text = crate::sys::files::read_limited(io::stdin(), limit);
        text.map_err(|error| Error::usage(format_args!("cannot read stdin: {error}")))
    }

    /// Whether there is a controlling terminal to ask on.
    pub(crate) fn can_ask(&self) -> bool {
        terminal::Terminal::open().is_ok()
    }

    /// Drops what has been typed on the controlling terminal and not read yet.
    pub(crate) fn discard_typed_ahead(&self) {
        terminal::Terminal::open().iter().for_each(terminal::Terminal::discard_input);
    }

    /// Asks on the controlling terminal. End of input gives an empty answer.
    pub(crate) fn ask(&self, question: &str) -> Result<String> {
        self.converse(question, true)
    }

    /// Like [`ask`](Self::ask), without echo.
    pub(crate) fn ask_secret(&self, question: &str) -> Result<String> {
        self.converse(question, false)
    }

    /// Asks `question [y/N]: `. Anything but an explicit yes is no.
    pub(crate) fn confirm(&self, question: &str) -> Result<bool> {
        let answer = self.ask(&format!("{question} [y/N]: "))?;
        Ok(["y", "yes"].iter().any(|yes| answer.trim().eq_ignore_ascii_case(yes)))
    }

    fn converse(&self, question: &str, echo: bool) -> Result<String> {
        let nobody =
            |_| Error::usage(format_args!("there is no terminal to ask on: {}", question.trim_end_matches([':', ' '])));
        let mut terminal = terminal::Terminal::open().map_err(nobody)?;
        let question = Line::styled(Tone::Strong, question).render(self.colour_allowed && self.is_terminal());
        terminal.ask(&question, echo, &self.interrupt).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => Error::silent(Kind::Interrupted),
            _ => Error::usage(format_args!("cannot read the answer: {error}")),
        })
    }
}
