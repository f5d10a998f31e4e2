//! The folder that the agent works in, and what it has seen of it.
//!
//! Invariant: a path is judged by where it really leads, with every link resolved.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use super::policy::{Rule, Rules};
use super::secrets::{History, Survey};
use crate::graph::{self, Graph};
use crate::sys::{files, secret_files};
use crate::text::redact::Secrets;
use crate::tools::Failure;

pub(super) const FILE_LIMIT: u64 = 16 << 20;
const PATH_LIMIT: usize = 4096;
/// A folder with one of these is a virtual environment or a cache, which holds other people's code.
const TOOL_MARKS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
/// What is written here can start programs or loosen rules.
const GUARDED: [&str; 4] = [".git", ".zyra", ".zyra_wizard.yaml", super::project::FILE_NAME];
/// Where a project's assets appear, to the file tools as in a sandbox.
pub(super) const ASSETS: &str = "/assets";
pub(super) const GUARD_REASON: &str = "it changes .git, .zyra or a project's settings";
pub(super) const ASSET_REASON: &str = "the project's assets are read-only";

pub(crate) struct Workspace {
    pub(crate) root: PathBuf,
    home: PathBuf,
    state: PathBuf,
    rules: RwLock<Rules>,
    /// Those that were known at the start.
    pub(crate) secrets: Secrets,
    /// Taken when it is first needed, and again after anything may have changed.
    survey: Mutex<Option<Arc<Survey>>>,
    history: Mutex<History>,
    /// A project's reference material, with its links resolved.
    pub(crate) assets: Option<PathBuf>,
    /// Files that a sandbox is built from, with their links resolved.
    pub(crate) recipes: Vec<PathBuf>,
    /// The digest of each file as the model last saw it.
    seen: Mutex<HashMap<PathBuf, String>>,
    is_graph_fresh: Mutex<bool>,
    /// The hosts that a person has said yes to.
    hosts: Mutex<HashSet<String>>,
    /// Whether the mode lets a redirect lead to any host.
    pub(super) is_web_open: AtomicBool,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) path: PathBuf,
    /// Its real name, relative to the root if it is inside, and then its other spellings.
    pub(super) names: Vec<String>,
    pub(super) is_inside: bool,
    pub(super) is_guarded: bool,
    pub(super) is_asset: bool,
}

impl Workspace {
    pub(crate) fn new(root: &Path, home: &Path, state: &Path, rules: Rules) -> Self {
        let [root, home, state] = [root, home, state].map(|path| resolve(path).unwrap_or_else(|_| path.to_owned()));
        let rules = RwLock::new(rules);
        let (secrets, survey, history, assets, recipes, seen, is_graph_fresh, hosts, is_web_open) = Default::default();
        Self {
            root,
            home,
            state,
            rules,
            secrets,
            survey,
            history,
            assets,
            recipes,
            seen,
            is_graph_fresh,
            hosts,
            is_web_open,
        }
    }

    pub(super) fn home(&self) -> &Path {
        &self.home
    }

    pub(crate) fn rules(&self) -> RwLockReadGuard<'_, Rules> {
        self.rules.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn allow(&self, rules: Vec<Rule>) {
        self.rules.write().unwrap_or_else(PoisonError::into_inner).allow.extend(rules);
    }

    pub(super) fn locate(&self, given: &str) -> Result<Place, Failure> {
        if given.len() > PATH_LIMIT {
            return Err(Failure(format!("the path is longer than the limit of {PATH_LIMIT} bytes")));
        }
        let joined = given.strip_prefix("~/").map_or_else(|| self.root.join(given), |rest| self.home.join(rest));
        let in_assets = self.assets.as_ref().zip(Path::new(given).strip_prefix(ASSETS).ok());
        let joined = in_assets.map_or(joined, |(assets, rest)| assets.join(rest));
        let path = resolve(&joined).map_err(|error| Failure(format!("{given}: {error}")))?;
        let is_guarded = |path: &Path| {
            let mut parts = path.strip_prefix(&self.root).unwrap_or(path).iter();
            parts.any(|part| GUARDED.iter().any(|name| part.eq_ignore_ascii_case(name)))
        };
        let mut names = self.names(&path);
        names.push(given.trim_start_matches("./").to_owned());
        // A crew's worktrees lie inside the state folder.
        let is_own_worktree = self.root.starts_with(&self.state) && path.starts_with(&self.root);
        let is_state = path.starts_with(&self.state) && !is_own_worktree;
        let is_guarded = is_guarded(&path) || is_guarded(&joined) || is_state || self.recipes.contains(&path);
        let is_asset = self.assets.as_ref().is_some_and(|assets| path.starts_with(assets));
        Ok(Place { names, is_inside: path.starts_with(&self.root), is_guarded, is_asset, path })
    }

    pub(super) fn names(&self, path: &Path) -> Vec<String> {
        let relative = path.strip_prefix(&self.root).ok().map(Path::to_owned);
        let from_home = path.strip_prefix(&self.home).ok().map(|rest| Path::new("~").join(rest));
        [relative, Some(path.to_owned()), from_home].iter().flatten().map(|it| it.display().to_string()).collect()
    }

