//! Taking due jobs, running them under a lease, and putting back the ones that fail.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Job, Stage, later};
use crate::memory::store::Transaction;
use crate::memory::{Actor, Error, Memory, Result, Role, Time, Writing};
use crate::text::{display, redact};

/// How long the job of a worker that has died stays untouched. A live one renews it.
const LEASE: Duration = Duration::from_secs(30);
const RENEWAL: Duration = Duration::from_secs(10);
const ATTEMPTS: u32 = 10;
/// The wait after a first failure. Each further one doubles it.
const FIRST_WAIT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(50);
/// A server's runs of one kind at a time. Kinds do not share them, so slow remotes hold up no extraction.
const RUNS_A_KIND: usize = 3;
/// How far one call follows jobs that ask for jobs.
const PASSES: usize = 4;
const ERROR_CHARACTERS: usize = 2_000;

type Handler = Box<dyn Fn(&Run<'_>) -> Result<Finished> + Send + Sync>;

/// The kinds of job that this process can do. It leaves all others to another worker.
#[derive(Default)]
pub(crate) struct Handlers {
    kinds: BTreeMap<String, Handler>,
    periods: BTreeMap<(String, String), Duration>,
}

impl Handlers {
    /// A handler does its slow part first, and ends with [`Run::finish`]. An error means another attempt later.
    pub(crate) fn on(&mut self, kind: &str, handler: impl Fn(&Run<'_>) -> Result<Finished> + Send + Sync + 'static) {
        self.kinds.insert(kind.to_owned(), Box::new(handler));
    }

    /// This job runs at once if it is new, and then `period` after each run. It starts with a null payload.
    pub(crate) fn every(&mut self, kind: &str, key: &str, period: Duration) {
        self.periods.insert((kind.to_owned(), key.to_owned()), period);
    }
}

/// Proof that a job's effects are committed.
#[derive(Debug)]
pub(crate) struct Finished(());

/// How a run ended.
#[derive(Debug, Serialize)]
pub(crate) struct Ended {
    pub(crate) kind: String,
    pub(crate) key: String,
    pub(crate) error: Option<String>,
}

/// One attempt at a job.
pub(crate) struct Run<'a> {
    memory: &'a Memory,
    job: Job,
    period: Option<Duration>,
    cancel: AtomicBool,
}

impl Run<'_> {
    pub(crate) fn memory(&self) -> &Memory {
        self.memory
    }

    pub(crate) fn key(&self) -> &str {
        &self.job.key
    }

    #[cfg(test)]
    pub(crate) fn payload<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(&self.job.payload)?)
    }

    /// Set once the worker is told to stop, or has lost the lease.
    pub(crate) fn cancel(&self) -> &AtomicBool {
        &self.cancel
    }

    /// A write on the way, made only while the lease is held. A later attempt will find it done.
    pub(in crate::memory) fn step<T>(
        &self,
        actor: &Actor,
        work: impl FnOnce(&mut Writing<'_>) -> Result<T>,
    ) -> Result<T> {
        self.memory.write(actor, Role::Reader, |writing| {
            self.held(&mut *writing.store)?;
            work(writing)
        })
    }

    /// Makes the job's effects and ends it, both or neither.
    pub(in crate::memory) fn finish(
        &self,
        actor: &Actor,
        work: impl FnOnce(&mut Writing<'_>) -> Result<()>,
    ) -> Result<Finished> {
        self.step(actor, |writing| {
            work(writing)?;
            // Read after the work, which may have asked for this job again.
            let job = self.held(&mut *writing.store)?;
            let done = Job { attempts: 0, last_error: None, last_done_at: Some(writing.now), ..job };
            match done.released(self.period.map(|period| later(writing.now, period))) {
                Some(next) => writing.store.put_job(&next)?,
                None => writing.store.remove_job(&self.job.kind, &self.job.key)?,
            }
            Ok(Finished(()))
        })
    }

    fn held(&self, store: &mut dyn Transaction) -> Result<Job> {
        let job = store.job(&self.job.kind, &self.job.key)?.filter(|job| job.lease == self.job.lease);
        job.ok_or_else(|| {
            self.cancel.store(true, Ordering::Relaxed);
            Error::invalid("the job was dropped, or its lease ran out and another worker took it over")
        })
    }

    fn update(&self, change: impl FnOnce(Job, Time) -> Job) -> Result<()> {
        let mut store = self.memory.store.queue()?;
        let job = self.held(&mut *store)?;
        store.put_job(&change(job, self.memory.now()))?;
        store.commit()
    }

    /// Calls the handler while another thread renews the lease and passes `stop` on.
    fn attempt(&self, handler: &Handler, stop: &AtomicBool) -> Result<Finished> {
        std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let mut renewed = Instant::now();
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    self.cancel.fetch_or(stop.load(Ordering::Relaxed), Ordering::Relaxed);
                    if renewed.elapsed() >= RENEWAL {
                        // If the store is away, the next renewal may still be in time.
                        let _ = self.update(|job, now| Job { due_at: later(now, LEASE), ..job });
                        renewed = Instant::now();
                    }
                }
            });
            catch_unwind(AssertUnwindSafe(|| handler(self))).unwrap_or_else(|_| Err(Error::invalid("the job crashed")))
        })
    }
}

/// The job after an attempt that failed. One that recurs is never given up.
fn failed(job: Job, error: String, period: Option<Duration>, now: Time) -> Job {
    let wait = FIRST_WAIT * 2_u32.pow(job.attempts.clamp(1, ATTEMPTS) - 1);
    let is_spent = job.attempts >= ATTEMPTS && period.is_none();
    let due_at = (!is_spent).then(|| later(now, wait.min(period.unwrap_or(wait))));
    let job = Job { last_error: Some(error), ..job };
    job.clone().released(due_at).unwrap_or(Job { status: Stage::Failed, lease: None, due_at: now, ..job })
}

