//! `grep`.

use std::io;

use grep_regex::RegexMatcherBuilder;
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};

use super::{Class, Tool, walk};
use crate::agent::Workspace;
use crate::text::display::shorten;

const ROW_LIMIT: usize = 300;
const LINE_LIMIT: usize = 300;
const CONTEXT_LIMIT: usize = 20;
const HEAP_LIMIT: usize = 64 << 20;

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
}

pub(super) fn tool(workspace: &Workspace) -> Tool<'_> {
    let description = "Search the text of files. Binary files and those that git ignores are left out.";
    Tool::new("grep", description, Class::Reads, move |it: Arguments| {
        let mut matcher = RegexMatcherBuilder::new();
        let matcher =
            matcher.multi_line(true).crlf(true).line_terminator(None).case_insensitive(it.ignore_case.unwrap_or(false));
        let matcher = matcher.build(&it.pattern)?;
        walk::reading(it.path.as_deref().unwrap_or("."), workspace, move |root, cancel| {
            let context = it.context.unwrap_or(0).min(CONTEXT_LIMIT);
            let mut searcher = SearcherBuilder::new()
                .binary_detection(BinaryDetection::quit(0))
                .heap_limit(Some(HEAP_LIMIT))
                .before_context(context)
                .after_context(context)
                .build();
            let mut rows = Vec::new();
            for (path, name) in walk::files(root, it.glob.as_deref(), workspace, cancel)? {
                if let Err(error) = searcher.search_path(&matcher, path, Rows { name: &name, rows: &mut rows }) {
                    rows.push(format!("[{name} could not be searched: {error}]"));
                }
                if rows.len() >= ROW_LIMIT {
                    rows.push(format!("[stopped after {ROW_LIMIT} lines; narrow the search]"));
                    break;
                }
            }
            Ok(if rows.is_empty() { "no line matches".to_owned() } else { rows.join("\n") })
        })
    })
}

impl Rows<'_> {
    fn add(&mut self, mark: char, number: Option<u64>, line: &[u8]) -> bool {
        let line = String::from_utf8_lossy(line.trim_ascii_end());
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
