//! The user's large manifests and recipes, kept packed so that a run parses them only after they have changed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Context, Result};
use crate::manifest::Manifest;
use crate::planner::Recipes;
use crate::sys::{cache, files};

const FORMAT_VERSION: u32 = 1;
/// Less text than this is parsed about as fast as a packed copy is read.
const WORTHWHILE_BYTES: u64 = 32 << 10;
/// A file's times are coarse, so one that has just been written could change again and keep them.
const SETTLED_AFTER: Duration = Duration::from_secs(2);

/// Where the packed form of some files is kept. Take it before reading them, so that a change in between is noticed.
pub(super) struct Slot {
    path: PathBuf,
    stamp: String,
}

impl Slot {
    /// Nothing for files that are small or new, or for a folder or a pipe.
    pub(super) fn of(sources: &[&Path], context: &Context) -> Option<Self> {
        let mut size = 0;
        for source in sources {
            let metadata = source.metadata().ok().filter(|metadata| metadata.is_file())?;
            metadata.modified().ok()?.elapsed().ok().filter(|age| *age > SETTLED_AFTER)?;
            size += metadata.len();
        }
        if size < WORTHWHILE_BYTES {
            return None;
        }
        let sources: Vec<_> = sources.iter().map(|source| context.cwd.join(source)).collect();
        // The packed form is good only for the program that made it.
        let marks: Vec<_> = sources.iter().chain([&context.own_program().ok()?]).map(|it| cache::mark(it)).collect();
        let stamp = serde_json::json!({ "format_version": FORMAT_VERSION, "files": marks }).to_string() + "\n";
        let name = files::digest(sources.last()?.as_os_str().as_encoded_bytes());
        Some(Self { path: context.state.join("cache/compiled").join(&name[..24]).with_extension("bin"), stamp })
    }

    pub(super) fn recipes(&self) -> Option<Recipes> {
        // A process loads its recipes once.
        cache::load(&self.path, &self.stamp).map(|(bytes, start)| Recipes::unpack(&bytes.leak()[start..]))
    }

    fn manifest(&self) -> Option<Manifest> {
        let (bytes, start) = cache::load(&self.path, &self.stamp)?;
        Manifest::unpack(bytes.into(), start).ok()
    }

    pub(super) fn keep(&self, packed: &[u8]) {
        // If this fails, the sources are only parsed again.
        let _ = cache::store(&self.path, &self.stamp, packed);
    }
}

/// The manifest at `path`. One for the toolkit has the overlay that ships for it.
pub(super) fn manifest(path: &Path, context: &Context) -> Result<Manifest> {
    // An index stands for the other files of its folder.
    let slot = if path.ends_with(crate::manifest::INDEX_FILE) { None } else { Slot::of(&[path], context) };
    if let Some(manifest) = slot.as_ref().and_then(Slot::manifest) {
        return Ok(manifest);
    }
    let mut manifest = Manifest::load(path)?;
    if manifest.program() == crate::manifest::TOOLKIT_NAME {
        manifest = manifest.with_toolkit_overlay();
    }
    if let Some(slot) = slot
        && let Ok(packed) = manifest.pack()
    {
        slot.keep(&packed);
    }
    Ok(manifest)
}
