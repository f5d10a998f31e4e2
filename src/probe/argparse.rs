//! A manifest from a Python program's own argparse parser.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::Environment;
use crate::manifest::{Error, Manifest};
use crate::sys::process::{self, Ending, Limits};
use crate::text::display;

const LIMITS: Limits = Limits { time: Duration::from_secs(120), bytes: 64 << 20 };

/// Starts the script at `program` with `--help` and stops it where it would parse that, so no command of it runs.
///
/// `unlisted` are first words that its help leaves out.
pub(crate) fn ask(
    program: &Path,
    name: &str,
    unlisted: &[&str],
    environment: &Environment,
    cancel: &AtomicBool,
) -> Result<Manifest, Error> {
    let program = &std::path::absolute(program).map_err(|error| Error::at(program, error))?;
    let interpreter = interpreter(program).ok_or_else(|| Error::at(program, "not a Python script"))?;
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let mut command = Command::new(&interpreter[0]);
    command
        .args(&interpreter[1..])
        .args(["-c", include_str!("argparse_manifest.py")])
        .arg(program)
        .arg(name)
        .args(unlisted);
    environment.confine(&mut command, folder.path());
    let done = process::capture(&mut command, &[], LIMITS, cancel)
        .map_err(|error| Error::new(format_args!("cannot start {}: {error}", interpreter[0])))?;
    match done.ending {
        Ending::Exited(0) => Manifest::from_json(&String::from_utf8_lossy(&done.stdout)),
        Ending::Exited(_) => {
            let stderr = String::from_utf8_lossy(&done.stderr);
            Err(Error::at(program, display::tail(stderr.trim_end().lines().next_back().unwrap_or("it failed"), 500)))
        }
        Ending::TimedOut => Err(Error::at(program, format_args!("no parser after {} seconds", LIMITS.time.as_secs()))),
        Ending::Cancelled => Err(Error::new("interrupted")),
    }
}

/// The command that starts the Python which `program` was installed for, if it is a Python script.
pub(crate) fn interpreter(program: &Path) -> Option<Vec<String>> {
    let start = BufReader::new(std::fs::File::open(program).ok()?.take(4096));
    let lines: Vec<_> = start.lines().take(2).map_while(Result::ok).collect();
    // For a path that a `#!` line cannot hold, pip writes a shell line that starts Python.
    let through_shell = lines.get(1).and_then(|line| line.strip_prefix("'''exec' ")?.strip_suffix(r#" "$0" "$@""#));
    let words = through_shell.or_else(|| lines.first()?.strip_prefix("#!")).and_then(shlex::split);
    let is_python = |word: &String| {
        word.rsplit('/').next().is_some_and(|name| name.starts_with("python") || name.starts_with("pypy"))
    };
    let by_extension =
        || program.extension().is_some_and(|extension| extension == "py").then(|| vec!["python3".to_owned()]);
    words.filter(|words| words.iter().any(is_python)).or_else(by_extension)
}
