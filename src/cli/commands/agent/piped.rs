//! Input that is piped to a command which has its task already.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc;
use std::time::Duration;

use crate::cli::{Error, Result, Ui};

const SIZE_LIMIT: u64 = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(5);

/// `None` if there is none. A program that starts us may leave a pipe open and never write to it, so one that stays
/// silent is waited for only where a person can end the wait.
pub(super) fn read(ui: &Ui) -> Result<Option<String>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    let (started, has_started) = mpsc::channel();
    let reader = std::thread::spawn(move || {
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        input.fill_buf()?;
        let _ = started.send(());
        input.take(SIZE_LIMIT + 1).read_to_end(&mut bytes).map(|_| bytes)
    });
    if has_started.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
        if !ui.can_ask() {
            ui.warn(format_args!("nothing came on stdin in {} s, so it is left out", PATIENCE.as_secs()));
            return Ok(None);
        }
        ui.notice("Waiting for input on stdin. If there is none, add </dev/null.");
    }
    let bytes = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    let bytes = bytes.map_err(|error| Error::usage(format_args!("cannot read stdin: {error}")))?;
    if bytes.len() as u64 > SIZE_LIMIT {
        return Err(Error::usage(format_args!("stdin is larger than the limit of {} MiB", SIZE_LIMIT >> 20))
            .hint("pipe a part of it, or name the file in the task"));
    }
    Ok((!bytes.trim_ascii().is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned()))
}
