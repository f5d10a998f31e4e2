//! Plans that look inside data files: pictures, subsets and animations with the Zyra toolkit, and edits of them.
//!
//! A request is read as a wish, which makes or changes a figure, from which the steps follow. Unlike the rest of the
//! planner, this module names commands, since its job is to route round what those commands get wrong.
//!
//! Invariants: a new request about files that are absent, empty or unreadable is planned as if this module were not
//! there. A plan is sure only if
//!
//! - each telling word is claimed by a part of the wish (`words`), and the figure has that part (`wish::audit`);
//! - the files wholly bear out each time, level, place and run that it selects (`steps::review`, `wish::audit`);
//! - as an edit, it loses nothing of the last figure that the request does not speak of (`wish::audit`).

mod call;
mod figure;
mod files;
mod job;
mod mend;
mod naming;
mod part;
mod scale;
mod span;
mod steps;
mod style;
mod vet;
mod wish;
mod words;

use std::sync::Arc;

use self::job::Job;
pub(super) use self::mend::Labels;
use super::{Planner, sources};
use crate::data::cut::Source;
use crate::data::{self, Dataset};
use crate::manifest::Manifest;
use crate::plan::{Draft, Plan, Status, Workspace, expand, validate};
use crate::syntax::Word;

/// A longer request is not for one picture.
const REQUEST_LIMIT: usize = 1000;
const FILES_DESCRIBED: usize = 3;
const NAMES_DESCRIBED: usize = 40;

/// What all the parts work with.
struct Desk<'a> {
    planner: &'a Planner<'a>,
    workspace: &'a Workspace,
    /// The toolkit's commands and ours.
    manifest: &'a Manifest,
}

impl<'a> Desk<'a> {
    fn of(planner: &'a Planner<'a>) -> Option<Self> {
        let manifest = planner.catalog.known("zyra").filter(|it| it.command("visualize heatmap").is_some())?;
        Some(Self { planner, workspace: planner.workspace, manifest })
    }

    /// Whether our own commands are on offer: the library's manifest lacks them, and `--manifest` hides them all. Those of
    /// `data` are always hidden, so another must tell. Asking builds it, and so comes last.
    fn may_use_data(&self) -> bool {
        self.manifest.command("recipe list").is_some_and(|command| !command.hidden)
    }

    /// The files that names, folders and patterns stand for.
    fn files(&self, sources: &[Word]) -> Vec<String> {
        let names =
            sources.iter().flat_map(|word| expand::paths(word, self.workspace).unwrap_or_default()).map(|it| it.text());
        names.flat_map(|name| data::files_of(&name, &self.workspace.resolve(&name))).collect()
    }

    fn sources(&self, sources: &[Word]) -> data::Result<Vec<Source>> {
        self.files(sources).iter().map(|file| self.workspace.source(file)).collect()
    }

    /// A name that is not in use.
    fn fresh(&self, stem: &str, ending: &str) -> String {
        let numbered = (1..).map(|count| format!("{stem}-{count}{ending}"));
        [format!("{stem}{ending}")]
            .into_iter()
            .chain(numbered)
            .find(|name| !self.workspace.has(name))
            .unwrap_or_default()
    }

    /// What the first of them holds.
    fn dataset(&self, sources: &[Word]) -> Option<Arc<Dataset>> {
        Some(self.workspace.source(self.files(sources).first()?).ok()?.dataset)
    }
}

