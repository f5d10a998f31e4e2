//! What a program accepts, and what its commands do.
//!
//! A [`Manifest`] describes one program. It is loaded from JSON or generated from the program's own parser, and an
//! [`Overlay`] adds what a parser cannot say. A [`Catalog`] holds the manifests in use; only its programs may run.
//!
//! Invariant: a manifest records what it does not know, so that validation never calls a gap an error.

// The build script compiles this module too. What imports more of the crate than `text` is under `cfg(compiled)`.

mod argument;
mod catalog;
mod command;
mod commands;
mod conduct;
mod effect;
mod error;
pub(crate) mod formats;
mod growth;
#[cfg(compiled)]
pub(crate) mod import;
mod json;
mod kind;
mod options;
mod overlay;
#[cfg(compiled)]
mod overlays;
mod packed;
#[cfg(compiled)]
pub(crate) mod shipped;
#[cfg(compiled)]
mod store;

pub(crate) use argument::{Argument, Arity, Role, ValueType};
use borsh::{BorshDeserialize, BorshSerialize};
pub use catalog::Catalog;
pub(crate) use catalog::Source;
pub(crate) use command::{Advice, Command, Example, Exclusive, Gap, Need};
pub(crate) use commands::{Commands, Family};
pub(crate) use conduct::{Case, Fate, Holds, Upload};
pub use effect::Effect;
pub use error::Error;
pub(crate) use growth::{Growth, Learner};
pub(crate) use json::INDEX_FILE;
pub(crate) use kind::Kind;
pub(crate) use options::{Help, Options};
pub use overlay::Overlay;
#[cfg(compiled)]
pub use overlays::Overlays;
use serde::{Deserialize, Serialize};

pub(crate) const TOOLKIT_NAME: &str = "zyra";

/// The commands of one program.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub(crate) program: String,
    pub(crate) version: Option<String>,
    pub(crate) grammar: Grammar,
    /// The program's own options are in the command whose path is empty. A group that only holds subcommands
    /// needs no entry.
    pub(crate) commands: Commands,
    pub(crate) growth: Growth,
}

/// The rules by which a program reads its words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grammar {
    /// Python's argparse: abbreviations, negative numbers as values, positionals read in runs.
    #[default]
    Argparse,
    /// clap: no abbreviations, no value that starts with a dash, no option twice.
    Clap,
    /// getopt and its relatives: an option takes the next word whatever it is, and may be repeated.
    Getopt,
}

impl Manifest {
    /// A manifest that knows nothing but the program's name.
    pub(crate) fn blank(program: &str) -> Self {
        let root = Command { gaps: vec![Gap::Options, Gap::Positionals], ..Command::new("") };
        Self {
            program: program.to_owned(),
            version: None,
            grammar: Grammar::Getopt,
            commands: vec![root].into(),
            growth: Growth::default(),
        }
    }

    /// A manifest that takes any words, and says nothing of what they do.
    #[cfg(feature = "cli")]
    pub(crate) fn taking_anything(program: &str) -> Self {
        let words = Argument { trailing: true, ..Argument::new("words", Arity::ANY) };
        let root = Command { positionals: vec![words], dashed_operands: vec!["*".to_owned()], ..Command::new("") };
        Self { commands: vec![root].into(), ..Self::blank(program) }
    }

    /// The name of the program.
    pub fn program(&self) -> &str {
        &self.program
    }

    /// The version of the program that the manifest was generated from, if it states one.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The command with this path or alias, such as `remote add`.
    pub(crate) fn command(&self, path: &str) -> Option<&Command> {
        let by_alias = || self.commands.near(path).find(|command| command.aliases.iter().any(|alias| alias == path));
        self.commands.near(path).find(|command| command.path == path).or_else(by_alias)
    }

    /// The words that can follow `path`, aliases included, each once.
    pub(crate) fn subcommands(&self, path: &str) -> Vec<&str> {
        let mut words: Vec<_> = if path.is_empty() {
            self.commands.first_words().collect()
        } else {
            let paths = self.commands.near(path).flat_map(Command::paths);
            paths.filter_map(|other| other.strip_prefix(path)?.strip_prefix(' ')?.split(' ').next()).collect()
        };
        words.retain(|word| !word.is_empty());
        words.sort_unstable();
        words.dedup();
        words
    }

    /// Drops every sentence that the program's authors wrote, and keeps the facts.
    pub(crate) fn strip_help(&mut self) {
        for command in self.commands.iter_mut() {
            (command.description, command.doc, command.groups, command.examples) = Default::default();
            command.options.iter_mut().chain(&mut command.positionals).for_each(|argument| argument.help.clear());
        }
    }

    /// The command as a user types it: `git remote add`.
    pub(crate) fn title(&self, path: &str) -> String {
        format!("{} {path}", self.program).trim_end().to_owned()
    }
}
