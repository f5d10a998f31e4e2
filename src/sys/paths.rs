//! Where a path really leads.

use std::fs;
use std::path::{Component, Path, PathBuf};

const LINK_LIMIT: usize = 40;

/// `path` with its links resolved, or as it is if nothing is there.
pub(crate) fn canonical_or_given(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Where writing to the absolute `path` would land, whether or not anything is there yet.
pub(crate) fn real(path: &Path) -> PathBuf {
    let mut path = located(path);
    for _ in 0..LINK_LIMIT {
        let Ok(target) = fs::read_link(&path) else { break };
        path = located(&path.with_file_name(target));
    }
    path
}

/// `path` with the links among its folders resolved. If it is a link itself, it stays one.
pub(crate) fn located(path: &Path) -> PathBuf {
    if let Some((folder, name)) = path.parent().zip(path.file_name())
        && let Ok(folder) = fs::canonicalize(folder)
    {
        return folder.join(name);
    }
    let mut found = PathBuf::new();
    for component in path.components() {
        found = fs::canonicalize(&found).unwrap_or(found);
        match component {
            Component::ParentDir => drop(found.pop()),
            other => found.push(other),
        }
    }
    found
}
