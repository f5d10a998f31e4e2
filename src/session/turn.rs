//! The course of one turn.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::job::Watch;
use super::{
    Answer, Choice, Consultation, Consulted, Editable, Editing, Effect, Event, Explanation, Job, Note, Outcome,
    Preview, REQUEST_LIMIT, Report, Session, Trial, typed,
};
use crate::manifest::Example;
use crate::pipeline::events::Entry;
use crate::pipeline::{self, Approver, Consent, Review};
use crate::plan::{self, Draft, Invalid, Missing, Plan, Status, Step, validate};
use crate::planner::{self, Failure, Planner};
use crate::syntax::Statement;
use crate::text::redact::{self, MASK, Secrets};

/// How many readings a plan that is not sure comes with, itself included.
const READINGS_SHOWN: usize = 3;
/// How many there are for a user who asks for the others.
const READINGS_LISTED: usize = 5;

/// What is known about the turn under way, or the last one.
#[derive(Default)]
pub(super) struct Turn {
    /// Tells this turn's replies and reports from those of a turn that was cancelled.
    number: u64,
    purpose: Purpose,
    /// The request or the typed commands, which a fix has to finish.
    pub(super) goal: String,
    /// The context as it was before the request joined it.
    pub(super) context: planner::Context,
    /// The secrets that planning found in the last request.
    pub(super) secrets: Secrets,
    /// What the last preview gave to pick from.
    readings: Vec<Plan>,
    /// The lines that the log's result is about.
    lines: Vec<String>,
    /// Where the `cd` steps that ran have led.
    pub(super) destination: Option<PathBuf>,
    /// The lines that are running, with their patterns. Once they have run, those may match other files.
    written: Vec<Statement>,
    /// The user has edited the plan or picked another reading.
    is_corrected: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Purpose {
    Request,
    /// A request that is run as a command if it has no plan, as `touch foo` may not.
    Line,
    Suggestion,
    #[default]
    Command,
    /// A fix is no reading of the request, and teaches nothing about it.
    Fix,
}

/// What the turn waits for.
#[derive(Default)]
pub(super) enum State {
    #[default]
    Idle,
    Consulting,
    /// `plan` is absent if the text was not valid to begin with.
    Editing {
        plan: Option<Plan>,
    },
    Completing {
        plan: Plan,
        missing: Missing,
    },
    Deciding(Plan),
    Choosing {
        plan: Plan,
        others: Vec<Plan>,
    },
    Running {
        plan: Plan,
        lesson: Option<Example>,
    },
}

/// Stands for the person who answered [`Answer::Run`].
struct Person;

impl Approver for Person {
    fn decide(&mut self, _: &Review) -> io::Result<Consent> {
        Ok(Consent::Person)
    }
}

impl Turn {
    fn has_request(&self) -> bool {
        matches!(self.purpose, Purpose::Request | Purpose::Line)
    }
}

impl Session {
    pub(super) fn handle(&mut self, event: Event) {
        tracing::debug!(turn = self.turn.number, ?event);
        match (std::mem::take(&mut self.state), event) {
            (State::Idle, Event::Request(request)) => self.plan(Purpose::Request, request),
            (State::Idle, Event::Suggest(request)) => self.plan(Purpose::Suggestion, request),
            (State::Idle, Event::Command(text)) => self.take_commands(text),
            (State::Idle, Event::Draft(draft)) => self.take_draft(*draft),
            (State::Idle, Event::Line(line)) if self.is_command(&line) => self.take_commands(line),
            (State::Idle, Event::Line(line)) => self.plan(Purpose::Line, line),
            (State::Idle, Event::Revise(text)) => self.revise(text),
            (State::Idle, Event::Mend) if self.can_mend() => self.mend(),
            (State::Idle, _) => {}
            (_, Event::Cancel) => self.finish(Outcome::Cancelled),
            (_, Event::Abandon(code)) => self.finish(Outcome::Abandoned(code)),
            (State::Consulting, Event::Consulted(reply)) if reply.turn == self.turn.number => self.take_reply(reply),
            (State::Editing { plan }, Event::Edited(text)) => self.take_edit(plan, text),
            (State::Completing { plan, missing }, Event::Value(value)) => self.take_value(plan, &missing, &value),
            (State::Deciding(plan), Event::Answer(answer)) => self.take_answer(plan, answer),
            (State::Choosing { plan, others }, Event::Answer(Answer::Pick(index))) => {
                self.pick(plan, others.get(index))
            }
            (State::Choosing { .. }, Event::Answer(Answer::Cancel)) => self.finish(Outcome::Cancelled),
            (State::Running { plan, lesson }, Event::Ran(report)) if report.turn == self.turn.number => {
                self.conclude(plan, report, lesson)
            }
            (State::Running { plan, .. }, Event::Dropped(report)) if report.turn == self.turn.number => {
                self.note_failure(plan, &report);
                self.finish(if report.is_done() { Outcome::Dropped } else { report.outcome });
            }
            (state, _) => self.state = state,
        }
    }

