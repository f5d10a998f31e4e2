//! Accounting for every part of a request: its values, its operators and its orders.
//!
//! Invariant: whatever limits or extends the request and has left no trace in the plan is listed as unused, however well
//! the plan scores.

use std::ops::Range;

use super::chain::Chain;
use super::cue::{self, Slot};
use super::english::{self, Class, Dimension};
use super::model::{Evidence, Judge};
use super::offers::Offer;
use super::request::{Mention, Pause, Presence, Request, Token, Value};
use super::{Scene, form, hint, phrasing};
use crate::manifest::{Effect, Kind, Role};

/// How many tokens after "if" or "only" belong to it.
const OPERATOR_REACH: usize = 8;

/// What a plan makes of each token.
pub(super) struct Account<'s, 'a> {
    scene: &'s Scene<'a>,
    chain: &'s Chain<'s, 'a>,
    /// It is a value, or speaks for an argument.
    is_used: Vec<bool>,
    /// That, or it asks for a command.
    is_explained: Vec<bool>,
    /// The tokens of every cue of the plan's arguments.
    cued: Vec<usize>,
}

impl<'s, 'a> Account<'s, 'a> {
    pub(super) fn new(chain: &'s Chain<'s, 'a>, scene: &'s Scene<'a>) -> Self {
        let tokens = 0..scene.request.tokens.len();
        // Where data is at stake, an option that nothing names does not account for its value.
        let destroys = chain.calls.iter().any(|call| call.destroys());
        let accounting = chain.offers().filter(|offer| !(destroys && offer.is_guess && offer.claims.is_empty()));
        let is_used: Vec<_> = tokens.clone().map(|at| accounting.clone().any(|offer| offer.rests_on(at))).collect();
        // An argument that is asked for twice has only one of its cues on record.
        let cues = chain.offers().flat_map(|offer| cue::find(offer.argument, scene.request, scene.lexicon));
        let cued: Vec<_> = cues
            .filter(|cue| cue.slot == Slot::Anywhere)
            .flat_map(|cue| cue.found.words)
            .map(|word| word.token)
            .collect();
        let asks = |at| cued.contains(&at) || chain.calls.iter().any(|call| call.ranked.is_asked_by(at));
        Self { scene, chain, is_explained: tokens.map(|at| is_used[at] || asks(at)).collect(), is_used, cued }
    }

    /// The parts of the request that the plan does not account for, in the user's words.
    pub(super) fn unused(&self) -> Vec<String> {
        let request = self.scene.request;
        let mut parts: Vec<_> = self.unused_values().chain(self.lost_units()).chain(self.bystanders()).collect();
        parts.extend((0..request.tokens.len()).filter_map(|at| self.unused_operator(at)));
        parts.sort_by_key(|part| part.start);
        parts.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        let mut words: Vec<_> = parts.iter().map(|part| request.source(part).to_owned()).collect();
        words.dedup();
        words
    }

    /// The words that say something and that the plan has no use for.
    pub(super) fn loose_words(&self) -> impl Iterator<Item = usize> {
        let (scene, tokens) = (self.scene, &self.scene.request.tokens);
        (0..tokens.len()).filter(|&at| !self.is_explained[at] && !tokens[at].is_stop && !scene.is_plain_value[at])
    }

    /// The loose words that no text of the plan's commands has, and that are not found in any request.
    pub(super) fn telling_words(&self) -> impl Iterator<Item = usize> {
        self.loose_words().filter(|&at| {
            let token = &self.scene.request.tokens[at];
            let is_common =
                [Class::Generic, Class::Filler, Class::Courtesy, Class::Vague].into_iter().any(|class| token.is(class));
            !is_common && !self.is_credited(at)
        })
    }

    /// How many of the words that say something the plan has a use for.
    pub(super) fn explained_words(&self) -> usize {
        let tokens = self.scene.request.tokens.iter().zip(&self.is_explained);
        tokens.filter(|&(token, &is_explained)| is_explained && !token.is_stop && !token.is(Class::Generic)).count()
    }

