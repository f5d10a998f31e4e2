//! Go.

use super::builder::{Builder, Position};
use super::syntax::Node;
use crate::graph::facts::{DefId, Expr, ExprId, OPAQUE, ScopeKind, TOP, UNKNOWN};
use crate::graph::{EdgeKind, NodeKind};

pub(super) fn read(b: &mut Builder, root: Node<'_>) {
    b.opening_comment(root, "// Package ");
    values(b, root);
}

fn values(b: &mut Builder, node: Node<'_>) -> Vec<ExprId> {
    node.children().map(|child| value(b, child)).collect()
}

fn field(b: &mut Builder, node: Node<'_>, role: &str) -> ExprId {
    node.field(role).map_or(UNKNOWN, |child| value(b, child))
}

fn value(b: &mut Builder, node: Node<'_>) -> ExprId {
    let expr = reach(b, node);
    match node.kind() {
        "identifier" | "selector_expression" => b.refer(EdgeKind::Uses, expr, node.line()),
        _ => expr,
    }
}

fn reach(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "identifier" => return b.name(node.text(), node.start()),
        "selector_expression" => {
            let operand = field(b, node, "operand");
            return node.field("field").map_or(UNKNOWN, |name| b.member(operand, name.text()));
        }
        "call_expression" => return call(b, node),
        "composite_literal" => {
            let made = typed(b, node.field("type"), EdgeKind::Calls);
            field(b, node, "body");
            // A struct's keys are its fields; any other's are values.
            if node.field("type").is_some_and(|made| made.kind().ends_with("_type") && made.kind() != "qualified_type")
            {
                let keyed = node.inside("body").filter(|element| element.kind() == "keyed_element");
                keyed.filter_map(Node::first).for_each(|key| _ = value(b, key));
            }
            return made;
        }
        "keyed_element" => node.children().skip(1).for_each(|element| _ = value(b, element)),
        "type_assertion_expression" | "type_conversion_expression" => {
            field(b, node, "operand");
            return typed(b, node.field("type"), EdgeKind::Uses);
        }
        "unary_expression" | "parenthesized_expression" | "slice_expression" => {
            return values(b, node).first().copied().unwrap_or(UNKNOWN);
        }
        "index_expression" => {
            let container = values(b, node).first().copied().unwrap_or(UNKNOWN);
            return b.wrap(Expr::Index, container);
        }
        "interpreted_string_literal" | "raw_string_literal" | "int_literal" => return OPAQUE,
        "type_identifier" | "qualified_type" | "pointer_type" | "slice_type" | "map_type" | "generic_type" => {
            return typed(b, Some(node), EdgeKind::Uses);
        }
        "func_literal" => {
            let returned = b.scoped(ScopeKind::Function, |b| function_body(b, node));
            return b.add(Expr::Returning(returned));
        }
        "function_declaration" | "method_declaration" | "method_elem" => function(b, node),
        "type_spec" | "type_alias" => type_declaration(b, node),
        "import_spec" => import(b, node),
        "var_spec" | "const_spec" | "short_var_declaration" => variables(b, node),
        "range_clause" => {
            let source = field(b, node, "right");
            let element = b.wrap(Expr::Index, source);
            node.inside("left")
                .zip([UNKNOWN, element])
                .for_each(|(name, bound)| b.bind(name.text(), bound, node.end()));
        }
        "type_switch_statement" => b.scoped(ScopeKind::Block, |b| {
            for child in node.children().filter(|child| child.role() != "alias") {
                if let Some(alias) = node.field("alias").filter(|_| child.kind().ends_with("_case")) {
                    let narrowed = typed(b, child.field("type"), EdgeKind::Uses);
                    b.bind(alias.text(), narrowed, child.start());
                }
                value(b, child);
            }
        }),
        "block" | "if_statement" | "for_statement" | "expression_switch_statement" | "expression_case" => {
            b.scoped(ScopeKind::Block, |b| values(b, node));
        }
        _ => drop(values(b, node)),
    }
    UNKNOWN
}

fn call(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return UNKNOWN };
    let callee = reach(b, function);
    let arguments: Vec<_> = node.inside("arguments").map(|argument| value(b, argument)).collect();
    match (function.text(), arguments.first()) {
        ("new" | "make" | "append", Some(&first)) => first,
        _ => b.call(callee, function.field("field").unwrap_or(function).line(), arguments.first().copied()),
    }
}

fn variables(b: &mut Builder, node: Node<'_>) {
    let names: Vec<_> = node.fields("name").chain(node.inside("left")).collect();
    let sources: Vec<_> = node.inside("value").chain(node.inside("right")).collect();
    let kind = if node.kind() == "const_spec" { NodeKind::Constant } else { NodeKind::Variable };
    let mut nodes = Vec::new();
    for &name in &names {
        let is_node = b.at.scope == TOP && name.text() != "_";
        let id = is_node.then(|| b.variable(kind, name, node, node.field("value")));
        id.inspect(|&id| b.comment_above(id, node));
        nodes.push(id);
    }
    let owners = nodes.iter().copied().chain(std::iter::repeat(None));
    let assigned = sources.iter().zip(owners).map(|(&source, owner)| b.owned_by(owner, |b| value(b, source)));
    let assigned: Vec<_> = assigned.collect();
    let declared = b.owned_by(nodes.first().copied().flatten(), |b| typed(b, node.field("type"), EdgeKind::Uses));
    for (index, name) in names.iter().enumerate() {
        let bound = match sources[..] {
            _ if declared != UNKNOWN => declared,
            [only] if names.len() > 1 && only.kind() == "call_expression" => {
                b.wrap(|results| Expr::Part(results, index as u32), assigned[0])
            }
            _ => assigned.get(index).copied().unwrap_or(UNKNOWN),
        };
        let bound = b.held(name.text(), bound);
        b.bind(name.text(), bound, if b.at.scope == TOP { 0 } else { node.end() });
    }
}

