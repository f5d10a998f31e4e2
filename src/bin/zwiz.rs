//! The `zwiz` program: `zyra` under a name that an activated Python environment cannot shadow.

fn main() -> std::process::ExitCode {
    zyra_wizard::cli::main()
}
