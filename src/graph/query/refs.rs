//! The lines that mention one thing.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::explain::Link;
use super::lines::Quote;
use super::{Answer, Edge, Graph, Listed, Node};
use crate::graph::outline::{Item, Report};
use crate::graph::{EdgeKind, NodeKind, Result};
use crate::text::display::count;

#[derive(Debug, Serialize)]
pub(crate) struct References {
    symbol: Node,
    references: Listed<Reference>,
    /// The methods that it overrides, where they are called: such a call may end up in it.
    called_through: Vec<Node>,
}

#[derive(Debug, Serialize)]
struct Reference {
    #[serde(flatten)]
    link: Link,
    #[serde(flatten)]
    quote: Quote,
}

impl Report for References {
    fn outline(&self) -> Vec<Item> {
        let Listed { total, items } = &self.references;
        let lines = items.iter().map(|Reference { link, quote }| {
            let item = quote.item().detail(link.kind);
            let is_top_level = link.symbol.kind == NodeKind::File;
            let item = if is_top_level { item } else { item.detail(format_args!("in {}", link.symbol.name)) };
            item.flag(link.guess, "guess")
        });
        let bases = self.called_through.iter().map(|base| Item::new(base.address()));
        let bases = Item::section("May also be called through", self.called_through.len(), bases);
        let head = Item::node(&self.symbol).detail(count(*total, "reference"));
        [head].into_iter().chain(lines).chain(Item::more(total - items.len())).chain(bases).collect()
    }
}

impl Graph {
    /// Every line that mentions `name`.
    pub(crate) fn refs(&self, name: &str, limit: usize, guesses: bool) -> Result<Answer<References>> {
        let symbol = self.resolve(name)?;
        let mut edges = self.mentions(&symbol)?;
        edges.retain(|edge| guesses || !edge.guess);
        edges.sort_by_key(|edge| (edge.file, edge.line, edge.guess, edge.kind));
        edges.dedup_by(|next, kept| {
            let repeats = next.kind == kept.kind || next.kind == EdgeKind::DependsOn;
            repeats && (next.file, next.line) == (kept.file, kept.line)
        });
        let mut lines = self.lines();
        let references = Listed::of(edges, limit).try_map(|edge| {
            let link = self.link(edge, edge.source)?;
            Ok(Reference { quote: lines.quote(&link.file, link.line)?, link })
        })?;
        let unresolved = self.unresolved_uses(&[symbol.id], if guesses { limit } else { 0 })?;
        let called_through = self.called_through(&symbol)?;
        Ok(Answer { unresolved, ..self.answer(References { symbol, references, called_through })? })
    }

    fn mentions(&self, symbol: &Node) -> Result<Vec<Edge>> {
        let mut targets = if symbol.kind == NodeKind::External { self.family(symbol)? } else { vec![symbol.id] };
        // After `run = cached(run)`, the variable's uses are the function's.
        let namesakes = self.nodes("n.parent = ? AND n.qualified = ?", (symbol.parent, &symbol.name))?;
        targets.extend(namesakes.iter().filter(|node| node.kind.is_variable()).map(|node| node.id));
        let mut edges = targets.into_iter().map(|id| self.edges_to(id)).collect::<Result<Vec<_>>>()?.concat();
        if let Some(class) = self.constructed(symbol) {
            edges.extend(self.edges_to(class)?.into_iter().filter(|edge| edge.kind == EdgeKind::Calls));
        }
        if symbol.kind == NodeKind::File {
            // `from file import name` leads to the definition, and mentions the file too.
            for id in self.family(symbol)? {
                let imports = self.edges_to(id)?.into_iter().filter(|edge| edge.kind == EdgeKind::Imports);
                edges.extend(imports.filter(|edge| edge.file != symbol.id));
            }
        }
        Ok(edges)
    }

    fn called_through(&self, method: &Node) -> Result<Vec<Node>> {
        let (mut pending, mut seen, mut bases) = (vec![method.id], FxHashSet::default(), Vec::new());
        while method.kind == NodeKind::Method
            && let Some(id) = pending.pop()
        {
            let overridden = self.edges("source = ? AND kind = ?", (id, EdgeKind::Implements as u32))?;
            for base in overridden.iter().map(|edge| edge.target).filter(|&base| seen.insert(base)) {
                pending.push(base);
                if self.edges_to(base)?.iter().any(|edge| edge.kind == EdgeKind::Calls) {
                    bases.push(self.node(base)?);
                }
            }
        }
        Ok(bases)
    }
}
