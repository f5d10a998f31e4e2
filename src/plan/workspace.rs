//! Where a plan is made and run.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// The folder that relative paths start from, and what `~` and `$NAME` stand for.
#[derive(Clone)]
pub struct Workspace {
    folder: PathBuf,
    home: Option<PathBuf>,
    variables: BTreeMap<String, String>,
    cache: Option<PathBuf>,
}

impl Workspace {
    /// A workspace with no home folder and no variables.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), home: None, variables: BTreeMap::new(), cache: None }
    }

    /// Sets what `~` and `$HOME` expand to.
    pub fn with_home(self, home: impl Into<PathBuf>) -> Self {
        Self { home: Some(home.into()), ..self }
    }

    /// Offers variables. One is expanded only where the user has typed its name.
    pub fn with_variables(mut self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        self.variables.extend(variables);
        self
    }

    /// Names a folder in which the inventories of large GRIB2 files are kept between runs.
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    pub(super) fn cache(&self) -> Option<&Path> {
        self.cache.as_deref()
    }

    /// The same home and variables, in another folder.
    pub fn at(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        match name {
            "HOME" => self.home.as_ref().map(|home| home.display().to_string()),
            "PWD" => Some(self.folder.display().to_string()),
            _ => self.variables.get(name).cloned(),
        }
    }

    /// Where a path as the user writes it leads.
    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        match (path.strip_prefix("~/"), &self.home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(path),
        }
    }

    /// Whether anything is at `path`, even a broken link.
    pub(crate) fn has(&self, path: &str) -> bool {
        self.resolve(path).symlink_metadata().is_ok()
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Workspace").field("folder", &self.folder).finish_non_exhaustive()
    }
}
