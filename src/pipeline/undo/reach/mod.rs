//! Which paths a line can change.
//!
//! For the common file programs that is told by their arguments. A program with declared outputs is trusted to stay
//! mostly within them. Any other may change anything in its working folder, or at a path that it names.

mod indirect;
mod programs;
mod words;

use std::path::{Path, PathBuf};

use super::survey::{Gap, Obstacle};
use crate::plan::{Effect, Step};
use crate::sys::{names, paths};
use crate::text::lists;

/// A line for each class: its name, and its words.
const CLASSES: &str = include_str!("programs.txt");
/// What stands for varying parts in a pattern such as `frame_%04d.png`.
const WILDCARDS: [char; 6] = ['%', '{', '*', '?', '[', '$'];

/// Commands that run with no chance to look at the files in between.
pub(crate) struct Line {
    pub(crate) folder: PathBuf,
    pub(crate) calls: Vec<Call>,
    /// The targets of redirections.
    pub(crate) written: Vec<PathBuf>,
    /// Other texts that may name what its calls change, such as the values of variables.
    pub(crate) mentions: Vec<Call>,
    /// The words that name what it changes, and whose folder is known only once it runs.
    pub(crate) untold: Vec<String>,
    /// What it writes outside its folder may be gone when it ends.
    pub(crate) is_sandboxed: bool,
}

pub(crate) struct Call {
    words: Vec<String>,
    folder: PathBuf,
    /// No shell will put anything else in place of its words.
    is_literal: bool,
    claim: Claim,
    outputs: Vec<PathBuf>,
    uploads: bool,
    uses_network: bool,
}

/// What a manifest says about a call.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    ChangesNoFile,
    WritesOutputs,
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Reach {
    pub(super) folder: PathBuf,
    pub(super) roots: Vec<Root>,
    pub(super) obstacles: Vec<Obstacle>,
    /// Nothing may be kept: what the line changes is meant to be gone for good.
    pub(super) destroys: bool,
    /// The line deletes none of git's objects.
    pub(super) spares_objects: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Root {
    pub(super) path: PathBuf,
    pub(super) extent: Extent,
    pub(super) touch: Touch,
    pub(super) ground: Ground,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    Itself,
    Tree,
    /// The paths beside it whose names start with its name.
    Prefixed,
}

/// The most that can happen to a file. The later ones cost more to guard against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Touch {
    /// It gets another name on its file system.
    Moves,
    Attributes,
    /// It is deleted, or another file takes its name.
    Removes,
    /// Like `Removes`, but most files stay.
    MayRemove,
    /// It is written in place.
    Writes,
}

/// Why a path is watched, which decides how much may be spent on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Ground {
    Told,
    Guessed,
    /// A manifest says that it does not change.
    Precaution,
}

impl Line {
    pub(crate) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            calls: Vec::new(),
            written: Vec::new(),
            mentions: Vec::new(),
            untold: Vec::new(),
            is_sandboxed: false,
        }
    }

    /// Whether it surely changes nothing.
    pub(crate) fn is_idle(&self) -> bool {
        let reach = Reach::find(self, false);
        reach.roots.is_empty() && reach.obstacles.is_empty()
    }

    /// `folder` is the plan's.
    pub(super) fn of_steps(steps: &[Step], folder: &Path) -> Self {
        let mut line = Self::new(folder);
        for step in steps.iter().filter(|step| !step.is_cd()) {
            let own_folder = super::absolute(&step.folder);
            let written: Vec<_> = step.stdout.iter().chain(&step.stderr).map(|file| own_folder.join(file)).collect();
            let mut outputs: Vec<_> = step.outputs.iter().map(|output| folder.join(output)).collect();
            outputs.retain(|output| !written.iter().any(|file| paths::located(file) == paths::located(output)));
            let writes = step.writes_by_itself || written.is_empty() && step.has_effect(Effect::Writes);
            let claim = match step.effect() {
                Effect::Unknown | Effect::Destructive => Claim::Nothing,
                _ if !writes && outputs.is_empty() => Claim::ChangesNoFile,
                _ if outputs.is_empty() || step.starts_commands => Claim::Nothing,
                _ => Claim::WritesOutputs,
            };
            line.calls.push(Call {
                claim,
                outputs,
                uploads: step.uploads,
                uses_network: step.has_effect(Effect::Network),
                ..Call::new(step.actual.clone(), own_folder, true)
            });
            line.written.extend(written);
        }
        line
    }
}

