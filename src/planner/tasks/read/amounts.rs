//! Numbers, sizes, spans of time and dates. A size is kept in bytes, and a span in seconds.

use chrono::{Datelike, Days, Local, Months, NaiveDate, NaiveTime};

use super::{Form, Item, Mention, Request};

pub(super) fn find(request: &Request<'_>, kind: &str) -> Vec<Mention> {
    let units = request.units.iter().filter(|unit| !unit.is_quoted);
    let by_form = |read: &dyn Fn(&str) -> Option<String>| {
        let mention =
            |unit: &super::Unit| Some(Mention::of(unit.words.clone(), Item::literal(read(&unit.text)?), "digits"));
        units.clone().filter_map(mention).collect()
    };
    match kind {
        "number" => by_form(&number),
        "count" => {
            let numbers = request.mentions("number");
            numbers.iter().filter(|it| it.text().parse::<u32>().is_ok()).map(|it| it.copy()).collect()
        }
        "ordinal" => by_form(&|text| {
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| text.strip_suffix(ending))?;
            digits.parse::<u32>().ok().map(|number| number.to_string())
        }),
        "mode" => {
            let is_year = |text: &str| text.len() == 4 && text.starts_with("20") && text != "2000";
            let is_mode = |unit: &&super::Unit| is_mode(&unit.text) && !is_year(&unit.text);
            let mention = |unit: &super::Unit| Mention::of(unit.words.clone(), Item::literal(&unit.text), "form");
            request.units.iter().filter(is_mode).map(mention).collect()
        }
        "clock" => by_form(&|text| {
            let time = NaiveTime::parse_from_str(text, "%H:%M").ok()?;
            Some(time.format("%H:%M").to_string())
        }),
        "size" => measured(request, "bytes"),
        "span" => measured(request, "seconds"),
        "sum" => sums(request),
        _ => dates(request),
    }
}

fn number(text: &str) -> Option<String> {
    if let Some((left, right)) = text.split_once('*') {
        return Some(left.parse::<u32>().ok()?.checked_mul(right.parse().ok()?)?.to_string());
    }
    let scale = if text.ends_with('M') { 1e6 } else { 1e3 };
    if let Some(short) = text.strip_suffix(['k', 'K', 'M']).and_then(|digits| digits.parse::<f64>().ok()) {
        return short.is_finite().then(|| (short * scale).round().to_string());
    }
    let plain = text.trim_start_matches(['$', '€', '£', '#']).replace(',', "");
    let digits = plain.strip_prefix('-').unwrap_or(&plain);
    let is_number =
        digits.starts_with(|c: char| c.is_ascii_digit()) && digits.bytes().all(|it| it.is_ascii_digit() || it == b'.');
    (is_number && plain.parse::<f64>().is_ok()).then_some(plain)
}

fn is_mode(text: &str) -> bool {
    let is_symbolic = |clause: &str| {
        let rights = clause.trim_start_matches(['u', 'g', 'o', 'a']).strip_prefix(['+', '-', '=']);
        rights.is_some_and(|rights| {
            (!rights.is_empty() || clause.len() > 1 && clause.ends_with('='))
                && rights.chars().all(|c| "rwxXst".contains(c))
        })
    };
    (text.len() == 3 || text.len() == 4 && text.starts_with(['0', '1', '2', '4']))
        && text.bytes().all(|byte| (b'0'..=b'7').contains(&byte))
        || text.split(',').all(is_symbolic) && !text.starts_with("-r")
}

/// A unit times the number before it. With no number, as in "the last week", it is one.
fn measured(request: &Request<'_>, unit_kind: &str) -> Vec<Mention> {
    let (numbers, mut found) = (request.mentions("number"), Vec::new());
    for unit in request.mentions(unit_kind).iter() {
        let scale: f64 = unit.text().parse().unwrap_or(1.0);
        let is_article = |at: usize| ["a", "an", "of"].contains(&&*request.words[at].lower);
        let precedes = |it: &&std::rc::Rc<Mention>| {
            it.words.end == unit.words.start || it.words.end + 1 == unit.words.start && is_article(it.words.end)
        };
        let word = &request.words[unit.words.start];
        match numbers.iter().find(precedes) {
            Some(number) => {
                let amount = (number.text().parse::<f64>().unwrap_or_default() * scale).round();
                found.push(Mention::of(number.words.start..unit.words.end, Item::literal(amount), "counted"));
                // In "between 2 and 5 days", the unit is the first number's too.
                let opens_range = |it: &&std::rc::Rc<Mention>| {
                    it.words.end + 1 == number.words.start && request.phrase_end("ranging", it.words.end).is_some()
                };
                if let Some(first) = numbers.iter().find(opens_range) {
                    let amount = (first.text().parse::<f64>().unwrap_or_default() * scale).round();
                    found.push(Mention::of(first.words.clone(), Item::literal(amount), "shared"));
                }
            }
            None if let Some(end) = request.phrase_end("andahalf", unit.words.end) => {
                found.push(Mention::of(unit.words.start..end, Item::literal(1.5 * scale), "counted"));
            }
            None if word.lower.len() > 2 && word.lower == word.base => {
                found.push(Mention::of(unit.words.clone(), Item::literal(scale), "one"));
            }
            None => {}
        }
    }
    found
}

