//! Reading the changes off an overlay's upper layer.
//!
//! There a deletion is a character device numbered 0, and a folder that was made anew is marked as opaque. A rename
//! is a deletion and a creation.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::about;
use super::links::{Links, Tie};
use super::node::{self, Node, Stamp};
use crate::sys::{attributes, files, names};

const CHANGE_LIMIT: usize = 500_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    /// From the workspace; empty for the workspace itself.
    #[serde(with = "names")]
    pub(crate) path: PathBuf,
    pub(crate) before: Option<Node>,
    pub(crate) after: Option<Node>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tie: Option<Tie>,
    /// Whether its extended attributes change.
    #[serde(skip)]
    pub(crate) has_other_attributes: bool,
    /// That of `before`. `None` if it is not as it was when the rehearsal began.
    #[serde(skip)]
    pub(super) stamp: Option<Stamp>,
    /// Whether this may be no change of the plan's, but the reverse of one that was made while it ran.
    #[serde(skip)]
    pub(super) is_doubtful: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Action {
    Created,
    Changed,
    Deleted,
}

#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// A folder comes before what is in it.
    pub(crate) all: Vec<Change>,
    /// Pipes and sockets that were made. They mean nothing without their process.
    pub(crate) left_out: Vec<PathBuf>,
}

/// A path that is yet to be looked at, and what the two layers have there.
struct Visit {
    path: PathBuf,
    lower: Option<Metadata>,
    upper: Option<Metadata>,
    /// Whether a folder above it was deleted or made anew, so that nothing of the lower layer shows.
    is_covered: bool,
    /// Whether the real folder that holds it has changed since the rehearsal began.
    has_new_parent: bool,
}

impl Change {
    pub(crate) fn action(&self) -> Action {
        match (&self.before, &self.after) {
            (None, _) => Action::Created,
            (_, None) => Action::Deleted,
            _ => Action::Changed,
        }
    }
}

pub(super) fn scan(lower: &Path, upper: &Path, started: Stamp) -> io::Result<Changes> {
    let (mut changes, mut links) = (Changes::default(), Links::default());
    let (path, is_covered, has_new_parent) = (PathBuf::new(), false, false);
    let mut visits = vec![Visit {
        path,
        lower: Some(lower.metadata()?),
        upper: Some(upper.metadata()?),
        is_covered,
        has_new_parent,
    }];
    while let Some(visit) = visits.pop() {
        let path = visit.path.clone();
        links.note(&path, visit.lower.as_ref(), visit.upper.as_ref());
        let inner = look_at(visit, [lower, upper], started, &mut changes).map_err(|error| about(&path, error))?;
        visits.extend(inner.into_iter().rev());
        if changes.all.len() > CHANGE_LIMIT {
            return Err(io::Error::other(format!("more than {CHANGE_LIMIT} paths were changed")));
        }
    }
    let is_same = |old: &Path, new: &Path| {
        let (old, new) = (lower.join(old), upper.join(new));
        files::have_same_content(&old, &new).unwrap_or(false) && !differ_in_attributes(&old, &new)
    };
    links.tie(&mut changes.all, is_same);
    Ok(changes)
}

/// Notes the change at one path, and returns what is to be looked at in it.
fn look_at(visit: Visit, layers: [&Path; 2], started: Stamp, changes: &mut Changes) -> io::Result<Vec<Visit>> {
    let [lower, upper] = layers.map(|layer| layer.join(&visit.path));
    let before = visit.lower.as_ref().map(|found| Node::of(&lower, found)).transpose()?;
    let mut after = visit.upper.filter(|found| !is_whiteout(found)).map(|it| Node::of(&upper, &it)).transpose()?;
    if after.take_if(|node| *node == Node::Special).is_some() {
        changes.left_out.push(visit.path.clone());
        if before == Some(Node::Special) {
            return Ok(Vec::new());
        }
    }
    let [was_folder, is_folder] = [&before, &after].map(|node| node.as_ref().is_some_and(Node::is_folder));
    let needed = if is_folder { 0o700 } else { 0o400 };
    if let Some(mode) = after.as_ref().and_then(Node::mode).filter(|mode| mode & needed != needed) {
        files::set_mode(&upper, mode | needed)?;
    }
    let is_file = matches!(after, Some(Node::File { .. }));
    let stamp = visit.lower.as_ref().map(node::stamp).filter(|stamp| *stamp <= started);
    let is_new = before.is_some() && stamp.is_none();
    let was_file = matches!(before, Some(Node::File { .. }));
    // The top of the upper layer is ours, and no copy of the workspace.
    let is_comparable = (was_file && is_file || was_folder && is_folder) && !visit.path.as_os_str().is_empty();
    let has_other_attributes = is_comparable && differ_in_attributes(&lower, &upper);
    // A file that was only opened for writing is in the upper layer too.
    if before != after || has_other_attributes || is_file && !files::have_same_content(&lower, &upper)? {
        let was_removed = before.is_none() && visit.has_new_parent && is_copied_up(&upper);
        let is_doubtful = was_removed || was_folder && is_folder && is_new;
        let path = visit.path.clone();
        changes.all.push(Change { path, before, after, tie: None, has_other_attributes, stamp, is_doubtful });
    }

    let is_covered = visit.is_covered || !is_folder || is_opaque(&upper);
    let mut inner = BTreeMap::new();
    for entry in is_folder.then(|| fs::read_dir(&upper)).transpose()?.into_iter().flatten() {
        let entry = entry?;
        inner.insert(entry.file_name(), Some(entry.metadata()?));
    }
    for entry in (was_folder && is_covered).then(|| fs::read_dir(&lower)).transpose()?.into_iter().flatten() {
        inner.entry(entry?.file_name()).or_default();
    }
    let visit_of = |(name, upper)| {
        let found = was_folder.then(|| files::if_present(lower.join(&name).symlink_metadata())).transpose()?;
        Ok(Visit { path: visit.path.join(&name), lower: found.flatten(), upper, is_covered, has_new_parent: is_new })
    };
    inner.into_iter().map(visit_of).collect()
}

fn differ_in_attributes(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(|path| fs::File::open(path).map(|file| attributes::of(&file)).ok());
    one.zip(other).is_some_and(|(one, other)| one != other)
}

#[cfg(target_os = "linux")]
fn is_whiteout(found: &Metadata) -> bool {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    found.file_type().is_char_device() && found.rdev() == 0
}

#[cfg(target_os = "linux")]
fn is_opaque(folder: &Path) -> bool {
    let mut value = [0u8; 1];
    rustix::fs::lgetxattr(folder, "user.overlay.opaque", &mut value).is_ok() && value == *b"y"
}

/// Whether it began as something of the lower layer, under this name or another.
#[cfg(target_os = "linux")]
fn is_copied_up(path: &Path) -> bool {
    rustix::fs::lgetxattr(path, "user.overlay.origin", &mut [0u8; 256]).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn is_copied_up(_: &Path) -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
fn is_whiteout(_: &Metadata) -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
fn is_opaque(_: &Path) -> bool {
    false
}
