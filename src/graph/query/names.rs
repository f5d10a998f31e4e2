//! Finds nodes by what people type.

use serde::Serialize;

use super::{Answer, Graph, Listed, Node};
use crate::graph::EdgeKind;
use crate::graph::outline::{Item, Report};
use crate::graph::project::{folder, join};
use crate::graph::{Error, Language, NodeKind, Result};

const MAX_CANDIDATES: usize = 20;

#[derive(Debug, Serialize)]
pub(crate) struct Matches {
    total: usize,
    results: Vec<Node>,
}

impl Matches {
    pub(crate) fn is_empty(&self) -> bool {
        self.total == 0
    }
}

impl Report for Matches {
    fn outline(&self) -> Vec<Item> {
        let results =
            self.results.iter().map(|node| Item::node(node).detail(crate::text::display::shorten(&node.doc, 60)));
        let nothing = (self.total == 0).then(|| Item::new("Nothing matches."));
        results.chain(Item::more(self.total - self.results.len())).chain(nothing).collect()
    }
}

/// The parts of a name or a path, whichever separators it uses.
fn parts(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(['.', ':', '/', '#']).filter(|part| !part.is_empty())
}

/// The module that a file is, as `a/b` for `a/b.py` and for `a/b/mod.rs`.
fn module(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    ["/__init__", "/mod", "/index"].iter().find_map(|ending| stem.strip_suffix(ending)).unwrap_or(stem)
}

/// Whether `wanted` are among `available`, in order.
fn is_subsequence<'a>(wanted: &[&str], mut available: impl Iterator<Item = &'a str>) -> bool {
    wanted.iter().all(|part| available.any(|other| other.eq_ignore_ascii_case(part)))
}

/// Keeps those that pass, unless none does.
fn prefer(nodes: &mut Vec<Node>, passes: impl Fn(&Node) -> bool) {
    if nodes.iter().any(&passes) {
        nodes.retain(passes);
    }
}

impl Graph {
    /// Nodes whose name, file or summary holds every word of `text`, the best first.
    pub(crate) fn search(&self, text: &str, kind: Option<NodeKind>, limit: usize) -> Result<Answer<Matches>> {
        let text = text.trim().replace("::", ".");
        let pattern = |word: &str| format!("%{}%", word.replace('\\', "\\\\").replace('%', "\\%").replace('*', "%"));
        let words: Vec<_> =
            text.split_whitespace().take(16).map(|word| pattern(crate::text::display::head(word, 200))).collect();
        let holds = |columns: &[&str]| {
            let word =
                |index| columns.iter().map(|column| format!("{column} LIKE ?{index} ESCAPE '\\'")).collect::<Vec<_>>();
            (3..3 + words.len()).fold("1".to_owned(), |all, index| format!("{all} AND ({})", word(index).join(" OR ")))
        };
        let query = format!(
            "SELECT id FROM nodes WHERE (?2 = '' OR kind = ?2) AND {}
             ORDER BY file IS NULL, name = ?1 OR qualified = ?1 DESC, {} DESC, {} DESC, is_test, mentions DESC, id",
            holds(&["qualified", "doc"]),
            holds(&["name"]),
            holds(&["qualified"]),
        );
        let kind = kind.map(|kind| (kind as u32).to_string()).unwrap_or_default();
        let mut statement = self.connection.prepare(&query)?;
        let ids = statement
            .query_map(rusqlite::params_from_iter([&text, &kind].into_iter().chain(&words)), |row| row.get(0))?;
        let found = Listed::of(ids.collect::<rusqlite::Result<_>>()?, limit).try_map(|id| self.node(id))?;
        self.answer(Matches { total: found.total, results: found.items })
    }

