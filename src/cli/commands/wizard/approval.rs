//! The flags of the commands that put ready-made steps to the wizard's gate.

use crate::repl;

#[derive(Debug, clap::Args)]
pub(super) struct Approval {
    /// Show the commands and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the plan as one JSON object; implies --dry-run
    #[arg(long)]
    json: bool,
    /// Run without asking, unless the plan is doubtful or destructive
    #[arg(short, long)]
    yes: bool,
    /// Let -y also run steps that are destructive, unverified or start other programs
    #[arg(long)]
    allow_destructive: bool,
}

impl From<Approval> for repl::Args {
    fn from(Approval { dry_run, json, yes, allow_destructive }: Approval) -> Self {
        Self { dry_run, json, yes, allow_destructive, ..Self::default() }
    }
}
