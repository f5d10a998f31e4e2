//! Cutting a request into clauses, each a task, and scoring the whole.

use std::collections::HashSet;
use std::ops::Range;

use super::compose::{self, Carry, Composed};
use super::leftovers;
use super::read::{Class, Form, Mask, Request, holds, mask};
use super::search::{self, Task};
use super::uses::Evidence;
use crate::manifest::{Catalog, Effect};
use crate::plan::Reason;
use crate::planner::score::{Features, Weights};
use crate::syntax::Statement;

const CUT_LIMIT: usize = 4;
/// How many ways of reaching a cut are followed up.
const PATHS_PER_CUT: usize = 2;

/// How widely a clause is searched.
struct Effort {
    heads: usize,
    tasks_per_head: usize,
    readings: usize,
}

const FOR_THE_WHOLE: Effort = Effort { heads: 12, tasks_per_head: 5, readings: 30 };
const FOR_A_PART: Effort = Effort { heads: 5, tasks_per_head: 2, readings: 3 };

/// A plan for the request, or for its first clauses.
#[derive(Clone, Default)]
pub(in crate::planner) struct Reading {
    pub(in crate::planner) statements: Vec<Statement>,
    pub(in crate::planner) features: Features,
    pub(in crate::planner) score: f32,
    pub(in crate::planner) recipes: Vec<String>,
    pub(super) unused: Mask,
    pub(super) loose: Mask,
    pub(super) reasons: Vec<Reason>,
    /// Something in the workspace rules out being sure of it.
    pub(super) is_doubtful: bool,
    pub(super) changes: bool,
    pub(super) loses_data: bool,
    /// A program that it needs and that is not on offer.
    pub(super) lacks: Option<String>,
    pub(super) carry: Carry,
}

pub(super) struct Reader<'r, 'a> {
    pub(super) request: &'r Request<'a>,
    pub(super) catalog: &'r Catalog,
    pub(super) weights: &'r Weights,
}

#[cfg(any(test, feature = "fit"))]
impl Reading {
    pub(in crate::planner) fn is_whole(&self) -> bool {
        self.unused == 0
    }

    pub(in crate::planner) fn is_complete(&self) -> bool {
        let mut commands = self.statements.iter().flat_map(|statement| &statement.commands);
        commands
            .all(|command| command.words.iter().chain(&command.stdin).all(|word| word.placeholders().next().is_none()))
    }

    pub(in crate::planner) fn is_offered(&self) -> bool {
        self.lacks.is_none() && (self.is_whole() || !self.loses_data)
    }
}

impl Reading {
    pub(in crate::planner) fn line(&self) -> String {
        self.statements.iter().map(Statement::to_string).collect::<Vec<_>>().join(" && ")
    }
}

