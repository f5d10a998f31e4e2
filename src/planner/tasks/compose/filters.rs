//! A slot's value as each program's own language needs it.
//!
//! Invariant: a value that was not read as a pattern matches and prints as itself, whatever characters it has.

use super::spelling::parent;
use crate::planner::tasks::read::{Form, Item};
use crate::text::lists;

const MINUTE: u64 = 60;
const HOUR: u64 = 3600;
const DAY: u64 = 86_400;

/// The filters that need nothing but the value. `None` where the value does not suit one.
pub(super) fn apply(filter: &str, items: Vec<Item>) -> Option<Vec<Item>> {
    let one = |text: String| Some(vec![Item::literal(text)]);
    let joined = |between: &str| one(items.iter().map(|item| &*item.text).collect::<Vec<_>>().join(between));
    let flag = |is_needed: bool, flag: &str| Some(Vec::from_iter(is_needed.then(|| Item::literal(flag))));
    let ignores_case = items.iter().any(|item| item.ignores_case);
    match filter {
        "grep" => Some(grep(&items)),
        "regex" => one(regex(&items).replace('/', r"\/")),
        "pattern" => one(regex(&items)),
        "extended" => flag(is_extended(&regex(&items)), "-E"),
        "nocase" => flag(ignores_case, "-i"),
        "i" => one(if ignores_case { "i" } else { "" }.to_owned()),
        "commas" => joined(","),
        "letters" => joined(""),
        "spaces" => joined(" "),
        "fields" => one(items.iter().map(field).collect::<Vec<_>>().join(", ")),
        "first" => Some(items.into_iter().take(1).collect()),
        "last" => Some(items.into_iter().last().into_iter().collect()),
        "count" => one(items.len().to_string()),
        _ => items.into_iter().map(|item| each(filter, item)).collect(),
    }
}

fn each(filter: &str, item: Item) -> Option<Item> {
    let (text, whole) = (item.text.as_str(), item.text.parse::<u64>().ok());
    let name = text.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let (stem, extension) = name.rfind('.').filter(|&at| at > 0).map_or((name, ""), |at| name.split_at(at));
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite)
        && !(text.starts_with('0') && text.len() > 1 && !text.starts_with("0."));
    let is_textual = matches!(&item.form, Form::Field { column, .. } if !column.is_numeric && !["true", "false", "null"].contains(&text));
    let text = match (filter, &item.form) {
        ("replacement", _) => {
            text.replace('\\', r"\\").replace('/', r"\/").replace('&', r"\&").replace('\n', r"\n").replace('\t', r"\t")
        }
        ("line", _) => text.replace('\\', r"\\").replace('\n', r"\n"),
        ("awk", _) if is_number => text.to_owned(),
        ("value", _) if !is_textual && (is_number || ["true", "false", "null"].contains(&text)) => text.to_owned(),
        ("awk" | "jq" | "value", _) => serde_json::Value::from(text).to_string(),
        ("glob", Form::Glob) => text.to_owned(),
        ("glob", Form::Regex) => return None,
        ("glob", _) => escape_glob(text),
        ("set", _) => text
            .replace('\\', r"\\")
            .replace('\t', r"\t")
            .replace('\n', r"\n")
            .replace('[', r"\[")
            .replace('-', r"\055"),
        ("percent", _) => text.replace('%', "%%"),
        ("column", Form::Field { column, .. }) => return Some(Item { text: column.address.clone(), ..item }),
        ("heading", Form::Field { column, .. }) => column.names.first()?.clone(),
        ("end", Form::Period { end }) => end.clone(),
        ("next", _) => whole?.checked_add(1)?.to_string(),
        ("previous", _) => whole?.checked_sub(1)?.to_string(),
        ("unit", _) => in_units(whole?, ["c", "k", "M", "G"]),
        ("short", _) => in_units(whole?, ["", "K", "M", "G"]),
        // find counts whole days and drops the rest, which matters only for short spans.
        ("clock", _) => if is_in_days(whole?) { "time" } else { "min" }.to_owned(),
        ("ticks", _) => if is_in_days(whole?) { whole? / DAY } else { whole?.div_ceil(MINUTE) }.to_string(),
        ("days", _) => (whole.filter(|seconds| seconds.is_multiple_of(DAY))? / DAY).to_string(),
        ("ago", _) => {
            let units = [
                (365 * DAY, "years"),
                (30 * DAY, "months"),
                (7 * DAY, "weeks"),
                (DAY, "days"),
                (HOUR, "hours"),
                (MINUTE, "minutes"),
                (1, "seconds"),
            ];
            let is_exact = |&(length, unit): &(u64, &str)| whole.is_some_and(|it| it % length == 0) && unit != "months";
            units
                .into_iter()
                .find(is_exact)
                .map(|(length, unit)| format!("{} {unit}", whole.unwrap_or_default() / length))?
        }
        ("bare", _) => return Some(Item { text: text.trim_end_matches('/').to_owned(), ..item }),
        ("name", _) => name.to_owned(),
        ("undotted", _) => name.trim_start_matches('.').to_owned(),
        ("stem", _) => stem.to_owned(),
        ("extension", _) => extension.to_owned(),
        ("folder", _) => return Some(Item::path(parent(text))),
        ("comment", _) => comment_mark(name, extension)?.to_owned(),
        ("lower", _) => text.to_lowercase(),
        ("upper", _) => text.to_uppercase(),
        _ => return None,
    };
    Some(Item { text, form: Form::Literal, ..item })
}

