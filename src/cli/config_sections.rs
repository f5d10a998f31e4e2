//! The sections of the config file that one command or another reads.

use std::num::{NonZeroU32, NonZeroUsize};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::crew::executor::Kind;
use crate::crew::session::{Permission, Sandbox};
use crate::crew::watchers;
use crate::text::yaml::empty_as_default;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    pub(super) database_url: Option<String>,
    pub(super) half_life_days: Option<f64>,
    pub(super) embeddings: Option<bool>,
    pub(super) sync_seconds: Option<u64>,
    pub(super) mcp: Option<bool>,
    pub(super) extract_command: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Traces {
    /// The whole URL.
    pub(super) endpoint: Option<String>,
    pub(super) headers: IndexMap<String, String>,
    pub(super) attributes: IndexMap<String, String>,
    pub(super) content: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Crew {
    #[serde(deserialize_with = "empty_as_default")]
    pub(super) executor: Kind,
    pub(super) provider: Option<String>,
    pub(super) model: Option<String>,
    pub(super) permission: Option<Permission>,
    pub(super) sandbox: Option<Sandbox>,
    pub(super) timeout: Option<NonZeroU32>,
    pub(super) max_turns: Option<NonZeroU32>,
    #[serde(deserialize_with = "empty_as_default")]
    pub(super) orchestrator: Orchestrator,
    #[serde(deserialize_with = "empty_as_default")]
    pub(super) watchers: watchers::Settings,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Orchestrator {
    pub(super) provider: Option<String>,
    pub(super) model: Option<String>,
    pub(super) max_parallel: Option<NonZeroUsize>,
    pub(super) context_tokens: Option<NonZeroUsize>,
}
