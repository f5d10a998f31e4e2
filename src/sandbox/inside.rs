//! This program's part inside bubblewrap: it wires a pipeline's pipes and files there, so that they are contained too.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::OWN_NAME;
use super::scratch::Search;
use crate::pipeline::{HostRunner, Input, Output, Process, Runner};
use crate::plan::Answers;

/// The only argument of that run.
pub(crate) const ARGUMENT: &str = "--inside-sandbox";
/// Where the pipeline is described. The path is fixed, so the argument is of no use outside a sandbox.
pub(super) const JOB: &str = "/run/zyra-job.json";

#[derive(Serialize, Deserialize)]
struct Job {
    stages: Vec<Stage>,
    search: Search,
}

#[derive(Serialize, Deserialize)]
struct Stage {
    argv: Vec<String>,
    environment: Vec<(String, String)>,
    stdin: Option<PathBuf>,
    /// A file, and whether to append to it.
    stdout: Option<(PathBuf, bool)>,
    stderr: Option<(PathBuf, bool)>,
    merges_stderr: bool,
    answers: Answers,
}

/// The content of [`JOB`]. Streams that are not files are those of the sandbox as a whole.
pub(super) fn describe(pipeline: &[Process], search: Search) -> io::Result<Vec<u8>> {
    let stages = pipeline.iter().map(|process| Stage {
        argv: process.argv.clone(),
        environment: process.environment.clone(),
        stdin: input_file(&process.stdin).map(Path::to_owned),
        stdout: output_file(&process.stdout).map(|(path, appends)| (path.to_owned(), appends)),
        stderr: output_file(&process.stderr).map(|(path, appends)| (path.to_owned(), appends)),
        merges_stderr: process.stderr == Output::Merged,
        answers: process.answers.clone(),
    });
    Ok(serde_json::to_vec(&Job { stages: stages.collect(), search })?)
}

/// The terminal is no file of the sandbox's; it is handed in as a stream.
pub(super) fn input_file(input: &Input) -> Option<&Path> {
    if let Input::File(path) = input { Some(&**path).filter(|path| *path != "/dev/tty") } else { None }
}

pub(super) fn output_file(output: &Output) -> Option<(&Path, bool)> {
    match output {
        Output::File(path) => Some((path, false)),
        Output::Append(path) => Some((path, true)),
        _ => None,
    }
}

/// A process on the host that runs `argv`, with those streams of `first` and `last` that are not files.
pub(super) fn outer(argv: Vec<String>, first: &Process, last: &Process) -> Process {
    let stream = |output: &Output| match output {
        Output::File(_) | Output::Append(_) | Output::Merged => Output::Inherit,
        other => other.clone(),
    };
    Process {
        stdin: input_file(&first.stdin).map_or_else(|| first.stdin.clone(), |_| Input::Null),
        stdout: stream(&last.stdout),
        stderr: stream(&last.stderr),
        ..Process::new(argv, std::path::MAIN_SEPARATOR_STR)
    }
}

/// Runs the described pipeline in the working folder, and returns its exit code.
pub(crate) fn run(own_program: &Path) -> io::Result<i32> {
    let Job { stages, search } = serde_json::from_slice(&std::fs::read(JOB)?)?;
    let output = |file| match file {
        Some((path, true)) => Output::Append(path),
        Some((path, false)) => Output::File(path),
        None => Output::Inherit,
    };
    let process = |stage: Stage| Process {
        environment: stage.environment,
        stdin: stage.stdin.map_or(Input::Inherit, Input::File),
        stdout: output(stage.stdout),
        stderr: if stage.merges_stderr { Output::Merged } else { output(stage.stderr) },
        answers: stage.answers,
        ..Process::new(stage.argv, ".")
    };
    let pipeline: Vec<_> = stages.into_iter().map(process).collect();
    let mut runner = HostRunner::default().with_program(OWN_NAME, own_program);
    let exit = runner.run(&pipeline, &AtomicBool::new(false))?;
    search.run()?;
    Ok(exit.code())
}
