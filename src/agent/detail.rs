//! What a session keeps beside the conversation, for reports and traces. None of it is given to the model again.

use std::collections::BTreeMap;
use std::time::Instant;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::model::{self, Message};

/// Sessions store these, so variants and fields may only be added.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Detail {
    Briefing(Briefing),
    /// A call of the model has ended.
    Query {
        #[serde(flatten)]
        period: Period,
        /// How many messages it was given.
        messages: usize,
        /// The one message of a request for a summary.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        excerpt: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },
    /// An approved tool call has ended.
    Work {
        id: String,
        #[serde(flatten)]
        period: Period,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        diff: Vec<String>,
    },
    Skill {
        name: String,
    },
    Handoff {
        from: String,
        to: String,
    },
    /// A message of a nested agent's conversation.
    Nested {
        message: Message,
    },
    /// The work on a prompt is over.
    Ended {
        status: String,
        /// Why it was blocked or failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// A hook that cannot block has failed.
    HookFailed {
        reason: String,
    },
    /// Files that edits or shell commands have changed.
    Changed {
        files: BTreeMap<String, Change>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Created,
    Changed,
    Deleted,
}

impl Change {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Changed => "changed",
            Self::Deleted => "deleted",
        }
    }

    /// What this and then `later` come to; `None` if nothing.
    pub(super) fn then(self, later: Self) -> Option<Self> {
        match (self, later) {
            (Self::Created, Self::Deleted) => None,
            (Self::Created, _) => Some(Self::Created),
            (_, Self::Deleted) => Some(Self::Deleted),
            _ => Some(Self::Changed),
        }
    }
}

/// All that the model is given besides the messages. It is stored whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Briefing {
    pub(crate) agent: Option<String>,
    pub(crate) provider: String,
    pub(crate) model: Option<String>,
    pub(crate) system: String,
    pub(crate) tools: Vec<model::Tool>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Period {
    pub(crate) started: DateTime<Utc>,
    pub(crate) ms: u64,
}

impl Period {
    pub(crate) fn of<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let (started, clock) = (Utc::now(), Instant::now());
        let done = work();
        (done, Self { started, ms: clock.elapsed().as_millis() as u64 })
    }

    pub(crate) fn ended(self) -> DateTime<Utc> {
        let length = chrono::TimeDelta::try_milliseconds(self.ms as i64).unwrap_or_default();
        self.started.checked_add_signed(length).unwrap_or(self.started)
    }
}
