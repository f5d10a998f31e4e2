//! `views`, `sync` and `issues`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use reqwest::Url;
use serde_json::json;

use super::show::{Output, when};
use crate::cli::http::{self, Credential, Session};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Kind, Result, memory};
use crate::memory::views::{Access, Issue, Report, Settlement, Target, ViewState};
use crate::memory::{Actor, Handlers, Memory};
use crate::text::display::count;

const DEFAULT_PERIOD: u64 = 60;
const FIRST_VIEW: &str = "`zyra memory views add SCOPE --git REMOTE` adds one";

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// List the memory's views: the git folders and Confluence pages where people can read and edit its records
    #[command(after_help = "Examples:\n  zyra memory views\n  zyra memory views add user --git ~/notes.git")]
    Views {
        #[command(subcommand)]
        command: Option<Views>,
    },
    /// Sync the memory with its views: publish approved records, and take edits back as proposals
    #[command(after_help = "Examples:\n  zyra memory sync\n  zyra memory sync department:ocean")]
    Sync {
        /// The scopes whose views to sync [default: all]
        #[arg(value_name = "SCOPE")]
        scopes: Vec<String>,
    },
    /// List the conflicts and other sync issues of the memory's views
    #[command(after_help = "Examples:\n  zyra memory issues\n  zyra memory issues settle s-5be1c07a94 keep-view")]
    Issues {
        #[command(subcommand)]
        command: Option<Issues>,
        /// Also list those that are dismissed, or settled and waiting for a sync
        #[arg(long)]
        all: bool,
    },
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Views {
    /// Give a memory scope its view
    #[command(after_help = "Examples:
  zyra memory views add repository --git git@example.org:ocean/waves.git --folder docs/memory
  zyra memory views add department:ocean --confluence https://example.atlassian.net/wiki/spaces/OC/pages/98311")]
    Add(Add),
    /// Stop syncing a memory scope's view, and leave its files or pages as they are
    #[command(visible_alias = "rm", after_help = "Examples:\n  zyra memory views remove department:ocean")]
    Remove {
        /// The scope
        #[arg(value_name = "SCOPE")]
        scope: String,
    },
}

