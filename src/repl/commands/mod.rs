//! Completion and colours from the manifests, for command lines and for the requests typed in their place.

use std::ops::Range;
use std::sync::Arc;

use super::paths::{self, Quoting};
use crate::data::places;
use crate::manifest::{Argument, Catalog, Gap, Kind, Manifest};
use crate::plan::grammar::{self, Reading, Token};
use crate::plan::{Workspace, check, contents, manifest_for};
use crate::session::typed::{self, commands, tokens};
use crate::syntax::quote;
use crate::syntax::words::{self, Kind as PieceKind, Piece};
use crate::terminal::input::{Assistant, Completion};
use crate::terminal::ui::Tone;
use crate::text::display::escape;

/// A longer line gets no colours, so that a huge paste does not slow every key.
const HIGHLIGHT_LIMIT: usize = 8 << 10;

pub(crate) struct Commands {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) workspace: Workspace,
}

impl Commands {
    pub(crate) fn is_command(&self, line: &str) -> bool {
        typed::is_command(line, &self.catalog, &self.workspace)
    }

    fn manifest(&self, word: &Piece) -> Option<&Manifest> {
        manifest_for(&self.catalog, &word.text)
    }

    /// The programs, and their commands by name alone.
    fn programs(&self, current: &Piece) -> Vec<Completion> {
        let mut found = Vec::new();
        for manifest in &self.catalog.manifests {
            let program = manifest.program();
            if program.starts_with(&current.text) {
                let help = manifest.command("").map(|root| root.description.as_str()).unwrap_or_default();
                found.push(row(current, program, help));
            } else {
                let in_full = |row: Completion| Completion { text: format!("{program} {}", row.text), ..row };
                found.extend(subcommands(manifest, "", current).into_iter().map(in_full));
            }
        }
        if !current.text.is_empty() {
            let mut installed = self.catalog.offered();
            installed.retain(|name| name.starts_with(&current.text) && !self.catalog.programs().any(|it| it == name));
            found.extend(installed.iter().map(|name| row(current, name, "")));
        }
        if found.iter().any(|row| !row.text.contains(' ')) {
            found.retain(|row| !row.text.contains(' '));
        }
        found
    }

    fn arguments(&self, manifest: &Manifest, before: &[&Piece], current: &Piece) -> Vec<Completion> {
        let mut tokens = tokens(before);
        let reading = grammar::read(manifest, &tokens);
        if reading.is_lost {
            return paths::complete(current, Quoting::Shell, &self.workspace);
        } else if current.text.starts_with('-') && reading.terminator.is_none() {
            let Some((name, value)) = current.text.split_once('=') else { return options(&reading, current) };
            let span = current.span.start + name.len() + 1..current.span.end;
            let value = Piece { span, text: value.to_owned(), ..current.clone() };
            let option = reading.options().find(|option| option.answers_to(name));
            return option.map(|option| self.values(option, &value)).unwrap_or_default();
        }
        tokens.push(Token { text: "x".to_owned(), is_open: true });
        let whole = grammar::read(manifest, &tokens);
        let owner = whole.bindings.iter().find(|binding| binding.values.iter().any(|value| value.0 == before.len()));
        let mut found = match owner.map(|binding| binding.argument) {
            Some(option) if let Some(names) = self.names(option, &whole, current) => return names,
            Some(option) if option.is_option() => return self.values(option, current),
            Some(positional) => self.values(positional, current),
            None if reading.command().gaps.contains(&Gap::Positionals) && !current.text.is_empty() => {
                paths::complete(current, Quoting::Shell, &self.workspace)
            }
            None => Vec::new(),
        };
        found.splice(..0, subcommands(manifest, &reading.path, current));
        if found.is_empty() && current.text.is_empty() { options(&reading, current) } else { found }
    }

    /// The variables or columns of the command's input, or the places, for an option that takes one.
    fn names(&self, option: &Argument, reading: &Reading<'_>, current: &Piece) -> Option<Vec<Completion>> {
        let names = match option.name.as_str() {
            "--region" if reading.command().family() == "data" => {
                places::names().map(|name| (name.to_owned(), String::new())).collect()
            }
            name if contents::NAMING.contains(&name) => self.workspace.names_in(contents::inputs(reading).next()?),
            _ => return None,
        };
        (!names.is_empty()).then(|| starting_with(current, names, quote))
    }

