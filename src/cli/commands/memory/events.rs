//! `events`.

use serde_json::json;

use super::show::{Output, when};
use crate::cli::ui::{Line, Tone};
use crate::cli::values::at_least_one;
use crate::cli::{Context, Result, memory};
use crate::memory::{Actor, Event, Gathered, Progress};
use crate::sys::files;
use crate::text::display::shorten;

#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Show at most this many
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = at_least_one())]
    limit: usize,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Send the memory an event, which it draws facts from if the policy allows
    #[command(
        after_help = "Examples:\n  zyra memory events send \"Decision: frames are PNG\" --source ci --type release"
    )]
    Send {
        /// The event's text, or - to read it from stdin
        #[arg(value_name = "TEXT", allow_hyphen_values = true)]
        text: String,
        /// What it comes from
        #[arg(long, value_name = "SOURCE")]
        source: String,
        /// What happened
        #[arg(long = "type", value_name = "TYPE")]
        kind: String,
        /// The scope that its facts apply to
        #[arg(long, value_name = "SCOPE")]
        scope: Option<String>,
        /// The same id again changes nothing more [default: a digest of the event]
        #[arg(long, value_name = "ID")]
        id: Option<String>,
    },
}

pub(super) fn run(args: Args, actor: &Actor, context: &Context, out: &Output<'_>) -> Result {
    let memory = memory::open(context)?;
    let Some(Command::Send { text, source, kind, scope, id }) = args.command else {
        let events = memory.events(args.limit)?;
        if out.json {
            return out.ui.json(&json!({"results": events}));
        } else if events.is_empty() {
            out.ui.notice("No event has been gathered. `zyra memory policy` shows which would be.");
            return Ok(());
        }
        return out.ui.table(&["RECEIVED", "SOURCE", "TYPE", "STATUS", "RESULT"], events.iter().map(row));
    };
    let text = super::text_or_stdin(text, context)?;
    let digest = files::digest(json!([kind, scope, context.cwd.to_string_lossy(), text]).to_string());
    let id = id.unwrap_or_else(|| digest[..16].to_owned());
    let event = memory.ingest(actor, Event { id, source, kind, scope, text })?;
    out.either(&event, format_args!("{} {}", event.status, result(&event)))?;
    if event.status == Progress::Queued && !out.json {
        out.ui.notice("A running `zyra memory serve` draws its facts; so does `zyra memory jobs run`.");
    }
    Ok(())
}

fn result(event: &Gathered) -> String {
    let facts = event.facts.iter().map(|fact| format!("{} {}", fact.outcome, fact.id));
    let parts: Vec<_> = facts.chain(event.reason.clone()).collect();
    if parts.is_empty() { event.id.clone() } else { format!("{}: {}", event.id, parts.join(", ")) }
}

fn row(event: &Gathered) -> Vec<Line> {
    let tone = if event.status == Progress::Failed { Tone::Danger } else { Tone::Dim };
    let origin = [&event.origin.source, &event.origin.kind].map(|name| Line::plain(shorten(name, 30)));
    let outcome = [Line::styled(tone, event.status), Line::plain(shorten(&result(event), 300))];
    [Line::plain(when(event.received_at))].into_iter().chain(origin).chain(outcome).collect()
}
