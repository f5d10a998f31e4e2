//! Keeping what was read, for as long as the file stays as it is.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::grib::Inventory;
use super::{Dataset, Error, Result};
use crate::sys::files::{self, Access};

const FORMAT_VERSION: u32 = 3;
const IN_MEMORY: usize = 64;
const ON_DISK: usize = 500;
/// A file with fewer fields is scanned faster than its entry could be read.
const WORTH_KEEPING: usize = 50;
const ENTRY_LIMIT: u64 = 64 << 20;

/// A file as it is now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp {
    path: PathBuf,
    size: u64,
    modified: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    format_version: u32,
    file: Stamp,
    inventory: Inventory,
}

impl Stamp {
    pub(super) fn of(path: &Path) -> Result<Self> {
        let found = path.metadata()?;
        // Opening a pipe would wait for its writer.
        if !found.is_file() {
            return Err(Error::new("it is not a regular file"));
        }
        Ok(Self { path: path.canonicalize()?, size: found.len(), modified: found.modified()? })
    }
}

/// One request looks at a file many times: for each reading, and for each key under Tab.
pub(super) fn in_memory(stamp: &Stamp, read: impl FnOnce() -> Result<Dataset>) -> Result<Arc<Dataset>> {
    static KEPT: Mutex<Vec<(Stamp, Arc<Dataset>)>> = Mutex::new(Vec::new());
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, dataset)) = kept().iter().find(|(known, _)| known == stamp) {
        return Ok(Arc::clone(dataset));
    }
    let dataset = Arc::new(read()?);
    let mut kept = kept();
    kept.insert(0, (stamp.clone(), Arc::clone(&dataset)));
    kept.truncate(IN_MEMORY);
    Ok(dataset)
}

/// GRIB2 has no index, so a scan seeks through the whole file. A cache that cannot be used only costs that time.
pub(super) fn on_disk(
    stamp: &Stamp,
    folder: Option<&Path>,
    scan: impl FnOnce() -> Result<Inventory>,
) -> Result<Inventory> {
    let Some(folder) = folder else { return scan() };
    let path = folder.join(format!("{}.json", files::digest(stamp.path.as_os_str().as_encoded_bytes())));
    let kept = files::read_text(&path, ENTRY_LIMIT).ok().and_then(|text| serde_json::from_str::<Entry>(&text).ok());
    if let Some(entry) = kept.filter(|entry| entry.format_version == FORMAT_VERSION && entry.file == *stamp) {
        return Ok(entry.inventory);
    }
    let entry = Entry { format_version: FORMAT_VERSION, file: stamp.clone(), inventory: scan()? };
    if entry.inventory.fields.len() >= WORTH_KEEPING
        && let Ok(text) = serde_json::to_vec(&entry)
        && files::create_folder(folder, Access::Private).is_ok()
    {
        drop_oldest(folder);
        let _ = files::write_atomic(&path, text, Access::Private);
    }
    Ok(entry.inventory)
}

fn drop_oldest(folder: &Path) {
    let mut entries: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().collect();
    if entries.len() >= ON_DISK {
        entries.sort_by_cached_key(|entry| entry.metadata().and_then(|found| found.modified()).ok());
        entries.iter().take(ON_DISK / 2).for_each(|entry| drop(std::fs::remove_file(entry.path())));
    }
}
