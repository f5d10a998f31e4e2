//! Finds where a name or a member is bound: scopes, imports and inheritance.

use std::rc::Rc;

use super::index::Site;
use super::infer::{MAX_DEPTH, MAX_VALUES, Resolver};
use super::members::Wanted;
use super::modules::FileId;
use super::value::{Place, Symbol, Value};
use crate::graph::facts::{Binding, END, Expr, ExprId, FILE, ScopeId, ScopeKind, TOP};
use crate::graph::project::{folder, join};
use crate::graph::{Language, NodeKind, words};

const MAX_ANCESTORS: usize = 64;
pub(super) const MAX_OVERLOADS: usize = 256;

type Places<'a> = Vec<Place<'a>>;

/// The bindings that can be in force at a position, the latest first.
fn in_force<'a>(file: FileId, bindings: &[Binding], at: u32) -> Places<'a> {
    let mut places = Vec::new();
    let earlier = &bindings[..bindings.partition_point(|binding| binding.from <= at)];
    for binding in earlier.iter().rev().take(MAX_VALUES) {
        let is_certain = binding.certain_until != 0 && at <= binding.certain_until;
        if is_certain || !binding.narrows {
            places.push(Place::Bound(file, binding.value));
        }
        if is_certain {
            break;
        }
    }
    places
}

