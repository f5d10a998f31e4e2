//! What the request's words say for each command, before any value is placed.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::english::{Class, Classes};
use super::lexicon::{Lexicon, Likeness, Link, Match};
use super::model::{Evidence, Judge, Model};
use super::request::{Request, Value};
use super::wording::{self, Sign, Wording};
use super::{form, phrasing, topic};
use crate::manifest::{Command, Help, Manifest};
use crate::text::terms;

/// Rarity is reckoned as if there were this many more texts, so that it means something among very few.
const UNSEEN_TEXTS: usize = 8;
/// A text of more bytes than this has any word by chance.
const BRIEF: usize = 400;

/// Where in a command's entry a word was found, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Field {
    Phrase,
    Name,
    Intent,
    FaintIntent,
    ScatteredIntent,
    /// The description of a command that has no phrases.
    Description,
    Learned,
    /// A name that the request has only in part, or that is too common a word to ask for anything.
    WeakName,
    DescriptionBesidePhrases,
    PartOfPhrase,
    Topic,
    Example,
    Manual,
}

/// What one token says for a command.
#[derive(Clone, Debug)]
pub(super) struct Credit {
    pub(super) token: usize,
    /// Tokens with one term count once.
    term: usize,
    pub(super) evidence: Evidence,
    pub(super) field: Field,
    /// The chance that the table gives the command for this word.
    pub(super) learned: f32,
    /// It comes from the token's form, and so holds when the token becomes a value.
    pub(super) is_form: bool,
}

/// A command, with the evidence for it.
pub(super) struct Ranked<'a> {
    pub(super) manifest: &'a Manifest,
    pub(super) command: &'a Command,
    pub(super) judge: Judge<'a>,
    pub(super) wording: Rc<Wording<'a>>,
    /// At most one for each token, strongest first.
    pub(super) credits: Vec<Credit>,
    /// What does not belong to one token.
    pub(super) prior: Evidence,
    /// For each token, a cheap estimate of what the command's arguments can make of it.
    promise: Vec<f32>,
}

pub(super) struct Ranking<'a> {
    pub(super) commands: Vec<Ranked<'a>>,
    /// How rare each term is among arguments, from 0 to 1.
    pub(super) argument_rarity: Vec<f32>,
    /// Whether any text of the catalog has the token's word.
    pub(super) is_known: Vec<bool>,
}

/// A token of the request in a command's text.
pub(super) struct Hit {
    term: usize,
    link: Link,
    field: Field,
    /// The part of the field that the word stands for.
    share: f32,
}

/// A command's texts, scanned past the request.
struct Scan<'a> {
    manifest: &'a Manifest,
    command: &'a Command,
    judge: Judge<'a>,
    hits: Vec<Hit>,
    prior: Evidence,
    argument_terms: Vec<usize>,
}

impl Field {
    /// Whether a word in it is a way to ask for the command.
    pub(super) fn asks(self) -> bool {
        self <= Self::Learned
    }

    /// Whether a word in it was chosen to stand for the command.
    pub(super) fn names(self) -> bool {
        self < Self::Description
    }
}

/// Inverse document frequency, as in BM25, scaled so that the rarest term has 1.
fn rarity(texts: usize, frequencies: &[usize]) -> Vec<f32> {
    let texts = (texts + UNSEEN_TEXTS) as f32;
    frequencies.iter().map(|&frequency| (texts / frequency.max(1) as f32).ln_1p() / texts.ln_1p()).collect()
}

