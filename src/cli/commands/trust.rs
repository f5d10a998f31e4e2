//! `zyra trust`.

use serde_json::json;

use crate::cli::{Context, Result};

/// Trust this folder's own settings as they are now
///
/// A folder's .env, agents.yaml and the settings, MCP servers, overlays and recipes in .zyra/ can start programs, loosen rules
/// and choose where your keys are sent. They count only once you have read and trusted them, and again only after
/// each change.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra trust --status\n  zyra trust\n  zyra trust --revoke")]
pub(crate) struct Args {
    /// Show which files are trusted, and change nothing
    #[arg(long, conflicts_with = "revoke")]
    status: bool,
    /// Take the trust back
    #[arg(long)]
    revoke: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let project = context.project();
    let mut files = project.files()?;
    for file in files.iter_mut().filter(|_| !args.status) {
        if args.revoke { project.revoke(file) } else { project.trust(file) }?;
        file.trusted = !args.revoke;
    }
    if args.json {
        let files = files.iter().map(|file| json!({ "path": file.path.to_string_lossy(), "trusted": file.trusted }));
        return context.ui.json(&json!({ "files": files.collect::<Vec<_>>() }));
    }
    if files.is_empty() {
        context.ui.notice("This folder has no settings that need trust.");
    }
    for file in files {
        let path = file.path.strip_prefix(&context.cwd).unwrap_or(&file.path);
        context.ui.print(format_args!(
            "{:<9}  {}",
            if file.trusted { "trusted" } else { "untrusted" },
            path.display()
        ))?;
    }
    Ok(())
}
