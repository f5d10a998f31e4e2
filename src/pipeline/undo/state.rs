//! What is at a path.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const LINK_LIMIT: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum State {
    Absent,
    Folder {
        mode: u32,
    },
    Link {
        target: PathBuf,
    },
    File {
        bytes: u64,
        modified: Duration,
        mode: u32,
        sha256: Option<String>,
    },
    /// A device, a pipe or a socket.
    Special,
}

impl State {
    /// A file is read only if it has at most `digest_limit` bytes.
    pub(super) fn of(path: &Path, digest_limit: u64) -> io::Result<Self> {
        let found = match fs::symlink_metadata(path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(Self::Absent);
            }
            other => other?,
        };
        #[cfg(unix)]
        let mode = std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o7777;
        #[cfg(not(unix))]
        let mode = 0;
        Ok(if found.is_symlink() {
            Self::Link { target: fs::read_link(path)? }
        } else if found.is_dir() {
            Self::Folder { mode }
        } else if found.is_file() {
            let modified = found.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            // A file that cannot be read is still known by its size and time.
            let sha256 = (found.len() <= digest_limit).then(|| digest(path).ok()).flatten();
            Self::File { bytes: found.len(), modified, mode, sha256 }
        } else {
            Self::Special
        })
    }

    /// The `digest_limit` with which another state can be compared with this one.
    pub(super) fn digest_limit(&self) -> u64 {
        if let Self::File { bytes, sha256: Some(_), .. } = self { *bytes } else { 0 }
    }

    /// Files are the same by content where both were read, and otherwise by size and time.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { sha256: Some(a), mode, .. }, Self::File { sha256: Some(b), mode: other, .. }) => {
                a == b && mode == other
            }
            (Self::File { bytes, modified, .. }, Self::File { bytes: size, modified: time, .. }) => {
                (bytes, modified) == (size, time)
            }
            (Self::Folder { .. }, Self::Folder { .. }) => true,
            _ => self == other,
        }
    }
}

fn digest(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 16, File::open(path)?), Sha256::new());
    loop {
        let chunk = file.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
        }
        hasher.update(chunk);
        file.consume(length);
    }
}

/// Where writing to the absolute `path` would land, whether or not anything is there yet.
pub(super) fn real(path: &Path) -> PathBuf {
    let mut path = located(path);
    for _ in 0..LINK_LIMIT {
        let Ok(target) = fs::read_link(&path) else { break };
        path = located(&path.with_file_name(target));
    }
    path
}

/// `path` with the links among its folders resolved. If it is a link itself, it stays one.
pub(super) fn located(path: &Path) -> PathBuf {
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

pub(super) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    #[cfg(not(unix))]
    let _ = (path, mode);
    Ok(())
}
