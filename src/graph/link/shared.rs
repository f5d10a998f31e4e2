//! The names that files share without importing them one by one: Java's packages, and the namespaces of C and C++.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::index::Site;
use super::infer::Resolver;
use super::lookup::MAX_OVERLOADS;
use super::modules::{FileId, Found, Modules, closeness};
use super::value::{Place, Value};
use crate::graph::facts::Expr;
use crate::graph::{EdgeKind, Language};

pub(super) struct Shared<'a> {
    /// The scopes that bind a name, by language, package and name.
    sites: FxHashMap<(Language, &'a str, &'a str), Vec<Site>>,
    /// The package that a scope is part of.
    packages: FxHashMap<Site, &'a str>,
    /// The path of each C++ namespace, by its parent's path and its own name.
    namespaces: FxHashMap<(&'a str, &'a str), &'a str>,
    /// Each file with all that it includes.
    included: Vec<OnceLock<FxHashSet<FileId>>>,
}

impl<'a> Shared<'a> {
    pub fn new(sources: &'a [Source<'a>]) -> Self {
        let included = sources.iter().map(|_| OnceLock::new()).collect();
        let (sites, packages, namespaces) = Default::default();
        let mut shared = Self { sites, packages, namespaces, included };
        for (file, source) in (0..).zip(sources) {
            for &(scope, package) in &source.facts.packages {
                let package = source.facts.name(package);
                shared.namespaces.extend(package.rsplit_once("::").map(|key| (key, package)));
                shared.add(source, (file, scope), package);
            }
        }
        shared
    }

    /// Makes a scope's names part of a package.
    pub fn add(&mut self, source: &Source<'a>, site: Site, package: &'a str) {
        self.packages.insert(site, package);
        for binding in source.facts.bindings_in(site.1) {
            let sites =
                self.sites.entry((source.language.family(), package, source.facts.name(binding.name))).or_default();
            if sites.last() != Some(&site) {
                sites.push(site);
            }
        }
    }

    pub fn package(&self, site: Site) -> Option<&'a str> {
        self.packages.get(&site).copied()
    }

    fn includes(&self, sources: &[Source<'a>], modules: &Modules<'a>, file: FileId) -> &FxHashSet<FileId> {
        self.included[file as usize].get_or_init(|| {
            let (mut seen, mut pending) = (FxHashSet::from_iter([file]), vec![file]);
            while let Some(includer) = pending.pop() {
                let facts = sources[includer as usize].facts;
                for import in facts.refs.iter().filter(|mention| mention.kind == EdgeKind::Imports) {
                    if let Expr::Module(spelling) = *facts.expr(import.to)
                        && let Found::File(header) = modules.find(includer, facts.name(spelling))
                        && seen.insert(header)
                    {
                        pending.push(header);
                    }
                }
            }
            seen
        })
    }
}

impl<'a> Resolver<'_, 'a> {
    /// What `name` in a package means to the file `viewer`.
    pub fn shared_member(&self, viewer: FileId, package: &'a str, name: &'a str) -> Vec<Place<'a>> {
        let (index, language) = (self.index, self.index.language(viewer));
        if let Some(path) = index.shared.namespaces.get(&(package, name)).filter(|_| language == Language::C) {
            return vec![Place::Value(Value::Package(viewer, path))];
        }
        let Some(sites) = index.shared.sites.get(&(language, package, name)) else { return Vec::new() };
        let places = |wanted: &dyn Fn(FileId) -> bool| {
            let found = sites.iter().filter(|(file, _)| wanted(*file)).flat_map(|&site| self.declared(site, name));
            found.take(MAX_OVERLOADS).collect::<Vec<_>>()
        };
        if language == Language::Java {
            return self.nearest(viewer, places(&|_| true));
        }
        let included = index.shared.includes(index.sources, &index.modules, viewer);
        let mut visible = places(&|file| included.contains(&file));
        let is_own = |place: &Place<'a>| {
            matches!(*place, Place::Bound(file, _) if file == viewer) && self.linkage(place).is_some()
        };
        let is_class = |place: &Place<'a>| index.defined(place).is_some_and(|symbol| index.def(symbol).kind.is_class());
        // In C++ a header's prototype may be of another overload than the one that this file defines.
        let may_overload = index.sources[viewer as usize].language == Language::Cpp
            && visible.iter().any(|place| !matches!(*place, Place::Bound(file, _) if file == viewer));
        if !visible.iter().any(|place| (is_own(place) && !may_overload) || is_class(place)) {
            let mut linked = places(&|file| !included.contains(&file));
            // A header may lean on what its includer has included before it.
            let may_borrow = visible.is_empty() && Language::is_header(index.sources[viewer as usize].path);
            let is_in_header = |place: &Place<'a>| matches!(*place, Place::Bound(file, _) if Language::is_header(index.sources[file as usize].path));
            linked.retain(|place| {
                (self.linkage(place) == Some(Linkage::External) && !is_class(place))
                    || (may_borrow && is_in_header(place))
            });
            visible.extend(self.nearest(viewer, linked));
        }
        visible
    }

    /// None for what only declares a name.
    fn linkage(&self, place: &Place<'a>) -> Option<Linkage> {
        let Place::Bound(file, expr) = *place else { return None };
        let (Expr::Def(def) | Expr::Variable(def, _)) = *self.index.facts(file).expr(expr) else { return None };
        Some(if self.index.facts(file).def(def).is_private { Linkage::Internal } else { Linkage::External })
    }

    /// A project may hold several programs. The definitions that share the most folders with `viewer` are its own.
    fn nearest(&self, viewer: FileId, mut places: Vec<Place<'a>>) -> Vec<Place<'a>> {
        let path = |file: FileId| self.index.sources[file as usize].path;
        let closeness = |place: &Place<'a>| match *place {
            Place::Bound(file, _) => closeness(path(file), path(viewer)),
            Place::Value(_) => 0,
        };
        let best = places.iter().map(closeness).max();
        places.retain(|place| Some(closeness(place)) == best);
        places
    }
}

#[derive(PartialEq)]
enum Linkage {
    Internal,
    External,
}
