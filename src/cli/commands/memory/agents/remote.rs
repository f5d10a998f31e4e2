//! A memory server, as an agent may use it.
//!
//! Invariant: the token and the address come from the process's own environment. Neither a folder's `.env` nor the
//! server's file of tokens is read, and an admin's token is refused.

use std::sync::atomic::AtomicBool;

use reqwest::{Method, Url};
use serde::Deserialize;
use serde_json::Value;

use crate::cli::http::{self, Credential, Session};
use crate::cli::{Context, Error, Kind, Result};
use crate::clients::TOKEN_VARIABLE;
use crate::memory::views::Web;
use crate::sys::files;

const URL_VARIABLE: &str = "ZYRA_AGENT_URL";
const CONFIG_VARIABLE: &str = "ZYRA_AGENT_CONFIG";
const DEFAULT_URL: &str = "http://127.0.0.1:3100";
const FORMAT: u32 = 1;

/// What an operator allows. It holds no secret.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    version: u32,
    mode: Option<Transport>,
    #[serde(alias = "enabledTransports")]
    enabled_transports: Vec<Transport>,
    url: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Auto,
    Cli,
    Mcp,
}

pub(in crate::cli::commands) struct Remote {
    pub(in crate::cli::commands) url: Url,
    pub(in crate::cli::commands) role: String,
    session: Session,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// Whether somebody has named a server.
pub(in crate::cli::commands) fn is_set_up() -> bool {
    variable(URL_VARIABLE).or_else(|| variable(CONFIG_VARIABLE)).is_some()
}

/// The server, or `None` if the operator allows only MCP.
pub(in crate::cli::commands) fn address(context: &Context) -> Result<Option<Url>> {
    let Some(path) = variable(CONFIG_VARIABLE).map(|path| context.cwd.join(path)) else {
        let url = http::secure_url(&variable(URL_VARIABLE).unwrap_or_else(|| DEFAULT_URL.to_owned()));
        return url.map(Some).map_err(|cause| Error::usage(format_args!("{URL_VARIABLE}: {cause}")));
    };
    let refused = |cause: &dyn std::fmt::Display| Error::settings(&path, cause);
    let text = files::read_text(&path, 1 << 16).map_err(|error| refused(&error))?;
    let config: Config = serde_json::from_str(&text).map_err(|error| refused(&error))?;
    if config.version != FORMAT {
        return Err(refused(&format_args!("version {} is not one that this program reads", config.version)));
    } else if config.mode.is_some_and(|mode| mode != Transport::Auto && !config.enabled_transports.contains(&mode)) {
        return Err(refused(&"its mode is not one of its enabled_transports"));
    }
    let url = http::secure_url(config.url.as_deref().unwrap_or(DEFAULT_URL)).map_err(|cause| refused(&cause))?;
    Ok((config.enabled_transports.contains(&Transport::Cli) && config.mode != Some(Transport::Mcp)).then_some(url))
}

/// From a server's list of scopes, those that apply to someone who works in `repository`.
pub(super) fn applicable(listing: &Value, repository: &str) -> Vec<Value> {
    let entries = listing["scopes"].as_array().into_iter().flatten();
    entries.filter(|it| it["applies"] == true || it["scope"] == repository).map(|it| it["scope"].clone()).collect()
}

impl Remote {
    pub(in crate::cli::commands) fn connect(context: &Context) -> Result<Self> {
        let url = address(context)?.ok_or_else(|| {
            Error::usage(format_args!("the file in {CONFIG_VARIABLE} does not enable the `cli` transport"))
        })?;
        let denied = |message: &str| {
            Error::new(Kind::Credentials, message).hint(format_args!("{TOKEN_VARIABLE} takes a reader's or a writer's"))
        };
        let token = variable(TOKEN_VARIABLE).ok_or_else(|| denied("there is no token"))?;
        let session = Session::new(&url, Credential::Bearer(token)).map_err(Error::failed)?;
        let mut remote = Self { url, role: String::new(), session };
        match remote.send(&Method::GET, "me", None) {
            Ok(me) if me["role"] == "reader" || me["role"] == "writer" => {
                me["role"].as_str().unwrap_or_default().clone_into(&mut remote.role);
                Ok(remote)
            }
            Ok(me) if me["role"] == "admin" => Err(denied("an agent must not hold the admin's token")),
            Ok(_) => Err(Error::failed(format_args!("{} is not a memory server", remote.url))),
            Err(error) if error.kind == Kind::Credentials => Err(denied("the server does not know this token")),
            Err(error) => Err(error),
        }
    }

    pub(super) fn call(&self, tool: &str, arguments: &Value) -> Result<Value> {
        self.post(&format!("tools/{tool}"), arguments)
    }

    pub(super) fn post(&self, route: &str, body: &Value) -> Result<Value> {
        self.send(&Method::POST, route, Some(body))
    }

    fn send(&self, method: &Method, route: &str, body: Option<&Value>) -> Result<Value> {
        let url = http::below(&self.url, &format!("api/{route}"));
        let answer = self.session.send(method, &url, body, &AtomicBool::new(false));
        let answer = answer.map_err(|cause| Error::failed(cause).hint("is `zyra memory serve` running there?"))?;
        let kind = if answer.status == 401 { Kind::Credentials } else { Kind::Failed };
        match ["code", "message"].map(|field| answer.body["error"][field].as_str()) {
            _ if answer.status == 200 => Ok(answer.body),
            [Some(code), Some(message)] => Err(Error::new(kind, format_args!("{code}: {message}"))),
            _ => Err(Error::new(kind, format_args!("{} answered {}", self.url, answer.status))),
        }
    }
}
