//! What one request asks of a figure, be it a new one or the last.

use super::figure::{Figure, Kind, Motion};
use super::files::Files;
use super::naming::{self, Named};
use super::part::Cover;
use super::steps::SLOW_RATE;
use super::style::{self, Changes};
use super::words::Words;
use super::{Desk, part};
use crate::data::cut::{Region, Selection};
use crate::data::{self, Bounds, Contents, Dataset, Variable, listed, number, units};
use crate::text::terms;

/// The frames a second of a video that states none.
const TOOLKIT_RATE: f64 = 30.0;

#[derive(Clone, Default)]
pub(super) struct Wish {
    pub(super) selection: Selection,
    pub(super) kind: Option<Kind>,
    pub(super) motion: Option<Motion>,
    pub(super) style: Changes,
    /// It asks for a picture, of whatever kind.
    pub(super) draws: bool,
    pub(super) cuts: bool,
    wants_whole: bool,
    /// It says "mean", and not over what.
    wants_mean: bool,
    wants_all_times: bool,
    /// What an accumulation is to cover, with the words that say so.
    cover: Option<(Cover, String)>,
    /// The variables are called by what they are, and not by their names.
    is_described: bool,
    /// How many steps on from the last figure's time.
    time_shift: isize,
    pub(super) notes: Vec<String>,
    pub(super) is_doubtful: bool,
    /// What cannot be done, in the request's words and in a sentence.
    pub(super) impossible: Vec<(String, String)>,
}

