//! How a request is put, beside how a help text is: the verb that each opens with, and the words that they have in a row.

use super::Scene;
use super::english::Class;
use super::lexicon::{Lexicon, Likeness};
use super::model::{Evidence, Judge};
use super::request::Request;
use crate::text::terms;

/// The request's first word that says something. In an order, that is its verb.
pub(super) fn opening(request: &Request<'_>) -> Option<usize> {
    request.tokens.iter().position(|token| !token.is_stop && !token.is(Class::Courtesy))
}

/// How the request is put. A caption such as "List the open files" names no values, whatever its nouns look like.
pub(super) fn style(scene: &Scene<'_>) -> &'static str {
    let request = scene.request;
    let is_formal = request.text.starts_with(char::is_uppercase);
    let opens_with_verb = opening(request) == Some(0);
    match (scene.is_plain_value.contains(&true), is_formal, opens_with_verb) {
        (false, true, true) => "a caption",
        (true, true, true) => "an order with values",
        (false, true, false) => "a sentence",
        (true, true, false) => "a sentence with values",
        (false, false, _) => "a note",
        (true, false, _) => "a note with values",
    }
}

/// The stem of the first word of a help text.
pub(super) fn first_stem(text: &str) -> Option<String> {
    terms::words(text).next().map(|word| terms::stem(&word.to_lowercase()))
}

/// What the openings of the request and of a command's description say for the command.
pub(super) fn openings(
    description: &str,
    name: &str,
    judge: Judge<'_>,
    request: &Request<'_>,
    lexicon: &Lexicon<'_>,
) -> Evidence {
    let Some((at, verb)) = opening(request).and_then(|at| Some((at, request.stem(at)?))) else {
        return Evidence::default();
    };
    let first = terms::words(description).next().unwrap_or_default();
    let alike = lexicon.terms_in(first).flat_map(|term| lexicon.links(term)).find(|link| link.token == at);
    let mut evidence = judge.word(format_args!("{verb} opens for command {name}"));
    evidence +=
        alike.map(|link| judge.note(format_args!("description opens by {}", link.likeness))).unwrap_or_default();
    if let Some(stem) = first_stem(description) {
        evidence += judge.word(format_args!("{verb} opens for {stem}"));
    }
    evidence
}

/// How many neighbours of `text` are neighbours in the request too, little words aside.
pub(super) fn shared_pairs(text: &str, request: &Request<'_>, lexicon: &Lexicon<'_>) -> f32 {
    let tokens = |word: &str| -> Vec<usize> {
        let links = lexicon.terms_in(word).flat_map(|term| lexicon.links(term));
        links.filter(|link| link.likeness <= Likeness::Synonym).map(|link| link.token).collect()
    };
    let said: Vec<_> =
        terms::words(text).filter(|word| !terms::is_stop_word(&word.to_lowercase())).map(tokens).collect();
    let are_neighbours =
        |first: usize, second: usize| first < second && (first + 1..second).all(|at| request.tokens[at].is_stop);
    let is_shared = |pair: &&[Vec<usize>]| pair[0].iter().any(|&a| pair[1].iter().any(|&b| are_neighbours(a, b)));
    (said.windows(2).filter(is_shared).count() as f32).sqrt()
}

/// The word before this one that says whether one thing is meant, or all, or the usual one.
pub(super) fn determiner<'r>(at: usize, request: &'r Request<'_>) -> Option<&'r str> {
    let near =
        (at.saturating_sub(2)..at).rev().take_while(|&before| request.pause_between(before, at) == Default::default());
    near.map(|before| &request.tokens[before]).find_map(|token| match () {
        () if token.is(Class::Singling) => Some("one"),
        () if token.is(Class::Sweeping) => Some("all"),
        () if token.is(Class::Usual) => Some("usual"),
        () => None,
    })
}
