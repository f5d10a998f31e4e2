//! What is wrong with a draft, and where.

use std::fmt;
use std::ops::Range;

use super::Rejected;

/// One fault in one command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(super) message: String,
    pub(super) hint: Option<String>,
    pub(super) line: String,
    pub(super) span: Option<Range<usize>>,
    /// The program and the path of the command concerned, as far as they were recognized.
    pub(crate) command: Option<(String, String)>,
}

/// A draft of which nothing may be offered, with every fault in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The way out, where there is a likely one.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The command line, with secrets masked.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// The bytes of [`line`](Self::line) that are at fault.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }
}

impl Invalid {
    /// The faults, in the order of their lines.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Makes a fault of each line that was left out, if there are any.
    pub(crate) fn of_left_out(lines: &[Rejected]) -> Option<Self> {
        let fault = |Rejected { line, reason }: &Rejected| Diagnostic {
            message: reason.clone(),
            hint: Some("`zyra try -- COMMAND` rehearses a command that cannot be checked".to_owned()),
            line: line.clone(),
            span: None,
            command: None,
        };
        (!lines.is_empty()).then(|| Self { diagnostics: lines.iter().map(fault).collect() })
    }

    pub(crate) fn rejected(&self) -> Vec<Rejected> {
        self.diagnostics
            .iter()
            .map(|fault| Rejected { line: fault.line.clone(), reason: fault.message.clone() })
            .collect()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(formatter, "\n  hint: {hint}"))
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Invalid {}
