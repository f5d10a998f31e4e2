//! A plan as JSON, for scripts and MCP clients.

use serde::Serialize;

use super::{Effect, Missing, Plan, Rejected, Status};

const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Report<'a> {
    schema_version: u32,
    provider: &'a str,
    status: Status,
    steps: Vec<StepReport<'a>>,
    unused: &'a [String],
    rejected: &'a [Rejected],
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct StepReport<'a> {
    argv: &'a [String],
    effect: Effect,
    missing: Vec<&'a str>,
    pipe: bool,
    /// The only place where a redirection shows.
    line: String,
    warnings: &'a [String],
}

impl<'a> Report<'a> {
    pub(crate) fn of(plan: &'a Plan, provider: &'a str) -> Self {
        let steps = plan.steps().iter().map(|step| StepReport {
            argv: step.argv(),
            effect: step.effect(),
            missing: step.missing().iter().map(Missing::name).collect(),
            pipe: step.pipe(),
            line: step.to_string(),
            warnings: step.warnings(),
        });
        let (status, unused, rejected) = (plan.status(), plan.unused(), plan.rejected());
        Self { schema_version: SCHEMA_VERSION, provider, status, steps: steps.collect(), unused, rejected, error: None }
    }

    pub(crate) fn with_error(self, error: &'a str) -> Self {
        Self { error: Some(error), ..self }
    }
}
