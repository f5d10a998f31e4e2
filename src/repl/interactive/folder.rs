//! `cd`, which no process can do for the session.

use std::path::Path;

use super::Interactive;
use crate::syntax::words::{self, Kind};
use crate::terminal::{Error, Result};

/// Whether `line` is a `cd` and nothing more.
pub(super) fn is_cd(line: &str) -> bool {
    let pieces = words::of_command(line);
    matches!(&pieces[..], [first] | [first, _] if first.text == "cd") && pieces.iter().all(|it| it.kind == Kind::Word)
}

impl Interactive<'_> {
    /// It changes no file, so it needs no yes, and a dry run does it too.
    pub(super) fn cd(&mut self, line: &str) -> Result {
        let folder = if line.split_whitespace().eq(["cd", "-"]) {
            self.previous.clone().ok_or_else(|| Error::usage("there is no earlier folder yet"))?
        } else {
            let plan = self.typed(line)?;
            let folder = plan.steps().first().and_then(|step| step.destination(self.console.session.workspace()));
            folder.ok_or_else(|| Error::usage("that names no folder"))?
        };
        self.move_to(&folder)
    }

    pub(super) fn move_to(&mut self, path: &Path) -> Result {
        let folder = path.read_dir().and_then(|_| path.canonicalize());
        let folder = folder.map_err(|error| Error::file("go to", path, error))?;
        let workspace = self.console.session.workspace();
        let moved = self.console.host.move_to(&folder, workspace);
        self.previous = Some(workspace.folder().to_owned());
        self.console.session.set_workspace(moved);
        self.console.ui.notice(folder.display());
        Ok(())
    }
}
