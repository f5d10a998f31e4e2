//! What a sandbox shows at each path, as layers of which the deepest wins.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{Error, Host, Mounts, Result};
use crate::sys::{files, secret_files};
use crate::text::lists;

const LINK_LIMIT: usize = 40;
/// Deep enough for the packages of a repository, as in `apps/web/server/.env`.
const DOTENV_DEPTH: usize = 3;
const POINTER_LIMIT: u64 = 8 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Layer {
    ReadOnly,
    Writable,
    /// An empty folder that cannot be written.
    Empty,
    /// An empty folder whose content ends with the command.
    Scratch,
    /// A file or socket that cannot be opened.
    Blocked,
    /// A file in whose place this one is shown.
    Decoy(PathBuf),
    /// A symbolic link, made again in a hidden folder.
    Link(PathBuf),
}

/// All paths in it are real ones, and a folder sorts before what is in it.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub(super) workspace: PathBuf,
    pub(super) home: PathBuf,
    state: PathBuf,
    pub(super) layers: BTreeMap<PathBuf, Layer>,
}

impl View {
    /// The workspace and the read-only places over `base`, without the home folder and our state.
    pub(super) fn new(base: impl IntoIterator<Item = (PathBuf, Layer)>, mounts: &Mounts, host: &Host) -> Result<Self> {
        let workspace =
            fs::canonicalize(&mounts.workspace).map_err(|error| Error::file("use", &mounts.workspace, error))?;
        if workspace.parent().is_none() {
            return Err(Error::new("the whole file system cannot be a sandbox's workspace").hint("work in a folder"));
        }
        let (home, state) = (real(&host.home), real(&host.state));
        if workspace == state {
            return Err(Error::file("use", &workspace, "it holds the keys").hint("work in another folder"));
        }
        let mut view = Self { workspace: workspace.clone(), home, state, layers: base.into_iter().collect() };
        view.layers.insert(view.workspace.clone(), if mounts.is_writable { Layer::Writable } else { Layer::ReadOnly });
        if view.home == view.workspace {
            // Keys and start-up files have names with a dot; the rest is the user's work.
            let entries = fs::read_dir(&view.home).map_err(|error| Error::file("list", &view.home, error))?;
            for entry in entries.flatten().filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b".")) {
                view.hide(&entry.path());
            }
        } else if view.home.parent().is_some() {
            view.hide(&view.home.clone());
        }
        view.hide(&host.state);
        for path in mounts.read_only.iter().chain(&mounts.assets).chain(&repository(&view.workspace)) {
            view.show(path);
            view.protect(path);
        }
        for project in mounts.projects.iter().filter(|project| real(project) != workspace) {
            [".zyra", "agents.yaml"].iter().for_each(|name| view.protect(&project.join(name)));
        }
        Ok(view)
    }

    /// Hides the usual places of keys, in case a link or a tool's folder has left one in sight.
    pub(super) fn hide_keys(&mut self) {
        for path in lists::words(include_str!("keys.txt")) {
            self.hide(&self.home.join(path));
        }
        self.hide(&self.state.clone());
    }

    /// `.env` and its kin are where a project keeps its keys. A folder of that name is a virtual environment.
    pub(super) fn hide_dotenv(&mut self, mounts: &Mounts) {
        for folder in mounts.projects.iter().chain([&mounts.workspace]) {
            // A search of a very large folder may end before it meets the usual one.
            let usual = Some(folder.join(".env")).filter(|file| file.is_file());
            let found = secret_files::find(folder, DOTENV_DEPTH, secret_files::is_dotenv);
            usual.iter().chain(&found).for_each(|file| self.hide(file));
        }
    }

    /// Hides the Unix sockets that are bound now. A read-only mount would not keep a program from connecting to one.
    pub(super) fn hide_sockets(&mut self) {
        let table = fs::read("/proc/net/unix").unwrap_or_default();
        let table = String::from_utf8_lossy(&table);
        let paths: BTreeSet<_> = table.lines().filter_map(|row| Some(Path::new(&row[row.find(" /")? + 1..]))).collect();
        for path in paths.into_iter().filter(|path| path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())) {
            self.hide(path);
        }
    }

    /// The files of the workspace that cannot be opened.
    pub(super) fn hidden_files(&self) -> impl Iterator<Item = &Path> {
        let blocked = self.layers.iter().filter(|(_, layer)| **layer == Layer::Blocked).map(|(path, _)| &**path);
        blocked.filter(|path| path.starts_with(&self.workspace) && path.is_file())
    }

    fn layer_over(&self, path: &Path) -> Option<&Layer> {
        path.ancestors().find_map(|folder| self.layers.get(folder))
    }

    pub(super) fn is_visible(&self, path: &Path) -> bool {
        matches!(self.layer_over(path), Some(Layer::ReadOnly | Layer::Writable))
    }

    /// Hides what `path` leads to. The workspace stays, even if it is in there.
    pub(super) fn hide(&mut self, path: &Path) {
        if let Some(path) = fs::canonicalize(path).ok().filter(|it| self.is_visible(it) && *it != self.workspace) {
            let layer = if path.is_dir() { Layer::Empty } else { Layer::Blocked };
            self.cover(path, layer);
        }
    }

    /// Makes what `path` leads to read-only, if it could be written.
    pub(super) fn protect(&mut self, path: &Path) {
        if let Some(path) = fs::canonicalize(path).ok().filter(|it| self.layer_over(it) == Some(&Layer::Writable)) {
            self.cover(path, Layer::ReadOnly);
        }
    }

    /// A writable folder above it could be renamed, to make room for another; a mount point cannot.
    fn cover(&mut self, path: PathBuf, layer: Layer) {
        for folder in path.ancestors().skip(1) {
            if self.layer_over(folder) == Some(&Layer::Writable) {
                self.layers.insert(folder.to_owned(), Layer::Writable);
            }
        }
        self.layers.insert(path, layer);
    }

    /// The real folder to show at `/assets`. Nothing is hidden there, so it must hold nothing that is.
    pub(super) fn assets(&self, mounts: &Mounts) -> Result<Option<PathBuf>> {
        let Some(folder) = mounts.assets.as_ref().and_then(|it| fs::canonicalize(it).ok()) else { return Ok(None) };
        let hides = |(path, layer): (&PathBuf, &Layer)| {
            path.starts_with(&folder) && !matches!(layer, Layer::ReadOnly | Layer::Writable)
        };
        if !self.is_visible(&folder) || self.layers.iter().any(hides) {
            return Err(Error::file("show", &folder, "it holds what a sandbox must hide")
                .hint("give the assets a folder of their own"));
        }
        Ok(Some(folder))
    }

    /// Lets `path` be read under that name, unless that would uncover the home folder, our state or a hidden place.
    pub(super) fn show(&mut self, path: &Path) {
        let Ok(target) = fs::canonicalize(path) else { return };
        let is_masked = self.layers.get(&target).is_some_and(|layer| *layer == Layer::Scratch);
        if !self.is_visible(&target) {
            if is_masked || self.home.starts_with(&target) || self.state.starts_with(&target) {
                return;
            }
            // What was shown of it before is now part of it.
            self.layers.retain(|inner, layer| !(inner.starts_with(&target) && matches!(layer, Layer::Link(_))));
            self.layers.insert(target, Layer::ReadOnly);
        }
        self.show_links(path, LINK_LIMIT);
    }

    /// Makes the hidden links on the way to `path` again.
    fn show_links(&mut self, path: &Path, depth: usize) {
        let mut here = PathBuf::new();
        for part in path.components() {
            match part {
                Component::ParentDir => drop(here.pop()),
                _ => here.push(part),
            }
            if let Some(target) = fs::read_link(&here).ok().filter(|_| depth > 0) {
                self.show_links(&here.with_file_name(&target), depth - 1);
                if !self.is_visible(&here) {
                    self.layers.insert(here.clone(), Layer::Link(target));
                }
                here = real(&here);
            }
        }
    }
}

