//! The declarations of C and C++, whose grammars share their node names.
//!
//! Only definitions are nodes. A prototype is a use of its definition, and stands in for it where the project has none.

mod expressions;
mod mask;
mod types;

use self::expressions::{field, value, values};
pub(super) use self::mask::{has_cpp_keyword, mask};
use self::types::{Declarator, path, typed};
use super::builder::{Builder, Position, is_capitals};
use super::syntax::Node;
use crate::graph::facts::{DefId, Expr, ExprId, FILE, OPAQUE, ScopeId, ScopeKind, TOP, UNKNOWN};
use crate::graph::{EdgeKind, NodeKind, words};

/// What a declaration stands in.
#[derive(Clone, Copy, Default)]
struct Setting<'a> {
    namespace: &'a str,
    /// In a namespace without a name, which other files cannot see into.
    is_private: bool,
    /// The class whose members are being read.
    class: Option<DefId>,
    template: Option<Node<'a>>,
}

/// `blanked` has the names that were masked, each with its line.
pub(super) fn read(b: &mut Builder, root: Node<'_>, blanked: &[(String, u32)]) {
    b.share(TOP, "");
    items(b, root, Setting::default());
    for (name, line) in blanked {
        let name = b.name(name, 0);
        b.refer(EdgeKind::Uses, name, *line);
    }
}

fn items(b: &mut Builder, list: Node<'_>, setting: Setting<'_>) {
    for node in list.children() {
        if !item(b, node, setting) {
            value(b, node);
        }
    }
}

/// The scope in which a declaration's names are bound.
fn home(b: &Builder, setting: Setting<'_>) -> ScopeId {
    setting.class.map_or(b.at.scope, |class| b.facts.def(class).body)
}

/// Reads `node` if it is a declaration, and says whether it was.
fn item(b: &mut Builder, node: Node<'_>, setting: Setting<'_>) -> bool {
    match node.kind() {
        "preproc_include" => {
            let module = node.field("path").map_or(UNKNOWN, |path| b.module(path.text().trim().trim_matches('"')));
            b.import(module, node.line());
        }
        "preproc_def" | "preproc_function_def" => define_macro(b, node),
        "function_definition" if node.field("body").is_some() || node.child("try_statement").is_some() => {
            function(b, node, setting);
        }
        "declaration" | "field_declaration" | "function_definition" => declaration(b, node, setting),
        "type_definition" | "alias_declaration" => type_alias(b, node, setting),
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            specified(b, Some(node), None, setting);
        }
        "namespace_definition" => namespace(b, node, setting),
        "namespace_alias_definition" | "using_declaration" => using(b, node, setting),
        "template_declaration" => {
            let setting = Setting { template: node.field("parameters"), ..setting };
            node.children().skip(1).for_each(|inner| _ = item(b, inner, setting));
        }
        "friend_declaration" => {
            node.children().filter(|inner| inner.field("body").is_some()).for_each(|inner| _ = item(b, inner, setting));
        }
        "linkage_specification" | "declaration_list" | "ERROR" => items(b, node, setting),
        _ => return false,
    }
    true
}

fn define_macro(b: &mut Builder, node: Node<'_>) {
    let Some(name) = node.field("name") else { return };
    let (body, parameters) = (node.field("value"), node.field("parameters"));
    let last_word = name.text().trim_end_matches('_').rsplit('_').next().unwrap_or("");
    if body.is_none() && words::is("include-guard", last_word) {
        return;
    }
    b.within(Position { scope: TOP, owner: FILE, ..b.at }, |b| {
        let (id, itself) = match parameters {
            Some(_) => b.define(NodeKind::Function, name, node),
            None => (b.variable(NodeKind::Constant, name, node, body), b.held(name.text(), UNKNOWN)),
        };
        b.sign(id, node.source(node.start(), parameters.unwrap_or(name).end()));
        b.comment_above(id, node);
        (b.def(id).is_private, b.def(id).is_variadic) = (true, true);
        b.declare(TOP, name.text(), itself);
        let Some(body) = body else { return };
        let own: Vec<_> = node.inside("parameters").map(Node::text).collect();
        b.owned_by(Some(id), |b| {
            for found in mask::names(body.text()).iter().filter(|found| !own.contains(&found.name)) {
                let line = body.line() + found.line;
                let named = if found.is_member { b.member(UNKNOWN, found.name) } else { b.name(found.name, 0) };
                if found.is_called {
                    let callee = b.add(Expr::Overload(named, None));
                    b.refer(EdgeKind::Calls, callee, line);
                } else if !found.is_member {
                    b.refer(EdgeKind::Uses, named, line);
                }
            }
        });
    });
}

