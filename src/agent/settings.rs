//! `settings.json`: the user's, and a project's on top of it.
//!
//! Invariant: an untrusted file can only add deny rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hooks::Hooks;
use super::policy::{Rule, Rules};
use crate::model::Usage;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(crate) permissions: Rules,
    pub(crate) hooks: Hooks,
    /// `HOST` or `HOST:PORT`, which `web_fetch` may reach although the address is private.
    pub(crate) allow_hosts: Vec<String>,
    /// Variables that the shell gets although they are named like secrets.
    pub(crate) allow_env: Vec<String>,
    /// By the model's name.
    pub(crate) prices: BTreeMap<String, Price>,
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Price {
    input: f64,
    output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
}

impl Price {
    /// The usual prices of the cache, as parts of that of input.
    const CACHE_READ: f64 = 0.1;
    const CACHE_WRITE: f64 = 1.25;

    /// In US dollars.
    pub(crate) fn of(self, usage: Usage) -> f64 {
        let (read, written) = (usage.cache_read_tokens(), usage.cache_write_tokens());
        let parts = [
            (usage.input_tokens().saturating_sub(read).saturating_sub(written), self.input),
            (read, self.cache_read.unwrap_or(self.input * Self::CACHE_READ)),
            (written, self.cache_write.unwrap_or(self.input * Self::CACHE_WRITE)),
            (usage.output_tokens(), self.output),
        ];
        parts.iter().map(|&(tokens, price)| tokens as f64 * price / 1e6).sum()
    }
}

impl Settings {
    /// The settings in `text`, and the keys in it that mean nothing.
    pub(crate) fn parse(text: &str) -> serde_json::Result<(Self, Vec<String>)> {
        let mut input = serde_json::Deserializer::from_str(if text.trim().is_empty() { "{}" } else { text });
        let mut unknown = Vec::new();
        let settings = serde_ignored::deserialize(&mut input, |key| unknown.push(key.to_string()))?;
        // Going on would drop the user's deny rules.
        for key in &unknown {
            let (given, guard) =
                key.strip_prefix("permissions.").map_or((&**key, "permissions"), |rest| (rest, "deny"));
            if crate::text::terms::nearest(given, [guard]).is_some() {
                return Err(serde::de::Error::custom(format_args!("unknown key `{key}`; did you mean `{guard}`?")));
            }
        }
        input.end().map(|()| (settings, unknown))
    }

    /// The settings in `text` with `rules` among those that allow, and all else as it was.
    pub(crate) fn with_allowed(text: &str, rules: &[Rule]) -> serde_json::Result<String> {
        Self::parse(text)?;
        let mut tree: Value = serde_json::from_str(if text.trim().is_empty() { "{}" } else { text })?;
        if !tree.is_object() || tree["permissions"].is_array() {
            return Err(serde::de::Error::custom("a list stands where an object belongs"));
        }
        let mut allowed = tree["permissions"]["allow"].as_array().cloned().unwrap_or_default();
        allowed.extend(rules.iter().map(|rule| Value::String(rule.clone().into())));
        tree["permissions"]["allow"] = allowed.into();
        Ok(format!("{tree:#}\n"))
    }

    /// Returns whether anything was left out for lack of trust.
    pub(crate) fn add(&mut self, other: Self, is_trusted: bool) -> bool {
        self.permissions.deny.extend(other.permissions.deny);
        if !is_trusted {
            let is_idle = other.hooks.is_empty() && other.allow_hosts.is_empty() && other.prices.is_empty();
            return !is_idle || !other.allow_env.is_empty() || !other.permissions.allow.is_empty();
        }
        self.permissions.allow.extend(other.permissions.allow);
        self.hooks.extend(other.hooks);
        self.allow_hosts.extend(other.allow_hosts);
        self.allow_env.extend(other.allow_env);
        self.prices.extend(other.prices);
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_tokens_have_their_own_price() {
        let text =
            r#"{"prices": {"a": {"input": 10, "output": 20}, "b": {"input": 10, "output": 20, "cacheRead": 5}}}"#;
        let (prices, million) = (Settings::parse(text).unwrap().0.prices, 1_000_000);
        let usage = Usage::new(4 * million, million).with_cache(2 * million, million);
        assert_eq!([prices["a"].of(usage), prices["b"].of(usage)], [44.5, 52.5]);
    }
}
