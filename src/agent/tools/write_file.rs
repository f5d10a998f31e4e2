//! `write_file`.

use super::{Class, Tool, change};
use crate::agent::Workspace;
use crate::text::BOM;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    path: String,
    content: String,
}

pub(super) fn tool(workspace: &Workspace) -> Tool<'_> {
    let description = "Create a file, with its folders, or replace all of one. To change a part, use edit_file.";
    Tool::new("write_file", description, Class::Changes, |Arguments { path, content }| {
        change::act(&path, workspace, |before| {
            let before = before.unwrap_or_default();
            let mut after = if change::is_crlf(before) { change::with_crlf(&content) } else { content };
            if before.starts_with(BOM) && !after.starts_with(BOM) {
                after.insert_str(0, BOM);
            }
            Ok(after)
        })
    })
}
