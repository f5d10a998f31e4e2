//! Running what a turn has approved, with its copies for undo and its log.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Outcome;
use crate::pipeline::events::{Entry, Recorder};
use crate::pipeline::{self, Approved, Confined, Exit, Input, Output, Process, Rehearsable, Runner, undo};
use crate::plan::{Plan, Step};

const ERRORS_KEPT: usize = 16 << 10;
/// The toolkit's commands that work on files, under all their names. They ask nothing, so they need no terminal.
const TOOLKIT_GROUPS: [&str; 10] =
    ["acquire", "import", "process", "transform", "visualize", "render", "disseminate", "export", "decimate", "run"];
const OUTPUT_KEPT: usize = 1 << 20;

/// A plan that has passed the gate.
pub struct Job {
    approved: Approved<Plan>,
    undo: Option<undo::Store>,
    /// It may overwrite a file of which no copy could be kept.
    may_destroy: bool,
    agrees_to_loss: Option<Box<dyn Fn() -> bool + Send>>,
    watch: Watch,
}

/// A plan that may be rehearsed, and nothing else.
pub struct Trial {
    rehearsable: Rehearsable,
    watch: Watch,
}

/// What is happening in a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The steps of one line are about to start.
    Starting(&'a [Step]),
    /// They have ended.
    Finished(&'a [Step], &'a Exit),
    /// A copy for undo or the log could not be written.
    Warning(&'a str),
    /// Files are being copied for undo, before a line starts.
    Copying {
        /// The bytes so far.
        done: u64,
        /// The bytes in all.
        total: u64,
    },
    /// The run has ended, and its copies for undo hold space that the user may expect to be free.
    Notice(&'a str),
}

/// How a run went.
#[derive(Debug)]
pub struct Report {
    pub(super) turn: u64,
    pub(super) lines_done: usize,
    pub(super) outcome: Outcome,
    stdout: String,
    start_error: Option<io::Error>,
}

/// What becomes of the streams that steps would inherit.
#[derive(Clone, Default)]
pub(crate) struct Streams {
    /// The output goes to the [`Report`].
    pub(crate) captures: bool,
    /// What a step reads in place of our own input.
    pub(crate) input: Option<Input>,
    /// Takes the error output of the Python toolkit's commands.
    pub(crate) toolkit_errors: Option<pipeline::Tap>,
}

/// What a run and a rehearsal share.
pub(super) struct Watch {
    recorder: Recorder,
    /// Keeping the end of the error output takes the terminal from it, so that is done only if a fix can be offered.
    keeps_errors: bool,
    streams: Streams,
    turn: u64,
}

struct Watched<'a, R: ?Sized> {
    runner: &'a mut R,
    watch: &'a Watch,
    /// Why the next line must not start.
    objection: &'a Cell<Option<io::Error>>,
}

impl Job {
    pub(super) fn new(approved: Approved<Plan>, undo: Option<undo::Store>, may_destroy: bool, watch: Watch) -> Self {
        Self { approved, undo, may_destroy, agrees_to_loss: None, watch }
    }

    /// What will run.
    pub fn plan(&self) -> &Plan {
        self.approved.action()
    }

    /// Keeps the steps' output for [`Report::stdout`], up to 1 MiB a line, and gives them no input.
    pub fn capture(self) -> Self {
        self.with_streams(Streams { captures: true, input: Some(Input::Null), toolkit_errors: None })
    }

    /// Sets how to ask a person whether a line may run although a copy for undo has failed. The cause comes first, as
    /// a [`Progress::Warning`].
    pub fn ask_before_loss(self, agrees: impl Fn() -> bool + Send + 'static) -> Self {
        Self { agrees_to_loss: Some(Box::new(agrees)), ..self }
    }

    pub(crate) fn with_streams(mut self, streams: Streams) -> Self {
        self.watch.streams = streams;
        self
    }

    /// Runs the lines in order, until one fails or `cancel` is set.
    ///
    /// If the session has records, the files that a line would change are copied first. A line does not start when that
    /// fails, unless the session allows destructive steps or [a person agrees](Self::ask_before_loss).
    pub fn run(
        self,
        runner: &mut dyn Runner,
        cancel: &AtomicBool,
        on_progress: &mut dyn FnMut(Progress<'_>),
    ) -> Report {
        let plan = self.plan();
        let mut recording = self.undo.as_ref().map(|store| store.begin(plan.folder()));
        let mut keep = |steps: &[Step], on_progress: &mut dyn FnMut(Progress<'_>)| {
            let mut progress = |done, total| on_progress(Progress::Copying { done, total });
            match recording.as_mut().map(|recording| recording.keep_steps(steps, cancel, &mut progress)) {
                _ if cancel.load(Ordering::Relaxed) => Err(io::ErrorKind::Interrupted.into()),
                Some(Err(cause)) if self.may_destroy => Ok(vec![cause.to_string()]),
                Some(Err(cause)) => match &self.agrees_to_loss {
                    Some(agrees) => {
                        on_progress(Progress::Warning(&plan.secrets().mask(&cause.to_string())));
                        if agrees() { Ok(Vec::new()) } else { Err(io::Error::other("it could not have been undone")) }
                    }
                    None => Err(io::Error::other(format!("{cause}; --allow-destructive runs it anyway"))),
                },
                _ => Ok(Vec::new()),
            }
        };
        let report = self.watch.follow(plan, runner, &mut keep, on_progress, |runner, on_progress| {
            pipeline::run_with(&self.approved, runner, cancel, on_progress)
        });
        match recording.map(undo::Recording::finish) {
            Some(Ok(receipt)) => receipt.notice().iter().for_each(|notice| on_progress(Progress::Notice(notice))),
            Some(Err(error)) => on_progress(Progress::Warning(&format!("this cannot be undone: {error}"))),
            None => {}
        }
        report
    }
}

impl Trial {
    pub(super) fn new(rehearsable: Rehearsable, watch: Watch) -> Self {
        Self { rehearsable, watch }
    }

    /// What will be rehearsed.
    pub fn plan(&self) -> &Plan {
        self.rehearsable.plan()
    }

    pub(crate) fn with_streams(mut self, streams: Streams) -> Self {
        self.watch.streams = streams;
        self
    }

    /// Runs the lines in order where they can change nothing, until one fails or `cancel` is set.
    pub fn run(
        &self,
        runner: &mut dyn Confined,
        cancel: &AtomicBool,
        on_progress: &mut dyn FnMut(Progress<'_>),
    ) -> Report {
        self.watch.follow(self.plan(), runner, &mut |_, _| Ok(Vec::new()), on_progress, |runner, on_progress| {
            pipeline::rehearse_with(&self.rehearsable, runner, cancel, on_progress)
        })
    }
}

impl Report {
    /// How it ended.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Whether every line succeeded.
    pub fn is_done(&self) -> bool {
        matches!(self.outcome, Outcome::Done)
    }

    /// The steps' output, if it was [captured](Job::capture).
    pub fn stdout(&self) -> &str {
        &self.stdout
    }

    /// Ends the turn with an error that the driver tells of itself.
    pub(crate) fn abandon(&mut self, code: u8) {
        self.outcome = Outcome::Abandoned(code);
    }

    /// The runner's own error, if a step could not be started.
    pub(crate) fn start_error(&self) -> Option<&io::Error> {
        self.start_error.as_ref()
    }
}

type BeforeLine<'a> = dyn FnMut(&[Step], &mut dyn FnMut(Progress<'_>)) -> io::Result<Vec<String>> + 'a;
type Ending = Result<pipeline::Outcome, pipeline::Error>;

impl Watch {
    pub(super) fn new(recorder: Recorder, keeps_errors: bool, turn: u64) -> Self {
        Self { recorder, keeps_errors, streams: Streams::default(), turn }
    }

    /// Calls `start` with a runner that sets the streams, and logs each line. `before_line` gives warnings, or objects.
    fn follow<R: Runner + ?Sized>(
        &self,
        plan: &Plan,
        runner: &mut R,
        before_line: &mut BeforeLine<'_>,
        on_progress: &mut dyn FnMut(Progress<'_>),
        start: impl FnOnce(&mut Watched<'_, R>, &mut dyn FnMut(pipeline::Progress<'_>)) -> Ending,
    ) -> Report {
        let objection = &Cell::new(None);
        let (mut lines_done, mut stdout) = (0, String::new());
        let ending = start(&mut Watched { runner, watch: self, objection }, &mut |progress| match progress {
            pipeline::Progress::Starting(steps) => match before_line(steps, on_progress) {
                Ok(warnings) => {
                    warnings.iter().for_each(|warning| on_progress(Progress::Warning(&plan.secrets().mask(warning))));
                    on_progress(Progress::Starting(steps));
                }
                Err(error) => objection.set(Some(error)),
            },
            pipeline::Progress::Finished(steps, exit) => {
                on_progress(Progress::Finished(steps, exit));
                let (line, ok) = (Step::pipeline_text(steps), exit.code() == 0);
                tracing::debug!(line, code = exit.code(), "ran");
                if let Err(warning) = self.recorder.log(&Entry::Exec { cmd: &line, returncode: exit.code(), ok }) {
                    on_progress(Progress::Warning(&warning));
                }
                stdout += exit.stdout();
                lines_done += usize::from(ok);
            }
        });
        let (outcome, start_error) = match ending {
            Ok(pipeline::Outcome::Done) => (Outcome::Done, None),
            Ok(pipeline::Outcome::Interrupted) => (Outcome::Interrupted, None),
            Ok(pipeline::Outcome::Failed(exit)) => (Outcome::Failed(exit), None),
            Err(pipeline::Error::Io(error)) if error.kind() == io::ErrorKind::Interrupted => {
                (Outcome::Interrupted, None)
            }
            Err(pipeline::Error::Io(error)) => {
                (Outcome::NotStarted(plan.secrets().mask(&error.to_string())), Some(error))
            }
            Err(other) => (Outcome::Refused(other), None),
        };
        Report { turn: self.turn, lines_done, outcome, stdout, start_error }
    }
}

impl<R: Runner + ?Sized> Runner for Watched<'_, R> {
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> io::Result<Exit> {
        self.objection.take().map_or(Ok(()), Err)?;
        let mut pipeline = pipeline.to_vec();
        for process in &mut pipeline {
            if let Some(tap) = &self.watch.streams.toolkit_errors
                && process.stderr == Output::Inherit
                && matches!(&process.argv[..], [program, group, ..] if program == "zyra" && TOOLKIT_GROUPS.contains(&group.as_str()))
            {
                process.stderr = Output::Watch(ERRORS_KEPT, tap.clone());
            }
            if self.watch.keeps_errors && process.stderr == Output::Inherit {
                process.stderr = Output::Tee(ERRORS_KEPT);
            }
            if self.watch.streams.captures && process.stdout == Output::Inherit {
                process.stdout = Output::Capture(OUTPUT_KEPT);
            }
        }
        if let (Some(first), Some(input)) = (pipeline.first_mut(), &self.watch.streams.input)
            && first.stdin == Input::Inherit
        {
            first.stdin = input.clone();
        }
        self.runner.run(&pipeline, cancel)
    }
}

impl<R: Confined + ?Sized> Confined for Watched<'_, R> {}

impl std::fmt::Debug for Job {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Job").field(&self.plan().steps()).finish()
    }
}

impl std::fmt::Debug for Trial {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Trial").field(&self.plan().steps()).finish()
    }
}

pub(crate) fn is_undo(step: &Step) -> bool {
    matches!(step.command.as_str(), "undo" | "redo") && step.argv().first().is_some_and(|program| program == "zyra")
}
