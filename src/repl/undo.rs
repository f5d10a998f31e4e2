//! Undo and redo on a terminal: the list of changes, the question, and what came of it.

use std::collections::HashSet;
use std::path::Path;

use bytesize::ByteSize;
use serde_json::json;

use crate::pipeline::undo::{Change, Direction, Entry, Resumed, Store, Verdict};
use crate::sys::{names, paths};
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Result, Ui};
use crate::text::display::{count, escape};

const PATHS_SHOWN: usize = 30;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Args {
    /// Do not ask first
    #[arg(short, long)]
    pub(crate) yes: bool,
    /// Show what would be done, and do nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// List the runs of this folder, the next one first
    #[arg(long, conflicts_with = "skip")]
    pub(crate) list: bool,
    /// Forget the next run and its copies, to get at the one after it
    #[arg(long)]
    pub(crate) skip: bool,
    /// Forget all runs, of all folders, and free the space of their copies
    #[arg(long, conflicts_with_all = ["list", "skip"])]
    pub(crate) purge: bool,
    /// Print one JSON object; nothing is done without -y
    #[arg(long)]
    pub(crate) json: bool,
}

/// Where the runs are recorded, and where the user stands.
pub(crate) struct Place<'a> {
    pub(crate) store: Store,
    pub(crate) folder: &'a Path,
    /// The folder of all the records.
    pub(crate) state: &'a Path,
    pub(crate) ui: &'a Ui,
    /// What the user types before `undo` and `redo`.
    pub(crate) prefix: &'a str,
    /// Finishes whatever else a kill has cut short.
    pub(crate) recover: &'a dyn Fn(),
}

/// Finishes each undo or redo that a kill cut short, and says so.
pub(crate) fn resume(store: &Store, ui: &Ui) -> Vec<Resumed> {
    let resumed = store.recover();
    let resumed = resumed.inspect_err(|error| ui.warn(format_args!("cannot close a killed run: {error}")));
    let resumed = resumed.unwrap_or_default();
    for Resumed { folder, direction, outcome, .. } in &resumed {
        let what = format!("the {} that was cut short in {}", verb(*direction), folder.display());
        match outcome {
            Ok(()) => ui.warn(format_args!("finished {what}")),
            Err(error) => ui.warn(format_args!("cannot finish {what}: {error}")),
        }
    }
    resumed
}

pub(crate) fn run(args: Args, direction: Direction, place: &Place<'_>) -> Result {
    let (ui, failure) = (place.ui, |error| failure(direction, error));
    if args.list {
        return list(&args, direction, place);
    } else if !args.dry_run {
        let here = paths::real(place.folder);
        let repeated = resume(&place.store, ui).into_iter().find(|it| it.direction == direction && it.folder == here);
        (place.recover)();
        // Whoever repeats a command that was killed does not mean the run before it.
        if let Some(Resumed { outcome, .. }) = repeated.filter(|_| !args.purge) {
            if args.json {
                ui.json(&json!({"commands": [], "changes": [], "cannot_undo": [], "done": outcome.is_ok()}))?;
            }
            return outcome.map_err(failure);
        }
    }
    if args.purge {
        return purge(&args, place);
    }
    let Some(entry) = place.store.last(place.folder, direction).map_err(failure)? else {
        let error = nothing(direction, place);
        if args.json {
            let (cause, hint) = (&error.message, &error.hint);
            ui.json(
                &json!({"commands": [], "changes": [], "cannot_undo": [], "done": false, "error": cause, "hint": hint}),
            )?;
        }
        return Err(error);
    };
    let (mut changes, mut report) = (entry.changes(), summary(&entry));
    if !args.json {
        preview(&entry, &changes, direction, place)?;
    }
    let is_possible = changes.iter().any(Change::is_possible);
    let question = match direction {
        _ if args.skip => "Forget this run, and leave the files as they are?",
        Direction::Undo => "Undo it?",
        Direction::Redo => "Redo it?",
    };
    // With nothing to change and no copy to lose there is nothing to ask.
    let goes_on =
        !args.dry_run && (args.yes || !args.json && (!(is_possible || args.skip) || agrees(question, place)?));
    let had_caveats = !entry.caveats().is_empty();
    if goes_on && args.skip {
        entry.skip().map_err(failure)?;
    } else if goes_on {
        let _spinner = ui.progress("Putting files back", None);
        changes = entry.apply(&changes).map_err(failure)?;
    }
    if args.json {
        (report["changes"], report["done"]) = (json!(changes), goes_on.into());
        ui.json(&report)?;
    } else if !goes_on && !args.dry_run {
        ui.notice("Cancelled; nothing was changed.");
    }
    if goes_on && !args.skip { conclude(&changes, had_caveats, direction, place) } else { Ok(()) }
}