    fn begin(&mut self, purpose: Purpose, goal: String) {
        let secrets = std::mem::take(&mut self.turn.secrets);
        self.turn = Turn { number: self.turn.number + 1, purpose, goal, secrets, ..Turn::default() };
        if purpose != Purpose::Suggestion {
            self.failure = None;
        }
    }

    fn wait(&mut self, state: State, effect: Effect) {
        self.state = state;
        self.effects.push(effect);
    }

    fn finish(&mut self, outcome: Outcome) {
        let has_result = !matches!(
            outcome,
            Outcome::Cancelled | Outcome::Suggested(_) | Outcome::Invalid(_) | Outcome::TooLong | Outcome::NoFix(_)
        );
        let (code, lines) = (outcome.exit_code(), std::mem::take(&mut self.turn.lines));
        if has_result {
            self.log(&Entry::Result { returncode: code.into(), ok: code == 0, commands: &lines });
        }
        tracing::debug!(turn = self.turn.number, code, "finished");
        self.wait(State::Idle, Effect::Finish(outcome));
    }

    fn validate(&self, draft: Draft) -> Result<Plan, Invalid> {
        validate(draft, &self.catalog, &self.workspace).map(|plan| self.assessed(plan))
    }

    /// With what undo could take back of each step.
    fn assessed(&self, plan: Plan) -> Plan {
        match &self.records {
            Some(records) if !plan.steps().iter().all(Step::is_assessed) => {
                records.undo_in(&self.workspace).assess(plan)
            }
            _ => plan,
        }
    }

    fn plan(&mut self, purpose: Purpose, request: String) {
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
            None => {
                let plan = tracing::debug_span!("plan").in_scope(|| self.planner().plan(&self.turn.goal));
                self.take_plan(plan, &[]);
            }
        }
    }

