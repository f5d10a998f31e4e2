//! What an expression can stand for.

use std::rc::Rc;

use super::modules::FileId;
use crate::graph::facts::{DefId, ExprId, ScopeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::graph) struct Symbol {
    pub file: FileId,
    pub def: DefId,
}

/// The possibilities. None at all means that nothing is known.
pub(super) type Values<'a> = Vec<Value<'a>>;

/// A part of a value. It is inferred only when it is asked for, which keeps values flat and recursive types finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lazy(pub FileId, pub ExprId);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value<'a> {
    /// A class or a function itself.
    Def(Symbol),
    Instance(Symbol),
    Super(Symbol),
    /// A module or an object literal.
    Namespace(FileId, ScopeId),
    Folder(crate::graph::Language, &'a str),
    /// A Java package or a C++ namespace, as one file sees it.
    Package(FileId, &'a str),
    /// A value of an outside type in Java or C++, by the type's name.
    Foreign(&'a str),
    /// Something imported from outside the project, by its path.
    External(Rc<str>),
    /// Certainly not the project's, and not worth a name.
    Opaque,
    Sequence(Lazy),
    Map(Lazy, Lazy),
    Tuple(FileId, &'a [ExprId]),
    /// The pairs of a map.
    Entries(Lazy, Lazy),
    Entry(Lazy, Lazy),
    /// An unnamed function, or the type of a value: calling either gives this.
    Returning(Lazy),
    /// An unnamed function, by what it takes.
    Taking(FileId, &'a [ExprId]),
    /// An ORM's manager or query for a model.
    Query(Symbol),
    /// A method of a built-in type, with its receiver.
    Builtin(Rc<Value<'a>>, &'a str),
}

/// Where a name leads.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Place<'a> {
    Bound(FileId, ExprId),
    Value(Value<'a>),
}

impl Value<'_> {
    pub fn definition(&self) -> Option<Symbol> {
        if let Self::Def(symbol) = *self { Some(symbol) } else { None }
    }
}
