//! `hooks install`, `status` and `remove`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;

use super::hook_run;
use crate::cli::commands::memory::person;
use crate::cli::commands::memory::show::Output;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Result, memory};
use crate::clients::Client;
use crate::clients::hooks::{self, Installed, installed};

#[derive(Debug, clap::Subcommand)]
pub(in crate::cli::commands::memory) enum Command {
    /// Add the memory's hooks to other coding agents' settings in a repository
    #[command(after_help = "Examples:\n  zyra memory hooks install --clients codex,copilot --repo ~/waves")]
    Install {
        /// The agents, with commas between them
        #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, required = true)]
        clients: Vec<Client>,
        #[command(flatten)]
        place: Place,
        /// The repository's scope [default: from its git origin]
        #[arg(long, value_name = "SCOPE")]
        scope: Option<String>,
        /// Also hand each prompt to memory as an event, which is kept only if the policy admits it
        #[arg(long)]
        gather: bool,
        /// Check the files and say which would change, and change none
        #[arg(long)]
        dry_run: bool,
    },
    /// Show which of the memory's hooks a repository has
    #[command(after_help = "Examples:\n  zyra memory hooks status")]
    Status(Place),
    /// Take the memory's hooks out of a repository, and leave all others
    #[command(alias = "rm", after_help = "Examples:\n  zyra memory hooks remove")]
    Remove {
        /// The agents, with commas between them [default: all]
        #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
        clients: Vec<Client>,
        #[command(flatten)]
        place: Place,
        /// Check the files and say which would change, and change none
        #[arg(long)]
        dry_run: bool,
    },
    /// What an installed memory hook runs. It always succeeds
    #[command(hide = true, after_help = "Examples:\n  zyra memory hooks run start --client codex --scope user:local")]
    Run(hook_run::Args),
}

#[derive(Debug, clap::Args)]
pub(in crate::cli::commands::memory) struct Place {
    /// A folder of the git repository [default: the working folder]
    #[arg(long, value_name = "FOLDER")]
    repo: Option<PathBuf>,
}

pub(super) fn run(command: Command, context: &Context, out: &Output<'_>) -> Result {
    let distinct = |clients: Vec<Client>| clients.into_iter().map(Client::for_hooks).collect::<BTreeSet<_>>();
    match command {
        Command::Run(args) => hook_run::run(args, context),
        Command::Status(place) => status(&installed(&super::checkout(place.repo.as_deref(), context)?)?, out),
        Command::Remove { clients, place, dry_run } => {
            let checkout = super::checkout(place.repo.as_deref(), context)?;
            let clients = distinct(if clients.is_empty() { Client::all().collect() } else { clients });
            let edits: Vec<_> = clients.into_iter().filter_map(|client| hooks::remove(client, &checkout)).collect();
            if edits.is_empty() && !out.json {
                return status(&[], out);
            }
            super::apply(edits.into_iter().collect(), dry_run, &super::places(context)?, out).map(drop)
        }
        Command::Install { .. } if cfg!(not(unix)) => Err(Error::usage("hooks need a POSIX shell, so macOS or Linux")),
        Command::Install { clients, place, scope, gather, dry_run } => {
            let checkout = super::checkout(place.repo.as_deref(), context)?;
            let (memory, clients) = (memory::open(context)?, distinct(clients));
            let scope = match scope.filter(|scope| !scope.trim().eq_ignore_ascii_case("repository")) {
                Some(name) => memory.scope(&name)?,
                None => memory::repository(&checkout).ok_or_else(|| {
                    Error::usage("the repository has no git origin to name its scope")
                        .hint("give --scope repository:KEY")
                })?,
            };
            let places = super::places(context)?;
            let edits =
                clients.iter().map(|client| hooks::install(*client, &checkout, scope.as_str(), gather, &places));
            if super::apply(edits.collect(), dry_run, &places, out)? {
                memory.add_scope(&person(context, true)?, scope.as_str(), None)?;
                let trust =
                    if clients.contains(&Client::Codex) { " In Codex, approve them under /hooks first." } else { "" };
                out.ui.notice(format_args!("A new session runs them, with the scope {scope}.{trust}"));
            }
            Ok(())
        }
    }
}

fn status(installed: &[Installed], out: &Output<'_>) -> Result {
    if out.json || installed.is_empty() {
        return out.either(&json!({"hooks": installed}), "This repository has no memory hooks.");
    }
    let row = |hook: &Installed| {
        let gone = Line::styled(Tone::Danger, if hook.program_exists { "" } else { " is gone: install them again" });
        let cells = [&hook.client, hook.file, &hook.events.join(", "), &hook.scope].map(Line::plain);
        cells.into_iter().chain([Line::plain(&hook.program).join(gone)]).collect()
    };
    out.ui.table(&["CLIENT", "FILE", "EVENTS", "SCOPE", "PROGRAM"], installed.iter().map(row))
}
