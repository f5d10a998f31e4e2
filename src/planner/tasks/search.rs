//! Choosing the uses that together account for a clause.
//!
//! A task has one head, which says what is to be done with its subject. Tests narrow the subject, and filters work on
//! what the head prints.

use std::ops::Range;
use std::rc::Rc;

use super::book::{Recipe, Role, Type};
use super::compose::may_run;
use super::leftovers::Leftovers;
use super::read::{Mask, Request, mask};
use super::uses::{Evidence, Use};
use crate::manifest::Effect;
use crate::planner::score::Weights;

const BEAM_WIDTH: usize = 14;
/// How many tasks are kept beside a beam whose best task has a filter.
const RESERVE: usize = 3;
/// The most uses in one task.
const USE_LIMIT: usize = 10;

#[derive(Clone)]
pub(super) struct Task<'a> {
    /// The head is first.
    pub(super) uses: Vec<Rc<Use<'a>>>,
    pub(super) covered: Mask,
    pub(super) tolerated: Mask,
    /// The uses' own scores.
    evidence: f32,
    /// With the cost of the words that are left over; composing adds more.
    pub(super) estimate: f32,
}

/// For each recipe that may head the clause, its best tasks. The best head is first.
pub(super) fn tasks<'a>(
    request: &Request<'a>,
    evidence: &Evidence<'a>,
    clause: &Range<usize>,
    weights: &Weights,
) -> Vec<Vec<Task<'a>>> {
    let (leftovers, fillers) = (Leftovers::new(request, clause, weights), request.fillers() | request.saying("shared"));
    let uses = evidence.uses(clause, fillers, &|words| -leftovers.cost(words, 0));
    let uses = uses.into_iter().filter(|it| may_run(it, request.look)).map(Rc::new);
    let (heads, mut others): (Vec<_>, Vec<_>) = uses.partition(|it| it.recipe.head_of().is_some());
    others.retain(|it| it.mask != 0);
    others.sort_by_key(|it| it.extent().start);
    let remarks = evidence.remarks(Effect::Reads) | request.saying("inplace");
    let search = |heads: &[Rc<Use<'a>>]| {
        let head = heads[0].recipe;
        let leftovers = leftovers.under(head);
        let remarks = if head.effect == Effect::Reads { remarks } else { evidence.remarks(head.effect) };
        let start =
            Task { uses: Vec::new(), covered: 0, tolerated: remarks, evidence: leftovers.affinity, estimate: 0.0 };
        let mut beam: Vec<_> = heads.iter().map(|head| start.with(head)).collect();
        for next in others.iter().filter(|it| goes_with(it.recipe, head)) {
            let longer: Vec<_> =
                beam.iter().filter(|task| task.admits(next, fillers)).map(|task| task.with(next)).collect();
            beam.extend(longer);
            if beam.len() > 2 * BEAM_WIDTH {
                // Words further on may yet be explained, so only those passed count against a task.
                prune(&mut beam, &leftovers, mask(clause.start..next.extent().start));
            }
        }
        prune(&mut beam, &leftovers, mask(clause.clone()));
        beam
    };
    let mut by_head: Vec<_> = heads.chunk_by(|a, b| std::ptr::eq(a.recipe, b.recipe)).map(search).collect();
    by_head.sort_by(|a, b| b[0].estimate.total_cmp(&a[0].estimate));
    by_head
}

fn prune<'a>(beam: &mut Vec<Task<'a>>, leftovers: &Leftovers<'_, '_>, passed: Mask) {
    for task in beam.iter_mut() {
        task.estimate = task.evidence + leftovers.cost(passed & !task.covered, task.tolerated);
    }
    beam.sort_by(|a, b| b.estimate.total_cmp(&a.estimate));
    let rest = beam.split_off(BEAM_WIDTH.min(beam.len()));
    // A filter may turn out not to fit the files, so a few tasks are kept that have other filters.
    let filters = |task: &Task<'a>| -> Vec<*const Recipe> {
        task.others().filter(|it| !it.recipe.is_test()).map(|it| std::ptr::from_ref(it.recipe)).collect()
    };
    if rest.is_empty() || filters(&beam[0]).is_empty() {
        return;
    }
    let mut known: Vec<_> = beam.iter().map(filters).collect();
    let is_new = |task: &Task<'a>| {
        let own = filters(task);
        let is_new = !known.contains(&own);
        known.push(own);
        is_new
    };
    beam.extend(rest.into_iter().filter(is_new).take(RESERVE));
}

fn goes_with(other: &Recipe, head: &Recipe) -> bool {
    match &other.role {
        Role::Narrows(types) => types.contains(&head.takes()),
        Role::Turns { takes: Type::Lines, .. } => head.gives() == Type::Lines,
        Role::Turns { takes: Type::Text, .. } => head.gives().is_printed(),
        Role::Turns { takes, .. } => *takes == head.takes(),
        Role::Remark => false,
    }
}

impl<'a> Task<'a> {
    pub(super) fn head(&self) -> &Use<'a> {
        &self.uses[0]
    }

    pub(super) fn others(&self) -> impl Iterator<Item = &Use<'a>> {
        self.uses[1..].iter().map(Rc::as_ref)
    }

    fn admits(&self, next: &Use<'_>, fillers: Mask) -> bool {
        let may_repeat = next.recipe.traits.repeats || next.recipe.is_test();
        let group = next.recipe.traits.group.as_ref().filter(|_| !next.recipe.is_test());
        self.uses.len() < USE_LIMIT
            && group.is_none_or(|group| self.uses.iter().all(|it| it.recipe.traits.group.as_ref() != Some(group)))
            && self.covered & next.mask & !fillers == 0
            && next.mask & !self.covered != 0
            && (may_repeat || self.uses.iter().all(|it| !std::ptr::eq(it.recipe, next.recipe)))
    }

    fn with(&self, next: &Rc<Use<'a>>) -> Self {
        let mut longer = self.clone();
        longer.covered |= next.mask;
        longer.tolerated |= next.tolerated;
        longer.evidence += next.score;
        longer.uses.push(Rc::clone(next));
        longer
    }
}
