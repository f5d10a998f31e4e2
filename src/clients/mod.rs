//! Other coding agents' settings: our MCP server, our skills and our hooks in their files.
//!
//! Invariants: what we write names this program by its full path and holds no token. No file is written until all have
//! been checked, and nothing but our own entries changes in them.

pub(crate) mod attach;
mod client;
mod document;
pub(crate) mod edits;
pub(crate) mod hooks;
pub(crate) mod skills;

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(crate) use self::client::{Client, FOLDER_VARIABLES};

/// Holds the token that an agent shows to a memory server.
pub(crate) const TOKEN_VARIABLE: &str = "ZYRA_AGENT_TOKEN";

/// Where things are on this machine.
pub(crate) struct Places {
    pub(crate) home: PathBuf,
    /// The system's folder for settings, such as `~/.config`.
    pub(crate) settings: PathBuf,
    pub(crate) state: PathBuf,
    pub(crate) program: PathBuf,
    /// Those of [`FOLDER_VARIABLES`] that are set.
    pub(crate) chosen: HashMap<&'static str, PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Error {
    /// Whether a file of the user's is at fault, and not a read or a write.
    pub(crate) is_in_settings: bool,
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Places {
    fn own_program(&self) -> Result<String> {
        utf8(&self.program)
    }

    /// `ZYRA_HOME`, which the program that starts us may not have in its environment.
    fn chosen_state(&self) -> Result<Option<String>> {
        (self.state != self.home.join(".zyra")).then(|| utf8(&self.state)).transpose()
    }
}

fn utf8(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).ok_or_else(|| Error::file("name", path, "the path is not UTF-8"))
}

impl Error {
    fn settings(path: &Path, cause: impl Display) -> Self {
        Self { is_in_settings: true, message: format!("{}: {cause}", path.display()), hint: None }
    }

    fn file(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self { is_in_settings: false, message: format!("cannot {verb} {}: {cause}", path.display()), hint: None }
    }

    fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }
}
