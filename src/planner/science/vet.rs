//! Doubts about a plan for the toolkit that was made from its options alone.

use super::words::Words;
use super::{Desk, files, style};
use crate::data;
use crate::plan::Plan;

/// With no file to look into, whole numbers up to this may well be hours or steps.
const LIKELY_HOURS: u16 = 48;

/// `plan`, which is no longer sure if it replaces data unasked or may have taken times for a range of values.
pub(super) fn vetted(plan: Plan, request: &str, desk: &Desk<'_>) -> Plan {
    let runs = |group: &str| plan.steps().iter().any(|step| step.command.starts_with(group));
    if !runs("process ") && !runs("data ") && !runs("visualize animate") {
        return plan;
    }
    let words = Words::of(request, |name| desk.workspace.has(name));
    let notes = [replaced_data(&plan, &words, desk), doubtful_range(&plan, &words)];
    notes.into_iter().flatten().fold(plan, |plan, note| plan.in_doubt().with_note(&note))
}

fn replaced_data(plan: &Plan, words: &Words, desk: &Desk<'_>) -> Option<String> {
    let conversions =
        plan.steps().iter().filter(|step| ["process ", "data "].iter().any(|it| step.command.starts_with(it)));
    let mut outputs = conversions.flat_map(|step| &step.outputs);
    let is_unasked = |name: &&String| {
        let at = words.all.iter().rposition(|word| word.text == **name);
        at.is_some_and(|at| !files::says_save(words, at) && !words.before(at).starts_with('-'))
    };
    outputs
        .find(|name| data::is_gridded(name) && desk.workspace.has(name) && is_unasked(name))
        .map(|name| files::replacing(name))
}

fn doubtful_range(plan: &Plan, words: &Words) -> Option<String> {
    let animation = plan.steps().iter().find(|step| step.command == "visualize animate")?;
    let ends = style::vague_range(words).filter(|[_, high]| *high <= LIKELY_HOURS)?;
    animation.argv().iter().any(|word| word == "--vmin").then(|| style::range_in_doubt(ends, "times"))
}
