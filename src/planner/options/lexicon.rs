//! Matching a manifest's text against the words of one request.
//!
//! There is no index to build or store. The request's few terms are the table, and the manifest's text is scanned past
//! it once: nearly every word is dismissed by its first letters, and only the rest is stemmed.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::english::{self, Class};
use super::request::{Pause, Request};
use super::wording::{self, Sign};
use crate::manifest::{Command, Manifest, formats};
use crate::planner::score::Weights;
use crate::text::terms;

/// The most words, other than stop words, that may interrupt a phrase.
const PHRASE_GAP: usize = 2;
/// The most wordings of one phrase that are looked for, of those whose words are all in the request.
const WORDING_LIMIT: usize = 64;
/// Stands among the request's words for a value's form, which has no compounds, abbreviations or slips.
const NO_SPELLING: &str = "∅";

pub(super) struct Lexicon<'a> {
    request: &'a Request<'a>,
    /// The token of each of the request's words; a hyphenated token has several.
    tokens: Vec<usize>,
    terms: Vec<Term>,
    /// For each token, how common its word is in requests of any kind, from 0 to 1.
    pub(super) commonness: Vec<f32>,
    /// The terms by their first two bytes.
    by_start: Vec<Vec<usize>>,
    stems: RefCell<FxHashMap<Box<str>, String>>,
}

struct Term {
    stem: String,
    is_stop: bool,
    /// The words of the request that it matches, in order.
    words: Vec<usize>,
    /// How it matches each of them.
    links: Vec<Link>,
}

/// How a word of a manifest is like one of the request, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Likeness {
    Word,
    /// A typing slip, or words run together.
    Slip,
    Synonym,
    Abbreviation,
    /// Looser than a synonym.
    Related,
    /// The table has learned that people use the one for the other.
    Learned,
}

/// A token that matches a term.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) token: usize,
    pub(super) likeness: Likeness,
    /// Below 1 only for a learned likeness.
    pub(super) strength: f32,
}

/// Where a phrase stands in the request.
#[derive(Clone, Debug)]
pub(super) struct Match {
    /// In order.
    pub(super) words: Vec<Said>,
    pub(super) likeness: Likeness,
}

/// One word of a phrase in the request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Said {
    pub(super) token: usize,
    pub(super) term: usize,
}

impl Match {
    pub(super) fn first(&self) -> usize {
        self.words[0].token
    }

    pub(super) fn last(&self) -> usize {
        self.words[self.words.len() - 1].token
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = usize> {
        self.words.iter().map(|word| word.token)
    }
}

fn start_of(word: &str) -> usize {
    let byte = |at: usize| word.as_bytes().get(at).map_or(0, |byte| usize::from(byte & 31));
    byte(0) << 5 | byte(1)
}

impl<'a> Lexicon<'a> {
    pub(super) fn new(
        request: &'a Request<'a>,
        signs: &[Sign],
        commands: &[(&Manifest, &Command)],
        vocabulary: &Weights,
    ) -> Self {
        let mut lexicon = Self {
            request,
            tokens: Vec::new(),
            terms: Vec::new(),
            commonness: (0..request.tokens.len())
                .map(|at| request.stem(at).map_or(0.0, |stem| vocabulary.of(&wording::commonness(stem))))
                .collect(),
            by_start: vec![Vec::new(); 1 << 10],
            stems: RefCell::default(),
        };
        let mut spellings = Vec::new();
        for (at, token) in request.tokens.iter().enumerate() {
            let is_prose = token.quote.is_none_or(|quote| quote == '`')
                && !(request.is_value[at]
                    && (token.text.contains(['/', '_'])
                        || formats::extension(&token.text).is_some()
                        || token.text.starts_with('.')));
            for word in terms::words(&token.lower).filter(|_| is_prose) {
                lexicon.tokens.push(at);
                lexicon.add(word, spellings.len(), Likeness::Word);
                spellings.push(word);
            }
            if let Some(form) = &token.form {
                lexicon.tokens.push(at);
                lexicon.add(form, spellings.len(), Likeness::Word);
                spellings.push(NO_SPELLING);
            }
        }
        for (word, spelling) in spellings.iter().enumerate().filter(|(_, spelling)| spelling.is_ascii()) {
            // Names of options and commands run words together, as in `oneline`, and cut them short, as in `rev`.
            for compound in (2..=3).filter_map(|length| spellings.get(word..word + length)).map(<[_]>::concat) {
                lexicon.add(&compound, word, Likeness::Slip);
            }
            for length in [3, 4, 6]
                .into_iter()
                .filter(|&length| length + 3 <= spelling.len() && !terms::is_stop_word(&spelling[..length]))
            {
                lexicon.add(&spelling[..length], word, Likeness::Abbreviation);
            }
        }
        for (word, correction) in lexicon.corrections(&spellings, commands) {
            lexicon.add(correction, word, Likeness::Slip);
        }
        let mut alternatives = Vec::new();
        let synonyms = english::synonym_groups().map(|group| (group, Likeness::Synonym));
        for (group, likeness) in synonyms.chain(english::related_groups().map(|group| (group, Likeness::Related))) {
            let known = group.split(' ').filter_map(|word| lexicon.term(word));
            let words = known.flat_map(|term| lexicon.literal_words(term));
            alternatives.extend(words.map(|(word, _)| (group, word, likeness)));
        }
        for (group, word, likeness) in alternatives {
            group.split(' ').for_each(|synonym| lexicon.add(synonym, word, likeness));
        }
        for sign in signs.iter().filter(|sign| !sign.is_form) {
            let Some(word) = lexicon.tokens.iter().position(|&token| token == sign.token) else { continue };
            for (name, chance) in vocabulary.under(&wording::heading(None, &sign.text)) {
                lexicon.link(name, word, Likeness::Learned, chance.sqrt());
            }
        }
        lexicon
    }

