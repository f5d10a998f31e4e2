//! Requests that have been answered before: in an overlay, or by the user's own correction.
//!
//! A word of the example's request that also stands in its command is a slot. A new request with the same other words
//! gets that command, with its own values in the slots.

use super::Scene;
use super::english::Class;
use super::request::{Request, Token};
use crate::manifest::{Example, formats};
use crate::syntax::{self, Part, Statement, Word};
use crate::text::terms;

/// The least share of words that two requests must have in common.
const LIKENESS: f32 = 0.8;

/// The commands of the example that is most like the request. Of equals the last wins, which is the user's latest.
pub(super) fn best<'e>(examples: impl Iterator<Item = &'e Example>, scene: &Scene<'_>) -> Option<Vec<Statement>> {
    // Most examples share next to nothing with the request, and reading one costs far more than this count.
    let is_close = |example: &&Example| {
        4 * scene.lexicon.terms_in(&example.request).count()
            >= terms::words(&example.request).filter(|word| word.len() > 3).count().min(8)
    };
    let answered = examples.filter(is_close).filter_map(|example| answer(example, scene));
    answered.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, statements)| statements)
}

fn says_something(token: &Token) -> bool {
    !token.is_stop && !token.is(Class::Filler)
}

fn answer(example: &Example, scene: &Scene<'_>) -> Option<(f32, Vec<Statement>)> {
    let (old, new) = (Request::read(&example.request, scene.workspace), scene.request);
    let mut statements = syntax::parse(&example.command);
    let words: Vec<_> = statements
        .iter()
        .flat_map(|statement| &statement.commands)
        .flat_map(|command| command.words.iter().skip(1))
        .map(Word::text)
        .collect();
    let is_slot = |at: usize| {
        let text = &old.tokens[at].text;
        let is_subcommand = scene
            .ranking
            .commands
            .iter()
            .any(|ranked| ranked.command.paths().any(|path| path.split(' ').any(|word| word == text)));
        !is_subcommand
            && words.iter().any(|word| word == text || word.split_once('=').is_some_and(|(_, value)| value == text))
    };

    // The two requests are walked side by side; a word that only one of them has is passed over.
    let mut rest: Vec<_> = (0..new.tokens.len()).filter(|&at| says_something(&new.tokens[at])).collect();
    let (mut shared, mut total, mut fillings) = (0, rest.len(), Vec::new());
    let wanted: Vec<_> = (0..old.tokens.len()).filter(|&at| says_something(&old.tokens[at])).collect();
    total += wanted.len();
    for &at in wanted.iter().filter(|&&at| !is_slot(at)) {
        let matches = |token: &usize| {
            new.tokens[*token].is_negated == old.tokens[at].is_negated && is_same(&old.tokens[at], *token, scene)
        };
        match rest.iter().position(matches) {
            Some(found) => drop((rest.remove(found), shared += 2)),
            // The first word says what is to be done.
            None if old.is_value[at] || at == wanted[0] => return None,
            None => {}
        }
    }
    for &at in wanted.iter().filter(|&&at| is_slot(at)) {
        let (before, is_plain) = (&old.tokens[at], old.is_value[at]);
        let suits = |token: &usize| {
            is_alike(&before.text, &new.tokens[*token].text)
                && (new.is_value[*token]
                    || *token > 0 && !new.tokens[*token].is(Class::Generic) && !new.tokens[*token].is(Class::Action))
        };
        let found = rest
            .iter()
            .position(|token| is_plain && new.is_value[*token] && suits(token))
            .or_else(|| rest.iter().position(suits))?;
        fillings.push((before.text.as_str(), new.tokens[rest.remove(found)].text.as_str()));
        shared += 2;
    }
    let likeness = shared as f32 / total as f32;
    let is_material = |&token: &usize| scene.is_plain_value[token] || new.tokens[token].is(Class::Negation);
    if likeness < LIKENESS || rest.iter().any(is_material) || fillings.len() == wanted.len() {
        return None;
    }
    let words = statements
        .iter_mut()
        .flat_map(|statement| &mut statement.commands)
        .flat_map(|command| command.all_words_mut().skip(1));
    words.for_each(|word| refill(word, &fillings));
    Some((likeness, statements))
}

fn is_same(old: &Token, new: usize, scene: &Scene<'_>) -> bool {
    old.lower == scene.request.tokens[new].lower
        || scene.lexicon.terms_in(&old.lower).any(|term| scene.lexicon.tokens_of(term).any(|(token, _)| token == new))
}

/// Whether one value can stand where the other did: both numbers, both URLs, or both files of one format.
fn is_alike(old: &str, new: &str) -> bool {
    let form = |text: &str| (text.parse::<f64>().is_ok(), formats::scheme(text).is_some());
    let have_one_format = match (formats::extension(old), formats::extension(new)) {
        (Some(old), Some(new)) => formats::are_same(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    form(old) == form(new) && have_one_format
}

fn refill(word: &mut Word, fillings: &[(&str, &str)]) {
    let text = word.text();
    let stem = |name: &str| {
        formats::extension(name)
            .map(|extension| formats::file_name(name).trim_end_matches(extension).trim_end_matches('.').to_owned())
    };
    let whole = fillings.iter().find(|(old, _)| *old == text).map(|(_, new)| Word::path(new));
    let attached = || {
        fillings
            .iter()
            .find_map(|(old, new)| Some(Word::literal(format!("{}={new}", text.strip_suffix(old)?.strip_suffix('=')?))))
    };
    // An output that was named after the old input is named after the new one.
    let derived = || {
        let (old, new) = fillings.iter().find_map(|(old, new)| {
            stem(old).filter(|old| stem(&text).is_some_and(|own| own.starts_with(old))).zip(stem(new))
        })?;
        let start = text.len() - formats::file_name(&text).len();
        Some(Word::path(&format!("{}{new}{}", text.get(..start)?, text.get(start + old.len()..)?)))
    };
    if let Some(new) = whole
        .or_else(attached)
        .or_else(derived)
        .filter(|_| word.0.iter().all(|part| matches!(part, Part::Text(_) | Part::Home)))
    {
        *word = new;
    }
}
