//! Rust's expressions and patterns.

use super::{items, path, typed};
use crate::graph::facts::{Expr, ExprId, OPAQUE, ScopeKind, UNKNOWN};
use crate::graph::lang::builder::{Builder, Position, is_capitals};
use crate::graph::lang::routes;
use crate::graph::lang::syntax::Node;
use crate::graph::{EdgeKind, NodeKind, words};

pub(super) fn value(b: &mut Builder, node: Node<'_>) -> ExprId {
    let expr = reach(b, node);
    match node.kind() {
        "identifier" | "scoped_identifier" => b.refer(EdgeKind::Uses, expr, node.line()),
        _ => expr,
    }
}

fn values(b: &mut Builder, node: Node<'_>) -> Vec<ExprId> {
    node.children().map(|child| value(b, child)).collect()
}

fn field(b: &mut Builder, node: Node<'_>, role: &str) -> ExprId {
    node.field(role).map_or(UNKNOWN, |child| value(b, child))
}

fn field_of(b: &mut Builder, of: ExprId, name: &str) -> ExprId {
    let (index, name) = (name.parse(), b.intern(name));
    let field = b.wrap(|of| Expr::Field(of, name), of);
    let part = index.map_or(UNKNOWN, |index| b.wrap(|of| Expr::Part(of, index), of));
    b.either(vec![field, part])
}

fn reach(b: &mut Builder, node: Node<'_>) -> ExprId {
    match node.kind() {
        "identifier" if node.text() == "Self" => b.at.class,
        "identifier" | "self" => b.name(node.text(), node.start()),
        "scoped_identifier" => {
            let whole = path(b, node, None);
            if let Expr::Member(head, _) = *b.facts.expr(whole)
                && !node.text().starts_with("Self::")
            {
                b.refer(EdgeKind::Uses, head, node.line());
            }
            whole
        }
        "field_expression" => {
            let of = field(b, node, "value");
            node.field("field").map_or(UNKNOWN, |name| field_of(b, of, name.text()))
        }
        "call_expression" => call(b, node),
        "struct_expression" => {
            let class = node.field("name").map_or(UNKNOWN, |name| path(b, name, None));
            field(b, node, "body");
            b.refer(EdgeKind::Calls, class, node.line());
            b.wrap(Expr::Call, class)
        }
        "macro_invocation" => {
            let last = node.child("token_tree").map_or(UNKNOWN, |tree| tokens(b, tree));
            match node.first().map_or("", |name| name.field("name").unwrap_or(name).text()) {
                "thread_local" | "lazy_static" => {
                    node.child("token_tree").inspect(|&tree| statics(b, tree));
                    UNKNOWN
                }
                "format" => OPAQUE,
                "vec" => b.add(Expr::Sequence(last)),
                _ => UNKNOWN,
            }
        }
        "let_declaration" | "let_condition" => {
            let assigned = field(b, node, "value");
            let declared = typed(b, node.field("type"), EdgeKind::Uses);
            field(b, node, "alternative");
            let is_partial = node.field("type").is_some_and(|written| written.text().ends_with("<_>"));
            let bound = if declared == UNKNOWN || is_partial { b.either(vec![assigned, declared]) } else { declared };
            node.fields("pattern").for_each(|names| pattern(b, names, bound, node.end()));
            UNKNOWN
        }
        "block" => b.scoped(ScopeKind::Block, |b| items(b, node, "", "")),
        "if_expression" | "while_expression" => {
            let taken = b.scoped(ScopeKind::Block, |b| {
                field(b, node, "condition");
                node.field("consequence").or(node.field("body")).map_or(UNKNOWN, |body| value(b, body))
            });
            let otherwise = field(b, node, "alternative");
            b.either(vec![taken, otherwise])
        }
        "for_expression" => b.scoped(ScopeKind::Block, |b| {
            let source = field(b, node, "value");
            let element = b.wrap(Expr::Element, source);
            if let Some(body) = node.field("body") {
                node.fields("pattern").for_each(|names| pattern(b, names, element, body.start()));
                value(b, body);
            }
            UNKNOWN
        }),
        "match_expression" => {
            let subject = field(b, node, "value");
            let arms = node.inside("body").map(|arm| {
                b.scoped(ScopeKind::Block, |b| {
                    for part in arm.inside("pattern") {
                        if part.role() == "condition" {
                            _ = value(b, part)
                        } else {
                            pattern(b, part, subject, part.end())
                        }
                    }
                    field(b, arm, "value")
                })
            });
            let arms = arms.collect();
            b.either(arms)
        }
        "closure_expression" => closure(b, node, UNKNOWN),
        "try_expression" | "index_expression" => {
            let wrapped = values(b, node).first().copied().unwrap_or(UNKNOWN);
            let is_slice = node.child("range_expression").is_some();
            if is_slice { wrapped } else { b.wrap(Expr::Index, wrapped) }
        }
        "reference_expression"
        | "unary_expression"
        | "parenthesized_expression"
        | "await_expression"
        | "else_clause"
        | "unsafe_block"
        | "expression_statement" => values(b, node).pop().unwrap_or(UNKNOWN),
        "tuple_expression" => {
            let parts = values(b, node);
            b.add(Expr::Tuple(parts))
        }
        "array_expression" => {
            let element = values(b, node).first().copied().unwrap_or(UNKNOWN);
            b.add(Expr::Sequence(element))
        }
        "string_literal" | "integer_literal" | "raw_string_literal" => OPAQUE,
        "type_identifier" | "scoped_type_identifier" | "generic_type" => typed(b, Some(node), EdgeKind::Uses),
        "ERROR" => items(b, node, "", ""),
        _ => {
            values(b, node);
            UNKNOWN
        }
    }
}

