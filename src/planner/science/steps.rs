//! From a figure to the steps that make it, with those that the files show to be needed.

use super::Desk;
use super::call::Call;
use super::figure::{Figure, Kind, Motion};
use crate::data::cut::{self, Cut, Region, Selection, Source};
use crate::data::toolkit::{DATE_LINE, Placement, UNPLACED, arrow_density};
use crate::data::{self, Contents, Error, Variable, number, period, units};
use crate::syntax::{Statement, Word};

const SUBSET: &str = "data subset";
const FRAMES: &str = "data frames";
/// A video of so few frames would be over in a moment at the toolkit's 30 a second.
const SHORT_VIDEO: usize = 120;
pub(super) const SLOW_RATE: f64 = 4.0;

#[derive(Default)]
pub(super) struct Steps {
    pub(super) statements: Vec<Statement>,
    pub(super) notes: Vec<String>,
    /// The options of the figure's style that its commands lack.
    pub(super) dropped: Vec<String>,
    /// One of the notes tells why the result may not be what was meant.
    pub(super) is_doubtful: bool,
}

struct Writer<'w, 'a> {
    figure: &'w mut Figure,
    desk: &'w Desk<'a>,
    files: Vec<String>,
    /// Empty unless all of `files` can be read.
    sources: &'w [Source],
    steps: Steps,
}

/// Also fills in what the figure has left open, such as the names of its files.
pub(super) fn steps(figure: &mut Figure, desk: &Desk<'_>) -> data::Result<Steps> {
    let files = desk.files(&figure.sources);
    let sources = files.iter().map(|file| desk.workspace.source(file)).collect::<data::Result<Vec<_>>>();
    let sources = match sources {
        Err(error) if desk.dataset(&figure.sources).is_some() => {
            let broken = files.iter().find(|file| desk.workspace.source(file).is_err());
            return Err(Error::new(format_args!("cannot read {}: {error}", broken.map_or("", String::as_str))));
        }
        other => other.unwrap_or_default(),
    };
    sources.iter().try_for_each(Source::check_whole)?;
    let is_read =
        |name: &&String| files.iter().any(|file| desk.workspace.resolve(file) == desk.workspace.resolve(name));
    if let Some(name) = figure.subset.as_ref().filter(is_read) {
        return Err(
            Error::new(format_args!("{name} would replace the data that it is cut from")).hint("give it another name")
        );
    }
    let steps = Steps { statements: figure.before.clone(), ..Steps::default() };
    let mut writer = Writer { figure, desk, files, sources: &sources, steps };
    match (writer.figure.kind, writer.figure.motion) {
        (None, _) => writer.subset_alone()?,
        (Some(kind), Motion::Still) => writer.still(kind)?,
        (Some(kind), _) => writer.moving(kind)?,
    }
    writer.note_arithmetic();
    writer.note_periods();
    writer.note_range();
    Ok(writer.steps)
}

