//! From a request, a typed command or a failure to the plan that is offered.

use std::sync::Arc;

use super::{Purpose, State};
use crate::pipeline::events::Entry;
use crate::plan::{self, Draft, Plan, Status};
use crate::planner::Failure;
use crate::session::{Consultation, Consulted, Effect, Note, Outcome, REQUEST_LIMIT, Session, typed};
use crate::text::redact;

impl Session {
    pub(super) fn plan(&mut self, purpose: Purpose, request: String) {
        self.begin(purpose, request);
        if self.turn.goal.len() > REQUEST_LIMIT {
            return self.finish(Outcome::TooLong);
        }
        self.load_lessons();
        self.turn.context = self.context.clone();
        match self.recall(&self.turn.goal).map(|draft| draft.map(|draft| self.validate(draft))) {
            Some(Ok(Ok(plan))) => return self.take_plan(plan, &[]),
            Some(Ok(Err(invalid))) => return self.finish(Outcome::Invalid(invalid)),
            Some(Err(error)) => {
                let decline = plan::Decline { reason: error.to_string(), nearest: Vec::new() };
                return self.take_plan(Plan::declined(decline), &[]);
            }
            None => {}
        }
        match self.provider.clone() {
            Some(provider) => self.consult(provider, None),
            None => match tracing::debug_span!("plan")
                .in_scope(|| self.planner().brief(self.settings.is_brief).try_plan(&self.turn.goal))
            {
                Ok(plan) => {
                    let plan = self.borrowed(&plan).unwrap_or(plan);
                    self.take_plan(plan, &[])
                }
                Err(invalid) => self.finish(Outcome::Invalid(invalid)),
            },
        }
    }

    /// A plan from a cheat sheet, if that serves the request better than the planner's `own`.
    fn borrowed(&mut self, own: &Plan) -> Option<Plan> {
        let (cheats, request) = (self.cheats.as_ref()?, &self.turn.goal);
        if self.turn.purpose == Purpose::Line && self.as_command(request).is_some() {
            return None;
        }
        let (plan, cheat) = self.planner().borrow(request, own, cheats)?;
        self.effects.push(Effect::Note(Note::Borrowed(cheat)));
        Some(plan)
    }

    pub(super) fn mend(&mut self) {
        let (failure, goal) = (self.failure.take(), std::mem::take(&mut self.turn.goal));
        self.begin(Purpose::Fix, goal);
        if let Some(provider) = self.provider.clone() {
            self.consult(provider, failure);
        }
    }

    fn consult(&mut self, provider: Arc<dyn crate::model::Provider>, failure: Option<Failure>) {
        let consultation = Consultation {
            catalog: Arc::clone(&self.catalog),
            workspace: self.workspace.clone(),
            context: self.context.clone(),
            recipes: self.recipes.clone(),
            provider,
            request: self.turn.goal.clone(),
            failure,
            notes: String::new(),
            is_brief: self.settings.is_brief,
            turn: self.turn.number,
        };
        self.wait(State::Consulting, Effect::Consult(Box::new(consultation)));
    }

    pub(super) fn take_reply(&mut self, consulted: Consulted) {
        let Ok(answer) = consulted.answer else { return self.finish(Outcome::Interrupted) };
        match answer.failure().map(redact::mask) {
            Some(cause) if self.turn.purpose == Purpose::Fix => return self.finish(Outcome::NoFix(cause)),
            Some(cause) => {
                self.warn(format!("the offline planner answers in place of {}: {cause}", self.provider_name()))
            }
            None => {}
        }
        let replies = answer.replies().to_vec();
        self.take_plan(answer.into_plan(), &replies);
    }

    fn take_plan(&mut self, plan: Plan, replies: &[String]) {
        let is_declined = plan.status() == Status::NoMatch;
        if self.turn.purpose != Purpose::Fix {
            // Logged only now, since the plan can reveal that a word of the request is a password.
            let request = plan.secrets().mask(&self.turn.goal);
            self.log(&Entry::UserPrompt { prompt: &request });
            self.turn.secrets = plan.secrets().clone();
            if !is_declined && self.turn.has_request() {
                self.context.note_request(&request);
            }
        }
        tracing::debug!(lines = ?plan.lines(), sure = plan.is_sure(), confidence = plan.confidence(), "planned");
        self.note_replies(replies, &plan);
        match self.turn.purpose {
            Purpose::Suggestion => self.finish(Outcome::Suggested(Box::new(self.assessed(plan)))),
            Purpose::Line if is_declined => {
                let typed = self.as_command(&self.turn.goal);
                self.turn.purpose = if typed.is_some() { Purpose::Command } else { Purpose::Line };
                self.offer(typed.unwrap_or(plan));
            }
            _ => self.offer(plan),
        }
    }

    fn as_command(&self, line: &str) -> Option<Plan> {
        let plan = typed::may_be_command(line, &self.catalog).then(|| self.validate(Draft::parse(line)).ok())??;
        // It is a guess, so it must be a harmless one.
        (plan.status() == Status::Ready && plan.steps().iter().all(|step| step.effect() <= plan::Effect::Writes))
            .then_some(plan)
    }

    fn note_replies(&mut self, replies: &[String], plan: &Plan) {
        for reply in replies.iter().map(|reply| plan.secrets().mask(reply)) {
            if self.settings.logs_replies {
                self.log(&Entry::AssistantReply { text: &reply, raw: &reply });
            }
            self.effects.push(Effect::Note(Note::Reply(reply)));
        }
        if let Some(last) = replies.last()
            && plan.status() == Status::NoMatch
            && !plan.is_fallback()
            && !last.contains(['`', '<'])
        {
            self.effects.push(Effect::Note(Note::Refusal(plan.secrets().mask(last).trim().to_owned())));
        }
    }

    pub(super) fn take_commands(&mut self, text: String) {
        self.take_draft(Draft::parse(&text));
    }

    pub(super) fn take_draft(&mut self, draft: Draft) {
        self.begin(Purpose::Command, draft.typed.clone());
        let tried = draft.statements.clone();
        match self.validate(draft) {
            Ok(plan) => self.offer(plan),
            Err(invalid) => {
                self.context.note_plan(tried, Vec::new());
                self.finish(Outcome::Invalid(invalid));
            }
        }
    }
}
