//! Running a plan on a copy-on-write view of its folder, and then applying or dropping what it changed.
//!
//! Invariants: the folder is untouched until [`Rehearsal::apply`]. No work here grows with the folder, only with the
//! change. A path is replaced only while it is as the rehearsal found it.

mod apply;
mod decoys;
mod diff;
mod links;
mod node;
#[cfg(all(test, target_os = "linux"))]
mod properties;
mod scan;
mod stage;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(all(test, target_os = "linux"))]
#[path = "../../../tests/it/live/sandbox/trees.rs"]
mod trees;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use self::apply::{Recovered, Refusal, recover};
use self::decoys::Decoys;
pub(crate) use self::diff::Difference;
pub(crate) use self::links::Tie;
pub(crate) use self::node::Node;
pub(crate) use self::scan::{Action, Change, Changes};
use self::stage::Stage;
use super::bubblewrap::Bubblewrap;
use super::view::real;
use super::{Error, Host, Mounts, Result, Settings};

/// What has not been applied when this is dropped is gone.
pub(crate) struct Rehearsal {
    workspace: PathBuf,
    stage: Stage,
    decoys: Decoys,
}

impl Rehearsal {
    pub(crate) fn begin(workspace: &Path, state: &Path) -> Result<Self> {
        let workspace = real(workspace);
        let stage = Stage::create(&workspace, state)
            .map_err(|error| Error::new(format_args!("there is no place for the rehearsal's changes: {error}")))?;
        Ok(Self { workspace, stage, decoys: Decoys::default() })
    }

    /// The `inputs` can be read even where the sandbox would hide them, unless that is where keys are kept.
    pub(crate) fn runner(&mut self, settings: &Settings, inputs: &[PathBuf], host: &Host) -> Result<Bubblewrap> {
        let (home, state) = (real(&host.home), real(&host.state));
        let is_private = |path: &Path| {
            let in_home = path.strip_prefix(&home).map(|rest| rest.as_os_str().as_encoded_bytes());
            in_home.is_ok_and(|rest| rest.starts_with(b".")) || path.starts_with(&state)
        };
        let is_input = |path: &&PathBuf| {
            let place = real(path);
            let is_apart = !place.starts_with(&self.workspace) && !self.workspace.starts_with(&place);
            (place.is_file() || place.is_dir()) && is_apart && !is_private(&place) && !is_private(path)
        };
        let mounts =
            Mounts { read_only: inputs.iter().filter(is_input).cloned().collect(), ..Mounts::new(&self.workspace) };
        let mut runner =
            Bubblewrap::over(self.stage.upper(), self.stage.work(), &settings.for_rehearsal(), &mounts, host)?;
        runner
            .show_decoys(|hidden| self.decoys.add(hidden, self.stage.folder()))
            .map_err(|error| Error::new(format_args!("cannot hide the files of secrets: {error}")))?;
        Ok(runner)
    }

    /// The hidden files that the commands tried to read, from the workspace. Call it once, after they have ended.
    pub(crate) fn missed_files(&self) -> BTreeSet<PathBuf> {
        self.decoys
            .opened()
            .iter()
            .filter_map(|path| Some(path.strip_prefix(&self.workspace).ok()?.to_owned()))
            .collect()
    }

    /// What the commands have done to the view. None may run after this.
    pub(crate) fn changes(&self) -> io::Result<Changes> {
        scan::scan(&self.workspace, &self.stage.upper(), self.stage.started)
    }

    pub(crate) fn difference(&self, change: &Change) -> io::Result<Difference> {
        diff::of(change, &self.workspace, &self.stage.upper())
    }
}

fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", crate::sys::names::shown(path)))
}
