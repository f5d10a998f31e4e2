//! What is at a path.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::git;
use crate::sys::{files, names};

/// Hashing is ten times slower than copying, so larger files are known by their size and time.
const DIGEST_FILE_BYTES: u64 = 256 << 10;
const DIGEST_RUN_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum State {
    Absent,
    Folder {
        mode: u32,
        owner: Option<Owner>,
        modified: Option<Duration>,
    },
    Link {
        #[serde(with = "names")]
        target: PathBuf,
        owner: Option<Owner>,
    },
    File {
        bytes: u64,
        modified: Duration,
        mode: u32,
        owner: Option<Owner>,
        sha256: Option<String>,
    },
    Pipe {
        mode: u32,
        owner: Option<Owner>,
    },
    /// A device or a socket.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Owner {
    pub(super) user: u32,
    pub(super) group: u32,
}

/// Tells one file from another, whatever their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Identity {
    pub(super) device: u64,
    pub(super) inode: u64,
    /// In nanoseconds. The number of a deleted file is given out again at once.
    pub(super) born: Option<u64>,
}

/// What the kernel notes about a file, and no program can set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) identity: Identity,
    /// When its content or attributes last changed, in nanoseconds.
    pub(super) changed: u64,
    pub(super) links: u64,
}

/// Folders that a run has closed even to their owner, and that are open until this is dropped.
#[derive(Default)]
pub(super) struct Opened(Vec<(PathBuf, u32)>);

/// How many more bytes may be hashed.
pub(super) struct Digests(u64);

impl State {
    /// What is at `path`, known without reading it.
    pub(super) fn at(path: &Path) -> io::Result<Self> {
        Ok(look(path)?.0)
    }

    pub(super) fn of(path: &Path, found: &Metadata) -> io::Result<Self> {
        let (mode, owner) = (files::mode(found), owner(found));
        let modified = since_epoch(found.modified()?);
        Ok(if found.is_symlink() {
            Self::Link { target: fs::read_link(path)?, owner }
        } else if found.is_dir() {
            Self::Folder { mode, owner, modified: Some(modified) }
        } else if found.is_file() {
            Self::File { bytes: found.len(), modified, mode, owner, sha256: None }
        } else if is_pipe(found) {
            Self::Pipe { mode, owner }
        } else {
            Self::Special
        })
    }

    pub(super) fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    pub(super) fn is_file(&self) -> bool {
        matches!(self, Self::File { .. })
    }

    /// 0 for anything but a file.
    pub(super) fn bytes(&self) -> u64 {
        if let Self::File { bytes, .. } = self { *bytes } else { 0 }
    }

    /// The size and time of a file.
    pub(super) fn version(&self) -> Option<(u64, Duration)> {
        if let Self::File { bytes, modified, .. } = self { Some((*bytes, *modified)) } else { None }
    }

    pub(super) fn has_digest(&self) -> bool {
        matches!(self, Self::File { sha256: Some(_), .. })
    }

    /// Reads the file. One that cannot be read is still known by its size and time.
    pub(super) fn add_digest(&mut self, path: &Path) {
        if let Self::File { sha256, .. } = self {
            *sha256 = if git::is_index(path) { git::index_digest(path) } else { files::digest_file(path).ok() };
        }
    }

    /// Files are the same by content where both were read, and otherwise by size and time. Modes count for files.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { mode, .. }, Self::File { mode: other, .. }) if mode != other => false,
            (Self::File { sha256: Some(one), .. }, Self::File { sha256: Some(other), .. }) => one == other,
            (Self::File { .. }, Self::File { .. }) => self.version() == other.version(),
            (Self::Folder { .. }, Self::Folder { .. }) => true,
            (Self::Pipe { mode, .. }, Self::Pipe { mode: other, .. }) => mode == other,
            (Self::Link { target, .. }, Self::Link { target: other, .. }) => target == other,
            _ => self == other,
        }
    }

    /// Like `==`, but for a folder's time, which changes with its entries, and for digests.
    pub(super) fn is_unchanged(&self, other: &Self) -> bool {
        let access = |state: &Self| match *state {
            Self::File { mode, owner, .. } | Self::Folder { mode, owner, .. } | Self::Pipe { mode, owner } => {
                (mode, owner)
            }
            Self::Link { owner, .. } => (0, owner),
            _ => (0, None),
        };
        let ((mode, owner), (other_mode, other_owner)) = (access(self), access(other));
        let has_owner = owner.zip(other_owner).is_none_or(|(one, other)| one == other);
        self.is_same(other) && self.version() == other.version() && mode == other_mode && has_owner
    }

    /// Gives `path` the owner, time and mode of this state. Only root can give a file away, so that may fail unseen.
    pub(super) fn stamp_on(&self, path: &Path) -> io::Result<()> {
        let (mode, wanted_owner, modified) = match *self {
            Self::File { mode, owner, modified, .. } => (Some(mode), owner, Some(modified)),
            Self::Folder { mode, owner, modified } => (Some(mode), owner, modified),
            Self::Pipe { mode, owner } => (Some(mode), owner, None),
            Self::Link { owner, .. } => (None, owner, None),
            Self::Absent | Self::Special => return Ok(()),
        };
        let found = path.symlink_metadata()?;
        let new_owner = wanted_owner.filter(|wanted| owner(&found) != Some(*wanted));
        #[cfg(unix)]
        if let Some(Owner { user, group }) = new_owner {
            use std::os::unix::fs::lchown;
            let _ = lchown(path, Some(user), Some(group)).or_else(|_| lchown(path, None, Some(group)));
        }
        if let Some(modified) = modified
            && since_epoch(found.modified()?) != modified
        {
            set_modified(path, modified)?;
        }
        // A change of owner clears the set-user-ID bit.
        match mode {
            Some(mode) if new_owner.is_some() || mode != files::mode(&found) => files::set_mode(path, mode),
            _ => Ok(()),
        }
    }
}

