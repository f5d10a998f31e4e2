//! What one request asks of a figure, be it a new one or the last.

mod apply;
mod audit;
mod time;

pub(super) use self::audit::addition;
use super::figure::{Figure, Kind, Motion};
use super::naming::{self, Named};
use super::part::{Cover, Timing};
use super::style::{self, Changes};
use super::words::Words;
use super::{Desk, part};
use crate::data::cut::{Region, Selection};
use crate::data::{self, Bounds, Contents, Dataset, Variable};
use crate::plan::{Doubt, Topic};
use crate::text::terms;

/// A smaller number may well be something else than a pressure level.
const LEAST_BARE_LEVEL: f64 = 100.0;

#[derive(Clone, Default)]
pub(super) struct Wish {
    pub(super) selection: Selection,
    pub(super) kind: Option<Kind>,
    pub(super) motion: Option<Motion>,
    pub(super) style: Changes,
    /// It asks for a picture, of whatever kind.
    pub(super) draws: bool,
    pub(super) cuts: bool,
    pub(super) wants_whole: bool,
    wants_globe: bool,
    wants_crop: bool,
    /// It asks for a map, of whatever kind.
    wants_map: bool,
    /// It says "mean", and not over what.
    wants_mean: bool,
    /// It says "over time".
    wants_course: bool,
    /// It gives up whatever times were chosen.
    wants_every_time: bool,
    /// What an accumulation is to cover, with the words that say so.
    cover: Option<(Cover, String)>,
    /// The request itself names variables, which are then in `selection`.
    names_variable: bool,
    /// The variables are called by what they are, and not by their names.
    is_described: bool,
    /// That description says where they are, and so stands for a level.
    says_where: bool,
    /// The ends of its range, if they could be times or levels too.
    vague_range: Option<[u16; 2]>,
    timing: Timing,
    pub(super) notes: Vec<String>,
    pub(super) doubts: Vec<Doubt>,
    /// What cannot be done, in the request's words and in a sentence.
    pub(super) impossible: Vec<(String, String)>,
}

impl Wish {
    /// `contents` are those of the data, if they can be read. `last` is the figure that is being edited.
    pub(super) fn read(
        words: &mut Words,
        style: Changes,
        contents: Option<&Contents>,
        last: Option<&Figure>,
        desk: &Desk<'_>,
    ) -> data::Result<Self> {
        let (mut wish, present) = (Self { style, ..Self::default() }, last.and_then(|it| it.kind));
        let dataset = match contents {
            Some(Contents::Dataset(dataset)) => Some(&**dataset),
            _ => None,
        };
        // "state borders" must not be read as borders, nor "log scale" as a range.
        wish.impossible = style::impossible(words, |meaning| meaning.starts_with("cannot draw"));
        if let Some(Contents::Table(table)) = contents {
            wish.read_kind(words);
            let (horizontal, vertical) = naming::columns(words, table);
            let named =
                [("--x", horizontal), ("--y", vertical)].into_iter().filter_map(|(option, name)| Some((option, name?)));
            wish.style.extend(named.map(|(option, name)| (option.to_owned(), Some(vec![name]))));
            wish.draws |= words.take("over time");
            // "the csv" is the table that is read, and "as a csv" one to write.
            if let Some(at) = (0..words.len()).find(|&at| words.at(at) == "csv")
                && !["a", "as", "to", "into"].contains(&words.before(at))
            {
                words.pass(at..at + 1);
            }
        } else {
            let axis = part::axis_of_mean(words);
            wish.impossible.extend(axis.map(|said| (said, "the toolkit cannot take a mean along one axis".to_owned())));
            wish.selection.variables = dataset.map(|dataset| naming::by_name(words, dataset)).unwrap_or_default();
            let implies_contours = style::implies_contours(words);
            let has_contours = implies_contours || words.has("contour") || present == Some(Kind::Contour);
            let units = has_contours.then(|| style::interval(words, &mut wish.style)).flatten();
            wish.read_part(words, desk)?;
            wish.selection.units = wish.selection.units.take().or(units);
            // Another kind that the request names is then left over.
            wish.kind = implies_contours.then_some(Kind::Contour);
            wish.read_kind(words);
            if let Some(dataset) = dataset {
                wish.read_variables(words, dataset, last);
            }
        }
        wish.names_variable = !wish.selection.variables.is_empty();
        wish.impossible.extend(style::impossible(words, |_| true));
        Ok(wish)
    }

