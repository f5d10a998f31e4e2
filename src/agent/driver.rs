//! Carries out the machine's effects, and tells it what came of them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use super::attach::Attachment;
use super::detail::{Briefing, Change, Detail, Period};
use super::hooks::{Hooks, Moment};
use super::machine::{Effect, Event, Limits, Machine, Outcome};
use super::originals::Originals;
use super::policy::{Mode, names_tool};
use super::secrets::outgoing;
use super::session::{Entry, Session};
use super::team::Team;
use super::tools::{self, Class, Tool};
use super::transcript::{Record, Transcript};
use super::{Host, Notice, Steer, Workspace};
use crate::model::{self, Message, Provider, Reply, Request, ToolCall};
use crate::pipeline::Runner;
use crate::pipeline::undo::{Recording, Store};
use crate::text::display::{head, shorten};

/// How much of each message the model is shown for a summary.
const SUMMARY_EXCERPT: usize = 2000;

/// What an agent is made of.
pub(crate) struct Setup<'a> {
    pub(crate) provider: &'a dyn Provider,
    /// Runs the model's shell lines, and nothing else.
    pub(crate) runner: Box<dyn Runner + 'a>,
    /// Whether that runner hides the workspace's `.env` files.
    pub(crate) is_sandboxed: bool,
    pub(crate) workspace: &'a Workspace,
    pub(crate) tools: Vec<Tool<'a>>,
    pub(crate) hooks: Hooks,
    pub(crate) mode: Mode,
    pub(crate) limits: Limits,
    pub(crate) temperature: Option<f64>,
    pub(crate) max_tokens: Option<u32>,
    pub(crate) undo: Store,
    pub(crate) cancel: &'a AtomicBool,
}

/// What holds for one prompt.
#[derive(Default)]
pub(crate) struct Job {
    pub(crate) system: String,
    /// The only tools that may be called.
    pub(crate) allowed_tools: Option<Vec<String>>,
}

pub(crate) struct Agent<'a> {
    pub(crate) setup: Setup<'a>,
    pub(crate) session: Session,
    pub(crate) transcript: Transcript,
    pub(crate) team: Team<'a>,
    pub(crate) originals: Originals,
    /// The last that was saved.
    briefing: Briefing,
    /// The files that the present prompt has changed.
    pub(super) recording: Option<Recording>,
    /// What the session has been told of them.
    pub(super) changes: BTreeMap<String, Change>,
    pub(super) has_changed: bool,
    /// Whether the conversation at hand is a nested agent's, of which only the cost is kept.
    is_nested: bool,
    has_failed_to_save: bool,
}

impl<'a> Agent<'a> {
    pub(crate) fn new(setup: Setup<'a>, session: Session, transcript: Transcript) -> Self {
        let (team, originals, briefing, changes, has_changed, is_nested, has_failed_to_save) = Default::default();
        Self {
            setup,
            session,
            transcript,
            team,
            originals,
            briefing,
            recording: None,
            changes,
            has_changed,
            is_nested,
            has_failed_to_save,
        }
    }

    pub(crate) fn with_team(mut self, team: Team<'a>) -> Self {
        self.team = team;
        self.take_model();
        self
    }

    pub(crate) fn is_sandboxed_throughout(&self) -> bool {
        self.setup.is_sandboxed || self.team.is_sandboxed()
    }

    fn take_model(&mut self) {
        if let Some(member) = self.team.present() {
            let setup = &mut self.setup;
            (setup.provider, setup.temperature, setup.max_tokens) =
                (member.provider, member.temperature, member.max_tokens);
        }
    }

    /// Works on `prompt` until the model is done or something stops it.
    pub(crate) fn prompt(&mut self, prompt: &str, job: &Job, host: &mut dyn Host) -> Outcome {
        let workspace = self.setup.workspace;
        // The user may have edited files since the last prompt.
        workspace.note_change();
        let prompt = workspace.secrets.mask(prompt);
        let outcome = self.converse(Event::Prompt(prompt), job, host);
        self.changes.clear();
        let reason = match &outcome {
            Outcome::Blocked(reason) => Some(workspace.secrets.mask(reason)),
            Outcome::Failed(error) => Some(workspace.secrets.mask(&error.to_string())),
            _ => None,
        };
        self.note(Detail::Ended { status: outcome.status().to_owned(), reason }, host);
        if let Some(Err(error)) = self.recording.take().map(Recording::finish) {
            host.notify(Notice::Warning(format!("undo may not cover these edits: {error}")));
        }
        if std::mem::take(&mut self.has_changed)
            && let Err(error) = workspace.refresh_graph()
        {
            host.notify(Notice::Warning(format!("the code graph is out of date: {error}")));
        }
        self.announce(Moment::Stop, None, host);
        outcome
    }

    /// Replaces the conversation by a summary, which is the outcome's text unless there was nothing to replace.
    pub(crate) fn compact(&mut self, host: &mut dyn Host) -> Outcome {
        self.converse(Event::Compact, &Job::default(), host)
    }

