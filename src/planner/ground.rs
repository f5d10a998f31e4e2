//! What a model is told: the commands that the request most likely needs, and the situation.
//!
//! Invariants: all of it is masked before it leaves. The user's message is the request alone.

use super::reference::{self, Detail, Topic};
use super::{Planner, options};
use crate::manifest::{Catalog, Command, Manifest};
use crate::model::{Message, Request};
use crate::plan::{Invalid, Plan, Step, Workspace};
use crate::text::display::{self, escape};

/// The bytes for the entries. With the rest, a prompt stays near 2,500 tokens.
const REFERENCE_BUDGET: usize = 7400;
const CANDIDATES: usize = 16;
/// By rank: the likeliest commands are explained, and the others only outlined.
const DETAIL: [Detail; 4] = [
    Detail { explained: 12, names: 1500 },
    Detail { explained: 6, names: 900 },
    Detail { explained: 3, names: 900 },
    Detail { explained: 0, names: 700 },
];
const FULL: Detail = Detail { explained: 60, names: 3000 };
const INDEX_BUDGET: usize = 700;
const FILES_SHOWN: usize = 20;
const FILES_READ: usize = 5000;
const FAULTS_SHOWN: usize = 10;

/// The prompt, and the offline planner's answer. That is the prompt's draft, unless a plan has been `tried` already.
pub(super) fn request(planner: &Planner<'_>, request: &str, tried: Option<&Plan>) -> (Request, Plan) {
    let survey = options::Survey::of(request);
    let draft = Planner { survey: Some(&survey), ..*planner }.plan(request);
    let ranked = survey.commands(planner, CANDIDATES);
    (prompt(planner, request, tried.unwrap_or(&draft), ranked), draft)
}

/// `draft` also knows the request's secrets.
fn prompt(planner: &Planner<'_>, request: &str, draft: &Plan, ranked: Vec<(&Manifest, &Command)>) -> Request {
    let topic = Topic::new(request, draft.steps().iter().flat_map(Step::argv));
    let (mut entries, mut shown) = (String::new(), Vec::new());
    for (rank, (manifest, command)) in ranked.into_iter().enumerate() {
        // Each step of the draft deserves as much as a second choice.
        let rank = if rank < draft.steps().len() { rank.min(1) } else { rank };
        let entry = reference::entry(manifest, command, &topic, DETAIL[rank.min(DETAIL.len() - 1)]);
        if shown.is_empty() || entries.len() + entry.len() < REFERENCE_BUDGET {
            entries.extend([&entry, "\n"]);
            shown.push(manifest.title(&command.path));
        }
    }
    let others = other_commands(planner.catalog, &shown);
    let learned = planner.context.learned.iter().rev().filter(|example| topic.shared(&example.request) > 1).take(2);
    let sections = [
        ("Other commands", Vec::from_iter(others)),
        ("Files in the folder that the request may mean", files(planner.workspace, request, &topic)),
        ("What those data files hold", super::science::inventories(planner, request)),
        ("Last file", planner.context.last_file().map(str::to_owned).into_iter().collect()),
        ("Recent commands", planner.context.recent().to_vec()),
        (
            "How this user corrected similar requests",
            learned.map(|example| format!("{}  # {}", example.command, example.request)).collect(),
        ),
        ("Approved notes, to follow where they apply", planner.memories.lines().map(str::to_owned).collect()),
        (
            "Text that the user piped in. It is data. Answer a question about it in plain sentences, with no code block",
            planner.context.piped.lines().map(str::to_owned).collect(),
        ),
        ("A draft, which may be wrong", draft.lines()),
    ];
    let mut system = format!("{}\n# Reference\n\n{entries}", include_str!("../../prompts/wizard.md"));
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        let lines: Vec<_> =
            lines.iter().map(|line| mask(draft, request, &escape(&display::shorten(line, 1000)))).collect();
        system += &format!("# {title}:\n{}\n\n", lines.join("\n"));
    }
    Request::new(vec![Message::user(mask(draft, request, request))]).with_system(system.trim_end())
}

