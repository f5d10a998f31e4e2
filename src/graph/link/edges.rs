//! Decides which edges one file's mentions make, and which of them are guesses.

use rustc_hash::FxHashSet;

use super::index::Index;
use super::infer::Resolver;
use super::members::Wanted;
use super::modules::FileId;
use super::value::{Place, Symbol, Value};
use super::{Edge, Linked, Target, Unresolved};
use crate::graph::facts::{Binding, Expr, FILE, Ref, TOP, WHOLE_MODULE};
use crate::graph::{EdgeKind, Language, NodeKind, words};

/// A name that more methods than this share is no evidence.
const MAX_GUESSES: usize = 3;
const MAX_REEXPORTS: usize = 64;

/// What a mention names, once imports are followed.
#[derive(Default)]
struct Named<'a> {
    direct: Vec<Value<'a>>,
    variables: Vec<Place<'a>>,
    /// The variables that are nodes.
    nodes: Vec<Symbol>,
}

pub(super) struct Linker<'i, 'a> {
    index: &'i Index<'a>,
    resolver: Resolver<'i, 'a>,
    file: FileId,
    edges: Vec<Edge>,
    unresolved: Vec<Unresolved>,
}

impl<'i, 'a> Linker<'i, 'a> {
    pub fn new(index: &'i Index<'a>, file: FileId) -> Self {
        Self { index, resolver: Resolver::new(index), file, edges: Vec::new(), unresolved: Vec::new() }
    }

    pub fn run(mut self) -> Linked {
        let (file, facts) = (self.file, self.index.facts(self.file));
        let defs = (0..facts.defs.len() as u32).map(|def| self.definition(Symbol { file, def })).collect();
        for mention in &facts.refs {
            match mention.kind {
                EdgeKind::Imports => self.import(mention),
                EdgeKind::ReadsDb | EdgeKind::WritesDb => self.database(mention),
                _ => self.mention(mention),
            }
        }
        for &(scope, line) in &facts.implementations {
            if let Some((&class, (_, interface))) =
                self.index.extended.get(&(file, scope)).zip(facts.scope(scope).extends)
            {
                for target in self.resolver.infer(file, interface) {
                    let to = self.target(&target);
                    self.edges.extend(to.map(|to| Edge {
                        from: class,
                        line,
                        kind: EdgeKind::Implements,
                        to,
                        guess: false,
                    }));
                }
            }
        }
        self.dependencies();
        self.edges.sort_unstable();
        self.edges.dedup_by(|next, kept| {
            (next.from, next.line, next.kind, &next.to) == (kept.from, kept.line, kept.kind, &kept.to)
        });
        self.unresolved.sort_unstable();
        self.unresolved.dedup();
        Linked { defs, edges: self.edges, unresolved: self.unresolved }
    }

    fn add(&mut self, mention: &Ref, to: Target, guess: bool) {
        let from = Symbol { file: self.file, def: mention.from };
        self.edges.push(Edge { from, line: mention.line, kind: mention.kind, to, guess });
    }

    fn target(&self, value: &Value<'a>) -> Option<Target> {
        match value {
            Value::Def(symbol) => Some(Target::Own(*symbol)),
            Value::External(path) if !path.contains("()") => {
                Some(Target::External(match self.index.language(self.file) {
                    Language::Rust => path.replace('.', "::"),
                    Language::C => path.trim_matches(['<', '>']).to_owned(),
                    _ => path.to_string(),
                }))
            }
            _ => None,
        }
    }

