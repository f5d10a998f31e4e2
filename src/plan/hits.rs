//! What a deletion or a move by pattern would hit.
//!
//! Invariant: nothing runs here. A search becomes a plan of its own, which has yet to pass the gate.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::describe::Call;
use super::grammar::Binding;
use super::{Draft, Effect, Plan, Step, Workspace, validate};
use crate::manifest::{Catalog, Fate, Holds};
use crate::syntax::{Simple, Statement, Word};

/// The programs that are quick and quiet enough to run for a preview.
const CHOOSERS: [&str; 13] =
    ["find", "ls", "grep", "sort", "uniq", "head", "tail", "cut", "tr", "sed", "awk", "cat", "du"];
/// find's words that leave a search as wide as it was.
const NO_NARROWING: [&str; 13] = [
    "-depth",
    "-xdev",
    "-mount",
    "-mindepth",
    "-maxdepth",
    "-type",
    "-delete",
    "-H",
    "-L",
    "-P",
    "-a",
    "-(",
    "-follow",
];
const WIDENING: [&str; 4] = ["-not", "!", "-o", "-or"];
const PRINTING: [&str; 8] = ["-print", "-print0", "-printf", "-ls", "-fprint", "-fprint0", "-fprintf", "-fls"];

/// The files that a step would delete or move, as things stand before the plan runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hits {
    paths: Vec<String>,
    is_complete: bool,
    is_move: bool,
    folder: PathBuf,
}

impl Hits {
    /// The files and folders, as the step would name them.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// How many there are. A folder counts as one.
    pub fn count(&self) -> usize {
        self.paths.len()
    }

    /// How many files go, with those inside the folders; `None` if there is no folder. It stops counting at `limit`.
    pub fn files(&self, limit: usize) -> Option<usize> {
        let is_folder = |path: &PathBuf| path.symlink_metadata().is_ok_and(|found| found.is_dir());
        let (mut folders, files): (Vec<_>, Vec<_>) =
            self.paths.iter().map(|path| self.folder.join(path)).partition(is_folder);
        if folders.is_empty() {
            return None;
        }
        // A search lists what is inside a folder as well.
        let (mut files, mut opened) = (HashSet::<PathBuf>::from_iter(files), HashSet::new());
        while let Some(folder) = folders.pop().filter(|_| files.len() < limit && opened.len() < limit) {
            if !opened.insert(folder.clone()) {
                continue;
            }
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(limit) {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(entry.path());
                } else {
                    files.insert(entry.path());
                }
            }
        }
        Some(if opened.len() < limit { files.len().min(limit) } else { limit })
    }

    /// False if the search was cut short, after 2 seconds or 16 MiB of names, so that there may be more.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// A name that several of the moved files have. They cannot all go into one folder.
    pub fn shared_name(&self) -> Option<&str> {
        let mut seen = HashSet::new();
        let mut names = self.paths.iter().filter_map(|path| path.trim_end_matches('/').rsplit('/').next());
        names.find(|name| self.is_move && !seen.insert(*name))
    }

    /// `deletes` or `moves`.
    pub fn verb(&self) -> &'static str {
        if self.is_move { "moves" } else { "deletes" }
    }
}

/// What a `find` step looks for.
#[derive(Clone, Debug)]
pub(super) struct Search {
    pub(super) roots: Vec<String>,
    /// A test picks some of the files, by name, age or the like.
    pub(super) is_narrow: bool,
    /// It prints nothing but whole names, each ended by NUL.
    pub(super) prints_whole_names: bool,
}

/// How a list of names is cut up.
#[derive(Clone, Copy, Debug)]
enum Separator {
    Nul,
    Line,
    Blank,
}

/// A pipeline that would print the names.
pub(super) struct Listing {
    /// The words of each command.
    commands: Vec<Vec<String>>,
    separator: Separator,
}

/// A step's hits, or the means to find them when they are asked for.
#[derive(Debug)]
pub(crate) struct Foresight {
    /// Prints the names.
    pub(crate) search: Plan,
    separator: Separator,
    is_move: bool,
    pub(crate) found: OnceLock<Option<Hits>>,
}

