//! What a server's error means, and whether to try again.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::Settings;
use super::wire::{Wire, items, text};
use crate::model::{Error, ErrorKind};
use crate::text::display::shorten;

const CONTEXT_FULL: &[&str] = &[
    "context length",
    "context_length",
    "context window",
    "context size",
    "prompt is too long",
    "input token count",
    "reduce the length",
    // More than a minute's allowance of tokens, so waiting does not help.
    "request too large",
];
const BAD_KEY: &[&str] = &["api key not valid", "api_key_invalid", "valid api key"];
const NO_MODEL: &[&str] = &[
    "not found",
    "not_found",
    "not exist",
    "unknown model",
    "invalid model",
    "not a valid model",
    "decommissioned",
    "no longer available",
    "has been deprecated",
];
/// Groq's code, whose message says what the model must change.
const CALL_REFUSED: &str = "tool_use_failed";
/// Ollama's words and llama.cpp's, for a slip that another try seldom repeats.
const CALL_UNREADABLE: &[&str] = &["error parsing tool call", "failed to parse tool call"];
const OVERLOADED: &[&str] = &["overloaded", "rate_limit", "rate limit"];

/// One attempt that failed.
#[derive(Debug)]
pub(super) struct Failure {
    pub(super) error: Error,
    pub(super) retry: Retry,
}

#[derive(Debug, PartialEq)]
pub(super) enum Retry {
    Never,
    Soon,
    /// The server cannot be reached or is silent, which passes only if it was there before.
    IfItHasAnswered,
    After(Duration),
    /// The server objects to the request, in these lower-case words. Another form of it may pass.
    Amended(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let passes = matches!(error.kind(), ErrorKind::Busy | ErrorKind::Connection);
        Self { retry: if passes { Retry::Soon } else { Retry::Never }, error }
    }
}

pub(super) fn cut_off() -> Error {
    Error::new(ErrorKind::Connection, "the server hung up before the reply was complete")
}

/// An error that arrives after HTTP 200.
pub(super) fn in_stream(value: &Value) -> Option<Failure> {
    let value = if value["type"] == "response.failed" { &value["response"] } else { envelope(value) };
    let is_error = |error: &&Value| error.is_object() || error.is_string();
    let error = Some(&value["error"]).filter(is_error).or((value["type"] == "error").then_some(value))?;
    let words = error.to_string().to_lowercase();
    let (kind, retry) = match () {
        () if mentions(&words, CONTEXT_FULL) => (ErrorKind::ContextFull, Retry::Never),
        () if words.contains(CALL_REFUSED) => (ErrorKind::MalformedCall, Retry::Never),
        () if mentions(&words, CALL_UNREADABLE) => (ErrorKind::MalformedCall, Retry::Soon),
        () if words.contains("insufficient_quota") => (ErrorKind::Credentials, Retry::Never),
        () if mentions(&words, OVERLOADED) => (ErrorKind::Busy, Retry::Soon),
        () if words.contains("invalid_") => (ErrorKind::Server, Retry::Amended(words.clone())),
        () => (ErrorKind::Server, Retry::Soon),
    };
    let cause = format!("the server reported an error: {}{}", message(value).unwrap_or(&words), failed_call(value));
    Some(Failure { error: Error::new(kind, cause), retry })
}

/// What Groq quotes of a call that it could not read.
fn failed_call(value: &Value) -> String {
    value["error"]["failed_generation"].as_str().map(|call| format!(" The call was: {call}")).unwrap_or_default()
}

pub(super) fn of_status(
    status: StatusCode,
    headers: &HeaderMap,
    body: &str,
    model: &str,
    settings: &Settings,
) -> Failure {
    let value: Value = serde_json::from_str(body).unwrap_or_default();
    let plain = Some(body.trim()).filter(|body| !body.is_empty() && !body.starts_with('<'));
    let said = message(&value).or(plain).or(status.canonical_reason()).unwrap_or("no reason given");
    let words = body.to_lowercase();
    let (kind, hint) = diagnose(status.as_u16(), &words, model, settings);
    let error = Error::new(kind, format!("HTTP {}: {said}{}", status.as_u16(), failed_call(&value)));
    let passes = match (header(headers, "x-should-retry"), status.as_u16()) {
        (Some(advice @ ("true" | "false")), _) => advice == "true",
        _ if kind == ErrorKind::ContextFull || words.contains("insufficient_quota") => false,
        _ if kind == ErrorKind::MalformedCall => !words.contains(CALL_REFUSED),
        // Ollama's other 500s mean a model that cannot be loaded.
        (_, code) if settings.preset.wire == Wire::Ollama => matches!(code, 429 | 502..=504),
        (_, code) => matches!(code, 408 | 409 | 429 | 500..),
    };
    let retry = match () {
        () if passes => delay(headers, &value).map_or(Retry::Soon, Retry::After),
        () if matches!(status.as_u16(), 400 | 422)
            && !matches!(kind, ErrorKind::ContextFull | ErrorKind::MalformedCall) =>
        {
            Retry::Amended(words)
        }
        () => Retry::Never,
    };
    Failure { error: hint.into_iter().fold(error, Error::with_hint), retry }
}

