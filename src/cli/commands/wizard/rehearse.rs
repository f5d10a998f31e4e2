//! Rehearsing a plan, and then applying or dropping what it did.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use super::changes::Listing;
use super::contain;
use super::host::Zyra;
use crate::cli::commands::undo;
use crate::cli::ui::Line;
use crate::cli::{Error, Kind, Result, sandbox};
use crate::pipeline::{self, Confined, Exit, Process, Runner, Unattended};
use crate::plan::Plan;
use crate::repl::progress::Follower;
use crate::sandbox::rehearsal::{Action, Changes, Refusal, Rehearsal};
use crate::sandbox::{Mounts, bubblewrap};
use crate::session::{Event, Outcome, Trial, is_undo};
use crate::sys::names;
use crate::text::display::{count, escape};

const STALE_NAMED: usize = 10;

/// A rehearsal's runner, which writes only to its copy and has no network.
struct OnCopy(bubblewrap::Bubblewrap);

impl Runner for OnCopy {
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> std::io::Result<Exit> {
        self.0.run(pipeline, cancel)
    }
}

impl Confined for OnCopy {}

impl Zyra<'_> {
    /// `json` gets what `--json` prints.
    pub(super) fn run_on_a_copy(&self, trial: &Trial, json: &mut Option<serde_json::Value>) -> Result<Event> {
        let (context, plan, flags) = (&self.context, trial.plan(), &self.args.wizard);
        let ui = &context.ui;
        let settings = sandbox::defaults(context)?;
        sandbox::check(&settings.for_rehearsal())?;
        bubblewrap::check_overlay()?;
        self.check_programs(plan)?;
        contain::check_outputs(plan, "a rehearsal")?;
        if plan.steps().iter().any(is_undo) {
            return Err(
                Error::failed("an undo cannot be rehearsed").hint("`zyra undo --dry-run` shows what it would do")
            );
        } else if !self.accepts_no_network(plan)? {
            return Ok(Event::Cancel);
        }
        let mut rehearsal = Rehearsal::begin(plan.folder(), &context.state)?;
        let host = sandbox::host(&Mounts::new(plan.folder()), context)?;
        let mut runner = OnCopy(rehearsal.runner(&settings, &contain::named_paths(plan), &host)?);
        ui.notice("Rehearsing on a copy of this folder, with no network.");
        let mut follower = Follower::new(ui, flags.json);
        let report = trial.run(&mut runner, context.interrupt(), &mut |progress| follower.show(progress));
        follower.end(&report);
        if let Some(refusal) = report.start_error().and_then(crate::sandbox::Error::within) {
            return Err(refusal.clone().into());
        } else if !matches!(report.outcome(), Outcome::Done | Outcome::Failed(_)) {
            return Ok(Event::Dropped(report));
        }
        let changes =
            rehearsal.changes().map_err(|error| Error::failed(format_args!("cannot list the changes: {error}")))?;
        let listing = Listing { rehearsal: &rehearsal, changes: &changes, secrets: plan.secrets() };
        if flags.json {
            *json = Some(serde_json::json!(listing.report(report.outcome().exit_code(), report.stdout().to_owned())));
            return Ok(Event::Dropped(report));
        }
        listing.show(false, ui)?;
        self.mind_dropped(runner.0.dropped_files(), report.is_done() && !flags.is_dry())?;
        if changes.all.is_empty() {
            return Ok(if report.is_done() { Event::Ran(report) } else { Event::Dropped(report) });
        }
        self.mind_hidden(&rehearsal, report.is_done() && !flags.is_dry())?;
        if !report.is_done() || flags.is_dry() || !self.agrees(plan, &listing)? {
            ui.notice("Dropped; nothing was changed.");
            return Ok(Event::Dropped(report));
        }
        self.apply(rehearsal, changes, plan)?;
        Ok(Event::Ran(report))
    }

    /// What a command made without a file that it wanted is applied only by a person who has been told so.
    fn mind_hidden(&self, rehearsal: &Rehearsal, may_apply: bool) -> Result {
        let missed: Vec<_> = rehearsal.missed_files().iter().map(|path| names::shown(path)).collect();
        if missed.is_empty() {
            return Ok(());
        }
        let cause = format!("the command read {}, which a rehearsal hides", escape(&missed.join(", ")));
        if may_apply && self.args.wizard.yes {
            return Err(Error::failed(format_args!("nothing was applied: {cause}")).hint("run it without a rehearsal"));
        }
        self.context.ui.warn(format_args!("{cause}; what it made, such as an archive, lacks that content"));
        Ok(())
    }

    /// A command may have emptied a file once it had a copy in `/tmp`, so only a person can apply the one without the other.
    fn mind_dropped(&self, dropped: &[PathBuf], may_apply: bool) -> Result {
        if dropped.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = dropped.iter().map(|path| names::shown(path)).collect();
        let cause = format!("the command wrote {}, and a rehearsal keeps only this folder", escape(&names.join(", ")));
        if may_apply && self.args.wizard.yes {
            return Err(Error::failed(format_args!("nothing was applied: {cause}")).hint("run it without a rehearsal"));
        }
        self.context.ui.warn(format_args!("{cause}; what it put elsewhere is gone"));
        Ok(())
    }

    /// Names the steps that need the network. Only a person can have them rehearsed without it.
    fn accepts_no_network(&self, plan: &Plan) -> Result<bool> {
        let (ui, steps) = (&self.context.ui, contain::network_steps(plan));
        if steps.is_empty() {
            return Ok(true);
        } else if self.args.wizard.yes || self.args.wizard.json || !ui.can_ask() {
            return Err(Error::failed(format_args!("{}, and a rehearsal has none", steps.join("; ")))
                .hint("run what needs it first, and rehearse the rest"));
        }
        steps.iter().for_each(|step| ui.warn(step));
        ui.confirm("A rehearsal has no network. Rehearse all the same?")
    }

    fn agrees(&self, plan: &Plan, listing: &Listing<'_>) -> Result<bool> {
        let ui = &self.context.ui;
        if self.args.wizard.yes {
            let mut rule = Unattended::default().allow_destructive(self.args.wizard.allow_destructive);
            let deleted = listing.changes.all.iter().filter(|change| change.action() == Action::Deleted).count();
            let approved = match self.args.is_judged_by_changes {
                true => rule.approve_rehearsed(plan.clone(), deleted),
                false => pipeline::approve(plan.clone(), &mut rule),
            };
            return Ok(approved.map_err(crate::repl::refusal)?.is_some());
        } else if !ui.can_ask() {
            let error = Error::usage("there is no terminal to ask on, so the changes were dropped");
            return Err(error.hint("add -y to apply them, or --dry-run only to see them"));
        }
        // The list went to a pipe or a file, and nobody should apply what they have not seen.
        if !ui.is_terminal() {
            listing.lines(false).iter().for_each(|line: &Line| ui.aside(line));
        }
        loop {
            match ui.ask("[a]pply / [d]rop / [s]how all? ")?.trim().to_lowercase().as_str() {
                "a" | "apply" | "y" | "yes" => return Ok(true),
                "s" | "show" | "show all" => listing.lines(true).iter().for_each(|line| ui.aside(line)),
                _ => return Ok(false),
            }
        }
    }

    fn apply(&self, rehearsal: Rehearsal, changes: Changes, plan: &Plan) -> Result {
        let context = &self.context;
        if context.interrupt().load(Ordering::Relaxed) {
            return Err(Error::silent(Kind::Interrupted));
        }
        let (number, mut recording) = (changes.all.len(), undo::store(context).begin(plan.folder()));
        recording.describe_plan(plan);
        rehearsal.apply(changes, recording).map_err(|refusal| match refusal {
            Refusal::Stale(paths) => {
                let mut names: Vec<_> = paths.iter().take(STALE_NAMED).map(|path| names::shown(path)).collect();
                names.extend((paths.len() > STALE_NAMED).then(|| format!("{} more", paths.len() - STALE_NAMED)));
                let names = names.join(", ");
                Error::failed(format_args!("nothing was applied: {} changed since the rehearsal began", escape(&names)))
                    .hint("rehearse it again")
            }
            Refusal::NotBegun(error) => Error::failed(format_args!("nothing was applied: {error}")),
            Refusal::Partly(error) => Error::failed(format_args!("not all could be applied: {error}"))
                .hint("`zyra undo` takes back the part that was"),
        })?;
        context.ui.notice(format_args!("Applied {}; `zyra undo` takes it back.", count(number, "change")));
        Ok(())
    }
}
