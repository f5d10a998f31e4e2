//! Time axes in the calendars of the CF conventions.

use std::ops::Range;

use chrono::{Datelike, NaiveDate};

use crate::text::display::count;

pub(crate) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
pub(crate) const DAY: i64 = 86_400;
const MONTH_DAYS: [i64; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Times {
    pub(crate) calendar: Calendar,
    /// From the start of the calendar's year 1.
    pub(super) seconds: Vec<i64>,
    /// The seconds from the forecast's start to each step. Empty if the file does not say when that was.
    pub(super) leads: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub(crate) enum Calendar {
    #[strum(to_string = "proleptic_gregorian")]
    Gregorian,
    #[strum(to_string = "noleap")]
    NoLeap,
    #[strum(to_string = "360_day")]
    Days360,
    /// The file gives no dates that we can read, so its steps are only counted.
    #[strum(to_string = "none")]
    Undated,
}

impl Calendar {
    pub(super) fn seconds(self, year: i64, month: i64, day: i64, clock: i64) -> Option<i64> {
        let before: i64 = MONTH_DAYS.get(..usize::try_from(month - 1).ok()?)?.iter().sum();
        let days = match self {
            Self::Gregorian => {
                let date = NaiveDate::from_ymd_opt(year.try_into().ok()?, month as u32, day.try_into().ok()?)?;
                i64::from(date.num_days_from_ce()) - 1
            }
            Self::NoLeap => (year - 1) * 365 + before + day - 1,
            Self::Days360 => (year - 1) * 360 + (month - 1) * 30 + day - 1,
            Self::Undated => return None,
        };
        Some(days * DAY + clock)
    }

    /// The seconds of `count` months, from this one on.
    pub(super) fn months(self, year: i64, month: i64, count: i64) -> Option<Range<i64>> {
        let later = month - 1 + count;
        Some(self.seconds(year, month, 1, 0)?..self.seconds(year + later / 12, later % 12 + 1, 1, 0)?)
    }

    /// The year, the month and the day.
    pub(super) fn date(self, days: i64) -> Option<(i64, i64, i64)> {
        match self {
            Self::Gregorian => {
                let date = NaiveDate::from_num_days_from_ce_opt((days + 1).try_into().ok()?)?;
                Some((date.year().into(), date.month().into(), date.day().into()))
            }
            Self::NoLeap => {
                let (mut day, mut month) = (days.rem_euclid(365), 0);
                while day >= MONTH_DAYS[month] {
                    (day, month) = (day - MONTH_DAYS[month], month + 1);
                }
                Some((days.div_euclid(365) + 1, month as i64 + 1, day + 1))
            }
            Self::Days360 => Some((days.div_euclid(360) + 1, days.rem_euclid(360) / 30 + 1, days.rem_euclid(30) + 1)),
            Self::Undated => None,
        }
    }
}

impl Times {
    pub(super) fn undated(count: usize) -> Self {
        Self { calendar: Calendar::Undated, seconds: (0..count as i64).collect(), leads: Vec::new() }
    }

    /// Reads `values` by units such as `hours since 1900-01-01 00:00:00`.
    pub(super) fn decode(units: &str, calendar: &str, values: &[f64]) -> Option<Self> {
        let (unit, origin) = units.trim().split_once(" since ")?;
        let unit = match unit.to_lowercase().trim_end_matches('s') {
            "nanosecond" => 1e-9,
            "microsecond" => 1e-6,
            "millisecond" => 1e-3,
            "second" | "sec" | "" => 1.0,
            "minute" | "min" => 60.0,
            "hour" | "hr" | "h" => 3600.0,
            "day" | "d" => DAY as f64,
            _ => return None,
        };
        let name = calendar.to_lowercase();
        let calendar = match name.as_str() {
            "" | "standard" | "gregorian" | "proleptic_gregorian" => Calendar::Gregorian,
            "noleap" | "365_day" => Calendar::NoLeap,
            "360_day" => Calendar::Days360,
            _ => return None,
        };
        let (date, clock) = origin.trim().split_once([' ', 'T']).unwrap_or((origin.trim(), ""));
        let date: Vec<i64> =
            date.split('-').map(|part| part.parse::<u16>().map(i64::from).ok()).collect::<Option<_>>()?;
        let (year, month, day) = (*date.first()?, *date.get(1).unwrap_or(&1), *date.get(2).unwrap_or(&1));
        let (clock, zone) = clock.split_at(clock.find(['+', '-']).unwrap_or(clock.len()));
        let east = clock_seconds(zone.trim_start_matches(['+', '-'])) * if zone.starts_with('-') { -1 } else { 1 };
        let mut start = calendar.seconds(year, month, day, clock_seconds(clock) - east)?;
        // The standard calendar is the Julian one before 1582, and older reanalyses count from its year 1.
        if calendar == Calendar::Gregorian && name != "proleptic_gregorian" && year < 1582 {
            let year = year - i64::from(month < 3);
            start += (year / 100 - year / 400 - 2) * DAY;
        }
        let second =
            |value: &f64| Some((value * unit).round()).filter(|it| it.abs() < 1e12).map(|it| start + it as i64);
        Some(Self { calendar, seconds: values.iter().map(second).collect::<Option<_>>()?, leads: Vec::new() })
    }

    pub(crate) fn len(&self) -> usize {
        self.seconds.len()
    }

    /// `2024-01-31T06:00`, with seconds if there are any. An undated step has its number.
    pub(crate) fn label(&self, index: usize) -> String {
        let second = self.seconds[index];
        let Some((year, month, day)) = self.calendar.date(second.div_euclid(DAY)) else {
            return (index + 1).to_string();
        };
        let clock = second.rem_euclid(DAY);
        let seconds = if clock % 60 == 0 { String::new() } else { format!(":{:02}", clock % 60) };
        format!("{year:04}-{month:02}-{day:02}T{:02}:{:02}{seconds}", clock / 3600, clock / 60 % 60)
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = String> {
        (0..self.len()).map(|index| self.label(index))
    }

    /// The seconds between steps, if they are evenly spaced.
    pub(crate) fn period(&self) -> Option<i64> {
        let mut gaps = self.seconds.windows(2).map(|pair| pair[1] - pair[0]);
        gaps.next().filter(|first| self.calendar != Calendar::Undated && *first > 0 && gaps.all(|gap| gap == *first))
    }

    /// One time, or the first and the last.
    pub(crate) fn span(&self) -> String {
        match self.len() {
            0 => "no times".to_owned(),
            1 => self.label(0),
            count => format!("{} to {}", self.label(0), self.label(count - 1)),
        }
    }
}

/// In the largest unit that divides it.
pub(crate) fn duration(seconds: i64) -> String {
    let units = [(DAY, "day"), (3600, "hour"), (60, "minute")];
    let (size, name) = units.into_iter().find(|(size, _)| seconds % size == 0 && seconds > 0).unwrap_or((1, "second"));
    count((seconds / size).unsigned_abs() as usize, name)
}

fn clock_seconds(clock: &str) -> i64 {
    let parts = clock.trim_matches(|it: char| !it.is_ascii_digit()).split(':');
    parts.zip([3600.0, 60.0, 1.0]).map(|(part, unit)| part.parse::<f64>().unwrap_or(0.0).min(99.0) * unit).sum::<f64>()
        as i64
}
