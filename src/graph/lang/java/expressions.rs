//! Java's expressions and statements.

use super::{anonymous_class, class, declared_variable, is_class, parameter, qualified, type_name, typed};
use crate::graph::facts::{Expr, ExprId, ScopeKind, UNKNOWN};
use crate::graph::lang::builder::{Builder, is_capitals};
use crate::graph::lang::syntax::Node;
use crate::graph::{EdgeKind, words};

pub(super) fn values(b: &mut Builder, node: Node<'_>) -> Vec<ExprId> {
    node.children().map(|child| value(b, child)).collect()
}

pub(super) fn field(b: &mut Builder, node: Node<'_>, role: &str) -> ExprId {
    node.field(role).map_or(UNKNOWN, |child| value(b, child))
}

pub(super) fn value(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "identifier" => {
            let name = b.name(node.text(), node.start());
            b.refer(EdgeKind::Uses, name, node.line())
        }
        "this" => b.wrap(Expr::Instance, b.at.class),
        "super" => b.wrap(Expr::Super, b.at.class),
        "field_access" => field_access(b, node),
        "method_invocation" => call(b, node),
        "object_creation_expression" => creation(b, node),
        "method_reference" => method_reference(b, node),
        "lambda_expression" => lambda(b, node, UNKNOWN),
        "cast_expression" => {
            let declared = typed(b, node.field("type"), EdgeKind::Uses);
            node.field("value").inspect(|&operand| _ = argument(b, operand, declared));
            declared
        }
        "array_creation_expression" => {
            let element = values(b, node).first().copied().unwrap_or(UNKNOWN);
            b.add(Expr::Sequence(element))
        }
        "array_access" => {
            let array = values(b, node).first().copied().unwrap_or(UNKNOWN);
            b.wrap(Expr::Index, array)
        }
        "parenthesized_expression" | "assignment_expression" | "unary_expression" | "update_expression" => {
            values(b, node).first().copied().unwrap_or(UNKNOWN)
        }
        "ternary_expression" => {
            let options = values(b, node).into_iter().skip(1).collect();
            b.either(options)
        }
        "binary_expression" => binary(b, node),
        "instanceof_expression" => {
            field(b, node, "left");
            field(b, node, "pattern");
            let narrowed = typed(b, node.field("right"), EdgeKind::Uses);
            node.field("name").inspect(|name| b.bind(name.text(), narrowed, name.end()));
            b.foreign("boolean")
        }
        "string_literal" => b.foreign("String"),
        "character_literal" => b.foreign("char"),
        "true" | "false" => b.foreign("boolean"),
        kind if kind.ends_with("integer_literal") => {
            b.foreign(if node.text().ends_with(['l', 'L']) { "long" } else { "int" })
        }
        kind if kind.ends_with("point_literal") => {
            b.foreign(if node.text().ends_with(['f', 'F']) { "float" } else { "double" })
        }
        kind if kind.ends_with("_type") || kind.ends_with("type_identifier") => typed(b, Some(node), EdgeKind::Uses),
        _ => {
            statement(b, node);
            UNKNOWN
        }
    }
}

fn statement(b: &mut Builder, node: Node<'_>) {
    match node.kind() {
        _ if is_class(node) => class(b, node, b.at.scope),
        "local_variable_declaration" | "resource" => {
            let whole = node.field("name").map(|_| node);
            for declarator in node.fields("declarator").chain(whole) {
                let bound = declared_variable(b, node.field("type"), declarator);
                declarator.field("name").inspect(|name| b.bind(name.text(), bound, declarator.end()));
            }
        }
        "catch_formal_parameter" | "type_pattern" | "record_pattern_component" => {
            let bound = typed(b, node.children().find(|child| child.kind() != "modifiers"), EdgeKind::Uses);
            node.children().last().inspect(|name| b.bind(name.text(), bound, node.end()));
        }
        "enhanced_for_statement" => b.scoped(ScopeKind::Block, |b| {
            let source = field(b, node, "value");
            let declared = typed(b, node.field("type"), EdgeKind::Uses);
            let bound = if declared == UNKNOWN { b.wrap(Expr::Element, source) } else { declared };
            if let Some((name, body)) = node.field("name").zip(node.field("body")) {
                b.bind(name.text(), bound, body.start());
                value(b, body);
            }
        }),
        "switch_expression" => {
            let subject = field(b, node, "condition");
            b.scoped(ScopeKind::Block, |b| {
                for part in node.inside("body").flat_map(Node::children) {
                    if part.kind() == "switch_label" { label(b, part, subject) } else { _ = value(b, part) }
                }
            });
        }
        "annotation" | "marker_annotation" => {
            if let Some(name) = node.field("name") {
                let annotation = qualified(b, name.text());
                b.refer(EdgeKind::Uses, annotation, name.line());
            }
            field(b, node, "arguments");
        }
        "element_value_pair" => drop(field(b, node, "value")),
        "explicit_constructor_invocation" => {
            let class = field(b, node, "constructor");
            let callee = b.member(class, "constructor");
            let arguments = arguments(b, node, callee);
            b.call_overloaded(callee, node.line(), arguments);
        }
        "return_statement" => {
            let declared = b.facts.def(b.at.owner).returns.first().copied().filter(|_| !b.at.in_closure);
            node.first().inspect(|&returned| _ = argument(b, returned, declared.unwrap_or(UNKNOWN)));
        }
        "break_statement" | "continue_statement" => {}
        "block" | "for_statement" | "catch_clause" | "try_with_resources_statement" => {
            b.scoped(ScopeKind::Block, |b| values(b, node));
        }
        _ => drop(values(b, node)),
    }
}

