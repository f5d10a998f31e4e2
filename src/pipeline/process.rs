//! The seam between what is run and where it is run.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::plan::Answers;

/// Runs processes: on the host, in a sandbox, or in a test.
pub trait Runner {
    /// Runs `pipeline` to its end, with each process's output feeding the next. Stops it once `cancel` is set.
    ///
    /// # Errors
    ///
    /// If a process could not be started.
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> std::io::Result<Exit>;
}

/// A description of a process.
#[derive(Clone, PartialEq, Eq)]
pub struct Process {
    pub(crate) argv: Vec<String>,
    pub(crate) folder: PathBuf,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) inherits_environment: bool,
    pub(crate) stdin: Input,
    pub(crate) stdout: Output,
    pub(crate) stderr: Output,
    pub(crate) timeout: Option<Duration>,
    pub(crate) answers: Answers,
}

/// Where a process reads from, unless a pipe feeds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Our own input; the process also has the terminal.
    Inherit,
    /// Nothing. The process is kept away from the terminal, and whatever it starts ends with it.
    Null,
    /// A file.
    File(PathBuf),
}

/// Where a process writes to, unless it feeds a pipe.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Our own stream.
    Inherit,
    /// A file, from its start.
    File(PathBuf),
    /// The end of a file.
    Append(PathBuf),
    /// The [`Exit`], which keeps this many bytes from the start and the end.
    Capture(usize),
    /// Our own stream, and the [`Exit`] as for `Capture`.
    Tee(usize),
    /// The [`Tap`] as it comes, and the [`Exit`] as for `Capture`.
    Watch(usize, Tap),
    /// For the error output only: wherever the output goes, as with `2>&1`.
    Merged,
}

/// Takes a process's output as it comes. Each stream writes to a clone of its own.
#[derive(Clone)]
pub struct Tap {
    on_line: Arc<dyn Fn(&str) + Send + Sync>,
    line: Vec<u8>,
}

impl Tap {
    /// The rest of a longer line is dropped.
    const LINE_LIMIT: usize = 4096;

    pub(crate) fn new(on_line: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_line: Arc::new(on_line), line: Vec::new() }
    }
}

impl std::io::Write for Tap {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        for &byte in bytes {
            match byte {
                b'\n' | b'\r' if self.line.is_empty() => {}
                b'\n' | b'\r' => (self.on_line)(&String::from_utf8_lossy(&std::mem::take(&mut self.line))),
                _ if self.line.len() < Self::LINE_LIMIT => self.line.push(byte),
                _ => {}
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl PartialEq for Tap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.on_line, &other.on_line)
    }
}

impl Eq for Tap {}

impl fmt::Debug for Tap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tap").finish_non_exhaustive()
    }
}

/// How a pipeline ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exit {
    pub(crate) code: i32,
    pub(crate) timed_out: bool,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Process {
    /// A process with our own environment and streams, and no time limit.
    pub(crate) fn new(argv: Vec<String>, folder: impl Into<PathBuf>) -> Self {
        let (stdin, stdout, stderr) = (Input::Inherit, Output::Inherit, Output::Inherit);
        let (folder, environment, answers) = (folder.into(), Vec::new(), Answers::default());
        Self { argv, folder, environment, inherits_environment: true, stdin, stdout, stderr, timeout: None, answers }
    }

    /// The program and its arguments. They may hold secrets.
    pub fn argv(&self) -> &[String] {
        &self.argv
    }

    /// The working folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Its input.
    pub fn stdin(&self) -> &Input {
        &self.stdin
    }

    /// Its output.
    pub fn stdout(&self) -> &Output {
        &self.stdout
    }

    /// Its error output.
    pub fn stderr(&self) -> &Output {
        &self.stderr
    }

    /// Whether it exits with `status` to give an answer, as grep does when no line matches, and so has not failed.
    pub fn answers_with(&self, status: i32) -> bool {
        !self.answers.is_failure(status, "", false)
    }

    /// How long it may run.
    pub fn timeout(&self) -> Option<Duration> {
        self.timeout
    }
}

impl fmt::Debug for Process {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Process")
            .field("program", &self.argv.first())
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}

impl Exit {
    /// An exit with this code and no captured output.
    pub fn new(code: i32) -> Self {
        Self { code, ..Self::default() }
    }

    /// The code of the first process that failed, as a shell reports it, or 0.
    pub fn code(&self) -> i32 {
        self.code
    }

    /// Whether it was stopped for taking too long.
    pub fn timed_out(&self) -> bool {
        self.timed_out
    }

    /// What was captured of the output.
    pub fn stdout(&self) -> &str {
        &self.stdout
    }

    /// What was captured of the error output.
    pub fn stderr(&self) -> &str {
        &self.stderr
    }
}