    fn add(&mut self, spelling: &str, word: usize, likeness: Likeness) {
        self.link(spelling, word, likeness, 1.0);
    }

    fn link(&mut self, spelling: &str, word: usize, likeness: Likeness, strength: f32) {
        let term = self.term(spelling).unwrap_or_else(|| {
            let (stem, is_stop) = (terms::stem(spelling), terms::is_stop_word(spelling));
            self.by_start[start_of(spelling)].push(self.terms.len());
            self.terms.push(Term { stem, is_stop, words: Vec::new(), links: Vec::new() });
            self.terms.len() - 1
        });
        let (term, link) = (&mut self.terms[term], Link { token: self.tokens[word], likeness, strength });
        match term.words.binary_search(&word) {
            Ok(at) if (likeness, -strength) < (term.links[at].likeness, -term.links[at].strength) => {
                term.links[at] = link
            }
            Ok(_) => {}
            Err(at) => {
                term.words.insert(at, word);
                term.links.insert(at, link);
            }
        }
    }

    /// The words of the request that are the term itself, perhaps misspelt.
    fn literal_words(&self, term: usize) -> impl Iterator<Item = (usize, Likeness)> {
        let words = self.terms[term].words.iter().zip(&self.terms[term].links);
        words.filter(|(_, link)| link.likeness <= Likeness::Slip).map(|(&word, link)| (word, link.likeness))
    }

