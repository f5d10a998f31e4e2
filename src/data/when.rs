//! The times that a selection asks for, before they are looked up in a file.

use std::fmt;
use std::ops::Range;

use super::number;
use super::time::{Calendar, DAY, MONTHS};

/// A year, a month, a day, an hour, a minute and a second.
const FIELDS: usize = 6;
const YEAR: usize = 0;
const MONTH: usize = 1;
const DATE: usize = 2;
const HOUR: usize = 3;
const LIMITS: [Range<i64>; FIELDS] = [0..1_000_000, 1..13, 1..32, 0..24, 0..60, 0..60];

/// What `--time` says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    At(Moment),
    /// Both ends count. One that is absent is the data's own.
    Span(Option<Moment>, Option<Moment>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    First,
    Last,
    /// Counted from 1.
    Step(usize),
    /// The hours since the forecast's start.
    Lead(f64),
    Date(Stamp),
}

/// Some neighbouring fields of a date, as in `2024-01`, `jul-04` or `06:00`. One with no year recurs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stamp([Option<i64>; FIELDS]);

/// How long a stamp lasts, or how often it recurs.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Cycle {
    Year,
    Month,
    Day,
}

impl When {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let end = |text: &str| if text.trim().is_empty() { Some(None) } else { Moment::parse(text).map(Some) };
        match text.split_once("..") {
            Some((from, to)) => Some(Self::Span(end(from)?, end(to)?)),
            None => Moment::parse(text).map(Self::At),
        }
    }

    /// Its ends, if both are dates. A single date is both.
    pub(super) fn dates(self) -> Option<(Stamp, Stamp)> {
        match self {
            Self::At(Moment::Date(only)) => Some((only, only)),
            Self::Span(Some(Moment::Date(from)), Some(Moment::Date(to))) => Some((from, to)),
            _ => None,
        }
    }

    /// How often it comes round, if it does.
    pub(crate) fn recurrence(self) -> Option<Cycle> {
        let (from, to) = self.dates()?;
        match from.start().min(to.start()) {
            YEAR => None,
            MONTH => Some(Cycle::Year),
            _ => Some(Cycle::Day),
        }
    }

    /// Which it is, if it is one whole year, month or day.
    pub(crate) fn length(self) -> Option<Cycle> {
        let Self::At(Moment::Date(date)) = self else { return None };
        [Cycle::Year, Cycle::Month, Cycle::Day].get(date.end() - 1).copied()
    }

    /// What it may mean when it is said after `last`, the fullest reading first. After July 2021, "August" is that of 2021.
    pub(crate) fn readings_after(self, last: Self) -> Vec<Self> {
        let Some(((from, to), (last_from, last_to))) = self.dates().zip(last.dates()) else { return Vec::new() };
        let (leading, all) = (0..from.start().min(to.start()), 0..FIELDS);
        let at = |date: Option<Stamp>| Some(Self::At(Moment::Date(date?)));
        let span = |from: Option<Stamp>, to: Option<Stamp>| {
            Some(Self::Span(Some(Moment::Date(from?)), Some(Moment::Date(to?))))
        };
        let fullest = match (from == to, last_from == last_to) {
            (true, true) => at(from.filled(last_from, all)),
            // "2022" after June to August moves both ends, and "August" takes the place of both.
            (true, false) => span(from.filled(last_from, all.clone()), from.filled(last_to, all))
                .filter(|_| last_from.0[..from.end()] == last_to.0[..from.end()] && last_from.0 < last_to.0),
            (false, _) => None,
        };
        let is_shared = last_from.0[leading.clone()] == last_to.0[leading.clone()];
        let start = from.filled(last_from, leading).filter(|_| is_shared);
        let placed = if from == to { at(start) } else { span(start, Some(to)) };
        fullest.into_iter().chain(placed).collect()
    }

    /// Whether it leaves open the year, month or hour that `last` began with.
    pub(crate) fn forgets(self, last: Self) -> bool {
        let says = |(from, to): (Stamp, Stamp), field: usize| from.0[field].or(to.0[field]).is_some();
        let Some((own, lasts)) = self.dates().zip(last.dates()) else { return false };
        (0..FIELDS).find(|&field| says(lasts, field)).is_some_and(|field| !says(own, field))
    }
}

impl Moment {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        match (text.as_str(), text.strip_prefix('+')) {
            ("first", _) => Some(Self::First),
            ("last", _) => Some(Self::Last),
            (_, Some(hours)) => hours.trim_end_matches('h').parse().ok().map(Self::Lead),
            // Four digits are a year.
            _ => text.parse().ok().filter(|_| text.len() != 4).map(Self::Step).or(Stamp::parse(&text).map(Self::Date)),
        }
    }
}

