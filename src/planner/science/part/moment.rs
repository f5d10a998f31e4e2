//! Reading one time: a date, an hour of the day, a step or a forecast hour. Each gives its end, and what `--time` takes.

use crate::data::time::MONTHS;
use crate::data::when::{Cycle, When};
use crate::planner::science::words::{self, Words};

pub(super) fn moment(words: &Words, at: usize) -> Option<(usize, String)> {
    if let Some((end, hour)) = lead(words, at) {
        return Some((end, format!("+{hour}h")));
    }
    if let Some(found) = counted_steps(words, at) {
        return Some(found);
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
    // An hour belongs to a day, and to no month or year.
    let is_day = |date: &str| When::parse(date).and_then(When::length) == Some(Cycle::Day);
    if let Some((end, hour)) = clock(words, at) {
        let day = date(words, words.past(end, &["on", "of"])).filter(|(_, date)| is_day(date));
        return Some(day.map_or((end, hour.clone()), |(end, day)| (end, format!("{day}T{hour}"))));
    }
    let (end, day) = date(words, at)?;
    let hour = clock(words, words.past(end, &["at", "from", "between"])).filter(|_| is_day(&day));
    Some(hour.map_or((end, day.clone()), |(end, hour)| (end, format!("{day}T{hour}"))))
}

/// "the third time step", "the 3rd frame" or "the first 3 times".
fn counted_steps(words: &Words, at: usize) -> Option<(usize, String)> {
    let word = words.at(at);
    if let ("first", Ok(count @ 2..1000)) = (word, words.at(at + 1).parse::<usize>()) {
        return Some((words.phrase_at(at + 2, "several steps")?, format!("1..{count}")));
    }
    let spelled = words::place_among(word, "ordinal").map(|place| place + 1);
    let step = spelled.or(day(word).filter(|_| word.ends_with(char::is_alphabetic)).map(usize::from))?;
    let end = words.phrase_at(at + 1, "one step").filter(|_| step > 1 && words.before(at) == "the")?;
    (words.at(end) != "series").then(|| (end, step.to_string()))
}

/// Whether the word at `at` makes a time of the number before it.
pub(in crate::planner::science) fn starts_time(words: &Words, at: usize) -> bool {
    let is_unit = ["zone", "hours"].iter().any(|meaning| words::is(words.at(at), meaning));
    is_unit || ["am", "pm"].contains(&words.at(at)) || month(words.at(at)).is_some()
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
pub(super) fn hours(words: &Words, at: usize) -> Option<(usize, u16)> {
    let word = words.at(at);
    let (digits, attached) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    let end = if attached.is_empty() { words.phrase_at(at + 1, "hours")? } else { at + 1 };
    Some((end, digits.parse().ok().filter(|_| attached.is_empty() || words::is(attached, "hours"))?))
}

/// "12Z", "06 UTC", "6:30", "6pm" or "noon".
pub(super) fn clock(words: &Words, at: usize) -> Option<(usize, String)> {
    let word = match words.at(at) {
        "noon" | "midday" => "12:00",
        "midnight" => "0:00",
        word => word,
    };
    let (digits, attached) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    let is_mark = |word: &str| ["am", "pm"].contains(&word) || words::is(word, "zone");
    let (mut end, mark) = match attached {
        "" if is_mark(words.at(at + 1)) => (at + 2, words.at(at + 1)),
        mark if mark.is_empty() || is_mark(mark) => (at + 1, mark),
        _ => return None,
    };
    let (hour, minute) = match digits.split_once(':') {
        Some(parts) => parts,
        None if mark.is_empty() => return None,
        None if digits.len() == 4 => digits.split_at_checked(2)?,
        None => (digits, "00"),
    };
    let (hour, minute) = (hour.parse::<u8>().ok()?, minute.parse::<u8>().ok().filter(|it| *it < 60)?);
    let hour = match (mark, hour) {
        ("am", 1..=12) => hour % 12,
        ("pm", 1..=12) => hour % 12 + 12,
        ("am" | "pm", _) | (_, 24..) => return None,
        _ => hour,
    };
    end += usize::from(words::is(words.at(end), "zone"));
    Some((end, format!("{hour:02}:{minute:02}")))
}

fn month(word: &str) -> Option<usize> {
    MONTHS.iter().position(|month| word == *month || word == &month[..3] || word == "sept" && month.starts_with(word))
}

pub(super) fn year(word: &str) -> Option<u16> {
    word.parse().ok().filter(|year| (1800..2400).contains(year))
}

/// "3" or "3rd".
pub(super) fn day(word: &str) -> Option<u8> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    digits.parse().ok().filter(|day| (1..32).contains(day))
}

/// "2024-01-31", "31 January 2024", "Jan 31", "July" or "in 2024".
fn date(words: &Words, at: usize) -> Option<(usize, String)> {
    let (year, day, month) = (|at| year(words.at(at)), |at| day(words.at(at)), |at| month(words.at(at)));
    let word = words.at(at);
    if let Some((from, to)) = word.split_once('-').filter(|(_, to)| words::starts_with_year(word) && to.len() == 4) {
        return Some((at + 1, format!("{from}..{to}")));
    } else if words::starts_with_year(word) && word.chars().all(|it| it.is_ascii_digit() || "-:tz.".contains(it)) {
        return Some((at + 1, word.trim_end_matches('z').to_uppercase()));
    }
    let is_announced = [
        "in", "for", "of", "during", "from", "to", "since", "between", "and", "over", "through", "until", "do", "now",
        "about",
    ]
    .contains(&words.before(at));
    let (end, month, day) = match (day(at), month(at), month(at + 1)) {
        (Some(day), _, Some(month)) => (at + 2, month, Some(day)),
        (_, Some(month), _) if day(at + 1).is_some() => (at + 2, month, day(at + 1)),
        // "May I see it" has no month.
        (_, Some(month), _) if word != "may" || is_announced || year(at + 1).is_some() => (at + 1, month, None),
        _ => return year(at).filter(|_| is_announced).map(|year| (at + 1, year.to_string())),
    };
    let day = day.map_or_else(String::new, |day| format!("-{day:02}"));
    let year_at = words.past(end, &["of", "in"]);
    Some(match year(year_at) {
        Some(year) => (year_at + 1, format!("{year}-{:02}{day}", month + 1)),
        None => (end, format!("{}{day}", &MONTHS[month][..3])),
    })
}
