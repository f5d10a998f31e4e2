//! A plan from the user's tldr pages and cheat sheets, for a request that the offline planner declines or covers only in part.

use std::collections::HashSet;

use crate::cli::Context;
use crate::cli::cheats::{self, Cheat};
use crate::manifest::Catalog;
use crate::plan::{Draft, validate};
use crate::planner::Planner;
use crate::text::display::escape;
use crate::text::terms;

const PROGRAMS_TRIED: usize = 5;

fn stems(text: &str) -> HashSet<String> {
    terms::words(&text.to_lowercase()).filter(|word| !terms::is_stop_word(word)).map(terms::stem).collect()
}

/// The valid example whose words cover most of the request. It is never sure, and its source is named.
pub(super) fn draft(request: &str, catalog: &Catalog, context: &Context) -> Option<Draft> {
    let workspace = context.workspace();
    let planner = Planner::new(catalog, &workspace);
    let own = (cheats::are_present(context) && !planner.is_typed(request)).then(|| planner.plan(request))?;
    let left_over = if own.steps().is_empty() { usize::MAX } else { own.unused().len() };
    if left_over == 0 {
        return None;
    }
    let wanted = stems(request);
    let mut commands = Vec::new();
    for manifest in catalog.choose(request, PROGRAMS_TRIED) {
        let named = manifest.subcommands("").into_iter().filter(|word| wanted.contains(&terms::stem(word)));
        commands.extend([""].into_iter().chain(named).map(|path| manifest.title(path)));
    }
    let known = |cheat: &Cheat| stems(&format!("{} {}", cheat.task, cheat.line.split(' ').next().unwrap_or_default()));
    let shared = |cheat: &Cheat| known(cheat).intersection(&wanted).count();
    let mut fitting = cheats::about(&commands, context);
    fitting.retain(|cheat| shared(cheat) >= 2 && shared(cheat) * 3 >= wanted.len() * 2);
    fitting.sort_by_cached_key(|cheat| (std::cmp::Reverse(shared(cheat)), cheat.task.len()));
    fitting.iter().find_map(|cheat| {
        let mut draft = Draft::proposed([cheat.line.as_str()], request);
        let (known, lower) = (known(cheat), request.to_lowercase());
        let is_unused = |word: &&str| !terms::is_stop_word(word) && !known.contains(&terms::stem(word));
        draft.unused = terms::words(&lower).filter(is_unused).map(str::to_owned).collect();
        draft.verdict.is_doubtful = true;
        (draft.unused.len() < left_over).then_some(())?;
        let plan = validate(draft.clone(), catalog, &workspace).ok()?;
        let destroys = plan.steps().iter().any(|step| step.has_effect(crate::plan::Effect::Destructive));
        if plan.steps().is_empty() || !plan.rejected().is_empty() || destroys && !draft.unused.is_empty() {
            return None;
        }
        context.ui.aside(&crate::cli::ui::Line::plain(format_args!(
            "From {}: {}",
            escape(&cheat.source),
            escape(&cheat.task)
        )));
        Some(draft)
    })
}
