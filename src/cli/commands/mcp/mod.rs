//! `zyra mcp`.

mod manage;
pub(super) mod registry;
mod serve;

use crate::cli::{Context, Result};

/// Work with the Model Context Protocol, by which agents use tools
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra mcp add time -- uvx mcp-server-time\n  zyra mcp list\n  zyra mcp serve")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Add(manage::Add),
    #[command(alias = "ls")]
    List(manage::List),
    Get(manage::Get),
    #[command(alias = "rm")]
    Remove(manage::Remove),
    Serve(serve::Args),
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    match args.command {
        Command::Add(args) => manage::add(args, context),
        Command::List(args) => manage::list(&args, context),
        Command::Get(args) => manage::get(&args, context),
        Command::Remove(args) => manage::remove(&args, context),
        Command::Serve(args) => serve::run(&args, context),
    }
}
