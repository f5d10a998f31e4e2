//! The process that sees one turn through: it starts the executor, records what that does, and settles the session.
//!
//! Its stdin is the `alive` lock, which the manager took before it started us, so there is no moment without it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use chrono::Utc;
use rustix::process::{Pid, Signal, WaitOptions};
use serde_json::Value;

use super::error::At;
use super::executor::Kind;
use super::meter::Meter;
use super::session::{excerpt, spelling, tokens};
use super::turn::{Event, Row, describe_call};
use super::{Error, Result, Session, Status, Store, processes, watchers};
use crate::agent::secrets::mask;
use crate::sys::process::{self, Collector, Keep};
use crate::text::display::{head, tail};
use crate::text::redact::Secrets;

const LINE_LIMIT: u64 = 32 << 20;
const RESULT_LIMIT: usize = 64 << 10;
const STDERR_LIMIT: usize = 16 << 10;
const STDERR_QUOTED: usize = 2 << 10;
const TICK: Duration = Duration::from_millis(50);
/// Each save waits for the disk.
const SAVE_EVERY: Duration = Duration::from_millis(250);
/// How long an executor has to end by itself.
const GRACE: Duration = Duration::from_secs(2);

struct Supervisor<'a> {
    store: &'a Store,
    secrets: &'a Secrets,
    session: Session,
    is_saved: bool,
    meter: Meter,
    /// A thread that the executor has named, but may not have stored yet.
    new_thread: Option<String>,
    verdict: Option<Option<String>>,
    last_notice: Option<String>,
    /// Calls that wait for their results, and then the fingerprints of the latest pairs.
    open_calls: VecDeque<String>,
    recent_calls: Vec<u64>,
    stderr: String,
}

enum Stop {
    Asked,
    TimedOut,
}

/// Runs the latest turn of the session `id`. `own` is this program, `mark` is what this process has in
/// [`MARK`](super::MARK), `threads` is the folder of our agent's conversations, and `cancel` is set by a signal.
pub(crate) fn run(
    store: &Store,
    id: &str,
    own: &Path,
    mark: &str,
    threads: PathBuf,
    secrets: &Secrets,
    cancel: &AtomicBool,
) -> Result<()> {
    // From here on no terminal can reach the worker, and it can reach none.
    rustix::process::setsid().map_err(|_| Error::Invalid("only `zyra crew` itself starts this".to_owned()))?;
    // Orphans come to us, so that they are found even if they drop the mark.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));

    let mut locked = store.lock(id)?;
    if !locked.session.is_running() || mark != locked.session.turn.mark {
        return Err(Error::Invalid(format!("{id} has no turn for this process")));
    }
    let session = std::mem::take(&mut locked.session);
    drop(locked);
    let (new_thread, verdict, last_notice, open_calls, recent_calls, stderr) = Default::default();
    let mut supervisor = Supervisor {
        store,
        secrets,
        session,
        is_saved: false,
        meter: Meter::new(threads),
        new_thread,
        verdict,
        last_notice,
        open_calls,
        recent_calls,
        stderr,
    };
    let (status, error) = supervisor.work(own, cancel).unwrap_or_else(|error| {
        processes::end_all(&supervisor.session.turn.mark);
        (Status::Failed, Some(error.to_string()))
    });
    let mut locked = store.lock(id)?;
    locked.session = supervisor.session;
    locked.end(status, error, supervisor.stderr)
}

