//! The steps of a time axis that a selection takes, and whether they are all that it asks for.

use std::ops::Range;

use super::time::{Calendar, DAY, Times};
use super::when::{Moment, Stamp, When};
use super::{Error, Result, listed, number};

/// Steps that lie this many times their usual gap apart have a hole between them.
const HOLE: f64 = 1.5;

impl Times {
    /// The steps that `wanted` names: `first`, `last`, a number from 1, the start of a date, `06:00`, `jul`, `jul-04`, or
    /// `FROM..TO`. `+6h` is the sixth hour of a forecast. A span whose ends recur, such as `dec..feb`, recurs too.
    pub(crate) fn select(&self, wanted: &str) -> Result<Vec<usize>> {
        let chosen = When::parse(wanted).map(|when| self.steps(when)).unwrap_or_default();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let mut known = if self.len() <= 6 { listed(self.labels()) } else { self.span() };
        if wanted.contains('+') {
            known = match self.forecast_hours() {
                Some(hours) => format!("the forecast hours {hours}"),
                None => format!("{known}, and does not say when its forecast starts"),
            };
        }
        Err(Error::new(format_args!("no time matches `{wanted}`")).hint(format_args!("it has {known}")))
    }

    fn forecast_hours(&self) -> Option<String> {
        (!self.leads.is_empty()).then(|| listed(self.leads.iter().map(|lead| number(*lead as f64 / 3600.0))))
    }

    pub(crate) fn steps(&self, when: When) -> Vec<usize> {
        let all = 0..self.len();
        let (from, to) = match when {
            When::At(only) => (Some(only), Some(only)),
            When::Span(from, to) => (from, to),
        };
        match when.dates().filter(|_| self.calendar != Calendar::Undated) {
            Some((from, to)) => all.filter(|&at| from.stretch(to, self.calendar, self.seconds[at]).is_some()).collect(),
            None => {
                let (after, before) = (from.map(|it| self.limit(it)), to.map(|it| self.limit(it)));
                all.filter(|&at| {
                    after.as_ref().is_none_or(|limit| limit.side(self, at).is_some_and(|side| side.is_ge()))
                        && before.as_ref().is_none_or(|limit| limit.side(self, at).is_some_and(|side| side.is_le()))
                })
                .collect()
            }
        }
    }

    fn limit(&self, moment: Moment) -> Limit {
        let step = |number: usize| Limit::Steps(number.wrapping_sub(1)..number);
        match moment {
            Moment::First => step(1),
            Moment::Last => step(self.len()),
            Moment::Step(number) => step(number),
            Moment::Lead(hours) => Limit::Lead((hours * 3600.0).round() as i64),
            Moment::Date(date) if self.calendar == Calendar::Undated => date.as_step().map_or(Limit::Nowhere, step),
            Moment::Date(date) if date.recurs() => {
                let steps = self.steps(When::At(moment));
                steps.first().zip(steps.last()).map_or(Limit::Nowhere, |(first, last)| Limit::Steps(*first..last + 1))
            }
            Moment::Date(date) => date.seconds(self.calendar, 0, 0).map_or(Limit::Nowhere, Limit::Seconds),
        }
    }

    /// The separate stretches of time in which `when` finds steps, such as each summer, with the times of those steps.
    fn stretches(&self, (from, to): (Stamp, Stamp)) -> Vec<(Range<i64>, Vec<i64>)> {
        let mut found = Vec::<(Range<i64>, Vec<i64>)>::new();
        for second in self.rising() {
            match (from.stretch(to, self.calendar, second), found.last_mut()) {
                (Some(stretch), Some((last, seconds))) if *last == stretch => seconds.push(second),
                (Some(stretch), _) => found.push((stretch, vec![second])),
                (None, _) => {}
            }
        }
        found
    }

    /// How many times `when` comes round in the data.
    pub(crate) fn occurrences(&self, when: When) -> usize {
        when.dates().map_or(1, |dates| self.stretches(dates).len())
    }

