//! Looking into archives and gzipped files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How many bytes are unpacked to see the names. A longer archive counts as unreadable.
const UNPACKED_LIMIT: u64 = 16 << 20;

pub(crate) fn members(path: &Path) -> Option<Vec<String>> {
    let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let bytes: Box<dyn Read> = match path.extension()?.to_str()? {
        "tar" => Box::new(file),
        "gz" | "tgz" => Box::new(flate2::read::MultiGzDecoder::new(file)),
        _ => return None,
    };
    let mut archive = tar::Archive::new(bytes.take(UNPACKED_LIMIT));
    let name = |entry: std::io::Result<tar::Entry<'_, _>>| Some(entry.ok()?.path().ok()?.display().to_string());
    let names = archive.entries().ok()?.map(name).collect();
    (archive.into_inner().limit() > 0).then_some(names)?
}

/// The first bytes of what a gzipped file holds.
pub(crate) fn gzipped_start(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let (file, mut bytes) = (File::open(Some(path).filter(|path| path.is_file())?).ok()?, Vec::new());
    flate2::read::MultiGzDecoder::new(file.take(limit)).take(limit).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
