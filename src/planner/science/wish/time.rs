//! Settling which times a figure shows, from what a wish says and what the figure showed before.

use super::Wish;
use crate::data::Variable;
use crate::data::time::Times;
use crate::data::when::When;
use crate::plan::{Doubt, Topic};
use crate::planner::science::Desk;
use crate::planner::science::figure::{Figure, Kind, Motion};
use crate::planner::science::part::Shift;

impl Wish {
    /// Tells whether the figure's mean over time still holds.
    pub(super) fn settle_time(&mut self, figure: &mut Figure, variable: Option<&Variable>, desk: &Desk<'_>) -> bool {
        let before = figure.selection.time.take();
        let has_choice = before.is_some() || self.selection.time.is_some() || self.timing.shift.is_some();
        let times = has_choice.then(|| figure.times(desk)).flatten();
        let count = |time: &str| times.as_ref().map(|times| times.select(time).map_or(0, |steps| steps.len()));
        let is_several = |time: &str| time.contains("..") || count(time).is_some_and(|count| count > 1);
        let is_static = variable.is_some_and(|it| it.times.is_none());
        let last = before.clone().filter(|time| time != "first" && !is_static && !self.wants_every_time);
        let spans_time = self.motion.is_some_and(|motion| motion != Motion::Still)
            || self.wants_mean
            || self.selection.time_mean
            || figure.kind == Some(Kind::Timeseries) && variable.is_some();
        let time = match (self.selection.time.clone(), self.timing.shift, last) {
            (Some(wanted), None, Some(last)) => {
                let least = if spans_time { 2 } else { 1 };
                Some(self.in_place_of(&last, wanted, |time| count(time).is_none_or(|count| count >= least)))
            }
            (wanted, Some(shift), last) => {
                let start = wanted.clone().or(before);
                let shifted = times.as_ref().and_then(|times| shifted(times, start.as_deref(), shift));
                if shifted.is_none() {
                    self.impossible.push(("time".to_owned(), "there is no single time to go on from".to_owned()));
                }
                shifted.or(wanted).or(last)
            }
            (None, None, Some(last)) if spans_time && !is_several(&last) => {
                self.notes.push(format!("this takes all the times, and not only {last}"));
                None
            }
            (wanted, None, last) => wanted.or(last),
        };
        let keeps_mean = figure.selection.time_mean && time.as_deref().is_none_or(is_several);
        figure.selection.time = time;
        keeps_mean
    }

    /// `wanted`, with as much of the rest of the `last` date as the files have.
    fn in_place_of(&mut self, last: &str, wanted: String, is_held: impl Fn(&str) -> bool) -> String {
        let Some((new, old)) = When::parse(&wanted).zip(When::parse(last)) else { return wanted };
        let readings = new.readings_after(old);
        let chosen = readings.iter().find(|it| is_held(&it.to_string())).or(readings.last()).copied().unwrap_or(new);
        if chosen.forgets(old) {
            self.doubts
                .push(Doubt::guess(Topic::Time, format!("{chosen} takes the place of {last}, and does not narrow it")));
        }
        if chosen == new { wanted } else { chosen.to_string() }
    }
}

fn shifted(times: &Times, start: Option<&str>, shift: Shift) -> Option<String> {
    let [step] = times.select(start.unwrap_or("..")).ok()?[..] else { return None };
    match shift {
        Shift::Steps(count) => Some((step as i64 + 1 + count).to_string()),
        Shift::Months(count) => times.months_after(step, count),
        Shift::Seconds(seconds) => times.label_after(step, seconds),
    }
}