    /// How many values are plain words after "a" or "the" that name nothing here, as in "pull a muscle".
    pub(super) fn idle_nouns(&self) -> usize {
        let (scene, tokens) = (self.scene, &self.scene.request.tokens);
        let is_idle = |&at: &usize| {
            at > 0
                && at + 1 == tokens.len()
                && tokens[at - 1].says(&["a", "an", "the", "my"])
                && !scene.is_plain_value[at]
                && !scene.workspace.has(&tokens[at].text)
        };
        self.chain.offers().flat_map(|offer| offer.tokens.clone()).filter(is_idle).count()
    }

    /// How many loose words are the names of files or folders that are there.
    pub(super) fn loose_files(&self) -> usize {
        let request = self.scene.request;
        self.loose_words().filter(|&at| self.scene.workspace.has(&request.tokens[at].text)).count()
    }

    fn is_credited(&self, at: usize) -> bool {
        self.chain.calls.iter().any(|call| call.ranked.credit(at).is_some())
    }

    /// What the plan as a whole leaves out, and whether anything asks for it.
    pub(super) fn evidence(&self, judge: Judge<'_>) -> Evidence {
        let (scene, request, calls) = (self.scene, self.scene.request, &self.chain.calls);
        let is_named = |at| {
            scene.ranking.commands.iter().any(|ranked| ranked.credit(at).is_some_and(|credit| credit.field.names()))
        };
        let mut evidence = Evidence::default();
        for at in self.telling_words() {
            evidence += judge.note(match (is_named(at), scene.ranking.is_known[at]) {
                (true, _) => "loose word names another command",
                (false, true) => "loose word is known",
                (false, false) => "loose word is strange",
            });
        }
        for at in self.loose_words() {
            let pulls = calls.iter().map(|call| call.ranked.wording.strongest(at));
            evidence += judge.weigh("loose word calls for something", pulls.fold(0.0, f32::max))
                + judge.weigh("loose word is rare", 1.0 - scene.lexicon.commonness[at]);
        }
        for stem in self.loose_words().filter_map(|at| request.stem(at)) {
            evidence += judge.word(format_args!("loose {stem}"));
        }
        for part in self.unused_values() {
            let mention = request.mentions.iter().find(|mention| mention.tokens == part);
            evidence += mention.map(|mention| judge.note(format_args!("unused {}", mention.value))).unwrap_or_default();
            evidence += judge.note(format_args!("unused value in {}", phrasing::style(scene)))
                + judge.when(request.tokens[part.start].quote == Some('`'), "unused term")
                + judge.when(request.tokens[part.start].is_aside, "unused value in an aside");
        }
        let opening = (0..request.tokens.len()).find(|&at| !request.tokens[at].is_stop);
        let order = (0..request.tokens.len()).find(|&at| request.is_order(at));
        let is_foreign = |at: usize| !self.is_explained[at] && !self.is_credited(at);
        let is_asked_for = calls.iter().any(|call| call.asking_tokens().next().is_some());
        let places = self.chain.offers().filter(|offer| !offer.tokens.is_empty() && offer.argument.kind().is_place());
        let operators = (0..request.tokens.len()).filter_map(|at| self.unused_operator(at)).count();
        let is_option = |offer: &&Offer<'_>| offer.argument.is_option();
        let guesses = self.chain.offers().filter(is_option).filter(|offer| offer.is_guess).count();
        // "a specific branch" wants a place for its value.
        let is_singled = |&at: &usize| phrasing::determiner(at, request) == Some("one");
        evidence
            + judge.count("further guessed option", guesses.saturating_sub(1))
            + judge.when(self.chain.offers().filter(is_option).count() == 0, "no option")
            + judge.count("loose word is singled out", self.loose_words().filter(is_singled).count())
            + judge.count("unused operator", operators)
            + judge.count("loose word is a file here", self.loose_files())
            + judge.count("lost unit", self.lost_units().count())
            + judge.when(order.is_some_and(is_foreign), "order is foreign")
            + judge.when(opening.is_some_and(is_foreign), "opening word is foreign")
            + judge.when(!is_asked_for, "nothing asks for it")
            + judge.when(!is_asked_for && places.count() == 0, "nothing asks for it, and it has no file")
            + judge.when(!self.is_explained.contains(&true), "nothing is explained")
            + judge.when(self.is_mismatch(), "file is ignored, and an input is lacking")
    }

