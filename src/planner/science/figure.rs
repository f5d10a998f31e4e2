//! What is to be made of some data, apart from the steps that make it. A plan can be read back into this form, so an
//! edit reaches all of its steps.

use indexmap::IndexMap;

use super::Desk;
use super::call::{Call, known};
use crate::data::cut::{self, Region, Selection};
use crate::data::time::Times;
use crate::data::toolkit::Placement;
use crate::data::{Bounds, Dataset, Levels, Variable, places};
use crate::syntax::{Statement, Word};
use crate::text::terms;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Kind {
    Heatmap,
    Contour,
    Vector,
    Timeseries,
    Sos,
    Interactive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Motion {
    #[default]
    Still,
    Frames,
    Video,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Figure {
    /// The downloads and conversions that lead to `sources`.
    pub(super) before: Vec<Statement>,
    /// Files, folders and patterns, as they were written.
    pub(super) sources: Vec<Word>,
    pub(super) selection: Selection,
    /// With none, only a subset is written.
    pub(super) kind: Option<Kind>,
    pub(super) motion: Motion,
    /// The options of the picture and the video that say nothing about the data.
    pub(super) style: IndexMap<String, Vec<String>>,
    /// A name that is absent is made up.
    pub(super) subset: Option<String>,
    pub(super) picture: Option<String>,
    pub(super) folder: Option<String>,
    pub(super) video: Option<String>,
    /// What is then done with the result.
    pub(super) after: Vec<Statement>,
}

impl Figure {
    /// The figure that these statements make, if they make just one.
    pub(super) fn of(statements: &[Statement], desk: &Desk<'_>) -> Option<Self> {
        let calls: Vec<_> = statements.iter().map(|statement| Call::of(statement, desk.manifest)).collect();
        let is_core = |call: &Option<Call>| {
            call.as_ref().is_some_and(|it| {
                ["data subset", "data frames"].contains(&&*it.path) || it.path.starts_with("visualize ")
            })
        };
        let (first, last) = (calls.iter().position(is_core)?, calls.iter().rposition(is_core)?);
        let mut figure =
            Self { before: statements[..first].to_vec(), after: statements[last + 1..].to_vec(), ..Self::default() };
        for call in &calls[first..=last] {
            figure.absorb(call.clone()?)?;
        }
        // Where the GRIB2 file can be read, a subset does all that the conversion did.
        if let Some(Some(conversion)) =
            calls[..first].last().filter(|it| it.as_ref().is_some_and(|it| it.path == "process convert-format"))
            && conversion.options.get("--output") == Some(&figure.sources)
            && desk.dataset(&conversion.positionals[..1]).is_some()
        {
            figure.sources = conversion.positionals[..1].to_vec();
            figure.before.pop();
        }
        figure.drop_derived(desk);
        (!figure.sources.is_empty() && known(&figure.sources).len() == figure.sources.len()).then_some(figure)
    }

    fn absorb(&mut self, mut call: Call) -> Option<()> {
        let path = call.path.clone();
        match path.strip_prefix("visualize ").unwrap_or(&path) {
            "data subset" | "data frames" if self.sources.is_empty() => {
                self.sources = std::mem::take(&mut call.positionals);
                self.selection = selection(&mut call);
                if path == "data subset" {
                    self.subset = call.take("--output").or(call.take("--output-dir"));
                    return Some(());
                }
                self.kind = Some(call.take("--mode").map_or(Ok(Kind::Heatmap), |mode| mode.parse()).ok()?);
                self.motion = Motion::Frames;
            }
            "compose-video" if self.folder.is_some() && call.take("--frames") == self.folder => {
                (self.motion, self.video) = (Motion::Video, call.take("--output"));
                call.take("--size");
                call.take("--glob");
            }
            kind if self.kind.is_none() && !call.has("--u") && !call.has("--data-encoded") => {
                if kind == "animate" {
                    self.kind = Some(call.take("--mode").map_or(Ok(Kind::Heatmap), |mode| mode.parse()).ok()?);
                    self.video = call.take("--to-video");
                    self.motion = if self.video.is_some() { Motion::Video } else { Motion::Frames };
                    call.take("--show-timestamp");
                } else {
                    self.kind = Some(kind.parse().ok()?);
                }
                let inputs = call.options.shift_remove("--input").or(call.options.shift_remove("--inputs"))?;
                let names: Vec<_> =
                    ["--var", "--uvar", "--vvar"].iter().flat_map(|option| call.take_all(option)).collect();
                match &self.subset {
                    Some(subset) if !inputs.iter().all(|input| input.text().starts_with(subset)) => return None,
                    Some(_)
                        if self.selection.speed
                            || !self.selection.variables.is_empty()
                                && self.selection.variables.len() <= names.len().max(1) => {}
                    Some(_) => self.selection.variables = names,
                    None => (self.sources, self.selection.variables) = (inputs, names),
                }
                self.picture = call.take("--output");
            }
            _ => return None,
        }
        self.folder = call.take("--output-dir").or(self.folder.take());
        let is_known = |(_, values): &(String, Vec<Word>)| known(values).len() == values.len();
        self.style.extend(call.options.into_iter().filter(is_known).map(|(name, values)| (name, known(&values))));
        if self.style.get("--timestamp-loc").is_some_and(|corner| corner == &["upper_left"])
            && let Some(title) = self.style.shift_remove("--timestamp")
        {
            self.style.shift_remove("--timestamp-loc");
            self.style.insert("--title".to_owned(), title);
        }
        Some(())
    }

    /// Takes out the options that follow from the data, since they are worked out again.
    fn drop_derived(&mut self, desk: &Desk<'_>) {
        let dataset = desk.dataset(&self.sources);
        let variable = dataset.as_deref().and_then(|dataset| self.variable(dataset));
        for (option, value) in variable.map(|it| self.labels(it)).unwrap_or_default() {
            if self.style.get(option) == Some(&vec![value]) {
                self.style.shift_remove(option);
            }
        }
        let grid =
            variable.or(dataset.as_deref().and_then(|it| it.variables.first())).and_then(|it| it.grid.as_deref());
        if grid.is_none() && self.selection.region.is_none() {
            return;
        }
        let window = grid.and_then(|grid| grid.window(self.selection.region.map(|it| it.bounds())).ok());
        if let Some(window) = &window
            && self.style.get("--density") == Some(&vec![crate::data::toolkit::arrow_density(window).to_string()])
        {
            self.style.shift_remove("--density");
        }
        let Some(extent) = self.style.shift_remove("--extent") else { return };
        let is_own = |has_cells| {
            window.as_ref().is_some_and(|it| {
                Placement::of(it, has_cells).extent.unwrap_or(Bounds::GLOBE).words()[..] == extent[..]
            })
        };
        // Whoever gave the toolkit another box than the data's own meant to crop.
        if self.subset.is_none() && !is_own(true) && !is_own(false) {
            self.selection.region = region_of(&extent);
        }
    }

    /// The variable that is drawn, or the first of two.
    pub(super) fn variable<'d>(&self, dataset: &'d Dataset) -> Option<&'d Variable> {
        dataset.variable(self.selection.variables.first()?).ok()
    }

    /// The level that it shows, be that chosen or the variable's only one. The usual heights near the ground are none.
    pub(super) fn level(&self, dataset: &Dataset) -> Option<String> {
        let is_aloft =
            |its: &&Levels| matches!(its.values[..], [only] if its.units == "hPa" || its.units == "m" && only > 10.0);
        let own = self.variable(dataset).and_then(|it| it.levels.as_deref());
        let only = own.filter(is_aloft).and_then(|its| its.labels().pop());
        self.selection.level.clone().or(only)
    }

    /// The times of its variable in all of its files.
    pub(super) fn times(&self, desk: &Desk<'_>) -> Option<Times> {
        cut::times(&desk.sources(&self.sources).ok()?, self.selection.variables.first()?).ok()
    }

    /// Several files make one picture if they are averaged, charted or searched for a time.
    pub(super) fn joins_files(&self) -> bool {
        let Selection { time, time_mean, area_mean, .. } = &self.selection;
        *time_mean || *area_mean || time.as_ref().is_some_and(|it| it != "first") || self.kind == Some(Kind::Timeseries)
    }

    /// What the colour bar says, unless the user has chosen otherwise.
    pub(super) fn labels(&self, variable: &Variable) -> Vec<(&'static str, String)> {
        let title = if self.selection.speed { "Speed".to_owned() } else { variable.title() };
        let units = self.selection.units.clone().unwrap_or_else(|| variable.units.clone());
        let labels = match self.kind {
            Some(Kind::Timeseries) => {
                vec![("--ylabel", if units.is_empty() { title } else { format!("{title} ({units})") })]
            }
            _ => vec![("--label", title), ("--units", units)],
        };
        labels.into_iter().filter(|(_, value)| !value.is_empty()).collect()
    }

    /// What the names of its files start with, such as `hrrr-t2m-colorado`.
    pub(super) fn stem(&self) -> String {
        let source = self.sources.first().map(Word::text).unwrap_or_default();
        let (is_pattern, mut folders) = (source.contains(['*', '?']), source.rsplit('/').skip(1));
        let own = cut::stem(&source).split(['*', '?']).next().unwrap_or_default().trim_end_matches(['-', '_', '.']);
        let own = if is_pattern && own.is_empty() { folders.next().unwrap_or_default() } else { own };
        let Selection { variables, region, time, level, time_mean, speed, .. } = &self.selection;
        let shown = match &variables[..] {
            _ if *speed => Some(cut::SPEED),
            [only] => Some(only.as_str()),
            [_, _] if self.kind == Some(Kind::Vector) => Some("vector"),
            _ => self.style.get("--y").and_then(|column| column.first()).map(String::as_str),
        };
        let place = region.map(|region| if let Region::Place(place) = region { place.name } else { "box" });
        let parts =
            [shown, level.as_deref(), place, time.as_deref().filter(|it| *it != "first"), time_mean.then_some("mean")];
        let tidy = |part: &str| terms::words(part).collect::<Vec<_>>().join("-").to_lowercase();
        let parts =
            parts.into_iter().flatten().map(tidy).filter(|part| part != own && !own.contains(&format!("-{part}")));
        let stem =
            [own.to_owned()].into_iter().chain(parts).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
        if stem.starts_with(char::is_alphanumeric) { stem } else { format!("data{stem}") }
    }

    /// The file or folder that it ends in.
    pub(super) fn result(&self) -> Option<&String> {
        [&self.video, &self.picture, &self.folder, &self.subset].into_iter().flatten().next()
    }
}

