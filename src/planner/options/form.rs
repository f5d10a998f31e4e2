//! How well a value suits an argument by its form alone, and what it becomes on the command line.

use super::english::{Class, Dimension, Unit, known_extension};
use super::model::{Evidence, Judge};
use super::request::{Mention, Presence, Request, Value};
use crate::manifest::{Argument, Command, Kind, Role, ValueType, formats};
use crate::text::terms;

/// How many words before a value may choose its template.
const TEMPLATE_REACH: usize = 2;
const DAY: f64 = 86_400.0;

#[derive(Clone, Debug)]
pub(super) struct Fit {
    pub(super) evidence: Evidence,
    pub(super) values: Vec<String>,
    /// Another step must fetch, convert or deliver the value.
    pub(super) needs_bridge: bool,
    /// Its form shows that it is of the argument's kind or format.
    pub(super) is_evident: bool,
}

impl Fit {
    fn of(evidence: Evidence, value: impl Into<String>) -> Self {
        Self { evidence, values: vec![value.into()], needs_bridge: false, is_evident: false }
    }

    fn evident(judge: Judge<'_>, values: Vec<String>) -> Self {
        Self { evidence: judge.note("form is evident"), values, needs_bridge: false, is_evident: true }
    }
}

/// The best score that the command's arguments can give a path or URL.
pub(super) fn best_format_fit(command: &Command, mention: &Mention, judge: Judge<'_>) -> f32 {
    let usual = command.arguments_with_formats().filter(|argument| command.is_usual(argument));
    usual.filter_map(|argument| place(argument, mention, judge)).map(|fit| fit.evidence.score).fold(0.0, f32::max)
}

pub(super) fn fit(argument: &Argument, mention: &Mention, request: &Request<'_>, judge: Judge<'_>) -> Option<Fit> {
    let is_known_value = mention.value == Value::Identifier
        && argument.choices.is_empty()
        && argument.values.contains_key(&mention.text);
    let is_shaped = is_known_value
        || is_shaped(argument, &mention.text) && !request.tokens[mention.tokens.start].is(Class::FromInput);
    // A lone file goes to the option that takes one, and not to its twin that takes several.
    let is_for_several = argument.arity().max > 1 && argument.is_option() && !argument.formats.is_empty();
    let mut fit = match &mention.value {
        _ if !argument.members.is_empty() => members(argument, mention, judge),
        Value::Separator => {
            let parts_fields = says(argument, &["delimiter", "delimiters", "delim", "separator", "sep", "separate"]);
            parts_fields.then(|| Fit::of(judge.note("separator for a separator"), &mention.text))
        }
        // Help seldom says what a value looks like, so a range or a list goes as it was typed.
        Value::Parts(..) | Value::List(_) if is_open(argument) && !request.source(&mention.tokens).contains(' ') => {
            Some(Fit::of(judge.note("value goes as typed"), request.source(&mention.tokens)))
        }
        Value::List(members) => list(argument, members, mention, request, judge),
        Value::Parts(kind, parts) => whole(argument, *kind, parts).map(|values| Fit::evident(judge, values)),
        // An argument that takes `@file` also takes the content itself.
        Value::Quoted if argument.template.is_some() && mention.text.starts_with(['{', '[']) => {
            return Some(Fit::evident(judge, vec![mention.text.clone()]));
        }
        _ if argument.kind().is_place() && is_for_several && !mention.text.contains('*') => None,
        _ if argument.kind().is_place() => place(argument, mention, judge),
        Value::Url if argument.kind() != Kind::Any => None,
        // A shape that fits any dotted name is not meant for files.
        Value::Path(_)
            if known_extension(&mention.text).is_some()
                && !argument.shapes.iter().any(|shape| shape.starts_with("*.")) =>
        {
            single(argument, mention, request, judge)
        }
        _ if is_shaped => Some(Fit::evident(judge, vec![mention.text.clone()])),
        _ => single(argument, mention, request, judge),
    }?;
    if !argument.choices.is_empty() {
        let choice =
            |value: &String| argument.choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)).cloned();
        fit.values = fit.values.iter().map(choice).collect::<Option<_>>()?;
    }
    let before = || request.tokens.iter().take(mention.tokens.start).rev().take(TEMPLATE_REACH);
    let is_asked_for = |words: &[String]| before().any(|token| !token.is_negated && words.contains(&token.lower));
    let chosen = argument.templates.iter().find(|(_, words)| is_asked_for(words)).map(|(template, _)| template);
    match chosen.or(argument.template.as_ref()) {
        Some(_) if is_shaped || mention.value == Value::Formed(Kind::Pair) => {}
        Some(template) => fit.values.iter_mut().for_each(|value| *value = template.replace("{}", value)),
        None if argument.templates.is_empty() => {}
        None => return None,
    }
    let arity = argument.arity();
    (fit.values.len() >= arity.min && (fit.values.len() <= arity.max || argument.repeatable)).then_some(fit)
}

