//! Planning with a model, whose replies are drafts like any other.

use std::sync::atomic::AtomicBool;

use super::{Planner, extract, ground};
use crate::model::{self, ErrorKind, Event, Message, Provider, Request};
use crate::plan::{Plan, validate};

const REPAIRS: usize = 2;
/// The limit on a reply, reasoning included. With the prompt it fits a window of 8k tokens.
const REPLY_TOKENS: u32 = 4096;
/// For a model that has spent all of those on reasoning.
const REASONING_TOKENS: u32 = 16_384;
/// For a server that counts the limit against a small window, or against a minute's allowance.
const TIGHT_TOKENS: u32 = 1024;
/// How much of an invalid reply goes back to the model, in bytes.
const ECHO_LIMIT: usize = 8000;
const ERROR_TAIL: usize = 2000;

/// A plan that stopped because one of its lines failed.
pub(crate) struct Failure {
    pub(crate) plan: Plan,
    /// The index in [`Plan::lines`].
    pub(crate) line: usize,
    pub(crate) code: i32,
    pub(crate) errors: String,
}

/// A plan, and how the model contributed to it.
#[derive(Clone, Debug)]
pub struct Answer {
    plan: Plan,
    replies: Vec<String>,
    failure: Option<String>,
}

impl Planner<'_> {
    /// Asks `provider`. An invalid reply goes back with its faults, at most twice. After that, or if the provider fails,
    /// the offline planner answers and the plan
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
        let (prompt, draft) = ground::request(self, request, None);
        self.converse(prompt, request, draft, provider, cancel)
    }

    /// What [`plan_with`](Self::plan_with) sends first.
    pub(crate) fn prompt(&self, request: &str) -> Request {
        ground::request(self, request, None).0
    }

    /// Asks how to finish `request` after a step has failed. No offline plan stands in: it would fail the same way.
    pub(crate) fn plan_fix(
        &self,
        request: &str,
        failure: &Failure,
        provider: &dyn Provider,
        cancel: &AtomicBool,
    ) -> Result<Answer, model::Error> {
        let lines = failure.plan.lines();
        let rest = lines
            .get(failure.line + 1..)
            .filter(|rest| !rest.is_empty())
            .map_or("(none)".to_owned(), |rest| rest.join("\n"));
        let (code, errors) = (failure.code.to_string(), ground::mask(&failure.plan, request, &failure.errors));
        let errors = crate::text::display::escape_lines(crate::text::display::tail(errors.trim(), ERROR_TAIL));
        let values = [("code", &*code), ("command", &lines[failure.line]), ("errors", &errors), ("rest", &rest)];
        let (mut prompt, _) = ground::request(self, request, Some(&failure.plan));
        prompt.push(Message::assistant(format!("```\n{}\n```", lines.join("\n")), Vec::new()));
        prompt.push(Message::note(ground::fill(include_str!("../../prompts/fix.md"), &values)));
        self.converse(prompt, request, Plan::no_match(), provider, cancel)
    }

    fn converse(
        &self,
        mut prompt: Request,
        request: &str,
        fallback: Plan,
        provider: &dyn Provider,
        cancel: &AtomicBool,
    ) -> Result<Answer, model::Error> {
        let (mut replies, mut rejected) = (Vec::new(), Vec::new());
        let failure = loop {
            let span = tracing::debug_span!("ask", provider = provider.name(), repairs = replies.len());
            let reply = match span.in_scope(|| ask(provider, &prompt, cancel)) {
                Ok(reply) => reply,
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => {
                    break error
                        .hint()
                        .iter()
                        .fold(error.to_string(), |cause, hint| format!("{cause}\n  hint: {hint}"));
                }
            };
            replies.push(reply.clone());
            let answer = extract::without_reasoning(&reply).trim();
            if answer.is_empty() {
                break "the reply was empty".to_owned();
            }
            let invalid = match validate(extract::extract(&reply, request, self.catalog), self.catalog, self.workspace)
            {
                Ok(plan) => return Ok(Answer { plan: super::science::mended(self, plan), replies, failure: None }),
                Err(invalid) => invalid,
            };
            rejected = invalid.rejected();
            if replies.len() > REPAIRS {
                break format!("its reply was still not valid after {REPAIRS} repairs: {invalid}");
            }
            let mask = |text: &str| ground::mask(&fallback, request, text);
            prompt.push(Message::assistant(crate::text::display::head(&mask(answer), ECHO_LIMIT), Vec::new()));
            prompt.push(Message::note(mask(&ground::repair(self, request, &invalid))));
        };
        Ok(Answer { plan: fallback.into_fallback(rejected), replies, failure: Some(failure) })
    }
}

/// One reply of limited length, since a model that loops never ends its own. A limit that does not suit is changed once.
fn ask(provider: &dyn Provider, prompt: &Request, cancel: &AtomicBool) -> Result<String, model::Error> {
    let within = |tokens: u32| {
        let mut streamed = String::new();
        let reply = provider.complete(&prompt.clone().with_max_tokens(tokens), cancel, &mut |event| match event {
            Event::Text(piece) => streamed.push_str(&piece),
            Event::Retry { .. } => streamed.clear(),
            _ => {}
        });
        (reply.map(|reply| reply.text().to_owned()), streamed)
    };
    let (reply, streamed) = within(REPLY_TOKENS);
    let tokens = match reply.as_ref().map_err(model::Error::kind) {
        Err(ErrorKind::Truncated) if extract::without_reasoning(&streamed).trim().is_empty() => REASONING_TOKENS,
        Err(ErrorKind::ContextFull) if streamed.is_empty() => TIGHT_TOKENS,
        _ => return reply,
    };
    let (reply, _) = within(tokens);
    reply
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
