//! Reading which part of the data a request wants: a place or a box, a time, a level, and units.

use std::ops::Range;

use super::words::{self, Words};
use crate::data::cut::Region;
use crate::data::period::Period;
use crate::data::time::MONTHS;
use crate::data::{self, Bounds, Variable, number, places, units};

const JOINERS: [&str; 5] = ["to", "and", "through", "until", "-"];

/// The longest name wins, so that "New Mexico" is not Mexico.
pub(super) fn place(words: &mut Words) -> Option<Region> {
    let starts: Vec<_> = (0..words.len()).filter(|&at| !words.at(at).is_empty()).collect();
    let spans = (1..=places::LONGEST).rev().flat_map(|length| starts.iter().map(move |&at| at..at + length));
    let mut free = spans.filter(|span| words.is_free(span.clone()));
    let (span, place) = free.find_map(|span| Some((span.clone(), places::find(&words.text(span))?)))?;
    words.claim(span, &format!("--region {}", place.name));
    Some(Region::Place(place))
}

/// "35N to 42N, 110W to 100W", "lat 35 to 42 and lon -110 to -100", or four numbers in the order of `--extent`.
pub(super) fn bounds(words: &mut Words) -> Option<data::Result<Region>> {
    let (mut latitudes, mut longitudes, mut spans) = (Vec::new(), Vec::new(), Vec::new());
    let mut at = 0;
    while at < words.len() {
        let labelled =
            |meaning| pair(words, words.past(words.phrase_at(at, meaning)?, &["from", "between", "of", "="]), true);
        let (end, values, is_latitude) = match (labelled("latitude"), labelled("longitude"), compass(words, at)) {
            (Some((end, values)), ..) => (end, values, true),
            (_, Some((end, values)), _) => (end, values, false),
            (.., Some(found)) => found,
            _ => {
                at += 1;
                continue;
            }
        };
        if is_latitude {
            latitudes.extend(values)
        } else {
            longitudes.extend(values)
        }
        spans.push(at..end);
        at = end;
    }
    let ends = |values: &[f64], whole| match *values {
        [] => Some(whole),
        [only] => Some((only, only)),
        [one, other] => Some((one, other)),
        _ => None,
    };
    let (west, east, south, north) = if latitudes.len() + longitudes.len() >= 2 {
        let ((west, east), (one, other)) = (ends(&longitudes, (-180.0, 180.0))?, ends(&latitudes, (-90.0, 90.0))?);
        // "100W to 110W" is not the long way round, but "170E to 170W" does cross the date line.
        let is_backwards = east < west && west - east < 180.0 && west.signum() == east.signum();
        let (west, east) = if is_backwards { (east, west) } else { (west, east) };
        (west, east, one.min(other), one.max(other))
    } else {
        let at = (0..words.len())
            .find(|&at| (at..at + 4).all(|at| words.number(at).is_some()) && words.number(at + 4).is_none())?;
        let is_announced = (at.saturating_sub(3)..at).any(|at| words.phrase_at(at, "box").is_some())
            || ["to", "over"].contains(&words.before(at));
        spans = is_announced.then(|| std::iter::once(at..at + 4).collect())?;
        (words.number(at)?, words.number(at + 1)?, words.number(at + 2)?, words.number(at + 3)?)
    };
    spans.into_iter().for_each(|span| words.claim(span, "--bbox"));
    words.take("box");
    Some(Bounds::new(west, east, south, north).map(Region::Box))
}

/// The end and the values of "260 to 320", "260 320", "260-320" or "260..320", or of one number if that will do.
pub(super) fn pair(words: &Words, at: usize, takes_one: bool) -> Option<(usize, Vec<f64>)> {
    let word = words.at(at);
    let joined =
        word.split_once("..").or_else(|| word.get(1..)?.find('-').map(|dash| (&word[..=dash], &word[dash + 2..])));
    if let Some((Ok(low), Ok(high))) = joined.map(|(low, high)| (low.parse(), high.parse())) {
        return Some((at + 1, vec![low, high]));
    }
    let (first, next) = (words.number(at)?, words.past(at + 1, &JOINERS));
    match words.number(next) {
        Some(second) => Some((next + 1, vec![first, second])),
        None => takes_one.then(|| (at + 1, vec![first])),
    }
}

/// "40N", "40 °N" or "35-42N": its end, its values, and whether they are latitudes.
fn compass(words: &Words, at: usize) -> Option<(usize, Vec<f64>, bool)> {
    let word = words.at(at);
    let (digits, attached) =
        word.split_at(word.find(|it: char| !it.is_ascii_digit() && !".-".contains(it)).unwrap_or(word.len()));
    let attached = attached.trim_start_matches('°');
    let (end, side) =
        if attached.is_empty() { (at + 2, words.at(at + 1).trim_start_matches('°')) } else { (at + 1, attached) };
    let side = ["north", "south", "east", "west"].into_iter().find(|name| *name == side || name[..1] == *side)?;
    let sign = if matches!(side, "south" | "west") { -1.0 } else { 1.0 };
    let values = digits.split('-').map(|part| part.parse().ok().map(|it: f64| it * sign)).collect::<Option<_>>()?;
    Some((end, values, matches!(side, "north" | "south")))
}

