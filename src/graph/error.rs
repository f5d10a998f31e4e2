//! What can go wrong in learning or asking.

use std::io;
use std::path::{Path, PathBuf};

use super::Node;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("there is no code graph in {} or above it", .0.display())]
    NotLearned(PathBuf),
    #[error("the code graph has format {0}, which this version does not read")]
    Format(u32),
    #[error("the code graph cannot be used: {0}")]
    Store(#[from] rusqlite::Error),
    #[error("cannot {verb} {}: {cause}", path.display())]
    File { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("{} holds more than {limit} source files", root.display())]
    TooManyFiles { root: PathBuf, limit: usize },
    #[error("nothing in the code graph is called `{name}`")]
    Unknown { name: String, similar: Vec<String> },
    #[error("`{name}` is ambiguous: it names {total} things")]
    Ambiguous { name: String, total: usize, candidates: Vec<Node> },
}

impl Error {
    pub(super) fn file(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { verb, path: path.to_owned(), cause }
    }

    /// The way out, where there is one.
    pub(crate) fn hint(&self) -> Option<String> {
        match self {
            Self::NotLearned(_) => Some("run `zyra graph learn` at the top of the project".to_owned()),
            Self::Format(_) | Self::Store(_) => Some("`zyra graph learn --full` builds it anew".to_owned()),
            Self::TooManyFiles { .. } => Some("learn a smaller folder, or list some in .gitignore".to_owned()),
            Self::Unknown { similar, .. } if similar.is_empty() => {
                Some("`zyra graph search` finds parts of names; new code needs `zyra graph learn`".to_owned())
            }
            Self::Unknown { similar, .. } => Some(format!("did you mean {}?", similar.join(", "))),
            Self::Ambiguous { candidates, .. } => {
                let line = |node: &Node| {
                    let is_twin = |other: &&Node| other.address() == node.address();
                    let address =
                        if candidates.iter().filter(is_twin).count() > 1 { node.place() } else { node.address() };
                    format!("\n    {address}  ({})", node.kind)
                };
                Some(format!("name one of these:{}", candidates.iter().map(line).collect::<String>()))
            }
            Self::File { .. } => None,
        }
    }
}
