//! Whether the memory store opens, and what it holds.

use super::Finding;
use crate::cli::{Context, Error, Result, memory};
use crate::text::display::count;

pub(super) fn examine(context: &Context) -> Result<Vec<Finding>> {
    let Some(memory) = memory::open_if_used(context)? else {
        return Ok(vec![Finding::ok("memory", "nothing is stored yet")]);
    };
    let status = memory.status().map_err(Error::from).map_err(|error| match error.hint {
        Some(_) => error,
        None => error.hint("move memory.db away, and copy a file from `zyra memory backup` into its place"),
    })?;
    let (approved, pending) = (count(status.approved, "approved record"), count(status.pending, "pending proposal"));
    Ok(vec![Finding::ok("memory", format_args!("{approved} and {pending} in {}", status.location))])
}
