//! Public pairs of a request and a command line: tldr's pages and NL2Bash.

use serde::Deserialize;

use super::case::{Case, Line};
use super::programs::Programs;
use crate::syntax::{self, Word};

#[derive(Deserialize)]
pub(super) struct Pair {
    pub(super) request: String,
    command: String,
    /// Only tldr's pages have it. Their values are samples in double braces.
    program: Option<String>,
}

impl Pair {
    /// The words of its command, if that is one program with no pipe or substitution.
    pub(super) fn words(&self) -> Option<Vec<String>> {
        let statements = syntax::parse(&without_braces(&self.command));
        let [statement] = &statements[..] else { return None };
        let [command] = &statement.commands[..] else { return None };
        let words = command.words.iter().map(Word::text).skip_while(|word| word == "sudo");
        let words: Vec<_> = words.collect();
        (statement.unsupported.is_none() && !words.is_empty()).then_some(words)
    }

    /// The words that name its subcommand and its long options.
    pub(super) fn names(&self) -> Vec<String> {
        let Some(words) = self.words() else { return Vec::new() };
        let is_name = |word: &&String| {
            let is_sample = self.command.contains(&format!("{{{{{word}"));
            self.program.is_some()
                && !is_sample
                && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
                && !word.starts_with('-')
        };
        let options = words.iter().filter_map(|word| word.strip_prefix("--")?.split('=').next());
        words[1..].iter().take(2).take_while(is_name).map(String::as_str).chain(options).map(str::to_owned).collect()
    }

    /// The pair as a case, if its program is known and has all that the line uses.
    pub(super) fn case(&self, programs: &Programs) -> Option<Case> {
        let words = self.words()?;
        let manifest = programs.manifest(&words[0])?;
        let line = Line::read(manifest, &words[1..]);
        let is_plannable = |&(argument, _): &(&crate::manifest::Argument, _)| {
            !argument.hidden && !argument.trailing && line.command.argument(&argument.name).is_some()
        };
        let has_samples = self.program.is_some();
        let is_said =
            |value: &String| has_samples || value == "." || self.request.contains(value.trim_end_matches('/'));
        let is_fair =
            line.uses.iter().all(is_plannable) && line.uses.iter().flat_map(|(_, values)| values).all(is_said);
        let is_usable = line.is_understood && is_fair && !line.command.subcommand_required && !line.command.hidden;
        // tldr marks the letter of an option, as in "[c]reate", which people do not.
        let request = if has_samples { self.request.replace(['[', ']'], "") } else { self.request.clone() };
        is_usable.then(|| Case::answered_by(&request, manifest, &line, has_samples))
    }
}

/// Takes the last spelling of `{{[-a|--all]}}`, and makes one word of any other `{{sample}}`.
fn without_braces(command: &str) -> String {
    let mut pieces = command.split("{{");
    let mut line = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once("}}").unwrap_or((piece, ""));
        match inside.strip_prefix('[').and_then(|inside| inside.strip_suffix(']')) {
            Some(spellings) => line += spellings.rsplit('|').next().unwrap_or_default(),
            None => {
                line += &inside
                    .split([' ', '|'])
                    .next()
                    .unwrap_or_default()
                    .replace(['\'', '"', '<', '>', '(', ')', '$'], "")
            }
        }
        line += after;
    }
    line
}
