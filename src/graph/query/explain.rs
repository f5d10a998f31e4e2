//! What one thing is, what it needs and what needs it.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Answer, Edge, Graph, Listed, Node};
use crate::graph::outline::{Item, Report};
use crate::graph::{EdgeKind, NodeKind, Result};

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
    pub(super) fn link(&self, edge: Edge, other: u32) -> Result<Link> {
        let Edge { kind, line, guess, .. } = edge;
        Ok(Link { kind, file: self.node(edge.file)?.name, line, guess, symbol: self.node(other)? })
    }

    /// The class that a constructor makes: calls of the class are calls of it.
    pub(super) fn constructed(&self, node: &Node) -> Option<u32> {
        node.parent.filter(|_| node.is_constructor())
    }

    /// `name`'s members, what it needs and what needs it, with at most `limit` of each.
    pub(crate) fn explain(&self, name: &str, limit: usize) -> Result<Answer<Explanation>> {
        let symbol = self.resolve(name)?;
        let unresolved = self.unresolved_uses(&[symbol.id], limit)?;
        Ok(Answer { unresolved, ..self.answer(self.explanation(symbol, limit)?)? })
    }

    fn explanation(&self, symbol: Node, limit: usize) -> Result<Explanation> {
        let is_file = symbol.kind == NodeKind::File;
        let family = if is_file { self.top_level(&symbol)? } else { self.family(&symbol)? };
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
        let mut members = self.members(symbol.id)?;
        members.sort_by_key(|member| member.kind.is_variable());
        Ok(Explanation {
            members: Listed::of(members, limit),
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
