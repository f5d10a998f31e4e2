//! Git commands that need no question.
//!
//! A patch can hold a file of secrets that the line does not name, and that is no longer in the folder. So git is first
//! asked which files it would show.

use std::collections::HashSet;
use std::path::Path;

use super::options::Arguments;
use super::{Standpoint, git_settings, output};
use crate::agent::shell::is_in;
use crate::sys::git;

pub(super) fn shows_nothing_secret(subcommand: &str, arguments: &[String], here: Standpoint<'_>) -> bool {
    let Some(top) = users_checkout(here) else { return false };
    if !git_settings::start_nothing(top, !["status", "ls-files", "branch", "rev-parse"].contains(&subcommand)) {
        return false;
    }
    let is_option = |word: &&String| word.starts_with('-');
    let is_count = |word: &&String| word[1..].parse::<u32>().is_ok();
    let named = arguments.iter().filter(is_option).filter(|word| !is_count(word));
    let options: Vec<_> = named.map(|word| word.split('=').next().unwrap_or_default()).collect();
    let is_summary = |option: &&str| is_in("git-summaries", option);
    let are_plain = options.iter().all(|option| is_summary(option) || is_in("git-plain-options", option));
    let read = || Arguments::read(&format!("git-{subcommand}"), arguments);
    let words: Vec<_> = arguments.iter().map(String::as_str).collect();
    match subcommand {
        "status" => are_plain,
        "log" => read().is_some_and(|read| !read.has("-p --patch -U --unified") || log_is_ordinary(&read, top, here)),
        "grep" => read().is_some_and(|read| search_is_ordinary(&read, top, here)),
        // The file need not be in the folder any more.
        "blame" => read().is_some_and(|read| read.names().iter().all(|name| is_free(&here.folder.join(name), here))),
        "diff" | "show" if !names_only_commits(&words, here.folder) => false,
        "diff" | "show" if are_plain && options.iter().any(is_summary) => true,
        "diff" | "show" => {
            let is_known = |word: &String| {
                is_in("git-patch-options", word) || word.strip_prefix("-U").is_some_and(|it| it.parse::<u32>().is_ok())
            };
            arguments.iter().filter(is_option).all(is_known) && patch_is_ordinary(subcommand, arguments, top, here)
        }
        _ => is_in("git-readers", subcommand),
    }
}

/// The top of the checkout that git will find, if the model cannot have made it. The settings of a repository can start
/// programs, and any folder with a `HEAD` may be one.
fn users_checkout(here: Standpoint<'_>) -> Option<&Path> {
    let may_be_repository =
        |folder: &&Path| [".git", "HEAD"].iter().any(|name| folder.join(name).symlink_metadata().is_ok());
    let top = here.folder.ancestors().find(may_be_repository)?;
    (git::is_top(top) && here.workspace.root.starts_with(top)).then_some(top)
}

/// A blob is shown whole whatever the options say, and a tree's files lose the folder that tells what they are.
fn names_only_commits(arguments: &[&str], folder: &Path) -> bool {
    let revisions = arguments.iter().take_while(|word| **word != "--").filter(|word| !word.starts_with('-'));
    let ends = revisions.flat_map(|word| word.split("...").flat_map(|part| part.split("..")));
    let names: String =
        ends.filter(|name| !name.is_empty()).map(|name| format!("{}^{{}}\n", name.trim_start_matches('^'))).collect();
    if arguments
        .iter()
        .any(|word| word.contains([':', '\n']) || word.contains("^!") || word.contains("^@") || word.contains("^-"))
    {
        return false;
    }
    // What git does not know as an object is a path.
    printed(folder, &["cat-file", "--batch-check=%(objecttype)"], &names)
        .is_some_and(|kinds| kinds.lines().all(|kind| kind == "commit" || kind.ends_with(" missing")))
}

fn patch_is_ordinary(subcommand: &str, arguments: &[String], top: &Path, here: Standpoint<'_>) -> bool {
    let chooses_files = |word: &&str| !word.starts_with('-') || matches!(*word, "--" | "--cached" | "--staged");
    let mut words = vec![subcommand, "--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff"];
    words.extend((subcommand == "show").then_some("--format="));
    words.extend(arguments.iter().map(String::as_str).filter(chooses_files));
    printed(here.folder, &words, "").is_some_and(|names| are_free(names.split_terminator('\0'), top, here))
}

fn log_is_ordinary(read: &Arguments<'_>, top: &Path, here: Standpoint<'_>) -> bool {
    // This gives both names of a file that was renamed. The letters between the names are no secret's either.
    let mut words = vec!["log", "--name-status", "-z", "--no-relative", "--no-ext-diff", "--format="];
    // A graph has its own order, and so other commits may be its first ones.
    words.extend(read.has("--graph").then_some("--topo-order"));
    let Some(choosers) = read.spelled("git-log-choosers") else { return false };
    words.extend(choosers.iter().map(String::as_str).chain(read.operands.iter().copied()));
    names_only_commits(&read.operands, here.folder)
        && printed(here.folder, &words, "").is_some_and(|names| are_free(names.split_terminator('\0'), top, here))
}

/// Every file that is searched counts. If only those that match did, the question itself would tell what a secret holds.
fn search_is_ordinary(read: &Arguments<'_>, top: &Path, here: Standpoint<'_>) -> bool {
    let places = match &read.operands[..] {
        all if read.has("-e") => all,
        [pattern, rest @ ..] if *pattern != "--" => rest,
        _ => return false,
    };
    let mut words = vec!["grep", "-l", "-z", "--full-name", "--no-color", "-e", ""];
    words.extend(read.has("--cached").then_some("--cached").into_iter().chain(places.iter().copied()));
    let Some(names) = printed(here.folder, &words, "") else { return false };
    // A file of a commit is listed as `COMMIT:PATH`.
    let paths =
        names.split_terminator('\0').flat_map(|name| [name, name.split_once(':').map_or(name, |(_, path)| path)]);
    names_only_commits(places, here.folder) && are_free(paths, top, here)
}

fn are_free<'n>(names: impl Iterator<Item = &'n str>, top: &Path, here: Standpoint<'_>) -> bool {
    let names: HashSet<_> = names.map(|name| name.trim_start_matches('\n')).filter(|it| !it.is_empty()).collect();
    // A folder is a submodule, whose own files the patch may hold.
    names.into_iter().map(|name| top.join(name)).all(|path| !path.is_dir() && is_free(&path, here))
}

fn is_free(path: &Path, here: Standpoint<'_>) -> bool {
    path.to_str().and_then(|path| here.locate(path)).is_some_and(|place| here.is_free(&place))
}

fn printed(folder: &Path, words: &[&str], input: &str) -> Option<String> {
    output(git::command(folder).args(words), input, 0)
}
