//! What speaks for an option besides its cues: its name, its help, and the wording that the table has learned.

use std::ops::Range;

use super::cue::{Claim, Gap};
use super::english::{Class, Classes};
use super::lexicon::{Likeness, Link};
use super::model::Evidence;
use super::rank::{Ranked, brevity, coverage};
use super::request::Pause;
use super::wording::Pull;
use super::{Scene, phrasing};
use crate::manifest::{Argument, Effect};
use crate::text::{display, terms};

/// The first sentence says what an option does; the rest says when and how.
const FIRST_SENTENCE_LIMIT: usize = 160;
const OPENING_WORDS: usize = 4;

/// Where in an option's entry a word was found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Field {
    Name,
    Summary,
    ValueName,
    Help,
}

/// What one token says for an option.
#[derive(Clone)]
struct Hint {
    claim: Claim,
    /// How well it matches, from 0 to 1, whatever that is worth.
    amount: f32,
}

#[derive(Clone, Default)]
pub(super) struct Hints {
    words: Vec<Hint>,
    /// What belongs to no word: how much of the help is said, and the forms of the request's values.
    pub(super) shared: Evidence,
    /// The form of some value calls for the option, as a folder may for `--recursive`.
    pub(super) has_form: bool,
}

struct Found {
    link: Link,
    term: usize,
    field: Field,
    amount: f32,
}

fn summary(argument: &Argument) -> &str {
    display::head(argument.help.split(". ").next().unwrap_or_default(), FIRST_SENTENCE_LIMIT)
}

fn long_name(argument: &Argument) -> &str {
    argument.spellings().max_by_key(|spelling| spelling.len()).unwrap_or_default().trim_start_matches('-')
}

/// The stems that name the argument and its value; for one with no name to speak of, those that open its help.
pub(super) fn labels(argument: &Argument) -> Vec<String> {
    if !argument.takes_value() {
        return Vec::new();
    }
    let name = long_name(argument);
    let opening = terms::words(summary(argument)).take(if name.len() > 2 { 0 } else { OPENING_WORDS });
    let words = terms::words(name).chain(argument.value_name.iter().flat_map(|it| terms::words(it))).chain(opening);
    let telling = words.map(str::to_lowercase).filter(|word| word.len() > 1 && !terms::is_stop_word(word));
    let mut labels: Vec<_> = telling.map(|word| terms::stem(word.trim_end_matches(char::is_numeric))).collect();
    labels.sort_unstable();
    labels.dedup();
    labels
}

/// Whether the option leaves something out or undone, so that a negated word may ask for it.
pub(super) fn denies(argument: &Argument) -> bool {
    let outside_parentheses = summary(argument).split(" (").next().unwrap_or_default();
    let words = terms::words(long_name(argument)).chain(terms::words(outside_parentheses));
    let mut classes = words.map(|word| Classes::of(&word.to_lowercase()));
    classes.any(|classes| classes.has(Class::Negation) || classes.has(Class::Exclusion))
}

/// The words of the option's entry that the request has: for each token and field the best.
fn matches(argument: &Argument, scene: &Scene<'_>) -> Vec<Found> {
    let (lexicon, summary) = (scene.lexicon, summary(argument));
    let name = long_name(argument).trim_start_matches("no-");
    let fields = [
        (Field::Name, name, if name.len() > 1 { coverage(name, Likeness::Learned, lexicon) } else { 0.0 }),
        (Field::Summary, summary, 1.0),
        (Field::ValueName, argument.value_name.as_deref().unwrap_or_default(), 1.0),
        (Field::Help, &argument.help[summary.len()..], brevity(&argument.help)),
    ];
    let mut found = Vec::new();
    for (field, text, share) in fields.into_iter().filter(|(.., share)| *share > 0.0) {
        for term in lexicon.terms_in(text) {
            // Other options' help often speaks of an option, which makes its name no less its own.
            let rarity = scene.ranking.argument_rarity[term];
            let rarity = if field == Field::Name { rarity.sqrt() } else { rarity };
            let best = lexicon.links(term).iter().min_by_key(|link| link.likeness);
            found.extend(best.map(|&link| Found { link, term, field, amount: share * link.strength * rarity }));
        }
    }
    let order = |found: &Found| (found.link.token, found.field, found.link.likeness);
    found.sort_by(|a, b| order(a).cmp(&order(b)).then(b.amount.total_cmp(&a.amount)));
    found.dedup_by_key(|found| (found.link.token, found.field));
    found.retain(|found| !lexicon.is_form(found.term));
    found
}

