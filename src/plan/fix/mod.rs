//! Mending a mistyped or failed command line, from the manifests, the workspace and the error's text.
//!
//! Invariants: the line is never run. A word that nothing speaks against stays as it was typed. The result is text,
//! which has yet to be validated.

mod paths;
mod program;
mod repository;
mod slip;
mod words;

use std::ops::Range;

use self::slip::Slip;
use super::grammar::{self, Reading, Token};
use super::ledger::Touch;
use super::{Draft, Effect, Step, Workspace, check, manifest_for, validate};
use crate::manifest::{Catalog, Manifest, Role};
use crate::syntax::quote;
use crate::syntax::words::{Kind, Piece, of_command};
use crate::text::lists;

const CHANGE_LIMIT: usize = 6;
const LINE_LIMIT: usize = 16 << 10;

/// A line as it was probably meant.
pub(crate) struct Mended {
    pub(crate) line: String,
    /// A sentence for each change. They may hold secrets.
    pub(crate) reasons: Vec<String>,
    /// Another word was as likely, or the line now destroys or overwrites something.
    is_doubtful: bool,
}

/// Text to put in the place of some of a line's.
struct Change {
    span: Range<usize>,
    text: String,
    reason: String,
    is_doubtful: bool,
}

#[derive(Clone, Copy)]
struct Mender<'a> {
    catalog: &'a Catalog,
    workspace: &'a Workspace,
    line: &'a str,
}

/// `errors` is what the line wrote when it failed, if that is known. `None` means that nothing is found wrong.
pub(crate) fn mend(line: &str, errors: &str, catalog: &Catalog, workspace: &Workspace) -> Option<Mended> {
    if line.len() > LINE_LIMIT {
        return None;
    }
    let mut mended = Mended { line: line.trim().to_owned(), reasons: Vec::new(), is_doubtful: false };
    while mended.reasons.len() < CHANGE_LIMIT {
        let advice = || advised(&mended.line, errors).filter(|_| mended.reasons.is_empty());
        let Some(change) = Mender { catalog, workspace, line: &mended.line }.change().or_else(advice) else { break };
        mended.line.replace_range(change.span, &change.text);
        mended.reasons.push(change.reason);
        mended.is_doubtful |= change.is_doubtful;
    }
    if mended.reasons.is_empty() {
        return None;
    }
    // What a folder's copy replaces in another is not followed file by file.
    let merges_folders = |step: &Step| {
        let is_folder = |touch: &&Touch| workspace.resolve(&touch.path).is_dir();
        let roles = || step.touches.iter().filter(is_folder).map(|touch| touch.role);
        roles().any(|role| role == Some(Role::Output)) && roles().any(|role| role != Some(Role::Output))
    };
    let overwrites = |step: &Step| {
        step.replaces_files || merges_folders(step) || step.outputs.iter().any(|path| workspace.resolve(path).is_file())
    };
    let destroys = |step: &Step| step.has_effect(Effect::Destructive) || overwrites(step);
    let plan = validate(Draft::parse(&mended.line), catalog, workspace);
    mended.is_doubtful |= plan.is_ok_and(|plan| plan.steps().iter().any(destroys));
    Some(mended)
}

impl Mended {
    pub(crate) fn draft(&self) -> Draft {
        let mut draft = Draft::parse(&self.line).finished();
        draft.verdict.is_doubtful = self.is_doubtful;
        draft
    }
}

