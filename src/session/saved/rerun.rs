//! A saved recipe with other inputs, and outputs that are named after them.

use std::collections::HashSet;

use super::{Error, Saved};
use crate::data;
use crate::manifest::formats;
use crate::plan::{Workspace, expand};
use crate::syntax::{self, Statement, Word};
use crate::text::display::count;

impl Saved {
    pub(super) fn statements(&self) -> Vec<Statement> {
        syntax::parse(&self.steps.join("\n"))
    }

    /// The statements of each run that `files` call for. A recipe for one file runs once for each.
    pub(super) fn runs(&self, files: &[Word], workspace: &Workspace) -> Result<Vec<Vec<Statement>>, Error> {
        let names = || {
            let paths =
                files.iter().flat_map(|word| expand::paths(word, workspace).unwrap_or_default()).map(|it| it.text());
            paths.flat_map(|name| data::files_of(&name, &workspace.resolve(&name))).map(|name| Word::path(&name))
        };
        let is_alike = |input: &&Vec<String>| files.iter().all(|file| is_same_format(&file.text(), &input[0]));
        let alike: Vec<_> = self.inputs.iter().filter(|input| self.inputs.len() == 1 || is_alike(input)).collect();
        let mut labels = HashSet::new();
        let mut with = |changes: &[(&Vec<String>, Vec<Word>)]| self.with(changes, &mut labels, workspace);
        match alike[..] {
            _ if files.is_empty() => Ok(vec![self.statements()]),
            [input] if is_one_file(input) => Ok(names().map(|file| with(&[(input, vec![file])])).collect()),
            [input] => Ok(vec![with(&[(input, files.to_vec())])]),
            _ if files.len() == self.inputs.len() => Ok(vec![with(
                &self.inputs.iter().zip(files).map(|(input, file)| (input, vec![file.clone()])).collect::<Vec<_>>(),
            )]),
            _ => {
                let own = data::listed(self.inputs.iter().map(|input| input.join(" ")));
                Err(Error::Unfit(format!(
                    "the recipe takes {}{}{own}",
                    count(self.inputs.len(), "input"),
                    if own.is_empty() { "" } else { ", in place of " }
                )))
            }
        }
    }

    /// `labels` holds what the outputs of the runs before this one are named after.
    fn with(
        &self,
        changes: &[(&Vec<String>, Vec<Word>)],
        labels: &mut HashSet<String>,
        workspace: &Workspace,
    ) -> Vec<Statement> {
        let mut statements = self.statements();
        if let Some((old, new)) = changes.iter().find(|(old, new)| !old.iter().cloned().eq(new.iter().map(Word::text)))
        {
            let (old, new) = (&old[0], new[0].text());
            labels.insert(stem(old).to_lowercase());
            let plain = label(&new, old);
            let (mut label, mut number) = (plain.clone(), 1);
            let places = self.places_of_label(stem(old));
            let is_in_use =
                |label: &str| places.iter().any(|(before, after)| workspace.has(&format!("{before}{label}{after}")));
            while is_in_use(&label) || !labels.insert(label.to_lowercase()) {
                number += 1;
                label = format!("{plain}-{number}");
            }
            self.rename_outputs(&mut statements, |name| {
                let (before, after) = split_at_stem(name, stem(old));
                vec![syntax::Part::Text(format!("{before}{label}{after}"))]
            });
        }
        changes.iter().for_each(|(old, new)| replace_input(&mut statements, old, new));
        statements.iter_mut().for_each(|statement| statement.source = statement.to_string());
        statements
    }

    /// The outputs that are named after the input.
    fn named_outputs(&self) -> impl Iterator<Item = &str> {
        let outputs = self.outputs.iter().filter(|output| !self.inputs.iter().flatten().any(|input| input == *output));
        outputs.map(|output| output.trim_end_matches('/')).filter(|it| !it.ends_with('.') && !it.starts_with("/dev/"))
    }

    /// What stands before and after the input's name in the path of each output, whose own input is called `stem`.
    pub(super) fn places_of_label(&self, stem: &str) -> Vec<(String, &str)> {
        let local = self.named_outputs().filter(|output| formats::scheme(output).is_none());
        local
            .map(|output| {
                let (folder, name) = output.split_at(output.rfind('/').map_or(0, |slash| slash + 1));
                let (before, after) = split_at_stem(name, stem);
                (format!("{folder}{before}"), after)
            })
            .collect()
    }

