//! What the workspace holds, read when first asked for.
//!
//! Invariants: every read is bounded, opens only regular files, and runs nothing.

mod document;
mod repository;
mod table;
mod tree;

use std::cell::{OnceCell, RefCell};
use std::io::Read;
use std::path::PathBuf;
use std::rc::Rc;

pub(super) use document::{Document, address as jq_address};
pub(super) use repository::Repository;
pub(super) use table::{Column, Layout, Table};
pub(super) use tree::{Entry, EntryKind, Hits, Tree};

use super::read::{Form, Item};
use crate::plan::Workspace;

/// How much of a file is read to see what it holds.
const HEAD_LIMIT: u64 = 256 << 10;
const MATCH_LIMIT: usize = 3000;
const DOCUMENT_LIMIT: u64 = 8 << 20;

pub(super) struct Look<'a> {
    pub(super) workspace: &'a Workspace,
    presences: Cache<Presence>,
    entries: Cache<bool>,
    real_paths: Cache<Option<PathBuf>>,
    expansions: Cache<Vec<String>>,
    trees: Cache<Rc<Tree>>,
    /// Hundreds of readings of one request make the same few searches.
    pub(super) searches: Cache<Rc<Hits>>,
    heads: Cache<Option<Rc<str>>>,
    tables: Cache<Option<Rc<Table>>>,
    documents: Cache<Option<Rc<Document>>>,
    archives: Cache<Option<Rc<[String]>>>,
    repository: OnceCell<Option<Repository>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    File,
    Folder,
    Absent,
}

pub(super) struct Cache<T>(RefCell<rustc_hash::FxHashMap<String, T>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Cache<T> {
    pub(super) fn get(&self, key: &str, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.borrow().get(key) {
            return known.clone();
        }
        let made = make();
        self.0.borrow_mut().insert(key.to_owned(), made.clone());
        made
    }
}

impl<'a> Look<'a> {
    pub(super) fn at(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            presences: Cache::default(),
            entries: Cache::default(),
            real_paths: Cache::default(),
            expansions: Cache::default(),
            trees: Cache::default(),
            searches: Cache::default(),
            heads: Cache::default(),
            tables: Cache::default(),
            documents: Cache::default(),
            archives: Cache::default(),
            repository: OnceCell::new(),
        }
    }

    pub(super) fn presence(&self, path: &str) -> Presence {
        self.presences.get(path, || {
            if path.is_empty() {
                Presence::Absent
            } else if self.resolve(path).is_dir() {
                Presence::Folder
            } else if self.workspace.has(path) {
                Presence::File
            } else {
                Presence::Absent
            }
        })
    }

    /// Whether anything is at `path`, even a broken link.
    pub(super) fn has(&self, path: &str) -> bool {
        self.entries.get(path, || self.workspace.has(path))
    }

    /// `path` with its links resolved, if anything is there.
    pub(super) fn real(&self, path: &str) -> Option<PathBuf> {
        self.real_paths.get(path, || self.resolve(path).canonicalize().ok())
    }

    pub(super) fn resolve(&self, path: &str) -> PathBuf {
        self.workspace.resolve(if path == "~" { "~/" } else { path })
    }

    /// The path itself, or the first file that a pattern matches, which stands for the others.
    pub(super) fn first_match(&self, path: &Item) -> Option<String> {
        if matches!(path.form, Form::Glob) {
            self.matches(&path.text).into_iter().next()
        } else {
            Some(path.text.clone())
        }
    }

    /// What a shell would expand a pattern to.
    pub(super) fn matches(&self, pattern: &str) -> Vec<String> {
        self.expansions.get(pattern, || self.expand(pattern))
    }

    fn expand(&self, pattern: &str) -> Vec<String> {
        let root = format!("{}/", self.workspace.folder().display());
        let whole = if pattern.starts_with('/') {
            pattern.to_owned()
        } else {
            glob::Pattern::escape(&root) + &pattern.replace("**", "*")
        };
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let paths = glob::glob_with(&whole, options).into_iter().flatten().flatten().take(MATCH_LIMIT);
        paths
            .map(|path| path.display().to_string())
            .map(|path| path.strip_prefix(&root).map_or(path.clone(), str::to_owned))
            .collect()
    }

    pub(super) fn tree(&self, root: &str) -> Rc<Tree> {
        self.trees.get(root, || Rc::new(Tree::walk(&self.resolve(root), root)))
    }

    /// The start of a text file.
    pub(super) fn head(&self, path: &str) -> Option<Rc<str>> {
        self.heads.get(path, || self.read(path, HEAD_LIMIT).map(Rc::from))
    }

    /// The start of a text file, which may be gzipped.
    pub(super) fn unpacked_head(&self, path: &str) -> Option<Rc<str>> {
        self.head(path).or_else(|| {
            let bytes = crate::sys::archive::gzipped_start(&self.resolve(path), HEAD_LIMIT)?;
            (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into())
        })
    }

    pub(super) fn read(&self, path: &str, limit: u64) -> Option<String> {
        let (path, mut bytes) = (self.resolve(path), Vec::new());
        // The kernel's files claim to be empty, and reading one may never end.
        let length = path.metadata().ok().filter(std::fs::Metadata::is_file)?.len();
        if length == 0 {
            return Some(String::new());
        }
        std::fs::File::open(path).ok()?.take(limit.min(length)).read_to_end(&mut bytes).ok()?;
        (!bytes.contains(&0)).then(|| crate::text::without_bom(&String::from_utf8_lossy(&bytes)).to_owned())
    }

    pub(super) fn document(&self, path: &str) -> Option<Rc<Document>> {
        self.documents.get(path, || {
            let head = self.head(path).filter(|head| head.trim_start().starts_with(['{', '[']))?;
            let is_whole = (head.len() as u64) < HEAD_LIMIT / 2;
            let text = if is_whole { head.to_string() } else { self.read(path, DOCUMENT_LIMIT)? };
            Document::read(&text).map(Rc::new)
        })
    }

    /// The file as rows, if it can be read so.
    pub(super) fn table(&self, path: &str) -> Option<Rc<Table>> {
        self.tables.get(path, || match self.document(path) {
            Some(document) => document.table.clone().map(Rc::new),
            None => Table::read(path, &self.head(path)?).map(Rc::new),
        })
    }

    /// The files in a tar archive, if it can be read through at once.
    pub(super) fn members(&self, path: &str) -> Option<Rc<[String]>> {
        self.archives.get(path, || crate::sys::archive::members(&self.resolve(path)).map(Rc::from))
    }

    pub(super) fn repository(&self) -> Option<&Repository> {
        self.repository.get_or_init(|| Repository::above(self.workspace.folder())).as_ref()
    }
}
