//! `zyra mcp add`, `list`, `get` and `remove`.

use std::collections::BTreeMap;

use serde_json::json;

use super::registry::{self, Listed, Registry, Scope};
use crate::cli::ui::Line;
use crate::cli::{Context, Error, Result};
use crate::mcp::client::{Entry, Transport};

const BROWSER: &str = "browser";
const NAME_LIMIT: usize = 32;

/// Add an MCP server whose tools the agent may use
///
/// The name `browser`, with no command, sets up Playwright's server.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra mcp add time -- uvx mcp-server-time
  zyra mcp add docs --url https://mcp.example.org/mcp --header 'Authorization: Bearer ${DOCS_TOKEN}'
  zyra mcp add browser --scope user")]
pub(super) struct Add {
    /// What to call it; the names of its tools start with this
    name: String,
    /// How to reach it [default: http with a URL, else stdio]
    #[arg(long, ignore_case = true)]
    transport: Option<Transport>,
    /// The address of an HTTP server
    #[arg(long)]
    url: Option<String>,
    /// A header to send, as 'Name: value'; repeat it for several
    #[arg(long)]
    header: Vec<String>,
    /// The program of a stdio server
    #[arg(long, conflicts_with = "words")]
    command: Option<String>,
    /// An argument of that program; repeat it for several
    #[arg(long, allow_hyphen_values = true)]
    arg: Vec<String>,
    /// A variable for that program, as NAME=value; repeat it for several
    #[arg(long)]
    env: Vec<String>,
    /// Where to store it
    #[arg(long, ignore_case = true, default_value = "project")]
    scope: Scope,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The program and its arguments, after --; or the URL
    #[arg(value_name = "COMMAND")]
    words: Vec<String>,
}

