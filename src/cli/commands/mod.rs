//! One module a command. Each has its clap `Args` and a `run`.

pub(super) mod trust;

use super::args::Command;
use super::{Context, Result};

pub(super) fn run(command: Command, context: &Context) -> Result {
    match command {
        Command::Trust(args) => trust::run(args, context),
    }
}
