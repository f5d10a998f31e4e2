//! What earlier turns have left behind.

use crate::manifest::Example;
use crate::plan::{Doubt, Effect, Step};
use crate::syntax::Statement;
use crate::text::terms::Bag;

const RECENT: usize = 5;

/// The last file and the last commands run. Only steps that ran and succeeded belong in it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    last_file: Option<String>,
    recent: Vec<String>,
    /// The latest requests that got a plan, oldest first.
    requests: Vec<String>,
    /// The last commands that were on offer or were tried, whether they ran or not.
    last_plan: Vec<Statement>,
    /// What kept that plan from being sure.
    doubts: Vec<Doubt>,
    /// Requests with the commands that the user corrected them to, oldest first.
    pub(crate) learned: Vec<Example>,
    /// What was piped in. It is no part of the request, so it can name no variable and no place to upload to.
    pub(crate) piped: String,
    /// Where it is kept until the run ends, so that an edit of this file would be lost.
    pub(crate) piped_file: Option<String>,
}

impl Context {
    /// An empty context.
    pub const fn new() -> Self {
        Self {
            last_file: None,
            recent: Vec::new(),
            last_plan: Vec::new(),
            doubts: Vec::new(),
            requests: Vec::new(),
            learned: Vec::new(),
            piped: String::new(),
            piped_file: None,
        }
    }

    /// Notes a request that got a plan, for a follow-up to build on.
    pub fn note_request(&mut self, request: &str) {
        self.requests.push(request.to_owned());
        self.requests.drain(..self.requests.len().saturating_sub(RECENT));
    }

    /// Notes the commands that a short edit, such as "add a colorbar", would change.
    pub(crate) fn note_plan(&mut self, statements: Vec<Statement>, doubts: Vec<Doubt>) {
        (self.last_plan, self.doubts) = (statements, doubts);
    }

    pub(super) fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    pub(crate) fn last_plan(&self) -> &[Statement] {
        &self.last_plan
    }

    /// The latest request that got a plan.
    pub fn last_request(&self) -> Option<&str> {
        self.requests.last().map(String::as_str)
    }

    pub(super) fn requests(&self) -> &[String] {
        &self.requests
    }

    /// Notes that these steps, which pipes join, have succeeded.
    pub fn record(&mut self, steps: &[Step]) {
        // An output that a variable or a secret names is not shown as it is, and must not be passed on.
        let shown = Step::pipeline_text(steps);
        let is_shown = |path: &&String| shown.contains(&crate::syntax::quote(path)) || shown.contains(*path);
        let written = steps.iter().rev().find_map(|step| step.outputs.iter().find(is_shown));
        if let Some(path) = written.or_else(|| steps.first()?.inputs.first().filter(is_shown)) {
            self.last_file = Some(path.clone());
        }
        // Whoever runs a plan has agreed to its guesses. What it left out of the request is still left out.
        if steps.iter().any(|step| step.effect() > Effect::Reads) {
            self.doubts.retain(|doubt| doubt.unused.is_some());
        }
        self.recent.push(shown);
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
    }

    /// The words of `request` and of the command that it may follow up on.
    pub(super) fn words_with(&self, request: &str) -> Bag {
        Bag::of(&[request, self.recent.last().map_or("", String::as_str)].join(" "))
    }

    /// What "it" means: the file that the latest line wrote, or else the one that it read.
    pub fn last_file(&self) -> Option<&str> {
        self.last_file.as_deref()
    }

    /// Up to five command lines, oldest first, with secrets masked.
    pub fn recent(&self) -> &[String] {
        &self.recent
    }
}
