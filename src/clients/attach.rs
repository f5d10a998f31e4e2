//! Our MCP server's entry in an agent's settings.

use serde_json::{Value, json};

use super::document::Document;
use super::edits::{self, Edit};
use super::{Client, Places, Result, TOKEN_VARIABLE};

/// Not `zyra`, which may be the toolkit's own server.
const NAME: &str = "zyra-wizard";
const LOCAL_KEYS: [&str; 5] = ["command", "args", "env", "env_vars", "cwd"];
const REMOTE_KEYS: [&str; 5] = ["url", "headers", "http_headers", "env_http_headers", "bearer_token_env_var"];
/// All that says which store is meant, and how to sign in to it.
const PASSED_ON: [&str; 7] =
    ["ZYRA_DATABASE_URL", "ZYRA_MCP_ENABLED", "PGPASSWORD", "PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY"];

/// How an attached client reaches us.
pub(crate) enum Attachment {
    Program(String),
    Url(String),
}

pub(crate) fn attachment(client: Client, places: &Places) -> Result<Option<Attachment>> {
    let (path, servers) = client.servers(places);
    // Most people have never attached it, and what else is in its file is not for us to judge.
    if !edits::read(&path).is_ok_and(|text| text.is_some_and(|text| text.contains(NAME))) {
        return Ok(None);
    }
    let entry = Document::open(&path)?.get(&[servers, NAME]);
    let text = |key: &str| entry[key].as_str().map(str::to_owned);
    Ok(text("command").map(Attachment::Program).or_else(|| text("url").map(Attachment::Url)))
}

/// What the user has added to our entry stays: options after `mcp serve`, variables, a list of tools, a credential.
pub(crate) fn attach(client: Client, url: Option<&str>, places: &Places) -> Result<Edit> {
    let (path, servers) = client.servers(places);
    let mut document = Document::open(&path)?;
    let (entry, old) = ([servers, NAME], document.get(&[servers, NAME]));
    let mut set = |key: &str, value: Value| document.set(&entry, key, &value);
    if client != Client::Codex {
        set(
            "type",
            json!(if url.is_some() {
                "http"
            } else if client == Client::Copilot {
                "local"
            } else {
                "stdio"
            }),
        )?;
    }
    if client == Client::Copilot && old["tools"].is_null() {
        set("tools", json!(["*"]))?;
    }
    if let Some(url) = url {
        LOCAL_KEYS.iter().try_for_each(|key| set(key, Value::Null))?;
        if old["url"] != url {
            // A credential for one server must not go to another.
            REMOTE_KEYS.iter().try_for_each(|key| set(key, Value::Null))?;
            set("url", json!(url))?;
            let header = |prefix: &str| json!({"Authorization": format!("Bearer ${{{prefix}{TOKEN_VARIABLE}}}")});
            match client {
                Client::Codex => set("bearer_token_env_var", json!(TOKEN_VARIABLE))?,
                Client::Claude | Client::Copilot => set("headers", header(""))?,
                _ => set("headers", header("env:"))?,
            }
        }
        return Ok(document.finish());
    }
    REMOTE_KEYS.iter().try_for_each(|key| set(key, Value::Null))?;
    set("command", json!(places.own_program()?))?;
    if old["args"][0] != "mcp" || old["args"][1] != "serve" {
        set("args", json!(["mcp", "serve"]))?;
    }
    // Codex passes on only the variables that are named.
    if client == Client::Codex && old["env_vars"].is_null() {
        set("env_vars", json!(PASSED_ON))?;
    }
    if let Some(state) = places.chosen_state()? {
        document.set(&[servers, NAME, "env"], "ZYRA_HOME", &json!(state))?;
    }
    Ok(document.finish())
}

pub(crate) fn detach(client: Client, places: &Places) -> Result<Edit> {
    let (path, servers) = client.servers(places);
    let mut document = Document::open(&path)?;
    document.set(&[servers], NAME, &Value::Null)?;
    Ok(document.finish())
}
