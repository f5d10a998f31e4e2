//! The one object that `--json` prints.

use crate::cli::provider::OFFLINE;
use crate::cli::{Context, Result, Ui};
use crate::plan::Plan;
use crate::plan::report::Report;

pub(super) fn plan(plan: &Plan, provider: &str, context: &Context) -> Result {
    context.ui.json(&Report::of(plan, provider))
}

pub(in crate::cli) fn failure(message: &str, provider: Option<&str>, ui: &Ui) -> Result {
    ui.json(&Report::of(&Plan::no_match(), provider.unwrap_or(OFFLINE)).with_error(message))
}
