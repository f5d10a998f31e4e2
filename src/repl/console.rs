//! The driver: each effect of a session, done on the terminal.

use std::io::IsTerminal;
use std::sync::Arc;

use super::commands::Commands;
use super::progress::Follower;
use super::traceback::Tracebacks;
use super::{Args, Host, check, preview, question};
use crate::pipeline::{self, Input};
use crate::plan::Plan;
use crate::plan::report::Report;
use crate::session::{Consultation, Editable, Effect, Event, Job, Note, OFFLINE, Outcome, Session, Streams};
use crate::terminal::input::{self, Edited};
use crate::terminal::{Error, Kind, Result, Ui, Watched, editor};
use crate::text::display::{escape, escape_lines, shorten};

pub(crate) struct Console<'a> {
    pub(super) session: Session,
    pub(super) args: &'a Args,
    pub(super) ui: Ui,
    pub(super) host: Box<dyn Host + 'a>,
    pub(super) is_repl: bool,
    turn: Shown,
}

/// What has become of the turn under way.
#[derive(Default)]
struct Shown {
    /// The plan whose JSON is due at the end.
    plan: Option<Plan>,
    rehearsal: Option<serde_json::Value>,
    has_run: bool,
    /// The model's last reply about piped input, which is the answer if it holds no plan.
    answer: Option<String>,
    /// Why the turn was abandoned.
    error: Option<Error>,
}

impl<'a> Console<'a> {
    pub(crate) fn new(mut session: Session, args: &'a Args, ui: Ui, host: Box<dyn Host + 'a>) -> Result<Self> {
        let settings = args.over(*session.settings());
        session = session.with_settings(settings.offer_fixes(!settings.is_dry && ui.can_ask()));
        if args.log || args.log_raw_llm {
            let records = session.records().ok_or_else(|| Error::usage("this program has no folder for logs"))?;
            let log =
                records.start_log().map_err(|error| Error::file("write a log in", &records.log_folder(), error))?;
            session = session.with_log(log);
        }
        Ok(Self { session, args, ui, host, is_repl: false, turn: Shown::default() })
    }

    pub(crate) fn run(self) -> Result {
        match self.args.request() {
            // The process is about to end, and freeing a manifest word by word would take a tenth of its time.
            Some(request) => std::mem::ManuallyDrop::new(self).take(Event::Request(request)),
            None => super::interactive::run(self),
        }
    }

    /// Takes a turn, and offers to mend each failure. The result is that of the last plan that ran.
    pub(crate) fn take(&mut self, event: Event) -> Result {
        if let Event::Request(request) | Event::Line(request) = &event
            && let Some(result) = self.host.intercept(request, &mut self.session).or_else(|| self.talk(request))
        {
            return result;
        }
        let mut result = self.take_one(event);
        while self.session.can_mend() {
            let provider = self.session.provider_name();
            if !self.ui.confirm(&format!("Send the end of the error output to {provider} and plan a fix?"))? {
                break;
            }
            match self.take_one(Event::Mend) {
                next if self.turn.has_run => result = next,
                Err(error) if error.kind == Kind::Interrupted => return Err(error),
                Err(error) => self.ui.report(&error),
                Ok(()) => {}
            }
        }
        result
    }

    /// The plan for `request`, which is not offered.
    pub(crate) fn suggest(&mut self, request: &str) -> Result<Plan> {
        match self.drive(Event::Suggest(request.to_owned())) {
            Outcome::Suggested(plan) if plan.steps().is_empty() => Err(self.declined(&plan)),
            Outcome::Suggested(plan) => Ok(*plan),
            other => self.judge(other).and(Err(Error::silent(Kind::Failed))),
        }
    }

    /// What completes and colours lines for the programs in use.
    pub(super) fn commands(&self) -> Commands {
        Commands { catalog: Arc::clone(self.session.catalog()), workspace: self.session.workspace().clone() }
    }

