//! The `zwiz` program: `zyra` under a name that an activated Python environment cannot shadow.
//!
//! It starts the `zyra` beside it, so that the whole program is linked only once.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    twin().and_then(|zyra| start(Command::new(zyra).args(std::env::args_os().skip(1)))).unwrap_or_else(|error| {
        let hint = "zwiz and zyra belong in one folder, in which pip installs nothing; install both again";
        // With stderr closed there is nobody to tell.
        let _ = writeln!(io::stderr(), "error: cannot start the zyra beside this program: {error}\n  hint: {hint}");
        ExitCode::from(2)
    })
}

fn twin() -> io::Result<PathBuf> {
    let own = std::env::current_exe()?.canonicalize()?;
    let zyra = own.with_file_name(format!("zyra{}", std::env::consts::EXE_SUFFIX));
    let mut start = [0; 2];
    std::fs::File::open(&zyra)?.read_exact(&mut start)?;
    if zyra.canonicalize()? == own {
        return Err(io::Error::other("it is only this one again"));
    } else if start == *b"#!" {
        return Err(io::Error::other("a script has taken its place"));
    }
    Ok(zyra)
}

#[cfg(unix)]
fn start(zyra: &mut Command) -> io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;
    Err(zyra.arg0("zwiz").exec())
}

#[cfg(not(unix))]
fn start(zyra: &mut Command) -> io::Result<ExitCode> {
    // Ctrl-C reaches both programs, and is for `zyra` to answer.
    signal_hook::flag::register(signal_hook::consts::SIGINT, Default::default())?;
    Ok(ExitCode::from(zyra.status()?.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)))
}
