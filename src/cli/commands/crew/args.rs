//! The arguments of `zyra crew`.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use crate::cli::provider;
use crate::cli::values::at_least_one;
use crate::crew::Status;
use crate::crew::executor::Kind;
use crate::crew::session::{Permission, Sandbox};

/// Run many coding agents side by side, led by you or by a model
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra crew spawn --async --worktree \"add tests for auth.py\"
  zyra crew ls
  zyra crew orchestrate --task \"add type hints to every module\" --merge")]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(super) command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(super) json: bool,
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    #[command(flatten)]
    Action(Action),
    /// Lead the crew at a prompt, with short forms and completion of ids
    #[command(after_help = "Examples:\n  zyra crew interactive --worktree\n  zyra crew interactive --executor codex")]
    Interactive {
        #[command(flatten)]
        flags: WorkerFlags,
    },
    /// Let a model split a task and lead workers through it
    #[command(after_help = "\
In a git repository each worker gets a worktree and a branch. Without --merge the branches are left
for `zyra crew diff` and `zyra crew merge`.

Examples:
  zyra crew orchestrate --task \"add a test file for each module\" --scope tests --merge
  zyra crew orchestrate --task-file task.md --max-parallel 2 --sandbox
  echo \"fix the bug in auth.py\" | zyra crew orchestrate")]
    Orchestrate(Orchestrate),
    /// See one turn of a session through
    #[command(hide = true)]
    Supervise {
        /// The folder of the project's sessions
        store: PathBuf,
        /// The session's id
        id: String,
    },
}

