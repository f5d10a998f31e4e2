//! Drafts, and the validation that turns one into a plan.
//!
//! Invariants: only [`validate`] makes a [`Plan`] with steps. A draft is judged whole, before anything runs. A step is
//! an argv; its text is for display.

mod answers;
mod builtin;
pub(crate) mod check;
pub(crate) mod complete;
pub(crate) mod contents;
mod describe;
mod diagnostic;
mod doubt;
mod draft;
mod dropped;
pub(crate) mod expand;
pub(crate) mod explain;
#[cfg(feature = "repl")]
pub(crate) mod fix;
pub(crate) mod grammar;
mod guard;
pub(crate) mod hits;
mod ledger;
pub(crate) mod report;
pub(crate) mod repository;
mod script;
mod stages;
mod step;
mod unpacking;
mod uploads;
mod validate;
mod verdict;
mod workspace;
mod wrapped;

pub(crate) use answers::Answers;
pub use diagnostic::{Diagnostic, Invalid};
pub(crate) use doubt::{Doubt, Topic};
pub use draft::Draft;
pub use hits::Hits;
use serde::Serialize;
pub(crate) use step::Undoability;
pub use step::{Missing, Step};
pub use validate::validate;
pub(crate) use validate::{manifest_for, usual_name};
pub(crate) use verdict::Verdict;
pub use verdict::{Decline, Reason};
pub use workspace::Workspace;

pub use crate::manifest::Effect;
use crate::text::redact::Secrets;

/// Steps that their programs' manifests accept.
#[derive(Clone, Debug)]
pub struct Plan {
    steps: Vec<Step>,
    rejected: Vec<Rejected>,
    /// What the steps were made from, to be amended and validated again.
    draft: Draft,
    folder: std::path::PathBuf,
    alternatives: Vec<Plan>,
    decline: Option<Decline>,
}

/// How planning ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The plan can be approved.
    Ready,
    /// A value is [missing](Step::missing).
    NeedsInput,
    /// There are no steps.
    NoMatch,
}

/// A line that was left out of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rejected {
    line: String,
    reason: String,
}

impl Plan {
    /// A plan with no steps.
    pub(crate) fn no_match() -> Self {
        Self {
            steps: Vec::new(),
            rejected: Vec::new(),
            draft: Draft::default(),
            folder: Default::default(),
            alternatives: Vec::new(),
            decline: None,
        }
    }

    /// A plan with no steps, that says why.
    pub(crate) fn declined(decline: Decline) -> Self {
        Self { decline: Some(decline), ..Self::no_match() }
    }

    pub(crate) fn with_unused(mut self, words: Vec<String>) -> Self {
        let masked: Vec<_> = words.iter().map(|word| self.draft.secrets.mask(word)).collect();
        self.draft.unused.extend(masked);
        self
    }

    pub(crate) fn with_alternatives(self, alternatives: Vec<Self>) -> Self {
        Self { alternatives, ..self }
    }

    pub(crate) fn in_doubt(mut self) -> Self {
        self.draft.verdict.is_doubtful = true;
        self
    }

    /// Says what the offline planner thinks of the plan. Secrets in the reasons are masked.
    pub(crate) fn with_verdict(mut self, mut verdict: Verdict) -> Self {
        for reason in &mut verdict.reasons {
            reason.words = self.draft.secrets.mask(&reason.words);
            reason.led_to = self.draft.secrets.mask(&reason.led_to);
        }
        self.draft.verdict = verdict;
        self
    }

    /// Whether the plan is ready, needs input, or has no steps.
    pub fn status(&self) -> Status {
        if self.steps.is_empty() {
            Status::NoMatch
        } else if self.steps.iter().any(|step| !step.missing().is_empty()) {
            Status::NeedsInput
        } else {
            Status::Ready
        }
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The lines that were left out.
    pub fn rejected(&self) -> &[Rejected] {
        &self.rejected
    }

    /// The words of the request that the plan does not account for.
    pub fn unused(&self) -> &[String] {
        &self.draft.unused
    }

    /// Whether the plan can be taken for what was asked. A typed line and a model's valid plan are sure.
    pub fn is_sure(&self) -> bool {
        let is_guess_with_clash =
            self.confidence().is_some() && self.steps.iter().any(|step| step.has_clash || step.goes_wrong);
        !self.steps.is_empty()
            && !is_guess_with_clash
            && !self.draft.verdict.is_doubtful
            && self.draft.unused.is_empty()
    }

    /// The offline planner's estimate of the chance that the plan is right, from 0 to 1.
    pub fn confidence(&self) -> Option<f32> {
        self.draft.verdict.confidence
    }

    /// Up to four other readings of the request, best first.
    pub fn alternatives(&self) -> &[Self] {
        &self.alternatives
    }

    /// Which words of the request led to which parts of the plan.
    pub fn reasons(&self) -> &[Reason] {
        &self.draft.verdict.reasons
    }

    /// Why there are no steps, if the offline planner declined.
    pub fn decline(&self) -> Option<&Decline> {
        self.decline.as_ref()
    }

    /// Whether the offline planner answered in place of a model that failed.
    pub fn is_fallback(&self) -> bool {
        self.draft.is_fallback
    }

    /// The plan as command lines, with secrets masked. Steps joined by pipes share a line.
    pub fn lines(&self) -> Vec<String> {
        self.pipelines().map(Step::pipeline_text).collect()
    }

    /// The draft in which `missing` has this value. Validate it to get the next plan.
    pub fn answer(&self, missing: &Missing, value: &str) -> Draft {
        let mut draft = self.draft.clone();
        complete::answer(&mut draft, missing, value);
        draft
    }

    /// Keeps the first `lines` lines. A pipeline is never cut in two.
    pub fn truncate(&mut self, lines: usize) {
        self.steps.truncate(self.pipelines().take(lines).map(<[Step]>::len).sum());
        self.draft.statements.truncate(lines);
    }

    /// Each run of steps that pipes join.
    pub(crate) fn pipelines(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.split_inclusive(|step| !step.pipe())
    }

    pub(crate) fn pipelines_mut(&mut self) -> impl Iterator<Item = &mut [Step]> {
        self.steps.split_inclusive_mut(|step| !step.pipe())
    }

    pub(crate) fn alternatives_mut(&mut self) -> &mut [Self] {
        &mut self.alternatives
    }

    pub(crate) fn draft(&self) -> &Draft {
        &self.draft
    }

    pub(crate) fn folder(&self) -> &std::path::Path {
        &self.folder
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        &self.draft.secrets
    }

    /// Marks the plan as standing in for a model's, and notes the lines of the reply that were not used.
    pub(crate) fn into_fallback(mut self, rejected: Vec<Rejected>) -> Self {
        self.draft.is_fallback = true;
        self.rejected.extend(rejected);
        self
    }
}

impl Rejected {
    /// The line, with secrets masked.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// Why it was left out.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}
