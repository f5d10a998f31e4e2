//! `bash`.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Class, Tool};
use crate::agent::act::{Act, Answer, Work};
use crate::agent::shell::{Command, Script};
use crate::agent::workspace::{Place, Workspace};
use crate::pipeline::{Input, Output, Process, Runner, Tap};
use crate::plan::Effect;
use crate::text::display::{head, tail};
use crate::text::redact::{MASK, Secrets};
use crate::tools::Failure;

const DEFAULT_SECONDS: u64 = 30;
const LONGEST_SECONDS: u64 = 3600;
const OUTPUT_LIMIT: usize = 15_000;
/// More is captured than is kept, so that no cut parts a secret before it is masked.
const CAPTURE_LIMIT: usize = 4 * OUTPUT_LIMIT;
/// Linux starts no program with a longer argument.
const LINE_LIMIT: usize = 127 << 10;
/// How many matches of one glob are looked at for files of secrets.
const MATCH_LIMIT: usize = 1000;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    command: String,
    /// Seconds until it is ended. Default: 30.
    timeout: Option<u64>,
}

pub(super) fn tool(workspace: &Workspace) -> Tool<'_> {
    let description = "Run a bash command line in the workspace. Each call has a new shell and no input, and whatever \
                       it starts ends with it.";
    Tool::new("bash", description, Class::Changes, |it: Arguments| {
        super::check_length("command", &it.command, LINE_LIMIT)?;
        Ok(act(it.command, it.timeout, workspace))
    })
}

pub(in crate::agent) fn act(line: String, seconds: Option<u64>, workspace: &Workspace) -> Act<'static> {
    let script = Script::parse(&line);
    let is_guarded = script.writes.iter().any(|target| workspace.locate(&target.text).is_ok_and(|it| it.is_guarded));
    let doubts = [
        (!script.is_parsed, script.limit.unwrap_or("its syntax could not be parsed")),
        (line.contains(MASK), "it holds the mask of a hidden value, which must not take that value's place"),
        (script.commands.iter().any(Command::is_disguised), "the name of a program in it is computed"),
        (
            script.is_lost && script.writes.iter().any(|it| !it.text.starts_with('/')),
            "it writes in a folder that is computed",
        ),
        (is_guarded, crate::agent::workspace::GUARD_REASON),
    ];
    let needs_person = doubts.iter().filter(|doubt| doubt.0).map(|doubt| doubt.1.to_owned()).collect();
    let subjects = [vec![line.trim().to_owned()], script.readings()].concat();
    let lines = line.split('\n').map(|line| format!("$ {line}")).collect();
    let timeout = Duration::from_secs(seconds.unwrap_or(DEFAULT_SECONDS).clamp(1, LONGEST_SECONDS));
    let secret_files = secret_files(&script, workspace);
    let act = Act::free("", Work::Shell { line, script, timeout }).needing_consent(Effect::Unknown);
    Act { subjects, lines, needs_person, secret_files, ..act }
}

/// The files that may hold secrets among those that the line names, outright or by a glob in one folder.
fn secret_files(script: &Script, workspace: &Workspace) -> Vec<Place> {
    let mut names = BTreeSet::new();
    for word in script.possible_inputs() {
        // As in `--file=.env` and `curl -d @.env`.
        let text = word.text.rsplit(['=', '@']).next().unwrap_or_default();
        let (folder, last) = text.rsplit_once('/').unwrap_or((".", text));
        let Some(pattern) = glob::Pattern::new(last).ok().filter(|_| word.is_dynamic && last.contains(['*', '?', '[']))
        else {
            names.insert(text.to_owned());
            continue;
        };
        let as_bash = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let entries = workspace.locate(folder).ok().and_then(|place| place.path.read_dir().ok());
        let entries =
            entries.into_iter().flatten().flatten().take(MATCH_LIMIT).flat_map(|it| it.file_name().into_string());
        names.extend(entries.filter(|name| pattern.matches_with(name, as_bash)).map(|name| format!("{folder}/{name}")));
    }
    let places = names.iter().filter_map(|name| workspace.locate(name).ok());
    places.filter(|place| place.path.is_file() && workspace.secrecy(place).is_some()).collect()
}

/// A stream without its secrets, and without its middle if it is long.
fn fit(output: &str, secrets: &Secrets) -> String {
    let masked = secrets.mask_output(output.trim_end());
    if masked.len() <= OUTPUT_LIMIT {
        return masked;
    }
    let (start, end) = (head(&masked, OUTPUT_LIMIT / 2), tail(&masked, OUTPUT_LIMIT / 2));
    format!("{start}\n[… the middle is left out; the limit is {OUTPUT_LIMIT} bytes …]\n{end}")
}

pub(in crate::agent) fn run(
    line: &str,
    timeout: Duration,
    workspace: &Workspace,
    runner: &mut dyn Runner,
    tap: Option<Tap>,
    cancel: &AtomicBool,
) -> Answer {
    let output = tap.map_or(Output::Capture(CAPTURE_LIMIT), |tap| Output::Watch(CAPTURE_LIMIT, tap));
    let process = Process {
        environment: [("PAGER", "cat"), ("GIT_EDITOR", "true"), ("GIT_TERMINAL_PROMPT", "0"), ("NO_COLOR", "1")]
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .into(),
        stdin: Input::Null,
        stdout: output.clone(),
        stderr: output,
        timeout: Some(timeout),
        ..Process::new(["bash", "-c", line].map(str::to_owned).into(), &workspace.root)
    };
    let exit = runner.run(&[process], cancel)?;
    let ending = match exit.code() {
        0 => String::new(),
        _ if exit.timed_out() => format!("[timed out after {} s]", timeout.as_secs()),
        _ if cancel.load(Ordering::Relaxed) => "[the user interrupted it]".to_owned(),
        code => format!("[exit code {code}]"),
    };
    let secrets = crate::agent::secrets::for_output(line, &[exit.stdout(), exit.stderr()].join("\n"), workspace);
    let parts = [fit(exit.stdout(), &secrets), fit(exit.stderr(), &secrets), ending.clone()];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
    if ending.is_empty() { Ok(text) } else { Err(Failure(text)) }
}