/// Whether the word is said as an option's would be, or rather names the command's own work and operands.
fn fitness(argument: &Argument, found: &Found, ranked: &Ranked<'_>, scene: &Scene<'_>) -> Evidence {
    let (judge, request, at) = (ranked.judge, scene.request, found.link.token);
    let kind = if argument.arity().min == 0 { "switch" } else { "valued option" };
    let is_operand = |operand: &Argument| scene.lexicon.terms_in(&operand.name).any(|term| term == found.term);
    let names_operand = ranked.command.arguments().filter(|it| !it.is_option()).any(is_operand);
    let determiner = phrasing::determiner(at, request).unwrap_or("nothing");
    let lead = (0..at).rev().find(|&before| !request.tokens[before].is(Class::Filler));
    let lead = lead.filter(|&before| request.tokens[before].is_stop).map(|before| &request.tokens[before].lower);
    judge.weigh(format_args!("{kind} word after {determiner}"), found.amount)
        + judge.weigh(format_args!("{kind} {} after {determiner}", found.field), found.amount)
        + judge.weigh(format_args!("{kind} word names an operand"), found.amount * f32::from(names_operand))
        + judge.weigh(
            format_args!("{kind} word opens the request"),
            found.amount * f32::from(phrasing::opening(request) == Some(at)),
        )
        + lead.map(|lead| judge.word(format_args!("{kind} word after {lead}")).times(found.amount)).unwrap_or_default()
}

impl Hints {
    pub(super) fn find(argument: &Argument, ranked: &Ranked<'_>, scene: &Scene<'_>) -> Self {
        let (judge, tokens, mut hints) = (ranked.judge, &scene.request.tokens, Self::default());
        let option = if argument.cues.is_empty() { "option" } else { "cued option" };
        let mut found = matches(argument, scene);
        let is_negated = |found: &Found| tokens[found.link.token].is_negated;
        let says_no = |found: &Found| is_negated(found) || tokens[found.link.token].is(Class::Negation);
        let is_undenied = long_name(argument).starts_with("no-") && !found.iter().any(says_no);
        let follows_with = |at: usize| at > 0 && tokens[at - 1].says(&["with", "keep"]);
        let is_wanted = |found: &Found| found.field == Field::Name && follows_with(found.link.token) && !says_no(found);
        // "with borders" is the opposite of `--no-borders`.
        if long_name(argument).starts_with("no-") && found.iter().any(is_wanted) {
            return hints;
        }
        // "without force" is no request for `--force`, though "without overwriting" may be one for "do not overwrite".
        if found.iter().any(is_negated) && (!denies(argument) || argument.effects.contains(&Effect::Destructive)) {
            found.retain(|found| !is_negated(found));
        }
        for of_token in found.chunk_by(|a, b| a.link.token == b.link.token) {
            let weigh =
                |it: &Found| judge.weigh(format_args!("{option} {} by {}", it.field, it.link.likeness), it.amount);
            let weighed = of_token.iter().map(|found| (found, weigh(found)));
            let best = weighed.reduce(|best, next| if next.1.score > best.1.score { next } else { best });
            let Some((best, mut evidence)) = best else { continue };
            for other in of_token.iter().filter(|found| found.field != best.field) {
                evidence += judge.weigh(format_args!("option word also in {}", other.field), other.amount);
            }
            let (at, amount) = (best.link.token, best.amount);
            evidence += judge.weigh("option word is an aside", amount * f32::from(tokens[at].is_aside))
                + judge.weigh("option word is vague", amount * f32::from(tokens[at].is(Class::Vague)))
                + judge.weigh("option word is generic", amount * f32::from(tokens[at].is(Class::Generic)))
                + judge.weigh("option word is common in requests", amount * scene.lexicon.commonness[at])
                + judge.weigh("option word is negated", amount * f32::from(tokens[at].is_negated))
                + judge.weigh("option word comes early", amount * scene.request.earliness(at));
            if let Some(stem) = scene.request.stem(at) {
                evidence += judge.word(format_args!("option by {stem}")).times(amount);
            }
            evidence += fitness(argument, best, ranked, scene);
            if let Some(credit) = ranked.credit(at) {
                evidence += judge.weigh(format_args!("option word is in the command's {}", credit.field), amount)
                    + judge.weigh("option word is learned for the command", amount * credit.learned.sqrt());
            }
            hints.words.push(Hint { claim: Claim { token: at, evidence, is_cue: false }, amount });
        }
        if !found.is_empty() {
            let covered = |text| coverage(text, Likeness::Synonym, scene.lexicon);
            let is_denying = !found.iter().any(says_no) && denies(argument);
            hints.shared += judge.weigh(format_args!("{option} summary covered"), covered(summary(argument)))
                + judge.weigh(format_args!("{option} name covered"), covered(long_name(argument)))
                + judge.when(is_undenied, "no-option without a negation")
                + judge.when(is_denying, "denying option without a negation")
                + judge.when(hints.has_neighbours(), "option words stand together")
                + judge.weigh(
                    "option has words in a row",
                    phrasing::shared_pairs(summary(argument), scene.request, scene.lexicon),
                )
                + judge.weigh("option has several words", (hints.words.len() as f32).ln());
            if let Some(stem) = phrasing::first_stem(summary(argument)) {
                hints.shared += judge.word(format_args!("option opens with {stem}"));
            }
        }
        hints.learn(ranked.wording.pulls(&argument.name), "option", ranked);
        for Hint { claim, .. } in &mut hints.words {
            if let Some(stem) = scene.request.stem(claim.token) {
                claim.evidence += judge.own(format_args!("{} by word {stem}", argument.name));
            }
        }
        hints
    }

