//! Files and child processes. Of this crate it imports only `text`.
//!
//! Invariant: a write either lands whole or leaves the old content, and state files are private to their owner.

pub(crate) mod archive;
pub(crate) mod attributes;
pub(crate) mod cache;
pub(crate) mod files;
pub(crate) mod git;
pub(crate) mod jsonl;
pub(crate) mod names;
pub(crate) mod paths;
pub(crate) mod process;
pub(crate) mod secret_files;