fn distinct(terms: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut terms: Vec<_> = terms.collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

pub(super) fn rank<'a>(
    commands: &[(&'a Manifest, &'a Command)],
    request: &Request<'_>,
    signs: &[Sign],
    lexicon: &Lexicon<'_>,
    model: &'a Model<'a>,
) -> Ranking<'a> {
    let mut programs = HashMap::new();
    for &(manifest, _) in commands {
        let program = manifest.program();
        programs.entry(program).or_insert_with(|| {
            let habits = wording::habits(program, wording::ANY_REQUEST, model);
            (model.judge(manifest), Rc::new(Wording::new(program, signs, model)), habits)
        });
    }
    let (mut in_commands, mut in_arguments) = (vec![0; lexicon.term_count()], vec![0; lexicon.term_count()]);
    let (mut scans, mut command_count, mut argument_count) = (Vec::new(), 0, 0);
    for &(manifest, command) in commands {
        let (judge, ..) = programs[manifest.program()];
        let judge = judge.of(command);
        let (hits, prior) = if command.topics.is_empty() {
            hits(manifest, command, judge, programs.len() > 1, request, lexicon)
        } else {
            topic::hits(command, judge, request, lexicon)
        };
        let mut argument_terms = Vec::new();
        // Its arguments must not speak for a command that the request is not about.
        if command.topics.is_empty() || !hits.is_empty() {
            command_count += 1;
            let asking = hits.iter().filter(|hit| hit.field.asks()).map(|hit| hit.term);
            distinct(asking).into_iter().for_each(|term| in_commands[term] += 1);
            // Cues take the place of an argument's help only where an overlay covers the whole program.
            let help = if judge.family.has_phrases() { Help::WhereNoCues } else { Help::All };
            argument_terms = command.argument_terms(help, |word| lexicon.telling_term(word));
            argument_terms.iter().for_each(|&term| in_arguments[term] += 1);
            argument_count += command.visible_argument_count();
        }
        scans.push(Scan {
            manifest,
            command,
            judge,
            hits,
            prior,
            argument_terms: distinct(argument_terms.into_iter()),
        });
    }
    let (command_rarity, argument_rarity) =
        (rarity(command_count, &in_commands), rarity(argument_count, &in_arguments));
    let mut is_known = vec![false; request.tokens.len()];
    let is_used = |&term: &usize| in_commands[term] + in_arguments[term] > 0 && !lexicon.is_form(term);
    for link in (0..lexicon.term_count()).filter(is_used).flat_map(|term| lexicon.links(term)) {
        is_known[link.token] |= link.likeness < Likeness::Related;
    }
    let ranked = |scan: Scan<'a>| {
        let (_, wording, habits) = &programs[scan.manifest.program()];
        let habit = habits.get(wording::command_target(scan.command).as_str()).copied().unwrap_or_default();
        let credits = scan.credits(wording, &command_rarity, request, lexicon);
        let promise = scan.promise(&argument_rarity, request, lexicon);
        let Scan { manifest, command, judge, prior, .. } = scan;
        let prior = prior
            + judge.note("step")
            + judge.weigh("command is common", habit.sqrt())
            + judge.own(format_args!("command {}", command.path));
        Ranked { manifest, command, judge, wording: Rc::clone(wording), credits, prior, promise }
    };
    Ranking { commands: scans.into_iter().map(ranked).collect(), argument_rarity, is_known }
}

/// Whether a command's name asks for it: `add` and `list` ask for too much else.
pub(super) fn is_telling(name: &&str) -> bool {
    name.len() > 2 && !Classes::of(name).has(Class::Generic) && !Classes::of(name).has(Class::Action)
}

/// The length normalization of BM25, from 0 to 1.
pub(super) fn brevity(text: &str) -> f32 {
    BRIEF as f32 / (BRIEF + text.len()) as f32
}

/// The share of the words of `text` that the request has, with at least this likeness.
pub(super) fn coverage(text: &str, least: Likeness, lexicon: &Lexicon<'_>) -> f32 {
    let is_said = |term: &usize| lexicon.links(*term).iter().any(|link| link.likeness <= least);
    match lexicon.terms_in(text).filter(is_said).count() {
        0 => 0.0,
        said => {
            let words = terms::words(text).filter(|word| !terms::is_stop_word(&word.to_lowercase())).count();
            said as f32 / words.max(said) as f32
        }
    }
}

