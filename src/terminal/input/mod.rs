//! The line editor that every interactive command shares.
//!
//! An [`Editor`] reads with reedline where the terminal can do that, and plain lines anywhere else. An [`Assistant`]
//! gives it completions and colours.
//!
//! Invariant: a line enters the input history only through [`Editor::remember`], which is where it is masked.

mod inputs;
mod plain;
mod rich;

use std::io::IsTerminal;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use self::inputs::Inputs;
use self::plain::Plain;
use super::ui::Tone;
use super::{Error, Result, Ui};
use crate::text::redact;

/// What knows the language that is being typed.
pub(crate) trait Assistant: Send + Sync {
    /// What can stand at the end of `typed`, which is the line up to the cursor.
    fn complete(&self, typed: &str) -> Vec<Completion>;

    /// The pieces of `line` that are not plain, in order.
    fn highlight(&self, _line: &str, _cursor: usize) -> Vec<(Range<usize>, Tone)> {
        Vec::new()
    }
}

/// One row of the menu.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Completion {
    /// The byte from which `text` replaces what was typed.
    pub(crate) start: usize,
    pub(crate) text: String,
    /// What the menu shows in place of `text`.
    pub(crate) label: Option<String>,
    pub(crate) help: String,
    /// Follows the help, and stays whole where that is cut to fit.
    pub(crate) note: String,
    /// The word goes on, as a folder's path does, so no space follows.
    pub(crate) is_partial: bool,
}

/// How reading a line ended.
#[derive(Debug, PartialEq)]
pub(crate) enum Input {
    Line(String),
    /// Ctrl-C.
    Interrupted,
    /// Ctrl-D, or the end of a pipe.
    End,
}

/// How editing in place ended.
#[derive(Debug, PartialEq)]
pub(crate) enum Edited {
    Done(String),
    /// The text as it stands, for a real editor: the user asked for one, or the terminal cannot edit in place.
    Elsewhere(String),
    Cancelled,
}

pub(crate) struct Editor {
    ui: Ui,
    inputs: Option<Inputs>,
    assistant: Option<Arc<dyn Assistant>>,
    /// `None` while reedline does the reading.
    plain: Option<Plain>,
}

impl Editor {
    /// An editor that keeps typed lines in the file `history`. Ctrl-C no longer ends the program.
    pub(crate) fn new(history: Option<PathBuf>, ui: &Ui) -> Result<Self> {
        ui.interrupt();
        let plain = rich::probe(ui).as_ref().err().map(|typed_ahead| Plain::new(typed_ahead)).transpose();
        Ok(Self {
            ui: ui.clone(),
            inputs: history.map(Inputs::new),
            assistant: None,
            plain: plain.map_err(unreadable)?,
        })
    }

    pub(crate) fn assist(&mut self, assistant: Arc<dyn Assistant>) {
        self.assistant = Some(assistant);
    }

    /// Whether a person is typing, rather than a pipe.
    pub(crate) fn is_interactive(&self) -> bool {
        std::io::stdin().is_terminal()
    }

    /// Reads a line after the prompt `name> `. An earlier Ctrl-C is forgotten.
    ///
    /// # Errors
    ///
    /// Only if no more can be read.
    pub(crate) fn read(&mut self, name: &str) -> Result<Input> {
        let (ui, interrupt) = (&self.ui, self.ui.interrupt());
        ui.check_reader()?;
        interrupt.store(false, Ordering::Relaxed);
        let input = match &mut self.plain {
            Some(plain) => plain.read(name, ui, interrupt),
            // A history that cannot be read was reported when it could not be written.
            None => {
                let earlier = self.inputs.as_ref().and_then(|inputs| inputs.load().ok());
                rich::read(name, earlier.unwrap_or_default(), self.assistant.clone(), ui)
            }
        };
        interrupt.store(false, Ordering::Relaxed);
        match input {
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {
                Err(Error::silent(super::Kind::Interrupted))
            }
            other => other.map_err(unreadable),
        }
    }

    /// Keeps a typed line for Up, Ctrl-R and hints. Secrets that only the caller knows must be masked already.
    pub(crate) fn remember(&self, line: &str) {
        if self.is_interactive()
            && let Some(inputs) = &self.inputs
            && let Err(error) = inputs.add(&redact::mask(line))
        {
            self.ui.warn(format_args!("cannot write the input history: {error}"));
        }
    }

    pub(crate) fn clear_history(&self) -> Result {
        self.inputs
            .iter()
            .try_for_each(Inputs::clear)
            .map_err(|error| Error::failed(format_args!("cannot clear the input history: {error}")))
    }
}

/// Lets the user change `text` where it stands.
pub(crate) fn edit(text: &str, assistant: Arc<dyn Assistant>, ui: &Ui) -> Result<Edited> {
    if rich::probe(ui).is_err() {
        return Ok(Edited::Elsewhere(text.to_owned()));
    }
    rich::edit(text, assistant, ui).map_err(unreadable)
}

fn unreadable(error: std::io::Error) -> Error {
    Error::failed(format_args!("cannot read the input: {error}"))
}