/// The best plan for `request`, by what its files hold where that can be read.
pub(super) fn plan(planner: &Planner<'_>, request: &str) -> Plan {
    let is_command = request.split_whitespace().next().is_some_and(|first| ["zyra", "zwiz"].contains(&first));
    let Some(desk) = Desk::of(planner).filter(|_| !is_command && request.len() <= REQUEST_LIMIT) else {
        return sources::plan(planner, request);
    };
    let as_job = |kind| Job::new(request, &desk).plan(kind).filter(|_| desk.may_use_data());
    let own = as_job(None);
    if planner.context.learned.is_empty()
        && let Some(plan) = own
    {
        return plan;
    }
    let usual = sources::plan(planner, request);
    if usual.reasons().iter().any(|reason| reason.led_to().starts_with("the example")) {
        return mended(planner, usual);
    }
    let drawn = || usual.steps().iter().find_map(|step| step.command.strip_prefix("visualize ")?.parse().ok());
    own.or_else(|| as_job(Some(drawn()?))).unwrap_or_else(|| {
        vet::vetted(mended(planner, for_folder(&desk, request, &usual).unwrap_or(usual)), request, &desk)
    })
}

/// A folder stands for its files: where `usual` is wanting, the toolkit's plan for a pattern in the folder's place.
fn for_folder(desk: &Desk<'_>, request: &str, usual: &Plan) -> Option<Plan> {
    if usual.is_sure() && usual.status() == Status::Ready {
        return None;
    }
    let mut words: Vec<_> = request.split_whitespace().map(str::to_owned).collect();
    let (word, pattern) = words.iter_mut().find_map(|word| {
        let first = data::datasets_in(&desk.workspace.resolve(word)).into_iter().next()?;
        let pattern = format!("{}/*.{}", word.trim_end_matches('/'), first.rsplit('.').next()?);
        (data::is_gridded(&first) && desk.dataset(&[Word::path(word)]).is_some()).then_some((word, pattern))
    })?;
    *word = pattern;
    let plan = sources::plan(desk.planner, &words.join(" "));
    (plan.status() == Status::Ready && plan.steps().iter().all(|step| step.command.starts_with("process ")))
        .then_some(plan)
}

/// `plan`, routed round the traps that validation has found in it.
pub(super) fn mended(planner: &Planner<'_>, plan: Plan) -> Plan {
    let has_frames = |command: &str| command == "visualize compose-video";
    if !plan.steps().iter().any(|step| step.goes_wrong || has_frames(&step.command)) {
        return plan;
    }
    let mended = refitted(planner, plan.draft(), Labels::ForThisFile)
        .and_then(|draft| validate(draft, planner.catalog, planner.workspace).ok());
    let Some(mended) = mended.map(|it| it.with_alternatives(plan.alternatives().to_vec())) else { return plan };
    match plan.steps().iter().any(|step| step.goes_wrong && step.command == "process convert-format") {
        true => mended.with_note(
            "the toolkit cannot convert all of this file; this can, onto a grid of latitudes and longitudes",
        ),
        false => mended,
    }
}

/// `draft` with the steps and options that its files need now, if those differ.
pub(super) fn refitted(planner: &Planner<'_>, draft: &Draft, labels: Labels<'_>) -> Option<Draft> {
    let mut refitted = draft.clone();
    refitted.statements =
        mend::mend(&draft.as_written(planner.workspace), labels, &Desk::of(planner).filter(Desk::may_use_data)?)?;
    Some(refitted)
}

/// For a model: a line for each data file that the request names or that the last step has left, with what it holds.
pub(super) fn inventories(planner: &Planner<'_>, request: &str) -> Vec<String> {
    let Some(desk) = Desk::of(planner).filter(|_| request.len() <= REQUEST_LIMIT) else { return Vec::new() };
    let mut words = words::Words::of(request, |name| desk.workspace.has(name));
    let mut names = desk.files(&files::read(&mut words, &desk).sources);
    names.extend(files::called(&mut words, &desk).into_iter().chain(planner.context.last_file().map(str::to_owned)));
    let line = |file: &String| {
        let held = desk.workspace.names_in(file).into_iter().take(NAMES_DESCRIBED);
        let held: Vec<_> = held.map(|(name, meaning)| format!("{name} ({meaning})")).collect();
        (!held.is_empty()).then(|| format!("{file}: {}", held.join(", ")))
    };
    names.iter().take(FILES_DESCRIBED).filter_map(line).collect()
}
