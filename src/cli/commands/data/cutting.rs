//! `zyra data subset` and `zyra data frames`. What to take is worked out here, and the toolkit's Python reads the values.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::args::{Frames, Part, Subset};
use super::{failed, unreadable};
use crate::cli::{Context, Error, Kind, Result, toolkit};
use crate::data::cut::{self, Cut, Region, Selection, Source};
use crate::data::toolkit::{DATE_LINE, Placement, UNPLACED, arrow_density};
use crate::data::{self, Bounds, listed, places};
use crate::probe::argparse;
use crate::sys::files::{self, Access};
use crate::sys::paths::real;
use crate::sys::process;
use crate::text::display::{count, escape};

const OTHER_FORMATS: [&str; 9] = ["grib2", "grb2", "grib", "grb", "csv", "tsv", "png", "tif", "tiff"];

pub(super) fn subset(args: &Subset, context: &Context) -> Result {
    let selection = Selection { time_mean: args.time_mean, area_mean: args.area_mean, ..selection(&args.part)? };
    if args.part.files.iter().any(|name| data::is_table(name)) {
        return match (&args.part.files[..], &args.output) {
            ([file], Some(output)) if selection == Selection::default() => copy_table(file, output, context),
            _ => Err(Error::usage("a table is copied whole").hint("give one file and --output, and no other flag")),
        };
    }
    let sources = sources(&args.part, context)?;
    let groups: Vec<_> = match &args.output_dir {
        Some(folder) => sources.chunks(1).map(|one| (one, cut::name_in(folder, &one[0].name))).collect(),
        None => args.output.iter().map(|output| (&sources[..], output.clone())).collect(),
    };
    let (mut jobs, mut notices) = (Vec::new(), Vec::new());
    let mut taken: Vec<_> = sources.iter().map(|source| real(&context.cwd.join(&source.name))).collect();
    for (group, output) in groups {
        let path = real(&context.cwd.join(&output));
        if taken.contains(&path) {
            return Err(would_replace(&output));
        }
        let holds_other = path.is_file()
            && context.workspace().source(&output).is_ok_and(|it| it.dataset.format == data::Format::Grib2);
        if holds_other || data::has_extension(&output, &OTHER_FORMATS) {
            return Err(misnamed(&output, "NetCDF", "nc"));
        }
        taken.push(path);
        let cut = cut::cut(group, &selection).map_err(failed)?;
        notices.push(format!("Wrote {}: {}", escape(&output), escape(&summary(&cut, &selection))));
        jobs.push(json!({ "cut": cut, "output": output }));
    }
    run_python(&jobs, context)?;
    notices.into_iter().for_each(|notice| context.ui.notice(notice));
    Ok(())
}

fn would_replace(output: &str) -> Error {
    Error::usage(format_args!("{} would replace an input or another result", escape(output)))
        .hint("write to another name")
}

fn misnamed(output: &str, format: &str, ending: &str) -> Error {
    Error::usage(format_args!("the result is {format}, and {} is a file of another format", escape(output)))
        .hint(format_args!("write to a name that ends in .{ending}"))
}

fn copy_table(file: &str, output: &str, context: &Context) -> Result {
    let (from, to) = (context.cwd.join(file), context.cwd.join(output));
    if real(&from) == real(&to) {
        return Err(would_replace(output));
    } else if data::is_gridded(output) {
        return Err(misnamed(output, "CSV", "csv"));
    }
    let mut text = Vec::new();
    let rows = data::plain_copy(&from, &mut text).map_err(|error| unreadable(file, error, context))?;
    files::create_folder(files::folder_of(&to), Access::Shared)
        .and_then(|()| files::write_atomic(&to, text, Access::Shared))
        .map_err(|error| Error::file("write", &to, error))?;
    context.ui.notice(format_args!("Wrote {}: {}", escape(output), count(rows, "row")));
    Ok(())
}