    fn read_part(&mut self, words: &mut Words, desk: &Desk<'_>) -> data::Result<()> {
        let bounds = part::bounds(words).transpose()?;
        self.wants_whole = words.take("whole");
        self.selection.level = part::level(words);
        self.vague_range = style::vague_range(words);
        let range_units = style::read(words, desk.manifest, &mut self.style);
        self.selection.region = bounds.or_else(|| part::place(words));
        let is_globe = self.selection.region.take_if(|region| region.bounds() == Bounds::GLOBE).is_some();
        self.wants_globe = is_globe || words.has("globe") && self.selection.region.is_none();
        self.wants_whole |= self.wants_globe;
        self.timing = Timing::read(words);
        self.selection.time.clone_from(&self.timing.when);
        self.wants_every_time = words.has("every time");
        self.selection.units = range_units.or_else(|| part::units(words));
        // "mean sea level" asks for no mean.
        if let Some(at) = (0..words.len()).find(|&at| words.at(at) == "mean" && words.at(at + 1) == "sea") {
            words.pass(at..at + 1);
        }
        self.selection.area_mean = words.take("area mean");
        self.selection.time_mean = words.take("time mean");
        self.wants_mean = words.take("mean");
        if self.wants_globe {
            words.take("globe");
        }
        if let Some(meaning) = self.timing.name_of_mean(words).filter(|_| self.wants_mean || self.selection.time_mean) {
            words.take(meaning);
        }
        Ok(())
    }

    fn read_kind(&mut self, words: &mut Words) {
        if words.take("streamlines") {
            self.kind = Some(Kind::Vector);
            self.style.insert("--streamlines".to_owned(), Some(Vec::new()));
        } else if words.has("vector") {
            self.style.insert("--streamlines".to_owned(), None);
        }
        for kind in [Kind::Interactive, Kind::Sos, Kind::Timeseries, Kind::Vector, Kind::Contour, Kind::Heatmap] {
            // A second kind is left over, since a picture is of one.
            let is_allowed = self.kind.is_none_or(|chosen| {
                chosen == kind || kind == Kind::Heatmap && matches!(chosen, Kind::Interactive | Kind::Sos)
            });
            if is_allowed && words.take(&kind.to_string()) {
                self.kind.get_or_insert(kind);
            }
        }
        let (is_video, has_frames) = (words.take("animation"), words.take("frames"));
        self.motion = if is_video { Some(Motion::Video) } else { has_frames.then_some(Motion::Frames) };
        self.wants_map = words.has("map") || words.at(0) == "map";
        if self.motion.is_none() && words.take("still") {
            self.motion = Some(Motion::Still);
        }
        self.draws = words.take("draw") || self.kind.is_some() || self.motion.is_some();
        self.wants_crop = words.has("crop");
        self.cuts = words.take("subset");
    }

    fn read_variables(&mut self, words: &mut Words, dataset: &Dataset, last: Option<&Figure>) {
        let present = last.and_then(|it| it.kind);
        self.wants_course = words.take("over time");
        words.take("every time");
        if dataset.variables.iter().any(|it| !it.periods.is_empty()) {
            self.cover = part::cover(words);
        }
        // A number that is all that is left of an edit, as in "now 850", is a level where there are any to choose from.
        let has_choice = dataset
            .variables
            .iter()
            .any(|it| it.levels.as_ref().is_some_and(|its| its.values.len() > 1 || its.units == "hPa"));
        let is_alone =
            |at: usize| present.is_some() && has_choice && words.number(at).is_some() && words.left() == [at];
        // "at 850" is one if the file has it, and so is "850 temperature" if that is a pressure.
        let has_level = |&at: &usize| {
            let is_usual_pressure = words.number(at).is_some_and(|it| it >= LEAST_BARE_LEVEL);
            let mut all = dataset.variables.iter().filter_map(|it| it.levels.as_ref());
            all.any(|its| {
                (words.before(at) == "at" || is_usual_pressure && its.units == "hPa")
                    && its.find(words.at(at)).is_some()
            })
        };
        // After a forecast hour, "now 12" is another.
        let follows_lead = last.and_then(|it| it.selection.time.as_ref()).is_some_and(|time| time.starts_with('+'));
        let lead = match words.left()[..] {
            [at] if follows_lead && self.selection.time.is_none() && !has_level(&at) => {
                words.at(at).parse::<u16>().ok().map(|hour| (at, format!("+{hour}h")))
            }
            _ => None,
        };
        let level_at = (0..words.len()).find(|at| is_alone(*at) || has_level(at));
        if let Some((at, time)) = lead {
            self.selection.time = Some(time);
            words.claim(at..at + 1, "--time");
        } else if let Some(at) = level_at.filter(|_| self.selection.level.is_none()) {
            self.selection.level = Some(words.at(at).to_owned());
            words.claim(at..at + 1, "--level");
        }
        if self.selection.level.is_some() && dataset.variables.iter().any(Variable::has_depths) {
            words.take("depth");
        }
        let level = self.selection.level.clone().or_else(|| last?.level(dataset));
        let wants_arrows =
            self.kind.map(|kind| kind == Kind::Vector).or((present == Some(Kind::Timeseries)).then_some(false));
        let is_picture = self.draws || present.is_some();
        if !self.selection.variables.is_empty() {
            // In "the 2 m temperature t2m" the words only repeat the name.
            let mut trial = words.clone();
            let again = naming::by_meaning(&mut trial, dataset, level.as_deref(), wants_arrows);
            if let Some(again) = again.filter(|it| it.names.iter().any(|name| self.selection.variables.contains(name)))
            {
                (*words, self.selection.speed) = (trial, again.is_speed && self.selection.variables.len() == 2);
            }
        }
        while (!is_picture || self.selection.variables.is_empty())
            && let Some(named) = naming::by_meaning(words, dataset, level.as_deref(), wants_arrows)
        {
            self.choose(named);
        }
        self.read_surface(words, dataset);
    }