    pub(super) fn learn(&mut self, pulls: &[Pull], target: &str, ranked: &Ranked<'_>) {
        let judge = ranked.judge;
        for pull in pulls {
            let source = if pull.is_form { "form" } else { "word" };
            let mut evidence = judge.weigh(format_args!("{target} learned from {source}"), pull.chance)
                + judge.weigh(format_args!("{target} learned from {source}, root"), pull.chance.sqrt());
            if pull.is_form {
                self.shared += evidence;
                self.has_form = true;
                continue;
            }
            evidence += judge
                .weigh("learned word asks for the command", pull.chance * f32::from(ranked.is_asked_by(pull.token)));
            match self.words.iter_mut().find(|hint| hint.claim.token == pull.token) {
                Some(hint) => {
                    hint.claim.evidence += evidence;
                    hint.amount = hint.amount.max(pull.chance);
                }
                None => self
                    .words
                    .push(Hint { claim: Claim { token: pull.token, evidence, is_cue: false }, amount: pull.chance }),
            }
        }
    }

    fn has_neighbours(&self) -> bool {
        self.words.windows(2).any(|pair| pair[0].claim.token + 1 == pair[1].claim.token)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn claims(&self) -> impl Iterator<Item = Claim> {
        self.words.iter().map(|hint| hint.claim.clone())
    }

    /// Whether a word stands beside these tokens, with at most a little word between.
    pub(super) fn adjoin(&self, value: &Range<usize>, scene: &Scene<'_>) -> bool {
        self.words.iter().any(|hint| gap(hint.claim.token, value, scene).is_some_and(|gap| gap <= Gap::LittleWord))
    }

    /// The claims for a value in these tokens, which count by how near they stand.
    pub(super) fn claims_for(&self, value: &Range<usize>, ranked: &Ranked<'_>, scene: &Scene<'_>) -> Vec<Claim> {
        let claim = |hint: &Hint| {
            let (token, gap) = (hint.claim.token, gap(hint.claim.token, value, scene)?);
            let side = if token < value.start { "before" } else { "after" };
            let nearness = ranked.judge.weigh(format_args!("option word {side}, across {gap}"), hint.amount);
            Some(Claim { token, evidence: nearness + hint.claim.evidence.clone(), is_cue: false })
        };
        self.words.iter().filter_map(claim).collect()
    }
}

fn gap(token: usize, value: &Range<usize>, scene: &Scene<'_>) -> Option<Gap> {
    if value.contains(&token) {
        return None;
    }
    let request = scene.request;
    let between = if token < value.start { token + 1..value.start } else { value.end..token };
    let is_parted = request.pause_between(between.start - 1, between.end) > Pause::Label;
    let gap = Gap::of(between.filter(|&at| !request.tokens[at].is(Class::Filler)), request);
    Some(if is_parted { gap.max(Gap::Value) } else { gap })
}
