//! Importers: each turns what a program says about itself into a manifest. None of them runs anything.

mod clap;
pub(crate) mod code;
pub(crate) mod prose;
