//! Why a manifest or an overlay could not be read.

use std::fmt::Display;
use std::path::Path;

/// A manifest or overlay that cannot be read or written. The message names the file and the place, where known.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string() }
    }

    pub(crate) fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }
}
