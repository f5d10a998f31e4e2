//! `zyra mcp`.

mod serve;

use crate::cli::{Context, Result};

/// Work with the Model Context Protocol, by which agents use tools
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra mcp serve")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Serve(serve::Args),
}

pub(super) fn run(args: Args, context: &Context) -> Result {
    match args.command {
        Command::Serve(args) => serve::run(&args, context),
    }
}
