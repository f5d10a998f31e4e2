//! The files that lie between two numbered ones, as in "from tas_2020.nc to tas_2022.nc".

use super::Desk;
use crate::data;

pub(super) struct Span {
    /// In the order of their numbers, with both ends.
    pub(super) files: Vec<String>,
    /// No other reading of the numbers gives other files.
    pub(super) is_clear: bool,
}

/// The text between the numbers of a name, and the numbers.
fn parts(name: &str) -> (Vec<&str>, Vec<u128>) {
    let texts = name.split(|it: char| it.is_ascii_digit()).filter(|text| !text.is_empty());
    (texts.collect(), name.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse).collect())
}

/// Whether two names differ, and only in their numbers.
pub(super) fn are_siblings(one: &str, other: &str) -> bool {
    let ((texts, numbers), (other_texts, other_numbers)) = (parts(one), parts(other));
    texts == other_texts && numbers.len() == other_numbers.len() && numbers != other_numbers
}

/// `None` unless the two are siblings in one folder.
pub(super) fn between(first: &str, last: &str, desk: &Desk<'_>) -> Option<Span> {
    let (folder, first) = first.split_at(first.rfind('/').map_or(0, |slash| slash + 1));
    let last = last.strip_prefix(folder).filter(|last| are_siblings(first, last))?;
    let ((_, start), (_, end)) = (parts(first), parts(last));
    let range = (&start).min(&end)..=(&start).max(&end);
    let names = data::names_in(&desk.workspace.resolve(if folder.is_empty() { "." } else { folder }));
    let alike = names.iter().filter(|name| *name == first || are_siblings(first, name));
    let mut found: Vec<_> = alike.map(|name| (parts(name).1, name)).filter(|(its, _)| range.contains(&its)).collect();
    found.sort();
    // A later number that both ends share may be a level, which stays, or a month, which does not.
    let count = found.len();
    found.retain(|(its, _)| (0..its.len()).all(|at| start[at] != end[at] || its[at] == start[at]));
    let files: Vec<_> = found.iter().map(|(_, name)| format!("{folder}{name}")).collect();
    Some(Span { is_clear: start < end && files.len() == count, files }).filter(|span| span.files.len() > 1)
}
