//! The arguments of `zyra agent`.

use clap::builder::RangedU64ValueParser;

use super::{check, init, inspect, models, once, place, projects};
use crate::agent::policy::Mode;
use crate::cli::values::at_least_one;
use crate::cli::{agents, catalog, provider, sandbox};
use crate::model::Effort;

/// Work on code with a model that reads, edits and runs things, with your approval
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  zyra agent chat\n  zyra agent run \"why does test_parse fail?\" --plan\n  zyra agent sessions"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Give the agent one task, and exit when it is done
    Run(once::Args),
    /// Talk with the agent; /help lists the commands
    #[command(
        after_help = "Examples:\n  zyra agent chat --provider ollama --model qwen3\n  zyra agent chat --continue"
    )]
    Chat {
        #[command(flatten)]
        flags: Flags,
    },
    /// List this project's agent sessions, latest first
    #[command(after_help = "Examples:\n  zyra agent sessions --limit 5")]
    Sessions {
        #[command(flatten)]
        project: agents::Flag,
        /// The most sessions to list
        #[arg(long, value_name = "N", default_value_t = 50, value_parser = at_least_one())]
        limit: usize,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a session as an HTML report: what the model was given, and each call, diff and handoff
    Inspect(inspect::Args),
    /// Make a project: agents.yaml, instructions, prompts, assets and a sandbox
    Init(init::Args),
    /// Check a project's agents.yaml and all that it names, without calling a model
    Check(check::Args),
    /// Show what each agent of a project would talk to, and which key it needs
    Models(models::Args),
    /// List the projects that you have made or run
    #[command(alias = "ls")]
    List(projects::List),
    /// Open a project in your editor
    Open(projects::Open),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// The model's words on stdout, and its tool calls on stderr
    Text,
    /// One object at the end
    Json,
    /// An object for each event, and that same object last
    Jsonl,
}

#[derive(Debug, clap::Args)]
pub(super) struct Flags {
    #[command(flatten)]
    model: provider::Flags,
    #[command(flatten)]
    pub(super) place: place::Flags,
    #[command(flatten)]
    pub(super) sandbox: sandbox::Flag,
    /// With --permission auto, run shell commands on this machine although there is a sandbox
    #[arg(long, conflicts_with_all = ["sandbox", "image"])]
    pub(super) no_sandbox: bool,
    /// Withhold every tool that can change something, the shell too
    #[arg(long)]
    pub(super) read_only: bool,
    /// The same as --effort
    #[arg(long, hide = true, ignore_case = true, conflicts_with = "effort")]
    reasoning_effort: Option<Effort>,
    /// Show the model's reasoning on stderr
    #[arg(long)]
    pub(super) include_reasoning: bool,
    /// Add these instructions to the system prompt
    #[arg(long, value_name = "PROMPT")]
    pub(super) system: Option<String>,
    /// Who approves changes
    #[arg(long, ignore_case = true, default_value = "interactive", value_name = "MODE")]
    pub(super) permission: Mode,
    /// Only read, and answer with a plan
    #[arg(long)]
    pub(super) plan: bool,
    /// Let the agent fetch from this private HOST or HOST:PORT; repeat it for several
    #[arg(long, value_name = "HOST")]
    pub(super) allow_host: Vec<String>,
    /// Go on with the latest session
    #[arg(long = "continue", conflicts_with = "resume")]
    pub(super) go_on: bool,
    /// Go on with this session; the start or end of its id will do
    #[arg(long, value_name = "ID")]
    pub(super) resume: Option<String>,
    /// The most calls of the model for one prompt
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = at_least_one())]
    pub(super) max_turns: usize,
    /// The longest reply, in tokens
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) max_tokens: Option<u32>,
    /// Stop once one prompt has used this many tokens, read and written
    #[arg(long, value_name = "N")]
    pub(super) token_budget: Option<u64>,
    /// Summarize the conversation when it grows past this many tokens [default: 80000, or 24000 with a local provider]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(100..))]
    pub(super) context_tokens: Option<usize>,
    /// The model's temperature, from 0 to 2
    #[arg(long, value_name = "F", value_parser = temperature)]
    pub(super) temperature: Option<f64>,
    #[command(flatten)]
    pub(super) selection: catalog::Selection,
}

impl Flags {
    pub(super) fn model(&self) -> provider::Flags {
        provider::Flags { effort: self.model.effort.or(self.reasoning_effort), ..self.model.clone() }
    }
}

fn temperature(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..=2.0).contains(number)).ok_or("it must be a number from 0 to 2")
}
