//! The expressions and statements of JavaScript and TypeScript.

use super::{
    class, declare_field, declared_type, enumeration, function, function_body, is_function, modules, named, object,
    typed, typed_function,
};
use crate::graph::facts::{DefId, Expr, ExprId, FILE, OPAQUE, ScopeKind, TOP, UNKNOWN};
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
        "as_expression" | "type_assertion" => {
            let (first, second) = (node.first(), node.children().nth(1));
            let (inner, cast) = if node.kind() == "as_expression" { (first, second) } else { (second, first) };
            let original = inner.map_or(UNKNOWN, |inner| value(b, inner));
            let declared = typed(b, cast, EdgeKind::Uses);
            // A cast of an import only describes the module, whose own definitions are the ones that run.
            if declared == UNKNOWN || is_imported(b, original) { original } else { declared }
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
        ("internal_module", Some(name)) => namespace(b, node, name),
        ("lexical_declaration" | "variable_declaration", _) => {
            node.children().for_each(|declarator| variable(b, declarator, node.text().starts_with("const")));
        }
        ("variable_declarator", _) => variable(b, node, false),
        ("enum_declaration", Some(name)) => enumeration(b, node, name),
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

/// A TypeScript namespace is no node. What it holds is named after it.
fn namespace(b: &mut Builder, node: Node<'_>, name: Node<'_>) {
    let (scope, known) = (b.new_scope(ScopeKind::Block), b.facts.defs.len());
    b.namespaces.push(scope);
    b.within(Position { scope, ..b.at }, |b| node.fields("body").for_each(|body| drop(values(b, body))));
    for def in b.facts.defs[known..].iter_mut().filter(|def| def.kind != NodeKind::Route) {
        def.qualified = format!("{}.{}", name.text(), def.qualified);
    }
    let namespace = b.add(Expr::Namespace(scope));
    b.declare(b.at.scope, name.text(), namespace);
}

fn variable(b: &mut Builder, node: Node<'_>, is_constant: bool) {
    let Some(name) = node.field("name") else { return };
    let source = node.field("value");
    routes::script_router(b, name, source, node.field("type"));
    let text = source.map_or("", Node::text);
    let is_model =
        ["mongoose.model(", "mongoose.model<", "sequelize.define("].iter().any(|start| text.starts_with(start));
    let is_shared = b.at.scope == TOP || b.namespaces.contains(&b.at.scope);
    let is_node = is_shared && !is_model && source.is_none_or(is_plain_value);
    let kind = if is_constant { NodeKind::Constant } else { NodeKind::Variable };
    let id = is_node.then(|| variable_nodes(b, kind, name, node)).flatten();
    let declared = b.owned_by(id, |b| declared_type(b, node));
    let mut initial = b.owned_by(id, |b| {
        source.map_or(UNKNOWN, |source| match source.kind() {
            _ if is_function(source) => typed_function(b, source, name, NodeKind::Function, UNKNOWN, declared),
            _ => named(b, name, source, NodeKind::Function, UNKNOWN),
        })
    });
    if is_model {
        initial = b.define(NodeKind::Model, name, node).1;
    }
    let is_definition = matches!(b.facts.expr(initial), Expr::Def(_)) || is_imported(b, initial);
    pattern(b, name, if declared == UNKNOWN || is_definition { initial } else { declared });
}

/// Whether what is assigned is neither a definition nor an import, so that its name is a variable.
fn is_plain_value(node: Node<'_>) -> bool {
    match node.kind() {
        "call_expression" => node.first().is_none_or(|function| !["require", "import"].contains(&function.text())),
        "member_expression" | "as_expression" | "await_expression" | "parenthesized_expression" => {
            node.first().is_none_or(|inner| is_function(inner) || is_plain_value(inner))
        }
        kind => kind != "class" && !is_function(node),
    }
}

/// Makes a node of each name in a pattern. Returns the one that is the whole pattern.
fn variable_nodes(b: &mut Builder, kind: NodeKind, names: Node<'_>, declarator: Node<'_>) -> Option<DefId> {
    if !["identifier", "shorthand_property_identifier_pattern"].contains(&names.kind()) {
        let inner = names.children().filter(|inner| !["key", "right"].contains(&inner.role()));
        inner.for_each(|inner| _ = variable_nodes(b, kind, inner, inner));
        return None;
    }
    let id = b.variable(kind, names, declarator, declarator.field("value"));
    b.comment_above(id, declarator);
    Some(id)
}

/// Whether this is a module or one of its exports. A name that takes it is an import, not a variable.
fn is_imported(b: &Builder, expr: ExprId) -> bool {
    match *b.facts.expr(expr) {
        Expr::Member(of, _) => is_imported(b, of),
        ref other => matches!(other, Expr::Module(_)),
    }
}

pub(super) fn pattern(b: &mut Builder, node: Node<'_>, bound: ExprId) {
    match node.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => {
            let bound = if is_imported(b, bound) { b.import(bound, node.line()) } else { b.held(node.text(), bound) };
            b.declare(b.at.scope, node.text(), bound);
        }
        "object_pattern" => {
            for entry in node.children() {
                let key = entry.first().unwrap_or(entry);
                let member = b.member(bound, key.text());
                if !is_imported(b, member) {
                    b.refer(EdgeKind::Uses, member, key.line());
                }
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

fn closure(b: &mut Builder, node: Node<'_>, expected: ExprId) -> ExprId {
    b.scoped(ScopeKind::Function, |b| {
        if node.kind() != "arrow_function" {
            b.declare(b.at.scope, "this", UNKNOWN);
        }
        let (parameters, returned) = function_body(b, node, expected);
        b.signature(parameters, returned)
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
    let arguments: Vec<_> = b.within(Position { owner, ..b.at }, |b| {
        let read = |(position, argument)| {
            if !is_function(argument) {
                return value(b, argument);
            }
            let expected = b.expected_callback(callee, position);
            closure(b, argument, expected)
        };
        node.inside("arguments").enumerate().map(read).collect()
    });
    let result = b.call(callee, name.line(), arguments.first().copied());
    let first = arguments.first().copied().unwrap_or(UNKNOWN);
    let built_in = match (function.text(), name.text()) {
        ("Object.create", _) => {
            let members = b.new_scope(ScopeKind::Members);
            return b.add(Expr::Namespace(members));
        }
        _ if node.kind() == "new_expression" => {
            let instance = b.wrap(Expr::Instance, callee);
            let held = node.inside("type_arguments").map(|held| typed(b, Some(held), EdgeKind::Uses)).collect();
            return b.generic(name.text(), instance, held);
        }
        ("Promise.all" | "Promise.resolve" | "Object.freeze" | "Array.from", _) => first,
        (_, "then" | "flatMap") => b.wrap(Expr::Call, first),
        // What `catch` gives instead is unknown, so the promise counts for what it held.
        (_, "catch" | "finally") => match *b.facts.expr(callee) {
            Expr::Member(promise, _) => promise,
            _ => UNKNOWN,
        },
        (_, "map") => {
            let mapped = b.wrap(Expr::Call, first);
            b.wrap(Expr::Sequence, mapped)
        }
        _ => UNKNOWN,
    };
    b.either(vec![result, built_in])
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
        value(b, left);
        let known = b.facts.bindings.iter().rev().take(64).find(|binding| b.facts.name(binding.name) == left.text());
        // `let client;` gets its type where it is first assigned.
        let is_unset = |value| matches!(b.facts.expr(value), Expr::Unknown | Expr::Variable(_, UNKNOWN));
        if let Some(&known) = known.filter(|binding| is_unset(binding.value)) {
            b.declare(known.scope, left.text(), assigned);
        }
        return assigned;
    };
    match holder.text() {
        "module" if name.text() == "exports" => {
            let exported = value(b, right);
            modules::export_whole(b, exported);
            exported
        }
        "exports" | "module.exports"
            if is_plain_value(right)
                && !["identifier", "member_expression", "assignment_expression", "unary_expression"]
                    .contains(&right.kind()) =>
        {
            let exports = b.facts.def(FILE).fields;
            let id = b.within(Position { scope: exports, ..b.at }, |b| {
                b.variable(NodeKind::Variable, name, node, Some(right))
            });
            let assigned = b.owned_by(Some(id), |b| value(b, right));
            let exported = b.add(Expr::Variable(id, assigned));
            b.declare(exports, name.text(), exported);
            assigned
        }
        "exports" | "module.exports" => {
            let exported = named(b, name, right, NodeKind::Function, UNKNOWN);
            modules::export_as(b, name.text(), exported);
            exported
        }
        "this" => {
            let assigned = value(b, right);
            let declared = declared_type(b, node);
            declare_field(b, name.text(), if declared == UNKNOWN { assigned } else { declared });
            assigned
        }
        _ if is_function(right) => {
            let prototype_of = holder.field("object").filter(|_| holder.text().ends_with(".prototype"));
            let target = reach(b, prototype_of.unwrap_or(holder));
            let this = match prototype_of {
                _ if right.kind() == "arrow_function" => UNKNOWN,
                Some(_) => b.wrap(Expr::Instance, target),
                None => target,
            };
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