fn import(b: &mut Builder, node: Node<'_>) {
    let Some(path) = node.field("path").and_then(Node::string) else { return };
    let package = b.module(path);
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let usual = last.trim_start_matches("go-").split('.').next().unwrap_or(last);
    match node.field("name").map_or(usual, Node::text) {
        "." => b.import_all(TOP, package, node.line()),
        name => {
            b.import(package, node.line());
            // Imports belong to the file; the top scope is shared with the whole package.
            b.declare(b.facts.defs[0].fields, name, package);
        }
    }
}

/// The type that a node names, through pointers and type arguments.
fn type_name(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "type_identifier" => b.name(node.text(), 0),
        "qualified_type" => node.first().zip(node.field("name")).map_or(UNKNOWN, |(package, name)| {
            let package = b.name(package.text(), 0);
            b.member(package, name.text())
        }),
        "pointer_type" | "generic_type" | "type_elem" => node.first().map_or(UNKNOWN, |inner| type_name(b, inner)),
        _ => UNKNOWN,
    }
}

/// A value of the type.
fn typed(b: &mut Builder, node: Option<Node<'_>>, mention: EdgeKind) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    let inner = if mention == EdgeKind::Calls { EdgeKind::Uses } else { mention };
    let expr = match node.kind() {
        "slice_type" | "array_type" | "channel_type" => Expr::Sequence(typed(b, node.children().last(), inner)),
        "map_type" => Expr::Map(typed(b, node.field("key"), inner), typed(b, node.field("value"), inner)),
        "function_type" => Expr::Returning(typed(b, node.field("result"), inner)),
        "pointer_type" | "parenthesized_type" => return typed(b, node.first(), mention),
        "parameter_list" => {
            let mut parts = Vec::new();
            for parameter in node.children() {
                let mut declared = typed(b, parameter.field("type"), mention);
                if parameter.kind().starts_with("variadic") {
                    declared = b.add(Expr::Sequence(declared));
                }
                parameter.fields("name").for_each(|name| b.bind(name.text(), declared, node.end()));
                parts.extend(std::iter::repeat_n(declared, parameter.fields("name").count().max(1)));
            }
            if let [only] = parts[..] { return only } else { Expr::Tuple(parts) }
        }
        _ => {
            let name = type_name(b, node);
            Expr::Instance(b.refer(mention, name, node.line()))
        }
    };
    b.add(expr)
}

fn function(b: &mut Builder, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let receiver = node.inside("receiver").next().and_then(|receiver| receiver.field("type"));
    let target = receiver.map_or(UNKNOWN, |receiver| type_name(b, receiver));
    let scope = if receiver.is_some() { b.extension(target, UNKNOWN) } else { b.at.scope };
    let kind = if node.kind() == "function_declaration" { NodeKind::Function } else { NodeKind::Method };
    let (id, itself) = b.within(Position { scope, ..b.at }, |b| b.define(kind, name, node));
    if let Some(owner) = b.facts.last_name(target) {
        b.def(id).qualified = format!("{owner}.{}", name.text());
    }
    b.comment_above(id, node);
    b.declare(scope, name.text(), itself);
    b.within(b.body(id), |b| {
        if let Some(variable) = node.inside("receiver").next().and_then(|receiver| receiver.field("name")) {
            let instance = b.wrap(Expr::Instance, target);
            b.bind(variable.text(), instance, name.end());
        }
        let returned = function_body(b, node);
        b.returns(returned);
    });
}

fn function_body(b: &mut Builder, node: Node<'_>) -> ExprId {
    typed(b, node.field("parameters"), EdgeKind::Uses);
    let returned = typed(b, node.field("result"), EdgeKind::Returns);
    field(b, node, "body");
    returned
}

fn type_declaration(b: &mut Builder, node: Node<'_>) {
    let Some((name, shape)) = node.field("name").zip(node.field("type")) else { return };
    if node.kind() == "type_alias" {
        let target = type_name(b, shape);
        let alias = b.wrap(Expr::Alias, target);
        return b.declare(b.at.scope, name.text(), alias);
    }
    let (id, itself) = b.define(NodeKind::Class, name, node);
    b.comment_above(id, node);
    b.declare(b.at.scope, name.text(), itself);
    b.def(id).is_interface = shape.kind() == "interface_type";
    b.within(b.body(id), |b| match shape.kind() {
        "interface_type" => shape.children().for_each(|member| match member.kind() {
            "method_elem" => function(b, member),
            _ => embed(b, id, member),
        }),
        "struct_type" => {
            for member in shape.first().into_iter().flat_map(Node::children) {
                let declared = typed(b, member.field("type"), EdgeKind::Uses);
                let fields = b.facts.def(id).fields;
                member.fields("name").for_each(|name| b.declare(fields, name.text(), declared));
                if let (None, Some(embedded)) = (member.field("name"), member.field("type")) {
                    b.declare(fields, embedded.field("name").unwrap_or(embedded).text(), declared);
                    embed(b, id, embedded);
                }
            }
        }
        _ => {
            // Indexing a named slice or map works as it does on the plain one.
            let plain = typed(b, Some(shape), EdgeKind::Uses);
            b.returns(plain);
        }
    });
}

fn embed(b: &mut Builder, class: DefId, node: Node<'_>) {
    let base = type_name(b, node);
    b.refer(EdgeKind::Extends, base, node.line());
    b.def(class).bases.push(base);
}
