//! Putting a plan to the gate, and recording how its run went.

use std::io;

use super::State;
use crate::manifest::Example;
use crate::pipeline::{self, Approver, Consent, Review};
use crate::plan::Plan;
use crate::planner::Failure;
use crate::session::job::Watch;
use crate::session::{Effect, Job, Outcome, Report, Session, Trial};

/// Stands for the person who answered [`Answer::Run`].
pub(super) struct Person;

impl Approver for Person {
    fn decide(&mut self, _: &Review) -> io::Result<Consent> {
        Ok(Consent::Person)
    }
}

impl Session {
    fn watch(&self) -> Watch {
        Watch::new(self.recorder.clone(), self.keeps_errors(), self.turn.number)
    }

    fn start(&mut self, plan: Plan, effect: Effect) {
        let lesson = if self.turn.is_corrected && self.turn.has_request() { self.lesson(&plan) } else { None };
        self.turn.written = plan.draft().as_written(&self.workspace);
        self.wait(State::Running { plan, lesson }, effect);
    }

    pub(super) fn run(&mut self, plan: Plan, approver: &mut dyn Approver) {
        match pipeline::approve(plan.clone(), approver) {
            Ok(Some(approved)) => {
                let undo = self.records.as_ref().map(|records| records.undo_in(&self.workspace));
                let job = Job::new(approved, undo, self.settings.allows_destructive, self.watch());
                self.start(plan, Effect::Run(job));
            }
            Ok(None) => self.finish(Outcome::Cancelled),
            Err(error) => self.finish(Outcome::Refused(error)),
        }
    }

    pub(super) fn rehearse(&mut self, plan: Plan) {
        match pipeline::approve_rehearsal(plan.clone()) {
            Ok(rehearsable) => self.start(plan, Effect::Rehearse(Trial::new(rehearsable, self.watch()))),
            Err(error) => self.finish(Outcome::Refused(error)),
        }
    }

    pub(super) fn conclude(&mut self, plan: Plan, report: Report, lesson: Option<Example>) {
        if !self.settings.is_dry {
            plan.pipelines().take(report.lines_done).for_each(|steps| self.remember(steps));
            self.turn.written.truncate(report.lines_done);
            if let Some(Err(error)) =
                self.records.as_ref().map(|it| it.shelf().note(&plan, &self.turn.written, &self.workspace))
            {
                self.warn(format!("cannot note these steps for a recipe: {error}"));
            }
            let done = plan.pipelines().take(report.lines_done).flatten();
            self.turn.destination = done.filter_map(|step| step.destination(&self.workspace)).last();
            if let Some(lesson) = lesson
                && report.is_done()
            {
                self.learn(&lesson);
            }
        }
        self.note_failure(plan, &report);
        self.finish(report.outcome);
    }

    pub(super) fn note_failure(&mut self, plan: Plan, report: &Report) {
        if let Outcome::Failed(exit) = &report.outcome {
            let errors = exit.stderr().to_owned();
            self.failure = Some(Failure { plan, line: report.lines_done, code: exit.code(), errors });
        }
    }
}
