//! How a file's content has changed.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::scan::Change;
use super::{Node, about};
use crate::sys::files;

const TEXT_LIMIT: u64 = 1 << 20;
/// After this the diff is still right, but longer than it need be.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug, PartialEq)]
pub(crate) enum Difference {
    /// No file is involved, or its content stays.
    None,
    /// The hunks of a unified diff.
    Text(String),
    Binary,
    TooLarge,
}

pub(super) fn of(change: &Change, lower: &Path, upper: &Path) -> io::Result<Difference> {
    let sizes = [&change.before, &change.after].map(|node| node.as_ref().and_then(Node::bytes));
    let [old, new] = [lower, upper].map(|layer| layer.join(&change.path));
    let read = |path: &Path, size: Option<u64>| size.map_or(Ok(Vec::new()), |_| fs::read(path));
    let compare = || {
        if sizes[0] == sizes[1] && (sizes[0].is_none() || files::have_same_content(&old, &new)?) {
            return Ok(Difference::None);
        } else if sizes.iter().flatten().any(|size| *size > TEXT_LIMIT) {
            return Ok(Difference::TooLarge);
        }
        let texts = [read(&old, sizes[0])?, read(&new, sizes[1])?];
        let [Some(old), Some(new)] = texts.map(|bytes| String::from_utf8(bytes).ok().filter(|it| !it.contains('\0')))
        else {
            return Ok(Difference::Binary);
        };
        let hunks = similar::TextDiff::configure().timeout(PATIENCE).diff_lines(&old, &new).unified_diff().to_string();
        Ok(if hunks.is_empty() { Difference::None } else { Difference::Text(hunks) })
    };
    compare().map_err(|error| about(&change.path, error))
}
