//! `attach` and `detach`.

use crate::cli::commands::memory::show::Output;
use crate::cli::{Context, Error, Result, http, memory_setup};
use crate::clients::{self, Client, TOKEN_VARIABLE};

#[derive(Debug, clap::Args)]
pub(in crate::cli::commands::memory) struct Which {
    /// The agents, with commas between them
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, required = true)]
    clients: Vec<Client>,
    /// Check the files and say which would change, and change none
    #[arg(long)]
    dry_run: bool,
}

#[derive(Debug, clap::Args)]
pub(in crate::cli::commands::memory) struct Args {
    #[command(flatten)]
    which: Which,
    /// Use this `zyra memory serve`, with the token in ZYRA_AGENT_TOKEN [default: each agent starts `zyra mcp serve`]
    #[arg(long, value_name = "URL")]
    url: Option<String>,
}

pub(super) fn attach(args: &Args, context: &Context, out: &Output<'_>) -> Result {
    let url = args.url.as_deref().map(http::secure_url).transpose().map_err(Error::usage)?;
    let url = url.map(|url| http::below(&url, "mcp").to_string());
    let places = super::places(context)?;
    let edits =
        args.which.clients.iter().map(|client| clients::attach::attach(*client, url.as_deref(), &places)).collect();
    if super::apply(edits, args.which.dry_run, &places, out)? {
        out.ui.notice("Restart the agent to load the tools. `zyra memory skills install` teaches it to use them.");
    }
    if url.is_some() {
        out.ui.notice(format_args!("Start the agent with a writer's or a reader's token in {TOKEN_VARIABLE}."));
    } else if !memory_setup::offers_mcp(context)? {
        out.ui.warn("MCP is switched off for memory, so the agents get only the planner and the graph");
    }
    Ok(())
}

pub(super) fn detach(which: &Which, context: &Context, out: &Output<'_>) -> Result {
    let places = super::places(context)?;
    let edits = which.clients.iter().map(|client| clients::attach::detach(*client, &places)).collect();
    super::apply(edits, which.dry_run, &places, out).map(drop)
}
