//! Plans from cheat sheets, for a request that the offline planner declines or covers only in part.
//!
//! Invariant: such a plan is never sure, and is not offered if it destroys something while words are unused.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Planner;
use crate::plan::{Draft, Effect, Plan, validate};
use crate::text::terms;

const PROGRAMS_TRIED: usize = 5;

/// An example from a cheat sheet, such as a tldr page.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Cheat {
    /// What it does, in plain language.
    pub task: String,
    /// The command line, in which `<name>` stands for a value.
    pub line: String,
    /// Where it comes from, as the user is to be told.
    pub source: String,
}

/// Gives the examples for some commands, such as `tar` or `git commit`.
pub(crate) type Cheats = dyn Fn(&[String]) -> Vec<Cheat> + Send + Sync;

impl Cheat {
    /// The example `line` for `task`.
    pub fn new(task: impl Into<String>, line: impl Into<String>, source: impl Into<String>) -> Self {
        Self { task: task.into(), line: line.into(), source: source.into() }
    }

    fn stems(&self) -> HashSet<String> {
        stems(&format!("{} {}", self.task, self.line.split(' ').next().unwrap_or_default()))
    }
}

fn stems(text: &str) -> HashSet<String> {
    terms::words(&text.to_lowercase()).filter(|word| !terms::is_stop_word(word)).map(terms::stem).collect()
}

impl Planner<'_> {
    /// The valid example whose words cover most of `request`, if it leaves fewer unused than the planner's `own` plan.
    pub(crate) fn borrow(&self, request: &str, own: &Plan, cheats: &Cheats) -> Option<(Plan, Cheat)> {
        let left_over = if own.steps().is_empty() { usize::MAX } else { own.unused().len() };
        if left_over == 0 || self.is_typed(request) {
            return None;
        }
        let wanted = stems(request);
        let mut commands = Vec::new();
        for manifest in self.catalog.choose(request, PROGRAMS_TRIED) {
            let named = manifest.subcommands("").into_iter().filter(|word| wanted.contains(&terms::stem(word)));
            commands.extend([""].into_iter().chain(named).map(|path| manifest.title(path)));
        }
        let shared = |cheat: &Cheat| cheat.stems().intersection(&wanted).count();
        let mut fitting = cheats(&commands);
        fitting.retain(|cheat| shared(cheat) >= 2 && shared(cheat) * 3 >= wanted.len() * 2);
        fitting.sort_by_cached_key(|cheat| (Reverse(shared(cheat)), cheat.task.len()));
        fitting.into_iter().find_map(|cheat| Some((self.plan_from(&cheat, request, left_over)?, cheat)))
    }

    fn plan_from(&self, cheat: &Cheat, request: &str, left_over: usize) -> Option<Plan> {
        let mut draft = Draft::proposed([cheat.line.as_str()], request);
        let (known, lower) = (cheat.stems(), request.to_lowercase());
        let is_unused = |word: &&str| !terms::is_stop_word(word) && !known.contains(&terms::stem(word));
        draft.unused = terms::words(&lower).filter(is_unused).map(str::to_owned).collect();
        draft.verdict.is_doubtful = true;
        if draft.unused.len() >= left_over {
            return None;
        }
        let plan = validate(draft, self.catalog, self.workspace).ok()?;
        let destroys = plan.steps().iter().any(|step| step.has_effect(Effect::Destructive));
        let is_whole = !plan.steps().is_empty() && plan.rejected().is_empty();
        (is_whole && (plan.unused().is_empty() || !destroys)).then_some(plan)
    }
}
