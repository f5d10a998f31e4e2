//! A program on a pseudo-terminal, seen through a terminal emulator.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rexpect::process::PtyProcess;

const PATIENCE: Duration = Duration::from_secs(60);
const ROWS: u16 = 200;

pub struct Screen {
    _process: PtyProcess,
    keyboard: File,
    shown: Arc<Mutex<Shown>>,
}

struct Shown {
    parser: vt100::Parser,
    cursor_queries: usize,
    is_closed: bool,
}

impl Screen {
    pub fn new(command: Command) -> Self {
        Self::start(command, true)
    }

    /// A terminal that never answers where its cursor is.
    pub fn mute(command: Command) -> Self {
        Self::start(command, false)
    }

    fn start(command: Command, answers: bool) -> Self {
        let mut sized = Command::new("sh");
        sized.args(["-c", &format!("stty echo rows {ROWS} cols 200; exec \"$@\""), "sh"]);
        sized.arg(command.get_program()).args(command.get_args()).current_dir(command.get_current_dir().unwrap());
        sized
            .env_clear()
            .env("TERM", "xterm")
            .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut process = PtyProcess::new(sized).unwrap();
        process.set_kill_timeout(Some(100));
        let keyboard = process.get_file_handle().unwrap();
        let shown = Arc::new(Mutex::new(Shown {
            parser: vt100::Parser::new(ROWS.try_into().unwrap(), 200.try_into().unwrap(), 0),
            cursor_queries: 0,
            is_closed: false,
        }));
        let (mut line, shared) = (keyboard.try_clone().unwrap(), Arc::clone(&shown));
        std::thread::spawn(move || {
            let (mut chunk, mut last) = ([0; 4096], [0; 4]);
            while let Ok(length @ 1..) = line.read(&mut chunk) {
                let mut shown = shared.lock().unwrap();
                for &byte in &chunk[..length] {
                    shown.parser.process(&[byte]);
                    last = [last[1], last[2], last[3], byte];
                    shown.cursor_queries += usize::from(&last == b"\x1b[6n");
                    let (row, column) = shown.parser.screen().cursor_position();
                    let answer = match &last {
                        b"\x1b[6n" if answers => format!("\x1b[{};{}R", row + 1, column + 1),
                        b"\x1b[0c" if answers => "\x1b[?62c".to_owned(),
                        _ => continue,
                    };
                    let _ = line.write_all(answer.as_bytes());
                }
            }
            shared.lock().unwrap().is_closed = true;
        });
        Self { _process: process, keyboard, shown }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn text(&self) -> String {
        self.shown.lock().unwrap().parser.screen().contents()
    }

    pub fn cursor_queries(&self) -> usize {
        self.shown.lock().unwrap().cursor_queries
    }

    /// Waits until `text` is anywhere on the screen.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(text, |shown| shown.parser.screen().contents().contains(text))
    }

    /// Waits until the cursor stands after `text`, give or take spaces.
    #[track_caller]
    pub fn at(&mut self, text: &str) -> &mut Self {
        self.until(text, |shown| {
            let (row, column) = shown.parser.screen().cursor_position();
            shown.parser.screen().contents_between(row, 0, row, column).trim_end().ends_with(text)
        })
    }

    /// Waits until the last `word` on the cursor's row has this palette colour.
    #[track_caller]
    pub fn coloured(&mut self, word: &str, colour: u8) -> &mut Self {
        self.until(word, |shown| {
            let (screen, row) = (shown.parser.screen(), shown.parser.screen().cursor_position().0);
            let column = screen.contents_between(row, 0, row, 200).rfind(word);
            column
                .and_then(|column| screen.cell(row, column as u16))
                .is_some_and(|cell| cell.fgcolor() == vt100::Color::Idx(colour))
        })
    }

    /// Types a line at `prompt`, and waits until it has been taken.
    #[track_caller]
    pub fn enter(&mut self, prompt: &str, line: &str) -> &mut Self {
        self.at(prompt).send(line).at(line).submit()
    }

    #[track_caller]
    pub fn submit(&mut self) -> &mut Self {
        let row = |shown: &Shown| shown.parser.screen().cursor_position().0;
        let before = row(&self.shown.lock().unwrap());
        self.send("\r").until("the next row", |shown| row(shown) > before)
    }

    #[track_caller]
    pub fn ends(&mut self) {
        self.until("the end", |shown| shown.is_closed);
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Shown) -> bool) -> &mut Self {
        let started = Instant::now();
        while !holds(&self.shown.lock().unwrap()) {
            assert!(started.elapsed() < PATIENCE, "waited for `{what}` on:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }
}
