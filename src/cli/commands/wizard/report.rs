//! The one object that `--json` prints.

use super::Args;
use crate::cli::provider::OFFLINE;
use crate::cli::{Context, Error, Result};
use crate::plan::Plan;
use crate::plan::report::Report;

pub(super) fn plan(plan: &Plan, provider: &str, context: &Context) -> Result {
    context.ui.json(&Report::of(plan, provider))
}

pub(super) fn failure(error: &Error, args: &Args, context: &Context) -> Result {
    let (nothing, provider) = (Plan::no_match(), args.model.provider.as_deref().unwrap_or(OFFLINE));
    context.ui.json(&Report::of(&nothing, provider).with_error(&error.message))
}
