//! Seeded property tests.

mod gate;
mod graph;
mod streams;
#[cfg(target_os = "linux")]
mod undo;
