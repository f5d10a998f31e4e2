//! Importers for text that was written for people: help output, man pages and completion scripts.
//!
//! Each reads one text into a [`Page`], and [`assemble`] makes entries from a command's pages.
//!
//! Invariants: no code here knows any one program, and no text can make it fail. What it cannot read is left out.

mod assemble;
pub(crate) mod completions;
pub(crate) mod help;
mod infer;
pub(crate) mod man;
mod mentions;
mod option;
mod page;
#[cfg(test)]
mod tests;
mod usage;
mod values;
pub(crate) mod words;

pub(crate) use assemble::{Sources, assemble, grammar};
pub(crate) use mentions::Promise;
pub(crate) use page::{Listed, Page, Style};
