//! `zyra crew`.

mod args;
mod board;
mod branches;
mod interactive;
mod orchestrate;
pub(in crate::cli) mod settings;
mod show;
mod turns;
mod view;

use std::path::Path;

pub(crate) use self::args::Args;
use self::args::{Action, Command, WorkerFlags};
use crate::cli::commands::agent::setup;
use crate::cli::provider::Choice;
use crate::cli::{Context, Error, Kind, Result};
use crate::crew::{self, Manager, Store};

const TEXT_LIMIT: u64 = 1 << 20;

/// What every action needs.
struct Desk<'a> {
    context: &'a Context,
    store: Store,
    as_json: bool,
    /// Whether the action was typed at the interactive prompt, which then owns stdin.
    is_typed: bool,
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    if !matches!(args.command, Command::Supervise { .. }) {
        follow_move(context)?;
    }
    let desk = Desk { context, store: store(context), as_json: args.json, is_typed: false };
    match args.command {
        Command::Action(action) => desk.act(action, WorkerFlags::default()),
        Command::Interactive { flags } => interactive::run(&flags, Desk { is_typed: true, ..desk }),
        Command::Orchestrate(args) => orchestrate::run(args, &desk),
        Command::Supervise { store, id } => supervise(&store, &id, context),
    }
}

fn follow_move(context: &Context) -> Result {
    let folder = context.project_folder();
    if let Some(aside) = crew::moved::set_aside(&folder, &context.state)? {
        context.ui.warn(format_args!(
            "another repository was here before; its crew is kept in {}, until a `crew` command in it brings that along",
            aside.display()
        ));
    }
    if let Some(old) = crew::moved::follow(&folder, &context.state)? {
        context.ui.notice(format_args!("This project was at {}; its crew has come along.", old.display()));
    }
    Ok(())
}

pub(in crate::cli) fn store(context: &Context) -> Store {
    Store::of(&context.project_folder(), &context.state)
}

impl Desk<'_> {
    fn act(&self, action: Action, usual: WorkerFlags) -> Result {
        match action {
            Action::Spawn { task, is_async, flags } => self.spawn(&task, &flags.or(usual), is_async),
            Action::Ls { status } => self.list(status),
            Action::Peek { id } => self.peek(&id),
            Action::Show { id } => self.show(&id),
            Action::Continue { id, message, is_async } => self.resume(&id, &message, is_async),
            Action::Wait { ids, timeout } => self.wait(&ids, timeout),
            Action::Kill { ids } => self.kill(&self.resolve(&ids)?),
            Action::Killall => self.kill(&self.running()?),
            Action::Diff { id, stat } => self.diff(&id, stat),
            Action::Merge { ids } => self.merge(&self.resolve(&ids)?),
            Action::Rm { ids, force } => self.remove(&self.resolve(&ids)?, force),
            Action::Clean { days, force, dry_run } => self.clean(days, force, dry_run),
            Action::Status => self.status(),
            Action::History { id, limit } => self.history(id.as_deref(), limit),
        }
    }

    /// It knows no secrets, so it must not send a prompt.
    fn manager(&self) -> Result<Manager> {
        let context = self.context;
        // A worker has another working folder.
        let script =
            context.env().get("ZYRA_MOCK_SCRIPT").map(|path| ("ZYRA_MOCK_SCRIPT", context.cwd.join(path).into()));
        let environment = [("ZYRA_HOME", context.state.clone().into())].into_iter().chain(script).collect();
        Ok(Manager {
            store: self.store.clone(),
            program: context.own_program()?,
            environment,
            secrets: Default::default(),
        })
    }

    /// A manager that masks the secrets which a worker in `folder` could be sent.
    fn prompter(&self, choice: Option<&Choice>, folder: &Path) -> Result<Manager> {
        Ok(Manager { secrets: setup::secrets(choice, &[self.context, &self.context.at(folder)])?, ..self.manager()? })
    }

    fn resolve(&self, parts: &[String]) -> Result<Vec<String>> {
        let ids: indexmap::IndexSet<_> =
            parts.iter().map(|part| self.store.resolve(part)).collect::<crew::Result<_>>()?;
        Ok(ids.into_iter().collect())
    }

    fn session(&self, part: &str) -> Result<crew::Session> {
        Ok(self.store.get(&self.store.resolve(part)?)?)
    }

    /// One that cannot be read costs a warning.
    fn sessions(&self) -> Result<Vec<crew::Session>> {
        let (sessions, faults) = self.store.list()?;
        faults
            .iter()
            .for_each(|fault| self.context.ui.warn(format_args!("{fault}; `rm --force` deletes that session")));
        Ok(sessions)
    }

    fn running(&self) -> Result<Vec<String>> {
        Ok(self.sessions()?.into_iter().filter(crew::Session::is_running).map(|session| session.id).collect())
    }
}

#[cfg(unix)]
fn supervise(store: &Path, id: &str, context: &Context) -> Result {
    context.catch_termination();
    let (store, secrets) = (Store::at(store.to_owned()), setup::secrets(None, &[context])?);
    let id = store.resolve(id)?;
    let (session, tracer) = (store.get(&id)?, crate::cli::traces::Tracer::find(context));
    let mark = std::env::var(crew::MARK).unwrap_or_default();
    let (own, threads) = (context.own_program()?, context.project().place_for("sessions"));
    crew::supervisor::run(&store, &id, &own, &mark, threads, &secrets, context.interrupt())?;
    // Our own agent sends a fuller trace itself.
    if let Some(tracer) = tracer?.filter(|_| session.worker.executor != crew::executor::Kind::Agent) {
        tracer.send(&crew::spans::of_turn(&session, &store.turn(&id, session.turn.number)?, tracer.parent), context);
    }
    Ok(())
}

#[cfg(not(unix))]
fn supervise(_: &Path, _: &str, _: &Context) -> Result {
    Err(Error::usage("workers run only on Linux and macOS"))
}

impl From<crew::Error> for Error {
    fn from(error: crew::Error) -> Self {
        let hint = match &error {
            crew::Error::Unknown(_) => Some("`zyra crew ls` lists this project's sessions".to_owned()),
            crew::Error::Ambiguous { .. } => Some("give more of its id".to_owned()),
            crew::Error::Running(id) => Some(format!("`zyra crew wait {id}` waits for it, and `kill` stops it")),
            crew::Error::NoWorktree(_) => Some("`spawn --worktree` gives a session one".to_owned()),
            crew::Error::Unmerged { id, .. } => {
                Some(format!("`zyra crew merge {id}` brings it in, and --force throws it away"))
            }
            crew::Error::Conflict { branch, .. } => {
                Some(format!("the work is committed on that branch; resolve it with `git merge {branch}`"))
            }
            crew::Error::Adrift { branch, start } => Some(format!(
                "switch back and merge again, or take only its work with `git cherry-pick {start}..{branch}`"
            )),
            crew::Error::Leftovers { .. } => Some("copy what you need; --force throws it away".to_owned()),
            crew::Error::InTheWay { .. } => Some("commit or stash your own changes, and merge again".to_owned()),
            _ => None,
        };
        let kind = if matches!(error, crew::Error::Invalid(_)) { Kind::Usage } else { Kind::Failed };
        Self { hint, ..Self::new(kind, error) }
    }
}