fn namespace(b: &mut Builder, node: Node<'_>, setting: Setting<'_>) {
    let Some(body) = node.field("body") else { return };
    let Some(name) = node.field("name").filter(|_| !node.text().starts_with("inline")) else {
        return items(b, body, Setting { is_private: setting.is_private || node.field("name").is_none(), ..setting });
    };
    let (outer, mut namespace) = (b.at, setting.namespace.to_owned());
    for part in name.text().split("::") {
        namespace = format!("{namespace}::{}", part.trim());
        b.at.scope = b.new_scope(ScopeKind::Block);
        b.share(b.at.scope, &namespace);
    }
    let known = b.facts.defs.len();
    items(b, body, Setting { namespace: &namespace, ..setting });
    for def in b.facts.defs[known..].iter_mut().filter(|def| !def.signature.starts_with('#')) {
        def.qualified = format!("{}.{}", name.text().replace("::", "."), def.qualified);
    }
    b.at = outer;
}

fn using(b: &mut Builder, node: Node<'_>, setting: Setting<'_>) {
    let Some(last) = node.children().last() else { return };
    let target = path(b, last);
    if node.kind() == "using_declaration" && node.source(node.start(), last.start()).contains("namespace") {
        return b.facts.scopes[b.at.scope as usize].globs.push(target);
    }
    let name = node.field("name").map(Node::text).or(b.facts.last_name(target)).unwrap_or("").to_owned();
    b.refer(EdgeKind::Uses, target, node.line());
    let alias = b.wrap(Expr::Alias, target);
    b.declare(home(b, setting), &name, alias);
}

/// A template's parameters hide other types of their names.
fn type_parameters(b: &mut Builder, setting: Setting<'_>) {
    for parameter in setting.template.into_iter().flat_map(Node::children) {
        let name = parameter.field("declarator").or(parameter.child("type_identifier"));
        name.inspect(|name| b.declare(b.at.scope, name.text(), UNKNOWN));
    }
}

/// A value of a declaration's type, which may be defined in place. `alias` names a type that has no name of its own.
fn specified(b: &mut Builder, node: Option<Node<'_>>, alias: Option<Node<'_>>, setting: Setting<'_>) -> ExprId {
    let Some((node, body)) = node.and_then(|node| Some((node, node.field("body")?))) else {
        return typed(b, node, EdgeKind::Uses);
    };
    let Some(whole_name) = node.field("name").or(alias) else {
        if node.kind() == "enum_specifier" {
            enumerators(b, body, &[home(b, setting)], OPAQUE);
            return OPAQUE;
        }
        let scope = b.new_scope(ScopeKind::Block);
        for member in body.children() {
            b.within(Position { scope, ..b.at }, |b| members_without_class(b, member));
        }
        return b.add(Expr::Namespace(scope));
    };
    let Qualified { outer, name, scope } = qualify(b, whole_name, setting);
    let (id, itself) =
        b.within(Position { scope: scope.unwrap_or(b.at.scope), ..b.at }, |b| b.define(NodeKind::Class, name, node));
    b.comment_above(id, node);
    name_after(b, id, whole_name, name);
    // A specialization does not replace its template.
    if whole_name.kind() != "template_type" {
        b.declare(scope.unwrap_or(home(b, setting)), name.text(), itself);
    }
    let instance = b.add(Expr::Instance(itself));
    if node.kind() == "enum_specifier" {
        let is_scoped = node.text().split_whitespace().nth(1).is_some_and(|word| ["class", "struct"].contains(&word));
        let scopes = [b.facts.def(id).body, home(b, setting)];
        b.within(b.body(id), |b| enumerators(b, body, &scopes[..if is_scoped { 1 } else { 2 }], instance));
        return instance;
    }
    b.owned_by(Some(id), |b| {
        b.inside_class(outer, |b| {
            type_parameters(b, setting);
            let bases = node.child("base_class_clause").into_iter().flat_map(Node::children);
            for base in bases.filter(|base| base.kind() != "access_specifier") {
                let parent = path(b, base);
                b.refer(EdgeKind::Extends, parent, base.line());
                b.def(id).bases.push(parent);
            }
            b.inside_class(itself, |b| items(b, body, Setting { class: Some(id), template: None, ..setting }));
        });
    });
    instance
}

/// The fields of a struct without a name.
fn members_without_class(b: &mut Builder, member: Node<'_>) {
    let base = specified(b, member.field("type"), None, Setting::default());
    for declarator in member.fields("declarator") {
        let Declarator { name, value, .. } = Declarator::read(b, declarator, base);
        name.inspect(|name| b.declare(b.at.scope, name.text(), value));
    }
}

