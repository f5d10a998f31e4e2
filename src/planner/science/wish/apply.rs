//! Changing a figure as a wish asks, and keeping of it what still holds.

use super::Wish;
use crate::data::cut::{Region, Selection};
use crate::data::{self, Contents, Dataset, Variable, listed, number, units};
use crate::plan::{Doubt, Topic};
use crate::planner::science::figure::{Figure, Kind, Motion};
use crate::planner::science::files::Files;
use crate::planner::science::steps::SLOW_RATE;
use crate::planner::science::{Desk, naming, scale, style};

/// The frames a second of a video that states none.
const TOOLKIT_RATE: f64 = 30.0;

impl Wish {
    /// Changes `figure`, whose sources are set already. `may_choose` allows a variable that the request does not name.
    pub(in crate::planner::science) fn apply(
        &mut self,
        figure: &mut Figure,
        files: &Files,
        contents: Option<&Contents>,
        desk: &Desk<'_>,
        may_choose: bool,
    ) {
        let is_html = files.picture.as_ref().is_some_and(|name| data::has_extension(name, &["html"]));
        self.kind = self.kind.or(is_html.then_some(Kind::Interactive));
        self.motion = files.video.as_ref().map(|_| Motion::Video).or(self.motion);
        self.draws |= files.picture.is_some() || self.motion.is_some();
        match contents {
            Some(Contents::Table(table)) => {
                figure.kind = Some(Kind::Timeseries);
                self.apply_style(figure);
                for option in ["--x", "--y"] {
                    let lacks = |name: &&String| table.names().all(|it| it != *name);
                    if let Some(name) = figure.style.get(option).and_then(|names| names.iter().find(lacks)) {
                        let note = format!("the column {name} of the last plan is not in this file");
                        self.doubts.push(Doubt::guess(Topic::Variable, note));
                        figure.style.shift_remove(option);
                    }
                }
                if let Some(time) = naming::time_column(table) {
                    figure.style.entry("--x".to_owned()).or_insert(vec![time.to_owned()]);
                }
                let horizontal = figure.style.get("--x").and_then(|names| names.first()).map(String::as_str);
                if let Some(value) = naming::value_column(table, horizontal).filter(|_| may_choose) {
                    figure.style.entry("--y".to_owned()).or_insert(vec![value.to_owned()]);
                }
            }
            Some(Contents::Dataset(dataset)) => self.apply_to_grid(figure, Some(dataset), desk, may_choose),
            _ => self.apply_to_grid(figure, None, desk, false),
        }
    }

    /// Fits the range of `last` to the other files that `figure` reads, unless this wish brings its own.
    pub(in crate::planner::science) fn follow_units(
        &self,
        figure: &mut Figure,
        last: &Figure,
        desk: &Desk<'_>,
    ) -> Option<String> {
        let note = figure.keep_scale(last, desk)?;
        let has_range =
            self.style.iter().any(|(option, values)| scale::is_range(option, values.as_deref().unwrap_or_default()));
        let has_variable = !self.selection.variables.is_empty() && self.selection.variables != last.selection.variables;
        if has_range || has_variable {
            figure.drop_range();
            figure.selection.units = None;
        }
        (!has_range && !has_variable && self.selection.units.is_none()).then_some(note)
    }

    fn apply_to_grid(&mut self, figure: &mut Figure, dataset: Option<&Dataset>, desk: &Desk<'_>, may_choose: bool) {
        let before = figure.selection.clone();
        if let Some(dataset) = dataset {
            figure.selection.level = figure.level(dataset);
            self.settle_variables(figure, dataset, may_choose);
            self.follow_level(figure, dataset);
            self.settle_period(figure, dataset);
        } else if !self.selection.variables.is_empty() {
            figure.selection.variables.clone_from(&self.selection.variables);
        }
        let variable = dataset.and_then(|dataset| figure.variable(dataset));
        self.settle_kind(figure, variable);
        let keeps_mean = self.settle_time(figure, variable, desk) && figure.motion == Motion::Still;
        let (wanted, selection) = (&self.selection, &mut figure.selection);
        if let Some(variable) = variable {
            // What was chosen for another variable need not hold now.
            selection.level.take_if(|level| variable.levels.as_ref().is_none_or(|its| its.find(level).is_none()));
            selection.units.take_if(|unit| units::change(&variable.units, unit).is_err());
        }
        selection.level = wanted.level.clone().or(selection.level.take());
        selection
            .level
            .take_if(|level| selection.variables.len() <= 2 && variable.is_some_and(|it| naming::implies(it, level)));
        selection.units = wanted.units.clone().or(selection.units.take());
        selection.region = wanted.region.or(selection.region.filter(|_| !self.wants_whole));
        let is_series = figure.kind == Some(Kind::Timeseries);
        selection.time_mean = !is_series && (wanted.time_mean || !wanted.area_mean && (self.wants_mean || keeps_mean));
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
                    self.impossible
                        .push((said.clone(), format!("the variable does not cover that period; the file has {held}")));
                }
            }
        } else if self.is_described && !twins.is_empty() {
            let note = format!("the file also has {}", listed(twins.iter().map(described)));
            self.doubts.push(Doubt::guess(Topic::Variable, note));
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
        // "in hPa", after a range that made no sense in Pa, says what the range was in.
        let is_in_new_units = variable.filter(|_| is_same_field).is_some_and(|variable| {
            let misfits = |units: &Option<String>| figure.units_of_range(variable, units.as_ref()).is_some();
            misfits(&before.units) && !misfits(&now.units)
        });
        let convert = |value: &str| {
            if is_in_new_units {
                return Some(value.to_owned());
            }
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
        self.notes.extend(is_given_up.then(|| scale::LEFT_OUT.to_owned()));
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
        let is_over_time = self.wants_course && !self.wants_every_time && self.motion.is_none() && !self.wants_mean;
        let is_series =
            variable.is_some_and(|it| !it.is_field()) || self.selection.area_mean || is_point || is_over_time;
        let mut kept = figure.kind.filter(|kind| variable.is_none() || (*kind == Kind::Vector) == has_arrows);
        kept.take_if(|kind| *kind == Kind::Timeseries && (self.wants_map || self.motion.is_some()));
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
