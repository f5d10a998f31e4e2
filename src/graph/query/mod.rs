//! Questions to a learned graph. Each reads only the rows that its answer needs.

mod diff;
mod earlier;
mod explain;
mod impact;
mod lines;
mod map;
mod names;
mod patch;
mod refs;
mod trace;
mod unresolved;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rusqlite::{Connection, Params};
use serde::Serialize;

use self::unresolved::Unresolved;
use super::outline::{Report, Row};
use super::{EdgeKind, Error, Language, NodeKind, Result, scan, store, words};
use crate::text::display::{count, escape};

/// The most entries in one list of an answer.
const MAX_LIMIT: usize = 10_000;
const MAX_DEPTH: usize = 50;

pub(crate) struct Graph {
    pub(super) root: PathBuf,
    /// The folder that typed paths start from, relative to the root.
    here: String,
    pub(super) connection: Connection,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Node {
    #[serde(skip)]
    pub(super) id: u32,
    #[serde(skip)]
    pub(super) parent: Option<u32>,
    pub kind: NodeKind,
    /// With the classes and functions around it; a file's is its path.
    pub name: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub end_line: Option<u32>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub signature: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub doc: String,
    pub test: bool,
    /// How many certain edges lead to it.
    pub references: u32,
}

/// How far a question goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub depth: usize,
    /// The most entries to show.
    pub limit: usize,
    /// Whether edges that are guesses count.
    pub guesses: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Answer<T> {
    #[serde(flatten)]
    pub result: T,
    pub changed_files: Listed<String>,
    /// What it may lack, for the questions that follow edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unresolved: Option<Unresolved>,
}

/// The first of possibly more.
#[derive(Debug, Serialize)]
pub(crate) struct Listed<T> {
    pub total: usize,
    pub items: Vec<T>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub source: u32,
    pub target: u32,
    pub kind: EdgeKind,
    /// The node of the file that holds the line.
    pub file: u32,
    pub line: u32,
    pub guess: bool,
}

/// Whether a qualified name ends in two equal parts, as a constructor's does in Java and C++.
fn repeats_its_class(qualified: &str) -> bool {
    let mut parts = qualified.rsplit(['.', ':']).filter(|part| !part.is_empty());
    parts.next().is_some_and(|name| parts.next() == Some(name))
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { total: 0, items: Vec::new() }
    }
}

impl<T> Listed<T> {
    fn of(mut items: Vec<T>, limit: usize) -> Self {
        let total = items.len();
        items.truncate(limit.min(MAX_LIMIT));
        Self { total, items }
    }

    fn try_map<U>(self, step: impl FnMut(T) -> Result<U>) -> Result<Listed<U>> {
        Ok(Listed { total: self.total, items: self.items.into_iter().map(step).collect::<Result<_>>()? })
    }

    fn section(&self, title: &str, show: impl FnMut(&T) -> super::outline::Item) -> Option<super::outline::Item> {
        super::outline::Item::section(title, self.total, self.items.iter().map(show))
    }
}

impl Node {
    /// The spelling that names it and, as a rule, nothing else.
    pub(crate) fn address(&self) -> String {
        match &self.file {
            Some(file) if self.kind != NodeKind::File => format!("{file}::{}", self.name),
            _ => self.name.clone(),
        }
    }

    fn is_constructor(&self) -> bool {
        match self.file.as_deref().and_then(Language::of) {
            Some(language) if language.has_overloads() => {
                self.kind == NodeKind::Method && repeats_its_class(&self.name)
            }
            _ => self.name.rsplit('.').next().is_some_and(|name| words::is("constructor", name)),
        }
    }

    pub(crate) fn place(&self) -> String {
        self.file.as_ref().zip(self.line).map(|(file, line)| format!("{file}:{line}")).unwrap_or_default()
    }
}

impl<T> Answer<T> {
    /// Says so if the code has moved on since it was learned, or if the answer may be incomplete.
    pub(crate) fn warning(&self) -> Option<String> {
        let Listed { total, items } = &self.changed_files;
        let names = items.iter().take(3).map(|path| escape(path)).collect::<Vec<_>>().join(", ");
        let rest = if *total > 3 { ", …" } else { "" };
        let files = count(*total, "file");
        let stale = (*total > 0)
            .then(|| format!("{files} changed since `zyra graph learn` ({names}{rest}), so this may be out of date"));
        let incomplete = self.unresolved.as_ref().and_then(Unresolved::warning);
        stale.into_iter().chain(incomplete).reduce(|stale, incomplete| format!("{stale}; {incomplete}"))
    }
}

impl<T: Report> Answer<T> {
    pub(crate) fn rows(&self, is_drawn: bool) -> Vec<Row> {
        let mut rows = Vec::new();
        let unresolved = self.unresolved.iter().flat_map(Unresolved::outline);
        self.result
            .outline()
            .into_iter()
            .chain(unresolved)
            .for_each(|item| item.rows(String::new(), "", is_drawn, &mut rows));
        rows
    }

    /// Plain text of at most `bytes` bytes, cut between lines. It leaves out the [`warning`](Self::warning).
    pub(crate) fn text(&self, bytes: usize) -> String {
        const CUT: &str = "… (cut short)\n";
        let mut text = String::new();
        for Row { branch, label, detail, .. } in self.rows(false) {
            let line = format!("{branch}{label}  {detail}");
            if text.len() + line.len() + CUT.len() >= bytes {
                return text + crate::text::display::head(CUT, bytes);
            }
            text.extend([line.trim_end(), "\n"]);
        }
        text
    }
}

