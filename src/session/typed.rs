//! A line from a prompt: whether it is a command or a request, and which of its words are secrets.

use super::Session;
use crate::manifest::{Catalog, Manifest};
use crate::plan::grammar::{self, Token};
use crate::plan::{Workspace, manifest_for, usual_name};
use crate::syntax::words::{self, Kind as PieceKind, Piece};
use crate::text::redact::{self, MASK};
use crate::text::terms;

impl Session {
    /// Whether `line` is a command rather than a request: `find . -name x` is one, and `find large files` is not.
    pub fn is_command(&self, line: &str) -> bool {
        learn_first_word(line, &self.catalog);
        is_command(line, &self.catalog, &self.workspace)
    }

    /// A command or a request without the secrets that the manifests, the planner or a model's plan show to be in it.
    pub fn mask(&self, line: &str) -> String {
        if self.is_command(line) {
            return redact::mask(&mask(line, &self.catalog));
        }
        self.turn.secrets.mask(&self.planner().plan(line).secrets().mask(line))
    }
}

/// It is called for each key that is pressed, so it learns no program.
pub(crate) fn is_command(line: &str, catalog: &Catalog, workspace: &Workspace) -> bool {
    let pieces = words::of_command(line);
    let Some((first, rest)) = pieces.split_first() else { return false };
    let manifest = known(catalog, &first.text);
    if manifest.is_none() && !catalog.offers(&first.text) && first.text != "cd" {
        return false;
    }
    let has_flag = rest.iter().any(|piece| piece.text.starts_with('-'));
    if !has_flag && words::of_prose(line).iter().any(has_apostrophe) {
        return false;
    }
    let is_value = |piece: &Piece| {
        piece.quote.is_some() || !piece.text.chars().all(char::is_alphabetic) || workspace.has(&piece.text)
    };
    // The last word may be only the start of one, as "an" is of "animate".
    let is_prose = rest.iter().rev().skip(1).any(is_filler);
    let names_subcommand = manifest.is_some_and(|manifest| match manifest.subcommands("") {
        // Of all the installed programs, too many have the name of an English verb.
        words if !catalog.programs().any(|given| given == manifest.program()) => {
            rest.first().is_some_and(|second| words.iter().any(|word| word.starts_with(&second.text)))
        }
        words => !words.is_empty(),
    });
    let is_operator = |(at, piece): (usize, &Piece)| match piece.kind {
        PieceKind::Word => false,
        // "files > 10MB" is a comparison.
        PieceKind::Redirection => {
            !rest.get(at + 1).is_some_and(|next| next.text.starts_with(|it: char| it.is_ascii_digit()))
        }
        PieceKind::Separator => !is_prose || line[piece.span.clone()] == *"|" || line.contains("&&"),
        PieceKind::Comment => true,
    };
    let has_operator = rest.iter().enumerate().any(is_operator);
    names_subcommand && !is_prose || has_flag || has_operator || rest.iter().all(is_value)
}

/// Whether a line that the planner has declined could still be meant as a command, as `echo hello` is.
pub(super) fn may_be_command(line: &str, catalog: &Catalog) -> bool {
    let pieces = words::of_command(line);
    let Some((first, rest)) = pieces.split_first() else { return false };
    let is_plain =
        |word: &Piece| word.kind == PieceKind::Word && word.quote.is_none() && !terms::is_stop_word(&word.text);
    catalog.is_open() && catalog.offers(&first.text) && rest.len() <= 2 && rest.iter().all(is_plain)
}

/// Lets [`is_command`] know the subcommands of the installed program that `line` starts with.
pub(crate) fn learn_first_word(line: &str, catalog: &Catalog) {
    if let Some((first, _)) = line.trim_start().split_once(' ')
        && catalog.offers(first)
    {
        catalog.manifest(first);
    }
}

/// The manifest of `program`, if that needs no learning.
pub(crate) fn known<'a>(catalog: &'a Catalog, program: &str) -> Option<&'a Manifest> {
    catalog.known(usual_name(program)).or_else(|| catalog.known(program))
}

/// As in "today's" and "don't", where a shell would see an open quote.
fn has_apostrophe(word: &Piece) -> bool {
    let is_letters = |text: &str| !text.is_empty() && text.chars().all(char::is_alphabetic);
    let parts = word.text.trim_end_matches(['?', ',', '.']).split_once('\'');
    word.quote.is_none()
        && parts.is_some_and(|(stem, ending)| is_letters(stem) && is_letters(ending) && ending.len() <= 2)
}

fn is_filler(word: &Piece) -> bool {
    word.quote.is_none() && word.text.len() > 1 && terms::is_stop_word(&word.text)
}

/// `line` without the values of secret arguments, whether or not it is valid.
pub(crate) fn mask(line: &str, catalog: &Catalog) -> String {
    let (pieces, mut masked) = (words::of_command(line), line.to_owned());
    for words in commands(&pieces).into_iter().rev() {
        let Some(manifest) = words.first().and_then(|first| manifest_for(catalog, &first.text)) else { continue };
        let reading = grammar::read(manifest, &tokens(&words));
        // After a slip in the command's name, an option is secret if it is so in any command.
        let is_secret = |name: &str| {
            let mut options = manifest.commands.iter().flat_map(|command| &command.options);
            reading.is_lost && options.any(|option| option.answers_to(name) && option.is_secret())
        };
        for (at, word) in words.iter().enumerate().skip(1).rev() {
            let secrets = reading.bindings.iter().filter(|binding| binding.argument.is_secret());
            let bound = secrets.filter_map(|binding| binding.values.last()).find(|value| value.0 == at);
            let value = (bound.map(|value| value.1.as_str()))
                .or_else(|| is_secret(&words[at - 1].text).then_some(&word.text))
                .or_else(|| word.text.split_once('=').filter(|(name, _)| is_secret(name)).map(|(_, value)| value));
            if let Some(value) =
                value.filter(|value| !value.rsplit(['=', ':']).next().is_some_and(redact::is_reference))
            {
                let option = word.text.strip_suffix(value).unwrap_or_default();
                masked.replace_range(word.span.clone(), &format!("{option}{MASK}"));
            }
        }
    }
    masked
}

/// The words of each command, without the files of its redirections.
pub(crate) fn commands(pieces: &[Piece]) -> Vec<Vec<&Piece>> {
    let commands = pieces.split(|piece| piece.kind == PieceKind::Separator).map(|command| {
        let is_word = |&(at, piece): &(usize, &Piece)| {
            piece.kind == PieceKind::Word && (at == 0 || command[at - 1].kind != PieceKind::Redirection)
        };
        command.iter().enumerate().filter(is_word).map(|(_, piece)| piece).collect()
    });
    commands.collect()
}

pub(crate) fn tokens(words: &[&Piece]) -> Vec<Token> {
    words.iter().map(|word| Token { text: word.text.clone(), is_open: word.text.contains(['$', '<', '*']) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_that_starts_with_a_program_is_still_a_request() {
        let program = |name| Manifest::from_clap(clap::Command::new(name).arg(clap::arg!([words]...)));
        let (catalog, folder) = (Catalog::new(["find", "echo"].map(program)), tempfile::tempdir().unwrap());
        let is_command = |line| is_command(line, &catalog, &Workspace::new(folder.path()));
        for line in ["find large files", "find files > 10MB", "find today's files", "find the logs; delete them"] {
            assert!(!is_command(line), "{line}");
        }
        for line in
            ["find . -name x", "echo it is done > log.txt", "find . | echo the end", "echo \"it's\"", "cd a && find"]
        {
            assert!(is_command(line), "{line}");
        }
    }
}
