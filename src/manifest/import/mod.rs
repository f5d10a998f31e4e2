//! Importers: each turns what a program says about itself into a manifest. None of them runs anything.

mod clap;
#[cfg(feature = "cli")]
pub(crate) mod prose;
