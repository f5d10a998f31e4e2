//! Paths that a call names other than as one of its words: inside a script, in a list, or by a worktree's name.

use std::fs;
use std::path::PathBuf;

use super::Call;
use super::words::Words;
use crate::pipeline::undo::git;
use crate::sys::{self, files};

const LIST_LIMIT: u64 = 16 << 20;

/// Those that lie outside its folder, which is watched anyway.
pub(super) fn paths(call: &Call) -> Vec<PathBuf> {
    let list_options = match call.program() {
        "xargs" => "-a --arg-file",
        "tar" => "-T --files-from",
        "rsync" => "--files-from",
        _ => "",
    };
    let lists = Words::parse(call.arguments(), list_options).values(list_options);
    let lists: Vec<_> =
        lists.iter().filter_map(|it| files::read_text(&call.folder.join(it), LIST_LIMIT).ok()).collect();
    let listed = lists.iter().flat_map(|text| text.split(['\n', '\0']));
    let listed = listed.filter(|name| name.starts_with('/') || name.contains("..")).map(|name| call.folder.join(name));
    let pieces =
        call.arguments().iter().flat_map(|word| word.split(|c: char| c.is_whitespace() || "'\"(),;<>".contains(c)));
    let in_scripts = pieces.map(|piece| piece.trim_start_matches("$PWD/")).filter_map(|name| {
        let path = call.folder.join(name);
        // `/usr/` may be a pattern, so an absolute name counts only if it is a file's.
        (name.starts_with("../") && name.len() > 3 || name.starts_with('/') && path.is_file()).then_some(path)
    });
    listed.chain(in_scripts).collect()
}

/// The checkouts that `git worktree remove NAME` may mean, since the end of a path is enough for it.
pub(super) fn worktrees(call: &Call) -> Vec<PathBuf> {
    let operands = if call.program() == "git" { Words::parse(call.arguments(), "-C -c").operands } else { Vec::new() };
    let (["worktree", "remove" | "move", name, ..], Some(top)) = (&operands[..], sys::git::top(&call.folder)) else {
        return Vec::new();
    };
    let entries = fs::read_dir(git::folder(top).join("worktrees")).into_iter().flatten().flatten();
    let pointers = entries.filter_map(|entry| files::read_text(&entry.path().join("gitdir"), LIST_LIMIT).ok());
    pointers
        .filter_map(|text| Some(PathBuf::from(text.trim().strip_suffix("/.git")?)))
        .filter(|it| it.ends_with(name))
        .collect()
}
