//! Each way in which a request may be using a recipe, with the evidence for it.

use std::ops::Range;
use std::rc::Rc;

use super::book::{Part, PartKind, Pattern, Recipe, Role};
use super::read::{Binding, Class, Mask, Match, Pause, Request, holds, mask, positions};
use crate::manifest::Effect;
use crate::planner::score::{Features, Weights};

/// How many fillings of its slots and options each use of a recipe keeps.
const FILLING_LIMIT: usize = 8;
const TRIGGER_LIMIT: usize = 12;
const MATCH_LIMIT: usize = 16;
/// How many other words may interrupt those that ask for a recipe.
const SLACK: usize = 3;
/// How many words may stand between "not" and what it denies.
const NEGATION_REACH: usize = 5;

/// One pattern of a recipe, where it fits.
pub(super) struct Piece<'a> {
    /// None for one of the recipe's `says` patterns.
    pub(super) part: Option<&'a Part>,
    pub(super) found: Match,
    pub(super) negation: Mask,
    features: Features,
    score: f32,
}

/// A recipe, with the words that ask for it and those that fill its slots and options.
#[derive(Clone)]
pub(super) struct Use<'a> {
    pub(super) recipe: &'a Recipe,
    /// The first is the one that asks for the recipe.
    pub(super) pieces: Vec<Rc<Piece<'a>>>,
    pub(super) mask: Mask,
    /// Words that need no more explaining once this is used.
    pub(super) tolerated: Mask,
    pub(super) score: f32,
}

/// What a request says of each recipe.
pub(super) struct Evidence<'a> {
    by_recipe: Vec<Sighting<'a>>,
    /// The words of remarks, with the gravest effect that each goes with.
    remarks: Vec<(Effect, Mask)>,
}

struct Sighting<'a> {
    recipe: &'a Recipe,
    triggers: Vec<Rc<Piece<'a>>>,
    parts: Vec<Rc<Piece<'a>>>,
    tolerated: Mask,
}

impl<'a> Evidence<'a> {
    pub(super) fn gather(request: &Request<'a>, weights: &Weights) -> Self {
        let mut evidence = Self { by_recipe: Vec::new(), remarks: vec![(Effect::Destructive, request.reassurances())] };
        let words_of = |pattern: &Pattern| request.matches(pattern, 0).iter().fold(0, |all, it| all | it.mask);
        for recipe in request.recipes.all.cued(&request.heard) {
            if recipe.role == Role::Remark {
                evidence.remarks.push((recipe.effect, recipe.says.iter().map(words_of).fold(0, |a, b| a | b)));
                continue;
            }
            let finder = Finder { request, weights, recipe };
            let triggers = finder.triggers();
            if !triggers.is_empty() {
                let (idle, parts): (Vec<_>, Vec<_>) =
                    recipe.parts.iter().partition(|it| matches!(it.kind, PartKind::Also));
                let tolerated = idle.iter().fold(0, |all, part| all | words_of(&part.pattern));
                let parts = parts.into_iter().flat_map(|part| finder.pieces(&part.pattern, Some(part))).collect();
                evidence.by_recipe.push(Sighting { recipe, triggers, parts, tolerated });
            }
        }
        evidence
    }

    /// The words that ask for nothing, in a task with this effect.
    pub(super) fn remarks(&self, effect: Effect) -> Mask {
        self.remarks.iter().filter(|(gravest, _)| effect <= *gravest).fold(0, |all, (_, words)| all | words)
    }

    /// The uses that lie within a clause. `worth` is what accounting for some words gains.
    pub(super) fn uses(&self, clause: &Range<usize>, fillers: Mask, worth: &dyn Fn(Mask) -> f32) -> Vec<Use<'a>> {
        let outside = !mask(clause.clone());
        let is_inside =
            |piece: &&Rc<Piece<'_>>| (piece.found.mask | piece.found.peeked | piece.negation) & outside == 0;
        let mut uses = Vec::new();
        for sighting in &self.by_recipe {
            for trigger in sighting.triggers.iter().filter(is_inside).take(TRIGGER_LIMIT) {
                let bare = Use {
                    recipe: sighting.recipe,
                    pieces: Vec::new(),
                    mask: 0,
                    tolerated: sighting.tolerated,
                    score: 0.0,
                };
                let mut fillings = vec![bare.with(trigger)];
                for part in sighting.parts.iter().filter(is_inside) {
                    let fuller: Vec<_> =
                        fillings.iter().filter(|it| it.admits(part, fillers)).map(|it| it.with(part)).collect();
                    fillings.extend(fuller);
                    if fillings.len() > FILLING_LIMIT {
                        // The barest stays, since any part may be taking words that another recipe needs.
                        let gain = |it: &Use<'_>| it.score + worth(it.mask);
                        fillings[1..].sort_by(|a, b| gain(b).total_cmp(&gain(a)));
                        fillings.truncate(FILLING_LIMIT);
                    }
                }
                uses.extend(fillings);
            }
        }
        uses
    }
}