impl Memory {
    /// Runs the jobs that are due, one at a time, and reports the end of each.
    pub(crate) fn work(&self, handlers: &Handlers, stop: &AtomicBool, report: &mut dyn FnMut(Ended)) -> Result<()> {
        self.schedule(handlers)?;
        let kinds: Vec<String> = handlers.kinds.keys().cloned().collect();
        for _ in 0..PASSES {
            let start = self.now();
            if !self.has_due(&kinds, start)? {
                break;
            }
            while !stop.load(Ordering::Relaxed)
                && let Some(job) = self.claim(&kinds, start)?
            {
                report(self.run(job, handlers, stop)?);
            }
        }
        Ok(())
    }

    /// Works until `stop` is set, with a thread for each run. A store that is away is reported once, and tried again.
    pub(crate) fn keep_working(&self, handlers: &Handlers, stop: &AtomicBool, report: &dyn Fn(Result<Ended>)) {
        let (sender, ends) = mpsc::channel();
        let (mut running, mut was_away) = (Vec::<String>::new(), false);
        std::thread::scope(|threads| {
            while !stop.load(Ordering::Relaxed) {
                let mut outcome = self.schedule(handlers);
                while outcome.is_ok() && !stop.load(Ordering::Relaxed) {
                    match self.claim_beside(&running, handlers) {
                        Ok(Some(job)) => {
                            running.push(job.kind.clone());
                            let (kind, sender) = (job.kind.clone(), sender.clone());
                            threads.spawn(move || sender.send((kind, self.run(job, handlers, stop))).is_ok());
                        }
                        Ok(None) => break,
                        Err(error) => outcome = Err(error),
                    }
                }
                let rested = Instant::now();
                while rested.elapsed() < POLL && !stop.load(Ordering::Relaxed) {
                    let Ok((kind, ended)) = ends.recv_timeout(TICK) else { continue };
                    if let Some(at) = running.iter().position(|it| *it == kind) {
                        running.swap_remove(at);
                    }
                    outcome = outcome.and(ended.map(|ended| report(Ok(ended))));
                    break;
                }
                if !std::mem::replace(&mut was_away, outcome.is_err())
                    && let Err(error) = outcome
                {
                    report(Err(error));
                }
            }
        });
    }

    /// A due job of a kind that has room beside the `running` ones.
    fn claim_beside(&self, running: &[String], handlers: &Handlers) -> Result<Option<Job>> {
        let has_room = |kind: &&String| running.iter().filter(|it| it == kind).count() < RUNS_A_KIND;
        let (kinds, now): (Vec<_>, _) = (handlers.kinds.keys().filter(has_room).cloned().collect(), self.now());
        if self.has_due(&kinds, now)? { self.claim(&kinds, now) } else { Ok(None) }
    }

    /// Asked first, so that an idle worker takes no lock.
    fn has_due(&self, kinds: &[String], now: Time) -> Result<bool> {
        Ok(!kinds.is_empty() && self.store.read()?.due_job(kinds, now)?.is_some())
    }

    /// Adds the recurring jobs that the store lacks.
    fn schedule(&self, handlers: &Handlers) -> Result<()> {
        for (kind, key) in handlers.periods.keys() {
            if self.store.read()?.job(kind, key)?.is_none() {
                self.write(&Actor::new("worker", Role::Reader), Role::Reader, |writing| {
                    if writing.store.job(kind, key)?.is_some() { Ok(()) } else { writing.enqueue(kind, key, &(), None) }
                })?;
            }
        }
        Ok(())
    }

    fn claim(&self, kinds: &[String], due: Time) -> Result<Option<Job>> {
        let mut store = self.store.queue()?;
        let Some(job) = store.due_job(kinds, due)? else { return Ok(None) };
        let was_dropped = job.status == Stage::Running;
        let job = Job {
            status: Stage::Running,
            due_at: later(self.now(), LEASE),
            attempts: job.attempts.saturating_add(1),
            last_error: was_dropped.then(|| "its worker stopped answering".to_owned()).or(job.last_error),
            lease: Some(uuid::Uuid::new_v4().simple().to_string()),
            ..job
        };
        store.put_job(&job)?;
        store.commit()?;
        Ok(Some(job))
    }

    fn run(&self, job: Job, handlers: &Handlers, stop: &AtomicBool) -> Result<Ended> {
        let (kind, key) = (job.kind.clone(), job.key.clone());
        let period = handlers.periods.get(&(kind.clone(), key.clone())).copied();
        let run = Run { memory: self, job, period, cancel: AtomicBool::new(false) };
        // A job that takes its worker down with it would otherwise do so for ever.
        let result = if run.job.attempts > ATTEMPTS + 1 && period.is_none() && run.job.again.is_none() {
            Err(Error::invalid(run.job.last_error.as_deref().unwrap_or_default()))
        } else {
            run.attempt(&handlers.kinds[&kind], stop)
        };
        let Err(error) = result else { return Ok(Ended { kind, key, error: None }) };
        let error = display::shorten(&redact::mask(&error.to_string()), ERROR_CHARACTERS).into_owned();
        let put_back = run.update(|job, now| {
            if !stop.load(Ordering::Relaxed) {
                return failed(job, error.clone(), period, now);
            }
            // Being told to stop is not the job's fault.
            Job { status: Stage::Waiting, lease: None, due_at: now, attempts: job.attempts.saturating_sub(1), ..job }
        });
        match put_back {
            Ok(()) | Err(Error::Invalid(_)) => Ok(Ended { kind, key, error: Some(error) }),
            Err(away) => Err(away),
        }
    }
}
