use super::Usage;

/// Why a model gave no reply: a kind to act on, a cause to show, and often a way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    kind: ErrorKind,
    cause: String,
    hint: Option<String>,
    usage: Usage,
}

/// What kind of failure an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The caller set the cancellation flag.
    Cancelled,
    /// A setting cannot be used, such as a malformed URL.
    Settings,
    /// The key is missing or was refused.
    Credentials,
    /// The server does not have the model.
    UnknownModel,
    /// The server could not be reached, or hung up.
    Connection,
    /// The server took too long.
    Timeout,
    /// The server is limiting the rate, or is overloaded.
    Busy,
    /// The conversation does not fit the model's window.
    ContextFull,
    /// The model or the API lacks a feature, such as tools or embeddings.
    Unsupported,
    /// The server reported some other error.
    Server,
    /// The answer does not follow the API's format.
    Protocol,
    /// The reply ended on a limit of length or size.
    Truncated,
    /// The model, or a filter in front of it, declined to answer.
    Refused,
    /// The model wrote a tool call that the server could not read. Told so, it may do better.
    MalformedCall,
}

impl Error {
    /// An error whose `cause` is a lower-case phrase, fit to follow `error: `.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), hint: None, usage: Usage::default() }
    }

    /// The error for a call that was cancelled.
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "interrupted")
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Records what the failed call cost.
    #[must_use]
    pub fn with_usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }

    /// What the failed call cost, as far as the server said.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }
}
