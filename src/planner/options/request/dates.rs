//! Dates, ranges of dates, and the formats in which file names carry them.

use std::ops::Range;

use chrono::{Months, NaiveDate};

use super::{Pause, Request, Token, Value};
use crate::manifest::Kind;
use crate::planner::options::english::{self, Class};

/// Longest first, so that `YYYY` is not read as two of `YY`.
const PICTURES: [(&str, &str); 7] =
    [("yyyy", "%Y"), ("ddd", "%j"), ("yy", "%y"), ("mm", "%m"), ("dd", "%d"), ("hh", "%H"), ("ss", "%S")];
const FIELDS: [(usize, &str); 6] = [(4, "%Y"), (2, "%m"), (2, "%d"), (2, "%H"), (2, "%M"), (2, "%S")];

struct Date {
    tokens: Range<usize>,
    year: Option<i32>,
    month: u32,
    day: Option<u32>,
    /// What follows the day in ISO form, from the `T` on.
    time: String,
}

pub(super) fn find(request: &mut Request<'_>) {
    let mut dates: Vec<Date> = Vec::new();
    for at in 0..request.tokens.len() {
        if let Some(format) = format(request, at) {
            // A sample name is no file to read or write.
            request.mentions.retain(|mention| {
                mention.tokens.start != at
                    || mention.value != Value::Path(super::Presence::Nothing)
                    || mention.text.contains('%')
            });
            request.insist(at..at + 1, format, Value::Formed(Kind::DateFormat));
        } else if !request.is_value[at] && dates.last().is_none_or(|last| last.tokens.end <= at) {
            dates.extend(iso(&request.tokens, at).or_else(|| in_words(&request.tokens, at)));
        }
    }
    // In "1 to 5 March" the month is said once.
    let leading_day = |date: &Date| {
        let at = date.tokens.start.checked_sub(2).filter(|&at| {
            request.tokens[at + 1].is(Class::RangeWord) && dates.iter().all(|other| !other.tokens.contains(&at))
        })?;
        let day = super::quantities::digits(&request.tokens[at].text)
            .map(|day| day as u32)
            .filter(|&day| day > 0 && Some(day) < date.day)?;
        Some(Date { tokens: at..at + 1, day: Some(day), time: String::new(), ..*date })
    };
    let leading: Vec<_> = dates.iter().filter_map(leading_day).collect();
    dates.extend(leading);
    dates.sort_by_key(|date| date.tokens.start);
    // In "March 1 to April 15, 2024" the year is said once.
    let known_year =
        |dates: &[Date], at: usize| dates[at..].iter().chain(dates[..at].iter().rev()).find_map(|date| date.year);
    for at in 0..dates.len() {
        dates[at].year = known_year(&dates, at);
    }
    for (at, date) in dates.iter().enumerate() {
        let Some((first, last)) = date.ends() else { continue };
        request.is_value[date.tokens.clone()].fill(true);
        request.suggest(date.tokens.clone(), &first, Value::Formed(Kind::Date));
        let next = dates.get(at + 1).filter(|next| {
            next.tokens.start == date.tokens.end + 1 && request.tokens[date.tokens.end].is(Class::RangeWord)
        });
        let is_period = first != last
            && date.tokens.start > 0
            && request.tokens[date.tokens.start - 1].says(&["in", "during", "for", "of"]);
        let range = next
            .and_then(|next| Some((next.tokens.end, next.ends()?.1)))
            .or(is_period.then_some((date.tokens.end, last)));
        if let Some((end, last)) = range {
            request.suggest(date.tokens.start..end, "", Value::Parts(Kind::Date, vec![("low", first), ("high", last)]));
        }
    }
}

impl Date {
    /// The first and the last day that it covers.
    fn ends(&self) -> Option<(String, String)> {
        let first = NaiveDate::from_ymd_opt(self.year?, self.month, self.day.unwrap_or(1))?;
        let last = if self.day.is_some() { first } else { first.checked_add_months(Months::new(1))?.pred_opt()? };
        Some((format!("{first}{}", self.time), format!("{last}{}", self.time)))
    }
}

