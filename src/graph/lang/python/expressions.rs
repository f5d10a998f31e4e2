//! Python's expressions and assignments.

use super::types::annotation;
use crate::graph::facts::{DefId, Expr, ExprId, FILE, OPAQUE, ScopeKind, TOP, UNKNOWN};
use crate::graph::lang::builder::{Builder, Position, is_capitals};
use crate::graph::lang::routes;
use crate::graph::lang::syntax::Node;
use crate::graph::{EdgeKind, NodeKind, words};

/// Reads an expression, and counts a name in it as used.
pub(super) fn value(b: &mut Builder, node: Node<'_>) -> ExprId {
    let expr = reach(b, node);
    match node.kind() {
        "identifier" if node.text() != "self" => b.refer(EdgeKind::Uses, expr, node.line()),
        "attribute" => b.refer(EdgeKind::Uses, expr, node.field("attribute").unwrap_or(node).line()),
        _ => expr,
    }
}

pub(super) fn values(b: &mut Builder, node: Node<'_>) -> Vec<ExprId> {
    node.children().map(|child| value(b, child)).collect()
}

fn field(b: &mut Builder, node: Node<'_>, role: &str) -> ExprId {
    node.field(role).map_or(UNKNOWN, |child| value(b, child))
}

/// Reads an expression whose own mention is the caller's to record.
pub(super) fn reach(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "identifier" => b.name(node.text(), node.start()),
        "attribute" => {
            let object = field(b, node, "object");
            node.field("attribute").map_or(UNKNOWN, |name| b.member(object, name.text()))
        }
        "call" => call(b, node),
        "assignment" => assignment(b, node),
        "named_expression" => {
            let assigned = field(b, node, "value");
            node.field("name").inspect(|&name| assign(b, name, assigned, node.end()));
            assigned
        }
        "keyword_argument" => field(b, node, "value"),
        "subscript" => subscript(b, node),
        "parenthesized_expression" | "await" | "boolean_operator" => {
            let options = values(b, node);
            b.either(options)
        }
        "conditional_expression" => {
            let options = values(b, node).into_iter().step_by(2).collect();
            b.either(options)
        }
        "tuple" | "expression_list" => {
            let parts = values(b, node);
            b.add(Expr::Tuple(parts))
        }
        "list" | "set" => {
            let elements = values(b, node);
            let element = b.either(elements);
            b.add(Expr::Sequence(element))
        }
        "pair" => {
            field(b, node, "key");
            field(b, node, "value")
        }
        "dictionary" => {
            let entries = values(b, node);
            let entry = b.either(entries);
            b.add(Expr::Map(UNKNOWN, entry))
        }
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            b.scoped(ScopeKind::Block, |b| comprehension(b, node))
        }
        "lambda" => b.scoped(ScopeKind::Function, |b| {
            for parameter in node.inside("parameters") {
                let default = field(b, parameter, "value");
                assign(b, parameter.first().unwrap_or(parameter), default, parameter.end());
            }
            let returned = field(b, node, "body");
            b.add(Expr::Returning(returned))
        }),
        "yield" => {
            let yielded = node.first().map_or(UNKNOWN, |yielded| value(b, yielded));
            let delegates = node.text().starts_with("yield from");
            let generator = if delegates { yielded } else { b.wrap(Expr::Sequence, yielded) };
            b.returns(generator);
            UNKNOWN
        }
        "string" => {
            node.children().filter(|part| part.kind() == "interpolation").for_each(|part| drop(values(b, part)));
            OPAQUE
        }
        "integer" | "float" | "true" | "false" => OPAQUE,
        "function_definition" | "class_definition" | "decorated_definition" | "block" => {
            super::statement(b, node);
            UNKNOWN
        }
        _ => {
            node.children().for_each(|child| _ = value(b, child));
            UNKNOWN
        }
    }
}

fn subscript(b: &mut Builder, node: Node<'_>) -> ExprId {
    let head = node.first().map_or("", |head| head.field("attribute").unwrap_or(head).text());
    if words::is("union", head) {
        let meaning = annotation(b, node, EdgeKind::Uses);
        return b.wrap(Expr::TypeOf, meaning);
    }
    let container = values(b, node).first().copied().unwrap_or(UNKNOWN);
    match node.field("subscript").map(|index| (index.kind(), index.text().parse())) {
        Some(("slice", _)) => b.wrap(|whole| Expr::Either(vec![whole]), container),
        Some((_, Ok(index))) => b.wrap(|whole| Expr::Part(whole, index), container),
        _ => b.wrap(Expr::Index, container),
    }
}

fn comprehension(b: &mut Builder, node: Node<'_>) -> ExprId {
    for clause in node.children().skip(1) {
        if let Some(left) = clause.field("left") {
            let source = field(b, clause, "right");
            let element = b.wrap(Expr::Element, source);
            // The body stands before the clause that binds its names; the source must not see them.
            node.first().inspect(|body| bind_between(b, left, element, body.start(), body.end()));
            assign(b, left, element, clause.end());
        } else {
            values(b, clause);
        }
    }
    let element = field(b, node, "body");
    b.add(if node.kind() == "dictionary_comprehension" { Expr::Map(UNKNOWN, element) } else { Expr::Sequence(element) })
}

fn bind_between(b: &mut Builder, target: Node<'_>, value: ExprId, from: u32, until: u32) {
    if target.kind() == "identifier" {
        return b.narrow(target.text(), value, from, until);
    }
    for (index, inner) in (0..).zip(target.children()) {
        let part = b.wrap(|whole| Expr::Part(whole, index), value);
        bind_between(b, inner, part, from, until);
    }
}

