//! Showing a plan, and taking the user's answers about it: missing values, other readings, yes and no.

use super::State;
use super::running::Person;
use crate::pipeline::events::Entry;
use crate::plan::{self, Missing, Plan, Status};
use crate::planner::Planner;
use crate::session::{Answer, Choice, Editing, Effect, Explanation, Outcome, Preview, Session};
use crate::text::redact::MASK;

/// How many readings a plan that is not sure comes with, itself included.
const READINGS_SHOWN: usize = 3;
/// How many there are for a user who asks for the others.
const READINGS_LISTED: usize = 5;

impl Session {
    fn shortened(&self, mut plan: Plan) -> Plan {
        if let Some(limit) = self.settings.max_lines {
            plan.truncate(limit.get());
        }
        self.assessed(plan)
    }

    pub(in crate::session) fn offer(&mut self, plan: Plan) {
        let plan = self.shortened(plan);
        if self.settings.is_dry && self.settings.completes_dry_runs && plan.status() == Status::NeedsInput {
            return self.complete(plan);
        }
        if !plan.is_sure() && !plan.alternatives().is_empty() {
            let others = self.other_than(&plan, plan.alternatives().iter().cloned());
            self.turn.readings = [plan.clone()].into_iter().chain(others).take(READINGS_SHOWN).collect();
        }
        self.preview(&plan, self.turn.readings.clone());
        if plan.status() == Status::NoMatch {
            self.finish(Outcome::Declined(Box::new(plan)));
        } else if self.settings.editing == Editing::Always && !self.only_previews(&plan) {
            self.edit(plan);
        } else {
            self.settle(plan);
        }
    }

    /// Cutting readings short can make them alike.
    fn other_than(&self, plan: &Plan, readings: impl Iterator<Item = Plan>) -> Vec<Plan> {
        let mut seen = std::collections::HashSet::from([plan.lines()]);
        readings.map(|other| self.shortened(other)).filter(|other| seen.insert(other.lines())).collect()
    }

    pub(super) fn preview(&mut self, plan: &Plan, readings: Vec<Plan>) {
        if plan.status() != Status::NoMatch {
            self.last_plan = Some(plan.clone());
        }
        // A look at a file, between a picture and an edit of it, leaves the picture as the thing to edit.
        if plan.steps().iter().any(|step| step.effect() > plan::Effect::Reads) {
            self.context.note_plan(plan.draft().as_written(&self.workspace), plan.doubts());
        }
        self.turn.lines = plan.lines();
        let request = self.turn.has_request().then(|| plan.secrets().mask(&self.turn.secrets.mask(&self.turn.goal)));
        self.effects.push(Effect::Preview(Preview { plan: plan.clone(), request, readings }));
    }

    fn only_previews(&self, plan: &Plan) -> bool {
        self.settings.is_dry && !(self.settings.rehearses && plan.status() == Status::Ready)
    }

    /// Takes a plan that has been previewed to the next question, or through the gate.
    pub(super) fn settle(&mut self, plan: Plan) {
        if self.only_previews(&plan) {
            self.log(&Entry::DryRun { commands: &plan.lines() });
            self.finish(Outcome::Previewed);
        } else if plan.status() == Status::NeedsInput {
            self.complete(plan);
        } else if self.settings.rehearses {
            self.rehearse(plan);
        } else if self.settings.is_unattended {
            self.run(plan, &mut self.settings.rule());
        } else {
            let choice = Choice {
                plan: plan.clone(),
                readings: self.turn.readings.len(),
                can_edit: self.settings.editing != Editing::Never,
                has_request: self.turn.has_request(),
            };
            self.wait(State::Deciding(plan), Effect::Decide(choice));
        }
    }

    fn complete(&mut self, plan: Plan) {
        match plan.steps().iter().find_map(|step| step.missing().first()).cloned() {
            Some(missing) => self.wait(State::Completing { plan, missing: missing.clone() }, Effect::AskValue(missing)),
            None => {
                self.preview(&plan, Vec::new());
                self.settle(plan);
            }
        }
    }

    pub(super) fn take_value(&mut self, plan: Plan, missing: &Missing, value: &str) {
        if value.is_empty() {
            return self.finish(Outcome::Cancelled);
        }
        let answered = plan.answer(missing, value);
        // The variable decides which steps the picture needs, and what the later ones are given.
        let is_about_data = self.turn.has_request() && missing.name() == "--var";
        let next = self.validate(if is_about_data { self.planner().refit(answered) } else { answered });
        let secrets = next.as_ref().unwrap_or(&plan).secrets();
        let shown = if missing.is_secret() { MASK.to_owned() } else { secrets.mask(value) };
        let (arg_name, masked) = (missing.name(), shown != value);
        self.log(&Entry::ArgResolve { arg_name, user_value: &shown, validated: next.is_ok(), masked });
        match next {
            Ok(next) => self.complete(next),
            Err(invalid) => {
                self.effects.push(Effect::Faults(invalid));
                self.complete(plan);
            }
        }
    }

    pub(super) fn take_answer(&mut self, plan: Plan, answer: Answer) {
        match answer {
            Answer::Run => self.run(plan, &mut Person),
            Answer::Rehearse => self.rehearse(plan),
            Answer::Edit if self.settings.editing == Editing::Never => self.settle(plan),
            Answer::Edit => self.edit(plan),
            Answer::Explain => {
                self.effects.push(Effect::Explain(Explanation::of(&plan, &self.catalog)));
                self.settle(plan);
            }
            Answer::Others => self.list_others(plan),
            Answer::Pick(index) => self.pick(plan, self.turn.readings.get(index).cloned().as_ref()),
            Answer::Cancel => self.finish(Outcome::Cancelled),
        }
    }

    fn list_others(&mut self, plan: Plan) {
        let planner = Planner::new(&self.catalog, &self.workspace)
            .with_recipes(self.recipes.as_deref())
            .with_context(&self.turn.context);
        let readings =
            if self.turn.has_request() { planner.readings(&self.turn.goal, READINGS_LISTED) } else { Vec::new() };
        let others = self.other_than(&plan, readings.into_iter());
        self.wait(State::Choosing { plan, others: others.clone() }, Effect::Choose(others));
    }

    pub(super) fn pick(&mut self, present: Plan, chosen: Option<&Plan>) {
        let plan = chosen.unwrap_or(&present).clone();
        self.turn.is_corrected |= plan.draft().editable() != present.draft().editable();
        self.preview(&plan, Vec::new());
        self.settle(plan);
    }
}
