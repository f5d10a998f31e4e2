//! How well a value suits an argument by its form alone, and what it becomes on the command line.

use super::english::{Class, Dimension, Unit, known_extension};
use super::request::{Mention, Pause, Presence, Request, Value};
use super::weights::BRIDGE_COST;
use crate::manifest::{Argument, Command, Kind, Role, formats};
use crate::text::terms;

/// How many words before a value may choose its template.
const TEMPLATE_REACH: usize = 2;

/// A value whose form leaves no doubt about its kind.
const EVIDENT: f32 = 2.0;
/// A file or URL whose name hints at the argument.
const SHAPED_PLACE: f32 = 2.4;
/// A file in one of the argument's formats.
const RIGHT_FORMAT: f32 = 1.2;
const DAY: f64 = 86_400.0;

#[derive(Clone, Debug)]
pub(super) struct Fit {
    pub(super) score: f32,
    pub(super) values: Vec<String>,
    /// Another step must fetch, convert or deliver the value.
    pub(super) needs_bridge: bool,
}

impl Fit {
    fn of(score: f32, value: impl Into<String>) -> Self {
        Self { score, values: vec![value.into()], needs_bridge: false }
    }
}

/// The best that the command's arguments can make of a path or URL.
pub(super) fn best_format_fit(command: &Command, mention: &Mention) -> f32 {
    let usual = command.arguments().filter(|argument| !argument.formats.is_empty() && command.is_usual(argument));
    usual.filter_map(|argument| place(argument, mention)).map(|fit| fit.score).fold(0.0, f32::max)
}

pub(super) fn fit(argument: &Argument, mention: &Mention, request: &Request<'_>) -> Option<Fit> {
    let is_known_value = mention.value == Value::Identifier
        && argument.choices.is_empty()
        && argument.values.contains_key(&mention.text);
    let is_shaped = is_known_value
        || is_shaped(argument, &mention.text) && !request.tokens[mention.tokens.start].is(Class::FromInput);
    let mut fit = match &mention.value {
        _ if !argument.members.is_empty() => members(argument, mention),
        Value::List(members) => list(argument, members, mention, request),
        Value::Parts(kind, parts) => whole(argument, *kind, parts),
        // An argument that takes `@file` also takes the content itself.
        Value::Quoted if argument.template.is_some() && mention.text.starts_with(['{', '[']) => {
            return Some(Fit::of(EVIDENT, &mention.text));
        }
        _ if argument.kind().is_place() => place(argument, mention).filter(|_| {
            argument.arity().max == 1
                || !argument.is_option()
                || argument.formats.is_empty()
                || mention.text.contains('*')
        }),
        Value::Url if argument.kind() != Kind::Any => None,
        // A shape that fits any dotted name is not meant for files.
        Value::Path(_)
            if known_extension(&mention.text).is_some()
                && !argument.shapes.iter().any(|shape| shape.starts_with("*.")) =>
        {
            single(argument, mention, request)
        }
        _ if is_shaped => Some(Fit::of(EVIDENT, &mention.text)),
        _ => single(argument, mention, request),
    }?;
    if !argument.choices.is_empty() {
        let choice =
            |value: &String| argument.choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)).cloned();
        fit.values = fit.values.iter().map(choice).collect::<Option<_>>()?;
    }
    if let Some(template) =
        argument.template.as_ref().filter(|_| !is_shaped && mention.value != Value::Formed(Kind::Pair))
    {
        fit.values.iter_mut().for_each(|value| *value = template.replace("{}", value));
    }
    if !argument.templates.is_empty() {
        let before = || request.tokens.iter().take(mention.tokens.start).rev().take(TEMPLATE_REACH);
        let is_asked_for = |words: &[String]| before().any(|token| !token.is_negated && words.contains(&token.lower));
        let (template, _) = argument.templates.iter().find(|(_, words)| is_asked_for(words))?;
        fit.values.iter_mut().for_each(|value| *value = template.replace("{}", value));
    }
    let arity = argument.arity();
    (fit.values.len() >= arity.min && (fit.values.len() <= arity.max || argument.repeatable)).then_some(fit)
}

