//! What a rehearsal changed, for people and as JSON.

use indicatif::HumanBytes;
use serde::Serialize;

use crate::cli::ui::{Line, Tone};
use crate::cli::{Result, Ui};
use crate::sandbox::rehearsal::{Action, Change, Changes, Difference, Node, Rehearsal, Tie};
use crate::sys::names;
use crate::text::display::{count, escape, shorten};
use crate::text::redact::Secrets;

const PATHS_SHOWN: usize = 50;
const LINES_OF_A_CHANGE: usize = 40;
/// Of a file that is new or gone, the start is enough to know it by.
const LINES_OF_A_WHOLE_FILE: usize = 8;
const LINES_IN_ALL: usize = 200;
const LINE_WIDTH: usize = 240;
const JSON_DIFF_BYTES: usize = 16 << 20;

pub(super) struct Listing<'a> {
    pub(super) rehearsal: &'a Rehearsal,
    pub(super) changes: &'a Changes,
    pub(super) secrets: &'a Secrets,
}

#[derive(Serialize)]
pub(super) struct Report {
    exit_code: u8,
    stdout: String,
    changes: Vec<ChangeReport>,
    left_out: Vec<String>,
}

#[derive(Serialize)]
struct ChangeReport {
    path: String,
    action: Action,
    before: Option<NodeReport>,
    after: Option<NodeReport>,
    diff: Option<String>,
}

#[derive(Serialize)]
struct NodeReport {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
}

impl Listing<'_> {
    pub(super) fn show(&self, in_full: bool, ui: &Ui) -> Result {
        for path in &self.changes.left_out {
            ui.warn(format_args!("{} is a pipe or a socket, and is left out", escape(&names::shown(path))));
        }
        self.lines(in_full).iter().try_for_each(|line| ui.show(line))
    }

    pub(super) fn lines(&self, in_full: bool) -> Vec<Line> {
        let all = &self.changes.all;
        if all.is_empty() {
            return vec![Line::styled(Tone::Strong, "The rehearsal changed no files.")];
        }
        let limit = |usual| if in_full { usize::MAX } else { usual };
        let (mut lines, mut totals, mut room) = (Vec::new(), Vec::new(), limit(LINES_IN_ALL));
        // In groups, so that many new files cannot push a deletion out of sight.
        for (action, verb, tone) in [
            (Action::Created, "created", Tone::Good),
            (Action::Changed, "changed", Tone::Warning),
            (Action::Deleted, "deleted", Tone::Danger),
        ] {
            let group: Vec<_> = all.iter().filter(|change| change.action() == action).collect();
            totals.extend((!group.is_empty()).then(|| format!("{} {verb}", group.len())));
            for change in group.iter().take(limit(PATHS_SHOWN)) {
                let difference = self.rehearsal.difference(change);
                let is_folder = change.after.as_ref().or(change.before.as_ref()).is_some_and(Node::is_folder);
                let name = format!(" {}{}", escape(&name(change)), if is_folder { "/" } else { "" });
                let details = details(change, &difference);
                let details = if details.is_empty() { details } else { format!("  ({})", escape(&details)) };
                lines.push(Line::plain("  ").add(tone, verb).text(name).add(Tone::Dim, details));
                if let Ok(Difference::Text(hunks)) = difference {
                    let most =
                        if action == Action::Changed { LINES_OF_A_CHANGE } else { LINES_OF_A_WHOLE_FILE.min(room / 4) };
                    let shown = self.diff_lines(&hunks, action, limit(most.min(room)), limit(LINE_WIDTH));
                    room = room.saturating_sub(shown.len());
                    lines.extend(shown);
                }
            }
            if group.len() > limit(PATHS_SHOWN) {
                lines.push(Line::styled(Tone::Dim, format_args!("  … and {} more {verb}", group.len() - PATHS_SHOWN)));
            }
        }
        lines.insert(0, Line::styled(Tone::Strong, format_args!("In the rehearsal: {}", totals.join(", "))));
        lines
    }

    fn diff_lines(&self, hunks: &str, action: Action, most: usize, width: usize) -> Vec<Line> {
        let hunks = self.secrets.mask(hunks);
        // Split at line feeds alone, so that a carriage return is shown as one.
        let mut rows = hunks.split_terminator('\n').skip(usize::from(action != Action::Changed));
        let line = |row: &str| {
            let tone = match row.as_bytes().first() {
                Some(b'+') => Tone::Good,
                Some(b'-') => Tone::Danger,
                Some(b' ') => Tone::Plain,
                _ => Tone::Dim,
            };
            Line::plain("      ").add(tone, shorten(row, width))
        };
        let mut lines: Vec<_> = rows.by_ref().take(most).map(line).collect();
        if let rest @ 1.. = rows.count() {
            lines.push(Line::styled(Tone::Dim, format_args!("      … {} not shown", count(rest, "line"))));
        }
        lines
    }

    pub(super) fn report(&self, exit_code: u8, stdout: String) -> Report {
        let node = |node: &Node| NodeReport {
            kind: node.kind(),
            bytes: node.bytes(),
            mode: node.mode().map(|mode| format!("{mode:o}")),
            target: node.target().map(names::shown),
        };
        let mut bytes = 0;
        let change = |change: &Change| {
            let diff = match (bytes < JSON_DIFF_BYTES).then(|| self.rehearsal.difference(change)) {
                Some(Ok(Difference::Text(hunks))) => Some(self.secrets.mask(&hunks)),
                _ => None,
            };
            bytes += diff.as_ref().map_or(0, String::len);
            let (before, after) = (change.before.as_ref().map(node), change.after.as_ref().map(node));
            ChangeReport { path: name(change), action: change.action(), before, after, diff }
        };
        Report {
            exit_code,
            stdout: self.secrets.mask(&stdout),
            changes: self.changes.all.iter().map(change).collect(),
            left_out: self.changes.left_out.iter().map(|path| names::shown(path)).collect(),
        }
    }
}