/// Arithmetic, in signs or in words: "12 times 7".
fn sums(request: &Request<'_>) -> Vec<Mention> {
    let (numbers, signs) = (request.mentions("number"), request.mentions("sign"));
    let is_written = |text: &str| {
        text.contains(['+', '*', '/', '^'])
            && text.contains(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || " .+-*/^%()".contains(c))
    };
    let written = request.units.iter().filter(|unit| is_written(&unit.text));
    let mut found: Vec<_> = written.map(|it| Mention::of(it.words.clone(), Item::literal(&it.text), "signs")).collect();
    for first in numbers.iter() {
        let (mut text, mut end) = (first.text().to_owned(), first.words.end);
        while let Some(sign) = signs.iter().filter(|it| it.words.start == end).max_by_key(|it| it.words.end)
            && let Some(next) = numbers.iter().find(|it| it.words.start == sign.words.end)
        {
            (text, end) = (format!("{text} {} {}", sign.text(), next.text()), next.words.end);
            found.push(Mention::of(first.words.start..end, Item::literal(&text), "words"));
        }
    }
    found
}

fn year_in_tables(request: &Request<'_>, month: u32) -> Option<i32> {
    let tables: Vec<_> = super::fields::named_files(request).iter().filter_map(|it| request.look.table(it)).collect();
    let cells = tables.iter().filter_map(|table| table.only_dates()).flat_map(|column| &column.cells);
    let days = cells.filter_map(|cell| cell.get(..10)?.parse::<NaiveDate>().ok());
    days.filter(|day| day.month() == month).map(|day| day.year()).max()
}

fn dates(request: &Request<'_>) -> Vec<Mention> {
    let (today, mut found) = (Local::now().date_naive(), Vec::new());
    let mut add = |words, start: Option<NaiveDate>, months: u32, quality| {
        let end = |start: NaiveDate| match months {
            0 => start.checked_add_days(Days::new(1)),
            _ => start.checked_add_months(Months::new(months)),
        };
        if let Some((start, end)) = start.and_then(|start| Some((start, end(start)?))) {
            found.push(Mention::of(
                words,
                Item::literal(start).in_form(Form::Period { end: end.to_string() }),
                quality,
            ));
        }
    };
    let year_at = |at: usize| request.words.get(at)?.lower.parse::<i32>().ok().filter(|it| (1900..2100).contains(it));
    let day_at = |at: usize| {
        let digits = request.words.get(at)?.lower.trim_end_matches(char::is_alphabetic);
        digits.parse::<u32>().ok().filter(|day| (1..=31).contains(day))
    };
    for unit in &request.units {
        let text = unit.text.replace('/', "-");
        let parse = |text: &str| NaiveDate::parse_from_str(text, "%Y-%m-%d").ok().filter(|date| date.year() > 1900);
        add(unit.words.clone(), parse(&text), 0, "day");
        add(unit.words.clone(), parse(&format!("{text}-01")), 1, "month");
        let year = year_at(unit.words.start).filter(|&year| unit.words.len() == 1 && year >= 1970);
        add(unit.words.clone(), year.and_then(|year| NaiveDate::from_ymd_opt(year, 1, 1)), 12, "year");
    }
    for month in request.mentions("month").iter() {
        let (at, number) = (month.words.start, month.text().parse().unwrap_or(1));
        let before = [1, 2]
            .into_iter()
            .filter_map(|back| at.checked_sub(back))
            .find(|&it| day_at(it).is_some() && (it + 1 == at || request.words[it + 1].lower == "of"));
        let (start, day, end) = match (before, day_at(at + 1)) {
            (Some(start), _) => (start, day_at(start), at + 1),
            (None, Some(day)) => (at, Some(day), at + 2),
            (None, None) => (at, None, at + 1),
        };
        // With no year, the latest such month is meant: in the table that is named, or else in the calendar.
        let year = year_at(end).or_else(|| year_in_tables(request, number));
        let year = year.unwrap_or(today.year() - i32::from(number > today.month()));
        let words = start..end + usize::from(year_at(end).is_some());
        let quality = if year_at(end).is_some() { "spelled" } else { "yearless" };
        add(words, NaiveDate::from_ymd_opt(year, number, day.unwrap_or(1)), u32::from(day.is_none()), quality);
    }
    // The year of "June 2019" is no period of its own.
    let spelled: Vec<_> = found.iter().filter(|it| it.quality == "spelled").map(|it| it.words.clone()).collect();
    found.retain(|it| it.quality != "year" || !spelled.iter().any(|words| words.contains(&it.words.start)));
    found
}
