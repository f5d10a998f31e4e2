//! The words by which a request names an argument, and how closely they bind a value.

use std::ops::Range;

use super::english::{self, Class, Classes};
use super::lexicon::{Lexicon, Likeness, Match, Said};
use super::model::{Evidence, Judge};
use super::request::{Pause, Request};
use crate::manifest::Argument;
use crate::text::terms;

/// Beyond this many tokens a cue says nothing about a value.
const REACH: usize = 14;
/// How many words of its help may stand for the name of an option that has only a letter.
const OPENING_WORDS: usize = 2;

/// A cue, where it stands in the request.
#[derive(Clone, Debug)]
pub(super) struct Cue<'a> {
    pub(super) found: Match,
    pub(super) slot: Slot,
    pub(super) source: Source,
    argument: &'a str,
    phrase: &'a str,
    /// Made of stop words only, like the "of" in "a map of t2m".
    is_little: bool,
    /// It stands in parentheses, where a request often tells of other options.
    is_aside: bool,
    /// Its word also asks for the command, like the "plot" in "plot t2m", and so says less about what stands beside it.
    pub(super) is_borrowed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Source {
    Overlay,
    /// The argument's name, in words.
    Name,
    /// How people ask for an option of that name in any program.
    Convention,
    /// The option itself, dashes included.
    Spelling,
}

/// Where a cue's `_` puts the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Anywhere,
    Next,
    Previous,
}

/// What stands between a word and a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Gap {
    Nothing,
    LittleWord,
    Word,
    Words,
    Value,
    Far,
}

/// What a token says for an offer.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub(super) token: usize,
    pub(super) evidence: Evidence,
    /// A cue's token cannot be a value too. Any other claim lapses if its token becomes one.
    pub(super) is_cue: bool,
}

/// What cues say for one value.
#[derive(Clone, Debug, Default)]
pub(super) struct Support {
    /// From cues that may serve two values at once, like the "against" between two columns.
    pub(super) shared: Evidence,
    pub(super) claims: Vec<Claim>,
}

/// Finds the argument's cues, its name in words, and its spellings typed as they are.
pub(super) fn find<'a>(argument: &'a Argument, request: &Request<'_>, lexicon: &Lexicon<'_>) -> Vec<Cue<'a>> {
    let name = argument.name.trim_start_matches('-');
    // An overlay that gives cues has chosen them with care; a name such as `--end` may be a poor one.
    let named = (name.len() > 1 && (argument.cues.is_empty() || name.contains('-'))).then_some((name, Source::Name));
    let cue = |found, phrase: &'a str, source| {
        let slot = match (phrase.starts_with("_ "), phrase.ends_with(" _")) {
            (_, true) => Slot::Next,
            (true, _) => Slot::Previous,
            _ => Slot::Anywhere,
        };
        let is_little = Match::tokens(&found).all(|token| request.tokens[token].is_stop);
        let is_aside = request.tokens[found.first()].is_aside;
        Cue { found, slot, source, argument: &argument.name, phrase, is_little, is_aside, is_borrowed: false }
    };
    let mut cues = Vec::new();
    let conventional = conventions(argument).into_iter().map(|phrase| (phrase, Source::Convention));
    let given = argument.cues.iter().map(|phrase| (phrase.as_str(), Source::Overlay));
    for (phrase, source) in given.chain(named).chain(conventional) {
        let found = lexicon.find(phrase).into_iter().map(|found| cue(found, phrase, source));
        // The "bucket" of `my-bucket` points at no value.
        let is_part =
            |cue: &Cue<'_>| cue.found.words.len() == 1 && request.tokens[cue.found.first()].text.contains('-');
        cues.extend(found.filter(|cue| cue.slot == Slot::Anywhere || !is_part(cue)));
    }
    // "without the cache" asks for `--skip-cache` as it does for `--no-cache`.
    if let Some((_, rest)) = name.split_once('-').filter(|(verb, _)| argument.cues.is_empty() && leaves_out(verb)) {
        cues.extend(lexicon.find(&format!("no {rest}")).into_iter().map(|found| cue(found, name, Source::Name)));
    }
    for (token, typed) in request.tokens.iter().enumerate() {
        if typed.text.starts_with('-') && argument.answers_to(&typed.text) {
            let found = Match { words: vec![Said { token, term: 0 }], likeness: Likeness::Word };
            cues.push(cue(found, "", Source::Spelling));
        }
    }
    cues
}

fn leaves_out(verb: &str) -> bool {
    let classes = Classes::of(verb);
    verb != "no" && classes.has(Class::Negation) || verb == "ignore"
}

/// The cues that an option has by its name alone, or by the opening of its help if it has only a letter.
fn conventions(option: &Argument) -> Vec<&'static str> {
    if !option.is_option() || !option.cues.is_empty() {
        return Vec::new();
    }
    let names = option.spellings().map(|it| it.trim_start_matches('-')).filter(|name| name.len() > 1);
    let mut names: Vec<_> = names.map(|name| name.replace('_', "-")).collect();
    if names.is_empty() {
        let opening: Vec<_> = terms::words(&option.help).take(OPENING_WORDS).map(str::to_lowercase).collect();
        names.extend(opening.windows(2).map(|pair| pair.join("-")).chain(opening.iter().cloned()));
        names.retain(|name| !terms::is_stop_word(name) && !Classes::of(name).has(Class::Generic));
    }
    let mut cues: Vec<_> = names.iter().flat_map(|name| english::conventional_cues(name)).collect();
    cues.sort_unstable();
    cues.dedup();
    cues
}