    fn take_one(&mut self, event: Event) -> Result {
        let request = match &event {
            Event::Request(request) | Event::Line(request) if self.args.json => Some(request.clone()),
            _ => None,
        };
        let outcome = self.drive(event);
        let result = self.judge(outcome);
        let Some(plan) = self.turn.plan.take() else { return result };
        let error = result.as_ref().err().filter(|error| !error.message.is_empty());
        let answer = request.filter(|_| !plan.is_sure()).and_then(|request| self.session.answer(&request));
        let report = Report::of(&plan, self.session.author(&plan)).spelled(self.ui.spelling()).with_answer(answer);
        let report = if let Some(error) = error { report.with_error(&error.message) } else { report };
        if self.session.settings().rehearses {
            self.ui.json(&Rehearsed { plan: report, rehearsal: self.turn.rehearsal.take() })?;
        } else {
            self.ui.json(&report)?;
        }
        error.into_iter().for_each(|error| self.ui.report(error));
        result.map_err(|error| Error::silent(error.kind))
    }

    fn drive(&mut self, mut event: Event) -> Outcome {
        self.turn = Shown::default();
        loop {
            let mut reply = None;
            for effect in self.session.step(event) {
                match effect {
                    Effect::Finish(outcome) if self.turn.error.is_none() => return outcome,
                    Effect::Finish(outcome) => return Outcome::Abandoned(outcome.exit_code()),
                    // What could not be shown must not be asked about, or run.
                    _ if self.turn.error.is_some() => {}
                    other => match self.perform(other) {
                        Ok(event) => reply = event,
                        Err(error) => self.turn.error = Some(error),
                    },
                }
            }
            event = match (reply, &self.turn.error) {
                (Some(reply), _) => reply,
                (None, Some(error)) => Event::Abandon(error.kind.exit_code()),
                (None, None) => return Outcome::Cancelled,
            };
        }
    }

    fn perform(&mut self, effect: Effect) -> Result<Option<Event>> {
        let ui = &self.ui;
        let is_about_input = !self.session.context().piped.is_empty() && !self.args.json && !self.args.show_raw;
        match effect {
            Effect::Preview(preview) if self.args.json => self.turn.plan = Some(preview.plan().clone()),
            Effect::Preview(preview) => {
                preview::show(&preview, self.args, self.session.catalog(), ui)?;
                // No other program would serve a request about data better.
                let cuts_data = preview.plan().steps().iter().any(|step| step.command.starts_with("data "));
                if !preview.plan().is_sure() && !preview.plan().steps().is_empty() && !cuts_data {
                    self.other_programs().into_iter().for_each(|way| ui.notice(format_args!("  hint: {way}")));
                }
            }
            Effect::Explain(explanation) => check::show(&explanation, ui)?,
            Effect::Faults(invalid) => preview::show_faults(&invalid, ui),
            Effect::Note(Note::Reply(reply)) if is_about_input => self.turn.answer = Some(reply),
            Effect::Note(Note::Refusal(_)) if is_about_input => {}
            Effect::Note(note) => self.tell(note)?,
            Effect::Consult(consultation) => return Ok(Some(self.consult(*consultation))),
            Effect::AskValue(missing) => {
                let is_alone = self.session.settings().is_unattended && !self.args.interactive && !self.is_repl;
                return question::value(&missing, is_alone, ui).map(Some);
            }
            Effect::Decide(choice) => return question::decide(&choice, self.host.can_rehearse(), ui).map(Some),
            Effect::Choose(others) => return question::choose(&others, ui).map(Some),
            Effect::Edit(editable) => return self.edit(&editable).map(Some),
            Effect::Run(job) => return self.execute(job).map(Some),
            Effect::Rehearse(trial) => {
                let event = self.host.rehearse(&trial.with_streams(self.streams()), &mut self.turn.rehearsal);
                self.turn.has_run = !matches!(event, Ok(Event::Cancel));
                return event.map(Some);
            }
            Effect::Finish(_) => {}
        }
        Ok(None)
    }