fn region_of(numbers: &[String]) -> Option<Region> {
    let [west, east, south, north] = numbers.iter().flat_map(|it| it.parse()).collect::<Vec<f64>>().try_into().ok()?;
    Bounds::new(west, east, south, north).ok().map(Region::Box)
}

fn selection(call: &mut Call) -> Selection {
    let [time_mean, area_mean, speed] =
        ["--time-mean", "--area-mean", "--speed"].map(|it| call.options.shift_remove(it).is_some());
    let place = call.take("--region").and_then(|name| places::named(&name).ok()).map(Region::Place);
    Selection {
        variables: call.take_all("--var").iter().flat_map(|names| names.split(',')).map(str::to_owned).collect(),
        region: place.or(region_of(&call.take_all("--bbox"))),
        time: call.take("--time"),
        level: call.take("--level"),
        units: call.take("--units"),
        time_mean,
        area_mean,
        speed,
    }
}

/// Edits.
impl Figure {
    /// Reads other files. A GRIB2 file that cannot be looked into is converted by the toolkit.
    pub(super) fn set_sources(&mut self, sources: &[Word], desk: &Desk<'_>) {
        let conversion = self
            .before
            .last()
            .and_then(|it| Call::of(it, desk.manifest))
            .filter(|it| it.path == "process convert-format");
        let is_grib = |word: &Word| crate::data::is_gridded(&word.text()) && !word.text().contains(['*', '?']);
        let conversion = conversion.or_else(|| {
            let mut call = Call {
                positionals: vec![Word::default(), Word::literal("netcdf")],
                ..Call::new("process convert-format")
            };
            call.ask("--output");
            (self.subset.is_none() && self.motion == Motion::Still && sources.iter().all(is_grib)).then_some(call)
        });
        (self.before, self.sources) = (Vec::new(), sources.to_vec());
        if let (Some(mut conversion), [source]) = (conversion, sources)
            && desk.dataset(sources).is_none()
            && !crate::data::is_netcdf(&source.text())
            && conversion.has("--output")
        {
            let converted = desk.fresh(cut::stem(&source.text()), ".nc");
            conversion.positionals[0] = source.clone();
            conversion.set("--output", [&converted]);
            (self.before, self.sources) = (vec![conversion.statement()], vec![Word::path(&converted)]);
        }
    }

    /// Gives up the names that it shares with `last` where it shows something else, so that no result replaces another.
    pub(super) fn rename_after(&mut self, last: &Self, is_in_doubt: bool, desk: &Desk<'_>) {
        let shown = |figure: &Self| {
            let time = figure.selection.time.clone().filter(|time| time != "first");
            let columns = ["--x", "--y"].map(|option| figure.style.get(option).cloned());
            (
                figure.sources.clone(),
                Selection { time, units: None, area_mean: false, ..figure.selection.clone() },
                columns,
            )
        };
        let is_other_data = is_in_doubt || shown(self) != shown(last);
        let is_other_picture = is_other_data || (self.kind, self.motion) != (last.kind, last.motion);
        let stems = [last.stem(), cut::stem(&last.sources[0].text()).to_owned()];
        // A name that the user chose is kept until something has been written to it.
        let is_spent = |name: &mut String| desk.workspace.has(name) || stems.iter().any(|stem| name.starts_with(stem));
        self.subset.take_if(|name| is_other_data && is_spent(name));
        for name in [&mut self.picture, &mut self.folder, &mut self.video] {
            name.take_if(|name| is_other_picture && is_spent(name) || self.motion != last.motion);
        }
    }
}
