//! The names that a recipe can use and the code gives a meaning, and the form in which words are compared.

use std::borrow::Cow;

/// The kinds of value that code finds. `value` lines add others.
#[rustfmt::skip]
pub(super) const KINDS: &[&str] = &[
    "path", "file", "folder", "target", "name", "new", "glob", "extension", "fragment", "listing",
    "text", "sighting", "quotation", "literal", "word", "sentence", "url", "variable", "flags", "command", "section",
    "number", "count", "ordinal", "size", "span", "date", "mode", "sum", "clock",
    "column", "measure", "cell", "key", "newkey", "quantity", "conversion",
    "branch", "tag", "revision", "remote",
];

/// The holes that the composer fills.
#[rustfmt::skip]
pub(in crate::planner::tasks) const HOLES: &[&str] = &[
    "options", "files", "file", "input", "find", "names", "tree", "roots", "spared", "current",
    "where", "tests", "rows", "fs", "separator", "header", "label", "measure", "dates", "times", "digits",
    "array", "uid",
];

/// What a `run` line's conditions may ask.
#[rustfmt::skip]
pub(super) const FACTS: &[&str] = &[
    "files", "named", "found", "unnamed", "place", "contents", "whole", "executes", "deep", "sparing", "ranked", "listed", "plural",
    "piped", "last", "edit", "negated", "after", "with", "repository", "table", "json", "narrowed", "header", "separator",
];

/// What a hole can do to its value.
#[rustfmt::skip]
pub(super) const FILTERS: &[&str] = &[
    "grep", "regex", "pattern", "line", "extended", "nocase", "i", "replacement", "awk", "jq", "value", "glob", "set", "percent",
    "commas", "letters", "spaces", "fields", "first", "last", "column", "heading", "count",
    "next", "previous", "unit", "short", "clock", "ticks", "days", "ago", "end",
    "bare", "name", "undotted", "stem", "extension", "folder", "comment", "lower", "upper", "replace", "within", "relative",
];

pub(in crate::planner::tasks) fn singular(word: &str) -> Cow<'_, str> {
    let is_long_enough = word.len() > 3 || word == "ids";
    match word.strip_suffix('s').filter(|_| is_long_enough && word.bytes().all(|byte| byte.is_ascii_lowercase())) {
        Some(_) if let Some(start) = word.strip_suffix("ies") => format!("{start}y").into(),
        Some(_) if ["ches", "shes", "xes", "sses"].iter().any(|it| word.ends_with(it)) => word[..word.len() - 2].into(),
        Some(start) if !start.ends_with(['s', 'u', 'i']) => start.into(),
        _ => word.into(),
    }
}