    fn mend(&mut self) {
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
            turn: self.turn.number,
        };
        self.wait(State::Consulting, Effect::Consult(Box::new(consultation)));
    }

    fn take_reply(&mut self, consulted: Consulted) {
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

    fn take_commands(&mut self, text: String) {
        self.take_draft(Draft::parse(&text));
    }

    fn take_draft(&mut self, draft: Draft) {
        self.begin(Purpose::Command, draft.typed.clone());
        let tried = draft.statements.clone();
        match self.validate(draft) {
            Ok(plan) => self.offer(plan),
            Err(invalid) => {
                self.context.note_plan(tried);
                self.finish(Outcome::Invalid(invalid));
            }
        }
    }

    /// A command that is no longer valid is the one most in need of editing.
    fn revise(&mut self, text: String) {
        self.begin(Purpose::Command, text.clone());
        match self.validate(Draft::parse(&text)) {
            Ok(plan) if !plan.steps().is_empty() => self.edit(plan),
            _ => self.wait(State::Editing { plan: None }, Effect::Edit(Editable { text, is_retry: false })),
        }
    }

    fn shortened(&self, mut plan: Plan) -> Plan {
        if let Some(limit) = self.settings.max_lines {
            plan.truncate(limit.get());
        }
        self.assessed(plan)
    }

    pub(super) fn offer(&mut self, plan: Plan) {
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

    fn preview(&mut self, plan: &Plan, readings: Vec<Plan>) {
        if plan.status() != Status::NoMatch {
            self.last_plan = Some(plan.clone());
        }
        // A look at a file, between a picture and an edit of it, leaves the picture as the thing to edit.
        if plan.steps().iter().any(|step| step.effect() > plan::Effect::Reads) {
            self.context.note_plan(plan.draft().as_written(&self.workspace));
        }
        self.turn.lines = plan.lines();
        let request = self.turn.has_request().then(|| plan.secrets().mask(&self.turn.secrets.mask(&self.turn.goal)));
        self.effects.push(Effect::Preview(Preview { plan: plan.clone(), request, readings }));
    }

    fn only_previews(&self, plan: &Plan) -> bool {
        self.settings.is_dry && !(self.settings.rehearses && plan.status() == Status::Ready)
    }

    /// Takes a plan that has been previewed to the next question, or through the gate.
    fn settle(&mut self, plan: Plan) {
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

    fn take_value(&mut self, plan: Plan, missing: &Missing, value: &str) {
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

    fn take_answer(&mut self, plan: Plan, answer: Answer) {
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

    fn pick(&mut self, present: Plan, chosen: Option<&Plan>) {
        let plan = chosen.unwrap_or(&present).clone();
        self.turn.is_corrected |= plan.draft().editable() != present.draft().editable();
        self.preview(&plan, Vec::new());
        self.settle(plan);
    }

    fn edit(&mut self, plan: Plan) {
        let text = plan.draft().editable();
        self.wait(State::Editing { plan: Some(plan) }, Effect::Edit(Editable { text, is_retry: false }));
    }

    fn take_edit(&mut self, original: Option<Plan>, text: String) {
        let mut draft = Draft::parse(&text);
        if let Some(original) = &original {
            // Unchanged commands are still not the user's own, so what holds them back stays.
            if draft.editable() == original.draft().editable() {
                return self.pick(original.clone(), None);
            }
            draft.secrets = original.secrets().clone();
        }
        let edited = match self.validate(draft) {
            Ok(edited) => edited,
            Err(invalid) => {
                self.effects.push(Effect::Faults(invalid));
                return self.wait(State::Editing { plan: original }, Effect::Edit(Editable { text, is_retry: true }));
            }
        };
        if edited.steps().is_empty() {
            self.preview(&edited, Vec::new());
            return self.finish(Outcome::Cancelled);
        }
        let before = original.as_ref().map(Plan::lines).unwrap_or_default();
        self.log(&Entry::Edit { original: &before, edited: &edited.lines() });
        if self.turn.purpose == Purpose::Command {
            self.turn.goal = edited.lines().join("\n");
        }
        self.turn.is_corrected = true;
        self.preview(&edited, Vec::new());
        self.settle(edited);
    }

    fn watch(&self) -> Watch {
        Watch::new(self.recorder.clone(), self.keeps_errors(), self.turn.number)
    }

    fn start(&mut self, plan: Plan, effect: Effect) {
        let lesson = if self.turn.is_corrected && self.turn.has_request() { self.lesson(&plan) } else { None };
        self.turn.written = plan.draft().as_written(&self.workspace);
        self.wait(State::Running { plan, lesson }, effect);
    }

    fn run(&mut self, plan: Plan, approver: &mut dyn Approver) {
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

    fn rehearse(&mut self, plan: Plan) {
        match pipeline::approve_rehearsal(plan.clone()) {
            Ok(rehearsable) => self.start(plan, Effect::Rehearse(Trial::new(rehearsable, self.watch()))),
            Err(error) => self.finish(Outcome::Refused(error)),
        }
    }

    fn conclude(&mut self, plan: Plan, report: Report, lesson: Option<Example>) {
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

    fn note_failure(&mut self, plan: Plan, report: &Report) {
        if let Outcome::Failed(exit) = &report.outcome {
            let errors = exit.stderr().to_owned();
            self.failure = Some(Failure { plan, line: report.lines_done, code: exit.code(), errors });
        }
    }
}
