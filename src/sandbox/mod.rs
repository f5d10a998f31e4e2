//! Running commands where they can reach little but the workspace: under bubblewrap, in Podman, or in a rehearsal.
//!
//! Invariants: what cannot be enforced is refused, and nothing falls back to the host. Every file that a command
//! names, a redirection's too, is opened inside the sandbox.

pub(crate) mod bubblewrap;
mod guard;
pub(crate) mod inside;
pub(crate) mod podman;
pub(crate) mod rehearsal;
mod scratch;
mod settings;
mod tools;
mod view;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use self::guard::remove_leftovers;
pub(crate) use self::settings::{Engine, Settings};
use crate::pipeline::{Exit, Process};

/// The name under which a plan calls this program.
const OWN_NAME: &str = "zyra";

/// What of the user's files a sandbox holds.
#[derive(Clone, Debug)]
pub(crate) struct Mounts {
    pub(crate) workspace: PathBuf,
    pub(crate) is_writable: bool,
    /// Files and folders that can be read and not changed, inside the workspace or outside it.
    pub(crate) read_only: Vec<PathBuf>,
    /// Like those, and also at `/assets`.
    pub(crate) assets: Option<PathBuf>,
    /// Folders besides the workspace that supply the run's `.env` and settings.
    pub(crate) projects: Vec<PathBuf>,
    /// Whether to make read-only what could start a program or loosen a rule later, outside the sandbox.
    pub(crate) is_for_agent: bool,
}

/// What a sandbox must know of the machine and the user.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    pub(crate) home: PathBuf,
    pub(crate) state: PathBuf,
    pub(crate) own_program: PathBuf,
    pub(crate) toolkit: Option<PathBuf>,
    /// The whole environment. Little of it gets in.
    pub(crate) variables: Vec<(String, String)>,
    /// Variables that every command gets.
    pub(crate) additions: Vec<(String, String)>,
}

/// Why a sandbox cannot be had.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Error {
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Mounts {
    /// A writable workspace and nothing else.
    pub(crate) fn new(workspace: impl Into<PathBuf>) -> Self {
        let workspace = workspace.into();
        Self {
            workspace,
            is_writable: true,
            read_only: Vec::new(),
            assets: None,
            projects: Vec::new(),
            is_for_agent: false,
        }
    }
}

impl Host {
    fn variable(&self, name: &str) -> Option<&str> {
        self.variables.iter().rev().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The additions, and the variables whose names are `wanted`.
    fn passed(&self, wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        self.additions.iter().chain(self.variables.iter().filter(|(name, _)| wanted(name))).cloned().collect()
    }
}

impl Error {
    fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), hint: None }
    }

    fn file(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("cannot {verb} {}: {cause}", path.display()))
    }

    fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// The one that a runner has wrapped in `error`, if that is about the sandbox and not the command.
    pub(crate) fn within(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// The shortest of the pipeline's time limits and the sandbox's own.
fn time_limit(pipeline: &[Process], own: Option<Duration>) -> Option<Duration> {
    pipeline.iter().filter_map(Process::timeout).chain(own).min()
}

/// Says so if the sandbox's limit ended the pipeline, since the caller knows only its own.
fn explain_timeout(mut exit: Exit, pipeline: &[Process], own: Option<Duration>) -> Exit {
    if let Some(limit) = own.filter(|_| exit.timed_out && time_limit(pipeline, own) == own) {
        exit.stderr += &format!("\nthe sandbox allows a command {} s", limit.as_secs());
    }
    exit
}

/// How to install `package` on this platform.
fn install_command(package: &str) -> String {
    match std::env::consts::OS {
        "macos" => format!("brew install {package}"),
        "windows" => "winget install RedHat.Podman".to_owned(),
        _ => linux_install_command(package, &std::fs::read_to_string("/etc/os-release").unwrap_or_default()),
    }
}

fn linux_install_command(package: &str, os_release: &str) -> String {
    let values = os_release.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    let manager = values.flat_map(|value| value.split(['"', '\'', ' '])).find_map(|family| match family {
        "debian" | "ubuntu" => Some("sudo apt install"),
        "fedora" | "rhel" | "centos" => Some("sudo dnf install"),
        "arch" => Some("sudo pacman -S"),
        "suse" | "opensuse" => Some("sudo zypper install"),
        "alpine" => Some("sudo apk add"),
        _ => None,
    });
    format!("{} {package}", manager.unwrap_or("conda install -c conda-forge"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_install_command_follows_the_distribution_or_its_family() {
        let command = |os_release| linux_install_command("podman", os_release);
        assert_eq!(command("NAME=Debian\nID=debian\n"), "sudo apt install podman");
        assert_eq!(command("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n"), "sudo dnf install podman");
        assert_eq!(command("VERSION_ID=arch\n"), "conda install -c conda-forge podman");
    }
}
