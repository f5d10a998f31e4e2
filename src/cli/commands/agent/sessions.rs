//! `zyra agent sessions`, and choosing the session to go on with.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::Flags;
use crate::agent::session::{self, Session, Stored};
use crate::cli::ui::Line;
use crate::cli::{Context, Error, Result};
use crate::text::display::{count, escape, shorten};

pub(super) fn folder(context: &Context) -> PathBuf {
    context.project().place_for("sessions")
}

/// The session that the flags ask to go on with.
pub(super) fn resume(flags: &Flags, context: &Context) -> Result<Option<(Session, Stored)>> {
    if !flags.go_on && flags.resume.is_none() {
        return Ok(None);
    }
    let folder = folder(context);
    let id = choose(flags.resume.as_deref(), &folder)?;
    let (session, stored) =
        Session::resume(&folder, &id).map_err(|error| Error::failed(format_args!("cannot resume {id}: {error}")))?;
    warn_of_damage(&session.path, &stored.corrupt_lines, context);
    Ok(Some((session, stored)))
}

/// The id that starts or ends with `part`, or else the latest.
pub(super) fn choose(part: Option<&str>, folder: &Path) -> Result<String> {
    let mut ids = session::ids(folder).map_err(|error| Error::file("read", folder, error))?;
    match part {
        Some(part) => ids.retain(|id| id.starts_with(part) || id.ends_with(part)),
        None => ids.truncate(1),
    }
    let cause = match (ids.len(), part) {
        (1, _) => return Ok(ids.remove(0)),
        (_, None) => "this folder has no session yet".to_owned(),
        (0, Some(part)) => format!("there is no session {part}"),
        (count, Some(part)) => format!("{part} fits {count} sessions"),
    };
    Err(Error::failed(cause).hint("`zyra agent sessions` lists them"))
}

pub(super) fn warn_of_damage(path: &Path, lines: &[usize], context: &Context) {
    if !lines.is_empty() {
        context.ui.warn(format_args!("{}: skipped {}", path.display(), count(lines.len(), "damaged line")));
    }
}

pub(super) fn list(limit: usize, as_json: bool, context: &Context) -> Result {
    let folder = folder(context);
    let ids = session::ids(&folder).map_err(|error| Error::file("read", &folder, error))?;
    let read = |id| {
        let stored = session::read(&folder, id).inspect_err(|error| context.ui.warn(format_args!("{id}: {error}")));
        Some((id, stored.ok()?))
    };
    let sessions = ids.iter().map(String::as_str).filter_map(read).take(limit);
    if as_json {
        let row = |(id, it): (&str, Stored)| {
            json!({
                "id": id, "updated_at": it.updated, "provider": it.header.provider, "model": it.header.model,
                "turns": it.transcript.turns, "usage": it.transcript.usage, "title": shorten(&it.title, 200),
            })
        };
        return context.ui.json(&json!({ "sessions": sessions.map(row).collect::<Vec<_>>() }));
    } else if ids.is_empty() {
        context.ui.notice("There are no sessions here yet.");
        return Ok(());
    }
    let row = |(id, it): (&str, Stored)| {
        let time = chrono::DateTime::parse_from_rfc3339(&it.updated).map(|time| time.with_timezone(&chrono::Local));
        let time = time.map(|time| time.format("%Y-%m-%d %H:%M").to_string()).unwrap_or_default();
        let title = escape(&shorten(it.title.lines().next().unwrap_or_default(), 60)).into_owned();
        [id.to_owned(), time, it.transcript.turns.to_string(), title].map(Line::plain).into()
    };
    context.ui.table(&["ID", "UPDATED", "TURNS", "TASK"], sessions.map(row))
}
