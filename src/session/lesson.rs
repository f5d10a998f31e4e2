//! Learning from the user's corrections.

use super::{Effect, Note, Session};
use crate::manifest::Example;
use crate::plan::{Plan, Step};
use crate::planner::{self, Planner};
use crate::text::redact::MASK;

impl Session {
    /// Hands the planner the examples for the programs in use. A store that cannot be read must not stop planning.
    pub(crate) fn load_lessons(&mut self) {
        let Some(records) = &self.records else { return };
        let (mut examples, warning) = match records.lessons().load() {
            Ok(found) => {
                let damaged = |line| format!("line {line} of wizard_examples.jsonl is damaged, and is skipped");
                (found.rows, found.corrupt_lines.first().map(damaged))
            }
            Err(error) => (Vec::new(), Some(format!("cannot read the learned examples: {error}"))),
        };
        examples.retain(|example| example.command.split(' ').next().is_some_and(|it| self.catalog.offers(it)));
        self.context.learned = examples;
        if let Some(warning) = warning
            && !std::mem::replace(&mut self.has_warned_of_lessons, true)
        {
            self.warn(warning);
        }
    }

    /// The example that the corrected `plan` makes of the turn's request, if it makes one.
    pub(super) fn lesson(&self, plan: &Plan) -> Option<Example> {
        let request = &self.turn.goal;
        if self.records.is_none() || self.is_command(request) || self.leans_on_context(request, plan) {
            return None;
        }
        // As written, so that a glob stays one; but only the checked lines are sure to be masked.
        let mut lines = plan.lines();
        if !lines.iter().any(|line| line.contains(MASK)) {
            lines = plan.draft().statements.iter().map(|statement| statement.source.trim().to_owned()).collect();
        }
        Some(Example { request: self.turn.secrets.mask(&plan.secrets().mask(request)), command: lines.join("\n") })
    }

    /// The answer to a follow-up would be wrong after other turns.
    fn leans_on_context(&self, request: &str, plan: &Plan) -> bool {
        let before = &self.turn.context;
        let reads = |step: &Step, file: &str| {
            step.argv().iter().any(|word| word == file) && !step.outputs.iter().any(|output| output == file)
        };
        if let Some(file) = before.last_file()
            && !request.contains(file)
            && plan.steps().iter().any(|step| reads(step, file))
        {
            return true;
        }
        let mut fresh = planner::Context::new();
        fresh.learned.clone_from(&before.learned);
        let lines = |context| {
            Planner::new(&self.catalog, &self.workspace)
                .with_recipes(self.recipes.as_deref())
                .with_context(context)
                .plan(request)
                .lines()
        };
        lines(&fresh) != lines(before)
    }

    pub(super) fn learn(&mut self, example: &Example) {
        match self.records.as_ref().map(|records| records.lessons().add(example)) {
            Some(Ok(())) => self.effects.push(Effect::Note(Note::Learned)),
            Some(Err(error)) => self.warn(format!("cannot learn this correction: {error}")),
            None => {}
        }
    }
}