fn purge(args: &Args, place: &Place<'_>) -> Result {
    let (ui, store) = (place.ui, &place.store);
    let failure = |error| Error::failed(format_args!("cannot purge: {error}"));
    let mut usage = store.usage().map_err(failure)?;
    if !args.json {
        ui.print(format_args!("Undo holds {} for {}.", ByteSize(usage.bytes), count(usage.runs, "run")))?;
    }
    let question = "Free it? Those runs can then be neither undone nor redone.";
    let goes_on = !args.dry_run && (args.yes || !args.json && (usage.runs == 0 || agrees(question, place)?));
    if goes_on {
        usage = store.purge().map_err(failure)?;
    }
    if args.json {
        return ui.json(&json!({"runs": usage.runs, "bytes": usage.bytes, "done": goes_on}));
    } else if goes_on && usage.runs > 0 {
        ui.notice(format_args!("Freed {}.", ByteSize(usage.bytes)));
    } else if !goes_on && !args.dry_run {
        ui.notice("Cancelled; nothing was changed.");
    }
    Ok(())
}

fn agrees(question: &str, place: &Place<'_>) -> Result<bool> {
    if !place.ui.can_ask() {
        return Err(
            Error::usage("there is no terminal to ask on").hint("add -y to go ahead, or --dry-run only to look")
        );
    }
    place.ui.confirm(question)
}

fn conclude(changes: &[Change], had_caveats: bool, direction: Direction, place: &Place<'_>) -> Result {
    let shown = without_sources(changes);
    let number = |verdict| shown.iter().filter(|change| change.verdict() == verdict).count();
    let (restored, removed) = (number(Verdict::Restore), number(Verdict::Remove));
    let (left, verb) = (shown.len() - restored - removed, verb(direction));
    if restored + removed > 0 {
        let back = if direction == Direction::Undo { "redo" } else { "undo" };
        let moved =
            shown.iter().filter(|change| change.verdict() == Verdict::Restore && change.from().is_some()).count();
        let counts = [("moved", moved), ("restored", restored - moved), ("removed", removed)];
        let parts: Vec<_> = counts
            .iter()
            .filter(|(_, number)| *number > 0)
            .map(|(what, number)| format!("{what} {}", count(*number, "file")))
            .collect();
        let done = if direction == Direction::Undo { "Undone" } else { "Redone" };
        place.ui.notice(format_args!("{done}: {}; `{}{back}` takes that back.", parts.join(", "), place.prefix));
    }
    let error = match left {
        0 if restored + removed > 0 => return Ok(()),
        0 if had_caveats => Error::failed(format_args!("nothing of this run can be {verb}ne")),
        0 if direction == Direction::Undo => Error::failed("the files are already as they were before this run"),
        0 => Error::failed("the files are already as this run left them"),
        _ => Error::failed(format_args!("{} could not be {verb}ne", count(left, "file"))),
    };
    let is_pending = changes.iter().any(Change::is_pending);
    Err(error.hint(if is_pending && number(Verdict::Pruned) > 0 {
        "pass over this run with --skip".to_owned()
    } else if is_pending {
        format!("move the changed file away and {verb} again, or pass over this run with --skip")
    } else {
        format!("the next {verb} passes over this run")
    }))
}

/// A file that is moved back is one change to a person, and not two.
fn without_sources(changes: &[Change]) -> Vec<&Change> {
    let sources: HashSet<_> = changes.iter().filter(|change| change.is_possible()).filter_map(Change::from).collect();
    changes.iter().filter(|change| change.verdict() != Verdict::Remove || !sources.contains(change.path())).collect()
}

