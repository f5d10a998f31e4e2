//! A session's own worktree and branch, and the way back for its work.
//!
//! Invariants: a merge is worked out away from the user's checkout, which is then only fast-forwarded, so it is changed
//! wholly or not at all. Nothing under a `.zyra` counts as work. Git is told where a worktree's repository is, since
//! the worker can rewrite the `.git` file that says so.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::At;
use super::git::{self, Git};
use super::leftovers::{self, NESTED_REPOSITORY};
use super::{Error, Result};
use crate::sys::files::{self, Access};
use crate::text::display::shorten;

const OWN_FILES: [&str; 2] = [":(glob,icase)**/.zyra", ":(glob,icase)**/.zyra/**"];
const SUBJECT_LENGTH: usize = 72;
const SHORT_HASH: usize = 12;
/// For a user whom git does not know yet.
const IDENTITY: [(&str, &str); 4] = [
    ("GIT_AUTHOR_NAME", "zyra crew"),
    ("GIT_AUTHOR_EMAIL", "crew@localhost"),
    ("GIT_COMMITTER_NAME", "zyra crew"),
    ("GIT_COMMITTER_EMAIL", "crew@localhost"),
];

/// The user's checkout of a repository.
#[derive(Clone)]
pub(crate) struct Checkout {
    root: PathBuf,
    /// The way from the root to the working folder.
    pub(super) prefix: PathBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Worktree {
    pub(crate) path: PathBuf,
    pub(crate) branch: String,
    /// The root of the checkout that it was made from.
    pub(super) checkout: PathBuf,
    git_dir: PathBuf,
    /// The commit that it was made from.
    start: Option<String>,
}

/// All that a worktree holds and the user's branch lacks, whether committed, changed or new.
#[derive(Default)]
pub(crate) struct Work {
    /// The latest commit that the user's branch has too, or the worktree's start if that is later.
    base: String,
    /// Whether the user's branch lacks `base`, after a switch, a reset or a rebase.
    is_adrift: bool,
    tip: String,
    tree: String,
    pub(crate) changes: Vec<Change>,
}

#[derive(Serialize)]
pub(crate) struct Change {
    /// From the root of the repository.
    pub(crate) path: String,
    /// `added`, `deleted` or `modified`.
    pub(crate) status: &'static str,
    #[serde(skip)]
    is_new_repository: bool,
}

pub(crate) struct Merged {
    /// Where the user's branch is now; `None` if there was nothing to merge.
    pub(crate) commit: Option<String>,
    pub(crate) changes: Vec<Change>,
}

impl Checkout {
    /// The checkout that holds `folder`, which has every link resolved. It must be fit for worktrees.
    pub(crate) fn find(folder: &Path) -> Result<Option<Self>> {
        if git::top(folder).is_none() {
            return Ok(None);
        }
        git::version()?;
        let root = PathBuf::from(Git::at(folder).run(&["rev-parse", "--show-toplevel"])?);
        let invalid = |cause: &str| Error::Invalid(format!("no worktree can be made of {}: {cause}", root.display()));
        let prefix = folder.strip_prefix(&root).map_err(|_| invalid("the folder lies outside it"))?.to_owned();
        commit_of(Git::at(&root), "HEAD")?.ok_or_else(|| invalid("it has no commit yet"))?;
        Ok(Some(Self { root, prefix }))
    }

    /// Whether `folder` lies in a repository whose last commit has nothing of it, so that a worktree would be empty.
    pub(crate) fn lacks(folder: &Path) -> bool {
        git::top(folder).is_some() && commit_of(Git::at(folder), "HEAD:./").is_ok_and(|tree| tree.is_none())
    }

    /// Whether it holds work that a new worktree would lack.
    pub(crate) fn is_dirty(&self) -> Result<bool> {
        Ok(!Git::at(&self.root).run(&["status", "--porcelain", "--", ":(exclude,glob)**/.zyra/**"])?.is_empty())
    }
}

impl Worktree {
    /// A worktree at `path` of the checkout's latest commit.
    pub(super) fn create(checkout: &Checkout, path: &Path, id: &str) -> Result<Self> {
        files::create_folder(path, Access::Private).at(path)?;
        let (path, branch) = (path.canonicalize().at(path)?, format!("zyra-crew/{id}"));
        let add = ["worktree", "add", "--quiet", "--no-track", "-b", &branch, "--", text_of(&path)?, "HEAD"];
        Git::at(&checkout.root).run(&add).inspect_err(|_| drop(fs::remove_dir(&path)))?;
        let git_dir = Git::at(&path).run(&["rev-parse", "--absolute-git-dir"])?.into();
        let start = commit_of(Git::at(&path), "HEAD")?;
        Ok(Self { path, branch, checkout: checkout.root.clone(), git_dir, start })
    }