/// A file, folder or URL.
pub(super) fn place(argument: &Argument, mention: &Mention) -> Option<Fit> {
    let (kind, text) = (argument.kind(), mention.text.as_str());
    let extension = known_extension(text);
    let file_formats = || argument.formats.iter().filter(|format| !format.ends_with(':'));
    let format_score = match extension {
        _ if file_formats().next().is_none() => {
            Some(if argument.role == Some(Role::Output) && extension.is_some() { 1.0 } else { 0.4 })
        }
        Some(extension) => file_formats().any(|format| formats::are_same(format, extension)).then_some(RIGHT_FORMAT),
        None => Some(-0.6),
    };
    let is_refused = argument.refuses.iter().any(|what| what != "url" && formats::is(text, what));
    let bridged = |score: f32| Some(Fit { needs_bridge: true, ..Fit::of(score - BRIDGE_COST, text) });
    let score = match (&mention.value, kind) {
        (Value::Url, _) => {
            let takes_scheme = argument.formats.iter().any(|format| format.strip_suffix(':') == formats::scheme(text));
            match kind {
                Kind::Url if takes_scheme || argument.formats.is_empty() => {
                    RIGHT_FORMAT - if argument.shapes.is_empty() { 0.0 } else { 1.2 }
                }
                Kind::File | Kind::Path if takes_scheme => format_score? - 0.3,
                Kind::File | Kind::Path if argument.role.is_some() => {
                    return bridged(format_score.or(is_refused.then_some(0.0))?);
                }
                _ => return None,
            }
        }
        (_, Kind::Url) => return (argument.formats.is_empty() && text.contains('.')).then(|| Fit::of(-0.5, text)),
        // Help says FILE for anything that has a path.
        (Value::Path(Presence::Folder), Kind::File)
            if !argument.is_option() && argument.formats.is_empty() && argument.role != Some(Role::Output) =>
        {
            -0.5
        }
        (Value::Path(Presence::File), Kind::Folder) | (Value::Path(Presence::Folder), Kind::File) => return None,
        (Value::Path(Presence::Folder), Kind::Path) if file_formats().next().is_some() => 0.0,
        (Value::Path(Presence::Folder), _) => RIGHT_FORMAT,
        (Value::Path(Presence::Nothing), Kind::Folder) if extension.is_some() => return None,
        (Value::Path(Presence::Nothing), Kind::Folder) if formats::extension(text).is_some() => -1.0,
        (Value::Path(_), Kind::Folder) => RIGHT_FORMAT,
        (Value::Path(_), Kind::Path) if extension.is_none() => 0.4,
        (Value::Path(_), _) if is_refused => return bridged(RIGHT_FORMAT),
        (Value::Path(_), _) => format_score?,
        (Value::Formed(Kind::Glob), _) if argument.arity().max > 1 && kind != Kind::Folder || kind == Kind::Path => {
            format_score?
        }
        (Value::Quoted | Value::Identifier | Value::Word, _)
            if kind == Kind::File && file_formats().next().is_some() =>
        {
            return None;
        }
        // It has another reading, as a path.
        (Value::Quoted, _) if extension.is_some() => return None,
        (Value::Quoted, _) => -0.4,
        // What is to be read would be there, and a file would have an extension.
        (Value::Identifier, _) if formats::extension(text).is_some() => return None,
        (Value::Identifier | Value::Word, _)
            if argument.role == Some(Role::Input) || kind != Kind::Folder && argument.role.is_some() =>
        {
            -2.6
        }
        (Value::Identifier, _) => -0.8,
        (Value::Word, _) => -1.4,
        _ => return None,
    };
    Some(Fit::of(score + if is_shaped(argument, text) { SHAPED_PLACE } else { 0.0 }, text))
}

fn is_shaped(argument: &Argument, text: &str) -> bool {
    let names_form = |shape: &String| {
        let name = shape.strip_prefix('<').and_then(|name| name.strip_suffix('>'));
        name.is_some() && name == terms::form(text).as_deref()
    };
    formats::matches_any(&argument.shapes, text) || argument.shapes.iter().any(names_form)
}

