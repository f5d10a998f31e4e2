//! The settings with which git starts other programs, even for a command that only reads.
//!
//! Such a program may be a script in the workspace, which the model can have written.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::sys::git;
use crate::sys::process::Limits;

const LIMITS: Limits = Limits { time: Duration::from_secs(5), bytes: 64 << 20 };
/// Of submodules inside submodules.
const DEPTH_LIMIT: usize = 8;
/// What `git lfs install` sets, on most machines that have it.
const LFS: [&str; 3] = ["git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs filter-process"];

/// Whether git starts no program for the checkout at `top` and its submodules. Some start only if it `compares` contents.
pub(super) fn start_nothing(top: &Path, compares: bool) -> bool {
    is_plain(top, compares, 0)
}

fn is_plain(top: &Path, compares: bool, depth: usize) -> bool {
    let Some(settings) = printed(top, &["config", "--list", "-z"]) else { return false };
    let starts_program = |entry: &str| {
        let (key, value) = entry.split_once('\n').unwrap_or((entry, ""));
        let (section, name) = (key.split('.').next().unwrap_or_default(), key.rsplit('.').next().unwrap_or_default());
        match (section, name) {
            _ if value.is_empty() => false,
            ("core", "fsmonitor") => !["true", "false", "yes", "no", "on", "off", "0", "1"].contains(&value),
            // A refresh of the index runs this hook.
            ("core", "hookspath") => top.join(value).join("post-index-change").exists(),
            ("filter", "clean" | "smudge" | "process") => !LFS.contains(&value),
            ("diff", "external" | "textconv" | "command") => compares,
            ("gpg", "program") => {
                value.contains('/') && (Path::new(value).is_relative() || Path::new(value).starts_with(top))
            }
            _ => false,
        }
    };
    if settings.split('\0').any(starts_program) || top.join(".git/hooks/post-index-change").exists() {
        return false;
    }
    let Some(index) = printed(top, &["ls-files", "--stage", "-z"]) else { return false };
    let mut submodules = index.split('\0').filter_map(|entry| Some(entry.strip_prefix("160000 ")?.split_once('\t')?.1));
    submodules.all(|name| {
        let folder = top.join(name);
        let is_absent = !git::is_top(&folder) && !name.contains(char::REPLACEMENT_CHARACTER);
        is_absent || depth < DEPTH_LIMIT && is_plain(&folder, compares, depth + 1)
    })
}

fn printed(folder: &Path, words: &[&str]) -> Option<String> {
    let (_, bytes) = git::run(git::command(folder).args(words), b"", LIMITS, 0, &AtomicBool::new(false)).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
