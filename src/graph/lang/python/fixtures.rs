//! pytest's fixtures, which a test asks for by name.

use crate::graph::EdgeKind;
use crate::graph::facts::{END, FILE};
use crate::graph::lang::builder::Builder;
use crate::graph::lang::syntax::Node;

/// Records that a test or a fixture uses the fixtures that its parameters and its `usefixtures` mark name.
pub(super) fn request(b: &mut Builder, definition: Node<'_>, decorators: &[Node<'_>]) {
    let is_called =
        |decorator: &Node<'_>, name| decorator.field("function").unwrap_or(*decorator).text().ends_with(name);
    let own_name = definition.field("name").map_or("", Node::text);
    let asks = own_name.starts_with("test") || decorators.iter().any(|decorator| is_called(decorator, "fixture"));
    let parameters = definition.inside("parameters").filter(|parameter| asks && parameter.field("value").is_none());
    let parameters = parameters.map(|parameter| (parameter.first().unwrap_or(parameter).text(), parameter.line()));
    let marks = decorators.iter().filter(|decorator| is_called(decorator, "usefixtures"));
    let marked = marks.flat_map(|mark| mark.inside("arguments")).filter_map(|name| Some((name.string()?, name.line())));
    let folders = b.facts.def(FILE).qualified.split('/').count();
    for (name, line) in parameters.chain(marked).filter(|(name, _)| !["self", "cls"].contains(name)) {
        // A fixture that asks for its own name means the one that it overrides.
        let overrides = name == own_name;
        if !overrides {
            let near = b.name(name, END - 1);
            b.refer(EdgeKind::Uses, near, line);
        }
        for level in 1 + usize::from(overrides && b.facts.def(FILE).name == "conftest.py")..=folders {
            let conftest = b.module(&format!("{}conftest", ".".repeat(level)));
            let shared = b.member(conftest, name);
            b.refer(EdgeKind::Uses, shared, line);
        }
    }
}
