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
    let is_syntax = |piece: &Piece| piece.kind != PieceKind::Word || piece.text.starts_with('-');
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
    names_subcommand && !is_prose || rest.iter().any(is_syntax) || rest.iter().all(is_value)
}

/// Whether a line that the planner has declined could still be meant as a command, as `echo hello` is.
pub(super) fn may_be_command(line: &str, catalog: &Catalog) -> bool {
    let pieces = words::of_command(line);
    catalog.is_open() && pieces.first().is_some_and(|it| catalog.offers(&it.text)) && !pieces[1..].iter().any(is_filler)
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
