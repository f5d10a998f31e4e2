//! A record as Markdown with front matter: all of a file, and the metadata of a page.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::view::{Parsed, Reading};
use crate::memory::{Error, Kind, Record, Result, exchange};
use crate::text::display::shorten;
use crate::text::front_matter;
use crate::text::without_bom;

/// Any other would be lost when the file is next written.
const FIELDS: [&str; 11] =
    ["id", "revision", "title", "kind", "tags", "evidence", "scope", "name", "description", "type", "metadata"];

#[derive(Serialize)]
struct Metadata<'a> {
    id: &'a str,
    revision: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    kind: Kind,
    tags: &'a [String],
    evidence: &'a [String],
}

pub(super) fn metadata(record: &Record, title: Option<&str>) -> Result<String> {
    let (Record { id, revision, .. }, content) = (record, &record.content);
    let (kind, tags, evidence) = (content.kind, &content.tags, &content.evidence);
    serde_saphyr::to_string(&Metadata { id, revision: *revision, title, kind, tags, evidence }).map_err(Error::invalid)
}

pub(super) fn write(record: &Record) -> Result<String> {
    Ok(format!("---\n{}---\n{}\n", metadata(record, Some(record.content.own_title()))?, record.content.body))
}

pub(super) fn read(text: &str) -> Parsed {
    let text = without_bom(text);
    let (fields, _) = front_matter::split::<BTreeMap<String, Value>>(&exchange::with_strict_yaml(text))?;
    if let Some(name) = fields.keys().find(|name| !FIELDS.contains(&name.as_str())) {
        return Err(format!("a record has no field `{}`", shorten(name, 60)));
    }
    let capture = exchange::read_markdown("", text).map_err(|error| error.to_string().replacen(": ", "", 1))?;
    let written = |name: &str| match fields.get(name)? {
        Value::String(text) => Some(text.trim().to_lowercase()).filter(|text| !text.is_empty()),
        Value::Null => None,
        other => Some(other.to_string()),
    };
    let revision = written("revision").map(|text| text.parse().map_err(|_| "the revision is not a whole number"));
    Ok(Reading {
        id: written("id"),
        revision: revision.transpose()?,
        title: capture.title.unwrap_or_default(),
        body: capture.body.trim_end().to_owned(),
        kind: capture.kind,
        scope: capture.scope,
        tags: capture.tags,
        evidence: capture.evidence,
    })
}
