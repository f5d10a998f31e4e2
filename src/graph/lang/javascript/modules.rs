//! ES modules and CommonJS. What a file exports is kept apart from its top scope; `default` is also `module.exports`.

use super::expressions::value;
use crate::graph::facts::{Expr, ExprId, FILE, TOP, UNKNOWN, WHOLE_MODULE};
use crate::graph::lang::builder::Builder;
use crate::graph::lang::syntax::Node;

pub(super) fn export_as(b: &mut Builder, name: &str, exported: ExprId) {
    let alias = b.wrap(Expr::Alias, exported);
    b.declare(b.facts.def(FILE).fields, name, alias);
}

/// For `module.exports = …` and TypeScript's `export = …`.
pub(super) fn export_whole(b: &mut Builder, exported: ExprId) {
    export_as(b, "default", exported);
    export_as(b, WHOLE_MODULE, UNKNOWN);
}

pub(super) fn source(b: &mut Builder, literal: Option<Node<'_>>) -> Option<ExprId> {
    let module = b.module(literal?.string()?);
    b.import(module, literal?.line());
    Some(module)
}

pub(super) fn import(b: &mut Builder, node: Node<'_>) {
    let required = node.child("import_require_clause");
    let Some(module) = source(b, required.unwrap_or(node).field("source")) else { return };
    required.and_then(Node::first).inspect(|name| b.declare(TOP, name.text(), module));
    let bind = |b: &mut Builder, name: &str, local: Node<'_>| {
        let member = b.member(module, name);
        let imported = b.import(member, local.line());
        b.declare(TOP, local.text(), imported);
    };
    for clause in node.child("import_clause").into_iter().flat_map(Node::children) {
        match clause.kind() {
            "identifier" => bind(b, "default", clause),
            "namespace_import" => clause.children().for_each(|name| b.declare(TOP, name.text(), module)),
            _ => {
                for (item, name) in clause.children().filter_map(|item| Some((item, item.field("name")?))) {
                    bind(b, name.text(), item.field("alias").unwrap_or(name));
                }
            }
        }
    }
}

pub(super) fn export(b: &mut Builder, node: Node<'_>) {
    let module = source(b, node.field("source"));
    if let Some(clause) = node.child("export_clause") {
        for (item, name) in clause.children().filter_map(|item| Some((item, item.field("name")?))) {
            let exported = match module {
                Some(module) => b.member(module, name.text()),
                None => b.name(name.text(), u32::MAX),
            };
            b.import(module.map_or(UNKNOWN, |_| exported), item.line());
            export_as(b, item.field("alias").unwrap_or(name).text(), exported);
        }
    } else if let Some(module) = module {
        match node.child("namespace_export").and_then(Node::first) {
            Some(name) => export_as(b, name.text(), module),
            None => b.import_all(b.facts.def(FILE).fields, module, node.line()),
        }
    } else if let Some(declaration) = node.field("declaration") {
        node.fields("decorator").for_each(|decorator| _ = value(b, decorator));
        let is_default = node.source(node.start(), declaration.start()).contains("default");
        let known = b.facts.bindings.len();
        value(b, declaration);
        let declared = b.facts.bindings[known..].iter().filter(|binding| binding.scope == TOP);
        for binding in declared.copied().collect::<Vec<_>>() {
            let name = if is_default { "default" } else { b.facts.name(binding.name) }.to_owned();
            b.declare(b.facts.def(FILE).fields, &name, binding.value);
        }
    } else if let Some(exported) = node.children().last() {
        let is_whole = node.source(node.start(), exported.start()).trim_end().ends_with('=');
        let exported = value(b, exported);
        if is_whole { export_whole(b, exported) } else { export_as(b, "default", exported) }
    }
}
