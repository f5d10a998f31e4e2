//! Turns a file into [`Facts`], one module a language.

mod builder;
mod go;
mod javascript;
mod python;
mod routes;
mod rust;
mod syntax;

use self::builder::Builder;
use self::syntax::Tree;
use super::Language;
use super::facts::Facts;

/// Reads what it can of a file with syntax errors. Fails, with the reason, on one past the parser's limits.
pub(super) fn extract(path: &str, language: Language, source: &str) -> Result<Facts, &'static str> {
    let tree = Tree::parse(path, language, source)?;
    let has_syntax_errors = tree.has_errors;
    let repaired = (has_syntax_errors && language == Language::Python).then(|| python::repair(source));
    let tree = repaired.as_deref().map_or(Ok(tree), |source| Tree::parse(path, language, source))?;
    let mut builder = Builder::new(path, language, tree.root());
    match language {
        Language::Python => python::read(&mut builder, tree.root()),
        Language::Rust => rust::read(&mut builder, tree.root()),
        Language::JavaScript | Language::TypeScript => javascript::read(&mut builder, tree.root()),
        Language::Go => go::read(&mut builder, tree.root()),
    }
    Ok(Facts { has_syntax_errors, ..builder.finish() })
}
