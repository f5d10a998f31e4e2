//! Shell lines that can do no more than the tools that read files, and so need no question either.
//!
//! A manifest proves that a command only reads. What it reads is judged here: every word that names a path must lead to
//! an ordinary file of the workspace.

mod git;
mod git_settings;
mod options;
mod programs;

use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use self::options::Arguments;
use super::shell::{Command, Script, Word, is_in};
use super::workspace::Place;
use super::{Host, Workspace};
use crate::sys::process::{self, Ending, Limits};
use crate::sys::secret_files;

/// Of the matches of a glob, and the entries below a folder that is searched.
const FILE_LIMIT: usize = 20_000;
/// Of the folders that a line with `cd` may be in.
const FOLDER_LIMIT: usize = 16;
/// Of a program that is asked which files it would show.
const LISTING_LIMITS: Limits = Limits { time: Duration::from_secs(5), bytes: 1 << 20 };

/// A folder of the workspace that a command may run in.
#[derive(Clone, Copy)]
struct Standpoint<'a> {
    folder: &'a Path,
    workspace: &'a Workspace,
}

pub(super) fn only_reads(script: &Script, workspace: &Workspace, host: &mut dyn Host) -> bool {
    if !script.is_plain || !script.writes.is_empty() || script.commands.is_empty() {
        return false;
    }
    // A `cd` may fail or stand in a subshell, so what follows must be harmless in every folder so far.
    let mut folders = vec![workspace.root.clone()];
    for (at, command) in script.commands.iter().enumerate() {
        let mut standpoints = folders.iter().map(|folder| Standpoint { folder, workspace });
        if runs(command, "cd") {
            let Some(reached) = standpoints.map(|here| here.after_cd(command)).collect::<Option<Vec<_>>>() else {
                return false;
            };
            if at == 0 && script.hangs_on_cd && reached.iter().all(|folder| folder.is_dir()) {
                folders.clear();
            }
            folders.extend(reached.into_iter().filter(|folder| folder.is_dir()));
            folders.sort();
            folders.dedup();
        } else if runs(command, "xargs") && command.is_fed_by_last {
            // A feeder with input of its own could print anything.
            let Some((feeder, earlier)) = script.commands[..at].split_last() else { return false };
            let is_proved = |here: Standpoint<'_>| {
                let words = here.words(feeder).zip(here.words(command));
                words.is_some_and(|(feeder, words)| here.xargs_only_reads(&feeder, &words[1..], host))
            };
            if !earlier.iter().all(|it| runs(it, "cd")) || !standpoints.all(is_proved) {
                return false;
            }
        } else if !standpoints.all(|here| here.only_reads(command, host)) {
            return false;
        }
        if folders.len() > FOLDER_LIMIT {
            return false;
        }
    }
    // The script lists each of these for every folder.
    let root = Standpoint { folder: &workspace.root, workspace };
    script.reads.iter().all(|source| !source.is_dynamic && root.is_ordinary(&source.text))
}

fn runs(command: &Command, program: &str) -> bool {
    command.words.first().is_some_and(|first| first.text == program)
}

/// All that a program prints, if its exit code is at most `highest_code`.
fn output(program: &mut std::process::Command, input: &str, highest_code: i32) -> Option<String> {
    let ended = process::capture(program, input.as_bytes(), LISTING_LIMITS, &AtomicBool::new(false)).ok()?;
    let is_whole = matches!(ended.ending, Ending::Exited(code) if code <= highest_code)
        && ended.stdout.len() < LISTING_LIMITS.bytes;
    if is_whole { String::from_utf8(ended.stdout).ok() } else { None }
}

/// Whether rules allow every command but those that only cut down its output, as in `cargo test | tail`.
pub(super) fn only_filters_what_is_allowed(script: &Script, workspace: &Workspace, host: &mut dyn Host) -> bool {
    script.is_plain
        && script.writes.is_empty()
        && script.reads.is_empty()
        && !script.commands.is_empty()
        && script
            .commands
            .iter()
            .all(|it| workspace.rules().allows("bash", &it.text()) || is_filter(it, workspace, host))
}

/// Whether the command reads no file at all. One that did could be handed another by an earlier command of its line.
pub(super) fn is_filter(command: &Command, workspace: &Workspace, host: &mut dyn Host) -> bool {
    let Some((program, arguments)) = command.words.split_first() else { return false };
    let words = || arguments.iter().map(|word| word.text.as_str());
    let (options, operands): (Vec<_>, Vec<_>) = words().partition(|word| word.starts_with('-'));
    // A number is the value of an option, as in `-n 5`.
    let names = operands.iter().filter(|word| word.parse::<u32>().is_err()).count();
    let texts: Vec<_> = words().map(str::to_owned).collect();
    let names_no_file = match program.text.as_str() {
        "awk" => programs::awk_files(&texts).is_some_and(|files| files.is_empty()),
        "jq" => programs::jq_files(&texts).is_some_and(|files| files.is_empty()),
        "tr" | "echo" => true,
        // Its one operand is the pattern, unless `-e` or `-f` gives that.
        "grep" => {
            operands.len() <= 1 && !options.iter().any(|option| option.contains(['e', 'f']) || may_recurse(option))
        }
        other => names == 0 && is_in("filters", other),
    };
    names_no_file
        && !arguments.iter().any(|word| word.is_dynamic || word.text == "--")
        && Standpoint { folder: &workspace.root, workspace }.only_reads(command, host)
}

