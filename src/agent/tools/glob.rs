//! `glob`.

use std::cmp::Reverse;

use super::{Class, Tool, walk};
use crate::agent::workspace::{ASSETS, Workspace};

const LIMIT: usize = 200;
/// Among how many matches the latest are looked for.
const SORT_LIMIT: usize = 100_000;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    /// Such as src/**/*.{c,h}. One without a slash matches names at any depth.
    pattern: String,
    /// The folder to look in. Default: the workspace.
    path: Option<String>,
}

pub(super) fn tool(workspace: &Workspace) -> Tool<'_> {
    let description = "List files by a pattern, the latest changed first. Files that git ignores are left out.";
    Tool::new("glob", description, Class::Reads, move |Arguments { pattern, path }| {
        // The prompt names the assets by a path that they do not have on the host.
        let (pattern, path) = match pattern.strip_prefix(ASSETS).zip(workspace.assets.as_ref()) {
            Some((rest, _)) if rest.starts_with('/') => (format!(".{rest}"), Some(ASSETS.to_owned())),
            _ => (pattern, path),
        };
        walk::listing(path.as_deref().unwrap_or("."), workspace, move |root, cancel| {
            let mut found: Vec<_> = walk::files(root, Some(&pattern), workspace, cancel)?.take(SORT_LIMIT).collect();
            let is_partial = found.len() == SORT_LIMIT;
            found.sort_by_cached_key(|(path, _)| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
            let more = (found.len() > LIMIT).then(|| {
                let total = format!("{}{}", if is_partial { "at least " } else { "" }, found.len());
                format!("[{total} files match, and the limit is {LIMIT}; narrow the pattern]")
            });
            let names: Vec<_> = found.into_iter().take(LIMIT).map(|(_, name)| name).chain(more).collect();
            Ok(if names.is_empty() { "no file matches".to_owned() } else { names.join("\n") })
        })
    })
}
