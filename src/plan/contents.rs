//! Checking a command of the toolkit, or of `zyra data`, against what its files hold.
//!
//! Invariant: a file that is absent, empty, unreadable or yet to be written by the plan rules nothing out.

use super::grammar::{Fault, Reading, Token};
use super::{Plan, Step, Workspace};
use crate::data::cut::{self, Region, Selection, Source};
use crate::data::toolkit::Placement;
use crate::data::{self, Bounds, Contents, Frames, Table, Variable, listed, places};
use crate::manifest::Role;
use crate::text::terms;

/// The options that name a variable or a column.
pub(crate) const NAMING: [&str; 5] = ["--var", "--uvar", "--vvar", "--x", "--y"];
const WAY_ROUND: &str = "`zyra data subset` mends that";

/// A command, and what is known of the files that it reads.
pub(super) struct Look<'r, 'a> {
    reading: &'r Reading<'a>,
    tokens: &'r [Token],
    workspace: &'r Workspace,
    /// Its inputs that no earlier step writes.
    inputs: Vec<&'r str>,
}

impl Workspace {
    pub(crate) fn contents(&self, path: &str) -> data::Result<Contents> {
        data::read(&self.resolve(path), self.cache())
    }

    pub(crate) fn source(&self, path: &str) -> data::Result<Source> {
        Ok(Source { name: path.to_owned(), dataset: data::dataset(&self.resolve(path), self.cache())? })
    }

    /// The variables or columns of a file, each with what it means.
    pub(crate) fn names_in(&self, path: &str) -> Vec<(String, String)> {
        match self.contents(data::files_of(path, &self.resolve(path)).first().map_or(path, String::as_str)) {
            Ok(Contents::Dataset(dataset)) => {
                dataset.variables.iter().map(|it| (it.name.clone(), it.title())).collect()
            }
            Ok(Contents::Table(table)) => table.columns.into_iter().map(|it| (it.name, it.holds.to_string())).collect(),
            _ => Vec::new(),
        }
    }
}

impl Plan {
    /// Adds what the planner has to say about the data, to the step that reads them.
    pub(crate) fn with_note(mut self, note: &str) -> Self {
        let reads_data = |step: &Step| step.command.starts_with("data ") || step.command.starts_with("visualize ");
        let at = self.steps.iter().position(reads_data).unwrap_or(0);
        if let Some(step) = self.steps.get_mut(at) {
            step.warnings.push(self.draft.secrets.mask(note));
        }
        self
    }
}

/// The local files that a command reads data from.
pub(crate) fn inputs<'r>(reading: &'r Reading<'_>) -> impl Iterator<Item = &'r str> {
    let bindings = reading.bindings.iter().filter(|binding| binding.argument.role == Some(Role::Input));
    bindings.flat_map(|binding| &binding.values).map(|(_, value)| value.as_str())
}

impl<'r, 'a> Look<'r, 'a> {
    pub(super) fn at(
        reading: &'r Reading<'a>,
        tokens: &'r [Token],
        workspace: &'r Workspace,
        is_produced: impl Fn(&str) -> bool,
    ) -> Option<Self> {
        let command = reading.command();
        let is_about_data = ["visualize", "data", "process"].contains(&command.family());
        let inputs = || inputs(reading).filter(|path| !is_produced(path)).collect();
        (reading.manifest.program() == "zyra" && is_about_data).then(|| Self {
            reading,
            tokens,
            workspace,
            inputs: inputs(),
        })
    }

    fn path(&self) -> &str {
        &self.reading.command().path
    }

