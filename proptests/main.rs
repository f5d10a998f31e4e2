//! Seeded property tests.

mod gate;
mod graph;
mod streams;
