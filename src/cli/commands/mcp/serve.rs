//! `zyra mcp serve`.

use std::io::IsTerminal;

use crate::cli::provider::{self, Choice};
use crate::cli::{Context, Error, Result, catalog, memory, memory_setup};
use crate::memory::{Actor, Role};
use crate::plan::Workspace;
use crate::tools::plan::Planning;
use crate::{mcp, tools};

/// Start an MCP server on stdio that offers the planner, the code graph and memory to another agent
///
/// Its tools run no command and approve nothing.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra mcp serve\n  zyra mcp serve --tool git --tool cargo --read-only")]
pub(super) struct Args {
    #[command(flatten)]
    selection: catalog::Selection,
    #[command(flatten)]
    model: provider::Flags,
    /// Leave out the tools that write to memory
    #[arg(long)]
    read_only: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let memory = memory::open(context)?;
    let mut offered = tools::plan::tools(Planning {
        catalog: catalog::load(&args.selection, context)?.into(),
        workspace: Workspace::new(&context.cwd).with_home(&context.home),
        provider: Choice::unasked(&args.model, context)?.connect(context)?.map(Into::into),
        memory: memory.clone(),
        undo: crate::cli::commands::undo::store(context),
        spelling: context.ui.spelling(),
    });
    offered.extend(tools::graph::tools(&context.cwd));
    if memory_setup::offers_mcp(context)? {
        offered.extend(tools::memory::tools(&memory));
    }
    if std::io::stdin().is_terminal() {
        context.ui.notice("Waiting for an MCP client on stdin. An agent starts this command itself; Ctrl-C ends it.");
    }
    let actor = Actor::new("mcp client", if args.read_only { Role::Reader } else { Role::Writer });
    let ui = context.ui.clone();
    mcp::Server::new(offered)
        .serve_stdio(actor, move |warning| ui.warn(warning))
        .map_err(|error| Error::failed(format_args!("MCP failed: {error}")))
}