    /// Gives each output another name, also where a later step reads it or uploads under its name.
    pub(super) fn rename_outputs(&self, statements: &mut [Statement], rename: impl Fn(&str) -> Vec<syntax::Part>) {
        let outputs: Vec<_> = self.named_outputs().collect();
        for word in statements.iter_mut().flat_map(|it| &mut it.commands).flat_map(|it| it.all_words_mut()) {
            let text = word.text();
            let end_of = |output: &&str| match formats::scheme(&text) {
                Some(_) => (formats::file_name(&text) == formats::file_name(output)).then_some(text.len()),
                None => text
                    .strip_prefix(output)
                    .filter(|rest| rest.is_empty() || rest.starts_with('/'))
                    .map(|_| output.len()),
            };
            let Some(end) = outputs.iter().find_map(end_of) else { continue };
            let start = text[..end].rfind('/').map_or(0, |slash| slash + 1);
            // The name may be followed by a pattern, and may stand after a secret.
            let (mut at, mut parts) = (0, Vec::new());
            for part in std::mem::take(&mut word.0) {
                let length = Word(vec![part.clone()]).text().len();
                match &part {
                    syntax::Part::Text(piece) if at <= start && end <= at + length => {
                        parts.push(syntax::Part::Text(piece[..start - at].to_owned()));
                        parts.extend(rename(&text[start..end]));
                        parts.push(syntax::Part::Text(piece[end - at..].to_owned()));
                    }
                    _ => parts.push(part),
                }
                at += length;
            }
            for part in parts {
                if let syntax::Part::Text(piece) = &part { word.push_text(piece) } else { word.0.push(part) }
            }
        }
    }
}

/// What the outputs for `new` are named after. `0102/gfs.grib2` and `0103/gfs.grib2` differ only by their folders.
fn label(new: &str, old: &str) -> String {
    let (stem, last) = (stem(new), folder(new).rsplit('/').next().unwrap_or_default());
    let tells_apart = folder(new) != folder(old) && last.starts_with(char::is_alphanumeric) && last != stem;
    if tells_apart { format!("{stem}-{last}") } else { stem.to_owned() }
}

/// As `dirname` gives it.
pub(super) fn folder(input: &str) -> &str {
    input.trim_end_matches('/').rsplit_once('/').map_or(".", |(folder, _)| folder)
}

pub(super) fn is_one_file(input: &[String]) -> bool {
    matches!(input, [only] if !only.contains(['*', '?']) && formats::extension(only).is_some())
}

fn is_same_format(one: &str, other: &str) -> bool {
    formats::extension(one) == formats::extension(other) || data::is_gridded(one) && data::is_gridded(other)
}

pub(super) fn replace_input(statements: &mut [Statement], old: &[String], new: &[Word]) {
    for command in statements.iter_mut().flat_map(|statement| &mut statement.commands) {
        let mut at = 1;
        while at + old.len() <= command.words.len() {
            if command.words[at..at + old.len()].iter().map(Word::text).eq(old.iter().cloned()) {
                command.words.splice(at..at + old.len(), new.iter().cloned());
                at += new.len() - 1;
            }
            at += 1;
        }
        command.stdin.iter_mut().filter(|file| [file.text()] == old).for_each(|file| *file = new[0].clone());
    }
}

/// What an input is called: its name without the ending, or for a pattern its start or its folder.
pub(super) fn stem(input: &str) -> &str {
    let mut names = input.trim_end_matches('/').rsplit('/');
    let name = names.next().unwrap_or_default();
    let is_format =
        |ending: &str| ending.len() <= 5 && !ending.ends_with(|it: char| it.is_ascii_digit()) || data::is_gridded(name);
    let name = name.rsplit_once('.').filter(|(_, ending)| is_format(ending)).map_or(name, |(stem, _)| stem);
    let start = name.split(['*', '?', '[']).next().unwrap_or_default().trim_end_matches(['-', '_', '.']);
    if start.is_empty() { names.next().unwrap_or("all") } else { start }
}

/// The parts of an output's name before and after the place of its input's name, which is at the end if it has none.
pub(super) fn split_at_stem<'a>(name: &'a str, stem: &str) -> (String, &'a str) {
    let stands_alone = |&at: &usize| {
        !name[..at].ends_with(char::is_alphanumeric) && !name[at + stem.len()..].starts_with(char::is_alphanumeric)
    };
    let ending = name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len());
    match name[..ending].match_indices(stem).map(|(at, _)| at).find(stands_alone) {
        Some(at) => (name[..at].to_owned(), &name[at + stem.len()..]),
        None => (format!("{}-", &name[..ending]), &name[ending..]),
    }
}