    /// Adds material to the conversation, for the next prompt.
    pub(crate) fn attach(&mut self, attachment: Attachment, host: &mut dyn Host) {
        let (note, warning) = attachment.into_note(self.setup.limits.context_tokens);
        warning.into_iter().for_each(|warning| host.notify(Notice::Warning(warning)));
        self.tell(note, host);
    }

    /// Adds a note to the conversation, for the next prompt.
    pub(crate) fn tell(&mut self, note: String, host: &mut dyn Host) {
        let record = Record::Message { message: Message::note(note) };
        self.transcript.apply(record.clone());
        self.save(record, host);
    }

    pub(crate) fn clear(&mut self, host: &mut dyn Host) {
        self.transcript.apply(Record::Clear);
        self.save(Record::Clear, host);
    }

    /// Runs hooks that cannot block. They run after Ctrl-C too, since they may be there to clean up.
    pub(crate) fn announce(&mut self, moment: Moment, call: Option<&ToolCall>, host: &mut dyn Host) {
        let (root, never) = (&self.setup.workspace.root, AtomicBool::new(false));
        let failures = self.setup.hooks.run(moment, call, &self.session.id, root, &never);
        for failure in failures {
            self.note(Detail::HookFailed { reason: self.setup.workspace.secrets.mask(&failure) }, host);
            host.notify(Notice::Warning(failure));
        }
    }

    /// Runs hooks that can block, and says why one did.
    pub(super) fn objection(&self, moment: Moment, call: Option<&ToolCall>) -> Option<String> {
        self.setup.hooks.run(moment, call, &self.session.id, &self.setup.workspace.root, self.setup.cancel).pop()
    }

