//! Hard links, which an overlay breaks: it copies a file up under the one name that was written to.
//!
//! The kernel marks the origin of a copy only if the file has a single name. But a copy also gets the original's time of
//! access, which a new file does not, and in the stage reading leaves that time alone.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Change, Node};
use crate::sys::names;

/// How a changed file is tied to others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tie {
    /// It has other names and was written in place, so it changes under all of them.
    Shared,
    /// It is one more name for the file that will be at this path.
    NameOf(#[serde(with = "names")] PathBuf),
    /// It is a file with other names, moved from this path.
    MovedFrom(#[serde(with = "names")] PathBuf),
}

#[derive(Clone, Copy)]
struct Inode {
    number: u64,
    names: u64,
    accessed: (i64, i64),
}

/// The files that a scan comes across.
#[derive(Default)]
pub(super) struct Links {
    /// By the inode, and noted before the scan reads the file.
    lower_access: HashMap<u64, (i64, i64)>,
    /// The lower files with several names that are no longer at these paths, by their time of access.
    gone: HashMap<(i64, i64), Vec<(PathBuf, Node)>>,
    upper: Vec<UpperFile>,
}

struct UpperFile {
    path: PathBuf,
    inode: Inode,
    /// It is a copy of the lower file at its path, and that one has other names.
    is_shared: bool,
}

impl Links {
    pub(super) fn note(&mut self, path: &Path, lower: Option<&Metadata>, upper: Option<&Metadata>) {
        let upper = upper.and_then(inode);
        let mut is_shared = false;
        if let Some((found, old)) = lower.zip(lower.and_then(inode)).filter(|(_, old)| old.names > 1) {
            let accessed = *self.lower_access.entry(old.number).or_insert(old.accessed);
            is_shared = upper.is_some_and(|new| new.accessed == accessed);
            if !is_shared && let Ok(node) = Node::of(path, found) {
                self.gone.entry(accessed).or_default().push((path.to_owned(), node));
            }
        }
        if let Some(inode) = upper {
            self.upper.push(UpperFile { path: path.to_owned(), inode, is_shared });
        }
    }

    /// `is_same` compares the lower file at one path with the upper file at another.
    pub(super) fn tie(mut self, changes: &mut [Change], is_same: impl Fn(&Path, &Path) -> bool) {
        let index: HashMap<_, _> = changes.iter().enumerate().map(|(at, change)| (change.path.clone(), at)).collect();
        // Of a file's names, the first is the one that is there already.
        self.upper.sort_by_key(|file| (index.contains_key(&file.path), !file.is_shared));
        let mut first_names: HashMap<u64, &Path> = HashMap::new();
        for file in &self.upper {
            let first = *first_names.entry(file.inode.number).or_insert(&file.path);
            let Some(change) = index.get(&file.path).map(|at| &mut changes[*at]) else { continue };
            let mut gone = self.gone.get(&file.inode.accessed).into_iter().flatten();
            change.tie = if first != file.path {
                Some(Tie::NameOf(first.to_owned()))
            } else if file.is_shared {
                Some(Tie::Shared)
            } else {
                let source = gone.find(|(path, node)| change.after.as_ref() == Some(node) && is_same(path, &file.path));
                source.map(|(path, _)| Tie::MovedFrom(path.clone()))
            };
        }
    }
}

#[cfg(unix)]
fn inode(found: &Metadata) -> Option<Inode> {
    use std::os::unix::fs::MetadataExt;
    found.is_file().then(|| Inode {
        number: found.ino(),
        names: found.nlink(),
        accessed: (found.atime(), found.atime_nsec()),
    })
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<Inode> {
    None
}
