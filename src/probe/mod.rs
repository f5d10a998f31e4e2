//! Asking installed programs about themselves.

pub(crate) mod argparse;
pub(crate) mod cache;
mod environment;
mod learn;
mod manuals;
mod program;

pub(crate) use environment::Environment;
pub(crate) use learn::learn;
pub(crate) use program::Program;

/// Why a program could not be learned from its help.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot run {program}: {source}")]
    Run { program: String, source: std::io::Error },
    #[error("{program} has no man page, and `{program} --help` gave no usage or options; it said: {answer}")]
    NoHelp { program: String, answer: String },
    #[error("interrupted")]
    Cancelled,
}