/// A file, folder or URL.
pub(super) fn place(argument: &Argument, mention: &Mention, judge: Judge<'_>) -> Option<Fit> {
    const RIGHT_FORMAT: &str = "place has the right format";
    let (kind, text) = (argument.kind(), mention.text.as_str());
    let extension = known_extension(text);
    let file_formats = || argument.formats.iter().filter(|format| !format.ends_with(':'));
    let has_formats = file_formats().next().is_some();
    let format = match extension {
        Some(_) if !has_formats && argument.role == Some(Role::Output) => Some("output takes any format"),
        _ if !has_formats => Some("place takes any format"),
        Some(_) if is_shaped(argument, text) && text.contains(['%', '*']) => Some(RIGHT_FORMAT),
        Some(extension) => file_formats().any(|format| formats::are_same(format, extension)).then_some(RIGHT_FORMAT),
        None => Some("place has no format"),
    };
    let is_refused = argument.refuses.iter().any(|what| what != "url" && formats::is(text, what));
    let bridged = |how: &str| {
        Some(Fit { needs_bridge: true, ..Fit::of(judge.note(how) + judge.note("place needs another step"), text) })
    };
    let takes_scheme = argument.formats.iter().any(|format| format.strip_suffix(':') == formats::scheme(text));
    let how = match (&mention.value, kind) {
        (Value::Url, Kind::Url) if takes_scheme || argument.formats.is_empty() => {
            if argument.shapes.is_empty() {
                RIGHT_FORMAT
            } else {
                "address should have a shape"
            }
        }
        (Value::Url, Kind::File | Kind::Path) if takes_scheme => format?,
        (Value::Url, Kind::File | Kind::Path) if argument.role.is_some() => {
            return bridged(format.or(is_refused.then_some("place has a format to convert"))?);
        }
        (Value::Url, _) => return None,
        (_, Kind::Url) if argument.formats.is_empty() && text.contains('.') => "address has no scheme",
        (_, Kind::Url) => return None,
        // Help says FILE for anything that has a path.
        (Value::Path(Presence::Folder), Kind::File)
            if !argument.is_option() && argument.formats.is_empty() && argument.role != Some(Role::Output) =>
        {
            "folder for a file"
        }
        (Value::Path(Presence::File), Kind::Folder) | (Value::Path(Presence::Folder), Kind::File) => return None,
        (Value::Path(Presence::Folder), Kind::Path) if has_formats => "folder of some format",
        (Value::Path(Presence::Folder), _) => RIGHT_FORMAT,
        (Value::Path(Presence::Nothing), Kind::Folder) if extension.is_some() => return None,
        (Value::Path(Presence::Nothing), Kind::Folder) if formats::extension(text).is_some() => "folder has a dot",
        (Value::Path(_), Kind::Folder) => RIGHT_FORMAT,
        (Value::Path(_), Kind::Path) if extension.is_none() => "place takes any format",
        (Value::Path(_), _) if is_refused => return bridged(RIGHT_FORMAT),
        (Value::Path(_), _) => format?,
        (Value::Formed(Kind::Glob), _) if argument.arity().max > 1 && kind != Kind::Folder || kind == Kind::Path => {
            format?
        }
        (Value::Quoted | Value::Identifier | Value::Word, Kind::File) if has_formats => return None,
        // It has another reading, as a path.
        (Value::Quoted, _) if extension.is_some() => return None,
        (Value::Quoted | Value::Formed(Kind::Variable), _) => "place is a quotation",
        (Value::Identifier, _) if formats::extension(text).is_some() => return None,
        (Value::Identifier, _) if text.starts_with('.') => "place is a name",
        // What is to be read would be there, and a file would have an extension.
        (Value::Identifier | Value::Word, _)
            if argument.role == Some(Role::Input) || kind != Kind::Folder && argument.role.is_some() =>
        {
            "place is an unlikely word"
        }
        (Value::Identifier, _) => "place is a name",
        (Value::Word, _) => "place is a word",
        _ => return None,
    };
    let is_shaped = has_shape(argument, text);
    let evidence = judge.note(how) + judge.when(is_shaped, "place has the right shape");
    Some(Fit { is_evident: is_shaped || how == RIGHT_FORMAT, ..Fit::of(evidence, text) })
}

