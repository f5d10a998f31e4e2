//! Bounding boxes, in the ways that people write them.

use super::quantities::{digits, spelled};
use super::{Pause, Request, Token, Value};
use crate::manifest::Kind;

const SIDES: [&str; 4] = ["west", "east", "south", "north"];
/// The most tokens between two numbers of one box.
const GAP: usize = 4;

/// A number, and what the words around it say about it.
struct Coordinate {
    first: usize,
    at: usize,
    last: usize,
    amount: f64,
    text: String,
    /// An index into [`SIDES`], where a label names the edge.
    side: Option<usize>,
    is_longitude: Option<bool>,
}

pub(super) fn find(request: &mut Request<'_>) {
    let coordinates: Vec<_> = (0..request.tokens.len()).filter_map(|at| coordinate(&request.tokens, at)).collect();
    for four in coordinates.windows(4).filter(|four| four.windows(2).all(|pair| pair[1].at - pair[0].at <= GAP + 1)) {
        let tokens = four[0].first..four[3].last + 1;
        let parts = match by_label(four).or_else(|| by_axis(four)) {
            Some(ordered) => SIDES.into_iter().zip(ordered.map(|coordinate| coordinate.text.clone())).collect(),
            // Only the argument knows in which order it wants four bare numbers.
            None if tokens.len() == 4 => four.iter().map(|coordinate| ("", coordinate.text.clone())).collect(),
            None => continue,
        };
        four.iter().for_each(|coordinate| request.is_value[coordinate.at] = true);
        request.suggest(tokens, "", Value::Parts(Kind::Bounds, parts));
    }
}

fn compass(word: &str) -> Option<usize> {
    SIDES.iter().position(|side| *side == word || word.len() == 1 && side.starts_with(word))
}

fn coordinate(tokens: &[Token], at: usize) -> Option<Coordinate> {
    let token = &tokens[at];
    let number = token.lower.trim_end_matches(['w', 'e', 's', 'n']);
    let amount = digits(number)?;
    let follows = tokens
        .get(at + 1)
        .filter(|next| token.pause == Pause::None && next.text.len() == 1)
        .and_then(|next| compass(&next.lower));
    let label = at
        .checked_sub(1)
        .filter(|&before| tokens[before].pause < Pause::Comma)
        .and_then(|before| compass(&tokens[before].lower));
    let is_labelled = label.is_some()
        && (tokens[at - 1].text.len() > 1
            || at < 2
            || digits(&tokens[at - 2].text).is_none()
            || tokens[at - 2].pause > Pause::None);
    let mut found =
        Coordinate { first: at, at, last: at, amount, text: spelled(token, amount), side: None, is_longitude: None };
    if is_labelled {
        (found.first, found.side) = (at - 1, label);
    } else if let Some(hemisphere) = compass(&token.lower[number.len()..]).or(follows) {
        found.amount = if hemisphere % 2 == 0 && amount != 0.0 { -amount.abs() } else { amount };
        (found.text, found.is_longitude) = (found.amount.to_string(), Some(hemisphere < 2));
        found.last += usize::from(number == token.lower);
    } else {
        let axis = |token: &Token| {
            ["lon", "lat"].iter().position(|axis| token.lower.starts_with(axis) && !token.lower.contains('/'))
        };
        let named = (at.saturating_sub(GAP)..at).rev().find_map(|before| Some((before, axis(&tokens[before])?)));
        (found.first, found.is_longitude) = named.map_or((at, None), |(before, axis)| (before, Some(axis == 0)));
    }
    Some(found)
}

fn by_label(four: &[Coordinate]) -> Option<[&Coordinate; 4]> {
    let [west, east, south, north] =
        [0, 1, 2, 3].map(|side| four.iter().find(|coordinate| coordinate.side == Some(side)));
    Some([west?, east?, south?, north?])
}

fn by_axis(four: &[Coordinate]) -> Option<[&Coordinate; 4]> {
    let ends = |is_longitude: bool| match four
        .iter()
        .filter(|coordinate| coordinate.is_longitude == Some(is_longitude))
        .collect::<Vec<_>>()[..]
    {
        [one, other] => Some(if one.amount <= other.amount { (one, other) } else { (other, one) }),
        _ => None,
    };
    let ((west, east), (south, north)) = (ends(true)?, ends(false)?);
    Some([west, east, south, north])
}