impl Call {
    /// A call that no manifest describes.
    pub(crate) fn new(words: Vec<String>, folder: PathBuf, is_literal: bool) -> Self {
        Self {
            words,
            folder,
            is_literal,
            claim: Claim::Nothing,
            outputs: Vec::new(),
            uploads: false,
            uses_network: false,
        }
    }

    /// Stands for texts that no program is given as words.
    #[cfg(feature = "cli")]
    pub(crate) fn mentioning(texts: &[String], folder: PathBuf) -> Self {
        Self::new([&[String::new()], texts].concat(), folder, false)
    }

    fn program(&self) -> &str {
        let name = self.words.first().map_or("", String::as_str);
        // A script of the user's may have any name.
        ["/usr/bin/", "/bin/"].iter().find_map(|folder| name.strip_prefix(folder)).unwrap_or(name)
    }

    fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }
}

impl Reach {
    pub(super) fn of(line: &Line) -> Self {
        Self::find(line, true)
    }

    /// Leaves out what can never stand in the way of undoing.
    pub(super) fn without_precautions(line: &Line) -> Self {
        let mut reach = Self::find(line, false);
        reach.roots.retain(|root| root.ground != Ground::Precaution);
        reach
    }

    /// Looking up every word as a path is slow, and only adds precautions for a call whose outputs are known.
    fn find(line: &Line, tries_every_word: bool) -> Self {
        let mut reach = Self { folder: line.folder.clone(), spares_objects: true, ..Self::default() };
        let written = line.written.iter().filter(|file| *file != Path::new("/dev/null"));
        written.for_each(|file| reach.add(file, Extent::Tree, Touch::Writes, Ground::Told));
        let (mut changers, mut has_guessed) = (usize::from(!reach.roots.is_empty()), false);
        for call in &line.calls {
            let known = reach.roots.len();
            has_guessed |= reach.add_call(call, tries_every_word);
            changers += usize::from(reach.roots.len() > known);
        }
        // One command may hand a name to another, or make a link for it.
        if has_guessed || changers > 1 && line.calls.iter().any(|call| call.program() == "ln") {
            let calls = line.calls.iter().chain(&line.mentions);
            calls.clone().for_each(|call| reach.add_named(call, Ground::Guessed));
            for path in calls.flat_map(indirect::paths) {
                reach.add(&path, Extent::Tree, Touch::Writes, Ground::Guessed);
            }
        }
        if let Some(word) = line.untold.first() {
            reach.object(Gap::Unwatched, format!("changes to `{word}`, if that is outside this folder"));
        }
        let may_vanish = line.is_sandboxed && reach.roots.iter().any(|root| !root.path.starts_with(&line.folder));
        for root in reach.roots.iter_mut().filter(|root| root.touch == Touch::Moves) {
            // A moved file may be changed under its new name.
            if changers > 1 {
                root.touch = Touch::Writes;
            } else if may_vanish {
                root.touch = Touch::Removes;
            }
        }
        reach
    }

    /// `path` as the user would write it.
    pub(super) fn shown(&self, path: &Path) -> String {
        match path.strip_prefix(&self.folder) {
            Ok(inner) if inner.as_os_str().is_empty() => "this folder".to_owned(),
            inner => names::shown(inner.unwrap_or(path)),
        }
    }

