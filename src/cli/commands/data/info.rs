//! `zyra data info`.

use serde_json::{Value, json};

use super::args::Info;
use super::unreadable;
use crate::cli::{Context, Result, Ui};
use crate::data::time::{Calendar, Times, duration};
use crate::data::{self, Contents, Dataset, Frames, Grid, Levels, Table, Variable, listed, number};
use crate::terminal::ui::{Line, Tone};
use crate::text::display::{count, escape};

pub(super) fn run(Info { file, json }: &Info, context: &Context) -> Result {
    let (ui, inside) = (&context.ui, data::datasets_in(&context.cwd.join(file)));
    let contents = match (context.workspace().contents(file).and_then(Contents::whole), inside.first()) {
        // A folder stands for its files.
        (Err(_), Some(first)) => {
            let times = times_in(file, &inside, context).unwrap_or_default();
            let files = count(inside.len(), "data file");
            ui.notice(format_args!("{} holds {files}{times}; this is the first.", escape(file)));
            return run(&Info { file: format!("{}/{first}", file.trim_end_matches('/')), json: *json }, context);
        }
        (found, _) => found.map_err(|error| unreadable(file, error, context))?,
    };
    let title = |summary: String| ui.show(&Line::styled(Tone::Strong, escape(file)).text(format_args!(": {summary}")));
    match contents {
        Contents::Dataset(dataset) if *json => {
            let variables: Vec<_> = dataset.variables.iter().map(variable_as_json).collect();
            ui.json(&json!({ "path": file, "format": dataset.format.to_string(), "variables": variables }))
        }
        Contents::Table(table) if *json => {
            ui.json(&json!({ "path": file, "format": "CSV", "separator": table.separator, "columns": table.columns }))
        }
        Contents::Frames(frames) if *json => ui.json(&json!({ "path": file, "format": "frames", "frames": frames })),
        Contents::Dataset(dataset) => {
            title(format!("{}, {}", dataset.format, count(dataset.variables.len(), "variable")))?;
            show_dataset(&dataset, ui)
        }
        Contents::Table(table) => {
            title(format!("CSV, {}", count(table.columns.len(), "column")))?;
            show_table(&table, ui)
        }
        Contents::Frames(frames) => {
            title(count(frames.count, "frame"))?;
            show_frames(&frames, ui)
        }
    }
}

/// The times that the files of a folder cover together, if they are few and all dated.
fn times_in(folder: &str, names: &[String], context: &Context) -> Option<String> {
    const MOST_FILES: usize = 100;
    if names.len() > MOST_FILES {
        return None;
    }
    let (workspace, mut labels) = (context.workspace(), std::collections::BTreeSet::new());
    for name in names {
        let dataset = workspace.source(&format!("{}/{name}", folder.trim_end_matches('/'))).ok()?.dataset;
        let times = dataset.variables.iter().filter_map(|it| it.times.as_ref()).max_by_key(|times| times.len());
        labels.extend(times.filter(|times| times.calendar != Calendar::Undated)?.labels());
    }
    Some(format!(" with {}, from {} to {}", count(labels.len(), "time"), labels.first()?, labels.last()?))
}

fn variable_as_json(variable: &Variable) -> Value {
    let dimensions: Vec<_> = variable.dimensions.iter().map(|it| json!({ "name": it.name, "size": it.size })).collect();
    json!({
        "name": variable.name,
        "long_name": variable.long_name,
        "standard_name": variable.standard_name,
        "aliases": variable.aliases,
        "path": variable.path,
        "periods": variable.periods,
        "units": variable.units,
        "dimensions": dimensions,
        "grid": variable.grid.as_deref().map(|grid| json!({ "description": describe_grid(grid), "bounds": grid.bounds() })),
        "times": variable.times.as_deref().map(|times| json!({
            "count": times.len(),
            "first": times.labels().next(),
            "last": times.len().checked_sub(1).map(|last| times.label(last)),
            "period_seconds": times.period(),
            "calendar": times.calendar.to_string(),
        })),
        "levels": variable.levels.as_deref(),
    })
}

