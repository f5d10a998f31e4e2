//! Python's annotations, each read as a value of the annotated type.

use crate::graph::EdgeKind;
use crate::graph::facts::{END, Expr, ExprId, UNKNOWN};
use crate::graph::lang::builder::Builder;
use crate::graph::lang::syntax::Node;

/// How deep the brackets of a quoted annotation are followed.
const MAX_BRACKETS: usize = 16;

pub(super) fn annotation(b: &mut Builder, node: Node<'_>, mention: EdgeKind) -> ExprId {
    match node.kind() {
        "identifier" | "attribute" | "member_type" => named(b, node.text(), Some((mention, node.line()))),
        "string" => written(b, node.string().unwrap_or(""), Some((mention, node.line())), 0),
        "subscript" | "generic_type" => {
            let Some(head) = node.first() else { return UNKNOWN };
            let name = head.field("attribute").unwrap_or(head).text();
            if name == "Literal" {
                return UNKNOWN;
            }
            let plain = annotation(b, head, mention);
            let arguments: Vec<_> = match node.child("type_parameter") {
                Some(list) => list.children().map(|argument| annotation(b, argument, mention)).collect(),
                None => node.fields("subscript").map(|argument| annotation(b, argument, mention)).collect(),
            };
            b.generic(name, plain, arguments)
        }
        "type" | "binary_operator" | "union_type" | "tuple" | "list" | "parenthesized_expression" => {
            let options = node.children().map(|option| annotation(b, option, mention)).collect();
            b.either(options)
        }
        "call" => {
            super::value(b, node);
            UNKNOWN
        }
        _ => UNKNOWN,
    }
}

/// The type after a Sphinx field such as `:rtype:`.
pub(super) fn documented(b: &mut Builder, doc: &str, field: &str) -> ExprId {
    let Some(line) = doc.split_once(field).and_then(|(_, rest)| rest.lines().next()) else { return UNKNOWN };
    written(b, &line.replace(":class:", "").replace(['`', '~'], "").replace(" or ", "|"), None, 0)
}

fn written(b: &mut Builder, text: &str, mention: Option<(EdgeKind, u32)>, depth: usize) -> ExprId {
    if depth > MAX_BRACKETS {
        return UNKNOWN;
    }
    let options = split_outside_brackets(text, '|').map(|option| {
        let Some((head, rest)) = option.split_once('[') else { return named(b, option, mention) };
        let plain = named(b, head, mention);
        let arguments = split_outside_brackets(rest.strip_suffix(']').unwrap_or(rest), ',');
        let arguments = arguments.map(|argument| written(b, argument, mention, depth + 1)).collect();
        b.generic(head.rsplit('.').next().unwrap_or(head), plain, arguments)
    });
    let options = options.collect();
    b.either(options)
}

fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = text.split(move |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == separator && depth == 0
    });
    parts.map(|part| part.trim().trim_matches(['"', '\'']))
}

fn named(b: &mut Builder, path: &str, mention: Option<(EdgeKind, u32)>) -> ExprId {
    let class = match path.rsplit('.').next().unwrap_or(path) {
        "" | "None" | "Any" | "object" => return UNKNOWN,
        "Self" => b.at.class,
        _ => {
            let mut parts = path.split('.');
            // An annotation may name what is defined below it.
            let first = b.name(parts.next().unwrap_or(path), END);
            let class = parts.fold(first, |of, name| b.member(of, name));
            mention.map_or(class, |(kind, line)| b.refer(kind, class, line))
        }
    };
    b.wrap(Expr::Instance, class)
}