    /// Whether the user's own file is of a kind that the command cannot read.
    pub(super) fn is_mismatch(&self) -> bool {
        let (scene, request, calls) = (self.scene, self.scene.request, &self.chain.calls);
        let is_ignored_file = |mention: &Mention| {
            let is_file = mention.value == Value::Path(Presence::File)
                || matches!(mention.value, Value::Path(_)) && english::known_extension(&mention.text).is_some();
            is_file && scene.is_plain_value[mention.tokens.start] && !self.is_used[mention.tokens.start]
        };
        calls.iter().any(|call| call.lacks_input()) && request.mentions.iter().any(is_ignored_file)
    }

    fn unused_values(&self) -> impl Iterator<Item = Range<usize>> {
        let is_honoured = |at: usize| self.is_left_alone(at);
        unused_values(self.scene, |at| self.is_used[at]).into_iter().filter(move |part| !is_honoured(part.start))
    }

    /// A file that must not be touched is accounted for by a plan that cannot reach it.
    fn is_left_alone(&self, at: usize) -> bool {
        let request = self.scene.request;
        let token = &request.tokens[at];
        let is_place =
            |mention: &Mention| mention.tokens.start == at && matches!(mention.value, Value::Path(_) | Value::Url);
        let may_reach = |offer: &Offer<'_>| {
            let is_wide = |value: &String| {
                value.contains(['*', '?']) || value.ends_with('/') || self.scene.workspace.resolve(value).is_dir()
            };
            offer.argument.role() != Some(Role::Output) && offer.values.iter().any(is_wide)
        };
        let names_its_files =
            self.chain.offers().any(|offer| !offer.tokens.is_empty() && offer.argument.kind().is_place());
        (token.is_forbidden || token.is_spared && self.chain.calls.iter().any(|call| call.destroys()))
            && request.mentions.iter().any(is_place)
            && names_its_files
            && !self.chain.offers().any(may_reach)
    }

    /// The files that a step would destroy though they are named for some other reason: "because b.txt replaces it",
    /// "a.txt in backup", "the copy of a.txt". What an order is about stands in one list.
    fn bystanders(&self) -> Vec<Range<usize>> {
        let (request, mut found) = (self.scene.request, Vec::new());
        let tokens = &request.tokens;
        let is_in_list = |token: &Token| {
            token.is(Class::Joiner)
                || token.is(Class::Filler)
                || token.is(Class::FileNoun)
                || token.is(Class::FolderNoun)
        };
        for call in self.chain.calls.iter().filter(|call| call.destroys()) {
            let is_file = |offer: &&Offer<'_>| {
                !offer.argument.is_option()
                    && !offer.tokens.is_empty()
                    && offer.values.iter().any(|value| self.scene.workspace.has(value))
            };
            let mut files: Vec<_> = call.offers.iter().filter(is_file).collect();
            files.sort_by_key(|offer| offer.tokens.start);
            for (index, file) in files.iter().enumerate() {
                let Range { start, end } = file.tokens;
                let is_owner =
                    matches!(&tokens[..start], [.., noun, of] if noun.is(Class::Derived) && of.says(&["of"]));
                let before = files[..index].last().filter(|before| before.is_for(file.argument));
                let opens_remark = request.word_after(end).is_some_and(|next| tokens[next].is(Class::Question));
                let is_apart = opens_remark && (before.is_some() || file.values.len() > 1)
                    || before.is_some_and(|before| !tokens[before.tokens.end..start].iter().all(is_in_list));
                let is_spared = tokens[start..end].iter().any(|token| token.is_spared);
                found.extend((is_owner || is_apart || is_spared).then_some(start..end));
            }
            let says_where = |&at: &usize| {
                self.scene.workspace.has(&tokens[at].text)
                    && request.word_before(at).is_some_and(|before| tokens[before].is(Class::Preposition))
            };
            found.extend(self.loose_words().filter(says_where).map(|at| at..at + 1));
        }
        found
    }

    /// The amounts whose number went to an argument that may measure in another unit.
    fn lost_units(&self) -> impl Iterator<Item = Range<usize>> {
        let request = self.scene.request;
        self.chain.offers().filter_map(|offer| {
            let is_number =
                |mention: &&Mention| mention.tokens == offer.tokens && matches!(mention.value, Value::Number(_));
            let amount = request.unit_of(request.mentions.iter().find(is_number)?)?;
            let Value::Quantity(number, unit) = amount.value else { return None };
            let is_stated = form::in_stated_unit(offer.argument, number, unit).as_ref() == offer.values.first();
            let is_kept = is_stated
                || unit.factor == 1.0 && unit.dimension != Dimension::Percent
                || offer.claims(amount.tokens.end - 1) && !offer.is_guess;
            (!is_kept).then(|| amount.tokens.clone())
        })
    }

    /// The clause that starts at this token, if it limits or extends the request and the plan passes over it.
    fn unused_operator(&self, at: usize) -> Option<Range<usize>> {
        let request = self.scene.request;
        let token = &request.tokens[at];
        if self.chain.offers().any(|offer| offer.tokens.contains(&at)) {
            return None;
        }
        let clause = at..clause_end(request, at);
        let says_something = |at: usize| !request.tokens[at].is_stop && !request.tokens[at].is(Class::Musing);
        let is_heard = |at: usize| self.is_explained[at] || self.is_left_alone(at);
        // "not older than" negates no single word, and turns the comparison round.
        let turns_comparison = token.is(Class::Negation)
            && request.tokens.get(at + 1).is_some_and(|next| next.is(Class::Comparison) && !next.is_negated);
        let is_unused = if turns_comparison {
            !self.cued.contains(&at)
        } else if token.is(Class::Negation) || token.is(Class::Exception) {
            let end = (at + 1..request.tokens.len()).find(|&later| !request.tokens[later].is_negated);
            let scope = at..end.unwrap_or(request.tokens.len());
            return (!self.honours_negation(&scope)).then_some(scope);
        } else if token.is(Class::Condition) {
            // Taking a word of a condition for an operand does not honour it.
            let is_operand =
                |at: usize| self.chain.offers().any(|offer| !offer.argument.is_option() && offer.tokens.contains(&at));
            let honours = |at: usize| is_heard(at) && (token.says(&["only"]) || !is_operand(at));
            // A switch that shares a word with "if it is empty" tests nothing.
            let is_tested = |offer: &Offer<'_>| {
                offer.claims.iter().any(|claim| claim.is_cue && claim.token == at)
                    || offer.argument.is_option() && !offer.tokens.is_empty() && clause.contains(&offer.tokens.start)
            };
            let is_untested = token.says(&["if", "unless"])
                && !request.word_before(at).is_some_and(|before| request.tokens[before].says(&["even"]))
                && self.chain.calls.iter().any(|call| call.ranked.command.effects.contains(&Effect::Destructive))
                && !self.chain.offers().any(is_tested);
            clause.clone().skip(1).any(says_something) && (is_untested || !clause.clone().any(honours))
        } else if token.is(Class::Comparison) {
            let sets_option =
                |at: usize| self.chain.offers().any(|offer| offer.argument.is_option() && offer.rests_on(at));
            !clause.clone().any(|at| self.is_used[at] && sets_option(at)) && !self.is_explained[at]
        } else if request.is_order(at) && !self.is_explained[at] && !self.is_credited(at) {
            let is_first = !(0..at).any(|earlier| self.is_explained[earlier]);
            let destroys = self.chain.calls.iter().any(|call| call.destroys());
            token.is(Class::Removal) && !destroys && !is_first || !is_first && !clause.clone().any(is_heard)
        } else {
            false
        };
        is_unused.then_some(clause)
    }

    /// `scope` starts with the negation.
    fn honours_negation(&self, scope: &Range<usize>) -> bool {
        let (request, lexicon) = (self.scene.request, self.scene.lexicon);
        let mut words = (scope.start + 1..scope.end).filter(|&at| !request.tokens[at].is_stop).peekable();
        if words.peek().is_none_or(|&first| request.tokens[first].is(Class::Musing)) {
            return true;
        }
        // "not older than 30" is the opposite of an option that takes the 30, unless a cue has the negation in it.
        let is_reversed = |offer: &Offer<'_>| {
            let is_cued = offer.claims.iter().any(|claim| claim.is_cue && scope.contains(&claim.token));
            let takes_value = !offer.tokens.is_empty() && scope.contains(&offer.tokens.start);
            takes_value && offer.argument.is_option() && !is_cued && !hint::denies(offer.argument)
        };
        if self.chain.offers().any(is_reversed) {
            return false;
        }
        let is_denied_by = |offer: &Offer<'_>| {
            scope.clone().any(|at| offer.claims(at) && (!request.tokens[at].is_stop || at == scope.start))
                || scope.contains(&offer.tokens.start) && !offer.tokens.is_empty() && hint::denies(offer.argument)
        };
        let is_phrase = |at: usize| {
            let names =
                |call: &super::call::Call<'_, '_>| call.ranked.credit(at).is_some_and(|credit| credit.field.names());
            self.chain.calls.iter().any(names)
                && (at == scope.start || self.chain.calls.iter().all(|call| call.ranked.judge.family.has_phrases()))
        };
        if self.chain.offers().any(is_denied_by)
            || words.clone().any(|at| self.cued.contains(&at))
            || scope.clone().any(is_phrase)
        {
            return true;
        }
        if words.clone().any(|at| self.is_used[at]) {
            return false;
        }
        // "x instead of y" asks for x.
        let is_contrast = ["instead", "rather"]
            .iter()
            .any(|word| request.text[request.tokens[scope.start].bytes.clone()].starts_with(word));
        let before = (0..scope.start).rev().filter(|&at| !request.tokens[at].is_stop).take(2);
        if is_contrast
            && before.into_iter().any(|at| self.is_explained[at])
            && !words.clone().any(|at| request.is_value[at] && !self.is_left_alone(at))
        {
            return true;
        }
        // What is ruled out would have taken a step or a switch that the plan does not have.
        let arguments = self.chain.calls.iter().flat_map(|call| call.ranked.command.arguments());
        let switches = arguments.filter(|argument| !argument.takes_value() && !hint::denies(argument));
        let cues = switches
            .flat_map(|switch| switch.cues.iter().map(String::as_str).chain([switch.name.trim_start_matches('-')]));
        let mut denied = cues.filter(|cue| cue.len() > 1).flat_map(|cue| lexicon.find(&format!("no {cue}")));
        let is_other_step = |at: usize| {
            request.tokens[at].is(Class::Delivery)
                && self.chain.offers().all(|offer| offer.argument.kind() != Kind::Url)
        };
        words.any(|at| self.is_left_alone(at) || is_other_step(at))
            || denied.any(|found| scope.contains(&found.first()))
    }
}

