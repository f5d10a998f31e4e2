//! What running something leads to.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Answer, Edge, Graph, MAX_DEPTH, MAX_LIMIT, Node, Reach};
use crate::graph::outline::{Item, Report};
use crate::graph::{EdgeKind, NodeKind, Result};

#[derive(Debug, Serialize)]
pub(crate) struct Trace {
    symbol: Node,
    /// How its caller reaches it, and on which line.
    kind: Option<EdgeKind>,
    line: Option<u32>,
    guess: bool,
    /// Its calls are listed at another of its appearances.
    repeated: bool,
    calls: Vec<Trace>,
    /// How many of its calls the depth or the limit left out.
    omitted: usize,
}

impl Trace {
    fn new(symbol: Node, edge: Option<Edge>, repeated: bool) -> Self {
        let (kind, line, guess) =
            (edge.map(|edge| edge.kind), edge.map(|edge| edge.line), edge.is_some_and(|edge| edge.guess));
        Self { symbol, kind, line, guess, repeated, calls: Vec::new(), omitted: 0 }
    }

    fn item(&self) -> Item {
        let is_cut = self.calls.is_empty() && self.omitted > 0;
        Item::node(&self.symbol)
            .flag(self.kind == Some(EdgeKind::ReadsDb), "reads the database")
            .flag(self.kind == Some(EdgeKind::WritesDb), "writes the database")
            .flag(self.guess, "guess")
            .flag(self.repeated, "repeated")
            .flag(is_cut, &format!("+{}", self.omitted))
            .with(self.calls.iter().map(Self::item))
            .with(Item::more(if is_cut { 0 } else { self.omitted }))
    }
}

impl Report for Trace {
    fn outline(&self) -> Vec<Item> {
        vec![self.item()]
    }
}

impl Graph {
    /// The tree of calls from `name`. It grows level by level, so the limit cuts the deepest calls first.
    pub(crate) fn trace(&self, name: &str, reach: Reach, with_external: bool) -> Result<Answer<Trace>> {
        let mut root = Trace::new(self.resolve(name)?, None, false);
        let mut seen = FxHashSet::from_iter([root.symbol.id]);
        let mut room = reach.limit.min(MAX_LIMIT);
        let mut followed = Vec::new();
        let mut level = vec![&mut root];
        for depth in 0..=reach.depth.min(MAX_DEPTH) {
            let mut next = Vec::new();
            for step in level {
                followed.extend((depth < reach.depth).then_some(step.symbol.id));
                for edge in self.callees(&step.symbol, reach.guesses)? {
                    let symbol = self.node(edge.target)?;
                    if symbol.kind == NodeKind::External && !with_external {
                        continue;
                    }
                    if room == 0 || depth == reach.depth.min(MAX_DEPTH) {
                        step.omitted += 1;
                        continue;
                    }
                    room -= 1;
                    let repeated = !is_access(edge.kind) && symbol.file.is_some() && !seen.insert(symbol.id);
                    step.calls.push(Trace::new(symbol, Some(edge), repeated));
                }
                next.extend(step.calls.iter_mut().filter(|call| !call.repeated && !call.kind.is_some_and(is_access)));
            }
            level = next;
        }
        let unresolved = self.unresolved_calls(&followed, if reach.guesses { reach.limit } else { 0 })?;
        Ok(Answer { unresolved, ..self.answer(root)? })
    }

    fn callees(&self, node: &Node, guesses: bool) -> Result<Vec<Edge>> {
        let mut edges = self.edges_from(node.id)?;
        if node.kind == NodeKind::File {
            edges =
                self.top_level(node)?.into_iter().map(|id| self.edges_from(id)).collect::<Result<Vec<_>>>()?.concat();
            edges.sort_by_key(|edge| edge.line);
        } else if node.kind.is_class() {
            // Making an instance runs the constructor; the class's body ran long before.
            edges.clear();
            for constructor in self.members(node.id)?.iter().filter(|member| self.constructed(member).is_some()) {
                edges.extend(self.edges_from(constructor.id)?);
            }
        }
        let leads_on = |kind| {
            kind == EdgeKind::Calls || is_access(kind) || (node.kind == NodeKind::Route && kind == EdgeKind::Uses)
        };
        let mut seen = FxHashSet::default();
        edges.retain(|edge| leads_on(edge.kind) && (guesses || !edge.guess) && seen.insert((edge.kind, edge.target)));
        Ok(edges)
    }
}

fn is_access(kind: EdgeKind) -> bool {
    matches!(kind, EdgeKind::ReadsDb | EdgeKind::WritesDb)
}
