//! Keeping erased text out of a view's copy of its git remote.
//!
//! Invariant: once anything has been erased, a copy outlives its sync only if it is known to hold no erased text. Such a
//! copy is marked with the number of erasures, so the next one voids it on every machine that shares the store.

use std::fs;
use std::path::{Path, PathBuf};

use super::state::Trouble;
use super::{Issue, Report};
use crate::memory::{Error, Result, Scope};
use crate::sys::files::{self, Access};

const MARK: &str = "zyra-erasures";

pub(super) struct Cache {
    pub(super) folder: PathBuf,
    erasures: usize,
}

impl Cache {
    /// Deletes a copy that is older than the last erasure.
    pub(super) fn open(all: &Path, scope: &Scope, remote: &str, erasures: usize) -> Result<Self> {
        let cache = Self { folder: all.join(&files::digest(format!("{scope} {remote}"))[..32]), erasures };
        if erasures > 0 && !cache.is_marked() {
            cache.delete()?;
        }
        Ok(cache)
    }

    /// `found` is `None` after a sync that failed. `erasures` is their number by now.
    pub(super) fn close(self, found: Option<&[Issue]>, report: &Report, erasures: usize) -> Result<()> {
        let is_clean = match found {
            _ if erasures == 0 => return Ok(()),
            _ if erasures != self.erasures => false,
            // A document with erased text is a stray.
            Some(found) if self.is_marked() => found.iter().all(|issue| issue.kind != Trouble::Stray),
            // An erased edit is in the commit that was fetched until a sync has written over it.
            Some(found) => found.is_empty() && report.published == 0,
            None => false,
        };
        let mark = || files::write_atomic(&self.folder.join(MARK), erasures.to_string(), Access::Private);
        if is_clean && mark().is_ok() { Ok(()) } else { self.delete() }
    }

    fn is_marked(&self) -> bool {
        fs::read_to_string(self.folder.join(MARK)).is_ok_and(|mark| mark == self.erasures.to_string())
    }

    fn delete(&self) -> Result<()> {
        files::if_present(fs::remove_dir_all(&self.folder)).map(drop).map_err(|error| {
            Error::View(format!("{} may hold erased text, and cannot be deleted: {error}", self.folder.display()))
        })
    }
}
