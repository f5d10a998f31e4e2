//! From a figure to the steps that make it, with those that the files show to be needed.

mod drawing;
mod moving;
mod review;
mod still;

pub(super) use self::review::MAP_SHARE;
use super::Desk;
use super::call::Call;
use super::figure::{Figure, Motion};
use crate::data::cut::{self, Cut, Region, Selection, Source};
use crate::data::{self, Error, Variable};
use crate::syntax::Statement;

const SUBSET: &str = "data subset";
const FRAMES: &str = "data frames";
/// The frames a second of a short video.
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

impl Steps {
    fn doubt(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
        self.is_doubtful = true;
    }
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
    let sources = match desk.sources(&figure.sources) {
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
    writer.review();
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
}