impl<'w> Writer<'w, '_> {
    fn variable(&self) -> Option<&'w Variable> {
        self.figure.variable(&self.sources.first()?.dataset)
    }

    /// The variable as each of the files has it.
    fn variables(&self) -> Vec<(&'w Source, &'w Variable)> {
        self.sources.iter().filter_map(|source| Some((source, self.figure.variable(&source.dataset)?))).collect()
    }

    /// The pictures of several files share one label and one range, so their values must share their units.
    fn share_units(&mut self) -> data::Result<()> {
        let variables = self.variables();
        let Some(&(source, first)) = variables.first() else { return Ok(()) };
        let wanted = self.figure.selection.units.clone();
        let shared = wanted.as_ref().unwrap_or(&first.units);
        let others: Vec<_> = variables.iter().filter(|(_, it)| !units::are_same(&it.units, shared)).collect();
        let would_show = wanted.is_some() || self.figure.has_range() || self.figure.style.contains_key("--colorbar");
        match (others.iter().find(|(_, it)| it.change_to(shared).is_err()), others.first()) {
            (Some((other, its)), _) if would_show && other.name != source.name => {
                let own = if its.units.is_empty() { "no stated units" } else { &its.units };
                let message = format!("{} has {} in {own}, which cannot be changed to {shared}", other.name, its.name);
                return Err(Error::new(message).hint("draw that file on its own"));
            }
            (None, Some((other, its))) if wanted.is_none() => {
                self.figure.selection.units = units::word(shared).map(str::to_owned);
                self.steps.notes.push(format!(
                    "{} is in {}, so all are drawn in {shared}, as {} is",
                    other.name, its.units, source.name
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// A range that is meant in other units gives a picture of one colour.
    fn note_range(&mut self) {
        let (Some(variable), chosen) = (self.variable(), self.figure.selection.units.as_ref()) else { return };
        if let Some(meant) = self.figure.units_of_range(variable, chosen) {
            let (name, drawn) = (&variable.name, chosen.unwrap_or(&variable.units));
            self.steps.notes.push(format!(
                "{name} is drawn in {drawn}, and the range looks like {meant}; if it is, say \"in {meant}\""
            ));
            self.steps.is_doubtful = true;
        }
    }

    /// The kind of quantity is told from its names, so the plan says what it was taken for.
    fn note_arithmetic(&mut self) {
        let Some(variable) = self.variable() else { return };
        let (Selection { units, time_mean, area_mean, .. }, name) = (&self.figure.selection, &variable.name);
        let change = units.as_ref().and_then(|units| data::units::change(&variable.units, units).ok());
        if variable.is_difference() && change.is_some_and(|it| it.offset != 0.0) {
            self.steps.notes.push(format!("{name} is a difference, so its zero stays zero in the new units"));
        } else if variable.full_turn().is_some() && (*time_mean || *area_mean) {
            self.steps.notes.push(format!("{name} is a direction, so its mean is taken round the circle"));
        }
    }

    /// An accumulation means nothing without the time that it covers.
    fn note_periods(&mut self) {
        if self.variable().is_none_or(|it| it.periods.is_empty()) {
            return;
        }
        let Ok(Some(cut)) = self.cut(self.sources) else { return };
        for stack in cut.written() {
            let Some(described) = period::describe(&stack.periods) else { continue };
            let are_alike = period::are_alike(&stack.periods);
            let warning = if are_alike { "" } else { ", so its times cannot be compared" };
            self.steps.notes.push(format!("{} is taken {described}{warning}", stack.name));
            self.steps.is_doubtful |= !are_alike;
        }
    }

    /// Adds a plain copy of a table that the toolkit cannot read, and gives its name.
    fn plain_table(&mut self) -> Option<String> {
        let [file] = &self.files[..] else { return None };
        let Ok(Contents::Table(table)) = self.desk.workspace.contents(file) else { return None };
        let misnamed = || (!data::has_extension(file, &["csv"])).then(|| "is not named .csv".to_owned());
        self.steps.notes.push(format!("{file} {}", table.obstacle().or_else(misnamed)?));
        // The copy is not there yet for validation to look at.
        let [across, up] = ["--x", "--y"].map(|it| Some(self.figure.style.get(it)?.first()?.as_str()));
        if let Some(obstacle) = data::chart_obstacle(&self.desk.workspace.resolve(file), across, up) {
            self.steps.notes.push(format!("{file} {obstacle}"));
            self.steps.is_doubtful = true;
        }
        let kept = self.figure.subset.take().filter(|name| data::is_table(name));
        let name = kept.unwrap_or_else(|| self.fresh("-plain.csv"));
        let mut call = Call { positionals: self.figure.sources.clone(), ..Call::new(SUBSET) };
        call.set("--output", [&name]);
        self.push(&call);
        Some(name)
    }

    fn push(&mut self, call: &Call) {
        self.steps.statements.push(call.statement());
    }

    fn fresh(&self, ending: &str) -> String {
        self.desk.fresh(&self.figure.stem(), ending)
    }

    /// What the selection takes from `sources`. There is none while the variable is still to be asked for.
    fn cut(&self, sources: &[Source]) -> data::Result<Option<Cut>> {
        let is_open = self.figure.kind.is_some() && self.figure.selection.variables.is_empty();
        if sources.is_empty() || is_open { Ok(None) } else { cut::cut(sources, &self.figure.selection).map(Some) }
    }

    fn selecting(&self, path: &str) -> Call {
        let Selection { variables, region, time, level, units, time_mean, area_mean, speed } = &self.figure.selection;
        let mut call = Call { positionals: self.figure.sources.clone(), ..Call::new(path) };
        match &variables[..] {
            [] if self.figure.kind.is_some() => call.ask("--var"),
            [] => {}
            names => call.set("--var", names),
        }
        call.switch("--speed", *speed);
        match region {
            Some(Region::Place(place)) => call.set("--region", [place.name]),
            Some(Region::Box(bounds)) => call.set("--bbox", bounds.words()),
            None => {}
        }
        call.offer("--time", time.as_ref());
        call.offer("--level", level.as_ref());
        if level.is_none() && self.figure.kind.is_some() && self.variable().is_some_and(|it| it.level_count() > 1) {
            call.ask("--level");
        }
        call.offer("--units", units.as_ref());
        call.switch("--time-mean", *time_mean);
        call.switch("--area-mean", *area_mean);
        call
    }

    /// Adds the subset, and gives the files that it writes.
    fn subset(&mut self, is_each: bool) -> Vec<String> {
        let mut call = self.selecting(SUBSET);
        let kept = self.figure.subset.take().filter(|name| data::is_netcdf(name) != is_each);
        let name = kept.unwrap_or_else(|| self.fresh(if is_each { "-data" } else { ".nc" }));
        call.set(if is_each { "--output-dir" } else { "--output" }, [&name]);
        self.push(&call);
        self.figure.subset = Some(name.clone());
        if is_each { self.files.iter().map(|file| cut::name_in(&name, file)).collect() } else { vec![name] }
    }

    fn subset_alone(&mut self) -> data::Result<()> {
        let Figure { selection, subset, folder, .. } = &mut *self.figure;
        *subset = folder.take().or(subset.take());
        let is_joined = selection.time_mean || selection.area_mean || subset.as_deref().is_some_and(data::is_netcdf);
        let is_each = self.files.len() > 1 && !is_joined || subset.as_deref().is_some_and(|it| !data::is_netcdf(it));
        self.cut(if is_each { &self.sources[..self.sources.len().min(1)] } else { self.sources })?;
        self.subset(is_each);
        self.steps.dropped.extend(self.figure.style.keys().cloned());
        Ok(())
    }

    fn still(&mut self, kind: Kind) -> data::Result<()> {
        let variable = self.variable();
        let selection = &mut self.figure.selection;
        if kind == Kind::Timeseries && variable.is_some_and(Variable::is_field) {
            selection.area_mean = true;
        } else if let Some(variable) = variable.filter(|it| !it.is_field() && kind != Kind::Timeseries) {
            return Err(Error::new(format_args!("{} has no rows and columns, and so makes no map", variable.name)));
        }
        // Several files make one picture if they are averaged, charted or searched for a time.
        let is_joined =
            selection.time_mean || selection.area_mean || selection.time.as_ref().is_some_and(|it| it != "first");
        let is_each = self.files.len() > 1 && !is_joined && kind != Kind::Timeseries;
        if is_each {
            self.share_units()?;
        }
        let sources = if is_each { &self.sources[..self.sources.len().min(1)] } else { self.sources };
        let cut = self.cut(sources)?;
        if let Some(stack) = cut.as_ref().and_then(|cut| cut.written().next()) {
            self.settle_time(kind, stack)?;
        }
        if is_each
            && let Some(other) = self
                .sources
                .iter()
                .find(|it| self.figure.variable(&it.dataset).map(|it| &it.grid) != variable.map(|it| &it.grid))
        {
            return Err(Error::new(format_args!(
                "{} lacks that variable, or has another grid than {}",
                other.name, self.files[0]
            )));
        }

        let selection = &self.figure.selection;
        let is_whole = *selection == Selection { variables: selection.variables.clone(), ..Selection::default() };
        let is_drawable =
            |file: &String| data::is_netcdf(file) || data::has_extension(file, &["npy", "tif", "tiff", "csv"]);
        let obstacle_of = |it: &Variable| {
            let layout = if kind != Kind::Timeseries || it.path.is_some() { it.obstacle() } else { None };
            layout.or_else(|| it.unseen_gaps().map(str::to_owned))
        };
        let obstacle = self.variables().into_iter().find_map(|(_, it)| obstacle_of(it));
        let is_open = !self.sources.is_empty() && variable.is_none();
        let is_direct = is_whole
            && obstacle.is_none()
            && !is_open
            && self.files.iter().all(is_drawable)
            && (is_each || self.files.len() == 1);
        if let Some((obstacle, variable)) = obstacle.zip(variable).filter(|_| is_whole) {
            self.steps
                .notes
                .push(format!("without this step, {} {obstacle}", variable.name).replace(", and would", " and would"));
        }
        let copy = self.plain_table();
        let inputs = match is_direct {
            _ if copy.is_some() => copy.iter().map(|name| Word::path(name)).collect(),
            true if is_each
                && self.figure.sources.iter().any(|it| self.desk.workspace.resolve(&it.text()).is_dir()) =>
            {
                self.files.iter().map(|it| Word::path(it)).collect()
            }
            true => self.figure.sources.clone(),
            false => self.subset(is_each).iter().map(|name| Word::path(name)).collect(),
        };
        if is_direct || copy.is_some() {
            self.figure.subset = copy;
        }
        let mut call = Call::new(&format!("visualize {kind}"));
        call.options.insert(if is_each { "--inputs" } else { "--input" }.to_owned(), inputs);
        self.name_variables(&mut call, kind);
        self.place(&mut call, kind, cut.as_ref());
        self.bare_if_unplaced(&mut call, kind);
        self.dress(&mut call, kind);
        if is_each {
            let folder = self.figure.folder.take().unwrap_or_else(|| self.fresh("-maps"));
            call.set("--output-dir", [&folder]);
            self.steps.dropped.extend(self.figure.picture.take().map(|_| "--output".to_owned()));
            self.figure.folder = Some(folder);
        } else {
            let made = || self.fresh(if kind == Kind::Interactive { ".html" } else { ".png" });
            let inside = |folder: &String| format!("{}/{}", folder.trim_end_matches('/'), made());
            let picture = self.figure.picture.clone().or(self.figure.folder.as_ref().map(inside)).unwrap_or_else(made);
            call.set("--output", [&picture]);
            (self.figure.picture, self.figure.folder) = (Some(picture), None);
        }
        self.push(&call);
        Ok(())
    }

    /// A map shows one time, and a chart needs several.
    fn settle_time(&mut self, kind: Kind, stack: &cut::Stack) -> data::Result<()> {
        let (count, selection) = (stack.layers.len(), &mut self.figure.selection);
        if kind == Kind::Timeseries {
            let is_point = selection.region.is_some_and(|it| it.bounds().west == it.bounds().east);
            if count == 1 && selection.area_mean {
                return Err(Error::new(format_args!("{} has only one time there, which makes no series", stack.name)));
            } else if selection.area_mean && !is_point {
                self.steps.notes.push("the line is the mean over the area".to_owned());
            }
        } else if count > 1 && !selection.time_mean {
            let first = stack.times.first().map_or_else(String::new, |time| format!(", {time}"));
            let matching = selection.time.as_ref().map_or_else(String::new, |time| format!(" in {time}"));
            self.steps.notes.push(format!("{} has {count} times{matching}, and this is the first{first}", stack.name));
            if selection.time.is_some() {
                self.steps.dropped.push("--time".to_owned());
            }
            selection.time = Some(
                stack.times.first().filter(|_| selection.time.is_some()).map_or("first", String::as_str).to_owned(),
            );
        }
        Ok(())
    }

    fn name_variables(&mut self, call: &mut Call, kind: Kind) {
        let Selection { variables, speed, .. } = &self.figure.selection;
        match (&variables[..], kind) {
            _ if self.files.iter().all(|file| data::is_table(file)) => {
                for option in ["--x", "--y"] {
                    match self.figure.style.get(option) {
                        Some(column) => call.set(option, column),
                        None => call.ask(option),
                    }
                }
            }
            _ if *speed => call.set("--var", [cut::SPEED]),
            ([east, north], Kind::Vector) => {
                [("--uvar", east), ("--vvar", north)].iter().for_each(|(it, name)| call.set(it, [name]))
            }
            (_, Kind::Vector) => ["--uvar", "--vvar"].iter().for_each(|option| call.ask(option)),
            ([name, ..], _) => call.set("--var", [name]),
            ([], _) if self.files.iter().any(|file| data::has_extension(file, &["npy", "tif", "tiff"])) => {}
            ([], _) => call.ask("--var"),
        }
    }

    fn place(&mut self, call: &mut Call, kind: Kind, cut: Option<&Cut>) {
        if kind == Kind::Timeseries {
            return;
        }
        let Some(window) = cut.and_then(|cut| cut.window.as_ref()) else {
            // With no grid to go by, the subset is taken to fill its box.
            return self
                .figure
                .selection
                .region
                .iter()
                .for_each(|region| call.set("--extent", region.bounds().words()));
        };
        let placement = Placement::of(window, !matches!(kind, Kind::Contour | Kind::Vector));
        placement.extent.iter().for_each(|extent| call.set("--extent", extent.words()));
        if placement.is_shifted {
            ["--no-coastline", "--no-borders"]
                .iter()
                .for_each(|option| call.switch(option, matches!(kind, Kind::Heatmap | Kind::Contour | Kind::Vector)));
            self.steps.notes.push(DATE_LINE.to_owned());
        }
        if kind == Kind::Vector && !self.figure.style.contains_key("--streamlines") {
            call.set("--density", [arrow_density(window).to_string()]);
        }
    }

    /// The toolkit takes an array with no stated edges for the globe, and would draw the world's coasts over it.
    fn bare_if_unplaced(&mut self, call: &mut Call, kind: Kind) {
        let is_unplaced = self.variable().is_some_and(|it| it.is_field() && it.grid.is_none());
        if is_unplaced && kind != Kind::Timeseries && !self.figure.style.contains_key("--extent") {
            for option in ["--no-coastline", "--no-borders"] {
                call.switch(option, matches!(kind, Kind::Heatmap | Kind::Contour | Kind::Vector));
            }
            self.steps.notes.push(UNPLACED.to_owned());
            self.steps.is_doubtful = true;
        }
    }

    /// Adds the style, by another way where the command lacks the option for it.
    fn dress(&mut self, call: &mut Call, kind: Kind) {
        let Some(command) = self.desk.manifest.command(&call.path) else { return };
        let (mut style, has) = (self.figure.style.clone(), |option: &str| command.argument(option).is_some());
        let is_labelled =
            call.path != FRAMES && (style.contains_key("--colorbar") && has("--colorbar") || kind == Kind::Timeseries);
        // Where the files describe the variable differently, only its name is true of them all.
        if let (Some(first), true) = (self.variable(), is_labelled && call.has("--inputs"))
            && self.variables().iter().any(|(_, it)| it.title() != first.title())
        {
            style.entry("--label".to_owned()).or_insert(vec![first.name.clone()]);
        }
        for (option, value) in
            self.variable().filter(|_| is_labelled).map(|it| self.figure.labels(it)).unwrap_or_default()
        {
            style.entry(option.to_owned()).or_insert(vec![value]);
        }
        if !has("--title")
            && has("--timestamp")
            && !style.contains_key("--timestamp")
            && let Some(title) = style.shift_remove("--title")
        {
            style.extend([
                ("--timestamp".to_owned(), title),
                ("--timestamp-loc".to_owned(), vec!["upper_left".to_owned()]),
            ]);
            self.steps
                .notes
                .push("the toolkit's maps have no title, so the text stands in the top left corner".to_owned());
        }
        let limit = |option: &str| style.get(option)?.first()?.parse::<f64>().ok();
        if let (Some((low, high)), false, true) = (limit("--vmin").zip(limit("--vmax")), has("--vmin"), has("--levels"))
        {
            let count = limit("--levels").unwrap_or(10.0).clamp(1.0, 100.0);
            let levels: Vec<_> =
                (0..=count as u32).map(|at| number(low + (high - low) * f64::from(at) / count)).collect();
            style.retain(|option, _| option != "--vmin" && option != "--vmax");
            style.insert("--levels".to_owned(), vec![levels.join(",")]);
        }
        // One command draws every kind of frame, and takes for each only what the toolkit's own command does.
        let own = self.desk.manifest.command(&format!("visualize {kind}"));
        let is_shared = |option: &str| kind != Kind::Vector && ["--title", "--vmin", "--vmax"].contains(&option);
        let suits = |option: &str| {
            call.path != FRAMES
                || option != "--units" && (is_shared(option) || own.is_some_and(|it| it.argument(option).is_some()))
        };
        let (kept, dropped): (Vec<_>, Vec<_>) = style.into_iter().partition(|(option, _)| has(option) && suits(option));
        kept.iter().for_each(|(option, values)| call.set(option, values));
        let is_for_video = |option: &String| option == "--fps" && self.figure.motion == Motion::Video;
        self.steps.dropped.extend(dropped.into_iter().map(|(option, _)| option).filter(|option| !is_for_video(option)));
    }

    fn moving(&mut self, kind: Kind) -> data::Result<()> {
        if !matches!(kind, Kind::Heatmap | Kind::Contour | Kind::Vector) {
            return Err(Error::new(format_args!(
                "heatmaps, contours and vectors can be animated, and `visualize {kind}` cannot"
            )));
        } else if self.figure.selection.time_mean || self.figure.selection.area_mean {
            return Err(Error::new("a mean is one picture, and cannot be animated"));
        }
        let count = self.cut(self.sources)?.and_then(|cut| Some(cut.written().next()?.layers.len()));
        if count == Some(1) {
            return Err(Error::new(format_args!("{} holds only one such time", self.files[0]))
                .hint("name several files, a folder or a pattern"));
        }
        let mut call = self.selecting(FRAMES);
        call.offer("--mode", (kind != Kind::Heatmap).then(|| kind.to_string()));
        self.bare_if_unplaced(&mut call, kind);
        self.dress(&mut call, kind);
        let folder = self.figure.folder.take().unwrap_or_else(|| self.fresh("-frames"));
        call.set("--output-dir", [&folder]);
        self.push(&call);
        self.steps.dropped.extend(self.figure.picture.take().map(|_| "--output".to_owned()));
        if self.figure.motion == Motion::Video {
            let (mut call, video) =
                (Call::new("visualize compose-video"), self.figure.video.take().unwrap_or_else(|| self.fresh(".mp4")));
            call.set("--frames", [&folder]);
            call.set("--glob", ["frame_*.png"]);
            let slow = count.filter(|count| *count < SHORT_VIDEO).map(|_| number(SLOW_RATE));
            call.offer("--fps", self.figure.style.get("--fps").and_then(|rate| rate.first()).cloned().or(slow));
            call.set("--output", [&video]);
            self.push(&call);
            self.figure.video = Some(video);
        }
        (self.figure.folder, self.figure.subset) = (Some(folder), None);
        Ok(())
    }
}
