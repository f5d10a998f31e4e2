//! The `zyra` program.

fn main() -> std::process::ExitCode {
    zyra_wizard::cli::main()
}
