//! Which values an agent must not show, and what a model's own words look like once they are stored or sent back.
//!
//! Invariant: a session holds each message exactly as the model is given it.

mod history;
mod output;
mod survey;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub(super) use self::history::History;
pub(super) use self::output::for_output;
pub(super) use self::survey::Survey;
use crate::model::{Message, Role};
use crate::sys::{files, git, secret_files};
use crate::text::redact::held::{self, HeldLine};
use crate::text::redact::{self, Secrets};

/// A shorter value is too likely to be an ordinary word in code as well.
const SHORTEST: usize = 8;
/// A value with a digit or a sign in it is not.
const SHORTEST_ODD: usize = 6;
const SEARCH_DEPTH: usize = 6;
const FILE_LIMIT: u64 = 256 << 10;
/// Each costs a pass over every text that is masked.
const VALUES_IN_FILES: usize = 2000;
const VALUES_IN_A_FILE: usize = 400;
/// The arguments that hold a file's text.
const CODE: [&str; 5] = ["content", "old", "new", "old_string", "new_string"];

/// The secrets among `variables` and `keys`, and those in the files of `folders` that are meant to hold some.
pub(crate) fn gather(
    variables: impl IntoIterator<Item = (String, String)>,
    keys: &[String],
    folders: &[PathBuf],
) -> Secrets {
    let mut secrets = Secrets::default();
    keys.iter().for_each(|key| add(&mut secrets, key));
    for (name, value) in variables {
        let found = redact::find(&value).into_iter().chain(redact::is_secret_variable(&name).then_some(&*value));
        found.for_each(|value| add(&mut secrets, value));
    }
    let mut paths: Vec<_> = folders.iter().flat_map(|folder| nearby_files(folder)).collect();
    paths.extend(folders.iter().flat_map(|folder| secret_files::find(folder, SEARCH_DEPTH, secret_files::is_secret)));
    add_files(&mut secrets, &paths);
    secrets
}

/// Those that a search of `folder` does not reach.
fn nearby_files(folder: &Path) -> Vec<PathBuf> {
    let top = git::top(folder).unwrap_or(folder);
    [folder.join(".env"), top.join(".env"), top.join(".git/config")].into_iter().filter(|it| it.is_file()).collect()
}

fn add(secrets: &mut Secrets, value: &str) {
    let is_odd = value.contains(char::is_alphabetic) && !value.chars().all(char::is_alphabetic);
    let is_place = value.starts_with('/') && Path::new(value).exists();
    if value.len() >= if is_odd { SHORTEST_ODD } else { SHORTEST } && !is_place {
        secrets.add(value);
    }
}

/// The text of a file of secrets, as it is or as it once was.
#[derive(Clone)]
struct Contents {
    path: PathBuf,
    text: String,
}

fn add_files(secrets: &mut Secrets, paths: &[PathBuf]) {
    let read = |path: &PathBuf| Some(Contents { path: path.clone(), text: files::read_text(path, FILE_LIMIT).ok()? });
    add_contents(secrets, paths.iter().filter_map(read));
}

fn add_contents(secrets: &mut Secrets, contents: impl IntoIterator<Item = Contents>) {
    let mut room = VALUES_IN_FILES;
    for Contents { path, text } in contents {
        // Its own reader knows its escapes and its values of several lines.
        let dotenv = secret_files::is_dotenv(&path).then(|| dotenvy::from_read_iter(text.as_bytes()).flatten());
        let named = dotenv.into_iter().flatten().filter(|(name, _)| redact::is_secret_variable(name));
        let is_code = path.extension().is_some_and(|ending| ["py", "js", "rb", "php"].iter().any(|it| ending == *it));
        let found = if is_code { redact::find_in_code(&text) } else { redact::find_in_secret_file(&text) };
        // No one file may use up the room of the others.
        let share = room.min(VALUES_IN_A_FILE);
        for value in named.map(|(_, value)| value).chain(found.into_iter().map(str::to_owned)).take(share) {
            add(secrets, &value);
            room -= 1;
        }
        // Git's settings are mostly names of branches, and code is mostly code.
        if !path.ends_with(".git/config") {
            let is_data = |line: &HeldLine<'_>| !is_code || line.line.contains(['"', '\'']);
            held::lines(&text).filter(is_data).take(share).for_each(|line| secrets.add_line(&line));
        }
    }
}

/// Of `names`, the variables that a shell of the model's does not get: those named like secrets, unless `allowed`.
pub(crate) fn withheld(names: impl IntoIterator<Item = String>, allowed: &[String]) -> Vec<String> {
    names.into_iter().filter(|name| redact::is_secret_variable(name) && !allowed.contains(name)).collect()
}

/// `message` as it is stored and sent. All but the model's own were masked as they entered the conversation; its calls
/// have to run with their real arguments first.
pub(super) fn outgoing(mut message: Message, secrets: &Secrets) -> Message {
    if message.role() == Role::Assistant {
        *message.text_mut() = secrets.mask(message.text());
        message.arguments_mut().for_each(|arguments| mask(arguments, secrets));
    }
    message
}

/// Masks every string, except in a tool's result, which is shown as the model got it.
pub(crate) fn mask(value: &mut Value, secrets: &Secrets) {
    match value {
        Value::String(text) => *text = secrets.mask(text),
        Value::Array(items) => items.iter_mut().for_each(|item| mask(item, secrets)),
        Value::Object(fields) => {
            let is_result = fields.get("type").is_some_and(|kind| kind == "tool_result");
            for (key, field) in fields {
                match field {
                    Value::String(text) if is_result => *text = secrets.mask_known(text),
                    Value::String(text) if CODE.contains(&key.as_str()) => *text = secrets.mask_code(text),
                    _ => mask(field, secrets),
                }
            }
        }
        _ => {}
    }
}
