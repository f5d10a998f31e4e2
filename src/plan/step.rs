//! One checked command.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::hits::{Foresight, Search};
use super::ledger::{Placing, Touch};
use super::{Answers, Effect, builtin};
use crate::manifest::Fate;

const NOT_UNDOABLE: &str = "cannot be undone: ";

/// A command that its manifest accepts. It displays as a command line, with secrets masked.
#[derive(Clone, Default)]
pub struct Step {
    pub(super) shown: Vec<String>,
    pub(super) text: String,
    pub(super) effects: Vec<Effect>,
    pub(super) missing: Vec<Missing>,
    pub(super) pipe: bool,
    pub(super) warnings: Vec<String>,
    /// The words that run: variables are expanded and secrets are not masked.
    pub(crate) actual: Vec<String>,
    pub(crate) stdin: Option<String>,
    pub(crate) stdout: Option<String>,
    pub(crate) append: bool,
    pub(crate) stderr: Option<String>,
    pub(crate) append_stderr: bool,
    pub(crate) merges_stderr: bool,
    /// Where it runs. Its words and redirections start from here, which after a `cd` is not the plan's folder.
    pub(crate) folder: PathBuf,
    pub(crate) comment: String,
    /// The command's own path in its manifest, whatever alias was used.
    pub(crate) command: String,
    /// The local paths that the step declares it writes, from the plan's folder.
    pub(crate) outputs: Vec<String>,
    /// The files that it reads and that are there already, from the plan's folder.
    pub(crate) inputs: Vec<String>,
    /// Variables that the step names and that have no value.
    pub(crate) unset: Vec<String>,
    pub(crate) is_unverified: bool,
    pub(crate) runs_program: bool,
    /// Only its sed or awk script may do so, or write a file.
    pub(crate) has_open_script: bool,
    pub(crate) human_only: bool,
    /// It sends local data to another machine.
    pub(crate) uploads: bool,
    /// Where it sends that, as far as the request does not say so.
    pub(crate) unnamed_places: Vec<String>,
    /// What it would delete or overwrite that only a person may agree to.
    pub(crate) danger: Option<String>,
    /// It loses a file by giving its name to another, among several moves.
    pub(crate) has_clash: bool,
    /// It is destructive unless the ledger finds that each of its outputs has a free name.
    pub(super) may_replace: bool,
    /// It may write over files that are there, be they named or in a folder that is.
    pub(super) replaces_files: bool,
    /// Its data files show that the result would be wrong.
    pub(crate) goes_wrong: bool,
    pub(super) touches: Vec<Touch>,
    pub(super) placing: Placing,
    /// What becomes of files whose names only the run will tell.
    pub(super) open_fate: Option<Fate>,
    pub(super) search: Option<Search>,
    pub(crate) answers: Answers,
    pub(crate) foresight: Option<Arc<Foresight>>,
    pub(crate) lacks_input: bool,
    pub(crate) starts_commands: bool,
    pub(super) starts_unread_command: bool,
    /// It writes other than by a redirection.
    pub(crate) writes_by_itself: bool,
    /// `None` until a store has assessed the plan.
    pub(super) undoability: Option<Undoability>,
}

/// How much of a step undo could take back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Undoability {
    Whole,
    /// All that it does to local files.
    LocalPart,
    /// It could lose something for good.
    Lossy,
}

/// A value that must be supplied before a step can run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    pub(super) name: String,
    pub(super) help: String,
    pub(super) choices: Vec<String>,
    pub(super) is_secret: bool,
    pub(super) takes_several: bool,
    pub(super) is_path: bool,
    /// The index of the step, and the name of the placeholder in it.
    pub(super) step: usize,
    pub(super) placeholder: String,
}

impl Step {
    /// The words as they are shown: `$NAME` stays as written, and `<secret>` and `<name>` stand for secret and missing
    /// values.
    pub fn argv(&self) -> &[String] {
        &self.shown
    }

    /// The gravest of the step's effects.
    pub fn effect(&self) -> Effect {
        self.effects.iter().copied().max().unwrap_or(Effect::Unknown)
    }

    /// Whether `effect` is among the step's effects, even if a graver one is too.
    pub fn has_effect(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }

    /// The values that are still needed.
    pub fn missing(&self) -> &[Missing] {
        &self.missing
    }

    /// Whether the step's output feeds the next step.
    pub fn pipe(&self) -> bool {
        self.pipe
    }

    /// What to know before approving: absent inputs, files that would be overwritten, unverified words.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether undo could take back all that the step does. If not, one of the [warnings](Self::warnings) says why.
    ///
    /// Until the plan is [assessed](crate::pipeline::undo::Store::assess), that holds only for a step that just reads.
    pub fn is_undoable(&self) -> bool {
        self.undoability.map_or(self.effect() == Effect::Reads, |found| found == Undoability::Whole)
    }

    /// Whether it was found that it could lose what undo cannot bring back.
    pub(crate) fn could_lose(&self) -> bool {
        self.undoability == Some(Undoability::Lossy)
    }

    pub(crate) fn is_assessed(&self) -> bool {
        self.undoability.is_some()
    }

    pub(crate) fn set_undoability(&mut self, undoability: Undoability, reasons: &[String]) {
        self.undoability = Some(undoability);
        self.warnings.retain(|warning| !warning.starts_with(NOT_UNDOABLE));
        self.warnings.extend(reasons.iter().map(|reason| format!("{NOT_UNDOABLE}{reason}")));
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Whether it only sets the folder of the later steps, and so starts no process.
    pub(crate) fn is_cd(&self) -> bool {
        self.actual.first().is_some_and(|program| program == builtin::CD)
    }

    /// Takes on what a command that it starts does.
    pub(super) fn absorb(&mut self, inner: Self) {
        self.effects.extend(inner.effects);
        // It may run many times, or in another folder.
        self.effects.extend(inner.may_replace.then_some(Effect::Destructive));
        self.warnings.extend(inner.warnings);
        self.touches.extend(inner.touches);
        self.unnamed_places.extend(inner.unnamed_places);
        self.open_fate = self.open_fate.max(inner.open_fate);
        self.search = self.search.take().or(inner.search);
        self.foresight = self.foresight.take().or(inner.foresight);
        self.placing = inner.placing;
        self.is_unverified |= inner.is_unverified;
        self.runs_program |= inner.runs_program;
        self.human_only |= inner.human_only;
        self.uploads |= inner.uploads;
        self.writes_by_itself |= inner.writes_by_itself;
        self.starts_unread_command |= inner.starts_unread_command;
        self.starts_commands = true;
    }

    /// Notes that it starts something that we cannot check.
    pub(super) fn start_unread(&mut self) {
        self.effects.push(Effect::Unknown);
        (self.runs_program, self.starts_unread_command, self.starts_commands) = (true, true, true);
    }

    pub(crate) fn pipeline_text(steps: &[Self]) -> String {
        steps.iter().map(|step| step.text.as_str()).collect::<Vec<_>>().join(" | ")
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Step").field(&self.text).finish()
    }
}

impl Missing {
    /// The option's spelling or the positional's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the manifest says about it.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// The values allowed, if they are limited.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// Whether to ask without echo.
    pub fn is_secret(&self) -> bool {
        self.is_secret
    }
}
