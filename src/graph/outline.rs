//! Answers as trees of text.

use std::fmt::Display;

use super::Node;
use crate::text::display::escape;

/// A result that can be shown to a person or a model.
pub(crate) trait Report: serde::Serialize {
    fn outline(&self) -> Vec<Item>;
}

#[derive(Debug, Default)]
pub(crate) struct Item {
    label: String,
    detail: String,
    children: Vec<Item>,
    /// It is no heading, though it stands at the margin.
    is_line: bool,
}

/// One line of an outline, in the parts that a terminal styles differently.
pub(crate) struct Row {
    pub is_heading: bool,
    /// The lines of the tree.
    pub branch: String,
    pub label: String,
    pub detail: String,
}

impl Item {
    pub(super) fn new(label: impl Display) -> Self {
        Self { label: label.to_string(), ..Self::default() }
    }

    pub(super) fn line(label: impl Display) -> Self {
        Self { is_line: true, ..Self::new(label) }
    }

    pub(super) fn node(node: &Node) -> Self {
        let item = Self::new(&node.name).detail(node.kind);
        if node.kind == super::NodeKind::File { item } else { item.detail(node.place()) }
    }

    pub(super) fn detail(mut self, detail: impl Display) -> Self {
        let detail = detail.to_string();
        self.detail.extend([if self.detail.is_empty() || detail.is_empty() { "" } else { "  " }, &detail]);
        self
    }

    pub(super) fn flag(self, is_set: bool, flag: &str) -> Self {
        if is_set { self.detail(format_args!("({flag})")) } else { self }
    }

    pub(super) fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(super) fn more(left_out: usize) -> Option<Self> {
        (left_out > 0).then(|| Self::new(format_args!("… and {left_out} more")))
    }

    /// A heading over the shown ones of `total` items, unless there are none.
    pub(super) fn section(title: &str, total: usize, shown: impl IntoIterator<Item = Self>) -> Option<Self> {
        let section = Self::new(title).detail(total).with(shown);
        let left_out = total.saturating_sub(section.children.len());
        (total > 0).then(|| section.with(Self::more(left_out)))
    }

    /// Adds its rows, with drawn branches or with plain indentation.
    pub(super) fn rows(&self, branch: String, indent: &str, is_drawn: bool, rows: &mut Vec<Row>) {
        let (label, detail) = (escape(&self.label).into_owned(), escape(&self.detail).into_owned());
        rows.push(Row { is_heading: branch.is_empty() && !self.is_line, branch, label, detail });
        for (index, child) in self.children.iter().enumerate() {
            let (fork, below) = match index + 1 == self.children.len() {
                _ if !is_drawn => ("  ", "  "),
                true => ("└─ ", "   "),
                false => ("├─ ", "│  "),
            };
            child.rows(format!("{indent}{fork}"), &format!("{indent}{below}"), is_drawn, rows);
        }
    }
}
