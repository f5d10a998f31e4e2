//! Reads journals of format 1, which knew only the outputs that a step declared.
//!
//! There a move looks like a new file. So plain moves are worked out from the command, and where a run may have taken
//! other files away, what it wrote counts as their only copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;

use super::journal::{self, Body, Content, Header, Journal, Record, Records, by_path};
use super::state::State;
use crate::sys::{files, paths};

pub(super) const JOURNAL: &str = "journal.json";
const UNDECLARED: &str = "without declaring it as an output";
const AGENT_SHELL: &str = "the agent's shell commands";
const REMOVING_WORDS: [&str; 7] = ["mv", "rm", "unlink", "shred", "-delete", "--remove-files", "--remove-source-files"];

#[derive(Deserialize)]
struct Stored {
    ts: String,
    folder: String,
    commands: Vec<String>,
    caveats: Vec<String>,
    #[serde(with = "by_path")]
    paths: BTreeMap<PathBuf, StoredRecord>,
}

#[derive(Deserialize)]
struct StoredRecord {
    before: State,
    after: Option<State>,
    copy: Option<PathBuf>,
}

pub(super) fn read(run: &Path) -> io::Result<Option<Journal>> {
    let Some(text) = files::if_present(fs::read(run.join(JOURNAL)))? else { return Ok(None) };
    journal::check_version(&text, 1, run)?;
    let Stored { ts, folder, commands, mut caveats, paths } =
        serde_json::from_slice(&text).map_err(|error| journal::damaged(run, &error))?;
    let convert = |(path, StoredRecord { before, after, copy })| {
        (path, Record { after, ..Record::new(before, State::Absent, copy.map(Content::Copy)) })
    };
    let mut done: Records = paths.into_iter().map(convert).collect();
    let lines: Vec<_> = commands.iter().map(|line| shlex::split(line).unwrap_or_default()).collect();
    let is_partial = caveats.iter().any(|caveat| caveat.contains(UNDECLARED) || caveat.contains(AGENT_SHELL));
    if is_partial && lines.iter().flatten().any(|word| REMOVING_WORDS.contains(&word.as_str())) {
        match moves(&lines, Path::new(&folder), &done) {
            Some(sources) => {
                done.extend(sources);
                caveats.retain(|caveat| !caveat.contains(UNDECLARED));
            }
            None => done.values_mut().for_each(|record| record.is_only_copy = true),
        }
    }
    let bytes = done.values().filter(|record| record.copy().is_some()).map(|record| record.before.bytes()).sum();
    let undo_since = Some(journal::name_of(run));
    let header = Header { ts, folder, commands, caveats, bytes, undo_since, ..Header::default() };
    Ok(Some(Journal { header, body: Body { done, ..Body::default() } }))
}

/// The records of the sources, if the run was one `mv` that explains every path of `done`.
fn moves(lines: &[Vec<String>], folder: &Path, done: &Records) -> Option<Records> {
    let [line] = lines else { return None };
    let (program, words) = line.split_first()?;
    let is_harmless = |word: &&String| ["--", "-v", "-f", "-i", "-n", "--verbose", "--force"].contains(&word.as_str());
    let operands: Vec<_> = words.iter().filter(|word| !is_harmless(word)).collect();
    if program != "mv" || operands.iter().any(|word| word.starts_with('-') || word.contains(['$', '<'])) {
        return None;
    }
    let operands: Vec<_> = operands.iter().map(|word| paths::located(&folder.join(word))).collect();
    let (target, sources) = operands.split_last()?;
    let place = |source: &Path| {
        if done.contains_key(target) {
            target.clone()
        } else {
            paths::real(target).join(source.file_name().unwrap_or_default())
        }
    };
    let places: Vec<_> = sources.iter().map(|source| (source, place(source))).collect();
    let source_of = |(path, record): (&PathBuf, &Record)| {
        let (source, rest) =
            places.iter().find_map(|(source, place)| Some((source, path.strip_prefix(place).ok()?)))?;
        let before = record.after.clone()?;
        let content = before.is_file().then(|| Content::At(path.clone()));
        let source: PathBuf = source.iter().chain(rest).collect();
        (!done.contains_key(&source)).then(|| (source, Record::new(before, State::Absent, content)))
    };
    done.iter().map(source_of).collect()
}
