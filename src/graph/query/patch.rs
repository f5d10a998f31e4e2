//! Reads `git diff --unified=0 --no-prefix --no-renames`.

use std::collections::BTreeMap;

use crate::graph::Language;
use crate::text::without_bom;

/// What became of one file.
#[derive(Default)]
pub(super) struct Patch<'a> {
    pub hunks: Vec<Hunk<'a>>,
    pub is_created: bool,
    pub is_deleted: bool,
}

pub(super) struct Hunk<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
}

pub(super) struct Side<'a> {
    /// The number of its first line; if it has none, of the line that follows.
    pub start: u32,
    pub lines: Vec<&'a str>,
}

pub(super) fn read(diff: &str) -> BTreeMap<&str, Patch<'_>> {
    let mut files = BTreeMap::new();
    let (mut path, mut patch) = ("", Patch::default());
    for line in diff.lines().chain(["diff --git "]) {
        if line.starts_with("diff --git ") {
            files.extend(Some((path, std::mem::take(&mut patch))).filter(|(_, patch)| !patch.hunks.is_empty()));
        } else if let Some(ranges) = line.strip_prefix("@@ ") {
            let mut sides = ranges.split(' ').filter_map(|side| {
                let side = side.get(1..)?;
                let (start, length) = side.split_once(',').unwrap_or((side, "1"));
                Some(Side { start: start.parse::<u32>().ok()? + u32::from(length == "0"), lines: Vec::new() })
            });
            patch.hunks.extend(sides.next().zip(sides.next()).map(|(old, new)| Hunk { old, new }));
        } else if let Some(hunk) = patch.hunks.last_mut() {
            hunk.old.lines.extend(line.strip_prefix('-').map(without_bom));
            hunk.new.lines.extend(line.strip_prefix('+'));
        } else if let Some(name) = line.strip_prefix("--- ").or(line.strip_prefix("+++ ")) {
            match name {
                "/dev/null" if line.starts_with('-') => patch.is_created = true,
                "/dev/null" => patch.is_deleted = true,
                _ => path = name.trim_end_matches('\t').trim_matches('"'),
            }
        }
    }
    files
}

impl Side<'_> {
    fn end(&self) -> u32 {
        self.start + self.lines.len() as u32
    }

    /// The numbers of its lines that are neither blank nor a comment.
    pub fn written(&self, language: Language) -> impl Iterator<Item = u32> {
        let comment = if language == Language::Python { "#" } else { "//" };
        let is_code = move |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with(comment);
        (self.start..).zip(&self.lines).filter(move |(_, line)| is_code(line)).map(|(number, _)| number)
    }
}

impl Patch<'_> {
    /// The text that the file had, given the one that it has.
    pub fn undo(&self, text: &str) -> String {
        let (mut kept, mut old, mut next) = (text.lines(), Vec::new(), 1);
        for hunk in &self.hunks {
            old.extend(kept.by_ref().take(hunk.new.start.saturating_sub(next) as usize));
            kept.by_ref().take(hunk.new.lines.len()).for_each(drop);
            old.extend(&hunk.old.lines);
            next = hunk.new.end();
        }
        old.extend(kept);
        old.join("\n") + "\n"
    }

    /// Where an old line is now. If it was rewritten, those of the new lines that `holds` accepts.
    pub fn follow(&self, line: u32, holds: impl Fn(&str) -> bool) -> Vec<u32> {
        match self.hunks[..self.hunks.partition_point(|hunk| hunk.old.start <= line)].last() {
            None => vec![line],
            Some(Hunk { old, new }) if line >= old.end() => vec![line - old.end() + new.end()],
            Some(Hunk { new, .. }) => {
                (new.start..).zip(&new.lines).filter(|(_, text)| holds(text)).map(|(number, _)| number).collect()
            }
        }
    }
}
