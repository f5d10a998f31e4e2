//! Shell lines that can do no more than the tools that read files, and so need no question either.
//!
//! A manifest proves that a command only reads. What it reads is judged here: every word that names a path must lead to
//! an ordinary file of the workspace.

use std::path::Path;

use super::shell::{Command, Script, Word, is_in};
use super::{Host, Workspace};
use crate::sys::{git, secret_files};

/// Of the matches of a glob, and the entries below a folder that is searched.
const FILE_LIMIT: usize = 20_000;

pub(super) fn only_reads(script: &Script, workspace: &Workspace, host: &mut dyn Host) -> bool {
    script.is_plain
        && script.writes.is_empty()
        && !script.commands.is_empty()
        && script.reads.iter().all(|source| !source.is_dynamic && is_ordinary(&source.text, workspace))
        && script.commands.iter().all(|command| is_reader(command, workspace, host))
}

fn is_reader(command: &Command, workspace: &Workspace, host: &mut dyn Host) -> bool {
    let words: Option<Vec<_>> = command.words.iter().map(|word| expand(word, &workspace.root)).collect();
    let words = words.unwrap_or_default().concat();
    let Some((program, arguments)) = words.split_first() else { return false };
    let shows_only_its_files = match (program.as_str(), arguments) {
        // Elsewhere git could meet a repository that the model has written, whose settings start programs.
        ("git", [subcommand, rest @ ..]) => shows_no_contents(subcommand, rest) && git::is_top(&workspace.root),
        // Other scripts can name files of their own.
        ("sed", [flag, lines, files @ ..]) => {
            let is_range = lines
                .strip_suffix('p')
                .is_some_and(|range| range.chars().all(|c| c.is_ascii_digit() || ",$".contains(c)));
            flag == "-n" && is_range && !files.iter().any(|file| file.starts_with('-'))
        }
        _ => is_in("readers", program),
    };
    if !shows_only_its_files
        || !command.assignments.is_empty()
        || !arguments.iter().all(|word| is_harmless(word, workspace))
    {
        return false;
    }
    let Some(mut inputs) = host.inputs_of_reader(&words) else { return false };
    let descends = match program.as_str() {
        "grep" => arguments.iter().any(|word| may_recurse(word)),
        other => matches!(other, "rg" | "diff"),
    };
    if descends && inputs.is_empty() {
        inputs.push(".".to_owned());
    }
    inputs
        .iter()
        .all(|input| is_ordinary(input, workspace) && (!descends || holds_only_ordinary_files(input, workspace)))
}

/// A patch can hold a file of secrets that the line does not name, and that is no longer in the folder.
fn shows_no_contents(subcommand: &str, arguments: &[String]) -> bool {
    let name = |word: &'_ String| word.split('=').next().unwrap_or_default().to_owned();
    let is_option = |word: &&String| word.starts_with('-') && word[1..].parse::<u32>().is_err();
    let options: Vec<_> = arguments.iter().filter(is_option).map(name).collect();
    let is_summary = |option: &String| is_in("git-summaries", option);
    let are_plain = options.iter().all(|option| is_summary(option) || is_in("git-plain-options", option));
    match subcommand {
        "log" | "status" => are_plain,
        "diff" | "show" => are_plain && options.iter().any(is_summary) && !arguments.iter().any(|it| it.contains(':')),
        _ => is_in("git-readers", subcommand),
    }
}

/// The words that bash makes of `word`, if they can be told.
fn expand(word: &Word, root: &Path) -> Option<Vec<String>> {
    if !word.is_dynamic {
        return Some(vec![word.text.clone()]);
    } else if word.text.contains(['$', '`', '[', '{', '(', '\\', '~'])
        || word.text.contains("**")
        || word.text.contains("..")
        || word.text.starts_with('/')
    {
        return None;
    }
    let as_bash = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let matches = glob::glob_with(&format!("{}/{}", glob::Pattern::escape(root.to_str()?), word.text), as_bash).ok()?;
    let name = |path: glob::GlobResult| Some(path.ok()?.strip_prefix(root).ok()?.to_str()?.to_owned());
    let names: Vec<_> = matches.take(FILE_LIMIT).map(name).collect::<Option<_>>()?;
    // The glob crate never matches a leading dot, even one that is spelled out.
    let is_hidden = word.text.split('/').any(|part| part.starts_with('.') && part.contains(['*', '?']));
    (names.len() < FILE_LIMIT && !is_hidden).then(|| if names.is_empty() { vec![word.text.clone()] } else { names })
}

/// Whether nothing that `word` could name is more than an ordinary file.
fn is_harmless(word: &str, workspace: &Workspace) -> bool {
    let names_more =
        ["--files0", "-files0", "-exec", "-ok", "--pre", "--no-index", "~"].iter().any(|start| word.starts_with(start));
    // As in `--file=NAME`, `-fNAME` and git's `HEAD:NAME`.
    let attached = word
        .strip_prefix('-')
        .into_iter()
        .flat_map(|rest| rest.char_indices().take(16).map(move |(at, _)| &rest[at..]));
    let mut names = [word].into_iter().chain(word.rsplit(['=', ':']).next()).chain(attached);
    let is_secret_in_history = word.rsplit_once(':').is_some_and(|(_, name)| secret_files::is_secret(Path::new(name)));
    !(names_more || is_secret_in_history || secret_files::is_dotenv(Path::new(word)))
        && names.all(|name| is_ordinary(name, workspace))
}

/// Whether `name` leads nowhere, or to what `read_file` would read without a question.
fn is_ordinary(name: &str, workspace: &Workspace) -> bool {
    workspace.locate(name).is_ok_and(|place| {
        let is_free =
            || workspace.secrecy(&place).is_none() && workspace.rules().denial("read_file", &place.names).is_none();
        !place.path.exists() || place.is_inside && is_free()
    })
}

fn may_recurse(word: &str) -> bool {
    match word.strip_prefix("--") {
        Some(long) => long.starts_with("rec") || long.starts_with('d'),
        None => word.starts_with('-') && word.contains(['r', 'R', 'd']),
    }
}

fn holds_only_ordinary_files(name: &str, workspace: &Workspace) -> bool {
    let Ok(place) = workspace.locate(name) else { return false };
    let mut below = ignore::WalkBuilder::new(&place.path).standard_filters(false).build().enumerate();
    below.all(|(count, entry)| {
        let name = entry.as_ref().ok().filter(|entry| !entry.path_is_symlink()).and_then(|entry| entry.path().to_str());
        count < FILE_LIMIT && name.is_some_and(|name| is_ordinary(name, workspace))
    })
}