fn enumerators(b: &mut Builder, body: Node<'_>, scopes: &[ScopeId], instance: ExprId) {
    for (member, name) in body.children().filter_map(|member| Some((member, member.field("name")?))) {
        let id = b.variable(NodeKind::Constant, name, member, member.field("value"));
        b.def(id).is_private = true;
        b.owned_by(Some(id), |b| field(b, member, "value"));
        let held = b.add(Expr::Variable(id, instance));
        scopes.iter().for_each(|&scope| b.declare(scope, name.text(), held));
    }
}

/// The parts of a defined name such as `Outer::name`.
struct Qualified<'a> {
    /// The class or namespace before the last `::`.
    outer: ExprId,
    name: Node<'a>,
    /// The scope that adds members to `outer`, if there is one.
    scope: Option<ScopeId>,
}

fn qualify<'a>(b: &mut Builder, whole: Node<'a>, setting: Setting<'_>) -> Qualified<'a> {
    let name = types::last_name(whole);
    let outer =
        if whole.kind() == "qualified_identifier" && setting.class.is_none() { path(b, whole) } else { UNKNOWN };
    match *b.facts.expr(outer) {
        Expr::Member(outer, _) => Qualified { outer, name, scope: Some(b.extension(outer, UNKNOWN)) },
        _ => Qualified { outer: UNKNOWN, name, scope: None },
    }
}

/// Gives `A<T>::f` the qualified name `A.f`.
fn name_after(b: &mut Builder, id: DefId, whole: Node<'_>, name: Node<'_>) {
    let scopes = std::iter::successors(Some(whole), |part| part.field("name")).filter_map(|part| part.field("scope"));
    let mut parts: Vec<_> = scopes.map(|scope| types::last_name(scope).text()).collect();
    if !parts.is_empty() {
        parts.push(name.text());
        b.def(id).qualified = parts.join(".");
    }
}

fn type_alias(b: &mut Builder, node: Node<'_>, setting: Setting<'_>) {
    let shape = node.field("type");
    let plain_name = node.fields("declarator").find(|declarator| declarator.kind() == "type_identifier");
    let base = specified(b, shape, plain_name, setting);
    let tag = shape
        .filter(|shape| shape.kind().ends_with("_specifier"))
        .and_then(|shape| shape.field("name").or(shape.field("body").and(plain_name)));
    for declarator in node.fields("declarator").chain(node.field("name")) {
        let Declarator { name, value, .. } = Declarator::read(b, declarator, base);
        // `typedef struct Node Node` adds no name.
        let Some(name) = name.filter(|name| tag.is_none_or(|tag| tag.text() != name.text())) else { continue };
        let meaning = match *b.facts.expr(value) {
            Expr::Instance(class) => b.add(Expr::Alias(class)),
            _ => b.wrap(Expr::TypeOf, value),
        };
        b.declare(home(b, setting), name.text(), meaning);
    }
}

fn has_specifier(node: Node<'_>, wanted: &[&str]) -> bool {
    let is_specifier = |child: &Node<'_>| ["storage_class_specifier", "type_qualifier"].contains(&child.kind());
    node.children().filter(is_specifier).any(|specifier| wanted.contains(&specifier.text()))
}

fn declaration(b: &mut Builder, node: Node<'_>, setting: Setting<'_>) {
    let base = specified(b, node.field("type"), None, setting);
    if let (Expr::Namespace(_), None) = (b.facts.expr(base), node.field("declarator")) {
        // The members of a union without a name are its holder's.
        node.field("type").and_then(|shape| shape.field("body")).inspect(|&body| items(b, body, setting));
    }
    let is_local = setting.class.is_none() && (b.at.owner != FILE || b.at.in_closure);
    for whole in node.fields("declarator") {
        let declarator = Declarator::read(b, whole, base);
        let Some(name) = declarator.name else { continue };
        let initial = whole.field("value").or(node.field("default_value")).or(node.field("value"));
        match declarator.parameters {
            _ if is_local => expressions::local(b, node, declarator, initial, base),
            Some(_)
                if initial.is_some_and(|zero| zero.text() == "0") || node.child("pure_virtual_clause").is_some() =>
            {
                function(b, node, setting);
            }
            Some(parameters) => prototype(b, name, parameters, declarator.value, setting),
            None => variable(b, node, name, declarator.value, initial, setting),
        }
    }
}

