//! `cd`, which no process can do for the session.

use super::Interactive;
use crate::syntax::words::{self, Kind};
use crate::terminal::{Error, Result};

/// The folder, if `line` is a `cd` and nothing more. With none, it is the home folder.
pub(super) fn target(line: &str) -> Option<String> {
    let pieces = words::of_command(line);
    if pieces.first()?.text != "cd" || pieces.iter().any(|piece| piece.kind != Kind::Word) {
        return None;
    }
    match &pieces[1..] {
        [] => Some("~".to_owned()),
        // In quotes, a tilde is a name.
        [folder] if line[folder.span.clone()].starts_with(['"', '\'', '\\']) && folder.text.starts_with('~') => {
            Some(format!("./{}", folder.text))
        }
        [folder] => Some(folder.text.clone()),
        _ => None,
    }
}

impl Interactive<'_> {
    pub(super) fn change_folder(&mut self, target: &str) -> Result {
        let workspace = self.console.session.workspace();
        let path = match target {
            "-" => self.previous.clone().ok_or_else(|| Error::usage("there is no earlier folder yet"))?,
            "~" => workspace.resolve("~/"),
            _ => workspace.resolve(target),
        };
        let folder = path.read_dir().and_then(|_| path.canonicalize());
        let folder = folder.map_err(|error| Error::file("go to", target.as_ref(), error))?;
        let moved = self.console.host.move_to(&folder, workspace);
        self.previous = Some(workspace.folder().to_owned());
        self.console.session.set_workspace(moved);
        self.console.ui.notice(folder.display());
        Ok(())
    }
}