fn knowledge(name: &'static str) -> impl Iterator<Item = &'static str> {
    lists::named(include_str!("knowledge.txt"), ":").filter(move |(_, row)| *row == name).map(|(word, _)| word)
}

/// Whether the command is on a list of [`knowledge`].
fn is_listed(list: &'static str, reading: &Reading<'_>) -> bool {
    let title = reading.manifest.title(&reading.path).replace(' ', "_");
    knowledge(list).any(|listed| listed == title)
}

/// The same command with more words, which an error sets apart on a line of its own.
fn advised(line: &str, errors: &str) -> Option<Change> {
    let start: Vec<_> = line.split_whitespace().take(2).collect();
    let is_plain = |text: &str| of_command(text).iter().all(|piece| piece.kind == Kind::Word);
    let set_apart = errors.lines().filter(|row| row.starts_with([' ', '\t'])).map(str::trim);
    let mut same = set_apart.filter(|row| row.split_whitespace().take(2).eq(start.iter().copied()));
    let advice = same.find(|row| *row != line && !row.contains(['<', '[']) && is_plain(row) && is_plain(line))?;
    let reason = "the error names this command".to_owned();
    Some(Change { span: 0..line.len(), text: advice.to_owned(), reason, is_doubtful: true })
}

impl Change {
    /// Puts the first of `near` in the place of `typed`, which is `word` or a part of it.
    fn to_nearest(word: &Piece, typed: &str, near: &[(Slip, String)], what: &str) -> Option<Self> {
        let (slip, meant) = near.first()?;
        let text = match word.text.strip_prefix(typed) {
            Some(rest) => format!("{meant}{rest}"),
            None => format!("{}{meant}", word.text.strip_suffix(typed)?),
        };
        Some(Self {
            span: word.span.clone(),
            text: text.strip_prefix("~/").map_or_else(|| quote(&text), |rest| format!("~/{}", quote(rest))),
            reason: format!("there is no {what} `{typed}`, but there is `{meant}`"),
            is_doubtful: *slip == Slip::Two || near.get(1).is_some_and(|(other, _)| other == slip),
        })
    }

    fn after(word: &Piece, text: &str, reason: String) -> Self {
        Self { span: word.span.end..word.span.end, text: format!(" {text}"), reason, is_doubtful: false }
    }
}

impl<'a> Mender<'a> {
    /// The first thing to mend.
    fn change(&self) -> Option<Change> {
        let pieces = of_command(self.line);
        let mut is_as_found = true;
        for command in pieces.split(|piece| piece.kind == Kind::Separator) {
            let end = command.iter().position(|piece| piece.kind != Kind::Word).unwrap_or(command.len());
            // The `2` of `2>`, and the `1` of `2>&1`, are no words.
            let is_stream = |word: &Piece| {
                self.line[word.span.end..].starts_with('>') || self.line[..word.span.start].ends_with(">&")
            };
            let words = &command[..end - usize::from(command[..end].last().is_some_and(is_stream))];
            let words = self.without_starters(words);
            let Some(first) = words.first() else { continue };
            if let Some(change) = self.program(words) {
                return Some(change);
            }
            let Some(manifest) = manifest_for(self.catalog, &first.text) else {
                is_as_found = false;
                continue;
            };
            let reading = self.read(manifest, words);
            let in_workspace = || self.repository(&reading, words).or_else(|| self.paths(&reading, words));
            let change = self.words(&reading, words).or_else(|| is_as_found.then(in_workspace).flatten());
            if change.is_some() {
                return change;
            }
            // Files and branches that are absent now may be there by the time of the next command.
            is_as_found &= reading.command().effects == [Effect::Reads] && first.text != "cd" && end == command.len();
        }
        None
    }

    fn without_starters<'w>(&self, mut words: &'w [Piece]) -> &'w [Piece] {
        while let [first, next, ..] = words
            && (first.text.contains('=')
                || knowledge("starters").any(|it| it == first.text) && !next.text.starts_with('-'))
        {
            words = &words[1..];
        }
        words
    }

    /// Whether the shell would make something else of the word.
    fn is_open(&self, word: &Piece) -> bool {
        self.line[word.span.clone()].contains(['$', '`', '*', '?', '[', '{', '<', '(', ')'])
    }

    fn tokens(&self, words: &[Piece]) -> Vec<Token> {
        words.iter().map(|word| Token { text: word.text.clone(), is_open: self.is_open(word) }).collect()
    }

    fn read(&self, manifest: &'a Manifest, words: &[Piece]) -> Reading<'a> {
        let tokens = self.tokens(words);
        let mut reading = grammar::read(manifest, &tokens);
        check::check(&mut reading, &tokens);
        reading
    }
}
