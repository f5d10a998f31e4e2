//! One project's sessions on disk.
//!
//! ```text
//! sessions/ID/{meta.json, lock, alive, stop, turns/turn_N.jsonl}    worktrees/ID/    runs/    history.jsonl
//! ```
//!
//! Invariant: `meta.json` is replaced by rename and only under `lock`, so readers need no lock and writers lose nothing.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::error::At;
use super::session::{FORMAT_VERSION, excerpt};
use super::turn::{Event, Row};
use super::{Error, Result, Session, Status, git, processes};
use crate::sys::files::{self, Access};
use crate::sys::jsonl::{self, Rows};

const META: &str = "meta.json";
const META_LIMIT: u64 = 1 << 20;
const WORKTREES: &str = "worktrees";
const ID_LENGTH: usize = 8;

#[derive(Clone)]
pub(crate) struct Store {
    root: PathBuf,
}

/// A session that nobody else can change meanwhile.
pub(super) struct Locked<'a> {
    store: &'a Store,
    pub(super) session: Session,
    _lock: File,
}

/// A row of the history.
#[derive(Serialize, Deserialize)]
pub(crate) struct Happening {
    format_version: u32,
    pub(crate) ts: DateTime<Utc>,
    pub(crate) event: String,
    pub(crate) session: Option<String>,
    pub(crate) detail: String,
}

impl Store {
    /// The store of the repository that holds `folder`, or else of that folder. `state` is the user's state folder.
    pub(crate) fn of(folder: &Path, state: &Path) -> Self {
        Self::of_project(git::top(folder).unwrap_or(folder), state)
    }

    pub(super) fn of_project(project: &Path, state: &Path) -> Self {
        Self::at(state.join("crew").join(&files::digest(project.as_os_str().as_encoded_bytes())[..12]))
    }

    pub(crate) fn at(root: PathBuf) -> Self {
        Self { root }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Where the orchestrator's own conversations are kept.
    pub(crate) fn runs(&self) -> PathBuf {
        self.root.join("runs")
    }

    pub(super) fn folder(&self, id: &str) -> PathBuf {
        self.root.join("sessions").join(id)
    }

    pub(super) fn worktree(&self, id: &str) -> PathBuf {
        self.root.join(WORKTREES).join(id)
    }

    /// A file whose presence asks the supervisor to stop.
    pub(super) fn stop_request(&self, id: &str) -> PathBuf {
        self.folder(id).join("stop")
    }

    pub(crate) fn ids(&self) -> Result<Vec<String>> {
        let folder = self.root.join("sessions");
        let entries = files::if_present(fs::read_dir(&folder)).at(&folder)?.into_iter().flatten();
        let names = entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>().at(&folder)?;
        let is_id = |name: &String| name.len() == ID_LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        Ok(names.into_iter().filter_map(|name| name.into_string().ok()).filter(is_id).collect())
    }

    /// The one id that starts with `part`.
    pub(crate) fn resolve(&self, part: &str) -> Result<String> {
        choose(part, self.ids()?)
    }

    /// A new id, with its folder.
    pub(super) fn reserve(&self) -> Result<String> {
        let sessions = self.root.join("sessions");
        files::create_folder(&sessions, Access::Private).at(&sessions)?;
        loop {
            let id = uuid::Uuid::new_v4().simple().to_string()[..ID_LENGTH].to_owned();
            match fs::create_dir(self.folder(&id)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                made => return made.at(&sessions).map(|()| id),
            }
        }
    }

    /// The session as it really stands: one whose supervisor has died is settled as failed.
    pub(crate) fn get(&self, id: &str) -> Result<Session> {
        let session = self.read(id)?;
        if session.is_running() && !self.is_alive(id)? { Ok(self.lock(id)?.session) } else { Ok(session) }
    }

    /// Every session, oldest first, and what is wrong with those that cannot be read.
    pub(crate) fn list(&self) -> Result<(Vec<Session>, Vec<Error>)> {
        let (mut sessions, mut faults) = (Vec::new(), Vec::new());
        for id in self.ids()? {
            match self.get(&id) {
                Ok(session) => sessions.push(session),
                // It is being made or removed.
                Err(Error::Unknown(_)) => {}
                Err(fault) => faults.push(fault),
            }
        }
        sessions.sort_by_cached_key(|session| session.created);
        Ok((sessions, faults))
    }

    fn read(&self, id: &str) -> Result<Session> {
        let path = self.folder(id).join(META);
        let text = files::if_present(files::read_text(&path, META_LIMIT)).at(&path)?;
        let text = text.ok_or_else(|| Error::Unknown(id.to_owned()))?;
        match serde_json::from_str::<Session>(&text) {
            Ok(session) if session.format_version > FORMAT_VERSION => Err("a newer version of zyra wrote it".into()),
            Ok(session) if session.id != id => Err("it describes another session".into()),
            parsed => parsed.map_err(|error| error.to_string()),
        }
        .map_err(io::Error::other)
        .at(&path)
    }

    /// Like [`get`](Self::get), for changing it.
    pub(super) fn lock(&self, id: &str) -> Result<Locked<'_>> {
        let lock = self.hold(id, "lock")?;
        let mut locked = Locked { store: self, session: self.read(id)?, _lock: lock };
        if locked.session.is_running() && !self.is_alive(id)? {
            processes::end_all(&locked.session.turn.mark);
            if self.stop_request(id).exists() {
                locked.end(Status::Killed, None, String::new())?;
            } else {
                locked.end(Status::Failed, Some("the worker died before it finished".to_owned()), String::new())?;
            }
        }
        Ok(locked)
    }

