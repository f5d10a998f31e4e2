//! The actions that only look.

use chrono::Local;
use serde_json::json;

use super::{Desk, view};
use crate::cli::Result;
use crate::cli::ui::{Line, Tone};
use crate::crew::session::spelling;
use crate::crew::turn::{self, Event, describe_call};
use crate::crew::{Session, Status};
use crate::text::display::{count, escape};

const RESULT_LINES: usize = 3;
const TIME: &str = "%Y-%m-%d %H:%M:%S";

impl Desk<'_> {
    pub(super) fn list(&self, status: Option<Status>) -> Result {
        let (ui, mut sessions) = (&self.context.ui, self.sessions()?);
        sessions.retain(|session| status.is_none_or(|status| session.status == status));
        if self.as_json {
            return ui.json(&view::listing(&sessions));
        } else if sessions.is_empty() {
            let kind = status.map(|status| format!("{status} ")).unwrap_or_default();
            ui.notice(format_args!("This project has no {kind}sessions; `spawn TASK` starts one."));
            return Ok(());
        }
        ui.table(&view::HEADINGS, view::rows(&sessions, view::width(ui.is_terminal())))?;
        let flagged = sessions.iter().filter(|session| session.attention().is_some()).count();
        let flagged = if flagged == 0 { String::new() } else { format!("; {flagged} to look at (!)") };
        ui.notice(format_args!("{}{flagged}", view::tally(sessions.iter())));
        Ok(())
    }

    pub(super) fn peek(&self, part: &str) -> Result {
        let (ui, session) = (&self.context.ui, self.session(part)?);
        if self.as_json {
            return ui.json(&view::summary(&session));
        }
        ui.show(&view::glance(&session))?;
        let why = session.attention().filter(|why| why != session.latest());
        why.map_or(Ok(()), |why| ui.show(&Line::styled(Tone::Warning, format_args!("  {}", escape(&why)))))
    }

    pub(super) fn show(&self, part: &str) -> Result {
        let (ui, session) = (&self.context.ui, self.session(part)?);
        let turns = (1..=session.turn.number).map(|number| self.store.turn(&session.id, number));
        let turns = turns.collect::<crate::crew::Result<Vec<_>>>()?;
        if self.as_json {
            let response = turns.last().and_then(|rows| turn::response(rows));
            return ui.json(&view::summary(&session).with(json!({ "response": response, "events": turns })));
        }
        ui.table(&[], facts(&session).into_iter().map(|(name, value)| vec![Line::styled(Tone::Dim, name), value]))?;
        let width = view::width(ui.is_terminal());
        for (rows, number) in turns.iter().zip(1..) {
            ui.show(&Line::styled(Tone::Strong, format_args!("\nTurn {number}")))?;
            rows.iter().flat_map(|row| lines(&row.event, width)).try_for_each(|line| ui.show(&line))?;
        }
        Ok(())
    }

    pub(super) fn status(&self) -> Result {
        let (ui, sessions) = (&self.context.ui, self.sessions()?);
        let number = |status| sessions.iter().filter(|session| session.status == status).count();
        let flagged: Vec<_> = sessions.iter().filter_map(|session| Some((&session.id, session.attention()?))).collect();
        let worktrees = sessions.iter().filter(|session| session.worktree.is_some()).count();
        let tokens = sessions.iter().map(Session::tokens).fold(0, u64::saturating_add);
        let store = self.store.root().display().to_string();
        if self.as_json {
            return ui.json(&json!({
                "total": sessions.len(), "running": number(Status::Running), "completed": number(Status::Completed),
                "failed": number(Status::Failed), "killed": number(Status::Killed),
                "needs_attention": flagged.iter().map(|(id, _)| id).collect::<Vec<_>>(),
                "worktrees": worktrees, "tokens": tokens, "store": store,
            }));
        }
        let width = view::width(ui.is_terminal()).saturating_sub(22);
        let rows = [
            ("sessions", view::tally(sessions.iter())),
            ("worktrees", worktrees.to_string()),
            ("tokens", tokens.to_string()),
            ("store", store),
        ];
        let flagged = flagged.iter().map(|(id, why)| ("attention", format!("{id}  {}", view::fit(why, width))));
        ui.table(
            &[],
            rows.into_iter().chain(flagged).map(|(name, value)| vec![Line::styled(Tone::Dim, name), value.into()]),
        )
    }

    pub(super) fn history(&self, part: Option<&str>, limit: usize) -> Result {
        // Looking at the sessions enters any death that nobody has seen yet.
        self.sessions()?;
        let (ui, history) = (&self.context.ui, self.store.history()?);
        if !history.corrupt_lines.is_empty() {
            ui.warn(format_args!("skipped {} of the history", count(history.corrupt_lines.len(), "damaged line")));
        }
        let mut events = history.rows;
        if let Some(start) = part.map(str::to_lowercase) {
            events.retain(|event| event.session.as_ref().is_some_and(|id| id.starts_with(&start)));
            if events.is_empty() {
                return Err(crate::crew::Error::Unknown(start).into());
            }
        }
        events.drain(..events.len().saturating_sub(limit));
        if self.as_json {
            return ui.json(&json!({ "events": events }));
        } else if events.is_empty() {
            ui.notice("Nothing has happened yet.");
            return Ok(());
        }
        let width = view::width(ui.is_terminal()).saturating_sub(47).max(20);
        let row = |it: crate::crew::store::Happening| {
            let time = it.ts.with_timezone(&Local).format(TIME).to_string();
            [time, it.session.unwrap_or_default(), it.event, view::fit(&it.detail, width)].map(Line::plain).into()
        };
        ui.table(&["TIME", "SESSION", "EVENT", "DETAIL"], events.into_iter().map(row))
    }
}

