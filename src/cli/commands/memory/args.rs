//! The arguments of `zyra memory`.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};

use crate::cli::values::at_least_one;
use crate::memory::{Decision, Kind, Role, State};

/// Keep reviewed facts, decisions and rules for people and agents: agents propose, people approve
///
/// A SCOPE is LEVEL:KEY, where LEVEL is organization, department, repository or user. `repository` alone is the one
/// that you are in. An ID may be cut short after four digits.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra memory add \"Plots for the website use the viridis colormap\"
  zyra memory search \"which colormap do we use?\"
  zyra memory review")]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(super) command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(super) json: bool,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Remember a fact, decision, preference or rule as an approved record
    #[command(after_help = "Examples:
  zyra memory add \"We publish frames as PNG\" --kind decision --evidence docs/output.md
  zyra memory add \"The FTP mirror is down\" --ttl 2d")]
    Add(Add),
    /// Search what is known or remembered about a topic, by a question or keywords
    #[command(
        after_help = "Examples:\n  zyra memory search \"why did we choose PNG?\"\n  zyra memory search ftp --limit 3"
    )]
    Search {
        /// The question or topic to look up
        #[arg(value_name = "QUERY", allow_hyphen_values = true)]
        query: String,
        /// The rest of a query without quotes
        #[arg(value_name = "WORD", hide = true, allow_negative_numbers = true)]
        more: Vec<String>,
        #[command(flatten)]
        only: Only,
        /// Show at most this many results
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = at_least_one())]
        limit: usize,
    },
    /// Print the approved records that bear on a task, as prompt text within a token budget
    #[command(after_help = "Examples:\n  zyra memory context \"publish the weekly frames\" --max-tokens 500")]
    Context {
        /// The task [default: the newest records]
        #[arg(value_name = "TASK")]
        task: Vec<String>,
        /// Draw on this scope; repeat it for several [default: all but other repositories and users]
        #[arg(long, value_name = "SCOPE")]
        scope: Vec<String>,
        /// The token budget
        #[arg(long, value_name = "N", default_value_t = 2000)]
        max_tokens: usize,
        /// Include checkpoints and other short-term records
        #[arg(long)]
        short_term: bool,
    },
    /// List memory records, the newest first
    #[command(after_help = "Examples:\n  zyra memory list --kind rule\n  zyra memory list --status archived")]
    #[command(alias = "ls")]
    List {
        #[command(flatten)]
        only: Only,
        /// List the records in this state
        #[arg(long, value_name = "STATE", ignore_case = true, default_value = "active")]
        status: State,
        #[command(flatten)]
        paging: Paging,
    },
    /// Show one memory record in full with its revision history, or one proposal
    #[command(after_help = "Examples:\n  zyra memory show m-3f9a\n  zyra memory show m-3f9a --revision 1")]
    Show {
        /// The id of the record or proposal
        #[arg(value_name = "ID")]
        id: String,
        /// Show the record as it was at this revision
        #[arg(long, value_name = "N")]
        revision: Option<u32>,
    },
    /// List the pending proposals that wait for review, or show the diff of one
    #[command(after_help = "Examples:\n  zyra memory review\n  zyra memory review p-81c0")]
    Review {
        /// The id of the proposal to show
        #[arg(value_name = "ID")]
        id: Option<String>,
        /// List the proposals in this state
        #[arg(long, value_name = "STATE", ignore_case = true, default_value = "pending")]
        status: Decision,
        #[command(flatten)]
        only: Only,
        #[command(flatten)]
        paging: Paging,
    },
    /// Accept and approve a proposal, so that it takes effect
    #[command(after_help = "Examples:\n  zyra memory accept p-81c0")]
    Accept {
        /// The ids of the proposals
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// Reject a proposal, so that it cannot be made again unchanged
    #[command(
        visible_alias = "revoke",
        after_help = "Examples:\n  zyra memory reject p-81c0 --reason \"Only true in 2024\""
    )]
    Reject {
        /// The ids of the proposals
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        /// Why, for the agent that proposes it again
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Correct a memory record, as a new revision
    #[command(after_help = "Examples:\n  zyra memory edit m-3f9a --body \"We publish frames as WebP\"")]
    Edit(Edit),
    /// Forget a record: archive it, so that it is no longer recalled, and keep its history
    #[command(visible_alias = "archive", after_help = "Examples:\n  zyra memory forget m-3f9a")]
    Forget {
        /// The ids of the records
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// Erase a record and its history for good, and list the views and backups that still hold it
    #[command(after_help = "Examples:\n  zyra memory erase m-3f9a")]
    Erase(super::erase::Args),
    /// Restore a forgotten or expired record
    #[command(after_help = "Examples:\n  zyra memory restore m-3f9a")]
    Restore {
        /// The ids of the records
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// Promote a short-term record or a checkpoint to a permanent, approved one
    #[command(after_help = "Examples:\n  zyra memory promote m-3f9a")]
    Promote {
        /// The ids of the records
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// List the scopes that memory records apply to
    #[command(after_help = "Examples:\n  zyra memory scopes\n  zyra memory scopes add department:ocean \"Ocean Lab\"")]
    Scopes {
        #[command(subcommand)]
        command: Option<Scopes>,
    },
    /// Count the memory's records and pending proposals, and say where they are stored
    #[command(after_help = "Examples:\n  zyra memory status --json")]
    Status,
    /// Import memory records from JSONL or Markdown files, as proposals unless approved
    #[command(
        after_help = "Examples:\n  zyra memory import facts.jsonl --approve\n  zyra memory import ~/.zwis/memory"
    )]
    Import {
        /// A JSONL file, a Markdown file, a folder of Markdown files, or - for JSONL on stdin
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Approve the records without a review
        #[arg(long)]
        approve: bool,
        /// The scope of records that name none
        #[arg(long, value_name = "SCOPE")]
        scope: Option<String>,
    },
    /// Export the approved memory records as JSONL, or as a folder of Markdown files
    #[command(
        after_help = "Examples:\n  zyra memory export -o facts.jsonl\n  zyra memory export --format markdown -o notes"
    )]
    Export {
        /// Write to this file, or for Markdown this folder, instead of stdout
        #[arg(short, long, value_name = "PATH", required_if_eq("format", "markdown"))]
        output: Option<PathBuf>,
        /// The format to write
        #[arg(long, value_name = "FORMAT", ignore_case = true, default_value = "jsonl")]
        format: Format,
        /// Export only this scope
        #[arg(long, value_name = "SCOPE")]
        scope: Option<String>,
    },
    /// Back up the whole memory database to a new file, even while it is in use
    #[command(after_help = "Examples:\n  zyra memory backup\n  zyra memory backup /mnt/safe/memory.db")]
    Backup {
        /// The file to create [default: memory-DATE-TIME.db]
        #[arg(value_name = "FILE")]
        file: Option<PathBuf>,
        /// The same as FILE
        #[arg(short, long, alias = "out", value_name = "FILE", conflicts_with = "file", hide = true)]
        output: Option<PathBuf>,
    },
    /// Compute the embeddings that memory records lack, with the configured provider
    #[command(after_help = "Examples:\n  ZYRA_LLM_PROVIDER=ollama zyra memory embed")]
    Embed,
    /// List the memory's background jobs that wait, run or have failed
    #[command(after_help = "Examples:\n  zyra memory jobs\n  zyra memory jobs run")]
    Jobs(super::jobs::Args),
    /// Show the memory's policy on gathering and retention, or change it
    #[command(after_help = "Examples:
  zyra memory policy
  zyra memory policy set gathering=on checkpoint_days=14
  zyra memory policy allow ci --type release --scope 'repository:*' --credential writer")]
    Policy(super::policy::Args),
    /// List the events that memory has gathered facts from, or send one
    #[command(after_help = "Examples:
  zyra memory events
  git log -1 --format=%B | zyra memory events send - --source git --type commit")]
    Events(super::events::Args),
    /// List the memory's workflow prompts, or print one to paste into an agent
    #[command(
        after_help = "Examples:\n  zyra memory prompts\n  zyra memory prompts grill_me focus=\"the new map viewer\""
    )]
    Prompts(super::prompts::Args),
    /// Copy all of memory between SQLite and PostgreSQL, and verify the copy
    #[command(after_help = "Examples:
  ZYRA_DATABASE_URL=postgres://team@db.example.org/memory zyra memory migrate --to postgres
  zyra memory migrate --to sqlite
  zyra memory migrate --from backup.db --to postgres")]
    Migrate(super::migrate::Args),
    /// Start the memory server: a review app for the browser, a JSON API and MCP over HTTP
    #[command(
        after_help = "Examples:\n  zyra memory serve\n  zyra memory serve --host 0.0.0.0 --allow-host memory.example.org"
    )]
    Serve(Serve),
    /// Print the memory server's access token for a role
    #[command(after_help = "Examples:\n  zyra memory token writer")]
    Token {
        /// The role whose token is wanted
        #[arg(value_name = "ROLE", ignore_case = true)]
        role: Role,
        /// Replace it first; servers take the old one until they are restarted
        #[arg(long)]
        new: bool,
    },
    #[command(flatten)]
    Views(super::views::Command),
    #[command(flatten)]
    Agents(super::agents::Command),
}

