//! The definitions that a diff touches.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::{Graph, Node};
use crate::graph::{Language, Result};

/// The first line and the number of lines, before and after.
type Hunk = [(u32, u32); 2];

/// Reads `git diff --unified=0 --no-prefix --no-renames`.
fn hunks(diff: &str) -> BTreeMap<&str, Vec<Hunk>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    let (mut path, mut in_header) = ("", false);
    for line in diff.lines() {
        if line.starts_with("diff --git ") {
            in_header = true;
        } else if let Some(name) = line.strip_prefix("--- ").or(line.strip_prefix("+++ ")).filter(|_| in_header) {
            path = if name == "/dev/null" { path } else { name.trim_end_matches('\t').trim_matches('"') };
        } else if let Some(ranges) = line.strip_prefix("@@ ") {
            in_header = false;
            let mut sides = ranges.split(' ').filter_map(|side| {
                let side = side.get(1..)?;
                let (start, length) = side.split_once(',').unwrap_or((side, "1"));
                Some((start.parse().ok()?, length.parse().ok()?))
            });
            files.entry(path).or_default().extend(sides.next().zip(sides.next()).map(Hunk::from));
        }
    }
    files
}

impl Graph {
    /// The innermost definitions around the changed lines, and the changed source files that the graph lacks.
    pub(super) fn touched(&self, diff: &str) -> Result<(Vec<Node>, Vec<String>)> {
        let changed_since = self.changed_files()?;
        let (mut touched, mut unknown) = (BTreeSet::new(), Vec::new());
        for (path, hunks) in hunks(diff) {
            let Some(file) = self.file_at(path)? else {
                unknown.extend(Language::of(path).map(|_| path.to_owned()));
                continue;
            };
            // A file that was learned before the edit has the old side's line numbers.
            let side = usize::from(!changed_since.iter().any(|changed| changed == path));
            let spans = self.spans(&file)?;
            for (start, length) in hunks.iter().map(|hunk| hunk[side]) {
                for line in start..start.saturating_add(length.max(1)).min(file.end_line.unwrap_or(0) + 2) {
                    let around = spans.iter().filter(|(_, span)| span.contains(&line));
                    let innermost = around.min_by_key(|(_, span)| span.end() - span.start());
                    touched.insert(innermost.map_or(file.id, |(id, _)| *id));
                }
            }
        }
        Ok((touched.into_iter().map(|id| self.node(id)).collect::<Result<_>>()?, unknown))
    }

    fn spans(&self, file: &Node) -> Result<Vec<(u32, RangeInclusive<u32>)>> {
        let last = self.family(file)?.last().copied().unwrap_or(file.id);
        let query = "SELECT id, first_line, last_line FROM nodes WHERE id > ? AND id <= ?";
        let mut statement = self.connection.prepare_cached(query)?;
        let spans = statement.query_map([file.id, last], |row| Ok((row.get(0)?, row.get(1)?..=row.get(2)?)))?;
        Ok(spans.collect::<rusqlite::Result<_>>()?)
    }
}
