//! HTTP routes of Flask, FastAPI, Django, Express and axum. A route `uses` its handler.

use super::builder::{Builder, Position};
use super::syntax::Node;
use crate::graph::facts::{DefId, Expr, ExprId};
use crate::graph::{EdgeKind, NodeKind, words};

fn add(b: &mut Builder, verb: &str, path: &str, place: Node<'_>) -> DefId {
    b.add_def(NodeKind::Route, &format!("{} {path}", verb.to_uppercase()), place.line(), place.last_line())
}

pub(super) fn handled_by(b: &mut Builder, route: DefId, handler: ExprId, line: u32) {
    b.within(Position { owner: route, ..b.at }, |b| b.refer(EdgeKind::Uses, handler, line));
}

pub(super) fn keyword<'a>(call: Node<'a>, name: &str) -> Option<Node<'a>> {
    let is_named = |argument: &Node<'_>| argument.field("name").is_some_and(|key| key.text() == name);
    call.inside("arguments").find(is_named)?.field("value")
}

/// Remembers the prefix in `router = APIRouter(prefix="/users")`.
pub(super) fn python_router(b: &mut Builder, variable: Node<'_>, call: Node<'_>) {
    if let Some(prefix) = keyword(call, "prefix").or_else(|| keyword(call, "url_prefix")).and_then(Node::string) {
        b.prefixes.insert(variable.text().to_owned(), prefix.trim_end_matches('/').to_owned());
    }
}

/// `@app.get("/path")`, `@app.route("/path", methods=[…])`, and the calls that do the same.
pub(super) fn python_rule(b: &mut Builder, call: Node<'_>, handler: ExprId) -> Option<()> {
    let callee = call.field("function")?;
    let (router, method) = (callee.field("object")?.text(), callee.field("attribute")?.text());
    let path = keyword(call, "path").or_else(|| call.inside("arguments").next())?.string()?;
    let verbs = match method {
        _ if !path.is_empty() && !path.starts_with('/') => return None,
        "route" | "api_route" | "add_url_rule" | "add_api_route" => keyword(call, "methods")
            .map_or_else(|| vec!["get"], |methods| methods.children().filter_map(Node::string).collect()),
        _ if words::is("verb", method) || method == "websocket" => vec![method],
        _ => return None,
    };
    let path = format!("{}{path}", b.prefixes.get(router).map_or("", String::as_str));
    for verb in if verbs.is_empty() { vec!["any"] } else { verbs } {
        let route = add(b, verb, &path, call);
        handled_by(b, route, handler, call.line());
    }
    Some(())
}

/// Django's `path("users/", view)`.
pub(super) fn django(b: &mut Builder, call: Node<'_>, view: ExprId) -> Option<()> {
    let path = call.inside("arguments").next()?.string()?;
    call.source(0, call.start()).contains("urlpatterns").then_some(())?;
    let mut handlers = vec![view];
    if let Expr::Call(callee) = *b.facts.expr(view) {
        handlers = match *b.facts.expr(callee) {
            Expr::Member(class, name) if b.facts.name(name) == "as_view" => {
                let methods = words::all("verb").chain(words::all("view-method"));
                methods.map(|method| b.member(class, method)).chain([class]).collect()
            }
            _ => vec![callee],
        };
    }
    let route = add(b, "any", &format!("/{}", path.trim_start_matches(['^', '/']).trim_end_matches('$')), call);
    handlers.into_iter().for_each(|handler| handled_by(b, route, handler, call.line()));
    Some(())
}

/// Remembers that `api` is a router after `const api = express.Router()`, or where it is declared to be one.
pub(super) fn script_router(b: &mut Builder, variable: Node<'_>, source: Option<Node<'_>>, declared: Option<Node<'_>>) {
    let maker = source.and_then(|call| call.field("function").or(call.field("constructor")));
    let is_router = |node: Node<'_>| {
        let mut names = node.text().rsplit(|c: char| !c.is_alphanumeric()).filter(|name| !name.is_empty());
        names.next().is_some_and(|name| words::is("router", name))
    };
    if maker.into_iter().chain(declared).any(is_router) {
        b.prefixes.insert(variable.text().to_owned(), String::new());
    }
}

/// `app.get("/path", handler)` and `app.route("/path").get(handler)`.
pub(super) fn express(b: &mut Builder, call: Node<'_>) -> Option<DefId> {
    let callee = call.field("function")?;
    let verb = callee.field("property").filter(|verb| words::is("verb", verb.text()) || verb.text() == "all")?;
    let mut router = callee.field("object")?;
    let mut path = call.inside("arguments").next()?.string();
    while let Some(inner) = router.field("function") {
        if inner.field("property")?.text() == "route" {
            path = router.inside("arguments").next()?.string();
        }
        router = inner.field("object")?;
    }
    // HTTP clients have the same methods.
    let name = router.text().to_ascii_lowercase();
    let is_router = b.prefixes.contains_key(router.text())
        || ["app", "router", "routes", "server"].iter().any(|ending| name.ends_with(ending));
    let handler = call.inside("arguments").last()?.kind();
    let is_handler = handler.contains("function") || (is_router && !["string", "object"].contains(&handler));
    let path = path.filter(|path| path.starts_with(['/', '*']) && is_handler)?;
    let route = add(b, verb.text(), path, verb);
    b.def(route).last_line = call.last_line();
    Some(route)
}

/// `.route("/path", get(list).post(create))`: each route with its handler.
pub(super) fn axum<'a>(b: &mut Builder, call: Node<'a>) -> Vec<(DefId, Node<'a>)> {
    let mut arguments = call.inside("arguments");
    let (Some(path), mut link) = (arguments.next().and_then(Node::string), arguments.next()) else { return Vec::new() };
    let mut routes = Vec::new();
    while let Some((call, callee)) = link.and_then(|call| Some((call, call.field("function")?))) {
        let verb = callee.field("field").or_else(|| callee.field("name")).unwrap_or(callee);
        if let Some(handler) = call.inside("arguments").next()
            && (words::is("verb", verb.text()) || verb.text() == "any")
        {
            routes.push((add(b, verb.text(), path, verb), handler));
        }
        link = callee.field("value");
    }
    routes
}
