//! The controlling terminal, which piped input cannot answer for.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) struct Terminal {
    input: File,
    output: File,
}

/// The terminal's modes, put back when this is dropped.
pub(crate) struct SavedModes {
    #[cfg(unix)]
    saved: Option<(File, rustix::termios::Termios)>,
}

impl Terminal {
    pub(super) fn open() -> io::Result<Self> {
        let (input, output) = if cfg!(windows) { ("CONIN$", "CONOUT$") } else { ("/dev/tty", "/dev/tty") };
        Ok(Self { input: File::open(input)?, output: File::options().write(true).open(output)? })
    }

    pub(super) fn ask(&mut self, question: &str, echo: bool, interrupt: &AtomicBool) -> io::Result<String> {
        let modes = SavedModes::now();
        if !echo {
            modes.hide_input()?;
        }
        self.output.write_all(question.as_bytes())?;
        let answer = self.read_line(echo, interrupt);
        if !echo || !answer.as_ref().is_ok_and(|line| line.ends_with(b"\n")) {
            self.output.write_all(b"\n")?;
        }
        Ok(String::from_utf8_lossy(&answer?).trim_end_matches(['\r', '\n']).to_owned())
    }

    pub(super) fn discard_input(&self) {
        // A terminal that has gone has no input either.
        #[cfg(unix)]
        let _ = rustix::termios::tcflush(&self.input, rustix::termios::QueueSelector::IFlush);
    }

    /// Reads byte by byte, so that what was typed ahead is left for whoever reads next.
    fn read_line(&mut self, echo: bool, interrupt: &AtomicBool) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            if interrupt.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let mut byte = [0];
            if !has_input(&self.input) {
                continue;
            } else if self.input.read(&mut byte)? == 0 {
                // Half an answer is no answer.
                return Ok(Vec::new());
            } else if !echo && byte == [CTRL_C] {
                return Err(io::ErrorKind::Interrupted.into());
            }
            line.extend(byte);
        }
        Ok(line)
    }
}

/// Waits a moment for input. A plain read would be restarted after Ctrl-C and never see the flag.
#[cfg(unix)]
pub(crate) fn has_input(input: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let moment = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
    poll(&mut [PollFd::new(input, PollFlags::IN)], Some(&moment)).is_ok_and(|ready| ready > 0)
}

#[cfg(not(unix))]
pub(crate) fn has_input(_: &File) -> bool {
    true
}

const CTRL_C: u8 = 3;

#[cfg(unix)]
impl SavedModes {
    pub(crate) fn now() -> Self {
        let terminal = File::open("/dev/tty").ok();
        Self { saved: terminal.and_then(|file| rustix::termios::tcgetattr(&file).ok().map(|modes| (file, modes))) }
    }

    /// Turns echo off. Ctrl-C then ends the line instead of raising a signal that would leave it off.
    fn hide_input(&self) -> io::Result<()> {
        use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcsetattr};
        let (file, modes) = self.saved.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        let mut hidden = modes.clone();
        hidden.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
        hidden.special_codes[SpecialCodeIndex::VEOL] = CTRL_C;
        Ok(tcsetattr(file, OptionalActions::Now, &hidden)?)
    }
}

#[cfg(unix)]
impl Drop for SavedModes {
    fn drop(&mut self) {
        use rustix::termios::{OptionalActions, tcgetpgrp, tcsetattr};
        // A background job that sets modes is stopped for it, and a terminal that has gone needs none.
        if let Some((file, modes)) =
            self.saved.as_ref().filter(|(file, _)| tcgetpgrp(file) == Ok(rustix::process::getpgrp()))
        {
            let _ = tcsetattr(file, OptionalActions::Now, modes);
        }
    }
}

#[cfg(not(unix))]
impl SavedModes {
    pub(crate) fn now() -> Self {
        Self {}
    }

    fn hide_input(&self) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "typing without echo needs a Unix terminal"))
    }
}
