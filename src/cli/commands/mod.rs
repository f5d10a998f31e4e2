//! One module a command. Each has its clap `Args` and a `run`.

pub(super) mod agent;
pub(super) mod completions;
pub(super) mod crew;
pub(super) mod doctor;
mod export_file;
pub(super) mod generate_manifest;
pub(super) mod graph;
pub(super) mod key;
pub(super) mod mcp;
pub(super) mod memory;
pub(super) mod sandbox;
pub(super) mod shell_init;
pub(super) mod trust;
pub(super) mod undo;
pub(super) mod wizard;

use super::args::Command;
use super::{Context, Result};

pub(super) fn run(command: Command, context: &Context) -> Result {
    if matches!(command, Command::Agent(_)) {
        super::sandbox::recover(context);
    }
    match command {
        Command::Ask(args) => wizard::ask(args, context),
        Command::Wizard(args) => wizard::run(args, context),
        Command::GenerateManifest(args) => generate_manifest::run(args, context),
        Command::Graph(args) => graph::run(args, context),
        Command::Memory(args) => memory::run(args, context),
        Command::Agent(args) => agent::run(args, context),
        Command::Crew(args) => crew::run(args, context),
        Command::Mcp(args) => mcp::run(args, context),
        Command::Sandbox(args) => sandbox::run(args, context),
        Command::Key(args) => key::run(args, context),
        Command::Trust(args) => trust::run(args, context),
        Command::Undo(args) => undo::run(args, context),
        Command::ShellInit(args) => shell_init::run(args, context),
        Command::Completions(args) => completions::run(args, context),
        Command::Doctor(args) => doctor::run(args, context),
    }
}
