//! Seeded property tests.

mod graph;
