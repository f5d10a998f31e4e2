//! Joining other agents to memory: their MCP settings, skills and hooks, and a client for those without MCP.

mod attach;
mod hook_run;
mod hooks;
pub(in crate::cli::commands) mod remote;
mod restricted;
mod skills;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::show::Output;
use crate::cli::ui::Line;
use crate::cli::{Context, Error, Kind, Result};
use crate::clients::edits::{self, Edit, File};
use crate::clients::{self, Places};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Attach other coding agents to the memory, by adding our MCP server to their settings
    #[command(after_help = "Examples:
  zyra memory attach --clients claude,codex --dry-run
  zyra memory attach --clients cursor --url https://memory.example.org")]
    Attach(attach::Args),
    /// Detach other coding agents from the memory, by taking our MCP server out of their settings
    #[command(after_help = "Examples:\n  zyra memory detach --clients cursor")]
    Detach(attach::Which),
    /// Install the skills that teach other coding agents to use the memory
    #[command(subcommand, after_help = "Examples:\n  zyra memory skills install")]
    Skills(skills::Command),
    /// Set up the hooks that give other coding agents a repository's memory when a session starts
    #[command(subcommand, after_help = "Examples:\n  zyra memory hooks install --clients codex,copilot")]
    Hooks(hooks::Command),
    /// Call a memory tool on a server, as an agent that has no MCP
    ///
    /// It takes a reader's or a writer's token from ZYRA_AGENT_TOKEN, and the server from ZYRA_AGENT_URL or the file
    /// that ZYRA_AGENT_CONFIG names. It prints JSON, and can approve nothing.
    #[command(after_help = "Examples:
  zyra memory agent search '{\"query\": \"colormap\"}'
  zyra memory agent capture --input decision.json
  zyra memory agent capture --schema")]
    Agent(restricted::Args),
}

pub(super) fn run(command: Command, context: &Context, out: &Output<'_>) -> Result {
    match command {
        Command::Attach(args) => attach::attach(&args, context, out),
        Command::Detach(which) => attach::detach(&which, context, out),
        Command::Skills(command) => skills::run(command, context, out),
        Command::Hooks(command) => hooks::run(command, context, out),
        Command::Agent(args) => restricted::run(args, context, out),
    }
}

pub(in crate::cli::commands) fn places(context: &Context) -> Result<Places> {
    // As the client would see it, so never from a `.env`.
    let chosen = |name| Some((name, context.cwd.join(std::env::var_os(name).filter(|value| !value.is_empty())?)));
    Ok(Places {
        home: context.home.clone(),
        settings: directories::BaseDirs::new().map_or(context.home.join(".config"), |it| it.config_dir().into()),
        state: context.state.clone(),
        program: context.own_program()?,
        chosen: clients::FOLDER_VARIABLES.into_iter().filter_map(chosen).collect(),
    })
}

/// Makes the edits, or only checks them, and reports them. True if a file was changed.
fn apply(edits: clients::Result<Vec<Edit>>, dry_run: bool, places: &Places, out: &Output<'_>) -> Result<bool> {
    let applied = edits::apply(edits, dry_run, places)?;
    if out.json {
        let lossy = |path: &Path| path.to_string_lossy().into_owned();
        let row = |file: &File| json!({"path": lossy(&file.path), "change": file.change, "backup": file.backup.as_deref().map(lossy)});
        out.ui.json(&json!({"dry_run": dry_run, "files": applied.files.iter().map(row).collect::<Vec<_>>()}))?;
    } else {
        let verb = |file: &File| format!("{}{}", if dry_run { "would be " } else { "" }, file.change);
        out.ui.table(
            &[],
            applied.files.iter().map(|file| vec![Line::plain(verb(file)), Line::plain(file.path.display())]),
        )?;
        if applied.files.iter().any(|file| file.backup.is_some()) {
            out.ui.notice(format_args!("The files as they were are in {}.", applied.backups.display()));
        }
    }
    Ok(applied.has_changed)
}

impl From<clients::Error> for Error {
    fn from(error: clients::Error) -> Self {
        let kind = if error.is_in_settings { Kind::Usage } else { Kind::Failed };
        Self { kind, message: error.message, hint: error.hint }
    }
}

/// The top of the git checkout that holds `folder`, or the working folder.
pub(in crate::cli::commands) fn checkout(folder: Option<&Path>, context: &Context) -> Result<PathBuf> {
    let folder = folder.map_or_else(|| context.cwd.clone(), |folder| context.cwd.join(folder));
    let folder = folder.canonicalize().map_err(|error| Error::file("open", &folder, error))?;
    let root = crate::sys::git::top(&folder).map(Path::to_owned);
    root.ok_or_else(|| {
        Error::usage(format_args!("{} is not in a git repository", folder.display())).hint("name one with --repo")
    })
}
