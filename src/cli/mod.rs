//! The programs: arguments, settings and the terminal. Not part of the library's interface.
//!
//! Invariants: only this module reads settings from the environment and finds the home folder, and only [`main`] turns
//! an error into an exit code. Its modules import each other in no circle.

mod agents;
mod args;
mod catalog;
mod cheats;
mod commands;
mod compiled;
mod config;
mod config_sections;
mod context;
mod diagnostics;
mod editor;
mod env;
mod http;
mod installed;
mod memory;
mod memory_setup;
mod memory_store;
mod name;
mod project;
mod provider;
mod recipes;
mod route;
mod sandbox;
mod shipped;
mod toolkit;
mod traces;
mod values;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::Cli;
use self::context::Context;
use self::route::Route;
use crate::terminal::{Error, Kind, Result, Ui, ui};

/// Runs the program on the process's own arguments.
pub fn main() -> ExitCode {
    let (ui, mut words) = (
        Ui::new().with_advice(name::in_advice).with_spelling(name::in_step),
        std::env::args_os().skip(1).collect::<Vec<_>>(),
    );
    diagnostics::start(&ui);
    let context = Context::new(ui.clone(), Cli::command);
    let route = Route::of(&words, context.as_ref().ok());
    if route == Route::Request {
        let flags = words.iter().take_while(|word| word.as_encoded_bytes().starts_with(b"-")).count();
        words.insert(flags, "ask".into());
    }
    let Err(error) = run(&words, route, context, &ui) else { return ExitCode::SUCCESS };
    ui.report(&error);
    if route != Route::Toolkit {
        let cause = if error.kind == Kind::Interrupted { "interrupted" } else { &error.message };
        fail_as_json(cause, error.hint.as_deref(), &words, &ui);
    }
    ExitCode::from(error.kind.exit_code())
}

/// A script that asked for JSON gets one object, however early the command failed.
fn fail_as_json(cause: &str, hint: Option<&str>, words: &[OsString], ui: &Ui) {
    let flags: Vec<_> = words.iter().take_while(|word| *word != "--").map(|word| word.to_string_lossy()).collect();
    let is_format = |pair: &[std::borrow::Cow<'_, str>]| pair[0] == "--output-format" && pair[1] != "text";
    let is_wanted = flags.iter().any(|flag| flag == "--json" || flag.starts_with("--output-format=json"))
        || flags.windows(2).any(is_format);
    if is_wanted && !cause.is_empty() && !ui.has_written() {
        let command = words.iter().find(|word| !word.as_encoded_bytes().starts_with(b"-"));
        // The exit code tells of the failure already.
        let _ = match command.is_some_and(|word| word == "wizard" || word == "ask") {
            true => crate::repl::failure_as_json(cause, None, ui),
            false => ui.json(&serde_json::json!({ "error": crate::text::redact::mask(cause), "hint": hint.map(|hint| ui.advised(hint)) })),
        };
    }
}

fn run(words: &[OsString], route: Route, context: Result<Context>, ui: &Ui) -> Result {
    if words == [crate::sandbox::inside::ARGUMENT] {
        return sandbox::run_inside();
    } else if words.is_empty() {
        return ui.write(include_str!("start.txt").replace("zyra ", &format!("{} ", context::own_name())));
    } else if route == Route::Toolkit {
        return toolkit::forward(&context?, words);
    }
    let cli = match Cli::try_parse_from(std::env::args_os().take(1).chain(words.iter().cloned())) {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => {
            let text = if ui.has_colour() { help.render().ansi().to_string() } else { help.to_string() };
            return ui.write(ui.advised(text));
        }
        Err(usage) => {
            // With stderr closed there is nobody to tell.
            let _ = usage.print();
            let text = usage.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            fail_as_json(&crate::text::display::squeeze(cause), None, words, ui);
            return Err(Error::silent(Kind::Usage));
        }
    };
    let mut context = context?;
    context.ui = ui.clone().quiet(cli.quiet);
    args::run(cli.command, &context)
}
