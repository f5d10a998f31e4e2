//! Text as people write and read it. Imports nothing else from this crate: the build script compiles it too.

pub(crate) mod display;
pub(crate) mod front_matter;
pub(crate) mod lists;
pub(crate) mod redact;
pub(crate) mod table;
pub(crate) mod terms;
pub(crate) mod yaml;

/// The mark with which some editors start a file.
pub(crate) const BOM: &str = "\u{feff}";

pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches(BOM)
}
