//! Programs that can reach more than the files which their words name, unless they are used plainly.

use std::process::Command;

use super::options::Arguments;
use super::{FILE_LIMIT, Standpoint, may_recurse, output};
use crate::agent::Host;
use crate::agent::shell::is_in;

/// The files that an awk line reads. Its manifest proves that the script neither writes, runs nor opens anything.
pub(super) fn awk_files(arguments: &[String]) -> Option<Vec<&str>> {
    let names = Arguments::read("awk", arguments)?.names();
    let (script, files) = names.split_first()?;
    // The environment holds keys, `ARGV` names further files, and to gawk a file below `/inet` is a connection.
    let reaches_further = ["ENVIRON", "PROCINFO", "ARGV"].iter().any(|name| script.contains(name))
        || files.iter().any(|file| file.starts_with("/inet"));
    (!reaches_further).then(|| files.to_vec())
}

/// The files that a jq line reads, unless its filter reads the environment or a module.
pub(super) fn jq_files(arguments: &[String]) -> Option<Vec<&str>> {
    let names = Arguments::read("jq", arguments)?.names();
    let Some((filter, files)) = names.split_first() else { return Some(Vec::new()) };
    let is_name = |it: char| it.is_ascii_alphabetic() || it == '_';
    let is_called = |name: &str| {
        let mut places = filter.match_indices(name).map(|(at, _)| (&filter[..at], &filter[at + name.len()..]));
        places.any(|(before, after)| !before.ends_with(|it| is_name(it) || it == '.') && !after.starts_with(is_name))
    };
    let reaches_further = ["env", "ENV", "import", "include", "modulemeta"].into_iter().any(is_called);
    (!reaches_further).then(|| files.to_vec())
}

impl Standpoint<'_> {
    /// Which files ripgrep searches depends on ignore files, on globs and on its own settings. So it is asked.
    pub(super) fn rg_searches_only_ordinary_files(self, arguments: &[String]) -> bool {
        let Some(read) = Arguments::read("rg", arguments) else { return false };
        let mut paths: Vec<_> = read.names().into_iter().skip(usize::from(!read.has("-e --regexp --files"))).collect();
        if paths.is_empty() {
            paths.push(".");
        }
        paths.retain(|path| self.folder.join(path).exists());
        let Some(choosers) = read.spelled("rg-choosers") else { return false };
        let mut listing = Command::new("rg");
        listing.current_dir(self.folder).args(["--files", "--null", "--color=never"]);
        listing.args(choosers).arg("--").args(&paths);
        paths.is_empty()
            || output(&mut listing, "", 1).is_some_and(|names| self.are_ordinary(names.split_terminator('\0')))
    }

    /// Whether `xargs` only hands ordinary files to a program that reads them. `feeder` has been found to only read, and
    /// is run to learn their names.
    pub(super) fn xargs_only_reads(self, feeder: &[String], arguments: &[String], host: &mut dyn Host) -> bool {
        let Some(read) = Arguments::read("xargs", arguments) else { return false };
        let mut inner: Vec<_> = read.names().into_iter().map(str::to_owned).collect();
        let Some((program, options)) = inner.split_first() else { return false };
        let searches_folders = program == "grep" && options.iter().any(|word| may_recurse(word));
        if !is_in("xargs-readers", program) || searches_folders || !lists_alike_each_time(feeder) {
            return false;
        }
        let Some(listed) = output(Command::new(&feeder[0]).args(&feeder[1..]).current_dir(self.folder), "", 2) else {
            return false;
        };
        let names: Vec<_> = match read.has("-0 --null") {
            true => listed.split_terminator('\0').collect(),
            // To xargs these are quotes, or the end of a name.
            false if listed.contains(|it: char| "'\"\\".contains(it) || it.is_control() && it != '\n') => return false,
            false => listed.split([' ', '\n']).filter(|name| !name.is_empty()).collect(),
        };
        inner.extend(names.first().map(|name| (*name).to_owned()));
        !names.iter().any(|name| name.starts_with(['-', '~']))
            && self.are_ordinary(names.into_iter())
            && self.words_only_read(&inner, host)
    }

    fn are_ordinary<'n>(self, names: impl Iterator<Item = &'n str>) -> bool {
        names.enumerate().all(|(count, name)| count < FILE_LIMIT && !name.starts_with('~') && self.is_ordinary(name))
    }
}

/// A test of a file's age, for one, could let other files through a moment later.
fn lists_alike_each_time(words: &[String]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let mut options = arguments.iter().filter(|word| word.starts_with('-'));
    match program.as_str() {
        "find" => options.all(|option| is_in("find-by-name", option)),
        "ls" => options.next().is_none(),
        "git" => arguments.first().is_some_and(|it| it == "ls-files" || it == "grep"),
        other => other == "grep" || other == "rg",
    }
}