    /// For each word that names nothing in the catalog, a name that it is one slip away from.
    fn corrections<'c>(&self, spellings: &[&str], commands: &[(&Manifest, &'c Command)]) -> Vec<(usize, &'c str)> {
        let is_suspect = |&(word, spelling): &(usize, &&str)| {
            let token = &self.request.tokens[self.tokens[word]];
            spelling.len() >= 4
                && spelling.bytes().all(|byte| byte.is_ascii_lowercase())
                && !token.is_stop
                && !token.is(Class::Generic)
                && !token.is(Class::Action)
        };
        let mut suspects: Vec<_> =
            spellings.iter().enumerate().filter(is_suspect).map(|(word, &spelling)| (word, spelling, None)).collect();
        let mut is_initial = [false; 256];
        suspects.iter().for_each(|(_, spelling, _)| is_initial[usize::from(spelling.as_bytes()[0])] = true);
        for (_, command) in commands {
            if suspects.is_empty() {
                break;
            }
            let mut try_name = |name: &'c str| {
                suspects.retain_mut(|(_, spelling, correction)| {
                    if name.as_bytes()[0] != spelling.as_bytes()[0] || name.len().abs_diff(spelling.len()) > 3 {
                        return true;
                    }
                    if correction.is_none() && terms::is_slip(spelling, name) {
                        *correction = Some(name);
                    }
                    self.term(name).is_none_or(|term| Some(term) != self.term(spelling))
                })
            };
            names(command).for_each(|text| {
                terms::words(text).filter(|name| is_initial[usize::from(name.as_bytes()[0])]).for_each(&mut try_name)
            });
        }
        suspects.into_iter().filter_map(|(word, _, correction)| Some((word, correction?))).collect()
    }

    /// The term that a word of a manifest matches.
    #[inline]
    fn term(&self, word: &str) -> Option<usize> {
        let alike = &self.by_start[start_of(word)];
        if alike.is_empty() { None } else { self.term_among(alike, word) }
    }

    fn term_among(&self, alike: &[usize], word: &str) -> Option<usize> {
        // Stemming changes at most the last two letters of what it keeps.
        let may_match = |term: &&usize| {
            let stem = self.terms[**term].stem.as_bytes();
            let kept = &stem[..stem.len().saturating_sub(2).max(stem.len().min(2))];
            word.len() + 1 >= stem.len()
                && word.as_bytes().get(..kept.len()).is_some_and(|start| start.eq_ignore_ascii_case(kept))
        };
        let mut close = alike.iter().filter(may_match).peekable();
        close.peek()?;
        let mut stems = self.stems.borrow_mut();
        if !stems.contains_key(word) {
            stems.insert(word.into(), terms::stem(word));
        }
        let stem = &stems[word];
        close.copied().find(|&term| self.terms[term].stem == *stem)
    }

    pub(super) fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// Whether the term stands for the form of a value, and is no word of the request.
    pub(super) fn is_form(&self, term: usize) -> bool {
        let form_of = |link: &Link| self.request.tokens[link.token].form.as_deref();
        self.links(term).iter().filter_map(form_of).any(|form| self.term(form) == Some(term))
    }

    /// The terms in `text` that say something, each as often as it stands there.
    pub(super) fn terms_in(&self, text: &str) -> impl Iterator<Item = usize> {
        terms::words(text).filter_map(|word| self.telling_term(word))
    }

    #[inline]
    pub(super) fn telling_term(&self, word: &str) -> Option<usize> {
        self.term(word).filter(|&term| !self.terms[term].is_stop)
    }

    pub(super) fn links(&self, term: usize) -> &[Link] {
        &self.terms[term].links
    }

    /// Every place where the words of `phrase` stand in order and close together. `_` is passed over. A phrase that
    /// starts with "no" matches only what is negated, and any other only what is not. `a|b-c` matches "a" or "b c".
    pub(super) fn find(&self, phrase: &str) -> Vec<Match> {
        match phrase.strip_prefix("no ").or_else(|| phrase.strip_prefix("no-")) {
            Some(rest) => self.find_denied(rest),
            None => self.find_words(phrase, false),
        }
    }

    /// Every place where `phrase` is negated.
    pub(super) fn find_denied(&self, phrase: &str) -> Vec<Match> {
        self.find_words(phrase, true)
    }

    fn find_words(&self, phrase: &str, is_denial: bool) -> Vec<Match> {
        let said = |word| self.term(word).filter(|&term| self.literal_words(term).next().is_some());
        // Nearly every phrase has no word of the request.
        if terms::words(phrase).all(|word| said(word).is_none()) {
            return Vec::new();
        }
        let mut wordings = vec![Vec::new()];
        for piece in phrase.split(' ') {
            let choices: Vec<Vec<_>> =
                piece.split('|').filter_map(|choice| terms::words(choice).map(said).collect()).collect();
            let longer =
                wordings.iter().flat_map(|start| choices.iter().map(move |choice| [&start[..], choice].concat()));
            wordings = longer.take(WORDING_LIMIT).collect();
            if wordings.is_empty() {
                break;
            }
        }
        wordings.iter().flat_map(|wanted| self.find_terms(wanted, is_denial)).collect()
    }

    fn find_terms(&self, wanted: &[usize], is_denial: bool) -> Vec<Match> {
        let Some((&first, rest)) = wanted.split_first() else { return Vec::new() };
        // Whoever writes a phrase lists its synonyms, and knows better which ones hold for this command.
        let follow = |(mut word, mut likeness): (usize, Likeness)| {
            let mut words = vec![Said { token: self.tokens[word], term: first }];
            for &term in rest {
                let (next, next_likeness) = self.literal_words(term).find(|&(later, _)| later > word)?;
                let (from, to) = (self.tokens[word], self.tokens[next]);
                let is_near = to - from <= 2 * PHRASE_GAP + 2 && self.request.pause_between(from, to) < Pause::Sentence;
                let gap = || self.request.tokens[from..to].iter().skip(1).filter(|token| !token.is_stop).count();
                // Little words mean something only right beside the others.
                let is_little = self.terms[term].is_stop || self.terms[first].is_stop && words.len() == 1;
                if !is_near || gap() > if is_little { 1 } else { PHRASE_GAP } {
                    return None;
                }
                (word, likeness) = (next, likeness.max(next_likeness));
                words.push(Said { token: to, term });
            }
            let found = Match { words, likeness };
            (self.request.tokens[found.first()].is_negated == is_denial).then_some(found)
        };
        self.literal_words(first).filter_map(follow).collect()
    }
}

/// The texts by which a command and its arguments are asked for.
fn names(command: &Command) -> impl Iterator<Item = &str> {
    let phrases = command.phrases.iter().chain(&command.topics).chain(&command.intents);
    [&command.path, &command.description].into_iter().chain(phrases).map(String::as_str).chain(command.argument_names())
}
