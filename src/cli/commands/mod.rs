//! One module a command. Each has its clap `Args` and a `run`.

pub(super) mod agent;
pub(super) mod completions;
pub(super) mod crew;
pub(super) mod data;
pub(super) mod doctor;
pub(super) mod explain;
mod export_file;
pub(super) mod generate_manifest;
pub(super) mod graph;
pub(super) mod key;
pub(super) mod mcp;
pub(super) mod memory;
pub(super) mod recipe;
pub(super) mod sandbox;
pub(super) mod shell_init;
pub(super) mod trust;
pub(super) mod undo;
pub(super) mod wizard;
