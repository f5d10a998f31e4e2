//! Pictures inside the terminal, by kitty's graphics protocol or by iTerm2's.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Result, Ui};

const SIZE_LIMIT: u64 = 16 << 20;
/// Kitty takes a picture in pieces of at most this many characters.
const PIECE: usize = 4096;
const MOST_COLUMNS: u16 = 90;

#[derive(Clone, Copy)]
enum Protocol {
    Kitty,
    Iterm,
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn protocol() -> Option<Protocol> {
    let (term, program) = (variable("TERM"), variable("TERM_PROGRAM"));
    // A multiplexer inherits the terminal's variables, and does not pass its pictures on.
    if term.starts_with("tmux") || term.starts_with("screen") || !variable("TMUX").is_empty() {
        None
    } else if term.contains("kitty") || term.contains("ghostty") || !variable("KITTY_WINDOW_ID").is_empty() {
        Some(Protocol::Kitty)
    } else {
        (["iTerm.app", "WezTerm", "mintty"].contains(&program.as_str()) || variable("LC_TERMINAL") == "iTerm2")
            .then_some(Protocol::Iterm)
    }
}

/// Whether a program that we start could open a window before the user.
pub(crate) fn has_desktop() -> bool {
    let is_local = !cfg!(target_os = "linux") && variable("SSH_CONNECTION").is_empty();
    is_local || !variable("DISPLAY").is_empty() || !variable("WAYLAND_DISPLAY").is_empty()
}

/// Shows a PNG file, and tells whether the terminal could.
pub(crate) fn show(path: &Path, ui: &Ui) -> Result<bool> {
    let is_small = path.metadata().is_ok_and(|found| found.is_file() && found.len() <= SIZE_LIMIT);
    let Some(protocol) = protocol().filter(|_| is_small) else { return Ok(false) };
    let Some(bytes) = std::fs::read(path).ok().filter(|bytes| bytes.starts_with(b"\x89PNG")) else { return Ok(false) };
    let columns = crossterm::terminal::size()
        .ok()
        .map(|(columns, _)| columns)
        .filter(|it| *it > 0)
        .unwrap_or(80)
        .min(MOST_COLUMNS);
    let text = STANDARD.encode(&bytes);
    let sequence = match protocol {
        Protocol::Iterm => format!("\x1b]1337;File=inline=1;size={};width={columns}:{text}\x07", bytes.len()),
        Protocol::Kitty => {
            let piece = |start: usize| {
                // `q=2` keeps the terminal's reply out of the next line that is read.
                let keys = if start == 0 { format!("a=T,f=100,q=2,c={columns},") } else { String::new() };
                format!(
                    "\x1b_G{keys}m={};{}\x1b\\",
                    u8::from(start + PIECE < text.len()),
                    &text[start..text.len().min(start + PIECE)]
                )
            };
            (0..text.len()).step_by(PIECE).map(piece).collect()
        }
    };
    ui.write(sequence + "\n").map(|()| true)
}