/// What starts a comment in a file of this name.
fn comment_mark(name: &str, extension: &str) -> Option<&'static str> {
    let kind = if extension.is_empty() { name } else { &extension[1..] }.to_lowercase();
    let mut rows = lists::lines(include_str!("comments.txt")).filter_map(|line| line.split_once(": "));
    let listed = rows.find(|(kinds, _)| kinds.split(' ').any(|it| it == kind));
    Some(listed.map_or("#", |(_, mark)| mark)).filter(|mark| *mark != "none")
}

fn is_in_days(seconds: u64) -> bool {
    seconds.is_multiple_of(DAY) && seconds > 2 * DAY
}

fn in_units(bytes: u64, names: [&str; 4]) -> String {
    let power =
        (0..names.len()).rfind(|power| bytes.is_multiple_of(1 << (10 * power))).filter(|_| bytes > 0).unwrap_or(0);
    format!("{}{}", bytes >> (10 * power), names[power])
}

/// A column as awk or jq reads it.
fn field(item: &Item) -> String {
    if item.text.starts_with('.') { item.text.clone() } else { format!("${}", item.text) }
}

pub(super) fn escape_glob(text: &str) -> String {
    text.chars().flat_map(|c| "*?[\\".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// An extended regular expression that matches any of the items.
fn regex(items: &[Item]) -> String {
    let one = |item: &Item| match item.form {
        Form::Regex => item.text.clone(),
        _ => item
            .text
            .chars()
            .flat_map(|c| r".[\*^$+?(){}|".contains(c).then_some('\\').into_iter().chain([c]))
            .collect(),
    };
    let alternatives = items.iter().map(one).collect::<Vec<_>>().join("|").replace('\n', r"\n");
    let has_choice = items.len() > 1 || matches!(items, [Item { form: Form::Regex, text, .. }] if text.contains('|'));
    if has_choice { format!("({alternatives})") } else { alternatives }
}

/// Whether a basic expression would read it otherwise.
fn is_extended(regex: &str) -> bool {
    regex.contains(['(', ')', '{', '}', '+', '?', '|'])
}

/// The options and the pattern with which grep finds any of the items.
fn grep(items: &[Item]) -> Vec<Item> {
    let mut words = Vec::from_iter(items.iter().any(|item| item.ignores_case).then(|| "-i".to_owned()));
    let pattern = match items {
        [only] if !matches!(only.form, Form::Regex) => {
            words.extend(only.text.contains(['.', '[', '\\', '*', '^', '$']).then(|| "-F".to_owned()));
            only.text.clone()
        }
        [only] => {
            words.extend(is_extended(&only.text).then(|| "-E".to_owned()));
            only.text.clone()
        }
        _ => {
            let whole = regex(items);
            words.push("-E".to_owned());
            whole[1..whole.len() - 1].to_owned()
        }
    };
    words.extend(pattern.starts_with('-').then(|| "-e".to_owned()));
    words.into_iter().chain([pattern]).map(Item::literal).collect()
}