/// Whether the argument takes one value, of which the manifest knows nothing for certain.
fn is_open(argument: &Argument) -> bool {
    argument.kind.is_none()
        && argument.value_type == ValueType::Str
        && matches!(argument.kind(), Kind::Any | Kind::Int)
        && argument.choices.is_empty()
}

fn own_words(argument: &Argument) -> impl Iterator<Item = String> {
    let names = [&argument.name, &argument.help].into_iter().chain(&argument.value_name);
    names.flat_map(|text| terms::words(text)).map(str::to_lowercase)
}

/// Whether the argument's name or help has one of these words.
fn says(argument: &Argument, words: &[&str]) -> bool {
    own_words(argument).any(|word| words.contains(&word.as_str()))
}

fn takes_size(argument: &Argument) -> bool {
    is_open(argument) && says(argument, &["size", "rate", "bytes", "speed", "memory"])
}

/// `700M`, as programs write a size.
pub(super) fn is_size(text: &str) -> bool {
    text.strip_suffix(['k', 'K', 'm', 'M', 'g', 'G', 'T']).is_some_and(|amount| amount.parse::<f64>().is_ok())
}

/// Whether a path or URL, or its last part, has one of the argument's shapes.
pub(super) fn has_shape(argument: &Argument, path: &str) -> bool {
    !argument.shapes.is_empty() && (is_shaped(argument, path) || is_shaped(argument, formats::file_name(path)))
}

fn is_shaped(argument: &Argument, text: &str) -> bool {
    let names_form = |shape: &String| {
        let name = shape.strip_prefix('<').and_then(|name| name.strip_suffix('>'));
        name.is_some() && name == terms::form(text).as_deref()
    };
    formats::matches_any(&argument.shapes, text) || argument.shapes.iter().any(names_form)
}

/// A list out of a few known names, each in the singular or the plural.
fn members(argument: &Argument, mention: &Mention, judge: Judge<'_>) -> Option<Fit> {
    let member = |word: &str| {
        argument
            .members
            .iter()
            .find(|member| member.trim_end_matches('s').eq_ignore_ascii_case(word.trim_end_matches('s')))
    };
    let members = mention.text.split(',').map(|word| member(word).map(String::as_str)).collect::<Option<Vec<_>>>()?;
    Some(Fit::of(judge.count("known members", members.len()), members.join(",")))
}

fn list(
    argument: &Argument,
    members: &[usize],
    list: &Mention,
    request: &Request<'_>,
    judge: Judge<'_>,
) -> Option<Fit> {
    let members: Vec<_> = members.iter().map(|&member| &request.mentions[member]).collect();
    let all = |fits: fn(&Value) -> bool| members.iter().all(|member| fits(&member.value));
    match argument.kind() {
        Kind::List if all(|value| matches!(value, Value::Word | Value::Identifier)) => {
            Some(Fit::of(judge.count("names in a list", members.len() - 1), &list.text))
        }
        Kind::Numbers if all(|value| matches!(value, Value::Number(_))) => {
            Some(Fit::of(judge.note("numbers in a list"), &list.text))
        }
        Kind::Pair if !argument.repeatable && all(|value| *value == Value::Formed(Kind::Pair)) => {
            let pairs: Vec<_> = members.iter().map(|member| member.text.as_str()).collect();
            Some(Fit::evident(judge, vec![pairs.join("&")]))
        }
        kind if kind != Kind::Bounds && (argument.arity().max > 1 || argument.repeatable) => {
            let one = |member: &&Mention| {
                if kind.is_place() { place(argument, member, judge) } else { single(argument, member, request, judge) }
            };
            let fits = members.iter().map(one).collect::<Option<Vec<_>>>()?;
            let worst = fits.iter().min_by(|a, b| a.evidence.score.total_cmp(&b.evidence.score))?;
            let evidence = judge.count("values in a list", members.len()) + worst.evidence.clone();
            let values = fits.iter().flat_map(|fit| fit.values.clone()).collect();
            let fit = Fit { evidence, values, needs_bridge: false, is_evident: worst.is_evident };
            fits.iter().all(|fit| !fit.needs_bridge).then_some(fit)
        }
        _ => None,
    }
}

