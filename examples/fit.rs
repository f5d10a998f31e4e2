//! Fits and scores the planner's weights; docs/planner.md has the steps.

use std::process::ExitCode;

fn main() -> ExitCode {
    zyra_wizard::planner::fit::main(std::env::args_os())
}
