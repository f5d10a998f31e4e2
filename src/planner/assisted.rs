//! Planning with a model, whose replies are drafts like any other.

use std::sync::atomic::AtomicBool;

use super::{Planner, extract, ground};
use crate::model::{self, ErrorKind, Provider};
use crate::plan::{Plan, Rejected, validate};

/// A plan, and how the model contributed to it.
#[derive(Clone, Debug)]
pub struct Answer {
    plan: Plan,
    replies: Vec<String>,
    failure: Option<String>,
}

impl Planner<'_> {
    /// Asks `provider`. If it fails or gives no valid reply, the offline planner answers and the plan
    /// [says so](Plan::is_fallback).
    ///
    /// # Errors
    ///
    /// Only if `cancel` was set.
    pub fn plan_with(
        &self,
        request: &str,
        provider: &dyn Provider,
        cancel: &AtomicBool,
    ) -> Result<Answer, model::Error> {
        let reply = match provider.complete(&ground::request(self, request), cancel, &mut |_| {}) {
            Ok(reply) => reply.text().to_owned(),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => return Ok(self.fall_back(request, Vec::new(), error.to_string(), Vec::new())),
        };
        if extract::without_reasoning(&reply).trim().is_empty() {
            return Ok(self.fall_back(request, vec![reply], "the reply was empty".to_owned(), Vec::new()));
        }
        Ok(match validate(extract::extract(&reply, request, self.catalog), self.catalog, self.workspace) {
            Ok(plan) => Answer { plan, replies: vec![reply], failure: None },
            Err(invalid) => {
                self.fall_back(request, vec![reply], format!("the reply was not valid: {invalid}"), invalid.rejected())
            }
        })
    }

    fn fall_back(&self, request: &str, replies: Vec<String>, failure: String, rejected: Vec<Rejected>) -> Answer {
        Answer { plan: self.plan(request).into_fallback(rejected), replies, failure: Some(failure) }
    }
}

impl Answer {
    /// The plan.
    pub fn into_plan(self) -> Plan {
        self.plan
    }

    /// What the model wrote, as it wrote it.
    pub fn replies(&self) -> &[String] {
        &self.replies
    }

    /// Why the offline planner had to answer, if it did.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}
