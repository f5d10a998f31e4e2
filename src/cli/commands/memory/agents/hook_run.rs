//! What an installed hook does.
//!
//! Invariant: it fails open. Whatever happens, it ends within its time with success, and never holds a session back.

use std::io::Read;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use super::remote::{self, Remote};
use crate::cli::{Context, Error, Result, memory};
use crate::clients::{self, Client};
use crate::memory::{Actor, Role};
use crate::sys::files;
use crate::text::display::head;
use crate::tools;

const TIME_LIMIT: Duration = Duration::from_secs(3);
const INPUT_LIMIT: u64 = 16 << 20;
/// Of a prompt, in bytes: no more than an event holds.
const PROMPT_LIMIT: usize = 100_000;
const CONTEXT_TOKENS: usize = 1_000;
const ADVICE: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/prompts/hosts/session.md"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Moment {
    Start,
    Prompt,
}

#[derive(Debug, clap::Args)]
pub(in crate::cli::commands::memory) struct Args {
    /// What has happened
    #[arg(value_name = "MOMENT")]
    moment: Moment,
    /// The agent that reads the answer
    #[arg(long, value_name = "NAME")]
    client: Client,
    /// The repository's scope
    #[arg(long, value_name = "SCOPE")]
    scope: String,
}

pub(super) fn run(args: Args, context: &Context) -> Result {
    let (own, (sender, answers)) = (context.clone(), mpsc::channel());
    let goes_on = (args.moment, args.client) == (Moment::Prompt, Client::Cursor);
    // A thread that is stuck ends with the process, and its transaction with it.
    std::thread::spawn(move || sender.send(answer(&args, &own)));
    let late = |_| Err(Error::failed(format_args!("no answer within {TIME_LIMIT:?}")));
    let answer = answers.recv_timeout(TIME_LIMIT).unwrap_or_else(late).unwrap_or_else(|error| {
        context.ui.warn(format_args!("zyra memory is left out: {}", error.message));
        None
    });
    if let Some(answer) = answer.or_else(|| goes_on.then(|| json!({"continue": true}))) {
        let _ = context.ui.json(&answer);
    }
    Ok(())
}

fn answer(args: &Args, context: &Context) -> Result<Option<Value>> {
    let input = if args.moment == Moment::Prompt || args.client == Client::Claude { input() } else { Ok(Value::Null) };
    let borrower = input.as_ref().ok().and_then(|input| clients::hooks::borrower(args.client, input));
    let is_repeat = |checkout: std::path::PathBuf| {
        borrower.is_some_and(|host| clients::hooks::has_own(host, args.moment == Moment::Prompt, &checkout))
    };
    if super::checkout(None, context).is_ok_and(is_repeat) {
        return Ok(None);
    }
    let (server, actor) =
        (remote::is_set_up().then(|| Remote::connect(context)).transpose()?, Actor::new("hook", Role::Writer));
    if args.moment == Moment::Prompt {
        let event = event(args, &input?)?;
        match server {
            Some(server) => drop(server.post("events", &event)?),
            None => drop(
                memory::open_shared(context)?.ingest(&actor, serde_json::from_value(event).map_err(Error::failed)?)?,
            ),
        }
        return Ok(None);
    }
    let call = |name: &str, arguments: Value| match &server {
        Some(server) => server.call(name, &arguments),
        None => Ok(tools::memory::call(&memory::open_shared(context)?, name, arguments, &actor)?),
    };
    let scopes = remote::applicable(&call("memory_scopes", json!({}))?, &args.scope);
    let recalled = call("memory_context", json!({"scopes": scopes, "max_tokens": CONTEXT_TOKENS}))?;
    let text = format!("{}\n{}", ADVICE.replace("@SCOPE@", &args.scope), recalled["text"].as_str().unwrap_or_default());
    let nested = json!({"hookEventName": "SessionStart", "additionalContext": text.trim()});
    Ok(Some(match borrower.unwrap_or(args.client) {
        Client::Claude | Client::Codex => json!({"hookSpecificOutput": nested}),
        Client::Cursor => json!({"additional_context": text.trim()}),
        // Copilot reads the first, and VS Code the second.
        _ => json!({"additionalContext": text.trim(), "hookSpecificOutput": nested}),
    }))
}

fn input() -> Result<Value> {
    // The first value is enough, so a client may keep stdin open.
    let input = serde_json::Deserializer::from_reader(std::io::stdin().take(INPUT_LIMIT)).into_iter().next();
    Ok(input.transpose().map_err(Error::failed)?.unwrap_or_default())
}

fn event(args: &Args, input: &Value) -> Result<Value> {
    let prompt = input["prompt"].as_str().ok_or_else(|| Error::failed("the hook was given no prompt"))?;
    let session = ["session_id", "sessionId", "conversation_id"].map(|key| &input[key]);
    let id = files::digest(json!([session, args.scope, prompt]).to_string());
    let (source, text) = (args.client.to_string(), head(prompt, PROMPT_LIMIT));
    Ok(json!({"id": id[..32], "source": source, "type": "prompt", "scope": args.scope, "text": text}))
}
