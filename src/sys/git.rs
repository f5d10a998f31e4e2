//! Running git: never through a shell, never with a hook or a question, and only on the folder that is named.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::process::{self, Ending, Limits};

/// Set when we are started by a hook or an alias, they would point git at the caller's repository.
const REDIRECTIONS: [&str; 10] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_LITERAL_PATHSPECS",
];
const CONFIG_LIMITS: Limits = Limits { time: Duration::from_secs(5), bytes: 64 << 10 };

/// Whether `folder` is the top of a checkout. An empty `.git`, as sandboxes leave them, makes none.
pub(crate) fn is_top(folder: &Path) -> bool {
    folder.join(".git/HEAD").exists() || folder.join(".git").is_file()
}

/// The top of the checkout that holds `folder`.
pub(crate) fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| is_top(folder))
}

pub(crate) fn forget_repository(command: &mut Command) {
    for variable in REDIRECTIONS {
        command.env_remove(variable);
    }
}

pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    forget_repository(&mut command);
    command.arg("-C").arg(folder).args(["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"]);
    command.env("GIT_TERMINAL_PROMPT", "0").env("GIT_OPTIONAL_LOCKS", "0");
    command
}

/// Like [`command`], for reading objects: a partial clone does not fetch those that it lacks.
pub(crate) fn offline(folder: &Path) -> Command {
    let mut command = command(folder);
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    command
}

/// The exit code, if it is at most `highest_code`, and the whole output; otherwise the cause.
pub(crate) fn run(
    git: &mut Command,
    input: &[u8],
    limits: Limits,
    highest_code: i32,
    cancel: &AtomicBool,
) -> Result<(i32, Vec<u8>), String> {
    let ended = process::capture(git, input, limits, cancel).map_err(|error| format!("cannot run git: {error}"))?;
    Err(match ended.ending {
        _ if ended.stdout.len() == limits.bytes => format!("more than the limit of {} MiB", limits.bytes >> 20),
        Ending::Exited(code) if code <= highest_code => return Ok((code, ended.stdout)),
        Ending::Exited(_) => String::from_utf8_lossy(&ended.stderr).trim().to_owned(),
        Ending::TimedOut => format!("no end within {} s", limits.time.as_secs()),
        Ending::Cancelled => "interrupted".to_owned(),
    })
}

/// What `git config` prints for these words; empty if it fails.
pub(crate) fn config(folder: &Path, words: &[&str]) -> String {
    let printed = run(command(folder).arg("config").args(words), b"", CONFIG_LIMITS, 0, &AtomicBool::new(false));
    String::from_utf8_lossy(&printed.unwrap_or_default().1).into_owned()
}
