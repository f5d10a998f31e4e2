//! Many agents side by side: one [`Manager`] of sessions, used by a person or by an [`orchestra`].
//!
//! ```text
//! manager ─► supervisor (a process for each turn, outside the terminal's session) ─► executor ─► its commands
//!    └──────────► store ◄──────┘
//! ```
//!
//! Invariants: a session is running only while its supervisor holds a lock, which the system releases. No process is
//! ever signalled because of a stored id. The store lies in the user's own folder, so a project cannot forge one.

mod error;
pub(crate) mod executor;
pub(crate) mod git;
mod leftovers;
mod manager;
#[cfg(unix)]
mod meter;
pub(crate) mod moved;
pub(crate) mod orchestra;
mod processes;
pub(crate) mod session;
#[cfg(unix)]
pub(crate) mod spans;
pub(crate) mod store;
#[cfg(unix)]
pub(crate) mod supervisor;
pub(crate) mod turn;
pub(crate) mod watchers;
pub(crate) mod worktree;

pub(crate) use self::error::{Error, Result};
pub(crate) use self::manager::{Manager, Order};
#[cfg(unix)]
pub(crate) use self::processes::MARK;
pub(crate) use self::session::{Session, Status};
pub(crate) use self::store::Store;
