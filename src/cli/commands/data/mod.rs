//! `zyra data`: describing data files, and cutting new ones out of them.

mod args;
mod cutting;
mod info;

pub(crate) use self::args::Args;
use self::args::Command;
use crate::cli::{Context, Error, Result};
use crate::data::{self, places};
use crate::terminal::ui::Line;
use crate::text::display::escape;

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    match args.command {
        Command::Info(args) => info::run(&args, context),
        Command::Subset(args) => cutting::subset(&args, context),
        Command::Frames(args) => cutting::frames(&args, context),
        Command::Places { name, json } => list_places(name.as_deref(), json, context),
    }
}

fn list_places(wanted: Option<&str>, as_json: bool, context: &Context) -> Result {
    let wanted = wanted.unwrap_or_default();
    let names = places::names().filter(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
    let mut found: Vec<_> = names.filter_map(places::find).collect();
    if found.is_empty() {
        found.push(places::named(wanted).map_err(failed)?);
    }
    if as_json {
        let row = |place: &places::Place| serde_json::json!({ "name": place.name, "bounds": place.bounds });
        return context.ui.json(&serde_json::json!({ "places": found.iter().map(row).collect::<Vec<_>>() }));
    }
    context.ui.table(&["PLACE", "BOX"], found.iter().map(|it| vec![Line::word(it.name), Line::word(it.bounds)]))
}

fn failed(error: data::Error) -> Error {
    let failure = Error::failed(escape(&error.message));
    error.hint.iter().fold(failure, |failure, hint| failure.hint(escape(hint)))
}

fn unreadable(name: &str, error: data::Error, context: &Context) -> Error {
    let slip = data::near_name(name, &context.cwd.join(name)).map(|near| format!("did you mean {near}?"));
    failed(data::Error { message: format!("cannot read {name}: {}", error.message), hint: slip.or(error.hint) })
}
