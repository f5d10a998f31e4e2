//! Git commands that need no question.
//!
//! A patch can hold a file of secrets that the line does not name, and that is no longer in the folder. So git is first
//! asked which files it would show.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::Standpoint;
use crate::agent::shell::is_in;
use crate::sys::git;
use crate::sys::process::Limits;

const LIMITS: Limits = Limits { time: Duration::from_secs(5), bytes: 1 << 20 };

pub(super) fn shows_nothing_secret(subcommand: &str, arguments: &[String], here: Standpoint<'_>) -> bool {
    let Some(top) = users_checkout(here) else { return false };
    let is_option = |word: &&String| word.starts_with('-');
    let is_count = |word: &&String| word[1..].parse::<u32>().is_ok();
    let named = arguments.iter().filter(is_option).filter(|word| !is_count(word));
    let options: Vec<_> = named.map(|word| word.split('=').next().unwrap_or_default()).collect();
    let is_summary = |option: &&str| is_in("git-summaries", option);
    let are_plain = options.iter().all(|option| is_summary(option) || is_in("git-plain-options", option));
    match subcommand {
        "log" | "status" => are_plain,
        "diff" | "show" if !names_only_commits(arguments, here.folder) => false,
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
fn names_only_commits(arguments: &[String], folder: &Path) -> bool {
    let revisions = arguments.iter().take_while(|word| *word != "--").filter(|word| !word.starts_with('-'));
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
    let is_free = |name: &str| {
        let path = top.join(name.trim_start_matches('\n'));
        // A folder is a submodule, whose own files the patch may hold.
        !path.is_dir() && path.to_str().and_then(|path| here.locate(path)).is_some_and(|place| here.is_free(&place))
    };
    printed(here.folder, &words, "").is_some_and(|names| names.split_terminator('\0').all(is_free))
}

fn printed(folder: &Path, words: &[&str], input: &str) -> Option<String> {
    let ended = git::run(git::command(folder).args(words), input.as_bytes(), LIMITS, 0, &AtomicBool::new(false));
    String::from_utf8(ended.ok()?.1).ok()
}
