//! Mending a branch's or a remote's name, and a push with no upstream. The repository's files are read, and git is not run.

use std::path::{Path, PathBuf};

use super::{Change, Mender, is_listed, knowledge, slip};
use crate::plan::grammar::Reading;
use crate::syntax::quote;
use crate::syntax::words::Piece;
use crate::sys::{files, git};

const SIZE_LIMIT: u64 = 16 << 20;
const REF_LIMIT: usize = 50_000;

struct Repository {
    /// The folder with `HEAD`, and the one that all worktrees share.
    own: PathBuf,
    common: PathBuf,
}

fn read(path: &Path) -> String {
    files::read_text(path, SIZE_LIMIT).unwrap_or_default()
}

impl Repository {
    fn around(folder: &Path) -> Option<Self> {
        let top = git::top(folder)?;
        let own = top.join(read(&top.join(".git")).trim().strip_prefix("gitdir: ").unwrap_or(".git"));
        Some(Self { common: own.join(read(&own.join("commondir")).trim()), own })
    }

    fn branch(&self) -> Option<String> {
        read(&self.own.join("HEAD")).trim().strip_prefix("ref: refs/heads/").map(str::to_owned)
    }

    /// The names of the sections of this kind in its settings.
    fn sections(&self, kind: &str) -> Vec<String> {
        let (settings, start) = (read(&self.common.join("config")), format!("[{kind} \""));
        settings
            .lines()
            .filter_map(|line| Some(line.trim().strip_prefix(&start)?.strip_suffix("\"]")?.to_owned()))
            .collect()
    }

    /// Branches, tags and remotes, by each name that git takes for them.
    fn names(&self) -> Vec<String> {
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

impl Mender<'_> {
    pub(super) fn repository(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        let is_elsewhere = reading.bindings.iter().any(|binding| binding.level == 0 && !binding.values.is_empty());
        let is_naming = words.iter().any(|word| knowledge("naming").any(|option| option == word.text));
        let is_selecting = words.iter().any(|word| knowledge("selecting").any(|option| option == word.text));
        let takes_refs = is_listed("takes_refs", reading) || is_selecting && is_listed("takes_refs_with", reading);
        if !takes_refs || is_elsewhere || is_naming {
            return None;
        }
        let repository = Repository::around(self.workspace.folder())?;
        let rest = &words[reading.levels.last()?.at + 1..];
        if rest.is_empty() && is_listed("needs_upstream", reading) {
            return upstream(&repository, words.last()?);
        }
        let names = repository.names();
        let operands = reading.bindings.iter().filter(|it| !it.argument.is_option()).flat_map(|it| &it.values);
        let mut absent = operands.filter(|(_, name)| !names.contains(name) && !self.workspace.has(name));
        absent.find_map(|(at, name)| {
            let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
            let alike = names.iter().filter(|other| digits(other) == digits(name));
            let is_plain =
                !self.is_open(&words[*at]) && !name.contains(['~', '^', ':', '@', '+']) && !name.contains("..");
            Change::to_nearest(&words[*at], name, &slip::near(name, alike), "branch or remote").filter(|_| is_plain)
        })
    }
}

fn upstream(repository: &Repository, last: &Piece) -> Option<Change> {
    let (branch, remotes) = (repository.branch()?, repository.sections("remote"));
    let remote = remotes.iter().find(|remote| *remote == "origin" || remotes.len() == 1)?;
    let words = format!("--set-upstream {} {}", quote(remote), quote(&branch));
    let has_upstream = repository.sections("branch").contains(&branch);
    (!has_upstream).then(|| Change::after(last, &words, format!("the branch `{branch}` has no upstream")))
}