impl<'a> Resolver<'_, 'a> {
    pub fn places(&mut self, file: FileId, expr: ExprId) -> Places<'a> {
        let facts = self.index.facts(file);
        match *facts.expr(expr) {
            Expr::Name { name, scope, at } if self.index.language(file).has_overloads() => {
                self.scoped_name(file, scope, facts.name(name), at, Wanted::NoMethod)
            }
            Expr::Overload(callee, ref arguments) => self.overloads(file, callee, arguments.as_deref()),
            Expr::Name { name, scope, at } => self.name(file, scope, facts.name(name), at),
            ref member @ (Expr::Member(of, name) | Expr::Field(of, name)) => {
                let is_field = matches!(member, Expr::Field(..));
                self.infer(file, of).iter().flat_map(|of| self.member(of, facts.name(name), is_field)).collect()
            }
            _ => self.infer(file, expr).into_iter().map(Place::Value).collect(),
        }
    }

    fn name(&mut self, file: FileId, start: ScopeId, name: &'a str, mut at: u32) -> Places<'a> {
        let (facts, language) = (self.index.facts(file), self.index.language(file));
        let mut id = start;
        loop {
            let scope = facts.scope(id);
            if scope.kind != ScopeKind::Members || id == start {
                let bindings = self.index.bindings((file, id), name);
                let mut places = in_force(file, bindings, at);
                if places.is_empty() && language == Language::Python && scope.kind == ScopeKind::Function {
                    // A name assigned anywhere in a function is its own, as when a loop comes round.
                    places = in_force(file, bindings, END);
                }
                let is_conditional = |binding: &Binding| facts.conditional.contains(&(id, binding.name));
                if !scope.globs.is_empty() && (places.is_empty() || bindings.iter().all(is_conditional)) {
                    places.extend(self.imported_by_glob((file, id), name, &mut Vec::new()));
                }
                if !places.is_empty() {
                    return places;
                }
            }
            if scope.kind == ScopeKind::Function && language == Language::Python {
                at = END;
            }
            match scope.parent.filter(|_| scope.kind != ScopeKind::Module) {
                Some(parent) => id = parent,
                None => return self.beyond_file(file, id, name, at),
            }
        }
    }

    fn beyond_file(&mut self, file: FileId, module: ScopeId, name: &'a str, at: u32) -> Places<'a> {
        let index = self.index;
        let value = match (index.language(file), name) {
            (Language::Go, _) => {
                let imported = self.declared((file, index.facts(file).def(FILE).fields), name);
                let package = Value::Folder(Language::Go, folder(index.sources[file as usize].path));
                return if imported.is_empty() { self.member(&package, name, false) } else { imported };
            }
            (Language::Rust, "self") => Value::Namespace(file, module),
            (Language::Rust, "super") => return self.member(&Value::Namespace(file, module), name, false),
            (Language::Rust, "crate") => Value::Namespace(index.modules.rust_root(file), TOP),
            (Language::Rust, _) if at == 0 && name.starts_with(char::is_lowercase) => index
                .modules
                .rust_crate(name)
                .map_or_else(|| Value::External(name.into()), |root| Value::Namespace(root, TOP)),
            // Whatever no scope binds is built in.
            _ => Value::Opaque,
        };
        vec![Place::Value(value)]
    }

    pub fn in_force(&self, site: Site, name: &'a str, at: u32) -> Places<'a> {
        in_force(site.0, self.index.bindings(site, name), at)
    }

    pub fn declared(&self, site: Site, name: &'a str) -> Places<'a> {
        if self.index.language(site.0).has_overloads() {
            let overloads = self.index.bindings(site, name).iter().take(MAX_OVERLOADS);
            return overloads.map(|binding| Place::Bound(site.0, binding.value)).collect();
        }
        self.in_force(site, name, END)
    }

    /// The members in a scope, with those that are declared apart from it.
    pub fn own(&self, site: Site, name: &'a str) -> Places<'a> {
        let mut places = self.declared(site, name);
        for &extension in self.index.extensions.get(&(site, name)).into_iter().flatten().take(MAX_OVERLOADS) {
            places.extend(self.declared(extension, name));
        }
        places
    }

    /// The scope that holds what a module offers.
    fn exports(&self, file: FileId, scope: ScopeId) -> Site {
        let is_script = scope == TOP && self.index.language(file) == Language::JavaScript;
        (file, if is_script { self.index.facts(file).def(FILE).fields } else { scope })
    }

    fn imported_by_glob(&mut self, (file, scope): Site, name: &'a str, seen: &mut Vec<Site>) -> Places<'a> {
        let language = self.index.language(file);
        let is_hidden = match language {
            Language::Python => name.starts_with('_'),
            Language::Rust => ["self", "super", "crate"].contains(&name),
            _ => name == "default",
        };
        if is_hidden || seen.contains(&(file, scope)) || seen.len() > 1_000 {
            return Vec::new();
        }
        seen.push((file, scope));
        let mut found = Vec::new();
        for &glob in self.index.facts(file).scope(scope).globs.iter().rev() {
            for module in self.infer(file, glob) {
                let places = match module {
                    Value::Namespace(file, scope) => {
                        let site = self.exports(file, scope);
                        let places = self.declared(site, name);
                        if places.is_empty() { self.imported_by_glob(site, name, seen) } else { places }
                    }
                    Value::Folder(..) => self.member(&module, name, false),
                    Value::Def(class) => self.own((class.file, self.index.def(class).body), name),
                    _ => continue,
                };
                found.extend(places);
                // Elsewhere the last import wins. In Rust, two that have a name are `cfg` variants.
                if !found.is_empty() && language != Language::Rust {
                    return found;
                }
            }
        }
        found
    }

    pub fn member(&mut self, of: &Value<'a>, name: &'a str, is_field: bool) -> Places<'a> {
        let value = match *of {
            Value::Def(class) | Value::Instance(class) | Value::Super(class) => {
                return self.class_member(of, class, name, is_field);
            }
            Value::Namespace(file, scope) => return self.module_member(file, scope, name),
            Value::Package(viewer, path) => return self.shared_member(viewer, path, name),
            Value::Folder(Language::Go, package) => {
                let files = self.index.go_names.get(&(package, name)).into_iter().flatten().take(MAX_VALUES);
                return files.flat_map(|&file| self.declared((file, TOP), name)).collect();
            }
            Value::Folder(_, package) => return self.submodule(package, name).into_iter().collect(),
            Value::External(ref path) if name == "default" => Value::External(path.clone()),
            Value::External(ref path) if path.len() < 200 => Value::External(format!("{path}.{name}").into()),
            Value::Opaque | Value::External(_) | Value::Foreign(_) => Value::Opaque,
            Value::Returning(_) | Value::Taking(..) | Value::Builtin(..) => return Vec::new(),
            _ => Value::Builtin(Rc::new(of.clone()), name),
        };
        vec![Place::Value(value)]
    }

    fn submodule(&self, package: &str, name: &str) -> Option<Place<'a>> {
        Some(Place::Value(match self.index.modules.python_at(&join(package, name))? {
            super::modules::Found::File(file) => Value::Namespace(file, TOP),
            super::modules::Found::Folder(path) => Value::Folder(Language::Python, path),
            _ => return None,
        }))
    }

    fn module_member(&mut self, file: FileId, scope: ScopeId, name: &'a str) -> Places<'a> {
        let (site, language) = (self.exports(file, scope), self.index.language(file));
        let path = self.index.sources[file as usize].path;
        if language == Language::Rust && name == "super" {
            let parent = self.index.modules.rust_parent(file, scope);
            return parent.map(|(file, scope)| Place::Value(Value::Namespace(file, scope))).into_iter().collect();
        }
        let mut places = self.own(site, name);
        if path.ends_with("__init__.py")
            && let Some(submodule) = self.submodule(folder(path), name)
            // `from . import name` in a package leads back here.
            && (places.is_empty() || self.imports_own_member(file, &places, name))
        {
            return vec![submodule];
        }
        if places.is_empty() {
            places = self.imported_by_glob(site, name, &mut Vec::new());
        }
        if places.is_empty() && site != (file, scope) && name != "default" {
            let whole = self.declared(site, "default");
            for exported in self.read(whole) {
                match exported {
                    Value::Namespace(file, scope) => places.extend(self.own(self.exports(file, scope), name)),
                    _ => places.extend(self.member(&exported, name, false)),
                }
            }
        }
        places
    }

    fn imports_own_member(&mut self, file: FileId, places: &Places<'a>, name: &str) -> bool {
        let facts = self.index.facts(file);
        places.iter().any(|place| {
            if let Place::Bound(_, bound) = *place
                && let Expr::Alias(imported) = *facts.expr(bound)
                && let Expr::Member(module, member) = *facts.expr(imported)
            {
                return facts.name(member) == name && self.infer(file, module) == [Value::Namespace(file, TOP)];
            }
            false
        })
    }

    fn class_member(&mut self, of: &Value<'a>, class: Symbol, name: &'a str, is_field: bool) -> Places<'a> {
        let language = self.index.language(class.file);
        if language.has_overloads() {
            return self.inherited(of, class, name, if is_field { Wanted::NoMethod } else { Wanted::Any });
        }
        if matches!(of, Value::Def(_)) && words::is("manager", name) && self.is_model(class) {
            let mut places = vec![Place::Value(Value::Query(class))];
            places.extend(self.own((class.file, self.index.def(class).body), name));
            return places;
        }
        if !self.index.def(class).kind.is_class() {
            // A function's scope holds its variables, which are no members.
            let added = self.index.extensions.get(&((class.file, self.index.def(class).body), name));
            return added.into_iter().flatten().flat_map(|&site| self.declared(site, name)).collect();
        }
        let has_fields = is_field || (matches!(of, Value::Instance(_)) && language != Language::Rust);
        let mut places = Vec::new();
        let mut has_foreign_base = false;
        for ancestor in self.lineage(class).iter().skip(usize::from(matches!(of, Value::Super(_)))) {
            let Some(ancestor) = ancestor.definition() else {
                has_foreign_base = true;
                continue;
            };
            let def = self.index.def(ancestor);
            if has_fields {
                places.extend(self.declared((ancestor.file, def.fields), name));
            }
            let members = if is_field { Vec::new() } else { self.own((ancestor.file, def.body), name) };
            if !members.is_empty() {
                places.extend(members);
                break;
            }
        }
        if places.is_empty() && name == "__class__" {
            places.push(Place::Value(Value::Def(class)));
        } else if places.is_empty() && language == Language::Rust {
            places = self.beyond_rust_type(of, class, name, is_field);
        } else if places.is_empty() && has_foreign_base {
            places.push(Place::Value(Value::Opaque));
        }
        places
    }

    /// A member that a type has through `Deref`, or from a trait of the standard library.
    fn beyond_rust_type(&mut self, of: &Value<'a>, class: Symbol, name: &'a str, is_field: bool) -> Places<'a> {
        let dereferences = !self.own((class.file, self.index.def(class).body), "deref").is_empty();
        if dereferences && !words::is("gives-self", name) && self.depth < MAX_DEPTH {
            // Types can lead to each other, and each may lead to several.
            self.depth += MAX_DEPTH / 4;
            let targets = self.call_method(of, "deref");
            let places = targets.iter().flat_map(|target| self.member(target, name, is_field)).collect();
            self.depth -= MAX_DEPTH / 4;
            return places;
        }
        vec![Place::Value(if is_field { Value::Opaque } else { Value::Builtin(Rc::new(of.clone()), name) })]
    }

    /// A class and its ancestors, in the order in which members are looked up.
    pub fn lineage(&mut self, class: Symbol) -> Rc<[Value<'a>]> {
        if let Some(known) = self.lineages.get(&class) {
            return Rc::clone(known);
        }
        let alone: Rc<[Value<'a>]> = Rc::new([Value::Def(class)]);
        if self.depth > MAX_DEPTH {
            return alone;
        }
        self.lineages.insert(class, alone);
        self.depth += 1;
        let mut bases: Vec<_> =
            self.index.def(class).bases.iter().flat_map(|&base| self.infer(class.file, base)).collect();
        bases.extend(self.index.traits.get(&class).into_iter().flatten().map(|&interface| Value::Def(interface)));
        let mut line = vec![Value::Def(class)];
        for mut base in bases.into_iter().take(MAX_ANCESTORS) {
            if let Value::Namespace(file, scope) = base {
                let exported = self.module_member(file, scope, "default");
                base = self.read(exported).pop().unwrap_or(Value::Opaque);
            }
            let inherited = base.definition().map_or_else(|| Rc::from([base]), |base| self.lineage(base));
            // An ancestor that two bases share comes after both.
            line.retain(|known| *known == Value::Def(class) || !inherited.contains(known));
            line.extend(inherited.iter().filter(|ancestor| **ancestor != Value::Def(class)).cloned());
        }
        self.depth -= 1;
        line.truncate(MAX_ANCESTORS);
        let line: Rc<[Value<'a>]> = line.into();
        self.lineages.insert(class, Rc::clone(&line));
        line
    }

    pub fn is_model(&mut self, class: Symbol) -> bool {
        let index = self.index;
        let is_orm = |path: &str| path.split(['.', '/']).any(|part| words::is("orm", part));
        index.def(class).kind.is_class()
            && self.lineage(class).iter().any(|ancestor| match ancestor {
                Value::External(path) => {
                    is_orm(path) && path.rsplit('.').next().is_some_and(|last| words::is("orm-base", last))
                }
                Value::Def(ancestor) => {
                    let def = index.def(*ancestor);
                    let is_orms_own = || def.name == "Model" && is_orm(index.sources[ancestor.file as usize].path);
                    def.kind == NodeKind::Model || (*ancestor != class && is_orms_own())
                }
                _ => false,
            })
    }
}
