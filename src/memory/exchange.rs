//! Records as files: JSONL, and Markdown with front matter.

use serde::{Deserialize, Serialize};

use super::{Capture, Error, Kind, Record, Result};
use crate::text::front_matter;
use crate::text::terms::words;

const NAME_WORDS: usize = 8;

/// A JSONL row, or front matter. Other fields, such as those of an export, are ignored.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "fields such as title and body")]
struct Row {
    #[serde(alias = "Title")]
    title: Option<String>,
    #[serde(alias = "Name")]
    name: Option<String>,
    #[serde(alias = "Description")]
    description: Option<String>,
    #[serde(alias = "Body")]
    body: Option<String>,
    #[serde(alias = "Kind")]
    kind: Option<String>,
    #[serde(alias = "Type")]
    r#type: Option<String>,
    #[serde(alias = "Scope")]
    scope: Option<String>,
    #[serde(alias = "Tags")]
    tags: Option<List>,
    #[serde(alias = "Evidence")]
    evidence: Option<List>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "tags and evidence must be text, or a list of texts")]
enum List {
    One(String),
    Many(Vec<String>),
}

#[derive(Serialize)]
struct FrontMatter<'a> {
    id: &'a str,
    title: &'a str,
    kind: Kind,
    scope: &'a str,
    tags: &'a [String],
    evidence: &'a [String],
}

impl Row {
    fn capture(self) -> Result<Capture> {
        let given = |text: &String| !text.trim().is_empty();
        let mut tags = match self.tags {
            Some(List::One(text)) => text.split(',').map(str::to_owned).collect(),
            Some(List::Many(tags)) => tags,
            None => Vec::new(),
        };
        // An agent's memory file has a slug for a name, and says what it holds in its description.
        let mut titles = [self.title, self.description.clone(), self.name.clone()].into_iter().flatten().filter(given);
        let title = titles.next();
        tags.extend(self.name.filter(|name| Some(name) != title.as_ref()));
        let body = self.body.filter(given).or(self.description).ok_or_else(|| Error::invalid("there is no body"))?;
        Ok(Capture {
            title,
            body,
            kind: self.kind.or(self.r#type).filter(given).map(|kind| kind.parse()).transpose()?,
            scope: self.scope.filter(given),
            tags,
            evidence: match self.evidence {
                Some(List::One(text)) => vec![text],
                Some(List::Many(evidence)) => evidence,
                None => Vec::new(),
            },
            ..Capture::default()
        })
    }
}

/// Each row with its place in the file called `name`.
pub(crate) fn read_jsonl(name: &str, text: &str) -> Result<Vec<(String, Capture)>> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let rows = lines.map(|(line, number)| {
        let place = format!("{name}, line {number}");
        let row = if line.trim_start().starts_with('{') {
            serde_json::from_str::<Row>(line).map_err(|error| Error::invalid(error.to_string().replace("line 1 ", "")))
        } else {
            Err(Error::invalid("each line must be one JSON object, such as {\"title\": \"…\", \"body\": \"…\"}"))
        };
        match row.and_then(Row::capture) {
            Ok(capture) => Ok((place, capture)),
            Err(cause) => Err(Error::invalid(format_args!("{place}: {cause}"))),
        }
    });
    rows.collect()
}

/// One record. Without front matter, a first heading is the title.
pub(crate) fn read_markdown(name: &str, text: &str) -> Result<Capture> {
    let failed = |cause: &dyn std::fmt::Display| Error::invalid(format_args!("{name}: {cause}"));
    let (mut row, body) = front_matter::split::<Row>(text).map_err(|cause| failed(&cause))?;
    let mut lines = body.lines().peekable();
    if row.title.is_none() && row.name.is_none() && row.description.is_none() {
        row.title = lines.next_if(|line| line.starts_with("# ")).map(|heading| heading[2..].to_owned());
    }
    Row { body: Some(lines.collect::<Vec<_>>().join("\n")), ..row }.capture().map_err(|error| failed(&error))
}

/// A file's name and its text.
pub(crate) fn write_markdown(record: &Record) -> Result<(String, String)> {
    let content = &record.content;
    let front = FrontMatter {
        id: &record.id,
        title: &content.title,
        kind: content.kind,
        scope: content.scope.as_str(),
        tags: &content.tags,
        evidence: &content.evidence,
    };
    let yaml = serde_saphyr::to_string(&front).map_err(Error::invalid)?;
    let title = crate::text::display::head(&content.title, 100).to_lowercase();
    let name: Vec<_> = words(&title).take(NAME_WORDS).chain([record.id.as_str()]).collect();
    Ok((name.join("-") + ".md", format!("---\n{yaml}---\n{}\n", content.body)))
}
