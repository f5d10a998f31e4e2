//! The project as a whole.

use serde::Serialize;

use super::{Answer, Graph, Listed, MAX_LIMIT, Node};
use crate::graph::EdgeKind;
use crate::graph::outline::{Item, Report};
use crate::graph::store::{self, Summary};
use crate::graph::{NodeKind, Result};
use crate::text::display::{count, shorten};

const SYMBOLS_A_FILE: usize = 5;

#[derive(Debug, Serialize)]
pub(crate) struct Map {
    pub frameworks: Vec<String>,
    /// The most important first.
    pub files: Listed<Mapped>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Mapped {
    pub file: String,
    pub doc: String,
    /// How many files depend on it.
    pub dependents: usize,
    /// The most used first.
    pub symbols: Listed<Node>,
}

impl Report for Map {
    fn outline(&self) -> Vec<Item> {
        let files = self.files.items.iter().map(|file| {
            let symbols = file.symbols.items.iter().map(|node| {
                Item::new(shorten(if node.signature.is_empty() { &node.name } else { &node.signature }, 100))
            });
            let item = Item::new(&file.file).detail(format_args!("used by {}", count(file.dependents, "file")));
            let left_out = file.symbols.total - file.symbols.items.len();
            item.detail(shorten(&file.doc, 80)).with(symbols).with(Item::more(left_out))
        });
        let head = Item::new(count(self.files.total, "file")).detail(self.frameworks.join(", "));
        [head].into_iter().chain(files).chain(Item::more(self.files.total - self.files.items.len())).collect()
    }
}

impl Report for Summary {
    fn outline(&self) -> Vec<Item> {
        fn tally<K: std::fmt::Display>(title: &str, counts: &std::collections::BTreeMap<K, usize>) -> Item {
            let rows = counts.iter().map(|(kind, count)| Item::new(format_args!("{kind:<10}")).detail(count));
            Item::new(title).detail(counts.values().sum::<usize>()).with(rows)
        }
        let totals = [("Lines", self.lines), ("Guessed edges", self.guesses), ("Skipped files", self.skipped)];
        let frameworks =
            (!self.frameworks.is_empty()).then(|| Item::new("Frameworks").detail(self.frameworks.join(", ")));
        let tallies = [tally("Files", &self.languages), tally("Nodes", &self.nodes), tally("Edges", &self.edges)];
        tallies
            .into_iter()
            .chain(totals.map(|(title, total)| Item::new(title).detail(total)))
            .chain(frameworks)
            .collect()
    }
}

impl Graph {
    pub(crate) fn stats(&self) -> Result<Answer<Summary>> {
        self.answer(store::summary(&self.connection)?)
    }

    /// The files that the rest leans on most, each with its most used definitions.
    pub(crate) fn map(&self, max_files: usize) -> Result<Answer<Map>> {
        let summary = store::summary(&self.connection)?;
        let limit = max_files.min(MAX_LIMIT) as u32;
        let items = self.files("TRUE ORDER BY n.is_test, n.rank DESC, n.id LIMIT ?", [limit])?;
        let total = summary.nodes.get(&NodeKind::File).copied().unwrap_or(0).max(items.len());
        let files = Listed { total, items }.try_map(|file| {
            let mut symbols = self.members(file.id)?;
            symbols.retain(|node| file.test || !node.test);
            symbols.sort_by_key(|node| (node.kind.is_variable(), std::cmp::Reverse(node.references)));
            let dependents = self.edges("target = ? AND kind = ?", (file.id, EdgeKind::DependsOn as u32))?.len();
            Ok(Mapped { file: file.name, doc: file.doc, dependents, symbols: Listed::of(symbols, SYMBOLS_A_FILE) })
        })?;
        self.answer(Map { frameworks: summary.frameworks, files })
    }
}
