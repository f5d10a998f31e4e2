//! From a request in plain language to a validated [`Plan`], with or without a model.
//!
//! Invariants: whatever is returned has passed [`validate`](crate::plan::validate). No code here but `science` and `typed` names a command: what
//! is known about a program is in its manifest, and what is known about English is in data files.

mod assisted;
mod borrowed;
mod context;
mod extract;
#[cfg(any(test, feature = "fit"))]
#[doc(hidden)]
pub mod fit;
mod ground;
mod installed;
mod options;
mod reference;
mod science;
mod score;
mod sources;
mod tasks;
mod typed;
mod verdict;

pub use assisted::Answer;
pub(crate) use assisted::Failure;
pub use borrowed::Cheat;
pub(crate) use borrowed::Cheats;
pub use context::Context;
pub use tasks::{RecipeError, Recipes};

use crate::manifest::Catalog;
use crate::plan::{Decline, Draft, Invalid, Plan, Workspace};

/// Plans requests for the programs of a catalog.
#[derive(Clone, Copy, Debug)]
pub struct Planner<'a> {
    catalog: &'a Catalog,
    workspace: &'a Workspace,
    context: &'a Context,
    /// The shipped ones, unless others are given.
    recipes: Option<&'a Recipes>,
    /// Approved records that bear on the request, for a model's prompt.
    memories: &'a str,
    /// A sure plan gets no alternatives.
    is_brief: bool,
    survey: Option<&'a options::Survey<'a>>,
}

impl<'a> Planner<'a> {
    /// A planner that knows of no earlier turns.
    pub fn new(catalog: &'a Catalog, workspace: &'a Workspace) -> Self {
        static NONE: Context = Context::new();
        Self { catalog, workspace, context: &NONE, recipes: None, memories: "", is_brief: false, survey: None }
    }

    /// Lets requests refer to what has run before.
    pub fn with_context(self, context: &'a Context) -> Self {
        Self { context, ..self }
    }

    /// Plans everyday requests from these recipes, in place of the [shipped](Recipes::shipped) ones.
    pub fn with_recipes(self, recipes: impl Into<Option<&'a Recipes>>) -> Self {
        Self { recipes: recipes.into(), ..self }
    }

    fn recipes(&self) -> &'a Recipes {
        self.recipes.unwrap_or_else(|| Recipes::shipped())
    }

    pub(crate) fn with_memories(self, memories: &'a str) -> Self {
        Self { memories, ..self }
    }

    /// Spares checking the alternatives to a sure plan, for a caller that would not show them.
    pub(crate) fn brief(self, is_brief: bool) -> Self {
        Self { is_brief, ..self }
    }

    /// The best plan that can be made with no model. It has no steps if nothing fits.
    pub fn plan(&self, request: &str) -> Plan {
        self.try_plan(request).unwrap_or_else(|invalid| {
            Plan::declined(Decline { reason: invalid.diagnostics()[0].message().to_owned(), nearest: Vec::new() })
        })
    }

    /// Like [`plan`](Self::plan), with all the faults of a request that is itself a command line, and an invalid one.
    pub(crate) fn try_plan(&self, request: &str) -> Result<Plan, Invalid> {
        typed::plan(self, request).unwrap_or_else(|| Ok(science::plan(self, request)))
    }

    /// Whether `request` is a command line, which means what it does in a shell.
    pub(crate) fn is_typed(&self, request: &str) -> bool {
        typed::plan(self, request).is_some()
    }

    /// `draft` with the steps and options that its data files need as they are now.
    pub(crate) fn refit(&self, draft: Draft) -> Draft {
        science::refitted(self, &draft, science::Labels::ForThisFile).unwrap_or(draft)
    }

    /// The same for steps that were written, as `saved`, for other files, which may have had other units.
    pub(crate) fn refit_saved(&self, draft: Draft, saved: &[crate::syntax::Statement]) -> Draft {
        science::refitted(self, &draft, science::Labels::ForAnother(saved)).unwrap_or(draft)
    }

    /// Up to `limit` different plans for `request`, best first, made with no model.
    pub fn readings(&self, request: &str, limit: usize) -> Vec<Plan> {
        let best = self.plan(request);
        let plans = std::iter::once(&best).chain(best.alternatives());
        plans.filter(|plan| !plan.steps().is_empty()).take(limit).cloned().collect()
    }
}
