//! The agent's side of the terminal: what it shows, and what it asks.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::args::Format;
use super::{markdown, setup};
use crate::agent::known::Known;
use crate::agent::policy::Rule;
use crate::agent::shell::Word;
use crate::agent::{Host, Notice, Yes, secrets};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Result};
use crate::model::{Event, Message, ToolCall};
use crate::pipeline::{Review, Tap};
use crate::plan::Effect;
use crate::text::display::{escape, escape_lines, shorten};
use crate::text::redact::Secrets;

const RESULT_LINES: usize = 4;
const LIVE_LINES: usize = 8;
const DIFF_LINES: usize = 60;
const WIDTH: usize = 160;
/// The arguments that say most about a call, best first.
const MAIN_ARGUMENTS: [&str; 10] =
    ["command", "pattern", "path", "url", "query", "symbol", "request", "agent", "task", "name"];

pub(super) struct Console<'a> {
    context: &'a Context,
    format: Format,
    shows_reasoning: bool,
    secrets: &'a Secrets,
    known: Known<&'a Context>,
    spinner: ProgressBar,
    /// What has streamed in and is not shown yet.
    text: String,
    reasoning: String,
    /// The id of the call that was shown last, if nothing has been shown since.
    last_call: Option<String>,
    has_hinted: bool,
    /// The first failure to write to stdout.
    failure: Option<Error>,
}

impl<'a> Console<'a> {
    pub(super) fn new(format: Format, shows_reasoning: bool, secrets: &'a Secrets, context: &'a Context) -> Self {
        let (known, spinner) = (Known::new(context, &context.cwd), ProgressBar::hidden());
        let (text, reasoning, last_call, has_hinted, failure) = Default::default();
        Self {
            context,
            format,
            shows_reasoning,
            secrets,
            known,
            spinner,
            text,
            reasoning,
            last_call,
            has_hinted,
            failure,
        }
    }

    /// Prints a row of `--output-format jsonl`.
    pub(super) fn event(&mut self, mut event: Value) {
        if self.format == Format::Jsonl {
            secrets::mask(&mut event, self.secrets);
            self.write(&format!("{event}\n"));
        }
    }

