//! Records as files: JSONL, and Markdown with front matter.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Capture, Error, Kind, Record, Result};
use crate::text::front_matter;
use crate::text::terms::words;

const NAME_WORDS: usize = 8;

/// A JSONL row, or front matter, with its keys in lower case. Other fields, such as those of an export, are ignored.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "fields such as title and body")]
struct Row {
    title: Option<String>,
    /// What an export's title was made from the body as. While the title is still that, it follows the body.
    derived_title: Option<String>,
    name: Option<String>,
    description: Option<String>,
    body: Option<String>,
    kind: Option<String>,
    r#type: Option<String>,
    scope: Option<String>,
    tags: Option<List>,
    evidence: Option<List>,
    metadata: Option<Metadata>,
}

/// Some agents keep all but the name and the description one level down.
#[derive(Deserialize)]
#[serde(untagged)]
enum Metadata {
    Fields(Box<Row>),
    Other(IgnoredAny),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Word {
    Text(String),
    Number(serde_json::Number),
    Truth(bool),
}

impl Word {
    fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "tags and evidence must be text, or a list of texts")]
enum List {
    One(Word),
    Many(Vec<Word>),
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
    fn capture(mut self) -> Result<Capture> {
        if let Some(Metadata::Fields(nested)) = self.metadata {
            // Other programs have types of their own there.
            self.r#type = self.r#type.or(nested.kind.or(nested.r#type).filter(|kind| kind.parse::<Kind>().is_ok()));
            self.tags = self.tags.or(nested.tags);
        }
        self.title.take_if(|title| Some(&*title) == self.derived_title.as_ref());
        let given = |text: &String| !text.trim().is_empty();
        let mut tags = match self.tags {
            Some(List::One(word)) => word.text().split(',').map(str::to_owned).collect(),
            Some(List::Many(tags)) => tags.into_iter().map(Word::text).collect(),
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
                Some(List::One(word)) => vec![word.text()],
                Some(List::Many(evidence)) => evidence.into_iter().map(Word::text).collect(),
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
            json_row(line)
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

fn json_row(line: &str) -> Result<Row> {
    let invalid = |error: serde_json::Error| Error::invalid(error.to_string().replace("line 1 ", ""));
    let mut fields = Map::new();
    for (key, value) in serde_json::from_str::<Map<_, _>>(line).map_err(invalid)? {
        if fields.insert(key.to_lowercase(), value).is_some() {
            return Err(Error::invalid(format_args!("`{key}` is given twice, in different letter case")));
        }
    }
    serde_json::from_value(Value::Object(fields)).map_err(invalid)
}

/// Whether a file holds JSONL rows, whatever its name.
pub(crate) fn is_jsonl(text: &str) -> bool {
    text.trim_start().lines().next().is_some_and(|line| json_row(line).is_ok_and(|row| row.body.is_some()))
}

/// `text` with its front matter's keys in lower case, and quotes where a sentence there needs them.
pub(super) fn with_strict_yaml(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<_> = text.trim_start().lines().collect();
    let mut fences = (0..lines.len()).filter(|&at| lines[at].trim_end() == "---");
    let (Some(0), Some(end)) = (fences.next(), fences.next()) else { return text };
    let (lines, body) = lines.split_at(end);
    let (mut yaml, mut in_metadata) = (String::new(), false);
    for (at, line) in lines.iter().enumerate() {
        let is_top = !line.starts_with([' ', '\t']);
        let is_key = |key: &str| key.trim_start().chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let Some((key, value)) = line.split_once(':').filter(|(key, _)| (is_top || in_metadata) && is_key(key)) else {
            yaml.extend([line, "\n"]);
            continue;
        };
        let (key, text) = (key.to_lowercase(), value.trim());
        in_metadata = !is_top || key == "metadata";
        let goes_on = lines.get(at + 1).is_some_and(|next| is_top && next.starts_with([' ', '\t']));
        let is_plain = !text.starts_with(['"', '\'', '[', '{', '|', '>', '#']) && !goes_on;
        let has_hash = ["title", "description"].contains(&&*key) && text.contains(" #");
        let breaks = text.contains(": ") || text.ends_with(':') || text.starts_with(['`', '@', '%', '*']) || has_hash;
        let value = if is_plain && breaks { format!(" {}", Value::from(text)) } else { value.to_owned() };
        yaml.extend([&key, ":", &value, "\n"]);
    }
    yaml + &body.join("\n")
}

/// Read as text, a tag such as `1.10` or `no` stays as it is written.
#[derive(Default, Deserialize)]
struct Written {
    tags: Option<Vec<String>>,
}

/// One record. Without front matter, a first heading is the title.
pub(crate) fn read_markdown(name: &str, text: &str) -> Result<Capture> {
    let failed = |cause: &dyn std::fmt::Display| Error::invalid(format_args!("{name}: {cause}"));
    let text = with_strict_yaml(text);
    let (mut row, body) = front_matter::split::<Row>(&text).map_err(|cause| failed(&cause))?;
    if let Ok((Written { tags: Some(tags) }, _)) = front_matter::split(&text) {
        row.tags = Some(List::Many(tags.into_iter().map(Word::Text).collect()));
    }
    let mut lines = body.lines().peekable();
    if row.title.is_none() && row.name.is_none() && row.description.is_none() {
        row.title = lines.next_if(|line| line.starts_with("# ")).map(|heading| heading[2..].to_owned());
    }
    Row { body: Some(lines.collect::<Vec<_>>().join("\n")), ..row }.capture().map_err(|error| failed(&error))
}

/// A line of JSONL.
pub(crate) fn write_jsonl(record: &Record) -> Result<String> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        record: &'a Record,
        #[serde(skip_serializing_if = "Option::is_none")]
        derived_title: Option<&'a str>,
    }
    let derived_title = (!record.content.has_title()).then_some(record.content.title.as_str());
    Ok(serde_json::to_string(&Line { record, derived_title })? + "\n")
}

/// A file's name and its text.
pub(crate) fn write_markdown(record: &Record) -> Result<(String, String)> {
    let content = &record.content;
    let front = FrontMatter {
        id: &record.id,
        title: content.own_title(),
        kind: content.kind,
        scope: content.scope.as_str(),
        tags: &content.tags,
        evidence: &content.evidence,
    };
    let yaml = serde_saphyr::to_string(&front).map_err(Error::invalid)?;
    Ok((file_name(record), format!("---\n{yaml}---\n{}\n", content.body)))
}

pub(super) fn file_name(record: &Record) -> String {
    let title = crate::text::display::head(&record.content.title, 100).to_lowercase();
    words(&title).take(NAME_WORDS).chain([record.id.as_str()]).collect::<Vec<_>>().join("-") + ".md"
}
