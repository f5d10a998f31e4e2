//! What a plan's steps do to files, followed from step to step.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Effect, Step, Workspace};
use crate::manifest::{Fate, Role};
use crate::syntax::quote;
use crate::sys::paths;

/// A local path that a step names.
#[derive(Clone, Debug)]
pub(super) struct Touch {
    /// As the program gets it.
    pub(super) path: String,
    /// As the preview shows it.
    pub(super) shown: String,
    pub(super) role: Option<Role>,
    pub(super) fate: Option<Fate>,
    pub(super) appends: bool,
    /// It is the target of `>` or its like, and so is opened before the program starts.
    pub(super) is_redirection: bool,
}

/// How a step puts files in their place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placing {
    /// What is there already is kept, or the user is asked.
    pub(super) spares: bool,
    /// The destination is the new name, even if it is a folder.
    pub(super) is_exact: bool,
}

#[derive(Clone, Copy)]
struct Made {
    /// The step's number.
    by: usize,
    is_folder: bool,
    /// It is the only copy of a file that the user had.
    is_moved: bool,
    is_read: bool,
    /// Nothing was in it when it was made.
    was_empty: bool,
}

/// The files that the steps so far make and take away.
#[derive(Default)]
pub(super) struct Ledger {
    made: HashMap<PathBuf, Made>,
    gone: HashSet<PathBuf>,
    /// The steps that move a file onto one that the user had.
    replacing: Vec<usize>,
    moves: usize,
}

/// One name for a path, whichever way it is written. A link stays itself.
pub(super) fn place(path: &Path) -> PathBuf {
    match (path.parent().and_then(|parent| parent.canonicalize().ok()), path.file_name()) {
        (Some(parent), Some(name)) => parent.join(name),
        _ => paths::located(path),
    }
}

impl Ledger {
    /// Notes what step `number` does, and warns of absent inputs and of what it would overwrite.
    pub(super) fn admit(&mut self, step: &mut Step, number: usize, workspace: &Workspace) {
        let touches = step.touches.clone();
        let is_placed = |touch: &&Touch| matches!(touch.fate, Some(Fate::Copied | Fate::Moved));
        let sources: Vec<_> = touches.iter().filter(is_placed).collect();
        // One stage of `zyra run` may read what another writes.
        let written = touches.iter().filter(|touch| touch.role == Some(Role::Output) && touch.fate.is_none());
        let made_here: HashSet<_> = written.map(|touch| &touch.path).collect();
        for touch in
            touches.iter().filter(|touch| touch.role != Some(Role::Output) || touch.fate == Some(Fate::Changed))
        {
            let at = place(&workspace.folder().join(&touch.path));
            self.made.entry(at.clone()).and_modify(|made| made.is_read = true);
            let is_literal = !touch.path.contains(['<', '$', '*', '%', '=']);
            if touch.role.is_some() && is_literal && !self.may_exist(&at) && !made_here.contains(&touch.path) {
                step.warnings.push(format!("{} does not exist", touch.shown));
                step.lacks_input = true;
            }
        }
        let is_output = |touch: &Touch| touch.role == Some(Role::Output) && !touch.is_redirection;
        note_replacement(step, !touches.iter().any(is_output));
        for touch in &touches {
            let at = place(&workspace.folder().join(&touch.path));
            // Whether a link to a folder is entered or replaced depends on the program.
            note_replacement(
                step,
                is_output(touch) && if sources.is_empty() { self.is_taken(&at) } else { at.is_symlink() },
            );
            match (touch.role, touch.fate) {
                (_, Some(Fate::Created)) if at.exists() && !self.is_gone(&at) => {}
                // Only a folder that is created counts as an output.
                (role, Some(Fate::Created)) => {
                    self.make(at.clone(), number, role.is_some(), false);
                    self.made.entry(at).and_modify(|made| made.was_empty = true);
                }
                (Some(Role::Output), None) if !sources.is_empty() && !touch.is_redirection => {
                    self.place_sources(step, number, &sources, touch, workspace)
                }
                (Some(Role::Output), None) if self.is_folder(&paths::real(&at)) => {
                    if at.read_dir().is_ok_and(|mut entries| entries.next().is_some()) && !step.placing.spares {
                        step.warnings.push(format!("may change the files in {}", touch.shown));
                        step.replaces_files = true;
                    }
                    self.make(at, number, true, false);
                }
                (Some(Role::Output), None) => {
                    self.warn_of_overwriting(step, number, &paths::real(&at), &touch.shown, touch.appends);
                    self.make(at, number, false, false);
                }
                _ => {}
            }
        }
        for touch in touches.iter().filter(|touch| touch.fate >= Some(Fate::Moved)) {
            step.warnings.extend(link_on_the_way(touch, workspace));
            let at = place(&workspace.folder().join(&touch.path));
            if self.made.get(&at).is_none_or(|made| made.by != number) {
                self.made.remove(&at);
                self.gone.insert(at);
            }
        }
        step.warnings.dedup();
    }

    /// One move may be meant to replace a file. Among several, that is a clash of names.
    pub(super) fn close(self, steps: &mut [Step]) {
        if self.moves > 1 {
            self.replacing.iter().filter_map(|number| number.checked_sub(1)).for_each(|at| steps[at].has_clash = true);
        }
    }

    /// Whether anything will be at this [`place`] by now.
    pub(super) fn may_exist(&self, at: &Path) -> bool {
        at.ancestors().any(|above| self.made.contains_key(above)) || !self.is_gone(at) && at.symlink_metadata().is_ok()
    }

