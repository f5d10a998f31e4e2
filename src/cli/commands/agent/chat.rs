//! `zyra agent chat`.

use std::ops::Range;
use std::sync::Arc;

use super::setup::{self, Desk};
use super::slash::{self, COMMANDS};
use crate::agent::attach::Attachment;
use crate::agent::policy::Mode;
use crate::cli::ui::{SavedModes, Tone};
use crate::cli::{Error, Kind, Result};
use crate::pipeline::{HostRunner, Output, Process, Runner};
use crate::plan::Workspace;
use crate::repl::paths::{self, Quoting};
use crate::syntax::words::Piece;
use crate::terminal::input::{Assistant, Completion, Editor, Input};

/// Of each stream of a `!command`.
const OUTPUT_KEPT: usize = 64 << 10;

struct Completer {
    /// Each slash command and skill, and what it does.
    slashes: Vec<(String, String)>,
    workspace: Workspace,
}

impl Assistant for Completer {
    fn complete(&self, typed: &str) -> Vec<Completion> {
        if let Some(word) = mention_at_end(typed) {
            return paths::complete(&word, Quoting::Prose, &self.workspace);
        }
        let fitting = self
            .slashes
            .iter()
            .filter(|(name, _)| typed.strip_prefix('/').is_some_and(|start| name.starts_with(start)));
        fitting
            .map(|(name, help)| Completion { text: format!("/{name}"), help: help.clone(), ..Completion::default() })
            .collect()
    }

    fn highlight(&self, line: &str, _: usize) -> Vec<(Range<usize>, Tone)> {
        let first = line.split(' ').next().unwrap_or_default();
        let is_known = self.slashes.iter().any(|(name, _)| first.strip_prefix('/') == Some(name));
        is_known.then_some((0..first.len(), Tone::Accent)).into_iter().collect()
    }
}

/// The path of an `@path` that is still being typed.
fn mention_at_end(typed: &str) -> Option<Piece> {
    let (before, rest) =
        typed.rsplit_once('@').filter(|(before, _)| before.is_empty() || before.ends_with([' ', '(']))?;
    let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
    let text = &rest[quote.map_or(0, char::len_utf8)..];
    let span = before.len() + 1..typed.len();
    (!text.contains(quote.unwrap_or(' '))).then(|| Piece {
        span,
        text: text.to_owned(),
        quote,
        kind: Default::default(),
    })
}

/// The user's own line, so it passes no gate. The model gets its output with the next request.
fn shell(line: &str, desk: &mut Desk<'_>) -> Result {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => return Err(Error::usage("write a shell line after `!`, such as `!git status`")),
        ["cd"] | ["cd", _] => {
            return Err(Error::usage("each `!` line has a shell of its own, so `cd` alone does nothing")
                .hint("write `!cd DIR && COMMAND`, or start the chat in that folder"));
        }
        _ => {}
    }
    let (context, _modes) = (desk.context, SavedModes::now());
    let process = Process {
        stdout: Output::Tee(OUTPUT_KEPT),
        stderr: Output::Tee(OUTPUT_KEPT),
        ..Process::new(["bash", "-c", line].map(str::to_owned).into(), &context.cwd)
    };
    let exit = HostRunner::default().run(&[process], context.interrupt()).map_err(Error::failed)?;
    let title = format!("the output of `{}`, which they ran, and which exited with {}", line.trim(), exit.code());
    let attachment =
        Attachment::of_output(&title, line, &[exit.stdout(), exit.stderr()].concat(), desk.agent.setup.workspace);
    desk.agent.attach(attachment, &mut desk.console);
    if exit.code() != 0 {
        context.ui.notice(format_args!("It exited with {}.", exit.code()));
    }
    Ok(())
}

pub(super) fn run(desk: &mut Desk<'_>) -> Result {
    let ui = &desk.context.ui;
    let mut editor = Editor::new(Some(desk.context.state.join("agent_inputs")), &desk.context.ui)?;
    let own = COMMANDS.iter().map(|(name, _, help)| ((*name).to_owned(), (*help).to_owned()));
    let skills = desk.skills();
    let skills = skills.all().map(|skill| (skill.name.clone(), skill.description.clone()));
    editor.assist(Arc::new(Completer { slashes: own.chain(skills).collect(), workspace: desk.context.workspace() }));
    if editor.is_interactive() {
        ui.notice(format_args!("Working with {}. /help lists the commands; Ctrl-D leaves.", slash::model(desk)));
    }
    if desk.agent.transcript.turns > 0 {
        let title = crate::text::display::shorten(&desk.first_request, 60);
        ui.notice(format_args!("Going on with {}: {title}", desk.agent.session.id));
    }
    loop {
        let prompt = match desk.agent.setup.mode {
            Mode::Plan => "agent (plan)",
            Mode::Auto => "agent (auto)",
            Mode::Edits => "agent (edits)",
            Mode::Interactive | Mode::Deny => "agent",
        };
        let line = match editor.read(prompt)? {
            Input::Line(line) if !line.trim().is_empty() => line,
            Input::Line(_) | Input::Interrupted => continue,
            Input::End => return Ok(()),
        };
        editor.remember(&desk.agent.setup.workspace.secrets.mask(&line));
        let done = match setup::slash_command(&line) {
            Some(("exit" | "quit", _)) => return Ok(()),
            Some((name, rest)) => slash::run(&name.to_lowercase(), rest, desk),
            None if let Some(command) = line.trim_start().strip_prefix('!') => shell(command, desk),
            None => setup::answer(desk.ask(line.trim(), None)).map(drop),
        };
        desk.console.check()?;
        match done {
            Err(error) if error.kind == Kind::Interrupted => ui.notice("Interrupted."),
            Err(error) => ui.report(&error),
            Ok(()) => {}
        }
    }
}