pub(super) fn frames(args: &Frames, context: &Context) -> Result {
    let (selection, sources) = (selection(&args.part)?, sources(&args.part, context)?);
    let cut = cut::cut(&sources, &selection).map_err(failed)?;
    let wanted = if args.mode == "vector" { 2 } else { 1 };
    let drawn: Vec<_> = cut.written().collect();
    if (if selection.speed { 1 } else { drawn.len() }) != wanted {
        let problem = format_args!("--mode {} draws {}", args.mode, count(wanted, "variable"));
        return Err(Error::usage(problem)
            .hint(format_args!("choose with --var from {}", escape(&listed(sources[0].dataset.names())))));
    } else if let Some(levels) = drawn.iter().filter_map(|it| it.levels.as_ref()).find(|it| it.values.len() > 1) {
        return Err(Error::usage("a frame shows one level")
            .hint(format_args!("choose with --level from {}", listed(levels.labels()))));
    } else if !drawn.iter().all(|it| it.is_field()) {
        return Err(Error::usage("a frame shows a variable with rows and columns"));
    }
    let placement = cut.window.as_ref().map(|window| Placement::of(window, args.mode == "heatmap")).unwrap_or_default();
    let mut style = serde_json::to_value(&args.style).map_err(Error::failed)?;
    if placement.is_shifted || cut.window.is_none() {
        context.ui.notice(if placement.is_shifted { DATE_LINE } else { UNPLACED });
        (style["no-coastline"], style["no-borders"]) = (true.into(), true.into());
    }
    style["density"] = cut.window.as_ref().filter(|_| args.mode == "vector").map(arrow_density).into();
    let drawing = json!({ "mode": args.mode, "style": style, "extent": placement.extent.map(|it| it.words()) });
    run_python(&[json!({ "cut": cut, "output": args.output_dir, "drawing": drawing })], context)?;
    context.ui.notice(format_args!("Wrote {} in {}", count(drawn[0].layers.len(), "frame"), escape(&args.output_dir)));
    Ok(())
}

fn selection(part: &Part) -> Result<Selection> {
    let region = match (&part.region, &part.bbox[..]) {
        (Some(name), _) => Some(places::named(name).map(Region::Place)),
        (None, &[west, east, south, north]) => Some(Bounds::new(west, east, south, north).map(Region::Box)),
        _ => None,
    };
    Ok(Selection {
        variables: part.var.iter().flat_map(|names| names.split(',')).map(str::to_owned).collect(),
        region: region.transpose().map_err(|error| Error { kind: Kind::Usage, ..failed(error) })?,
        time: part.time.clone(),
        level: part.level.clone(),
        units: part.units.clone(),
        speed: part.speed,
        ..Selection::default()
    })
}

fn sources(part: &Part, context: &Context) -> Result<Vec<Source>> {
    let workspace = context.workspace();
    let names = part.files.iter().flat_map(|name| data::files_of(name, &context.cwd.join(name)));
    names.map(|name| workspace.source(&name).map_err(|error| unreadable(&name, error, context))).collect()
}

fn summary(cut: &Cut, selection: &Selection) -> String {
    let names = if selection.speed { cut::SPEED.to_owned() } else { listed(cut.written().map(|it| &it.name)) };
    let times = count(cut.written().map(|it| it.layers.len()).max().unwrap_or(0), "time");
    let mut parts = vec![names, if selection.time_mean { format!("the mean of {times}") } else { times }];
    parts.extend(cut.window.iter().map(|window| {
        let points = format!("{} x {} points in {}", window.longitudes.len(), window.latitudes.len(), window.edges());
        if selection.area_mean { format!("the mean of {points}") } else { points }
    }));
    parts.join("; ")
}

/// Python has the terminal, and says itself what went wrong.
fn run_python(jobs: &[Value], context: &Context) -> Result {
    let program = toolkit::find(context)?;
    let interpreter = argparse::interpreter(&program).ok_or_else(|| {
        Error::failed(format_args!("cannot tell which Python {} runs on", program.display()))
            .hint("set ZYRA_TOOLKIT to the `zyra` script that pip installed")
    })?;
    let cannot_start = |error| Error::file("run", interpreter[0].as_ref(), error);
    let mut command = Command::new(&interpreter[0]);
    command.args(&interpreter[1..]).args(["-c", include_str!("cutting.py")]).stdin(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_start)?;
    let text = serde_json::to_vec(jobs).map_err(Error::failed)?;
    // A child that has failed already takes no input, and its code tells of that.
    let _ = child.stdin.take().map(|mut input| input.write_all(&text));
    match child.wait().map(process::exit_code).map_err(cannot_start)? {
        0 => Ok(()),
        code => Err(Error::silent(Kind::Step(code))),
    }
}
