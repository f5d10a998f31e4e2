//! What a subset holds: which layers of which variables, on which grid. Whoever reads the values only follows this.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::dataset::Axis;
use super::period::{self, Period};
use super::places::Place;
use super::time::{Calendar, Times};
use super::units::Change;
use super::{Bounds, Dataset, Error, Format, Levels, Result, Variable, Window, listed};

/// The name of the variable that `speed` makes.
pub(crate) const SPEED: &str = "speed";
const LAYER_LIMIT: usize = 2_000_000;

/// What is wanted of a file. The default is all of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection {
    pub(crate) variables: Vec<String>,
    pub(crate) region: Option<Region>,
    /// As [`Times::select`] takes it.
    pub(crate) time: Option<String>,
    /// As [`Levels::find`] takes it.
    pub(crate) level: Option<String>,
    pub(crate) units: Option<String>,
    pub(crate) time_mean: bool,
    pub(crate) area_mean: bool,
    /// The two variables are components, and only the length of their vector is wanted.
    pub(crate) speed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Region {
    Place(Place),
    Box(Bounds),
}

/// A file that has been read, under the name that the user gave it.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) dataset: Arc<Dataset>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Cut {
    files: Vec<String>,
    /// Absent for data with no coordinates, whose layers are kept whole.
    pub(crate) window: Option<Window>,
    variables: Vec<Stack>,
    /// Pairs of `variables` that are to be turned from the grid's axes to east and north.
    turned: Vec<(usize, usize)>,
    time_mean: bool,
    area_mean: bool,
    speed: bool,
}

/// The chosen layers of one variable.
#[derive(Debug, Serialize)]
pub(crate) struct Stack {
    pub(crate) name: String,
    long_name: String,
    standard_name: String,
    #[serde(flatten)]
    pub(crate) change: Change,
    is_difference: bool,
    /// Present for a direction, whose mean is taken round the circle.
    full_turn: Option<f64>,
    calendar: String,
    /// One for each of `layers`, unless they are undated.
    pub(crate) times: Vec<String>,
    pub(crate) levels: Option<Levels>,
    /// One for each of `layers`, unless the values hold for an instant.
    #[serde(skip)]
    pub(crate) periods: Vec<Period>,
    /// The times of all the files, of which `steps` are taken.
    #[serde(skip)]
    pub(crate) axis: Times,
    #[serde(skip)]
    pub(crate) steps: Vec<usize>,
    /// The names of a NetCDF variable's rows and columns.
    plane: Vec<String>,
    /// By time, and then by level. GRIB2 need not have every level at every time.
    pub(crate) layers: Vec<Vec<Option<Layer>>>,
    /// It is only read to turn its partner, and is not written.
    is_helper: bool,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Layer {
    Netcdf { file: usize, path: String, index: IndexMap<String, usize> },
    Grib { file: usize, discipline: u8, sections: Vec<Range<u64>> },
}

impl Region {
    pub(crate) fn bounds(&self) -> Bounds {
        match self {
            Self::Place(place) => place.bounds,
            Self::Box(bounds) => *bounds,
        }
    }
}

impl Source {
    pub(crate) fn check_whole(&self) -> Result<()> {
        self.dataset.check_whole().map_err(|error| self.about(error))
    }

