//! Planning with no model.

use super::Planner;
use crate::manifest::{Command, Manifest};
use crate::plan::Plan;

pub(super) fn plans(_planner: &Planner<'_>, _request: &str, _limit: usize) -> Vec<Plan> {
    Vec::new()
}

/// The commands that `request` most likely needs, best first.
pub(super) fn rank<'a>(planner: &Planner<'a>, _request: &str, limit: usize) -> Vec<(&'a Manifest, &'a Command)> {
    planner.catalog.plannable().take(limit).collect()
}
