//! Java's declarations.
//!
//! A class's methods are in its body scope; its fields and nested types, which may share their names, in its fields.

mod expressions;

use self::expressions::{field, value, values};
use super::builder::{Builder, Position};
use super::syntax::Node;
use crate::graph::facts::{DefId, Expr, ExprId, FILE, ScopeId, ScopeKind, TOP, UNKNOWN};
use crate::graph::{EdgeKind, NodeKind, words};

pub(super) fn read(b: &mut Builder, root: Node<'_>) {
    let package = root.child("package_declaration").and_then(|declaration| declaration.children().last());
    b.share(TOP, package.map_or("", Node::text));
    for node in root.children() {
        match node.kind() {
            "import_declaration" => import(b, node),
            "package_declaration" | "module_declaration" => {}
            _ => drop(value(b, node)),
        }
    }
}

fn import(b: &mut Builder, node: Node<'_>) {
    let Some(path) = node.first().map(Node::text) else { return };
    let (target, imports) = (qualified(b, path), b.facts.def(FILE).fields);
    if node.child("asterisk").is_some() {
        return b.import_all(imports, target, node.line());
    }
    let imported = b.import(target, node.line());
    b.declare(imports, path.rsplit('.').next().unwrap_or(path), imported);
}

/// A dotted name. By custom, its package ends at the first capital.
fn qualified(b: &mut Builder, path: &str) -> ExprId {
    let parts: Vec<_> = path.split('.').map(str::trim).collect();
    let (package, names) =
        parts.split_at(parts.iter().take_while(|part| !part.starts_with(char::is_uppercase)).count());
    let (head, rest) = match names {
        [first, rest @ ..] if package.is_empty() => (b.name(first, 0), rest),
        _ => (b.module(&package.join(".")), names),
    };
    rest.iter().fold(head, |outer, name| b.member(outer, name))
}

fn type_name(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "generic_type" => node.first().map_or(UNKNOWN, |plain| type_name(b, plain)),
        "annotated_type" => node.children().last().map_or(UNKNOWN, |plain| type_name(b, plain)),
        "scoped_type_identifier" => qualified(b, node.text()),
        _ => b.name(node.text(), 0),
    }
}

/// A value of the type.
fn typed(b: &mut Builder, node: Option<Node<'_>>, mention: EdgeKind) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    let inner = if mention == EdgeKind::Calls { EdgeKind::Uses } else { mention };
    let each = |b: &mut Builder, list: Node<'_>| -> Vec<ExprId> {
        list.children().map(|child| typed(b, Some(child), inner)).collect()
    };
    match node.kind() {
        "type_identifier" if node.text() == "var" => UNKNOWN,
        "type_identifier" | "scoped_type_identifier" => {
            let name = type_name(b, node);
            b.refer(mention, name, node.line());
            b.add(Expr::Instance(name))
        }
        "integral_type" | "floating_point_type" | "boolean_type" => b.foreign(node.text()),
        "generic_type" => {
            let plain = typed(b, node.first(), mention);
            let arguments = node.child("type_arguments").map(|list| each(b, list)).unwrap_or_default();
            let name = node.first().and_then(|head| head.text().rsplit('.').next()).unwrap_or("");
            generic(b, name, plain, arguments)
        }
        "array_type" => {
            let element = typed(b, node.field("element"), mention);
            let depth = node.field("dimensions").map_or(1, |dimensions| dimensions.text().matches('[').count());
            (0..depth).fold(element, |element, _| b.add(Expr::Sequence(element)))
        }
        "wildcard" | "annotated_type" | "catch_type" | "type_bound" | "throws" => {
            let options = each(b, node);
            b.either(options)
        }
        _ => UNKNOWN,
    }
}

fn generic(b: &mut Builder, name: &str, plain: ExprId, arguments: Vec<ExprId>) -> ExprId {
    let meaning = match (name, &arguments[..]) {
        ("Optional", &[held]) => b.add(Expr::Sequence(held)),
        ("Entry", &[key, held]) => {
            let map = b.add(Expr::Map(key, held));
            b.add(Expr::Element(map))
        }
        _ if words::is("takes-arguments", name) => b.add(Expr::Taking(arguments)),
        _ => return b.generic(name, plain, arguments),
    };
    b.either(vec![meaning, plain])
}