pub(super) fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The repository of a linked worktree or a submodule, which lies outside its folder.
fn repository(workspace: &Path) -> Option<PathBuf> {
    let pointer = |path: PathBuf| path.is_file().then(|| files::read_text(&path, POINTER_LIMIT).ok()).flatten();
    let own = workspace.join(pointer(workspace.join(".git"))?.strip_prefix("gitdir:")?.trim());
    let common = pointer(own.join("commondir")).map_or(own.clone(), |common| own.join(common.trim()));
    // The pointer is a file of the workspace, so it could name any folder.
    fs::canonicalize(common).ok().filter(|it| it.join("HEAD").is_file() && it.join("objects").is_dir())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Runs `script` in a folder with `home` and `work` in it, and makes the view that bubblewrap would.
    fn view(script: &str, assets: &str) -> (tempfile::TempDir, PathBuf, View, Mounts) {
        let keep = tempfile::tempdir().unwrap();
        let root = real(keep.path());
        let script = format!("mkdir -p home/.ssh home/papers work; {script}");
        assert!(std::process::Command::new("sh").args(["-c", &script]).current_dir(&root).status().unwrap().success());
        let host = Host {
            home: root.join("home"),
            state: root.join("home/.zyra"),
            own_program: "/bin/sh".into(),
            toolkit: None,
            variables: vec![("PATH".to_owned(), root.join("work/.venv/bin").display().to_string())],
            additions: Vec::new(),
        };
        let mounts = Mounts { assets: Some(root.join(assets)), ..Mounts::new(root.join("work")) };
        let mut view = View::new([("/".into(), Layer::ReadOnly)], &mounts, &host).unwrap();
        crate::sandbox::tools::show(&mut view, &host);
        view.hide_keys();
        (keep, root, view, mounts)
    }

    #[test]
    fn links_and_pointers_in_the_workspace_uncover_nothing() {
        let script =
            "mkdir work/.venv; ln -s ../../home/papers work/.venv/bin; echo gitdir: ../home/papers > work/.git";
        let (_keep, root, view, _) = view(script, "absent");
        assert!(view.is_visible(&root.join("work")) && !view.is_visible(&root.join("home/papers")));
    }

    #[test]
    fn every_dotenv_is_hidden_but_no_example_and_no_virtual_environment() {
        let script = "cd work; mkdir -p api py/.env; touch .env .env.local api/.env .env.example";
        let (_keep, root, mut view, mounts) = view(script, "absent");
        view.hide_dotenv(&mounts);
        let seen = [".env", ".env.local", "api/.env", ".env.example", "py/.env"]
            .map(|it| view.is_visible(&root.join("work").join(it)));
        assert_eq!(seen, [false, false, false, true, true]);
    }

    #[test]
    fn assets_cannot_be_keys_or_hold_them() {
        for target in ["../home/.ssh", "../home", ".."] {
            let (_keep, _, view, mounts) = view(&format!("ln -s {target} work/assets"), "work/assets");
            assert!(view.assets(&mounts).is_err(), "{target}");
        }
    }

    #[test]
    fn the_folders_above_a_read_only_one_cannot_be_renamed() {
        let (_keep, root, view, mounts) = view("mkdir -p work/docs/assets", "work/docs/assets");
        assert_eq!(view.assets(&mounts).unwrap(), Some(root.join("work/docs/assets")));
        let layers = ["work/docs", "work/docs/assets"].map(|path| view.layers.get(&root.join(path)));
        assert_eq!(layers, [Some(&Layer::Writable), Some(&Layer::ReadOnly)]);
    }
}
