//! The chat's slash commands.

use clap::Parser;
use serde_json::json;

use super::setup::{self, Desk};
use crate::agent::policy::Mode;
use crate::agent::timeline::{Timeline, What};
use crate::agent::tools::Class;
use crate::agent::{Job, secrets};
use crate::cli::commands::{self, graph, mcp, undo};
use crate::cli::provider::{self, Choice};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Error, Result};
use crate::pipeline::undo::Direction;
use crate::text::display::shorten;

type Run = fn(&str, &mut Desk<'_>) -> Result;

/// Each one's name, what it runs with the rest of the line, and its help.
pub(super) const COMMANDS: [(&str, Run, &str); 23] = [
    ("help", help, "List the commands and skills"),
    ("tools", tools, "List the model's tools"),
    ("skills", skills, "List the skills"),
    ("mcp", servers, "Show how each MCP server is doing"),
    ("status", status, "Show the model, the permission mode and the folder"),
    ("model", switch_model, "Show the model, or go on with another: /model [PROVIDER] NAME"),
    ("diff", diff, "Show what the agent has changed in this session"),
    ("session", session, "Show this session's id, turns and size"),
    ("cost", cost, "Show the tokens used, and their price"),
    ("config", config, "Show the settings in force"),
    ("memory", memory, "List the memories, or show those that fit an id or words"),
    (
        "graph",
        |rest, desk| own(&["graph"], if rest.is_empty() { "stats" } else { rest }, desk),
        "Show the code graph's size; /graph map shows its map",
    ),
    ("knowledge", |rest, desk| own(&["graph", "knowledge"], rest, desk), "List the knowledge pages, or show one"),
    ("compact", compact, "Replace the conversation by a summary"),
    ("clear", clear, "Start the conversation anew"),
    ("save", save, "Flush the session to disk, and show where it is"),
    ("undo", |rest, desk| take_back("undo", rest, desk), "Take back what the last prompt did to files"),
    ("redo", |rest, desk| take_back("redo", rest, desk), "Take back the last /undo"),
    ("plan", |_, desk| switch(Mode::Plan, "The agent can now only read.", desk), "Only read"),
    (
        "auto",
        |_, desk| switch(Mode::Auto, "The agent now edits and runs without asking.", desk),
        "Edit and run without asking",
    ),
    (
        "interactive",
        |_, desk| switch(Mode::Interactive, "The agent now asks before each change.", desk),
        "Ask before each change",
    ),
    ("exit", |_, _| Ok(()), "Leave"),
    ("quit", |_, _| Ok(()), "Leave"),
];

pub(super) fn run(name: &str, rest: &str, desk: &mut Desk<'_>) -> Result {
    if let Some((_, run, _)) = COMMANDS.iter().find(|command| command.0 == name) {
        return run(rest, desk);
    }
    let unknown = || Error::usage(format_args!("there is no command or skill /{name}")).hint("/help lists them");
    let skill = desk.skills().find(name).cloned().ok_or_else(unknown)?;
    setup::answer(desk.ask(rest, Some(&skill))).map(drop)
}

pub(super) fn model(desk: &Desk<'_>) -> String {
    let provider = desk.agent.setup.provider;
    provider.model().map_or_else(|| provider.name().to_owned(), |model| format!("{model} on {}", provider.name()))
}

fn pairs<N: std::fmt::Display, V: std::fmt::Display>(
    rows: impl IntoIterator<Item = (N, V)>,
    desk: &Desk<'_>,
) -> Result {
    desk.context
        .ui
        .table(&[], rows.into_iter().map(|(name, value)| vec![Line::styled(Tone::Accent, name), Line::plain(value)]))
}

fn help(_: &str, desk: &mut Desk<'_>) -> Result {
    pairs(COMMANDS.iter().map(|(name, _, help)| (format!("/{name}"), help)), desk)?;
    desk.context.ui.print(
        "\n@FILE attaches a file. !LINE runs a line in your shell, and shows the model its output.\n\nSkills:",
    )?;
    skills("", desk)
}

fn tools(_: &str, desk: &mut Desk<'_>) -> Result {
    let job = Job::default();
    let rows = desk.agent.offered(&job).map(|tool| {
        let about = tool.spec.description().lines().next().unwrap_or_default();
        let class = if tool.class == Class::Changes { "changes" } else { "reads" };
        vec![Line::styled(Tone::Accent, tool.name()), Line::styled(Tone::Dim, class), Line::plain(shorten(about, 70))]
    });
    desk.context.ui.table(&[], rows)
}

fn skills(_: &str, desk: &mut Desk<'_>) -> Result {
    let skills = desk.skills();
    let rows = skills.all().map(|skill| {
        let names: Vec<_> = [&skill.name].into_iter().chain(&skill.aliases).map(|name| format!("/{name}")).collect();
        let path = skill.path.as_deref().map(|path| path.strip_prefix(&desk.context.cwd).unwrap_or(path).display());
        (names.join(" "), format!("{}{}", skill.description, path.map(|path| format!(" ({path})")).unwrap_or_default()))
    });
    pairs(rows, desk)
}

fn servers(_: &str, desk: &mut Desk<'_>) -> Result {
    match mcp::registry::states(desk.servers) {
        states if states.is_empty() => desk.context.ui.print("There are no MCP servers. `zyra mcp add` adds one."),
        states => pairs(states, desk),
    }
}

fn status(_: &str, desk: &mut Desk<'_>) -> Result {
    let mode = format!("{:?}", desk.agent.setup.mode).to_lowercase();
    pairs([("model", model(desk)), ("permission", mode), ("folder", desk.context.cwd.display().to_string())], desk)
}

fn switch_model(rest: &str, desk: &mut Desk<'_>) -> Result {
    let is_provider = |word: &str| provider::names().contains(&word.to_lowercase().as_str());
    let (provider, name) = match rest.split_whitespace().collect::<Vec<_>>()[..] {
        [] => return desk.context.ui.print(model(desk)),
        [provider] if is_provider(provider) => (provider, None),
        [name] => (desk.agent.setup.provider.name(), Some(name)),
        [provider, name] => (provider, Some(name)),
        _ => return Err(Error::usage("write /model NAME, or /model PROVIDER NAME")),
    };
    let flags =
        provider::Flags { provider: Some(provider.to_owned()), model: name.map(str::to_owned), ..desk.flags.model() };
    // The agent borrows its model for the rest of the process.
    desk.agent.setup.provider = Box::leak(Choice::needing_model(&flags, desk.base)?.require(desk.base)?);
    desk.context.ui.print(format_args!("Going on with {}.", model(desk)))
}

fn timeline(desk: &Desk<'_>) -> Result<Timeline> {
    let path = &desk.agent.session.path;
    let timeline =
        crate::sys::files::if_present(Timeline::read(path)).map_err(|error| Error::file("read", path, error))?;
    Ok(timeline.unwrap_or_default())
}

fn diff(_: &str, desk: &mut Desk<'_>) -> Result {
    let (ui, differences) = (&desk.context.ui, desk.agent.originals.differences(desk.agent.setup.workspace));
    let timeline = timeline(desk)?;
    let mut files = timeline.changed_files();
    // Of what a resumed session did before, only the edits were saved.
    for step in &timeline.steps {
        if let What::Call(call) = &step.what
            && let Some(name) = call.diff.get(1).and_then(|line| line.strip_prefix("+++ "))
            && !differences.contains_key(name)
        {
            call.diff.iter().try_for_each(|line| ui.show(&super::console::preview(line, true)))?;
        }
    }
    for (name, difference) in differences {
        files.remove(&name);
        if let Some(difference) = difference {
            difference.diff.iter().try_for_each(|line| ui.show(&super::console::preview(line, true)))?;
            files.insert(name, difference.change);
        }
    }
    if files.is_empty() {
        return ui.print("No file is changed by the agent.");
    }
    pairs(files.iter().map(|(path, change)| (change.as_str(), path)), desk)
}

/// `/undo` and `/redo`. Unless it is told, the model goes on as if the files were as it left them.
fn take_back(verb: &str, rest: &str, desk: &mut Desk<'_>) -> Result {
    let (store, folder) = (undo::store(desk.context), &desk.context.cwd);
    let runs =
        || [Direction::Undo, Direction::Redo].map(|way| store.entries(Some(folder), way).map(Iterator::count).ok());
    let before = runs();
    let outcome = own(&[verb], rest, desk);
    if runs() != before && !desk.agent.transcript.messages().is_empty() {
        let note = format!("The user has run /{verb}, which changed files. Read a file again before you rely on it.");
        desk.agent.tell(note, &mut desk.console);
    }
    outcome
}

fn session(_: &str, desk: &mut Desk<'_>) -> Result {
    let (transcript, limit) = (&desk.agent.transcript, desk.agent.setup.limits.context_tokens);
    let rows = [
        ("id", desk.agent.session.id.clone()),
        ("turns", transcript.turns.to_string()),
        ("messages", transcript.messages().len().to_string()),
        ("context", format!("about {} of {limit} tokens", transcript.tokens())),
    ];
    pairs(rows, desk)
}

fn cost(_: &str, desk: &mut Desk<'_>) -> Result {
    let usage = desk.agent.transcript.usage;
    let (input, output) = (usage.input_tokens(), usage.output_tokens());
    let cost = match timeline(desk)?.cost(&desk.settings.prices) {
        Ok(dollars) => format!("about ${dollars:.4}"),
        Err(model) => format!("unknown; give {model} a price under \"prices\" in ~/.zyra/settings.json"),
    };
    let cached = usage.cache_read_tokens().to_string();
    pairs(
        [
            ("tokens read", input.to_string()),
            ("of them cached", cached),
            ("tokens written", output.to_string()),
            ("cost", cost),
        ],
        desk,
    )
}

fn config(_: &str, desk: &mut Desk<'_>) -> Result {
    let setup = &desk.agent.setup;
    let mut all = json!({
        "provider": setup.provider.name(), "model": setup.provider.model(), "permission": setup.mode,
        "max_turns": setup.limits.turns, "max_tokens": setup.max_tokens, "token_budget": setup.limits.budget,
        "context_tokens": setup.limits.context_tokens, "temperature": setup.temperature, "settings": desk.settings,
    });
    all["settings"]["permissions"] = json!(*setup.workspace.rules());
    secrets::mask(&mut all, &setup.workspace.secrets);
    desk.context.ui.print(format_args!("{all:#}"))
}

fn memory(rest: &str, desk: &mut Desk<'_>) -> Result {
    let is_id = || crate::cli::memory::open(desk.context).is_ok_and(|memory| memory.get(rest, false).is_ok());
    match rest {
        "" => own(&["memory", "list"], "", desk),
        _ => own(&["memory", if is_id() { "show" } else { "search" }, "--", rest], "", desk),
    }
}

fn compact(_: &str, desk: &mut Desk<'_>) -> Result {
    match setup::answer(desk.agent.compact(&mut desk.console))?.as_str() {
        "" => desk.context.ui.print("There is nothing to summarize yet."),
        _ => desk.context.ui.print(format_args!("The context is now about {} tokens.", desk.agent.transcript.tokens())),
    }
}

fn clear(_: &str, desk: &mut Desk<'_>) -> Result {
    if !desk.agent.transcript.messages().is_empty() {
        desk.agent.clear(&mut desk.console);
    }
    desk.first_request.clear();
    desk.context.ui.print("The conversation starts anew.")
}

fn save(_: &str, desk: &mut Desk<'_>) -> Result {
    let session = &desk.agent.session;
    match session.sync().map_err(|error| Error::file("write", &session.path, error))? {
        true => desk.context.ui.print(format_args!("Saved in {}", session.path.display())),
        false => desk.context.ui.print("There is nothing to save yet."),
    }
}

fn switch(mode: Mode, message: &str, desk: &mut Desk<'_>) -> Result {
    let before = std::mem::replace(&mut desk.agent.setup.mode, mode);
    desk.contain_auto().inspect_err(|_| desk.agent.setup.mode = before)?;
    desk.context.ui.print(message)
}

/// The commands that a chat can run.
#[derive(Parser)]
#[command(name = "zyra")]
enum Own {
    Graph(graph::Args),
    Memory(commands::memory::Args),
    Undo(undo::Args),
    Redo(undo::Args),
}

/// Runs one of our own commands as if the user had typed it.
fn own(words: &[&str], rest: &str, desk: &mut Desk<'_>) -> Result {
    let rest = shlex::split(rest).ok_or_else(|| Error::usage("a quote is not closed"))?;
    let words = ["zyra"].iter().chain(words).copied().chain(rest.iter().map(String::as_str));
    let command = Own::try_parse_from(words)
        .map_err(|usage| Error::usage(usage.to_string().trim_start_matches("error: ").trim_end()))?;
    match command {
        Own::Graph(args) => graph::run(args, desk.context),
        Own::Memory(args) => commands::memory::run(args, desk.context),
        Own::Undo(args) => undo::run(args, Direction::Undo, desk.context),
        Own::Redo(args) => undo::run(args, Direction::Redo, desk.context),
    }
}
