//! Asking installed programs about themselves.

pub(crate) mod argparse;
