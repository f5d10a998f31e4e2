//! The words that a task does not account for: what they cost, and which of them the user must hear of.

use std::ops::Range;

use super::book::Recipe;
use super::read::{Class, Mask, Pause, Request, holds, mask, positions};
use crate::manifest::Effect;
use crate::planner::score::{Features, Weights};

/// How many words may stand between "keep" and the last thing that it lists.
const KEEPING_REACH: usize = 5;

pub(super) struct Leftovers<'l, 'a> {
    request: &'l Request<'a>,
    clause: Range<usize>,
    weights: &'l Weights,
    costs: Vec<Cost>,
    /// How well the clause's words go with the head.
    pub(super) affinity: f32,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    skipped: f32,
    tolerated: f32,
}

impl<'l, 'a> Leftovers<'l, 'a> {
    pub(super) fn new(request: &'l Request<'a>, clause: &Range<usize>, weights: &'l Weights) -> Self {
        let cost = |at: usize| {
            let score = |is_tolerated| {
                let mut features = Features::default();
                note_word(request, at, is_tolerated, &mut features);
                weights.score(&features)
            };
            if clause.contains(&at) { Cost { skipped: score(false), tolerated: score(true) } } else { Cost::default() }
        };
        Self { request, clause: clause.clone(), weights, costs: (0..clause.end).map(cost).collect(), affinity: 0.0 }
    }

    /// The same, with what is known of the words that go with this head.
    pub(super) fn under(&self, head: &Recipe) -> Self {
        let (mut costs, mut affinity) = (self.costs.clone(), 0.0);
        for at in content(self.request, mask(self.clause.clone())) {
            let word = self.request.label(Some(at));
            costs[at].skipped += self.weights.of(&format!("{} leaves {word}", head.name));
            affinity += self.weights.of(&format!("{} with {word}", head.name));
        }
        Self { costs, affinity, clause: self.clause.clone(), ..*self }
    }

    pub(super) fn cost(&self, words: Mask, tolerated: Mask) -> f32 {
        positions(words)
            .map(|at| if holds(tolerated, at) { self.costs[at].tolerated } else { self.costs[at].skipped })
            .sum()
    }
}

/// What a task leaves of its clause.
pub(super) struct Account {
    pub(super) features: Features,
    /// Operators, values and orders. A plan that leaves one is not what was asked for.
    pub(super) unused: Mask,
    /// Other words that may mean something.
    pub(super) loose: Mask,
}

pub(super) fn account(
    request: &Request<'_>,
    clause: &Range<usize>,
    head: &Recipe,
    covered: Mask,
    tolerated: Mask,
) -> Account {
    let (whole, mut features) = (mask(clause.clone()), Features::default());
    let (left, mut unused, mut loose) = (whole & !covered, 0, 0);
    positions(left).for_each(|at| note_word(request, at, holds(tolerated, at), &mut features));
    for at in content(request, whole) {
        features.note(format!("{} with {}", head.name, request.label(Some(at))));
    }
    for at in content(request, left & !tolerated) {
        let class = request.class(at);
        features.note(format!("{} leaves {}", head.name, request.label(Some(at))));
        features.note(format!("skip {} for {}", class.name(), head.takes().name()));
        // A sentence that the task takes nothing from is often small talk.
        let is_apart = sentence(request, at) & covered & !request.fillers() == 0;
        features.add(format!("skip {} apart", class.name()), f32::from(is_apart));
        let is_said_again =
            positions(covered).any(|other| request.source(other..other + 1) == request.source(at..at + 1));
        features.add("skip what is said again", f32::from(is_said_again));
        let is_asked_about = at > 0 && holds(request.saying("asking"), at - 1);
        features.add(format!("skip what is asked of {}", head.name), f32::from(is_asked_about));
        // An aside that says which files are meant may also say where they are, and which are not.
        let is_drawn_on =
            matches!(class, Class::Place | Class::Operator) && request.aside_at(at) & covered & !request.fillers() != 0;
        let is_aside = holds(request.asides(), at) && !is_drawn_on;
        features.add("skip part of an aside that is drawn on", f32::from(holds(request.asides(), at) && is_drawn_on));
        let is_aimed_at = at > 0 && holds(request.saying("aiming"), at - 1);
        // "undelete notes.txt" does not ask to see it, and "the untracked files" and "the last ERROR line" are not just any.
        let may_be_order = head.traits.is_implicit && at == clause.start && request.may_give_order(at);
        let destroys = head.effect == Effect::Destructive;
        let may_narrow = destroys && holds(request.saying("thing"), at + 1)
            || request.words.get(at + 1).is_some_and(|next| next.lower == "line") && holds(covered, at + 1);
        // "…, Excel chokes on repeats" names no file and no text.
        let is_mere_name =
            is_aside && request.words[at].lower.chars().all(char::is_alphabetic) && !request.words[at].is_quoted;
        let lead = (0..at).rev().find(|&before| !holds(request.saying("article"), before));
        let is_given = at > 0 && ["with", "to", "into"].contains(&&*request.words[at - 1].lower)
            || lead.is_some_and(|lead| request.words[lead].lower == "but");
        let is_weighty = match class {
            _ if (destroys || head.traits.removes) && holds(request.caveats(), at) => true,
            _ if destroys && !is_aside && is_given => true,
            _ if at > 0 && holds(covered, at - 1) && request.is_suffix_of_a_number(at) => true,
            _ if request.mentions("conversion").iter().any(|unit| unit.words.start == at) => true,
            // "count them by century" asks for more than a count.
            Class::Known | Class::Unknown if at > 0 && holds(left & request.saying("grouping"), at - 1) => !is_aside,
            _ if destroys && !is_aside && is_about_something_else(request, at, covered) => true,
            Class::Value if is_mere_name && !destroys => false,
            Class::Value | Class::Number => !is_said_again || is_aimed_at,
            Class::Operator => !is_aside || request.is_in_parentheses(at),
            Class::Verb => !is_aside && (request.is_clause_start(at) || holds(request.saying("delete"), at)),
            Class::Known | Class::Unknown => !is_aside && (may_be_order || may_narrow),
            Class::Place => at > 0 && !is_aside && holds(request.saying("towards") | request.saying("in"), at - 1),
            _ => false,
        };
        if is_weighty {
            unused |= 1 << at;
        } else if !is_said_again && (!is_aside || request.is_in_parentheses(at) || class == Class::Value) {
            loose |= 1 << at;
        }
    }
    // In "leave the ignored files and folders", the last word is as much an exception as those before it.
    let is_kept_too = |&at: &usize| {
        let kept = mask(at.saturating_sub(KEEPING_REACH)..at) & request.saying("except");
        at > 0 && holds(request.saying("and"), at - 1) && kept != 0
    };
    if head.effect == Effect::Destructive {
        loose |=
            positions(left & tolerated & request.saying("thing")).filter(is_kept_too).fold(0, |all, at| all | 1 << at);
    }
    // "back up a.txt and then delete it" does not ask only for the deletion.
    let safeguards =
        positions(left & request.saying("safeguard") & !request.asides()).filter(|&at| request.is_clause_start(at));
    unused |= safeguards.filter(|_| head.effect == Effect::Destructive).fold(0, |all, at| all | 1 << at);
    // A second thought that could not be put in the first one's place.
    unused |= whole & request.saying("retracting") & !covered & if head.effect > Effect::Reads { Mask::MAX } else { 0 };
    unused |= loose & idle_orders(request, clause, covered);
    features.add("explains nothing", f32::from(covered & !request.fillers() == 0));
    Account { features, unused, loose }
}

