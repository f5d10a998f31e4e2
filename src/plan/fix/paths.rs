//! Mending a path, and adding the option that a path calls for.

use std::path::Path;

use super::slip::{self, Slip};
use super::{Change, Mender, is_listed, knowledge};
use crate::manifest::{Argument, Effect, Fate, Role, formats};
use crate::plan::grammar::Reading;
use crate::syntax::words::Piece;

const ENTRY_LIMIT: usize = 50_000;

impl Mender<'_> {
    pub(super) fn paths(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        if is_listed("probes", reading) {
            return None;
        }
        let values = reading.bindings.iter().flat_map(|it| it.values.iter().map(move |value| (it.argument, value)));
        let mut values = values.filter(|(argument, (at, value))| {
            let is_plain = !self.is_open(&words[*at]) && formats::scheme(value).is_none() && !value.contains(':');
            is_plain && (argument.path_arg || reading.command().effects.is_empty() && !argument.is_option())
        });
        values.find_map(|(argument, (at, path))| {
            let place = self.workspace.resolve(path);
            if argument.role != Some(Role::Output) && place.is_dir() {
                return missing_option("for_folder", reading, words, format!("`{path}` is a folder"));
            }
            let lacks_parent = place.parent().is_some_and(|parent| !parent.exists());
            let near = || self.near_path(&words[*at], path, !must_exist(argument, reading, path));
            if knowledge("for_parents").any(|row| row.split('=').next() == Some(reading.manifest.program())) {
                let reason = format!("the folder above `{path}` is not there yet");
                return missing_option("for_parents", reading, words, reason).filter(|_| lacks_parent);
            }
            near()
        })
    }

    /// `path` with its first absent part replaced by a near name. With `may_be_new`, its last part stays.
    pub(super) fn near_path(&self, word: &Piece, path: &str, may_be_new: bool) -> Option<Change> {
        let ends = path.match_indices('/').map(|(at, _)| at).chain((!may_be_new).then_some(path.len()));
        let end = ends.into_iter().find(|&end| end > 0 && &path[..end] != "~" && !self.workspace.has(&path[..end]))?;
        let (folder, name) = path[..end].split_at(path[..end].rfind('/').map_or(0, |at| at + 1));
        let entries = self.workspace.resolve(folder).read_dir().ok()?.take(ENTRY_LIMIT).flatten();
        let names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let mut near = slip::near(name, &names);
        // `run2.csv` is another file than `run1.csv`, and `b.txt` than `a.txt`.
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
        let is_short = Path::new(name).file_stem().is_none_or(|stem| stem.len() < 3);
        near.retain(|(slip, other)| digits(other) == digits(name) && (!is_short || *slip <= Slip::Dropped));
        let lacks_ending = |other: &&String| Path::new(other).file_stem().is_some_and(|stem| stem == name);
        near.extend(names.iter().filter(lacks_ending).map(|other| (Slip::Two, other.clone())));
        let whole = |(slip, other): (Slip, String)| (slip, format!("{folder}{other}{}", &path[end..]));
        let mut near: Vec<_> = near.into_iter().map(whole).collect();
        near.retain(|(_, other)| {
            end == path.len() || self.workspace.resolve(&other[..other.len() - path[end..].len()]).is_dir()
        });
        Change::to_nearest(word, path, &near, "path")
    }
}

/// Whether the command can do nothing with a path that is not there.
fn must_exist(argument: &Argument, reading: &Reading<'_>, path: &str) -> bool {
    let command = reading.command();
    let is_script = command.runs_program && Path::new(path).extension().is_some();
    let is_first = command.positionals.first().is_some_and(|first| std::ptr::eq(first, argument));
    match (argument.role, argument.fate) {
        (Some(Role::Output), _) | (_, Some(Fate::Created)) => false,
        _ if reading.uses_any(&argument.output_with) => false,
        (Some(Role::Input), _) | (_, Some(_)) => true,
        (None, None) => command.effects == [Effect::Reads] || is_script && is_first,
    }
}

/// Adds the option that `list` gives the program, unless the command has it or its like.
fn missing_option(list: &'static str, reading: &Reading<'_>, words: &[Piece], why: String) -> Option<Change> {
    let program = reading.manifest.program();
    let spelling = knowledge(list).find_map(|row| row.strip_prefix(program)?.strip_prefix('='))?;
    let is_like = |name: &str| {
        name.eq_ignore_ascii_case(spelling)
            || ["--archive", "--dir", "--directories", "--link", "--symbolic-link"].contains(&name)
    };
    let has_it = reading.bindings.iter().any(|binding| binding.argument.spellings().any(is_like));
    let is_in_doubt = !reading.faults.is_empty() || !reading.unverified.is_empty();
    (!has_it && !is_in_doubt)
        .then(|| Change::after(&words[0], spelling, format!("{why}, so `{program}` needs {spelling}")))
}
