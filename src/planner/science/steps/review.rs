//! What a user should know of a figure's data, and whether the files bear out all that it selects.

use super::Writer;
use crate::data::cut::{Region, Selection, Stack};
use crate::data::when::{Moment, When};
use crate::data::{self, Window, period};
use crate::planner::science::figure::Kind;
use crate::text::display;

/// A mean over an area stands for it only if it lacks no more than a sliver.
const WHOLE_SHARE: f64 = 0.95;
/// A map shows by itself where its data end, but must still be of the place.
pub(in crate::planner::science) const MAP_SHARE: f64 = 0.5;

impl Writer<'_, '_> {
    pub(super) fn review(&mut self) {
        self.note_arithmetic();
        self.note_range();
        let Ok(Some(cut)) = self.cut(self.sources) else { return };
        for stack in cut.written() {
            self.note_periods(stack);
        }
        if let Some(stack) = cut.written().next() {
            self.note_times(stack);
        }
        if let Some(window) = &cut.window {
            self.note_place(window);
        }
    }

    fn note_times(&mut self, Stack { name, axis, steps, times, .. }: &Stack) {
        let Selection { time, time_mean, .. } = &self.figure.selection;
        let (is_mean, count) = (*time_mean, steps.len());
        let when = time.as_deref().and_then(When::parse);
        if is_mean && count == 1 && when.is_none() {
            self.steps.doubt(format!("{name} has one time, so its mean over time is only that"));
        }
        let Some(when) = when.filter(|when| is_mean || count > 1 || matches!(when, When::Span(..))) else { return };
        if !axis.cover(when) {
            let ends = times.first().zip(times.last()).map(|(first, last)| format!(", from {first} to {last}"));
            let held = display::count(count, "time");
            self.steps.doubt(format!("{name} covers only part of {when}: it has {held}{}", ends.unwrap_or_default()));
        } else if let (Some(cycle), rounds @ 2..) = (when.recurrence(), axis.occurrences(when)) {
            self.steps.notes.push(format!("{when} is taken in each of {rounds} {cycle}s, which makes {count} times"));
        }
        let only_date = match when {
            When::Span(Some(Moment::Date(_)), Some(Moment::Date(_))) => None,
            When::Span(Some(date @ Moment::Date(_)), _) | When::Span(_, Some(date @ Moment::Date(_))) => Some(date),
            _ => None,
        };
        if let Some(date) = only_date.filter(|date| axis.occurrences(When::At(*date)) > 1) {
            self.steps.doubt(format!("{name} has {date} more than once; give the whole date"));
        }
    }

    fn note_place(&mut self, window: &Window) {
        let (Some(region), Some(grid)) =
            (self.figure.selection.region, self.variable().and_then(|it| it.grid.as_ref()))
        else {
            return;
        };
        let place = if let Region::Place(place) = region { place.name } else { "the box" };
        let share = grid.coverage(region.bounds());
        let note = format!("the data cover only about {:.0}% of {place}", 100.0 * share);
        if share < if self.figure.selection.area_mean { WHOLE_SHARE } else { MAP_SHARE } {
            self.steps.doubt(note);
        } else if share < WHOLE_SHARE {
            self.steps.notes.push(note);
        }
        let is_map = self.figure.kind.is_some_and(|kind| kind != Kind::Timeseries);
        let (across, up) = (window.longitudes.len(), window.latitudes.len());
        let is_too_thin = across * up == 1 || self.figure.kind == Some(Kind::Contour) && across.min(up) == 1;
        if is_map && is_too_thin {
            self.steps.doubt(format!("{place} holds only {across} by {up} of the grid's points, which make no map"));
        }
    }

    /// An accumulation means nothing without the time that it covers.
    fn note_periods(&mut self, Stack { name, periods, .. }: &Stack) {
        match period::describe(periods) {
            Some(described) if period::are_alike(periods) => {
                self.steps.notes.push(format!("{name} is taken {described}"))
            }
            Some(described) => {
                self.steps.doubt(format!("{name} is taken {described}, so its times cannot be compared"))
            }
            None => {}
        }
    }

    /// A range that is meant in other units gives a picture of one colour.
    fn note_range(&mut self) {
        let (Some(variable), chosen) = (self.variable(), self.figure.selection.units.as_ref()) else { return };
        if let Some(meant) = self.figure.units_of_range(variable, chosen) {
            let (name, drawn) = (&variable.name, chosen.unwrap_or(&variable.units));
            self.steps.doubt(format!(
                "{name} is drawn in {drawn}, and the range looks like {meant}; if it is, say \"in {meant}\""
            ));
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
}
