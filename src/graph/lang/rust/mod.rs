//! Rust's items.

mod expressions;

use self::expressions::{pattern, tokens, value};
use super::builder::{Builder, Position};
use super::syntax::Node;
use crate::graph::facts::{DefId, Expr, ExprId, OPAQUE, ScopeKind, UNKNOWN};
use crate::graph::{EdgeKind, NodeKind, words};

pub(super) fn read(b: &mut Builder, root: Node<'_>) {
    b.opening_comment(root, "//!");
    items(b, root, "", "");
}

/// Reads items and statements, and returns the last one's value. `folder` is the path of the inline modules around
/// them, and `owner` the name of the type in an `impl`.
fn items(b: &mut Builder, list: Node<'_>, folder: &str, owner: &str) -> ExprId {
    let mut attributes = Vec::new();
    let mut last = UNKNOWN;
    for node in list.children() {
        if node.kind() == "attribute_item" {
            attributes.extend(node.first());
            continue;
        }
        let is_test = |attribute: &Node<'_>| {
            attribute.text() == "cfg(test)" || attribute.first().is_some_and(|name| name.text().ends_with("test"))
        };
        let in_test = b.at.in_test || attributes.iter().any(is_test);
        last = b.within(Position { in_test, ..b.at }, |b| item(b, node, &attributes, folder, owner));
        attributes.clear();
    }
    last
}

fn item(b: &mut Builder, node: Node<'_>, attributes: &[Node<'_>], folder: &str, owner: &str) -> ExprId {
    match (node.kind(), node.field("name")) {
        ("function_item" | "function_signature_item", Some(name)) => function(b, node, name, owner),
        ("struct_item" | "enum_item" | "union_item" | "trait_item", Some(name)) => class(b, node, name, attributes),
        ("impl_item", _) => implementation(b, node),
        ("mod_item", Some(name)) => module(b, node, name, attributes, folder),
        ("use_declaration", _) => {
            let known = b.facts.bindings.len();
            node.fields("argument").for_each(|tree| import(b, tree, None));
            if attributes
                .iter()
                .any(|attribute| attribute.text().starts_with("cfg(") && attribute.text() != "cfg(test)")
            {
                b.facts
                    .conditional
                    .extend(b.facts.bindings[known..].iter().map(|binding| (binding.scope, binding.name)));
            }
        }
        ("type_item", Some(name)) => {
            let meaning = typed(b, node.field("type"), EdgeKind::Uses);
            let meaning = b.wrap(Expr::TypeOf, meaning);
            b.declare(b.at.scope, name.text(), meaning);
        }
        ("const_item" | "static_item", Some(name)) => constant(b, node, name, owner),
        ("macro_definition", _) => {
            node.children().flat_map(|rule| rule.field("right")).for_each(|body| _ = tokens(b, body))
        }
        ("inner_attribute_item", _) => {}
        _ => return value(b, node),
    }
    UNKNOWN
}

fn constant(b: &mut Builder, node: Node<'_>, name: Node<'_>, owner: &str) {
    let kind = if node.kind() == "const_item" { NodeKind::Constant } else { NodeKind::Variable };
    let id = (name.text() != "_").then(|| b.variable(kind, name, node, node.field("value")));
    if let Some(id) = id {
        b.comment_above(id, node);
        if !owner.is_empty() {
            b.def(id).qualified = format!("{owner}.{}", name.text());
        }
    }
    let declared = b.owned_by(id, |b| {
        node.fields("value").for_each(|initial| _ = value(b, initial));
        typed(b, node.field("type"), EdgeKind::Uses)
    });
    let held = b.held(name.text(), declared);
    b.declare(b.at.scope, name.text(), held);
}

