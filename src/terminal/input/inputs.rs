//! The lines that were typed at a prompt: one `{"format_version", "line"}` row each, shared by all sessions.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::sys::files;
use crate::sys::jsonl;

const FORMAT_VERSION: u32 = 1;
pub(super) const KEPT: usize = 2000;
/// A longer line is a paste, which nobody recalls with Up.
const LINE_LIMIT: usize = 8 << 10;

pub(super) struct Inputs {
    path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Row {
    format_version: u32,
    line: String,
}

impl Inputs {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// The latest lines, oldest first.
    pub(super) fn load(&self) -> io::Result<Vec<String>> {
        let rows = jsonl::read::<Row>(&self.path)?.rows;
        let older = rows.len().saturating_sub(KEPT);
        Ok(rows.into_iter().skip(older).map(|row| row.line).collect())
    }

    pub(super) fn add(&self, line: &str) -> io::Result<()> {
        let rows = jsonl::read::<Row>(&self.path)?.rows;
        if line.trim().is_empty() || line.len() > LINE_LIMIT || rows.last().is_some_and(|last| last.line == line) {
            return Ok(());
        }
        // Rewritten seldom, since another session's line could be lost meanwhile.
        if rows.len() >= 2 * KEPT {
            jsonl::rewrite(&self.path, |rows| drop(rows.drain(..rows.len().saturating_sub(KEPT))))?;
        }
        jsonl::append(&self.path, &Row { format_version: FORMAT_VERSION, line: line.to_owned() })
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        files::if_present(std::fs::remove_file(&self.path)).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_stays_bounded_and_keeps_the_latest() {
        let folder = tempfile::tempdir().unwrap();
        let inputs = Inputs::new(folder.path().join("inputs"));
        let rows: String = (0..2 * KEPT).map(|n| format!("{{\"format_version\":1,\"line\":\"{n}\"}}\n")).collect();
        std::fs::write(&inputs.path, rows).unwrap();
        ["two\nlines", "two\nlines", " "].iter().for_each(|line| inputs.add(line).unwrap());
        assert_eq!(inputs.load().unwrap()[KEPT - 2..], [(2 * KEPT - 1).to_string(), "two\nlines".to_owned()]);
        assert_eq!(std::fs::read_to_string(&inputs.path).unwrap().lines().count(), KEPT + 1);
    }
}
