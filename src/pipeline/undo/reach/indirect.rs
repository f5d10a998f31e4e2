//! Paths that a call names other than as one of its words: inside a script, in a list, or by a worktree's name.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::words::Words;
use super::{Call, is_in};
use crate::pipeline::undo::git;
use crate::sys::{self, files};

const LIST_LIMIT: u64 = 16 << 20;
const SCRIPT_LIMIT: u64 = 1 << 20;
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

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
    let scripts = scripts(call);
    let texts = call.arguments().iter().chain(&scripts);
    let pieces = texts.flat_map(|text| text.split(|c: char| c.is_whitespace() || "'\"(),;<>=".contains(c)));
    listed.chain(pieces.filter_map(|piece| outer_path(piece, call))).collect()
}

/// The texts of the scripts that the call runs, as far as its words tell.
fn scripts(call: &Call) -> Vec<String> {
    let usual = if call.program() == "make" { &MAKEFILES[..] } else { &[] };
    let is_script = |name: &&str| {
        let ending = Path::new(name).extension().and_then(OsStr::to_str);
        ending.is_some_and(|ending| is_in("script_endings", ending))
            || name.starts_with("./") && *name == call.program()
    };
    // `cp` and `git add` do not run what they name.
    let is_run = is_in("interpreters", call.program().trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    let words = call.words.iter().map(String::as_str).take(if is_run { usize::MAX } else { 1 });
    let names = words.filter(is_script).chain(usual.iter().copied());
    let paths = names.map(|name| call.folder.join(name)).filter(|path| path.is_file());
    paths.filter_map(|path| files::read_text(&path, SCRIPT_LIMIT).ok()).collect()
}

/// What a piece of a script names outside the call's folder, if it may be the user's and a path at all.
fn outer_path(piece: &str, call: &Call) -> Option<PathBuf> {
    let name = piece.trim_start_matches("$PWD/");
    if !name.starts_with("../") && !name.starts_with('/') {
        return None;
    }
    let path = call.folder.join(name);
    let place = sys::paths::located(&path);
    let is_systems = place.iter().nth(1).and_then(OsStr::to_str).is_some_and(|top| is_in("system_folders", top));
    // `/tmp/` may be a pattern, so an absolute name must be a file's, or that of a folder further down.
    let is_path =
        name.starts_with("../") || !is_systems && (path.is_file() || path.is_dir() && place.iter().count() > 2);
    (is_path && !sys::paths::real(&call.folder).starts_with(&place)).then_some(path)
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

/// The folders in which rsync puts backups and parts. A relative one starts from the destination.
pub(super) fn side_folders(call: &Call) -> Vec<PathBuf> {
    const OPTIONS: &str = "--backup-dir --partial-dir";
    if call.program() != "rsync" {
        return Vec::new();
    }
    // As an option of its own, `--backup` must not be taken for the start of another.
    let arguments: Vec<_> =
        call.arguments().iter().filter(|word| !["--backup", "--partial"].contains(&word.as_str())).collect();
    let words = Words::parse(&arguments, OPTIONS);
    // The value of another option may follow the destination.
    let destinations = words.operands.iter().skip(1).map(|name| call.folder.join(name));
    let starts = destinations.flat_map(|it| [it.parent().filter(|_| !it.is_dir()).map(Path::to_owned), Some(it)]);
    let starts = starts.flatten().filter(|start| !start.is_file());
    starts.flat_map(|start| words.values(OPTIONS).into_iter().map(move |folder| start.join(folder))).collect()
}
