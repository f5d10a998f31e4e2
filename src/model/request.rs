use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Message;

/// Everything that a model is given for one turn. What is left unset is not sent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    system: String,
    messages: Vec<Message>,
    tools: Vec<Tool>,
    max_tokens: Option<u32>,
    temperature: Option<f64>,
    effort: Option<Effort>,
    schema: Option<Value>,
}

impl Request {
    /// A request to continue `messages`.
    pub fn new(messages: Vec<Message>) -> Self {
        Self { messages, ..Self::default() }
    }

    /// Sets the instructions and grounding that precede the conversation.
    #[must_use]
    pub fn with_system(self, system: impl Into<String>) -> Self {
        Self { system: system.into(), ..self }
    }

    /// Offers tools.
    #[must_use]
    pub fn with_tools(self, tools: Vec<Tool>) -> Self {
        Self { tools, ..self }
    }

    /// Limits the reply's length, reasoning included.
    #[must_use]
    pub fn with_max_tokens(self, max_tokens: impl Into<Option<u32>>) -> Self {
        Self { max_tokens: max_tokens.into(), ..self }
    }

    /// Sets the temperature. Reasoning models refuse one, so set it only where the user did.
    #[must_use]
    pub fn with_temperature(self, temperature: impl Into<Option<f64>>) -> Self {
        Self { temperature: temperature.into(), ..self }
    }

    /// Says how long a reasoning model should think.
    #[must_use]
    pub fn with_effort(self, effort: impl Into<Option<Effort>>) -> Self {
        Self { effort: effort.into(), ..self }
    }

    /// Asks for a reply that is JSON of this JSON Schema.
    #[must_use]
    pub fn with_schema(self, schema: Value) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// Adds a turn.
    pub fn push(&mut self, message: Message) {
        self.messages.push(message);
    }

    /// The instructions; empty where there are none.
    pub fn system(&self) -> &str {
        &self.system
    }

    /// The conversation so far.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The tools on offer.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// The limit on the reply's length.
    pub fn max_tokens(&self) -> Option<u32> {
        self.max_tokens
    }

    /// The temperature.
    pub fn temperature(&self) -> Option<f64> {
        self.temperature
    }

    /// The reasoning effort.
    pub fn effort(&self) -> Option<Effort> {
        self.effort
    }

    /// The JSON Schema of the reply.
    pub fn schema(&self) -> Option<&Value> {
        self.schema.as_ref()
    }
}

/// Something that the model may ask the caller to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    name: String,
    description: String,
    parameters: Value,
}

impl Tool {
    /// A tool whose arguments follow the JSON Schema `parameters`.
    pub fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self { name: name.into(), description: description.into(), parameters }
    }

    /// The name that calls use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the model is told about it.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The JSON Schema of its arguments.
    pub fn parameters(&self) -> &Value {
        &self.parameters
    }
}

/// How long a reasoning model thinks before it answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Effort {
    /// Quick and cheap
    Low,
    /// Balanced
    Medium,
    /// Thorough
    High,
}

impl Effort {
    /// The word that settings and the APIs use.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
