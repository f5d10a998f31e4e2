//! Commands that nobody has checked yet.

use std::fmt;

use crate::syntax::{self, Part, Simple, Statement, Word};
use crate::text::redact::{self, MASK, Secrets};
use crate::text::without_bom;

/// The most text that a draft is read from.
pub(super) const SIZE_LIMIT: usize = 256 << 10;

/// Proposed commands. Pass it to [`validate`](super::validate).
#[derive(Clone, Default)]
pub struct Draft {
    pub(crate) statements: Vec<Statement>,
    /// The user's own words. Only variables that they name are expanded.
    pub(crate) typed: String,
    pub(crate) unused: Vec<String>,
    pub(crate) verdict: super::Verdict,
    /// Absent unless the planner has sorted them.
    pub(super) doubts: Option<Vec<super::Doubt>>,
    pub(crate) secrets: Secrets,
    /// Its writer has put a placeholder wherever a value is wanting.
    pub(super) is_finished: bool,
    pub(super) is_fallback: bool,
    pub(super) is_oversized: bool,
}

impl Draft {
    /// Reads command lines that the user typed.
    pub fn parse(text: &str) -> Self {
        Self::proposed([text], text)
    }

    /// Reads blocks of command lines that somebody else proposed for the user's `request`.
    pub(crate) fn proposed<'a>(blocks: impl IntoIterator<Item = &'a str>, request: &str) -> Self {
        let (mut statements, mut size) = (Vec::new(), 0);
        for block in blocks {
            size += block.len();
            if size > SIZE_LIMIT {
                return Self { is_oversized: true, ..Self::default() };
            }
            statements.extend(syntax::parse(without_bom(block)));
        }
        Self::of(statements, request)
    }

    pub(crate) fn of(mut statements: Vec<Statement>, request: &str) -> Self {
        let masked = Part::Placeholder(crate::text::redact::MASK_NAME.to_owned());
        for word in statements.iter_mut().flat_map(|statement| &mut statement.commands).flat_map(Simple::all_words_mut)
        {
            word.replace_text(MASK, &masked);
            unmask(word, request);
        }
        let mut secrets = Secrets::default();
        secrets.learn(request);
        Self { statements, typed: request.to_owned(), secrets, ..Self::default() }
    }

    /// As lines to which nothing is to be added on a guess, such as a model's.
    pub(crate) fn finished(self) -> Self {
        Self { is_finished: true, ..self }
    }

    /// The statements with the patterns that validation has expanded put back, as far as they still match the same files.
    pub(crate) fn as_written(&self, workspace: &super::Workspace) -> Vec<Statement> {
        let mut statements = self.statements.clone();
        for statement in statements.iter_mut().filter(|it| it.commands.iter().any(|it| !it.patterns.is_empty())) {
            let written = syntax::parse(&statement.source).into_iter().flat_map(|it| it.commands);
            for (command, written) in statement.commands.iter_mut().zip(written) {
                for pattern in written.words.into_iter().filter(|it| super::expand::pattern(it, workspace).is_some()) {
                    let names = super::expand::paths(&pattern, workspace).unwrap_or_default();
                    if let Some(at) = command.words.windows(names.len().max(1)).position(|words| words == names) {
                        command.words.splice(at..at + names.len(), [pattern]);
                    }
                }
                command.patterns.clear();
            }
            statement.source = statement.to_string();
        }
        statements
    }

    /// The lines with their secrets, for the user to edit.
    pub(crate) fn editable(&self) -> String {
        self.statements.iter().map(|statement| format!("{statement}\n")).collect()
    }
}

/// A model sees the request masked. A word that it repeats from there gets its secret back, if only one fits.
fn unmask(word: &mut Word, request: &str) {
    let Some(name) = word.placeholders().find(|name| crate::text::redact::MASK_NAME == *name).map(str::to_owned) else {
        return;
    };
    let mut fitting = redact::find(request);
    fitting.retain(|secret| request.contains(&word.text().replace(MASK, secret)));
    fitting.dedup();
    if let [secret] = fitting[..] {
        super::complete::fill(word, &name, &Word::literal(secret));
    }
}

impl fmt::Debug for Draft {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_list()
            .entries(self.statements.iter().map(|statement| self.secrets.mask(&statement.source)))
            .finish()
    }
}
