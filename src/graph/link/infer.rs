//! Infers the values of expressions.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::index::Index;
use super::modules::{FileId, Found};
use super::value::{Lazy, Place, Symbol, Value, Values};
use crate::graph::facts::{Expr, ExprId, TOP};
use crate::graph::{Language, words};

/// How many steps of inference may wait on each other, and how many values one keeps.
pub(super) const MAX_DEPTH: u32 = 200;
pub(super) const MAX_VALUES: usize = 12;

/// What is remembered depends on where a cycle was entered, so each file gets a resolver of its own: its edges then
/// do not depend on the order of the work.
pub(super) struct Resolver<'i, 'a> {
    pub index: &'i Index<'a>,
    pub depth: u32,
    inferred: FxHashMap<Lazy, Values<'a>>,
    pub lineages: FxHashMap<Symbol, Rc<[Value<'a>]>>,
}

impl<'i, 'a> Resolver<'i, 'a> {
    pub fn new(index: &'i Index<'a>) -> Self {
        Self { index, depth: 0, inferred: FxHashMap::default(), lineages: FxHashMap::default() }
    }

    pub fn infer(&mut self, file: FileId, expr: ExprId) -> Values<'a> {
        match *self.index.facts(file).expr(expr) {
            Expr::Unknown => return Vec::new(),
            Expr::Opaque => return vec![Value::Opaque],
            Expr::Def(def) => return vec![Value::Def(Symbol { file, def })],
            _ if self.depth > MAX_DEPTH => return Vec::new(),
            _ => {}
        }
        if let Some(known) = self.inferred.get(&Lazy(file, expr)) {
            return known.clone();
        }
        // A cycle finds this, and so adds nothing.
        self.inferred.insert(Lazy(file, expr), Vec::new());
        self.depth += 1;
        let mut values = self.compute(file, expr);
        self.depth -= 1;
        if values.len() > 1 {
            for value in std::mem::take(&mut values) {
                if values.len() < MAX_VALUES && !values.contains(&value) {
                    values.push(value);
                }
            }
        }
        self.inferred.insert(Lazy(file, expr), values.clone());
        values
    }

