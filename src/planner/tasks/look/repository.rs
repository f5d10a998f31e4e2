//! A git repository's names, read from its files.

use std::fs;
use std::path::{Path, PathBuf};

use super::{EntryKind, Tree};

const PACKED_LIMIT: u64 = 8 << 20;

#[derive(Default)]
pub(in crate::planner::tasks) struct Repository {
    pub(in crate::planner::tasks) branches: Vec<String>,
    pub(in crate::planner::tasks) remote_branches: Vec<String>,
    pub(in crate::planner::tasks) tags: Vec<String>,
    pub(in crate::planner::tasks) remotes: Vec<String>,
    pub(in crate::planner::tasks) current: Option<String>,
}

impl Repository {
    pub(super) fn above(folder: &Path) -> Option<Self> {
        let own = folder.ancestors().find_map(git_folder)?;
        // A worktree shares the names of the repository that it belongs to.
        let shared = read(&own.join("commondir")).map_or_else(|| own.clone(), |path| own.join(path.trim()));
        let loose =
            Tree::walk(&shared.join("refs"), "refs").entries.into_iter().filter(|it| it.kind == EntryKind::File);
        let packed = read(&shared.join("packed-refs")).unwrap_or_default();
        let packed = packed.lines().filter_map(|line| line.split_once(' ')).map(|(_, name)| name.to_owned());
        let mut names: Vec<_> = loose.map(|entry| entry.path).chain(packed).collect();
        names.sort();
        names.dedup();
        let under = |prefix| names.iter().filter_map(|name| name.strip_prefix(prefix)).map(str::to_owned).collect();
        let settings = read(&shared.join("config")).unwrap_or_default();
        let remotes = settings.lines().filter_map(|line| line.trim().strip_prefix("[remote \"")?.strip_suffix("\"]"));
        let head = read(&own.join("HEAD")).unwrap_or_default();
        Some(Self {
            branches: under("refs/heads/"),
            remote_branches: under("refs/remotes/"),
            tags: under("refs/tags/"),
            remotes: remotes.map(str::to_owned).collect(),
            current: head.trim().strip_prefix("ref: refs/heads/").map(str::to_owned),
        })
    }
}

fn git_folder(folder: &Path) -> Option<PathBuf> {
    let marker = folder.join(".git");
    if marker.is_dir() { Some(marker) } else { Some(folder.join(read(&marker)?.strip_prefix("gitdir:")?.trim())) }
}

fn read(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|about| about.is_file() && about.len() < PACKED_LIMIT)?;
    fs::read_to_string(path).ok()
}