impl Stamp {
    fn parse(text: &str) -> Option<Self> {
        let numbers = |text: &str, separator| {
            text.split(separator)
                .filter(|part| !part.is_empty())
                .map(|part| part.parse().ok())
                .collect::<Option<Vec<i64>>>()
        };
        let (name, rest) = text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
        let rest = rest.trim_end_matches('z');
        let (date, clock) =
            rest.split_once(['t', ' ']).unwrap_or(if rest.contains(':') { ("", rest) } else { (rest, "") });
        let (mut values, clock) = (numbers(date, '-')?, numbers(clock, ':')?);
        let start = if !name.is_empty() {
            values.insert(0, MONTHS.iter().position(|month| name.len() >= 3 && month.starts_with(name))? as i64 + 1);
            MONTH
        } else if date.is_empty() {
            HOUR
        } else {
            date.split('-').next().filter(|year| year.len() >= 4).map(|_| YEAR)?
        };
        if !clock.is_empty() && start + values.len() != HOUR {
            return None;
        }
        values.extend(clock);
        let mut fields = [None; FIELDS];
        for (field, value) in (start..).zip(&values) {
            fields[field] = Some(*LIMITS.get(field)?.contains(value).then_some(value)?);
        }
        (!values.is_empty()).then_some(Self(fields))
    }

    /// The number that it is, for data whose steps have no dates.
    pub(super) fn as_step(self) -> Option<usize> {
        self.0[YEAR].filter(|_| self.end() == MONTH)?.try_into().ok()
    }

    /// The first field that it states.
    fn start(self) -> usize {
        self.0.iter().position(Option::is_some).unwrap_or(YEAR)
    }

    fn end(self) -> usize {
        self.0.iter().rposition(Option::is_some).unwrap_or(YEAR) + 1
    }

    pub(crate) fn recurs(self) -> bool {
        self.start() != YEAR
    }

    /// With those of `fields` that it lacks taken from `other`, unless that leaves a hole.
    fn filled(mut self, other: Self, fields: Range<usize>) -> Option<Self> {
        fields.for_each(|field| self.0[field] = self.0[field].or(other.0[field]));
        self.0[self.start()..self.end()].iter().all(Option::is_some).then_some(self)
    }

    /// Its seconds. One that recurs is taken in the year or day of the second `near`, or `shift` of those later.
    pub(super) fn seconds(self, calendar: Calendar, near: i64, shift: i64) -> Option<Range<i64>> {
        let [year, month, day, hour, minute, second] = self.0;
        let clock = hour.unwrap_or(0) * 3600 + minute.unwrap_or(0) * 60 + second.unwrap_or(0);
        let length = [DAY, 3600, 60, 1].get(self.end().saturating_sub(HOUR)).copied()?;
        if self.start() == HOUR {
            let start = (near.div_euclid(DAY) + shift) * DAY + clock;
            return Some(start..start + length);
        }
        let year = year.or_else(|| Some(calendar.date(near.div_euclid(DAY))?.0 + shift))?;
        let months = calendar.months(year, month.unwrap_or(1), if month.is_some() { 1 } else { 12 })?;
        let Some(day) = day else { return Some(months) };
        // A day that the month lacks, as the end of "feb-01..feb-29" may be, lasts no time.
        let start = months.start + (day - 1) * DAY + clock;
        Some(start.min(months.end)..(start + length).min(months.end))
    }

    /// The stretch from here to `to` that holds `second`. The end that says less lies as near to the other as it can.
    pub(super) fn stretch(self, to: Self, calendar: Calendar, second: i64) -> Option<Range<i64>> {
        let shifted = |shift: i64| {
            if self.start() <= to.start() {
                let start = self.seconds(calendar, second, shift)?.start;
                let mut ends = (0..=i64::from(self != to)).filter_map(|later| to.seconds(calendar, start, later));
                Some(start..ends.find(|it| it.end > start)?.end)
            } else {
                let end = to.seconds(calendar, second, -shift)?.end;
                let start =
                    (0..=1).filter_map(|back| self.seconds(calendar, end - 1, -back)).find(|it| it.start < end)?;
                Some(start.start..end)
            }
        };
        [0, -1].into_iter().filter_map(shifted).find(|stretch| stretch.contains(&second))
    }
}

impl fmt::Display for When {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: &Option<Moment>| end.map(|it| it.to_string()).unwrap_or_default();
        match self {
            Self::At(moment) => moment.fmt(formatter),
            Self::Span(from, to) => write!(formatter, "{}..{}", end(from), end(to)),
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::First => formatter.write_str("first"),
            Self::Last => formatter.write_str("last"),
            Self::Step(step) => step.fmt(formatter),
            Self::Lead(hours) => write!(formatter, "+{}h", number(*hours)),
            Self::Date(date) => date.fmt(formatter),
        }
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (field, value) in self.0.iter().enumerate().filter_map(|(field, value)| Some((field, (*value)?))) {
            match (field, field == self.start()) {
                (YEAR, _) => write!(formatter, "{value:04}"),
                (MONTH, true) => formatter.write_str(&MONTHS[value as usize - 1][..3]),
                (_, true) => write!(formatter, "{value:02}"),
                (MONTH | DATE, false) => write!(formatter, "-{value:02}"),
                (HOUR, false) => write!(formatter, "T{value:02}"),
                (_, false) => write!(formatter, ":{value:02}"),
            }?;
        }
        Ok(())
    }
}