fn name(change: &Change) -> String {
    if change.path.as_os_str().is_empty() { ".".to_owned() } else { names::shown(&change.path) }
}

fn details(change: &Change, difference: &std::io::Result<Difference>) -> String {
    let describe = |node: &Node| match node {
        Node::File { bytes, .. } => HumanBytes(*bytes).to_string(),
        Node::Link { target } => format!("link to {}", names::shown(target)),
        Node::Folder { .. } => "folder".to_owned(),
        Node::Special => "pipe, socket or device".to_owned(),
    };
    let mut details = Vec::new();
    match (&change.before, &change.after) {
        (Some(before), Some(after)) => {
            let is_same_kind = before.kind() == after.kind();
            if is_same_kind && after.bytes().is_some() && matches!(difference, Ok(Difference::None)) {
                details.push(format!("{}, same content", describe(after)));
            } else if !(is_same_kind && after.is_folder()) {
                details.push(format!("{} → {}", describe(before), describe(after)));
            }
            let modes = before.mode().zip(after.mode()).filter(|(old, new)| is_same_kind && old != new);
            details.extend(modes.map(|(old, new)| format!("mode {old:o} → {new:o}")));
        }
        (Some(node), None) | (None, Some(node)) if !node.is_folder() => {
            details.push(describe(node));
            let telling = change.after.as_ref().and_then(Node::mode).filter(|mode| mode & 0o7111 != 0);
            details.extend(telling.map(|mode| format!("mode {mode:o}")));
        }
        _ => {}
    }
    details.extend(change.has_other_attributes.then(|| "other extended attributes".to_owned()));
    details.extend(change.tie.as_ref().map(|tie| match tie {
        Tie::Shared => "under all its hard links".to_owned(),
        Tie::NameOf(first) => format!("hard link to {}", names::shown(first)),
        Tie::MovedFrom(source) => format!("moved from {}", names::shown(source)),
    }));
    match difference {
        Ok(Difference::Binary) => details.push("binary".to_owned()),
        Ok(Difference::TooLarge) if change.action() == Action::Changed => {
            details.push("too large to compare".to_owned())
        }
        Err(error) => details.push(format!("cannot be read: {}", error.kind())),
        Ok(_) => {}
    }
    details.join(", ")
}
