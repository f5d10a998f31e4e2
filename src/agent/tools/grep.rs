//! `grep`.

use std::io;
use std::path::Path;

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};

use super::{Class, Tool, walk};
use crate::agent::workspace::{self, Workspace};
use crate::text::display::{head, shorten};
use crate::text::redact::Secrets;

const ROW_LIMIT: usize = 300;
const LINE_LIMIT: usize = 300;
const CONTEXT_LIMIT: usize = 20;
const HEAP_LIMIT: usize = 64 << 20;
const PATTERN_LIMIT: usize = 16 << 10;
/// Of the automaton that a pattern becomes.
const REGEX_LIMIT: usize = 10 << 20;
const SKIPPED_NAMES: usize = 10;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    /// A regular expression.
    pattern: String,
    /// A file or folder. Default: the workspace.
    path: Option<String>,
    /// Search only the files that match, such as *.py.
    glob: Option<String>,
    /// Lines to show around each match.
    context: Option<usize>,
    ignore_case: Option<bool>,
}

struct Rows<'a> {
    name: &'a str,
    rows: &'a mut Vec<String>,
    /// For a file that could not be masked as a whole.
    secrets: Option<&'a Secrets>,
}

pub(super) fn tool(workspace: &Workspace) -> Tool<'_> {
    let description = "Search the text of files. Binary files and those that git ignores are left out.";
    Tool::new("grep", description, Class::Reads, move |it: Arguments| {
        super::check_length("pattern", &it.pattern, PATTERN_LIMIT)?;
        let mut matcher = RegexMatcherBuilder::new();
        matcher.size_limit(REGEX_LIMIT).dfa_size_limit(REGEX_LIMIT);
        let matcher =
            matcher.multi_line(true).crlf(true).line_terminator(None).case_insensitive(it.ignore_case.unwrap_or(false));
        let matcher = matcher.build(&it.pattern)?;
        walk::reading(&it.path.clone().unwrap_or_else(|| ".".to_owned()), workspace, move |root, cancel| {
            let context = it.context.unwrap_or(0).min(CONTEXT_LIMIT);
            let mut searcher = SearcherBuilder::new()
                .binary_detection(BinaryDetection::quit(0))
                .heap_limit(Some(HEAP_LIMIT))
                .before_context(context)
                .after_context(context)
                .build();
            let (mut rows, mut skipped) = (Vec::new(), Vec::new());
            let is_agreed = workspace
                .locate(it.path.as_deref().unwrap_or("."))
                .is_ok_and(|place| workspace.secrecy(&place).is_some());
            for (path, name) in walk::files(root, it.glob.as_deref(), workspace, cancel)? {
                let sink = Rows { name: &name, rows: &mut rows, secrets: None };
                if !is_agreed && workspace.holds_secrets(&path) {
                    skipped.push(name);
                } else if let Err(error) = search(&mut searcher, &matcher, &path, workspace, sink) {
                    rows.push(format!("[{name} could not be searched: {error}]"));
                }
                if rows.len() >= ROW_LIMIT {
                    rows.push(format!("[stopped after {ROW_LIMIT} lines; narrow the search]"));
                    break;
                }
            }
            if rows.is_empty() {
                rows.push("no line matches".to_owned());
            }
            if !skipped.is_empty() {
                let more = if skipped.len() > SKIPPED_NAMES { ", …" } else { "" };
                let names = skipped[..skipped.len().min(SKIPPED_NAMES)].join(", ");
                rows.push(format!("[not searched, since they may hold secrets: {names}{more}]"));
            }
            Ok(rows.join("\n"))
        })
    })
}

/// Searches the file as the model may see it, so that no pattern can spell a secret out by trial.
fn search<'a>(
    searcher: &mut Searcher,
    matcher: &RegexMatcher,
    path: &Path,
    workspace: &'a Workspace,
    sink: Rows<'a>,
) -> io::Result<()> {
    let mut has_match = false;
    let note_match = |_, _: &[u8]| {
        has_match = true;
        Ok(false)
    };
    searcher.search_path(matcher, path, grep_searcher::sinks::Bytes(note_match))?;
    if !has_match {
        return Ok(());
    }
    match workspace::read(path) {
        Ok(Some(text)) => searcher.search_slice(matcher, workspace.masked(path, &text).as_bytes(), sink),
        _ => searcher.search_path(matcher, path, Rows { secrets: Some(&workspace.secrets), ..sink }),
    }
}

impl Rows<'_> {
    fn add(&mut self, mark: char, number: Option<u64>, line: &[u8]) -> bool {
        let line = String::from_utf8_lossy(line.trim_ascii_end());
        let line = self.secrets.map(|secrets| secrets.mask(head(&line, PATTERN_LIMIT)).into()).unwrap_or(line);
        self.rows.push(format!("{}{mark}{}{mark}{}", self.name, number.unwrap_or(0), shorten(&line, LINE_LIMIT)));
        self.rows.len() < ROW_LIMIT
    }
}

impl Sink for Rows<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch<'_>) -> io::Result<bool> {
        Ok(self.add(':', found.line_number(), found.bytes()))
    }

    fn context(&mut self, _: &Searcher, near: &SinkContext<'_>) -> io::Result<bool> {
        Ok(self.add('-', near.line_number(), near.bytes()))
    }
}