/// `case RED` names a constant of the subject's enum, or one in scope.
fn label(b: &mut Builder, node: Node<'_>, subject: ExprId) {
    for case in node.children() {
        if case.kind() == "identifier" {
            let constant = b.field(subject, case.text());
            b.refer(EdgeKind::Uses, constant, case.line());
        }
        value(b, case);
    }
}

fn binary(b: &mut Builder, node: Node<'_>) -> ExprId {
    let (left, right) = (field(b, node, "left"), field(b, node, "right"));
    let operator =
        node.field("left").zip(node.field("right")).map(|(left, right)| node.source(left.end(), right.start()));
    match operator.unwrap_or("").trim() {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.foreign("boolean"),
        "+" if node.child("string_literal").is_some() => b.foreign("String"),
        _ => b.either(vec![left, right]),
    }
}

fn field_access(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some((object, name)) = node.field("object").zip(node.field("field")) else { return UNKNOWN };
    if name.kind() == "this" {
        let class = value(b, object);
        return b.wrap(Expr::Instance, class);
    }
    let is_class_name = name.text().starts_with(char::is_uppercase) && !is_capitals(name.text());
    let is_package = || object.text().bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'_'));
    let member = if is_class_name && is_package() {
        qualified(b, node.text())
    } else {
        let object = value(b, object);
        b.field(object, name.text())
    };
    b.refer(EdgeKind::Uses, member, name.line())
}

/// Reads a value where one of the type `expected` is wanted.
pub(super) fn argument(b: &mut Builder, node: Node<'_>, expected: ExprId) -> ExprId {
    if node.kind() == "lambda_expression" { lambda(b, node, expected) } else { value(b, node) }
}

fn arguments(b: &mut Builder, call: Node<'_>, callee: ExprId) -> Vec<ExprId> {
    let count = call.inside("arguments").count();
    let read = |(position, node): (usize, Node<'_>)| {
        if node.kind() != "lambda_expression" {
            return value(b, node);
        }
        // The overload is chosen by the arguments, so for their own types only their number counts.
        let counted = b.add(Expr::Overload(callee, Some(vec![UNKNOWN; count])));
        let expected = b.expected_callback(counted, position);
        lambda(b, node, expected)
    };
    call.inside("arguments").enumerate().map(read).collect()
}

fn lambda(b: &mut Builder, node: Node<'_>, expected: ExprId) -> ExprId {
    b.scoped(ScopeKind::Function, |b| {
        let lone = node.field("parameters").filter(|list| list.kind() == "identifier");
        for (position, listed) in node.inside("parameters").chain(lone).enumerate() {
            let (name, bound) = match listed.kind() {
                "identifier" => (listed.text(), b.parameter(expected, position)),
                _ => parameter(b, listed),
            };
            b.bind(name, bound, listed.end());
        }
        let returned = field(b, node, "body");
        b.add(Expr::Returning(returned))
    })
}

fn method_reference(b: &mut Builder, node: Node<'_>) -> ExprId {
    let owner = node.first().map_or(UNKNOWN, |owner| value(b, owner));
    let name = node.children().skip(1).last().filter(|name| name.kind() == "identifier");
    // `Type::new` has no name.
    let Some(name) = name else { return owner };
    let method = b.member(owner, name.text());
    let method = b.add(Expr::Overload(method, None));
    b.refer(EdgeKind::Uses, method, name.line());
    let result = b.add(Expr::Call(method));
    b.add(Expr::Returning(result))
}

fn call(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return UNKNOWN };
    let callee = match node.field("object") {
        Some(object) => {
            let receiver = value(b, object);
            b.member(receiver, name.text())
        }
        None => b.name(name.text(), 0),
    };
    let arguments = arguments(b, node, callee);
    let first = arguments.first().copied().unwrap_or(UNKNOWN);
    let result = b.call_overloaded(callee, name.line(), arguments);
    let built_in = match (node.field("object").map_or("", Node::text), name.text()) {
        ("Objects" | "", "requireNonNull") | ("Arrays" | "Collections" | "List" | "Set", "stream" | "copyOf") => first,
        ("List" | "Set" | "Stream" | "Optional", "of" | "ofNullable") => b.wrap(Expr::Sequence, first),
        ("String", "format" | "valueOf" | "join") | (_, "toString") => b.foreign("String"),
        (_, "map") => {
            let mapped = b.wrap(Expr::Call, first);
            b.wrap(Expr::Sequence, mapped)
        }
        (_, name) if words::is("gives-mapped", name) => b.wrap(Expr::Call, first),
        _ => UNKNOWN,
    };
    b.either(vec![result, built_in])
}

fn creation(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some(made) = node.field("type") else { return UNKNOWN };
    let class = type_name(b, made);
    let constructor = b.member(class, "constructor");
    arguments(b, node, constructor);
    node.child("class_body").inspect(|&body| anonymous_class(b, made, class, body));
    typed(b, Some(made), EdgeKind::Calls)
}