fn clause_end(request: &Request<'_>, start: usize) -> usize {
    let tokens = &request.tokens;
    let limit = tokens.len().min(start + OPERATOR_REACH);
    let is_end =
        |&at: &usize| tokens[at - 1].pause >= Pause::Comma || tokens[at].is(Class::Sequence) || request.is_order(at);
    let end = (start + 1..limit).find(is_end).unwrap_or(limit);
    (start + 1..end).rfind(|&at| !tokens[at].is_stop).map_or(start + 1, |last| last + 1)
}

/// The plain values that no used token belongs to. A value that is said twice needs to be used once.
pub(super) fn unused_values(scene: &Scene<'_>, is_used: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let request = scene.request;
    let is_used_anywhere = |at: usize| {
        (0..request.tokens.len()).any(|other| is_used(other) && request.tokens[other].text == request.tokens[at].text)
    };
    let mut unused: Vec<Range<usize>> = Vec::new();
    for at in (0..request.tokens.len()).filter(|&at| scene.is_plain_value[at] && !is_used_anywhere(at)) {
        let starting = request.mentions.iter().map(|mention| &mention.tokens).filter(|tokens| tokens.start == at);
        let end = starting.filter(|&tokens| !tokens.clone().any(&is_used)).map(|tokens| tokens.end).max();
        if unused.last().is_none_or(|last| last.end <= at) {
            unused.push(at..end.unwrap_or(at + 1));
        }
    }
    unused
}
