//! `zyra crew interactive`.

use std::ops::Range;
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use super::Desk;
use super::args::{Action, WorkerFlags};
use crate::cli::commands::agent::setup;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Error, Result};
use crate::crew::{Session, Store};
use crate::syntax::words;
use crate::terminal::input::{Assistant, Completion, Editor, Input};
use crate::text::display::escape;

const SHORT_FORMS: [(&str, &[&str]); 3] = [("?", &["peek"]), ("c", &["continue"]), ("ca", &["continue", "--async"])];
const LEAVING: [&str; 3] = ["q", "quit", "exit"];

#[derive(Parser)]
#[command(name = "crew>", no_binary_name = true, max_term_width = 100)]
struct Typed {
    #[command(subcommand)]
    action: Action,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

struct Helper {
    store: Store,
    tree: clap::Command,
}

pub(super) fn run(usual: &WorkerFlags, desk: Desk<'_>) -> Result {
    let (context, ui) = (desk.context, &desk.context.ui);
    let (mut editor, secrets) =
        (Editor::new(Some(context.state.join("crew_inputs")), &context.ui)?, setup::secrets(None, &[context])?);
    editor.assist(Arc::new(Helper { store: desk.store.clone(), tree: Typed::command() }));
    if editor.is_interactive() {
        ui.notice("`spawn TASK` starts a worker, `help` lists the commands, and `q` leaves.");
    }
    let mut running = desk.running()?;
    loop {
        let line = match editor.read("crew")? {
            Input::Line(line) => line,
            Input::Interrupted => continue,
            Input::End => break,
        };
        let words = expand(&line);
        if !words.is_empty() {
            editor.remember(&secrets.mask(&line));
        }
        // Those that ended while the prompt waited.
        for session in running.iter().filter_map(|id| desk.store.get(id).ok()).filter(|session| !session.is_running()) {
            if editor.is_interactive() && !ui.is_quiet() && words.first().is_none_or(|first| first != "ls") {
                ui.aside(
                    &Line::styled(Tone::Dim, "Meanwhile: ")
                        .join(super::view::state(&session))
                        .text(format_args!("  {}", session.id)),
                );
            }
        }
        let done = match &words[..] {
            [] => Ok(()),
            [only] if LEAVING.contains(&only.as_str()) => break,
            [only] if ["help", "peek"].contains(&only.as_str()) => help(&desk),
            _ => obey(&words, usual, &desk),
        };
        done.unwrap_or_else(|error| ui.report(&error));
        running = desk.running()?;
    }
    if let left @ 1.. = desk.running()?.len() {
        ui.notice(format_args!("Still running: {left}. `zyra crew ls` shows how they are doing."));
    }
    Ok(())
}

/// The line's words, with a short form spelled out.
fn expand(line: &str) -> Vec<String> {
    let mut words: Vec<_> = words::of_prose(line).into_iter().map(|piece| piece.text).collect();
    if let Some(first) = words.first_mut() {
        *first = first.to_lowercase();
        if let Some((_, long)) = SHORT_FORMS.iter().find(|(short, _)| short == first) {
            words.splice(..1, long.iter().map(|word| (*word).to_owned()));
        }
    }
    words
}

fn obey(words: &[String], usual: &WorkerFlags, desk: &Desk<'_>) -> Result {
    match Typed::try_parse_from(words) {
        Ok(Typed { action, json }) => {
            Desk { as_json: desk.as_json || json, store: desk.store.clone(), ..*desk }.act(action, usual.clone())
        }
        Err(help) if !help.use_stderr() => desk.context.ui.print(help.to_string().replace("zyra crew ", "").trim_end()),
        Err(error) => {
            let text = error.to_string();
            let cause =
                text.split("\nUsage:").next().unwrap_or_default().split("\nFor more").next().unwrap_or_default();
            Err(Error::usage(cause.trim_start_matches("error: ").trim_end().replace("\n\n", "\n"))
                .hint("`help` lists the commands; put a task that holds options in quotes"))
        }
    }
}

fn help(desk: &Desk<'_>) -> Result {
    let tree = Typed::command();
    let row = |command: &clap::Command| {
        let operands = command.get_positionals().map(|operand| match operand.get_id().as_str() {
            name if operand.is_required_set() => format!(" {}", name.to_uppercase()),
            name => format!(" [{}]", name.to_uppercase()),
        });
        (format!("{}{}", command.get_name(), operands.collect::<String>()), about(command))
    };
    let short = SHORT_FORMS.iter().map(|(short, long)| ((*short).to_owned(), format!("Short for {}", long.join(" "))));
    let rest = [
        ("help COMMAND", "Show its options, such as spawn's --async, --worktree and -d"),
        ("q", "Leave; sessions go on"),
    ];
    let rows = tree.get_subcommands().map(row).chain(short).chain(rest.map(|(name, help)| (name.into(), help.into())));
    desk.context.ui.table(&[], rows.map(|(name, help)| vec![Line::styled(Tone::Accent, name), help.into()]))
}

fn about(command: &clap::Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

impl Helper {
    /// Each word that can follow `before`, with its help.
    fn choices(&self, before: &[String], is_option: bool) -> Vec<(String, String)> {
        let commands =
            || self.tree.get_subcommands().map(|command| (command.get_name().to_owned(), about(command))).collect();
        let Some((name, rest)) = before.split_first().filter(|_| before != ["help"]) else { return commands() };
        let Some(command) = self.tree.find_subcommand(name) else { return Vec::new() };
        if is_option {
            let option = |it: &clap::Arg| Some((format!("--{}", it.get_long()?), it.get_help()?.to_string()));
            return command.get_arguments().filter_map(option).collect();
        }
        let wants_id = match command.get_positionals().next().map(|operand| operand.get_id().as_str()) {
            Some("id") => rest.iter().all(|word| word.starts_with('-')),
            other => other == Some("ids"),
        };
        let fits = |session: &Session| match command.get_name() {
            _ if rest.contains(&session.id) => false,
            "kill" | "wait" => session.is_running(),
            "diff" | "merge" => session.worktree.is_some(),
            _ => true,
        };
        let sessions = wants_id.then(|| self.store.list().ok()).flatten().unwrap_or_default().0;
        let choice = |session: Session| (session.id, format!("{}: {}", session.status, escape(&session.task)));
        sessions.into_iter().rev().filter(fits).map(choice).collect()
    }
}

impl Assistant for Helper {
    fn complete(&self, typed: &str) -> Vec<Completion> {
        let current = words::take_current(&mut words::of_prose(typed), typed.len());
        let (start, wanted) = (current.span.start, current.text.to_lowercase());
        let choices = self.choices(&expand(&typed[..start]), wanted.starts_with('-')).into_iter();
        let fitting = choices.filter(|(text, _)| text.starts_with(&wanted));
        fitting.map(|(text, help)| Completion { start, text, help, ..Completion::default() }).collect()
    }

    fn highlight(&self, line: &str, _: usize) -> Vec<(Range<usize>, Tone)> {
        let is_known = expand(line).first().is_some_and(|name| self.tree.find_subcommand(name).is_some());
        words::of_prose(line).into_iter().take(is_known.into()).map(|first| (first.span, Tone::Accent)).collect()
    }
}