fn closure(b: &mut Builder, node: Node<'_>, expected: ExprId) -> ExprId {
    b.scoped(ScopeKind::Block, |b| {
        for (position, parameter) in node.field("parameters").into_iter().flat_map(positions) {
            let (names, bound) = match parameter.field("pattern").filter(|_| parameter.kind() == "parameter") {
                Some(names) => (names, typed(b, parameter.field("type"), EdgeKind::Uses)),
                None => (parameter, position.map_or(UNKNOWN, |position| b.parameter(expected, position as usize))),
            };
            pattern(b, names, bound, parameter.end());
        }
        let returned = field(b, node, "body");
        b.add(Expr::Returning(returned))
    })
}

fn call(b: &mut Builder, node: Node<'_>) -> ExprId {
    let Some(mut function) = node.field("function") else { return UNKNOWN };
    if function.kind() == "generic_function" {
        field(b, function, "type_arguments");
        function = function.first().unwrap_or(function);
    }
    let name = function.field("field").or(function.field("name")).unwrap_or(function);
    let callee = if function.kind() == "field_expression" {
        let receiver = field(b, function, "value");
        b.member(receiver, name.text())
    } else {
        reach(b, function)
    };
    let routes = if name.text() == "route" { routes::axum(b, node) } else { Vec::new() };
    for &(owner, handler) in &routes {
        b.within(Position { owner, ..b.at }, |b| value(b, handler));
    }
    let mut arguments = Vec::new();
    for (position, argument) in node.inside("arguments").enumerate().filter(|_| routes.is_empty()) {
        arguments.push(if argument.kind() == "closure_expression" {
            let expected = b.expected_callback(callee, position);
            closure(b, argument, expected)
        } else {
            value(b, argument)
        });
    }
    let result = b.call(callee, name.line(), arguments.first().copied());
    match (function.text(), &arguments[..]) {
        ("Some" | "Ok" | "Mutex::new" | "RwLock::new", &[inner]) => b.add(Expr::Sequence(inner)),
        ("Box::new" | "Arc::new" | "Rc::new" | "Arc::clone" | "Rc::clone", &[inner]) => inner,
        (_, &[other]) if name.text() == "zip" => {
            let own = if let Expr::Member(own, _) = *b.facts.expr(callee) { own } else { UNKNOWN };
            let parts = [own, other].map(|source| b.wrap(Expr::Element, source));
            let pair = b.add(Expr::Tuple(parts.into()));
            b.add(Expr::Sequence(pair))
        }
        (_, &[callback]) if name.text() == "map" => {
            let mapped = b.wrap(Expr::Call, callback);
            let mapped = b.wrap(Expr::Sequence, mapped);
            b.either(vec![result, mapped])
        }
        (_, &[callback]) if words::is("gives-mapped", name.text()) => {
            let mapped = b.wrap(Expr::Call, callback);
            b.either(vec![result, mapped])
        }
        (_, &[_]) if words::is("gives-runs", name.text()) => {
            let own = if let Expr::Member(own, _) = *b.facts.expr(callee) { own } else { UNKNOWN };
            let runs = b.wrap(Expr::Sequence, own);
            b.either(vec![result, runs])
        }
        (_, &[]) if name.text() == "enumerate" => {
            let own = if let Expr::Member(own, _) = *b.facts.expr(callee) { own } else { UNKNOWN };
            let element = b.wrap(Expr::Element, own);
            let pair = b.add(Expr::Tuple(vec![OPAQUE, element]));
            b.add(Expr::Sequence(pair))
        }
        _ => result,
    }
}

/// The parts of a pattern, each with its position unless it follows a `..`. A `_` is no node, so commas are counted.
fn positions<'a>(list: Node<'a>) -> impl Iterator<Item = (Option<u32>, Node<'a>)> {
    let (mut position, mut after) = (Some(0), list.start());
    list.children().filter(|child| child.role() != "type").map(move |part| {
        let commas = list.source(after, part.start()).matches(',').count() as u32;
        position = position.filter(|_| part.text() != "..").map(|position| position + commas);
        after = part.end();
        (position, part)
    })
}