#[derive(Debug, clap::Args)]
pub(super) struct Add {
    /// What to remember, or - to read it from stdin
    #[arg(value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) text: String,
    /// The rest of a text without quotes
    #[arg(value_name = "WORD", hide = true, allow_negative_numbers = true)]
    pub(super) more: Vec<String>,
    #[command(flatten)]
    pub(super) fields: Fields,
    /// Make it short-term, expiring after this long, such as 90m, 12h or 7d
    #[arg(long, value_name = "DURATION", value_parser = seconds)]
    pub(super) ttl: Option<u64>,
    /// Propose it for review instead of approving it
    #[arg(long)]
    pub(super) propose: bool,
    /// A retry with the same key changes nothing more
    #[arg(long, value_name = "KEY")]
    pub(super) idempotency_key: Option<String>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Edit {
    /// The id of the record
    #[arg(value_name = "ID")]
    pub(super) id: String,
    /// The new text, or - to read it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required_unless_present = "Fields")]
    pub(super) body: Option<String>,
    #[command(flatten)]
    pub(super) fields: Fields,
    /// Why, for the history
    #[arg(long, value_name = "TEXT")]
    pub(super) reason: Option<String>,
    /// Refuse the change unless the record is at this revision
    #[arg(long, value_name = "N")]
    pub(super) revision: Option<u32>,
    /// Propose it for review instead of approving it
    #[arg(long)]
    pub(super) propose: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct Fields {
    /// A few words that name the record
    #[arg(long, value_name = "TITLE")]
    pub(super) title: Option<String>,
    /// The kind of record
    #[arg(long, value_name = "KIND", ignore_case = true)]
    pub(super) kind: Option<Kind>,
    /// The scope that it applies to
    #[arg(long, value_name = "SCOPE")]
    pub(super) scope: Option<String>,
    /// A tag to find it by; for several, repeat it or put commas between them
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub(super) tags: Vec<String>,
    /// A file, URL or quotation that it rests on; repeat it for several
    #[arg(long, value_name = "SOURCE")]
    pub(super) evidence: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Only {
    /// Only records in this scope
    #[arg(long, value_name = "SCOPE")]
    pub(super) scope: Option<String>,
    /// Only records of this kind
    #[arg(long, value_name = "KIND", ignore_case = true)]
    pub(super) kind: Option<Kind>,
}

#[derive(Debug, clap::Args)]
pub(super) struct Paging {
    /// Show at most this many
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = at_least_one())]
    pub(super) limit: usize,
    /// Skip this many first
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) offset: usize,
}

