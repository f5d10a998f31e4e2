//! A question for the model, which the driver sends when and where it likes.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::manifest::Catalog;
use crate::model::{self, Provider};
use crate::plan::Workspace;
use crate::planner::{self, Failure, Planner};

/// All that is needed to plan one request with the model. It can move to another thread.
pub struct Consultation {
    pub(super) catalog: Arc<Catalog>,
    pub(super) workspace: Workspace,
    pub(super) context: planner::Context,
    pub(super) recipes: Option<Arc<crate::planner::Recipes>>,
    pub(super) provider: Arc<dyn Provider>,
    pub(super) request: String,
    /// The run that is to be mended, if this is no new request.
    pub(super) failure: Option<Failure>,
    pub(super) notes: String,
    pub(super) is_brief: bool,
    pub(super) turn: u64,
}

/// What came of a [`Consultation`].
#[derive(Debug)]
pub struct Consulted {
    /// An error means that it was cancelled.
    pub(super) answer: Result<Box<planner::Answer>, model::Error>,
    pub(super) turn: u64,
}

impl Consultation {
    /// The request, as the user wrote it. The model sees it with secrets masked.
    pub fn request(&self) -> &str {
        &self.request
    }

    /// Adds what else the model should know, such as a team's conventions.
    pub fn add_notes(&mut self, notes: &str) {
        self.notes += notes;
    }

    /// Asks the model, has invalid replies repaired, and waits. It returns soon after `cancel` is set.
    pub fn send(&self, cancel: &AtomicBool) -> Consulted {
        self.send_through(self.provider.as_ref(), cancel)
    }

    pub(crate) fn provider(&self) -> &dyn Provider {
        self.provider.as_ref()
    }

    pub(crate) fn is_fix(&self) -> bool {
        self.failure.is_some()
    }

    /// Like [`send`](Self::send), through something that wraps the provider.
    pub(crate) fn send_through(&self, provider: &dyn Provider, cancel: &AtomicBool) -> Consulted {
        let planner = Planner::new(&self.catalog, &self.workspace)
            .with_recipes(self.recipes.as_deref())
            .with_context(&self.context)
            .with_memories(&self.notes)
            .brief(self.is_brief);
        let answer = match &self.failure {
            Some(failure) => planner.plan_fix(&self.request, failure, provider, cancel),
            None => planner.plan_with(&self.request, provider, cancel),
        };
        Consulted { answer: answer.map(Box::new), turn: self.turn }
    }
}

impl std::fmt::Debug for Consultation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Consultation").field("provider", &self.provider.name()).finish_non_exhaustive()
    }
}
