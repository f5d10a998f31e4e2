//! What one thing is, and where it is mentioned.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Answer, Edge, Graph, Listed, Node};
use crate::graph::outline::{Item, Report};
use crate::graph::{EdgeKind, NodeKind, Result};
use crate::text::display::count;

/// An edge, seen from one of its ends.
#[derive(Debug, Serialize)]
pub(crate) struct Link {
    pub kind: EdgeKind,
    /// Where the mention stands.
    pub file: String,
    pub line: u32,
    pub guess: bool,
    /// The other end.
    pub symbol: Node,
}

#[derive(Debug, Serialize)]
pub(crate) struct References {
    symbol: Node,
    references: Listed<Link>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Explanation {
    pub symbol: Node,
    pub members: Listed<Node>,
    pub outgoing: Vec<Relation>,
    pub incoming: Vec<Relation>,
}

/// The things at the other end of one kind of edge, each once.
#[derive(Debug, Serialize)]
pub(crate) struct Relation {
    pub kind: EdgeKind,
    #[serde(flatten)]
    pub links: Listed<Link>,
}

/// The titles of a kind of edge, leaving a node and arriving at it.
fn titles(kind: EdgeKind) -> (&'static str, &'static str) {
    match kind {
        EdgeKind::Contains | EdgeKind::Defines => ("Defines", "Defined in"),
        EdgeKind::Imports => ("Imports", "Imported by"),
        EdgeKind::DependsOn => ("Depends on", "Needed by"),
        EdgeKind::Calls => ("Calls", "Called by"),
        EdgeKind::Extends => ("Extends", "Extended by"),
        EdgeKind::Implements => ("Implements", "Implemented by"),
        EdgeKind::Uses => ("Uses", "Used by"),
        EdgeKind::Returns => ("Returns", "Returned by"),
        EdgeKind::ReadsDb => ("Reads from the database", "Read by"),
        EdgeKind::WritesDb => ("Writes to the database", "Written by"),
    }
}

impl Report for References {
    fn outline(&self) -> Vec<Item> {
        let Listed { total, items } = &self.references;
        let files = items.chunk_by(|one, next| one.file == next.file).map(|links| {
            Item::new(&links[0].file).with(links.iter().map(|link| {
                let from = if link.symbol.kind == NodeKind::File { "top level" } else { &link.symbol.name };
                Item::new(format_args!("{}: {from}", link.line)).detail(link.kind).flag(link.guess, "guess")
            }))
        });
        vec![
            Item::node(&self.symbol)
                .detail(count(*total, "reference"))
                .with(files)
                .with(Item::more(total - items.len())),
        ]
    }
}

impl Report for Explanation {
    fn outline(&self) -> Vec<Item> {
        let about = [&self.symbol.signature, &self.symbol.doc].into_iter().filter(|text| !text.is_empty());
        let member = |node: &Node| {
            let label = if node.signature.is_empty() { &node.name } else { &node.signature };
            Item::new(crate::text::display::shorten(label, 100)).detail(format_args!("line {}", node.line.unwrap_or(1)))
        };
        let link = |link: &Link| Item::node(&link.symbol).flag(link.guess, "guess");
        let outgoing =
            self.outgoing.iter().filter_map(|relation| relation.links.section(titles(relation.kind).0, link));
        let incoming =
            self.incoming.iter().filter_map(|relation| relation.links.section(titles(relation.kind).1, link));
        let head = Item::node(&self.symbol).with(about.map(Item::new));
        [head].into_iter().chain(self.members.section("Defines", member)).chain(outgoing).chain(incoming).collect()
    }
}

impl Graph {
    fn link(&self, edge: Edge, other: u32) -> Result<Link> {
        let Edge { kind, line, guess, .. } = edge;
        Ok(Link { kind, file: self.node(edge.file)?.name, line, guess, symbol: self.node(other)? })
    }

