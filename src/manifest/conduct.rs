//! What overlays say about how a command treats its words: the gate's part of the schema.

use borsh::{BorshDeserialize, BorshSerialize};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Effect;
use super::json::is_default;

/// What an argument's value is, where the gate can read it and rate it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Holds {
    /// A program and its words.
    Command,
    /// The same after any `NAME=value` words, as for `env`.
    CommandWithVariables,
    /// The same up to `;` or `{} +`, where `{}` is each file that was found, as for `find -exec`.
    CommandPerFile,
    /// The same with more words from the input, as for `xargs`.
    CommandWithInput,
    /// Words that are joined and given to a shell, as for `watch`.
    CommandForShell,
    SedScript,
    AwkScript,
    /// The name of a file of the toolkit's stages.
    Pipeline,
}

/// What becomes of the file that an argument names.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    /// It is made if it is absent, and otherwise keeps its content.
    Created,
    /// It goes to the command's output, or into that if it is a folder.
    Copied,
    /// Its content or its attributes change in place.
    Changed,
    /// Like `Copied`, and it is gone afterwards.
    Moved,
    Deleted,
}

/// Effects that a command has in some of its uses. Every condition that is stated must hold.
///
/// Invariant: no condition asks for an argument's absence, so one more word never takes an effect away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Case {
    /// One of these arguments is given.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) with: Vec<String>,
    /// For each argument, a value matches one of the glob patterns.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) matching: IndexMap<String, Vec<String>>,
    /// For each argument, a value matches none of them.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) not_matching: IndexMap<String, Vec<String>>,
    pub(crate) effects: Vec<Effect>,
}

/// A use of a command that sends local data to another machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Upload {
    /// One of these arguments is given. With none listed, every use sends.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) with: Vec<String>,
    /// The arguments that name the place.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) to: Vec<String>,
    /// Arguments that name a place only as a URL or as `host:path`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) to_address: Vec<String>,
    /// The service, if it is always the same.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) place: Option<String>,
}
