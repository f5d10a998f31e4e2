//! `zyra wizard` and `zyra ask`: the library's wizard, with this program's settings.

mod approval;
mod changes;
mod contain;
pub(in crate::cli) mod fix;
mod host;
mod piped;
mod rehearse;
pub(in crate::cli) mod saved;
mod semantic;
mod shell_line;
pub(in crate::cli) mod trial;

use self::host::{Connection, Zyra};
use self::piped::Piped;
use super::shell_init::Shell;
use crate::cli::{Context, Error, Result, catalog, cheats, provider, sandbox};
use crate::manifest::Catalog;
use crate::repl::{self, Console};
use crate::session::{Editing, Event, Records, Session, Settings};
use crate::text::terms;

/// Plan commands from a request in plain language, check them, and run them once you agree
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  zyra wizard convert hrrr.grib2 to NetCDF --dry-run
  zwiz wizard -y --prompt \"plot temp against day from station.csv to temp.png\"
  zyra wizard --rehearse --prompt \"convert hrrr.grib2 to NetCDF\"
  zyra wizard --check \"zyra process decode-grib2 hrrr.grib2\"
  zyra wizard")]
pub(crate) struct Args {
    #[command(flatten)]
    wizard: repl::Args,
    /// Print the plan as one line for this shell, as the key of `shell-init` does
    #[arg(long, value_name = "SHELL", hide = true, requires = "prompt", conflicts_with = "json")]
    for_shell: Option<Shell>,
    #[command(flatten)]
    model: provider::Flags,
    #[command(flatten)]
    selection: catalog::Selection,
    /// Run on a copy of this folder first, show what changed, and then ask whether to apply it
    #[arg(long, conflicts_with_all = ["image", "check", "semantic"])]
    rehearse: bool,
    #[command(flatten)]
    sandbox: sandbox::Flag,
    /// Print what would be sent to the model, and send nothing
    #[arg(long)]
    show_prompt: bool,
    /// Find datasets with the toolkit's `search --semantic`
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["prompt", "words", "check", "tools", "manifests"])]
    semantic: Option<String>,
    /// How many datasets --semantic lists
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: u32,
    /// Print the search plan of --semantic
    #[arg(long)]
    show_plan: bool,
    /// Check that the provider answers, and exit
    #[arg(long, conflicts_with_all = ["init", "words", "check"])]
    test_llm: bool,
    /// Choose a provider, a model and a key, try them, and save them
    #[arg(long, conflicts_with_all = ["prompt", "words", "check", "json", "dry_run"])]
    init: bool,
    /// `-y` goes by what the rehearsal changed, and not by what the commands could do.
    #[arg(skip)]
    is_judged_by_changes: bool,
}

/// Plan a request in plain language with the programs that are installed, and run it once you agree
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra ask find files bigger than 10MB
  zyra \"replace foo with bar in m.py\" --dry-run
  zyra ask --tool git undo my last commit but keep the changes
  zyra ask")]
pub(crate) struct AskArgs {
    #[command(flatten)]
    wizard: Args,
}

pub(in crate::cli) fn ask(AskArgs { wizard: mut args }: AskArgs, context: &Context) -> Result {
    args.selection.is_open = args.selection.tools.is_empty() && args.selection.manifests.is_empty();
    args.wizard.is_filter = true;
    let is_terse = |request: &String| !request.split_whitespace().any(terms::is_stop_word);
    let request = args.wizard.request().filter(is_terse).unwrap_or_default();
    args.selection.typed = request.split_whitespace().next().map(str::to_owned);
    run(args, context)
}