/// A list out of a few known names, each in the singular or the plural.
fn members(argument: &Argument, mention: &Mention) -> Option<Fit> {
    let member = |word: &str| {
        argument
            .members
            .iter()
            .find(|member| member.trim_end_matches('s').eq_ignore_ascii_case(word.trim_end_matches('s')))
    };
    let members = mention.text.split(',').map(|word| member(word).map(String::as_str)).collect::<Option<Vec<_>>>()?;
    Some(Fit::of(0.9 * members.len() as f32, members.join(",")))
}

fn list(argument: &Argument, members: &[usize], mention: &Mention, request: &Request<'_>) -> Option<Fit> {
    let members: Vec<_> = members.iter().map(|&member| &request.mentions[member]).collect();
    let all = |fits: fn(&Value) -> bool| members.iter().all(|member| fits(&member.value));
    let length = 0.3 * members.len() as f32;
    match argument.kind() {
        Kind::List if all(|value| matches!(value, Value::Word | Value::Identifier)) => {
            Some(Fit::of(2.0 * length - 0.5, &mention.text))
        }
        Kind::Numbers if all(|value| matches!(value, Value::Number(_))) => Some(Fit::of(-0.6, &mention.text)),
        Kind::Pair if !argument.repeatable && all(|value| *value == Value::Formed(Kind::Pair)) => {
            Some(Fit::of(EVIDENT, members.iter().map(|member| member.text.as_str()).collect::<Vec<_>>().join("&")))
        }
        kind if kind != Kind::Bounds && (argument.arity().max > 1 || argument.repeatable) => {
            let one = |member: &&Mention| {
                if kind.is_place() { place(argument, member) } else { single(argument, member, request) }
            };
            let fits = members
                .iter()
                .map(one)
                .collect::<Option<Vec<_>>>()
                .filter(|fits| fits.iter().all(|fit| !fit.needs_bridge))?;
            let score = fits.iter().map(|fit| fit.score).fold(f32::MAX, f32::min) + length;
            Some(Fit { score, values: fits.into_iter().flat_map(|fit| fit.values).collect(), needs_bridge: false })
        }
        _ => None,
    }
}

/// An argument that takes all the pieces of a size or a box.
fn whole(argument: &Argument, kind: Kind, parts: &[(&str, String)]) -> Option<Fit> {
    let piece = |name: &String| parts.iter().find(|part| part.0 == name).map(|part| part.1.clone());
    let values = match kind {
        _ if kind != argument.kind() => return None,
        Kind::Size => vec![format!("{}x{}", parts[0].1, parts[1].1)],
        Kind::Bounds => {
            argument.parts.iter().map(piece).collect::<Option<_>>().unwrap_or_else(|| bare_bounds(argument, parts))
        }
        _ => return None,
    };
    Some(Fit { score: EVIDENT, values, needs_bridge: false })
}

/// Four bare numbers stay in their order, unless only the other common order makes a box.
fn bare_bounds(argument: &Argument, parts: &[(&str, String)]) -> Vec<String> {
    let is_box = |values: &[String]| {
        let side = |name: &str| values.get(argument.parts.iter().position(|part| part == name)?)?.parse::<f64>().ok();
        let is_degrees = values.iter().all(|value| value.parse::<f64>().is_ok_and(|value| value.abs() <= 360.0));
        let is_on_earth = |name| !is_degrees || side(name).is_some_and(|latitude| latitude.abs() <= 90.0);
        side("west") < side("east") && side("south") < side("north") && is_on_earth("south") && is_on_earth("north")
    };
    let given: Vec<_> = parts.iter().map(|part| part.1.clone()).collect();
    let swapped = [0, 2, 1, 3].map(|index| given[index].clone()).to_vec();
    if !is_box(&given) && is_box(&swapped) { swapped } else { given }
}

