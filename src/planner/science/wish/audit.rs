//! Holding a figure against its wish: all that was asked for must be in it, and an edit must lose nothing else.

use std::collections::BTreeSet;

use super::Wish;
use crate::data::when::{Moment, When};
use crate::data::{self, Bounds, Dataset, Error, Variable, listed};
use crate::plan::{Doubt, Topic};
use crate::planner::science::figure::{Figure, Kind, Motion};
use crate::planner::science::part::Run;
use crate::planner::science::steps::MAP_SHARE;
use crate::planner::science::words::Words;
use crate::planner::science::{Desk, naming, style};

/// A map that is "centred on" a place of this many degrees is meant to show the whole globe.
const WIDE_PLACE: f64 = 90.0;

/// The word by which a request asks for something beside what is there. It is read before anything is claimed.
pub(in crate::planner::science) fn addition(words: &Words) -> Option<String> {
    let replaces = words.has("replacing");
    let adds_to_look = |end: usize| {
        let mut looks = style::SWITCHES.iter().map(|(meaning, _)| *meaning).chain(["title", "label"]);
        looks.any(|meaning| words.phrase_at(words.past(end, &["a", "the", "some"]), meaning).is_some())
    };
    let cue = |at: usize| words.phrase_at(at, "adding").or((at == 0 && words.at(at) == "with").then_some(1));
    let adding = (0..words.len()).find_map(|at| Some(at..cue(at).filter(|end| !(replaces && adds_to_look(*end)))?));
    let goes_on = (words.at(0) == "and" && words.phrase_at(1, "not adding").is_none()).then_some(0..1);
    adding.or(words.find("adding too").or(goes_on).filter(|_| !replaces)).map(|span| words.text(span))
}

impl Wish {
    /// Doubts whatever it asks for and `figure` lacks. A run that the files rule out is an error.
    pub(in crate::planner::science) fn audit(
        &mut self,
        figure: &Figure,
        words: &Words,
        desk: &Desk<'_>,
    ) -> data::Result<()> {
        let (selection, is_series) = (&figure.selection, figure.kind == Some(Kind::Timeseries));
        let spans_time = is_series || selection.time_mean || figure.motion != Motion::Still || figure.kind.is_none();
        let dataset = desk.dataset(&figure.sources);
        let grid = dataset.as_deref().and_then(|it| figure.variable(it)?.grid.as_deref());
        let (kind, is_regional) =
            (self.kind.map(|it| it.to_string()), grid.is_some_and(|it| it.coverage(Bounds::GLOBE) < MAP_SHARE));
        let is_recentred = words.said("zoom").is_some_and(|said| said.to_lowercase().starts_with("cent"))
            && self.selection.region.is_some_and(|it| it.bounds().east - it.bounds().west >= WIDE_PLACE);
        let lacking = [
            (
                self.kind.is_some() && self.kind != figure.kind,
                kind.as_deref().unwrap_or_default(),
                "these data make no such picture",
            ),
            (self.motion.is_some_and(|it| it != figure.motion), "animation", "these data cannot be animated"),
            (self.selection.time_mean && !selection.time_mean, "time mean", "a mean over time makes no series"),
            (self.wants_crop && selection.region.is_none() && selection.time.is_none(), "subset", "no place is named"),
            (self.wants_map && is_series, "map", "the result is a chart, and no map"),
            (
                self.wants_course && !spans_time,
                "over time",
                "a map shows one time; ask for an animation or a time series",
            ),
            (
                self.wants_every_time && !spans_time,
                "every time",
                "a map shows one time; ask for an animation or a mean",
            ),
            (is_recentred, "zoom", "the toolkit cannot move a map's centre, so this crops to the place"),
            (self.wants_globe && is_regional, "globe", "the data cover only a part of the globe"),
        ];
        for (_, meaning, note) in lacking.into_iter().filter(|(is_lacking, ..)| *is_lacking) {
            self.doubts.push(Doubt::unmet(Topic::Other, words.said(meaning).unwrap_or(meaning), note));
        }
        if self.wants_mean && self.wants_course && !self.wants_every_time && selection.time_mean {
            let note = "this is the mean over time; say \"time series\" for the mean over the area at each time";
            self.doubts.push(Doubt::guess(Topic::Other, note));
        }
        self.audit_range(figure, dataset.as_deref(), desk);
        self.doubts.extend(self.timing.guess.take().map(|note| Doubt::guess(Topic::Time, note)));
        if let Some((season, months)) = self.timing.season.as_ref().zip(self.timing.when.as_ref()) {
            let bounds = selection.region.map(|it| it.bounds()).or_else(|| grid?.bounds());
            let note = format!("{season} is taken for {months}, as in the northern hemisphere");
            match bounds.is_some_and(|it| it.north < -it.south / 2.0) {
                true => self.doubts.push(Doubt::guess(Topic::Time, note)),
                false => self.notes.push(note),
            }
        }
        self.timing.run.take().map_or(Ok(()), |run| self.audit_run(&run, figure, desk))
    }

    /// "from 6 to 12" is a range of values only if the data have no such times or levels.
    fn audit_range(&mut self, figure: &Figure, dataset: Option<&Dataset>, desk: &Desk<'_>) {
        let Some(ends) = self.vague_range.filter(|_| self.selection.units.is_none()) else { return };
        let times = figure.times(desk).filter(|times| times.len() > 1 && self.selection.time.is_none());
        let holds = |time: String| times.as_ref().is_some_and(|times| times.select(&time).is_ok());
        let spans_time =
            figure.motion != Motion::Still || figure.selection.time_mean || figure.kind == Some(Kind::Timeseries);
        let levels = dataset.and_then(|it| figure.variable(it)?.levels.as_deref());
        let is_level = |end: u16| levels.is_some_and(|its| its.find(&end.to_string()).is_some());
        let others = if ends.iter().all(|end| *end == 0 || holds(format!("+{end}h"))) {
            "forecast hours"
        } else if spans_time && ends.iter().all(|end| holds(format!("{end:02}:00"))) {
            "hours of the day"
        } else if spans_time && ends.iter().all(|end| holds(end.to_string())) {
            "time steps"
        } else if self.selection.level.is_none() && ends.into_iter().all(is_level) {
            "levels"
        } else {
            return;
        };
        self.doubts.push(Doubt::guess(Topic::Range, style::range_in_doubt(ends, others)));
    }