    pub(super) fn check(&mut self) -> Result {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// With nobody reading, the agent stops.
    fn write(&mut self, text: &str) {
        if let Err(error) =
            self.spinner.suspend(|| self.context.ui.write(text)).and_then(|()| self.context.ui.check_reader())
        {
            self.failure.get_or_insert(error);
            self.context.interrupt().store(true, Ordering::Relaxed);
        }
    }

    /// Shows the whole blocks of the text, or on a plain terminal its whole lines. With `is_last` it shows everything.
    fn show_text(&mut self, is_last: bool) {
        let ui = &self.context.ui;
        let is_rendered = ui.is_terminal() && !ui.is_dumb();
        let ready = match is_last {
            true => self.text.len(),
            false if is_rendered => markdown::finished(&self.text),
            false => whole_lines(&self.text),
        };
        let text = self.secrets.mask_known(self.text.drain(..ready).as_str());
        if is_rendered && !text.trim().is_empty() {
            let rendered = markdown::render(&text).render(ui.has_colour());
            self.write(&format!("{}\n\n", rendered.trim_end()));
        } else if !is_rendered && !text.is_empty() {
            self.write(&format!("{}\n", escape_lines(text.strip_suffix('\n').unwrap_or(&text))));
        }
    }

    fn show_reasoning(&mut self, ready: usize) {
        for line in self.reasoning.drain(..ready).as_str().lines() {
            self.spinner.suspend(|| self.context.ui.aside(&Line::styled(Tone::Dim, self.secrets.mask_known(line))));
        }
    }

    fn stream(&mut self, event: Event) {
        match event {
            Event::Text(piece) if self.format == Format::Text && !self.context.ui.is_quiet() => {
                self.show_reasoning(self.reasoning.len());
                self.text.push_str(&piece);
                // A reply that breaks off starts again, and what went to a file or a pipe cannot be taken back.
                if piece.contains('\n') && self.context.ui.is_terminal() {
                    self.show_text(false);
                }
            }
            Event::Reasoning(piece) if self.shows_reasoning => {
                self.reasoning.push_str(&piece);
                self.show_reasoning(whole_lines(&self.reasoning));
            }
            Event::Adjusted(notice) => self.spinner.suspend(|| self.context.ui.warn(notice)),
            Event::Retry { cause, delay } => {
                (self.text, self.reasoning) = Default::default();
                let notice = format!("{cause}; starting the reply again in {:.1} s", delay.as_secs_f64());
                self.spinner.suspend(|| self.context.ui.notice(notice));
            }
            _ => {}
        }
    }

    fn activity(&self, line: &Line) {
        if self.format == Format::Text && !self.context.ui.is_quiet() {
            self.context.ui.aside(line);
        }
    }

    fn show_call(&self, call: &ToolCall) {
        let main = main_argument(call.arguments());
        let main = escape(&shorten(&self.secrets.mask(main), WIDTH)).into_owned();
        self.activity(&Line::styled(Tone::Accent, format_args!("● {} ", escape(call.name()))).text(main));
    }

    fn show_result(&self, result: &Message) {
        let (tone, total) = (if result.is_error() { Tone::Warning } else { Tone::Dim }, result.text().lines().count());
        let shown = match result.tool_name() {
            Some("todo_write") => total,
            Some("read_file" | "use_skill") if !result.is_error() => 0,
            _ => RESULT_LINES,
        };
        for line in result.text().lines().take(shown) {
            self.activity(&Line::styled(tone, format_args!("  {}", shorten(line, WIDTH))));
        }
        if total > shown {
            let last = result.text().lines().next_back().filter(|_| result.is_error()).unwrap_or_default();
            let lines = crate::text::display::count(total, "line");
            self.activity(&Line::styled(tone, format_args!("  … {lines} {}", shorten(last, WIDTH))));
        }
    }
}

impl Host for Console<'_> {
    fn notify(&mut self, notice: Notice<'_>) {
        match notice {
            Notice::Waiting => self.spinner = self.context.ui.progress("Thinking", None),
            Notice::Streamed(event) => self.stream(event),
            Notice::Replied(message) => {
                self.spinner = ProgressBar::hidden();
                self.show_reasoning(self.reasoning.len());
                self.show_text(true);
                if let Some(message) = message.filter(|message| !message.text().is_empty()) {
                    if self.format == Format::Text && self.context.ui.is_quiet() && message.tool_calls().is_empty() {
                        message.text().clone_into(&mut self.text);
                        self.show_text(true);
                    }
                    self.event(json!({"type": "assistant", "text": message.text()}));
                }
            }
            Notice::Calling(call) => {
                self.event(
                    json!({"type": "tool_call", "id": call.id(), "name": call.name(), "arguments": call.arguments()}),
                );
                self.show_call(call);
                self.last_call = Some(call.id().to_owned());
            }
            Notice::Edited(diff) => {
                diff.iter().take(DIFF_LINES).for_each(|line| self.activity(&preview(line, true)));
                if diff.len() > DIFF_LINES {
                    self.activity(&Line::styled(Tone::Dim, format_args!("  … {} lines", diff.len())));
                }
            }
            Notice::Result(it) => {
                self.spinner = ProgressBar::hidden();
                self.event(json!({
                    "type": "tool_result", "id": it.tool_call_id(), "name": it.tool_name(),
                    "is_error": it.is_error(), "text": it.text(),
                }));
                // Calls that ran side by side were all shown before their results.
                if self.last_call.take().as_deref() != it.tool_call_id() {
                    self.activity(&Line::styled(
                        Tone::Accent,
                        format_args!("  {}:", escape(it.tool_name().unwrap_or_default())),
                    ));
                }
                self.show_result(it);
            }
            Notice::NobodyToAsk { call, needs_person } => {
                self.event(json!({
                    "type": "refused", "id": call.id(), "name": call.name(), "arguments": call.arguments(),
                    "reason": needs_person.unwrap_or("no rule allows it"),
                }));
                if needs_person.is_none() && !std::mem::replace(&mut self.has_hinted, true) {
                    self.context
                        .ui
                        .warn("with no terminal, each question is a no; use allow rules or --permission auto");
                }
            }
            Notice::HandedTo(agent) => self.event(json!({"type": "handoff", "agent": agent})),
            Notice::Compacted => {
                self.event(json!({"type": "compacted"}));
                self.activity(&Line::styled(Tone::Dim, "Earlier turns were replaced by a summary."));
            }
            Notice::Warning(text) => self.spinner.suspend(|| self.context.ui.warn(self.secrets.mask(&text))),
        }
    }

