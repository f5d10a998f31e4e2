//! The names below a folder, nearest first.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::Path;
use std::time::SystemTime;

use super::Look;

/// Enough to know a project's shape, and few enough to read in milliseconds.
const ENTRY_LIMIT: usize = 3000;

pub(in crate::planner::tasks) struct Tree {
    pub(in crate::planner::tasks) entries: Vec<Entry>,
    /// Nothing was left out but the insides of `.git`.
    pub(in crate::planner::tasks) is_whole: bool,
}

pub(in crate::planner::tasks) struct Entry {
    /// As `find` prints it.
    pub(in crate::planner::tasks) path: String,
    pub(in crate::planner::tasks) depth: usize,
    pub(in crate::planner::tasks) kind: EntryKind,
    measures: OnceCell<Option<Measures>>,
}

#[derive(Clone, Copy)]
pub(in crate::planner::tasks) struct Measures {
    pub(in crate::planner::tasks) bytes: u64,
    /// In seconds. Nothing, for a time in the future.
    pub(in crate::planner::tasks) age: Option<u64>,
}

/// What a search finds, as far as can be told without running it.
pub(in crate::planner::tasks) struct Hits {
    pub(in crate::planner::tasks) paths: Vec<String>,
    pub(in crate::planner::tasks) has_folder: bool,
    /// The tree was read whole, and every test understood.
    pub(in crate::planner::tasks) is_exact: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::planner::tasks) enum EntryKind {
    File,
    Folder,
    Link,
    Other,
}

impl Tree {
    /// `shown` is the folder as the user wrote it.
    pub(super) fn walk(folder: &Path, shown: &str) -> Self {
        let mut tree = Self { entries: Vec::new(), is_whole: true };
        let mut waiting = VecDeque::from([(folder.to_owned(), shown.trim_end_matches('/').to_owned(), 1)]);
        while let Some((folder, shown, depth)) = waiting.pop_front() {
            let room = ENTRY_LIMIT - tree.entries.len();
            let mut inside: Vec<_> = folder.read_dir().into_iter().flatten().flatten().take(room + 1).collect();
            inside.sort_by_cached_key(std::fs::DirEntry::file_name);
            tree.is_whole &= inside.len() <= room;
            for entry in inside.iter().take(room) {
                let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else {
                    tree.is_whole = false;
                    continue;
                };
                let path = format!("{shown}/{name}");
                let kind = match kind {
                    _ if kind.is_file() => EntryKind::File,
                    _ if kind.is_dir() => EntryKind::Folder,
                    _ if kind.is_symlink() => EntryKind::Link,
                    _ => EntryKind::Other,
                };
                if kind == EntryKind::Folder && name != ".git" {
                    waiting.push_back((entry.path(), path.clone(), depth + 1));
                }
                tree.entries.push(Entry::new(path, depth, kind));
            }
            if tree.entries.len() == ENTRY_LIMIT {
                tree.is_whole &= waiting.is_empty();
                break;
            }
        }
        tree
    }
}

impl Entry {
    pub(in crate::planner::tasks) fn new(path: String, depth: usize, kind: EntryKind) -> Self {
        Self { path, depth, kind, measures: OnceCell::new() }
    }

    pub(in crate::planner::tasks) fn measures(&self, look: &Look<'_>) -> Option<Measures> {
        *self.measures.get_or_init(|| {
            let metadata = look.resolve(&self.path).symlink_metadata().ok()?;
            let age = metadata.modified().ok().and_then(|time| SystemTime::now().duration_since(time).ok());
            Some(Measures { bytes: metadata.len(), age: age.map(|age| age.as_secs()) })
        })
    }

    pub(in crate::planner::tasks) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Without a leading `./`.
    pub(in crate::planner::tasks) fn short_path(&self) -> &str {
        self.path.strip_prefix("./").unwrap_or(&self.path)
    }
}