impl Stamp {
    #[cfg(unix)]
    pub(super) fn of(found: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let born = found.created().ok().map(nanoseconds);
        let changed = (found.ctime().max(0) as u64).saturating_mul(1_000_000_000) + found.ctime_nsec() as u64;
        Self { identity: Identity { device: found.dev(), inode: found.ino(), born }, changed, links: found.nlink() }
    }

    #[cfg(not(unix))]
    pub(super) fn of(found: &Metadata) -> Self {
        let identity = Identity { born: found.created().ok().map(nanoseconds), ..Identity::default() };
        Self { identity, changed: found.modified().map_or(0, nanoseconds), links: 1 }
    }
}

impl Opened {
    /// A folder must come before what is in it.
    pub(super) fn open(&mut self, path: &Path, state: &State) {
        if let State::Folder { mode, .. } = *state
            && cfg!(unix)
            && mode & 0o500 != 0o500
            && files::set_mode(path, mode | 0o500).is_ok()
        {
            self.0.push((path.to_owned(), mode));
        }
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|(path, mode)| drop(files::set_mode(path, *mode)));
    }
}

impl Digests {
    pub(super) fn new() -> Self {
        Self(DIGEST_RUN_BYTES)
    }

    /// Adds the digest if that is cheap. Git's index always needs one, since merely looking rewrites it.
    pub(super) fn add(&mut self, state: &mut State, path: &Path) {
        // Opening a file costs as much as hashing a page of it.
        let cost = state.bytes().max(4096);
        if state.is_file() && (cost <= DIGEST_FILE_BYTES.min(self.0) || git::is_index(path)) {
            self.0 = self.0.saturating_sub(cost);
            state.add_digest(path);
        }
    }
}

/// A name that no file can have counts as absent.
pub(super) fn look(path: &Path) -> io::Result<(State, Stamp)> {
    use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    match fs::symlink_metadata(path) {
        Ok(found) => Ok((State::of(path, &found)?, Stamp::of(&found))),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput) => {
            Ok((State::Absent, Stamp::default()))
        }
        Err(error) => Err(error),
    }
}

/// The device that holds `path`, or would.
pub(super) fn device(path: &Path) -> Option<u64> {
    path.ancestors().find_map(|path| path.symlink_metadata().ok()).map(|found| Stamp::of(&found).identity.device)
}

pub(super) fn nanoseconds(time: SystemTime) -> u64 {
    since_epoch(time).as_nanos() as u64
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

#[cfg(unix)]
fn owner(found: &Metadata) -> Option<Owner> {
    use std::os::unix::fs::MetadataExt;
    Some(Owner { user: found.uid(), group: found.gid() })
}

#[cfg(not(unix))]
fn owner(_: &Metadata) -> Option<Owner> {
    None
}

#[cfg(unix)]
fn is_pipe(found: &Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &Metadata) -> bool {
    false
}

/// Needs no right to open the file.
#[cfg(unix)]
fn set_modified(path: &Path, time: Duration) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_OMIT, utimensat};
    let last_modification = Timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos() as _ };
    let times = Timestamps { last_access: Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT }, last_modification };
    Ok(utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?)
}

#[cfg(not(unix))]
fn set_modified(path: &Path, time: Duration) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    fs::File::options().write(true).open(path)?.set_modified(SystemTime::UNIX_EPOCH + time)
}
