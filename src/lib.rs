//! Turns a request in plain language into commands that are checked against the real tool before they run.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod manifest;
pub mod model;
mod sys;
mod text;