fn hits(
    manifest: &Manifest,
    command: &Command,
    judge: Judge<'_>,
    is_among_programs: bool,
    request: &Request<'_>,
    lexicon: &Lexicon<'_>,
) -> (Vec<Hit>, Evidence) {
    let has_phrases = judge.family.has_phrases() && !command.phrases.is_empty();
    let program = (is_among_programs || command.path.is_empty()).then_some(manifest.program());
    let (mut hits, mut prior) = (Vec::new(), Evidence::default());
    for name in command.path.split_whitespace().chain(program) {
        // "commit" says less for `commit-tree` than for `commit`.
        let covered = coverage(name, Likeness::Learned, lexicon);
        let is_weak = has_phrases || judge.family.has_phrases() && !is_telling(&name);
        let field = if covered < 1.0 || is_weak { Field::WeakName } else { Field::Name };
        hits.extend(anywhere(name, field, covered, lexicon));
        prior += judge.weigh("part of the name is not said", 1.0 - coverage(name, Likeness::Synonym, lexicon));
    }
    hits.extend(command.phrases.iter().flat_map(|phrase| anywhere(phrase, Field::PartOfPhrase, 1.0, lexicon)));
    hits.extend(command.examples.iter().flat_map(|example| anywhere(&example.request, Field::Example, 1.0, lexicon)));
    let description = if has_phrases { Field::DescriptionBesidePhrases } else { Field::Description };
    hits.extend(anywhere(&command.description, description, 1.0, lexicon));
    if !has_phrases {
        hits.extend(anywhere(&command.doc, Field::Manual, brevity(&command.doc), lexicon));
        // The commands that people use most have grown the most options.
        prior += judge.weigh("description covered", coverage(&command.description, Likeness::Synonym, lexicon))
            + judge.weigh("command has many options", (command.options.len() as f32).ln_1p().sqrt())
            + judge.when(!command.phrases.is_empty(), "command has phrases")
            + judge.weigh(
                "description has words in a row",
                phrasing::shared_pairs(&command.description, request, lexicon),
            );
        if !command.path.is_empty() {
            let name = command.path.rsplit(' ').next().unwrap_or_default();
            prior += phrasing::openings(&command.description, name, judge, request, lexicon);
        }
    }
    prior += judge.when(command.path.is_empty() && !manifest.commands.is_single(), "no subcommand")
        + judge.when(manifest.commands.is_single(), "only command")
        + judge.when(command.path.contains('-'), "command has a compound name")
        + judge.when(command.path.contains(' '), "command is nested")
        + judge.when(!command.aliases.is_empty(), "command has an alias")
        + judge.word(format_args!("command {}", command.path.rsplit(' ').next().unwrap_or_default()));
    let own_name = command.path.rsplit(' ').next().filter(|name| has_phrases && is_telling(name));
    for found in command.phrases.iter().map(String::as_str).chain(own_name).flat_map(|phrase| lexicon.find(phrase)) {
        hits.extend(whole_phrase(found, Field::Phrase));
    }
    (hits, prior)
}

/// Each word of `text` that the request has.
pub(super) fn anywhere(text: &str, field: Field, share: f32, lexicon: &Lexicon<'_>) -> impl Iterator<Item = Hit> {
    let hits = move |term| lexicon.links(term).iter().map(move |&link| Hit { term, link, field, share });
    lexicon.terms_in(text).flat_map(hits)
}

pub(super) fn whole_phrase(found: Match, field: Field) -> impl Iterator<Item = Hit> {
    // A longer phrase says more, but not in proportion.
    let share = (found.words.len() as f32).sqrt().recip();
    let link = move |token| Link { token, likeness: found.likeness, strength: 1.0 };
    found.words.into_iter().map(move |word| Hit { term: word.term, link: link(word.token), field, share })
}

