//! `settings.json`: the user's, and a project's on top of it.
//!
//! Invariant: an untrusted file can only add deny rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::hooks::Hooks;
use super::policy::Rules;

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
pub(crate) struct Price {
    pub(crate) input: f64,
    pub(crate) output: f64,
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