    fn can_ask(&self) -> bool {
        self.context.ui.can_ask()
    }

    fn confirm(&mut self, review: &Review, rules: &[Rule]) -> Option<Yes> {
        let ui = &self.context.ui;
        // Nobody can know when this question comes, so what was typed before it is no answer to it.
        ui.discard_typed_ahead();
        let is_diff = review.lines().first().is_some_and(|line| line.starts_with("--- "));
        review.lines().iter().for_each(|line| ui.aside(&preview(line, is_diff)));
        for reason in &review.needs_person {
            ui.aside(&Line::styled(Tone::Warning, format_args!("Only you can approve this: {reason}.")));
        }
        let offer = rules.iter().cloned().map(String::from).collect::<Vec<_>>().join(", ");
        if !rules.is_empty() {
            ui.aside(&Line::styled(
                Tone::Dim,
                format_args!("Answer a to always allow {} in this project.", escape(&offer)),
            ));
        }
        match ui.ask(&format!("Allow this (effect: {})? [y/N]: ", review.effect())).ok()?.trim().to_lowercase().as_str()
        {
            "y" | "yes" => Some(Yes::Once),
            "a" | "always" if !rules.is_empty() => {
                match setup::save_rules(rules, self.context) {
                    Ok(path) => ui.notice(format_args!("Saved {offer} in {}.", path.display())),
                    Err(error) => ui.warn(format_args!("the rule holds only for this session: {}", error.message)),
                }
                Some(Yes::Always)
            }
            _ => None,
        }
    }

    fn inputs_of_reader(&mut self, words: &[String]) -> Option<Vec<String>> {
        self.known.inputs_of_reader(words)
    }

    /// The last lines scroll under a spinner, which ends with the command.
    fn watch(&mut self) -> Option<Tap> {
        self.spinner = self.context.ui.progress("Running", None);
        let (spinner, secrets, lines) = (self.spinner.downgrade(), self.secrets.clone(), Mutex::new(VecDeque::new()));
        self.spinner.set_style(ProgressStyle::with_template("{msg}  {spinner} {elapsed}").ok()?);
        self.spinner.set_message("");
        let show = move |line: &str| {
            let mut lines = lines.lock().unwrap_or_else(PoisonError::into_inner);
            lines.push_back(format!("  {}\n", shorten(&escape(&secrets.mask(line).replace('\t', "  ")), WIDTH)));
            if lines.len() > LIVE_LINES {
                lines.pop_front();
            }
            spinner
                .upgrade()
                .inspect(|spinner| spinner.set_message(lines.iter().map(String::as_str).collect::<String>()));
        };
        (!self.spinner.is_hidden()).then(|| Tap::new(show))
    }

    fn ask(&mut self, question: &str) -> Option<String> {
        // The prefix keeps the model from passing its question off as ours.
        let answer = self.context.ui.ask(&format!("The agent asks: {question}\n> "));
        answer.ok().filter(|answer| !answer.trim().is_empty())
    }

    fn is_human_only(&mut self, words: &[Word]) -> bool {
        self.known.is_human_only(words)
    }

    fn effect(&mut self, words: &[Word]) -> Effect {
        self.known.effect(words)
    }
}

pub(super) fn main_argument(arguments: &Value) -> &str {
    MAIN_ARGUMENTS.iter().find_map(|key| arguments[key].as_str()).unwrap_or_default()
}

pub(super) fn preview(line: &str, is_diff: bool) -> Line {
    let tone = match line.chars().next().filter(|_| is_diff) {
        Some('+') => Tone::Good,
        Some('-') => Tone::Danger,
        Some('@') => Tone::Dim,
        _ => Tone::Plain,
    };
    Line::styled(tone, format_args!("  {line}"))
}

fn whole_lines(text: &str) -> usize {
    text.rfind('\n').map_or(0, |at| at + 1)
}
