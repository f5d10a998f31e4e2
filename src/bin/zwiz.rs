//! The `zwiz` program.

fn main() {}
