//! What running a command does to the world.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// One thing that a step does, ordered from harmless to grave.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// Changes nothing.
    Reads,
    /// Creates or replaces local files.
    Writes,
    /// Talks to another machine.
    Network,
    /// Nothing declares what it does.
    Unknown,
    /// Deletes or discards data.
    Destructive,
}
