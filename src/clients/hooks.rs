//! Our hooks in an agent's settings for one repository.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::document::Document;
use super::edits::{self, Edit};
use super::{Client, Places, Result};
use crate::syntax;

/// In every command that we wrote.
const MARK: &str = " memory hooks run ";
/// What the client allows, should our own limit fail.
const TIMEOUT_SECONDS: u32 = 10;

#[derive(Serialize)]
pub(crate) struct Installed {
    pub(crate) client: String,
    pub(crate) file: &'static str,
    pub(crate) events: Vec<&'static str>,
    pub(crate) program: String,
    pub(crate) program_exists: bool,
    pub(crate) scope: String,
}

pub(crate) fn installed(checkout: &Path) -> Result<Vec<Installed>> {
    let mut found = Vec::new();
    for client in Client::all().filter(|client| client.for_hooks() == *client && has_ours(*client, checkout)) {
        let (file, events) = client.hooks();
        let document = Document::open(&checkout.join(file))?;
        let lines = events.map(|event| our_lines(&document, event).pop());
        let Some(words) = lines.iter().flatten().find_map(|line| shlex::split(line)) else { continue };
        let pair =
            |at: usize, word: &str| words.windows(2).find(|pair| pair[at] == word).map(|pair| pair[1 - at].clone());
        let (program, scope) = (pair(1, "memory").unwrap_or_default(), pair(0, "--scope").unwrap_or_default());
        let events = events.into_iter().zip(lines).filter_map(|(event, line)| line.map(|_| event)).collect();
        let program_exists = Path::new(&program).is_file();
        found.push(Installed { client: client.to_string(), file, events, program, program_exists, scope });
    }
    Ok(found)
}

/// With a hook for the start of a session, and if it `gathers` one for each prompt.
pub(crate) fn install(client: Client, checkout: &Path, scope: &str, gathers: bool, places: &Places) -> Result<Edit> {
    let line = |moment| command_line(moment, client, scope, places);
    edit(client, checkout, [Some(line("start")?), gathers.then(|| line("prompt")).transpose()?])
}

/// `None` if the client has none of ours.
pub(crate) fn remove(client: Client, checkout: &Path) -> Option<Result<Edit>> {
    has_ours(client, checkout).then(|| edit(client, checkout, [None, None]))
}

/// The other agent that is running `client`'s hook, if any. Cursor and Copilot run Claude Code's hooks beside their own,
/// and show themselves by a field of the `input` that Claude Code does not send.
pub(crate) fn borrower(client: Client, input: &Value) -> Option<Client> {
    let hosts = [("cursor_version", Client::Cursor), ("timestamp", Client::Copilot)];
    hosts.into_iter().find(|(field, _)| client == Client::Claude && !input[field].is_null()).map(|(_, host)| host)
}

/// Whether `host` has a hook of ours of its own for this moment.
pub(crate) fn has_own(host: Client, is_prompt: bool, checkout: &Path) -> bool {
    let (file, events) = host.hooks();
    Document::open(&checkout.join(file))
        .is_ok_and(|document| !our_lines(&document, events[usize::from(is_prompt)]).is_empty())
}

/// It ends in success even where the program has gone, as on a colleague's machine.
fn command_line(moment: &str, client: Client, scope: &str, places: &Places) -> Result<String> {
    let state = places.chosen_state()?.map(|state| format!("ZYRA_HOME={} ", syntax::quote(&state)));
    let (program, scope) = (syntax::quote(&places.own_program()?), syntax::quote(scope));
    Ok(format!("{}{program}{MARK}{moment} --client {client} --scope {scope} || true", state.unwrap_or_default()))
}

fn has_ours(client: Client, checkout: &Path) -> bool {
    edits::read(&checkout.join(client.hooks().0)).is_ok_and(|text| text.is_some_and(|text| text.contains(MARK)))
}

fn our_line(hook: &Value) -> Option<&str> {
    ["command", "bash"].into_iter().filter_map(|key| hook[key].as_str()).find(|line| line.contains(MARK))
}

fn our_lines(document: &Document, event: &str) -> Vec<String> {
    let members = document.get(&["hooks", event]);
    let members = members.as_array().into_iter().flatten();
    let hooks =
        members.flat_map(|member| member["hooks"].as_array().map_or(std::slice::from_ref(member), Vec::as_slice));
    hooks.filter_map(our_line).map(str::to_owned).collect()
}

/// Leaves the file with these `lines` of ours, one or none for each of the client's events.
fn edit(client: Client, checkout: &Path, lines: [Option<String>; 2]) -> Result<Edit> {
    let (file, events) = client.hooks();
    let path = checkout.join(file);
    edits::check_inside(&path, checkout)?;
    let mut document = Document::open(&path)?;
    for (event, line) in events.into_iter().zip(&lines) {
        if our_lines(&document, event) == line.as_slice() {
            continue;
        }
        document.prune(&["hooks"], event, "hooks", &|hook| our_line(hook).is_some())?;
        let Some(line) = line else { continue };
        let hook = match client {
            Client::Claude | Client::Codex => {
                json!({"hooks": [{"type": "command", "command": line, "timeout": TIMEOUT_SECONDS}]})
            }
            Client::Cursor => json!({"command": line, "timeout": TIMEOUT_SECONDS}),
            _ => json!({"type": "command", "bash": line, "timeoutSec": TIMEOUT_SECONDS}),
        };
        if hook["hooks"].is_null() && document.get(&["version"]).is_null() {
            document.set(&[], "version", &json!(1))?;
        }
        document.push(&["hooks"], event, &hook)?;
    }
    let is_bare = [json!({"hooks": {}}), json!({"version": 1, "hooks": {}})].contains(&document.get(&[]));
    let mut edit = document.finish();
    // Only a comment can hold a slash here.
    edit.new = edit.new.filter(|text| !is_bare || text.contains('/') || path.is_symlink());
    Ok(edit)
}