fn module(b: &mut Builder, node: Node<'_>, name: Node<'_>, attributes: &[Node<'_>], folder: &str) {
    let name = name.text().trim_start_matches("r#");
    let module = if let Some(body) = node.field("body") {
        let scope = b.new_scope(ScopeKind::Module);
        b.within(Position { scope, ..b.at }, |b| items(b, body, &format!("{folder}{name}/"), ""));
        b.add(Expr::Namespace(scope))
    } else {
        let path = attributes.iter().find(|attribute| attribute.text().starts_with("path"));
        let path = path.and_then(|path| path.field("value")?.string());
        let module = b.module(&path.map_or_else(|| format!("{folder}{name}"), str::to_owned));
        b.facts.submodules.push((b.at.scope, module));
        b.refer(EdgeKind::Imports, module, node.line())
    };
    b.declare(b.at.scope, name, module);
}

/// A path, below `prefix` if there is one.
fn path(b: &mut Builder, node: Node<'_>, prefix: Option<ExprId>) -> ExprId {
    match (node.kind(), prefix) {
        ("scoped_identifier" | "scoped_type_identifier", _) => {
            let prefix = node.field("path").map(|head| path(b, head, prefix)).or(prefix);
            node.field("name").map_or(UNKNOWN, |name| path(b, name, prefix))
        }
        ("generic_type" | "generic_type_with_turbofish" | "bracketed_type" | "qualified_type", _) => {
            node.first().map_or(UNKNOWN, |plain| path(b, plain, prefix))
        }
        ("reference_type", _) => node.field("type").map_or(UNKNOWN, |inner| path(b, inner, prefix)),
        ("self", Some(prefix)) => prefix,
        (_, Some(prefix)) => b.member(prefix, node.text()),
        _ if node.text() == "Self" => b.at.class,
        // Position 0 hides variables, which a path never names.
        _ => b.name(node.text(), 0),
    }
}

fn import(b: &mut Builder, node: Node<'_>, prefix: Option<ExprId>) {
    match node.kind() {
        "use_list" => node.children().for_each(|child| import(b, child, prefix)),
        "scoped_use_list" => {
            let prefix = node.field("path").map(|head| path(b, head, prefix)).or(prefix);
            node.inside("list").for_each(|child| import(b, child, prefix));
        }
        "use_wildcard" => {
            let module = node.first().map(|head| path(b, head, prefix)).or(prefix).unwrap_or(UNKNOWN);
            b.import_all(b.at.scope, module, node.line());
        }
        kind => {
            let target = path(b, node.field("path").filter(|_| kind == "use_as_clause").unwrap_or(node), prefix);
            let name = node.field("alias").map(Node::text).or(b.facts.last_name(target)).unwrap_or("_").to_owned();
            let imported = b.import(target, node.line());
            b.declare(b.at.scope, &name, imported);
        }
    }
}

/// A value of the type.
fn typed(b: &mut Builder, node: Option<Node<'_>>, mention: EdgeKind) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    let each = |b: &mut Builder, list: Node<'_>| -> Vec<ExprId> {
        let types = list.children().filter(|child| child.kind() != "lifetime");
        types.map(|child| typed(b, Some(child), mention)).collect()
    };
    let expr = match node.kind() {
        "type_identifier" | "scoped_type_identifier" => {
            let name = path(b, node, None);
            Expr::Instance(if node.text() == "Self" { name } else { b.refer(mention, name, node.line()) })
        }
        "generic_type" => {
            let plain = typed(b, node.field("type"), mention);
            let arguments = node.field("type_arguments").map(|list| each(b, list)).unwrap_or_default();
            let name = node.field("type").map_or("", |head| head.field("name").unwrap_or(head).text());
            return b.generic(name, plain, arguments);
        }
        "reference_type" | "pointer_type" | "type_binding" => return typed(b, node.field("type"), mention),
        "abstract_type" | "dynamic_type" => return typed(b, node.field("trait"), mention),
        "bounded_type" | "trait_bounds" => Expr::Either(each(b, node)),
        // `(impl Read + Send)` is no tuple.
        "tuple_type" if !node.text().contains(',') => return typed(b, node.first(), mention),
        "tuple_type" => Expr::Tuple(each(b, node)),
        "array_type" => {
            node.fields("length").for_each(|length| _ = value(b, length));
            Expr::Sequence(typed(b, node.field("element"), mention))
        }
        "function_type" => {
            let parameters = node.field("parameters").map(|list| each(b, list)).unwrap_or_default();
            let result = typed(b, node.field("return_type"), mention);
            return b.signature(parameters, result);
        }
        "higher_ranked_trait_bound" => return typed(b, node.field("type"), mention),
        "primitive_type" => return OPAQUE,
        _ => return UNKNOWN,
    };
    b.add(expr)
}

/// A type parameter stands for the traits that bound it.
fn type_parameters(b: &mut Builder, node: Node<'_>) {
    let predicates = node.child("where_clause").into_iter().flat_map(Node::children);
    for parameter in node.inside("type_parameters").chain(predicates) {
        let bounds = typed(b, parameter.field("bounds"), EdgeKind::Uses);
        let bounds = b.wrap(Expr::TypeOf, bounds);
        parameter.first().inspect(|name| b.declare(b.at.scope, name.text(), bounds));
    }
}

fn function(b: &mut Builder, node: Node<'_>, name: Node<'_>, owner: &str) {
    let is_member = b.facts.scope(b.at.scope).kind == ScopeKind::Members;
    let (id, itself) = b.define(if is_member { NodeKind::Method } else { NodeKind::Function }, name, node);
    if !owner.is_empty() {
        b.def(id).qualified = format!("{owner}.{}", name.text());
    }
    b.comment_above(id, node);
    b.declare(b.at.scope, name.text(), itself);
    b.within(b.body(id), |b| {
        type_parameters(b, node);
        let receiver = b.wrap(Expr::Instance, b.at.class);
        b.bind("self", receiver, name.end());
        for parameter in node.inside("parameters") {
            let declared = typed(b, parameter.field("type"), EdgeKind::Uses);
            parameter.fields("pattern").for_each(|names| pattern(b, names, declared, parameter.end()));
            if parameter.kind() == "parameter" && parameter.first().is_some_and(|name| name.kind() != "self") {
                b.def(id).parameters.push(declared);
            }
        }
        let returned = typed(b, node.field("return_type"), EdgeKind::Returns);
        b.returns(returned);
        node.fields("body").for_each(|body| _ = value(b, body));
    });
}

fn class(b: &mut Builder, node: Node<'_>, name: Node<'_>, attributes: &[Node<'_>]) {
    let derives = attributes.iter().filter(|attribute| attribute.text().starts_with("derive"));
    let derived: Vec<_> = derives.flat_map(|derive| derive.inside("arguments")).map(Node::text).collect();
    let is_model = derived.iter().any(|name| words::is("orm-derive", name));
    let (id, itself) = b.define(if is_model { NodeKind::Model } else { NodeKind::Class }, name, node);
    b.comment_above(id, node);
    b.declare(b.at.scope, name.text(), itself);
    b.within(Position { class: itself, ..b.body(id) }, |b| {
        let instance = b.add(Expr::Instance(itself));
        if derived.contains(&"Default") {
            let constructor = b.add(Expr::Returning(instance));
            b.declare(b.at.scope, "default", constructor);
        }
        match node.kind() {
            "trait_item" => {
                b.def(id).is_interface = true;
                for bound in node.inside("bounds").filter(|bound| bound.kind() != "lifetime") {
                    let base = path(b, bound, None);
                    b.refer(EdgeKind::Extends, base, bound.line());
                    b.def(id).bases.push(base);
                }
                node.fields("body").for_each(|body| _ = items(b, body, "", ""));
            }
            "enum_item" => {
                let constructor = b.add(Expr::Returning(instance));
                for (variant, name) in node.inside("body").filter_map(|variant| Some((variant, variant.field("name")?)))
                {
                    let made = if variant.field("body").is_some() { constructor } else { instance };
                    // Kept from the enum's own scope, where a variant would hide the type that it holds.
                    fields(b, id, variant, &format!("{}.", name.text()));
                    let variants = b.extension(itself, UNKNOWN);
                    b.declare(variants, name.text(), made);
                }
            }
            _ => fields(b, id, node, ""),
        }
    });
}

fn fields(b: &mut Builder, class: DefId, node: Node<'_>, prefix: &str) {
    let members = node.inside("body").filter(|member| member.role() == "type" || member.kind() == "field_declaration");
    for (index, member) in members.enumerate() {
        let (name, declared) = match member.field("name").filter(|_| member.role() != "type") {
            Some(name) => (format!("{prefix}{}", name.text()), member.field("type")),
            None => (format!("{prefix}{index}"), Some(member)),
        };
        let declared = typed(b, declared, EdgeKind::Uses);
        b.declare(b.facts.def(class).fields, &name, declared);
    }
}

fn implementation(b: &mut Builder, node: Node<'_>) {
    let Some((target, body)) = node.field("type").zip(node.field("body")) else { return };
    let class = path(b, target, None);
    let interface = node.field("trait").map_or(UNKNOWN, |interface| path(b, interface, None));
    let owner = b.facts.last_name(class).unwrap_or("").to_owned();
    b.scoped(ScopeKind::Block, |b| {
        type_parameters(b, node);
        let scope = b.extension(class, interface);
        b.facts.implementations.push((scope, node.line()));
        b.within(Position { scope, class, ..b.at }, |b| items(b, body, "", &owner));
    });
}