/// "500 hPa", "850mb", "10 m" or "level 3", as `--level` takes it.
pub(super) fn level(words: &mut Words) -> Option<String> {
    let found = (0..words.len()).find_map(|at| {
        let word = words.at(at);
        let (digits, attached) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
        let value = number(digits.parse().ok().filter(|it: &f64| it.is_finite())?);
        let (end, unit) = if attached.is_empty() { (at + 2, words.at(at + 1)) } else { (at + 1, attached) };
        match units::word(unit) {
            Some(unit @ ("hPa" | "Pa" | "m")) => Some((at..end, format!("{value}{unit}"))),
            _ => (attached.is_empty() && words::is(words.before(at), "level")).then(|| (at - 1..at + 1, value)),
        }
    });
    let (span, level) = found?;
    words.claim(span, &format!("--level {level}"));
    Some(level)
}

/// "in Celsius" or "to mm/day". A name that can be nothing else needs no word before it.
pub(super) fn units(words: &mut Words) -> Option<String> {
    let spans = (1..=3).rev().flat_map(|length| (0..words.len()).map(move |at| at..at + length));
    let is_announced = |span: &Range<usize>| {
        let is_plain = ["celsius", "fahrenheit", "kelvin", "knots", "mph", "degc", "degf", "°c", "°f"]
            .contains(&words.at(span.end - 1));
        is_plain || ["in", "to", "into", "as", "use", "units", "degrees"].contains(&words.before(span.start))
    };
    let mut announced = spans.filter(|span| words.is_free(span.clone()) && is_announced(span));
    let (span, unit) = announced.find_map(|span| Some((span.clone(), units::word(&words.text(span))?)))?;
    words.claim(span, &format!("--units {unit}"));
    Some(unit.to_owned())
}

/// A time or a span of times, as `--time` takes it.
pub(super) fn time(words: &mut Words) -> Option<String> {
    let (start, (mut end, mut time)) = (0..words.len()).find_map(|at| Some((at, moment(words, at)?)))?;
    let is_range = JOINERS.contains(&words.at(end)) && (words.at(end) != "and" || words.before(start) == "between");
    // In "forecast hours 6 to 18" the second is a bare number.
    let later_hour = words.at(end + 1).parse::<u16>().ok().filter(|_| time.starts_with('+'));
    let later = moment(words, end + 1).or(later_hour.map(|hour| (end + 2, format!("+{hour}h"))));
    if let Some((later_end, later)) = later.filter(|_| is_range) {
        // In "January to March 2020" the year is that of both.
        let month = MONTHS.iter().position(|month| time.len() == 3 && month.starts_with(&time));
        if let Some(month) = month.filter(|_| words::starts_with_year(&later)) {
            time = format!("{}-{:02}", &later[..4], month + 1);
        }
        (end, time) = (later_end, format!("{time}..{later}"));
    } else if ["since", "until", "till", "through"].contains(&words.before(start)) {
        time = if words.before(start) == "since" { format!("{time}..") } else { format!("..{time}") };
        words.pass(start - 1..start);
    } else if ["after", "before"].contains(&words.before(start)) {
        return None;
    }
    words.claim(start..end, &format!("--time {time}"));
    Some(time)
}

/// 1 for "the next time step", and -1 for the previous one.
pub(super) fn time_shift(words: &mut Words) -> isize {
    let found = [("next", 1), ("previous", -1)].into_iter().find_map(|(meaning, shift)| {
        let cue = words.find(meaning).filter(|cue| !["hour", "day", "month"].contains(&words.at(cue.end)))?;
        Some((cue.start..words.phrase_at(cue.end, "step")?, shift))
    });
    let Some((span, shift)) = found else { return 0 };
    words.claim(span, "--time");
    shift
}

/// "forecast hour 6", "f006", "+6h" or "the 6 hour forecast".
fn lead(words: &Words, at: usize) -> Option<(usize, u16)> {
    let word = words.at(at);
    let short = word.strip_prefix('+').map(|it| it.trim_end_matches('h')).filter(|_| word.ends_with('h'));
    if let Some(Ok(hour)) = short.or(word.strip_prefix('f').filter(|it| it.len() > 1)).map(str::parse) {
        return Some((at + 1, hour));
    } else if let Some(next) = words.phrase_at(at, "lead") {
        return hours(words, next).or_else(|| Some((next + 1, words.at(next).parse().ok()?)));
    }
    hours(words, at).filter(|(end, _)| words.at(*end) == "forecast").map(|(end, hour)| (end + 1, hour))
}

/// "6 hours" or "6h".
fn hours(words: &Words, at: usize) -> Option<(usize, u16)> {
    let word = words.at(at);
    let (digits, attached) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    let end = if attached.is_empty() { words.phrase_at(at + 1, "hours")? } else { at + 1 };
    Some((end, digits.parse().ok().filter(|_| attached.is_empty() || words::is(attached, "hours"))?))
}

