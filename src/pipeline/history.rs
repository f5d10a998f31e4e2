//! The commands that ran and succeeded: one `{"ts", "cmd"}` row a line, as the Python wizard writes them.
//!
//! A row with no `format_version` is version 1.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::events::timestamp;
use crate::plan::Step;
use crate::syntax::words;
use crate::sys::files::{self, Access};
use crate::sys::jsonl::{self, Rows};
use crate::text::redact;

/// The command lines that ran and succeeded, with secrets masked. Several sessions can write at once.
#[derive(Clone, Debug)]
pub struct History {
    path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Row {
    #[serde(default)]
    ts: String,
    cmd: String,
}

impl History {
    /// The history in this file, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Adds the line of these steps, which pipes join.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn add(&self, steps: &[Step]) -> io::Result<()> {
        jsonl::append(&self.path, &Row { ts: timestamp(), cmd: Step::pipeline_text(steps) })
    }

    /// The lines, oldest first, with repeats in a row counted once. A damaged row is skipped.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn lines(&self) -> io::Result<Vec<String>> {
        Ok(self.load()?.rows)
    }

    /// Forgets every line.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn clear(&self) -> io::Result<()> {
        // An empty file stays, so that the Python wizard's history is not taken over again.
        files::write_atomic(&self.path, "", Access::Private)
    }

    pub(crate) fn load(&self) -> io::Result<Rows<String>> {
        let Rows { rows, corrupt_lines } = jsonl::read::<Row>(&self.path)?;
        let mut rows: Vec<_> = rows.into_iter().map(|row| row.cmd).collect();
        rows.dedup();
        Ok(Rows { rows, corrupt_lines })
    }

    /// Until there is a history, makes it a copy of the Python wizard's at `former`, passed through `mask`.
    pub(crate) fn take_over(&self, former: &Path, mask: impl Fn(&str) -> String) -> io::Result<()> {
        if self.path.exists() || !former.is_file() {
            return Ok(());
        }
        let rows = jsonl::read::<Row>(former)?.rows.into_iter();
        jsonl::write(&self.path, rows.map(|row| Row { cmd: redact::mask(&mask(&renamed(&row.cmd))), ..row }))
    }
}

/// The toolkit was first published as `datavizhub`.
fn renamed(line: &str) -> String {
    let (pieces, mut renamed) = (words::of_command(line), line.to_owned());
    let programs = pieces.split(|piece| piece.kind == words::Kind::Separator).filter_map(<[_]>::first);
    for program in programs.rev().filter(|program| program.text == "datavizhub") {
        renamed.replace_range(program.span.clone(), "zyra");
    }
    renamed
}
