//! The small part of shell syntax that we accept: words, quotes, braces, `|`, `<`, `>`, `>>`, `2>`, `2>&1`, `&&`, `;`
//! and comments.
//!
//! Invariants: parsing never fails, and whatever else it meets is recorded on the statement that holds it. A word that
//! is written out reads back as the same word.

mod braces;
mod parse;
mod word;
pub(crate) mod words;

use std::fmt;

pub(crate) use parse::parse;
pub(crate) use word::{Part, Word, placeholder_name, quote};

use crate::manifest::Effect;

/// Commands joined by pipes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Statement {
    pub(crate) commands: Vec<Simple>,
    /// As it was written.
    pub(crate) source: String,
    /// The comments above and beside it.
    pub(crate) comment: String,
    /// The first thing in it that we do not accept.
    pub(crate) unsupported: Option<&'static str>,
    /// `&&` follows it.
    pub(crate) is_condition: bool,
}

/// One program with its words and redirections.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Simple {
    pub(crate) words: Vec<Word>,
    pub(crate) stdin: Option<Word>,
    pub(crate) stdout: Option<Word>,
    /// Whether `stdout` was given with `>>`.
    pub(crate) append: bool,
    /// The file after `2>`.
    pub(crate) stderr: Option<Word>,
    pub(crate) append_stderr: bool,
    /// `2>&1`, after any redirection of the output.
    pub(crate) merges_stderr: bool,
    /// The `NAME=value` words in front of the program.
    pub(crate) assignments: Vec<Word>,
    /// What its sed or awk script does, if a recipe wrote that. Only the recipe planner sets it.
    pub(crate) script_effect: Option<Effect>,
    /// The patterns that validation has expanded into `words`.
    pub(crate) patterns: Vec<String>,
}

impl Statement {
    /// A statement of one command.
    pub(crate) fn of(words: Vec<Word>) -> Self {
        let command = Simple { words, ..Simple::default() };
        Self { source: command.to_string(), commands: vec![command], ..Self::default() }
    }
}

impl Simple {
    /// The words, then the redirections' files.
    pub(crate) fn all_words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.words.iter_mut().chain(&mut self.stdin).chain(&mut self.stdout).chain(&mut self.stderr)
    }

    pub(crate) fn all_words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().chain(&self.stdin).chain(&self.stdout).chain(&self.stderr)
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.commands.iter().map(Simple::to_string).collect::<Vec<_>>().join(" | "))
    }
}

impl fmt::Display for Simple {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            &self.assignments.iter().chain(&self.words).map(Word::to_string).collect::<Vec<_>>().join(" "),
        )?;
        if let Some(file) = &self.stdin {
            write!(formatter, " < {file}")?;
        }
        if let Some(file) = &self.stdout {
            write!(formatter, " {} {file}", if self.append { ">>" } else { ">" })?;
        }
        match &self.stderr {
            Some(file) => write!(formatter, " {} {file}", if self.append_stderr { "2>>" } else { "2>" }),
            None if self.merges_stderr => formatter.write_str(" 2>&1"),
            None => Ok(()),
        }
    }
}
