//! Lines from a pipe, or from a terminal that cannot be drawn on.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use super::Input;
use crate::terminal::Ui;
use crate::text::display::escape;
use crate::text::without_bom;

const LINE_LIMIT: usize = 1 << 20;

pub(super) struct Plain {
    input: BufReader<File>,
    /// What has been read and not yet handed out.
    pending: Vec<u8>,
}

impl Plain {
    pub(super) fn new(typed_ahead: &str) -> io::Result<Self> {
        // Our own buffer, since waiting for input must know whether it is empty.
        #[cfg(unix)]
        let input = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
        #[cfg(windows)]
        let input = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
        Ok(Self { input: BufReader::new(input.into()), pending: typed_ahead.into() })
    }

    pub(super) fn read(&mut self, name: &str, ui: &Ui, interrupt: &AtomicBool) -> io::Result<Input> {
        let is_typed = self.input.get_ref().is_terminal();
        let say = |text: &str| if is_typed { io::stderr().write_all(text.as_bytes()) } else { Ok(()) };
        say(&format!("{}> ", escape(name)))?;
        let mut end = self.pending.iter().position(|&byte| byte == b'\n').map(|at| at + 1);
        let mut is_overlong = false;
        while end.is_none() {
            if interrupt.load(Ordering::Relaxed) {
                if !is_typed {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                self.pending.clear();
                return say("\n").map(|()| Input::Interrupted);
            } else if self.input.buffer().is_empty() && !crate::terminal::ui::has_input(self.input.get_ref()) {
                continue;
            }
            let chunk = self.input.fill_buf()?;
            let line_end = chunk.iter().position(|&byte| byte == b'\n').map(|at| at + 1);
            let taken = line_end.unwrap_or(chunk.len());
            if self.pending.len() + taken > LINE_LIMIT && !std::mem::replace(&mut is_overlong, true) {
                ui.warn(format_args!(
                    "a line is left out, because it is longer than the limit of {} MiB",
                    LINE_LIMIT >> 20
                ));
            }
            if !is_overlong {
                self.pending.extend(&chunk[..taken]);
            }
            self.input.consume(taken);
            end = (taken == 0 || line_end.is_some()).then_some(self.pending.len());
        }
        let line: Vec<_> = self.pending.drain(..end.unwrap_or(0)).collect();
        match String::from_utf8(line) {
            _ if is_overlong => {}
            Ok(line) if line.is_empty() => return say("\n").map(|()| Input::End),
            Ok(line) => {
                return Ok(Input::Line(without_bom(&line).trim_end_matches(['\r', '\n']).into()));
            }
            Err(_) => ui.warn("a line is left out, because it is not UTF-8 text"),
        }
        Ok(Input::Line(String::new()))
    }
}
