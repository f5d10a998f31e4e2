//! Files that only save time. Each is one line that says what it was made from, a checksum, and the content.
//!
//! Invariant: content is given back only whole and for the same stamp, so a caller may unpack it lazily.

use std::io;
use std::path::Path;

use super::files::{self, Access};

const SIZE_LIMIT: u64 = 128 << 20;

/// Text that changes when the file at `path` does.
pub(crate) fn mark(path: &Path) -> String {
    let Ok(metadata) = path.metadata() else { return String::new() };
    // Installers set a file's time of modification as they like, but not its time of change.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = metadata.modified().ok();
    format!("{} {} {changed:?}", path.display(), metadata.len())
}

/// The file's bytes, and where its content starts. `stamp` is its first line, with the line's end.
pub(crate) fn load(path: &Path, stamp: &str) -> Option<(Vec<u8>, usize)> {
    let bytes = files::read(path, SIZE_LIMIT).ok()?;
    let (sum, content) = bytes.strip_prefix(stamp.as_bytes())?.split_first_chunk()?;
    let start = bytes.len() - content.len();
    (*sum == checksum(content)).then_some((bytes, start))
}

pub(crate) fn store(path: &Path, stamp: &str, content: &[u8]) -> io::Result<()> {
    files::write_atomic(path, [stamp.as_bytes(), &checksum(content), content].concat(), Access::Private)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}