fn single(argument: &Argument, mention: &Mention, request: &Request<'_>) -> Option<Fit> {
    let (kind, text) = (argument.kind(), mention.text.as_str());
    let score = match (&mention.value, kind) {
        (Value::Quantity(amount, unit), _) => return quantity(kind, *amount, *unit),
        (Value::Formed(formed), _) if *formed == kind => EVIDENT,
        // "png files"
        (Value::Word | Value::Identifier, Kind::Glob)
            if request.tokens.get(mention.tokens.start).is_some_and(|it| it.is(Class::Extension)) =>
        {
            return Some(Fit::of(0.0, format!("*.{}", text.to_lowercase())));
        }
        (Value::Formed(Kind::Glob), Kind::Regex) => return Some(Fit::of(0.5, glob_as_regex(text))),
        (Value::Formed(Kind::Variable), _) if argument.is_secret() => 0.5,
        (Value::Formed(Kind::Glob | Kind::Regex | Kind::Variable | Kind::Date | Kind::Pair), Kind::Any) => 0.0,
        (Value::Number(amount), Kind::Int | Kind::Hertz | Kind::Bytes) if amount.fract() == 0.0 => 0.0,
        (Value::Number(_), Kind::Float | Kind::Numbers | Kind::Seconds) => 0.0,
        (Value::Number(_), Kind::Name | Kind::Size | Kind::Any) => {
            if argument.is_option() && kind != Kind::Name {
                -0.2
            } else {
                -2.2
            }
        }
        // An id may by chance have only digits, or only letters.
        (Value::Number(_) | Value::Word, Kind::Id)
            if text.len() >= 4 && text.chars().all(|c| c.is_ascii_hexdigit()) =>
        {
            -0.7
        }
        (Value::Number(amount), Kind::Days) if amount.fract() == 0.0 => 0.0,
        (Value::Quoted, Kind::Sentence) if text.contains(' ') => EVIDENT,
        (Value::Quoted, Kind::Text | Kind::Keywords | Kind::Sentence) => 0.5,
        (Value::Quoted, Kind::Name | Kind::Regex | Kind::List | Kind::Any) => {
            if text.contains(' ') && kind != Kind::Any { -0.8 } else { 0.0 }
        }
        (Value::Identifier, Kind::Name | Kind::Regex | Kind::List | Kind::Text | Kind::Keywords | Kind::Any) => -0.3,
        (Value::Word, Kind::Name | Kind::Regex | Kind::List | Kind::Any) => -0.7,
        (Value::Path(_) | Value::Url, Kind::Any) => 0.0,
        // `User.save` and `app/models.py` name things too.
        (Value::Path(_), Kind::Name | Kind::Regex | Kind::Text) => -1.6,
        _ => return None,
    };
    let is_generic = mention.value == Value::Word
        && request.tokens.get(mention.tokens.start).is_some_and(|token| {
            token.is(Class::Generic) || token.is(Class::Action) || token.is(Class::Extension) || token.is_stop
        });
    let is_outside_shapes = !argument.shapes.is_empty() && argument.template.is_none() && argument.values.is_empty();
    Some(Fit::of(score - if is_generic { 0.6 } else { 0.0 } - if is_outside_shapes { 0.3 } else { 0.0 }, text))
}

fn quantity(kind: Kind, amount: f64, unit: Unit) -> Option<Fit> {
    let base = (amount * unit.factor * 1000.0).round() / 1000.0;
    let text = match (kind, unit.dimension) {
        (Kind::Seconds, Dimension::Time) | (Kind::Hertz, Dimension::Frequency) | (Kind::Bytes, Dimension::Bytes) => {
            base.to_string()
        }
        (Kind::Duration, Dimension::Time) if amount.fract() == 0.0 => unit.iso.replace('#', &amount.to_string()),
        (Kind::Duration, Dimension::Time) => format!("PT{}M", (base / 60.0).round()),
        (Kind::Days, Dimension::Time) if base % DAY == 0.0 => (base / DAY).to_string(),
        (Kind::Span, Dimension::Time) => {
            let is_whole = |(length, _): &(f64, char)| *length <= unit.factor && base % length == 0.0;
            let (length, letter) = [(DAY, 'd'), (3600.0, 'h'), (60.0, 'm'), (1.0, 's')].into_iter().find(is_whole)?;
            format!("{}{letter}", base / length)
        }
        (Kind::Bitrate, Dimension::Bitrate) => format!("{amount}{}", if unit.factor < 1e6 { "k" } else { "M" }),
        (Kind::Bytes, Dimension::Percent) => format!("{amount}%"),
        _ => return None,
    };
    Some(Fit::of(EVIDENT, text))
}