impl Graph {
    /// Opens the graph of `folder`, or of the nearest folder above it that has one.
    pub(crate) fn find(folder: &Path) -> Result<Self> {
        let root = Self::nearest_root(folder).ok_or_else(|| Error::NotLearned(folder.to_owned()))?;
        let here = folder.strip_prefix(root).unwrap_or(folder).to_string_lossy().replace('\\', "/");
        let connection = store::open(root)?;
        // One snapshot for all questions, which also spares each of them the file lock.
        connection.execute_batch("BEGIN")?;
        Ok(Self { root: root.to_owned(), here, connection })
    }

    pub(crate) fn nearest_root(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|root| store::path(root).is_file())
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Any changed file can add to an answer, so all of them count.
    pub(super) fn answer<T>(&self, result: T) -> Result<Answer<T>> {
        Ok(Answer { result, changed_files: Listed::of(self.changed_files()?, 20), unresolved: None })
    }

    fn changed_files(&self) -> Result<Vec<String>> {
        let now = SystemTime::now();
        let has_changed = |record: &store::FileRecord| {
            let path = self.root.join(&record.path);
            let Ok(metadata) = path.metadata() else { return true };
            let is_untouched = record.stamp != scan::UNSETTLED && scan::stamp(&metadata, now) == record.stamp;
            !is_untouched && store::digest(&scan::read(&path)) != record.digest
        };
        Ok(store::files(&self.connection)?.into_iter().filter(has_changed).map(|record| record.path).collect())
    }

    /// The files among them. The kind stands in the SQL itself, or the index of files would not be used.
    pub(super) fn files(&self, condition: &str, parameters: impl Params) -> Result<Vec<Node>> {
        self.nodes(&format!("n.kind = {} AND {condition}", NodeKind::File as u32), parameters)
    }

    /// The nodes `n` that the SQL after `WHERE` selects.
    pub(super) fn nodes(&self, condition: &str, parameters: impl Params) -> Result<Vec<Node>> {
        let mut statement = self.connection.prepare_cached(&format!(
            "SELECT n.id, n.parent, n.kind, n.qualified, f.qualified, n.line, n.last_line, n.signature, n.doc, n.is_test,
                    n.mentions
             FROM nodes n LEFT JOIN nodes f ON f.id = n.file WHERE {condition}"
        ))?;
        let nodes = statement.query_map(parameters, |row| {
            let (id, parent, kind, name, file, line, end_line, signature, doc, test, references) = row.try_into()?;
            Ok(Node { id, parent, kind, name, file, line, end_line, signature, doc, test, references })
        })?;
        Ok(nodes.collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn node(&self, id: u32) -> Result<Node> {
        self.nodes("n.id = ?", [id])?.pop().ok_or(Error::Store(rusqlite::Error::QueryReturnedNoRows))
    }

    pub(super) fn members(&self, id: u32) -> Result<Vec<Node>> {
        self.nodes("n.parent = ? ORDER BY n.id", [id])
    }

    /// A file and its variables: the code that runs when it is loaded.
    pub(super) fn top_level(&self, file: &Node) -> Result<Vec<u32>> {
        let variables = self.members(file.id)?.into_iter().filter(|member| member.kind.is_variable());
        Ok([file.id].into_iter().chain(variables.map(|variable| variable.id)).collect())
    }

    /// A node and everything in it; for an outside package, everything imported from it.
    pub(super) fn family(&self, node: &Node) -> Result<Vec<u32>> {
        let query = match node.kind {
            NodeKind::File => "SELECT id FROM nodes WHERE id >= ?1 AND id < coalesce(
                                   (SELECT id FROM nodes WHERE id > ?1 AND file IS NOT ?1 LIMIT 1), 1 << 32)",
            NodeKind::External => "SELECT n.id FROM nodes n, nodes p WHERE p.id = ?1 AND n.file IS NULL AND (n.id = p.id
                OR substr(n.qualified, 1, length(p.qualified) + 1) IN (p.qualified || '.', p.qualified || ':', p.qualified || '/'))",
            _ => "WITH RECURSIVE family (id) AS (SELECT ?1 UNION SELECT n.id FROM nodes n JOIN family ON n.parent = family.id)
                  SELECT id FROM family",
        };
        let mut statement = self.connection.prepare_cached(query)?;
        let ids = statement.query_map([node.id], |row| row.get(0))?;
        Ok(ids.collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn edges(&self, condition: &str, parameters: impl Params) -> Result<Vec<Edge>> {
        let query = format!("SELECT source, target, kind, file, line, guess FROM edges WHERE {condition}");
        let mut statement = self.connection.prepare_cached(&query)?;
        let edges = statement.query_map(parameters, |row| {
            let (source, target, kind, file, line, guess) = row.try_into()?;
            Ok(Edge { source, target, kind, file, line, guess })
        })?;
        Ok(edges.collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn edges_from(&self, id: u32) -> Result<Vec<Edge>> {
        self.edges("source = ?", [id])
    }

    /// The certain ones come first.
    pub(super) fn edges_to(&self, id: u32) -> Result<Vec<Edge>> {
        self.edges("target = ? ORDER BY guess", [id])
    }
}
