//! `zyra recipe`: the user's saved recipes.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{export_file, wizard};
use crate::cli::{Context, Error, Result, catalog};
use crate::session::Records;
use crate::session::saved::{Saved, Shelf};
use crate::sys::files;
use crate::terminal::ui::Line;
use crate::text::display::escape;

/// Save the steps that made a result, and run them again on other files
#[derive(Debug, clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  zyra recipe save daily
  zyra recipe run daily day2.grib2
  zyra recipe export daily --output daily.sh"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the list as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// List the saved recipes
    #[command(alias = "ls", after_help = "Examples:\n  zyra recipe list")]
    List {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a recipe's steps
    #[command(after_help = "Examples:\n  zyra recipe show daily")]
    Show {
        /// The recipe
        name: String,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Keep the steps that made the last result in this folder
    #[command(after_help = "Examples:\n  zyra recipe save daily")]
    Save {
        /// What to call them
        name: String,
        /// Replace a recipe of that name
        #[arg(long)]
        force: bool,
    },
    /// Check a recipe's steps, and run them once you agree
    #[command(after_help = "Examples:\n  zyra recipe run daily day2.grib2\n  zyra recipe run daily runs/*.grib2 -y")]
    Run(wizard::saved::RunArgs),
    /// Print a recipe as a shell script, or as a pipeline for `zyra run`
    #[command(
        after_help = "Examples:\n  zyra recipe export daily --output daily.sh\n  zyra recipe export daily --format pipeline"
    )]
    Export {
        /// The recipe
        name: String,
        /// What to make; a pipeline if the output ends in .yaml, and otherwise a script
        #[arg(long, value_enum)]
        format: Option<Format>,
        /// Write this file instead
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Delete a recipe
    #[command(alias = "rm", after_help = "Examples:\n  zyra recipe remove daily")]
    Remove {
        /// The recipe
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    #[value(aliases = ["sh", "shell", "bash"])]
    Script,
    #[value(alias = "yaml")]
    Pipeline,
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let (shelf, ui) = (Records::new(&context.state).shelf(), &context.ui);
    match args.command.unwrap_or(Command::List { json: args.json }) {
        Command::List { json } => list(&shelf, json, context),
        Command::Show { name, json: true } => ui.json(&as_json(&name, &shelf.load(&name)?)),
        Command::Show { name, .. } => shelf.load(&name)?.steps.iter().try_for_each(|step| ui.print(escape(step))),
        Command::Save { name, force } => crate::repl::show_saved(&name, &shelf.save(&name, &context.cwd, force)?, ui),
        Command::Run(args) => wizard::saved::run(args, context),
        Command::Export { name, format, output } => export(&name, &shelf.load(&name)?, format, output, context),
        Command::Remove { name } => {
            shelf.remove(&name)?;
            ui.notice(format_args!("Removed {name}."));
            Ok(())
        }
    }
}

fn as_json(name: &str, saved: &Saved) -> Value {
    json!({ "name": name, "saved_at": saved.saved_at, "steps": saved.steps, "inputs": saved.inputs, "outputs": saved.outputs })
}

fn list(shelf: &Shelf, is_json: bool, context: &Context) -> Result {
    let ui = &context.ui;
    // One damaged recipe must not hide the others.
    let load = |name: String| Some((shelf.load(&name).inspect_err(|error| ui.warn(error)).ok()?, name));
    let all: Vec<_> = shelf.names().into_iter().filter_map(load).collect();
    if is_json {
        return ui
            .json(&json!({ "recipes": all.iter().map(|(saved, name)| as_json(name, saved)).collect::<Vec<_>>() }));
    } else if all.is_empty() {
        ui.notice("No recipe is saved yet. After a run, `zyra recipe save NAME` keeps its steps.");
        return Ok(());
    }
    let row = |(saved, name): &(Saved, String)| {
        let result = saved.outputs.last().cloned().unwrap_or_default();
        [name.clone(), saved.steps.len().to_string(), saved.inputs.concat().join(" "), result].map(Line::word).into()
    };
    ui.table(&["NAME", "STEPS", "READS", "MAKES"], all.iter().map(row))
}

fn export(name: &str, saved: &Saved, format: Option<Format>, output: Option<PathBuf>, context: &Context) -> Result {
    let is_yaml =
        output.as_ref().is_some_and(|path| crate::data::has_extension(&path.to_string_lossy(), &["yaml", "yml"]));
    let format = format.unwrap_or(if is_yaml { Format::Pipeline } else { Format::Script });
    let text = match format {
        Format::Script => {
            let tree = (context.command_tree)();
            let is_own = |word: &str| tree.find_subcommand(word).is_some();
            saved.script(name, &context.own_program()?.to_string_lossy(), is_own)
        }
        Format::Pipeline => saved.pipeline(name, &catalog::toolkit(context)?)?,
    };
    let Some(path) = output else { return context.ui.write(text) };
    export_file::write(&path, text, |start| start.contains(Saved::MARK))?;
    if format == Format::Script {
        let runnable = path
            .metadata()
            .map(|found| files::mode(&found))
            .and_then(|mode| files::set_mode(&path, mode | (mode & 0o444) >> 2));
        runnable.map_err(|error| Error::file("write", &path, error))?;
    }
    context.ui.notice(format_args!("Wrote {}.", path.display()));
    Ok(())
}
