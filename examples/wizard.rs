//! Gives a clap program a `wizard` command: `cargo run --example wizard -- wizard count the words in README.md`.
//!
//! With no request, `wizard` starts a session with completion, history and undo.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use zyra_wizard::manifest::Overlay;
use zyra_wizard::repl::{self, Wizard};

#[derive(Parser)]
#[command(name = "notes")]
enum Cli {
    /// Count the words in a note
    Count {
        file: PathBuf,
    },
    /// Show the first lines of a note
    Start {
        file: PathBuf,
        /// How many lines to show
        #[arg(long, default_value_t = 5)]
        lines: usize,
    },
    Wizard(repl::Args),
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let text = match Cli::parse() {
        Cli::Wizard(args) => {
            let effects = Overlay::from_yaml("commands: {'count, start': {effects: [reads]}}")?;
            let mut wizard = Wizard::for_command(Cli::command()).with_overlay(&effects).with_state(".notes");
            if let Some(home) = std::env::home_dir() {
                wizard = wizard.with_home(home);
            }
            return Ok(wizard.run(&args));
        }
        Cli::Count { file } => std::fs::read_to_string(file)?.split_whitespace().count().to_string(),
        Cli::Start { file, lines } => std::fs::read_to_string(file)?.lines().take(lines).collect::<Vec<_>>().join("\n"),
    };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