/// The further orders that the task takes nothing from, as in "count the words and list the citations".
fn idle_orders(request: &Request<'_>, clause: &Range<usize>, covered: Mask) -> Mask {
    let starts = clause.clone().skip(1).filter(|&at| request.is_clause_start(at) && request.class(at) == Class::Verb);
    let order =
        |start: usize| mask(start..(start + 1..clause.end).find(|&at| request.is_clause_end(at)).unwrap_or(clause.end));
    starts.map(order).filter(|order| order & covered & !request.fillers() == 0).fold(0, |all, order| all | order)
}

/// "delete the password in .env" and "remove a.txt from the commit" do not ask to delete those files.
fn is_about_something_else(request: &Request<'_>, at: usize, covered: Mask) -> bool {
    let lead = (0..at).rev().find(|&before| !holds(request.saying("article"), before));
    let has_article = at > 0 && holds(request.saying("article"), at - 1);
    let is_object = lead.is_some_and(|lead| holds(covered & request.saying("delete"), lead))
        && holds(request.saying("in"), at + 1)
        && at + 2 < request.words.len()
        && request.class(at + 2) == Class::Value;
    // "the python cache" is no Python file.
    let follows_a_kind =
        request.mentions("extension").iter().any(|kind| kind.words.end == at && kind.quality == "named")
            && matches!(request.class(at), Class::Known | Class::Unknown | Class::Place)
            && request.is_clause_end(at + 1);
    // "delete every tag" is about tags, whatever else is named.
    let is_all_of_it =
        at > 1 && holds(request.saying("all"), at - 1) && holds(covered & request.saying("delete"), at - 2);
    follows_a_kind
        || is_all_of_it
        || has_article && (is_object || lead.is_some_and(|lead| request.words[lead].lower == "from"))
}

fn content<'r>(request: &'r Request<'_>, words: Mask) -> impl Iterator<Item = usize> + 'r {
    positions(words & !request.fillers())
}

fn note_word(request: &Request<'_>, at: usize, is_tolerated: bool, features: &mut Features) {
    let class = request.class(at).name();
    if is_tolerated {
        features.note(format!("tolerate {class}"));
    } else {
        features.note(format!("skip {class}"));
        features.note(format!("skip word {}", request.label(Some(at))));
        features.add(format!("skip {class} in an aside"), f32::from(holds(request.asides(), at)));
    }
}

fn sentence(request: &Request<'_>, at: usize) -> Mask {
    let ends = |at: &usize| request.words[*at].pause == Pause::Sentence;
    let start = (0..at).rfind(ends).map_or(0, |before| before + 1);
    mask(start..(at..request.words.len()).find(ends).map_or(request.words.len(), |last| last + 1))
}
