//! Python's statements.

mod expressions;
mod fixtures;
mod repair;
mod types;

use self::expressions::{assign, global, reach, value, values, variables};
pub(super) use self::repair::repair;
use self::types::{annotation, documented};
use super::builder::{Builder, Position, one_line};
use super::routes;
use super::syntax::Node;
use crate::graph::facts::{DefId, Expr, ExprId, FILE, OPAQUE, UNKNOWN};
use crate::graph::{EdgeKind, NodeKind};

pub(super) fn read(b: &mut Builder, root: Node<'_>) {
    b.def(FILE).doc = summary(docstring(root));
    statements(b, root);
}

fn statements(b: &mut Builder, block: Node<'_>) {
    block.children().for_each(|child| statement(b, child));
}

fn statement(b: &mut Builder, node: Node<'_>) {
    match node.kind() {
        "function_definition" | "class_definition" => definition(b, node, &[]),
        "decorated_definition" => {
            let decorators = node.children().filter(|child| child.kind() == "decorator").filter_map(Node::first);
            if let Some(inner) = node.field("definition") {
                definition(b, inner, &decorators.collect::<Vec<_>>());
            }
        }
        "import_statement" => node.children().for_each(|name| import(b, name)),
        "import_from_statement" => import_from(b, node),
        "if_statement" | "elif_clause" | "while_statement" => {
            if let Some(body) = node.field("consequence") {
                narrow(b, node.field("condition"), body.start(), body.end());
            }
            statements(b, node);
        }
        "assert_statement" => {
            values(b, node);
            narrow(b, node.first(), node.end(), b.at.branch_end);
        }
        "block" => b.within(Position { branch_end: node.end(), ..b.at }, |b| statements(b, node)),
        "for_statement" => {
            let source = node.field("right").map_or(UNKNOWN, |right| value(b, right));
            let element = b.wrap(Expr::Element, source);
            if let Some((left, body)) = node.field("left").zip(node.field("body")) {
                variables(b, left, left);
                b.within(Position { branch_end: body.end(), ..b.at }, |b| assign(b, left, element, body.start()));
            }
            node.children().skip(2).for_each(|child| statement(b, child));
        }
        "with_statement" => {
            for item in node.child("with_clause").into_iter().flat_map(Node::children).filter_map(Node::first) {
                item.field("alias").and_then(Node::first).and_then(|target| variables(b, target, target));
                bind_as(b, item, |b, context| b.wrap(Expr::Entered, context));
            }
            node.inside("body").for_each(|child| statement(b, child));
        }
        "except_clause" => b.within(Position { branch_end: node.end(), ..b.at }, |b| {
            for child in node.children() {
                if child.kind() != "as_pattern" {
                    statement(b, child);
                    continue;
                }
                bind_as(b, child, |b, caught| {
                    let classes = b.wrap(Expr::Element, caught);
                    b.wrap(Expr::Instance, classes)
                });
            }
        }),
        "return_statement" => {
            let returned = node.first().map_or(UNKNOWN, |returned| value(b, returned));
            b.returns(returned);
        }
        "type_alias_statement" => {
            if let Some((left, right)) = node.field("left").zip(node.field("right")) {
                let meaning = annotation(b, right, EdgeKind::Uses);
                let meaning = b.wrap(Expr::TypeOf, meaning);
                b.bind(left.text().split('[').next().unwrap_or(""), meaning, node.end());
            }
        }
        "try_statement" | "else_clause" | "finally_clause" | "match_statement" | "case_clause" | "ERROR" => {
            statements(b, node);
        }
        "global_statement" => node.children().for_each(|name| global(b, name)),
        "nonlocal_statement" | "future_import_statement" => {}
        _ => drop(value(b, node)),
    }
}

fn bind_as(b: &mut Builder, node: Node<'_>, bound: impl FnOnce(&mut Builder, ExprId) -> ExprId) {
    let Some((source, target)) = node.first().zip(node.field("alias").and_then(Node::first)) else {
        value(b, node);
        return;
    };
    let source = value(b, source);
    let bound = bound(b, source);
    assign(b, target, bound, node.end());
}

/// After `isinstance(x, T)`, `x` is a `T`.
fn narrow(b: &mut Builder, condition: Option<Node<'_>>, from: u32, until: u32) -> Option<()> {
    let call = condition.filter(|call| call.field("function").is_some_and(|callee| callee.text() == "isinstance"))?;
    let mut arguments = call.inside("arguments");
    let (subject, classes) = (arguments.next().filter(|name| name.kind() == "identifier")?, arguments.next()?);
    let mentions = b.facts.refs.len();
    let narrowed = annotation(b, classes, EdgeKind::Uses);
    b.facts.refs.truncate(mentions);
    b.narrow(subject.text(), narrowed, from, until);
    Some(())
}

fn import(b: &mut Builder, node: Node<'_>) {
    let path = node.field("name").unwrap_or(node).text();
    let module = b.module(path);
    let module = b.import(module, node.line());
    if let Some(alias) = node.field("alias") {
        return b.bind(alias.text(), module, node.end());
    }
    let top = path.split('.').next().unwrap_or(path);
    let package = b.module(top);
    b.bind(top, package, node.end());
}

