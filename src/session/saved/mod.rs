//! The user's saved recipes: the steps that made one result, kept under a name to be run on other files.
//!
//! They have nothing to do with the planner's recipes, which describe programs.
//!
//! Invariant: a recipe is only text. Each run validates it and puts it to the gate, like a typed command.

mod export;
mod phrases;
mod rerun;
mod trail;

use std::io;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

pub(crate) use self::phrases::name_to_save;
use super::{Records, Session};
use crate::plan::{Draft, Verdict};
use crate::sys::files::{self, Access};
use crate::text::terms;

const FORMAT_VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 4 << 20;
const NAME_LIMIT: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saved {
    format_version: u32,
    pub(crate) saved_at: DateTime<Utc>,
    /// Command lines, with their patterns unexpanded and their secrets masked.
    pub(crate) steps: Vec<String>,
    /// Its parameters: the files that it reads and does not make. Those that stand side by side are one parameter.
    pub(crate) inputs: Vec<Vec<String>>,
    pub(crate) outputs: Vec<String>,
}

/// The saved recipes in one state folder.
pub(crate) struct Shelf {
    state: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("`{0}` cannot name a recipe: use up to {NAME_LIMIT} letters, digits, - and _")]
    Name(String),
    #[error("there is no recipe `{name}`")]
    Absent { name: String, near: Option<String> },
    #[error("there is a recipe `{0}` already")]
    Taken(String),
    #[error("no run in this folder has left a result to save")]
    NoResult,
    #[error("{0}")]
    Unfit(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn hint(&self) -> Option<String> {
        match self {
            Self::Absent { near: Some(near), .. } => Some(format!("did you mean {near}?")),
            Self::Absent { .. } => Some("`zyra recipe list` shows them".to_owned()),
            Self::Taken(name) => {
                Some(format!("`zyra recipe save {name} --force` replaces it, as does `:save {name} --force`"))
            }
            Self::NoResult => Some("run a plan that writes a file, and then save it".to_owned()),
            _ => None,
        }
    }

    fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

impl Records {
    pub(crate) fn shelf(&self) -> Shelf {
        Shelf { state: self.folder().to_owned() }
    }
}

impl Shelf {
    /// Names have no case, as on the file systems of macOS and Windows.
    fn path(&self, name: &str) -> Result<PathBuf, Error> {
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        if !is_plain || !name.starts_with(char::is_alphanumeric) || name.chars().count() > NAME_LIMIT {
            return Err(Error::Name(name.to_owned()));
        }
        Ok(self.state.join("saved").join(format!("{}.json", name.to_lowercase())))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let files = crate::data::names_in(&self.state.join("saved"));
        files.iter().filter_map(|file| file.strip_suffix(".json")).map(str::to_owned).collect()
    }

    fn absent(&self, name: &str) -> Error {
        let names = self.names();
        Error::Absent {
            name: name.to_owned(),
            near: terms::nearest(name, names.iter().map(String::as_str)).map(str::to_owned),
        }
    }

    pub(crate) fn load(&self, name: &str) -> Result<Saved, Error> {
        let path = self.path(name)?;
        let text = files::if_present(files::read_text(&path, SIZE_LIMIT)).map_err(|error| Error::file(&path, error))?;
        let saved: Saved =
            serde_json::from_str(&text.ok_or_else(|| self.absent(name))?).map_err(|error| Error::file(&path, error))?;
        if saved.format_version > FORMAT_VERSION {
            return Err(Error::file(&path, "a newer release has written it"));
        }
        Ok(saved)
    }

    /// Saves the steps that made the last result in `folder`.
    pub(crate) fn save(&self, name: &str, folder: &Path, may_replace: bool) -> Result<Saved, Error> {
        let path = self.path(name)?;
        if path.exists() && !may_replace {
            return Err(Error::Taken(name.to_owned()));
        }
        let trail = self.trail(folder).map_err(|error| Error::file(&self.trail_path(folder), error))?;
        let saved = trail.last_result(folder).ok_or(Error::NoResult)?;
        write(&path, &saved).map_err(|error| Error::file(&path, error))?;
        Ok(saved)
    }

    pub(crate) fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path(name)?;
        files::if_present(std::fs::remove_file(&path))
            .map_err(|error| Error::file(&path, error))?
            .ok_or_else(|| self.absent(name))
    }
}

fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    files::create_folder(files::folder_of(path), Access::Private)?;
    files::write_atomic(path, serde_json::to_string_pretty(value)? + "\n", Access::Private)
}

impl Session {
    /// The steps of `saved` for these files, or for its own if there are none, fitted to what the files hold.
    pub(crate) fn rerun(&self, saved: &Saved, files: &[crate::syntax::Word]) -> Result<Draft, Error> {
        let own = saved.statements();
        let fitted = |statements| self.planner().refit_saved(Draft::of(statements, ""), &own).statements;
        let statements: Vec<_> = saved.runs(files, &self.workspace)?.into_iter().flat_map(fitted).collect();
        // The steps are the user's own, so the variables and places in them count as named.
        let typed: Vec<_> = statements.iter().map(ToString::to_string).collect();
        Ok(Draft::of(statements, &typed.join("\n")))
    }

    /// The draft for a request such as "do daily for day2.grib2".
    pub(super) fn recall(&self, request: &str) -> Option<Result<Draft, Error>> {
        let shelf = self.records.as_ref()?.shelf();
        let call = phrases::call(request, &self.workspace, |name| shelf.path(name).is_ok_and(|path| path.is_file()))?;
        Some(shelf.load(&call.name).and_then(|saved| self.rerun(&saved, &call.files)).map(|mut draft| {
            (draft.unused, draft.verdict) = (call.unused, Verdict { confidence: Some(1.0), ..Verdict::default() });
            draft
        }))
    }
}
