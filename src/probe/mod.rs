//! Learning installed programs from their help and their man pages.
//!
//! ```no_run
//! use zyra_wizard::manifest::Catalog;
//! use zyra_wizard::plan::{Draft, Workspace, validate};
//! use zyra_wizard::probe::Installed;
//!
//! let installed = Installed::new(std::env::vars_os()).with_cache("/var/tmp/my-app/manifests");
//! let catalog = Catalog::default().with_installed(installed);
//! let plan = validate(Draft::parse("du -sh . | sort -h"), &catalog, &Workspace::new("."));
//! ```
//!
//! Invariant: a program is run only if it is known, which means that an overlay ships for it, or if the caller has
//! asked for that very program. Any other is run only in a sandbox, and so is a named one where a sandbox can start it.

mod answers;
pub(crate) mod argparse;
mod cache;
mod completions;
mod environment;
mod index;
mod installed;
mod later;
mod learn;
mod manuals;
mod program;

pub(crate) use environment::Environment;
pub use installed::{Installed, Observer, Progress};
use program::Program;
pub(crate) use program::{Confinement, Question};

/// Why a program could not be learned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("there is no program `{program}` on PATH")]
    Absent { program: String },
    #[error("cannot run {program}: {source}")]
    Run { program: String, source: std::io::Error },
    #[error("{program} has no man page, and `{program} --help` gave no usage or options; it said: {answer}")]
    NoHelp { program: String, answer: String },
    #[error(
        "{program} has no man page, and no sandbox could get its help; if you trust it, run `zyra explain {program}` once"
    )]
    Unknown { program: String },
    #[error(transparent)]
    Overlay(#[from] crate::manifest::Error),
    #[error("interrupted")]
    Cancelled,
}
