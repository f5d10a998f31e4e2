//! Starting, following and ending sessions. Any number of managers may use one store at a time.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use chrono::Utc;

use super::error::At;
use super::session::{FORMAT_VERSION, Turn, Worker, excerpt};
use super::store::Locked;
use super::turn::{Event, Row};
use super::worktree::{Checkout, Merged, Worktree};
use super::{Error, Result, Session, Status, Store, processes};
use crate::sys::files::{self, Access};
use crate::sys::process;
use crate::text::redact::Secrets;
use crate::text::without_bom;

/// How long a supervisor has to stop its turn, before we do.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct Manager {
    pub(crate) store: Store,
    /// This program, which supervises each turn.
    pub(crate) program: PathBuf,
    /// What a worker's environment must hold, besides ours.
    pub(crate) environment: Vec<(&'static str, OsString)>,
    /// Masked in every prompt.
    pub(crate) secrets: Secrets,
}

/// What a new session is made from.
#[derive(Clone)]
pub(crate) struct Order {
    /// With every link resolved.
    pub(crate) folder: PathBuf,
    /// The checkout that holds the folder, if the session gets a worktree of it.
    pub(crate) checkout: Option<Checkout>,
    pub(crate) worker: Worker,
}

impl Manager {
    /// Starts a session, and returns at once.
    pub(crate) fn spawn(&self, task: &str, order: &Order, token_budget: Option<u64>) -> Result<Session> {
        let task = self.admit(task, &order.worker)?;
        let id = self.store.reserve()?;
        let mut session = Session {
            format_version: FORMAT_VERSION,
            id: id.clone(),
            task: excerpt(&task),
            created: Utc::now(),
            folder: order.folder.clone(),
            worker: order.worker.clone(),
            ..Session::default()
        };
        if let Some(checkout) = &order.checkout {
            let _git = self.store.hold_git()?;
            let made = Worktree::create(checkout, &self.store.worktree(&id), &id);
            let worktree = made.inspect_err(|_| drop(self.store.delete(&id)))?;
            session.folder.clone_from(&worktree.path);
            session.folder.extend(&checkout.prefix);
            session.worktree = Some(worktree);
            // Git knows no folder that holds no file of its own.
            files::create_folder(&session.folder, Access::Shared).at(&session.folder)?;
        }
        self.begin(self.store.adopt(session)?, task, token_budget, "spawned")
    }

    /// Starts another turn of a session that has ended, and returns at once.
    pub(crate) fn resume(&self, id: &str, message: &str, token_budget: Option<u64>) -> Result<Session> {
        let locked = self.lock_ended(id)?;
        let Session { folder, worker, .. } = &locked.session;
        if !folder.is_dir() {
            return Err(Error::Invalid(format!("the folder of {id} is gone: {}", folder.display())));
        }
        let message = self.admit(message, worker)?;
        self.begin(locked, message, token_budget, "continued")
    }

    fn admit(&self, prompt: &str, worker: &Worker) -> Result<String> {
        let (prompt, limit) = (without_bom(prompt).trim(), worker.executor.executor().prompt_limit());
        let fault = match prompt {
            _ if cfg!(not(unix)) => "workers run only on Linux and macOS".to_owned(),
            "" | "-" => "the worker was given nothing to do".to_owned(),
            _ if prompt.len() > limit => format!("the text is longer than the limit of {} KiB", limit >> 10),
            _ if prompt.contains('\0') => "the text holds a NUL character; save it as UTF-8".to_owned(),
            _ => return Ok(self.secrets.mask(prompt)),
        };
        Err(Error::Invalid(fault))
    }

    fn begin(&self, mut locked: Locked<'_>, text: String, token_budget: Option<u64>, event: &str) -> Result<Session> {
        let (id, number) = (locked.session.id.clone(), locked.session.turn.number + 1);
        let alive = self.store.hold_alive(&id)?;
        // A manager that died at this point may have left a turn that never began.
        for stale in [self.store.stop_request(&id), self.store.turn_path(&id, number)] {
            files::if_present(fs::remove_file(&stale)).at(&stale)?;
        }
        self.store.note(event, Some(&id), &text)?;
        let (started, mark) = (Utc::now(), uuid::Uuid::new_v4().simple().to_string());
        self.store.append(&id, number, &Row { ts: started, event: Event::Prompt { text } })?;

        let mut command = Command::new(&self.program);
        command.args(["crew", "supervise", "--"]).arg(self.store.root()).arg(&id);
        command.current_dir(&locked.session.folder).envs(self.environment.iter().cloned()).env(processes::MARK, &mark);
        // With these a worker's git would act on the user's checkout.
        super::git::forget_repository(&mut command);
        command.stdin(alive).stdout(Stdio::null()).stderr(Stdio::null());
        locked.session.status = Status::Running;
        locked.session.turn = Turn { number, started, mark, token_budget, ..Turn::default() };
        locked.save()?;
        match command.spawn().at(&self.program) {
            Ok(mut supervisor) => {
                locked.session.turn.pid = Some(supervisor.id());
                thread::spawn(move || supervisor.wait());
            }
            Err(error) => locked.end(Status::Failed, Some(error.to_string()), String::new())?,
        }
        Ok(locked.session)
    }