impl<'a> Reader<'_, 'a> {
    /// Best first. `carry` is what "it" and "them" mean at the start.
    pub(super) fn readings(&self, carry: Carry) -> Vec<Reading> {
        let (evidence, length) = (Evidence::gather(self.request, self.weights), self.request.words.len());
        let starts: Vec<_> = [0].into_iter().chain(self.cuts()).collect();
        let mut reaching = vec![vec![Reading { carry, ..Reading::default() }]];
        for end in starts[1..].iter().copied().chain([length]) {
            let mut readings = Vec::new();
            for (&start, earlier) in starts.iter().zip(&reaching).filter(|(_, earlier)| !earlier.is_empty()) {
                let clause = start..end;
                let effort = if clause.len() == length { &FOR_THE_WHOLE } else { &FOR_A_PART };
                let by_head = search::tasks(self.request, &evidence, &clause, self.weights);
                for before in earlier {
                    let extend = |task: &Task<'a>| self.extend(before, task, &clause, &evidence);
                    let of_head = |tasks: &Vec<Task<'a>>| -> Vec<Reading> {
                        tasks
                            .iter()
                            .map(extend)
                            .filter(|it| !it.is_empty())
                            .take(effort.tasks_per_head)
                            .flatten()
                            .collect()
                    };
                    let found = by_head.iter().map(of_head).filter(|it| !it.is_empty()).take(effort.heads).flatten();
                    readings.extend(best(found.collect(), effort.readings));
                }
            }
            reaching.push(best(readings, if end == length { FOR_THE_WHOLE.readings } else { PATHS_PER_CUT }));
        }
        reaching.pop().unwrap_or_default()
    }

    /// After a pause or a conjunction; those that a verb follows come first.
    fn cuts(&self) -> Vec<usize> {
        let request = self.request;
        let content = mask(0..request.words.len()) & !request.fillers();
        let first_content = |at: usize| (content >> at != 0).then(|| at + (content >> at).trailing_zeros() as usize);
        let mut cuts: Vec<_> = (1..request.words.len())
            .filter(|&at| request.is_clause_start(at) && content & mask(0..at) != 0 && first_content(at).is_some())
            .collect();
        cuts.dedup_by_key(|at| first_content(*at));
        cuts.sort_by_key(|&at| first_content(at).is_none_or(|first| request.class(first) != Class::Verb));
        cuts.truncate(CUT_LIMIT);
        cuts.sort_unstable();
        cuts
    }

    fn extend(
        &self,
        before: &Reading,
        task: &Task<'a>,
        clause: &Range<usize>,
        evidence: &Evidence<'a>,
    ) -> Vec<Reading> {
        let (request, head) = (self.request, task.head());
        let is_part = clause.len() < request.words.len();
        if task.covered & !request.fillers() == 0 && (is_part || task.tolerated & mask(clause.clone()) == 0) {
            return Vec::new();
        }
        // In "empty tmp, sub is off limits", the exception is no step of its own. Nor is a caveat.
        let has_verb = clause.clone().any(|at| request.class(at) == Class::Verb);
        let is_exception = before.changes && task.others().any(|it| it.is_negated());
        // "strip the DEBUG lines and save the result as b.log" edits nothing.
        let saves_an_edit = before.loses_data && head.mask == 0 && task.others().any(|it| it.recipe.name == "save");
        let is_remark = is_part && mask(clause.clone()) & !request.fillers() & !request.caveats() == 0;
        // "mirror a into b, deleting what a lacks" says how to mirror.
        let is_manner = before.changes
            && head.recipe.effect == Effect::Destructive
            && request.words.get(head.position()).is_some_and(|verb| verb.lower.ends_with("ing"));
        if is_exception && !has_verb || is_remark || saves_an_edit || is_manner {
            return Vec::new();
        }
        let composed = compose::compose(request, self.catalog, task, &before.carry);
        let is_question = request.is_in_question(head.position().clamp(clause.start, clause.end - 1));
        // "move a.txt, without losing it from b" does not ask to see b.
        let only_negates = before.changes && head.mask == 0 && holds(request.saying("not"), clause.start);
        let allowed = composed.into_iter().filter(|it| match it.effect {
            Effect::Reads => !only_negates,
            Effect::Network => true,
            _ => !is_question,
        });
        let reading = |composed: Composed| {
            let mut features = self.features(before, task, clause, &composed);
            let own = task.uses.iter().fold(0, |all, it| all | it.tolerated);
            let tolerated = own | evidence.remarks(composed.effect);
            // "…, but save a copy first"
            let first = request.saying("beforehand") & mask(clause.clone()) & !task.covered;
            let goes_first = first != 0 && clause.start > 0;
            let explained = task.covered | composed.explained | if is_part { first } else { 0 };
            let account = leftovers::account(request, clause, head.recipe, explained, tolerated);
            features.extend(&account.features);
            let mut reading = before.clone();
            reading.score += self.weights.score(&features);
            reading.features.extend(&features);
            reading.statements.truncate(before.statements.len().saturating_sub(usize::from(composed.absorbs)));
            let at = if goes_first { 0 } else { reading.statements.len() };
            let is_new = |statement: &Statement| {
                !before.statements.ends_with(std::slice::from_ref(statement)) || composed.statements.len() == 1
            };
            reading.statements.splice(at..at, composed.statements.iter().filter(|it| is_new(it)).cloned());
            reading.changes |= composed.effect > Effect::Reads;
            reading.recipes.extend(task.uses.iter().map(|it| it.recipe.name.clone()));
            reading.reasons.extend(self.reasons(task));
            reading.unused |= account.unused;
            reading.loose |= account.loose;
            reading.is_doubtful |= composed.is_doubtful;
            reading.loses_data |= composed.effect == Effect::Destructive || composed.edits;
            // A look that no verb asks for may be a restriction of the change before it.
            reading.is_doubtful |= before.changes && composed.effect == Effect::Reads && !has_verb && !is_question;
            // Whoever asks how may want only to see the command.
            reading.is_doubtful |= reading.loses_data && request.saying("how") != 0;
            Reading { lacks: reading.lacks.or(composed.lacks), carry: composed.carry, ..reading }
        };
        allowed.map(reading).collect()
    }

    fn features(&self, before: &Reading, task: &Task<'_>, clause: &Range<usize>, composed: &Composed) -> Features {
        let (request, head) = (self.request, &task.head().recipe.name);
        let mut features = composed.features.clone();
        task.uses.iter().for_each(|it| features.extend(&it.features(request)));
        task.others().for_each(|other| features.note(format!("{head} and {}", other.recipe.name)));
        for filter in task.others().filter(|it| it.recipe.takes().is_printed()) {
            let source = task.head().recipe.takes().name();
            features.note(format!("{} after {source}", filter.recipe.name));
            features.add(format!("filter after {source}"), f32::from(!task.head().recipe.traits.is_implicit));
        }
        let fields = |it: &super::uses::Use<'_>| {
            let items = it.bindings().flat_map(|it| &it.mentions).flat_map(|it| &it.items);
            items
                .filter_map(
                    |it| if let Form::Field { column, .. } = &it.form { Some(column.address.clone()) } else { None },
                )
                .collect::<Vec<_>>()
        };
        let is_tested = |column: &String| task.others().any(|other| fields(other).contains(column));
        features.add(format!("{head} of a tested column"), f32::from(fields(task.head()).iter().any(is_tested)));
        let opening = clause.clone().find(|&at| request.phrase_end("opener", at).is_none());
        features.note(format!("{head} opens with {}", request.label(opening)));
        features.add(format!("edit opens with {}", request.label(opening)), f32::from(composed.edits));
        if clause.start > 0 {
            let first = clause.clone().find(|&at| request.class(at) != Class::Filler).unwrap_or(clause.start);
            features.note("cut");
            features.note(format!("cut before {}", request.class(first).name()));
            features.note(format!("cut after {}", request.label(Some(clause.start - 1))));
            features.note(format!("cut to {head}"));
            features.add("cut to the same", f32::from(before.statements.ends_with(&composed.statements)));
        }
        if clause.len() < request.words.len() {
            features.add("part with an implicit head", f32::from(task.head().pieces[0].found.mask == 0));
            features.note(format!("part is {head}"));
        }
        features
    }

    fn reasons(&self, task: &Task<'_>) -> Vec<Reason> {
        let mut uses: Vec<_> = task.uses.iter().filter(|it| it.mask != 0).collect();
        uses.sort_by_key(|it| it.extent().start);
        let reason = |it: &&std::rc::Rc<super::uses::Use<'_>>| Reason {
            words: self.request.excerpts(it.mask).join(" … "),
            led_to: format!("{}{}", if it.is_negated() { "not: " } else { "" }, it.recipe.about),
        };
        uses.iter().map(reason).collect()
    }
}

/// The best reading of each different line.
fn best(mut readings: Vec<Reading>, limit: usize) -> Vec<Reading> {
    readings.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::new();
    readings.into_iter().filter(|reading| seen.insert(reading.line())).take(limit).collect()
}