    /// No step chooses among runs, so the files must hold that one alone.
    fn audit_run(&mut self, Run { start, said }: &Run, figure: &Figure, desk: &Desk<'_>) -> data::Result<()> {
        let sources = desk.sources(&figure.sources).unwrap_or_default();
        let runs_of =
            |dataset: &Dataset| figure.variable(dataset).or(dataset.variables.first())?.times.as_ref()?.runs();
        let runs: Option<Vec<_>> = sources.iter().map(|source| runs_of(&source.dataset)).collect();
        let Some(runs) = runs.filter(|runs| !runs.is_empty()) else {
            self.doubts.push(Doubt::unmet(Topic::Source, said, "the file does not say when its forecast starts"));
            return Ok(());
        };
        let held: BTreeSet<_> = runs.iter().flat_map(|its| its.labels()).collect();
        let meant: BTreeSet<_> =
            runs.iter().flat_map(|its| its.steps(*start).into_iter().map(|at| its.label(at))).collect();
        if meant.is_empty() {
            return Err(Error::new(format_args!("the data hold no {said}"))
                .hint(format_args!("their forecasts start at {}", listed(held))));
        } else if meant != held || held.len() > 1 && !matches!(start, When::At(Moment::Date(_))) {
            let note = format!("the runs of {} are all read; name the files of one", listed(held));
            self.doubts.push(Doubt::unmet(Topic::Source, said, note));
        }
        Ok(())
    }

    /// Doubts whatever `figure` has lost of `last` without being asked to. `addition` asks it to lose nothing.
    pub(in crate::planner::science) fn audit_edit(
        &mut self,
        figure: &Figure,
        last: &Figure,
        addition: Option<&str>,
        desk: &Desk<'_>,
    ) {
        if let Some((word, (topic, what))) = addition.zip(replacement(figure, last)) {
            self.doubts.push(Doubt::unmet(
                topic,
                word,
                format!("a picture shows one {what}, so the new one takes the place of the last"),
            ));
        }
        let (now, before) = (&figure.selection, &last.selection);
        let is_other_quantity = (&now.variables, now.speed) != (&before.variables, before.speed);
        let keeps_variable =
            before.variables.is_empty() || before.variables.iter().any(|it| now.variables.contains(it));
        let may_change_variable = self.names_variable || self.selection.level.is_some() || self.cover.is_some();
        let is_lost = |option: &str| {
            last.style.contains_key(option) && !figure.style.contains_key(option) && !self.style.contains_key(option)
        };
        let losses = [
            (!keeps_variable && !may_change_variable, Topic::Variable, listed(&before.variables)),
            (
                before.units.is_some() && now.units.is_none() && !is_other_quantity,
                Topic::Other,
                "the change of units".to_owned(),
            ),
            (is_lost("--title"), Topic::Other, "the title".to_owned()),
            (is_lost("--label") && !self.style.contains_key("--colorbar"), Topic::Other, "the label".to_owned()),
        ];
        for (_, topic, what) in losses.into_iter().filter(|(is_lost, ..)| *is_lost) {
            self.doubts.push(Doubt::guess(topic, format!("{what} of the last plan is left out")));
        }
        let (old, new) = (desk.dataset(&last.sources), desk.dataset(&figure.sources));
        let level = old.and_then(|dataset| last.level(&dataset)).filter(|_| self.selection.level.is_none());
        if let Some((level, variable)) = level.zip(new.as_deref().and_then(|dataset| figure.variable(dataset))) {
            self.audit_level(&level, variable);
        }
    }

    /// A variable that is called by its name, or by where it is, brings its own level.
    fn audit_level(&mut self, last: &str, variable: &Variable) {
        if variable.levels.as_ref().is_some_and(|its| its.find(last).is_some()) || naming::implies(variable, last) {
            return;
        }
        let note = format!("{} has no level {last}, so that is left out", variable.name);
        match self.names_variable && (!self.is_described || self.says_where) {
            true => self.notes.push(note),
            false => self.doubts.push(Doubt::guess(Topic::Level, note)),
        }
    }
}

/// The first thing that `figure` shows in the place of what `last` did.
fn replacement(figure: &Figure, last: &Figure) -> Option<(Topic, &'static str)> {
    let (now, before) = (&figure.selection, &last.selection);
    let time = |time: &Option<String>| time.clone().filter(|it| it != "first");
    let changes = [
        (
            now.variables != before.variables || figure.style.get("--y") != last.style.get("--y"),
            Topic::Variable,
            "variable",
        ),
        (now.level != before.level, Topic::Level, "level"),
        (now.region != before.region, Topic::Place, "place"),
        (time(&now.time) != time(&before.time) || now.time_mean != before.time_mean, Topic::Time, "time"),
        (figure.sources != last.sources, Topic::Source, "set of files"),
        (figure.kind != last.kind, Topic::Other, "kind of plot"),
    ];
    let (_, topic, what) = changes.into_iter().find(|(differs, ..)| *differs && last.kind.is_some())?;
    Some((topic, what))
}