    /// Every line that mentions `name`.
    pub(crate) fn refs(&self, name: &str, limit: usize, guesses: bool) -> Result<Answer<References>> {
        let symbol = self.resolve(name)?;
        let mut edges = Vec::new();
        let targets = if symbol.kind == NodeKind::External { self.family(&symbol)? } else { vec![symbol.id] };
        for id in targets.into_iter().chain(self.constructed(&symbol)) {
            let is_construction = Some(id) == symbol.parent;
            edges
                .extend(self.edges_to(id)?.into_iter().filter(|edge| !is_construction || edge.kind == EdgeKind::Calls));
        }
        if symbol.kind == NodeKind::File {
            // `from file import name` leads to the definition, and mentions the file too.
            let mut lines: FxHashSet<_> =
                edges.iter().filter(|edge| edge.kind == EdgeKind::Imports).map(|edge| (edge.file, edge.line)).collect();
            for id in self.family(&symbol)? {
                let imports = self.edges_to(id)?.into_iter().filter(|edge| edge.kind == EdgeKind::Imports);
                edges.extend(imports.filter(|edge| edge.file != symbol.id && lines.insert((edge.file, edge.line))));
            }
        }
        edges.retain(|edge| guesses || !edge.guess);
        edges.sort_by_key(|edge| (edge.file, edge.line, edge.kind));
        edges.dedup_by(|next, kept| {
            next.kind == EdgeKind::DependsOn && (next.file, next.line) == (kept.file, kept.line)
        });
        let references = Listed::of(edges, limit).try_map(|edge| self.link(edge, edge.source))?;
        self.answer(References { symbol, references })
    }

    /// The class that a constructor makes: calls of the class are calls of it.
    pub(super) fn constructed(&self, node: &Node) -> Option<u32> {
        node.parent
            .filter(|_| node.name.rsplit('.').next().is_some_and(|name| crate::graph::words::is("constructor", name)))
    }

    /// `name`'s members, what it needs and what needs it, with at most `limit` of each.
    pub(crate) fn explain(&self, name: &str, limit: usize) -> Result<Answer<Explanation>> {
        self.answer(self.explanation(self.resolve(name)?, limit)?)
    }

    fn explanation(&self, symbol: Node, limit: usize) -> Result<Explanation> {
        let is_file = symbol.kind == NodeKind::File;
        let family = if is_file { vec![symbol.id] } else { self.family(&symbol)? };
        let inside: FxHashSet<_> = family.iter().copied().collect();
        let mut outgoing = Vec::new();
        for &id in &family {
            // What a class extends, implements or returns is its own matter, not its methods'.
            let is_own =
                |kind| !matches!(kind, EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Returns) || id == symbol.id;
            outgoing.extend(
                self.edges_from(id)?.into_iter().filter(|edge| is_own(edge.kind) && !inside.contains(&edge.target)),
            );
        }
        let mut incoming = self.edges_to(symbol.id)?;
        for edges in [&mut outgoing, &mut incoming] {
            // A file's imports are all among its dependencies.
            edges.retain(|edge| !is_file || edge.kind != EdgeKind::Imports);
        }
        Ok(Explanation {
            members: Listed::of(self.members(symbol.id)?, limit),
            outgoing: self.relations(outgoing, |edge| edge.target, limit)?,
            incoming: self.relations(incoming, |edge| edge.source, limit)?,
            symbol,
        })
    }

    fn relations(&self, mut edges: Vec<Edge>, other: fn(&Edge) -> u32, limit: usize) -> Result<Vec<Relation>> {
        edges.sort_by_key(|edge| (edge.kind, edge.guess, other(edge), edge.line));
        let mut seen = FxHashSet::default();
        edges.retain(|edge| seen.insert((edge.kind, other(edge))));
        let relations = edges.chunk_by(|one, next| one.kind == next.kind).map(|group| {
            let links = Listed::of(group.to_vec(), limit).try_map(|edge| self.link(edge, other(&edge)))?;
            Ok(Relation { kind: group[0].kind, links })
        });
        relations.collect()
    }
}
