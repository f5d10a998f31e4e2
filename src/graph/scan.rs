//! Finds the files to learn, and reads one.

use std::fs::{self, Metadata};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::{Error, Language, Result, project, words};
use crate::text::without_bom;

pub(super) const MAX_BYTES: u64 = 2 << 20;
const MAX_FILES: usize = 200_000;
/// Code that people write has far shorter lines on average.
const MINIFIED_LINE: usize = 400;

/// The stamp of a file that was written too lately for its times to prove anything.
pub(super) const UNSETTLED: &str = "";

pub(super) struct Found {
    /// Relative to the root, with `/` between its parts.
    pub path: String,
    pub stamp: String,
}

/// Changes whenever the file does, provided that it has settled.
pub(super) fn stamp(metadata: &Metadata, now: SystemTime) -> String {
    let modified = metadata.modified().unwrap_or(now);
    let since_epoch = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    // A second write within one tick of the file system's clock would get the same time.
    let tick = Duration::from_millis(if since_epoch.subsec_nanos() == 0 { 2_000 } else { 20 });
    if now.duration_since(modified).is_ok_and(|age| age < tick) || modified > now {
        return UNSETTLED.to_owned();
    }
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = (0, 0);
    format!("{} {} {} {}", metadata.len(), since_epoch.as_nanos(), changed.0, changed.1)
}

fn is_wanted(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    match entry.file_type() {
        Some(kind) if kind.is_dir() => {
            let is_build = name == "target" && entry.path().join("CACHEDIR.TAG").exists();
            !is_build && !words::is("skipped-folder", &name)
        }
        Some(kind) => kind.is_file() && (Language::of(&name).is_some() || project::is_dependency_file(&name)),
        None => false,
    }
}

/// The source and dependency files, sorted, and what could not be listed.
pub(super) fn scan(root: &Path) -> Result<(Vec<Found>, Vec<String>)> {
    let now = SystemTime::now();
    let (sender, receiver) = mpsc::channel();
    // Only ignore files inside the project count, so that everyone who has it gets the same graph.
    let mut walk = WalkBuilder::new(root);
    walk.require_git(false).parents(false).git_global(false).git_exclude(false).filter_entry(is_wanted);
    walk.build_parallel().run(|| {
        let sender = sender.clone();
        let mut sent = 0;
        Box::new(move |entry| {
            let found = match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => return WalkState::Continue,
                Ok(entry) => describe(root, &entry, now),
                Err(error) => Err(error.to_string()),
            };
            sent += 1;
            if sender.send(found).is_ok() && sent <= MAX_FILES { WalkState::Continue } else { WalkState::Quit }
        })
    });
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    receiver.try_iter().for_each(|found| found.map_or_else(|problem| problems.push(problem), |file| files.push(file)));
    if files.len() + problems.len() > MAX_FILES {
        return Err(Error::TooManyFiles { root: root.to_owned(), limit: MAX_FILES });
    }
    files.sort_unstable_by(|one, other| one.path.cmp(&other.path));
    problems.sort_unstable();
    Ok((files, problems))
}

fn describe(root: &Path, entry: &DirEntry, now: SystemTime) -> std::result::Result<Found, String> {
    let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
    let text = path.to_str().ok_or_else(|| format!("{}: its name is not UTF-8", path.display()))?;
    let metadata = entry.metadata().map_err(|error| error.to_string())?;
    Ok(Found { path: text.replace(std::path::MAIN_SEPARATOR, "/"), stamp: stamp(&metadata, now) })
}

/// A file's text, or why it is skipped.
pub(super) fn read(path: &Path) -> std::result::Result<String, String> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
        return Err(format!("larger than {} MiB", MAX_BYTES >> 20));
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    if bytes.contains(&0) {
        return Err("binary, or not UTF-8".to_owned());
    }
    Ok(without_bom(&String::from_utf8_lossy(&bytes)).to_owned())
}

pub(super) fn is_minified(path: &str, language: Language, text: &str) -> bool {
    let has_long_lines = || text.len() > 5 * MINIFIED_LINE && text.len() / text.lines().count() > MINIFIED_LINE;
    language.family() == Language::JavaScript && (path.contains(".min.") || has_long_lines())
}
