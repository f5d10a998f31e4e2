//! What undo has to know about a git repository. Its refs, logs and index are files like any other.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::sys::process::Limits;
use crate::sys::{files, git, paths};

/// Git overwrites these freely, and no state depends on them.
const SCRATCH: [&str; 4] = ["COMMIT_EDITMSG", "FETCH_HEAD", "ORIG_HEAD", "AUTO_MERGE"];
const POINTER_BYTES: u64 = 4096;
const LIMITS: Limits = Limits { time: Duration::from_secs(30), bytes: 64 << 20 };
/// Of an object's name, with SHA-1 and with SHA-256.
const NAME_BYTES: [usize; 2] = [20, 32];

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

/// Whether putting the file `earlier` at `path` would name an object that git has pruned since.
pub(super) fn names_pruned_object(path: &Path, earlier: &Path) -> bool {
    let Some(inner) = inner(path).filter(|_| is_state(path)) else { return false };
    let is_ref = inner.iter().any(|part| ["refs", "packed-refs", "HEAD"].iter().any(|name| part == *name));
    let names_in = |file: &Path| match fs::read(file) {
        Ok(index) if is_index(path) => staged_objects(&index),
        Ok(text) => named_objects(&String::from_utf8_lossy(&text)),
        Err(_) => BTreeSet::new(),
    };
    if !is_ref && !is_index(path) {
        return false;
    }
    let returning: String = names_in(earlier).difference(&names_in(path)).flat_map(|name| [name, "\n"]).collect();
    let is_repository = |folder: &&Path| folder.join("objects").is_dir() && folder.join("HEAD").is_file();
    let Some(repository) = path.ancestors().find(is_repository).filter(|_| !returning.is_empty()) else { return false };
    let mut check = git::offline(repository);
    check.args(["--git-dir=.", "cat-file", "--batch-check=", "--buffer"]);
    let answer = git::run(&mut check, returning.as_bytes(), LIMITS, 0, &AtomicBool::new(false));
    answer.is_ok_and(|(_, printed)| String::from_utf8_lossy(&printed).contains(" missing"))
}

/// In a ref, a list of refs or a ref's log, each line starts with the objects that it names.
fn named_objects(text: &str) -> BTreeSet<String> {
    let is_name = |word: &&str| NAME_BYTES.contains(&(word.len() / 2)) && word.bytes().all(|it| it.is_ascii_hexdigit());
    let names = text.lines().flat_map(|line| line.split(' ').take_while(is_name));
    names.filter(|name| name.contains(|digit| digit != '0')).map(str::to_owned).collect()
}

fn staged_objects(index: &[u8]) -> BTreeSet<String> {
    // A submodule's commit lies in another repository.
    const SUBMODULE: [u8; 4] = 0o160_000_u32.to_be_bytes();
    let own = staged(index).into_iter().flatten().filter(|entry| entry.mode != SUBMODULE);
    own.map(|entry| entry.object.iter().map(|byte| format!("{byte:02x}")).collect()).collect()
}

/// A digest of what is staged, without the file times that `git status` refreshes. `None` for index version 4.
pub(super) fn index_digest(path: &Path) -> Option<String> {
    let index = fs::read(path).ok()?;
    let parts: Vec<_> = staged(&index)?.iter().flat_map(|it| [it.mode, it.object, it.flags_and_path]).collect();
    Some(files::digest(parts.concat()))
}

struct Staged<'a> {
    mode: &'a [u8],
    object: &'a [u8],
    flags_and_path: &'a [u8],
}

fn staged(index: &[u8]) -> Option<Vec<Staged<'_>>> {
    // The length of an object's name is not stated, but only the right one fits.
    NAME_BYTES.into_iter().find_map(|name_bytes| parse_index(index, name_bytes))
}

/// See gitformat-index(5).
fn parse_index(index: &[u8], name_bytes: usize) -> Option<Vec<Staged<'_>>> {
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
        let (object, flags_and_path) = rest[STAT_BYTES..path_start + length].split_at(name_bytes);
        staged.push(Staged { mode: &rest[MODE], object, flags_and_path });
        rest = rest.get((path_start + length + 1).next_multiple_of(8)..)?;
    }
    Some(staged)
}
