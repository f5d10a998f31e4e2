//! A store is found by its project's path. This brings it along when the project has been moved.
//!
//! Invariant: a store is taken over only if this folder holds one of its worktrees' records or conversations, and its
//! old place holds none. So a copy or a clone takes none, not even one that is put where the project was.

use std::fs;
use std::path::{Path, PathBuf};

use super::error::At;
use super::{Result, Session, Store, git};
use crate::sys::files::{self, Access};

/// Holds the project's old path until every session has its new one, so that a killed move is finished later.
const NOTE: &str = "moved_from";
const NOTE_LIMIT: u64 = 64 << 10;

/// Moves the store out of the way if it belongs to a repository that was at this path before, and returns where it is
/// now. There it waits for [`follow`], and no `clean` in the newcomer can delete its work.
pub(crate) fn set_aside(folder: &Path, state: &Path) -> Result<Option<PathBuf>> {
    let (project, store) = (git::top(folder).unwrap_or(folder), Store::of(folder, state));
    let is_known_to_git = |id: &String| project.join(".git/worktrees").join(id).is_dir();
    // The usual case, told without reading any session.
    if store.ids()?.iter().all(|id| is_known_to_git(id) || !store.worktree(id).exists()) {
        return Ok(None);
    }
    let sessions = store.list()?.0;
    let is_orphan = |session: &Session| {
        session.worktree.as_ref().is_some_and(|worktree| worktree.checkout == project && worktree.is_orphan())
    };
    let is_at_home = |session: &Session| session.is_running() || has_left_trace(session, project, project);
    if !sessions.iter().any(is_orphan) || sessions.iter().any(is_at_home) {
        return Ok(None);
    }
    let aside = store.root().with_extension(uuid::Uuid::new_v4().simple().to_string());
    Ok(files::if_present(fs::rename(store.root(), &aside)).at(store.root())?.map(|()| aside))
}

/// Returns the project's old path, if its store has just been brought along.
pub(crate) fn follow(folder: &Path, state: &Path) -> Result<Option<PathBuf>> {
    let (project, store) = (git::top(folder).unwrap_or(folder), Store::of(folder, state));
    let note = store.root().join(NOTE);
    if !store.root().exists() {
        let others = fs::read_dir(files::folder_of(store.root())).into_iter().flatten().flatten();
        let mut others = others.map(|entry| Store::at(entry.path()));
        let Some((old, other)) = others.find_map(|other| Some((old_place(&other, project, state)?, other))) else {
            return Ok(None);
        };
        files::write_atomic(&other.root().join(NOTE), old.to_string_lossy().as_bytes(), Access::Private)
            .at(other.root())?;
        files::if_present(fs::rename(other.root(), store.root())).at(other.root())?;
    }
    let Some(old) = files::if_present(files::read_text(&note, NOTE_LIMIT)).at(&note)?.map(PathBuf::from) else {
        return Ok(None);
    };
    for session in store.list()?.0 {
        let mut locked = store.lock(&session.id)?;
        let place = store.root().canonicalize().at(store.root())?;
        let session = &mut locked.session;
        session.folder = rebased(&session.folder, &old, project);
        if let Some(worktree) = &mut session.worktree {
            let path = Store::at(place).worktree(&session.id);
            session.folder = rebased(&session.folder, &worktree.path, &path);
            worktree.move_to(path, |inside| rebased(inside, &old, project))?;
        }
        locked.write()?;
    }
    files::if_present(fs::remove_file(&note)).at(&note)?;
    Ok(Some(old))
}

/// Where `project` was, if `store` was its.
fn old_place(store: &Store, project: &Path, state: &Path) -> Option<PathBuf> {
    let sessions = store.list().ok()?.0;
    let place_of = |session: &Session| {
        let folder = session.worktree.as_ref().map_or(&session.folder, |worktree| &worktree.checkout);
        let is_its_key = |old: &&Path| Store::of_project(old, state).root() == store.root().with_extension("");
        folder.ancestors().find(is_its_key).map(Path::to_owned)
    };
    let old = sessions.iter().find_map(place_of)?;
    let is_in = |place: &Path| sessions.iter().any(|session| has_left_trace(session, &old, place));
    // A project that is moved back finds the store that was set aside there.
    let has_left = old == project || !is_in(&old);
    (has_left && is_in(project) && !sessions.iter().any(Session::is_running)).then_some(old)
}

/// Whether the project that was at `old` would have git's record of the session, or its conversation, at `place`.
fn has_left_trace(session: &Session, old: &Path, place: &Path) -> bool {
    let conversation = session.thread.as_ref().map(|thread| format!(".zyra/sessions/{thread}.jsonl"));
    let folder = rebased(&session.folder, old, place);
    let mut folders = folder.ancestors().filter(|folder| folder.starts_with(place)).chain([place]);
    session.worktree.is_some() && place.join(".git/worktrees").join(&session.id).is_dir()
        || conversation.is_some_and(|file| folders.any(|folder| folder.join(&file).is_file()))
}

fn rebased(path: &Path, old: &Path, new: &Path) -> PathBuf {
    path.strip_prefix(old).map_or_else(|_| path.to_owned(), |rest| new.components().chain(rest.components()).collect())
}