#[derive(Debug, clap::Args)]
pub(super) struct Add {
    /// The scope whose approved records the view shows
    #[arg(value_name = "SCOPE")]
    scope: String,
    /// The URL or path of a git repository that you can push to
    #[arg(long, value_name = "REMOTE", required_unless_present = "confluence")]
    git: Option<String>,
    /// The branch to commit to [default: the remote's]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// The folder of the repository that holds the records [default: memory/LEVEL-KEY]
    #[arg(long, value_name = "FOLDER")]
    folder: Option<String>,
    /// The address of the Confluence Cloud page whose children are the records
    #[arg(long, value_name = "URL", conflicts_with_all = ["git", "branch", "folder"])]
    confluence: Option<String>,
    /// That page's id, if the address does not hold it
    #[arg(long, value_name = "ID", conflicts_with = "git")]
    parent: Option<String>,
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Issues {
    /// Say what the next sync should do about a sync issue
    #[command(after_help = "Examples:\n  zyra memory issues settle s-5be1c07a94 keep-memory")]
    Settle {
        /// The id of the issue
        #[arg(value_name = "ID")]
        id: String,
        /// What to do
        #[arg(value_name = "CHOICE", ignore_case = true)]
        choice: Settlement,
    },
}

pub(super) fn run(command: Command, admin: &Actor, context: &Context, out: &Output<'_>) -> Result {
    let memory = memory::open(context)?;
    match command {
        Command::Views { command: None } => list(&memory.sync_state(admin)?.views, out),
        Command::Views { command: Some(Views::Add(add)) } => {
            let scope = memory.add_view(admin, &add.scope, target(&add, context)?)?;
            let view = memory.sync_state(admin)?.views.into_iter().find(|view| view.scope == scope);
            let location = view.as_ref().map_or("", |view| &view.location);
            out.either(&view, format_args!("The view of {scope} is {location}."))?;
            out.ui.notice("`zyra memory sync` publishes its records there.");
            Ok(())
        }
        Command::Views { command: Some(Views::Remove { scope }) } => {
            let scope = memory.remove_view(admin, &scope)?;
            out.either(&json!({"scope": scope}), format_args!("Removed the view of {scope}; its documents stay."))
        }
        Command::Sync { scopes } => sync(&scopes, &memory, admin, context, out),
        Command::Issues { command: None, all } => {
            let mut issues = memory.sync_state(admin)?.issues;
            issues.retain(|issue| all || issue.settlement.is_none());
            if out.json || issues.is_empty() {
                return out.json_or_notice(&json!({"issues": issues}), "There are no sync issues.");
            }
            issues.iter().try_for_each(|issue| show_issue(issue, out))?;
            out.ui.notice("Mend the document, or run `zyra memory issues settle ID CHOICE`.");
            Ok(())
        }
        Command::Issues { command: Some(Issues::Settle { id, choice }), .. } => {
            let issue = memory.settle_issue(admin, &id, choice)?;
            let done = if choice == Settlement::Dismiss { "is dismissed" } else { "is settled at the next sync" };
            out.either(&issue, format_args!("{} {done}.", issue.id))
        }
    }
}

pub(super) fn register(handlers: &mut Handlers, context: &Context) -> Result {
    let seconds = context.config()?.memory.sync_seconds.unwrap_or(DEFAULT_PERIOD);
    handlers.sync_views(access(context), (seconds > 0).then(|| Duration::from_secs(seconds)));
    Ok(())
}

pub(super) fn cache(context: &Context) -> PathBuf {
    context.state.join("cache/views")
}

fn access(context: &Context) -> Access {
    let account = context.env().get("CONFLUENCE_EMAIL").zip(context.env().get("CONFLUENCE_TOKEN"));
    let own_host = context.env().get("CONFLUENCE_HOST");
    Access {
        cache: cache(context),
        confluence: Box::new(move |url| {
            let (user, password) = account.clone().ok_or("set CONFLUENCE_EMAIL and CONFLUENCE_TOKEN")?;
            check_site(url, own_host.as_deref())?;
            Ok(Box::new(Session::new(url, Credential::Basic { user, password })?))
        }),
    }
}

/// A view's address comes from the store, which others may share, so it alone does not earn this user's token.
fn check_site(url: &Url, own_host: Option<&str>) -> std::result::Result<(), String> {
    let host = url.host_str().unwrap_or_default();
    let is_known =
        host.ends_with(".atlassian.net") || host == "api.atlassian.com" || crate::providers::http::is_loopback(url);
    if is_known || own_host.is_some_and(|own| own.trim().eq_ignore_ascii_case(host)) {
        return Ok(());
    }
    Err(format!("{host} is not Atlassian's; if it is your site, set CONFLUENCE_HOST={host} to sign in there"))
}

fn target(add: &Add, context: &Context) -> Result<Target> {
    let Some(remote) = &add.git else {
        let url = http::secure_url(add.confluence.as_deref().unwrap_or_default()).map_err(Error::usage)?;
        return Ok(Target::confluence(&url, add.parent.clone())?);
    };
    let path = context.cwd.join(remote);
    let remote = match path.canonicalize() {
        Ok(found) => found.to_string_lossy().into_owned(),
        Err(error) if !remote.contains(':') => return Err(Error::file("open", &path, error)),
        Err(_) => remote.trim().to_owned(),
    };
    Ok(Target::Git { remote, branch: add.branch.clone(), folder: add.folder.clone().unwrap_or_default() })
}

fn sync(names: &[String], memory: &Memory, admin: &Actor, context: &Context, out: &Output<'_>) -> Result {
    let scopes = memory.viewed_scopes(names)?;
    if scopes.is_empty() {
        return Err(Error::failed("there are no views").hint(FIRST_VIEW));
    }
    let (access, stop, mut reports) = (access(context), context.interrupt(), Vec::new());
    for scope in scopes {
        let bar = out.ui.progress(&format!("Syncing {scope}"), None);
        let report = memory.sync(admin, &scope, &access, stop);
        drop(bar);
        if stop.load(Ordering::Relaxed) {
            return Err(Error::silent(Kind::Interrupted));
        }
        let report = report?;
        match &report.error {
            Some(error) => out.ui.report(&Error::failed(format_args!("{scope}: {error}"))),
            None if !out.json => out.ui.print(format_args!("{scope}: {}", summary(&report)))?,
            None => {}
        }
        reports.push(report);
    }
    if out.json {
        out.ui.json(&json!({"views": reports}))?;
    } else {
        if reports.iter().any(|report| report.proposed > 0) {
            out.ui.notice("`zyra memory review` shows the proposals.");
        }
        if reports.iter().any(|report| report.issues > 0) {
            out.ui.notice("`zyra memory issues` shows the issues.");
        }
    }
    if reports.iter().all(|report| report.error.is_none()) { Ok(()) } else { Err(Error::silent(Kind::Failed)) }
}

fn summary(report: &Report) -> String {
    format!("{} published, {} proposed, {}", report.published, report.proposed, count(report.issues, "issue"))
}

fn list(views: &[ViewState], out: &Output<'_>) -> Result {
    if out.json || views.is_empty() {
        return out.json_or_notice(&json!({"views": views}), format_args!("There are no views; {FIRST_VIEW}."));
    }
    let row = |view: &ViewState| {
        let last = match &view.last_sync {
            None => Line::plain("never"),
            Some(Report { at, error: Some(error), .. }) => {
                Line::styled(Tone::Danger, format!("{}: {error}", when(*at)))
            }
            Some(report) => Line::plain(when(report.at)),
        };
        vec![Line::plain(&view.scope), Line::plain(&view.location), Line::plain(view.open_issues), last]
    };
    out.ui.table(&["SCOPE", "VIEW", "ISSUES", "LAST SYNC"], views.iter().map(row))
}

fn show_issue(issue: &Issue, out: &Output<'_>) -> Result {
    let heading = Line::styled(Tone::Accent, &issue.id).add(Tone::Warning, format_args!("  {}  ", issue.kind.name()));
    out.ui.show(&heading.text(format_args!("{} ({})", issue.place, issue.scope)))?;
    out.ui.print(format_args!("  {}", issue.message.replace('\n', "\n  ")))?;
    if !issue.diff.is_empty() {
        out.ui.show(&Line::styled(Tone::Dim, "  the record (-) and the view's text (+):"))?;
        out.diff(&issue.diff, "    ")?;
    }
    let choices: Vec<_> = issue.choices.iter().map(|choice| choice.name()).collect();
    match issue.settlement {
        Some(choice) => out.ui.print(format_args!("  settled: {}", choice.name())),
        None => out.ui.print(format_args!("  choices: {}", choices.join(", "))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_goes_only_to_atlassian_or_a_host_that_its_owner_names() {
        for (site, own_host, is_taken) in [
            ("https://ocean.atlassian.net", None, true),
            ("https://api.atlassian.com/ex/confluence/c1", None, true),
            ("https://wiki.example.org", Some("Wiki.example.org"), true),
            ("https://wiki.example.org", None, false),
            ("https://notatlassian.net", None, false),
            ("https://a.atlassian.net.example.org", Some("wiki.example.org"), false),
        ] {
            assert_eq!(check_site(&site.parse().unwrap(), own_host).is_ok(), is_taken, "{site}");
        }
    }
}
