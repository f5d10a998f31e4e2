//! Reading all that a request says of time: which times, of which run, and over what period.

use std::ops::Range;

use super::JOINERS;
use super::moment::{self, clock, hours, moment};
use crate::data::Variable;
use crate::data::period::Period;
use crate::data::time::DAY;
use crate::data::when::{Cycle, When};
use crate::planner::science::words::{self, Words};

#[derive(Clone, Default)]
pub(in crate::planner::science) struct Timing {
    /// As `--time` takes it.
    pub(in crate::planner::science) when: Option<String>,
    pub(in crate::planner::science) shift: Option<Shift>,
    pub(in crate::planner::science) run: Option<Run>,
    /// The name of a season, which is taken for that of the northern hemisphere.
    pub(in crate::planner::science) season: Option<String>,
    /// Why `when` may not be what is meant.
    pub(in crate::planner::science) guess: Option<String>,
}

/// How far on from the last figure's time.
#[derive(Clone, Copy)]
pub(in crate::planner::science) enum Shift {
    Steps(i64),
    Seconds(i64),
    Months(i64),
}

/// The forecast that is wanted, by when it starts.
#[derive(Clone)]
pub(in crate::planner::science) struct Run {
    pub(in crate::planner::science) start: When,
    pub(in crate::planner::science) said: String,
}

impl Timing {
    pub(in crate::planner::science) fn read(words: &mut Words) -> Self {
        let mut timing = Self { run: run(words), shift: shift(words), ..Self::default() };
        if let Some((span, when)) = timing.season(words).or_else(|| span(words)).or_else(|| years_beyond(words)) {
            timing.guess = timing.guess.take().or_else(|| guess(words, &span));
            words.claim(span, &format!("--time {when}"));
            timing.when = Some(when);
        }
        timing
    }

    /// "summer", "DJF" or "spring 2021".
    fn season(&mut self, words: &Words) -> Option<(Range<usize>, String)> {
        let (span, months) =
            words::meanings("season ").find_map(|it| Some((words.find(it)?, it.strip_prefix("season ")?)))?;
        let name = words.text(span.clone());
        // Rain and snow fall.
        if name == "fall" && ["rain", "snow"].contains(&words.before(span.start)) {
            return None;
        }
        self.season = words::is(&name, "hemispheric").then(|| name.clone());
        let year_at = words.past(span.end, &["of", "in"]);
        let Some(year) = moment::year(words.at(year_at)) else { return Some((span, months.to_owned())) };
        if months.starts_with("dec") {
            self.guess = Some(format!("{name} {year} is taken for the one that ends in {year}"));
        }
        let (from, to) = months.split_once("..")?;
        let last = When::parse(to)?.readings_after(When::parse(&year.to_string())?).pop()?;
        Some((span.start..year_at + 1, format!("{from}..{last}")))
    }

    /// The meaning of the words that call the mean of `when` by its length, as "annual" does for a year.
    pub(in crate::planner::science) fn name_of_mean(&self, words: &Words) -> Option<&'static str> {
        match When::parse(self.when.as_deref()?)?.length() {
            Some(Cycle::Year) => Some("mean of a year"),
            Some(Cycle::Month) => Some("mean of a month"),
            Some(Cycle::Day) => Some("mean of a day"),
            None => {
                let is_season = |word: &words::Word| words::meanings("season ").any(|it| words::is(&word.lower, it));
                words.all.iter().any(is_season).then_some("mean of a season")
            }
        }
    }
}

/// A time or a span of times.
fn span(words: &Words) -> Option<(Range<usize>, String)> {
    let (start, (end, time)) = (0..words.len()).find_map(|at| Some((at, moment(words, at)?)))?;
    let joins = |joiner: usize, first: usize| {
        JOINERS.contains(&words.at(joiner)) && (words.at(joiner) != "and" || words.before(first) == "between")
    };
    // In "6 to 12 UTC" and "1 to 3 July" the first is a bare number.
    if let Some(first) = start.checked_sub(2).filter(|&first| joins(first + 1, first) && words.number(first).is_some())
    {
        return Some((first..end, format!("{}..{time}", alike(words.at(first), &time, words.at(start))?)));
    }
    // In "forecast hours 6 to 18" and "July 1 to 3" the second is.
    let bare = || Some((end + 2, alike(words.at(end + 1), &time, words.before(end))?));
    let opener = (start..end).rfind(|&at| words.at(at) == "between").map_or(start, |at| at + 1);
    match moment(words, end + 1).or_else(bare).filter(|_| joins(end, opener)) {
        Some((later_end, later)) => Some((start..later_end, format!("{time}..{later}"))),
        None => match words.before(start) {
            "since" => Some((start - 1..end, format!("{time}.."))),
            "until" | "till" | "through" => Some((start - 1..end, format!("..{time}"))),
            "to" if start > 1 && words.before(start - 1) == "up" => Some((start - 1..end, format!("..{time}"))),
            "after" | "before" => None,
            _ => Some((start..end, time)),
        },
    }
}

/// "before 2022" or "after 2020", neither of which takes that year in.
fn years_beyond(words: &Words) -> Option<(Range<usize>, String)> {
    (0..words.len()).find_map(|at| match (words.at(at), moment::year(words.at(at + 1))?) {
        ("before", year) => Some((at..at + 2, format!("..{}", year - 1))),
        ("after", year) => Some((at..at + 2, format!("{}..", year + 1))),
        _ => None,
    })
}