    fn about(&self, error: Error) -> Error {
        Error { message: format!("{}: {}", self.name, error.message), ..error }
    }
}

impl Cut {
    pub(crate) fn written(&self) -> impl Iterator<Item = &Stack> {
        self.variables.iter().filter(|stack| !stack.is_helper)
    }
}

impl Stack {
    pub(crate) fn is_field(&self) -> bool {
        !self.plane.is_empty()
    }
}

/// Where the subset of `file` goes, when each file is cut on its own.
pub(crate) fn name_in(folder: &str, file: &str) -> String {
    format!("{}/{}.nc", folder.trim_end_matches('/'), stem(file))
}

/// A file's name without its folder and its format's ending. `gfs.t00z.f006` has no such ending.
pub(crate) fn stem(file: &str) -> &str {
    let name = file.trim_end_matches('/').rsplit('/').next().unwrap_or(file);
    name.rsplit_once('.').filter(|_| super::is_gridded(name) || super::is_table(name)).map_or(name, |(stem, _)| stem)
}

/// Several sources are joined along time.
pub(crate) fn cut(sources: &[Source], selection: &Selection) -> Result<Cut> {
    let first = sources.first().ok_or_else(|| Error::new("there is no file to read"))?;
    sources.iter().try_for_each(Source::check_whole)?;
    let mut chosen = choose(&first.dataset, selection).map_err(|error| first.about(error))?;
    let window = match (&chosen[0].grid, selection.region) {
        (Some(grid), region) => Some(grid.window(region.map(|it| it.bounds())).map_err(|error| first.about(error))?),
        (None, None) => None,
        (None, Some(_)) => {
            return Err(first.about(Error::new(format_args!("{} has no latitudes and longitudes", chosen[0].name))));
        }
    };
    let (written, mut turned) = (chosen.len(), Vec::new());
    let is_curved = matches!(chosen[0].grid.as_deref(), Some(super::Grid::Curved { .. }));
    if is_curved && !selection.speed && chosen.iter().any(|variable| variable.is_grid_relative) {
        for (east, north) in first.dataset.vectors().into_iter().filter(|(east, _)| east.is_grid_relative) {
            if chosen.iter().any(|it| it.name == east.name || it.name == north.name) {
                let [east, north] = [east, north].map(|part| {
                    chosen.iter().position(|it| it.name == part.name).unwrap_or_else(|| {
                        chosen.push(part);
                        chosen.len() - 1
                    })
                });
                turned.push((east, north));
            }
        }
    }
    let mut variables =
        chosen.iter().map(|variable| stack(sources, variable, selection)).collect::<Result<Vec<_>>>()?;
    variables[written..].iter_mut().for_each(|stack| stack.is_helper = true);
    if let Some(units) = &selection.units {
        let changes: Vec<_> = chosen.iter().map(|variable| variable.change_to(units)).collect();
        if changes.iter().all(Result::is_err) {
            changes[0]
                .clone()
                .map_err(|error| Error { message: format!("{}: {}", chosen[0].name, error.message), ..error })?;
        }
        variables
            .iter_mut()
            .zip(changes)
            .for_each(|(stack, change)| stack.change = change.unwrap_or_else(|_| stack.change.clone()));
    }
    let files = sources.iter().map(|source| source.name.clone()).collect();
    let &Selection { time_mean, area_mean, speed, .. } = selection;
    Ok(Cut { files, window, variables, turned, time_mean, area_mean, speed })
}

/// The times of a variable in all of `sources`.
pub(crate) fn times(sources: &[Source], name: &str) -> Result<Times> {
    joined(&mut steps(sources, name)?, sources)
}

/// The named variables, or else all that share the first map's grid and have the wanted level.
fn choose<'a>(dataset: &'a Dataset, selection: &Selection) -> Result<Vec<&'a Variable>> {
    let mut chosen = Vec::<&Variable>::new();
    for name in &selection.variables {
        let variable = dataset.variable(name)?;
        if chosen.iter().all(|it| it.name != variable.name) {
            chosen.push(variable);
        }
    }
    let is_alike = |one: &Variable, other: &Variable| one.grid == other.grid && one.is_field() == other.is_field();
    if chosen.is_empty() {
        let first = dataset.variables.iter().min_by_key(|it| (it.grid.is_none(), !it.is_field()));
        let first = first.ok_or_else(|| Error::new("it has no variables"))?;
        chosen.extend(dataset.variables.iter().filter(|it| is_alike(it, first)));
        let has_level = |it: &&Variable| {
            it.levels.as_ref().zip(selection.level.as_ref()).is_some_and(|(its, wanted)| its.find(wanted).is_some())
        };
        if chosen.iter().any(has_level) {
            chosen.retain(has_level);
        }
    }
    if let Some(other) = chosen.iter().find(|it| !is_alike(it, chosen[0])) {
        let message = format!("{} and {} are on different grids", chosen[0].name, other.name);
        return Err(Error::new(message).hint("cut them out one at a time"));
    } else if selection.speed && !matches!(chosen[..], [east, north] if east.dimensions == north.dimensions) {
        return Err(Error::new("a speed needs two components").hint("name them, as in --var u10 --var v10"));
    }
    Ok(chosen)
}

fn stack(sources: &[Source], first: &Variable, selection: &Selection) -> Result<Stack> {
    let named =
        |error: Error| sources[0].about(Error { message: format!("{}: {}", first.name, error.message), ..error });
    if let Some(extra) = first.dimensions.iter().find(|it| it.axis == Axis::Other && it.size > 1) {
        return Err(named(Error::new(format_args!(
            "its axis {} is no time, level, latitude or longitude",
            extra.name
        ))));
    }
    let levels = levels(&sources[0].dataset, first, selection.level.as_deref()).map_err(named)?;
    let mut steps = steps(sources, &first.name)?;
    let is_unlike = |Step { variable, time, .. }: &&Step<'_>| {
        *time == 0 && (&variable.grid, &variable.levels, &variable.units) != (&first.grid, &first.levels, &first.units)
    };
    if let Some(other) = steps.iter().find(is_unlike) {
        let message =
            format!("{} has another grid, other levels or other units than in {}", first.name, sources[0].name);
        return Err(sources[other.file].about(Error::new(message)));
    }
    let times = joined(&mut steps, sources)?;
    let indices = match &selection.time {
        // A field that never changes, such as the height of the ground, holds at any time.
        Some(_) if first.times.is_none() && sources.len() == 1 && selection.variables.len() != 1 => vec![0],
        Some(wanted) => times.select(wanted).map_err(named)?,
        None => (0..steps.len()).collect(),
    };
    if indices.is_empty() || indices.len() * levels.len() > LAYER_LIMIT {
        return Err(named(Error::new(format_args!("it must have from 1 to {LAYER_LIMIT} layers"))));
    }
    let layers = |index: &usize| levels.iter().map(|&level| steps[*index].layer(level, sources)).collect();
    let plane =
        [Axis::Row, Axis::Column].into_iter().filter_map(|axis| first.dimensions.iter().find(|it| it.axis == axis));
    let dated = indices.iter().filter(|_| times.calendar != Calendar::Undated);
    let period = |&index: &usize| steps[index].variable.periods.get(steps[index].time).copied();
    let periods: Vec<_> = indices.iter().filter_map(period).collect();
    Ok(Stack {
        name: first.name.clone(),
        long_name: [first.title()].into_iter().chain(period::describe(&periods)).collect::<Vec<_>>().join(" "),
        periods,
        standard_name: first.standard_name.clone(),
        change: Change::none(&first.units),
        is_difference: first.is_difference(),
        full_turn: first.full_turn(),
        calendar: times.calendar.to_string(),
        times: dated.map(|&index| times.label(index)).collect(),
        levels: first
            .levels
            .as_ref()
            .map(|all| Levels { units: all.units.clone(), values: levels.iter().map(|&at| all.values[at]).collect() }),
        plane: plane.map(|dimension| dimension.name.clone()).collect(),
        layers: indices.iter().map(layers).collect(),
        is_helper: false,
        axis: times,
        steps: indices,
    })
}