/// List the MCP servers
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra mcp list\n  zyra mcp list --check")]
pub(super) struct List {
    /// Connect to each, and say how that went
    #[arg(long)]
    check: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Show how an MCP server is set up, with its secrets masked
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra mcp get time --json")]
pub(super) struct Get {
    /// The server's name
    name: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Remove an MCP server
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra mcp remove time")]
pub(super) struct Remove {
    /// The server's name
    name: String,
    /// Where to remove it from [default: the project if it is there, else the user]
    #[arg(long, ignore_case = true)]
    scope: Option<Scope>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn add(args: Add, context: &Context) -> Result {
    let name = args.name;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) && !name.contains("__");
    if !is_plain || !(1..=NAME_LIMIT).contains(&name.len()) {
        return Err(Error::usage(format_args!("a name has up to {NAME_LIMIT} letters, digits, - and single _")));
    }
    let mut words = args.command.into_iter().chain(args.words).collect::<Vec<_>>();
    if name == BROWSER && words.is_empty() && args.url.is_none() {
        words = playwright();
    }
    let mut words = words.into_iter().chain(args.arg).peekable();
    let mut entry = Entry {
        transport: args.transport,
        url: args.url.or_else(|| words.next_if(|word| word.contains("://"))).unwrap_or_default(),
        command: words.next().unwrap_or_default(),
        args: words.collect(),
        env: pairs(&args.env, '=', "--env takes NAME=value")?,
        headers: pairs(&args.header, ':', "--header takes 'Name: value'")?,
        ..Entry::default()
    };
    entry.transport = Some(entry.transport());
    entry.check().map_err(|cause| Error::usage(cause).hint("see the examples in `zyra mcp add --help`"))?;
    let mut file = Registry::open(args.scope, context)?;
    if file.servers.insert(name.clone(), json!(entry)).is_some() {
        return Err(Error::failed(format_args!("{} has a server called {name} already", file.path.display()))
            .hint(format_args!("`zyra mcp remove {name}` removes it")));
    }
    file.save(context)?;
    if !file.is_trusted {
        context.ui.warn("the file's servers start only after you review it and run `zyra trust`");
    }
    if args.scope == Scope::Project && entry.secrets().any(|value| !value.contains("${")) {
        context.ui.warn("the project's file now holds a secret; keep it out of git, or write '${NAME}' in its place");
    }
    if args.json {
        return context.ui.json(&json!({ "added": name, "path": file.path.to_string_lossy() }));
    }
    context.ui.done(format_args!("Added {name} to {}", file.path.display()))
}

pub(super) fn list(args: &List, context: &Context) -> Result {
    registry::check(context)?;
    let listed: Vec<_> = registry::all(context).into_iter().map(masked).collect();
    let servers =
        args.check.then(|| registry::connect(&mut Default::default(), context)).transpose()?.unwrap_or_default();
    context.check_interrupt()?;
    let states: BTreeMap<_, _> = registry::states(&servers).into_iter().collect();
    let state = |it: &Listed| if it.trusted { states.get(&*it.name).cloned() } else { Some("untrusted".to_owned()) };
    if args.json {
        let row = |listed: &Listed| {
            let mut row = json!(listed);
            row["state"] = state(listed).into();
            row
        };
        return context.ui.json(&json!({ "servers": listed.iter().map(row).collect::<Vec<_>>() }));
    } else if listed.is_empty() {
        context.ui.notice("There are no MCP servers. `zyra mcp add` adds one.");
        return Ok(());
    }
    let row = |listed: &Listed| {
        let words = [&listed.entry.url, &listed.entry.command].into_iter().chain(&listed.entry.args);
        let target = words.map(String::as_str).collect::<Vec<_>>().join(" ").trim().to_owned();
        let scope = format!("{:?}", listed.scope).to_lowercase();
        [listed.name.clone(), scope, target, state(listed).unwrap_or_default()].map(Line::plain).into()
    };
    context.ui.table(&["NAME", "SCOPE", "SERVER", "STATE"], listed.iter().map(row))
}

pub(super) fn get(args: &Get, context: &Context) -> Result {
    let found = registry::all(context).into_iter().rfind(|listed| listed.name == args.name);
    let found = json!(masked(found.ok_or_else(|| unknown(&args.name))?));
    if args.json {
        return context.ui.json(&found);
    }
    let row = |(key, value): (&String, &serde_json::Value)| {
        vec![Line::plain(key), value.as_str().map_or_else(|| Line::plain(value), Line::plain)]
    };
    context.ui.table(&[], found.as_object().into_iter().flatten().map(row))
}

pub(super) fn remove(args: &Remove, context: &Context) -> Result {
    for scope in [Scope::Project, Scope::User].into_iter().filter(|scope| args.scope.is_none_or(|it| it == *scope)) {
        let mut file = Registry::open(scope, context)?;
        if file.servers.shift_remove(&args.name).is_some() {
            file.save(context)?;
            if args.json {
                return context.ui.json(&json!({ "removed": args.name, "path": file.path.to_string_lossy() }));
            }
            return context.ui.done(format_args!("Removed {} from {}", args.name, file.path.display()));
        }
    }
    Err(unknown(&args.name))
}

/// An installed server and browser are used where there are some, to spare the downloads.
fn playwright() -> Vec<String> {
    let find = |name: &str| which::which(name).ok().map(|path| path.display().to_string());
    let download = || ["npx", "-y", "@playwright/mcp@latest"].map(str::to_owned).into();
    let mut words = find("playwright-mcp").map_or_else(download, |program| vec![program]);
    words.extend(["--headless", "--isolated"].map(str::to_owned));
    let browser = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(find);
    words.extend(browser.into_iter().flat_map(|path| ["--executable-path".to_owned(), path]));
    words
}

fn pairs(texts: &[String], separator: char, usage: &str) -> Result<BTreeMap<String, String>> {
    let pair = |text: &String| {
        let (name, value) = text.split_once(separator).filter(|(name, _)| !name.trim().is_empty())?;
        Some((name.trim().to_owned(), value.trim().to_owned()))
    };
    texts.iter().map(pair).collect::<Option<_>>().ok_or_else(|| Error::usage(usage))
}

fn masked(listed: Listed) -> Listed {
    Listed { entry: listed.entry.masked(), ..listed }
}

fn unknown(name: &str) -> Error {
    Error::failed(format_args!("there is no MCP server called {name}")).hint("`zyra mcp list` lists them")
}
