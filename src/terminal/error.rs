//! An error is a kind, a cause and a hint.

use std::fmt::Display;
use std::path::Path;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(crate) struct Error {
    pub(crate) kind: Kind,
    /// Empty when the user has been told already.
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

/// The kinds that scripts can tell apart by exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The job was not done: no plan, a plan held back, nothing found, a failed write.
    Failed,
    /// Arguments, settings, or a question with nobody to ask.
    Usage,
    /// A project whose files are not valid.
    Project,
    Credentials,
    /// A sandbox that cannot be had as it was asked for.
    Sandbox,
    Interrupted,
    /// The reader of our output has seen enough.
    ClosedPipe,
    /// A step failed with this code.
    Step(i32),
}

impl Kind {
    pub(crate) fn exit_code(self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Failed => 1,
            Self::Usage => 2,
            Self::Project => 3,
            Self::Credentials => 4,
            Self::Sandbox => 5,
            Self::Interrupted => 130,
            Self::Step(code) => u8::try_from(code).unwrap_or(1),
        }
    }
}

impl Error {
    pub(crate) fn new(kind: Kind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), hint: None }
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(Kind::Failed, message)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(Kind::Usage, message)
    }

    /// Only an exit code.
    pub(crate) fn silent(kind: Kind) -> Self {
        Self::new(kind, "")
    }

    /// "cannot `verb` `path`: `cause`".
    pub(crate) fn file(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::failed(format_args!("cannot {verb} {}: {cause}", path.display()))
    }

    /// A file of the user's that is not as it must be.
    pub(crate) fn settings(path: &Path, cause: impl Display) -> Self {
        Self::usage(format_args!("{}: {cause}", path.display()))
    }

    /// Adds the way out.
    pub(crate) fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }
}

impl From<crate::manifest::Error> for Error {
    fn from(error: crate::manifest::Error) -> Self {
        Self::usage(error)
    }
}