fn diagnose(status: u16, words: &str, model: &str, settings: &Settings) -> (ErrorKind, Option<String>) {
    let preset = settings.preset;
    let (kind, hint) = match status {
        // These quote the model, which may have written any of the words below.
        _ if words.contains(CALL_REFUSED) || mentions(words, CALL_UNREADABLE) => {
            return (ErrorKind::MalformedCall, None);
        }
        _ if matches!(status, 401 | 403) || mentions(words, BAD_KEY) => (ErrorKind::Credentials, preset.key_advice()),
        300..400 => (ErrorKind::Settings, "redirects are not followed; give the final address as the base URL".into()),
        400 | 404 if words.contains("model") && mentions(words, NO_MODEL) => match preset.wire {
            Wire::Ollama => (ErrorKind::UnknownModel, format!("the model is not pulled; run `ollama pull {model}`")),
            _ => (ErrorKind::UnknownModel, format!("choose a model that {} offers with --model", preset.name)),
        },
        404 | 405 => (ErrorKind::Settings, "check the base URL, and that the server speaks this provider's API".into()),
        _ if status == 402 || words.contains("insufficient_quota") => {
            (ErrorKind::Credentials, format!("the account at {} is out of credit", preset.name))
        }
        429 | 503 | 529 if !words.contains("request too large") => (ErrorKind::Busy, "try again later".into()),
        _ if status == 413 || mentions(words, CONTEXT_FULL) => {
            (ErrorKind::ContextFull, "shorten the request, or choose a model with a larger window".into())
        }
        _ if status == 501 || words.contains("does not support") => {
            (ErrorKind::Unsupported, "choose another model with --model".into())
        }
        _ => return (ErrorKind::Server, None),
    };
    (kind, Some(hint))
}

/// `error` without the key, which servers like to quote, and at a length fit to print.
pub(super) fn cleaned(error: &Error, secrets: &crate::text::redact::Secrets) -> Error {
    let cause = secrets.mask(&error.to_string()).split_whitespace().collect::<Vec<_>>().join(" ");
    error.hint().into_iter().fold(Error::new(error.kind(), shorten(&cause, 400)), Error::with_hint)
}

fn mentions(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(phrase))
}

/// Gemini wraps its error in an array.
fn envelope(value: &Value) -> &Value {
    value.get(0).unwrap_or(value)
}

fn message(value: &Value) -> Option<&str> {
    let value = envelope(value);
    [&value["error"]["message"], &value["error"], &value["message"], &value["detail"]]
        .into_iter()
        .find_map(Value::as_str)
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

fn delay(headers: &HeaderMap, body: &Value) -> Option<Duration> {
    let seconds = |text: &str, scale: f64| Duration::try_from_secs_f64(text.parse::<f64>().ok()? * scale).ok();
    let until = |date: &str| {
        let wait = chrono::DateTime::parse_from_rfc2822(date).ok()?.to_utc() - chrono::Utc::now();
        Some(wait.to_std().unwrap_or_default())
    };
    let details = items(&envelope(body)["error"]["details"]);
    (header(headers, "retry-after-ms").and_then(|text| seconds(text, 0.001)))
        .or_else(|| header(headers, "retry-after").and_then(|text| seconds(text, 1.0).or_else(|| until(text))))
        .or_else(|| details.iter().find_map(|detail| seconds(text(&detail["retryDelay"]).strip_suffix('s')?, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(status: u16, headers: &[(&'static str, &str)], body: &str) -> (ErrorKind, Retry) {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let failure = of_status(status.try_into().unwrap(), &headers, body, "m", &Settings::new("openai").unwrap());
        (failure.error.kind(), failure.retry)
    }

    #[test]
    fn the_servers_delay_is_found_wherever_it_stands() {
        let after = |millis| (ErrorKind::Busy, Retry::After(Duration::from_millis(millis)));
        assert_eq!(read(429, &[("retry-after-ms", "250"), ("retry-after", "9")], ""), after(250));
        assert_eq!(read(529, &[("retry-after", "1.5")], ""), after(1500));
        assert_eq!(read(503, &[("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT")], ""), after(0));
        assert_eq!(read(429, &[], r#"[{"error": {"details": [{}, {"retryDelay": "7s"}]}}]"#), after(7000));
        assert_eq!(read(429, &[("retry-after", "-1")], ""), (ErrorKind::Busy, Retry::Soon));
    }

    #[test]
    fn lasting_failures_are_not_retried() {
        assert_eq!(read(500, &[("x-should-retry", "false")], ""), (ErrorKind::Server, Retry::Never));
        assert_eq!(read(429, &[], "insufficient_quota"), (ErrorKind::Credentials, Retry::Never));
        assert_eq!(read(400, &[], "maximum context length; max_tokens"), (ErrorKind::ContextFull, Retry::Never));
        assert_eq!(read(404, &[], "The model `m` does not exist"), (ErrorKind::UnknownModel, Retry::Never));
        for gone in ["Model Not Exist", "Unknown model: m", "Invalid model identifier"] {
            assert_eq!(read(400, &[], gone).0, ErrorKind::UnknownModel, "{gone}");
        }
        assert_eq!(read(404, &[], "404 page not found"), (ErrorKind::Settings, Retry::Never));
    }
}
