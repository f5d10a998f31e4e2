//! Starting turns, waiting for them and stopping them.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use chrono::Utc;
use serde_json::json;

use super::args::WorkerFlags;
use super::{Desk, settings, view};
use crate::cli::provider::Choice;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Error, Kind, Result};
use crate::crew::executor;
use crate::crew::session::Permission;
use crate::crew::{Manager, Session, Status, turn};
use crate::providers::Preset;
use crate::text::display::count;

/// The exit codes of our agent that say more than "failed": the project, credentials and the sandbox.
const TELLING_CODES: [i32; 3] = [3, 4, 5];

impl Desk<'_> {
    pub(super) fn spawn(&self, task: &[String], flags: &WorkerFlags, is_async: bool) -> Result {
        // One that only reads should see the work that is not committed.
        let only_reads = flags.permission.or(self.context.config()?.crew.permission) == Some(Permission::Deny);
        let usual = if only_reads { settings::Usual::InPlace } else { settings::Usual::WorktreeIfTracked };
        let (order, choice) = settings::order(flags, usual, self.context)?;
        let manager = self.prompter(choice.as_ref(), &order.folder)?;
        let task = self.text(task)?;
        self.follow(&manager, is_async, || manager.spawn(&task, &order, None))
    }

    pub(super) fn resume(&self, part: &str, message: &[String], is_async: bool) -> Result {
        let session = self.session(part)?;
        let preset = session.worker.provider.as_deref().and_then(Preset::named);
        let choice = preset.map(|preset| Choice::of(preset, self.context)).transpose()?;
        let manager = self.prompter(choice.as_ref(), &session.folder)?;
        let message = self.text(message)?;
        self.follow(&manager, is_async, || manager.resume(&session.id, &message, None))
    }

    fn text(&self, words: &[String]) -> Result<String> {
        if words == ["-"] && !self.is_typed {
            self.context.ui.read_stdin(super::TEXT_LIMIT)
        } else {
            Ok(words.join(" "))
        }
    }

    fn follow(
        &self,
        manager: &Manager,
        is_async: bool,
        start: impl FnOnce() -> crate::crew::Result<Session>,
    ) -> Result {
        let (ui, interrupt) = (&self.context.ui, self.context.interrupt());
        let session = start()?;
        let ids = std::slice::from_ref(&session.id);
        if is_async && session.is_running() {
            return match (self.as_json, self.is_typed || ui.is_terminal()) {
                (true, _) => ui.json(&view::summary(&session)),
                (_, true) => ui.show(&view::state(&session).text(format_args!("  {}", session.id))),
                _ => ui.print(&session.id),
            };
        }
        let mut ended = self.watch(manager, ids, None)?;
        if interrupt.load(Ordering::Relaxed) {
            ended = manager.kill(ids)?;
        }
        self.conclude(&ended[0])?;
        match &ended[0] {
            _ if interrupt.load(Ordering::Relaxed) => Err(Error::silent(Kind::Interrupted)),
            Session { status: Status::Completed, .. } => Ok(()),
            Session { worker, turn, .. } => {
                let code = turn
                    .exit_code
                    .filter(|code| worker.executor == executor::Kind::Agent && TELLING_CODES.contains(code));
                Err(Error::silent(code.map_or(Kind::Failed, Kind::Step)))
            }
        }
    }

    /// Waits under a spinner, until Ctrl-C at the latest.
    fn watch(&self, manager: &Manager, ids: &[String], timeout: Option<Duration>) -> Result<Vec<Session>> {
        let (spinner, started, width) = (self.context.ui.progress("Waiting", None), Instant::now(), view::width(true));
        Ok(manager.wait(ids, |sessions| {
            let doing = match sessions {
                [one] => format!("{} {}", one.id, one.latest()),
                many => view::tally(many.iter()),
            };
            spinner.set_message(view::fit(&doing, width.saturating_sub(10)));
            self.context.interrupt().load(Ordering::Relaxed)
                || timeout.is_some_and(|timeout| started.elapsed() >= timeout)
        })?)
    }

    /// Shows how a turn ended. Only the worker's answer goes to stdout.
    fn conclude(&self, session: &Session) -> Result {
        let (ui, id) = (&self.context.ui, &session.id);
        let rows = self.store.turn(id, session.turn.number)?;
        let response = turn::response(&rows);
        if self.as_json {
            return ui.json(&view::summary(session).with(json!({ "response": response })));
        }
        response.map(|text| ui.print(text.trim_end())).transpose()?;
        if !ui.is_quiet() {
            let took = view::duration(session.seconds(Utc::now()));
            ui.aside(&view::state(session).text(format_args!("  {id}  ")).add(Tone::Dim, took));
        }
        if let Some(error) = turn::failure(&rows) {
            ui.report(&Error::failed(error));
        } else if let Some(why) = session.attention() {
            ui.warn(why);
            let hint = match session.worker.permission {
                Permission::Auto => "that needs a person; do it yourself, and continue",
                _ => "add an allow rule and continue, or spawn with --sandbox",
            };
            ui.aside(&Line::styled(Tone::Accent, "  hint: ").text(hint));
        }
        if let Some(worktree) = &session.worktree {
            ui.notice(format_args!("It works on {}: see `zyra crew diff {id}`, then `merge`.", worktree.branch));
        }
        Ok(())
    }

    pub(super) fn wait(&self, parts: &[String], timeout: Option<u32>) -> Result {
        let ids = if parts.is_empty() { self.running() } else { self.resolve(parts) }?;
        let sessions =
            self.watch(&self.manager()?, &ids, timeout.map(|seconds| Duration::from_secs(seconds.into())))?;
        self.report(&sessions)?;
        let running = sessions.iter().filter(|session| session.is_running()).count();
        match running {
            0 if sessions.iter().all(|session| session.status == Status::Completed) => Ok(()),
            0 => Err(Error::silent(Kind::Failed)),
            _ if self.context.interrupt().load(Ordering::Relaxed) => Err(Error::silent(Kind::Interrupted)),
            _ => Err(Error::failed(format_args!("the time is up, with {} still running", count(running, "session")))),
        }
    }

    pub(super) fn kill(&self, ids: &[String]) -> Result {
        let sessions = self.manager()?.kill(ids)?;
        self.report(&sessions)?;
        match sessions.iter().find(|session| session.is_running()) {
            Some(session) => Err(Error::failed(format_args!("{} could not be stopped", session.id))),
            None => Ok(()),
        }
    }

    fn report(&self, sessions: &[Session]) -> Result {
        let ui = &self.context.ui;
        if self.as_json {
            return ui.json(&view::listing(sessions));
        } else if sessions.is_empty() {
            ui.notice("No session is running.");
        }
        sessions.iter().try_for_each(|session| ui.show(&view::glance(session)))
    }
}
