//! Joins the files' facts into edges.
//!
//! Invariant: the result is a function of the facts and the dependency files alone, whatever was learned before and
//! however the work is spread over threads.

mod edges;
mod index;
mod infer;
mod lookup;
mod members;
mod modules;
mod overloads;
mod shared;
mod value;

use rayon::prelude::*;

use self::edges::Linker;
use self::index::Index;
pub(super) use self::value::Symbol;
use super::facts::{DefId, Facts, NameId};
use super::project::Project;
use super::{EdgeKind, Language, NodeKind};

pub(super) struct Source<'a> {
    pub path: &'a str,
    pub language: Language,
    pub facts: &'a Facts,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Own(Symbol),
    External(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    /// A definition of the same file, except where a Rust `impl` is written apart from its type.
    pub from: Symbol,
    pub line: u32,
    pub kind: EdgeKind,
    pub to: Target,
    pub guess: bool,
}

/// A mention that bears the name of one of the project's definitions, and is not known to lead anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Unresolved {
    pub line: u32,
    pub name: NameId,
    pub from: DefId,
    pub may_be_method: bool,
    /// A call for which there is not even a guess.
    pub is_lost_call: bool,
}

/// What became of one file.
pub(super) struct Linked {
    /// The kind and the owner of each definition.
    pub defs: Vec<(NodeKind, Symbol)>,
    pub edges: Vec<Edge>,
    pub unresolved: Vec<Unresolved>,
}

pub(super) fn link(sources: &[Source<'_>], project: &Project) -> Vec<Linked> {
    let index = Index::new(sources, project);
    (0..sources.len() as u32).into_par_iter().map(|file| Linker::new(&index, file).run()).collect()
}
