//! Children that run away from the terminal, in a process group of their own, within limits.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How long a child may run, and how much of each stream is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) time: Duration,
    pub(crate) bytes: usize,
}

/// Why a child is no longer running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    TimedOut,
    Cancelled,
}

/// What a child wrote, and how it ended.
#[derive(Debug)]
pub(crate) struct Captured {
    pub(crate) ending: Ending,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

/// Runs `command` with `input` as its stdin, then ends whatever it left running in its group.
pub(crate) fn capture(
    command: &mut Command,
    input: &[u8],
    limits: Limits,
    cancel: &AtomicBool,
) -> io::Result<Captured> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    let mut child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        let input = input.to_vec();
        // A child that does not read its input is no error.
        thread::spawn(move || stdin.write_all(&input).ok());
    }
    let stdout = Collector::start(child.stdout.take(), limits.bytes);
    let stderr = Collector::start(child.stderr.take(), limits.bytes);

    let started = Instant::now();
    let ending = loop {
        if let Some(status) = child.try_wait()? {
            break Ending::Exited(exit_code(status));
        } else if cancel.load(Ordering::Relaxed) {
            break Ending::Cancelled;
        } else if started.elapsed() > limits.time {
            break Ending::TimedOut;
        }
        thread::sleep(poll_interval(started));
    };
    kill_group(&mut child);
    child.wait()?;
    Ok(Captured { ending, stdout: stdout.finish(), stderr: stderr.finish() })
}

/// The status as a shell reports it: 128 plus the signal for a child that a signal ended.
pub(crate) fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

/// A pause that keeps quick children quick and slow ones cheap to watch.
pub(crate) fn poll_interval(started: Instant) -> Duration {
    (started.elapsed() / 10).clamp(Duration::from_micros(200), Duration::from_millis(20))
}

fn kill_group(child: &mut Child) {
    // Both fail only when nothing is left to end.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
}

/// Drains a pipe on its own thread, so that a child never blocks on a full one.
struct Collector {
    kept: Arc<Mutex<Vec<u8>>>,
    ended: std::sync::mpsc::Receiver<()>,
}

impl Collector {
    fn start(pipe: Option<impl Read + Send + 'static>, limit: usize) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let (open, ended) = std::sync::mpsc::channel();
        let sink = Arc::clone(&kept);
        thread::spawn(move || {
            let (_open, Some(mut pipe)) = (open, pipe) else { return };
            let mut chunk = [0; 16 * 1024];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                let mut sink = sink.lock().unwrap_or_else(PoisonError::into_inner);
                let room = limit - sink.len();
                sink.extend(&chunk[..length.min(room)]);
            }
        });
        Self { kept, ended }
    }

    fn finish(self) -> Vec<u8> {
        // A daemon that left the group may hold the pipe open for ever.
        let _ = self.ended.recv_timeout(Duration::from_millis(500));
        std::mem::take(&mut self.kept.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run(script: &str, input: &str, time: Duration) -> Captured {
        let limits = Limits { time, bytes: 5 };
        capture(Command::new("sh").args(["-c", script]), input.as_bytes(), limits, &AtomicBool::new(false)).unwrap()
    }

    #[test]
    fn streams_are_kept_apart_and_capped() {
        let done = run("cat; echo oh >&2; exit 3", "abcdefgh", Duration::from_secs(60));
        assert_eq!((done.ending, &*done.stdout, &*done.stderr), (Ending::Exited(3), &b"abcde"[..], &b"oh\n"[..]));
    }

    #[test]
    fn a_child_that_outstays_its_time_is_ended() {
        assert_eq!(run("sleep 600 & sleep 600", "", Duration::from_millis(50)).ending, Ending::TimedOut);
    }
}