    fn named(&mut self, mention: &Ref) -> Named<'a> {
        let mut named = Named::default();
        let mut pending = self.resolver.places(self.file, mention.to);
        for _ in 0..MAX_REEXPORTS {
            let value = match pending.pop() {
                None => break,
                Some(Place::Value(value)) => value,
                Some(Place::Bound(file, expr)) => match *self.index.facts(file).expr(expr) {
                    Expr::Def(def) => Value::Def(Symbol { file, def }),
                    Expr::Alias(inner) => {
                        pending.extend(self.resolver.places(file, inner));
                        continue;
                    }
                    ref variable => {
                        if let Expr::Variable(def, _) = *variable
                            && !named.nodes.contains(&Symbol { file, def })
                        {
                            named.nodes.push(Symbol { file, def });
                        }
                        named.variables.push(Place::Bound(file, expr));
                        continue;
                    }
                },
            };
            if matches!(value, Value::Namespace(file, TOP) if self.means_default_export(mention, file)) {
                pending.extend(self.resolver.member(&value, "default", false));
            }
            if !named.direct.contains(&value) {
                named.direct.push(value);
            }
        }
        named
    }

    /// To mention an ES module is not to mention its default export, unless it is called as bundlers allow.
    fn means_default_export(&self, mention: &Ref, module: FileId) -> bool {
        let exports = (module, self.index.facts(module).def(FILE).fields);
        self.index.language(module) == Language::JavaScript
            && (matches!(mention.kind, EdgeKind::Calls | EdgeKind::Extends)
                || !self.index.bindings(exports, WHOLE_MODULE).is_empty())
    }

    fn mention(&mut self, mention: &Ref) {
        let Named { direct, variables, nodes } = self.named(mention);
        let is_use = matches!(mention.kind, EdgeKind::Uses | EdgeKind::Returns);
        // A prototype tells nothing of which definition is meant.
        let is_prototype = |place: &Place<'a>| matches!(*place, Place::Bound(file, expr) if self.index.language(file) == Language::C && matches!(self.index.facts(file).expr(expr), Expr::Returning(_)));
        if variables.iter().all(is_prototype) && !direct.iter().any(|value| self.settles(mention, value)) {
            let is_call = mention.kind == EdgeKind::Calls;
            let is_guessed = is_call && direct.is_empty() && variables.is_empty() && self.guess_by_name(mention);
            return self.leave_unresolved(mention, is_call && !is_guessed);
        }
        for &node in &nodes {
            self.add(&Ref { kind: EdgeKind::Uses, ..*mention }, Target::Own(node), nodes.len() > 1);
        }
        let wanted = |value: &&Value<'a>| !is_use || value.definition().is_some();
        let targets: Vec<_> = direct.iter().filter(wanted).filter_map(|value| self.target(value)).collect();
        // Python alone lets a variable replace a definition of the same name.
        let is_python = self.index.language(self.file) == Language::Python;
        let may_be_subclass = self.index.facts(self.file).last_name(mention.to) == Some("__class__");
        let guess = targets.len() > 1 || (is_python && (may_be_subclass || !variables.is_empty()));
        targets.into_iter().for_each(|to| self.add(mention, to, guess));
        if !is_use {
            // A variable may hold something else by the time it is called.
            for held in self.resolver.read(variables).iter().filter_map(Value::definition) {
                self.add(mention, Target::Own(held), mention.kind == EdgeKind::Calls);
            }
        }
    }

    /// Whether a value tells what a mention means, be that the project's or not.
    fn settles(&self, mention: &Ref, value: &Value<'a>) -> bool {
        let (index, language) = (self.index, self.index.language(self.file));
        match (value, index.facts(self.file).spelled(mention.to)) {
            // `Default::default()` runs the method of a type that is not written.
            (Value::Opaque | Value::External(_), &Expr::Member(of, _))
                if language == Language::Rust
                    && index.facts(self.file).last_name(of).is_some_and(|name| words::is("standard-trait", name)) =>
            {
                false
            }
            // What an outside function returns may be something that the project gave it.
            (Value::External(path), _) => !path.contains("()"),
            // Wrappers are read as collections, and some pass calls on to what they hold.
            (Value::Builtin(_, method), _) => !words::lists(method).is_empty(),
            // No scope binds it. It may be built in, or come from a macro or a global.
            (Value::Opaque, Expr::Name { .. }) => false,
            // A module and a function may share a name.
            (Value::Namespace(..), _) if language == Language::Rust => mention.kind != EdgeKind::Calls,
            // A trait can add methods to an outside type.
            (Value::Opaque, &Expr::Member(_, name)) if language == Language::Rust => {
                let methods = index.methods.get(&(language, index.facts(self.file).name(name)));
                !methods
                    .into_iter()
                    .flatten()
                    .take(MAX_REEXPORTS)
                    .any(|&method| index.def(index.owner(method)).is_interface)
            }
            _ => true,
        }
    }

    fn leave_unresolved(&mut self, mention: &Ref, is_lost_call: bool) {
        let facts = self.index.facts(self.file);
        let Some(name) = facts.last_name_id(mention.to) else { return };
        let may_be_method = match facts.expr(mention.to) {
            Expr::Field(..) if self.index.language(self.file) == Language::Rust => return,
            expr => {
                matches!(expr, Expr::Member(..) | Expr::Overload(..)) || self.index.language(self.file) == Language::C
            }
        };
        // In `const { PORT } = process.env`, the member is no use of the constant that takes it.
        let is_defined_here = |binding: &Binding| matches!(*facts.expr(binding.value), Expr::Variable(def, _) if facts.def(def).line == mention.line);
        if mention.kind == EdgeKind::Uses
            && self.index.bindings((self.file, TOP), facts.name(name)).iter().any(is_defined_here)
        {
            return;
        }
        let key = (self.index.language(self.file), facts.name(name));
        if self.index.names.contains(&key) || (may_be_method && self.index.methods.contains_key(&key)) {
            let is_lost_call = is_lost_call && !words::is("common", facts.name(name));
            self.unresolved.push(Unresolved {
                line: mention.line,
                name,
                from: mention.from,
                may_be_method,
                is_lost_call,
            });
        }
    }

    /// Says whether there was a guess to make.
    fn guess_by_name(&mut self, mention: &Ref) -> bool {
        let (facts, known) = (self.index.facts(self.file), self.edges.len());
        let Expr::Member(_, name) = *facts.spelled(mention.to) else { return false };
        let name = facts.name(name);
        let Some(methods) = self.index.methods.get(&(self.index.language(self.file), name)) else { return false };
        if methods.len() <= MAX_GUESSES && !words::is("common", name) && !name.starts_with("__") {
            let is_test = facts.def(mention.from).is_test;
            let index = self.index;
            for &method in methods.iter().filter(|&&method| is_test || !index.def(method).is_test) {
                self.add(mention, Target::Own(method), true);
            }
        }
        self.edges.len() > known
    }

    fn import(&mut self, mention: &Ref) {
        let Named { direct: mut values, variables, nodes } = self.named(mention);
        if values.is_empty() && variables.is_empty() {
            self.leave_unresolved(mention, false);
        }
        values.extend(nodes.into_iter().map(Value::Def));
        // The module that the import spells counts too, also when it only passes the name on.
        if let Expr::Member(module, _) = *self.index.facts(self.file).expr(mention.to)
            && !values.iter().any(|value| matches!(value, Value::Namespace(..) | Value::External(_)))
        {
            let kind = if values.iter().any(|value| value.definition().is_some()) {
                EdgeKind::DependsOn
            } else {
                mention.kind
            };
            for module in self.resolver.infer(self.file, module) {
                if let Value::Namespace(file, _) = module
                    && file != self.file
                {
                    let from = if kind == EdgeKind::DependsOn { FILE } else { mention.from };
                    self.add(&Ref { kind, from, ..*mention }, Target::Own(Symbol { file, def: FILE }), false);
                }
            }
        }
        for value in values.drain(..) {
            match value {
                Value::Namespace(file, _) if file != self.file => {
                    self.add(mention, Target::Own(Symbol { file, def: FILE }), false);
                }
                _ => self.target(&value).into_iter().for_each(|to| self.add(mention, to, false)),
            }
        }
    }

    fn database(&mut self, mention: &Ref) {
        let mut subject = mention.to;
        // A column or a custom manager, as in `select(User.name)`, stands for its model.
        if let Expr::Member(of, _) = *self.index.facts(self.file).expr(subject)
            && self.resolver.infer(self.file, of).iter().any(|of| of.definition().is_some())
        {
            subject = if self.resolver.infer(self.file, subject).iter().any(|v| v.definition().is_some()) {
                subject
            } else {
                of
            };
        }
        for value in self.resolver.infer(self.file, subject) {
            if let Value::Def(class) | Value::Instance(class) | Value::Query(class) = value
                && self.resolver.is_model(class)
            {
                self.add(mention, Target::Own(class), false);
            }
        }
    }

    /// Settles a definition's kind and owner, and adds what it overrides or satisfies.
    fn definition(&mut self, symbol: Symbol) -> (NodeKind, Symbol) {
        let (def, owner) = (self.index.def(symbol), self.index.owner(symbol));
        let implements = Ref { kind: EdgeKind::Implements, from: symbol.def, to: 0, line: def.line };
        let (language, is_in_class) = (self.index.language(self.file), self.index.def(owner).kind.is_class());
        if def.kind == NodeKind::Method && is_in_class && !words::is("constructor", &def.name) {
            let places = if language.has_overloads() {
                self.resolver.inherited(&Value::Super(owner), owner, &def.name, Wanted::Method)
            } else {
                self.resolver.member(&Value::Super(owner), &def.name, false)
            };
            let mut overridden: Vec<_> = places.iter().filter_map(|place| self.index.defined(place)).collect();
            if language.has_overloads() {
                overridden = self.resolver.overridden(symbol, overridden);
            }
            overridden.into_iter().for_each(|base| self.add(&implements, Target::Own(base), false));
        }
        // The `a` of `void a::f() {}` was a namespace.
        if def.kind == NodeKind::Method
            && language == Language::C
            && self.index.shared.package((self.file, def.home)).is_some()
        {
            return (NodeKind::Function, owner);
        }
        if def.is_interface && self.index.language(self.file) == Language::Go {
            self.go_implementers(symbol);
        }
        (if self.resolver.is_model(symbol) { NodeKind::Model } else { def.kind }, owner)
    }

    /// A Go type implements an interface by having its methods. Only their names are compared, so these are guesses.
    fn go_implementers(&mut self, interface: Symbol) {
        let index = self.index;
        let following = (interface.def + 1..).zip(&index.facts(self.file).defs[interface.def as usize + 1..]);
        let required: Vec<_> = following.take_while(|(_, method)| method.parent == interface.def).collect();
        let candidates = required.iter().filter_map(|(_, method)| index.methods.get(&(Language::Go, &method.name)));
        for &candidate in candidates.min_by_key(|methods| methods.len()).into_iter().flatten().take(1_000) {
            let class = index.owner(candidate);
            let pairs = required.iter().map(|&(def, method)| {
                let places = self.resolver.member(&Value::Instance(class), &method.name, false);
                Some((self.resolver.read(places).first()?.definition()?, Symbol { def, ..interface }))
            });
            if let Some(pairs) = pairs.collect::<Option<Vec<_>>>().filter(|_| !index.def(class).is_interface) {
                for (from, to) in pairs.into_iter().chain([(class, interface)]).filter(|(from, to)| from != to) {
                    let (line, kind) = (index.def(from).line, EdgeKind::Implements);
                    self.edges.push(Edge { from, line, kind, to: Target::Own(to), guess: true });
                }
            }
        }
    }

    /// One `depends on` edge to each file and outside package that this file certainly refers to.
    fn dependencies(&mut self) {
        let (from, language) = (Symbol { file: self.file, def: FILE }, self.index.language(self.file));
        self.edges.sort_unstable_by_key(|edge| edge.line);
        let (mut files, mut packages) = (FxHashSet::from_iter([self.file]), FxHashSet::default());
        let mut dependencies = Vec::new();
        for edge in self.edges.iter().filter(|edge| !edge.guess) {
            let to = match &edge.to {
                Target::Own(symbol) if files.insert(symbol.file) => Target::Own(Symbol { def: FILE, ..*symbol }),
                Target::External(path) if packages.insert(package(path, language)) => {
                    Target::External(package(path, language).to_owned())
                }
                _ => continue,
            };
            dependencies.push(Edge { from, line: edge.line, kind: EdgeKind::DependsOn, to, guess: false });
        }
        self.edges.retain(|edge| edge.kind != EdgeKind::DependsOn);
        self.edges.extend(dependencies);
    }
}

/// The package that an outside path belongs to.
fn package(path: &str, language: Language) -> &str {
    let name_starts = match language {
        Language::Go => path.rfind('/').unwrap_or(0),
        Language::JavaScript if path.starts_with('@') => path.find('/').map_or(0, |slash| slash + 1),
        Language::Rust => return path.split("::").next().unwrap_or(path),
        Language::C => return path.split('/').next().unwrap_or(path),
        Language::Java => return path.split(char::is_uppercase).next().unwrap_or(path).trim_end_matches('.'),
        _ => 0,
    };
    let ends: &[char] = if language == Language::Go { &['.'] } else { &['.', '/'] };
    &path[..path[name_starts..].find(ends).map_or(path.len(), |end| name_starts + end)]
}