impl Supervisor<'_> {
    fn work(&mut self, own: &Path, cancel: &AtomicBool) -> Result<(Status, Option<String>)> {
        let mut child = self.start(own)?;
        let stderr = Collector::start(child.stderr.take(), Keep::Ends(STDERR_LIMIT), io::sink());
        let (lines, pid) = (read_lines(child.stdout.take()), Pid::from_child(&child));
        (self.session.turn.pid, self.session.turn.executor_pid) = (Some(std::process::id()), Some(child.id()));
        self.save()?;

        let timeout = Duration::from_secs(self.session.worker.timeout.into());
        let (started, mut saved, mut stop) = (Instant::now(), Instant::now(), None);
        let code = loop {
            match lines.recv_timeout(TICK) {
                Ok(line) => self.take(&line)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => thread::sleep(process::poll_interval(started)),
            }
            self.count_tokens()?;
            if let Some(code) = reap(pid) {
                break Some(code);
            } else if !self.is_saved && saved.elapsed() > SAVE_EVERY {
                self.save()?;
                saved = Instant::now();
            }
            let is_asked = cancel.load(Ordering::Relaxed) || self.store.stop_request(&self.session.id).exists();
            match &stop {
                None if is_asked || started.elapsed() > timeout => {
                    // It has not been waited for, so its id is still its own.
                    let _ = rustix::process::kill_process_group(pid, Signal::TERM);
                    stop = Some((if is_asked { Stop::Asked } else { Stop::TimedOut }, Instant::now()));
                }
                Some((_, since)) if since.elapsed() > GRACE => break None,
                _ => {}
            }
        };
        processes::end_all(&self.session.turn.mark);
        reap(pid);
        while let Ok(line) = lines.recv_timeout(GRACE) {
            self.take(&line)?;
        }
        self.count_tokens()?;
        self.stderr = self.secrets.mask(String::from_utf8_lossy(&stderr.finish()).trim());
        self.session.turn.exit_code = code;
        Ok(self.judge(code, stop.map(|(stop, _)| stop)))
    }

    fn start(&self, own: &Path) -> Result<Child> {
        let session = &self.session;
        // With no thread to resume, the executor has forgotten the earlier turns.
        let first = if session.thread.is_some() { session.turn.number } else { 1 };
        let mut prompts = Vec::new();
        for number in first..=session.turn.number {
            if let Some(Event::Prompt { text }) =
                self.store.turn(&session.id, number)?.into_iter().next().map(|row| row.event)
            {
                prompts.push(text);
            }
        }
        let (mut command, input) = session.worker.executor.executor().command(session, &prompts.join("\n\n"), own);
        process::give_own_group(&mut command);
        command.current_dir(&session.folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() });
        let mut child = command.spawn().at(Path::new(command.get_program()))?;
        if let Some((mut stdin, input)) = child.stdin.take().zip(input) {
            // An executor that does not read it says why when it ends.
            thread::spawn(move || stdin.write_all(input.as_bytes()).ok());
        }
        Ok(child)
    }

    /// Completed needs both the executor's word and a clean exit.
    fn judge(&mut self, code: Option<i32>, stop: Option<Stop>) -> (Status, Option<String>) {
        let worker = &self.session.worker;
        let error = match (stop, self.verdict.take(), code) {
            (_, Some(None), Some(0)) => return (Status::Completed, None),
            (Some(Stop::Asked), ..) => return (Status::Killed, None),
            (Some(Stop::TimedOut), ..) => format!("it did not end within its timeout of {} s", worker.timeout),
            (None, Some(Some(error)), _) if !error.is_empty() => error,
            (None, ..) => {
                let ending = match code {
                    Some(0) | None => "ended before its turn was done".to_owned(),
                    Some(code) => format!("exited with code {code}"),
                };
                let said =
                    [self.last_notice.as_deref().unwrap_or_default(), tail(&self.stderr, STDERR_QUOTED)].join("\n");
                let colon = if said.trim().is_empty() { "" } else { ": " };
                format!("{} {ending}{colon}{}", spelling(&worker.executor), said.trim())
            }
        };
        (Status::Failed, Some(error))
    }

    fn take(&mut self, line: &[u8]) -> Result<()> {
        let events = match serde_json::from_slice::<Value>(line) {
            Ok(mut row) => {
                mask(&mut row, self.secrets);
                self.session.worker.executor.executor().read(&row, &self.session)
            }
            Err(_) if line.trim_ascii().is_empty() => return Ok(()),
            Err(_) => vec![Event::Notice { text: excerpt(&self.secrets.mask(&String::from_utf8_lossy(line))) }],
        };
        self.is_saved = false;
        events.into_iter().try_for_each(|event| self.record(event))
    }

    fn count_tokens(&mut self) -> Result<()> {
        let thread = self.session.thread.as_ref().filter(|_| self.session.worker.executor == Kind::Agent);
        match thread.map(|thread| self.session.uncounted(self.meter.read(thread))) {
            Some(usage) if tokens(usage) > 0 => self.record(Event::Usage { usage }),
            _ => Ok(()),
        }
    }

    fn record(&mut self, mut event: Event) -> Result<()> {
        self.is_saved = false;
        self.apply(&mut event);
        self.store.append(&self.session.id, self.session.turn.number, &Row { ts: Utc::now(), event })
    }

    fn apply(&mut self, event: &mut Event) {
        let Session { turn, usage: total, thread, .. } = &mut self.session;
        if !matches!(event, Event::Notice { .. }) {
            *thread = self.new_thread.take().or(thread.take());
        }
        match event {
            Event::Thread { id } => self.new_thread = Some(id.clone()).filter(|id| !id.is_empty()),
            Event::Message { text } => (turn.last_message, turn.last_call) = (Some(excerpt(text)), None),
            Event::Call { name, arguments } => {
                turn.last_call = Some(excerpt(&describe_call(name, arguments)));
                self.open_calls.push_back(format!("{name} {arguments}"));
            }
            Event::Result { text, .. } => {
                let call = self.open_calls.pop_front().unwrap_or_default();
                self.recent_calls.push(watchers::fingerprint(&call, text));
                turn.repeats = watchers::repeats(&self.recent_calls);
                text.truncate(head(text, RESULT_LIMIT).len());
            }
            Event::Refused { name, arguments } => {
                turn.refusals += 1;
                turn.first_refusal.get_or_insert_with(|| excerpt(&describe_call(name, arguments)));
            }
            Event::Usage { usage } => *total += *usage,
            Event::Notice { text } => self.last_notice = Some(text.clone()),
            Event::Verdict { error } => self.verdict = Some(error.clone()),
            Event::Prompt { .. } | Event::Edited { .. } | Event::Ended { .. } => {}
        }
    }

    /// While a turn runs, nobody else changes its session.
    fn save(&mut self) -> Result<()> {
        let mut locked = self.store.lock(&self.session.id)?;
        locked.session.clone_from(&self.session);
        self.is_saved = true;
        locked.save()
    }
}

/// Waits for every child that has ended, and gives the exit code of `executor` if it is among them.
fn reap(executor: Pid) -> Option<i32> {
    let ended = std::iter::from_fn(|| rustix::process::wait(WaitOptions::NOHANG).ok().flatten());
    let (_, status) = ended.filter(|(pid, _)| *pid == executor).last()?;
    Some(process::exit_code(std::os::unix::process::ExitStatusExt::from_raw(status.as_raw())))
}

fn read_lines(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut reader = BufReader::new(pipe?);
        loop {
            let mut line = Vec::new();
            reader.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
            if line.len() as u64 == LINE_LIMIT && !line.ends_with(b"\n") {
                reader.skip_until(b'\n').ok()?;
                line = format!("(a line of more than {} MiB is left out)", LINE_LIMIT >> 20).into_bytes();
            }
            if sender.send(line).is_err() {
                return Some(());
            }
        }
    });
    receiver
}
