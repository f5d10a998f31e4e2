//! What the request's words say for each command, before any value is placed.

use std::ops::Range;

use super::english::{Class, Classes};
use super::lexicon::{Lexicon, Match};
use super::request::{Request, Value};
use super::{fit, topic, weights};
use crate::manifest::{Argument, Catalog, Command, Manifest};
use crate::text::terms;

/// What one token says for a command.
#[derive(Clone, Copy, Debug)]
pub(super) struct Credit {
    pub(super) token: usize,
    /// Tokens with one term count once.
    term: usize,
    pub(super) amount: f32,
    /// It is in the command's name or in a whole phrase, or the command has no phrases to be asked for by.
    pub(super) is_direct: bool,
    /// It comes from the token's form, and so holds when the token becomes a value.
    pub(super) is_form: bool,
}

/// A command, with the evidence for it.
pub(super) struct Ranked<'a> {
    pub(super) manifest: &'a Manifest,
    pub(super) command: &'a Command,
    /// Most commands of its program have phrases, so a request that has none of them means none of the commands.
    pub(super) is_curated: bool,
    /// At most one for each token, strongest first.
    pub(super) credits: Vec<Credit>,
    /// What does not belong to one token.
    pub(super) prior: f32,
    /// A cheap estimate of what its arguments can make of each token.
    promise: Vec<(usize, f32)>,
}

pub(super) struct Ranking<'a> {
    pub(super) commands: Vec<Ranked<'a>>,
    /// How rare each term is among arguments, from 0 to 1.
    pub(super) argument_rarity: Vec<f32>,
    /// Whether any text of the catalog has the token's word.
    pub(super) is_known: Vec<bool>,
}

/// A term in a command's text.
pub(super) struct Hit {
    pub(super) term: usize,
    /// `None` for every token that matches the term.
    pub(super) token: Option<(usize, f32)>,
    pub(super) weight: f32,
    pub(super) is_direct: bool,
}

/// Inverse document frequency, as in BM25, scaled so that the rarest term has 1.
fn rarity(documents: usize, frequencies: &[usize]) -> Vec<f32> {
    let documents = documents as f32 + 8.0;
    frequencies
        .iter()
        .map(|&frequency| (1.0 + documents / frequency.max(1) as f32).ln() / (1.0 + documents).ln())
        .collect()
}

fn count(frequencies: &mut [usize], mut terms: Vec<usize>) -> Vec<usize> {
    terms.sort_unstable();
    terms.dedup();
    terms.iter().for_each(|&term| frequencies[term] += 1);
    terms
}

pub(super) fn rank<'a>(
    catalog: &'a Catalog,
    commands: &[(&'a Manifest, &'a Command)],
    request: &Request<'_>,
    lexicon: &Lexicon<'_>,
) -> Ranking<'a> {
    let (mut in_commands, mut in_arguments) = (vec![0; lexicon.term_count()], vec![0; lexicon.term_count()]);
    let (mut scanned, mut arguments, mut set_aside) = (Vec::new(), 0, 0);
    let curated: Vec<_> =
        catalog.manifests.iter().filter(|manifest| is_curated(manifest)).map(Manifest::program).collect();
    for &(manifest, command) in commands {
        let (hits, prior) = if command.topics.is_empty() {
            hits(manifest, command, curated.contains(&manifest.program()), catalog.manifests.len() > 1, lexicon)
        } else {
            topic::hits(command, request, lexicon)
        };
        // Its arguments must not speak for a command that the request is not about.
        let is_aside = !command.topics.is_empty() && hits.is_empty();
        set_aside += usize::from(is_aside);
        count(&mut in_commands, hits.iter().filter(|hit| hit.is_direct).map(|hit| hit.term).collect());
        let mut of_arguments = Vec::new();
        for argument in command.arguments().filter(|argument| !argument.hidden && !is_aside) {
            of_arguments.extend(count(
                &mut in_arguments,
                texts(argument, curated.contains(&manifest.program()))
                    .flat_map(|text| lexicon.terms_in(text))
                    .collect(),
            ));
            arguments += 1;
        }
        of_arguments.sort_unstable();
        of_arguments.dedup();
        scanned.push((manifest, command, hits, prior, of_arguments));
    }
    let (command_rarity, argument_rarity) =
        (rarity(scanned.len() - set_aside, &in_commands), rarity(arguments, &in_arguments));
    let mut is_known = vec![false; request.tokens.len()];
    for term in
        (0..lexicon.term_count()).filter(|&term| in_commands[term] + in_arguments[term] > 0 && !lexicon.is_form(term))
    {
        lexicon.tokens_of(term).for_each(|(token, _)| is_known[token] = true);
    }
    let ranked =
        |(manifest, command, hits, prior, of_arguments): (&'a Manifest, &'a Command, Vec<Hit>, f32, Vec<usize>)| {
            let words = of_arguments.iter().flat_map(|&term| {
                let weight = weights::PROMISE * argument_rarity[term];
                lexicon.tokens_of(term).map(move |(token, strength)| (token, strength * weight))
            });
            let places = request.mentions.iter().filter(|mention| matches!(mention.value, Value::Path(_) | Value::Url));
            let places = places.filter(|_| command.topics.is_empty() || !hits.is_empty());
            let values = places.map(|mention| (mention.tokens.start, fit::best_format_fit(command, mention)));
            let mut promise: Vec<_> = words.chain(values).filter(|promise| promise.1 > 0.0).collect();
            promise.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            promise.dedup_by_key(|promise| promise.0);
            Ranked {
                manifest,
                command,
                is_curated: curated.contains(&manifest.program()),
                credits: credits(&hits, &command_rarity, curated.contains(&manifest.program()), request, lexicon),
                prior,
                promise,
            }
        };
    Ranking { commands: scanned.into_iter().map(ranked).collect(), argument_rarity, is_known }
}

