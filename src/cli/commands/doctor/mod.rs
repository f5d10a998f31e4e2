//! `zyra doctor`.

mod crew;
mod memory;
mod memory_team;
mod provider;
mod sandbox;
mod setup;

use serde::Serialize;

use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Error, Kind, Result};

/// Each returns what it found. An error is a finding too, under the name beside it.
type Examination = (&'static str, fn(&Context) -> Result<Vec<Finding>>);

const EXAMINATIONS: &[Examination] = &[
    ("state", setup::state),
    ("config", setup::config),
    ("provider", provider::examine),
    ("toolkit", setup::toolkit),
    ("manifest", setup::manifest),
    ("trust", setup::trust),
    ("sandbox", sandbox::examine),
    ("memory", memory::examine),
    ("view", memory_team::views),
    ("attach", memory_team::attachments),
    ("skills", memory_team::skills),
    ("hooks", memory_team::hooks),
    ("agent client", memory_team::agent_client),
    ("agent", |context| super::agent::setup::settings(&[context]).map(|_| Vec::new())),
    ("mcp", |context| super::mcp::registry::check(context).map(|()| Vec::new())),
    ("crew", crew::examine),
];

/// Check the installation and the settings, and say how to mend what is wrong
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra doctor\n  zyra doctor --json")]
pub(crate) struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    status: Status,
    detail: String,
    hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Warning,
    Error,
}

impl Finding {
    fn ok(name: &'static str, detail: impl ToString) -> Self {
        Self { name, status: Status::Ok, detail: detail.to_string(), hint: None }
    }

    fn warning(name: &'static str, detail: impl ToString, hint: impl ToString) -> Self {
        Self { status: Status::Warning, hint: Some(hint.to_string()), ..Self::ok(name, detail) }
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Line>> {
        let status = match self.status {
            Status::Ok => Line::styled(Tone::Good, "ok"),
            Status::Warning => Line::styled(Tone::Warning, "warning"),
            Status::Error => Line::styled(Tone::Danger, "error"),
        };
        let mut lines = self.detail.lines().map(Line::plain);
        let first = vec![status, self.name.into(), lines.next().unwrap_or_default()];
        let hint = self.hint.as_ref().map(|hint| Line::styled(Tone::Accent, "hint: ").text(hint));
        std::iter::once(first).chain(lines.chain(hint).map(|line| vec![Line::default(), Line::default(), line]))
    }
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let mut findings: Vec<Finding> = Vec::new();
    for (name, examine) in EXAMINATIONS {
        let found = examine(context);
        context.check_interrupt()?;
        match found {
            Ok(found) => findings.extend(found),
            // One broken file fails every examination that reads it.
            Err(error) if findings.iter().any(|earlier| earlier.detail == error.message) => {}
            Err(error) => {
                findings.push(Finding { name, status: Status::Error, detail: error.message, hint: error.hint })
            }
        }
    }
    let is_healthy = findings.iter().all(|finding| finding.status != Status::Error);
    if args.json {
        context.ui.json(&serde_json::json!({ "ok": is_healthy, "checks": findings }))?;
    } else {
        findings.iter_mut().flat_map(|finding| &mut finding.hint).for_each(|hint| *hint = context.ui.advised(&hint));
        context.ui.table(&[], findings.iter().flat_map(Finding::rows))?;
    }
    if is_healthy { Ok(()) } else { Err(Error::silent(Kind::Failed)) }
}
