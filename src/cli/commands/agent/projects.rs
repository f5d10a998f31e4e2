//! `zyra agent list` and `zyra agent open`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::sessions;
use crate::agent::project::FILE_NAME;
use crate::agent::session;
use crate::cli::agents::{self, Loaded, registry};
use crate::cli::ui::Line;
use crate::cli::{Context, Error, Result, editor};
use crate::terminal::editor::Chosen;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra agent list\n  zyra agent list --prune")]
pub(super) struct List {
    /// Forget the projects whose agents.yaml is gone
    #[arg(long)]
    prune: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra agent open\n  zyra agent open reports --editor code")]
pub(super) struct Open {
    /// The project's folder or name [default: the nearest folder with an agents.yaml]
    #[arg(value_name = "PROJECT", conflicts_with = "project")]
    name: Option<PathBuf>,
    #[command(flatten)]
    project: agents::Flag,
    /// The editor's command [default: VISUAL, else EDITOR]
    #[arg(long, value_name = "COMMAND")]
    editor: Option<String>,
}

/// These show a folder; others get the project's file.
const FOLDER_EDITORS: [&str; 8] = ["code", "code-insiders", "codium", "cursor", "zed", "subl", "idea", "pycharm"];

pub(super) fn list(args: &List, context: &Context) -> Result {
    let mut rows = Vec::new();
    for root in registry::read(context)? {
        if args.prune && !root.join(FILE_NAME).exists() {
            registry::remove(&root, context)?;
            context.ui.notice(format_args!("Forgot {}.", root.display()));
        } else {
            rows.push(describe(&root, context));
        }
    }
    if args.json {
        return context.ui.json(&json!({ "projects": rows }));
    } else if rows.is_empty() {
        context.ui.notice("There are no projects yet. `zyra agent init` makes one.");
        return Ok(());
    }
    let cells = |row: &Value| {
        let agents: Vec<_> = row["agents"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let text = |key: &str| Line::word(row[key].as_str().unwrap_or_default());
        vec![text("name"), text("state"), Line::word(agents.join(", ")), Line::plain(&row["sessions"]), text("path")]
    };
    context.ui.table(&["NAME", "STATE", "AGENTS", "SESSIONS", "FOLDER"], rows.iter().map(cells))
}

fn describe(root: &Path, context: &Context) -> Value {
    let loaded = Loaded::valid(root, context).ok();
    let state = match &loaded {
        _ if !root.join(FILE_NAME).exists() => "missing",
        None => "invalid",
        Some(loaded) if !loaded.is_trusted() => "untrusted",
        Some(_) => "ready",
    };
    let agents: Vec<_> = loaded.iter().flat_map(|it| &it.project.agents).map(|agent| &agent.name).collect();
    let sessions = session::ids(&sessions::folder(&context.at(root))).map_or(0, |ids| ids.len());
    json!({
        "name": registry::name(root), "path": root.to_string_lossy(), "state": state, "agents": agents,
        "sessions": sessions,
    })
}

pub(super) fn open(args: Open, context: &Context) -> Result {
    let root = agents::Flag { project: args.name.or(args.project.project) }.require(context)?;
    let chosen = args
        .editor
        .map(|value| Chosen { command: value, source: "--editor".to_owned() })
        .or_else(|| editor::chosen(context));
    let program = chosen.as_ref().and_then(|it| Path::new(it.command.split_whitespace().next()?).file_stem()?.to_str());
    let path = if program.is_some_and(|name| FOLDER_EDITORS.contains(&name)) { root } else { root.join(FILE_NAME) };
    crate::terminal::editor::open(chosen, &path, &context.ui)?
        .then_some(())
        .ok_or_else(|| Error::failed("the editor ended with an error"))
}
