//! The graph in other tools' formats.

mod page;

use std::collections::BTreeMap;

use serde::Serialize;

use self::page::Slice;
use super::query::Edge;
use super::{Answer, EdgeKind, Error, Graph, Node, NodeKind, Result};
use crate::text::display::escape;

/// Mermaid refuses to draw more edges than this unless it is configured to.
const MERMAID_EDGES: usize = 500;
const MERMAID_START: &str = "flowchart LR\n  %% zyra graph export\n";
const DOT_START: &str = "digraph code {\n  rankdir=LR;\n  node [shape=box];\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// One JSON object an edge
    Jsonl,
    /// Graphviz
    Dot,
    /// A Mermaid flowchart
    Mermaid,
    /// One page to explore in a browser
    Html,
}

impl Format {
    /// Whether a file that starts so was exported, in any of the formats.
    pub(crate) fn is_export(start: &str) -> bool {
        start.starts_with("{\"kind\":") && start.contains(",\"target_file\":")
            || start.starts_with("<!doctype html>") && start.contains("<title>Code graph</title>")
            || start.starts_with(MERMAID_START)
            || start.starts_with(DOT_START)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    kind: EdgeKind,
    file: Option<&'a str>,
    line: u32,
    target_file: Option<&'a str>,
    target_line: Option<u32>,
    guess: bool,
    source: &'a str,
    source_kind: NodeKind,
    target: &'a str,
    target_kind: NodeKind,
}

impl Graph {
    /// The whole graph, or the edges that touch `around`. A drawing of the whole shows files, not definitions.
    pub(crate) fn export(&self, format: Format, around: Option<&str>) -> Result<Answer<String>> {
        let nodes = self.nodes("1 ORDER BY n.id", [])?;
        let mut edges = self.edges("1", [])?;
        let mut file = 0;
        for node in &nodes {
            file = if node.kind == NodeKind::File { node.id } else { file };
            if let Some(source) = node.parent {
                let kind = if source == file { EdgeKind::Defines } else { EdgeKind::Contains };
                edges.push(Edge { source, target: node.id, kind, file, line: node.line.unwrap_or(1), guess: false });
            }
        }
        if edges.iter().any(|edge| edge.source.max(edge.target).max(edge.file) as usize >= nodes.len()) {
            return Err(Error::Store(rusqlite::Error::QueryReturnedNoRows));
        }
        let slice = around.map(|name| self.slice(name)).transpose()?;
        if let Some(Slice { family, .. }) = &slice {
            edges.retain(|edge| family.contains(&edge.source) || family.contains(&edge.target));
        } else if matches!(format, Format::Dot | Format::Mermaid) {
            edges.retain(|edge| edge.kind == EdgeKind::DependsOn && nodes[edge.target as usize].file.is_some());
        }
        edges.sort_by_key(|edge| (edge.file, edge.line, edge.kind, edge.source, edge.target));
        self.answer(match format {
            Format::Jsonl => edges.iter().map(|edge| jsonl(&nodes, edge)).collect(),
            Format::Dot => dot(&nodes, &arrows(&nodes, &edges)),
            Format::Mermaid => mermaid(&nodes, &arrows(&nodes, &edges)),
            Format::Html => self.html(&nodes, &edges, slice.as_ref())?,
        })
    }
}

fn jsonl(nodes: &[Node], edge: &Edge) -> String {
    let [source, target, file] = [edge.source, edge.target, edge.file].map(|id| &nodes[id as usize]);
    let row = Row {
        kind: edge.kind,
        file: file.file.as_deref(),
        line: edge.line,
        target_file: target.file.as_deref(),
        target_line: target.line,
        guess: edge.guess,
        source: &source.name,
        source_kind: source.kind,
        target: &target.name,
        target_kind: target.kind,
    };
    serde_json::to_string(&row).expect("a row is plain data") + "\n"
}

/// One edge for each pair and kind, those to the most used nodes first.
fn arrows(nodes: &[Node], edges: &[Edge]) -> Vec<Edge> {
    let mut arrows = edges.to_vec();
    let weight = |edge: &Edge| std::cmp::Reverse(nodes[edge.target as usize].references);
    arrows.sort_by_key(|edge| (weight(edge), edge.target, edge.source, edge.kind, edge.guess));
    arrows.dedup_by_key(|edge| (edge.source, edge.target, edge.kind));
    arrows
}

fn ends<'a>(nodes: &'a [Node], edges: &[Edge]) -> BTreeMap<u32, &'a Node> {
    edges.iter().flat_map(|edge| [edge.source, edge.target]).map(|id| (id, &nodes[id as usize])).collect()
}

fn dot(nodes: &[Node], arrows: &[Edge]) -> String {
    let mut text = DOT_START.to_owned();
    for (id, node) in ends(nodes, arrows) {
        text += &format!("  n{id} [label=\"{}\"];\n", escape(&node.name).replace('\\', "\\\\").replace('"', "\\\""));
    }
    for Edge { source, target, kind, guess, .. } in arrows {
        let label = if *kind == EdgeKind::DependsOn { "" } else { kind.name() };
        text +=
            &format!("  n{source} -> n{target} [label=\"{label}\"{}];\n", if *guess { ", style=dashed" } else { "" });
    }
    text + "}\n"
}

fn mermaid(nodes: &[Node], arrows: &[Edge]) -> String {
    let shown = &arrows[..arrows.len().min(MERMAID_EDGES)];
    let mut text = MERMAID_START.to_owned();
    for (id, node) in ends(nodes, shown) {
        let encode = |c: char| {
            if c.is_alphanumeric() || " ./-".contains(c) { c.to_string() } else { format!("#{};", u32::from(c)) }
        };
        text += &format!("  n{id}[\"{}\"]\n", node.name.chars().map(encode).collect::<String>());
    }
    for Edge { source, target, kind, guess, .. } in shown {
        let label = if *kind == EdgeKind::DependsOn { String::new() } else { format!("|{kind}|") };
        text += &format!("  n{source} {}{label} n{target}\n", if *guess { "-.->" } else { "-->" });
    }
    if shown.len() < arrows.len() {
        text += &format!("  more[\"and {} more edges\"]\n", arrows.len() - shown.len());
    }
    text
}
