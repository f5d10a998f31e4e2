//! Writing an export without destroying a file that is something else.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::cli::{Error, Result};
use crate::sys::files::{self, Access};

const START_BYTES: u64 = 4096;

/// Replaces only an empty file, or one whose start `is_export` knows.
pub(super) fn write(path: &Path, text: String, is_export: fn(&str) -> bool) -> Result {
    let mut start = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
        read.map_err(|error| Error::file("read", path, error))?;
    }
    if !start.is_empty() && !is_export(&String::from_utf8_lossy(&start)) {
        let refusal = Error::failed(format_args!("{} exists and is not an earlier export", path.display()));
        return Err(refusal.hint("choose another name, or remove it first"));
    }
    files::write_atomic(path, text, Access::Shared).map_err(|error| Error::file("write", path, error))
}
