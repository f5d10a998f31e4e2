//! Seeded property tests.

mod graph;
mod streams;