impl Scan<'_> {
    fn credits(
        &self,
        wording: &Wording<'_>,
        rarity: &[f32],
        request: &Request<'_>,
        lexicon: &Lexicon<'_>,
    ) -> Vec<Credit> {
        let (judge, mut credits) = (self.judge, Vec::new());
        let amount = |hit: &Hit| hit.share * hit.link.strength * rarity[hit.term];
        let mut hits: Vec<_> = self.hits.iter().collect();
        let order = |hit: &Hit| (hit.link.token, hit.field, hit.link.likeness);
        hits.sort_by(|a, b| order(a).cmp(&order(b)).then(amount(b).total_cmp(&amount(a))));
        hits.dedup_by_key(|hit| (hit.link.token, hit.field));
        for of_token in hits.chunk_by(|a, b| a.link.token == b.link.token) {
            let weigh = |hit: &Hit| judge.weigh(format_args!("{} by {}", hit.field, hit.link.likeness), amount(hit));
            let weighed = of_token.iter().map(|&hit| (hit, weigh(hit)));
            let best = weighed.reduce(|best, next| if next.1.score > best.1.score { next } else { best });
            let Some((best, mut evidence)) = best else { continue };
            for other in of_token.iter().filter(|hit| hit.field != best.field) {
                evidence += judge.weigh(format_args!("also in {}", other.field), amount(other));
            }
            let (at, token) = (best.link.token, &request.tokens[best.link.token]);
            let is_loose = best.link.likeness > Likeness::Synonym;
            let field = if is_loose { best.field.max(Field::WeakName) } else { best.field };
            if field.asks() {
                evidence += judge.weigh("command word comes early", amount(best) * request.earliness(at))
                    + judge.weigh("command word is an aside", amount(best) * f32::from(token.is_aside))
                    + judge.weigh("command word is vague", amount(best) * f32::from(token.is(Class::Vague)))
                    + judge.weigh("command word is common in requests", amount(best) * lexicon.commonness[at])
                    + judge.weigh("command word is negated", amount(best) * f32::from(token.is_negated));
            }
            let is_form = lexicon.is_form(best.term);
            credits.push(Credit { token: at, term: best.term, evidence, field, learned: 0.0, is_form });
        }
        for pull in wording.pulls(&wording::command_target(self.command)) {
            let at = credits.iter().position(|credit| credit.token == pull.token).unwrap_or_else(|| {
                let term = lexicon.term_count() + request.first_alike(pull.token);
                let (token, evidence, is_form) = (pull.token, Evidence::default(), pull.is_form);
                credits.push(Credit { token, term, evidence, field: Field::Manual, learned: 0.0, is_form });
                credits.len() - 1
            });
            let credit = &mut credits[at];
            let source = if pull.is_form { "form" } else { "word" };
            credit.learned = pull.chance;
            credit.evidence += judge.weigh(format_args!("command learned from {source}"), pull.chance)
                + judge.weigh(format_args!("command learned from {source}, root"), pull.chance.sqrt());
            if !pull.is_form && wording::is_likely(pull.chance) {
                credit.field = credit.field.min(Field::Learned);
            }
        }
        for credit in &mut credits {
            if let Some(stem) = request.stem(credit.token).filter(|_| credit.field.asks() || credit.learned > 0.0) {
                credit.evidence += judge.own(format_args!("command {} by {stem}", self.command.path));
            }
        }
        credits.sort_by(|a, b| b.evidence.score.total_cmp(&a.evidence.score));
        credits
    }

    fn promise(&self, rarity: &[f32], request: &Request<'_>, lexicon: &Lexicon<'_>) -> Vec<f32> {
        let (mut promise, worth) = (vec![0.0_f32; request.tokens.len()], self.judge.note("promise").score);
        for &term in &self.argument_terms {
            for link in lexicon.links(term).iter().filter(|link| link.likeness <= Likeness::Synonym) {
                promise[link.token] = promise[link.token].max(worth * rarity[term]);
            }
        }
        if self.command.topics.is_empty() || !self.hits.is_empty() {
            for place in request.mentions.iter().filter(|mention| matches!(mention.value, Value::Path(_) | Value::Url))
            {
                let at = place.tokens.start;
                promise[at] = promise[at].max(form::best_format_fit(self.command, place, self.judge));
            }
        }
        promise
    }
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

    pub(super) fn credit(&self, token: usize) -> Option<&Credit> {
        self.credits.iter().find(|credit| credit.token == token)
    }

    pub(super) fn is_asked_by(&self, token: usize) -> bool {
        self.credit(token).is_some_and(|credit| credit.field.asks())
    }

    /// What the command loses with the token: nothing, if another token says the same.
    pub(super) fn sole_credit(&self, token: usize) -> Option<&Evidence> {
        let own = self.credit(token).filter(|credit| !credit.is_form)?;
        let is_alone = self.credits.iter().all(|other| other.term != own.term || other.token == token);
        is_alone.then_some(&own.evidence)
    }

    /// A cheap estimate of the score that the command can reach on these tokens.
    fn estimate(&self, span: &Range<usize>) -> f32 {
        let words: f32 = self.evidence(|token| span.contains(&token)).map(|credit| credit.evidence.score).sum();
        let credited = |token| self.credit(token).map_or(0.0, |credit| credit.evidence.score);
        let arguments: f32 = span.clone().map(|token| (self.promise[token] - credited(token)).max(0.0)).sum();
        words + arguments + self.prior.score
    }
}

impl Ranking<'_> {
    /// The indices of the commands that look best for these tokens, best first.
    pub(super) fn best(&self, span: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let mut scored: Vec<_> = self.commands.iter().map(|ranked| ranked.estimate(span)).enumerate().collect();
        scored.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        scored.into_iter().map(|(index, _)| index)
    }
}
