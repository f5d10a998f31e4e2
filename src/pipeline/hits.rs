//! Running the search for what a deletion or a move would hit.
//!
//! Invariant: the search is a validated plan, and the rule that approves it covers reading alone.

use std::io;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::{Approver, Consent, Exit, HostRunner, Input, Output, Process, Review, Runner, approve, run};
use crate::plan::hits::Foresight;
use crate::plan::{Hits, Step};

const TIME_LIMIT: Duration = Duration::from_secs(2);
const SIZE_LIMIT: usize = 16 << 20;

struct OnlyReading;

impl Approver for OnlyReading {
    fn decide(&mut self, _: &Review) -> io::Result<Consent> {
        Ok(Consent::RuleForReading)
    }
}

/// Runs a line away from the terminal, and keeps what it prints.
#[derive(Default)]
struct Aside(Exit);

impl Runner for Aside {
    fn run(&mut self, pipeline: &[Process], cancel: &AtomicBool) -> io::Result<Exit> {
        let aside = |process: &Process| Process {
            stdin: Input::Null,
            stdout: Output::Capture(SIZE_LIMIT),
            stderr: Output::Capture(1 << 10),
            timeout: Some(TIME_LIMIT),
            ..process.clone()
        };
        self.0 = HostRunner::default().run(&pipeline.iter().map(aside).collect::<Vec<_>>(), cancel)?;
        Ok(Exit::new(self.0.code))
    }
}

impl Step {
    /// The files that it would delete or move, if it picks them by a pattern or a search and they can be told.
    ///
    /// The first call may take 2 seconds: it runs the search without its actions, as a plan that only reads.
    pub fn hits(&self) -> Option<&Hits> {
        let foresight = self.foresight.as_ref()?;
        foresight.found.get_or_init(|| search(foresight)).as_ref()
    }
}

fn search(foresight: &Foresight) -> Option<Hits> {
    let approved = approve(foresight.search.clone(), &mut OnlyReading).ok()??;
    let mut runner = Aside::default();
    run(&approved, &mut runner).ok()?;
    let Aside(exit) = runner;
    let has_failed = exit.code != 0 && !exit.timed_out && exit.stdout.is_empty();
    (!has_failed).then(|| foresight.read(&exit.stdout, !exit.timed_out && exit.stdout.len() < SIZE_LIMIT))
}
