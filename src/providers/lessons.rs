//! What a client has learned of its server, so that later calls are right the first time.

use std::collections::HashSet;

use serde_json::Value;

use super::wire::{Wire, items};
use super::{anthropic, responses};
use crate::model::Request;

/// What every Anthropic model allows.
const MODEST_MAX_TOKENS: u64 = 4096;

/// A field that some servers refuse, and that a call can do without.
struct Dispensable {
    /// What the server's complaint says.
    word: &'static str,
    /// The JSON pointer of its object.
    parent: &'static str,
    key: &'static str,
    /// What the user loses with it, if anything.
    setting: Option<&'static str>,
}

const fn field(
    word: &'static str,
    parent: &'static str,
    key: &'static str,
    setting: Option<&'static str>,
) -> Dispensable {
    Dispensable { word, parent, key, setting }
}

const EFFORT: Option<&str> = Some("the effort");
const SCHEMA: Option<&str> = Some("the reply's schema");
const DISPENSABLE: &[Dispensable] = &[
    field("temperature", "", "temperature", Some("the temperature")),
    field("stream_options", "", "stream_options", None),
    field("cache_control", "", "cache_control", Some("the caching of the prompt")),
    field("encrypted content is not supported", "", "include", None),
    field("effort", "", "reasoning_effort", EFFORT),
    field("effort", "", "reasoning", EFFORT),
    field("effort", "/output_config", "effort", EFFORT),
    field("think", "", "think", EFFORT),
    field("think", "", "reasoning_effort", EFFORT),
    field("think", "", "reasoning", EFFORT),
    // The client then keeps the limit itself.
    field("max_completion_tokens", "", "max_completion_tokens", None),
    field("max_output_tokens", "", "max_output_tokens", None),
    field("max_tokens", "", "max_tokens", None),
    field("strict", "/response_format/json_schema", "strict", None),
    field("invalid schema", "/response_format/json_schema", "strict", None),
    field("invalid schema", "/text/format", "strict", None),
    field("response_format", "", "response_format", SCHEMA),
    field("json_schema", "", "response_format", SCHEMA),
    field("json_schema", "", "text", SCHEMA),
    field("format", "/output_config", "format", SCHEMA),
];

pub(super) struct Lessons {
    pub(super) wire: Wire,
    /// Ollama's largest window so far. Another size would load the model again.
    pub(super) window: usize,
    /// Whether a call has succeeded, after which a server that cannot be reached is probably only restarting.
    pub(super) has_answered: bool,
    /// What it wants of `reasoning_content`.
    pub(super) echo: Echo,
    /// Signed reasoning that it no longer takes, since what came before has changed.
    stale: HashSet<String>,
    complaints: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Echo {
    WhereGiven,
    Always,
    Never,
}

/// How a request will differ next time.
pub(super) enum Change {
    Unnoticeable,
    /// In words for the user.
    Noticeable(String),
}

impl Lessons {
    pub(super) fn new(wire: Wire) -> Self {
        let (window, has_answered, stale, complaints) = Default::default();
        Self { wire, window, has_answered, echo: Echo::WhereGiven, stale, complaints }
    }

    /// The pieces of signed reasoning in `data` that may still be sent.
    pub(super) fn fresh<'a>(&'a self, data: Option<&'a Value>) -> impl Iterator<Item = Value> + 'a {
        data.map_or(&[][..], items).iter().filter(|piece| !self.stale.contains(&piece.to_string())).cloned()
    }

    /// Takes out of `body` what the server has refused before. Returns whether the token limit has its other name.
    pub(super) fn apply(&self, body: &mut Value) -> bool {
        let mut is_renamed = false;
        for complaint in &self.complaints {
            amend(body, complaint, self.wire, &mut is_renamed);
        }
        is_renamed
    }

    /// Learns from the lower-case `complaint` about `request`. `None` if nothing more can be changed, so learning ends.
    pub(super) fn learn(
        &mut self,
        complaint: &str,
        request: &Request,
        mut body: Value,
        mut is_renamed: bool,
    ) -> Option<Change> {
        let is_about_signature = complaint.contains("signature") && complaint.contains("thinking")
            || complaint.contains("invalid_encrypted_content");
        if self.wire == Wire::OpenAi && complaint.contains("/responses") {
            self.wire = Wire::Responses;
            return Some(Change::Unnoticeable);
        } else if is_about_signature {
            let messages = request.messages().iter();
            let data =
                messages.flat_map(|it| [anthropic::THINKING, responses::REASONING].map(|key| it.vendor_data(key)));
            let known = self.stale.len();
            self.stale.extend(data.flatten().flat_map(items).map(Value::to_string));
            return (self.stale.len() > known).then_some(Change::Unnoticeable);
        } else if complaint.contains("reasoning_content") {
            let is_wanted = complaint.contains("passed back") || complaint.contains("missing");
            let is_new = self.echo == Echo::WhereGiven;
            self.echo = if is_wanted { Echo::Always } else { Echo::Never };
            return is_new.then_some(Change::Unnoticeable);
        }
        let change = amend(&mut body, complaint, self.wire, &mut is_renamed)?;
        self.complaints.push(complaint.to_owned());
        Some(change)
    }
}

/// Changes one field that `complaint` names. Each can change only once or twice.
fn amend(body: &mut Value, complaint: &str, wire: Wire, is_renamed: &mut bool) -> Option<Change> {
    DISPENSABLE.iter().filter(|field| complaint.contains(field.word)).find_map(|field| {
        let (fields, key) = (body.pointer_mut(field.parent)?.as_object_mut()?, field.key);
        if wire == Wire::Anthropic && key == "max_tokens" {
            fields.get(key)?.as_u64().filter(|&limit| limit > MODEST_MAX_TOKENS)?;
            fields.insert(key.to_owned(), MODEST_MAX_TOKENS.into());
            return Some(Change::Noticeable(format!(
                "the server refuses the limit on the reply's length, so it is lowered to {MODEST_MAX_TOKENS} tokens"
            )));
        }
        let value = fields.remove(key)?;
        if wire == Wire::OpenAi && key.starts_with("max_") && !std::mem::replace(is_renamed, true) {
            fields.insert(if key == "max_tokens" { "max_completion_tokens" } else { "max_tokens" }.to_owned(), value);
            return Some(Change::Unnoticeable);
        }
        let loss = |setting| Change::Noticeable(format!("the server refuses {setting}, so it is left out"));
        Some(field.setting.map_or(Change::Unnoticeable, loss))
    })
}