fn import_from(b: &mut Builder, node: Node<'_>) {
    let Some(module) = node.field("module_name") else { return };
    let module = b.module(module.text());
    if node.child("wildcard_import").is_some() {
        b.import_all(b.at.scope, module, node.line());
    }
    for item in node.fields("name") {
        let name = item.field("name").unwrap_or(item);
        let member = b.member(module, name.text());
        let imported = b.import(member, item.line());
        b.bind(item.field("alias").unwrap_or(name).text(), imported, node.end());
    }
}

fn definition(b: &mut Builder, node: Node<'_>, decorators: &[Node<'_>]) {
    let Some(name) = node.field("name") else { return };
    let kind = match node.kind() {
        "class_definition" => NodeKind::Class,
        _ if b.facts.def(b.at.owner).kind.is_class() => NodeKind::Method,
        _ => NodeKind::Function,
    };
    let is_decorated = |ending: &str| decorators.iter().any(|decorator| decorator.text().ends_with(ending));
    // An overload only declares types for the definition that follows.
    if is_decorated("overload") {
        return;
    }
    let (id, itself) = b.define(kind, name, node);
    let doc = node.field("body").map_or("", docstring);
    let def = b.def(id);
    def.doc = summary(doc);
    def.is_property = is_decorated("property");
    def.first_line = decorators.first().map_or(def.line, |decorator| decorator.line());
    def.signature.truncate(def.signature.find(": #").unwrap_or(def.signature.len()));

    for &decorator in decorators {
        b.within(Position { owner: id, ..b.at }, |b| value(b, decorator));
        routes::python_rule(b, decorator, itself);
    }
    if b.at.in_test {
        b.within(Position { owner: id, ..b.at }, |b| fixtures::request(b, node, decorators));
    }
    if kind == NodeKind::Class {
        class(b, node, id, itself);
    } else {
        // `cls` is a variable: it may be a subclass.
        let class = b.wrap(|class| Expr::Either(vec![class]), b.at.class);
        let receiver = match name.text() {
            _ if kind != NodeKind::Method || is_decorated("staticmethod") => UNKNOWN,
            "__new__" | "__init_subclass__" | "__class_getitem__" => class,
            _ if is_decorated("classmethod") || is_decorated("classproperty") => class,
            _ => b.wrap(Expr::Instance, b.at.class),
        };
        function(b, node, id, receiver, doc);
    }
    if !is_decorated(".setter") && !is_decorated(".deleter") {
        b.bind(name.text(), itself, node.end());
    }
}

fn class(b: &mut Builder, node: Node<'_>, id: DefId, itself: ExprId) {
    b.within(Position { owner: id, ..b.at }, |b| {
        for base in node.inside("superclasses") {
            if base.kind() == "keyword_argument" {
                value(b, base);
                continue;
            }
            base.fields("subscript").for_each(|argument| _ = annotation(b, argument, EdgeKind::Uses));
            let parent = reach(b, base.field("value").unwrap_or(base));
            b.refer(EdgeKind::Extends, parent, base.line());
            b.def(id).bases.push(parent);
            b.def(id).is_interface |= base.text().split('[').next().is_some_and(|name| name.ends_with("Protocol"));
        }
    });
    b.within(Position { class: itself, ..b.body(id) }, |b| node.inside("body").for_each(|child| statement(b, child)));
}

fn function(b: &mut Builder, node: Node<'_>, id: DefId, receiver: ExprId, doc: &str) {
    // Annotations and defaults are read in the scope around the function.
    let (outside, inside) = (Position { owner: id, ..b.at }, b.body(id));
    for (index, parameter) in node.inside("parameters").enumerate() {
        let mut name = parameter;
        while let Some(inner) = name.first() {
            name = inner;
        }
        let bound = b.within(outside, |b| {
            let default = parameter.field("value").map_or(UNKNOWN, |default| value(b, default));
            let declared = match parameter.field("type") {
                Some(declared) => annotation(b, declared, EdgeKind::Uses),
                None if doc.contains(":type ") => documented(b, doc, &format!(":type {}:", name.text())),
                None => UNKNOWN,
            };
            match parameter.text() {
                text if text.starts_with("**") => b.add(Expr::Map(OPAQUE, declared)),
                text if text.starts_with('*') => b.add(Expr::Sequence(declared)),
                _ if index == 0 && receiver != UNKNOWN => receiver,
                _ if declared != UNKNOWN => declared,
                // A variable that starts as the default, not another name for it.
                _ => b.wrap(|default| Expr::Either(vec![default]), default),
            }
        });
        b.within(inside, |b| b.bind(name.text(), bound, node.start()));
    }
    let declared = b.within(outside, |b| match node.field("return_type") {
        Some(declared) => annotation(b, declared, EdgeKind::Returns),
        None => documented(b, doc, ":rtype:"),
    });
    b.within(inside, |b| node.inside("body").for_each(|child| statement(b, child)));
    if declared != UNKNOWN {
        b.def(id).returns = vec![declared];
    }
}

fn docstring(block: Node<'_>) -> &str {
    let first = block.first().filter(|first| first.kind() == "expression_statement");
    first.and_then(Node::first).and_then(Node::string).unwrap_or("")
}

fn summary(doc: &str) -> String {
    one_line(&doc.trim_start().lines().take_while(|line| !line.trim().is_empty()).collect::<Vec<_>>().join(" "))
}
