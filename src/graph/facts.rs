//! What one file says, in terms that all languages share.
//!
//! Invariant: facts depend on the file's path and content alone, so they can be kept until the file changes. Whatever
//! needs a second file is left to `link`.

use serde::{Deserialize, Serialize};

use super::{EdgeKind, NodeKind};

pub(super) type NameId = u32;
pub(super) type ExprId = u32;
pub(super) type ScopeId = u32;
pub(super) type DefId = u32;

/// The expression that could be anything.
pub(super) const UNKNOWN: ExprId = 0;
/// The expression that is certainly none of the project's own: a number, a string.
pub(super) const OPAQUE: ExprId = 1;
/// The first definition is the file itself, and the first scope its top level.
pub(super) const FILE: DefId = 0;
pub(super) const TOP: ScopeId = 0;
/// The position after everything in a scope has run.
pub(super) const END: u32 = u32::MAX;
/// Among a script's exports, it marks that the module itself is its default export, as in CommonJS.
pub(super) const WHOLE_MODULE: &str = "module.exports";

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Facts {
    pub names: Vec<String>,
    pub exprs: Vec<Expr>,
    pub scopes: Vec<Scope>,
    /// Sorted by scope, name and position.
    pub bindings: Vec<Binding>,
    pub defs: Vec<Def>,
    pub refs: Vec<Ref>,
    /// Rust's `mod name;`: the scope that holds it, and the expression for its file.
    pub submodules: Vec<(ScopeId, ExprId)>,
    /// The scope and line of each Rust `impl`.
    pub implementations: Vec<(ScopeId, u32)>,
    /// The scopes whose names other files share, each with the name of its Java package or C++ namespace.
    pub packages: Vec<(ScopeId, NameId)>,
    /// The names that a Rust `use` binds only under a `cfg`. Otherwise a glob may give them.
    pub conditional: Vec<(ScopeId, NameId)>,
    pub has_syntax_errors: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Expr {
    Unknown,
    Opaque,
    /// A name as seen from a byte position. Position 0 sees only hoisted declarations.
    Name {
        name: NameId,
        scope: ScopeId,
        at: u32,
    },
    Member(ExprId, NameId),
    /// A member that cannot be a method, where the two have separate names.
    Field(ExprId, NameId),
    Def(DefId),
    /// A constant or a variable that is a node, and what it holds.
    Variable(DefId, ExprId),
    /// A module, as its importer spells it.
    Module(NameId),
    /// An object literal or an inline module.
    Namespace(ScopeId),
    /// Another name for the same thing, as an import gives. An assignment is not one: it can change.
    Alias(ExprId),
    Call(ExprId),
    /// Those of a name's functions that take these arguments, if they are known.
    Overload(ExprId, Option<Vec<ExprId>>),
    /// What C++'s `*` and `->` reach: the value itself, or what a smart pointer or an iterator holds.
    Pointee(ExprId),
    /// A value of this type.
    Instance(ExprId),
    /// The type of this value.
    TypeOf(ExprId),
    /// The bases of this class.
    Super(ExprId),
    /// What iterating over this yields.
    Element(ExprId),
    /// What indexing this yields.
    Index(ExprId),
    /// One part of this when it is unpacked.
    Part(ExprId, u32),
    /// What Python's `with` binds.
    Entered(ExprId),
    Either(Vec<ExprId>),
    Sequence(ExprId),
    Map(ExprId, ExprId),
    Tuple(Vec<ExprId>),
    /// An unnamed function that returns this.
    Returning(ExprId),
    /// An unnamed function that takes these.
    Taking(Vec<ExprId>),
    /// What this function takes at a position.
    Parameter(ExprId, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum ScopeKind {
    Module,
    /// Runs later than the code around it, so it sees the last binding of an outer name.
    Function,
    Block,
    /// Reached through a value; only code directly inside it sees its names.
    Members,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// Modules whose every name is imported here, and instances whose members need no receiver.
    pub globs: Vec<ExprId>,
    /// For members declared apart from their type, as in a Rust `impl`: the type, and the trait if there is one.
    pub extends: Option<(ExprId, ExprId)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Binding {
    pub scope: ScopeId,
    pub name: NameId,
    pub value: ExprId,
    pub from: u32,
    /// Up to here it has certainly run, and hides earlier bindings.
    pub certain_until: u32,
    /// It only narrows a type, and is gone after `certain_until`.
    pub narrows: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Def {
    pub kind: NodeKind,
    pub name: String,
    pub qualified: String,
    pub parent: DefId,
    pub line: u32,
    /// Where its decorators begin.
    pub first_line: u32,
    pub last_line: u32,
    pub signature: String,
    pub doc: String,
    /// The scope that declares it.
    pub home: ScopeId,
    pub body: ScopeId,
    /// An instance's fields, or a JavaScript file's exports.
    pub fields: ScopeId,
    pub bases: Vec<ExprId>,
    /// The declared types, without the receiver's.
    pub parameters: Vec<ExprId>,
    pub returns: Vec<ExprId>,
    pub is_variadic: bool,
    /// In C and C++, other files see it only by including this one.
    pub is_private: bool,
    pub is_property: bool,
    pub is_interface: bool,
    pub is_test: bool,
}

/// A mention that becomes an edge if its expression leads to a definition.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ref {
    pub kind: EdgeKind,
    pub from: DefId,
    pub to: ExprId,
    pub line: u32,
}

impl Facts {
    pub fn name(&self, id: NameId) -> &str {
        &self.names[id as usize]
    }

    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id as usize]
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id as usize]
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id as usize]
    }

    /// An expression as it is written, before any choice among overloads.
    pub fn spelled(&self, id: ExprId) -> &Expr {
        match self.expr(id) {
            &Expr::Overload(callee, _) => self.expr(callee),
            plain => plain,
        }
    }

    pub fn bindings_in(&self, scope: ScopeId) -> &[Binding] {
        let start = self.bindings.partition_point(|binding| binding.scope < scope);
        &self.bindings[start..self.bindings.partition_point(|binding| binding.scope <= scope)]
    }

    /// The last identifier of a name or a member.
    pub fn last_name(&self, id: ExprId) -> Option<&str> {
        self.last_name_id(id).map(|name| self.name(name))
    }

    pub fn last_name_id(&self, id: ExprId) -> Option<NameId> {
        match *self.spelled(id) {
            Expr::Name { name, .. } | Expr::Member(_, name) | Expr::Field(_, name) => Some(name),
            _ => None,
        }
    }
}