    /// "surface salinity" is that at a depth of 0.
    fn read_surface(&mut self, words: &mut Words, dataset: &Dataset) {
        let has_surface = |name: &String| {
            dataset
                .variable(name)
                .is_ok_and(|it| it.has_depths() && it.levels.as_ref().is_some_and(|its| its.find("0m").is_some()))
        };
        let Selection { variables, level, .. } = &mut self.selection;
        if let Some(at) = (0..words.len()).find(|&at| words.at(at) == "surface")
            && level.is_none()
            && !variables.is_empty()
            && variables.iter().all(has_surface)
        {
            *level = Some("0m".to_owned());
            words.claim(at - usize::from(words.before(at) == "sea")..at + 1, "--level 0m");
        }
    }

    fn choose(&mut self, Named { names, is_speed, note, is_doubtful, says_where }: Named) {
        if let Some(name) = names.iter().find(|name| self.selection.variables.contains(name)) {
            return self
                .doubts
                .push(Doubt::guess(Topic::Variable, format!("two parts of the request are taken for {name}")));
        }
        self.selection.variables.extend(names);
        self.is_described = true;
        self.selection.speed |= is_speed;
        self.says_where |= says_where;
        match note {
            Some(note) if is_doubtful => self.doubts.push(Doubt::guess(Topic::Variable, note)),
            note => self.notes.extend(note),
        }
    }

    /// Takes the one word that is left of "use tas instead" for a variable, where the file cannot tell.
    pub(super) fn guess_variable(&mut self, words: &mut Words) {
        let [at] = words.left()[..] else { return };
        let is_name = terms::words(&words.all[at].text.replace('_', "")).count() == 1 && words.number(at).is_none();
        let is_announced =
            ["use", "do", "plot", "draw", "variable", "var", "of", "for", "try"].contains(&words.before(at));
        if is_name && is_announced && words.has("same") {
            self.selection.variables = vec![words.all[at].text.clone()];
            self.names_variable = true;
            words.claim(at..at + 1, "the variable");
        }
    }

    /// "zoom in", with no place, shows the middle half of `figure` each way.
    pub(super) fn zoom_in(&mut self, words: &mut Words, figure: &Figure, dataset: &Dataset) {
        let mut rest = words.clone();
        if self.selection.region.is_some() || !rest.take("closer") || !rest.left().is_empty() {
            return;
        }
        let whole = figure.variable(dataset).and_then(|it| it.grid.as_ref()?.bounds());
        let Some(Bounds { west, east, south, north }) = figure.selection.region.map(|it| it.bounds()).or(whole) else {
            return;
        };
        let (across, up) = ((east - west) / 4.0, (north - south) / 4.0);
        self.selection.region = Bounds::new(west + across, east - across, south + up, north - up).ok().map(Region::Box);
        *words = rest;
    }

    /// It asks for another part of the data than whole variables.
    pub(super) fn narrows(&self) -> bool {
        self.wants_mean
            || self.selection
                != Selection {
                    variables: self.selection.variables.clone(),
                    speed: self.selection.speed,
                    ..Selection::default()
                }
    }

    pub(super) fn takes_mean(&self) -> bool {
        self.wants_mean || self.selection.time_mean || self.selection.area_mean
    }

    pub(super) fn changes_something(&self) -> bool {
        let changes_data = self.narrows()
            || self.wants_whole
            || self.cover.is_some()
            || self.timing.shift.is_some()
            || self.timing.run.is_some()
            || self.wants_every_time
            || self.wants_course
            || !self.selection.variables.is_empty();
        changes_data || self.kind.is_some() || self.motion.is_some() || !self.style.is_empty()
    }

    /// Whether it makes the choice that a doubt on `topic` was about. "plot tas" starts afresh, and so makes them all.
    pub(super) fn settles(&self, topic: Topic) -> bool {
        let names_variable = !self.selection.variables.is_empty() || self.style.contains_key("--y");
        names_variable && self.draws
            || match topic {
                Topic::Variable => names_variable || self.cover.is_some(),
                Topic::Level => names_variable || self.selection.level.is_some(),
                Topic::Place => self.selection.region.is_some() || self.wants_whole,
                Topic::Time => self.selection.time.is_some() || self.wants_every_time,
                Topic::Range => self.style.contains_key("--vmin"),
                Topic::Source | Topic::Other => false,
            }
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.changes_something() && !self.draws && self.impossible.is_empty()
    }
}