impl<'a> Use<'a> {
    fn admits(&self, part: &Piece<'_>, fillers: Mask) -> bool {
        let option = part.part.and_then(Part::option);
        self.mask & part.found.mask & !fillers == 0
            && part.found.bindings.iter().all(|binding| self.binding(&binding.slot.name).is_none())
            && option.is_none_or(|name| self.option(name).is_none())
    }

    fn with(&self, piece: &Rc<Piece<'a>>) -> Self {
        let mut fuller = self.clone();
        fuller.pieces.push(Rc::clone(piece));
        fuller.mask |= piece.found.mask | piece.negation;
        fuller.score += piece.score;
        fuller
    }

    pub(super) fn binding(&self, slot: &str) -> Option<&Binding> {
        self.bindings().find(|binding| binding.slot.name == slot)
    }

    pub(super) fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.pieces.iter().flat_map(|piece| &piece.found.bindings)
    }

    pub(super) fn option(&self, name: &str) -> Option<&'a Part> {
        self.options().find(|part| part.option() == Some(name))
    }

    pub(super) fn options(&self) -> impl Iterator<Item = &'a Part> {
        self.pieces.iter().filter_map(|piece| piece.part).filter(|part| part.option().is_some())
    }

    pub(super) fn is_negated(&self) -> bool {
        self.pieces[0].negation != 0
    }

    /// Where the words that ask for it start; for an implicit use, past every word.
    pub(super) fn position(&self) -> usize {
        let trigger = &self.pieces[0].found;
        (if trigger.mask == 0 { trigger.peeked } else { trigger.mask }).trailing_zeros() as usize
    }

    /// From its first word to its last.
    pub(super) fn extent(&self) -> Range<usize> {
        self.mask.trailing_zeros() as usize..(Mask::BITS - self.mask.leading_zeros()) as usize
    }

    pub(super) fn features(&self, request: &Request<'_>) -> Features {
        let mut features = Features::default();
        self.pieces.iter().for_each(|piece| features.extend(&piece.features));
        for piece in self.pieces[1..].iter().filter(|_| self.pieces[0].found.mask != 0) {
            let (own, trigger) = (piece.found.mask.trailing_zeros() as usize, self.position());
            let between = mask(own.min(trigger)..own.max(trigger)) & !self.mask & !request.fillers();
            let side = if own < trigger { "before" } else { "after" };
            for binding in &piece.found.bindings {
                features.note(format!("{} {} {side}", self.recipe.name, binding.slot.name));
                features
                    .add(format!("distance of {} {side}", binding.slot.kind), (between.count_ones() as f32).ln_1p());
            }
        }
        features
    }
}

struct Finder<'f, 'a> {
    request: &'f Request<'a>,
    weights: &'f Weights,
    recipe: &'a Recipe,
}

