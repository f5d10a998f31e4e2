//! The names, types and declarators of C and C++. A pointer is read as what it points to.

use super::expressions::{field, value};
use crate::graph::EdgeKind;
use crate::graph::facts::{Expr, ExprId, UNKNOWN};
use crate::graph::lang::builder::Builder;
use crate::graph::lang::syntax::Node;

/// The `name` of `a::b<T>::name<U>`.
pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    let inner = if node.kind() == "dependent_name" { node.first() } else { node.field("name") };
    inner.map_or(node, last_name)
}

/// What a name, which may be qualified, stands for.
pub(super) fn path(b: &mut Builder, node: Node<'_>) -> ExprId {
    below(b, node, None)
}

fn below(b: &mut Builder, node: Node<'_>, outer: Option<ExprId>) -> ExprId {
    match node.kind() {
        "qualified_identifier" => {
            let scope = match node.field("scope") {
                Some(scope) => below(b, scope, outer),
                None => b.module("::"),
            };
            node.field("name").map_or(UNKNOWN, |name| below(b, name, Some(scope)))
        }
        "nested_namespace_specifier" => {
            node.children().fold(outer, |outer, part| Some(below(b, part, outer))).unwrap_or(UNKNOWN)
        }
        _ => {
            let name = last_name(node).text();
            match outer {
                Some(outer) => b.member(outer, name),
                None => b.name(name, node.start()),
            }
        }
    }
}

/// Values of the types between the `<` and `>` at the end of a name.
pub(super) fn template_arguments(b: &mut Builder, name: Node<'_>) -> Vec<ExprId> {
    let parts = std::iter::successors(Some(name), |part| part.field("name"));
    let arguments = parts.flat_map(|part| part.inside("arguments"));
    arguments.map(|argument| value(b, argument)).collect()
}

/// A value of the type.
pub(super) fn typed(b: &mut Builder, node: Option<Node<'_>>, mention: EdgeKind) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    match node.kind() {
        "type_identifier" | "qualified_identifier" | "template_type" => {
            let name = path(b, node);
            b.refer(mention, name, node.line());
            let (plain, mut arguments) = (b.add(Expr::Instance(name)), template_arguments(b, node));
            // What follows a map's key and value is its ordering or its allocator.
            arguments.truncate(2);
            b.generic(last_name(node).text(), plain, arguments)
        }
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            typed(b, node.field("name"), mention)
        }
        "type_descriptor" => {
            let base = typed(b, node.field("type"), mention);
            node.field("declarator").map_or(base, |declarator| Declarator::read(b, declarator, base).value)
        }
        "dependent_type" => typed(b, node.first(), mention),
        "decltype" => node.first().map_or(UNKNOWN, |subject| value(b, subject)),
        "primitive_type" | "sized_type_specifier" => b.foreign(node.text()),
        _ => UNKNOWN,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Declarator<'a> {
    pub name: Option<Node<'a>>,
    /// The variable's value, or the function's result.
    pub value: ExprId,
    /// Only a function has these, and a pointer to one does not.
    pub parameters: Option<Node<'a>>,
}

impl<'a> Declarator<'a> {
    /// `base` is a value of the type before the declarator.
    pub fn read(b: &mut Builder, whole: Node<'a>, base: ExprId) -> Self {
        let mut read = Self { name: None, value: base, parameters: None };
        let mut next = Some(whole);
        while let Some(node) = next {
            let kind = node.kind().trim_start_matches("abstract_");
            if !kind.ends_with("_declarator") || kind == "structured_binding_declarator" {
                read.name = Some(node);
                read.parameters =
                    read.parameters.or(node.field("declarator").and_then(|cast| cast.field("parameters")));
                break;
            }
            match kind {
                "function_declarator" => read.parameters = node.field("parameters"),
                "array_declarator" => {
                    field(b, node, "size");
                    read.value = b.add(Expr::Sequence(read.value));
                }
                "pointer_declarator" if read.parameters.take().is_some() => {
                    read.value = b.add(Expr::Returning(read.value))
                }
                // Overloads tell text from a character.
                "pointer_declarator" if is_character(b, read.value) => read.value = b.foreign("string"),
                _ => {}
            }
            let is_inner = |child: &Node<'_>| {
                child.kind().ends_with("declarator")
                    || child.kind().ends_with("identifier")
                    || child.kind().ends_with("_name")
            };
            next = node.field("declarator").or_else(|| node.children().find(is_inner));
        }
        read
    }
}

fn is_character(b: &Builder, value: ExprId) -> bool {
    matches!(*b.facts.expr(value), Expr::Instance(class) if b.facts.last_name(class) == Some("char"))
}

/// Binds a function's parameters, and returns values of their types.
pub(super) fn parameters(b: &mut Builder, list: Node<'_>) -> Vec<ExprId> {
    let listed = list.children().filter(|parameter| parameter.field("type").is_some() && parameter.text() != "void");
    let read = |parameter: Node<'_>| {
        field(b, parameter, "default_value");
        let base = typed(b, parameter.field("type"), EdgeKind::Uses);
        let Some(declarator) = parameter.field("declarator") else { return base };
        let Declarator { name, value, .. } = Declarator::read(b, declarator, base);
        name.inspect(|name| b.bind(name.text(), value, parameter.end()));
        value
    };
    listed.map(read).collect()
}
