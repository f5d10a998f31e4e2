//! How a session looks, to a person and to a script.

use chrono::{DateTime, Utc};
use serde::Serialize;
use unicode_width::UnicodeWidthChar;

use crate::cli::ui::{Line, Tone};
use crate::crew::executor::Kind;
use crate::crew::session::{Permission, Sandbox};
use crate::crew::{Session, Status};
use crate::model::Usage;
use crate::text::display::escape;

/// A session that completed within so many seconds gets a star.
const RECENT: i64 = 60;
const WIDTH_OF_A_PIPE: usize = 140;

/// A session in JSON. Scripts rely on its fields.
#[derive(Serialize)]
pub(super) struct Summary<'a> {
    id: &'a str,
    status: Status,
    needs_attention: bool,
    attention: Option<String>,
    task: &'a str,
    last_message: Option<&'a str>,
    error: Option<&'a str>,
    exit_code: Option<i32>,
    turns: u32,
    usage: Usage,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
    dir: &'a std::path::Path,
    branch: Option<&'a str>,
    executor: Kind,
    provider: Option<&'a str>,
    model: Option<&'a str>,
    permission: Permission,
    sandbox: Option<Sandbox>,
    thread: Option<&'a str>,
    pid: Option<u32>,
    executor_pid: Option<u32>,
}

/// A summary, and the fields of `more`.
#[derive(Serialize)]
pub(super) struct Extended<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    #[serde(flatten)]
    more: serde_json::Value,
}

#[derive(Serialize)]
pub(super) struct Listing<'a> {
    sessions: Vec<Summary<'a>>,
}

pub(super) fn summary(session: &Session) -> Summary<'_> {
    let (Session { worker, turn, .. }, attention) = (session, session.attention());
    Summary {
        id: &session.id,
        status: session.status,
        needs_attention: attention.is_some(),
        attention,
        task: &session.task,
        last_message: turn.last_message.as_deref(),
        error: turn.error.as_deref(),
        exit_code: turn.exit_code,
        turns: turn.number,
        usage: session.usage,
        created_at: session.created,
        updated_at: session.updated,
        dir: &session.folder,
        branch: session.worktree.as_ref().map(|worktree| worktree.branch.as_str()),
        executor: worker.executor,
        provider: worker.provider.as_deref(),
        model: worker.model.as_deref(),
        permission: worker.permission,
        sandbox: worker.sandbox,
        thread: session.thread.as_deref(),
        pid: turn.pid,
        executor_pid: turn.executor_pid,
    }
}

pub(super) fn listing(sessions: &[Session]) -> Listing<'_> {
    Listing { sessions: sessions.iter().map(summary).collect() }
}

impl<'a> Summary<'a> {
    pub(super) fn with(self, more: serde_json::Value) -> Extended<'a> {
        Extended { summary: self, more }
    }
}

/// "✓ completed", with `!` if it needs attention.
pub(super) fn state(session: &Session) -> Line {
    let (tone, icon) = match session.status {
        Status::Running => (Tone::Accent, '●'),
        Status::Completed => (Tone::Good, '✓'),
        Status::Failed => (Tone::Danger, '✗'),
        Status::Killed => (Tone::Dim, '○'),
    };
    let line = Line::styled(tone, format_args!("{icon} {}", session.status));
    if session.attention().is_some() { line.add(Tone::Warning, " !") } else { line }
}

/// The id, the state and the latest words.
pub(super) fn glance(session: &Session) -> Line {
    state(session).text(format!("  {}  {}", session.id, escape(session.latest())).trim_end())
}

pub(super) const HEADINGS: [&str; 6] = ["ID", "STATUS", "TURNS", "UPDATED", "TASK", "LATEST"];

/// The rows under [`HEADINGS`], within `width` columns.
pub(super) fn rows(sessions: &[Session], width: usize) -> impl Iterator<Item = Vec<Line>> {
    const FIXED: usize = 43;
    let (now, free) = (Utc::now(), width.saturating_sub(FIXED).max(24));
    let longest_task = sessions.iter().map(|session| session.task.len()).max().unwrap_or(0);
    let for_task = (free / 2).min(longest_task).max("TASK".len());
    sessions.iter().map(move |session| {
        let age = (now - session.updated).num_seconds();
        let star = if session.status == Status::Completed && age < RECENT { " ★" } else { "" };
        vec![
            Line::plain(&session.id),
            state(session),
            session.turn.number.into(),
            Line::plain(duration(age)).add(Tone::Good, star),
            fit(&session.task, for_task).into(),
            Line::styled(Tone::Dim, fit(session.latest(), free - for_task)),
        ]
    })
}

/// "1 running, 2 completed".
pub(super) fn tally<'a>(sessions: impl Iterator<Item = &'a Session> + Clone) -> String {
    let number = |status| sessions.clone().filter(|session| session.status == status).count();
    let all = <Status as clap::ValueEnum>::value_variants().iter().map(|status| (number(*status), status));
    let parts: Vec<_> =
        all.filter(|(number, _)| *number > 0).map(|(number, status)| format!("{number} {status}")).collect();
    if parts.is_empty() { "no sessions".to_owned() } else { parts.join(", ") }
}

pub(super) fn duration(seconds: i64) -> String {
    match seconds.max(0) {
        seconds @ ..120 => format!("{seconds}s"),
        seconds @ ..7200 => format!("{}m", seconds / 60),
        seconds @ ..172_800 => format!("{}h", seconds / 3600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

/// `text` on one line of at most `columns` columns, whatever it holds.
pub(super) fn fit(text: &str, columns: usize) -> String {
    let (text, mut used, mut cut) = (escape(text), 0, 0);
    for (at, character) in text.char_indices() {
        if used < columns {
            cut = at;
        }
        used += character.width().unwrap_or(0);
        if used > columns {
            return format!("{}…", &text[..cut]);
        }
    }
    text.into_owned()
}

pub(super) fn width(is_terminal: bool) -> usize {
    let size = is_terminal.then(crossterm::terminal::size).and_then(Result::ok);
    size.map(|(columns, _)| columns.into()).filter(|columns| *columns > 0).unwrap_or(WIDTH_OF_A_PIPE)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cell_is_one_line_of_plain_text_within_its_width() {
        assert_eq!(
            [("abcd", 4), ("abcde", 4), ("内内内", 4)].map(|(text, width)| super::fit(text, width)),
            ["abcd", "abc…", "内…"]
        );
        assert_eq!(super::fit("a\n\x1b[2J", 20), "a\\n\\u{1b}[2J");
    }
}