    /// Like [`Self::may_exist`], but knowing that a folder starts out empty.
    fn is_taken(&self, at: &Path) -> bool {
        let may_hold_it = |above: &Path| self.made.get(above).is_some_and(|made| above == at || !made.was_empty);
        at.ancestors().any(may_hold_it) || !self.is_gone(at) && at.symlink_metadata().is_ok()
    }

    fn is_gone(&self, at: &Path) -> bool {
        at.ancestors().any(|above| self.gone.contains(above))
    }

    fn make(&mut self, at: PathBuf, by: usize, is_folder: bool, is_moved: bool) {
        self.made.insert(at, Made { by, is_folder, is_moved, is_read: false, was_empty: false });
    }

    fn is_folder(&self, at: &Path) -> bool {
        self.made.get(at).map_or_else(|| !self.is_gone(at) && at.is_dir(), |made| made.is_folder)
    }

    fn place_sources(&mut self, step: &mut Step, number: usize, sources: &[&Touch], to: &Touch, workspace: &Workspace) {
        let destination = place(&workspace.folder().join(&to.path));
        let goes_inside =
            !step.placing.is_exact && (sources.len() > 1 || to.path.ends_with('/') || self.is_folder(&destination));
        for source in sources {
            let name = Path::new(&source.path).file_name().filter(|_| !source.path.ends_with("/."));
            let (at, shown) = match name {
                Some(name) if goes_inside => {
                    let shown = format!("{}/{}", to.shown.trim_end_matches('/'), quote(&name.to_string_lossy()));
                    (paths::real(&destination).join(name), shown)
                }
                _ => (destination.clone(), to.shown.clone()),
            };
            // Moving a file that the plan has just written puts a result in its place.
            let from = place(&workspace.folder().join(&source.path));
            let is_move = source.fate == Some(Fate::Moved) && self.made.get(&from).is_none_or(|made| made.is_moved);
            self.moves += usize::from(is_move);
            note_replacement(step, self.is_taken(&at));
            if self.is_folder(&at) {
                step.warnings.push(format!("may change the files in {shown}"));
                step.replaces_files = true;
            } else if !step.placing.spares && self.warn_of_overwriting(step, number, &at, &shown, false) && is_move {
                self.replacing.push(number);
            }
            let is_folder = self.is_folder(&from);
            self.make(at, number, is_folder, is_move);
        }
    }

    /// Returns whether a file that the user had is replaced.
    fn warn_of_overwriting(&self, step: &mut Step, number: usize, at: &Path, shown: &str, appends: bool) -> bool {
        match self.made.get(at).copied() {
            Some(_) if appends => {}
            Some(Made { by, is_moved, .. }) if by == number => {
                step.has_clash |= is_moved;
                step.warnings.push(format!("puts more than one file at {shown}"));
            }
            Some(Made { by, is_moved, is_read, .. }) => {
                step.has_clash |= is_moved && !is_read;
                step.warnings.push(format!("overwrites {shown}, the result of step {by}"));
            }
            None if at.is_file() && !self.is_gone(at) => {
                step.warnings.push(format!("{} {shown}", if appends { "appends to" } else { "overwrites" }));
                step.replaces_files = true;
                return true;
            }
            None => {}
        }
        false
    }
}

fn note_replacement(step: &mut Step, is_replaced: bool) {
    step.effects.extend((step.may_replace && is_replaced).then_some(Effect::Destructive));
}

/// `rm -r link/` empties the folder that the link leads to.
fn link_on_the_way(touch: &Touch, workspace: &Workspace) -> Option<String> {
    let path = Path::new(&touch.path);
    let is_followed = touch.path.ends_with('/') || touch.path.ends_with("/.");
    let is_link = |above: &&Path| {
        let whole: PathBuf = workspace.folder().join(above).components().collect();
        // The links on the way to the working folder, such as /tmp on macOS, surprise nobody.
        !workspace.folder().starts_with(&whole) && whole.is_symlink()
    };
    let link: PathBuf = path.ancestors().skip(usize::from(!is_followed)).find(is_link)?.components().collect();
    let target = paths::real(&workspace.folder().join(&link));
    let [link, target] = [link, target].map(|path| quote(&path.to_string_lossy()));
    Some(format!("reaches through the link {link} into {target}"))
}

/// A file that `pipeline` would empty, or keep filling, while it reads it.
pub(super) fn read_and_written<'a>(pipeline: &'a [Step], workspace: &Workspace) -> Option<&'a Touch> {
    let real = |path: &str| paths::real(&workspace.folder().join(path));
    for (writer, step) in pipeline.iter().enumerate() {
        for written in step.touches.iter().filter(|touch| touch.role == Some(Role::Output) && touch.fate.is_none()) {
            // A program may know how to write over its own input, as `sort -o` does.
            let readers = pipeline.iter().enumerate().filter(|(at, _)| written.is_redirection || *at != writer);
            let mut read =
                readers.flat_map(|(_, reader)| &reader.touches).filter(|touch| touch.role != Some(Role::Output));
            let target = real(&written.path);
            if !target.starts_with("/dev") && !target.is_dir() && read.any(|touch| is_same(&real(&touch.path), &target))
            {
                return Some(written);
            }
        }
    }
    None
}

fn is_same(one: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(one), Ok(other)) = (one.metadata(), other.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (one.dev(), one.ino()) == (other.dev(), other.ino());
    }
    one == other
}
