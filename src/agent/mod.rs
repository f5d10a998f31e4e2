//! The coding agent: a pure [`machine`] that says what happens next, and a [`driver`] that makes it happen.
//!
//! ```text
//! prompt ─► machine ─► model ─► tool call ─► Act ─► policy ─► gate ─► hooks ─► work ─► result ─► machine
//! ```
//!
//! Invariants: a tool only describes an act, and only an approved act is done. Every call gets a result. The
//! terminal is reached only through a [`Host`], and a model's shell lines only through a `Runner`.

pub(crate) mod act;
mod always;
pub(crate) mod attach;
pub(crate) mod detail;
mod driver;
pub(crate) mod hooks;
mod host;
mod keep;
pub(crate) mod known;
mod machine;
mod originals;
pub(crate) mod policy;
pub(crate) mod project;
pub(crate) mod prompt;
mod reach;
mod reading;
pub(crate) mod secrets;
pub(crate) mod session;
pub(crate) mod settings;
pub(crate) mod shell;
pub(crate) mod skills;
pub(crate) mod spans;
pub(crate) mod team;
mod tether;
pub(crate) mod timeline;
pub(crate) mod tools;
mod transcript;
mod work;
mod workspace;

pub(crate) use self::driver::{Agent, Job, Setup};
pub(crate) use self::host::{Host, Notice, Steer, Yes};
pub(crate) use self::machine::{Limits, Outcome};
pub(crate) use self::tether::Tethered;
pub(crate) use self::workspace::Workspace;