impl Gap {
    pub(super) fn of(between: impl Iterator<Item = usize>, request: &Request<'_>) -> Self {
        let (mut values, mut words, mut little) = (0, 0, 0);
        for at in between {
            match (request.is_value[at], request.tokens[at].is_stop) {
                (true, _) => values += 1,
                (false, false) => words += 1,
                (false, true) => little += 1,
            }
        }
        match (values, words, little) {
            (0, 0, 0) => Self::Nothing,
            (0, 0, 1) => Self::LittleWord,
            (0, 0, _) | (0, 1, 0..=1) => Self::Word,
            (0, 1..=3, _) => Self::Words,
            (1, 0..=1, _) => Self::Value,
            _ => Self::Far,
        }
    }
}

/// Shares `evidence` among the tokens of `found`.
pub(super) fn shared_among(found: &Match, evidence: &Evidence) -> Vec<Claim> {
    let mut tokens: Vec<_> = found.tokens().collect();
    tokens.dedup();
    let share = evidence.times((tokens.len() as f32).recip());
    tokens.into_iter().map(|token| Claim { token, evidence: share.clone(), is_cue: true }).collect()
}

impl Cue<'_> {
    /// What the cue is worth wherever it stands.
    pub(super) fn worth(&self, judge: Judge<'_>) -> Evidence {
        let own = match self.source {
            Source::Overlay => judge.own(format_args!("{} by {}", self.argument, self.phrase)),
            Source::Convention => {
                judge.word(format_args!("convention {}", self.phrase))
                    + judge.when(self.slot != Slot::Anywhere, "convention has a slot")
                    + judge.when(self.is_little, "convention is a little word")
            }
            Source::Name | Source::Spelling => Evidence::default(),
        };
        judge.note(format_args!("cue from {}", self.source))
            + judge.count("cue is longer", self.found.words.len() - 1)
            + judge.when(self.found.likeness != Likeness::Word, "cue is misspelt")
            + judge.when(self.is_aside, format_args!("cue from {} is an aside", self.source))
            + own
    }

    /// How the cue holds the value in `tokens`. A value that could be any word must stand right beside it.
    fn binding(
        &self,
        tokens: &Range<usize>,
        must_adjoin: bool,
        judge: Judge<'_>,
        request: &Request<'_>,
    ) -> Option<Evidence> {
        let is_before = self.found.last() < tokens.start;
        if self.found.tokens().any(|token| tokens.contains(&token)) {
            return None;
        } else if !is_before && self.found.first() < tokens.start {
            // "with 15 levels", "as user bob": the value stands inside its cue.
            return (self.slot == Slot::Anywhere).then(|| judge.note("cue around"));
        }
        let between = if is_before { self.found.last() + 1..tokens.start } else { tokens.end..self.found.first() };
        if between.len() > REACH {
            return None;
        }
        let pause = request.pause_between(between.start - 1, between.end);
        let skips_fillers = is_before || self.slot == Slot::Anywhere && !must_adjoin;
        let gap = Gap::of(between.filter(|&at| !(skips_fillers && request.tokens[at].is(Class::Filler))), request);
        let side = if is_before { "before" } else { "after" };
        match self.slot {
            Slot::Anywhere if must_adjoin && (gap > Gap::LittleWord || pause > Pause::Label) => None,
            Slot::Anywhere => Some(
                judge.note(format_args!("cue {side}, across {gap}"))
                    + judge.when(pause > Pause::None, format_args!("cue {side}, across a {pause}"))
                    + judge.when(self.is_borrowed, "free cue asks for the command"),
            ),
            slot if (slot == Slot::Next) != is_before || gap > Gap::Nothing || pause > Pause::Label => None,
            _ if self.is_little => Some(judge.note("slot of a little word")),
            _ if self.is_borrowed => Some(judge.note("slot of a word that asks for the command")),
            _ => Some(judge.note("slot")),
        }
    }
}

/// The best of `cues` for the value in `tokens`, and the best on its other side.
pub(super) fn support(
    cues: &[Cue<'_>],
    tokens: &Range<usize>,
    must_adjoin: bool,
    judge: Judge<'_>,
    request: &Request<'_>,
) -> Support {
    let best = |is_before: bool| {
        let side = cues.iter().filter(|cue| (cue.found.first() < tokens.start) == is_before);
        let bound =
            side.filter_map(|cue| Some((cue, cue.binding(tokens, must_adjoin, judge, request)? + cue.worth(judge))));
        bound.max_by(|(_, one), (_, other)| one.score.total_cmp(&other.score))
    };
    let mut sides: Vec<_> = [best(true), best(false)].into_iter().flatten().collect();
    sides.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
    let mut support = Support::default();
    for (rank, (cue, evidence)) in sides.into_iter().enumerate() {
        let evidence =
            evidence + judge.when(rank > 0, if cue.is_little { "second cue is little" } else { "second cue" });
        if rank > 0 && evidence.score <= 0.0 {
            continue;
        } else if cue.slot == Slot::Anywhere {
            support.claims.extend(shared_among(&cue.found, &evidence));
        } else {
            support.shared += evidence;
            // The id in "tell 7f3a to" is another argument's value.
            let words = cue.found.tokens().filter(|&token| request.tokens[token].form.is_none());
            support.claims.extend(words.map(|token| Claim { token, evidence: Evidence::default(), is_cue: true }));
        }
    }
    support
}
