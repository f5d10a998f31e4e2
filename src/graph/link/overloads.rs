//! Chooses among the functions that share a name in Java and C++, by the number and the types of the arguments.
//!
//! Invariant: an argument whose type is unknown favours none of them. Those that remain tied become guesses.

use super::infer::Resolver;
use super::lookup::MAX_OVERLOADS;
use super::modules::FileId;
use super::value::{Place, Symbol, Value};
use crate::graph::facts::{Expr, ExprId};
use crate::graph::{Language, words};

/// How well an argument suits a parameter. One mismatch outweighs a few matches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Mismatch = -16,
    Unknown = 0,
    Converted = 1,
    Subtype = 3,
    Same = 4,
}

/// The order in which compilers try overloads, the last first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Count {
    Wrong,
    /// C++ keeps default arguments in the prototype, so any trailing parameter may have one.
    Defaulted,
    Variadic,
    Exact,
}

impl<'a> Resolver<'_, 'a> {
    /// The places that a call with these arguments can mean. Without any list, that is every overload.
    pub fn overloads(&mut self, file: FileId, callee: ExprId, arguments: Option<&[ExprId]>) -> Vec<Place<'a>> {
        let (mut functions, mut others) = (Vec::new(), Vec::new());
        let mut pending = self.callable_places(file, callee);
        let (is_known, is_java) = (!pending.is_empty(), self.index.language(file) == Language::Java);
        pending.reverse();
        for _ in 0..MAX_OVERLOADS {
            let Some(place) = pending.pop() else { break };
            let Place::Bound(holder, expr) = place else {
                others.push(place);
                continue;
            };
            match *self.index.facts(holder).expr(expr) {
                Expr::Alias(inner) => pending.extend(self.callable_places(holder, inner).into_iter().rev()),
                Expr::Def(def) if !self.index.facts(holder).def(def).kind.is_class() => {
                    functions.push((Symbol { file: holder, def }, place));
                }
                _ => others.push(place),
            }
        }
        if let Some(arguments) = arguments {
            let ranks: Vec<_> = functions.iter().map(|(function, _)| self.rank(*function, file, arguments)).collect();
            // In Java the method that is meant may be inherited from outside. In C a macro may hide arguments.
            let best = ranks.iter().max().filter(|(_, _, count)| !is_java || *count != Count::Wrong).copied();
            let mut ranks = ranks.into_iter();
            functions.retain(|_| ranks.next() == best);
        }
        let Some(&(nearest, _)) = functions.first() else {
            return if others.is_empty() && is_java && is_known { vec![Place::Value(Value::Opaque)] } else { others };
        };
        // A method hides those of its bases that suit the call no better.
        let owner = self.index.owner(nearest);
        let lineage = self.lineage(owner);
        let is_hidden = |function| {
            let other = self.index.owner(function);
            other != owner && (self.index.def(other).is_interface || lineage.contains(&Value::Def(other)))
        };
        functions.into_iter().filter(|(function, _)| !is_hidden(*function)).map(|(_, place)| place).collect()
    }

    /// Greater is better.
    fn rank(&mut self, function: Symbol, file: FileId, arguments: &[ExprId]) -> (bool, i32, Count) {
        let def = self.index.def(function);
        let is_java = self.index.language(file) == Language::Java;
        let fixed = def.parameters.len() - usize::from(def.is_variadic && is_java);
        let count = match arguments.len() {
            given if def.is_variadic && given >= fixed => Count::Variadic,
            given if given == fixed => Count::Exact,
            given if given < fixed && !is_java => Count::Defaulted,
            _ => return (false, 0, Count::Wrong),
        };
        let mut score = 0;
        for (&argument, &parameter) in arguments.iter().zip(&def.parameters[..fixed]) {
            let (given, wanted) = (self.infer(file, argument), self.infer(function.file, parameter));
            let pairs = given.iter().flat_map(|given| wanted.iter().map(move |wanted| (given, wanted)));
            score += pairs.map(|(given, wanted)| self.fit(given, wanted, is_java)).max().unwrap_or(Fit::Unknown) as i32;
        }
        (true, score, count)
    }

    fn fit(&mut self, given: &Value<'a>, wanted: &Value<'a>, is_java: bool) -> Fit {
        let is_number = |name| words::is("number-type", name) || name.starts_with("unsigned");
        let is_plain = |name| is_number(name) || words::is("plain-type", name);
        match (given, wanted) {
            _ if given == wanted => Fit::Same,
            (Value::Returning(_), Value::Foreign("Object")) => Fit::Mismatch,
            // An outside type's bases are unknown, and another overload may take one of them.
            (&Value::Foreign(name), Value::Foreign("Object")) if !is_plain(name) => Fit::Unknown,
            (_, Value::Foreign("Object" | "void")) => Fit::Converted,
            (&Value::Instance(class), _) => {
                let lineage = self.lineage(class);
                let has_foreign_base = lineage.iter().any(|ancestor| ancestor.definition().is_none());
                match *wanted {
                    Value::Instance(base) if lineage.contains(&Value::Def(base)) => Fit::Subtype,
                    Value::Foreign(name) if has_foreign_base && !is_plain(name) => Fit::Unknown,
                    // A constructor or an operator may convert it.
                    _ if !is_java => Fit::Unknown,
                    _ => Fit::Mismatch,
                }
            }
            (&Value::Foreign(given), &Value::Foreign(wanted)) if is_number(given) && is_number(wanted) => {
                Fit::Converted
            }
            (&Value::Foreign(given), &Value::Foreign(wanted)) if is_plain(wanted) && (is_java || is_plain(given)) => {
                Fit::Mismatch
            }
            (&Value::Foreign(given), &Value::Foreign(wanted)) if is_plain(given) && is_java => {
                if words::is("base-of-plain", wanted) { Fit::Converted } else { Fit::Mismatch }
            }
            (Value::Sequence(_), Value::Sequence(_)) | (Value::Map(..), Value::Map(..)) => Fit::Converted,
            (Value::Foreign(_) | Value::Sequence(_), Value::Instance(_)) if is_java => Fit::Mismatch,
            (&Value::Foreign(name), Value::Sequence(_))
            | (Value::Sequence(_) | Value::Returning(_), &Value::Foreign(name))
                if is_java && is_plain(name) =>
            {
                Fit::Mismatch
            }
            _ => Fit::Unknown,
        }
    }

    /// The methods of the bases that `method` overrides: those of its name with its parameters.
    pub fn overridden(&mut self, method: Symbol, candidates: Vec<Symbol>) -> Vec<Symbol> {
        let parameters = &self.index.def(method).parameters;
        let mut matches = Vec::new();
        for base in candidates.into_iter().filter(|&base| self.index.def(base).parameters.len() == parameters.len()) {
            matches.push((self.rank(base, method.file, parameters).1, base));
        }
        let best = matches.iter().map(|(score, _)| *score).max().filter(|score| *score >= 0);
        matches.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, base)| base).collect()
    }
}