impl<'a> Finder<'_, 'a> {
    /// Best first.
    fn triggers(&self) -> Vec<Rc<Piece<'a>>> {
        let mut triggers: Vec<_> = self.recipe.says.iter().flat_map(|pattern| self.pieces(pattern, None)).collect();
        let reach = |piece: &Piece<'_>| ((piece.found.mask | piece.negation) & !self.request.fillers()).count_ones();
        let worth = |piece: &Piece<'_>| piece.score - self.weights.of("skip known") * reach(piece) as f32;
        triggers.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        if self.recipe.traits.is_implicit {
            let mut features = Features::default();
            features.note(format!("implicit {}", self.recipe.name));
            features.note("implicit");
            let score = self.weights.score(&features);
            triggers.insert(0, Rc::new(Piece { part: None, found: Match::default(), negation: 0, features, score }));
        }
        triggers
    }

    fn pieces(&self, pattern: &Pattern, part: Option<&'a Part>) -> Vec<Rc<Piece<'a>>> {
        let mut matches = self.request.matches(pattern, if part.is_none() { SLACK } else { 0 });
        // Of two that differ in fillers alone, the longer is enough.
        matches.sort_by_key(|it| (it.strays, std::cmp::Reverse(it.mask.count_ones())));
        matches.truncate(MATCH_LIMIT);
        let mut pieces: Vec<Rc<Piece<'a>>> = Vec::new();
        for found in matches {
            if pieces.iter().any(|known| self.is_same(&known.found, &found)) || self.is_forbidden(&found, part) {
                continue;
            }
            let can_be_denied = part.is_none()
                && (self.recipe.is_test() && !self.recipe.runs.is_empty()
                    || self.recipe.mentions("negated")
                    || self.recipe.is_test() && !found.bindings.is_empty());
            let negations = if can_be_denied { self.negations(&found) } else { Vec::new() };
            for negation in [0].into_iter().chain(negations) {
                let features = self.features(pattern, part, &found, negation);
                let score = self.weights.score(&features);
                pieces.push(Rc::new(Piece { part, found: found.clone(), negation, features, score }));
            }
        }
        pieces
    }

    /// "don't run it" asks for no step, unless the pattern has the "don't" in it. Nor do "rows that take an hour" and
    /// "I might delete it".
    fn is_forbidden(&self, found: &Match, part: Option<&Part>) -> bool {
        let (request, start) = (self.request, found.mask.trailing_zeros() as usize);
        if found.mask == 0 || start == 0 || self.recipe.is_test() {
            return false;
        }
        let is_denied = !self.recipe.mentions("negated")
            && (holds(request.saying("forbidding"), start - 1) || holds(request.saying("nothing"), found.end))
            && holds(request.saying("verb"), start);
        let describes = (self.recipe.effect > Effect::Reads || self.recipe.traits.edits)
            && holds(request.saying("editing") | request.saying("changing"), start)
            && (holds(request.saying("musing"), start - 1)
                || ["that", "which", "who"].contains(&&*request.words[start - 1].lower)
                    && !request.is_clause_start(start));
        let is_unwanted_option = part.is_some_and(|part| part.option().is_some())
            && holds(request.saying("not"), start - 1)
            && request.words[start - 1].pause == Pause::None
            && !holds(request.saying("not"), start);
        is_denied || describes || is_unwanted_option
    }

    fn is_same(&self, a: &Match, b: &Match) -> bool {
        let mentions =
            |found: &'_ Match| found.bindings.iter().flat_map(|it| &it.mentions).map(Rc::as_ptr).collect::<Vec<_>>();
        (a.mask ^ b.mask) & !self.request.fillers() == 0 && mentions(a) == mentions(b)
    }

    /// The words of each "not" or "except" that may deny `found`.
    fn negations(&self, found: &Match) -> Vec<Mask> {
        let (request, own) = (self.request, if found.mask == 0 { found.peeked } else { found.mask });
        let start = own.trailing_zeros() as usize;
        let may_intervene = request.glue() | request.saying("between");
        let reaches = |end: usize| {
            end <= start
                && start - end <= NEGATION_REACH
                && mask(end..start) & !may_intervene == 0
                && (end - 1..start).all(|at| request.words[at].pause < Pause::Comma)
        };
        let before = (0..start.min(request.words.len())).filter_map(|at| {
            let end = request.phrase_end("negation", at).filter(|&end| reaches(end))?;
            // "but" alone excepts only from all of something.
            let is_contrast =
                end == at + 1 && request.words[at].lower == "but" && request.saying("all") & mask(0..at) == 0;
            (!is_contrast).then(|| mask(at..end))
        });
        // "whose size is not over 5 MB" has it inside.
        let inside = mask(start.min(found.end)..found.end) & !own & request.saying("not");
        let inside = positions(inside).filter(|&at| request.words[at - 1].pause < Pause::Comma);
        let inside = inside.fold(0, |all, at| all | 1 << at);
        // "the jazz stays"
        let after = (found.end..found.end + NEGATION_REACH)
            .take_while(|&at| at < request.words.len() && mask(found.end..at) & !may_intervene == 0)
            .find_map(|at| {
                Some(mask(at..request.phrase_end("staying", at)?))
                    .filter(|_| at > 0 && request.words[at - 1].pause < Pause::Comma)
            });
        // In "except a.db and the text files", the "and" hands the exception on.
        let joint = (0..start.min(request.words.len())).rev().find(|&at| !holds(may_intervene, at));
        let listed = joint.filter(|&at| request.continues_exception(at)).map(|at| 1 << at);
        before.take(1).chain(listed).chain(after).chain([inside].into_iter().filter(|&words| words != 0)).collect()
    }

    fn features(&self, pattern: &Pattern, part: Option<&Part>, found: &Match, negation: Mask) -> Features {
        let (request, name, mut features) = (self.request, &self.recipe.name, Features::default());
        let role = match part {
            Some(part) if part.option().is_some() => "option",
            Some(_) => "slot",
            None if self.recipe.is_test() => "test",
            None if self.recipe.head_of().is_some() => "head",
            None => "filter",
        };
        features.note(role);
        features.note(format!("{name} pattern {:04x}", pattern.key));
        let own = found.mask | found.peeked | negation;
        let (start, end) = (own.trailing_zeros() as usize, (Mask::BITS - own.leading_zeros()) as usize);
        let (before, after) = (request.label(start.checked_sub(1)), request.label(Some(end)));
        if part.is_none() {
            features.note(format!("recipe {name}"));
            features.note(format!("{name} after {before}"));
            features.note(format!("{name} before {after}"));
        }
        let mut literal = found.mask;
        for binding in &found.bindings {
            let Binding { slot, mentions, .. } = binding;
            for mention in mentions {
                literal &= !mask(mention.words.clone());
                features.note(format!(
                    "value {} {}",
                    if slot.kind == "sighting" { "text" } else { &slot.kind },
                    mention.quality
                ));
                let is_place = request.class(mention.words.start) == Class::Place;
                features.add(format!("{} that is a place", slot.kind), f32::from(is_place));
                features.note(format!("{name} {} is {}", slot.name, mention.quality));
                if slot.kind == "sentence" {
                    let known = mention.words.clone().filter(|&at| request.words[at].is_known).count() as f32;
                    features.add("swallows known words", known);
                    features.add(format!("{name} swallows known words"), known);
                }
            }
            let first = &mentions[0].words;
            features.note(format!(
                "{} as {} after {}",
                slot.kind,
                slot.name,
                request.label(first.start.checked_sub(1))
            ));
            features.note(format!("{} {} before {}", slot.kind, mentions[0].quality, request.label(Some(first.end))));
            features.add(format!("list of {}", slot.kind), mentions.len() as f32 - 1.0);
        }
        for at in positions(literal) {
            features.note(format!("{name} says {}", request.words[at].base));
            features.note(format!("says {}", request.class(at).name()));
            features.add("mended", f32::from(request.words[at].is_mended));
        }
        let spread = mask(start.min(end)..end) & !own & !request.fillers();
        features.add("spread", (spread.count_ones() as f32).ln_1p());
        if found.strays > 0 {
            features.note(format!("{role} is interrupted"));
            features.note(format!("{name} pattern {:04x} interrupted", pattern.key));
            features.add("interrupted with a value", f32::from(!found.bindings.is_empty()));
            features.add("interrupting words", found.strays as f32);
        }
        features.add(
            "across sentences",
            f32::from((start..end.saturating_sub(1)).any(|at| request.words[at].pause == Pause::Sentence)),
        );
        features.add(format!("{role} in an aside"), f32::from(own != 0 && own & !request.asides() == 0));
        features.add(format!("{role} in a reassurance"), f32::from(own & request.reassurances() != 0));
        if negation != 0 {
            features.note("negated");
            features.note(format!("negated {name}"));
            features.note(format!("negated by {}", request.words[negation.trailing_zeros() as usize].base));
        } else if let Some(scope) = self.denying_scope(start) {
            features.note(format!("{role} under {scope}"));
        }
        if let Some(verb) = positions(literal).find(|&at| request.class(at) == Class::Verb).filter(|_| part.is_none()) {
            let place = match () {
                () if request.is_clause_start(verb) => "first",
                () if holds(request.saying("article"), verb - 1) => "as a noun",
                () => "later",
            };
            features.note(format!("verb {place}"));
            features.add(format!("changing verb {place}"), f32::from(self.recipe.effect > Effect::Reads));
        }
        features
    }

    /// Whether the word follows a "not" or an "except" in its own clause.
    fn denying_scope(&self, at: usize) -> Option<&'static str> {
        let request = self.request;
        let is_open = |&before: &usize| {
            request.words[before].pause < Pause::Comma
                && !(request.class(before + 1) == Class::Verb && request.is_clause_start(before + 1))
        };
        let reach = (0..at.min(request.words.len() - 1))
            .rev()
            .take_while(is_open)
            .take(NEGATION_REACH)
            .fold(0, |all, it| all | 1 << it);
        ["except", "not"].into_iter().find(|phrase| reach & request.saying(phrase) != 0)
    }
}
