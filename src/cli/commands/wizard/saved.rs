//! `zyra recipe run`: a saved recipe at the wizard's gate.

use super::approval::Approval;
use super::{Args, console_with, report_failure};
use crate::cli::{Context, Result, catalog};
use crate::session::{Event, Records};
use crate::syntax::Word;

#[derive(Debug, clap::Args)]
pub(crate) struct RunArgs {
    /// The recipe
    name: String,
    /// The files to read in place of its own
    files: Vec<String>,
    #[command(flatten)]
    approval: Approval,
}

pub(in crate::cli) fn run(args: RunArgs, context: &Context) -> Result {
    let RunArgs { name, files, approval } = args;
    let args = Args { wizard: approval.into(), ..Args::default() };
    let offer = || {
        let saved = Records::new(&context.state).shelf().load(&name)?;
        // Its steps may be those of any program.
        let catalog = catalog::load(&catalog::Selection { is_open: true, ..Default::default() }, context)?;
        let mut console = console_with(Some(catalog), &args, context)?;
        let draft = console.session_mut().rerun(&saved, &files.iter().map(Word::literal).collect::<Vec<_>>())?;
        console.take(Event::Draft(Box::new(draft)))
    };
    report_failure(offer(), &args, context)
}
