//! A sync: passes over a view until one of them is not overtaken.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use reqwest::Url;

use super::cache::Cache;
use super::confluence::Confluence;
use super::git::Git;
use super::lease::Lease;
use super::pass::Pass;
use super::state::{self, Definitions, LINKS, Links, PROGRESS, Progress, Settlement};
use super::view::View;
use super::{Issue, Report, Target, Web};
use crate::memory::{Actor, Error, Handlers, Memory, Result, Role, Scope, Writing, erase};
use crate::text::{display, redact};

pub(super) const SYNC_JOB: &str = "sync";
const ROUND_JOB: &str = "sync-views";
const PASSES: usize = 5;
/// How long a sync waits for another of the same view.
const PATIENCE: Duration = Duration::from_secs(120);
/// A job does not wait for one, and comes back after this long.
const BUSY_WAIT: Duration = Duration::from_secs(5);
const MESSAGE_LIMIT: usize = 1_000;

type Connect = dyn Fn(&Url) -> std::result::Result<Box<dyn Web>, String> + Send + Sync;

/// What a sync needs of the machine that runs it.
pub(crate) struct Access {
    /// For copies of git remotes. It may be deleted at any time between syncs.
    pub(crate) cache: PathBuf,
    /// Signs in to a Confluence site.
    pub(crate) confluence: Box<Connect>,
}

impl Memory {
    /// The scopes that have a view: all of them, or those named.
    pub(crate) fn viewed_scopes(&self, names: &[String]) -> Result<Vec<Scope>> {
        let views = Definitions::load(&mut *self.store.read()?)?.views;
        if names.is_empty() {
            return Ok(views.into_keys().collect());
        }
        let viewed = |name: &String| {
            Some(self.scope(name)?).filter(|scope| views.contains_key(scope)).ok_or(Error::unknown("view of", name))
        };
        names.iter().map(viewed).collect()
    }

    /// Syncs one view. What goes wrong with the view is in the report.
    pub(crate) fn sync(&self, actor: &Actor, scope: &Scope, access: &Access, cancel: &AtomicBool) -> Result<Report> {
        actor.require(Role::Admin)?;
        let report = self.sync_within(PATIENCE, scope, access, cancel)?;
        report.ok_or_else(|| Error::View(format!("another sync of {scope} is still running")))
    }

    /// Asks the workers to sync every view soon.
    pub(crate) fn request_sync(&self, actor: &Actor) -> Result<()> {
        self.write(actor, Role::Admin, enqueue_all)
    }

    fn sync_within(
        &self,
        patience: Duration,
        scope: &Scope,
        access: &Access,
        cancel: &AtomicBool,
    ) -> Result<Option<Report>> {
        let Some(lease) = Lease::take(self, scope, patience, cancel)? else { return Ok(None) };
        lease.hold(|| {
            let target = Definitions::load(&mut *self.store.read()?)?.views.remove(scope);
            let target = target.ok_or_else(|| Error::unknown("view of", scope.as_str()))?;
            let mut report =
                Report { scope: scope.clone(), at: self.now(), published: 0, proposed: 0, issues: 0, error: None };
            let found = self.visit(&target, access, cancel, &lease, &mut report);
            lease.write(|store| {
                let mut progress: Progress = state::load(store, PROGRESS, scope)?;
                match found {
                    Ok(found) => progress.issues = carry_over(found, &progress.issues),
                    Err(error) => report.error = Some(presentable(&error.to_string())),
                }
                report.issues = progress.issues.iter().filter(|issue| issue.settlement.is_none()).count();
                progress.last_sync = Some(report.clone());
                state::save(store, PROGRESS, scope, &progress)
            })?;
            Ok(Some(report))
        })
    }

    fn visit(
        &self,
        target: &Target,
        access: &Access,
        cancel: &AtomicBool,
        lease: &Lease<'_>,
        report: &mut Report,
    ) -> Result<Vec<Issue>> {
        match target {
            Target::Git { remote, branch, folder } => {
                let erasures = || erase::count(&mut *self.store.read()?);
                let cache = Cache::open(&access.cache, &report.scope, remote, erasures()?)?;
                let mut view = Git::new(remote, branch.clone(), folder, cache.folder.clone(), cancel);
                let found = self.passes(&mut view, lease, report);
                cache.close(found.as_deref().ok(), report, erasures()?)?;
                found
            }
            Target::Confluence { site, parent } => {
                let api = Url::parse(&format!("{site}/wiki/api/v2/")).map_err(Error::invalid)?;
                let web = (access.confluence)(&api).map_err(Error::View)?;
                self.passes(&mut Confluence::new(web, api, parent, cancel), lease, report)
            }
        }
    }

