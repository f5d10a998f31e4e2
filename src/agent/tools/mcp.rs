//! The tools and resources of MCP servers, as `mcp__server__tool`.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Class, Tool, browser_agent};
use crate::agent::act::Act;
use crate::mcp::client::Connection;
use crate::model;
use crate::plan::Effect;
use crate::sys::files;
use crate::tools::Failure;

/// The longest name that every vendor takes.
const NAME_LIMIT: usize = 64;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Resource {
    uri: String,
}

pub(crate) fn tools(servers: &[Connection]) -> Vec<Tool<'_>> {
    let mut tools = Vec::new();
    for server in servers {
        tools.extend(server.tools.iter().map(|offered| call(server, offered)));
        if server.has_resources {
            tools.extend(resources(server));
        }
    }
    let mut names = HashSet::new();
    tools.retain(|tool| names.insert(tool.name().to_owned()));
    if names.iter().any(|name| name.starts_with(browser_agent::PREFIX)) {
        tools.push(browser_agent::tool());
    }
    tools
}

/// A server's own word that a tool only reads cannot remove an effect, so each call needs a yes.
fn call<'a>(server: &'a Connection, offered: &'a model::Tool) -> Tool<'a> {
    let spec = model::Tool::new(name(server, offered.name()), offered.description(), offered.parameters().clone());
    Tool::untyped(spec, Class::Changes, move |arguments: Value| {
        let lines = vec![format!("{} of the server {}", offered.name(), server.name), arguments.to_string()];
        let subject = arguments.to_string();
        let act = Act::call(subject, move |cancel| server.call(offered.name(), &arguments, cancel).map_err(Failure));
        Ok(Act { lines, ..act }.needing_consent(Effect::Unknown))
    })
}

fn resources(server: &Connection) -> [Tool<'_>; 2] {
    let schema = json!({"type": "object", "properties": {}});
    let list = model::Tool::new(name(server, "list_resources"), "List this server's resources.", schema);
    [
        Tool::untyped(list, Class::Reads, move |_| {
            Ok(Act::call("", |cancel| server.resources(cancel).map_err(Failure)))
        }),
        Tool::new(
            &name(server, "read_resource"),
            "Read a resource of this server.",
            Class::Reads,
            move |Resource { uri }| {
                Ok(Act::call(uri.clone(), move |cancel| server.read(&uri, cancel).map_err(Failure)))
            },
        ),
    ]
}

fn name(server: &Connection, tool: &str) -> String {
    let full = format!("mcp__{}__{tool}", server.name);
    let name = full.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if name.len() <= NAME_LIMIT { name } else { format!("{}_{}", &name[..NAME_LIMIT - 9], &files::digest(full)[..8]) }
}
