//! From a request in plain language to a validated [`Plan`], with or without a model.
//!
//! Invariants: whatever is returned has passed [`validate`](crate::plan::validate). No code here names a command: what
//! is known about a program is in its manifest, and what is known about English is in data files.

mod assisted;
mod context;
mod extract;
#[cfg(feature = "fit")]
#[doc(hidden)]
pub mod fit;
mod ground;
mod options;
mod reference;
mod score;
mod verdict;

pub use assisted::Answer;
pub(crate) use assisted::Failure;
pub use context::Context;

use crate::manifest::Catalog;
use crate::plan::{Plan, Workspace};

/// Plans requests for the programs of a catalog.
#[derive(Clone, Copy, Debug)]
pub struct Planner<'a> {
    catalog: &'a Catalog,
    workspace: &'a Workspace,
    context: &'a Context,
    /// Approved records that bear on the request, for a model's prompt.
    memories: &'a str,
}

impl<'a> Planner<'a> {
    /// A planner that knows of no earlier turns.
    pub fn new(catalog: &'a Catalog, workspace: &'a Workspace) -> Self {
        static NONE: Context = Context::new();
        Self { catalog, workspace, context: &NONE, memories: "" }
    }

    /// Lets requests refer to what has run before.
    pub fn with_context(self, context: &'a Context) -> Self {
        Self { context, ..self }
    }

    pub(crate) fn with_memories(self, memories: &'a str) -> Self {
        Self { memories, ..self }
    }

    /// The best plan that can be made with no model. It has no steps if nothing fits.
    pub fn plan(&self, request: &str) -> Plan {
        options::as_typed(self, request)
            .unwrap_or_else(|| verdict::decide(self, request, options::propose(self, request)))
    }

    /// Up to `limit` different plans for `request`, best first, made with no model.
    pub fn readings(&self, request: &str, limit: usize) -> Vec<Plan> {
        let best = self.plan(request);
        let plans = std::iter::once(&best).chain(best.alternatives());
        plans.filter(|plan| !plan.steps().is_empty()).take(limit).cloned().collect()
    }
}
