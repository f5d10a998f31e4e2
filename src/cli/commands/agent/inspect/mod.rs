//! `zyra agent inspect`: a session as one HTML page that needs nothing else, and runs no script.

use std::path::PathBuf;

use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde_json::json;

use super::sessions;
use crate::agent::session;
use crate::agent::timeline::{Step, Timeline, What};
use crate::cli::commands::export_file;
use crate::cli::{Context, Error, Result, agents};
use crate::model::Usage;
use crate::sys::files::{self, Access};
use crate::text::display::{escape_lines, shorten};

const TEMPLATE: &str = include_str!("report.html");
const MARK: &str = r#"<meta name="generator" content="zyra agent inspect">"#;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra agent inspect --open\n  zyra agent inspect 3fa9c1 -o run.html")]
pub(super) struct Args {
    /// The session; the start or end of its id will do [default: the latest]
    session: Option<String>,
    #[command(flatten)]
    project: agents::Flag,
    /// Where to write the page [default: beside the session]
    #[arg(short, long, visible_alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show the page in your browser
    #[arg(long)]
    open: bool,
    /// Print the page's path, the totals and the steps as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let base = super::place::base(&args.project, context)?;
    let folder = sessions::folder(&base);
    let id = sessions::choose(args.session.as_deref(), &folder)?;
    let source = session::path(&folder, &id);
    let timeline = Timeline::read(&source).map_err(|error| Error::file("read", &source, error))?;
    sessions::warn_of_damage(&source, &timeline.corrupt_lines, context);
    let mut report = totals(&id, &timeline.steps, session::is_in_use(&source));
    let prices = super::setup::settings(&[&base]).map(|settings| settings.prices).unwrap_or_default();
    let files = timeline.changed_files().into_iter().map(|(path, change)| json!({"path": path, "change": change}));
    report["changed_files"] = files.collect();
    report["failures"] = failures(&timeline.steps).collect();
    report["cost_usd"] = timeline.cost(&prices).ok().into();
    let page = render(&report).map_err(|error| Error::failed(format_args!("cannot make the report: {error}")))?;
    let path = args.output.as_ref().map_or_else(|| source.with_extension("html"), |path| context.cwd.join(path));
    match &args.output {
        Some(given) if given == "-" => return context.ui.write(page),
        Some(_) => export_file::write(&path, page, |start| start.contains(MARK))?,
        None => {
            files::write_atomic(&path, page, Access::Private).map_err(|error| Error::file("write", &path, error))?
        }
    }
    report["path"] = path.to_string_lossy().into();
    if args.json { context.ui.json(&report) } else { context.ui.print(path.display()) }?;
    let unopened =
        |error| Error::failed(format_args!("cannot start a browser: {error}")).hint("open the file yourself");
    if args.open { open::that_detached(&path).map_err(unopened) } else { Ok(()) }
}

/// Each with the number of its step.
fn failures(steps: &[Step]) -> impl Iterator<Item = serde_json::Value> {
    steps.iter().enumerate().filter_map(|(number, step)| {
        let (what, reason) = match &step.what {
            What::Call(call) if call.is_error => (call.name.as_str(), call.result.as_ref()?),
            What::Turn(turn) => ("model", turn.error.as_ref()?),
            What::HookFailed { reason } => ("hook", reason),
            What::Ended { status, reason } if status == "blocked" => ("blocked", reason.as_ref()?),
            _ => return None,
        };
        // A command's last lines say why it failed.
        let lines: Vec<_> = reason.lines().filter(|line| !line.trim().is_empty()).collect();
        let gist = lines[lines.len().saturating_sub(2)..].join(" ");
        let subject =
            if let What::Call(call) = &step.what { super::console::main_argument(&call.arguments) } else { "" };
        let subject = shorten(subject.trim().lines().next().unwrap_or_default(), 90);
        Some(json!({"step": number, "what": what, "subject": subject, "reason": shorten(&gist, 240)}))
    })
}

fn totals(id: &str, steps: &[Step], is_in_use: bool) -> serde_json::Value {
    let open = if is_in_use { "running" } else { "unfinished" };
    let (mut usage, mut title, mut status) = (Usage::default(), None, open);
    let (mut turns, mut calls, mut model_ms, mut tool_ms) = (0, 0, 0_u64, 0_u64);
    for step in steps {
        match &step.what {
            What::Request { text } if !step.is_nested => (title, status) = (title.or(Some(text)), open),
            What::Turn(turn) => {
                usage += turn.usage;
                (turns, model_ms) = (turns + 1, model_ms.saturating_add(step.period.ms));
            }
            What::Call(_) => (calls, tool_ms) = (calls + 1, tool_ms.saturating_add(step.period.ms)),
            What::Ended { status: last, .. } => status = last,
            _ => {}
        }
    }
    json!({
        "session_id": id, "title": shorten(title.and_then(|it| it.lines().next()).unwrap_or(id), 120), "status": status,
        "turns": turns, "tool_calls": calls, "usage": usage, "model_ms": model_ms, "tool_ms": tool_ms, "steps": steps,
    })
}

fn render(report: &serde_json::Value) -> std::result::Result<String, minijinja::Error> {
    let mut environment = Environment::new();
    // Escaping for HTML would leave the characters that hide or reorder text.
    environment.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => minijinja::escape_formatter(out, state, &Value::from(escape_lines(text).as_ref())),
        None => minijinja::escape_formatter(out, state, value),
    });
    environment.add_filter("json", |value: Value| serde_json::to_string_pretty(&value).unwrap_or_default());
    environment.add_filter("dollars", |amount: f64| format!("${amount:.*}", if amount < 1.0 { 4 } else { 2 }));
    environment.add_filter("duration", |ms: u64| match ms {
        0..1000 => format!("{ms} ms"),
        1000..60_000 => format!("{:.1} s", ms as f64 / 1000.0),
        _ => format!("{} min {} s", ms / 60_000, ms / 1000 % 60),
    });
    environment
        .add_filter("glimpse", |text: &str| shorten(text.trim().lines().next().unwrap_or_default(), 90).into_owned());
    environment.render_named_str("report.html", TEMPLATE, Serde(report))
}
