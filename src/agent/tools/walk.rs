//! What the tools that read files share: where they may read, and which files they see.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use globset::{GlobBuilder, GlobSetBuilder};

use crate::agent::Workspace;
use crate::agent::act::{Act, Answer, preview};
use crate::plan::Effect;
use crate::tools::Failure;

const GLOB_LIMIT: usize = 4 << 10;

/// The act of listing names at `path`. Outside the workspace it needs a yes, since they go to the model's vendor.
pub(super) fn listing<'a>(
    path: &str,
    workspace: &Workspace,
    list: impl Fn(&Path, &AtomicBool) -> Answer + Send + Sync + 'a,
) -> Result<Act<'a>, Failure> {
    let place = workspace.locate(path)?;
    let line = format!("read {}, outside the workspace", place.path.display());
    let act = Act { subjects: place.names, ..Act::call(line, move |cancel| list(&place.path, cancel)) };
    Ok(if place.is_inside || place.is_asset { act } else { act.needing_consent(Effect::Reads) })
}

/// The act of reading at `path`. It also needs a yes where there may be secrets, and then shows what would be sent.
pub(super) fn reading<'a>(
    path: &str,
    workspace: &'a Workspace,
    read: impl Fn(&Path, &AtomicBool) -> Answer + Send + Sync + 'a,
) -> Result<Act<'a>, Failure> {
    let place = workspace.locate(path)?;
    let Some(why) = workspace.secrecy(&place) else { return listing(path, workspace, read) };
    let name = &place.names[0];
    if let Some(reason) = workspace.rules().denial("read_file", &place.names) {
        return Err(Failure(format!("not run: {reason}")));
    }
    let text = read(&place.path, &AtomicBool::new(false))?;
    let lines = preview(&format!("read {name}; {why}"), &text);
    // The model has not seen it until there is a yes.
    let (digest, path) = (workspace.forget_seen(&place.path), place.path.clone());
    let act = Act::call("", move |_| {
        digest.iter().for_each(|digest| workspace.note_digest(&path, digest.clone()));
        Ok(text.clone())
    });
    Ok(Act { subjects: place.names.clone(), lines, secret_files: vec![place], ..act }.needing_consent(Effect::Reads))
}

/// What git would not ignore below `root`, as far as the paths on the way to it are `wanted`.
pub(in crate::agent) fn unignored(
    root: &Path,
    wanted: impl Fn(&Path) -> bool + Send + Sync + 'static,
) -> impl Iterator<Item = ignore::DirEntry> + 'static {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false).require_git(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(move |entry| entry.file_name() != ".git" && entry.file_name() != ".zyra" && wanted(entry.path()));
    walk.build().flatten()
}

/// The files under `root` that match `pattern`, with their names, unless they are ignored or denied.
pub(super) fn files<'a>(
    root: &'a Path,
    pattern: Option<&str>,
    workspace: &'a Workspace,
    cancel: &'a AtomicBool,
) -> Result<impl Iterator<Item = (PathBuf, String)> + use<'a>, Failure> {
    root.metadata().map_err(|error| Failure(format!("{}: {error}", root.display())))?;
    let pattern = pattern.unwrap_or("*");
    super::check_length("glob", pattern, GLOB_LIMIT)?;
    let pattern =
        if pattern.contains('/') { pattern.trim_start_matches("./").to_owned() } else { format!("**/{pattern}") };
    // A single glob's matcher panics where a set reports the error.
    let matcher = GlobSetBuilder::new().add(GlobBuilder::new(&pattern).literal_separator(true).build()?).build()?;
    Ok(unignored(root, |_| true).take_while(|_| !cancel.load(Ordering::Relaxed)).filter_map(move |entry| {
        let (path, is_file) = (entry.path(), entry.file_type().is_some_and(|kind| kind.is_file()));
        let matches = entry.depth() == 0 || matcher.is_match(path.strip_prefix(root).ok()?) || matcher.is_match(path);
        let mut names = (is_file && matches).then(|| workspace.names(path))?;
        workspace.rules().denial("read_file", &names).is_none().then(|| (path.to_owned(), names.swap_remove(0)))
    }))
}
