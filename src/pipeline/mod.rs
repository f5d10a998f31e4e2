//! The gate, and what lies behind it: approval, execution and the record of both.
//!
//! Invariants: only [`approve`] makes an [`Approved`], and only that runs. No shell is ever started.

mod approve;
mod error;
pub(crate) mod events;
pub(crate) mod examples;
mod execute;
mod history;
mod hits;
mod host;
mod process;
mod rehearse;
pub mod undo;

pub(crate) use approve::sealed::Sealed;
pub use approve::{Action, Approved, Approver, Consent, Review, Unattended, approve};
pub use error::Error;
pub use events::Log;
pub use execute::{Outcome, Progress, run, run_with};
pub use history::History;
pub use host::HostRunner;
pub use process::{Exit, Input, Output, Process, Runner, Tap};
pub use rehearse::{Confined, Rehearsable, approve_rehearsal, rehearse_with};
