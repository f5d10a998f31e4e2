//! `read_file`.

use std::fmt::Write;

use super::{Class, Tool, walk};
use crate::agent::workspace::{self, Workspace};
use crate::text::display::shorten;
use crate::text::without_bom;
use crate::tools::Failure;

const DEFAULT_LINES: usize = 2000;
const LINE_LIMIT: usize = 2000;
const SIZE_LIMIT: usize = 50_000;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    path: String,
    /// The number of the first line to show. Default: 1.
    offset: Option<usize>,
    /// How many lines. Default: 2000.
    limit: Option<usize>,
}

pub(super) fn tool(workspace: &Workspace) -> Tool<'_> {
    Tool::new("read_file", "Read a text file, with line numbers.", Class::Reads, move |it: Arguments| {
        walk::reading(&it.path.clone(), workspace, move |path, _| {
            let failure = |cause: &dyn std::fmt::Display| Failure(format!("{}: {cause}", it.path));
            let text = workspace::read(path).map_err(|error| failure(&error))?;
            let text = text.ok_or_else(|| failure(&"there is no such file"))?;
            workspace.note_seen(path, &text);
            // As a whole, since a part of a key does not look like one.
            let text = workspace.masked(path, &text);
            let (skipped, total) = (it.offset.unwrap_or(1).saturating_sub(1), text.lines().count());
            if skipped >= total {
                return Ok(format!("(the file has {total} lines)"));
            }
            let mut shown = String::new();
            for (index, line) in without_bom(&text).lines().enumerate().skip(skipped) {
                if index - skipped >= it.limit.unwrap_or(DEFAULT_LINES) || shown.len() > SIZE_LIMIT {
                    write!(shown, "[{total} lines in all; go on with offset {}]", index + 1)?;
                    break;
                }
                writeln!(shown, "{}\t{}", index + 1, shorten(line, LINE_LIMIT))?;
            }
            Ok(shown)
        })
    })
}
