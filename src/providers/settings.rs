use std::fmt;
use std::time::Duration;

use super::Client;
use super::endpoint::Endpoint;
use super::preset::Preset;
use crate::model::{Effort, Error, ErrorKind};

/// A vendor's defaults, and the caller's changes to them.
#[derive(Clone)]
#[must_use]
pub struct Settings {
    pub(super) preset: &'static Preset,
    base_url: Option<String>,
    pub(super) key: Option<String>,
    pub(super) model: String,
    pub(super) embedding_model: Option<String>,
    pub(super) temperature: Option<f64>,
    pub(super) effort: Option<Effort>,
    pub(super) proxy: Option<(String, String)>,
    pub(super) timeout: Duration,
    pub(super) retries: u32,
}

impl Settings {
    /// The defaults of `openai`, `ollama`, `anthropic`, `gemini`, `vertex`, `groq`, `openrouter`,
    /// `llama.cpp` or `lmstudio`.
    ///
    /// For any other OpenAI-compatible server, take `openai` and set its base URL.
    pub fn new(provider: &str) -> Result<Self, Error> {
        let preset = Preset::named(provider).ok_or_else(|| {
            Error::new(ErrorKind::Settings, format!("unknown provider `{provider}`"))
                .with_hint(format!("choose one of {}", Preset::names()))
        })?;
        Ok(Self {
            preset,
            base_url: None,
            key: None,
            model: preset.model.clone(),
            embedding_model: preset.embedding_model.clone(),
            temperature: None,
            effort: None,
            proxy: None,
            timeout: preset.patience(),
            retries: 3,
        })
    }

    /// Uses another server: a URL, `host:port` or a host. A URL without a path gets the vendor's usual one.
    ///
    /// One that ends in `/responses` is spoken to in OpenAI's Responses format.
    pub fn with_base_url(self, url: impl Into<String>) -> Self {
        Self { base_url: Some(url.into()), ..self }
    }

    /// Sets the API key, or for Vertex the OAuth access token.
    pub fn with_key(self, key: impl AsRef<str>) -> Self {
        Self { key: Some(key.as_ref().trim().to_owned()).filter(|key| !key.is_empty()), ..self }
    }

    /// Sets the model that answers.
    pub fn with_model(self, model: impl Into<String>) -> Self {
        Self { model: model.into(), ..self }
    }

    /// Sets the model that embeds.
    pub fn with_embedding_model(self, model: impl Into<String>) -> Self {
        Self { embedding_model: Some(model.into()), ..self }
    }

    /// Sets the temperature for requests that have none.
    pub fn with_temperature(self, temperature: f64) -> Self {
        Self { temperature: Some(temperature), ..self }
    }

    /// Sets the reasoning effort for requests that have none.
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort: Some(effort), ..self }
    }

    /// Goes through a proxy, except to loopback and to the hosts in `bypass`, a list as in `NO_PROXY`.
    pub fn with_proxy(self, url: impl Into<String>, bypass: impl Into<String>) -> Self {
        Self { proxy: Some((url.into(), bypass.into())), ..self }
    }

    /// Sets how long the server may stay silent.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets how often a call that failed for a passing reason is made again.
    pub fn with_retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// Checks the settings and makes a client. Nothing is sent yet.
    pub fn build(self) -> Result<Client, Error> {
        let endpoint = self.endpoint()?;
        // A server of the user's own may well need no key.
        if self.key.is_none() && self.preset.key_source.is_some() && endpoint.is_vendors(self.preset) {
            let cause = format!("there is no key for {}", self.preset.name);
            return Err(Error::new(ErrorKind::Credentials, cause).with_hint(self.preset.key_advice()));
        }
        let is_spelled_out = self.base_url.as_ref().is_none_or(|url| url.contains("://"));
        if self.key.is_some() && !(endpoint.is_encrypted() || endpoint.is_loopback() || is_spelled_out) {
            return Err(Error::new(ErrorKind::Settings, format!("the key would travel to {endpoint} unencrypted"))
                .with_hint("start the base URL with https://, or with http:// if you mean that"));
        }
        Client::new(self, endpoint)
    }

    pub(crate) fn endpoint(&self) -> Result<Endpoint, Error> {
        Endpoint::parse(self.base_url.as_deref().unwrap_or(&self.preset.base_url), self.preset)
    }

    /// The model as the API spells it.
    pub(super) fn model_id(&self) -> String {
        match &self.preset.model_publisher {
            Some(publisher) if !self.model.contains('/') => format!("{publisher}/{}", self.model),
            _ => self.model.clone(),
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // URLs can hold passwords too.
        (formatter.debug_struct("Settings"))
            .field("provider", &self.preset.name)
            .field("model", &self.model)
            .field("endpoint", &self.endpoint().ok().map(|endpoint| endpoint.to_string()))
            .field("has_key", &self.key.is_some())
            .finish_non_exhaustive()
    }
}
