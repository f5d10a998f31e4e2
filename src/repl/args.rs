//! The flags of a `wizard` command.

use std::num::NonZeroUsize;

use crate::session::{Editing, Settings};
use crate::terminal::Ui;

/// Plan commands from a request in plain language, check them, and run them once you agree
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = GROUP)]
pub struct Args {
    /// The request; without one, an interactive session starts
    #[arg(conflicts_with_all = ["prompt", "check"])]
    pub(crate) words: Vec<String>,
    /// The request, as one word
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) prompt: Option<String>,
    /// Validate and explain a command without running it; exit 1 if it is invalid
    #[arg(long, value_name = "COMMAND", conflicts_with = "prompt")]
    pub(crate) check: Option<String>,
    /// Show the commands and run nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Print the plan as one JSON object; implies --dry-run
    #[arg(long)]
    pub(crate) json: bool,
    /// Run without asking, unless the plan is doubtful or destructive
    #[arg(short, long)]
    pub(crate) yes: bool,
    /// It can stand in a pipeline: what is piped in belongs to the request, and with `-y` only the commands print.
    #[arg(skip)]
    pub(crate) is_filter: bool,
    /// Let -y also run steps that are destructive, unverified or start other programs
    #[arg(long)]
    pub(crate) allow_destructive: bool,
    /// Keep only the first N commands
    #[arg(long, value_name = "N")]
    pub(crate) max_commands: Option<NonZeroUsize>,
    /// Always edit the commands before they run, even with -y
    #[arg(long, conflicts_with = "no_edit")]
    pub(crate) edit: bool,
    /// Offer only to run or cancel
    #[arg(long)]
    pub(crate) no_edit: bool,
    /// Ask for missing values, even with -y or --dry-run
    #[arg(long)]
    pub(crate) interactive: bool,
    /// Show each command with its comment
    #[arg(long)]
    pub(crate) explain: bool,
    /// Show which words of the request led to which arguments
    #[arg(long)]
    pub(crate) why: bool,
    /// Print the model's reply before it is read
    #[arg(long)]
    pub(crate) show_raw: bool,
    /// Log requests and runs to wizard_logs/ in the state folder
    #[arg(long)]
    pub(crate) log: bool,
    /// Log the model's replies too; implies --log
    #[arg(long)]
    pub(crate) log_raw_llm: bool,
}

/// Marks the subcommand that takes these flags.
pub(super) const GROUP: &str = "wizard_flags";

impl Args {
    /// `None` if a session is to start.
    pub(crate) fn request(&self) -> Option<String> {
        let request = self.prompt.clone().unwrap_or_else(|| sentence(&self.words));
        Some(request.trim().to_owned()).filter(|request| !request.is_empty())
    }

    pub(crate) fn is_dry(&self) -> bool {
        self.dry_run || self.json
    }

    /// Whether the preview and the progress go to stderr.
    pub(super) fn speaks_aside(&self, ui: &Ui) -> bool {
        self.is_filter && self.yes && !self.is_dry() && !ui.is_terminal()
    }

    /// `settings` with what the flags say on top.
    pub(crate) fn over(&self, settings: Settings) -> Settings {
        let editing = match (self.edit && !self.json, self.no_edit || self.json) {
            (true, _) => Editing::Always,
            (_, true) => Editing::Never,
            _ => settings.editing,
        };
        Settings { is_brief: !self.json, ..settings }
            .editing(editing)
            .dry_run(settings.is_dry || self.is_dry())
            .unattended(settings.is_unattended || self.yes)
            .allow_destructive(settings.allows_destructive || self.allow_destructive)
            .max_lines(self.max_commands.or(settings.max_lines))
            .complete_dry_runs(settings.completes_dry_runs || self.interactive)
            .log_replies(settings.logs_replies || self.log_raw_llm)
    }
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