fn facts(session: &Session) -> Vec<(&'static str, Line)> {
    let Session { worker, usage, .. } = session;
    let executor = [Some(spelling(&worker.executor)), worker.provider.clone(), worker.model.clone()];
    let sandbox = worker.sandbox.map(|sandbox| format!(", in a sandbox ({})", spelling(&sandbox)));
    let texts = [
        ("attention", session.attention()),
        ("worker", Some(executor.into_iter().flatten().collect::<Vec<_>>().join(", "))),
        ("permission", Some(spelling(&worker.permission) + &sandbox.unwrap_or_default())),
        ("folder", Some(session.folder.display().to_string())),
        ("branch", session.worktree.as_ref().map(|worktree| worktree.branch.clone())),
        ("thread", session.thread.clone()),
        ("started", Some(session.created.with_timezone(&Local).format(TIME).to_string())),
        ("tokens", Some(format!("{} read, {} written", usage.input_tokens(), usage.output_tokens()))),
    ];
    let texts = texts.into_iter().filter_map(|(name, text)| Some((name, escape(&text?).into())));
    [("session", Line::plain(&session.id)), ("status", view::state(session))].into_iter().chain(texts).collect()
}

/// A worker's words are indented, so that they cannot pass for a row of ours.
fn lines(event: &Event, width: usize) -> Vec<Line> {
    let block = |tone, lead: &str, text: &str| {
        text.lines().map(|line| Line::styled(tone, format_args!("{lead}{line}"))).collect()
    };
    let short = |tone, lead: &str, text: &str| {
        Line::styled(tone, format_args!("{lead}{}", view::fit(text, width.saturating_sub(5))))
    };
    match event {
        Event::Prompt { text } => block(Tone::Strong, "> ", text),
        Event::Message { text } => block(Tone::Plain, "  ", text),
        Event::Call { name, arguments } => vec![short(Tone::Accent, "● ", &describe_call(name, arguments))],
        Event::Result { is_error, text } => {
            let (tone, total) = (if *is_error { Tone::Warning } else { Tone::Dim }, text.lines().count());
            let rest = (total > RESULT_LINES).then(|| format!("… {}", count(total, "line")));
            text.lines()
                .take(RESULT_LINES)
                .chain(rest.as_deref())
                .map(|line| short(tone, "    ", &line.replace('\t', " ")))
                .collect()
        }
        Event::Notice { text } => vec![short(Tone::Dim, "· ", text)],
        Event::Ended { status, error, stderr } => {
            let mut all: Vec<Line> = block(Tone::Dim, "stderr: ", stderr);
            all.push(Line::styled(if error.is_some() { Tone::Danger } else { Tone::Dim }, format_args!("[{status}]")));
            all.extend::<Vec<Line>>(block(Tone::Danger, "  ", error.as_deref().unwrap_or_default()));
            all
        }
        _ => Vec::new(),
    }
}
