//! One small round trip, to see whether a provider works.

use std::time::{Duration, Instant};

use serde_json::json;

use super::Choice;
use crate::cli::{Context, Error, Kind, Result};
use crate::model::{ErrorKind, Message, Provider, Request};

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

/// `--test-llm`.
pub(in crate::cli) fn run(choice: &Choice, json: bool, context: &Context) -> Result {
    let outcome = match choice.is_offline() {
        true => Ok(Duration::ZERO),
        false => choice.require(context).and_then(|provider| round_trip(&*provider, context)),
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
            "seconds": outcome.as_ref().ok().map(Duration::as_secs_f64),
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
        Ok(time) => context.ui.print(format_args!("OK: {who} answered in {:.1} s", time.as_secs_f64())),
    }
}

impl Choice {
    /// The server's address, fit to show.
    pub(in crate::cli) fn endpoint(&self, context: &Context) -> Option<String> {
        Some(self.settings(context).ok()?.endpoint().ok()?.to_string())
    }
}