    /// The one node that `typed` names: `name`, `Class.method`, `module.name`, `path::name`, `path:line`, a path, or a
    /// route.
    pub(in crate::graph) fn resolve(&self, typed: &str) -> Result<Node> {
        let name = typed.trim().trim_matches('`').trim_end_matches("()");
        let mut found = self.candidates(name)?;
        if found.len() > 1 {
            prefer(&mut found, |node| {
                node.kind != NodeKind::External || node.name == name && name.contains(['.', ':'])
            });
            prefer(&mut found, |node| parts(&node.name).next_back() == parts(name).next_back());
            prefer(&mut found, |node| node.kind != NodeKind::External);
            // `User` is the class, and `User.User` its constructor.
            prefer(&mut found, |node| {
                (node.is_constructor() && super::repeats_its_class(&node.name)) == super::repeats_its_class(name)
            });
            // `User = get_user_model()` does not make the class's name ambiguous.
            prefer(&mut found, |node| !node.kind.is_variable());
            // `path::run` is the function before a method of that name; a bare `run` stays ambiguous.
            prefer(&mut found, |node| name.ends_with(&node.name) && (name != node.name || name.contains('.')));
        }
        let (name, total) = (typed.to_owned(), found.len());
        if total > 1 {
            found.sort_by_key(|node| (node.test, std::cmp::Reverse(node.references)));
            found.truncate(MAX_CANDIDATES);
            return Err(Error::Ambiguous { name, total, candidates: found });
        }
        found.pop().map_or_else(|| Err(Error::Unknown { similar: self.similar(typed)?, name }), Ok)
    }

    /// Like [`resolve`](Self::resolve), but a folder or a package stands for the files in it.
    pub(super) fn resolve_many(&self, typed: &str) -> Result<Vec<Node>> {
        let name = &typed.trim().trim_matches('`').replace('\\', "/");
        let resolved = self.resolve(typed);
        let folders = match &resolved {
            // `app` and `app.models` name a package; `app/__init__.py` names one file.
            Ok(node)
                if node.kind == NodeKind::File
                    && Language::of(name).is_none()
                    && module(&node.name) == folder(&node.name) =>
            {
                vec![folder(&node.name).to_owned()]
            }
            Ok(node) if node.kind != NodeKind::External && !node.kind.is_variable() && !name.ends_with('/') => {
                Vec::new()
            }
            _ if std::path::Path::new(name).has_root() => {
                let inside = std::path::Path::new(name).strip_prefix(&self.root);
                inside.map(|path| join("", &path.to_string_lossy())).into_iter().collect()
            }
            _ if name.is_empty() => Vec::new(),
            _ => vec![join(&self.here, name), join("", name)],
        };
        for folder in folders {
            let start = if folder.is_empty() { folder } else { folder + "/" };
            let mut files = self.files("substr(n.qualified, 1, length(?1)) = ?1", [start])?;
            // The folder's own tests are among those to run.
            prefer(&mut files, |file| !file.test);
            if !files.is_empty() {
                return Ok(files);
            }
        }
        resolved.map(|node| vec![node])
    }

    fn candidates(&self, name: &str) -> Result<Vec<Node>> {
        if Language::of(name).is_some() {
            let files = self.files_called(name)?;
            if !files.is_empty() {
                return Ok(files);
            }
        }
        if let Some((path, rest)) = name.split_once(':').filter(|(path, _)| Language::of(path).is_some()) {
            let files = self.files_called(path)?;
            let rest = rest.trim_start_matches(':');
            if let Ok(line) = rest.parse() {
                return files.iter().map(|file| self.innermost(file, line)).collect();
            }
            let mut found = self.named(rest)?;
            found.retain(|node| files.iter().any(|file| file.file == node.file));
            return Ok(found);
        }
        let found = self.named(name)?;
        if found.iter().any(|node| node.kind != NodeKind::External && !node.kind.is_variable()) {
            return Ok(found);
        }
        let mut others = self.files("TRUE", [])?;
        let wanted: Vec<_> = parts(name).filter(|part| *part != "crate").collect();
        others.retain(|file| !wanted.is_empty() && parts(module(&file.name)).collect::<Vec<_>>().ends_with(&wanted));
        if name.starts_with('/') {
            others.extend(
                self.nodes(
                    "n.kind = ? AND substr(n.name, instr(n.name, ' ') + 1) = ?",
                    (NodeKind::Route as u32, name),
                )?,
            );
        }
        if others.is_empty() && found.is_empty() {
            return self.inherited(name);
        }
        Ok(if others.is_empty() { found } else { others })
    }