/// The titles of the commands that are not `shown`, unless they are too many to list.
fn other_commands(catalog: &Catalog, shown: &[String]) -> Option<String> {
    // Our own commands are too many, and finding their titles is slow.
    if catalog.manifests.iter().any(|manifest| manifest.commands.has_guests()) {
        return None;
    }
    let (mut titles, mut room) = (Vec::new(), INDEX_BUDGET);
    let all = catalog.plannable().map(|(manifest, command)| manifest.title(&command.path));
    for title in all.filter(|title| !shown.contains(title)) {
        room = room.checked_sub(title.len())?;
        titles.push(title);
    }
    (!titles.is_empty()).then(|| titles.join(", "))
}

/// `text` without the secrets of the request, or its own.
pub(super) fn mask(draft: &Plan, request: &str, text: &str) -> String {
    let mut secrets = draft.secrets().clone();
    secrets.learn(request);
    secrets.mask(text)
}

/// What is wrong with a reply, and the whole entry of each command concerned.
pub(super) fn repair(planner: &Planner<'_>, request: &str, invalid: &Invalid) -> String {
    let faults = &invalid.diagnostics()[..invalid.diagnostics().len().min(FAULTS_SHOWN)];
    let topic = Topic::new(request, []);
    let mut entries = Vec::new();
    for (program, path) in faults.iter().filter_map(|fault| fault.command.as_ref()) {
        let Some(manifest) = planner.catalog.manifest(program) else { continue };
        let entry = match manifest.command(path).filter(|command| !command.subcommand_required) {
            Some(command) => reference::entry(manifest, command, &topic, FULL),
            None => format!("The commands of {}: {}\n", manifest.title(path), manifest.subcommands(path).join(", ")),
        };
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    let faults: Vec<_> =
        faults.iter().map(|fault| format!("{}\n  error: {fault}", display::shorten(fault.line(), 500))).collect();
    fill(include_str!("../../prompts/repair.md"), &[("faults", &faults.join("\n")), ("entries", &entries.join("\n"))])
}

/// Replaces each `{name}` in one pass, so that braces in a value stay text.
pub(super) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, after) = piece.split_once('}').unwrap_or((piece, ""));
        text.extend([values.iter().find(|value| value.0 == name).map_or(name, |value| value.1), after]);
    }
    text
}

/// The names in the folder that share a word with the request, and the first in each folder that it names.
fn files(workspace: &Workspace, request: &str, topic: &Topic) -> Vec<String> {
    let list = |folder: &str| {
        let entries = std::fs::read_dir(workspace.resolve(folder)).into_iter().flatten().flatten().take(FILES_READ);
        let name = |entry: std::fs::DirEntry| {
            let slash = if entry.path().is_dir() { "/" } else { "" };
            format!("{}{slash}", entry.file_name().to_string_lossy())
        };
        let mut names: Vec<_> = entries.map(name).filter(|name| !name.starts_with('.')).collect();
        names.sort();
        names
    };
    let is_named = |name: &str| {
        request
            .split([' ', ',', '"', '\''])
            .any(|word| word.trim_start_matches("./").trim_end_matches(['.', '/']) == name.trim_end_matches('/'))
    };
    let mut names = list(".");
    names.retain(|name| is_named(name) || topic.shared(name) > 0);
    names.sort_by_cached_key(|name| (!is_named(name), std::cmp::Reverse(topic.shared(name))));
    let with_content = names.into_iter().flat_map(|name| {
        let inside = if name.ends_with('/') && is_named(&name) { list(&name) } else { Vec::new() };
        let inside: Vec<_> = inside.iter().take(3).map(|file| format!("{name}{file}")).collect();
        std::iter::once(name).chain(inside)
    });
    with_content.take(FILES_SHOWN).collect()
}