    fn tell(&self, note: Note) -> Result {
        let (ui, args) = (&self.ui, self.args);
        match note {
            Note::Warning(warning) => ui.warn(warning),
            Note::Reply(reply) if args.show_raw && args.json => ui.notice(format_args!("Raw model output:\n{reply}")),
            Note::Reply(reply) if args.show_raw => ui.print(format_args!("Raw model output:\n{reply}"))?,
            Note::Refusal(words) if !args.show_raw => {
                ui.notice(format_args!("The model said: {}", shorten(&words, 400)))
            }
            Note::Reply(_) | Note::Refusal(_) => {}
            Note::Borrowed(cheat) => {
                ui.aside(&format_args!("From {}: {}", escape(&cheat.source), escape(&cheat.task)).into())
            }
            Note::Learned => ui.notice("Learned your correction; `:forget` in a session drops it."),
        }
        Ok(())
    }

    fn consult(&self, mut consultation: Consultation) -> Event {
        if !consultation.is_fix() {
            consultation.add_notes(&self.host.notes(consultation.request()));
        }
        let watched = Watched { provider: consultation.provider(), ui: &self.ui };
        Event::Consulted(consultation.send_through(&watched, self.ui.interrupt()))
    }

    /// A session edits in place, and so does a single request unless the user has chosen an editor.
    fn edit(&self, editable: &Editable) -> Result<Event> {
        let (ui, chosen) = (&self.ui, self.host.editor());
        if editable.is_retry() && !(ui.can_ask() && ui.confirm("Edit again?")?) {
            return Err(Error::silent(Kind::Failed));
        }
        let edited = if !self.is_repl && chosen.is_some() {
            editor::rewrite(editable.text(), chosen, ui)?
        } else {
            match input::edit(editable.text(), Arc::new(self.commands()), ui)? {
                Edited::Done(text) => Some(text),
                Edited::Elsewhere(text) => editor::rewrite(&format!("{}\n", text.trim_end()), chosen, ui)?,
                Edited::Cancelled => None,
            }
        };
        Ok(edited.map_or(Event::Cancel, Event::Edited))
    }

    fn streams(&self) -> Streams {
        // A step that reads its input must not swallow the rest of a piped session.
        let is_piped = self.is_repl && !std::io::stdin().is_terminal();
        let input = is_piped.then(|| if self.ui.can_ask() { Input::File("/dev/tty".into()) } else { Input::Null });
        Streams { captures: self.args.json, input, toolkit_errors: None }
    }

    fn execute(&mut self, job: Job) -> Result<Event> {
        self.turn.has_run = true;
        let mut runner = self.host.runner(job.plan())?;
        let (mut follower, tracebacks) =
            (Follower::new(&self.ui, self.args.speaks_aside(&self.ui)), Tracebacks::default());
        let toolkit_errors = (!tracing::enabled!(tracing::Level::DEBUG)).then(|| tracebacks.tap(&self.ui));
        let mut job = job.with_streams(Streams { toolkit_errors, ..self.streams() });
        if self.ui.can_ask() {
            let ui = self.ui.clone();
            job = job.ask_before_loss(move || ui.confirm("Go on without undo?").unwrap_or(false));
        }
        let mut report = job.run(runner.as_mut(), self.ui.interrupt(), &mut |progress| {
            tracebacks.report(&self.ui);
            follower.show(progress);
        });
        follower.end(&report);
        if let Some(error) = report.start_error().and_then(|error| self.host.explain_start(error)) {
            report.abandon(error.kind.exit_code());
            self.turn.error = Some(error);
        }
        Ok(Event::Ran(report))
    }