fn levels(dataset: &Dataset, variable: &Variable, wanted: Option<&str>) -> Result<Vec<usize>> {
    let Some(wanted) = wanted else { return Ok((0..variable.level_count()).collect()) };
    if let Some(index) = variable.levels.as_ref().and_then(|levels| levels.find(wanted)) {
        return Ok(vec![index]);
    }
    let held = |it: &Variable| Some(format!("{} has {}", it.name, listed(it.levels.as_ref()?.labels())));
    let held: Vec<_> = [variable].into_iter().chain(dataset.kin(variable)).filter_map(held).collect();
    let error = Error::new(format_args!("it has no level {wanted}"));
    Err(if held.is_empty() { Error::new("it has no levels") } else { error.hint(held.join("; ")) })
}

/// One time of one file.
struct Step<'a> {
    file: usize,
    variable: &'a Variable,
    time: usize,
}

impl Step<'_> {
    fn second(&self) -> Option<i64> {
        let times = self.variable.times.as_ref().filter(|times| times.calendar != Calendar::Undated)?;
        times.seconds.get(self.time).copied()
    }

    fn layer(&self, level: usize, sources: &[Source]) -> Option<Layer> {
        let &Self { file, variable, time } = self;
        if sources[file].dataset.format == Format::Grib2 {
            let record = variable.records.iter().find(|record| (record.time, record.level) == (time, level))?;
            return Some(Layer::Grib { file, discipline: record.discipline, sections: record.sections.clone() });
        }
        let index = variable.dimensions.iter().filter_map(|dimension| match dimension.axis {
            Axis::Time => Some((dimension.name.clone(), time)),
            Axis::Level => Some((dimension.name.clone(), level)),
            Axis::Other => Some((dimension.name.clone(), 0)),
            Axis::Row | Axis::Column => None,
        });
        Some(Layer::Netcdf {
            file,
            path: variable.path.as_ref().unwrap_or(&variable.name).clone(),
            index: index.collect(),
        })
    }
}

fn steps<'a>(sources: &'a [Source], name: &str) -> Result<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    for (file, source) in sources.iter().enumerate() {
        let variable = source.dataset.variable(name).map_err(|error| source.about(error))?;
        steps.extend((0..variable.time_count()).map(|time| Step { file, variable, time }));
    }
    Ok(steps)
}

/// Puts the steps of several files in the order of time. Undated ones keep the order of their files.
fn joined(steps: &mut [Step<'_>], sources: &[Source]) -> Result<Times> {
    let calendar = |step: &Step<'_>| step.variable.times.as_ref().map(|times| times.calendar);
    let shared =
        steps.first().and_then(calendar).filter(|first| steps.iter().all(|step| calendar(step) == Some(*first)));
    let Some(calendar) = shared.filter(|it| *it != Calendar::Undated) else { return Ok(Times::undated(steps.len())) };
    if sources.len() > 1 {
        steps.sort_by_key(Step::second);
    }
    let lead = |step: &Step<'_>| step.variable.times.as_ref()?.leads.get(step.time).copied();
    let leads = steps.iter().map(lead).collect::<Option<_>>().unwrap_or_default();
    let times = Times { calendar, seconds: steps.iter().filter_map(Step::second).collect(), leads };
    match steps.windows(2).position(|pair| pair[0].second() == pair[1].second() && pair[0].file != pair[1].file) {
        Some(at) => {
            let [one, other] = [at, at + 1].map(|at| &sources[steps[at].file].name);
            Err(Error::new(format_args!("{one} and {other} both hold {}", times.label(at)))
                .hint("--output-dir cuts each file on its own"))
        }
        None => Ok(times),
    }
}
