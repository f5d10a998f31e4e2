//! Turns a file into [`Facts`], one module a language.

mod builder;
mod c;
mod go;
mod java;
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
    let masked = if language.family() == Language::C { Some(c::mask(source)) } else { None };
    let source = masked.as_ref().map_or(source, |masked| &masked.text);
    let mut tree = Tree::parse(path, language, source)?;
    // A `.h` file may be C++, some of which passes for C.
    if language == Language::C && Language::is_header(path) && (tree.has_errors || c::has_cpp_keyword(source)) {
        tree = Tree::parse(path, Language::Cpp, source)?;
    }
    let has_syntax_errors = tree.has_errors;
    let repaired = (has_syntax_errors && language == Language::Python).then(|| python::repair(source));
    let tree = repaired.as_deref().map_or(Ok(tree), |source| Tree::parse(path, language, source))?;
    let mut builder = Builder::new(path, language, tree.root());
    match language {
        Language::Python => python::read(&mut builder, tree.root()),
        Language::Rust => rust::read(&mut builder, tree.root()),
        Language::JavaScript | Language::TypeScript => javascript::read(&mut builder, tree.root()),
        Language::Go => go::read(&mut builder, tree.root()),
        Language::C | Language::Cpp => {
            c::read(&mut builder, tree.root(), masked.as_ref().map_or(&[], |masked| &masked.blanked))
        }
        Language::Java => java::read(&mut builder, tree.root()),
    }
    if has_syntax_errors {
        builder.note_unread_calls(source, language);
    }
    Ok(Facts { has_syntax_errors, ..builder.finish() })
}
