//! Turns a request in plain language into commands that are checked against the real tool before they run.
//!
//! A [`manifest`] describes a program. The [`planner`] makes a draft from a request, offline or with a [`model`]. Only
//! validation turns a draft into a [`plan`], and the [`pipeline`] runs only a plan that was approved. A [`session`]
//! takes a request through all of that and records it, and the feature `repl` puts a session on a terminal.
//!
//! ```
//! use zyra_wizard::manifest::{Catalog, Manifest};
//! use zyra_wizard::plan::{Draft, Workspace, validate};
//!
//! let cli = clap::Command::new("pack").arg(clap::arg!(--level <N> "How hard to compress"));
//! let catalog = Catalog::new([Manifest::from_clap(cli)]);
//!
//! let invalid = validate(Draft::parse("pack --levl 9"), &catalog, &Workspace::new(".")).unwrap_err();
//! assert_eq!(invalid.to_string(), "`pack` has no option --levl\n  hint: did you mean --level?");
//! ```

// Helpers that only the programs use are still checked for use in the default build.
#![cfg_attr(not(feature = "cli"), expect(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod agent;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod clients;
#[cfg(feature = "cli")]
#[cfg_attr(not(unix), expect(dead_code, reason = "workers run only on Unix"))]
mod crew;
mod data;
#[cfg(feature = "cli")]
mod graph;
#[cfg(feature = "cli")]
mod keys;
pub mod manifest;
#[cfg(feature = "cli")]
mod mcp;
#[cfg(feature = "cli")]
mod memory;
pub mod model;
pub mod pipeline;
pub mod plan;
pub mod planner;
pub mod probe;
#[cfg(feature = "providers")]
pub mod providers;
#[cfg(feature = "repl")]
pub mod repl;
#[cfg(feature = "cli")]
mod sandbox;
pub mod session;
mod syntax;
mod sys;
#[cfg(feature = "repl")]
mod terminal;
mod text;
#[cfg(feature = "cli")]
mod tools;
#[cfg(feature = "cli")]
mod traces;
#[cfg(feature = "cli")]
mod web;