    /// Changes nothing that the worker can see, so it may still be running.
    pub(crate) fn work(&self) -> Result<Work> {
        let is_there = self.path.is_dir();
        let branch = commit_of(self.outside(), &self.reference())?;
        let head = if is_there { commit_of(self.inside(), "HEAD")? } else { None };
        let Some(tip) = head.or(branch.clone()) else {
            return if is_there { Err(self.fault("has lost its branch")) } else { Ok(Work::default()) };
        };
        if branch.is_some_and(|branch| branch != tip && !self.is_ancestor(&branch, &tip).unwrap_or(false)) {
            return Err(self.fault("has left its branch; check that out there"));
        }
        let base = self.outside().ask(&["merge-base", "HEAD", &tip])?;
        let base = base.is_yes.then(|| base.text()).ok_or_else(|| self.fault("shares no commit with your branch"))?;
        // Commits of the user's own, which they have since left, are not the session's work.
        let lies_in = |start: &str, commit: &str| self.is_ancestor(start, commit).unwrap_or(false);
        let start = self.start.clone().filter(|start| *start != base && !lies_in(start, &base) && lies_in(start, &tip));
        let (is_adrift, base) = (start.is_some(), start.unwrap_or(base));

        let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
        let index = scratch.path().join("index");
        let git = || if is_there { self.inside() } else { self.outside() }.with("GIT_INDEX_FILE", &index);
        if is_there {
            copy_index(&self.git_dir.join("index"), &index).at(&self.git_dir)?;
            git().run(&["add", "--all"])?;
        } else {
            git().run(&["read-tree", &tip])?;
        }
        git().run(&[&["reset", "--quiet", "--no-refresh", &base, "--"][..], &OWN_FILES].concat())?;
        let tree = git().run(&["write-tree"])?;
        let changes = changes(&self.outside().run(&["diff-tree", "-r", "-z", &base, &tree])?);
        Ok(Work { base, is_adrift, tip, tree, changes })
    }

    /// How many files of its work the user's last commit has in another state. A patch or a squash counts as a merge.
    pub(super) fn unmerged(&self) -> Result<usize> {
        let work = self.work()?;
        if work.changes.is_empty() {
            return Ok(0);
        }
        let differences = changes(&self.outside().run(&["diff-tree", "-r", "-z", "HEAD", &work.tree])?);
        let different: HashSet<_> = differences.iter().map(|change| &change.path).collect();
        Ok(work.changes.iter().filter(|change| different.contains(&change.path)).count())
    }

    /// Fails if it holds files that a merge leaves behind, caches aside.
    pub(crate) fn check_whole(&self) -> Result<()> {
        let paths = if self.path.is_dir() { leftovers::find(&self.path, || self.inside())? } else { Vec::new() };
        if paths.is_empty() { Ok(()) } else { Err(Error::Leftovers { folder: self.path.clone(), paths }) }
    }

    /// The work as a patch that `git apply` takes, or with `is_summary` a line a file.
    pub(crate) fn diff(&self, work: &Work, is_summary: bool) -> Result<Vec<u8>> {
        if work.changes.is_empty() {
            return Ok(Vec::new());
        }
        let form = if is_summary { "--stat" } else { "--binary" };
        self.outside().bytes(&["diff-tree", "-r", "--find-renames", form, &work.base, &work.tree])
    }

    pub(super) fn merge(&self, task: &str) -> Result<Merged> {
        if self.git_dir.join("MERGE_HEAD").exists() {
            return Err(self.fault("is in the middle of a merge; commit or abort that there"));
        }
        let work = self.work()?;
        if work.changes.is_empty() {
            return Ok(Merged { commit: None, changes: work.changes });
        } else if let Some(nested) = work.changes.iter().find(|change| change.is_new_repository)
            && work.changes.iter().all(|change| change.path != ".gitmodules")
        {
            return Err(
                self.fault(&format!("holds a repository of its own in {}, whose files git would drop", nested.path))
            );
        }
        let theirs = self.commit_work(&work, task)?;
        if work.is_adrift {
            return Err(Error::Adrift { branch: self.branch.clone(), start: work.base[..SHORT_HASH].to_owned() });
        }
        let ours = self.outside().run(&["rev-parse", "HEAD"])?;
        let commit = if ours == work.base { theirs } else { self.join(&ours, &theirs)? };
        let advance =
            ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", &commit];
        let advanced = self.outside().run(&advance);
        advanced.map_err(|cause| Error::InTheWay { branch: self.branch.clone(), cause: cause.to_string() })?;
        Ok(Merged { commit: Some(commit), changes: work.changes })
    }

    /// Puts the work on the branch, where plain git can reach it whatever happens next.
    fn commit_work(&self, work: &Work, task: &str) -> Result<String> {
        let mut commit = work.tip.clone();
        if self.outside().run(&["rev-parse", &format!("{commit}^{{tree}}")])? != work.tree {
            let subject = shorten(task, SUBJECT_LENGTH);
            let message = if subject == task { task.to_owned() } else { format!("{subject}\n\n{task}") };
            commit = self.commit(&[&work.tree, "-p", &work.tip], &message)?;
        }
        self.outside().run(&["update-ref", &self.reference(), &commit])?;
        if self.path.is_dir() {
            self.inside().run(&["symbolic-ref", "HEAD", &self.reference()])?;
            self.inside().run(&["reset", "--quiet"])?;
        }
        Ok(commit)
    }