fn iso(tokens: &[Token], at: usize) -> Option<Date> {
    let (day, time) = tokens[at].text.split_at_checked(10)?;
    let mut fields = day.split(['-', '/']);
    let (year, month, day) = (
        fields.next().filter(|year| year.len() == 4)?.parse().ok()?,
        fields.next()?.parse().ok()?,
        fields.next()?.parse().ok()?,
    );
    (time.is_empty() || time.starts_with('T')).then(|| Date {
        tokens: at..at + 1,
        year: Some(year),
        month,
        day: Some(day),
        time: time.to_owned(),
    })
}

/// "March 1 2024", "1st of March, 2024" or "March 2024".
fn in_words(tokens: &[Token], start: usize) -> Option<Date> {
    let word = |at: usize| {
        tokens
            .get(at)
            .filter(|_| at == start || tokens[at - 1].pause < Pause::Sentence || tokens[at - 1].lower.len() == 3)
            .map(|token| token.lower.as_str())
    };
    let day_at = |at: usize| {
        let digits = word(at)?.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse().ok();
        digits
            .or_else(|| english::number(word(at)?).filter(|number| number.1).map(|number| number.0 as u32))
            .filter(|day| (1..=31).contains(day))
    };
    let leading_day = day_at(start);
    let mut at = start + usize::from(leading_day.is_some());
    at += usize::from(leading_day.is_some() && word(at) == Some("of"));
    let month = english::month(word(at)?)?;
    let day = leading_day.or_else(|| day_at(at + 1));
    at += 1 + usize::from(day.is_some() && leading_day.is_none());
    let year = word(at).and_then(|year| year.parse().ok()).filter(|year| (1800..=2200).contains(year));
    (day.is_some() || year.is_some()).then(|| Date {
        tokens: start..at + usize::from(year.is_some()),
        year,
        month,
        day,
        time: String::new(),
    })
}

/// `%Y%m%d` itself, a picture such as `YYYYMMDD`, or a sample such as "like rain_20240301.png".
fn format(request: &Request<'_>, at: usize) -> Option<String> {
    let token = &request.tokens[at];
    if ["%Y", "%y", "%j"].iter().any(|field| token.text.contains(field)) && !token.text.contains("://") {
        return Some(token.text.clone());
    }
    let is_sample =
        request.tokens[at.saturating_sub(3)..at].iter().any(|before| before.is(Class::Sample) || before.lower == "e.g");
    from_picture(token).or_else(|| from_sample(&token.text).filter(|_| is_sample))
}

fn from_picture(token: &Token) -> Option<String> {
    let (mut rest, mut format) = (&token.lower[token.lower.find("yyyy")?..], String::new());
    while !rest.is_empty() {
        let (picture, field) = match PICTURES.iter().find(|picture| rest.starts_with(picture.0)) {
            Some(&("mm", _)) if format.contains("%H") => ("mm", "%M"),
            Some(&known) => known,
            None if rest.starts_with('t') => ("t", "T"),
            None if rest.starts_with(['-', '_', ':', '/']) => (&rest[..1], &rest[..1]),
            None => break,
        };
        format += field;
        rest = &rest[picture.len()..];
    }
    Some(format.trim_end_matches(['-', '_', 'T']).to_owned())
}

fn from_sample(text: &str) -> Option<String> {
    let start = text.match_indices(['1', '2']).map(|found| found.0).find(|&at| {
        text.get(at..at + 4).and_then(|year| year.parse::<u32>().ok()).is_some_and(|year| (1900..2100).contains(&year))
    })?;
    let (mut rest, mut format) = (&text[start..], String::new());
    for (digits, field) in FIELDS {
        let value = if format.is_empty() { rest } else { rest.strip_prefix(['-', '_', 'T', ':', '.']).unwrap_or(rest) };
        if !value.get(..digits).is_some_and(|value| value.bytes().all(|byte| byte.is_ascii_digit())) {
            break;
        }
        format.extend([&rest[..rest.len() - value.len()], field]);
        rest = &value[digits..];
    }
    format.contains("%m").then_some(format)
}