fn preview(entry: &Entry, changes: &[Change], direction: Direction, place: &Place<'_>) -> Result {
    let ui = place.ui;
    let title = if direction == Direction::Undo { "Last run" } else { "Last undone run" };
    ui.show(&Line::styled(Tone::Strong, title).add(Tone::Dim, format_args!(" ({})", local_time(entry))))?;
    for command in entry.commands() {
        ui.show(&Line::plain("  ").add(Tone::Accent, escape(command)))?;
    }
    // What is left alone must not drown among the rest, nor its cause among what follows from it.
    let (possible, mut left): (Vec<_>, Vec<_>) = without_sources(changes).into_iter().partition(|it| it.is_possible());
    left.sort_by_key(|change| matches!(change.verdict(), Verdict::Tied | Verdict::OnlyCopy));
    for group in [possible, left] {
        for change in group.iter().take(PATHS_SHOWN) {
            ui.show(&describe(change, entry.folder()))?;
        }
        if group.len() > PATHS_SHOWN {
            ui.show(&Line::styled(Tone::Dim, format_args!("and {} more", group.len() - PATHS_SHOWN)))?;
        }
    }
    let caveats = if direction == Direction::Undo { entry.caveats() } else { &[] };
    caveats.iter().try_for_each(|caveat| ui.show(&Line::styled(Tone::Warning, "cannot undo ").text(escape(caveat))))
}

fn describe(change: &Change, folder: &Path) -> Line {
    let name = |path: &Path| {
        let path = path.strip_prefix(folder).unwrap_or(path);
        if path.as_os_str().is_empty() { ".".to_owned() } else { escape(&names::shown(path)).into_owned() }
    };
    let path = name(change.path());
    let reason = match (change.verdict(), change.from()) {
        (Verdict::Restore, Some(from)) => {
            return Line::styled(Tone::Good, "move   ").text(format_args!(" {} to {path}", name(from)));
        }
        (Verdict::Restore, None) => return Line::styled(Tone::Good, "restore").text(format_args!(" {path}")),
        (Verdict::Remove, _) => return Line::styled(Tone::Danger, "remove ").text(format_args!(" {path}")),
        (Verdict::ChangedSince, _) => "it has changed since".to_owned(),
        (Verdict::Unfinished, _) => "the run was killed, and it may have changed since".to_owned(),
        (Verdict::NotKept, _) => "no copy was kept".to_owned(),
        (Verdict::Pruned, _) => "git has since pruned what it named".to_owned(),
        (Verdict::OnlyCopy, _) => "it may be all that is left of a file that cannot be put back".to_owned(),
        (Verdict::Tied, Some(from)) => format!("it was moved to {}, which cannot be moved back", name(from)),
        (Verdict::Tied, None) => "it goes with a path that is left alone".to_owned(),
    };
    Line::styled(Tone::Warning, "leave  ").text(format_args!(" {path}: {reason}"))
}

fn list(args: &Args, direction: Direction, place: &Place<'_>) -> Result {
    let entries = place.store.entries(Some(place.folder), direction).and_then(Iterator::collect);
    let entries: Vec<_> = entries.map_err(|error| failure(direction, error))?;
    if args.json {
        return place.ui.json(&json!({"runs": entries.iter().map(summary).collect::<Vec<_>>()}));
    } else if entries.is_empty() {
        let state = if direction == Direction::Undo { "recorded" } else { "undone" };
        place.ui.notice(format_args!("No run is {state} in this folder."));
    }
    let row = |entry: &Entry| {
        let commands = Line::plain(escape(&entry.commands().join(" && ")));
        vec![Line::styled(Tone::Dim, local_time(entry)), Line::styled(Tone::Dim, ByteSize(entry.bytes())), commands]
    };
    place.ui.table(&[], entries.iter().map(row))
}

fn summary(entry: &Entry) -> serde_json::Value {
    json!({"started_at": entry.time(), "commands": entry.commands(), "cannot_undo": entry.caveats(), "bytes": entry.bytes()})
}

fn local_time(entry: &Entry) -> String {
    let time = chrono::DateTime::parse_from_rfc3339(entry.time());
    time.map_or_else(|_| entry.time().to_owned(), |time| time.with_timezone(&chrono::Local).format("%F %R").to_string())
}

fn nothing(direction: Direction, place: &Place<'_>) -> Error {
    let error = Error::failed(format_args!("there is nothing to {} in this folder", verb(direction)));
    match place.store.entries(None, direction).ok().and_then(|mut all| all.next()?.ok()) {
        // A crew's worktrees lie in the state folder, and undoing there would take back no merge.
        Some(entry) if !entry.folder().starts_with(place.state) => {
            error.hint(format_args!("the last recorded run was in {}", entry.folder().display()))
        }
        _ => error,
    }
}

fn verb(direction: Direction) -> &'static str {
    if direction == Direction::Undo { "undo" } else { "redo" }
}

fn failure(direction: Direction, error: std::io::Error) -> Error {
    Error::failed(format_args!("cannot {}: {error}", verb(direction)))
}
