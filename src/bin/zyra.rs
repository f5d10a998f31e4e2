//! The `zyra` program.

fn main() {}
