//! Running processes on this machine.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Exit, Input, Output, Process, Runner};
use crate::sys::files::about;
use crate::sys::process::{self, Collector, Keep};

/// The terminal has most likely sent Ctrl-C to the children too, and a second one would cut their clean-up short.
const REPEAT_INTERRUPT_AFTER: Duration = Duration::from_millis(500);
const KILL_AFTER: Duration = Duration::from_secs(3);
/// How much is kept of an error output that is read only to tell an answer from a failure.
const RELAYED_ERRORS: usize = 4 << 10;

/// Runs processes directly, wiring pipes and files itself.
#[derive(Clone, Debug, Default)]
pub struct HostRunner {
    programs: HashMap<String, PathBuf>,
}

enum Ending {
    /// The status of each child.
    Exited(Vec<i32>),
    Stopped(Exit),
}

/// Children that are ended and reaped however running them ends.
#[derive(Default)]
struct Children {
    all: Vec<Child>,
    has_groups: bool,
}

impl HostRunner {
    /// Runs the file at `path` for the program called `name`, instead of searching `PATH`.
    pub fn with_program(mut self, name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.programs.insert(name.into(), path.into());
        self
    }

    fn command(&self, process: &Process) -> io::Result<Command> {
        let (name, arguments) = process.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        process.folder.metadata().map_err(|error| about(&process.folder, error))?;
        let mut command = Command::new(self.programs.get(name).map_or(Path::new(name), PathBuf::as_path));
        if !process.inherits_environment {
            command.env_clear();
        }
        command.args(arguments).current_dir(&process.folder).envs(process.environment.iter().cloned());
        command.stdin(match &process.stdin {
            Input::Inherit => Stdio::inherit(),
            Input::Null => Stdio::null(),
            Input::File(path) => File::open(process.folder.join(path)).map_err(|error| about(path, error))?.into(),
        });
        Ok(command)
    }
}

impl Runner for HostRunner {
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> io::Result<Exit> {
        let mut children = Children::default();
        children.has_groups = pipeline.first().is_some_and(|first| first.stdin == Input::Null);
        let (mut stdout, mut stderr, mut pipe) = (None, Vec::new(), None);
        for (index, process) in pipeline.iter().enumerate() {
            let mut command = self.command(process)?;
            let is_last = index + 1 == pipeline.len();
            if let Some(pipe) = pipe.take() {
                command.stdin(pipe);
            }
            pipe = connect(&mut command, process, is_last)?;
            if children.has_groups {
                process::give_own_group(&mut command);
            }
            let mut child = command.spawn().map_err(|error| about(Path::new(&process.argv[0]), error))?;
            if is_last {
                stdout = collect(pipe.take(), &process.stdout, io::stdout());
            }
            stderr.push(collect(child.stderr.take(), &error_output(process), io::stderr()));
            children.all.push(child);
        }
        let ending = children.wait(pipeline.iter().filter_map(Process::timeout).min(), cancel)?;
        drop(children);
        let text = |collector: Collector| String::from_utf8_lossy(&collector.finish()).into_owned();
        let errors: Vec<_> = stderr.into_iter().map(|collector| collector.map(text).unwrap_or_default()).collect();
        let mut exit = match ending {
            Ending::Stopped(exit) => exit,
            Ending::Exited(codes) => {
                let has_failed =
                    |&at: &usize| pipeline[at].answers.is_failure(codes[at], &errors[at], at + 1 < codes.len());
                Exit::new((0..codes.len()).find(has_failed).map_or(0, |at| codes[at]))
            }
        };
        exit.stdout = stdout.map(text).unwrap_or_default();
        exit.stderr = errors.concat();
        Ok(exit)
    }
}

impl Children {
    fn wait(&mut self, timeout: Option<Duration>, cancel: &AtomicBool) -> io::Result<Ending> {
        let started = Instant::now();
        let (mut cancelled, mut has_repeated) = (None, false);
        loop {
            let statuses = self.all.iter_mut().map(Child::try_wait).collect::<io::Result<Vec<_>>>()?;
            if let Some(codes) =
                statuses.into_iter().map(|status| status.map(process::exit_code)).collect::<Option<Vec<_>>>()
            {
                return Ok(Ending::Exited(codes));
            } else if timeout.is_some_and(|timeout| started.elapsed() > timeout) {
                return Ok(Ending::Stopped(Exit { timed_out: true, ..Exit::new(124) }));
            } else if cancel.load(Ordering::Relaxed) {
                let waited = cancelled.get_or_insert_with(Instant::now).elapsed();
                if waited > KILL_AFTER || self.has_groups {
                    return Ok(Ending::Stopped(Exit::new(130)));
                } else if waited > REPEAT_INTERRUPT_AFTER && !std::mem::replace(&mut has_repeated, true) {
                    self.all.iter_mut().for_each(process::interrupt);
                }
            }
            std::thread::sleep(process::poll_interval(started));
        }
    }
}

impl Drop for Children {
    fn drop(&mut self) {
        for child in &mut self.all {
            if self.has_groups {
                process::kill_group(child);
            }
            // Both fail only for a child that is gone.
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// Gives `command` its output and its error output. Returns the other end, if its output is a pipe.
fn connect(command: &mut Command, process: &Process, is_last: bool) -> io::Result<Option<io::PipeReader>> {
    let open = |output: &Output| {
        let (Output::File(path) | Output::Append(path)) = output else { return Ok(None) };
        let append = matches!(output, Output::Append(_));
        let file =
            File::options().create(true).write(true).append(append).truncate(!append).open(process.folder.join(path));
        file.map(Some).map_err(|error| about(path, error))
    };
    let (reader, stdout, same): (_, Stdio, Stdio) = match open(&process.stdout)? {
        Some(file) if is_last => (None, file.try_clone()?.into(), file.into()),
        _ if is_last && matches!(process.stdout, Output::Inherit | Output::Merged) => {
            (None, Stdio::inherit(), io::stdout().into())
        }
        _ => {
            let (reader, writer) = io::pipe()?;
            (Some(reader), writer.try_clone()?.into(), writer.into())
        }
    };
    command.stdout(stdout).stderr(match (error_output(process), open(&process.stderr)?) {
        (_, Some(file)) => file.into(),
        (Output::Merged, _) => same,
        (Output::Capture(_) | Output::Tee(_) | Output::Watch(..), _) => Stdio::piped(),
        _ => Stdio::inherit(),
    });
    Ok(reader)
}

fn error_output(process: &Process) -> Output {
    match &process.stderr {
        Output::Inherit if process.answers.is_relayed => Output::Tee(RELAYED_ERRORS),
        other => other.clone(),
    }
}

fn collect(
    pipe: Option<impl io::Read + Send + 'static>,
    output: &Output,
    own: impl io::Write + Send + 'static,
) -> Option<Collector> {
    match *output {
        Output::Capture(bytes) => Some(Collector::start(pipe, Keep::Ends(bytes), io::sink())),
        Output::Watch(bytes, ref tap) => Some(Collector::start(pipe, Keep::Ends(bytes), tap.clone())),
        Output::Tee(bytes) => Some(Collector::start(pipe, Keep::Ends(bytes), own)),
        _ => None,
    }
}