fn is_among(binding: &Binding<'_>, names: &[&str]) -> bool {
    names.iter().any(|name| binding.argument.answers_to(name))
}

fn runs_command(binding: &Binding<'_>) -> bool {
    binding.argument.holds == Some(Holds::CommandPerFile)
}

/// `-exec grep -q … ;`, which is how find tests what a file holds.
fn tests_contents(call: &Call<'_, '_>, binding: &Binding<'_>) -> bool {
    let is_quiet = |letters: &str| letters.contains('q') && letters.chars().all(|it| "qiIEFPwx".contains(it));
    let word = |at: usize| binding.values.get(at).map(|(_, word)| word.as_str());
    call.tokens[binding.at].text == "-exec"
        && word(0) == Some("grep")
        && word(1).and_then(|word| word.strip_prefix('-')).is_some_and(is_quiet)
}

impl Search {
    pub(super) fn of(call: &Call<'_, '_>) -> Option<Self> {
        if call.reading.manifest.program() != "find" {
            return None;
        }
        let (options, paths): (Vec<_>, Vec<_>) = call.reading.bindings.iter().partition(|it| it.argument.is_option());
        let mut roots: Vec<_> = paths.iter().flat_map(|it| &it.values).map(|(_, path)| path.clone()).collect();
        roots.extend(roots.is_empty().then(|| ".".to_owned()));
        let is_action = |binding: &Binding<'_>| runs_command(binding) || is_among(binding, &PRINTING);
        let narrows = |binding: &&Binding<'_>| {
            !is_action(binding) && !is_among(binding, &NO_NARROWING) && binding.values.iter().all(|(_, it)| it != "*")
        };
        let actions: Vec<_> = options.iter().filter(|binding| is_action(binding)).collect();
        Some(Self {
            roots,
            is_narrow: options.iter().any(narrows) && !options.iter().any(|binding| is_among(binding, &WIDENING)),
            prints_whole_names: matches!(actions[..], [only] if is_among(only, &["-print0"])),
        })
    }
}

impl Foresight {
    /// Whether `step` names a folder that it deletes, which says as little about the loss as a pattern does.
    pub(super) fn deletes_folder(step: &Step) -> bool {
        let is_folder = |path: &str| step.folder.join(path).symlink_metadata().is_ok_and(|found| found.is_dir());
        let is_recursive = |word: &String| match word.strip_prefix("--") {
            Some(name) => name == "recursive",
            None => word.starts_with('-') && word.contains(['r', 'R']),
        };
        step.actual.iter().any(is_recursive)
            && step.touches.iter().any(|touch| touch.fate > Some(Fate::Moved) && is_folder(&touch.path))
    }

    /// For a step whose patterns have been expanded into its words.
    pub(super) fn of_words(step: &Step) -> Option<Self> {
        let hit = || step.touches.iter().filter(|touch| touch.fate >= Some(Fate::Moved));
        let is_move = hit().next()?.fate == Some(Fate::Moved);
        let present = hit().filter(|touch| step.folder.join(&touch.path).symlink_metadata().is_ok());
        let hits = Hits {
            paths: present.map(|touch| touch.path.clone()).collect(),
            is_complete: true,
            is_move,
            folder: step.folder.clone(),
        };
        Some(Self { search: Plan::no_match(), separator: Separator::Nul, is_move, found: Some(hits).into() })
    }

    /// The hits among the `names` that the search has printed.
    pub(crate) fn read(&self, names: &str, is_complete: bool) -> Hits {
        let separators: &[char] = match self.separator {
            Separator::Nul => &['\0'],
            Separator::Line => &['\n'],
            Separator::Blank => &[' ', '\t', '\n'],
        };
        let exists = |name: &str| self.search.folder().join(name).symlink_metadata().is_ok();
        let is_there = |name: &&str| !name.is_empty() && (name.contains(char::REPLACEMENT_CHARACTER) || exists(name));
        let mut paths: Vec<_> = names.split(separators).filter(is_there).map(str::to_owned).collect();
        paths.sort();
        paths.dedup();
        Hits { paths, is_complete, is_move: self.is_move, folder: self.search.folder().to_owned() }
    }
}

