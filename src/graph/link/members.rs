//! Finds names in Java and C++, where a class's members need no receiver and functions may share a name.

use super::infer::Resolver;
use super::modules::FileId;
use super::value::{Place, Symbol, Value};
use crate::graph::Language;
use crate::graph::facts::{Expr, ExprId, FILE, ScopeId, TOP};

type Places<'a> = Vec<Place<'a>>;

/// Java keeps methods apart from fields and types.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Any,
    Method,
    NoMethod,
}

impl<'a> Resolver<'_, 'a> {
    /// Every overload that a called name or member has.
    pub fn callable_places(&mut self, file: FileId, callee: ExprId) -> Places<'a> {
        let facts = self.index.facts(file);
        match *facts.expr(callee) {
            Expr::Name { name, scope, at } => self.scoped_name(file, scope, facts.name(name), at, Wanted::Method),
            Expr::Member(of, name) => {
                let receivers = self.infer(file, of);
                receivers.iter().flat_map(|of| self.wanted_member(of, facts.name(name), Wanted::Method)).collect()
            }
            _ => self.places(file, callee),
        }
    }

    pub fn scoped_name(&mut self, file: FileId, start: ScopeId, name: &'a str, at: u32, wanted: Wanted) -> Places<'a> {
        let (facts, is_java) = (self.index.facts(file), self.index.language(file) == Language::Java);
        // Java's imports come before its package, and those with a `*` after it.
        let imports = facts.def(FILE).fields;
        for id in std::iter::successors(Some(start), |&id| facts.scope(id).parent) {
            let mut places = match self.index.shared.package((file, id)) {
                Some(_) if is_java => Vec::new(),
                Some(package) => self.shared_member(file, package, name),
                None => self.in_force((file, id), name, at),
            };
            if places.is_empty() && is_java && id == TOP {
                places = self.declared((file, imports), name);
                if let Some(package) = self.index.shared.package((file, TOP)).filter(|_| places.is_empty()) {
                    places = self.shared_member(file, package, name);
                }
            }
            let mut globs = facts.scope(if is_java && id == TOP { imports } else { id }).globs.iter();
            while places.is_empty()
                && let Some(&glob) = globs.next()
            {
                for holder in self.infer(file, glob) {
                    places.extend(self.wanted_member(&holder, name, wanted));
                }
                // An outside base or package may have the name, but an outer scope more likely does.
                places.retain(|place| matches!(place, Place::Bound(..) | Place::Value(Value::Package(..))));
            }
            if !places.is_empty() {
                return places;
            }
        }
        vec![Place::Value(Value::Opaque)]
    }

    fn wanted_member(&mut self, of: &Value<'a>, name: &'a str, wanted: Wanted) -> Places<'a> {
        match *of {
            Value::Def(class) | Value::Instance(class) | Value::Super(class) => self.inherited(of, class, name, wanted),
            _ => self.member(of, name, false),
        }
    }

    /// The members called `name` in a class and its ancestors, the nearest first.
    pub fn inherited(&mut self, of: &Value<'a>, class: Symbol, name: &'a str, wanted: Wanted) -> Places<'a> {
        let is_java = self.index.language(class.file) == Language::Java;
        if !self.index.def(class).kind.is_class() {
            return Vec::new();
        }
        let (lineage, mut places) = (self.lineage(class), Vec::new());
        let ancestors = lineage.iter().skip(usize::from(matches!(of, Value::Super(_))));
        for ancestor in ancestors.filter_map(Value::definition) {
            let def = self.index.def(ancestor);
            if !is_java || wanted != Wanted::NoMethod {
                places.extend(self.own((ancestor.file, def.body), name));
            }
            if wanted != Wanted::Method {
                places.extend(self.declared((ancestor.file, def.fields), name));
            }
            // Only Java's methods add to those of their bases.
            let adds = is_java && wanted == Wanted::Method;
            if name == "constructor" || (!places.is_empty() && !adds) {
                break;
            }
        }
        if places.is_empty() {
            // A Java class may extend a collection, and any has the methods of `Object`.
            let collections =
                self.result(class).into_iter().filter(|base| matches!(base, Value::Sequence(_) | Value::Map(..)));
            places = collections.collect::<Vec<_>>().iter().flat_map(|base| self.member(base, name, false)).collect();
            places.extend(is_java.then_some(Place::Value(Value::Opaque)));
        }
        places
    }
}
