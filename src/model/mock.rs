//! A provider with no model behind it. Its answers are a promise to scripts: they never change.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Error, ErrorKind, Event, Message, OnEvent, Provider, Reply, Request, Role, ToolCall, Usage};
use crate::text::without_bom;

const EMBEDDING_SIZE: usize = 64;

/// Answers from a fixed table of keywords, or replays a script.
#[derive(Debug, Default)]
pub struct Mock {
    script: Vec<Turn>,
    calls: AtomicUsize,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Turn {
    text: Option<String>,
    tool_calls: Option<Vec<ScriptedCall>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptedCall {
    id: Option<String>,
    name: String,
    arguments: Option<Value>,
}

/// A row of the table. It applies when the request holds a word from each list in `when`.
#[derive(Deserialize)]
struct Rule {
    when: Vec<Vec<String>>,
    reply: Vec<String>,
}

static TABLE: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../prompts/mock.json")).expect("the bundled table is valid")
});

impl Mock {
    /// A mock that picks its answer by keywords in the last [`Role::User`] message.
    pub fn new() -> Self {
        Self::default()
    }

    /// A mock that replays JSONL, a line for each call, and then repeats the last line.
    ///
    /// A line is `{"text": "…", "tool_calls": [{"name": "…", "arguments": {…}}]}`, with both keys optional.
    pub fn from_script(jsonl: &str) -> Result<Self, Error> {
        let invalid = |cause: String| {
            Error::new(ErrorKind::Settings, cause)
                .with_hint(r#"write one object a line: {"text": "…", "tool_calls": [{"name": "…", "arguments": {}}]}"#)
        };
        let script = (without_bom(jsonl).lines().zip(1..))
            .filter(|(line, _)| !line.trim().is_empty())
            .map(|(line, number)| {
                serde_json::from_str(line).map_err(|error| {
                    let reason = error.to_string().replace(" at line 1 column", " at column");
                    invalid(format!("line {number} of the mock script is invalid: {reason}"))
                })
            })
            .collect::<Result<Vec<Turn>, Error>>()?;
        if script.is_empty() {
            return Err(invalid("the mock script is empty".into()));
        }
        Ok(Self { script, calls: AtomicUsize::new(0) })
    }

    fn next_message(&self, request: &Request) -> Message {
        let number = self.calls.fetch_add(1, Ordering::Relaxed);
        let Some(turn) = self.script.get(number).or(self.script.last()) else {
            return Message::assistant(look_up(request), Vec::new());
        };
        let calls = turn.tool_calls.iter().flatten().enumerate().map(|(index, call)| {
            // The conversation's length keeps ids apart in a session that another process resumes.
            let id = call.id.clone().unwrap_or_else(|| format!("mock_{}_{number}_{index}", request.messages().len()));
            ToolCall::new(id, &call.name, call.arguments.clone().unwrap_or(Value::Object(Map::new())))
        });
        Message::assistant(turn.text.clone().unwrap_or_default(), calls.collect())
    }
}

fn look_up(request: &Request) -> String {
    let said = request.messages().iter().rfind(|message| message.role() == Role::User);
    let said = said.map_or("", Message::text).to_lowercase();
    let applies = |rule: &&Rule| rule.when.iter().all(|words| words.iter().any(|word| said.contains(word)));
    TABLE.iter().find(applies).map(|rule| rule.reply.join("\n")).unwrap_or_default()
}

fn word_count(text: &str) -> u64 {
    text.split_whitespace().count() as u64
}

/// Hashes words into a unit vector, so that texts which share words lie close together.
fn embedding(text: &str) -> Vec<f32> {
    let mut vector = vec![0.0_f32; EMBEDDING_SIZE];
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        // The standard hasher may change between Rust releases.
        let hash = word.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        vector[hash as usize % EMBEDDING_SIZE] += 1.0;
    }
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(1.0);
    vector.iter().map(|x| x / length).collect()
}

impl Provider for Mock {
    fn name(&self) -> &str {
        "mock"
    }

    fn model(&self) -> Option<String> {
        None
    }

    fn complete(&self, request: &Request, cancel: &AtomicBool, on_event: &mut OnEvent<'_>) -> Result<Reply, Error> {
        if cancel.load(Ordering::Relaxed) {
            return Err(Error::cancelled());
        }
        let message = self.next_message(request);
        if !message.text().is_empty() {
            on_event(Event::Text(message.text().to_owned()));
        }
        // A word stands for a token, so that budgets and compaction can be tried without a model.
        let read = word_count(request.system()) + request.messages().iter().map(|m| word_count(m.text())).sum::<u64>();
        let usage = Usage::new(read, word_count(message.text()));
        Ok(Reply::from_message(message).with_usage(usage))
    }

    fn embed(&self, texts: &[String], _cancel: &AtomicBool) -> Result<Vec<Vec<f32>>, Error> {
        Ok(texts.iter().map(|text| embedding(text)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(mock: &Mock, request: &Request) -> Reply {
        mock.complete(request, &AtomicBool::new(false), &mut |_| {}).unwrap()
    }

    fn commands(said: &str) -> Vec<String> {
        let reply = ask(&Mock::new(), &Request::new(vec![Message::user(said)]));
        let lines = reply.text().lines().filter(|line| line.starts_with("zyra"));
        lines.map(|line| line.split_whitespace().skip(1).take(2).collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn keywords_choose_the_answer_in_any_letter_case() {
        assert_eq!(commands("Subset HRRR"), ["acquire http", "process convert-format", "visualize heatmap"]);
        assert_eq!(commands("CONVERT"), ["process convert-format"]);
        assert_eq!(commands("subset then plot"), ["--help #"]);
    }

    #[test]
    fn grounding_and_notes_do_not_count_as_keywords() {
        let request = Request::new(vec![Message::user("hello"), Message::note("convert")]).with_system("subset hrrr");
        assert!(ask(&Mock::new(), &request).text().contains("zyra --help"));
    }

    #[test]
    fn a_script_is_replayed_and_its_last_line_repeats() {
        let script = "\u{feff}{\"tool_calls\": [{\"name\": \"bash\"}]}\r\n\r\n{\"text\": \"done\"}\r\n";
        let mock = Mock::from_script(script).unwrap();
        let first = ask(&mock, &Request::default());
        assert_eq!(first.tool_calls()[0].name(), "bash");
        assert_eq!(ask(&mock, &Request::default()).text(), "done");
        assert_eq!(ask(&mock, &Request::default()).text(), "done");
    }

    #[test]
    fn a_broken_script_names_its_line() {
        let error = Mock::from_script("{}\n\n{\"txet\": 1}").unwrap_err();
        assert!(error.to_string().starts_with("line 3 of the mock script is invalid: unknown field `txet`"), "{error}");
        assert_eq!(Mock::from_script("\n").unwrap_err().to_string(), "the mock script is empty");
    }

    #[test]
    fn texts_that_share_words_embed_closer() {
        let similarity = |a, b| embedding(a).iter().zip(embedding(b)).map(|(x, y)| x * y).sum::<f32>();
        assert!(similarity("sea ice extent", "Sea ice") > similarity("sea ice extent", "wind speed"));
    }
}