impl Listing {
    /// For `find` with one action that deletes or moves: the same search, printing in that action's place.
    pub(super) fn of_search(call: &Call<'_, '_>, step: &Step) -> Option<Self> {
        let acts = |it: &&Binding<'_>| runs_command(it) && !tests_contents(call, it) || is_among(it, &["-delete"]);
        let [action] = call.reading.bindings.iter().filter(acts).collect::<Vec<_>>()[..] else { return None };
        if step.is_unverified || call.tokens.iter().any(|token| token.is_open) {
            return None;
        }
        let is_action =
            |word: &String| ["-delete", "-exec", "-ok", "-fpr", "-fls"].iter().any(|it| word.starts_with(it));
        let mut words = vec![step.actual[0].clone()];
        let mut bindings: Vec<_> = call.reading.bindings.iter().collect();
        bindings.sort_by_key(|binding| binding.at);
        for binding in bindings {
            let values = binding.values.iter().map(|(at, _)| *at).filter(|at| *at != binding.at);
            let own = [binding.at].into_iter().chain(values).map(|at| step.actual[at].clone());
            if std::ptr::eq(binding, action) {
                // -delete turns -depth on, and with that -prune does nothing.
                let printing = if runs_command(action) { &["-print0"][..] } else { &["(", "-depth", "-print0", ")"] };
                words.extend(printing.iter().map(|word| (*word).to_owned()));
            } else if is_among(binding, &PRINTING) {
                words.push("-true".to_owned());
            } else if tests_contents(call, binding) {
                words.extend(own);
            } else if binding.argument.runs_program
                || !binding.argument.effects.is_empty()
                // A value that the manifest took for a test's could be an action to find.
                || own.clone().any(|word| is_action(&word))
            {
                return None;
            } else {
                words.extend(own);
            }
        }
        Some(Self { commands: vec![words], separator: Separator::Nul })
    }

    /// For `xargs`: what the steps that feed it print.
    pub(super) fn of_input(call: &Call<'_, '_>, upstream: &[Step]) -> Option<Self> {
        let is_chooser = |step: &Step| {
            let is_plain = step.stdin.is_none() && step.missing.is_empty() && !step.starts_commands;
            is_plain && step.effect() == Effect::Reads && CHOOSERS.contains(&step.actual[0].as_str())
        };
        let value = |name| call.reading.uses(name).next().map(|it| it.values.first().map_or("", |(_, value)| value));
        let separator = match (value("--null"), value("--delimiter"), value("-I").or(value("--replace"))) {
            (Some(_), ..) | (_, Some("\\0"), _) => Separator::Nul,
            (_, Some("\n" | "\\n"), _) | (_, None, Some(_)) => Separator::Line,
            (_, Some(_), _) => return None,
            (None, None, None) => Separator::Blank,
        };
        let is_listed = !upstream.is_empty() && upstream.iter().all(is_chooser) && value("--arg-file").is_none();
        is_listed.then(|| Self { commands: upstream.iter().map(|step| step.actual.clone()).collect(), separator })
    }

    /// The foresight of `step`, if the listing is a valid plan.
    pub(super) fn validate(self, step: &Step, catalog: &Catalog, workspace: &Workspace) -> Option<Foresight> {
        let command =
            |words: &Vec<String>| Simple { words: words.iter().map(Word::literal).collect(), ..Simple::default() };
        let statement = Statement { commands: self.commands.iter().map(command).collect(), ..Statement::default() };
        let search = validate(Draft::of(vec![statement], ""), catalog, workspace).ok()?;
        let is_move = step.open_fate == Some(Fate::Moved);
        Some(Foresight { search, separator: self.separator, is_move, found: OnceLock::new() })
    }
}
