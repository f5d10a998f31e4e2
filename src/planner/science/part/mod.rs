//! Reading which part of the data a request wants: a place or a box, a time, a level, and units.

mod moment;
mod timing;

use std::ops::Range;

pub(super) use self::moment::starts_time;
pub(super) use self::timing::{Cover, Run, Shift, Timing, cover};
use super::words::{self, Words};
use crate::data::cut::Region;
use crate::data::{self, Bounds, number, places, units};

const JOINERS: [&str; 5] = ["to", "and", "through", "until", "-"];

/// The longest name wins, so that "New Mexico" is not Mexico.
pub(super) fn place(words: &mut Words) -> Option<Region> {
    let starts: Vec<_> = (0..words.len()).filter(|&at| !words.at(at).is_empty()).collect();
    let spans = (1..=places::LONGEST).rev().flat_map(|length| starts.iter().map(move |&at| at..at + length));
    let mut free = spans.filter(|span| words.is_free(span.clone()));
    let name = |span: Range<usize>| match words.text(span.clone()) {
        text if text == "us" && words.before(span.start) == "the" => "US".to_owned(),
        text => text,
    };
    let (span, place) = free.find_map(|span| Some((span.clone(), places::find(&name(span))?)))?;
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
        let marked = beyond(words, at).or_else(|| compass_span(words, at)).or_else(|| compass(words, at));
        let (end, values, is_latitude) = match (labelled("latitude"), labelled("longitude"), marked) {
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

/// "35 to 42N" or "30S to 0", where one end has no letter of its own.
fn compass_span(words: &Words, at: usize) -> Option<(usize, Vec<f64>, bool)> {
    if let Some((end, mut values, is_latitude)) = compass(words, at) {
        let next = words.past(end + 1, &["the"]);
        let is_zero = words.number(next) == Some(0.0) || is_latitude && words.at(next) == "equator";
        values.push(0.0);
        return (words.at(end) == "to" && is_zero && compass(words, next).is_none()).then_some((
            next + 1,
            values,
            is_latitude,
        ));
    }
    let first = words.number(at).filter(|first| (0.0..=360.0).contains(first) && words.at(at + 1) == "to")?;
    let (end, values, is_latitude) = compass(words, at + 2)?;
    let [second] = values[..] else { return None };
    // In "time step 3 to 40N" the number is another word's.
    let is_own = !["step", "level", "hour"].iter().any(|meaning| words::is(words.before(at), meaning));
    is_own.then(|| (end, vec![first.copysign(second), second], is_latitude))
}

/// "north of 60N" or "west of 100W", as `compass` gives it.
fn beyond(words: &Words, at: usize) -> Option<(usize, Vec<f64>, bool)> {
    let (end, values, is_latitude) = compass(words, at + 2).filter(|_| words.at(at + 1) == "of")?;
    let [line] = values[..] else { return None };
    let ends = match (words.at(at), is_latitude) {
        ("north" | "northward", true) => [line, 90.0],
        ("south" | "southward", true) => [line, -90.0],
        ("poleward", true) => [line, 90_f64.copysign(line)],
        ("west", false) if line.abs() < 180.0 => [-180.0, line],
        ("east", false) if line.abs() < 180.0 => [line, 180.0],
        _ => return None,
    };
    Some((end, ends.into(), is_latitude))
}

/// The words that ask for a mean along one axis, as in "zonal mean" or "the mean over height". They name no variable.
pub(super) fn axis_of_mean(words: &mut Words) -> Option<String> {
    let is_mean = |at: usize| ["mean", "time mean"].iter().any(|meaning| words.phrase_at(at, meaning).is_some());
    let span = (0..words.len()).find_map(|at| {
        let axis = words.past(at + 1, &["the", "all"]);
        if words::is(words.at(at), "along an axis") && is_mean(at + 1) {
            return Some(at..at + 1);
        }
        let is_along = ["over", "along", "across", "through"].contains(&words.at(at)) && words.has("mean");
        // "over latitudes 30 to 50" is a box.
        let is_box = (axis + 1..axis + 3).any(|at| words.at(at).contains(|it: char| it.is_ascii_digit()));
        (is_along && words::is(words.at(axis), "axis") && !is_box).then_some(at..axis + 1)
    })?;
    let said = words.text(span.clone());
    words.pass(span);
    Some(said)
}

/// "500 hPa", "850mb", "10 m" or "level 3", as `--level` takes it.
pub(super) fn level(words: &mut Words) -> Option<String> {
    let found = (0..words.len()).find_map(|at| {
        let word = words.at(at);
        let (digits, attached) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
        let value = number(digits.parse().ok().filter(|it: &f64| it.is_finite())?);
        let (end, unit) = if attached.is_empty() { (at + 2, words.at(at + 1)) } else { (at + 1, attached) };
        let ends_range = at > 1 && JOINERS.contains(&words.before(at)) && words.number(at - 2).is_some();
        match units::word(unit) {
            // In "from 980 to 1040 hPa" the units are those of the values.
            Some(_) if ends_range && ["from", "between", "range"].contains(&words.before(at - 2)) => None,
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
