//! Fitting the planner's weights, and scoring it. Only `examples/fit.rs` calls this.
#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is the tool's own output")]

mod learn;
mod options;
mod tasks;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Fits and scores the planner's weights
#[derive(Parser)]
enum Source {
    /// Candidates made from a program's options
    #[command(subcommand)]
    Options(options::Job),
    /// Everyday tasks, from recipes
    #[command(subcommand)]
    Tasks(tasks::Job),
}

/// Runs the tool on a command line.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Source::parse_from(arguments) {
        Source::Options(job) => job.run(),
        Source::Tasks(job) => job.run(),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
