//! The declarations of JavaScript and TypeScript, whose grammars share their node names.

mod expressions;
mod jsdoc;
mod modules;

use self::expressions::{field, pattern, reach, value, values};
use self::jsdoc::Comment;
use super::builder::{Builder, Position};
use super::syntax::Node;
use crate::graph::facts::{DefId, Expr, ExprId, OPAQUE, ScopeId, ScopeKind, UNKNOWN};
use crate::graph::{EdgeKind, NodeKind};

pub(super) fn read(b: &mut Builder, root: Node<'_>) {
    values(b, root);
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// Reads `node`, which becomes a definition called `name` if it is a function or a class.
fn named(b: &mut Builder, name: Node<'_>, node: Node<'_>, kind: NodeKind, this: ExprId) -> ExprId {
    match node.kind() {
        "class" => class(b, node, name),
        _ if is_function(node) => function(b, node, name, kind, this),
        _ => value(b, node),
    }
}

fn function(b: &mut Builder, node: Node<'_>, name: Node<'_>, kind: NodeKind, this: ExprId) -> ExprId {
    typed_function(b, node, name, kind, this, UNKNOWN)
}

/// A function that is declared to be of the type `expected`.
fn typed_function(
    b: &mut Builder,
    node: Node<'_>,
    name: Node<'_>,
    kind: NodeKind,
    this: ExprId,
    expected: ExprId,
) -> ExprId {
    let (id, itself) = b.define(kind, name, node);
    b.comment_above(id, node);
    b.def(id).is_property = node.source(node.start(), name.start()).trim_end().ends_with("get");
    if is_function(node) && node.field("name").is_none() {
        let signature = format!("{} = {}", name.text(), b.def(id).signature);
        b.def(id).signature = signature;
    }
    b.within(b.body(id), |b| {
        if node.kind() != "arrow_function" || this != UNKNOWN {
            // A capital marks a constructor function.
            let constructs = this == UNKNOWN && name.text().starts_with(char::is_uppercase);
            let this = if constructs { b.add(Expr::Instance(itself)) } else { this };
            b.declare(b.at.scope, "this", this);
        }
        let (parameters, returned) = function_body(b, node, expected);
        b.def(id).parameters = parameters;
        if returned != UNKNOWN {
            b.def(id).returns = vec![returned];
        }
    });
    itself
}

/// Returns the parameters' types, and the declared result or that of a body that is one expression.
fn function_body(b: &mut Builder, node: Node<'_>, expected: ExprId) -> (Vec<ExprId>, ExprId) {
    for parameter in node.inside("type_parameters") {
        let bound = typed(b, parameter.field("constraint"), EdgeKind::Uses);
        let bound = b.wrap(Expr::TypeOf, bound);
        parameter.field("name").inspect(|name| b.declare(b.at.scope, name.text(), bound));
    }
    let (mut parameters, comment) = (Vec::new(), Comment::above(node));
    for parameter in node.inside("parameters").chain(node.field("parameter")) {
        let default = field(b, parameter, "value");
        let declared = match parameter.field("type") {
            None => comment.parameter(b, parameter.field("left").unwrap_or(parameter).text().trim_start_matches('.')),
            declared => typed(b, declared, EdgeKind::Uses),
        };
        let handed = b.parameter(expected, parameters.len());
        let bound = if declared == UNKNOWN { b.either(vec![default, handed]) } else { declared };
        let names = parameter.field("pattern").unwrap_or(parameter);
        if names.kind() == "this" {
            b.declare(b.at.scope, "this", bound);
            continue;
        }
        parameters.push(declared);
        pattern(b, names, bound);
        // `constructor(private store: Store)` also declares a field.
        if names.start() > parameter.start() {
            declare_field(b, names.text(), bound);
        }
    }
    let declared = match node.field("return_type") {
        None => comment.value(b, "return"),
        declared => typed(b, declared, EdgeKind::Returns),
    };
    let body = field(b, node, "body");
    (parameters, if declared == UNKNOWN { body } else { declared })
}

/// A value of the type that a variable's or a field's annotation gives, or else its JSDoc comment.
fn declared_type(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.field("type") {
        None => Comment::above(node).value(b, "type"),
        declared => typed(b, declared, EdgeKind::Uses),
    }
}

fn declare_field(b: &mut Builder, name: &str, value: ExprId) {
    if let Expr::Def(class) = *b.facts.expr(b.at.class) {
        b.declare(b.facts.def(class).fields, name, value);
    }
}

fn class(b: &mut Builder, node: Node<'_>, name: Node<'_>) -> ExprId {
    let is_entity = node.fields("decorator").any(|decorator| decorator.text().starts_with("@Entity"));
    let (id, itself) = b.define(if is_entity { NodeKind::Model } else { NodeKind::Class }, name, node);
    b.comment_above(id, node);
    b.def(id).is_interface = node.kind() == "interface_declaration";
    b.within(Position { owner: id, class: itself, ..b.at }, |b| {
        node.fields("decorator").for_each(|decorator| drop(values(b, decorator)));
        for clause in node.children().filter(|child| ["class_heritage", "extends_type_clause"].contains(&child.kind()))
        {
            heritage(b, id, clause, EdgeKind::Extends);
        }
        let instance = b.add(Expr::Instance(itself));
        node.fields("body").for_each(|body| members(b, body, b.facts.def(id).body, instance));
    });
    itself
}

fn enumeration(b: &mut Builder, node: Node<'_>, name: Node<'_>) {
    let (id, itself) = b.define(NodeKind::Class, name, node);
    b.comment_above(id, node);
    b.declare(b.at.scope, name.text(), itself);
    b.within(b.body(id), |b| {
        for member in node.inside("body") {
            let name = member.field("name").unwrap_or(member);
            let constant = b.variable(NodeKind::Constant, name, member, member.field("value"));
            b.owned_by(Some(constant), |b| field(b, member, "value"));
            let held = b.held(name.text(), OPAQUE);
            b.declare(b.at.scope, name.text(), held);
        }
    });
}

fn heritage(b: &mut Builder, class: DefId, clause: Node<'_>, kind: EdgeKind) {
    for base in clause.children() {
        match base.kind() {
            "extends_clause" => heritage(b, class, base, kind),
            "implements_clause" => heritage(b, class, base, EdgeKind::Implements),
            "type_arguments" => drop(values(b, base)),
            _ => {
                let parent = type_name(b, base);
                b.refer(kind, parent, base.line());
                b.def(class).bases.push(parent);
            }
        }
    }
}

/// Declares the members of a class, an interface or an object literal in `scope`.
fn members(b: &mut Builder, body: Node<'_>, scope: ScopeId, this: ExprId) {
    let is_overloaded = |member: Node<'_>| member.kind() == "method_signature" && body.kind() == "class_body";
    for member in body.children().filter(|&member| !is_overloaded(member)) {
        let name = member.field("name").or(member.field("property")).or(member.field("key"));
        let Some(name) = name else {
            let other = value(b, member);
            if member.kind() == "shorthand_property_identifier" {
                let alias = b.wrap(Expr::Alias, other);
                b.declare(scope, member.text(), alias);
            }
            continue;
        };
        let mut bound = if member.field("parameters").is_some() {
            function(b, member, name, NodeKind::Method, this)
        } else {
            let declared = declared_type(b, member);
            let initial = member.field("value").map_or(UNKNOWN, |node| named(b, name, node, NodeKind::Method, this));
            match b.facts.expr(initial) {
                Expr::Def(_) => initial,
                Expr::Name { .. } if member.kind() == "pair" => b.add(Expr::Alias(initial)),
                _ if declared == UNKNOWN => initial,
                _ => declared,
            }
        };
        let modifiers = member.source(member.start(), name.start()).trim_end();
        let is_static = modifiers.split_whitespace().any(|word| word == "static");
        if is_static && !matches!(b.facts.expr(bound), Expr::Def(_)) {
            let kind = if modifiers.ends_with("readonly") { NodeKind::Constant } else { NodeKind::Variable };
            let id = b.within(Position { scope, ..b.at }, |b| b.variable(kind, name, member, member.field("value")));
            bound = b.add(Expr::Variable(id, bound));
        }
        if !modifiers.ends_with("set") {
            b.declare(scope, name.string().unwrap_or(name.text()), bound);
        }
    }
}

fn object(b: &mut Builder, node: Node<'_>) -> ExprId {
    let scope = b.new_scope(ScopeKind::Members);
    let itself = b.add(Expr::Namespace(scope));
    let has_methods = node.child("method_definition").is_some();
    members(b, node, scope, if has_methods { itself } else { UNKNOWN });
    itself
}

fn type_name(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "type_identifier" => b.name(node.text(), node.start()),
        "generic_type" => node.first().map_or(UNKNOWN, |plain| type_name(b, plain)),
        "nested_type_identifier" => {
            let module = field(b, node, "module");
            node.field("name").map_or(UNKNOWN, |name| b.member(module, name.text()))
        }
        _ => reach(b, node),
    }
}