/// Whether a command's name asks for it: `add` and `list` ask for too much else.
pub(super) fn is_telling(name: &&str) -> bool {
    name.len() > 2 && !Classes::of(name).has(Class::Generic) && !Classes::of(name).has(Class::Action)
}

fn is_curated(manifest: &Manifest) -> bool {
    let commands = || manifest.commands.iter().filter(|command| !command.hidden && !command.subcommand_required);
    commands().count() > 1 && 2 * commands().filter(|command| !command.phrases.is_empty()).count() > commands().count()
}

/// What an argument is asked for by. Cues take the place of its help only where an overlay covers the whole program.
fn texts(argument: &Argument, is_curated: bool) -> impl Iterator<Item = &str> {
    let help = Some(&argument.help).filter(|_| !is_curated || argument.cues.is_empty());
    let values = argument.values.iter().flat_map(|(value, phrases)| std::iter::once(value).chain(phrases));
    std::iter::once(&argument.name)
        .chain(help)
        .chain(&argument.cues)
        .chain(&argument.choices)
        .chain(values)
        .map(String::as_str)
}

/// The length normalization of BM25: a long text has any word by chance.
pub(super) fn brevity(text: &str) -> f32 {
    1.5 / (1.0 + text.len() as f32 / 400.0).max(1.25)
}

/// The share of the words of `text` that the request has.
pub(super) fn coverage(text: &str, lexicon: &Lexicon<'_>) -> f32 {
    let strength = |term| lexicon.tokens_of(term).map(|(_, strength)| strength).fold(0.0, f32::max);
    let matched: f32 = lexicon.terms_in(text).map(strength).sum();
    if matched == 0.0 {
        return 0.0;
    }
    matched / terms::words(text).filter(|word| !terms::is_stop_word(&word.to_lowercase())).count().max(1) as f32
}

fn hits(
    manifest: &Manifest,
    command: &Command,
    is_curated: bool,
    among_programs: bool,
    lexicon: &Lexicon<'_>,
) -> (Vec<Hit>, f32) {
    let mut hits = Vec::new();
    let mut anywhere = |text: &str, weight, is_direct| {
        hits.extend(lexicon.terms_in(text).map(|term| Hit { term, token: None, weight, is_direct }))
    };
    let has_phrases = is_curated && !command.phrases.is_empty();
    let names =
        command.path.split(' ').chain(Some(manifest.program()).filter(|_| among_programs || command.path.is_empty()));
    let mut prior = 0.0;
    for name in names.filter(|name| !name.is_empty()) {
        // "commit" says less for `commit-tree` than for `commit`.
        let covered = coverage(name, lexicon);
        anywhere(
            name,
            weights::NAME * covered * if is_curated && (has_phrases || !is_telling(&name)) { 0.4 } else { 1.0 },
            covered >= weights::TYPO && !has_phrases && (!is_curated || is_telling(&name)),
        );
    }
    command.phrases.iter().for_each(|phrase| anywhere(phrase, weights::PART_OF_PHRASE, false));
    command.examples.iter().for_each(|example| anywhere(&example.request, weights::DOCUMENT, false));
    if has_phrases {
        anywhere(&command.description, weights::DESCRIPTION_BESIDE_PHRASES, false);
    } else if is_curated {
        anywhere(&command.description, weights::DESCRIPTION / 2.0, coverage(&command.description, lexicon) > 0.4);
    } else {
        anywhere(&command.description, weights::DESCRIPTION, true);
        anywhere(&command.doc, weights::DOCUMENT * brevity(&command.doc), false);
        prior = weights::DESCRIPTION_COVERED * coverage(&command.description, lexicon)
            + weights::POPULARITY * (1.0 + command.options.len() as f32).log2();
    }
    let own_name = command.path.rsplit(' ').next().filter(is_telling).filter(|_| has_phrases);
    for found in command.phrases.iter().map(String::as_str).chain(own_name).flat_map(|phrase| lexicon.find(phrase)) {
        hits.extend(whole_phrase(found, 1.0));
    }
    (hits, prior)
}