/// What can be done both as a subcommand and at the interactive prompt.
#[derive(Debug, clap::Subcommand)]
pub(super) enum Action {
    /// Start a session, and wait for its answer
    #[command(after_help = "Examples:
  zyra crew spawn \"explain src/main.rs\"
  zyra crew spawn --async --worktree \"fix the type errors in utils.py\"")]
    Spawn {
        /// What the worker should do; - reads it from stdin
        #[arg(required = true)]
        task: Vec<String>,
        /// Print the session's id, and do not wait
        #[arg(long = "async")]
        is_async: bool,
        #[command(flatten)]
        flags: WorkerFlags,
    },
    /// List this project's sessions, oldest first
    #[command(alias = "list", after_help = "Examples:\n  zyra crew ls\n  zyra crew ls --status running --json")]
    Ls {
        /// Only those in this state
        #[arg(long, ignore_case = true)]
        status: Option<Status>,
    },
    /// Show a session's status and latest words
    #[command(after_help = "Examples:\n  zyra crew peek a1b2")]
    Peek {
        /// The session's id, or its start
        id: String,
    },
    /// Show all that a session has said and done
    #[command(after_help = "Examples:\n  zyra crew show a1b2")]
    Show {
        /// The session's id, or its start
        id: String,
    },
    /// Send a session a follow-up, and wait for its answer
    #[command(after_help = "Examples:\n  zyra crew continue a1b2 \"now add a test for it\"")]
    Continue {
        /// The session's id, or its start
        id: String,
        /// What to say; - reads it from stdin
        #[arg(required = true)]
        message: Vec<String>,
        /// Print the session's id, and do not wait
        #[arg(long = "async")]
        is_async: bool,
    },
    /// Wait until sessions have ended
    #[command(after_help = "Examples:\n  zyra crew wait\n  zyra crew wait a1b2 --timeout 600")]
    Wait {
        /// The sessions [default: all that run]
        ids: Vec<String>,
        /// Give up after this long, and leave them running
        #[arg(long, value_name = "SECONDS")]
        timeout: Option<u32>,
    },
    /// Stop sessions, with every command that they started
    #[command(after_help = "Examples:\n  zyra crew kill a1b2")]
    Kill {
        /// The sessions' ids, or their starts
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// Stop every running session of this project
    #[command(after_help = "Examples:\n  zyra crew killall")]
    Killall,
    /// Show what a session has changed in its worktree, new files included
    #[command(after_help = "Examples:\n  zyra crew diff a1b2\n  zyra crew diff a1b2 --stat")]
    Diff {
        /// The session's id, or its start
        id: String,
        /// Only a line for each file
        #[arg(long)]
        stat: bool,
    },
    /// Commit the work of sessions, and merge it into your branch
    #[command(after_help = "Examples:\n  zyra crew merge a1b2 c3d4")]
    Merge {
        /// The sessions' ids, or their starts
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// Delete sessions, with their worktrees and branches
    #[command(after_help = "Examples:\n  zyra crew rm a1b2")]
    #[command(alias = "remove")]
    Rm {
        /// The sessions' ids, or their starts
        #[arg(required = true)]
        ids: Vec<String>,
        /// Also if they run, or have unmerged work or ignored files
        #[arg(short, long)]
        force: bool,
    },
    /// Delete the sessions that ended more than a week ago
    #[command(after_help = "Examples:\n  zyra crew clean\n  zyra crew clean --days 0 --dry-run")]
    Clean {
        /// How many days ago instead; 0 means all that have ended
        #[arg(long, value_name = "N", default_value_t = 7)]
        days: u16,
        /// Also those with unmerged work or ignored files
        #[arg(short, long)]
        force: bool,
        /// Only say which
        #[arg(long)]
        dry_run: bool,
    },
    /// Count the sessions, and name those that need attention
    #[command(after_help = "Examples:\n  zyra crew status")]
    Status,
    /// Show what has happened to this project's sessions
    #[command(after_help = "Examples:\n  zyra crew history --limit 10\n  zyra crew history a1b2")]
    History {
        /// Only for sessions whose id starts so, deleted ones too
        id: Option<String>,
        /// How many of the latest events
        #[arg(long, value_name = "N", default_value_t = 50, value_parser = at_least_one())]
        limit: usize,
    },
}

/// Who works, where, and with what rights.
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct WorkerFlags {
    /// Work in this folder [default: the working folder]
    #[arg(short, long, value_name = "DIR")]
    pub(super) dir: Option<PathBuf>,
    /// Give each session a git worktree and a branch of its own [default: in a repository]
    #[arg(long)]
    pub(super) worktree: bool,
    /// Work in the folder itself
    #[arg(long, conflicts_with = "worktree")]
    pub(super) no_worktree: bool,
    /// The program that does the work [default: agent]
    #[arg(long, ignore_case = true)]
    pub(super) executor: Option<Kind>,
    #[command(flatten)]
    pub(super) model: provider::Flags,
    /// What a worker may do [default: edits, or auto with --sandbox]
    #[arg(long, ignore_case = true, value_name = "MODE")]
    pub(super) permission: Option<Permission>,
    /// Let a worker run any command, in a sandbox
    #[arg(long, ignore_case = true, value_name = "KIND", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    pub(super) sandbox: Option<Sandbox>,
    /// Fail a worker's turn that takes longer [default: 3600]
    #[arg(long, value_name = "SECONDS")]
    pub(super) timeout: Option<NonZeroU32>,
    /// The most calls of the model in a worker's turn [default: 50]
    #[arg(long, value_name = "N")]
    pub(super) max_turns: Option<NonZeroU32>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Orchestrate {
    /// What to do [default: read from stdin]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) task: Option<String>,
    /// Read the task from this file
    #[arg(long, value_name = "FILE", conflicts_with = "task")]
    pub(super) task_file: Option<PathBuf>,
    /// Merge the work of completed workers into your branch
    #[arg(long, conflicts_with = "no_worktree")]
    pub(super) merge: bool,
    /// A folder, file or glob that workers may change; repeat it for several [default: all]
    #[arg(long, value_name = "PATH")]
    pub(super) scope: Vec<String>,
    /// The most workers at a time [default: 4]
    #[arg(long, value_name = "N")]
    pub(super) max_parallel: Option<NonZeroUsize>,
    /// The most calls of the leading model [default: 100]
    #[arg(long, value_name = "N")]
    pub(super) max_steps: Option<NonZeroUsize>,
    /// The most workers in all [default: 20]
    #[arg(long, value_name = "N")]
    pub(super) max_sessions: Option<NonZeroUsize>,
    /// Stop once the lead and the workers have used this many tokens
    #[arg(long, value_name = "N")]
    pub(super) token_budget: Option<NonZeroU64>,
    /// The workers' provider, if it is not the lead's
    #[arg(long, value_name = "PROVIDER", ignore_case = true, value_parser = clap::builder::PossibleValuesParser::new(provider::names()))]
    pub(super) worker_provider: Option<String>,
    /// The workers' model, if it is not the lead's
    #[arg(long, value_name = "NAME")]
    pub(super) worker_model: Option<String>,
    #[command(flatten)]
    pub(super) flags: WorkerFlags,
}

impl WorkerFlags {
    /// These, with `usual` where they say nothing.
    pub(super) fn or(self, usual: Self) -> Self {
        let has_chosen_place = self.worktree || self.no_worktree;
        // A model belongs to its provider and executor.
        let is_other = self.model.provider.is_some() || self.executor.is_some();
        let model = if is_other { provider::Flags::default() } else { usual.model };
        Self {
            dir: self.dir.or(usual.dir),
            worktree: if has_chosen_place { self.worktree } else { usual.worktree },
            no_worktree: if has_chosen_place { self.no_worktree } else { usual.no_worktree },
            executor: self.executor.or(usual.executor),
            model: provider::Flags {
                provider: self.model.provider.or(model.provider),
                model: self.model.model.or(model.model),
                effort: self.model.effort.or(model.effort),
            },
            permission: self.permission.or(usual.permission),
            sandbox: self.sandbox.or(usual.sandbox),
            timeout: self.timeout.or(usual.timeout),
            max_turns: self.max_turns.or(usual.max_turns),
        }
    }
}