/// `time` with `number` in the place of the hour, the day or the step that its word `beside` gives.
fn alike(number: &str, time: &str, beside: &str) -> Option<String> {
    if time.starts_with('+') {
        return Some(format!("+{}h", number.parse::<u16>().ok()?));
    } else if time.len() < 4 && time == beside {
        return number.parse::<u16>().ok().map(|step| step.to_string());
    } else if When::parse(time)?.length() == Some(Cycle::Day) && moment::day(beside).is_some() {
        return Some(format!("{}-{:02}", time.rsplit_once('-')?.0, moment::day(number)?));
    }
    // "6 to 11 pm" does not say in which half of the day it starts.
    let hour: u8 = number.parse().ok().filter(|hour| *hour < 24)?;
    let own: u8 = beside.trim_end_matches(['z', 'u', 't', 'c']).parse().ok()?;
    (time == format!("{own:02}:00")).then(|| format!("{hour:02}:00"))
}

/// What makes the time at `span` a guess.
fn guess(words: &Words, span: &Range<usize>) -> Option<String> {
    let (said, mut texts) = (words.text(span.clone()), span.clone().map(|at| words.at(at)));
    let is_local = texts
        .clone()
        .any(|it| ["noon", "midday", "midnight"].contains(&it) || it.ends_with("am") || it.ends_with("pm"));
    let next = words.all.get(span.end).map(|word| word.text.as_str());
    let describes_source =
        next.is_some_and(|next| ["forecast", "model"].contains(&next) || words.said("the data") == Some(next));
    if is_local && !texts.any(|it| words::is(it, "zone")) {
        Some(format!("{said} is taken in UTC, as the file's times are"))
    } else if describes_source && words.before(span.start) == "the" && clock(words, span.start).is_some() {
        Some(format!("{said} is taken for the time that is shown; say \"{said} run\" for the forecast's start"))
    } else {
        None
    }
}

/// "the 00Z run", "the 12Z HRRR cycle" or "initialized at 06Z".
fn run(words: &mut Words) -> Option<Run> {
    let dated = |at| moment(words, at).filter(|(_, time)| !time.starts_with('+'));
    let (span, start) = (0..words.len()).find_map(|at| {
        if let Some(cue_end) = words.phrase_at(at, "run") {
            let (end, start) = dated(words.past(cue_end, &["at", "of", "on", "from"]))?;
            return Some((at..end, start));
        }
        let (end, start) = dated(at)?;
        let is_source = words.all.get(end).is_some_and(|word| words.said("the data") == Some(&word.text));
        Some((at..words.phrase_at(end + usize::from(is_source), "run")?, start))
    })?;
    let run = Run { start: When::parse(&start)?, said: words.text(span.clone()) };
    words.claim(span, "the run");
    Some(run)
}

/// "the next time step", "the previous day" or "6 hours later".
fn shift(words: &mut Words) -> Option<Shift> {
    let of = |count: i64, unit: &str| match unit.trim_end_matches('s') {
        "day" => Some(Shift::Seconds(count * DAY)),
        "month" => Some(Shift::Months(count)),
        "year" => Some(Shift::Months(count * 12)),
        _ => words::is(unit, "hours").then_some(Shift::Seconds(count * 3600)),
    };
    let neighbour = [("next", 1), ("previous", -1)].into_iter().find_map(|(meaning, sign)| {
        let cue = words.find(meaning)?;
        let dated = of(sign, words.at(cue.end)).map(|shift| (cue.start..cue.end + 1, shift));
        dated.or_else(|| Some((cue.start..words.phrase_at(cue.end, "step")?, Shift::Steps(sign))))
    });
    let counted = |at: usize| {
        let (end, count, unit) = match (hours(words, at), words.at(at)) {
            (Some((end, count)), _) => (end, count, "hours"),
            (None, "a" | "an" | "one") => (at + 2, 1, words.at(at + 1)),
            (None, digits) => (at + 2, digits.parse().ok()?, words.at(at + 1)),
        };
        let (_, sign) = [("later", 1), ("earlier", -1)].into_iter().find(|(word, _)| words.at(end) == *word)?;
        Some((at..end + 1, of(sign * i64::from(count), unit)?))
    };
    let (span, shift) = neighbour.or_else(|| (0..words.len()).find_map(counted))?;
    words.claim(span, "--time");
    Some(shift)
}

/// What an accumulation is to cover.
#[derive(Clone, Copy, Debug)]
pub(in crate::planner::science) enum Cover {
    Hours(u16),
    RunningTotal,
}

impl Cover {
    pub(in crate::planner::science) fn fits(self, variable: &Variable) -> bool {
        let fits = |period: &Period| match self {
            Self::Hours(hours) => period.seconds == i64::from(hours) * 3600,
            Self::RunningTotal => period.is_from_start,
        };
        !variable.periods.is_empty() && variable.periods.iter().all(fits)
    }
}

/// "6-hour", "hourly" or "storm total", with those words.
pub(in crate::planner::science) fn cover(words: &mut Words) -> Option<(Cover, String)> {
    let counted = (0..words.len()).find_map(|at| hours(words, at).map(|(end, hours)| (at..end, Cover::Hours(hours))));
    let hourly = (0..words.len()).find(|&at| words.at(at) == "hourly").map(|at| (at..at + 1, Cover::Hours(1)));
    let (span, cover) = counted.or(hourly).or(words.find("running total").map(|span| (span, Cover::RunningTotal)))?;
    let said = words.text(span.clone());
    words.claim(span, "the period");
    Some((cover, said))
}