pub(super) fn whole_phrase(found: Match, share: f32) -> impl Iterator<Item = Hit> {
    // A longer phrase says more, but not in proportion.
    let weight = share * weights::WHOLE_PHRASE / (found.tokens.len() as f32).sqrt();
    let hit = move |(token, term)| Hit { term, token: Some((token, found.strength)), weight, is_direct: true };
    found.tokens.into_iter().map(hit)
}

fn credits(
    hits: &[Hit],
    rarity: &[f32],
    is_curated: bool,
    request: &Request<'_>,
    lexicon: &Lexicon<'_>,
) -> Vec<Credit> {
    let mut credits = Vec::new();
    for hit in hits {
        let everywhere = lexicon.tokens_of(hit.term).filter(|_| hit.token.is_none());
        for (token, strength) in everywhere.chain(hit.token) {
            let denial = if request.tokens[token].is_negated && hit.token.is_none() { 0.5 } else { 1.0 };
            let emphasis = if is_curated { 1.0 } else { request.emphasis(token) };
            let amount = hit.weight * strength * denial * emphasis * rarity[hit.term];
            credits.push(Credit {
                token,
                term: hit.term,
                amount,
                is_direct: hit.is_direct,
                is_form: lexicon.is_form(hit.term),
            });
        }
    }
    credits.sort_by(|a, b| a.token.cmp(&b.token).then(b.amount.total_cmp(&a.amount)));
    credits.dedup_by_key(|credit| credit.token);
    credits.sort_by(|a, b| b.amount.total_cmp(&a.amount));
    credits
}

impl Ranked<'_> {
    /// The credits of the tokens that `counts` lets through, each term once.
    pub(super) fn evidence(&self, counts: impl Fn(usize) -> bool) -> impl Iterator<Item = &Credit> {
        let mut seen = Vec::new();
        self.credits.iter().filter(move |credit| counts(credit.token)).filter(move |credit| {
            let is_new = !seen.contains(&credit.term);
            seen.extend(is_new.then_some(credit.term));
            is_new
        })
    }

    pub(super) fn credit(&self, token: usize) -> f32 {
        self.credits.iter().find(|credit| credit.token == token).map_or(0.0, |credit| credit.amount)
    }

    /// The credit for a word of the command's name or description, and half of any other.
    pub(super) fn direct_credit(&self, token: usize) -> f32 {
        self.credits
            .iter()
            .find(|credit| credit.token == token)
            .map_or(0.0, |credit| if credit.is_direct { credit.amount } else { credit.amount / 2.0 })
    }

    /// What the command loses with the token: nothing, if another token says the same.
    pub(super) fn sole_credit(&self, token: usize) -> f32 {
        let Some(own) = self.credits.iter().find(|credit| credit.token == token && !credit.is_form) else { return 0.0 };
        let others = self.credits.iter().filter(|other| other.term == own.term && other.token != token);
        (own.amount - others.map(|other| other.amount).fold(0.0, f32::max)).max(0.0)
    }

    /// A cheap estimate of the score that the command can reach on these tokens.
    pub(super) fn estimate(&self, span: &Range<usize>) -> f32 {
        let words: f32 = self.evidence(|token| span.contains(&token)).map(|credit| credit.amount).sum();
        let promised = self.promise.iter().filter(|promise| span.contains(&promise.0));
        let arguments: f32 = promised.map(|&(token, amount)| (amount - self.credit(token)).max(0.0)).sum();
        if words + arguments > 0.0 { words + arguments + self.prior } else { 0.0 }
    }
}

impl Ranking<'_> {
    /// The indices of the commands that look best for these tokens, best first.
    pub(super) fn best(&self, span: &Range<usize>, limit: usize) -> Vec<usize> {
        let mut scored: Vec<_> = self.commands.iter().map(|ranked| ranked.estimate(span)).enumerate().collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().take(limit).map(|(index, _)| index).collect()
    }
}
