//! What a worktree holds that no merge brings back, and that no tool would make again.

use std::path::Path;

use super::Result;
use super::git::Git;
use crate::text::lists;

/// Files and folders that tools make, and that do not say so themselves.
const REMADE: &str = include_str!("remade.txt");
/// The files by which a folder says that it is a cache or a virtual environment.
const TAGS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
/// The mode of a repository within another.
pub(super) const NESTED_REPOSITORY: &str = "160000";

/// The ignored files and filled submodules of the worktree at `root`, in which `git` runs.
pub(super) fn find(root: &Path, git: impl Fn() -> Git) -> Result<Vec<String>> {
    let ignored = git().run(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard"])?;
    let (mut found, mut cache) = (Vec::new(), None);
    // They come sorted, so one look at a cache serves for all its files.
    for path in ignored.split_terminator('\0').map(Path::new) {
        if !cache.is_some_and(|cache| path.starts_with(cache)) {
            cache = path.ancestors().filter(|part| is_remade(root, part)).last();
            found.extend(cache.is_none().then(|| path.display().to_string()));
        }
    }
    let tracked = git().run(&["ls-files", "-z", "--stage"])?;
    let nested = tracked.split_terminator('\0').filter(|row| row.starts_with(NESTED_REPOSITORY));
    let is_filled = |path: &&str| root.join(path).read_dir().is_ok_and(|mut entries| entries.next().is_some());
    found.extend(nested.filter_map(|row| Some(row.split_once('\t')?.1)).filter(is_filled).map(str::to_owned));
    Ok(found)
}

fn is_remade(root: &Path, path: &Path) -> bool {
    let Some(name) = path.file_name().map(|name| name.to_string_lossy()) else { return false };
    lists::lines(REMADE).any(|known| known.strip_prefix('*').map_or(name == known, |end| name.ends_with(end)))
        || TAGS.iter().any(|tag| root.join(path).join(tag).exists())
}