/// An argument that takes all the pieces of a size or a box.
fn whole(argument: &Argument, kind: Kind, parts: &[(&str, String)]) -> Option<Vec<String>> {
    let piece = |name: &String| parts.iter().find(|(known, _)| known == name).map(|(_, text)| text.clone());
    match (kind, parts) {
        _ if kind != argument.kind() => None,
        (Kind::Size, [(_, width), (_, height)]) => Some(vec![format!("{width}x{height}")]),
        (Kind::Bounds, _) => Some(
            argument.parts.iter().map(piece).collect::<Option<_>>().unwrap_or_else(|| bare_bounds(argument, parts)),
        ),
        _ => None,
    }
}

/// Four bare numbers stay in their order, unless only the other common order makes a box.
fn bare_bounds(argument: &Argument, parts: &[(&str, String)]) -> Vec<String> {
    let is_box = |values: &[String]| {
        let side = |name: &str| values.get(argument.parts.iter().position(|part| part == name)?)?.parse::<f64>().ok();
        let is_degrees = values.iter().all(|value| value.parse::<f64>().is_ok_and(|value| value.abs() <= 360.0));
        let is_on_earth = |name| !is_degrees || side(name).is_some_and(|latitude| latitude.abs() <= 90.0);
        side("west") < side("east") && side("south") < side("north") && is_on_earth("south") && is_on_earth("north")
    };
    let given: Vec<_> = parts.iter().map(|(_, text)| text.clone()).collect();
    let swapped = [0, 2, 1, 3].map(|index| given[index].clone()).to_vec();
    if !is_box(&given) && is_box(&swapped) { swapped } else { given }
}