pub(in crate::cli) fn run(args: Args, context: &Context) -> Result {
    let as_json = args.wizard.json;
    if args.init {
        return provider::init::run(&args.model, context);
    } else if args.test_llm {
        return provider::check::run(&provider::Choice::needing_model(&args.model, context)?, as_json, context);
    } else if let Some(text) = &args.semantic {
        return semantic::search(text, &args, context);
    } else if let Some(text) = &args.wizard.check {
        let catalog = catalog::load(&args.selection, context)?;
        let way_to_add = (!catalog.is_open()).then_some("name the program with --tool");
        return repl::check::run(text, &catalog, &context.workspace(), way_to_add, as_json, &context.ui);
    }
    if args.rehearse && args.sandbox.sandbox == Some(Some(crate::sandbox::Engine::Podman)) {
        return Err(Error::usage("a rehearsal always runs under bubblewrap").hint("leave out --sandbox=podman"));
    }
    let outcome = console(&args, context).and_then(|console| match (args.for_shell, args.wizard.request()) {
        (Some(shell), request) => fix::for_shell(console, request, shell, context),
        (None, Some(request)) if args.wizard.is_filter => answer(console, request, args.wizard.json, context),
        (None, _) => console.run(),
    });
    report_failure(outcome, &args, context)
}

/// One request of `ask`, with what is piped in.
fn answer(console: Console<'_>, request: String, is_json: bool, context: &Context) -> Result {
    // The process is about to end, so the manifests are not freed.
    let mut console = std::mem::ManuallyDrop::new(console);
    let Some(piped) = Piped::take(context)? else { return console.take(Event::Request(request)) };
    let event = piped.give_to(console.session_mut(), request)?;
    console.take(event)?;
    if is_json { Ok(()) } else { piped.print_edit(&context.ui) }
}

fn report_failure(outcome: Result, args: &Args, context: &Context) -> Result {
    // A script gets its one object even when planning never started.
    match outcome {
        Err(error) if args.wizard.json && !error.message.is_empty() => {
            repl::failure_as_json(&error.message, args.model.provider.as_deref(), &context.ui).and(Err(error))
        }
        other => other,
    }
}

fn console<'a>(args: &'a Args, context: &Context) -> Result<Console<'a>> {
    console_with(None, args, context)
}

/// With a `catalog` of its own it is for typed commands, and asks no model.
fn console_with<'a>(catalog: Option<Catalog>, args: &'a Args, context: &Context) -> Result<Console<'a>> {
    if args.rehearse || !args.wizard.is_dry() {
        super::undo::resume(context);
        sandbox::recover(context);
    }
    let connection = if catalog.is_some() { Connection::default() } else { Connection::open(&args.model, context)? };
    let records = Records::new(&context.state).with_python_history(context.home.join(".datavizhub/wizard_history"));
    let catalog = catalog.map_or_else(|| catalog::load(&args.selection, context), Ok)?;
    let settings = Settings::default().rehearse(args.rehearse).editing(editing(args, context)?);
    let mut session = Session::new(catalog, context.workspace()).with_settings(settings).with_records(records);
    if session.catalog().is_open()
        && let Some(recipes) = crate::cli::recipes::load(context)?
    {
        session = session.with_recipes(recipes);
    }
    if session.catalog().is_open() && cheats::are_present(context) {
        let context = context.clone();
        session = session.with_cheats(move |commands| cheats::about(commands, &context));
    }
    connection.give_to(&mut session);
    Console::new(session, &args.wizard, context.ui.clone(), Box::new(Zyra { args, context: context.clone() }))
}

fn editing(args: &Args, context: &Context) -> Result<Editing> {
    let mode = context.env().get("ZYRA_WIZARD_EDITOR_MODE").map(|mode| mode.trim().to_lowercase());
    match mode.as_deref() {
        Some("always") => Ok(Editing::Always),
        Some("never") => Ok(Editing::Never),
        Some("prompt") | None => Ok(Editing::OnRequest),
        // A flag wins, and a dry run edits nothing.
        Some(_) if args.wizard.edit || args.wizard.no_edit || args.wizard.is_dry() => Ok(Editing::OnRequest),
        Some(other) => {
            Err(Error::usage(format_args!("ZYRA_WIZARD_EDITOR_MODE is `{other}`")).hint("use always, never or prompt"))
        }
    }
}
