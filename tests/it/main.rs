//! Tests of the programs and the public library.