    fn values(&self, argument: &Argument, current: &Piece) -> Vec<Completion> {
        let kind = argument.kind();
        // A legacy manifest says nothing about values, and the names of these two give nothing away.
        let is_legacy_path = argument.nargs.is_none() && ["-i", "-o"].contains(&argument.name.as_str());
        let is_path = argument.path_arg || kind.is_place() && kind != Kind::Url || is_legacy_path;
        if argument.choices.is_empty() && (is_path || kind == Kind::Any && !argument.is_option()) {
            let mut found = paths::complete(current, Quoting::Shell, &self.workspace);
            found.retain(|row| kind != Kind::Folder || row.is_partial);
            return found;
        }
        let default = default(argument);
        let mut known: Vec<_> = argument.choices.iter().collect();
        if known.is_empty() {
            known.extend(
                argument.values.keys().chain(default.iter().filter(|value| !argument.values.contains_key(*value))),
            );
        }
        let typed = current.text.to_lowercase();
        let fitting = known.into_iter().filter(|value| value.to_lowercase().starts_with(&typed));
        fitting
            .map(|value| row(current, &quote(value), if Some(value) == default.as_ref() { "the default" } else { "" }))
            .collect()
    }

    fn highlight_command(&self, words: &[&Piece], cursor: usize) -> Vec<(Range<usize>, Tone)> {
        let Some(&first) = words.first() else { return Vec::new() };
        // Learning a program would hold up the key, so an installed one gets its colours after the first Tab or run.
        let Some(manifest) = typed::known(&self.catalog, &first.text) else {
            if self.catalog.offers(&first.text) {
                return vec![(first.span.clone(), Tone::Accent)];
            }
            let is_begun = first.span.end == cursor
                && (self.catalog.is_open() || self.catalog.programs().any(|name| name.starts_with(&first.text)));
            return vec![(first.span.clone(), if is_begun { Tone::Plain } else { Tone::Danger })];
        };
        let tokens = tokens(words);
        let mut reading = grammar::read(manifest, &tokens);
        check::check(&mut reading, &tokens);
        let mut tones = vec![Tone::Plain; words.len()];
        reading.levels.iter().for_each(|level| tones[level.at] = Tone::Accent);
        reading
            .bindings
            .iter()
            .filter(|binding| binding.argument.is_option())
            .for_each(|option| tones[option.at] = Tone::Good);
        let last = words.len() - 1;
        for (faults, tone) in [(&reading.unverified, Tone::Warning), (&reading.faults, Tone::Danger)] {
            for at in faults.iter().filter_map(|fault| fault.at) {
                // Neither a word that can still come right, nor an option whose values are yet to come, is wrong.
                let is_begun =
                    words[at].span.end == cursor && !self.arguments(manifest, &words[..at], words[at]).is_empty();
                let awaits_values = reading.bindings.iter().any(|binding| {
                    binding.at == at
                        && at + binding.values.len() == last
                        && binding.values.len() < binding.argument.arity().min
                });
                if !is_begun && !awaits_values {
                    tones[at] = tone;
                }
            }
        }
        words.iter().map(|word| word.span.clone()).zip(tones).collect()
    }
}

impl Assistant for Commands {
    fn complete(&self, typed: &str) -> Vec<Completion> {
        typed::learn_first_word(typed, &self.catalog);
        let mut pieces = words::of_command(typed);
        let current = words::take_current(&mut pieces, typed.len());
        if pieces.is_empty() {
            let files = if current.text.is_empty() {
                Vec::new()
            } else {
                paths::complete(&current, Quoting::Prose, &self.workspace)
            };
            return [self.programs(&current), files].concat();
        } else if !self.is_command(typed) {
            let mut said = words::of_prose(typed);
            let current = words::take_current(&mut said, typed.len());
            let files =
                said.iter().map(|word| word.text.trim_end_matches([',', ':'])).filter(|word| word.contains('.'));
            let names = files.flat_map(|file| self.workspace.names_in(file)).collect();
            return [
                starting_with(&current, names, str::to_owned),
                paths::complete(&current, Quoting::Prose, &self.workspace),
            ]
            .concat();
        } else if current.kind == PieceKind::Comment {
            return Vec::new();
        } else if pieces.last().is_some_and(|last| last.kind == PieceKind::Redirection) {
            return paths::complete(&current, Quoting::Shell, &self.workspace);
        }
        let before = commands(&pieces).pop().unwrap_or_default();
        match before.first() {
            None => self.programs(&current),
            Some(first) => {
                self.manifest(first).map(|manifest| self.arguments(manifest, &before, &current)).unwrap_or_default()
            }
        }
    }