fn glob_as_regex(glob: &str) -> String {
    let body = glob.trim_matches('*').replace('.', r"\.").replace('*', ".*").replace('?', ".");
    format!("{}{body}{}", if glob.starts_with('*') { "" } else { "^" }, if glob.ends_with('*') { "" } else { "$" })
}

/// What "the folder" or "a file" beside a name says about it. A common word needs that much to be a name at all.
pub(super) fn introduction(kind: Kind, mention: &Mention, request: &Request<'_>) -> f32 {
    let tokens = &request.tokens;
    let Some(first) = tokens.get(mention.tokens.start) else { return 0.0 };
    let is_close = |at: &usize| tokens[*at].pause <= Pause::Label;
    let before = (0..mention.tokens.start)
        .rev()
        .take_while(is_close)
        .find(|&at| !tokens[at].is(Class::Filler))
        .map(|at| &tokens[at]);
    let after = tokens.get(mention.tokens.end).filter(|_| is_close(&(mention.tokens.end - 1)));
    let is_beside = |class| [before, after].into_iter().flatten().any(|token| token.is(class));
    let is_common = mention.value == Value::Word && (first.is(Class::Generic) || first.is(Class::Filler));
    let introduced = match kind {
        Kind::Folder | Kind::Path if is_beside(Class::FolderNoun) => 1.4,
        Kind::File if is_beside(Class::FolderNoun) && formats::extension(&mention.text).is_none() => -1.4,
        Kind::File | Kind::Path if is_beside(Class::FileNoun) => 0.4,
        Kind::Folder if before.is_some_and(|token| token.says(&["in", "into", "inside", "under", "to"])) => 0.5,
        _ => 0.0,
    };
    introduced - if is_common { 1.6 } else { 0.0 }
}

/// What the words before a path, and its being there or not, say about its being read or written.
pub(super) fn direction(role: Role, mention: &Mention, request: &Request<'_>) -> f32 {
    let first = match &mention.value {
        Value::List(members) => &request.mentions[members[0]],
        _ => mention,
    };
    let mut towards_output = match first.value {
        Value::Path(Presence::File) => -2.4,
        Value::Path(Presence::Folder) => -0.7,
        Value::Url => -0.3,
        Value::Path(Presence::Nothing) => 0.4,
        _ => 0.0,
    };
    let before = request.tokens[..mention.tokens.start].iter().rev().take_while(|token| token.pause < Pause::Sentence);
    let mut nearness = 1.0;
    for (distance, token) in before.take(5).enumerate() {
        if request.is_value[mention.tokens.start - distance - 1] {
            break;
        } else if token.is(Class::ToOutput) || token.is(Class::FromInput) {
            // "to x" names the destination, even if x is there and the source is not.
            if nearness == 1.0 && token.says(&["to", "into", "as", "onto"]) {
                towards_output = f32::max(towards_output, -0.7);
            }
            towards_output += nearness * if token.is(Class::ToOutput) { 1.4 } else { -1.2 };
            break;
        } else if !token.is(Class::Filler) {
            nearness *= if token.is_stop { 0.8 } else { 0.55 };
        }
    }
    // With nothing else to go by, what is read comes first.
    let is_first = !request
        .mentions
        .iter()
        .any(|other| matches!(other.value, Value::Path(_) | Value::Url) && other.tokens.end <= mention.tokens.start);
    towards_output += if is_first { -0.5 } else { 0.3 };
    // A file that is there is seldom meant to be overwritten, but being there does not make it this command's input.
    if role == Role::Output { towards_output } else { (-towards_output).min(2.4) }
}
