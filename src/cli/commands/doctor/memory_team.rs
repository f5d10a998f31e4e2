//! Memory's views, and what joins other agents to it.

use std::collections::BTreeMap;
use std::path::Path;

use super::Finding;
use crate::cli::commands::memory::agents::{self, remote};
use crate::cli::{Context, Result, memory, memory_setup};
use crate::clients::attach::{self, Attachment};
use crate::clients::{Client, TOKEN_VARIABLE, hooks, skills};
use crate::memory::views::{Report, Target, ViewState};
use crate::memory::{Actor, Role};
use crate::text::display::count;

pub(super) fn views(context: &Context) -> Result<Vec<Finding>> {
    let Some(memory) = memory::open_if_used(context)? else { return Ok(Vec::new()) };
    // A store that does not open has a finding of its own.
    if memory.status().is_err() {
        return Ok(Vec::new());
    }
    Ok(memory.sync_state(&Actor::new("doctor", Role::Reader))?.views.iter().map(|it| view(it, context)).collect())
}

fn view(view: &ViewState, context: &Context) -> Finding {
    let warn = |cause: &str, hint: &str| Finding::warning("view", format_args!("{}: {cause}", view.scope), hint);
    let has_account = || ["CONFLUENCE_EMAIL", "CONFLUENCE_TOKEN"].iter().all(|name| context.env().get(name).is_some());
    match (&view.target, &view.last_sync) {
        (Target::Git { .. }, _) if which::which("git").is_err() => warn("git is not on PATH", "install git"),
        (Target::Confluence { .. }, _) if !has_account() => {
            warn("there is no Confluence account to sync with", "set CONFLUENCE_EMAIL and CONFLUENCE_TOKEN")
        }
        (_, None) => warn("it has never been synced", "run `zyra memory sync`"),
        (_, Some(Report { error: Some(error), .. })) => warn(error, "mend that, and run `zyra memory sync`"),
        _ if view.open_issues > 0 => warn(&count(view.open_issues, "sync issue"), "see `zyra memory issues`"),
        _ => Finding::ok("view", format_args!("{}: {}", view.scope, view.location)),
    }
}

pub(super) fn attachments(context: &Context) -> Result<Vec<Finding>> {
    let (places, mut findings) = (agents::places(context)?, Vec::new());
    for client in Client::all() {
        findings.push(match attach::attachment(client, &places) {
            Ok(None) => continue,
            Err(error) => {
                Finding::warning("attach", error.message, format_args!("mend it; {client} cannot read it either"))
            }
            Ok(Some(Attachment::Url(url))) if std::env::var_os(TOKEN_VARIABLE).is_none() => {
                let hint = format_args!("set {TOKEN_VARIABLE} where it starts");
                Finding::warning("attach", format_args!("{client} uses {url}, and there is no token here"), hint)
            }
            Ok(Some(Attachment::Url(url))) => Finding::ok("attach", format_args!("{client} uses {url}")),
            Ok(Some(Attachment::Program(_))) if !memory_setup::offers_mcp(context)? => {
                let detail = format_args!("{client} is attached, but MCP is switched off for memory");
                Finding::warning("attach", detail, "switch it on, or let the agent use `zyra memory agent`")
            }
            Ok(Some(Attachment::Program(program))) => {
                starts("attach", "attach", &client.to_string(), &program, context)?
            }
        });
    }
    Ok(findings)
}

pub(super) fn skills(context: &Context) -> Result<Vec<Finding>> {
    let (checkout, mut findings) = (agents::checkout(None, context).ok(), BTreeMap::new());
    let places = agents::places(context)?;
    for place in [None].into_iter().chain(checkout.as_deref().map(Some)) {
        for client in Client::all() {
            let Ok(Some((folder, is_current))) = skills::installed(client, place, &places) else { continue };
            let repo = if place.is_some() { " --repo ." } else { "" };
            let hint = format!("run `zyra memory skills install --clients {client}{repo}`");
            let finding = match is_current {
                true => Finding::ok("skills", folder.display()),
                false => Finding::warning("skills", format_args!("{} is out of date", folder.display()), hint),
            };
            findings.entry(folder).or_insert(finding);
        }
    }
    Ok(findings.into_values().collect())
}

pub(super) fn hooks(context: &Context) -> Result<Vec<Finding>> {
    let Ok(checkout) = agents::checkout(None, context) else { return Ok(Vec::new()) };
    let finding = |hook: &hooks::Installed| starts("hooks", "hooks install", &hook.client, &hook.program, context);
    hooks::installed(&checkout)?.iter().map(finding).collect()
}

pub(super) fn agent_client(context: &Context) -> Result<Vec<Finding>> {
    let detail = match remote::is_set_up().then(|| remote::address(context)).transpose()? {
        None => return Ok(Vec::new()),
        Some(None) => "only MCP is enabled".to_owned(),
        Some(Some(_)) => remote::Remote::connect(context).map(|server| format!("{} at {}", server.role, server.url))?,
    };
    Ok(vec![Finding::ok("agent client", detail)])
}

/// Whether `program` is still this one, under either of its names. `command` would make it so.
fn starts(name: &'static str, command: &str, client: &str, program: &str, context: &Context) -> Result<Finding> {
    let (own, detail) = (context.own_program()?.canonicalize().ok(), format!("{client} starts {program}"));
    let hint = format!("run `zyra memory {command} --clients {client}`");
    Ok(match Path::new(program).canonicalize() {
        Err(_) => Finding::warning(name, detail + ", which is gone", hint),
        Ok(real) if own.is_some_and(|own| own.parent() == real.parent()) => Finding::ok(name, detail),
        Ok(_) => Finding::warning(name, detail + ", which is not this installation", hint),
    })
}
