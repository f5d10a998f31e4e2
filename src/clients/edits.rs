//! Changes to other programs' files: all of them or none, with backups.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Error, Places, Result};
use crate::sys::files::{self, Access};

const SIZE_LIMIT: u64 = 64 << 20;

/// A file as it is, with its byte order mark, and as it should be. `None` is no file.
pub(crate) struct Edit {
    pub(super) path: PathBuf,
    pub(super) old: Option<String>,
    pub(super) new: Option<String>,
}

pub(crate) struct Applied {
    pub(crate) files: Vec<File>,
    pub(crate) has_changed: bool,
    /// The folder of the backups, if there are any.
    pub(crate) backups: PathBuf,
}

pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// `created`, `updated`, `removed` or `unchanged`.
    pub(crate) change: &'static str,
    pub(crate) backup: Option<PathBuf>,
}

pub(super) fn read(path: &Path) -> Result<Option<String>> {
    let refused = |cause: &dyn std::fmt::Display| Error::settings(path, cause);
    match files::if_present(fs::metadata(path)).map_err(|error| refused(&error))? {
        None if path.is_symlink() => Err(refused(&"it is a link to nothing")),
        None => Ok(None),
        Some(found) if !found.is_file() => Err(refused(&"it is not a file")),
        Some(found) if found.len() > SIZE_LIMIT => Err(refused(&format_args!("it is over {} MiB", SIZE_LIMIT >> 20))),
        Some(_) => fs::read_to_string(path).map(Some).map_err(|error| refused(&error)),
    }
}

/// A link that came with a repository must not lead our write to a file of the user's.
pub(super) fn check_inside(path: &Path, checkout: &Path) -> Result {
    match path.ancestors().find_map(|part| part.canonicalize().ok()) {
        Some(real) if real.starts_with(checkout) => Ok(()),
        _ => Err(Error::settings(path, "a link leads out of the repository")),
    }
}

impl Edit {
    fn verb(&self) -> &'static str {
        match (&self.old, &self.new) {
            (old, new) if old == new => "unchanged",
            (None, _) => "created",
            (_, None) => "removed",
            _ => "updated",
        }
    }

    fn check_writable(&self) -> io::Result<()> {
        let nearest = self.path.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
        if self.old.is_none() {
            return tempfile::tempfile_in(nearest).map(drop);
        } else if fs::metadata(&nearest)?.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        tempfile::tempfile_in(files::folder_of(&nearest)).map(drop)
    }

    fn put(&self, text: Option<&String>) -> io::Result<()> {
        match text {
            Some(text) => files::write_atomic(&self.path, text, Access::Shared),
            None => fs::remove_file(&self.path),
        }
    }

    fn make(&self) -> Result {
        // The other program may be running, and saving its own changes.
        if read(&self.path)? != self.old {
            return Err(Error::file("write", &self.path, "it has just been changed").hint("run this again"));
        }
        self.put(self.new.as_ref()).map_err(|error| Error::file("write", &self.path, error))
    }
}

/// Makes the edits, or only checks them.
pub(crate) fn apply(edits: Result<Vec<Edit>>, dry_run: bool, places: &Places) -> Result<Applied> {
    let untouched = |error: Error| if error.hint.is_some() { error } else { error.hint("no file was changed") };
    let mut edits = edits.map_err(untouched)?;
    // Two clients may share a file, by name or through a link.
    let mut seen = std::collections::HashSet::new();
    edits.retain(|edit| seen.insert(edit.path.canonicalize().unwrap_or_else(|_| edit.path.clone())));
    let wanted: Vec<_> = edits.iter().filter(|edit| edit.old != edit.new).collect();
    for edit in &wanted {
        edit.check_writable().map_err(|error| untouched(Error::file("write", &edit.path, error)))?;
    }
    let stamp = format!("{}-{}", chrono::Local::now().format("%Y%m%d-%H%M%S"), std::process::id());
    let folder = places.state.join("backups").join(stamp);
    let backup = |edit: &Edit| {
        let below: PathBuf =
            edit.path.components().filter(|part| matches!(part, std::path::Component::Normal(_))).collect();
        (!dry_run && edit.old.is_some() && edit.old != edit.new).then(|| folder.join(below))
    };
    if !dry_run {
        for (path, old) in wanted.iter().filter_map(|edit| backup(edit).zip(edit.old.as_ref())) {
            files::write_atomic(&path, old, Access::Private)
                .map_err(|error| untouched(Error::file("write", &path, error)))?;
        }
        for (done, edit) in wanted.iter().enumerate() {
            if let Err(error) = edit.make() {
                let stuck = wanted[..done].iter().filter(|edit| edit.put(edit.old.as_ref()).is_err()).count();
                let kept = format!("some files could not be put back; their backups are in {}", folder.display());
                return Err(if stuck == 0 { untouched(error) } else { error.hint(kept) });
            }
        }
    }
    Ok(Applied {
        files: edits
            .iter()
            .map(|edit| File { path: edit.path.clone(), change: edit.verb(), backup: backup(edit) })
            .collect(),
        has_changed: !dry_run && !wanted.is_empty(),
        backups: folder.clone(),
    })
}
