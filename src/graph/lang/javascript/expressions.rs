//! The expressions and statements of JavaScript and TypeScript.

use super::{class, declare_field, function, function_body, is_function, modules, named, object, typed};
use crate::graph::facts::{Expr, ExprId, OPAQUE, ScopeKind, UNKNOWN};
use crate::graph::lang::builder::{Builder, Position};
use crate::graph::lang::routes;
use crate::graph::lang::syntax::Node;
use crate::graph::{EdgeKind, NodeKind};

pub(super) fn value(b: &mut Builder, node: Node<'_>) -> ExprId {
    let expr = reach(b, node);
    match node.kind() {
        "identifier" | "shorthand_property_identifier" | "member_expression" => {
            b.refer(EdgeKind::Uses, expr, node.field("property").unwrap_or(node).line())
        }
        _ => expr,
    }
}

pub(super) fn values(b: &mut Builder, node: Node<'_>) -> Vec<ExprId> {
    node.children().map(|child| value(b, child)).collect()
}

pub(super) fn field(b: &mut Builder, node: Node<'_>, role: &str) -> ExprId {
    node.field(role).map_or(UNKNOWN, |child| value(b, child))
}

pub(super) fn reach(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "identifier" | "shorthand_property_identifier" | "this" => b.name(node.text(), node.start()),
        "super" => b.wrap(Expr::Super, b.at.class),
        "member_expression" => {
            let object = field(b, node, "object");
            node.field("property").map_or(UNKNOWN, |name| b.member(object, name.text()))
        }
        "call_expression" | "new_expression" => call(b, node),
        "assignment_expression" => assignment(b, node),
        "object" => object(b, node),
        "arrow_function" | "function_expression" | "generator_function" | "class" => match node.field("name") {
            Some(name) => named(b, name, node, NodeKind::Function, UNKNOWN),
            None => closure(b, node, UNKNOWN),
        },
        "as_expression" => {
            let original = node.first().map_or(UNKNOWN, |inner| value(b, inner));
            let declared = typed(b, node.children().nth(1), EdgeKind::Uses);
            if declared == UNKNOWN { original } else { declared }
        }
        "await_expression" | "parenthesized_expression" | "non_null_expression" | "satisfies_expression" => {
            values(b, node).first().copied().unwrap_or(UNKNOWN)
        }
        "ternary_expression" | "binary_expression" => {
            let options = values(b, node).into_iter().skip(usize::from(node.kind() == "ternary_expression")).collect();
            b.either(options)
        }
        "subscript_expression" => {
            let container = values(b, node).first().copied().unwrap_or(UNKNOWN);
            b.wrap(Expr::Index, container)
        }
        "array" => {
            let elements = values(b, node);
            let element = b.either(elements);
            b.add(Expr::Sequence(element))
        }
        "string" | "number" | "regex" => OPAQUE,
        "type_identifier" | "generic_type" | "type_annotation" => typed(b, Some(node), EdgeKind::Uses),
        _ => {
            statement(b, node);
            UNKNOWN
        }
    }
}

fn statement(b: &mut Builder, node: Node<'_>) {
    match (node.kind(), node.field("name")) {
        ("function_declaration" | "generator_function_declaration", Some(name)) => {
            let itself = function(b, node, name, NodeKind::Function, UNKNOWN);
            b.declare(b.at.scope, name.text(), itself);
        }
        ("class_declaration" | "abstract_class_declaration" | "interface_declaration", Some(name)) => {
            let itself = class(b, node, name);
            b.declare(b.at.scope, name.text(), itself);
        }
        ("type_alias_declaration", Some(name)) => {
            let meaning = b.within(b.at, |b| typed(b, node.field("value"), EdgeKind::Uses));
            let meaning = b.wrap(Expr::TypeOf, meaning);
            b.declare(b.at.scope, name.text(), meaning);
        }
        ("internal_module", Some(name)) => {
            let scope = b.new_scope(ScopeKind::Block);
            b.within(Position { scope, ..b.at }, |b| node.fields("body").for_each(|body| drop(values(b, body))));
            let namespace = b.add(Expr::Namespace(scope));
            b.declare(b.at.scope, name.text(), namespace);
        }
        ("variable_declarator", Some(name)) => variable(b, node, name),
        ("jsx_opening_element" | "jsx_self_closing_element", Some(name)) => {
            if !name.text().starts_with(char::is_lowercase) {
                let component = reach(b, name);
                b.call(component, name.line(), None);
            }
            node.fields("attribute").for_each(|attribute| drop(values(b, attribute)));
        }
        ("jsx_closing_element" | "function_signature", _) => {}
        ("import_statement", _) => modules::import(b, node),
        ("export_statement", _) => modules::export(b, node),
        ("return_statement", _) => {
            let returned = values(b, node).pop().unwrap_or(UNKNOWN);
            b.returns(returned);
        }
        ("for_in_statement" | "catch_clause", _) => b.scoped(ScopeKind::Block, |b| {
            let source = field(b, node, "right");
            let element = b.wrap(Expr::Element, source);
            node.field("left").or(node.field("parameter")).inspect(|&names| pattern(b, names, element));
            field(b, node, "body");
        }),
        ("statement_block" | "for_statement", _) => drop(b.scoped(ScopeKind::Block, |b| values(b, node))),
        _ => drop(values(b, node)),
    }
}

