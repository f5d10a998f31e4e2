//! Manifests and overlays as files.

use std::path::{Component, Path};

use indexmap::IndexMap;
use serde::{Deserialize, de};

use super::json::{Entries, INDEX_FILE};
use super::{Error, Manifest, Overlay};
use crate::sys::files::{self, Access};

const SIZE_LIMIT: u64 = 128 << 20;
pub(super) const OVERLAY_LIMIT: u64 = 4 << 20;

#[derive(Deserialize)]
struct Index {
    domains: IndexMap<String, Domain>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a domain must be a file name, or an object with `file` and `aliases`")]
enum Domain {
    File(String),
    Aliased {
        file: String,
        #[serde(default)]
        aliases: Vec<String>,
    },
}

impl Manifest {
    /// Reads a manifest file, or a folder of domain files with its `zyra_capabilities_index.json`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let entries = match path {
            folder if folder.is_dir() => read_folder(folder)?,
            index if index.ends_with(INDEX_FILE) => read_folder(files::folder_of(index))?,
            file => read_json(file)?,
        };
        Self::from_entries(entries).map_err(|error| Error::at(path, error))
    }

    /// Writes [`to_json`](Self::to_json) to `path` in one atomic step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        files::write_atomic(path, self.to_json(), Access::Shared).map_err(|error| Error::at(path, error))
    }
}

impl Overlay {
    /// Reads an overlay from a YAML file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = files::read_text(path, OVERLAY_LIMIT).map_err(|error| Error::at(path, error))?;
        Self::from_yaml(&text).map_err(|error| Error::at(path, error))
    }
}

fn read_folder(folder: &Path) -> Result<Entries, Error> {
    let index_path = folder.join(INDEX_FILE);
    let mut entries = Entries::new();
    for (name, domain) in read_json::<Index>(&index_path)?.domains {
        let (file, aliases) = match domain {
            Domain::File(file) => (file, Vec::new()),
            Domain::Aliased { file, aliases } => (file, aliases),
        };
        if !Path::new(&file).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(Error::at(&index_path, format_args!("`{file}` is outside the manifest's folder")));
        }
        for (path, mut command) in read_json::<Entries>(&folder.join(file))? {
            if let Some(rest) = path.strip_prefix(&name).filter(|rest| rest.is_empty() || rest.starts_with(' ')) {
                command.aliases.extend(aliases.iter().map(|alias| format!("{alias}{rest}")));
            }
            entries.insert(path, command);
        }
    }
    Ok(entries)
}

fn read_json<T: de::DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = files::read_text(path, SIZE_LIMIT).map_err(|error| Error::at(path, error))?;
    serde_json::from_str(&text).map_err(|error| Error::at(path, error))
}
