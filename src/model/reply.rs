use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Message, ToolCall};

/// A whole turn of the model.
#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    message: Message,
    usage: Usage,
}

impl Reply {
    /// A reply of text alone.
    pub fn new(text: impl Into<String>) -> Self {
        Self::from_message(Message::assistant(text, Vec::new()))
    }

    /// A reply that is the assistant's `message`.
    pub fn from_message(message: Message) -> Self {
        Self { message, usage: Usage::default() }
    }

    /// Records what the turn cost.
    #[must_use]
    pub fn with_usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }

    /// The answer, without the reasoning that the API reports apart.
    pub fn text(&self) -> &str {
        self.message.text()
    }

    /// The calls that the model asks for.
    pub fn tool_calls(&self) -> &[ToolCall] {
        self.message.tool_calls()
    }

    /// What the turn cost; zero where the server did not say.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    pub(crate) fn message_mut(&mut self) -> &mut Message {
        &mut self.message
    }

    /// The turn as it goes back into the conversation, vendor data included.
    pub fn into_message(self) -> Message {
        self.message
    }
}

/// Tokens read and written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    #[serde(skip_serializing_if = "is_zero")]
    cache_read_tokens: u64,
    #[serde(skip_serializing_if = "is_zero")]
    cache_write_tokens: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Usage {
    /// The counts of one turn.
    pub fn new(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..Self::default() }
    }

    /// Says how many of the input tokens were read from the vendor's cache, and how many were written to it.
    #[must_use]
    pub fn with_cache(self, cache_read_tokens: u64, cache_write_tokens: u64) -> Self {
        Self { cache_read_tokens, cache_write_tokens, ..self }
    }

    /// The input tokens that came from the vendor's cache, which cost less.
    pub fn cache_read_tokens(self) -> u64 {
        self.cache_read_tokens
    }

    /// The input tokens that went into the vendor's cache, where that costs more.
    pub fn cache_write_tokens(self) -> u64 {
        self.cache_write_tokens
    }

    /// Tokens in the prompt, cached ones included.
    pub fn input_tokens(self) -> u64 {
        self.input_tokens
    }

    /// Tokens in the reply, reasoning included.
    pub fn output_tokens(self) -> u64 {
        self.output_tokens
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(other.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(other.cache_write_tokens);
    }
}

/// Progress of a call, for display. Act only on the [`Reply`]: the call may yet fail.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The next piece of the answer.
    Text(String),
    /// The next piece of the model's reasoning.
    Reasoning(String),
    /// A setting was left out or lowered, since the server refuses it. It is said once.
    Adjusted(String),
    /// The call failed and will be made again. Whatever has arrived so far is void.
    Retry {
        /// What went wrong.
        cause: String,
        /// The wait before the next attempt.
        delay: Duration,
    },
}
