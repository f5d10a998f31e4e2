//! `zyra agent sessions`, and choosing the session to go on with.

use std::path::PathBuf;

use serde_json::json;

use super::args::Flags;
use crate::agent::session::{self, Session, Stored};
use crate::cli::ui::Line;
use crate::cli::{Context, Error, Result};
use crate::model::Provider;
use crate::text::display::{count, escape, shorten};

fn folder(context: &Context) -> PathBuf {
    context.project().place_for("sessions")
}

pub(super) fn open(flags: &Flags, provider: &dyn Provider, context: &Context) -> Result<(Session, Stored)> {
    let folder = folder(context);
    if !flags.go_on && flags.resume.is_none() {
        return Ok((Session::new(&folder, provider.name(), provider.model()), Stored::default()));
    }
    let mut ids = session::ids(&folder).map_err(|error| Error::file("read", &folder, error))?;
    match &flags.resume {
        Some(part) => ids.retain(|id| id.starts_with(part) || id.ends_with(part)),
        None => ids.truncate(1),
    }
    let refuse = |cause: String| Error::usage(cause).hint("`zyra agent sessions` lists them");
    let id = match (&ids[..], &flags.resume) {
        ([id], _) => id,
        (_, None) => return Err(refuse("this folder has no session to continue".to_owned())),
        ([], Some(part)) => return Err(refuse(format!("there is no session {part}"))),
        (_, Some(part)) => return Err(refuse(format!("{part} fits {} sessions", ids.len()))),
    };
    let (session, stored) =
        Session::resume(&folder, id).map_err(|error| Error::failed(format_args!("cannot resume {id}: {error}")))?;
    if !stored.corrupt_lines.is_empty() {
        let damaged = count(stored.corrupt_lines.len(), "damaged line");
        context.ui.warn(format_args!("{}: skipped {damaged}", session.path.display()));
    }
    Ok((session, stored))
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
                "id": id, "updated": it.updated, "provider": it.header.provider, "model": it.header.model,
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
