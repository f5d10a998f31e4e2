//! What a help text gives away besides its table of options: its examples, and which options it refers to.

use super::Scene;
use super::lexicon::Likeness;
use super::rank::{Ranked, coverage};
use crate::manifest::{Argument, Example};

/// An example from the help, beside the request.
pub(super) struct Shown<'a> {
    example: &'a Example,
    /// The geometric mean of how much of each the other has, from 0 to 1.
    pub(super) likeness: f32,
}

impl Shown<'_> {
    pub(super) fn uses(&self, option: &Argument) -> bool {
        mentions(&self.example.command, option)
    }
}

pub(super) fn examples<'a>(ranked: &Ranked<'a>, scene: &Scene<'_>) -> Vec<Shown<'a>> {
    let (lexicon, tokens) = (scene.lexicon, &scene.request.tokens);
    let telling = tokens.iter().filter(|token| !token.is_stop).count().max(1);
    let shown = |example: &'a Example| {
        let links = lexicon.terms_in(&example.request).flat_map(|term| lexicon.links(term));
        let mut said: Vec<_> = links.filter(|it| it.likeness <= Likeness::Synonym).map(|it| it.token).collect();
        said.sort_unstable();
        said.dedup();
        let shares = coverage(&example.request, Likeness::Synonym, lexicon) * said.len() as f32 / telling as f32;
        Shown { example, likeness: shares.sqrt() }
    };
    ranked.command.examples.iter().filter(|_| !ranked.judge.family.has_phrases()).map(shown).collect()
}

/// Whether `text` has one of the option's spellings as a word.
pub(super) fn mentions(text: &str, option: &Argument) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
    text.contains('-') && words.any(|word| word.starts_with('-') && option.answers_to(word))
}