impl Wish {
    /// `contents` are those of the data, if they can be read. `present` is the kind of the figure that is being edited.
    pub(super) fn read(
        words: &mut Words,
        style: Changes,
        contents: Option<&Contents>,
        present: Option<Kind>,
        desk: &Desk<'_>,
    ) -> data::Result<Self> {
        let mut wish = Self { style, ..Self::default() };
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
        } else {
            wish.selection.variables = dataset.map(|dataset| naming::by_name(words, dataset)).unwrap_or_default();
            let has_contours = words.has("contour") || present == Some(Kind::Contour);
            let units = has_contours.then(|| style::interval(words, &mut wish.style)).flatten();
            wish.read_part(words, desk)?;
            wish.selection.units = wish.selection.units.take().or(units);
            wish.read_kind(words);
            if let Some(dataset) = dataset {
                wish.read_variables(words, dataset, present);
            }
        }
        wish.impossible.extend(style::impossible(words, |_| true));
        Ok(wish)
    }

    fn read_part(&mut self, words: &mut Words, desk: &Desk<'_>) -> data::Result<()> {
        let bounds = part::bounds(words).transpose()?;
        self.wants_whole = words.take("whole");
        self.selection.level = part::level(words);
        style::read(words, desk.manifest, &mut self.style);
        self.selection.region = bounds.or_else(|| part::place(words));
        if self.selection.region.is_some_and(|region| region.bounds() == Bounds::GLOBE) {
            (self.selection.region, self.wants_whole) = (None, true);
        }
        self.selection.time = part::time(words);
        self.time_shift = part::time_shift(words);
        self.selection.units = part::units(words);
        // "mean sea level" asks for no mean.
        if let Some(at) = (0..words.len()).find(|&at| words.at(at) == "mean" && words.at(at + 1) == "sea") {
            words.pass(at..at + 1);
        }
        self.selection.area_mean = words.take("area mean");
        self.selection.time_mean = words.take("time mean");
        self.wants_mean = words.take("mean");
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
        self.draws = words.take("draw") || self.kind.is_some() || self.motion.is_some();
        self.cuts = words.take("subset");
    }

    fn read_variables(&mut self, words: &mut Words, dataset: &Dataset, present: Option<Kind>) {
        self.wants_all_times = words.take("over time");
        if dataset.variables.iter().any(|it| !it.periods.is_empty()) {
            self.cover = part::cover(words);
        }
        // "at 850" is a level, if the file has it, and so is a number that is all that is left of an edit.
        let is_level = |at: &usize| words.before(*at) == "at" || present.is_some() && words.left() == [*at];
        let has_level = |at: &usize| {
            dataset.variables.iter().filter_map(|it| it.levels.as_ref()).any(|it| it.find(words.at(*at)).is_some())
        };
        if let Some(at) = (0..words.len()).filter(has_level).find(is_level).filter(|_| self.selection.level.is_none()) {
            self.selection.level = Some(words.at(at).to_owned());
            words.claim(at..at + 1, "--level");
        }
        let wants_arrows =
            self.kind.map(|kind| kind == Kind::Vector).or((present == Some(Kind::Timeseries)).then_some(false));
        let is_picture = self.draws || present.is_some();
        if !self.selection.variables.is_empty() {
            // In "the 2 m temperature t2m" the words only repeat the name.
            let mut trial = words.clone();
            let again = naming::by_meaning(&mut trial, dataset, self.selection.level.as_deref(), wants_arrows);
            if let Some(again) = again.filter(|it| it.names.iter().any(|name| self.selection.variables.contains(name)))
            {
                (*words, self.selection.speed) = (trial, again.is_speed && self.selection.variables.len() == 2);
            }
        }
        while (!is_picture || self.selection.variables.is_empty())
            && let Some(named) = naming::by_meaning(words, dataset, self.selection.level.as_deref(), wants_arrows)
        {
            self.choose(named);
        }
    }

    fn choose(&mut self, Named { names, is_speed, note, is_doubtful }: Named) {
        self.selection.variables.extend(names);
        self.is_described = true;
        self.selection.speed |= is_speed;
        self.notes.extend(note);
        self.is_doubtful |= is_doubtful;
    }

    /// Takes the one word that is left of "use tas instead" for a variable, where the file cannot tell.
    pub(super) fn guess_variable(&mut self, words: &mut Words) {
        let [at] = words.left()[..] else { return };
        let is_name = terms::words(&words.all[at].text.replace('_', "")).count() == 1 && words.number(at).is_none();
        let is_announced =
            ["use", "do", "plot", "draw", "variable", "var", "of", "for", "try"].contains(&words.before(at));
        if is_name && is_announced && words.has("same") {
            self.selection.variables = vec![words.all[at].text.clone()];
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

    pub(super) fn changes_something(&self) -> bool {
        let changes_data = self.narrows()
            || self.wants_whole
            || self.cover.is_some()
            || self.time_shift != 0
            || !self.selection.variables.is_empty();
        changes_data || self.kind.is_some() || self.motion.is_some() || !self.style.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.changes_something() && !self.draws && self.impossible.is_empty()
    }

    /// Changes `figure`, whose sources are set already. `may_choose` allows a variable that the request does not name.
    pub(super) fn apply(&mut self, figure: &mut Figure, files: &Files, contents: Option<&Contents>, may_choose: bool) {
        let is_html = files.picture.as_ref().is_some_and(|name| data::has_extension(name, &["html"]));
        self.kind = self.kind.or(is_html.then_some(Kind::Interactive));
        self.motion = files.video.as_ref().map(|_| Motion::Video).or(self.motion);
        self.draws |= files.picture.is_some() || self.motion.is_some();
        match contents {
            Some(Contents::Table(table)) => {
                figure.kind = Some(Kind::Timeseries);
                self.apply_style(figure);
                if let Some(time) = naming::time_column(table) {
                    figure.style.entry("--x".to_owned()).or_insert(vec![time.to_owned()]);
                }
                let horizontal = figure.style.get("--x").and_then(|names| names.first()).map(String::as_str);
                if let Some(value) = naming::value_column(table, horizontal).filter(|_| may_choose) {
                    figure.style.entry("--y".to_owned()).or_insert(vec![value.to_owned()]);
                }
            }
            Some(Contents::Dataset(dataset)) => self.apply_to_grid(figure, Some(dataset), may_choose),
            _ => self.apply_to_grid(figure, None, false),
        }
    }

    fn apply_to_grid(&mut self, figure: &mut Figure, dataset: Option<&Dataset>, may_choose: bool) {
        let before = figure.selection.clone();
        if let Some(dataset) = dataset {
            self.settle_variables(figure, dataset, may_choose);
            self.follow_level(figure, dataset);
            self.settle_period(figure, dataset);
        } else if !self.selection.variables.is_empty() {
            figure.selection.variables.clone_from(&self.selection.variables);
        }
        let variable = dataset.and_then(|dataset| figure.variable(dataset));
        self.settle_kind(figure, variable);
        let (wanted, selection) = (&self.selection, &mut figure.selection);
        if let Some(variable) = variable {
            // What was chosen for another variable, or for one still picture, need not hold now.
            selection.level.take_if(|level| variable.levels.as_ref().is_none_or(|its| its.find(level).is_none()));
            selection.units.take_if(|unit| units::change(&variable.units, unit).is_err());
            selection.time.take_if(|time| time == "first" || variable.times.is_none());
        }
        let spans_time =
            self.motion.is_some() || self.wants_mean || wanted.time_mean || self.kind == Some(Kind::Timeseries);
        selection.time.take_if(|time| spans_time && !time.contains(".."));
        selection.time = wanted.time.clone().or(selection.time.take());
        if self.time_shift != 0 {
            let present = variable.and_then(|it| it.times.as_ref()?.select(before.time.as_deref()?).ok()?.pop());
            match present {
                Some(index) => selection.time = Some((index as isize + 1 + self.time_shift).to_string()),
                None => self.impossible.push(("time".to_owned(), "there is no time to go on from".to_owned())),
            }
        }
        selection.level = wanted.level.clone().or(selection.level.take());
        selection
            .level
            .take_if(|level| selection.variables.len() <= 2 && variable.is_some_and(|it| naming::implies(it, level)));
        selection.units = wanted.units.clone().or(selection.units.take());
        selection.region = wanted.region.or(selection.region.filter(|_| !self.wants_whole));
        let is_series = figure.kind == Some(Kind::Timeseries);
        let keeps_mean = selection.time_mean && self.motion.is_none() && wanted.time.is_none();
        selection.time_mean = wanted.time_mean || !is_series && !wanted.area_mean && (self.wants_mean || keeps_mean);
        selection.area_mean = wanted.area_mean || selection.area_mean && figure.kind.is_none();
        // An array with no coordinates cannot be cropped, so a box can only say where it lies.
        if let Some(Region::Box(bounds)) = selection.region.take_if(|it| {
            matches!(it, Region::Box(_)) && figure.kind.is_some() && variable.is_some_and(|it| it.grid.is_none())
        }) {
            figure.style.insert("--extent".to_owned(), bounds.words().into());
        } else if wanted.region.is_some() {
            figure.style.shift_remove("--extent");
        }
        self.carry_scale(figure, &before, variable);
        self.apply_style(figure);
        self.space_contours(figure);
    }

    fn settle_variables(&mut self, figure: &mut Figure, dataset: &Dataset, may_choose: bool) {
        let selection = &mut figure.selection;
        let is_picture = self.draws || figure.kind.is_some();
        let vectors = dataset.vectors();
        let vector_of = |names: &[String]| {
            let holds = |(east, north): &&(&Variable, &Variable)| {
                !names.is_empty() && names.iter().all(|it| *it == east.name || *it == north.name)
            };
            vectors.iter().find(holds).map(|(east, north)| vec![east.name.clone(), north.name.clone()])
        };
        if self.selection.variables.is_empty() {
            // Another file may call the same thing by another name, and then that is asked for.
            selection.variables.retain(|name| dataset.variable(name).is_ok());
            let needs_vector = self.kind == Some(Kind::Vector) && vector_of(&selection.variables).is_none();
            if needs_vector
                || is_picture
                    && selection.variables.len() > 1
                    && figure.kind.is_none()
                    && vector_of(&selection.variables).is_none()
            {
                selection.variables.clear();
            }
            let is_new = figure.kind.is_none() || needs_vector;
            if let Some(named) = naming::unnamed(dataset, self.kind == Some(Kind::Vector))
                .filter(|_| is_picture && is_new && may_choose && selection.variables.is_empty())
            {
                self.choose(named);
            }
        }
        if !self.selection.variables.is_empty() {
            (selection.variables, selection.speed) = (self.selection.variables.clone(), self.selection.speed);
        }
        match (vector_of(&selection.variables), self.kind) {
            (Some(both), Some(Kind::Vector)) => (selection.variables, selection.speed) = (both, false),
            (Some(both), kind) if selection.variables.len() == 2 => {
                (selection.variables, selection.speed) = (both, selection.speed || kind.is_some())
            }
            (None, Some(Kind::Vector)) if selection.variables.len() == 2 => {}
            _ if is_picture && selection.variables.len() > 1 => {
                let others = selection.variables.split_off(1).into_iter();
                self.impossible.extend(others.map(|name| (name, "a picture shows one variable".to_owned())));
            }
            _ => {}
        }
    }

    /// "now 850" after the temperature at 2 m means the temperature that has such a level.
    fn follow_level(&mut self, figure: &mut Figure, dataset: &Dataset) {
        let Some(level) = self.selection.level.as_ref().filter(|_| self.selection.variables.is_empty()) else { return };
        let has_level = |it: &&Variable| it.levels.as_ref().is_some_and(|its| its.find(level).is_some());
        for name in &mut figure.selection.variables {
            let lacking = dataset.variable(name).ok().filter(|it| !has_level(it));
            if let Some(other) = lacking.and_then(|it| dataset.kin(it).find(has_level)) {
                self.notes.push(format!("{name} has no such level, so this is {}, {}", other.name, other.title()));
                name.clone_from(&other.name);
            }
        }
    }

    /// Chooses among accumulations that differ only in what they cover.
    fn settle_period(&mut self, figure: &mut Figure, dataset: &Dataset) {
        let Some(variable) = figure.variable(dataset) else { return };
        let twins: Vec<_> =
            dataset.kin(variable).filter(|it| !it.periods.is_empty() && it.long_name == variable.long_name).collect();
        let described = |it: &&Variable| it.with_period(&it.name);
        if let Some((cover, said)) = &self.cover {
            let may_change = self.is_described || self.selection.variables.is_empty();
            let choices = [variable].into_iter().chain(twins.iter().copied());
            match choices.clone().take(if may_change { usize::MAX } else { 1 }).find(|it| cover.fits(it)) {
                Some(chosen) => figure.selection.variables[0].clone_from(&chosen.name),
                None => {
                    let held = listed(choices.map(|it| described(&it)));
                    self.impossible.push((said.clone(), format!("that is not the period of {held}")));
                }
            }
        } else if self.is_described && !twins.is_empty() {
            self.notes.push(format!("the file also has {}", listed(twins.iter().map(described))));
            self.is_doubtful = true;
        }
    }

    /// Keeps the colour scale where it was when only the units change, and otherwise gives it up.
    fn carry_scale(&mut self, figure: &mut Figure, before: &Selection, variable: Option<&Variable>) {
        let now = &figure.selection;
        let is_other_quantity =
            !before.variables.is_empty() && (&before.variables, before.speed) != (&now.variables, now.speed);
        let is_same_field = !is_other_quantity && before.level == now.level;
        if is_same_field && before.units == now.units {
            return;
        }
        let changes = variable.filter(|_| is_same_field).and_then(|variable| {
            let to = |units: &Option<String>| variable.change_to(units.as_ref().unwrap_or(&variable.units)).ok();
            to(&before.units).zip(to(&now.units))
        });
        let convert = |value: &str| {
            let (old, new) = changes.as_ref()?;
            Some(number(new.apply((value.parse::<f64>().ok()? - old.offset) / old.factor)))
        };
        let mut is_given_up = false;
        figure.style.retain(|option, values| match option.as_str() {
            "--units" => false,
            "--label" | "--title" | "--ylabel" => !is_other_quantity,
            "--levels" if !values.concat().contains(',') => true,
            "--vmin" | "--vmax" | "--levels" => {
                let converted: Option<Vec<_>> = values.concat().split(',').map(convert).collect();
                is_given_up |= converted.is_none() && !self.style.contains_key(option);
                converted.map(|all| *values = vec![all.join(",")]).is_some()
            }
            _ => true,
        });
        self.notes.extend(is_given_up.then(|| "the last range was for other values, so it is left out".to_owned()));
    }

    /// The toolkit takes the levels themselves, and the headers do not tell between which values they should lie.
    fn space_contours(&mut self, figure: &mut Figure) {
        const MOST: f64 = 200.0;
        let numbers = |values: Option<Vec<String>>| -> Vec<f64> {
            values.unwrap_or_default().concat().split(',').flat_map(str::parse).collect()
        };
        let [gap] = numbers(figure.style.shift_remove(style::INTERVAL))[..] else { return };
        let [lowest, highest, levels] =
            ["--vmin", "--vmax", "--levels"].map(|it| numbers(figure.style.get(it).cloned()));
        let (low, high) = (lowest.first().or(levels.first()), highest.first().or(levels.last()));
        match low.zip(high).map(|(low, high)| (low, ((high - low) / gap + 1e-9).floor())) {
            Some((low, count)) if (1.0..=MOST).contains(&count) => {
                let levels: Vec<_> = (0..=count as u32).map(|at| number(low + gap * f64::from(at))).collect();
                figure.style.retain(|option, _| option != "--vmin" && option != "--vmax");
                figure.style.insert("--levels".to_owned(), vec![levels.join(",")]);
            }
            _ => {
                let need =
                    format!("spaced contours need a range that holds up to {MOST}, such as \"from 980 to 1040\"");
                self.impossible.push((format!("every {gap}"), need));
            }
        }
    }

    fn settle_kind(&self, figure: &mut Figure, variable: Option<&Variable>) {
        if !self.draws && figure.kind.is_none() {
            return;
        }
        let has_arrows = figure.selection.variables.len() == 2 && !figure.selection.speed;
        let is_point = self.selection.region.is_some_and(|it| it.bounds().west == it.bounds().east);
        let is_over_time = self.wants_all_times && self.motion.is_none() && !self.wants_mean;
        let is_series =
            variable.is_some_and(|it| !it.is_field()) || self.selection.area_mean || is_point || is_over_time;
        let kept = figure.kind.filter(|kind| variable.is_none() || (*kind == Kind::Vector) == has_arrows);
        let usual = if has_arrows { Kind::Vector } else { Kind::Heatmap };
        let kind = self.kind.or(is_series.then_some(Kind::Timeseries)).or(kept).unwrap_or(usual);
        figure.selection.speed |= has_arrows && kind != Kind::Vector;
        figure.kind = Some(kind);
        let is_one_picture = kind == Kind::Timeseries || self.wants_mean || self.selection.time_mean;
        figure.motion = self.motion.unwrap_or(if is_one_picture { Motion::Still } else { figure.motion });
    }

    fn apply_style(&self, figure: &mut Figure) {
        for (option, values) in &self.style {
            match values {
                Some(values) => drop(figure.style.insert(option.clone(), values.clone())),
                None => drop(figure.style.shift_remove(option)),
            }
        }
        if self.style.get("--colorbar") == Some(&None) {
            figure.style.retain(|option, _| option != "--label" && option != "--units");
        } else if figure.style.contains_key("--label")
            || self.selection.units.is_some() && matches!(figure.kind, Some(Kind::Heatmap | Kind::Contour))
        {
            // Without it, neither a label nor the units would show.
            figure.style.entry("--colorbar".to_owned()).or_default();
        }
        let first_number = |values: &[String]| values.first()?.parse::<f64>().ok();
        if let Some(factor) = figure.style.shift_remove(style::PACE).and_then(|it| first_number(&it)) {
            let rate = figure.style.get("--fps").and_then(|it| first_number(it));
            let usual = if self.motion.is_some() { SLOW_RATE } else { TOOLKIT_RATE };
            figure.style.insert("--fps".to_owned(), vec![number((rate.unwrap_or(usual) * factor).round().max(1.0))]);
        }
        if figure.style.shift_remove(style::REVERSE).is_some() {
            let name = figure.style.get("--cmap").and_then(|names| names.first()).map_or("YlOrBr", String::as_str);
            let reversed = name.strip_suffix("_r").map_or_else(|| format!("{name}_r"), str::to_owned);
            figure.style.insert("--cmap".to_owned(), vec![reversed]);
        }
    }
}