impl Standpoint<'_> {
    /// Where a plain `cd DIR` leads, if that is inside the workspace by a way with no link and no `..`.
    fn after_cd(self, command: &Command) -> Option<PathBuf> {
        let ([_, target], []) = (&command.words[..], &command.assignments[..]) else { return None };
        let reached = self.folder.join(&target.text);
        let place = self.workspace.locate(reached.to_str()?).ok()?;
        let is_plain = !target.is_dynamic
            && !target.text.starts_with(['-', '~'])
            && !reached.components().any(|part| part == Component::ParentDir);
        (is_plain && place.is_inside && place.path == reached && self.is_ordinary(&target.text)).then_some(place.path)
    }

    /// The words that the program gets, unless they cannot be told or a variable is set for it.
    fn words(self, command: &Command) -> Option<Vec<String>> {
        let words: Option<Vec<_>> = command.words.iter().map(|word| expand(word, self.folder)).collect();
        if command.assignments.is_empty() { Some(words?.concat()) } else { None }
    }

    fn only_reads(self, command: &Command, host: &mut dyn Host) -> bool {
        self.words(command).is_some_and(|words| self.words_only_read(&words, host))
    }

    fn words_only_read(self, words: &[String], host: &mut dyn Host) -> bool {
        let Some((program, arguments)) = words.split_first() else { return false };
        if !arguments.iter().all(|word| self.is_harmless(word)) {
            return false;
        }
        let shows_only_its_files = match (program.as_str(), arguments) {
            // No manifest of it ships, so the list of its harmless options is the whole proof.
            ("rg", _) => return self.rg_searches_only_ordinary_files(arguments),
            ("awk" | "gawk" | "mawk", _) => programs::awk_files(arguments).is_some(),
            ("jq", _) => programs::jq_files(arguments).is_some(),
            ("file", _) => Arguments::read("file", arguments).is_some(),
            // They take any start of `--files0-from` for it.
            ("sort" | "wc" | "du", _) => {
                !arguments.iter().any(|word| word.starts_with("--f") && !word.starts_with("--fie"))
            }
            ("git", [subcommand, rest @ ..]) => git::shows_nothing_secret(subcommand, rest, self),
            // Other scripts can name files of their own.
            ("sed", [flag, lines, files @ ..]) => {
                let is_range = lines
                    .strip_suffix('p')
                    .is_some_and(|range| range.chars().all(|c| c.is_ascii_digit() || ",$".contains(c)));
                flag == "-n" && is_range && !files.iter().any(|file| file.starts_with('-'))
            }
            _ => is_in("readers", program),
        };
        if !shows_only_its_files {
            return false;
        }
        let Some(inputs) = host.inputs_of_reader(words) else { return false };
        let is_folder = |name: &&String| self.folder.join(name).is_dir();
        let folders_are_ordinary =
            || arguments.iter().filter(is_folder).all(|name| self.holds_only_ordinary_files(name));
        inputs.iter().all(|input| self.is_ordinary(input))
            && match program.as_str() {
                "diff" => folders_are_ordinary(),
                // With no folder named it searches this one, even if it has another input such as `-f PATTERNS`.
                "grep" if arguments.iter().any(|word| may_recurse(word)) => {
                    folders_are_ordinary()
                        && (inputs.iter().any(|input| is_folder(&input)) || self.holds_only_ordinary_files("."))
                }
                _ => true,
            }
    }

    /// Whether nothing that `word` could name is more than an ordinary file.
    fn is_harmless(self, word: &str) -> bool {
        let names_more =
            ["--files0", "-files0", "-exec", "-ok", "--no-index", "~"].iter().any(|start| word.starts_with(start));
        // As in `--file=NAME`, `-fNAME` and git's `HEAD:NAME`.
        let attached = word
            .strip_prefix('-')
            .into_iter()
            .flat_map(|rest| rest.char_indices().take(16).map(move |(at, _)| &rest[at..]));
        let mut names = [word].into_iter().chain(word.rsplit(['=', ':']).next()).chain(attached);
        let is_secret_in_history =
            word.rsplit_once(':').is_some_and(|(_, name)| secret_files::is_secret(Path::new(name)));
        !(names_more || is_secret_in_history || secret_files::is_dotenv(Path::new(word)))
            && names.all(|name| self.is_ordinary(name))
    }

    fn locate(self, name: &str) -> Option<Place> {
        let below = self.folder.strip_prefix(&self.workspace.root).ok()?;
        self.workspace.locate(if name.starts_with('~') { name.into() } else { below.join(name) }.to_str()?).ok()
    }

    /// Whether `name` leads nowhere, or to what `read_file` would read without a question.
    fn is_ordinary(self, name: &str) -> bool {
        self.locate(name).is_some_and(|place| !place.path.exists() || self.is_free(&place))
    }

    fn is_free(self, place: &Place) -> bool {
        place.is_inside
            && self.workspace.secrecy(place).is_none()
            && self.workspace.rules().denial("read_file", &place.names).is_none()
    }

    fn holds_only_ordinary_files(self, name: &str) -> bool {
        let Some(place) = self.locate(name) else { return false };
        let mut below = ignore::WalkBuilder::new(&place.path).standard_filters(false).build().enumerate();
        below.all(|(count, entry)| {
            let name =
                entry.as_ref().ok().filter(|entry| !entry.path_is_symlink()).and_then(|entry| entry.path().to_str());
            count < FILE_LIMIT && name.is_some_and(|name| self.is_ordinary(name))
        })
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

fn may_recurse(word: &str) -> bool {
    match word.strip_prefix("--") {
        Some(long) => long.starts_with("rec") || long.starts_with('d'),
        None => word.starts_with('-') && word.contains(['r', 'R', 'd']),
    }
}