fn show_dataset(dataset: &Dataset, ui: &Ui) -> Result {
    let row = |variable: &Variable| {
        let axes: Vec<_> = variable.dimensions.iter().map(|it| format!("{} {}", it.name, it.size)).collect();
        let others =
            variable.aliases.iter().chain([&variable.standard_name]).chain(&variable.path).filter(|it| !it.is_empty());
        let meaning = others.fold(Line::word(variable.with_period(&variable.long_name)), |line, other| {
            let gap = if line.width() == 0 { "" } else { " " };
            line.add(Tone::Dim, format_args!("{gap}({})", escape(other)))
        });
        vec![
            Line::styled(Tone::Accent, escape(&variable.name)),
            Line::word(&variable.units),
            Line::word(axes.join(", ")),
            meaning,
        ]
    };
    ui.print("")?;
    ui.table(&["VARIABLE", "UNITS", "AXES", "MEANING"], dataset.variables.iter().map(row))?;
    let rows = [
        shared(dataset, "Grid", |it| it.grid.as_deref(), describe_grid),
        shared(dataset, "Times", |it| it.times.as_deref(), describe_times),
        shared(dataset, "Levels", |it| it.levels.as_deref().filter(|it| it.values.len() > 1), describe_levels),
    ];
    if rows.iter().any(|rows| !rows.is_empty()) {
        ui.print("")?;
    }
    ui.table(&[], rows.into_iter().flatten())
}

/// A row for each different axis, with the variables that have it unless all do.
fn shared<T: PartialEq>(
    dataset: &Dataset,
    heading: &str,
    axis_of: impl Fn(&Variable) -> Option<&T>,
    describe: fn(&T) -> String,
) -> Vec<Vec<Line>> {
    let mut axes = Vec::<(&T, Vec<&str>)>::new();
    for (axis, name) in dataset.variables.iter().filter_map(|it| Some((axis_of(it)?, it.name.as_str()))) {
        match axes.iter_mut().find(|(known, _)| *known == axis) {
            Some((_, names)) => names.push(name),
            None => axes.push((axis, vec![name])),
        }
    }
    let row = |(axis, names): &(&T, Vec<&str>)| {
        let owners = if axes.len() > 1 { format!(" (for {})", listed(names)) } else { String::new() };
        vec![Line::styled(Tone::Strong, heading), Line::word(describe(axis)).add(Tone::Dim, escape(&owners))]
    };
    axes.iter().map(row).collect()
}

fn describe_grid(grid: &Grid) -> String {
    let kind = match grid {
        Grid::Straight { latitudes, longitudes } => {
            let order = if latitudes.first() > latitudes.last() { "north first" } else { "south first" };
            let turn = if longitudes.iter().any(|it| *it > 180.0) { ", stored as 0 to 360" } else { "" };
            format!("latitude and longitude, {order}{turn}")
        }
        Grid::Curved { projection, .. } => projection.clone(),
    };
    grid.bounds().map_or(kind.clone(), |bounds| format!("{kind}; {bounds}"))
}

fn describe_times(times: &Times) -> String {
    let every = times.period().map_or_else(String::new, |seconds| format!(", every {}", duration(seconds)));
    if times.len() == 1 { times.span() } else { format!("{} ({}{every})", times.span(), count(times.len(), "step")) }
}

fn describe_levels(levels: &Levels) -> String {
    format!("{} {}", levels.values.iter().copied().map(number).collect::<Vec<_>>().join(", "), levels.units)
}

fn show_table(table: &Table, ui: &Ui) -> Result {
    let row = |it: &data::Column| {
        vec![Line::styled(Tone::Accent, escape(&it.name)), Line::word(it.holds), Line::word(&it.example)]
    };
    ui.print("")?;
    ui.table(&["COLUMN", "HOLDS", "FIRST VALUE"], table.columns.iter().map(row))
}

fn show_frames(frames: &Frames, ui: &Ui) -> Result {
    let sizes = listed(frames.sizes.iter().map(|(width, height)| format!("{width}x{height}")));
    let mut rows = vec![("Names", frames.pattern.clone()), ("Size", sizes)];
    if let Some(timing) = &frames.timing {
        rows.push(("Times", format!("{} to {}", timing.first, timing.last)));
        rows.extend(
            timing.period_seconds.map(|it| ("Period", format!("{}, {} missing", duration(it), timing.missing))),
        );
    }
    ui.print("")?;
    ui.table(&[], rows.into_iter().map(|(name, value)| vec![Line::styled(Tone::Strong, name), Line::word(value)]))
}
