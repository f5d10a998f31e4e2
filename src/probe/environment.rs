//! The variables that a probed program gets.
//!
//! Invariant: of the user's own, only those in `environment.txt` pass. Each says where a program or its toolchain is
//! installed; none holds a secret or names something to run or to work on.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

const FIXED: [(&str, &str); 10] = [
    ("LC_ALL", "C"),
    ("LANGUAGE", "C"),
    ("TERM", "dumb"),
    ("NO_COLOR", "1"),
    ("COLUMNS", "200"),
    ("PAGER", "cat"),
    ("MANPAGER", "cat"),
    ("BROWSER", "true"),
    ("EDITOR", "true"),
    ("VISUAL", "true"),
];

#[derive(Clone, Debug)]
pub(crate) struct Environment(Vec<(OsString, OsString)>);

impl Environment {
    /// Keeps those of the user's `variables` that a program needs to start.
    pub(crate) fn of(variables: impl Iterator<Item = (OsString, OsString)>) -> Self {
        let needed = || crate::text::lists::words(include_str!("environment.txt"));
        Self(variables.filter(|(name, _)| needed().any(|needed| name.eq_ignore_ascii_case(needed))).collect())
    }

    pub(super) fn get(&self, name: &str) -> Option<&OsString> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The same but for the folders of which a sandbox has its own.
    pub(super) fn in_sandbox(&self) -> Vec<(String, String)> {
        let own = self.0.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()));
        let own = own.filter(|(name, _)| !["HOME", "TMPDIR", "TMP", "TEMP", "XDG_CACHE_HOME"].contains(name));
        own.chain(FIXED).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    /// Makes `command` run in `folder` with these variables and no others.
    pub(super) fn confine(&self, command: &mut Command, folder: &Path) {
        command.current_dir(folder).env_clear().envs(self.0.iter().cloned()).envs(FIXED).env("PWD", folder);
    }
}