/// A value of the type.
fn typed(b: &mut Builder, node: Option<Node<'_>>, mention: EdgeKind) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    let each = |b: &mut Builder, list: Node<'_>| list.children().map(|child| typed(b, Some(child), mention)).collect();
    let expr = match node.kind() {
        "type_identifier" | "nested_type_identifier" => {
            let name = type_name(b, node);
            Expr::Instance(b.refer(mention, name, node.line()))
        }
        "generic_type" => {
            let plain = typed(b, node.first(), mention);
            let arguments = node.field("type_arguments").map(|list| each(b, list)).unwrap_or_default();
            return b.generic(node.first().map_or("", Node::text), plain, arguments);
        }
        "this_type" => Expr::Instance(b.at.class),
        "array_type" => Expr::Sequence(typed(b, node.first(), mention)),
        "tuple_type" => Expr::Tuple(each(b, node)),
        "function_type" => {
            let listed = node
                .inside("parameters")
                .filter(|parameter| parameter.first().is_none_or(|name| name.kind() != "this"));
            let parameters = listed.map(|parameter| typed(b, parameter.field("type"), EdgeKind::Uses)).collect();
            let result = typed(b, node.field("return_type"), mention);
            return b.signature(parameters, result);
        }
        "type_query" => return node.first().map_or(UNKNOWN, |subject| value(b, subject)),
        "object_type" => return object(b, node),
        "predefined_type" => return if ["any", "unknown"].contains(&node.text()) { UNKNOWN } else { OPAQUE },
        _ => {
            let options = each(b, node);
            return b.either(options);
        }
    };
    b.add(expr)
}