fn prototype(b: &mut Builder, name: Node<'_>, list: Node<'_>, result: ExprId, setting: Setting<'_>) {
    let parameters = b.scoped(ScopeKind::Block, |b| {
        type_parameters(b, setting);
        types::parameters(b, list)
    });
    let is_constructor = setting.class.is_some_and(|class| b.facts.def(class).name == name.text());
    let own_name = if is_constructor { "constructor" } else { types::last_name(name).text() };
    let stand_in = b.add(Expr::Returning(result));
    b.declare(home(b, setting), own_name, stand_in);
    let named = b.name(own_name, 0);
    let definition = b.add(Expr::Overload(named, Some(parameters)));
    b.refer(EdgeKind::Uses, definition, name.line());
}

fn variable(
    b: &mut Builder,
    node: Node<'_>,
    whole: Node<'_>,
    declared: ExprId,
    initial: Option<Node<'_>>,
    setting: Setting<'_>,
) {
    let is_static = has_specifier(node, &["static"]);
    // `extern int count;` and `int Counter::count = 0;` each repeat a declaration that has the node.
    let is_repeat = whole.kind() == "qualified_identifier" || (initial.is_none() && has_specifier(node, &["extern"]));
    let id = (!is_repeat && (is_static || setting.class.is_none())).then(|| {
        let is_constant = has_specifier(node, &["const", "constexpr"]);
        let id = b.variable(if is_constant { NodeKind::Constant } else { NodeKind::Variable }, whole, node, None);
        let head = node.source(node.start(), node.field("declarator").map_or(whole.start(), Node::start));
        let first = node.field("declarator").is_some_and(|first| first.end() >= whole.end());
        let own =
            if first { node.source(node.start(), whole.end()).to_owned() } else { format!("{head}{}", whole.text()) };
        b.sign(id, &own);
        b.comment_above(id, node);
        b.def(id).is_private = is_static || setting.is_private;
        id
    });
    let initial = initial.map_or(UNKNOWN, |initial| b.owned_by(id, |b| value(b, initial)));
    let bound = if declared == UNKNOWN { initial } else { declared };
    if is_repeat {
        let definition = path(b, whole);
        b.refer(EdgeKind::Uses, definition, whole.line());
    }
    let held = id.map_or(bound, |id| b.add(Expr::Variable(id, bound)));
    b.declare(home(b, setting), whole.text(), held);
}

fn function(b: &mut Builder, node: Node<'_>, setting: Setting<'_>) {
    let Some(declarator) = node.field("declarator") else { return };
    let Declarator { name: Some(whole), parameters: Some(list), .. } = Declarator::read(b, declarator, UNKNOWN) else {
        return drop(values(b, node));
    };
    // In a function, `name(…) { … }` is a macro that makes a loop or a label.
    if b.at.owner != FILE && setting.class.is_none() {
        field(b, node, "body");
        return;
    }
    let Qualified { mut outer, name, scope } = qualify(b, whole, setting);
    let is_member = scope.is_some() || setting.class.is_some();
    let kind = if is_member { NodeKind::Method } else { NodeKind::Function };
    let (id, itself) =
        b.within(Position { scope: scope.unwrap_or(b.at.scope), ..b.at }, |b| b.define(kind, name, node));
    b.comment_above(id, node);
    name_after(b, id, whole, name);
    b.sign(id, node.source(node.start(), declarator.end()));
    b.def(id).is_private = setting.is_private || has_specifier(node, &["static"]);
    let is_untyped = node.field("type").is_none();
    let is_made_by_macro = is_untyped && !is_member && is_capitals(name.text());
    if is_made_by_macro {
        // `TEST(Suite, Name) { … }` is named by its arguments, and may be a method of the first.
        let title = list.children().map(Node::text).collect::<Vec<_>>().join(".");
        outer = list.first().map_or(UNKNOWN, |suite| b.name(suite.text(), 0));
        let def = b.def(id);
        def.is_test |= name.text().contains("TEST");
        (def.name, def.qualified) = (title.rsplit('.').next().unwrap_or("").to_owned(), title);
    } else {
        let is_constructor =
            is_member && is_untyped && !name.text().starts_with('~') && !name.text().starts_with("operator");
        b.declare(scope.unwrap_or(home(b, setting)), if is_constructor { "constructor" } else { name.text() }, itself);
    }
    let inside = b.body(id);
    b.within(inside, |b| {
        b.inside_class(outer, |b| {
            type_parameters(b, setting);
            if !is_made_by_macro {
                b.def(id).parameters = types::parameters(b, list);
            }
            b.def(id).is_variadic = list.text().contains("...");
            let trailing = declarator.child("trailing_return_type").and_then(Node::first);
            let returned = typed(b, trailing.or(node.field("type")), EdgeKind::Returns);
            let returned = Declarator::read(b, declarator, returned).value;
            b.returns(returned);
            let is_code = |part: &Node<'_>| part.start() >= declarator.end();
            node.children().filter(is_code).for_each(|part| _ = value(b, part));
        });
    });
}
