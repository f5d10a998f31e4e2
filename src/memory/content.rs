//! What a record says, and the checks that it passes on its way in.

use std::str::FromStr;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Error, Result, Scope};
use crate::sys::files;
use crate::text::display::shorten;
use crate::text::redact::{self, Secrets};

const TITLE_LIMIT: usize = 500;
pub(super) const BODY_LIMIT: usize = 100_000;
const TAG_LIMIT: usize = 100;
const NOTE_LIMIT: usize = 4_000;
const LIST_LIMIT: usize = 100;
const DERIVED_TITLE: usize = 80;
/// Hex digits in each half of a fingerprint.
const HALF: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    User,
    Feedback,
    #[default]
    Project,
    Reference,
    Decision,
    Rule,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Content {
    pub(crate) title: String,
    pub(crate) body: String,
    pub(crate) kind: Kind,
    pub(crate) scope: Scope,
    pub(crate) tags: Vec<String>,
    pub(crate) evidence: Vec<String>,
}

impl Content {
    /// Tidied, within the limits, and without secrets. An empty title is made from the body.
    pub(super) fn checked(self) -> Result<Self> {
        let mut secrets = Secrets::default();
        let fields = [("title", TITLE_LIMIT, &self.title), ("body", BODY_LIMIT, &self.body)].into_iter();
        let tags = self.tags.iter().map(|tag| ("tag", TAG_LIMIT, tag));
        for (name, limit, text) in fields.chain(tags).chain(self.evidence.iter().map(|it| ("evidence", NOTE_LIMIT, it)))
        {
            check(name, text, limit)?;
            // A secret that one field gives away may stand bare in another.
            secrets.learn(text);
        }
        if self.tags.len().max(self.evidence.len()) > LIST_LIMIT {
            return Err(Error::invalid(format_args!("a record has at most {LIST_LIMIT} tags, and as much evidence")));
        }
        let line = |text: &String| one_line(&secrets.mask(text));
        let list = |items: &[String]| {
            let distinct: indexmap::IndexSet<_> = items.iter().map(line).filter(|item| !item.is_empty()).collect();
            distinct.into_iter().collect()
        };
        let body = secrets.mask(&self.body).replace("\r\n", "\n").trim_start_matches('\n').trim_end().to_owned();
        if body.is_empty() {
            return Err(Error::invalid("the body is empty"));
        }
        let title = Some(line(&self.title)).filter(|title| !title.is_empty()).unwrap_or_else(|| derived_title(&body));
        Ok(Self { title, body, tags: list(&self.tags), evidence: list(&self.evidence), ..self })
    }

    /// Whether the title says anything of its own.
    pub(crate) fn has_title(&self) -> bool {
        self.title != derived_title(&self.body)
    }

    /// The title for a file that people edit. One that was made from the body would go stale there.
    pub(super) fn own_title(&self) -> &str {
        if self.has_title() { &self.title } else { "" }
    }

    /// The same for bodies that differ only in case, spacing or a last full stop.
    pub(super) fn gist(&self) -> String {
        plain_digest(&self.body)
    }

    /// The [`gist`](Self::gist), then the like of it for the title.
    pub(super) fn fingerprint(&self) -> String {
        self.gist() + &plain_digest(&self.title)
    }

    /// Every field, a line or more each, for diffs.
    pub(super) fn outline(&self) -> String {
        let mut text = format!("title: {}\nkind: {}\nscope: {}\n", self.title, self.kind, self.scope);
        if !self.tags.is_empty() {
            let tags = self.tags.iter().map(|tag| if tag.contains(',') { format!("\"{tag}\"") } else { tag.clone() });
            text += &format!("tags: {}\n", tags.collect::<Vec<_>>().join(", "));
        }
        text.extend(self.evidence.iter().map(|evidence| format!("evidence: {evidence}\n")));
        text + "\n" + &self.body + "\n"
    }
}

/// Whether masking will change a text that this request stores.
pub(crate) fn holds_secret(request: &impl Serialize) -> bool {
    fn within(value: &Value) -> bool {
        match value {
            Value::String(text) => !redact::find(text).is_empty(),
            Value::Array(values) => values.iter().any(within),
            Value::Object(fields) => fields.iter().any(|(name, value)| name != "idempotency_key" && within(value)),
            _ => false,
        }
    }
    serde_json::to_value(request).is_ok_and(|request| within(&request))
}

/// A reason, a label or a session's name: checked, masked, and `None` if blank.
pub(super) fn note(name: &str, text: Option<&str>) -> Result<Option<String>> {
    let text = text.unwrap_or_default();
    check(name, text, NOTE_LIMIT)?;
    Ok(Some(one_line(&redact::mask(text))).filter(|text| !text.is_empty()))
}

pub(super) fn check(name: &str, text: &str, limit: usize) -> Result<()> {
    if text.chars().nth(limit).is_some() {
        return Err(Error::invalid(format_args!("the {name} is longer than the limit of {limit} characters")));
    } else if text.contains('\0') {
        return Err(Error::invalid(format_args!("the {name} holds a NUL character, so it is not text")));
    }
    Ok(())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn derived_title(body: &str) -> String {
    shorten(&one_line(body.trim_start().lines().next().unwrap_or_default()), DERIVED_TITLE).into_owned()
}

fn plain_digest(text: &str) -> String {
    files::digest(one_line(text).trim_end_matches(['.', '!']).to_lowercase())[..HALF].to_owned()
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        <Self as ValueEnum>::from_str(text.trim(), true).map_err(|_| {
            let kinds: Vec<_> = Self::value_variants().iter().map(Self::to_string).collect();
            Error::invalid(format_args!("`{}` is not a kind: choose one of {}", shorten(text, 60), kinds.join(", ")))
        })
    }
}
