//! The tables that all files' resolvers share.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::infer::Resolver;
use super::modules::{FileId, Modules};
use super::shared::Shared;
use super::value::{Place, Symbol, Value};
use crate::graph::facts::{Binding, Def, Expr, Facts, ScopeId, TOP};
use crate::graph::project::{Project, folder};
use crate::graph::{Language, NodeKind};

pub(super) type Site = (FileId, ScopeId);

enum Extended<'a> {
    Class(Symbol),
    Object(Site),
    Package(&'a str),
}

pub(super) struct Index<'a> {
    pub sources: &'a [Source<'a>],
    pub modules: Modules<'a>,
    pub shared: Shared<'a>,
    bindings: Vec<FxHashMap<(ScopeId, &'a str), &'a [Binding]>>,
    /// The files that declare a name, by Go package and name.
    pub go_names: FxHashMap<(&'a str, &'a str), Vec<FileId>>,
    pub methods: FxHashMap<(Language, &'a str), Vec<Symbol>>,
    /// The names of all definitions but methods.
    pub names: FxHashSet<(Language, &'a str)>,
    /// The scopes that add a member to a type or an object, by its own scope and the member's name.
    pub extensions: FxHashMap<(Site, &'a str), Vec<Site>>,
    /// The type that a scope adds members to.
    pub extended: FxHashMap<Site, Symbol>,
    /// The traits that a type implements.
    pub traits: FxHashMap<Symbol, Vec<Symbol>>,
}

impl<'a> Index<'a> {
    pub fn new(sources: &'a [Source<'a>], project: &'a Project) -> Self {
        let bindings = sources.par_iter().map(|Source { facts, .. }| {
            let groups = facts.bindings.chunk_by(|one, next| (one.scope, one.name) == (next.scope, next.name));
            groups.map(|group| ((group[0].scope, facts.name(group[0].name)), group)).collect()
        });
        let mut index = Self {
            sources,
            modules: Modules::new(sources, project),
            shared: Shared::new(sources),
            bindings: bindings.collect(),
            go_names: FxHashMap::default(),
            methods: FxHashMap::default(),
            names: FxHashSet::default(),
            extensions: FxHashMap::default(),
            extended: FxHashMap::default(),
            traits: FxHashMap::default(),
        };
        for (file, source) in (0..).zip(sources) {
            for (def, Def { kind, name, .. }) in (0..).zip(&source.facts.defs) {
                let key = (source.language.family(), name.as_str());
                if *kind == NodeKind::Method {
                    index.methods.entry(key).or_default().push(Symbol { file, def });
                } else {
                    index.names.insert(key);
                }
            }
            if source.language == Language::Go {
                for binding in source.facts.bindings.iter().take_while(|binding| binding.scope == TOP) {
                    let name = source.facts.name(binding.name);
                    index.go_names.entry((folder(source.path), name)).or_default().push(file);
                }
            }
        }
        let extensions = (0..).zip(sources).flat_map(|(file, source)| {
            (0..).zip(&source.facts.scopes).filter(|(_, scope)| scope.extends.is_some()).map(move |(id, _)| (file, id))
        });
        let rest = index.attach(&extensions.collect::<Vec<_>>());
        // In C++ one extension may define the nested class that another adds to.
        index.attach(&rest);
        index
    }

    /// Attaches those of some extensions whose target is known, and returns the rest.
    fn attach(&mut self, extensions: &[Site]) -> Vec<Site> {
        let found = extensions.par_chunk_by(|one, next| one.0 == next.0).flat_map_iter(|sites| {
            let mut resolver = Resolver::new(self);
            let found = sites.iter().filter_map(|&(file, scope)| {
                let (target, interface) = self.facts(file).scope(scope).extends?;
                let target = resolver.infer(file, target).iter().find_map(|value| match *value {
                    Value::Def(class) => Some(Extended::Class(class)),
                    Value::Namespace(file, scope) => Some(Extended::Object((file, scope))),
                    Value::Package(_, path) => Some(Extended::Package(path)),
                    _ => None,
                });
                Some(((file, scope), target, resolver.infer(file, interface).iter().find_map(Value::definition)))
            });
            found.collect::<Vec<_>>()
        });
        let mut rest = Vec::new();
        for (site, target, interface) in found.collect::<Vec<_>>() {
            let target = match target {
                Some(Extended::Class(class)) => {
                    self.extended.insert(site, class);
                    self.traits.entry(class).or_default().extend(interface);
                    (class.file, self.def(class).body)
                }
                Some(Extended::Object(object)) => object,
                Some(Extended::Package(path)) => {
                    self.shared.add(&self.sources[site.0 as usize], site, path);
                    continue;
                }
                None => {
                    rest.push(site);
                    continue;
                }
            };
            let facts = self.facts(site.0);
            for binding in facts.bindings_in(site.1) {
                self.extensions.entry((target, facts.name(binding.name))).or_default().push(site);
            }
        }
        rest
    }

    pub fn facts(&self, file: FileId) -> &'a Facts {
        self.sources[file as usize].facts
    }

    pub fn language(&self, file: FileId) -> Language {
        self.sources[file as usize].language.family()
    }

    pub fn def(&self, symbol: Symbol) -> &'a Def {
        self.facts(symbol.file).def(symbol.def)
    }

    /// The class or function that a place is bound to.
    pub fn defined(&self, place: &Place<'_>) -> Option<Symbol> {
        let Place::Bound(file, expr) = *place else { return None };
        if let Expr::Def(def) = *self.facts(file).expr(expr) { Some(Symbol { file, def }) } else { None }
    }

    /// The class of a method, or whatever else a definition stands in.
    pub fn owner(&self, symbol: Symbol) -> Symbol {
        let def = self.def(symbol);
        self.extended.get(&(symbol.file, def.home)).copied().unwrap_or(Symbol { def: def.parent, ..symbol })
    }

    pub fn bindings(&self, (file, scope): Site, name: &'a str) -> &'a [Binding] {
        self.bindings[file as usize].get(&(scope, name)).copied().unwrap_or_default()
    }
}
