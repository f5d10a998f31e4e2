//! The terminal: output, questions, line editing and the user's editor, and errors as they are shown there.
//!
//! Invariant: nothing else in the library touches the terminal. Of the environment this reads only what describes it:
//! `TERM`, `NO_COLOR`, `VISUAL`, `EDITOR`, and the variables that tell whether it can show a picture.

pub(crate) mod columns;
pub(crate) mod editor;
pub(crate) mod error;
pub(crate) mod input;
pub(crate) mod picture;
pub(crate) mod ui;
mod watched;

pub(crate) use self::error::{Error, Kind, Result};
pub(crate) use self::ui::Ui;
pub(crate) use self::watched::Watched;