    fn passes(&self, view: &mut dyn View, lease: &Lease<'_>, report: &mut Report) -> Result<Vec<Issue>> {
        let scope = report.scope.clone();
        for _ in 0..PASSES {
            let mut store = self.store.read()?;
            let mut saved: Links = state::load(&mut *store, LINKS, &scope)?;
            let Progress { issues, .. } = state::load(&mut *store, PROGRESS, &scope)?;
            drop(store);
            let settled = issues.into_iter().filter_map(|issue| Some((issue.id, issue.settlement?))).collect();
            let mut pass = Pass::new(self, view, report, settled)?;
            pass.take_in(&saved)?;
            let mut save = |links: &Links| {
                if *links != saved {
                    lease.write(|store| state::save(store, LINKS, &scope, links))?;
                    saved.clone_from(links);
                }
                Ok::<_, Error>(())
            };
            save(&pass.links)?;
            pass.publish()?;
            save(&pass.links)?;
            if !pass.was_overtaken {
                return Ok(pass.issues);
            }
        }
        Err(Error::View(format!("the view or its records changed during each of {PASSES} tries; sync again")))
    }
}

impl Handlers {
    /// Lets this process sync the views: when it is asked to, and every `period`.
    pub(crate) fn sync_views(&mut self, access: Access, period: Option<Duration>) {
        let worker = || Actor::new("worker", Role::Reader);
        self.on(ROUND_JOB, move |run| run.finish(&worker(), enqueue_all));
        self.on(SYNC_JOB, move |run| {
            let (memory, scope) = (run.memory(), Scope::parse(run.key())?);
            // The job is done even if the view is away, or removed: the report says so, and the next round comes.
            let is_busy = memory.viewed_scopes(&[])?.contains(&scope)
                && memory.sync_within(Duration::ZERO, &scope, &access, run.cancel())?.is_none();
            run.finish(&worker(), |writing| {
                // The other sync may have begun before this one was asked for.
                let soon = Some(writing.now + BUSY_WAIT);
                if is_busy { writing.enqueue(SYNC_JOB, run.key(), &(), soon) } else { Ok(()) }
            })
        });
        if let Some(period) = period {
            self.every(ROUND_JOB, "", period);
        }
    }
}

fn enqueue_all(writing: &mut Writing<'_>) -> Result<()> {
    let views = Definitions::load(&mut *writing.store)?.views;
    views.keys().try_for_each(|scope| writing.enqueue(SYNC_JOB, scope.as_str(), &(), None))
}

/// An issue that is found again keeps its age, and a settlement that the sync has not acted on.
fn carry_over(mut found: Vec<Issue>, earlier: &[Issue]) -> Vec<Issue> {
    let earlier: HashMap<_, _> = earlier.iter().map(|issue| (&issue.id, issue)).collect();
    for issue in &mut found {
        issue.message = presentable(&issue.message);
        if let Some(old) = earlier.get(&issue.id).filter(|old| old.kind == issue.kind) {
            let still_waits = |choice: &Settlement| issue.choices.contains(choice);
            (issue.found_at, issue.settlement) = (old.found_at, old.settlement.filter(still_waits));
        }
    }
    found
}

/// Messages quote documents and other programs.
fn presentable(message: &str) -> String {
    display::shorten(&redact::mask(message), MESSAGE_LIMIT).into_owned()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::memory::Sqlite;
    use crate::memory::conformance::{Bench, person};

    #[test]
    fn a_sync_that_is_asked_for_during_another_comes_after_it() {
        let folder = tempfile::tempdir().unwrap();
        let bench = Bench::new(Arc::new(Sqlite::new(folder.path().join("memory.db"))));
        let (memory, stop, mut handlers) = (&bench.memory, AtomicBool::new(false), Handlers::default());
        let confluence = Box::new(|_: &Url| Err("there is no account".to_owned()));
        handlers.sync_views(Access { cache: folder.path().to_owned(), confluence }, None);
        let target = Target::Confluence { site: "https://wiki.invalid".to_owned(), parent: "1".to_owned() };
        let scope = memory.add_view(&person(), "user", target).unwrap();
        let has_run = || {
            memory.work(&handlers, &stop, &mut |ended| assert_eq!(ended.error, None)).unwrap();
            memory.sync_state(&person()).unwrap().views[0].last_sync.is_some()
        };
        memory.request_sync(&person()).unwrap();
        assert!(!Lease::take(memory, &scope, Duration::ZERO, &stop).unwrap().unwrap().hold(has_run));
        bench.wait(1);
        assert!(has_run());
    }
}
