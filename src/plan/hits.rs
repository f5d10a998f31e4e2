//! What a deletion or a move by pattern would hit.
//!
//! Invariant: finding that out changes nothing. Only `find` without its actions is run, and the programs that choose
//! names for `xargs` if each was verified to only read.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::describe::Call;
use super::grammar::Binding;
use super::{Effect, Step};
use crate::manifest::{Fate, Holds};
use crate::sys::process::{self, Ending, Limits};

const LIMITS: Limits = Limits { time: Duration::from_secs(2), bytes: 16 << 20 };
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

    /// False if the search was cut short, after 2 seconds or 16 MiB of names, so that there may be more.
    pub fn is_complete(&self) -> bool {
        self.is_complete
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

/// A step's hits, or the means to find them when they are asked for.
#[derive(Debug)]
pub(super) struct Foresight {
    /// The words of each command in a pipeline that prints the names.
    listing: Vec<Vec<String>>,
    separator: Separator,
    folder: PathBuf,
    is_move: bool,
    found: OnceLock<Option<Hits>>,
}

fn is_among(binding: &Binding<'_>, names: &[&str]) -> bool {
    names.iter().any(|name| binding.argument.answers_to(name))
}

fn runs_command(binding: &Binding<'_>) -> bool {
    binding.argument.holds == Some(Holds::CommandPerFile)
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
    /// For a step whose patterns have been expanded into its words.
    pub(super) fn of_words(step: &Step) -> Option<Self> {
        let hit = || step.touches.iter().filter(|touch| touch.fate >= Some(Fate::Moved));
        let is_move = hit().next()?.fate == Some(Fate::Moved);
        let present = hit().filter(|touch| step.folder.join(&touch.path).symlink_metadata().is_ok());
        let hits = Hits { paths: present.map(|touch| touch.path.clone()).collect(), is_complete: true, is_move };
        Some(Self { found: Some(hits).into(), ..Self::listed_by(Vec::new(), Separator::Nul, step) })
    }

    /// For `find` with one action that deletes or moves: the same search, printing in that action's place.
    pub(super) fn of_search(call: &Call<'_, '_>, step: &Step) -> Option<Self> {
        let acts = |binding: &&Binding<'_>| runs_command(binding) || is_among(binding, &["-delete"]);
        let [action] = call.reading.bindings.iter().filter(acts).collect::<Vec<_>>()[..] else { return None };
        if step.is_unverified || call.tokens.iter().any(|token| token.is_open) {
            return None;
        }
        let mut words = vec![step.actual[0].clone()];
        let mut bindings: Vec<_> = call.reading.bindings.iter().collect();
        bindings.sort_by_key(|binding| binding.at);
        for binding in bindings {
            let values = binding.values.iter().map(|(at, _)| *at).filter(|at| *at != binding.at);
            if std::ptr::eq(binding, action) {
                // -delete turns -depth on, and with that -prune does nothing.
                let printing = if runs_command(action) { &["-print0"][..] } else { &["(", "-depth", "-print0", ")"] };
                words.extend(printing.iter().map(|word| (*word).to_owned()));
            } else if is_among(binding, &PRINTING) {
                words.push("-true".to_owned());
            } else if binding.argument.runs_program || !binding.argument.effects.is_empty() {
                return None;
            } else {
                words.extend([binding.at].into_iter().chain(values).map(|at| step.actual[at].clone()));
            }
        }
        // A value that the manifest took for a test's could be an action to find.
        let is_action =
            |word: &String| ["-delete", "-exec", "-ok", "-fpr", "-fls"].iter().any(|it| word.starts_with(it));
        (!words.iter().any(is_action)).then(|| Self::listed_by(vec![words], Separator::Nul, step))
    }

    /// For `xargs`: what the steps that feed it print.
    pub(super) fn of_input(call: &Call<'_, '_>, step: &Step, upstream: &[Step]) -> Option<Self> {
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
        is_listed.then(|| Self::listed_by(upstream.iter().map(|step| step.actual.clone()).collect(), separator, step))
    }

    fn listed_by(listing: Vec<Vec<String>>, separator: Separator, step: &Step) -> Self {
        let is_move = step.open_fate == Some(Fate::Moved);
        Self { listing, separator, folder: step.folder.clone(), is_move, found: OnceLock::new() }
    }

    pub(super) fn hits(&self) -> Option<&Hits> {
        self.found.get_or_init(|| self.list()).as_ref()
    }

    fn list(&self) -> Option<Hits> {
        let (mut names, mut is_complete) = (Vec::new(), true);
        for words in &self.listing {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).current_dir(&self.folder);
            let done = process::capture(&mut command, &names, LIMITS, &AtomicBool::new(false)).ok()?;
            is_complete &= matches!(done.ending, Ending::Exited(_)) && done.stdout.len() < LIMITS.bytes;
            // grep finds nothing with 1, and says nothing about it.
            if done.stdout.is_empty() && done.ending != Ending::Exited(0) && !done.stderr.is_empty() {
                return None;
            }
            names = done.stdout;
        }
        let separators: &[char] = match self.separator {
            Separator::Nul => &['\0'],
            Separator::Line => &['\n'],
            Separator::Blank => &[' ', '\t', '\n'],
        };
        let names = String::from_utf8_lossy(&names);
        let is_there = |name: &&str| {
            !name.is_empty()
                && (name.contains(char::REPLACEMENT_CHARACTER) || self.folder.join(name).symlink_metadata().is_ok())
        };
        let mut paths: Vec<_> = names.split(separators).filter(is_there).map(str::to_owned).collect();
        paths.sort();
        paths.dedup();
        Some(Hits { paths, is_complete, is_move: self.is_move })
    }
}