    /// Returns whether its paths had to be guessed.
    fn add_call(&mut self, call: &Call, tries_every_word: bool) -> bool {
        let program = call.program();
        if call.uploads || programs::changes_another_machine(call) {
            self.object(Gap::Elsewhere, format!("anything uploaded or changed on another machine by `{program}`"));
        }
        if call.claim == Claim::ChangesNoFile || is_in("readers", program) {
            return false;
        }
        indirect::worktrees(call).iter().for_each(|it| self.add(it, Extent::Tree, Touch::MayRemove, Ground::Told));
        indirect::side_folders(call).iter().for_each(|it| self.add(it, Extent::Tree, Touch::Writes, Ground::Told));
        let known = self.roots.len();
        if programs::tell(call, self).is_some() {
            return false;
        }
        self.roots.truncate(known);
        call.outputs.iter().for_each(|output| self.add_output(output));
        if call.claim == Claim::WritesOutputs {
            self.add(&call.folder, Extent::Tree, Touch::Writes, Ground::Precaution);
            if tries_every_word {
                self.add_named(call, Ground::Precaution);
            }
            return false;
        }
        // Such as an installer.
        if is_in("outside", program) || call.uses_network && !call.uploads {
            self.object(Gap::Elsewhere, format!("what `{program}` changes other than files in this folder"));
        }
        // It may be started by `xargs`, `find -exec` or a shell.
        let inner = call.words.iter().flat_map(|word| word.split([' ', '\t', '\n', ';', '|', '&', '(']));
        let reach = if is_in("starters", program) { usize::MAX } else { 1 };
        if let Some(destroyer) =
            inner.take(reach).find(|word| is_in("destroyers", word.rsplit('/').next().unwrap_or(word)))
        {
            self.destroy(destroyer);
        }
        self.spares_objects = false;
        self.add(&call.folder, Extent::Tree, Touch::Writes, Ground::Guessed);
        true
    }

    fn add_output(&mut self, output: &Path) {
        self.add(output, Extent::Tree, Touch::Writes, Ground::Told);
        self.add_pattern(output, Ground::Told);
    }

    /// Any word may be a path, or end in one.
    fn add_named(&mut self, call: &Call, ground: Ground) {
        for word in call.arguments().iter().filter(|word| !word.contains("://") && !word.contains('\n')) {
            let attached = word.strip_prefix('-').and_then(|rest| rest.get(1..));
            let parts = [word.split_once('=').map(|(_, value)| value), attached, word.strip_prefix('@')];
            // `-d/` names a separator.
            let parts = parts.into_iter().flatten().filter(|part| !matches!(*part, "/" | "."));
            for name in parts.chain([word.as_str()]).filter(|name| !name.is_empty()) {
                let path = call.folder.join(name);
                let is_file = path.is_file() && ground == Ground::Guessed;
                self.add(&path, Extent::Tree, Touch::Writes, if is_file { Ground::Told } else { ground });
                if name.contains('/') && !path.exists() && !self.add_pattern(&path, ground) {
                    self.add(&path, Extent::Prefixed, Touch::Writes, ground);
                }
            }
        }
    }

    /// Adds all that `path` could stand for, if it is a pattern.
    fn add_pattern(&mut self, path: &Path, ground: Ground) -> bool {
        let Some(text) = path.to_str() else { return false };
        // A folder that is there is no pattern, whatever its name.
        let fixed = path.ancestors().find(|folder| folder.exists()).map_or(0, |folder| folder.as_os_str().len());
        let Some(end) = text.get(fixed..).and_then(|rest| rest.find(WILDCARDS)).map(|at| fixed + at) else {
            return false;
        };
        let start = &text[..end];
        if start.ends_with('/') || text[end..].contains('/') {
            let folder = &start[..start.rfind('/').map_or(0, |at| at + 1)];
            // `/^a*$/d` is a script, and names no folder.
            if folder.len() > 1 {
                self.add(Path::new(folder), Extent::Tree, Touch::Writes, ground.max(Ground::Guessed));
            }
        } else {
            self.add(Path::new(start), Extent::Prefixed, Touch::Writes, ground);
        }
        true
    }

    fn add(&mut self, path: &Path, extent: Extent, touch: Touch, ground: Ground) {
        let text = path.as_os_str().as_encoded_bytes();
        let follows = !matches!(touch, Touch::Moves | Touch::Removes) || text.ends_with(b"/") || text.ends_with(b"/.");
        let own = paths::located(path);
        // A link may be replaced, or written through.
        if follows && own.is_symlink() && !own.starts_with("/dev") {
            self.roots.push(Root { path: paths::real(path), extent, touch, ground });
        }
        self.roots.push(Root { path: own, extent, touch, ground });
    }

    fn destroy(&mut self, program: &str) {
        self.destroys = true;
        self.object(Gap::NoCopy, format!("what `{program}` destroys: no copy of it is kept"));
    }

    fn object(&mut self, kind: Gap, what: String) {
        self.obstacles.push(Obstacle { kind, what });
    }
}

fn is_in(class: &str, word: &str) -> bool {
    lists::rows(CLASSES, " ").any(|(name, mut words)| name == class && words.any(|known| known == word))
}