    /// For a session that has no metadata yet.
    pub(super) fn adopt(&self, session: Session) -> Result<Locked<'_>> {
        Ok(Locked { store: self, _lock: self.hold(&session.id, "lock")?, session })
    }

    /// The lock by which a supervisor shows that it lives.
    pub(super) fn hold_alive(&self, id: &str) -> Result<File> {
        self.hold(id, "alive")
    }

    fn hold(&self, id: &str, name: &str) -> Result<File> {
        let path = self.folder(id).join(name);
        files::if_present(hold(&path)).at(&path)?.ok_or_else(|| Error::Unknown(id.to_owned()))
    }

    /// Git's changes to one repository do not wait for each other; they fail.
    pub(super) fn hold_git(&self) -> Result<File> {
        let path = self.root.join("git.lock");
        hold(&path).at(&path)
    }

    fn is_alive(&self, id: &str) -> Result<bool> {
        let path = self.folder(id).join("alive");
        // Shared, so that two who look do not take each other for the supervisor.
        match files::if_present(File::open(&path)).at(&path)?.map(|file| file.try_lock_shared()) {
            None | Some(Ok(())) => Ok(false),
            Some(Err(TryLockError::WouldBlock)) => Ok(true),
            Some(Err(TryLockError::Error(error))) => Err(error).at(&path),
        }
    }

    pub(super) fn turn_path(&self, id: &str, number: u32) -> PathBuf {
        self.folder(id).join(format!("turns/turn_{number}.jsonl"))
    }

    pub(crate) fn turn(&self, id: &str, number: u32) -> Result<Vec<Row>> {
        let path = self.turn_path(id, number);
        Ok(jsonl::read(&path).at(&path)?.rows)
    }

    pub(super) fn append(&self, id: &str, number: u32, row: &impl Serialize) -> Result<()> {
        let path = self.turn_path(id, number);
        jsonl::append(&path, row).at(&path)
    }

    /// The metadata goes first, so that nobody sees half a session.
    pub(super) fn delete(&self, id: &str) -> Result<()> {
        let folder = self.folder(id);
        files::if_present(fs::remove_file(folder.join(META))).at(&folder)?;
        files::if_present(fs::remove_dir_all(&folder)).at(&folder).map(drop)
    }

    pub(super) fn note(&self, event: &str, session: Option<&str>, detail: &str) -> Result<()> {
        let (event, session, detail) = (event.to_owned(), session.map(str::to_owned), excerpt(detail));
        let path = self.root.join("history.jsonl");
        jsonl::append(&path, &Happening { format_version: FORMAT_VERSION, ts: Utc::now(), event, session, detail })
            .at(&path)
    }

    pub(crate) fn history(&self) -> Result<Rows<Happening>> {
        let path = self.root.join("history.jsonl");
        jsonl::read(&path).at(&path)
    }
}

