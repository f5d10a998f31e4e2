//! Drawing candidate facts from an event's text. Whatever comes back is untrusted, and has no say over its scope.

use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use regex::Regex;
use serde::Deserialize;
use serde_json::json;

use super::policy::{Extraction, Origin};
use super::{Error, Kind, Result};
use crate::model::{Message, Provider, Request};
use crate::sys::process::{self, Ending, Limits};
use crate::text::display::{shorten, tail};
use crate::text::without_bom;

const INSTRUCTIONS: &str = include_str!("../../prompts/memory/extract.md");
const COMMAND_LIMITS: Limits = Limits { time: Duration::from_secs(300), bytes: 1 << 20 };
/// Memory's own. An event can steer the extractor, and what that prints is shown to every reader.
const CREDENTIALS: [&str; 4] = ["ZYRA_DATABASE_URL", "PGPASSWORD", "ZYRA_AGENT_TOKEN", "CONFLUENCE_TOKEN"];
/// A text up to this many characters may be one fact. A longer one is a log or a conversation.
const LONGEST_UNMARKED: usize = 1_000;
/// The places in a reply that are tried as the start of its JSON.
const TRIES: usize = 8;

static MARKED: LazyLock<Regex> = LazyLock::new(|| {
    let labels = "decision|rule|preference|reference|feedback|fact|remember";
    Regex::new(&format!(r"(?i)^\s*(?:[-*]\s+)?(?:\*\*)?({labels})(?:\*\*)?\s*:(?:\*\*)?\s*(\S.*)"))
        .expect("it is fixed")
});
static REPLY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\{\s*"facts"\s*:"#).expect("it is fixed"));

/// What this process was started with. The policy chooses among them.
#[derive(Clone, Default)]
pub(crate) struct Extractors {
    pub(crate) provider: Option<Arc<dyn Provider>>,
    /// An argv, or empty.
    pub(crate) command: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(super) struct Candidate {
    pub(super) title: Option<String>,
    pub(super) body: String,
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Reply {
    facts: Vec<Candidate>,
}

impl Candidate {
    /// `None` where the extractor named none that we know.
    pub(super) fn kind(&self) -> Option<Kind> {
        match self.kind.as_deref()?.to_lowercase().as_str() {
            "preference" => Some(Kind::User),
            "fact" | "remember" => Some(Kind::Project),
            name => name.parse().ok(),
        }
    }
}

impl Extractors {
    pub(super) fn extract(
        &self,
        method: Extraction,
        origin: &Origin,
        text: &str,
        most: u32,
        cancel: &AtomicBool,
    ) -> Result<Vec<Candidate>> {
        let instructions = INSTRUCTIONS.replace("{{most}}", &most.to_string());
        let event = json!({"source": origin.source, "type": origin.kind, "text": text}).to_string();
        match method {
            // Most of what people type to an agent is a request, and no fact.
            Extraction::Literal => Ok(literal(text, origin.kind != "prompt")),
            Extraction::Provider => {
                let provider = self.provider.as_ref();
                let provider = provider.ok_or_else(|| Error::invalid("no provider is set up where the jobs run"))?;
                let request = Request::new(vec![Message::user(event)]).with_system(instructions).with_schema(schema());
                parse(provider.complete(&request, cancel, &mut |_| {})?.text())
            }
            Extraction::Command => parse(&self.run(&format!("{instructions}\n{event}\n"), cancel)?),
        }
    }

    fn run(&self, input: &str, cancel: &AtomicBool) -> Result<String> {
        let [program, arguments @ ..] = self.command.as_slice() else {
            return Err(Error::invalid("memory.extract_command is not set where the jobs run"));
        };
        let failed = |cause: &dyn std::fmt::Display| Error::invalid(format_args!("the extractor `{program}` {cause}"));
        // An empty folder, so that an agent finds no project to act on and no project's settings to obey.
        let folder = tempfile::tempdir().map_err(|error| failed(&format_args!("has no folder to run in: {error}")))?;
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&folder);
        for name in CREDENTIALS {
            command.env_remove(name);
        }
        let done = process::capture(&mut command, input.as_bytes(), COMMAND_LIMITS, cancel);
        let done = done.map_err(|error| failed(&format_args!("cannot start: {error}")))?;
        let complaint = String::from_utf8_lossy(&done.stderr);
        match done.ending {
            Ending::Exited(0) => Ok(String::from_utf8_lossy(&done.stdout).into_owned()),
            Ending::Exited(code) => Err(failed(&format_args!("exited with {code}: {}", tail(complaint.trim(), 500)))),
            Ending::TimedOut => Err(failed(&format_args!("took over {} s", COMMAND_LIMITS.time.as_secs()))),
            Ending::Cancelled => Err(failed(&"was stopped")),
        }
    }
}

/// Strict servers want every field required, and no other allowed.
fn schema() -> serde_json::Value {
    let object = |properties: serde_json::Value| {
        let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let kind = json!({"type": "string", "enum": ["decision", "rule", "project", "reference", "user", "feedback"]});
    let fact = object(json!({"title": {"type": "string"}, "body": {"type": "string"}, "kind": kind}));
    object(json!({"facts": {"type": "array", "items": fact}}))
}

/// Each line that starts with a label, with the indented lines below it. With no labels, a short text as it is, if
/// `may_be_unmarked`.
fn literal(text: &str, may_be_unmarked: bool) -> Vec<Candidate> {
    let text = without_bom(text).replace("\r\n", "\n").replace('\r', "\n");
    let (mut found, mut is_open) = (Vec::<Candidate>::new(), false);
    for line in text.lines() {
        if let Some((_, [label, body])) = MARKED.captures(line).map(|parts| parts.extract()) {
            found.push(Candidate { title: None, body: body.trim_end().to_owned(), kind: Some(label.to_owned()) });
            is_open = true;
            continue;
        }
        is_open &= line.starts_with([' ', '\t']) && !line.trim().is_empty();
        if let Some(last) = found.last_mut().filter(|_| is_open) {
            last.body.extend([" ", line.trim()]);
        }
    }
    if may_be_unmarked && found.is_empty() && text.trim().chars().count() <= LONGEST_UNMARKED {
        found.push(Candidate { title: None, body: text.trim().to_owned(), kind: Some("fact".to_owned()) });
    }
    found
}

/// The last object of the asked form, since prose, fences and a model's reasoning may come before it.
fn parse(reply: &str) -> Result<Vec<Candidate>> {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply);
    let starts: Vec<_> = REPLY.find_iter(answer).map(|found| found.start()).collect();
    let read = |start: &usize| Reply::deserialize(&mut serde_json::Deserializer::from_str(&answer[*start..])).ok();
    starts.iter().rev().take(TRIES).find_map(read).map(|reply| reply.facts).ok_or_else(|| {
        Error::invalid(format_args!("the extractor's reply has no list of `facts`: {}", shorten(answer.trim(), 200)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(found: &[Candidate]) -> Vec<(Option<Kind>, &str)> {
        found.iter().map(|candidate| (candidate.kind(), candidate.body.as_str())).collect()
    }

    #[test]
    fn labelled_lines_are_facts_however_the_text_was_saved() {
        let text = "Decision: use PNG,\n  for its alpha\nWe chatted.\n  aside\n\n- **RULE:** no JPEG\nRules are dull";
        let expected = [(Some(Kind::Decision), "use PNG, for its alpha"), (Some(Kind::Rule), "no JPEG")];
        assert_eq!(plain(&literal(text, true)), expected);
        assert_eq!(plain(&literal(&format!("\u{feff}{}", text.replace('\n', "\r\n")), true)), expected);
        assert_eq!(plain(&literal(&text.replace('\n', "\r"), true)), expected);
        assert_eq!(plain(&literal(" Tides are in metres\n", true)), [(Some(Kind::Project), "Tides are in metres")]);
        assert_eq!(literal(&"compiling…\n".repeat(200), true), []);
    }

    #[test]
    fn of_a_prompt_only_labelled_lines_are_facts() {
        let (source, kind, credential) = ("codex".into(), "prompt".into(), "hook".into());
        let origin = Origin { source, kind, credential, scope: crate::memory::Scope::user() };
        let found = |text| Extractors::default().extract(Extraction::Literal, &origin, text, 5, &false.into()).unwrap();
        assert_eq!(found("please fix the failing test"), []);
        assert_eq!(plain(&found("fix it\nRule: no JPEG")), [(Some(Kind::Rule), "no JPEG")]);
    }

    #[test]
    fn a_reply_is_read_past_reasoning_and_fences() {
        let draft = r#"{"facts": [{"body": "draft"}]}</think>"#;
        let reply = format!("{draft}Here:\n```json\n{{ \"facts\": [{{\"body\": \"a\", \"kind\": \"odd\"}}] }}\n```");
        assert_eq!(plain(&parse(&reply).unwrap()), [(None, "a")]);
        for useless in [draft, INSTRUCTIONS, r#"{"facts": [{"body": "cut"#, ""] {
            assert!(parse(useless).is_err(), "{useless}");
        }
    }
}
