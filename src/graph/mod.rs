//! A graph of a project's code: what is defined where, and what calls, uses and imports it.
//!
//! ```text
//! scan ─► lang (a file's facts) ─► link (edges) ─► store ─► query ─► outline, knowledge, export
//! ```
//!
//! [`learn()`] builds it and [`Graph`] answers questions. Each [`Answer`] is bounded in size, serializes, and renders
//! as plain text. Nothing here touches the terminal or the environment.

mod error;
mod export;
mod facts;
mod kinds;
mod knowledge;
mod lang;
mod learn;
mod link;
mod outline;
mod project;
mod query;
mod scan;
mod store;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use self::error::{Error, Result};
pub(crate) use self::export::Format;
pub(crate) use self::kinds::{EdgeKind, Language, NodeKind};
pub(crate) use self::learn::learn;
pub(crate) use self::outline::Report;
pub(crate) use self::query::{Answer, Graph, Node, Reach};