    /// The sessions, as soon as none of them runs or `is_enough` says so.
    pub(crate) fn wait(&self, ids: &[String], mut is_enough: impl FnMut(&[Session]) -> bool) -> Result<Vec<Session>> {
        let started = Instant::now();
        let mut sessions = ids.iter().map(|id| self.store.get(id)).collect::<Result<Vec<_>>>()?;
        while sessions.iter().any(Session::is_running) && !is_enough(&sessions) {
            thread::sleep(process::poll_interval(started) * 2);
            for session in sessions.iter_mut().filter(|session| session.is_running()) {
                *session = self.store.get(&session.id)?;
            }
        }
        Ok(sessions)
    }

    /// Ends the running turns of these sessions, with all that they started.
    pub(crate) fn kill(&self, ids: &[String]) -> Result<Vec<Session>> {
        let mut marks = Vec::new();
        for id in ids {
            // Without its lock, which a stuck supervisor may hold.
            let (session, request) = (self.store.get(id)?, self.store.stop_request(id));
            if session.is_running() {
                files::private_options().append(true).open(&request).at(&request)?;
                marks.push(session.turn.mark);
            }
        }
        let is_asked = |session: &&Session| session.is_running() && marks.contains(&session.turn.mark);
        let wait = || {
            let started = Instant::now();
            self.wait(ids, |sessions| started.elapsed() > PATIENCE || !sessions.iter().any(|it| is_asked(&it)))
        };
        wait()?.iter().filter(is_asked).for_each(|stuck| processes::end_all(&stuck.turn.mark));
        wait()
    }

    /// Brings a session's work into the branch that the user has checked out.
    pub(crate) fn merge(&self, id: &str) -> Result<Merged> {
        let locked = self.lock_ended(id)?;
        let (worktree, _git) = (locked.session.own_worktree()?, self.store.hold_git()?);
        let merged = worktree.merge(&locked.session.task);
        match &merged {
            Ok(Merged { commit: Some(commit), .. }) => self.store.note("merged", Some(id), commit)?,
            Err(error @ Error::Conflict { .. }) => self.store.note("conflict", Some(id), &error.to_string())?,
            _ => {}
        }
        merged
    }

    /// Deletes a session with its worktree and branch. Only with `is_forced` is it killed first, or unmerged work lost.
    pub(crate) fn remove(&self, id: &str, is_forced: bool) -> Result<()> {
        let killed = if is_forced { self.kill(&[id.to_owned()]).map(drop) } else { Ok(()) };
        let locked = match killed.and_then(|()| self.lock_ended(id)) {
            Err(Error::File { .. } | Error::Unknown(_)) if is_forced => None,
            locked => Some(locked?),
        };
        if let Some(Locked { session, .. }) = &locked {
            if !is_forced {
                check_removable(session)?;
            }
            if let Some(worktree) = &session.worktree {
                let _git = self.store.hold_git()?;
                // The repository may be gone.
                worktree.remove().or_else(|error| if is_forced { Ok(()) } else { Err(error) })?;
            }
        }
        let rest = self.store.worktree(id);
        files::if_present(fs::remove_dir_all(&rest)).at(&rest)?;
        self.store.delete(id)?;
        self.store.note("removed", Some(id), locked.as_ref().map_or("", |locked| &locked.session.task))
    }

    /// Like [`remove`](Self::remove), but only says whether it would work.
    pub(crate) fn rehearse_removal(&self, id: &str, is_forced: bool) -> Result<()> {
        if is_forced { Ok(()) } else { check_removable(&self.lock_ended(id)?.session) }
    }

    /// The files that a session has changed and not merged, relative to `folder`. Without a worktree, only the edits
    /// of the executor's own tools are known.
    pub(crate) fn changed(&self, session: &Session, folder: &Path) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        if let Some(worktree) = &session.worktree {
            paths.extend(worktree.work()?.changes.iter().map(|change| worktree.checkout.join(&change.path)));
        } else {
            for number in 1..=session.turn.number {
                paths.extend(self.store.turn(&session.id, number)?.into_iter().filter_map(|row| match row.event {
                    Event::Edited { path } => Some(session.folder.join(path)),
                    _ => None,
                }));
            }
        }
        paths.sort_unstable();
        paths.dedup();
        Ok(paths.iter().map(|path| path.strip_prefix(folder).unwrap_or(path).display().to_string()).collect())
    }

    fn lock_ended(&self, id: &str) -> Result<Locked<'_>> {
        let locked = self.store.lock(id)?;
        if locked.session.is_running() { Err(Error::Running(id.to_owned())) } else { Ok(locked) }
    }
}

fn check_removable(session: &Session) -> Result<()> {
    let Some(worktree) = &session.worktree else { return Ok(()) };
    if let files @ 1.. = worktree.unmerged()? {
        return Err(Error::Unmerged { id: session.id.clone(), files });
    }
    worktree.check_whole()
}
