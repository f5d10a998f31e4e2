//! What files held before the agent first changed them, so that its work can be shown as it stands now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::detail::Change;
use super::tools::change;
use super::workspace::{self, Workspace};
use crate::pipeline::undo::Recording;

/// In bytes, of one text and of all that are kept.
const TEXT_LIMIT: u64 = 1 << 20;
const TOTAL_LIMIT: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Originals {
    files: BTreeMap<PathBuf, Content>,
    bytes: usize,
}

#[derive(PartialEq)]
enum Content {
    Absent,
    Text(String),
    /// Not text, or past a limit. It cannot be told from another such.
    Opaque,
}

/// How a file differs from what it was.
pub(crate) struct Difference {
    pub(crate) change: Change,
    /// Masked; empty if a side is no text.
    pub(crate) diff: Vec<String>,
}

impl Content {
    fn of(path: &Path) -> Self {
        match path.symlink_metadata() {
            Err(_) => Self::Absent,
            Ok(found) if !found.is_file() || found.len() > TEXT_LIMIT => Self::Opaque,
            Ok(_) => {
                workspace::read(path).ok().flatten().filter(|it| !it.contains('\0')).map_or(Self::Opaque, Self::Text)
            }
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Self::Absent => Some(""),
            Self::Text(text) => Some(text),
            Self::Opaque => None,
        }
    }
}

impl Originals {
    /// Keeps what `recording` has of the file at `path`, unless an earlier prompt changed that file already.
    pub(super) fn note(&mut self, path: PathBuf, change: Change, recording: &Recording) {
        self.files.entry(path).or_insert_with_key(|path| {
            let content = match recording.original(path) {
                _ if change == Change::Created => Content::Absent,
                Some(copy) if self.bytes < TOTAL_LIMIT && copy.exists() => Content::of(&copy),
                _ => Content::Opaque,
            };
            self.bytes += content.text().map_or(0, str::len);
            content
        });
    }

    /// Each file that was noted, by its name. `None` for one that is as it was again.
    pub(crate) fn differences(&self, workspace: &Workspace) -> BTreeMap<String, Option<Difference>> {
        let compare = |(path, before): (&PathBuf, &Content)| {
            let name = workspace.secrets.mask(&workspace.names(path)[0]);
            let difference = difference(path, &name, before, workspace);
            (name, difference)
        };
        self.files.iter().map(compare).collect()
    }
}

fn difference(path: &Path, name: &str, before: &Content, workspace: &Workspace) -> Option<Difference> {
    let now = Content::of(path);
    let change = match (before, &now) {
        _ if *before == now && now != Content::Opaque => return None,
        (Content::Absent, _) => Change::Created,
        (_, Content::Absent) => Change::Deleted,
        _ => Change::Changed,
    };
    let mut diff = Vec::new();
    if let (Some(old), Some(new)) = (before.text(), now.text()) {
        let [shown_old, shown_new] = [old, new].map(|text| workspace.masked(path, text));
        diff.extend(change::header(name, change != Change::Created, change != Change::Deleted));
        diff.extend(change::diff([old, new], [&shown_old, &shown_new]));
    }
    Some(Difference { change, diff })
}
