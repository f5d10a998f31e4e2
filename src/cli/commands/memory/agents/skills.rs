//! `skills install`.

use std::path::PathBuf;

use crate::cli::commands::memory::show::Output;
use crate::cli::{Context, Result};
use crate::clients::{Client, skills};

#[derive(Debug, clap::Subcommand)]
pub(in crate::cli::commands::memory) enum Command {
    /// Write or update the memory skills where other coding agents look for them
    #[command(after_help = "Examples:
  zyra memory skills install
  zyra memory skills install --clients claude,copilot --repo .
  zyra memory skills install --target ~/.gemini/skills")]
    Install {
        /// The agents, with commas between them [default: those that you have used here, else codex]
        #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
        clients: Vec<Client>,
        /// Install them in this git repository, for everyone who works on it
        #[arg(long, value_name = "FOLDER")]
        repo: Option<PathBuf>,
        /// Install them in this folder of skills instead
        #[arg(long, value_name = "FOLDER", conflicts_with_all = ["clients", "repo"])]
        target: Option<PathBuf>,
        /// Check the files and say which would change, and change none
        #[arg(long)]
        dry_run: bool,
    },
}

pub(super) fn run(command: Command, context: &Context, out: &Output<'_>) -> Result {
    let Command::Install { clients, repo, target, dry_run } = command;
    let checkout = repo.map(|folder| super::checkout(Some(&folder), context)).transpose()?;
    let (checkout, places) = (checkout.as_deref(), super::places(context)?);
    let folders =
        target.map_or_else(|| skills::folders(clients, checkout, &places), |folder| vec![context.cwd.join(folder)]);
    if super::apply(skills::install(&folders, checkout, &places), dry_run, &places, out)? {
        out.ui.notice("A new session of the agent loads them.");
    }
    Ok(())
}
