//! Amounts in one unit, for a column whose name says that it holds another: "over 2 hours" for `delay_min`.

use super::fields::{field, name_words};
use super::{Form, Item, Mention, Request};
use crate::text::lists;

#[derive(Clone, Copy)]
struct Unit {
    measures: &'static str,
    size: f64,
}

impl Unit {
    fn called(word: &str) -> Option<Self> {
        lists::rows(include_str!("units.txt"), ": ").find_map(|(measures, mut words)| {
            let mut size = 1.0;
            words.find_map(|it| {
                size = it.parse().unwrap_or(size);
                (it == word && it.starts_with(char::is_alphabetic)).then_some(Self { measures, size })
            })
        })
    }

    /// The unit in a column's or a key's name, if it measures what this one does.
    fn kin_in(self, name: &str) -> Option<Self> {
        name_words(name).iter().rev().find_map(|word| Self::called(word)).filter(|it| it.measures == self.measures)
    }
}

fn unit_at(request: &Request<'_>, at: usize) -> Option<Unit> {
    request.words.get(at).filter(|word| !word.is_quoted).and_then(|word| Unit::called(&word.base))
}

/// Without the last digits, which dividing leaves wrong.
fn rounded(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

/// Each number with a unit, as a cell of each column of `file` that holds such amounts.
pub(super) fn amounts(request: &Request<'_>, file: &str) -> Vec<Mention> {
    let Some(table) = request.look.table(file) else { return Vec::new() };
    let mut found = Vec::new();
    for number in request.mentions("number").iter() {
        let (Some(said), Ok(amount)) = (unit_at(request, number.words.end), number.text().parse::<f64>()) else {
            continue;
        };
        for column in table.columns.iter().filter(|column| column.is_numeric) {
            if let Some(own) = column.names.first().and_then(|name| said.kin_in(name)) {
                let cell = field(file, column, &rounded(amount * said.size / own.size).to_string());
                found.push(Mention::of(number.words.start..number.words.end + 1, cell, "converted"));
            }
        }
    }
    found
}

/// Each unit that differs from that of a column or key in the request, as awk's assignment that converts to it.
pub(super) fn conversions(request: &Request<'_>) -> Vec<Mention> {
    let follows_in = |&at: &usize| ["in", "as", "into", "to"].contains(&&*request.words[at - 1].lower);
    let mut found = Vec::new();
    for (at, wanted) in (1..request.words.len()).filter(follows_in).filter_map(|at| Some((at, unit_at(request, at)?))) {
        let (columns, keys) = (request.mentions("measure"), request.mentions("key"));
        let own = |mention: &Mention| match &mention.items[0].form {
            Form::Field { column, .. } => wanted.kin_in(column.names.first()?),
            _ => wanted.kin_in(mention.text()),
        };
        let others = columns.iter().chain(keys.iter()).filter(|it| !it.words.contains(&at));
        let assignment = match others.filter_map(|it| own(it)).map(|own| own.size / wanted.size).next() {
            Some(ratio) if ratio > 1.0 => format!("*= {}", rounded(ratio)),
            Some(ratio) if ratio < 1.0 => format!("/= {}", rounded(ratio.recip())),
            _ => continue,
        };
        found.push(Mention::of(at..at + 1, Item::literal(assignment), "converted"));
    }
    found
}
