//! The files that a command leaves in the sandbox's scratch folders, which end with it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::view::{Layer, View};
use crate::text::lists;

const NAMED_LIMIT: usize = 5;
const SEARCH_LIMIT: usize = 10_000;
const REPORT_LIMIT: u64 = 64 << 10;

/// Where to look once the command has ended, and where to say what was found.
#[derive(Serialize, Deserialize)]
pub(super) struct Search {
    folders: Vec<PathBuf>,
    /// What is mounted there is the host's.
    mounted: Vec<PathBuf>,
    /// The number of an inherited file.
    report: String,
}

impl Search {
    pub(super) fn of(view: &View, report: String) -> Self {
        let paths = || view.layers.keys().filter(|path| path.to_str().is_some());
        let folders = paths().filter(|path| view.layers[*path] == Layer::Scratch && !is_litter(path));
        let mounted = paths().cloned().chain([super::inside::JOB.into()]).collect();
        Self { folders: folders.cloned().collect(), mounted, report }
    }

    /// Inside the sandbox.
    pub(super) fn run(&self) -> io::Result<()> {
        let walk = |folder: &PathBuf| {
            let mounted = self.mounted.clone();
            let is_own =
                move |it: &ignore::DirEntry| !is_litter(it.path()) && mounted.iter().all(|path| path != it.path());
            ignore::WalkBuilder::new(folder).standard_filters(false).filter_entry(is_own).build()
        };
        let entries = self.folders.iter().flat_map(walk).take(SEARCH_LIMIT).flatten();
        let files = entries.filter(|entry| entry.metadata().is_ok_and(|it| it.is_file() && it.len() > 0));
        let names: Vec<_> = files.take(NAMED_LIMIT).map(|it| it.path().to_string_lossy().into_owned()).collect();
        if names.is_empty() {
            return Ok(());
        }
        let mut report = std::fs::File::create(format!("/proc/self/fd/{}", self.report))?;
        report.write_all(&serde_json::to_vec(&names)?)
    }
}

/// The first few files that a [`Search`] has found.
pub(super) fn found(report: impl io::Read) -> Vec<PathBuf> {
    serde_json::from_reader(io::BufReader::new(report.take(REPORT_LIMIT))).unwrap_or_default()
}

/// Whether programs make `path` for themselves, so that nobody misses it.
fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    lists::words(include_str!("litter.txt")).flat_map(glob::Pattern::new).any(|pattern| pattern.matches(&name))
}
