//! One small round trip, to see whether a provider works.

use std::time::{Duration, Instant};

use serde_json::json;

use super::Choice;
use crate::cli::{Context, Error, Kind, Result};
use crate::model::{ErrorKind, Message, Provider, Request, Tool};
use crate::terminal::Watched;

/// Room for a reasoning model to think before it calls.
const TRIAL_TOKENS: u32 = 1024;

/// Asks for a few tokens, which proves the server, the key and the model together.
pub(in crate::cli) fn round_trip(provider: &dyn Provider, context: &Context) -> Result<Duration> {
    let _spinner = context.ui.progress(&format!("Asking {}", provider.name()), None);
    let request = Request::new(vec![Message::user("Reply with OK.")]).with_max_tokens(16);
    let started = Instant::now();
    match provider.complete(&request, context.interrupt(), &mut |_| {}) {
        Err(error) if error.kind() != ErrorKind::Truncated => Err(error.into()),
        _ => Ok(started.elapsed()),
    }
}

/// A trial that got an answer.
struct Trial {
    time: Duration,
    has_called_tool: bool,
}

/// Asks for a tool call, as an agent would. If that fails, a plain request tells whether tools are the cause.
fn try_tools(provider: &dyn Provider, context: &Context) -> Result<Trial> {
    let schema = json!({"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]});
    let request = Request::new(vec![Message::user("Call the tool `echo` with the word OK.")])
        .with_tools(vec![Tool::new("echo", "Repeat a word.", schema)])
        .with_max_tokens(TRIAL_TOKENS);
    let started = Instant::now();
    let error = match (Watched { provider, ui: &context.ui }).complete(&request, context.interrupt(), &mut |_| {}) {
        Ok(reply) => return Ok(Trial { time: started.elapsed(), has_called_tool: !reply.tool_calls().is_empty() }),
        Err(error) => error,
    };
    match error.kind() {
        ErrorKind::Truncated | ErrorKind::MalformedCall => {
            Ok(Trial { time: started.elapsed(), has_called_tool: false })
        }
        ErrorKind::Unsupported | ErrorKind::Server => {
            round_trip(provider, context)?;
            Err(Error::failed(format_args!("it answers, but not when it is offered a tool: {error}"))
                .hint("the wizard can use this model; choose another for the agent"))
        }
        _ => Err(error.into()),
    }
}

/// `--test-llm`.
pub(in crate::cli) fn run(choice: &Choice, json: bool, context: &Context) -> Result {
    let outcome = match choice.is_offline() {
        true => Ok(Trial { time: Duration::ZERO, has_called_tool: false }),
        false => choice.require(context).and_then(|provider| try_tools(&*provider, context)),
    };
    if outcome.as_ref().is_err_and(|error| error.kind == Kind::Interrupted) {
        return outcome.map(drop);
    }
    let endpoint = choice.endpoint(context);
    if json {
        context.ui.json(&json!({
            "provider": choice.name(),
            "model": choice.model_name(),
            "base_url": endpoint,
            "ok": outcome.is_ok(),
            "seconds": outcome.as_ref().ok().map(|trial| trial.time.as_secs_f64()),
            "tool_call": outcome.as_ref().is_ok_and(|trial| trial.has_called_tool),
            "error": outcome.as_ref().err().map(|error| &error.message),
            "hint": outcome.as_ref().err().and_then(|error| error.hint.as_ref()),
        }))?;
    }
    let who = match (choice.model_name(), endpoint) {
        (Some(model), Some(endpoint)) => format!("{} ({model} at {endpoint})", choice.name()),
        _ => choice.name().to_owned(),
    };
    match outcome {
        Err(error) => Err(Error { kind: Kind::Usage, message: format!("{who} failed: {}", error.message), ..error }),
        Ok(_) if json => Ok(()),
        Ok(_) if choice.preset.is_none() => context.ui.print(format_args!("OK: {who} needs no model and no network")),
        Ok(trial) => {
            let tools = if trial.has_called_tool {
                ", and called a tool"
            } else {
                ", but called no tool, so an agent may not work with it"
            };
            context.ui.print(format_args!("OK: {who} answered in {:.1} s{tools}", trial.time.as_secs_f64()))
        }
    }
}

impl Choice {
    /// The server's address, fit to show.
    pub(in crate::cli) fn endpoint(&self, context: &Context) -> Option<String> {
        Some(self.settings(context).ok()?.endpoint().ok()?.to_string())
    }
}
