//! `zyra agent chat`.

use std::ops::Range;
use std::sync::Arc;

use super::setup::{self, Desk};
use super::slash::{self, COMMANDS};
use crate::agent::policy::Mode;
use crate::cli::ui::Tone;
use crate::cli::{Kind, Result};
use crate::terminal::input::{Assistant, Completion, Editor, Input};

/// Each slash command and skill, and what it does.
struct Slashes(Vec<(String, String)>);

impl Assistant for Slashes {
    fn complete(&self, typed: &str) -> Vec<Completion> {
        let fitting =
            self.0.iter().filter(|(name, _)| typed.strip_prefix('/').is_some_and(|start| name.starts_with(start)));
        fitting
            .map(|(name, help)| Completion { text: format!("/{name}"), help: help.clone(), ..Completion::default() })
            .collect()
    }

    fn highlight(&self, line: &str, _: usize) -> Vec<(Range<usize>, Tone)> {
        let first = line.split(' ').next().unwrap_or_default();
        let is_known = self.0.iter().any(|(name, _)| first.strip_prefix('/') == Some(name));
        is_known.then_some((0..first.len(), Tone::Accent)).into_iter().collect()
    }
}

pub(super) fn run(desk: &mut Desk<'_>) -> Result {
    let ui = &desk.context.ui;
    let mut editor = Editor::new(Some(desk.context.state.join("agent_inputs")), &desk.context.ui)?;
    let own = COMMANDS.iter().map(|(name, _, help)| ((*name).to_owned(), (*help).to_owned()));
    let skills = desk.skills();
    let skills = skills.all().map(|skill| (skill.name.clone(), skill.description.clone()));
    editor.assist(Arc::new(Slashes(own.chain(skills).collect())));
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
