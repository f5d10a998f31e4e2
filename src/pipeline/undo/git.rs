//! What undo has to know about a git repository. Its refs, logs and index are files like any other.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::sys::{files, paths};

/// Git overwrites these freely, and no state depends on them.
const SCRATCH: [&str; 4] = ["COMMIT_EDITMSG", "FETCH_HEAD", "ORIG_HEAD", "AUTO_MERGE"];
const POINTER_BYTES: u64 = 4096;

/// The rest of `path` after git's own folder, if it lies in one.
fn inner(path: &Path) -> Option<&Path> {
    // Most paths are ruled out without taking them apart.
    if !path.as_os_str().as_encoded_bytes().windows(4).any(|bytes| bytes == b".git") {
        return None;
    }
    let is_own = |folder: &&Path| folder.file_name().is_some_and(|name| name.as_encoded_bytes().ends_with(b".git"));
    path.strip_prefix(path.ancestors().skip(1).find(is_own)?).ok()
}

/// Whether a change here means that a repository has moved on.
pub(super) fn is_state(path: &Path) -> bool {
    inner(path).is_some() && !SCRATCH.iter().any(|name| path.ends_with(name))
}

/// The folder of objects that `path` is or lies in. Objects never change, and a later commit may need any of them.
pub(super) fn objects(path: &Path) -> Option<&Path> {
    let first = inner(path)?.iter().next()?;
    let is_objects = |folder: &&Path| folder.ends_with("objects") && inner(folder).is_some();
    let is_store = ["objects", "lfs", "modules"].iter().any(|name| first == *name);
    let is_ref = first == "modules" && inner(path)?.iter().any(|name| name == "refs");
    if is_store && !is_ref { path.ancestors().find(is_objects) } else { None }
}

pub(super) fn is_index(path: &Path) -> bool {
    path.file_name() == Some(OsStr::new("index"))
        && inner(path).is_some_and(|inner| !inner.iter().any(|name| name == "refs"))
}

/// The folder with the refs of the checkout at `top`, which for a linked worktree is the main one's.
pub(super) fn folder(top: &Path) -> PathBuf {
    let follow = |file: PathBuf, label: &str| {
        let text = files::read_text(&file, POINTER_BYTES).ok()?;
        Some(paths::real(&file.with_file_name(text.strip_prefix(label)?.trim())))
    };
    let own = follow(top.join(".git"), "gitdir:").unwrap_or_else(|| top.join(".git"));
    follow(own.join("commondir"), "").unwrap_or(own)
}

/// A digest of what is staged, without the file times that `git status` refreshes. `None` for index version 4.
pub(super) fn index_digest(path: &Path) -> Option<String> {
    let index = fs::read(path).ok()?;
    // The length of an object's name is not stated, but only the right one fits.
    [20, 32].into_iter().find_map(|name_bytes| staged(&index, name_bytes)).map(files::digest)
}

/// See gitformat-index(5).
fn staged(index: &[u8], name_bytes: usize) -> Option<Vec<u8>> {
    const STAT_BYTES: usize = 40;
    const MODE: std::ops::Range<usize> = 24..28;
    const EXTENDED: u16 = 0x4000;
    const LENGTH: u16 = 0xfff;
    let rest = index.strip_prefix(b"DIRC\0\0\0\x02").or_else(|| index.strip_prefix(b"DIRC\0\0\0\x03"))?;
    let (count, mut rest) = rest.split_first_chunk::<4>()?;
    let mut staged = Vec::new();
    for _ in 0..u32::from_be_bytes(*count) {
        let flags = u16::from_be_bytes(*rest.get(STAT_BYTES + name_bytes..)?.first_chunk()?);
        let path_start = STAT_BYTES + name_bytes + if flags & EXTENDED == 0 { 2 } else { 4 };
        let length = rest.get(path_start..)?.iter().position(|&byte| byte == 0)?;
        if length.min(LENGTH.into()) != usize::from(flags & LENGTH) {
            return None;
        }
        staged.extend([&rest[MODE], &rest[STAT_BYTES..path_start + length]].concat());
        rest = rest.get((path_start + length + 1).next_multiple_of(8)..)?;
    }
    Some(staged)
}