    /// Why what is at `place` may hold secrets, if it may.
    pub(super) fn secrecy(&self, place: &Place) -> Option<&'static str> {
        let given = place.names.last().map(Path::new).filter(|given| given.is_relative());
        // A folder called `.env` is a virtual environment.
        let is_named = self.is_named_secret(&place.path) || given.is_some_and(secret_files::is_dotenv);
        if is_named && !(place.path.is_dir() && secret_files::is_dotenv(&place.path)) {
            Some("it is named like a file of secrets")
        } else if self.survey().is_copy(&place.path) {
            Some("it has the same content as a file of secrets")
        } else {
            self.is_ignored_and_hidden(&place.path).then_some("it is hidden, and git ignores it")
        }
    }

    pub(super) fn survey(&self) -> Arc<Survey> {
        let mut survey = self.survey.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(survey.get_or_insert_with(|| Arc::new(Survey::of(self))))
    }

    pub(super) fn forget_survey(&self) {
        *self.survey.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub(super) fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether `path` is a file of secrets, under its own name or another.
    pub(super) fn holds_secrets(&self, path: &Path) -> bool {
        self.is_named_secret(path) || self.survey().is_copy(path)
    }

    pub(super) fn is_named_secret(&self, path: &Path) -> bool {
        let base = [Some(&self.root), self.assets.as_ref()].into_iter().flatten().find(|base| path.starts_with(base));
        let is_keys = path == self.state.join("keys.json") || path == self.state.join("memory/tokens.json");
        is_keys || secret_files::is_secret(base.and_then(|base| path.strip_prefix(base).ok()).unwrap_or(path))
    }

    pub(super) fn is_ignored_and_hidden(&self, path: &Path) -> bool {
        let Ok(relative) = path.strip_prefix(&self.root) else { return false };
        let is_hidden = relative.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let is_tools = || {
            let mut folders = path.ancestors().take_while(|folder| *folder != self.root);
            folders.any(|folder| TOOL_MARKS.iter().any(|mark| folder.join(mark).is_file()))
        };
        // In a linked worktree `.git` is a file, which only says where the repository is.
        if !is_hidden || !path.exists() || path.ends_with(".git") && path.is_file() || is_tools() {
            return false;
        }
        let target = path.to_owned();
        let mut walk = super::tools::walk::unignored(&self.root, move |on_the_way| target.starts_with(on_the_way));
        !walk.any(|entry| entry.path() == path)
    }

    /// The text of the file at `path` as a model may see it, with every line in its place.
    pub(super) fn masked(&self, path: &Path, text: &str) -> String {
        let secrets = &self.survey().secrets;
        if self.holds_secrets(path) {
            secrets.mask_secret_file(text)
        } else if secret_files::is_settings(path) {
            secrets.mask_settings(text)
        } else {
            secrets.mask_code(text)
        }
    }

    pub(super) fn grant_host(&self, host: &str) {
        self.hosts.lock().unwrap_or_else(PoisonError::into_inner).insert(host.to_owned());
    }

    pub(super) fn is_granted(&self, host: &str) -> bool {
        self.hosts.lock().unwrap_or_else(PoisonError::into_inner).contains(host)
    }

    pub(super) fn note_seen(&self, path: &Path, text: &str) {
        self.note_digest(path, files::digest(text));
    }

    pub(super) fn has_seen(&self, path: &Path) -> bool {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).contains_key(path)
    }

    /// Takes back [`note_seen`](Self::note_seen), and gives what it noted.
    pub(super) fn forget_seen(&self, path: &Path) -> Option<String> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).remove(path)
    }

    pub(super) fn note_digest(&self, path: &Path, digest: String) {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), digest);
    }

    /// Whether the model has seen the file, and it was different then.
    pub(super) fn has_changed(&self, path: &Path, text: &str) -> bool {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.get(path).is_some_and(|digest| *digest != files::digest(text))
    }

    pub(super) fn note_change(&self) {
        *self.is_graph_fresh.lock().unwrap_or_else(PoisonError::into_inner) = false;
    }

    /// Brings the code graph up to date, if there is one.
    pub(super) fn refresh_graph(&self) -> graph::Result<()> {
        let mut is_fresh = self.is_graph_fresh.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(root) = Graph::nearest_root(&self.root).filter(|_| !*is_fresh) {
            graph::learn(root, false, &|_, _| {})?;
            *is_fresh = true;
        }
        Ok(())
    }
}

/// A text file exactly as it is, byte order mark included; `None` if there is none.
pub(super) fn read(path: &Path) -> io::Result<Option<String>> {
    let Some(found) = files::if_present(fs::metadata(path))? else { return Ok(None) };
    if !found.is_file() {
        return Err(io::Error::other("not a regular file; `glob` lists a folder"));
    } else if found.len() > FILE_LIMIT {
        return Err(io::Error::other(format!("larger than the limit of {} MiB", FILE_LIMIT >> 20)));
    }
    String::from_utf8(fs::read(path)?).map(Some).map_err(|_| io::Error::other("not UTF-8 text"))
}

/// Like `canonicalize`, for a path whose end need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            Component::CurDir => {}
            _ => real.push(part),
        }
        if real.is_symlink() {
            real = fs::canonicalize(&real).map_err(|_| io::Error::other("a symbolic link in it leads nowhere"))?;
        }
    }
    Ok(real)
}
