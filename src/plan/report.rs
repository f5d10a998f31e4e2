//! A plan as JSON, for scripts and MCP clients.

use serde::Serialize;

use super::{Decline, Effect, Missing, Plan, Reason, Rejected, Status};

const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Report<'a> {
    schema_version: u32,
    provider: &'a str,
    status: Status,
    sure: bool,
    confidence: Option<f64>,
    steps: Vec<StepReport<'a>>,
    alternatives: Vec<Alternative<'a>>,
    unused: &'a [String],
    rejected: &'a [Rejected],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    why: &'a [Reason],
    #[serde(skip_serializing_if = "Option::is_none")]
    declined: Option<&'a Decline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    /// What the manifests say to a question that has no sure plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<String>,
}

#[derive(Serialize)]
struct Alternative<'a> {
    confidence: Option<f64>,
    steps: Vec<StepReport<'a>>,
}

#[derive(Serialize)]
struct StepReport<'a> {
    argv: &'a [String],
    effect: Effect,
    undoable: bool,
    missing: Vec<&'a str>,
    pipe: bool,
    /// The only place where a redirection shows.
    line: String,
    warnings: &'a [String],
}

impl<'a> Report<'a> {
    pub(crate) fn of(plan: &'a Plan, provider: &'a str) -> Self {
        let alternative = |plan| Alternative { confidence: rounded_confidence(plan), steps: steps(plan) };
        Self {
            schema_version: SCHEMA_VERSION,
            provider,
            status: plan.status(),
            sure: plan.is_sure(),
            confidence: rounded_confidence(plan),
            steps: steps(plan),
            alternatives: plan.alternatives().iter().map(alternative).collect(),
            unused: plan.unused(),
            rejected: plan.rejected(),
            why: plan.reasons(),
            declined: plan.decline(),
            error: None,
            answer: None,
        }
    }

    /// Passes each step's line through `spell`, which knows what the caller's shell calls its program.
    pub(crate) fn spelled(mut self, spell: impl Fn(String) -> String) -> Self {
        let others = self.alternatives.iter_mut().flat_map(|alternative| &mut alternative.steps);
        for step in self.steps.iter_mut().chain(others) {
            step.line = spell(std::mem::take(&mut step.line));
        }
        self
    }

    pub(crate) fn with_answer(self, answer: Option<String>) -> Self {
        Self { answer, ..self }
    }

    pub(crate) fn with_error(self, error: &'a str) -> Self {
        Self { error: Some(error), ..self }
    }
}

fn rounded_confidence(plan: &Plan) -> Option<f64> {
    plan.confidence().map(|confidence| (f64::from(confidence) * 100.0).round() / 100.0)
}

fn steps(plan: &Plan) -> Vec<StepReport<'_>> {
    let reports = plan.steps().iter().map(|step| StepReport {
        argv: step.argv(),
        effect: step.effect(),
        undoable: step.is_undoable(),
        missing: step.missing().iter().map(Missing::name).collect(),
        pipe: step.pipe(),
        line: step.to_string(),
        warnings: step.warnings(),
    });
    reports.collect()
}