fn variable(b: &mut Builder, node: Node<'_>, name: Node<'_>) {
    let source = node.field("value");
    routes::script_router(b, name, source, node.field("type"));
    let mut initial = source.map_or(UNKNOWN, |source| named(b, name, source, NodeKind::Function, UNKNOWN));
    let text = source.map_or("", Node::text);
    if ["mongoose.model(", "mongoose.model<", "sequelize.define("].iter().any(|start| text.starts_with(start)) {
        initial = b.define(NodeKind::Model, name, node).1;
    }
    if text.starts_with("require(") {
        return required(b, name, initial);
    }
    let declared = typed(b, node.field("type"), EdgeKind::Uses);
    let is_definition = matches!(b.facts.expr(initial), Expr::Def(_));
    pattern(b, name, if declared == UNKNOWN || is_definition { initial } else { declared });
}

/// Names taken from `require(…)` are imports, not variables.
fn required(b: &mut Builder, names: Node<'_>, module: ExprId) {
    let known = b.facts.bindings.len();
    pattern(b, names, module);
    for index in known..b.facts.bindings.len() {
        b.facts.bindings[index].value = b.import(b.facts.bindings[index].value, names.line());
    }
}

pub(super) fn pattern(b: &mut Builder, node: Node<'_>, bound: ExprId) {
    match node.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => b.declare(b.at.scope, node.text(), bound),
        "object_pattern" => {
            for entry in node.children() {
                let key = entry.first().unwrap_or(entry);
                let member = b.member(bound, key.text());
                pattern(b, entry.field("value").unwrap_or(entry), member);
            }
        }
        "array_pattern" => (0..).zip(node.children()).for_each(|(index, inner)| {
            let part = b.wrap(|whole| Expr::Part(whole, index), bound);
            pattern(b, inner, part);
        }),
        "assignment_pattern" | "object_assignment_pattern" => {
            let options = vec![bound, field(b, node, "right")];
            let bound = b.either(options);
            node.fields("left").for_each(|left| pattern(b, left, bound));
        }
        "rest_pattern" => node.children().for_each(|rest| pattern(b, rest, UNKNOWN)),
        _ => {}
    }
}

fn closure(b: &mut Builder, node: Node<'_>, argument: ExprId) -> ExprId {
    b.scoped(ScopeKind::Function, |b| {
        if node.kind() != "arrow_function" {
            b.declare(b.at.scope, "this", UNKNOWN);
        }
        let returned = function_body(b, node, argument);
        b.add(Expr::Returning(returned))
    })
}

fn call(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function").or(node.field("constructor")) else { return UNKNOWN };
    if ["require", "import"].contains(&function.text()) {
        return modules::source(b, node.inside("arguments").next()).unwrap_or(UNKNOWN);
    }
    let name = function.field("property").unwrap_or(function);
    let mut callee = reach(b, function);
    match *b.facts.expr(callee) {
        Expr::Super(_) => callee = b.member(callee, "constructor"),
        Expr::Member(target, _) if ["call", "apply"].contains(&name.text()) => {
            b.call(target, name.line(), None);
        }
        _ => {}
    }
    let owner = routes::express(b, node).or_else(|| test_case(b, node, function)).unwrap_or(b.at.owner);
    let handed = b.callback_argument(callee);
    let arguments: Vec<_> = b.within(Position { owner, ..b.at }, |b| {
        let read = |node| if is_function(node) { closure(b, node, handed) } else { value(b, node) };
        node.inside("arguments").map(read).collect()
    });
    let result = b.call(callee, name.line(), arguments.first().copied());
    if function.text() == "Object.create" {
        let members = b.new_scope(ScopeKind::Members);
        return b.add(Expr::Namespace(members));
    }
    if node.kind() == "new_expression" { b.wrap(Expr::Instance, callee) } else { result }
}

/// `it("adds", () => …)` defines a test.
fn test_case(b: &mut Builder, call: Node<'_>, function: Node<'_>) -> Option<u32> {
    let title = (b.at.in_test && ["it", "test"].contains(&function.text())).then(|| call.inside("arguments").next())?;
    Some(b.add_def(NodeKind::Function, title?.string()?, call.line(), call.last_line()))
}

fn assignment(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some((left, right)) = node.field("left").zip(node.field("right")) else { return UNKNOWN };
    routes::script_router(b, left, Some(right), None);
    let Some((holder, name)) = left.field("object").zip(left.field("property")) else {
        let assigned = value(b, right);
        let known = b.facts.bindings.iter().rev().take(64).find(|binding| b.facts.name(binding.name) == left.text());
        // `let client;` gets its type where it is first assigned.
        if let Some(&known) = known.filter(|binding| binding.value == UNKNOWN) {
            b.declare(known.scope, left.text(), assigned);
        }
        return assigned;
    };
    match holder.text() {
        "module" if name.text() == "exports" => {
            let exported = value(b, right);
            modules::export_as(b, "default", exported);
            exported
        }
        "exports" | "module.exports" => {
            let exported = named(b, name, right, NodeKind::Function, UNKNOWN);
            modules::export_as(b, name.text(), exported);
            exported
        }
        "this" => {
            let assigned = value(b, right);
            declare_field(b, name.text(), assigned);
            assigned
        }
        _ if is_function(right) => {
            let prototype_of = holder.field("object").filter(|_| holder.text().ends_with(".prototype"));
            let target = reach(b, prototype_of.unwrap_or(holder));
            let this = if prototype_of.is_some() { b.wrap(Expr::Instance, target) } else { target };
            let scope = b.extension(target, UNKNOWN);
            let id = b.facts.defs.len() as u32;
            let method = b.within(Position { scope, ..b.at }, |b| function(b, right, name, NodeKind::Method, this));
            b.def(id).qualified = format!("{}.{}", prototype_of.unwrap_or(holder).text(), name.text());
            b.declare(scope, name.text(), method);
            method
        }
        _ => {
            value(b, left);
            value(b, right)
        }
    }
}
