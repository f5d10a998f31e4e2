//! The MCP servers in the user's and the project's `mcp.json`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::cli::project::ProjectFile;
use crate::cli::{Context, Error, Result};
use crate::mcp::client::{Entry, Servers};
use crate::sys::files::{self, Access};
use crate::text::redact::Secrets;

const FILE: &str = "mcp.json";
const KEY: &str = "mcpServers";
const START_LIMIT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scope {
    /// ~/.zyra/mcp.json
    #[value(alias = "local")]
    User,
    /// .zyra/mcp.json
    Project,
}

#[derive(serde::Serialize)]
pub(super) struct Listed {
    pub(super) name: String,
    pub(super) scope: Scope,
    pub(super) trusted: bool,
    #[serde(flatten)]
    pub(super) entry: Entry,
}

/// One file, with the keys that other programs keep in it.
pub(super) struct Registry {
    pub(super) path: PathBuf,
    pub(super) servers: Map<String, Value>,
    pub(super) is_trusted: bool,
    rest: Map<String, Value>,
}

impl Registry {
    pub(super) fn open(scope: Scope, context: &Context) -> Result<Self> {
        let (project, users) = (context.project(), context.state.join(FILE));
        let path = if scope == Scope::User { users.clone() } else { project.place_for(FILE) };
        let file = project.read(&path)?;
        let is_trusted = path == users || file.as_ref().is_none_or(|file| file.trusted);
        let text = file.map(|file| file.text).filter(|text| !text.trim().is_empty());
        let invalid = |error| Error::settings(&path, error);
        let mut rest: Map<_, _> = serde_json::from_str(text.as_deref().unwrap_or("{}")).map_err(invalid)?;
        let servers = rest.shift_remove(KEY).map(serde_json::from_value).transpose().map_err(invalid)?;
        Ok(Self { path, servers: servers.unwrap_or_default(), is_trusted, rest })
    }

    /// The user's own change keeps the file trusted, but does not vouch for what was untrusted in it.
    pub(super) fn save(&self, context: &Context) -> Result {
        let mut all = self.rest.clone();
        all.insert(KEY.to_owned(), self.servers.clone().into());
        let text = format!("{:#}\n", Value::from(all));
        files::write_atomic(&self.path, &text, Access::Private).map_err(|it| Error::file("write", &self.path, it))?;
        let file = ProjectFile { path: self.path.clone(), text, trusted: true };
        if self.is_trusted { context.project().trust(&file) } else { Ok(()) }
    }
}

/// Fails if a file cannot be read.
pub(in crate::cli) fn check(context: &Context) -> Result {
    [Scope::User, Scope::Project].into_iter().try_for_each(|scope| Registry::open(scope, context).map(drop))
}

/// The user's servers, and then the project's. What cannot be read costs a warning.
pub(super) fn all(context: &Context) -> Vec<Listed> {
    let mut listed = Vec::new();
    let has_project = context.project().setting(FILE).is_some();
    for scope in [Scope::User].into_iter().chain(has_project.then_some(Scope::Project)) {
        let Ok(file) = Registry::open(scope, context).inspect_err(|error| context.ui.warn(&error.message)) else {
            continue;
        };
        let is_lookalike = |key: &&String| key.to_lowercase().ends_with("servers");
        for key in file.rest.keys().filter(is_lookalike) {
            context.ui.warn(format_args!("{}: `{key}` is ignored; servers go under `{KEY}`", file.path.display()));
        }
        for (name, entry) in file.servers {
            match serde_json::from_value::<Entry>(entry) {
                Ok(mut entry) => {
                    entry.transport = Some(entry.transport());
                    listed.push(Listed { name, scope, trusted: file.is_trusted, entry });
                }
                Err(error) => context.ui.warn(format_args!("{}: {name} is left out: {error}", file.path.display())),
            }
        }
    }
    listed
}

/// Connects to every trusted server, and adds the secrets of their entries to `secrets`.
pub(in crate::cli) fn connect(secrets: &mut Secrets, context: &Context) -> Result<Servers> {
    let (mut entries, mut failed) = (BTreeMap::new(), Vec::new());
    for Listed { name, trusted, entry, .. } in all(context) {
        let untrusted = || "review .zyra/mcp.json and run `zyra trust`".to_owned();
        match trusted.then_some(entry).ok_or_else(untrusted).and_then(|it| it.expanded(|name| context.env().get(name)))
        {
            Ok(mut entry) => {
                // A server gets the secrets that its entry names, and not the model's key.
                let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
                entry.withheld = names.filter(|name| crate::text::redact::is_secret_variable(name)).collect();
                entry.secrets().for_each(|value| secrets.add(value));
                entries.insert(name, entry);
            }
            Err(cause) => failed.push((name, cause)),
        }
    }
    let parse = |text: String| {
        let limit = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        limit.ok_or_else(|| Error::usage(format_args!("ZYRA_MCP_TIMEOUT must be a number of seconds, not `{text}`")))
    };
    let limit = context.env().get("ZYRA_MCP_TIMEOUT").map(parse).transpose()?.unwrap_or(START_LIMIT);
    let entries: Vec<_> = entries.into_iter().collect();
    let _spinner = (!entries.is_empty()).then(|| context.ui.progress("Connecting to MCP servers", None));
    let mut servers = Servers::connect(&entries, &context.cwd, limit, context.interrupt()).map_err(Error::failed)?;
    servers.failed.extend(failed);
    servers.failed.iter_mut().for_each(|(_, cause)| *cause = secrets.mask_known(cause));
    Ok(servers)
}

/// How each server is doing.
pub(in crate::cli) fn states(servers: &Servers) -> Vec<(&str, String)> {
    let connected = servers.connected.iter().map(|server| {
        let tools = crate::text::display::count(server.tools.len(), "tool");
        (server.name.as_str(), format!("connected: {tools}{}", if server.has_resources { ", resources" } else { "" }))
    });
    connected.chain(servers.failed.iter().map(|(name, cause)| (name.as_str(), format!("failed: {cause}")))).collect()
}
