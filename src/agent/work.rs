//! From a tool call, through the gate, to its result.

use std::io;
use std::sync::atomic::Ordering;

use super::act::{Act, Answer, Work};
use super::detail::{Detail, Period};
use super::hooks::Moment;
use super::policy::{self, Decision, Mode, Rule};
use super::shell::{Command, Script};
use super::tools::{bash, change};
use super::{Agent, Host, Job, Notice, Outcome, Yes, always, reading};
use crate::model::{Message, ToolCall};
use crate::pipeline::{Approved, Approver, Consent, Review, approve};
use crate::plan::Effect;
use crate::sys::secret_files;
use crate::text::display::head;
use crate::tools::Failure;

const RESULT_LIMIT: usize = 64 << 10;
/// Tools that quote files, and mask each as a whole. Guessing at more would garble code that the model has to edit.
const VERBATIM: [&str; 2] = ["read_file", "grep"];

/// Says yes for a rule, or else asks.
struct Gatekeeper<'h> {
    is_allowed: bool,
    host: &'h mut dyn Host,
    /// What a person may agree to for good, and then whether they did.
    rules: Vec<Rule>,
    yes: Option<Yes>,
}

impl Approver for Gatekeeper<'_> {
    fn decide(&mut self, review: &Review) -> io::Result<Consent> {
        if self.is_allowed {
            return Ok(Consent::RuleWithDestructive);
        }
        self.yes = self.host.confirm(review, &self.rules);
        Ok(if self.yes.is_some() { Consent::Person } else { Consent::Refused })
    }
}

impl<'a> Agent<'a> {
    /// A result for each call, in order. Several calls are all read-only, and run at the same time.
    pub(super) fn run(&mut self, calls: &[ToolCall], job: &Job, host: &mut dyn Host) -> Vec<Message> {
        self.setup.workspace.forget_survey();
        let admitted: Vec<_> = calls.iter().map(|call| self.admit(call, job, host)).collect();
        let cancel = self.setup.cancel;
        let answers: Vec<(Answer, Period)> = std::thread::scope(|scope| {
            let start = |admitted| match admitted {
                Some(&Act { work: Work::Call(ref call), .. }) if calls.len() > 1 && !self.is_cancelled() => {
                    Some(scope.spawn(move || Period::of(|| call(cancel))))
                }
                _ => None,
            };
            let threads: Vec<_> =
                admitted.iter().map(|it| it.as_ref().ok().map(|it| it.0.action())).map(start).collect();
            let failed = |cause: &str| Period::of(|| Err(Failure(cause.to_owned())));
            let finished = threads.into_iter().zip(&admitted).map(|pair| match pair {
                (Some(thread), _) => thread.join().unwrap_or_else(|_| failed("the tool crashed")),
                (None, Ok((approved, was_asked))) => Period::of(|| self.perform(approved, *was_asked, host)),
                (None, Err(refusal)) => failed(&refusal.0),
            });
            finished.collect()
        });
        let mut results = Vec::new();
        for ((call, admitted), (answer, period)) in calls.iter().zip(&admitted).zip(answers) {
            if let Ok(act) = admitted.as_ref().map(|(approved, _)| approved.action()) {
                let is_edit = matches!(act.work, Work::Edit(_)) && answer.is_ok();
                let diff = if is_edit { act.lines.clone() } else { Vec::new() };
                self.note(Detail::Work { id: call.id().to_owned(), period, diff }, host);
            }
            let result = match answer {
                Ok(text) => Message::tool_result(call, self.fit(call, &text)),
                Err(Failure(text)) => Message::tool_error(call, self.fit(call, &text)),
            };
            host.notify(Notice::Result(&result));
            if admitted.is_ok() {
                self.announce(Moment::PostToolUse, Some(call), host);
            }
            results.push(result);
        }
        results
    }

