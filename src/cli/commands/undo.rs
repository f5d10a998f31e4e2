//! `zyra undo` and `zyra redo`.

use crate::cli::{Context, Result, sandbox};
use crate::pipeline::undo::{Direction, Store};
pub(crate) use crate::repl::undo::Args;
use crate::repl::undo::{self, Place};
use crate::session::Records;

/// Where every command records what it changes.
pub(in crate::cli) fn store(context: &Context) -> Store {
    Records::new(&context.state).undo().with_home(&context.home)
}

/// Finishes each undo or redo that a kill cut short, and says so.
pub(in crate::cli) fn resume(context: &Context) {
    undo::resume(&store(context), &context.ui);
}

pub(in crate::cli) fn run(args: Args, direction: Direction, context: &Context) -> Result {
    let place = Place {
        store: store(context),
        folder: &context.cwd,
        state: &context.state,
        ui: &context.ui,
        prefix: "zyra ",
        recover: &|| sandbox::recover(context),
    };
    undo::run(args, direction, &place)
}