fn single(argument: &Argument, mention: &Mention, request: &Request<'_>, judge: Judge<'_>) -> Option<Fit> {
    const POSSIBLE: &str = "form is possible";
    let (kind, text) = (argument.kind(), mention.text.as_str());
    let evident = |text: String| Some(Fit::evident(judge, vec![text]));
    let is_extension = request.tokens.get(mention.tokens.start).is_some_and(|token| token.is(Class::Extension));
    let how = match (&mention.value, kind) {
        (Value::Identifier, _) if is_size(text) && takes_size(argument) => {
            return Some(Fit::of(judge.note("size for a size"), text));
        }
        // `15s` was typed for the program.
        (Value::Quantity(..), Kind::Any)
            if mention.tokens.len() == 1 && request.is_value[mention.tokens.start] && !says(argument, &["seconds"]) =>
        {
            return Some(Fit::of(judge.note("value goes as typed"), request.source(&mention.tokens)));
        }
        (Value::Quantity(amount, unit), Kind::Any | Kind::Int | Kind::Float) => {
            return in_stated_unit(argument, *amount, *unit)
                .map(|text| Fit::of(judge.note("unit is in the help"), text));
        }
        (Value::Quantity(amount, unit), _) => return evident(quantity(kind, *amount, *unit)?),
        (Value::Formed(formed), _) if *formed == kind => return evident(text.to_owned()),
        (Value::Quoted, Kind::Sentence) if text.contains(' ') => return evident(text.to_owned()),
        // "png files"
        (Value::Word | Value::Identifier, Kind::Glob) if is_extension => {
            return Some(Fit::of(judge.note("pattern from a format"), format!("*.{}", text.to_lowercase())));
        }
        (Value::Formed(Kind::Glob), Kind::Regex) => {
            return Some(Fit::of(judge.note("form is likely"), glob_as_regex(text)));
        }
        (Value::Identifier, Kind::Glob) => "identifier for a name",
        (Value::Word, Kind::Glob) => "word for a name",
        (Value::Path(_), Kind::Glob) => POSSIBLE,
        (Value::Quoted, Kind::Glob) => POSSIBLE,
        (Value::Formed(Kind::Variable), _) if argument.is_secret() => "form is likely",
        (Value::Formed(_), Kind::Any) => POSSIBLE,
        // A number keeps its unit: "3 hours" are not 3 days.
        (Value::Number(_), Kind::Seconds | Kind::Days | Kind::Hertz | Kind::Bytes)
            if request.unit_of(mention).is_some() =>
        {
            return None;
        }
        (Value::Number(amount), Kind::Int | Kind::Hertz | Kind::Bytes | Kind::Days) if amount.fract() == 0.0 => {
            POSSIBLE
        }
        (Value::Number(_), Kind::Float | Kind::Numbers | Kind::Seconds) => POSSIBLE,
        (Value::Number(_), Kind::Size | Kind::Any) if argument.is_option() => POSSIBLE,
        (Value::Number(_), Kind::Name | Kind::Size | Kind::Regex | Kind::Any) => "number for a name",
        // An id may by chance have only digits, or only letters.
        (Value::Number(_) | Value::Word, Kind::Id)
            if text.len() >= 4 && text.chars().all(|c| c.is_ascii_hexdigit()) =>
        {
            "word for a name"
        }
        (Value::Quoted, Kind::Text | Kind::Keywords | Kind::Sentence) => "form is likely",
        // It has another reading, as a path.
        (Value::Quoted, Kind::Name | Kind::List) if known_extension(text).is_some() => return None,
        (Value::Quoted, Kind::Name | Kind::Regex | Kind::List) if text.contains(' ') => "several words for a name",
        (Value::Quoted, Kind::Name | Kind::Regex | Kind::List | Kind::Any) => POSSIBLE,
        (Value::Identifier, Kind::Name | Kind::Regex | Kind::List | Kind::Text | Kind::Keywords | Kind::Any) => {
            "identifier for a name"
        }
        (Value::Word, Kind::Name | Kind::Regex | Kind::List | Kind::Any) => "word for a name",
        (Value::Path(_) | Value::Url, Kind::Any) => POSSIBLE,
        // `User.save` and `app/models.py` name things too.
        (Value::Path(_), Kind::Name | Kind::Regex | Kind::Text) => "path for a name",
        _ => return None,
    };
    let is_outside_shapes = !argument.shapes.is_empty() && argument.template.is_none() && argument.values.is_empty();
    Some(Fit::of(judge.note(how) + judge.when(is_outside_shapes, "value lacks the usual shape"), text))
}

/// An amount for an argument whose name or help says what it is measured in.
pub(super) fn in_stated_unit(argument: &Argument, amount: f64, unit: Unit) -> Option<String> {
    if unit.dimension == Dimension::Bytes && takes_size(argument) && amount.fract() == 0.0 {
        let power = unit.factor.log(1024.0).round() as usize;
        return Some(format!("{amount}{}", ["", "K", "M", "G"].get(power)?));
    }
    let mut stated = own_words(argument).filter(|word| word.len() > 2).filter_map(|word| super::english::unit(&word));
    let converted = amount * unit.factor / stated.find(|stated| stated.dimension == unit.dimension)?.factor;
    (converted.fract() == 0.0).then(|| converted.to_string())
}

fn quantity(kind: Kind, amount: f64, unit: Unit) -> Option<String> {
    let base = (amount * unit.factor * 1000.0).round() / 1000.0;
    Some(match (kind, unit.dimension) {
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
    })
}

fn glob_as_regex(glob: &str) -> String {
    let body = glob.trim_matches('*').replace('.', r"\.").replace('*', ".*").replace('?', ".");
    format!("{}{body}{}", if glob.starts_with('*') { "" } else { "^" }, if glob.ends_with('*') { "" } else { "$" })
}
