//! The expressions and statements of C and C++.

use super::types::{self, Declarator, last_name, path, typed};
use super::{Setting, item};
use crate::graph::facts::{Expr, ExprId, ScopeKind, UNKNOWN};
use crate::graph::lang::builder::Builder;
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
        "identifier" | "qualified_identifier" | "template_function" => {
            let name = named(b, node);
            b.refer(EdgeKind::Uses, name, node.line())
        }
        "this" => b.wrap(Expr::Instance, b.at.class),
        "field_expression" => member(b, node),
        "call_expression" => call(b, node),
        "new_expression" | "compound_literal_expression" => {
            node.children().filter(|part| part.role() != "type").for_each(|part| _ = value(b, part));
            typed(b, node.field("type"), EdgeKind::Calls)
        }
        "cast_expression" => {
            field(b, node, "value");
            typed(b, node.field("type"), EdgeKind::Uses)
        }
        "pointer_expression" => {
            let operand = field(b, node, "argument");
            if node.text().starts_with('*') { b.wrap(Expr::Pointee, operand) } else { operand }
        }
        "subscript_expression" => {
            let container = values(b, node).first().copied().unwrap_or(UNKNOWN);
            b.wrap(Expr::Index, container)
        }
        "parenthesized_expression" | "assignment_expression" | "update_expression" => {
            values(b, node).first().copied().unwrap_or(UNKNOWN)
        }
        "conditional_expression" => {
            let options = values(b, node).into_iter().skip(1).collect();
            b.either(options)
        }
        "lambda_expression" => b.scoped(ScopeKind::Function, |b| {
            field(b, node, "captures");
            node.field("declarator")
                .and_then(|head| head.field("parameters"))
                .inspect(|&list| drop(types::parameters(b, list)));
            field(b, node, "body");
            b.add(Expr::Returning(UNKNOWN))
        }),
        "string_literal" | "raw_string_literal" => b.foreign("string"),
        "char_literal" => b.foreign("char"),
        "true" | "false" => b.foreign("bool"),
        "number_literal" => b.foreign(if node.text().contains('.') { "double" } else { "int" }),
        "type_descriptor" | "type_identifier" | "template_type" => typed(b, Some(node), EdgeKind::Uses),
        _ => {
            statement(b, node);
            UNKNOWN
        }
    }
}

fn statement(b: &mut Builder, node: Node<'_>) {
    match node.kind() {
        "for_range_loop" => b.scoped(ScopeKind::Block, |b| {
            let source = field(b, node, "right");
            let declared = typed(b, node.field("type"), EdgeKind::Uses);
            let bound = if declared == UNKNOWN { b.wrap(Expr::Element, source) } else { declared };
            if let Some((declarator, body)) = node.field("declarator").zip(node.field("body")) {
                let name = Declarator::read(b, declarator, UNKNOWN).name;
                name.inspect(|&name| bind(b, name, bound));
                value(b, body);
            }
        }),
        "field_initializer" => {
            if let Some(name) = node.first() {
                let base = path(b, name);
                b.refer(EdgeKind::Uses, base, name.line());
            }
            node.children().skip(1).for_each(|arguments| _ = value(b, arguments));
        }
        "parameter_list" => drop(types::parameters(b, node)),
        "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "catch_clause" => {
            b.scoped(ScopeKind::Block, |b| values(b, node));
        }
        _ if item(b, node, Setting::default()) => {}
        _ => drop(values(b, node)),
    }
}

fn bind(b: &mut Builder, name: Node<'_>, bound: ExprId) {
    if name.kind() != "structured_binding_declarator" {
        return b.bind(name.text(), bound, name.end());
    }
    for (index, inner) in (0..).zip(name.children()) {
        let part = b.wrap(|whole| Expr::Part(whole, index), bound);
        b.bind(inner.text(), part, name.end());
    }
}

/// A variable in a function. `base` is a value of the type before its declarator.
pub(super) fn local(
    b: &mut Builder,
    node: Node<'_>,
    declarator: Declarator<'_>,
    initial: Option<Node<'_>>,
    base: ExprId,
) {
    let is_built = declarator.parameters.is_some() || initial.is_some_and(|initial| initial.kind() == "argument_list");
    if let (true, &Expr::Instance(class)) = (is_built, b.facts.expr(base)) {
        let is_prototype = node.field("type").is_some_and(|declared| declared.kind() == "primitive_type");
        if is_prototype && initial.is_none() {
            return;
        }
        b.refer(EdgeKind::Calls, class, node.line());
    }
    // The grammar takes `Lock lock(mutex);` for a function that has a parameter of the type `mutex`.
    declarator.parameters.inspect(|&list| misread_arguments(b, list));
    let initial = initial.map_or(UNKNOWN, |initial| value(b, initial));
    declarator.name.inspect(|&name| bind(b, name, if base == UNKNOWN { initial } else { declarator.value }));
}

fn misread_arguments(b: &mut Builder, list: Node<'_>) {
    for (argument, name) in list.children().filter_map(|argument| Some((argument, argument.field("type")?))) {
        let named = named(b, name);
        match argument.field("declarator").and_then(|call| call.field("parameters")) {
            Some(inner) => {
                b.call_overloaded(named, name.line(), vec![UNKNOWN; inner.children().count()]);
                misread_arguments(b, inner);
            }
            None => drop(b.refer(EdgeKind::Uses, named, name.line())),
        }
    }
}

/// A name, whose class counts as used.
fn named(b: &mut Builder, node: Node<'_>) -> ExprId {
    let name = path(b, node);
    if let Expr::Member(outer, _) = *b.facts.expr(name) {
        b.refer(EdgeKind::Uses, outer, node.line());
    }
    name
}

fn member(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some((object, name)) = node.field("argument").zip(node.field("field")) else { return UNKNOWN };
    let mut receiver = value(b, object);
    if node.source(object.end(), name.start()).contains("->") {
        receiver = b.wrap(Expr::Pointee, receiver);
    }
    if name.kind() == "qualified_identifier" {
        return path(b, name);
    }
    let member = b.member(receiver, last_name(name).text());
    let position = ["first", "second"].iter().position(|part| *part == name.text());
    let part = position.map_or(UNKNOWN, |position| b.wrap(|pair| Expr::Part(pair, position as u32), receiver));
    if node.role() == "function" { member } else { b.either(vec![member, part]) }
}

fn call(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return UNKNOWN };
    let name = function.field("field").unwrap_or(function);
    let callee = match function.kind() {
        "identifier" | "qualified_identifier" | "template_function" => named(b, function),
        _ => value(b, function),
    };
    let types = types::template_arguments(b, name);
    let arguments: Vec<_> = node.inside("arguments").map(|argument| value(b, argument)).collect();
    let built_in = match (last_name(name).text(), types.first(), arguments.first()) {
        (name, Some(&made), _) if name.ends_with("_cast") => made,
        (name, Some(&made), _) if words::is("makes-pointer", name) => {
            if let Expr::Instance(class) = *b.facts.expr(made) {
                b.refer(EdgeKind::Calls, class, node.line());
            }
            b.add(Expr::Sequence(made))
        }
        ("move" | "forward", _, Some(&moved)) => moved,
        ("c_str" | "string" | "to_string", ..) => b.foreign("string"),
        _ => UNKNOWN,
    };
    let result = b.call_overloaded(callee, last_name(name).line(), arguments);
    b.either(vec![result, built_in])
}
