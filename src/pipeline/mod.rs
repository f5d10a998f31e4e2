//! The gate, and what lies behind it: approval, execution and the record of both.
//!
//! Invariants: only [`approve`] makes an [`Approved`], and only that runs. No shell is ever started.

mod approve;
mod error;
#[cfg(feature = "cli")]
pub(crate) mod events;
#[cfg(feature = "cli")]
pub(crate) mod examples;
mod execute;
#[cfg(feature = "cli")]
pub(crate) mod history;
mod host;
mod process;
#[cfg(feature = "cli")]
pub(crate) mod undo;

pub use approve::{Action, Approved, Approver, Consent, Review, Unattended, approve};
pub use error::Error;
pub use execute::{Outcome, Progress, run, run_with};
pub use host::HostRunner;
pub use process::{Exit, Input, Output, Process, Runner};
