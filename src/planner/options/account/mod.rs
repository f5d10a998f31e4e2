//! Accounting for every part of a request: its values, its operators and its orders.
//!
//! Invariant: whatever limits or extends the request and has left no trace in the plan is listed as unused, however well
//! the plan scores.

mod operators;
mod values;

pub(super) use self::values::unused_values;
use super::chain::Chain;
use super::cue::{self, Slot};
use super::english::{self, Class};
use super::model::{Evidence, Judge};
use super::offers::Offer;
use super::request::{Mention, Pause, Presence, Value};
use super::{Scene, phrasing};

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
        parts.extend(self.misfits());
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
        self.stray_words().filter(|&at| !self.scene.request.tokens[at].is(Class::Generic))
    }

    /// Those, and the common words that still say something, as "work" does.
    pub(super) fn stray_words(&self) -> impl Iterator<Item = usize> {
        self.loose_words().filter(|&at| {
            let token = &self.scene.request.tokens[at];
            ![Class::Filler, Class::Courtesy, Class::Vague].into_iter().any(|class| token.is(class))
                && !self.is_credited(at)
        })
    }

    /// How many of the words that say something the plan has a use for.
    pub(super) fn explained_words(&self) -> usize {
        let tokens = self.scene.request.tokens.iter().zip(&self.is_explained);
        tokens.filter(|&(token, &is_explained)| is_explained && !token.is_stop && !token.is(Class::Generic)).count()
    }

    /// How many values are plain words after "a" or "the" that name nothing here, as in "pull a muscle". In "the dev
    /// branch", the next word says what is named.
    pub(super) fn idle_nouns(&self) -> usize {
        let (scene, tokens) = (self.scene, &self.scene.request.tokens);
        let is_labelled = |at: usize| {
            let next = tokens.get(at + 1).filter(|_| tokens[at].pause == Pause::None);
            next.is_some_and(|next| !next.is_stop && (self.is_credited(at + 1) || scene.ranking.is_known[at + 1]))
        };
        let is_idle = |&at: &usize| {
            at > 0
                && tokens[at - 1].is(Class::Article)
                && !scene.is_plain_value[at]
                && !scene.workspace.has(&tokens[at].text)
                && !is_labelled(at)
        };
        self.chain.offers().flat_map(|offer| offer.tokens.clone()).filter(is_idle).count()
    }

    /// How many words of daily life are loose, or are taken for a name that nothing here has.
    pub(super) fn worldly_words(&self) -> usize {
        let is_value = |at: usize| self.chain.offers().any(|offer| offer.tokens.contains(&at));
        self.scene.worldly_words().filter(|&at| !self.is_explained[at] || is_value(at)).count()
    }

    /// How many loose words are said to be the user's own, and are nothing that the command works on: "my order".
    pub(super) fn loose_belongings(&self) -> usize {
        let tokens = &self.scene.request.tokens;
        self.telling_words().filter(|&at| at > 0 && tokens[at - 1].says(&["my", "your", "our"])).count()
    }

    /// The loose words to mark in the preview of a plan that is not sure.
    pub(super) fn marked(&self) -> Vec<String> {
        // A negated word that is not unused was honoured by leaving something out.
        let words: Vec<_> = self.telling_words().filter(|&at| !self.scene.request.tokens[at].is_negated).collect();
        let runs = words.chunk_by(|before, next| before + 1 == *next);
        runs.map(|run| self.scene.request.source(&(run[0]..run[run.len() - 1] + 1)).to_owned()).collect()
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
            + judge.count("idle noun", self.idle_nouns())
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
}