#[derive(Debug, Subcommand)]
pub(super) enum Scopes {
    /// Create a memory scope, or give one a label
    #[command(after_help = "Examples:\n  zyra memory scopes add department:ocean \"Ocean Lab\"")]
    Add {
        /// The scope, as LEVEL:KEY
        #[arg(value_name = "SCOPE")]
        scope: String,
        /// A name for people
        #[arg(value_name = "LABEL")]
        label: Option<String>,
    },
}

#[derive(Debug, clap::Args)]
pub(super) struct Serve {
    /// The port to listen on; 0 takes a free one
    #[arg(long, value_name = "PORT", default_value_t = 3100)]
    pub(super) port: u16,
    /// The IP address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    pub(super) host: IpAddr,
    /// Allow a --host that other machines can reach, although tokens and records travel unencrypted
    #[arg(long)]
    pub(super) allow_remote: bool,
    /// Also answer to this host name; repeat it for several
    #[arg(long, value_name = "NAME")]
    pub(super) allow_host: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum Format {
    Jsonl,
    Markdown,
}

fn seconds(text: &str) -> Result<u64, &'static str> {
    // In lower case, since to humantime `M` is a month.
    let duration = humantime::parse_duration(&text.trim().to_lowercase());
    duration.map(|duration| duration.as_secs()).map_err(|_| "write a number and s, m, h, d or w, such as 12h")
}
