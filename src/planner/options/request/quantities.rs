//! Numbers, amounts with a unit, sizes and ranges.

use super::{Pause, Request, Token, Value};
use crate::manifest::Kind;
use crate::planner::options::english::{self, Class, Dimension};

pub(super) fn find(request: &mut Request<'_>) {
    let is_free: Vec<_> = request.is_value.iter().map(|is_value| !is_value).collect();
    for at in (0..request.tokens.len()).filter(|&at| is_free[at]) {
        match number(&request.tokens[at]) {
            Some(amount) => after_number(request, at, amount),
            None => in_one_token(request, at),
        }
    }
}

/// The value of a token in digits or in words.
pub(super) fn number(token: &Token) -> Option<f64> {
    digits(&token.text)
        .or_else(|| english::number(&token.lower).filter(|_| token.quote.is_none()).map(|number| number.0 as f64))
}

pub(super) fn digits(text: &str) -> Option<f64> {
    let plain = text.replace('−', "-").replace(',', "");
    let plain = ["st", "nd", "rd", "th", "°"].iter().find_map(|ending| plain.strip_suffix(ending)).unwrap_or(&plain);
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

/// As it was written, where a program can read that.
pub(super) fn spelled(token: &Token, amount: f64) -> String {
    if token.text.parse::<f64>().is_ok() { token.text.trim_start_matches('+').to_owned() } else { amount.to_string() }
}

fn after_number(request: &mut Request<'_>, at: usize, amount: f64) {
    let tokens = &request.tokens;
    let text = spelled(&tokens[at], amount);
    let next =
        |offset: usize| tokens.get(at + offset).filter(|_| request.pause_between(at, at + offset) == Pause::None);
    let unit = next(1).and_then(|token| english::unit(&token.lower));
    // "0 up to 1" has one word more than "0 to 1".
    let extra = usize::from(next(1).is_some_and(|token| token.says(&["up", "down"])));
    let partner = next(2 + extra).and_then(|token| Some(spelled(token, number(token)?)));
    let is_between = at > 0 && tokens[at - 1].says(&["between", "stages", "steps"]);
    let pair = match next(1 + extra) {
        Some(link) if link.says(&["x", "×", "by"]) => partner.map(|partner| size(&text, &partner)),
        Some(link) if link.is(Class::RangeWord) && (is_between || !link.is(Class::Joiner)) => {
            partner.map(|partner| range(&text, &partner))
        }
        _ => None,
    };
    // "one" and "second" are more often just words.
    request.is_value[at] = digits(&tokens[at].text).is_some();
    request.suggest(at..at + 1, &text, Value::Number(amount));
    if let Some(unit) = unit {
        request.suggest(at..at + 2, &text, Value::Quantity(amount, unit));
    }
    if let Some(pair) = pair {
        request.suggest(at..at + 3 + extra, "", pair);
    }
}

/// `1920x1080`, `0-70`, `15%`, `10MB`, `P7D`, "hourly", and the "week" of "last week".
fn in_one_token(request: &mut Request<'_>, at: usize) {
    let token = &request.tokens[at];
    let (text, lower, here) = (token.text.clone(), token.lower.clone(), at..at + 1);
    let halves = |sign: &str| {
        let split = lower.match_indices(sign).find(|found| found.0 > 0)?.0;
        let (first, second) = (&lower[..split], lower[split + sign.len()..].trim_end_matches("px"));
        digits(first).and(digits(second)).map(|_| (first, second))
    };
    let amount = lower.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    if let Some((width, height)) = halves("x").or_else(|| halves("×")) {
        request.insist(here, "", size(width, height));
    } else if let Some((low, high)) = halves("..").or_else(|| halves("-")).or_else(|| halves("–")) {
        request.insist(here, "", range(low, high));
    } else if let (Some(value), Some(unit)) = (digits(amount), english::unit(&lower[amount.len()..]))
        && !matches!(text.as_str(), "2D" | "3D")
    {
        request.insist(here, amount, Value::Quantity(value, unit));
    } else if is_iso_duration(&text) {
        request.insist(here, text, Value::Formed(Kind::Duration));
    } else if let Some(unit) = english::unit(&lower).filter(|unit| unit.dimension == Dimension::Time && lower.len() > 2)
    {
        let before = |back: usize| at.checked_sub(back).map(|at| &request.tokens[at]);
        let is_halved = [1, 2].into_iter().filter_map(before).any(|token| token.lower == "half");
        let stands_alone =
            lower.ends_with('y') && lower != "day" && before(1).is_none_or(|token| number(token).is_none());
        if stands_alone || is_halved || before(1).is_some_and(|token| token.is(Class::OneOf)) && !lower.ends_with('s') {
            let amount = if is_halved { 0.5 } else { 1.0 };
            request.suggest(here, amount.to_string(), Value::Quantity(amount, unit));
        }
    }
}

fn is_iso_duration(text: &str) -> bool {
    let rest = text.strip_prefix('P').map(|rest| rest.trim_start_matches('T')).unwrap_or("");
    rest.starts_with(|c: char| c.is_ascii_digit())
        && rest.ends_with(char::is_alphabetic)
        && rest.chars().all(|c| c.is_ascii_digit() || "YMWDTHS".contains(c))
}

fn size(width: &str, height: &str) -> Value {
    Value::Parts(Kind::Size, vec![("width", width.to_owned()), ("height", height.to_owned())])
}

fn range(low: &str, high: &str) -> Value {
    Value::Parts(Kind::Float, vec![("low", low.to_owned()), ("high", high.to_owned())])
}
