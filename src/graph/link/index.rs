//! The tables that all files' resolvers share.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::infer::Resolver;
use super::modules::{FileId, Modules};
use super::value::{Symbol, Value};
use crate::graph::facts::{Binding, Def, Facts, ScopeId, TOP};
use crate::graph::project::{Project, folder};
use crate::graph::{Language, NodeKind};

pub(super) type Site = (FileId, ScopeId);

pub(super) struct Index<'a> {
    pub sources: &'a [Source<'a>],
    pub modules: Modules<'a>,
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
        index.attach_extensions();
        index
    }

    fn attach_extensions(&mut self) {
        let found = (0..self.sources.len() as FileId).into_par_iter().flat_map_iter(|file| {
            let mut resolver = Resolver::new(self);
            let scopes = (0..).zip(&self.facts(file).scopes).filter_map(|(id, scope)| Some((id, scope.extends?)));
            let found = scopes.map(|(scope, (target, interface))| {
                let sites = resolver.infer(file, target).iter().find_map(|value| match *value {
                    Value::Def(class) => Some(((class.file, self.def(class).body), Some(class))),
                    Value::Namespace(file, scope) => Some(((file, scope), None)),
                    _ => None,
                });
                ((file, scope), sites, resolver.infer(file, interface).iter().find_map(Value::definition))
            });
            found.collect::<Vec<_>>()
        });
        for (site, target, interface) in found.collect::<Vec<_>>() {
            let Some((target, class)) = target else { continue };
            let facts = self.facts(site.0);
            let start = facts.bindings.partition_point(|binding| binding.scope < site.1);
            for binding in facts.bindings[start..].iter().take_while(|binding| binding.scope == site.1) {
                self.extensions.entry((target, facts.name(binding.name))).or_default().push(site);
            }
            if let Some(class) = class {
                self.extended.insert(site, class);
                self.traits.entry(class).or_default().extend(interface);
            }
        }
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

    /// The class of a method, or whatever else a definition stands in.
    pub fn owner(&self, symbol: Symbol) -> Symbol {
        let def = self.def(symbol);
        self.extended.get(&(symbol.file, def.home)).copied().unwrap_or(Symbol { def: def.parent, ..symbol })
    }

    pub fn bindings(&self, (file, scope): Site, name: &'a str) -> &'a [Binding] {
        self.bindings[file as usize].get(&(scope, name)).copied().unwrap_or_default()
    }
}