    fn join(&self, ours: &str, theirs: &str) -> Result<String> {
        let merged =
            self.outside().ask(&["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs])?;
        let text = merged.text();
        let mut fields = text.split_terminator('\0');
        let tree = fields.next().unwrap_or_default();
        if !merged.is_yes {
            return Err(Error::Conflict { branch: self.branch.clone(), paths: fields.map(str::to_owned).collect() });
        }
        self.commit(&[tree, "-p", ours, "-p", theirs], &format!("Merge branch '{}'", self.branch))
    }

    fn commit(&self, tree_and_parents: &[&str], message: &str) -> Result<String> {
        let is_known =
            ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].iter().all(|who| self.outside().run(&["var", who]).is_ok());
        let identity = IDENTITY.iter().filter(|_| !is_known);
        let git = identity.fold(self.outside(), |git, (variable, value)| git.with(variable, value));
        git.feed(&[&["commit-tree"], tree_and_parents].concat(), &format!("{message}\n"))
    }

    /// Whether its files are there and its repository is not.
    pub(super) fn is_orphan(&self) -> bool {
        self.path.is_dir() && !self.git_dir.exists()
    }

    /// Notes that it is at `path` now and that its repository has moved too, and tells git.
    pub(super) fn move_to(&mut self, path: PathBuf, moved: impl Fn(&Path) -> PathBuf) -> Result<()> {
        (self.path, self.checkout, self.git_dir) = (path, moved(&self.checkout), moved(&self.git_dir));
        if self.path.is_dir() && self.git_dir.is_dir() {
            let pointer = self.path.join(".git");
            // The worker may have made it a link, which a write would follow.
            let _ = fs::remove_file(&pointer);
            fs::write(&pointer, format!("gitdir: {}\n", text_of(&self.git_dir)?)).at(&pointer)?;
            fs::write(self.git_dir.join("gitdir"), format!("{}\n", text_of(&pointer)?)).at(&self.git_dir)?;
        }
        Ok(())
    }

    /// Deletes the worktree and its branch, whatever they hold.
    pub(super) fn remove(&self) -> Result<()> {
        // With the folder gone, git does not consult the `.git` file in it.
        files::if_present(fs::remove_dir_all(&self.path)).at(&self.path)?;
        if self.git_dir.exists() {
            self.outside().run(&["worktree", "remove", "--force", "--force", "--", text_of(&self.path)?])?;
        }
        if commit_of(self.outside(), &self.reference())?.is_some() {
            self.outside().run(&["branch", "--delete", "--force", "--", &self.branch])?;
        }
        Ok(())
    }

    fn is_ancestor(&self, older: &str, newer: &str) -> Result<bool> {
        Ok(self.outside().ask(&["merge-base", "--is-ancestor", older, newer])?.is_yes)
    }

    fn reference(&self) -> String {
        format!("refs/heads/{}", self.branch)
    }

    fn outside(&self) -> Git {
        Git::at(&self.checkout)
    }

    fn inside(&self) -> Git {
        Git::at(&self.path).with("GIT_DIR", &self.git_dir).with("GIT_WORK_TREE", &self.path)
    }

    fn fault(&self, what: &str) -> Error {
        Error::Git(format!("the worktree of {} at {} {what}", self.branch, self.path.display()))
    }
}

fn commit_of(git: Git, name: &str) -> Result<Option<String>> {
    let found = git.ask(&["rev-parse", "--quiet", "--verify", name])?;
    Ok(found.is_yes.then(|| found.text()))
}

fn text_of(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| io::Error::other("its name is not UTF-8")).at(path)
}

/// With its time: git rereads a file that is as new as the index, and would otherwise miss a quick edit.
fn copy_index(from: &Path, to: &Path) -> io::Result<()> {
    let (mut source, mut copy) = (File::open(from)?, File::create(to)?);
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(source.metadata()?.modified()?)
}

/// Reads `:MODE MODE HASH HASH LETTER` and a path for each file, with NUL after both.
fn changes(raw: &str) -> Vec<Change> {
    let fields: Vec<_> = raw.split_terminator('\0').collect();
    let change = |pair: &[&str]| {
        let status = match pair[0].chars().next_back() {
            Some('A') => "added",
            Some('D') => "deleted",
            _ => "modified",
        };
        let is_new_repository = status == "added" && pair[0].split(' ').nth(1) == Some(NESTED_REPOSITORY);
        Change { path: pair[1].to_owned(), status, is_new_repository }
    };
    fields.chunks_exact(2).map(change).collect()
}
