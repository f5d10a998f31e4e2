//! Views: the approved records of a scope, published where people can edit them.
//!
//! Invariants: a view is a writer and no more, so what is edited there comes back as a proposal. Nothing in a view is
//! deleted, and an edit is written over only once a person has decided on it. Each document names its record and
//! revision, so a sync that stops anywhere can simply run again.

mod cache;
mod confluence;
mod erased;
mod git;
mod lease;
mod markdown;
mod pass;
mod state;
mod sync;
mod target;
mod view;

use serde::Serialize;

pub(crate) use self::confluence::{Answer, Web};
pub(crate) use self::erased::Published;
pub(super) use self::erased::disown;
use self::state::{Definitions, LEASES, LINKS, PROGRESS, Progress};
pub(crate) use self::state::{Issue, Report, Settlement};
pub(crate) use self::sync::Access;
pub(crate) use self::target::Target;
use super::{Actor, Error, Memory, Result, Role, Scope};

const VIEW_LIMIT: usize = 1_000;

#[derive(Debug, Serialize)]
pub(crate) struct SyncState {
    pub(crate) views: Vec<ViewState>,
    /// Those of every view, the settled ones included until a sync has acted on them.
    pub(crate) issues: Vec<Issue>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ViewState {
    pub(crate) scope: Scope,
    #[serde(flatten)]
    pub(crate) target: Target,
    /// The target in a line.
    pub(crate) location: String,
    pub(crate) last_sync: Option<Report>,
    /// The issues that nobody has settled.
    pub(crate) open_issues: usize,
}

impl Memory {
    /// Gives a scope its view, and creates the scope. The view is not contacted.
    pub(crate) fn add_view(&self, actor: &Actor, scope: &str, target: Target) -> Result<Scope> {
        let scope = self.scope(scope)?;
        let target = target.checked(&scope)?;
        self.write(actor, Role::Admin, |writing| {
            let mut definitions = Definitions::load(&mut *writing.store)?;
            match definitions.views.get(&scope) {
                Some(same) if *same == target => return Ok(scope),
                Some(other) => {
                    return Err(Error::invalid(format_args!("{scope} has a view already, {other}; remove that first")));
                }
                None => {}
            }
            if let Some((owner, other)) = definitions.views.iter().find(|(_, other)| other.overlaps(&target)) {
                return Err(Error::invalid(format_args!("that overlaps the view of {owner}, {other}")));
            } else if definitions.views.len() >= VIEW_LIMIT {
                return Err(Error::invalid(format_args!("there can be at most {VIEW_LIMIT} views")));
            }
            definitions.views.insert(scope.clone(), target);
            definitions.save(&mut *writing.store)?;
            writing.store.put_scope(&scope, None)?;
            Ok(scope)
        })
    }

    /// Forgets a view. Its files or pages, and the proposals that came from it, stay.
    pub(crate) fn remove_view(&self, actor: &Actor, scope: &str) -> Result<Scope> {
        let scope = self.scope(scope)?;
        self.write(actor, Role::Admin, |writing| {
            let mut definitions = Definitions::load(&mut *writing.store)?;
            definitions.views.remove(&scope).ok_or_else(|| Error::unknown("view of", scope.as_str()))?;
            definitions.save(&mut *writing.store)?;
            for space in [LINKS, PROGRESS, LEASES] {
                writing.store.remove_entry(space, scope.as_str())?;
            }
            Ok(scope)
        })
    }

    pub(crate) fn sync_state(&self, actor: &Actor) -> Result<SyncState> {
        actor.require(Role::Reader)?;
        let mut store = self.store.read()?;
        let mut all = SyncState { views: Vec::new(), issues: Vec::new() };
        for (scope, target) in Definitions::load(&mut *store)?.views {
            let Progress { last_sync, issues } = state::load(&mut *store, PROGRESS, &scope)?;
            let open_issues = issues.iter().filter(|issue| issue.settlement.is_none()).count();
            all.views.push(ViewState { scope, location: target.to_string(), target, last_sync, open_issues });
            all.issues.extend(issues);
        }
        Ok(all)
    }

    /// Notes what a person wants done about an issue. The next sync does it, unless either side has changed by then.
    pub(crate) fn settle_issue(&self, actor: &Actor, id: &str, settlement: Settlement) -> Result<Issue> {
        self.write(actor, Role::Admin, |writing| {
            for scope in Definitions::load(&mut *writing.store)?.views.keys() {
                let mut progress: Progress = state::load(&mut *writing.store, PROGRESS, scope)?;
                let is_it = |issue: &&mut Issue| issue.id.eq_ignore_ascii_case(id.trim());
                let Some(issue) = progress.issues.iter_mut().find(is_it) else { continue };
                if !issue.choices.contains(&settlement) {
                    let choices: Vec<_> = issue.choices.iter().map(|choice| choice.name()).collect();
                    let choices = choices.join(" or ");
                    return Err(Error::invalid(format_args!("{} can only be settled with {choices}", issue.id)));
                }
                issue.settlement = Some(settlement);
                let issue = issue.clone();
                state::save(&mut *writing.store, PROGRESS, scope, &progress)?;
                if settlement != Settlement::Dismiss {
                    writing.enqueue(sync::SYNC_JOB, scope.as_str(), &(), None)?;
                }
                return Ok(issue);
            }
            Err(Error::unknown("sync issue", id))
        })
    }
}