    /// The tools that the model is told of.
    pub(crate) fn offered(&self, job: &Job) -> impl Iterator<Item = &Tool<'a>> {
        let is_plan = self.setup.mode == Mode::Plan;
        let is_off = move |tool: &Tool<'_>| {
            is_plan && tool.class == Class::Changes
                || self.setup.mode == Mode::Deny && tools::WEB.contains(&tool.name())
        };
        self.tools().filter(move |tool| job.allows(tool.name()) && !is_off(tool))
    }

    /// Those of the agent that has the conversation.
    pub(super) fn tools(&self) -> impl Iterator<Item = &Tool<'a>> {
        let member = self.team.present();
        let common = self.setup.tools.iter().filter(move |tool| member.is_none_or(|it| it.tools.holds(tool.name())));
        common.chain(member.into_iter().flat_map(|member| &member.own_tools))
    }

    pub(super) fn delegate(&mut self, task: &str, job: &Job, host: &mut dyn Host) -> Outcome {
        self.is_nested = true;
        let outcome = self.converse(Event::Prompt(self.setup.workspace.secrets.mask(task)), job, host);
        self.is_nested = false;
        self.transcript.apply(Record::Clear);
        outcome
    }

    fn converse(&mut self, mut event: Event, job: &Job, host: &mut dyn Host) -> Outcome {
        let parallel = self.setup.tools.iter().filter(|tool| tool.class == Class::Reads);
        let parallel = parallel.map(|tool| tool.name().to_owned()).collect();
        let mut machine = Machine::new(std::mem::take(&mut self.transcript), self.setup.limits, parallel);
        let outcome = 'conversation: loop {
            let (mut next, is_steered) = (None, matches!(event, Event::Noted(_)));
            for effect in machine.step(event) {
                let messages = machine.transcript.messages();
                match effect {
                    Effect::Save(record) => self.save(record, host),
                    Effect::Finish(outcome) => break 'conversation outcome,
                    _ if self.is_cancelled() => {}
                    Effect::Query => {
                        let steer = if is_steered { Steer::GoOn } else { host.steer(machine.transcript.usage) };
                        next = Some(match steer {
                            Steer::GoOn => self.query(messages, job, host),
                            Steer::Note(text) => Event::Noted(self.setup.workspace.secrets.mask(&text)),
                            Steer::Stop(reason) => Event::Blocked(reason),
                        });
                    }
                    Effect::Summarize(count) => next = Some(self.summarize(&messages[..count], host)),
                    Effect::Run(calls) => next = Some(Event::Results(self.run(&calls, job, host))),
                }
            }
            event = match next {
                Some(next) if !self.is_cancelled() => next,
                Some(Event::Results(results)) => Event::Interrupted(results),
                _ => Event::Interrupted(Vec::new()),
            };
        };
        // While the machine has the transcript, ours collects what nested agents spend.
        machine.transcript.usage += self.transcript.usage;
        self.transcript = machine.transcript;
        outcome
    }

    fn query(&mut self, messages: &[Message], job: &Job, host: &mut dyn Host) -> Event {
        if let Some((from, to)) = self.team.hand_over() {
            self.take_model();
            host.notify(Notice::HandedTo(&to));
            self.note(Detail::Handoff { from, to }, host);
        }
        if let Some(reason) = self.objection(Moment::PreQuery, None) {
            return Event::Blocked(reason);
        }
        let role = self.team.present().filter(|_| !self.is_nested).map_or("", |member| &member.instructions);
        let secrets = &self.setup.workspace.secrets;
        let spec = |Tool { spec, .. }: &Tool<'_>| {
            model::Tool::new(spec.name(), secrets.mask_known(spec.description()), spec.parameters().clone())
        };
        let request = Request::new(messages.iter().map(|message| outgoing(message.clone(), secrets)).collect())
            .with_system(secrets.mask(&format!("{}{role}", job.system)))
            .with_tools(self.offered(job).map(spec).collect())
            .with_temperature(self.setup.temperature)
            .with_max_tokens(self.setup.max_tokens);
        let mut reply = self.complete(&request, None, host);
        reply.iter_mut().flat_map(|reply| reply.message_mut().arguments_mut()).for_each(tools::drop_if_too_large);
        let message = reply.as_ref().ok().filter(|_| !self.is_nested).map(|reply| reply.clone().into_message());
        host.notify(Notice::Replied(message.as_ref()));
        self.announce(Moment::PostQuery, None, host);
        reply.map_or_else(Event::Failed, Event::Replied)
    }

    /// Calls the model, and notes what it was given. `excerpt` is the text of a request for a summary.
    fn complete(
        &mut self,
        request: &Request,
        excerpt: Option<String>,
        host: &mut dyn Host,
    ) -> Result<Reply, model::Error> {
        let (provider, is_shown) = (self.setup.provider, !self.is_nested && excerpt.is_none());
        let briefing = Briefing {
            agent: self.team.present().map(|member| member.name.clone()),
            provider: provider.name().to_owned(),
            model: provider.model(),
            system: request.system().to_owned(),
            tools: request.tools().to_vec(),
        };
        if briefing != self.briefing {
            self.briefing = briefing.clone();
            self.note(Detail::Briefing(briefing), host);
        }
        host.notify(Notice::Waiting);
        let (reply, period) = Period::of(|| {
            provider.complete(request, self.setup.cancel, &mut |event| {
                if is_shown || matches!(event, model::Event::Adjusted(_)) {
                    host.notify(Notice::Streamed(event));
                }
            })
        });
        let error = reply.as_ref().err().map(|error| self.setup.workspace.secrets.mask(&error.to_string()));
        let messages = request.messages().len();
        self.note(Detail::Query { period, messages, excerpt, error }, host);
        reply
    }

    fn summarize(&mut self, messages: &[Message], host: &mut dyn Host) -> Event {
        let (mut log, secrets) = (String::new(), &self.setup.workspace.secrets);
        for message in messages.iter().map(|message| outgoing(message.clone(), secrets)) {
            // What the user said and earlier summaries are worth their full length.
            let limit = if message.tool_call_id().is_some() { SUMMARY_EXCERPT } else { usize::MAX };
            let _ = writeln!(log, "[{:?}] {}", message.role(), head(message.text(), limit));
            for call in message.tool_calls() {
                let _ =
                    writeln!(log, "[Call] {} {}", call.name(), shorten(&call.arguments().to_string(), SUMMARY_EXCERPT));
            }
        }
        let request = Request::new(vec![Message::note(&log)]).with_system(include_str!("../../prompts/compact.md"));
        let reply = self.complete(&request, Some(log), host);
        let reply = reply.map(|reply| Reply::new(secrets.mask(reply.text())).with_usage(reply.usage()));
        host.notify(Notice::Replied(None));
        reply.map_or_else(Event::Failed, Event::Replied)
    }

    fn save(&mut self, record: Record, host: &mut dyn Host) {
        let record = match record {
            Record::Message { message } => {
                Record::Message { message: outgoing(message, &self.setup.workspace.secrets) }
            }
            other => other,
        };
        match record {
            Record::Message { message } if self.is_nested => return self.note(Detail::Nested { message }, host),
            Record::Compaction { .. } | Record::Clear if self.is_nested => return,
            Record::Compaction { .. } => host.notify(Notice::Compacted),
            _ => {}
        }
        self.append(Entry::Record(record), host);
    }

    pub(crate) fn note(&mut self, detail: Detail, host: &mut dyn Host) {
        self.append(Entry::Detail(detail), host);
    }

    fn append(&mut self, entry: Entry, host: &mut dyn Host) {
        if let Err(error) = self.session.append(entry)
            && !std::mem::replace(&mut self.has_failed_to_save, true)
        {
            host.notify(Notice::Warning(format!(
                "cannot save the session to {}: {error}",
                self.session.path.display()
            )));
        }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.setup.cancel.load(Ordering::Relaxed)
    }
}

impl Job {
    pub(super) fn allows(&self, tool: &str) -> bool {
        self.allowed_tools.as_ref().is_none_or(|names| names.iter().any(|name| names_tool(name, tool)))
    }
}
