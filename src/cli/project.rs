//! A folder's own settings, and the user's trust in them.
//!
//! Invariant: trust is given to a file's path and content together, and is checked on the very text that is used.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Error, Result};
use crate::agent::project::FILE_NAME;
use crate::sys::files::{self, Access};

const SIZE_LIMIT: u64 = 4 << 20;
const FORMAT_VERSION: u32 = 1;

pub(super) struct Project {
    cwd: PathBuf,
    /// The nearest `.zyra` folder from the working folder upward that is not the user's own.
    settings: Option<PathBuf>,
    home: PathBuf,
    grants: PathBuf,
}

pub(super) struct ProjectFile {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) trusted: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Grant {
    format_version: u32,
    path: String,
    sha256: String,
}

impl Project {
    pub(super) fn find(cwd: &Path, home: &Path, state: &Path) -> Self {
        let is_users = |folder: &Path| {
            let folder = fs::canonicalize(folder).ok();
            [&home.join(".zyra"), state].iter().any(|own| fs::canonicalize(own).ok() == folder)
        };
        let settings =
            cwd.ancestors().map(|folder| folder.join(".zyra")).find(|folder| folder.is_dir() && !is_users(folder));
        Self { cwd: cwd.to_owned(), settings, home: home.to_owned(), grants: state.join("trust") }
    }

    /// The nearest folder with an agents.yaml, within the repository and below the home folder.
    pub(super) fn agents_root(&self) -> Option<&Path> {
        let is_top = |folder: &Path| crate::sys::git::is_top(folder) || folder.parent() == Some(&self.home);
        let nearest = self.cwd.ancestors().find(|folder| folder.join(FILE_NAME).is_file() || is_top(folder));
        nearest.filter(|folder| folder.join(FILE_NAME).is_file())
    }

    pub(super) fn dotenv(&self) -> PathBuf {
        self.cwd.join(".env")
    }

    /// The path of `name` in the project's `.zyra` folder, if there is such a folder.
    pub(super) fn setting(&self, name: &str) -> Option<PathBuf> {
        self.settings.as_ref().map(|folder| folder.join(name))
    }

    /// Like [`setting`](Self::setting), in a new `.zyra` in the working folder if there is none.
    pub(super) fn place_for(&self, name: &str) -> PathBuf {
        self.setting(name).unwrap_or_else(|| self.cwd.join(".zyra").join(name))
    }

    /// The file's text and whether it is trusted; `None` if it is not a file.
    pub(super) fn read(&self, path: &Path) -> Result<Option<ProjectFile>> {
        if !path.is_file() {
            return Ok(None);
        }
        let text = files::read_text(path, SIZE_LIMIT).map_err(|error| Error::settings(path, error))?;
        let stored = files::read_text(&self.grant_path(path), SIZE_LIMIT).ok();
        let trusted = stored.and_then(|stored| serde_json::from_str(&stored).ok()) == Some(Grant::of(path, &text));
        Ok(Some(ProjectFile { path: path.to_owned(), text, trusted }))
    }

    /// Every file here that needs trust.
    pub(super) fn files(&self) -> Result<Vec<ProjectFile>> {
        let mut paths = vec![self.dotenv()];
        paths.extend(self.agents_root().map(|root| root.join(FILE_NAME)));
        paths.extend(["settings.json", "mcp.json"].iter().filter_map(|name| self.setting(name)));
        let folders = ["overlays", "recipes"].into_iter().filter_map(|name| fs::read_dir(self.setting(name)?).ok());
        paths.extend(folders.flatten().flatten().map(|entry| entry.path()));
        paths.sort();
        paths.iter().filter_map(|path| self.read(path).transpose()).collect()
    }

    pub(super) fn trust(&self, file: &ProjectFile) -> Result {
        self.trust_text(&file.path, &file.text)
    }

    pub(super) fn trust_text(&self, file: &Path, text: &str) -> Result {
        let path = self.grant_path(file);
        let grant = serde_json::to_string(&Grant::of(file, text)).map_err(Error::failed)?;
        files::write_atomic(&path, grant, Access::Private).map_err(|error| Error::file("write", &path, error))
    }

    pub(super) fn revoke(&self, file: &ProjectFile) -> Result {
        let path = self.grant_path(&file.path);
        files::if_present(fs::remove_file(&path)).map(drop).map_err(|error| Error::file("remove", &path, error))
    }

    fn grant_path(&self, path: &Path) -> PathBuf {
        self.grants.join(files::digest(path.as_os_str().as_encoded_bytes())).with_extension("json")
    }
}

impl Grant {
    fn of(path: &Path, text: &str) -> Self {
        Self { format_version: FORMAT_VERSION, path: path.display().to_string(), sha256: files::digest(text) }
    }
}