    /// The approved act, and whether a person was asked.
    fn admit(&self, call: &ToolCall, job: &Job, host: &mut dyn Host) -> Result<(Approved<Act<'a>>, bool), Failure> {
        host.notify(Notice::Calling(call));
        let (name, workspace) = (call.name(), self.setup.workspace);
        let refusal = |reason: &str| Failure(format!("not run: {reason}"));
        let Some(tool) = self.tools().find(|tool| tool.name() == name) else {
            let names: Vec<_> = self.offered(job).map(|tool| tool.name()).collect();
            return Err(Failure(format!("there is no tool `{name}`; there are {}", names.join(", "))));
        };
        if !job.allows(name) {
            return Err(refusal(&format!("{name} is not among the tools allowed for this task")));
        }
        let mut act = tool.prepare(call.arguments().clone())?;
        if let Work::Shell { script, .. } = &act.work
            && holds_human_only(script, host)
        {
            act.needs_person.push("it holds a zyra command that may grant or reveal something".to_owned());
        }
        if self.is_sandboxed() && matches!(act.work, Work::Shell { .. }) {
            act.secret_files.retain(|place| !secret_files::is_dotenv(&place.path));
        }
        workspace.is_web_open.store(self.setup.mode == Mode::Auto, Ordering::Relaxed);
        let secrecy = policy::unnamed_secret(&act, workspace).map(|place| {
            let name = &place.names[0];
            format!("{name} may hold secrets, which only a yes or the rule Read({name}) lets the model see")
        });
        let is_allowed = match policy::decide(name, &act, self.setup.mode, workspace) {
            Decision::Refuse(reason) => return Err(refusal(&reason)),
            Decision::Ask
                if let Work::Shell { script, .. } = &act.work
                    && act.needs_person.is_empty()
                    && reading::only_reads(script, workspace, host) =>
            {
                act.effect = Effect::Reads;
                true
            }
            Decision::Ask
                if let Work::Shell { script, .. } = &act.work
                    && act.needs_person.is_empty()
                    && secrecy.is_none()
                    && reading::only_filters_what_is_allowed(script, workspace, host) =>
            {
                true
            }
            Decision::Ask if !host.can_ask() => {
                let needs_person = act.needs_person.first().or(secrecy.as_ref()).map(String::as_str);
                host.notify(Notice::NobodyToAsk { call, needs_person });
                let why = needs_person.unwrap_or("no rule allows it");
                return Err(refusal(&format!(
                    "this needs the user's approval ({why}), and there is no terminal to ask on"
                )));
            }
            decision => decision == Decision::Allow,
        };
        if let Some(reason) = self.objection(Moment::PreToolUse, Some(call)) {
            return Err(refusal(&reason));
        }
        if let (Work::Shell { script, .. }, false) = (&act.work, is_allowed) {
            let effects = script.commands.iter().map(|command| host.effect(&command.words));
            let least = if script.writes.is_empty() { Effect::Reads } else { Effect::Writes };
            act.effect = effects.fold(if script.is_plain { least } else { Effect::Unknown }, Effect::max);
            act.lines.extend(self.losses(script));
        }
        let rules = if is_allowed { Vec::new() } else { always::rules(name, &act, workspace, host) };
        act.needs_person.extend(secrecy);
        let mut gatekeeper = Gatekeeper { is_allowed, host, rules, yes: None };
        let approved = approve(act, &mut gatekeeper)?.ok_or_else(|| refusal("the user said no"))?;
        if gatekeeper.yes == Some(Yes::Always) {
            workspace.allow(gatekeeper.rules);
        }
        if let Some(site) = approved.action().site.as_ref().filter(|_| !is_allowed) {
            workspace.grant_host(&site.host);
        }
        Ok((approved, !is_allowed))
    }

    pub(super) fn is_sandboxed(&self) -> bool {
        self.setup.is_sandboxed || self.team.present().is_some_and(|member| member.runner.is_some())
    }

    fn perform(&mut self, approved: &Approved<Act<'a>>, was_asked: bool, host: &mut dyn Host) -> Answer {
        let (act, workspace) = (approved.action(), self.setup.workspace);
        if self.is_cancelled() {
            return Err(Failure("not run: the user interrupted".to_owned()));
        } else if act.needs_consent && act.site.is_none() && act.effect != Effect::Reads
            || matches!(act.work, Work::Shell { .. })
        {
            self.has_changed = true;
            workspace.note_change();
        }
        match &act.work {
            Work::Call(call) => call(self.setup.cancel),
            Work::Ask(question) => host.ask(question).ok_or_else(|| {
                Failure("nobody answered; go on with your best judgement, and say what you assumed".to_owned())
            }),
            Work::Handoff(name) if self.team.hand_to(name) => Ok(format!("{name} has the conversation now")),
            Work::Handoff(_) => Err(Failure("the conversation has been handed to another agent already".to_owned())),
            Work::Skill { name, text } => {
                self.note(Detail::Skill { name: name.clone() }, host);
                Ok(text.clone())
            }
            Work::Shell { line, script, timeout } => {
                self.keep_script((line, script), was_asked, host)?;
                let runner = self.team.runner().unwrap_or(&mut self.setup.runner);
                let answer = bash::run(line, *timeout, workspace, runner.as_mut(), host.watch(), self.setup.cancel);
                self.note_effects(host);
                answer
            }
            Work::Edit(edit) => {
                self.keep_file(&edit.path, &act.subjects[0], host)?;
                let applied = change::apply(edit, workspace);
                self.note_effects(host);
                applied?;
                if !was_asked {
                    host.notify(Notice::Edited(&act.lines));
                }
                Ok(format!("{} {}", if edit.before.is_some() { "changed" } else { "created" }, act.subjects[0]))
            }
            Work::Delegate { task, system, prefix } => {
                let job = Job { system: (*system).to_owned(), allowed_tools: Some(vec![format!("{prefix}*")]) };
                match self.delegate(task, &job, host) {
                    Outcome::Done(answer) => Ok(answer),
                    Outcome::Failed(error) => Err(error.into()),
                    Outcome::Blocked(reason) => Err(Failure(reason)),
                    Outcome::Interrupted => Err(Failure("the user interrupted".to_owned())),
                    Outcome::TurnLimit | Outcome::TokenLimit => Err(Failure("it stopped at its limit".to_owned())),
                }
            }
        }
    }

    fn fit(&self, call: &ToolCall, text: &str) -> String {
        let secrets = &self.setup.workspace.secrets;
        // Masked before the last cut, which could leave half a secret.
        let start = head(text, 2 * RESULT_LIMIT);
        let masked = if VERBATIM.contains(&call.name()) { secrets.mask_known(start) } else { secrets.mask(start) };
        match head(&masked, RESULT_LIMIT) {
            "" => "(no output)".to_owned(),
            whole if whole.len() == masked.len() && start.len() == text.len() => masked,
            part => format!("{part}\n[cut here; the whole has {} bytes]", text.len()),
        }
    }
}

/// Any word may be the program, since wrappers are too many to list.
fn holds_human_only(script: &Script, host: &mut dyn Host) -> bool {
    let mut commands = script.commands.iter().chain(&script.quoted).map(Command::completed);
    commands.any(|words| (0..words.len()).any(|at| host.is_human_only(&words[at..])))
}
