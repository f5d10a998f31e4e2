//! Editing commands in place, or in the user's editor.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::session::Session;
use crate::cli::env::Setting;
use crate::cli::repl::{self, Edited};
use crate::cli::ui::SavedModes;
use crate::cli::{Context, Error, Result};
use crate::sys::files::{self, Access};

const SIZE_LIMIT: u64 = 1 << 20;
const FALLBACKS: &[&str] = &["editor", "nano", "vi", "notepad"];

impl Session<'_> {
    /// `text` as the user left it, or `None` if they gave up. A session edits in place, and so does a single request
    /// unless the user has chosen an editor.
    pub(super) fn rewrite(&self, text: &str) -> Result<Option<String>> {
        if !self.is_repl && chosen(self.context).is_some() {
            return edit(text, self.context);
        }
        match repl::edit(text, Arc::new(self.commands()), self.context)? {
            Edited::Done(text) => Ok(Some(text)),
            Edited::Elsewhere(text) => edit(&format!("{}\n", text.trim_end()), self.context),
            Edited::Cancelled => Ok(None),
        }
    }
}

fn chosen(context: &Context) -> Option<Setting> {
    ["VISUAL", "EDITOR"].iter().find_map(|name| context.env().setting(name))
}

/// `text` as the user saved it, or `None` if the editor was left with an error, as `:cq` does.
fn edit(text: &str, context: &Context) -> Result<Option<String>> {
    let editor = command(context)?;
    let folder =
        tempfile::tempdir().map_err(|error| Error::failed(format_args!("cannot make a temporary folder: {error}")))?;
    let path = folder.path().join("commands.sh");
    files::write_atomic(&path, text, Access::Private).map_err(|error| Error::file("write", &path, error))?;

    let mut command = Command::new(&editor[0]);
    command.args(&editor[1..]).arg(&path);
    // An editor needs the terminal even when our own streams are pipes.
    if let Ok(terminal) = std::fs::File::options().read(true).write(true).open("/dev/tty") {
        command.stdin(terminal.try_clone().map_err(Error::failed)?).stdout(terminal);
    }
    let (_modes, interrupt) = (SavedModes::now(), context.interrupt());
    let status = command.status().map_err(|error| {
        Error::usage(Error::file("run", Path::new(&editor[0]), error).message).hint("set VISUAL or EDITOR")
    })?;
    // Ctrl-C inside an editor is the editor's business.
    interrupt.store(false, Ordering::Relaxed);
    status
        .success()
        .then(|| files::read_text(&path, SIZE_LIMIT).map_err(|error| Error::file("read", &path, error)))
        .transpose()
}

fn command(context: &Context) -> Result<Vec<String>> {
    match chosen(context) {
        Some(setting) => shlex::split(&setting.value)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| Error::usage(format_args!("{} is not a command: `{}`", setting.source, setting.value))),
        None => {
            let found = FALLBACKS.iter().find(|name| which::which(name).is_ok());
            found
                .map(|&name| vec![name.to_owned()])
                .ok_or_else(|| Error::usage("no editor was found").hint("set VISUAL or EDITOR"))
        }
    }
}