fn call(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some((function, list)) = node.field("function").zip(node.field("arguments")) else { return UNKNOWN };
    let name = function.field("attribute").unwrap_or(function);
    let callee = reach(b, function);
    let arguments = if list.kind() == "argument_list" { values(b, list) } else { vec![value(b, list)] };
    let result = b.call(callee, name.line(), arguments.first().copied());
    let first = arguments.first().copied().unwrap_or(UNKNOWN);
    let is_bare = function.kind() == "identifier";
    let special = match (name.text(), arguments.len()) {
        ("super", _) if is_bare => return b.wrap(Expr::Super, b.at.class),
        ("cast", 2) => list.first().map_or(UNKNOWN, |class| annotation(b, class, EdgeKind::Uses)),
        ("TypeVar", _) => routes::keyword(node, "bound").map_or(UNKNOWN, |bound| {
            let bound = annotation(b, bound, EdgeKind::Uses);
            b.wrap(Expr::TypeOf, bound)
        }),
        ("type", 1) if is_bare => b.wrap(Expr::TypeOf, first),
        ("next", _) if is_bare => b.wrap(Expr::Element, first),
        ("copy" | "deepcopy", 1) => first,
        ("get_object_or_404", _) => b.wrap(Expr::Instance, first),
        ("enumerate" | "zip", _) if is_bare => {
            let mut parts: Vec<_> = arguments.iter().map(|&source| b.wrap(Expr::Element, source)).collect();
            if name.text() == "enumerate" {
                parts.insert(0, OPAQUE);
            }
            let row = b.add(Expr::Tuple(parts));
            b.add(Expr::Sequence(row))
        }
        ("path" | "re_path" | "url", 2..) => {
            routes::django(b, node, arguments[1]);
            UNKNOWN
        }
        ("add_url_rule" | "add_api_route", 2..) => {
            let is_handler = |&argument: &ExprId| b.facts.last_name(argument).is_some();
            let handler = arguments.iter().copied().skip(1).find(is_handler).unwrap_or(UNKNOWN);
            routes::python_rule(b, node, handler);
            UNKNOWN
        }
        (name, 1..) if is_bare && words::is("keeps-elements", name) => {
            let element = b.wrap(Expr::Element, first);
            b.add(Expr::Sequence(element))
        }
        _ => UNKNOWN,
    };
    b.either(vec![special, result])
}

fn assignment(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some(left) = node.field("left") else { return UNKNOWN };
    let variable = variables(b, left, node);
    let mut assigned = b.owned_by(variable, |b| field(b, node, "right"));
    if let Some(declared) = node.field("type").filter(|declared| !declared.text().ends_with("TypeAlias")) {
        let declared = b.owned_by(variable, |b| annotation(b, declared, EdgeKind::Uses));
        assigned = if declared == UNKNOWN { assigned } else { declared };
    }
    node.field("right").inspect(|&right| routes::python_router(b, left, right));
    if left.text() == "__tablename__" && b.facts.def(b.at.owner).kind.is_class() {
        b.def(b.at.owner).kind = NodeKind::Model;
    }
    assign(b, left, assigned, node.end());
    assigned
}

/// Makes nodes of a module's variables and of a class's constants. Returns the one that is the whole target.
pub(super) fn variables(b: &mut Builder, target: Node<'_>, assignment: Node<'_>) -> Option<DefId> {
    if ["pattern_list", "tuple_pattern", "list_pattern"].contains(&target.kind()) {
        target.children().for_each(|inner| _ = variables(b, inner, assignment));
    }
    let is_final = assignment.field("type").is_some_and(|declared| declared.text().contains("Final"));
    let is_constant = is_final || is_capitals(target.text());
    let key = (b.at.scope, b.intern((target.kind() == "identifier").then(|| target.text())?));
    let is_shared = b.at.scope == TOP || (is_constant && b.facts.scope(b.at.scope).kind == ScopeKind::Members);
    if !is_shared || target.text() == "_" {
        if let Some(&global) = b.variables.get(&key) {
            let global = b.add(Expr::Def(global));
            b.refer(EdgeKind::Uses, global, target.line());
        }
        return None;
    }
    let kind = if is_constant { NodeKind::Constant } else { NodeKind::Variable };
    Some(b.variable(kind, target, assignment, assignment.field("right")))
}

/// After `global name`, a function's assignments are to the module's variable.
pub(super) fn global(b: &mut Builder, name: Node<'_>) {
    let id = b.intern(name.text());
    let known = b.variables.get(&(TOP, id)).copied();
    let variable = known.unwrap_or_else(|| {
        b.within(Position { scope: TOP, owner: FILE, ..b.at }, |b| {
            let variable = b.variable(NodeKind::Variable, name, name, None);
            let unset = b.add(Expr::Variable(variable, UNKNOWN));
            b.declare(TOP, name.text(), unset);
            variable
        })
    });
    b.variables.insert((b.at.scope, id), variable);
    value(b, name);
}

pub(super) fn assign(b: &mut Builder, target: Node<'_>, assigned: ExprId, from: u32) {
    match target.kind() {
        "identifier" => {
            let held = b.held(target.text(), assigned);
            b.bind(target.text(), held, from);
        }
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
            for (index, inner) in (0..).zip(target.children()) {
                let part = b.wrap(|whole| Expr::Part(whole, index), assigned);
                assign(b, inner, part, from);
            }
        }
        "list_splat_pattern" => target.children().for_each(|rest| assign(b, rest, OPAQUE, from)),
        _ => {
            value(b, target);
            if let Some((object, name)) = target.field("object").zip(target.field("attribute"))
                && let Expr::Def(class) = *b.facts.expr(b.at.class)
                && object.text() == "self"
            {
                b.declare(b.facts.def(class).fields, name.text(), assigned);
            }
        }
    }
}