/// What an accumulation is to cover.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cover {
    Hours(u16),
    RunningTotal,
}

impl Cover {
    pub(super) fn fits(self, variable: &Variable) -> bool {
        let fits = |period: &Period| match self {
            Self::Hours(hours) => period.seconds == i64::from(hours) * 3600,
            Self::RunningTotal => period.is_from_start,
        };
        !variable.periods.is_empty() && variable.periods.iter().all(fits)
    }
}

/// "6-hour", "hourly" or "storm total", with those words.
pub(super) fn cover(words: &mut Words) -> Option<(Cover, String)> {
    let counted = (0..words.len()).find_map(|at| hours(words, at).map(|(end, hours)| (at..end, Cover::Hours(hours))));
    let hourly = (0..words.len()).find(|&at| words.at(at) == "hourly").map(|at| (at..at + 1, Cover::Hours(1)));
    let (span, cover) = counted.or(hourly).or(words.find("running total").map(|span| (span, Cover::RunningTotal)))?;
    let said = words.text(span.clone());
    words.claim(span, "the period");
    Some((cover, said))
}

fn moment(words: &Words, at: usize) -> Option<(usize, String)> {
    if let Some((end, hour)) = lead(words, at) {
        return Some((end, format!("+{hour}h")));
    }
    for edge in ["first", "last"] {
        if let Some(next) = words.phrase_at(at, edge) {
            let end = words.phrase_at(next, "step").filter(|_| !["day", "month"].contains(&words.at(next)));
            let end = end.or((words.at(at) == "latest" || words.at(next) == "one").then_some(next))?;
            return Some((end, edge.to_owned()));
        }
    }
    if let Some(next) = words.phrase_at(at, "step").filter(|_| ["time", "step", "timestep"].contains(&words.at(at)))
        && let Ok(step @ 1..1000) = words.at(next).parse::<usize>()
    {
        return Some((next + 1, step.to_string()));
    }
    if let Some((end, hour)) = clock(words, at) {
        let day = date(words, words.past(end, &["on", "of"]));
        return Some(day.map_or((end, hour.clone()), |(end, day)| (end, format!("{day}T{hour}"))));
    }
    let (end, day) = date(words, at)?;
    Some(
        clock(words, words.past(end, &["at"])).map_or((end, day.clone()), |(end, hour)| (end, format!("{day}T{hour}"))),
    )
}

/// "12Z", "06 UTC" or "6:30".
fn clock(words: &Words, at: usize) -> Option<(usize, String)> {
    let (word, has_zone) = (words.at(at), ["utc", "z", "gmt"].contains(&words.at(at + 1)));
    let bare = word.trim_end_matches("utc").trim_end_matches('z');
    let (hour, minute) = bare.split_once(':').or((has_zone || bare != word).then_some((bare, "00")))?;
    let (hour, minute) =
        (hour.parse::<u8>().ok().filter(|it| *it < 24)?, minute.parse::<u8>().ok().filter(|it| *it < 60)?);
    Some((at + 1 + usize::from(has_zone), format!("{hour:02}:{minute:02}")))
}

/// "2024-01-31", "31 January 2024", "Jan 31", "July" or "in 2024".
fn date(words: &Words, at: usize) -> Option<(usize, String)> {
    let year = |at| words.at(at).parse::<u16>().ok().filter(|year| (1800..2400).contains(year));
    let day = |at| {
        words
            .at(at)
            .trim_end_matches(['s', 't', 'n', 'd', 'r', 'h'])
            .parse::<u8>()
            .ok()
            .filter(|day| (1..32).contains(day))
    };
    let month = |at| {
        MONTHS
            .iter()
            .position(|month| words.at(at).len() >= 3 && (*month == words.at(at) || month[..3] == *words.at(at)))
    };
    let word = words.at(at);
    if let Some((from, to)) = word.split_once('-').filter(|(_, to)| words::starts_with_year(word) && to.len() == 4) {
        return Some((at + 1, format!("{from}..{to}")));
    } else if words::starts_with_year(word) && word.chars().all(|it| it.is_ascii_digit() || "-:tz.".contains(it)) {
        return Some((at + 1, word.trim_end_matches('z').to_uppercase()));
    }
    let is_announced =
        ["in", "for", "of", "during", "from", "to", "since", "between", "and", "over", "through", "until", "do"]
            .contains(&words.before(at));
    let (end, month, day) = match (day(at), month(at), month(at + 1)) {
        (Some(day), _, Some(month)) => (at + 2, month, Some(day)),
        (_, Some(month), _) if day(at + 1).is_some() => (at + 2, month, day(at + 1)),
        // "May I see it" has no month.
        (_, Some(month), _) if word != "may" || is_announced || year(at + 1).is_some() => (at + 1, month, None),
        _ => return year(at).filter(|_| is_announced).map(|year| (at + 1, year.to_string())),
    };
    let day = day.map_or_else(String::new, |day| format!("-{day:02}"));
    Some(match year(end) {
        Some(year) => (end + 1, format!("{year}-{:02}{day}", month + 1)),
        None => (end, format!("{}{day}", &MONTHS[month][..3])),
    })
}
