//! Why something did not pass the gate, or did not start.

/// An action that could not be approved or started. A step that runs and fails is an [`Outcome`](super::Outcome).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to run, or a value is missing.
    #[error("{0}")]
    Incomplete(String),
    /// A rule agreed to something that only a person can agree to.
    #[error("held back: {}", .reasons.join("; "))]
    #[non_exhaustive]
    HeldBack {
        /// What about the action needs a person.
        reasons: Vec<String>,
        /// Whether allowing destructive steps would let it through.
        destructive_only: bool,
    },
    /// The approver could not ask, or a process could not be started.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