impl Locked<'_> {
    pub(super) fn save(&mut self) -> Result<()> {
        self.session.updated = Utc::now();
        self.write()
    }

    /// Like [`save`](Self::save), for a change that is no activity of the session's.
    pub(super) fn write(&self) -> Result<()> {
        let path = self.store.folder(&self.session.id).join(META);
        let text = serde_json::to_vec(&self.session).map_err(io::Error::other).at(&path)?;
        files::write_atomic(&path, text, Access::Private).at(&path)
    }

    /// Ends the turn. The metadata comes last, so that whoever sees the end finds all of it.
    pub(super) fn end(&mut self, status: Status, error: Option<String>, stderr: String) -> Result<()> {
        let session = &mut self.session;
        session.status = status;
        (session.turn.pid, session.turn.executor_pid) = (None, None);
        session.turn.error = error.as_deref().map(excerpt);
        let row = Row { ts: Utc::now(), event: Event::Ended { status, error, stderr } };
        self.store.append(&session.id, session.turn.number, &row)?;
        self.store.note(&status.to_string(), Some(&session.id), session.latest())?;
        self.save()
    }
}

fn hold(path: &Path) -> io::Result<File> {
    let file = files::private_options().read(true).append(true).open(path)?;
    file.lock().map(|()| file)
}

/// The one of `ids` that starts with `part`.
pub(super) fn choose(part: &str, mut ids: Vec<String>) -> Result<String> {
    let start = part.trim().to_lowercase();
    if start.is_empty() {
        return Err(Error::Invalid("the session's id is empty".to_owned()));
    }
    ids.retain(|id| id.starts_with(&start));
    ids.sort_unstable();
    match ids.len() {
        0 => Err(Error::Unknown(part.to_owned())),
        1 => Ok(ids.remove(0)),
        _ => Err(Error::Ambiguous { part: part.to_owned(), ids }),
    }
}

/// The folder of the user's checkout that `folder` stands for, if it lies in a session's worktree. Settings and
/// trust belong to that one.
pub(crate) fn origin(folder: &Path, state: &Path) -> Option<PathBuf> {
    folder.iter().find(|part| *part == WORKTREES)?;
    let crew = state.join("crew").canonicalize().ok()?;
    let mut parts = folder.strip_prefix(&crew).ok()?.iter();
    let (project, _, id) = (parts.next()?, parts.next().filter(|part| *part == WORKTREES)?, parts.next()?);
    let mut origin = Store::at(crew.join(project)).read(id.to_str()?).ok()?.worktree?.checkout;
    origin.extend(parts);
    Some(origin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updates_at_the_same_time_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path().to_owned());
        let id = store.reserve().unwrap();
        store
            .adopt(Session { id: id.clone(), status: Status::Completed, ..Session::default() })
            .unwrap()
            .save()
            .unwrap();
        let count_one = || {
            let mut locked = store.lock(&id).unwrap();
            locked.session.turn.refusals += 1;
            locked.save().unwrap();
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..5).for_each(|_| count_one()));
            }
        });
        assert_eq!(store.get(&id).unwrap().turn.refusals, 40);
    }

    #[test]
    fn an_id_can_be_shortened_while_it_stays_unique() {
        let choose = |part| choose(part, vec!["ab12".into(), "ab34".into()]).unwrap_or_else(|error| error.to_string());
        assert_eq!(choose("AB1"), "ab12");
        assert_eq!(choose("ab"), "ab fits 2 sessions: ab12, ab34");
        assert_eq!(choose("../x"), "there is no session ../x");
        assert_eq!(choose(" "), "the session's id is empty");
    }
}