fn is_class(node: Node<'_>) -> bool {
    let kinds = ["class", "interface", "enum", "record", "annotation_type"];
    node.kind().strip_suffix("_declaration").is_some_and(|kind| kinds.contains(&kind))
}

fn annotations(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.child("modifiers").into_iter().flat_map(Node::children)
}

fn has_modifier(node: Node<'_>, wanted: &str) -> bool {
    node.child("modifiers").is_some_and(|modifiers| modifiers.text().split_whitespace().any(|word| word == wanted))
}

/// Adds a definition whose signature leaves out the annotations before it.
fn define(b: &mut Builder, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> (DefId, ExprId) {
    let (id, itself) = b.define(kind, name, node);
    b.comment_above(id, node);
    let start = annotations(node).last().map_or(node.start(), Node::end);
    b.sign(id, node.source(start, node.field("body").map_or(node.end(), Node::start)));
    (id, itself)
}

/// A type parameter stands for its bounds.
fn type_parameters(b: &mut Builder, node: Node<'_>) {
    for parameter in node.inside("type_parameters") {
        let bounds = typed(b, parameter.child("type_bound"), EdgeKind::Uses);
        let bounds = b.wrap(Expr::TypeOf, bounds);
        parameter.child("type_identifier").inspect(|name| b.declare(b.at.scope, name.text(), bounds));
    }
}

fn class(b: &mut Builder, node: Node<'_>, home: ScopeId) {
    let Some(name) = node.field("name") else { return };
    let is_entity = annotations(node).any(|annotation| annotation.first().is_some_and(|name| name.text() == "Entity"));
    let (id, itself) = define(b, if is_entity { NodeKind::Model } else { NodeKind::Class }, name, node);
    b.def(id).is_interface = node.kind() == "interface_declaration";
    b.declare(home, name.text(), itself);
    let scope = b.new_scope(ScopeKind::Block);
    b.within(Position { owner: id, scope, ..b.at }, |b| {
        annotations(node).for_each(|annotation| _ = value(b, annotation));
        type_parameters(b, node);
        for clause in node.children() {
            let (kind, list) = match clause.kind() {
                "superclass" => (EdgeKind::Extends, Some(clause)),
                "extends_interfaces" => (EdgeKind::Extends, clause.first()),
                "super_interfaces" => (EdgeKind::Implements, clause.first()),
                _ => continue,
            };
            list.into_iter().flat_map(Node::children).for_each(|base| inherit(b, id, base, kind));
        }
        let (body, instance) = (b.facts.def(id).body, b.add(Expr::Instance(itself)));
        if node.kind() == "enum_declaration" {
            let all = b.add(Expr::Sequence(instance));
            for (name, result) in [("values", all), ("valueOf", instance)] {
                let method = b.add(Expr::Returning(result));
                b.declare(body, name, method);
            }
        }
        b.inside_class(itself, |b| {
            for component in node.inside("parameters") {
                let (name, declared) = parameter(b, component);
                let accessor = b.add(Expr::Returning(declared));
                b.declare(b.facts.def(id).fields, name, declared);
                b.declare(body, name, accessor);
            }
            node.fields("body").for_each(|list| members(b, id, list));
        });
    });
}

fn inherit(b: &mut Builder, class: DefId, base: Node<'_>, kind: EdgeKind) {
    let parent = type_name(b, base);
    b.refer(kind, parent, base.line());
    b.def(class).bases.push(parent);
    if base.kind() == "generic_type" {
        // `extends ArrayList<User>` makes it a collection of users.
        let declared = typed(b, Some(base), kind);
        b.def(class).returns.push(declared);
    }
}

/// The class that `new Base() { … }` or an enum constant's body makes.
fn anonymous_class(b: &mut Builder, name: Node<'_>, base: ExprId, body: Node<'_>) {
    let title = format!("new {}", name.text().split('<').next().and_then(|path| path.rsplit('.').next()).unwrap_or(""));
    let id = b.add_def(NodeKind::Class, &title, name.line(), body.last_line());
    let scopes = (b.new_scope(ScopeKind::Members), b.new_scope(ScopeKind::Members));
    let def = b.def(id);
    ((def.body, def.fields), def.bases) = (scopes, vec![base]);
    let itself = b.add(Expr::Def(id));
    b.owned_by(Some(id), |b| {
        b.refer(EdgeKind::Extends, base, name.line());
        b.inside_class(itself, |b| members(b, id, body));
    });
}

fn members(b: &mut Builder, class_id: DefId, list: Node<'_>) {
    let fields = b.facts.def(class_id).fields;
    for member in list.children() {
        match (member.kind(), member.field("name")) {
            ("enum_body_declarations" | "ERROR", _) => members(b, class_id, member),
            ("field_declaration" | "constant_declaration", _) => declare_fields(b, fields, member),
            ("enum_constant", Some(name)) => {
                let constant = b.variable(NodeKind::Constant, name, name, None);
                b.comment_above(constant, member);
                let instance = b.add(Expr::Instance(b.at.class));
                let held = b.held(name.text(), instance);
                b.declare(fields, name.text(), held);
                b.owned_by(Some(constant), |b| field(b, member, "arguments"));
                member.fields("body").for_each(|body| anonymous_class(b, name, b.at.class, body));
            }
            _ if is_class(member) => class(b, member, fields),
            (_, Some(name)) => method(b, b.facts.def(class_id).body, member, name),
            _ => drop(value(b, member)),
        }
    }
}

fn declare_fields(b: &mut Builder, fields: ScopeId, node: Node<'_>) {
    let is_implied = node.kind() == "constant_declaration";
    let kind = if is_implied || has_modifier(node, "final") { NodeKind::Constant } else { NodeKind::Variable };
    for declarator in node.fields("declarator") {
        let Some(name) = declarator.field("name") else { continue };
        let id = (is_implied || has_modifier(node, "static")).then(|| b.variable(kind, name, declarator, None));
        if let Some(id) = id {
            b.comment_above(id, node);
            b.sign(id, &format!("{} {}", node.field("type").map_or("", Node::text), name.text()));
        }
        let declared = b.owned_by(id, |b| {
            annotations(node).for_each(|annotation| _ = value(b, annotation));
            declared_variable(b, node.field("type"), declarator)
        });
        let held = b.held(name.text(), declared);
        b.declare(fields, name.text(), held);
    }
}

/// The value of a variable: its declared type's, or with `var` its initial one.
fn declared_variable(b: &mut Builder, declared: Option<Node<'_>>, declarator: Node<'_>) -> ExprId {
    let mut declared = typed(b, declared, EdgeKind::Uses);
    if declarator.field("dimensions").is_some() {
        declared = b.add(Expr::Sequence(declared));
    }
    let initial = declarator.field("value").map_or(UNKNOWN, |initial| expressions::argument(b, initial, declared));
    if declared == UNKNOWN { initial } else { declared }
}

/// A parameter's name, and a value of its type.
fn parameter<'a>(b: &mut Builder, node: Node<'a>) -> (&'a str, ExprId) {
    annotations(node).for_each(|annotation| _ = value(b, annotation));
    let declared = node.children().find(|child| child.kind() != "modifiers");
    let declarator = node.child("variable_declarator").unwrap_or(node);
    let mut declared = declared_variable(b, declared, declarator);
    if node.kind() == "spread_parameter" {
        declared = b.add(Expr::Sequence(declared));
    }
    (declarator.field("name").map_or("", Node::text), declared)
}

fn method(b: &mut Builder, home: ScopeId, node: Node<'_>, name: Node<'_>) {
    let (id, itself) = define(b, NodeKind::Method, name, node);
    let is_constructor = node.kind().ends_with("constructor_declaration");
    b.declare(home, if is_constructor { "constructor" } else { name.text() }, itself);
    b.def(id).is_test |= annotations(node).any(|annotation| annotation.text().ends_with("Test"));
    b.within(b.body(id), |b| {
        annotations(node).for_each(|annotation| _ = value(b, annotation));
        type_parameters(b, node);
        for listed in node.inside("parameters").filter(|listed| listed.kind() != "receiver_parameter") {
            let (name, declared) = parameter(b, listed);
            b.bind(name, declared, listed.end());
            let def = b.def(id);
            def.parameters.push(declared);
            def.is_variadic = listed.kind() == "spread_parameter";
        }
        typed(b, node.child("throws"), EdgeKind::Uses);
        let returned = typed(b, node.field("type"), EdgeKind::Returns);
        b.returns(returned);
        node.fields("body").for_each(|body| drop(values(b, body)));
    });
}