    /// Says what is left to say about how the turn ended.
    fn judge(&mut self, outcome: Outcome) -> Result {
        let ui = &self.ui;
        match outcome {
            Outcome::Done => self.present(),
            Outcome::Previewed | Outcome::Suggested(_) | Outcome::Dropped => Ok(()),
            Outcome::Cancelled => {
                ui.notice("Cancelled; nothing was run.");
                Ok(())
            }
            Outcome::Declined(_) if self.args.json => Err(Error::silent(Kind::Failed)),
            Outcome::Declined(plan) => match self.turn.answer.take() {
                Some(answer) if !plan.is_fallback() => ui.print(escape_lines(answer.trim())),
                _ => Err(self.declined(&plan)),
            },
            Outcome::Invalid(invalid) => self.invalid(&invalid),
            Outcome::TooLong => Err(Error::usage(outcome)),
            Outcome::NoFix(_) => {
                ui.warn(format_args!("{} {outcome}", self.session.provider_name()));
                Ok(())
            }
            Outcome::Refused(error @ pipeline::Error::HeldBack { .. }) if self.session.settings().rehearses => {
                Err(Error::failed(error).hint("run it without a rehearsal, and answer yourself"))
            }
            Outcome::Refused(error) => Err(refusal(error)),
            Outcome::NotStarted(_) => Err(Error::failed(outcome)),
            Outcome::Failed(exit) => Err(Error::silent(Kind::Step(exit.code()))),
            Outcome::Interrupted => Err(Error::silent(Kind::Interrupted)),
            Outcome::Abandoned(_) => Err(self.turn.error.take().unwrap_or_else(|| Error::silent(Kind::Failed))),
        }
    }

    /// Shows the faults of command lines that are the user's own.
    pub(super) fn invalid<T>(&self, invalid: &crate::plan::Invalid) -> Result<T> {
        preview::show_faults(invalid, &self.ui);
        if self.args.json {
            failure_as_json(&invalid.to_string(), Some(self.session.provider_name()), &self.ui)?;
        }
        Err(Error::silent(Kind::Failed))
    }

    fn other_programs(&self) -> Option<String> {
        if self.session.catalog().is_open() { None } else { self.host.other_programs(self.is_repl) }
    }

    pub(super) fn declined(&self, plan: &Plan) -> Error {
        let catalog = self.session.catalog();
        let mut lines = vec![match catalog.is_open() {
            true => "No commands were suggested.".to_owned(),
            false => format!("No {} commands were suggested.", catalog.programs().collect::<Vec<_>>().join(" or ")),
        }];
        if let Some(decline) = plan.decline() {
            lines.extend((!decline.reason().is_empty()).then(|| format!("  why: {}", escape(decline.reason()))));
            lines.extend((!decline.nearest().is_empty()).then(|| "  nearest:".to_owned()));
            lines.extend(decline.nearest().iter().map(|thing| format!("    {}", escape(&shorten(thing, 200)))));
        }
        let advice = ["name the action and its files".to_owned()].into_iter().chain(self.other_programs());
        Error::failed(lines.join("\n")).hint(advice.collect::<Vec<_>>().join("; "))
    }
}

/// The plan's object, with what its rehearsal did.
#[derive(serde::Serialize)]
struct Rehearsed<'a> {
    #[serde(flatten)]
    plan: Report<'a>,
    rehearsal: Option<serde_json::Value>,
}

/// The one object that `--json` prints when there is no plan to print.
pub(crate) fn failure_as_json(message: &str, provider: Option<&str>, ui: &Ui) -> Result {
    ui.json(&Report::of(&Plan::no_match(), provider.unwrap_or(OFFLINE)).with_error(message))
}

pub(crate) fn refusal(error: pipeline::Error) -> Error {
    match error {
        pipeline::Error::HeldBack { destructive_only: true, .. } => {
            Error::failed(error).hint("run it without -y, or add --allow-destructive")
        }
        pipeline::Error::HeldBack { .. } => {
            Error::failed(error).hint("run it without -y, to look at it and answer yourself")
        }
        other => Error::usage(other),
    }
}