    /// The known values of an option, each with the index of its word.
    fn values(&self, name: &'r str) -> impl Iterator<Item = (usize, &'r str)> + use<'r, 'a, '_> {
        let values = self.reading.uses(name).flat_map(|binding| &binding.values);
        values.filter(|(at, _)| !self.tokens[*at].is_open).map(|(at, value)| (*at, value.as_str()))
    }

    fn value(&self, name: &'r str) -> Option<String> {
        self.values(name).last().map(|(_, value)| value.to_owned())
    }

    fn has(&self, name: &str) -> bool {
        self.reading.uses(name).next().is_some()
    }

    fn numbers(&self, name: &'r str) -> Option<[f64; 4]> {
        self.values(name).flat_map(|(_, value)| value.parse()).collect::<Vec<_>>().try_into().ok()
    }

    fn first(&self) -> Option<(String, Contents)> {
        let given = self.inputs.first()?;
        let name = if self.cuts() {
            data::files_of(given, &self.workspace.resolve(given)).swap_remove(0)
        } else {
            given.to_string()
        };
        Some((name.clone(), self.workspace.contents(&name).ok()?))
    }

    fn cuts(&self) -> bool {
        matches!(self.path(), "data subset" | "data frames")
    }

    /// What the command is certain to fail on, or to misread.
    pub(super) fn faults(&self) -> Vec<Fault> {
        let mut netcdf = self.inputs.iter().filter(|name| data::is_netcdf(name));
        if let Some(error) = netcdf.find_map(|name| self.workspace.source(name).ok()?.check_whole().err()) {
            return vec![Fault::new(None, error.message).hint(error.hint)];
        }
        if self.cuts() {
            let error = self.selection().and_then(|selection| match self.first() {
                Some((name, Contents::Dataset(dataset))) if !selection.variables.is_empty() || !self.has("--var") => {
                    // Another of the files may have the time.
                    let is_alone = self.inputs == [name.as_str()];
                    let selection = Selection { time: selection.time.filter(|_| is_alone), ..selection };
                    cut::cut(&[Source { name, dataset }], &selection).map(drop)
                }
                _ => Ok(()),
            });
            return error.err().map(|error| Fault::new(None, error.message).hint(error.hint)).into_iter().collect();
        }
        let Some((file, contents)) = self.path().starts_with("visualize").then(|| self.first()).flatten() else {
            return Vec::new();
        };
        let lacks = |name: &str| match &contents {
            Contents::Dataset(dataset) if data::is_netcdf(&file) && !dataset.variables.is_empty() => {
                let is_there = dataset.names().any(|it| it == name) || dataset.coordinates.iter().any(|it| it == name);
                (!is_there).then(|| dataset.lacks(name))
            }
            Contents::Table(table) if table.obstacle().is_none() => lacks_column(table, name),
            _ => None,
        };
        let naming = if matches!(contents, Contents::Table(_)) { &NAMING[3..] } else { &NAMING[..3] };
        let fault = |(at, name): (usize, &str)| {
            lacks(name).map(|it| Fault::new(at, format!("{file}: {}", it.message)).hint(it.hint))
        };
        naming.iter().flat_map(|option| self.values(option)).filter_map(fault).collect()
    }

    fn selection(&self) -> data::Result<Selection> {
        let region = match (self.value("--region"), self.numbers("--bbox")) {
            (Some(name), _) => Some(Region::Place(places::named(&name)?)),
            (None, Some([west, east, south, north])) => Some(Region::Box(Bounds::new(west, east, south, north)?)),
            _ => None,
        };
        let variables = self.values("--var").flat_map(|(_, names)| names.split(',')).map(str::to_owned).collect();
        let [time, level, units] = ["--time", "--level", "--units"].map(|name| self.value(name));
        // A grid whose edges we cannot tell is no fault while the place is still to be asked for.
        let region = region.or(self.has("--region").then_some(Region::Box(Bounds::GLOBE)));
        Ok(Selection { variables, region, time, level, units, ..Selection::default() })
    }

    /// Warns of what would run and come out wrong, and offers the file's own names for what is missing.
    pub(super) fn inform(&self, step: &mut Step) {
        let known = step.warnings.len();
        self.warn(step);
        step.goes_wrong = step.warnings.len() > known;
    }

    fn warn(&self, step: &mut Step) {
        for name in self.inputs.iter().filter(|name| !self.workspace.has(name)) {
            let near = data::near_name(name, &self.workspace.resolve(name));
            step.warnings.extend(near.map(|near| format!("did you mean {near}?")));
        }
        let converts = self.path() == "process convert-format";
        if self.path().starts_with("process") && !converts && self.path() != "process scan-frames" {
            return;
        }
        let Some((file, contents)) = self.first() else { return };
        let mut variable = None;
        match &contents {
            Contents::Dataset(dataset) if converts => {
                let trap = format!(
                    "{file} mixes levels or times, and the toolkit would fail or leave variables out; {WAY_ROUND}"
                );
                return step.warnings.extend(dataset.is_mixed().then_some(trap));
            }
            Contents::Dataset(dataset) => {
                variable = NAMING.iter().find_map(|option| dataset.variable(&self.value(option)?).ok());
                step.warnings
                    .extend(variable.filter(|_| data::is_netcdf(&file)).and_then(|it| self.trap_of(&file, it)));
            }
            Contents::Table(table) if table.obstacle().is_some() && self.path().starts_with("visualize") => {
                step.warnings.extend(table.obstacle().map(|obstacle| format!("{file} {obstacle}; {WAY_ROUND}")));
            }
            Contents::Table(_) if self.path() == "visualize timeseries" => {
                let (path, [across, up]) = (self.workspace.resolve(&file), ["--x", "--y"].map(|it| self.value(it)));
                let obstacle = data::chart_obstacle(&path, across.as_deref(), up.as_deref());
                step.warnings.extend(obstacle.map(|obstacle| format!("{file} {obstacle}")));
            }
            Contents::Table(_) => {}
            Contents::Frames(frames) => step.warnings.extend(self.traps_in(&file, frames)),
        }
        for missing in step.missing.iter_mut().filter(|missing| missing.choices.is_empty()) {
            missing.choices = match missing.name.as_str() {
                "--level" => variable.and_then(|it| it.levels.as_ref()).map(|it| it.labels()).unwrap_or_default(),
                name if NAMING.contains(&name) => {
                    self.workspace.names_in(&file).into_iter().map(|(name, _)| name).collect()
                }
                _ => Vec::new(),
            };
        }
    }

    fn trap_of(&self, file: &str, variable: &Variable) -> Option<String> {
        let kind =
            self.path().strip_prefix("visualize ").filter(|_| variable.is_field() && !self.has("--data-encoded"))?;
        if kind == "animate" {
            return Some("the toolkit's animate fails after its frames; `zyra data frames` draws them".to_owned());
        } else if kind == "timeseries" {
            return Some(format!(
                "{} of {file} is a map; `zyra data subset --area-mean` makes a series of it",
                variable.name
            ));
        } else if let Some(obstacle) = variable.obstacle().filter(|_| !self.has("--flip")) {
            return Some(format!("{} of {file} {obstacle}; {WAY_ROUND}", variable.name));
        } else if variable.grid.is_none() && !self.has("--extent") && !self.has("--no-coastline") {
            return Some(format!("{file} has no latitudes and longitudes, and would be stretched over the globe"));
        }
        let window = variable.grid.as_ref()?.window(None).ok()?;
        let placement = Placement::of(&window, true);
        let (right, given) = (
            placement.extent.unwrap_or(Bounds::GLOBE),
            self.numbers("--extent").unwrap_or([-180.0, 180.0, -90.0, 90.0]),
        );
        let cell = (right.east - right.west) / window.longitudes.len() as f64;
        let is_off = [right.west, right.east, right.south, right.north]
            .iter()
            .zip(given)
            .any(|(right, given)| (right - given).abs() > 2.0 * cell);
        is_off.then(|| {
            format!(
                "{file} covers {right}, and would be drawn out of place: --extent states its edges, and crops nothing"
            )
        })
    }

    fn traps_in(&self, folder: &str, frames: &Frames) -> Vec<String> {
        let mut traps = Vec::new();
        if self.path() == "visualize compose-video" && !self.has("--glob") {
            let size = frames.video_size().filter(|_| !self.has("--size") && !self.has("--preset"));
            traps.extend(
                size.map(|size| format!("the frames' size would leave the video empty; --size {size} mends that")),
            );
            traps.extend(
                frames
                    .is_misordered
                    .then(|| format!("the frames in {folder} go in the order of their names, with 10 before 2")),
            );
        } else if self.path() == "process scan-frames"
            && frames.timing.is_some()
            && !(self.has("--datetime-format") && self.has("--period-seconds"))
        {
            traps.push("without --datetime-format and --period-seconds, it reports that nothing is missing".to_owned());
        }
        traps
    }
}

fn lacks_column(table: &Table, name: &str) -> Option<data::Error> {
    let hint = match terms::nearest(name, table.names()) {
        Some(near) => format!("did you mean {near}?"),
        None => format!("it has {}", listed(table.names())),
    };
    // pandas makes names for columns that have none, or the same one.
    let is_made = name.starts_with("Unnamed: ")
        || name.rsplit_once('.').is_some_and(|(stem, _)| table.names().any(|it| it == stem));
    (!is_made && table.names().all(|it| it != name))
        .then(|| data::Error::new(format_args!("there is no column `{name}`")).hint(hint))
}
