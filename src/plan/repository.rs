//! The names in a git repository. Its files are read, and git is not run.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::sys::{files, git};

const SIZE_LIMIT: u64 = 16 << 20;
const REF_LIMIT: usize = 50_000;
/// Files of settings can include each other.
const SETTINGS_LIMIT: usize = 32;

pub(crate) struct Repository {
    /// The folder with `HEAD`, and the one that all worktrees share.
    own: PathBuf,
    common: PathBuf,
}

fn read(path: &Path) -> String {
    files::read_text(path, SIZE_LIMIT).unwrap_or_default()
}

/// Whether the user's settings or the repository's make `name` a command of git's.
pub(super) fn is_alias(name: &str, workspace: &Workspace) -> bool {
    let shared = workspace.variable("XDG_CONFIG_HOME").unwrap_or_else(|| "~/.config".to_owned()) + "/git/config";
    let chosen = workspace.variable("GIT_CONFIG_GLOBAL");
    let usual = ["/etc/gitconfig", "~/.gitconfig", &shared].into_iter().chain(chosen.as_deref());
    let own = Repository::around(workspace.folder()).map(|repository| repository.common.join("config"));
    let mut settings: Vec<_> = usual.map(|path| workspace.resolve(path)).chain(own).collect();
    for _ in 0..SETTINGS_LIMIT {
        let Some(file) = settings.pop() else { break };
        let mut section = String::new();
        for line in read(&file).lines().map(str::trim) {
            if let Some(header) = line.strip_prefix('[') {
                section = header.to_lowercase();
            }
            let Some((key, value)) = line.split_once('=').map(|(key, value)| (key.trim(), value.trim())) else {
                continue;
            };
            if section.starts_with("alias]") && key.eq_ignore_ascii_case(name) {
                return true;
            } else if section.starts_with("include") && key == "path" {
                let path = value.trim_matches('"');
                settings.push(if path.starts_with('~') { workspace.resolve(path) } else { file.with_file_name(path) });
            }
        }
    }
    false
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

    /// Whether the index may hold a file of this name, as it does one that was deleted.
    pub(crate) fn may_track(&self, name: &str) -> bool {
        let index = files::read(&self.own.join("index"), SIZE_LIMIT);
        files::if_present(index).map_or(true, |index| {
            let index = index.unwrap_or_default();
            // Version 4 leaves out the start of a name.
            index.get(7) == Some(&4) || index.windows(name.len().max(1)).any(|part| part == name.as_bytes())
        })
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
