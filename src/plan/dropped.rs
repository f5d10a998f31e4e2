//! Whether a plan still means the same once a line for another program is left out.

use std::path::Path;

use super::{Effect, Step};
use crate::manifest::formats;
use crate::syntax::{Statement, Word};

/// A shell's own commands that change what the later ones do.
const SETTING: [&str; 19] = [
    "cd", "pushd", "popd", "export", "unset", "source", ".", "eval", "exec", "alias", "umask", "shopt", "declare",
    "local", "read", "exit", "return", "ssh", "su",
];
/// Before `&&`, these are there to decide whether the rest runs.
const TESTING: [&str; 12] =
    ["test", "[", "[[", "!", "false", "grep", "cmp", "diff", "which", "command", "type", "pgrep"];
/// These only show something.
const SHOWING: [&str; 11] = ["echo", "printf", "pwd", "ls", "cat", "head", "tail", "wc", "clear", "set", "true"];

/// A line that was left out.
pub(super) struct Dropped {
    pub(super) reason: String,
    is_setting: bool,
    is_test: bool,
    /// The words that could name files which it makes or changes.
    names: Vec<String>,
    only_shows: bool,
    /// `&&` leads from it to the line at hand.
    pub(super) is_chained: bool,
}

impl Dropped {
    pub(super) fn new(statement: &Statement, reason: String) -> Self {
        let commands = || statement.commands.iter();
        let programs: Vec<_> = commands().map(|it| it.words.first().map(Word::text).unwrap_or_default()).collect();
        let is_among = |program: &String, list: &[&str]| list.contains(&program.trim_start_matches('('));
        let activates = commands().any(|it| it.words.get(1).is_some_and(|word| word.text() == "activate"));
        let shows = programs.iter().all(|program| is_among(program, &SHOWING));
        let operands = commands().filter(|_| !shows).flat_map(|command| command.words.iter().skip(1));
        let words = operands.chain(commands().flat_map(|command| &command.stdout)).map(Word::text);
        let name = |word: String| match formats::scheme(&word) {
            Some(_) => formats::file_name(&word).to_owned(),
            None => word.rsplit('=').next().unwrap_or_default().trim_start_matches("./").to_owned(),
        };
        let names: Vec<_> = words.map(name).filter(|name| !name.is_empty() && !name.starts_with('-')).collect();
        Self {
            reason,
            // A line of `NAME=value` alone has no program.
            is_setting: activates || programs.iter().any(|program| program.is_empty() || is_among(program, &SETTING)),
            is_test: programs.iter().any(|program| is_among(program, &TESTING)),
            only_shows: shows && names.is_empty(),
            names,
            is_chained: true,
        }
    }

    pub(super) fn matters_to(&self, step: &Step) -> bool {
        let is_grave = step.effect() >= Effect::Unknown || step.lacks_input;
        let is_related = |name: &String, path: &str| {
            // `gunzip a.nc.gz` makes `a.nc`.
            let is_packed = name.strip_prefix(path).is_some_and(|ending| ending.starts_with('.'));
            let is_match = glob::Pattern::new(name).is_ok_and(|pattern| pattern.matches(path));
            is_packed || is_match || Path::new(path).starts_with(name) || Path::new(name).starts_with(path)
        };
        let mut paths =
            step.touches.iter().map(|touch| touch.path.trim_start_matches("./")).filter(|it| !it.is_empty());
        self.is_setting
            || self.is_chained && (self.is_test || is_grave && !self.only_shows)
            || paths.any(|path| self.names.iter().any(|name| is_related(name, path)))
    }
}
