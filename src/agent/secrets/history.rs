//! The secrets in a repository's commits, stashes and index, which git can print long after their files have gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::output::KEY_FILE_LIMIT;
use super::{Contents, FILE_LIMIT};
use crate::sys::process::{self, Limits};
use crate::sys::{git, secret_files};
use crate::text::redact;

/// For each call of git. It lists the latest commits first, so a limit cuts off the oldest.
const LIMITS: Limits = Limits { time: Duration::from_secs(3), bytes: 64 << 20 };
const FILES_KEPT: usize = 500;

#[derive(Default)]
pub(in crate::agent) struct History {
    /// The commits from which all has been read.
    tips: HashSet<String>,
    blobs: HashSet<String>,
    pub(super) files: Vec<Contents>,
    /// The texts that hold a private key, under any name.
    pub(super) keys: Vec<String>,
}

struct Blob {
    id: String,
    bytes: u64,
    path: PathBuf,
    is_named_secret: bool,
}

impl History {
    /// Reads what the repository around `folder` has gained since the last call.
    pub(super) fn catch_up(&mut self, folder: &Path) {
        let Some(top) = git::top(folder) else { return };
        let mut blobs = self.new_blobs(top);
        blobs.sort_by_key(|blob| !blob.is_named_secret);
        let ids: String = blobs.iter().flat_map(|blob| [&blob.id, "\n"]).collect();
        let printed = printed(top, &["cat-file", "--batch=", "--buffer"], ids.as_bytes());
        let mut rest = printed.as_slice();
        for blob in blobs {
            // Each content stands between two line breaks.
            let Some((framed, after)) = rest.split_at_checked(blob.bytes as usize + 2) else { break };
            rest = after;
            let Ok(text) = str::from_utf8(&framed[1..]) else { continue };
            if redact::holds_key(text) && self.keys.len() < FILES_KEPT {
                self.keys.push(text.to_owned());
            }
            if blob.is_named_secret && self.files.len() < FILES_KEPT {
                self.files.push(Contents { path: blob.path, text: text.to_owned() });
            }
        }
    }

    /// Those that are named like a file of secrets, or small enough to be a key.
    fn new_blobs(&mut self, top: &Path) -> Vec<Blob> {
        let known: String = self.tips.iter().flat_map(|tip| ["^", tip, "\n"]).collect();
        let tips = printed(top, &["rev-list", "--no-walk", "--all", "--reflog"], b"");
        self.tips = String::from_utf8_lossy(&tips).lines().map(str::to_owned).collect();
        let list = "rev-list --objects --in-commit-order --missing=allow-any --ignore-missing --all --reflog \
                    --indexed-objects --stdin";
        let objects = printed(top, &list.split(' ').collect::<Vec<_>>(), known.as_bytes());
        let format = "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)";
        let rows = printed(top, &["cat-file", format, "--buffer"], &objects);
        let blobs = String::from_utf8_lossy(&rows).lines().filter_map(Blob::parse).collect::<Vec<_>>();
        let is_wanted = |blob: &Blob| blob.bytes <= if blob.is_named_secret { FILE_LIMIT } else { KEY_FILE_LIMIT };
        blobs.into_iter().filter(|blob| is_wanted(blob) && self.blobs.insert(blob.id.clone())).collect()
    }
}

impl Blob {
    fn parse(row: &str) -> Option<Self> {
        let (id, rest) = row.strip_prefix("blob ")?.split_once(' ')?;
        let (bytes, path) = rest.split_once(' ')?;
        let is_named_secret = secret_files::is_secret(Path::new(path));
        Some(Self { id: id.to_owned(), bytes: bytes.parse().ok()?, path: path.into(), is_named_secret })
    }
}

/// As much as git prints within the limits.
fn printed(top: &Path, words: &[&str], input: &[u8]) -> Vec<u8> {
    let ended = process::capture(git::offline(top).args(words), input, LIMITS, &AtomicBool::new(false));
    ended.map(|ended| ended.stdout).unwrap_or_default()
}
