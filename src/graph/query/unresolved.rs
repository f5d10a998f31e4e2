//! What an answer may lack: the uses of a name that could not be traced to any definition.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::lines::Quote;
use super::{Graph, Listed};
use crate::graph::outline::Item;
use crate::graph::{Language, NodeKind, Result, store};
use crate::text::display::count;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Unresolved {
    #[serde(flatten)]
    uses: Listed<Use>,
    /// The graph has format 1, which does not record them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unknown: bool,
}

#[derive(Debug, Serialize)]
struct Use {
    name: String,
    file: String,
    line: u32,
    #[serde(flatten)]
    quote: Quote,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    file: u32,
    line: u32,
    name: String,
}

impl Unresolved {
    pub(super) fn total(&self) -> usize {
        self.uses.total
    }

    pub(super) fn warning(&self) -> Option<String> {
        match self.total() {
            _ if self.unknown => Some(
                "this may be incomplete: an earlier version learned the graph, without constants, variables or \
                 unresolved uses; run `zyra graph learn`"
                    .to_owned(),
            ),
            0 => None,
            total => Some(format!("this may be incomplete: {} could not be resolved", count(total, "use"))),
        }
    }

    pub(super) fn outline(&self) -> Vec<Item> {
        let Listed { total, items } = &self.uses;
        if items.is_empty() {
            return Vec::new();
        }
        let lines = items.iter().map(|found| found.quote.item().detail(format_args!("unresolved {}", found.name)));
        let head = Item::new("Unresolved, and so not counted above").detail(total);
        [head].into_iter().chain(lines).chain(Item::more(total - items.len())).collect()
    }
}

impl Graph {
    /// The uses that may mean one of some nodes, but for those that are already guessed to.
    pub(super) fn unresolved_uses(&self, ids: &[u32], limit: usize) -> Result<Option<Unresolved>> {
        self.unresolved(limit, || {
            let (mut rows, mut asked) = (Vec::new(), FxHashSet::default());
            let mut guessed = FxHashSet::default();
            let mut describe = self.connection.prepare_cached(
                "SELECT n.name, n.kind, f.qualified FROM nodes n JOIN nodes f ON f.id = n.file WHERE n.id = ?",
            )?;
            for &id in ids {
                for node in describe.query_map([id], |row| <(String, NodeKind, String)>::try_from(row))? {
                    let (name, kind, path) = node?;
                    let edges = self.edges("target = ? AND guess", [id])?;
                    guessed.extend(edges.iter().map(|edge| (edge.file, edge.line, name.clone())));
                    let language = Language::of(&path).map(|language| language.family() as u32);
                    let key = (name, language, kind == NodeKind::Method);
                    if asked.insert(key.clone()) {
                        rows.extend(self.rows("name = ? AND language = ? AND (may_be_method OR NOT ?)", key)?);
                    }
                }
            }
            rows.retain(|row| !guessed.contains(&(row.file, row.line, row.name.clone())));
            Ok(rows)
        })
    }

    /// For each node that has any, how many unresolved uses may mean it.
    pub(in crate::graph) fn unresolved_counts(&self) -> Result<FxHashMap<u32, u32>> {
        let mut counts = FxHashMap::<u32, u32>::default();
        if !store::records_unresolved(&self.connection)? {
            return Ok(counts);
        }
        // The first comparison ignores case and uses the index; the second is exact.
        let mut statement = self.connection.prepare(
            "SELECT n.id, f.qualified, u.language, u.lines FROM
                 (SELECT name, language, may_be_method, count(*) AS lines FROM unresolved GROUP BY 1, 2, 3) u
             JOIN nodes n ON n.name = u.name AND u.name = n.name AND (u.may_be_method OR n.kind != ?)
             JOIN nodes f ON f.id = n.file",
        )?;
        for row in
            statement.query_map([NodeKind::Method as u32], |row| <(u32, String, Language, u32)>::try_from(row))?
        {
            let (id, path, language, lines) = row?;
            if Language::of(&path).map(Language::family) == Some(language) {
                *counts.entry(id).or_default() += lines;
            }
        }
        // A use that is guessed to mean the node is shown as that guess.
        let mut uses = FxHashMap::<(u32, u32, String), u32>::default();
        let mut statement = self.connection.prepare("SELECT file, line, name FROM unresolved")?;
        for row in statement.query_map([], |row| <(u32, u32, String)>::try_from(row))? {
            *uses.entry(row?).or_default() += 1;
        }
        let mut statement = self.connection.prepare(
            "SELECT DISTINCT e.target, e.file, e.line, n.name FROM edges e JOIN nodes n ON n.id = e.target WHERE e.guess",
        )?;
        for row in statement.query_map([], |row| <(u32, u32, u32, String)>::try_from(row))? {
            let (id, file, line, name) = row?;
            if let Some((count, guessed)) = counts.get_mut(&id).zip(uses.get(&(file, line, name))) {
                *count = count.saturating_sub(*guessed);
            }
        }
        Ok(counts)
    }

    /// The calls in some nodes that bear the name of a definition, and for which there is not even a guess.
    pub(super) fn unresolved_calls(&self, ids: &[u32], limit: usize) -> Result<Option<Unresolved>> {
        self.unresolved(limit, || {
            let condition = "source IN (SELECT value FROM json_each(?)) AND is_lost_call";
            self.rows(condition, [serde_json::json!(ids).to_string()])
        })
    }

    fn unresolved(&self, limit: usize, find: impl FnOnce() -> Result<Vec<Row>>) -> Result<Option<Unresolved>> {
        if !store::records_unresolved(&self.connection)? {
            return Ok(Some(Unresolved { unknown: true, ..Unresolved::default() }));
        }
        let mut rows = find()?;
        rows.sort_unstable();
        rows.dedup();
        let mut lines = self.lines();
        let uses = Listed::of(rows, limit).try_map(|Row { file, line, name }| {
            let file = self.node(file)?.name;
            Ok(Use { name, quote: lines.quote(&file, line)?, file, line })
        })?;
        Ok(Some(Unresolved { uses, unknown: false }))
    }

    fn rows(&self, condition: &str, parameters: impl rusqlite::Params) -> Result<Vec<Row>> {
        let query = format!("SELECT file, line, name FROM unresolved WHERE {condition}");
        let mut statement = self.connection.prepare_cached(&query)?;
        let rows = statement
            .query_map(parameters, |row| Ok(Row { file: row.get(0)?, line: row.get(1)?, name: row.get(2)? }))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}
