//! The names in a git repository. Its files are read, and git is not run.

use std::path::{Path, PathBuf};

use crate::sys::{files, git};

const SIZE_LIMIT: u64 = 16 << 20;
const REF_LIMIT: usize = 50_000;

pub(crate) struct Repository {
    /// The folder with `HEAD`, and the one that all worktrees share.
    own: PathBuf,
    common: PathBuf,
}

fn read(path: &Path) -> String {
    files::read_text(path, SIZE_LIMIT).unwrap_or_default()
}

impl Repository {
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        let top = git::top(folder)?;
        let own = top.join(read(&top.join(".git")).trim().strip_prefix("gitdir: ").unwrap_or(".git"));
        Some(Self { common: own.join(read(&own.join("commondir")).trim()), own })
    }

    pub(crate) fn branch(&self) -> Option<String> {
        read(&self.own.join("HEAD")).trim().strip_prefix("ref: refs/heads/").map(str::to_owned)
    }

    /// The names of the sections of this kind in its settings.
    pub(crate) fn sections(&self, kind: &str) -> Vec<String> {
        let (settings, start) = (read(&self.common.join("config")), format!("[{kind} \""));
        settings
            .lines()
            .filter_map(|line| Some(line.trim().strip_prefix(&start)?.strip_suffix("\"]")?.to_owned()))
            .collect()
    }

    /// Branches, tags and remotes, by each name that git takes for them.
    pub(crate) fn names(&self) -> Vec<String> {
        let pattern = format!("{}/refs/**/*", glob::Pattern::escape(&self.common.to_string_lossy()));
        let loose = glob::glob(&pattern).into_iter().flatten().flatten().take(REF_LIMIT).filter(|path| path.is_file());
        let loose = loose.filter_map(|path| Some(path.strip_prefix(&self.common).ok()?.to_str()?.replace('\\', "/")));
        let packed = read(&self.common.join("packed-refs"));
        let mut names = self.sections("remote");
        for full in loose.chain(packed.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned()))) {
            let Some((kind, name)) = full.strip_prefix("refs/").and_then(|it| it.split_once('/')) else { continue };
            names.push(name.to_owned());
            names.extend(name.split_once('/').filter(|_| kind == "remotes").map(|(_, branch)| branch.to_owned()));
        }
        names
    }
}
