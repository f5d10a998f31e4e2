//! File formats, by name and by extension.

use std::sync::LazyLock;

use crate::text::lists;

/// Each name and extension, with the usual extension of its format. A line of the file has a format's names, a colon,
/// and its extensions with the usual one first.
static FORMATS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let pairs = |(names, extensions): (&'static str, std::str::SplitAsciiWhitespace<'static>)| {
        let usual = extensions.clone().next().unwrap_or(names);
        names.split(' ').chain(extensions).map(move |word| (word, usual))
    };
    lists::rows(include_str!("formats.txt"), ": ").flat_map(pairs).collect()
});

/// The usual extension for a format's name or any of its extensions. Unknown ones stand for themselves.
pub(crate) fn usual_extension(format: &str) -> &str {
    FORMATS.iter().find(|(word, _)| word.eq_ignore_ascii_case(format)).map_or(format, |(_, usual)| usual)
}

pub(crate) fn are_same(one: &str, other: &str) -> bool {
    usual_extension(one).eq_ignore_ascii_case(usual_extension(other))
}

/// The scheme of a URL.
pub(crate) fn scheme(value: &str) -> Option<&str> {
    let (scheme, rest) = value.split_once(':')?;
    (!scheme.is_empty() && rest.starts_with("//") && scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '+'))
        .then_some(scheme)
}

/// The last part of a path, or of a URL's path.
pub(crate) fn file_name(value: &str) -> &str {
    let path = match scheme(value) {
        Some(scheme) => value[scheme.len() + 3..]
            .split(['?', '#'])
            .next()
            .and_then(|rest| rest.split_once('/'))
            .map_or("", |split| split.1),
        None => value,
    };
    path.trim_end_matches('/').rsplit('/').next().unwrap_or("")
}

/// The extension of a path or URL.
pub(crate) fn extension(value: &str) -> Option<&str> {
    let (stem, extension) = file_name(value).rsplit_once('.')?;
    let is_plausible = extension.len() <= 8 && extension.chars().all(|c| c.is_ascii_alphanumeric());
    (!stem.is_empty() && is_plausible && extension.contains(|c: char| c.is_ascii_alphabetic())).then_some(extension)
}

/// Whether `value` matches one of these glob patterns.
pub(crate) fn matches_any(patterns: &[String], value: &str) -> bool {
    patterns.iter().any(|pattern| glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(value)))
}

/// Whether `value` is `what`, or a file in that format. `url`, `stdin` and `folder` go by the value's form.
pub(crate) fn is(value: &str, what: &str) -> bool {
    match what {
        "url" => scheme(value).is_some(),
        "stdin" => value == "-",
        "folder" => value.ends_with('/'),
        _ => value == what || extension(value).is_some_and(|extension| are_same(extension, what)),
    }
}