    fn force(&mut self, Lazy(file, expr): Lazy) -> Values<'a> {
        self.infer(file, expr)
    }

    fn each(&mut self, of: Lazy, mut step: impl FnMut(&mut Self, Value<'a>) -> Values<'a>) -> Values<'a> {
        self.force(of).into_iter().flat_map(|value| step(self, value)).collect()
    }

    fn compute(&mut self, file: FileId, expr: ExprId) -> Values<'a> {
        let facts = self.index.facts(file);
        let lazy = |expr| Lazy(file, expr);
        match *facts.expr(expr) {
            Expr::Unknown | Expr::Opaque | Expr::Def(_) => self.infer(file, expr),
            Expr::Name { .. } | Expr::Member(..) | Expr::Field(..) | Expr::Overload(..) => {
                let places = self.places(file, expr);
                self.read(places)
            }
            Expr::Module(spelling) => {
                let spelling = facts.name(spelling);
                self.module(file, self.index.modules.find(file, spelling), spelling).into_iter().collect()
            }
            Expr::Namespace(scope) => vec![Value::Namespace(file, scope)],
            Expr::Alias(inner) | Expr::Variable(_, inner) => self.infer(file, inner),
            Expr::Call(callee) => self.each(lazy(callee), Self::call),
            Expr::Pointee(pointer) => self.each(lazy(pointer), |this, pointer| {
                let mut reached = match pointer {
                    Value::Instance(_) => this.call_method(&pointer, "operator->"),
                    Value::Sequence(_) | Value::Map(..) => this.element(pointer.clone()),
                    _ => Vec::new(),
                };
                reached.push(pointer);
                reached
            }),
            Expr::Instance(named) => self.each(lazy(named), |this, class| match class {
                Value::Opaque | Value::External(_) if this.index.language(file).has_overloads() => {
                    vec![facts.last_name(named).map_or(Value::Opaque, Value::Foreign)]
                }
                Value::Package(..) => vec![class],
                Value::Def(class) => vec![Value::Instance(class)],
                Value::Returning(instance) => this.force(instance),
                Value::Namespace(..) => this.through_default(class, |class| Some(Value::Instance(class.definition()?))),
                Value::External(_) => vec![Value::Opaque],
                _ => Vec::new(),
            }),
            Expr::TypeOf(instance) => self.each(lazy(instance), |_, value| match value {
                Value::Instance(class) => vec![Value::Def(class)],
                _ => vec![Value::Returning(lazy(instance))],
            }),
            Expr::Super(class) => {
                self.infer(file, class).iter().filter_map(Value::definition).map(Value::Super).collect()
            }
            Expr::Element(of) => self.each(lazy(of), Self::element),
            Expr::Index(of) => self.each(lazy(of), Self::indexed),
            Expr::Part(of, position) => self.each(lazy(of), |this, whole| match whole {
                Value::Tuple(file, parts) => {
                    parts.get(position as usize).map_or(Vec::new(), |&part| this.infer(file, part))
                }
                Value::External(_) => vec![Value::Opaque],
                Value::Entry(key, value) => this.force(if position == 0 { key } else { value }),
                _ => this.indexed(whole),
            }),
            Expr::Entered(context) => self.each(lazy(context), |this, context| match context {
                Value::Instance(_) => {
                    let entered = this.call_method(&context, "__enter__");
                    if entered.is_empty() { vec![context] } else { entered }
                }
                // A generator under `@contextmanager`.
                Value::Sequence(yielded) => this.force(yielded),
                _ => vec![Value::Opaque],
            }),
            Expr::Either(ref options) => options.iter().flat_map(|&option| self.infer(file, option)).collect(),
            Expr::Sequence(element) => vec![Value::Sequence(lazy(element))],
            Expr::Map(key, value) => vec![Value::Map(lazy(key), lazy(value))],
            Expr::Tuple(ref parts) => vec![Value::Tuple(file, parts)],
            Expr::Returning(result) => vec![Value::Returning(lazy(result))],
            Expr::Taking(ref parameters) => vec![Value::Taking(file, parameters)],
            Expr::Parameter(of, position) => self.each(lazy(of), |this, function| this.parameter(&function, position)),
        }
    }

    pub fn module(&self, importer: FileId, found: Found<'a>, spelling: &str) -> Option<Value<'a>> {
        match found {
            Found::File(file) => Some(Value::Namespace(file, TOP)),
            Found::Folder(path) => Some(Value::Folder(self.index.language(importer), path)),
            Found::Package(path) => Some(Value::Package(importer, path)),
            Found::External => Some(Value::External(spelling.into())),
            Found::Nothing => None,
        }
    }

    /// Applies `step` to a CommonJS module's `module.exports`.
    fn through_default(&mut self, module: Value<'a>, step: impl Fn(&Value<'a>) -> Option<Value<'a>>) -> Values<'a> {
        let places = self.member(&module, "default", false);
        self.read(places).iter().filter_map(step).collect()
    }

    /// The values at some places. Reading a property runs it.
    pub fn read(&mut self, places: Vec<Place<'a>>) -> Values<'a> {
        let mut values = Vec::new();
        for place in places {
            match place {
                Place::Value(value) => values.push(value),
                Place::Bound(file, expr) => match *self.index.facts(file).expr(expr) {
                    Expr::Def(def) if self.index.facts(file).def(def).is_property => {
                        values.extend(self.result(Symbol { file, def }));
                    }
                    _ => values.extend(self.infer(file, expr)),
                },
            }
        }
        values
    }

    pub fn result(&mut self, function: Symbol) -> Values<'a> {
        let returns = self.index.def(function).returns.iter().take(MAX_VALUES);
        returns.flat_map(|&returned| self.infer(function.file, returned)).collect()
    }

    fn parameter(&mut self, function: &Value<'a>, position: u32) -> Values<'a> {
        let (file, parameters) = match *function {
            Value::Taking(file, parameters) => (file, parameters),
            Value::Def(class) if self.index.def(class).kind.is_class() => {
                let places = self.member(function, "constructor", false);
                let Some(constructor) = self.read(places).iter().find_map(Value::definition) else { return Vec::new() };
                (constructor.file, &self.index.def(constructor).parameters[..])
            }
            // A Java lambda implements its interface's one method.
            Value::Instance(interface) if self.index.def(interface).is_interface => {
                let following = &self.index.facts(interface.file).defs[interface.def as usize + 1..];
                let Some(method) = following.first().filter(|method| method.parent == interface.def) else {
                    return Vec::new();
                };
                (interface.file, &method.parameters[..])
            }
            Value::Def(function) => (function.file, &self.index.def(function).parameters[..]),
            _ => return Vec::new(),
        };
        parameters.get(position as usize).map_or(Vec::new(), |&declared| self.infer(file, declared))
    }

    fn call(&mut self, callee: Value<'a>) -> Values<'a> {
        match callee {
            Value::Def(class) if self.index.def(class).kind.is_class() => vec![Value::Instance(class)],
            Value::Def(function) => self.result(function),
            Value::Instance(_) => self.call_method(&callee, "__call__"),
            Value::Returning(result) => self.force(result),
            Value::Namespace(..) => {
                let functions = self.through_default(callee, |function| function.definition().map(Value::Def));
                functions.into_iter().flat_map(|function| self.call(function)).collect()
            }
            Value::Builtin(receiver, method) => self.call_builtin(Rc::unwrap_or_clone(receiver), method),
            // The path stays, so that a base class made by `declarative_base()` is still known as an ORM's.
            Value::External(path) if !path.contains("()") => vec![Value::External(format!("{path}()").into())],
            _ => Vec::new(),
        }
    }

    pub fn call_method(&mut self, receiver: &Value<'a>, name: &'a str) -> Values<'a> {
        let places = self.member(receiver, name, false);
        self.read(places).iter().filter_map(Value::definition).flat_map(|method| self.result(method)).collect()
    }

    fn call_builtin(&mut self, receiver: Value<'a>, method: &str) -> Values<'a> {
        match (receiver, method) {
            (Value::Query(model), _) if words::is("gives-row", method) => vec![Value::Instance(model)],
            (Value::Map(key, value), "items" | "entries" | "iter" | "iter_mut" | "entrySet") => {
                vec![Value::Entries(key, value)]
            }
            (Value::Entry(key, _), "getKey") => self.force(key),
            (Value::Entry(_, value), "getValue") => self.force(value),
            (Value::Map(_, value) | Value::Sequence(value), "next" | "remove" | "peek" | "take" | "put")
                if self.index.language(value.0) == Language::Java =>
            {
                self.force(value)
            }
            (Value::Map(key, _), "keys" | "keySet") => vec![Value::Sequence(key)],
            (Value::Map(_, value), "values" | "values_mut" | "into_values" | "entry") => vec![Value::Sequence(value)],
            // Rust wraps these in an `Option`, which is read as a sequence.
            (Value::Map(_, value) | Value::Sequence(value), "get" | "get_mut" | "pop")
                if self.index.language(value.0) == Language::Rust =>
            {
                vec![Value::Sequence(value)]
            }
            (Value::Map(_, value) | Value::Sequence(value), _) if words::is("gives-element", method) => {
                self.force(value)
            }
            (Value::Sequence(element), "find") if self.index.language(element.0) != Language::Rust => {
                self.force(element)
            }
            (receiver @ Value::Query(_), _) => vec![receiver],
            (Value::Sequence(element), "flatten" | "flat") => self.force(element),
            (Value::Def(class), "default" | "from") => vec![Value::Instance(class)],
            // The adapters that `Iterator` gives to a type of the project's.
            (receiver @ Value::Instance(_), _) if !words::is("gives-self", method) => {
                let sequences = self.sequences(&receiver);
                sequences.into_iter().flat_map(|sequence| self.call_builtin(sequence, method)).collect()
            }
            (receiver, _) if words::is("gives-same", method) || words::is("gives-self", method) => vec![receiver],
            _ => Vec::new(),
        }
    }

    fn element(&mut self, of: Value<'a>) -> Values<'a> {
        match of {
            Value::Map(key, value) if self.index.language(key.0) != Language::Python => vec![Value::Entry(key, value)],
            Value::Map(key, _) => self.force(key),
            Value::Entries(key, value) => vec![Value::Entry(key, value)],
            Value::Instance(_) => {
                let mut elements = self.call_method(&of, "__next__");
                for sequence in self.sequences(&of) {
                    elements.extend(self.indexed(sequence));
                }
                elements
            }
            _ => self.indexed(of),
        }
    }

    /// An iterable instance, as the sequences that it yields.
    fn sequences(&mut self, instance: &Value<'a>) -> Values<'a> {
        let Value::Instance(class) = *instance else { return Vec::new() };
        // The method that gives an iterator, and the iterator's own.
        let (start, step) = match self.index.language(class.file) {
            Language::Python => ("__iter__", "__iter__"),
            // `next` returns an `Option`, which is read as a sequence.
            Language::Rust => ("into_iter", "next"),
            Language::Java => ("iterator", "iterator"),
            Language::C => ("begin", "begin"),
            _ => ("[Symbol.iterator]", "[Symbol.asyncIterator]"),
        };
        let mut found = self.call_method(instance, start);
        for iterator in found.clone().iter().chain([instance]).filter(|value| matches!(value, Value::Instance(_))) {
            found.extend(self.call_method(iterator, step));
        }
        found.retain(|value| matches!(value, Value::Sequence(_)));
        found
    }

    fn indexed(&mut self, of: Value<'a>) -> Values<'a> {
        match of {
            Value::Sequence(element) | Value::Map(_, element) => self.force(element),
            Value::Tuple(file, parts) => parts.iter().flat_map(|&part| self.infer(file, part)).collect(),
            Value::Query(model) => vec![Value::Instance(model)],
            // `Box[int]` is still `Box`.
            Value::Def(_) => vec![of],
            Value::Instance(class) if self.index.language(class.file) == Language::Go => {
                let plain = self.result(class).into_iter().filter(|plain| !matches!(plain, Value::Instance(_)));
                plain.flat_map(|plain| self.indexed(plain)).collect()
            }
            Value::Instance(class) if self.index.language(class.file) == Language::Rust => {
                self.call_method(&of, "index")
            }
            // It may be a pointer to an array of them.
            Value::Instance(class) if self.index.language(class.file) == Language::C => {
                let elements = self.call_method(&of, "operator[]");
                if elements.is_empty() { vec![of] } else { elements }
            }
            Value::Instance(_) => self.call_method(&of, "__getitem__"),
            _ => Vec::new(),
        }
    }
}