    fn named(&self, name: &str) -> Result<Vec<Node>> {
        let wanted: Vec<_> = parts(name).filter(|part| *part != "crate").collect();
        let mut found = self.nodes(
            "n.name IN (?, ?) AND n.kind != ?",
            (wanted.last().copied().unwrap_or(name), name, NodeKind::File as u32),
        )?;
        found
            .retain(|node| is_subsequence(&wanted, parts(node.file.as_deref().unwrap_or("")).chain(parts(&node.name))));
        // `app.run` is the `run` of app.py before one of a class in it.
        prefer(&mut found, |node| {
            let whole: Vec<_> = parts(module(node.file.as_deref().unwrap_or(""))).chain(parts(&node.name)).collect();
            whole.ends_with(&wanted)
        });
        Ok(found)
    }

    /// `Class.method` where a base class has the method.
    fn inherited(&self, name: &str) -> Result<Vec<Node>> {
        let Some((class, method)) = name.rsplit_once(['.', ':']) else { return Ok(Vec::new()) };
        let mut line: Vec<_> = self.named(class)?.iter().map(|class| class.id).collect();
        let mut next = 0;
        while let Some(&class) = line.get(next).filter(|_| next < 100) {
            let found = self.nodes("n.parent = ? AND n.name = ?", (class, method))?;
            if !found.is_empty() {
                return Ok(found);
            }
            line.extend(
                self.edges(
                    "source = ? AND kind IN (?, ?)",
                    (class, EdgeKind::Extends as u32, EdgeKind::Implements as u32),
                )?
                .iter()
                .map(|edge| edge.target),
            );
            next += 1;
        }
        Ok(Vec::new())
    }

    pub(in crate::graph) fn file_at(&self, path: &str) -> Result<Option<Node>> {
        Ok(self.files("n.qualified = ?", [path])?.pop())
    }

    /// The file at a path from the working folder or from the root, else those whose path ends so.
    fn files_called(&self, path: &str) -> Result<Vec<Node>> {
        let path = &path.replace('\\', "/");
        let absolute =
            std::path::Path::new(path).strip_prefix(&self.root).ok().map(|path| path.to_string_lossy().into_owned());
        for exact in absolute.into_iter().chain([join(&self.here, path), join("", path)]) {
            if let Some(file) = self.file_at(&exact)? {
                return Ok(vec![file]);
            }
        }
        let mut files = self.files("n.name = ?", [path.rsplit('/').next().unwrap_or(path)])?;
        files.retain(|file| format!("/{}", file.name.to_lowercase()).ends_with(&format!("/{}", path.to_lowercase())));
        Ok(files)
    }

    fn innermost(&self, file: &Node, line: u32) -> Result<Node> {
        let last = self.family(file)?.last().copied().unwrap_or(file.id);
        let condition = "n.id BETWEEN ?1 AND ?2 AND ?3 BETWEEN n.first_line AND n.last_line
                         ORDER BY n.last_line - n.first_line, n.id DESC LIMIT 1";
        Ok(self.nodes(condition, [file.id, last, line])?.pop().unwrap_or_else(|| file.clone()))
    }

    fn similar(&self, typed: &str) -> Result<Vec<String>> {
        let last = if Language::of(typed).is_some() { typed.rsplit('/').next() } else { parts(typed).next_back() };
        let wanted = last.unwrap_or(typed).to_lowercase();
        let query = "SELECT qualified, name FROM nodes WHERE file IS NOT NULL AND abs(length(name) - length(?)) < 3";
        let mut statement = self.connection.prepare(query)?;
        let mut close = Vec::new();
        for row in statement.query_map([&wanted], |row| <(String, String)>::try_from(row))? {
            let (qualified, name) = row?;
            let distance = strsim::osa_distance(&wanted, &name.to_lowercase());
            if distance <= (wanted.len() / 3).min(2) {
                close.push((distance, qualified));
            }
        }
        close.sort();
        close.dedup();
        Ok(close.into_iter().take(3).map(|(_, name)| name).collect())
    }
}
