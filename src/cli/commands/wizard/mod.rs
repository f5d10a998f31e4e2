//! `zyra wizard`.

mod assist;
mod changes;
mod check;
mod contain;
mod editor;
mod execute;
mod gate;
mod interactive;
mod learn;
mod missing;
mod preview;
mod record;
mod rehearse;
pub(in crate::cli) mod report;
mod semantic;
mod session;
mod shell_line;

use std::num::NonZeroUsize;

use self::session::Session;
use super::shell_init::Shell;
use crate::cli::{Context, Error, Result, catalog, provider, sandbox};

/// Plan commands from a request in plain language, check them, and run them once you agree
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra wizard convert hrrr.grib2 to NetCDF --dry-run
  zwiz wizard -y --prompt \"plot temp against day from station.csv to temp.png\"
  zyra wizard --rehearse --prompt \"convert hrrr.grib2 to NetCDF\"
  zyra wizard --check \"zyra process decode-grib2 hrrr.grib2\"
  zyra wizard")]
pub(crate) struct Args {
    /// The request; without one, an interactive session starts
    #[arg(conflicts_with_all = ["prompt", "check", "semantic", "init", "test_llm"])]
    words: Vec<String>,
    /// The request, as one word
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Validate and explain a command without running it; exit 1 if it is invalid
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["prompt", "semantic", "init", "test_llm"])]
    check: Option<String>,
    /// Print the plan as one line for this shell, as the key of `shell-init` does
    #[arg(long, value_name = "SHELL", hide = true, requires = "prompt", conflicts_with = "json")]
    for_shell: Option<Shell>,
    #[command(flatten)]
    model: provider::Flags,
    #[command(flatten)]
    selection: catalog::Selection,
    /// Show the commands and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the plan as one JSON object; implies --dry-run
    #[arg(long)]
    json: bool,
    /// Run without asking, unless the plan is doubtful or destructive
    #[arg(short, long)]
    yes: bool,
    /// Let -y also run steps that are destructive, unverified or start other programs
    #[arg(long)]
    allow_destructive: bool,
    /// Run on a copy of this folder first, show what changed, and then ask whether to apply it
    #[arg(long, conflicts_with_all = ["image", "check", "semantic"])]
    rehearse: bool,
    #[command(flatten)]
    sandbox: sandbox::Flag,
    /// Keep only the first N commands
    #[arg(long, value_name = "N")]
    max_commands: Option<NonZeroUsize>,
    /// Always edit the commands before they run, even with -y
    #[arg(long, conflicts_with = "no_edit")]
    edit: bool,
    /// Offer only to run or cancel
    #[arg(long)]
    no_edit: bool,
    /// Ask for missing values, even with -y or --dry-run
    #[arg(long)]
    interactive: bool,
    /// Show each command with its comment
    #[arg(long)]
    explain: bool,
    /// Print the model's reply before it is read
    #[arg(long)]
    show_raw: bool,
    /// Log requests and runs to ~/.zyra/wizard_logs/
    #[arg(long)]
    log: bool,
    /// Log the model's replies too; implies --log
    #[arg(long)]
    log_raw_llm: bool,
    /// Print what would be sent to the model, and send nothing
    #[arg(long)]
    show_prompt: bool,
    /// Find datasets with the toolkit's `search --semantic`
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["prompt", "tools", "manifests"])]
    semantic: Option<String>,
    /// How many datasets --semantic lists
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: u32,
    /// Print the search plan of --semantic
    #[arg(long)]
    show_plan: bool,
    /// Check that the provider answers, and exit
    #[arg(long, conflicts_with = "init")]
    test_llm: bool,
    /// Choose a provider, a model and a key, try them, and save them
    #[arg(long, conflicts_with_all = ["prompt", "json", "dry_run"])]
    init: bool,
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

impl Args {
    fn is_dry(&self) -> bool {
        self.dry_run || self.json
    }
}

pub(super) fn ask(AskArgs { wizard: mut args }: AskArgs, context: &Context) -> Result {
    args.selection.is_open = args.selection.tools.is_empty() && args.selection.manifests.is_empty();
    run(args, context)
}

/// The user's shell has taken the quotes from a name with spaces, and the planner needs them back.
fn sentence(words: &[String]) -> String {
    let Some((first, rest)) = words.split_first() else { return String::new() };
    rest.iter().fold(first.clone(), |sentence, word| match word.contains(char::is_whitespace) || word.is_empty() {
        true if word.contains(['"', '$', '`', '\\']) => format!("{sentence} {}", crate::syntax::quote(word)),
        true => format!("{sentence} \"{word}\""),
        false => format!("{sentence} {word}"),
    })
}

pub(super) fn run(mut args: Args, context: &Context) -> Result {
    if !args.words.is_empty() {
        args.prompt = Some(sentence(&args.words));
    }
    if args.init {
        return provider::init::run(&args.model, context);
    } else if args.test_llm {
        return provider::check::run(&provider::Choice::needing_model(&args.model, context)?, args.json, context);
    } else if let Some(text) = &args.semantic {
        return semantic::search(text, &args, context);
    } else if let Some(text) = &args.check {
        return check::run(text, &args, context);
    }
    if args.rehearse && args.sandbox.sandbox == Some(Some(crate::sandbox::Engine::Podman)) {
        return Err(Error::usage("a rehearsal always runs under bubblewrap").hint("leave out --sandbox=podman"));
    }
    let request = args.prompt.as_deref().map(str::trim).filter(|request| !request.is_empty());
    let outcome = Session::new(&args, context).and_then(|session| match (request, args.for_shell) {
        // The process is about to end, and freeing a manifest word by word would take a tenth of its time.
        (Some(request), None) => std::mem::ManuallyDrop::new(session).turn(request),
        (Some(request), Some(shell)) => session.print_shell_line(request, shell),
        (None, Some(_)) => Err(Error::usage("there is no request")),
        (None, None) => interactive::run(session),
    });
    // A script gets its one object even when planning never started.
    match outcome {
        Err(error) if args.json && !error.message.is_empty() => {
            report::failure(&error.message, args.model.provider.as_deref(), &context.ui).and(Err(error))
        }
        other => other,
    }
}