    /// Whether the data have all the steps that `when` would hold at their own pace. What recurs must be whole once.
    pub(crate) fn cover(&self, when: When) -> bool {
        let pace = self.pace();
        let opens = |stretch: &Range<i64>, first: i64| self.share(first, pace).start <= stretch.start;
        let closes = |stretch: &Range<i64>, last: i64| self.share(last, pace).end >= stretch.end;
        if let Some(dates) = when.dates().filter(|_| self.calendar != Calendar::Undated) {
            return self.stretches(dates).iter().any(|(stretch, seconds)| {
                let has_hole = seconds.windows(2).any(|pair| (pair[1] - pair[0]) as f64 > HOLE * pace as f64);
                opens(stretch, seconds[0]) && closes(stretch, seconds[seconds.len() - 1]) && !has_hole
            });
        }
        let (When::Span(from, to), rising) = (when, self.rising()) else { return true };
        let is_reached = |end: Option<Moment>, is_start: bool| match end.map(|end| self.limit(end)) {
            Some(Limit::Seconds(seconds)) if is_start => rising.first().is_some_and(|first| opens(&seconds, *first)),
            Some(Limit::Seconds(seconds)) => rising.last().is_some_and(|last| closes(&seconds, *last)),
            Some(Limit::Lead(lead)) if is_start => self.leads.iter().any(|it| it - pace < lead),
            Some(Limit::Lead(lead)) => self.leads.iter().any(|it| it + pace > lead),
            Some(Limit::Steps(steps)) => steps.end <= self.len(),
            Some(Limit::Nowhere) | None => true,
        };
        is_reached(from, true) && is_reached(to, false)
    }

    fn rising(&self) -> Vec<i64> {
        let mut seconds = self.seconds.clone();
        seconds.sort_unstable();
        seconds
    }

    /// The usual seconds between steps. A single step is given a minute.
    fn pace(&self) -> i64 {
        let mut gaps: Vec<_> = self.rising().windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        gaps.get(gaps.len().saturating_sub(1) / 2).copied().unwrap_or(60)
    }

    /// The time round the step at `second` in which no other is to be expected. Monthly data may be dated on any day.
    fn share(&self, second: i64, pace: i64) -> Range<i64> {
        let calendar = self.calendar.date(second.div_euclid(DAY)).and_then(|(year, month, _)| match pace / DAY {
            28..=31 => self.calendar.months(year, month, 1),
            360..=366 => self.calendar.months(year, 1, 12),
            _ => None,
        });
        calendar.unwrap_or(second - pace + 1..second + pace)
    }

    /// The starts of its forecasts. `None` if the file does not say.
    pub(crate) fn runs(&self) -> Option<Self> {
        let start = |at: usize| Some(self.seconds[at] - self.leads.get(at)?);
        let mut seconds = (0..self.len()).map(start).collect::<Option<Vec<_>>>()?;
        seconds.sort_unstable();
        seconds.dedup();
        Some(Self { calendar: self.calendar, seconds, leads: Vec::new() })
    }

    /// The time that lies `seconds` after a step, as `select` takes it.
    pub(crate) fn label_after(&self, step: usize, seconds: i64) -> Option<String> {
        let later = Self { calendar: self.calendar, seconds: vec![self.seconds[step] + seconds], leads: Vec::new() };
        (self.calendar != Calendar::Undated).then(|| later.label(0))
    }

    /// The same day and hour some months after a step, or that whole month if there is no such step.
    pub(crate) fn months_after(&self, step: usize, count: i64) -> Option<String> {
        let (year, month, _) = self.calendar.date(self.seconds[step].div_euclid(DAY))?;
        let months = year * 12 + month - 1 + count;
        let whole = format!("{:04}-{:02}", months.div_euclid(12), months.rem_euclid(12) + 1);
        let exact = format!("{whole}-{}", self.label(step).rsplit_once('-')?.1);
        Some(if self.select(&exact).is_ok() { exact } else { whole })
    }
}

/// One end of a span, in the terms in which steps are compared with it.
enum Limit {
    Steps(Range<usize>),
    Seconds(Range<i64>),
    Lead(i64),
    Nowhere,
}

impl Limit {
    /// Whether a step comes before the limit, within it or after it.
    fn side(&self, times: &Times, step: usize) -> Option<std::cmp::Ordering> {
        fn side<T: Ord>(value: T, range: &Range<T>) -> std::cmp::Ordering {
            (value >= range.end).cmp(&(value < range.start))
        }
        match self {
            Self::Steps(steps) => (steps.start < steps.end).then(|| side(step, steps)),
            Self::Seconds(seconds) => Some(side(times.seconds[step], seconds)),
            Self::Lead(lead) => Some(times.leads.get(step)?.cmp(lead)),
            Self::Nowhere => None,
        }
    }
}
