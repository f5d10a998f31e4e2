//! The types that JSDoc comments give to JavaScript.

use crate::graph::facts::{Expr, ExprId, UNKNOWN};
use crate::graph::lang::builder::Builder;
use crate::graph::lang::syntax::Node;

/// Longer types are not read, which also bounds how deep they nest.
const MAX_TYPE_BYTES: usize = 300;
const MAX_COMMENT_BYTES: u32 = 16_000;

/// The `/** … */` that ends on the line above a node.
#[derive(Clone, Copy)]
pub(super) struct Comment<'a>(&'a str);

impl<'a> Comment<'a> {
    pub fn above(node: Node<'a>) -> Self {
        let before = node.source(0, node.start());
        let before = &before[before.ceil_char_boundary(node.start().saturating_sub(MAX_COMMENT_BYTES) as usize)..];
        let above = before.rsplit_once('\n').map_or("", |(above, _)| above).trim_end();
        let comment = above.strip_suffix("*/").and_then(|above| above.rsplit_once("/*"));
        Self(comment.and_then(|(_, text)| text.strip_prefix('*')).unwrap_or(""))
    }

    /// Each `@tag {type} rest` as its type and the rest.
    fn tags(self, tag: &'static str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.split('@').filter_map(move |entry| {
            let (name, typed) = entry.split_once('{')?;
            let end = outside_brackets(typed, '}').next()?;
            (name.trim().trim_end_matches('s') == tag).then(|| (&typed[..end], &typed[end + 1..]))
        })
    }

    /// A value of the type that `@return`, `@returns` or `@type` gives.
    pub fn value(self, b: &mut Builder, tag: &'static str) -> ExprId {
        self.tags(tag).next().map_or(UNKNOWN, |(text, _)| typed(b, text))
    }

    pub fn parameter(self, b: &mut Builder, name: &str) -> ExprId {
        let names_it = |rest: &str| {
            rest.trim_start().trim_start_matches('[').split([' ', '=', ']', '\r', '\n']).next() == Some(name)
        };
        self.tags("param").find(|(_, rest)| names_it(rest)).map_or(UNKNOWN, |(text, _)| typed(b, text))
    }
}

/// The positions of `wanted` that no bracket encloses.
fn outside_brackets(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut depth = 0_u32;
    text.char_indices().filter_map(move |(at, c)| {
        let is_found = depth == 0 && c == wanted;
        depth = (depth + u32::from("<([{".contains(c))).saturating_sub(u32::from(">)]}".contains(c)));
        is_found.then_some(at)
    })
}

fn each(b: &mut Builder, list: &str, separator: char) -> Vec<ExprId> {
    let mut start = 0;
    let ends = outside_brackets(list, separator).chain([list.len()]);
    ends.map(|end| typed(b, &list[std::mem::replace(&mut start, end + 1)..end])).collect()
}

fn typed(b: &mut Builder, text: &str) -> ExprId {
    let text = text.trim().trim_matches(['?', '!', '=']);
    if text.len() > MAX_TYPE_BYTES {
        return UNKNOWN;
    }
    if outside_brackets(text, '|').next().is_some() {
        let options = each(b, text, '|');
        return b.either(options);
    }
    if let Some(element) = text.strip_suffix("[]").or(text.strip_prefix("...")) {
        let element = typed(b, element);
        return b.add(Expr::Sequence(element));
    }
    if let Some(inner) = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) {
        return typed(b, inner);
    }
    if let Some((head, arguments)) = text.strip_suffix('>').and_then(|text| text.split_once('<')) {
        let head = head.trim_end_matches('.');
        let (plain, arguments) = (typed(b, head), each(b, arguments, ','));
        return b.generic(head, plain, arguments);
    }
    let class = match text.strip_prefix("import(").and_then(|text| text.split_once(").")) {
        Some((module, name)) => {
            let module = b.module(module.trim_matches(['"', '\'']));
            b.member(module, name)
        }
        // `Object` says nothing, and `T` is usually a type parameter.
        None if text.len() > 1 && text != "Object" && text.starts_with(char::is_uppercase) => b.name(text, 0),
        None => return UNKNOWN,
    };
    b.add(Expr::Instance(class))
}
