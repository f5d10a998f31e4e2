//! The page to explore in a browser: one file, which loads nothing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::graph::query::Edge;
use crate::graph::{EdgeKind, Graph, Node, NodeKind, Result};

/// The part of the graph that `--around` keeps.
pub(super) struct Slice {
    center: u32,
    /// The center and everything in it.
    pub family: BTreeSet<u32>,
}

/// The script's `Data`. Nodes are named by their place in `nodes`.
#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    around: Option<u32>,
    kinds: &'static [EdgeKind],
    nodes: Vec<Row<'a>>,
    edges: Vec<[u32; 6]>,
}

/// The script's `Row`.
#[derive(Serialize)]
struct Row<'a> {
    kind: NodeKind,
    name: &'a str,
    #[serde(skip_serializing_if = "is_default")]
    file: &'a str,
    line: u32,
    #[serde(skip_serializing_if = "is_default")]
    signature: &'a str,
    #[serde(skip_serializing_if = "is_default")]
    doc: &'a str,
    #[serde(skip_serializing_if = "is_default")]
    test: bool,
    #[serde(skip_serializing_if = "is_default")]
    twin: u32,
    #[serde(skip_serializing_if = "is_default")]
    unresolved: u32,
    #[serde(skip_serializing_if = "is_default")]
    partial: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Graph {
    pub(super) fn slice(&self, around: &str) -> Result<Slice> {
        let center = self.resolve(around)?;
        Ok(Slice { center: center.id, family: self.family(&center)?.into_iter().collect() })
    }

    pub(super) fn html(&self, nodes: &[Node], edges: &[Edge], slice: Option<&Slice>) -> Result<String> {
        let shown: BTreeSet<_> = match slice {
            Some(slice) => {
                edges.iter().flat_map(|edge| [edge.source, edge.target, edge.file]).chain([slice.center]).collect()
            }
            None => nodes.iter().map(|node| node.id).collect(),
        };
        let places: BTreeMap<_, _> = shown.into_iter().zip(0_u32..).collect();
        let unresolved = self.unresolved_counts()?;
        // Twins are counted over the whole graph, so that a link means the same in every slice.
        let (mut namesakes, mut rows) = (FxHashMap::<_, u32>::default(), Vec::new());
        for node in nodes {
            let twin = *namesakes.entry(node.address()).and_modify(|earlier| *earlier += 1).or_default();
            if places.contains_key(&node.id) {
                rows.push(Row {
                    kind: node.kind,
                    name: &node.name,
                    file: node.file.as_deref().unwrap_or(""),
                    line: node.line.unwrap_or(0),
                    signature: &node.signature,
                    doc: &node.doc,
                    test: node.test,
                    twin,
                    unresolved: unresolved.get(&node.id).copied().unwrap_or(0),
                    partial: slice.is_some_and(|slice| !slice.family.contains(&node.id)),
                });
            }
        }
        let row = |&Edge { source, target, kind, file, line, guess }| {
            [places[&source], places[&target], kind as u32, places[&file], line, guess.into()]
        };
        let data = Data {
            title: &self.root.file_name().unwrap_or_default().to_string_lossy(),
            around: slice.map(|slice| places[&slice.center]),
            kinds: EdgeKind::ALL,
            nodes: rows,
            edges: edges.iter().map(row).collect(),
        };
        // Without a `<`, nothing in the data can end its script element.
        let data = serde_json::to_string(&data).expect("the page's data is plain").replace('<', "\\u003c");
        Ok(include_str!("page.html").replacen("__SCRIPT__", include_str!("page.js"), 1).replacen("__GRAPH__", &data, 1))
    }
}