pub(super) fn pattern(b: &mut Builder, node: Node<'_>, matched: ExprId, from: u32) {
    let head = node.field("type");
    let parts = positions(node);
    match node.kind() {
        "identifier" if node.text().starts_with(char::is_uppercase) => drop(value(b, node)),
        "identifier" => b.bind(node.text(), matched, from),
        "scoped_identifier" => drop(value(b, node)),
        "tuple_pattern" => parts.for_each(|(index, inner)| {
            let part = index.map_or(UNKNOWN, |index| b.wrap(|whole| Expr::Part(whole, index), matched));
            pattern(b, inner, part, from);
        }),
        "tuple_struct_pattern" | "struct_pattern" | "slice_pattern" => {
            let is_wrapper = head.is_none_or(|head| ["Some", "Ok"].contains(&head.text()));
            // A bare name is a struct or an imported variant.
            let variant = head.map_or("", |head| head.field("name").unwrap_or(head).text());
            let class = head.map_or(UNKNOWN, |head| path(b, head.field("path").unwrap_or(head), None));
            b.refer(EdgeKind::Uses, class, node.line());
            let instance = b.wrap(Expr::Instance, class);
            for (index, inner) in parts {
                let name = inner.field("name").filter(|_| inner.kind() == "field_pattern");
                let key = name.map(|name| name.text().to_owned()).or(index.map(|index| index.to_string()));
                let key = key.unwrap_or_default();
                let part = if is_wrapper {
                    b.wrap(Expr::Index, matched)
                } else {
                    let readings = [key.clone(), format!("{variant}.{key}")].map(|key| field_of(b, instance, &key));
                    b.either(readings.into())
                };
                match (name, inner.field("pattern")) {
                    (Some(_), Some(renamed)) => pattern(b, renamed, part, from),
                    (Some(name), None) => b.bind(name.text(), part, from),
                    (None, _) => pattern(b, inner, part, from),
                }
            }
        }
        _ => node.children().for_each(|inner| pattern(b, inner, matched, from)),
    }
}

/// Finds the paths and calls in a macro's arguments, which the parser leaves as tokens. Returns the last of them.
pub(super) fn tokens(b: &mut Builder, tree: Node<'_>) -> ExprId {
    let (mut chain, mut previous_end) = (UNKNOWN, tree.start());
    let mut rest = tree.children().peekable();
    while let Some(token) = rest.next() {
        let gap = tree.source(previous_end, token.start()).trim();
        previous_end = token.end();
        if ["token_tree", "token_repetition"].contains(&token.kind()) {
            tokens(b, token);
            chain = if gap.is_empty() && token.text().starts_with('(') { chain } else { UNKNOWN };
            continue;
        }
        if token.kind() == "string_literal" {
            captured_constants(b, token);
        }
        if !["identifier", "self", "super", "crate"].contains(&token.kind()) || is_static_name(tree, token) {
            chain = UNKNOWN;
            continue;
        }
        let after = tree.source(token.end(), tree.end());
        let is_called = after.starts_with('(') && rest.peek().is_some();
        if gap == "?." {
            chain = b.wrap(Expr::Index, chain);
        }
        chain = match gap {
            "." | "?." if !is_called => field_of(b, chain, token.text()),
            "." | "?." | "::" => b.member(chain, token.text()),
            _ if gap.ends_with(['.', '$']) || gap.ends_with("::") || gap.ends_with("fn") || after.starts_with('!') => {
                UNKNOWN
            }
            _ if after.starts_with("::") => path(b, token, None),
            _ => b.name(token.text(), token.start()),
        };
        chain =
            if is_called { b.call(chain, token.line(), None) } else { b.refer(EdgeKind::Uses, chain, token.line()) };
    }
    chain
}

/// Whether a token is the `NAME` of `static NAME: Type` or `static ref NAME: Type`.
fn is_static_name(tree: Node<'_>, token: Node<'_>) -> bool {
    let before = tree.source(tree.start(), token.start()).trim_end();
    let keyword = before.trim_end_matches("ref").trim_end().strip_suffix("static");
    keyword.is_some_and(|rest| !rest.ends_with('\'')) && tree.source(token.end(), tree.end()).starts_with(": ")
}

/// Makes nodes of the variables that a macro such as `thread_local!` declares.
fn statics(b: &mut Builder, tree: Node<'_>) {
    for name in tree.children().filter(|&token| is_static_name(tree, token)) {
        b.variable(NodeKind::Variable, name, name, None);
        let held = b.held(name.text(), UNKNOWN);
        b.declare(b.at.scope, name.text(), held);
    }
}

/// The constants that a format string names, as in `"{LIMIT}"`.
fn captured_constants(b: &mut Builder, literal: Node<'_>) {
    for (line, text) in (literal.line()..).zip(literal.text().lines()) {
        for field in text.replace("{{", "").split('{').skip(1) {
            if let Some((name, _)) = field.split_once(['}', ':']).filter(|(name, _)| is_capitals(name)) {
                let constant = b.name(name, literal.start());
                b.refer(EdgeKind::Uses, constant, line);
            }
        }
    }
}