    fn highlight(&self, line: &str, cursor: usize) -> Vec<(Range<usize>, Tone)> {
        if line.len() > HIGHLIGHT_LIMIT {
            return Vec::new();
        } else if !self.is_command(line) {
            let is_file =
                |word: &Piece| word.text.contains(['.', '/']) && self.workspace.has(word.text.trim_end_matches(','));
            return words::of_prose(line).into_iter().filter(is_file).map(|word| (word.span, Tone::Accent)).collect();
        }
        let pieces = words::of_command(line);
        let mut spans: Vec<_> =
            commands(&pieces).iter().flat_map(|words| self.highlight_command(words, cursor)).collect();
        let tone = |piece: &Piece| if piece.kind == PieceKind::Comment { Tone::Dim } else { Tone::Strong };
        spans.extend(
            pieces.iter().filter(|piece| piece.kind != PieceKind::Word).map(|piece| (piece.span.clone(), tone(piece))),
        );
        spans.retain(|(_, tone)| *tone != Tone::Plain);
        spans.sort_by_key(|(span, _)| span.start);
        spans
    }
}

fn row(current: &Piece, text: &str, help: &str) -> Completion {
    let help = help.lines().next().unwrap_or_default().to_owned();
    Completion { start: current.span.start, text: text.to_owned(), help, ..Completion::default() }
}

fn starting_with(current: &Piece, names: Vec<(String, String)>, spell: fn(&str) -> String) -> Vec<Completion> {
    let fitting = names.iter().filter(|(name, _)| name.to_lowercase().starts_with(&current.text.to_lowercase()));
    fitting.map(|(name, meaning)| row(current, &spell(&escape(name)), &escape(meaning))).collect()
}

fn subcommands(manifest: &Manifest, parent: &str, current: &Piece) -> Vec<Completion> {
    let describe = |word: &str| {
        let path = format!("{parent} {word}");
        match manifest.command(path.trim_start()) {
            Some(command) if command.hidden && current.text.is_empty() => None,
            Some(command) if !command.description.is_empty() => Some(row(current, word, &command.description)),
            _ => Some(row(current, word, &manifest.subcommands(path.trim_start()).join(", "))),
        }
    };
    manifest
        .subcommands(parent)
        .into_iter()
        .filter(|word| word.starts_with(&current.text))
        .filter_map(describe)
        .collect()
}

/// The options that can still be given, the usual ones first.
fn options(reading: &Reading<'_>, current: &Piece) -> Vec<Completion> {
    let is_used = |option: &Argument| !option.repeatable && reading.uses(&option.name).next().is_some();
    let mut options: Vec<_> = reading.options().filter(|option| !is_used(option)).collect();
    options.sort_by_key(|option| (!reading.command().is_usual(option), option.hidden || option.exits));
    let complete = |option: &Argument| {
        let spelling = option.spellings().find(|spelling| spelling.starts_with(&current.text))?;
        let is_joined = option.attached && option.arity().min > 0;
        Some(Completion {
            note: default(option).map(|value| format!("(default: {value})")).unwrap_or_default(),
            is_partial: is_joined,
            ..row(current, &format!("{spelling}{}", if is_joined { "=" } else { "" }), &option.help)
        })
    };
    options.into_iter().filter_map(complete).collect()
}

fn default(argument: &Argument) -> Option<String> {
    match argument.default.as_ref().filter(|_| argument.takes_value() && !argument.is_secret())? {
        serde_json::Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        serde_json::Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
