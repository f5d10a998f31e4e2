//! What running a command does to the world.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One thing that a step does, ordered from harmless to grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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

impl fmt::Display for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Reads => "reads",
            Self::Writes => "writes",
            Self::Network => "network",
            Self::Unknown => "unknown",
            Self::Destructive => "destructive",
        })
    }
}
