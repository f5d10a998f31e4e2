//! The user's editor.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::Ordering;

use super::ui::SavedModes;
use super::{Error, Result, Ui};
use crate::sys::files::{self, Access};

pub(crate) const VARIABLES: [&str; 2] = ["VISUAL", "EDITOR"];
const FALLBACKS: &[&str] = &["editor", "nano", "vi", "notepad"];
const SIZE_LIMIT: u64 = 1 << 20;

/// An editor with its arguments, and the setting that names it.
pub(crate) struct Chosen {
    pub(crate) command: String,
    pub(crate) source: String,
}

pub(crate) fn from_environment() -> Option<Chosen> {
    let chosen = |name: &&str| Some(Chosen { command: std::env::var(name).ok()?, source: (*name).to_owned() });
    VARIABLES.iter().filter_map(chosen).find(|chosen| !chosen.command.trim().is_empty())
}

/// `text` as the user saved it, or `None` if the editor was left with an error.
pub(crate) fn rewrite(text: &str, editor: Option<Chosen>, ui: &Ui) -> Result<Option<String>> {
    let folder =
        tempfile::tempdir().map_err(|error| Error::failed(format_args!("cannot make a temporary folder: {error}")))?;
    let path = folder.path().join("commands.sh");
    files::write_atomic(&path, text, Access::Private).map_err(|error| Error::file("write", &path, error))?;

    let is_saved = open(editor, &path, ui)?;
    is_saved.then(|| files::read_text(&path, SIZE_LIMIT).map_err(|error| Error::file("read", &path, error))).transpose()
}

/// Waits for the editor. Returns false if it was left with an error, as `:cq` does.
pub(crate) fn open(editor: Option<Chosen>, path: &Path, ui: &Ui) -> Result<bool> {
    let editor = words(editor)?;
    let mut command = Command::new(&editor[0]);
    command.args(&editor[1..]).arg(path);
    // An editor needs the terminal even when our own streams are pipes.
    if let Ok(terminal) = std::fs::File::options().read(true).write(true).open("/dev/tty") {
        command.stdin(terminal.try_clone().map_err(Error::failed)?).stdout(terminal);
    }
    let (_modes, interrupt) = (SavedModes::now(), ui.interrupt());
    let status = command.status().map_err(|error| {
        Error::usage(Error::file("run", Path::new(&editor[0]), error).message).hint("set VISUAL or EDITOR")
    })?;
    // Ctrl-C inside an editor is the editor's business.
    interrupt.store(false, Ordering::Relaxed);
    Ok(status.success())
}

fn words(editor: Option<Chosen>) -> Result<Vec<String>> {
    match editor {
        Some(setting) => shlex::split(&setting.command)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| Error::usage(format_args!("{} is not a command: `{}`", setting.source, setting.command))),
        None => {
            let found = FALLBACKS.iter().find(|name| which::which(name).is_ok());
            found
                .map(|&name| vec![name.to_owned()])
                .ok_or_else(|| Error::usage("no editor was found").hint("set VISUAL or EDITOR"))
        }
    }
}
