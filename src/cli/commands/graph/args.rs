//! The arguments of `zyra graph`.

use std::path::PathBuf;

use clap::Subcommand;

use crate::cli::values::at_least_one;
use crate::graph::{Format, NodeKind};

/// Build a graph of a project's source code and ask it questions
///
/// Reads Python, Rust, JavaScript, TypeScript, Go, Java, C and C++. A SYMBOL is a name, Class.method, module.name,
/// path::name, path:line, the path of a file, or a route such as "GET /users".
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra graph learn\n  zyra graph refs run_agent\n  zyra graph impact User")]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(super) command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(super) json: bool,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Scan and index the source code in a folder to build or update its code graph
    #[command(after_help = "Examples:\n  zyra graph learn\n  zyra graph learn ../server --full")]
    Learn {
        /// The project's folder [default: the working folder]
        #[arg(value_name = "DIR")]
        dir: Option<PathBuf>,
        /// Rebuild from scratch, parsing unchanged files too
        #[arg(long)]
        full: bool,
    },
    /// Find where classes, functions, methods, routes and files are defined, by part of their name
    #[command(after_help = "Examples:\n  zyra graph search session\n  zyra graph search --kind route")]
    Search {
        /// Words to look for in names and summaries; * matches anything
        #[arg(value_name = "QUERY", required_unless_present = "kind")]
        query: Vec<String>,
        /// List only this kind of definition
        #[arg(long, alias = "type", value_name = "KIND", ignore_case = true)]
        kind: Option<NodeKind>,
        /// Show at most this many results
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = at_least_one())]
        limit: usize,
    },
    /// Describe what a class, function or file is and does: its members, dependencies and users
    #[command(after_help = "Examples:\n  zyra graph explain Session\n  zyra graph explain src/agent.py")]
    Explain {
        /// The class, function, method or file to describe
        #[arg(value_name = "SYMBOL")]
        symbol: String,
        /// Show at most this many entries in each list
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = at_least_one())]
        limit: usize,
    },
    /// List who calls, uses or imports a symbol: all its callers and references, with their lines
    #[command(after_help = "Examples:\n  zyra graph refs run_agent\n  zyra graph refs Session.send --no-guesses")]
    Refs {
        /// The function, class, method, constant or file whose references are wanted
        #[arg(value_name = "SYMBOL")]
        symbol: String,
        /// Show at most this many references
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = at_least_one())]
        limit: usize,
        /// Leave out edges that are guesses
        #[arg(long)]
        no_guesses: bool,
    },
    /// Follow the flow of execution from a function or route: the tree of what it calls
    #[command(after_help = "Examples:\n  zyra graph trace main\n  zyra graph trace \"GET /users\" --depth 5")]
    Trace {
        /// The function, method or route to start from
        #[arg(value_name = "SYMBOL")]
        symbol: String,
        /// Follow calls this many levels deep
        #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=50))]
        depth: u8,
        /// Show at most this many calls
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = at_least_one())]
        limit: usize,
        /// Include calls into external libraries
        #[arg(long)]
        external: bool,
        /// Leave out edges that are guesses
        #[arg(long)]
        no_guesses: bool,
    },
    /// Show what breaks if a symbol or file changes: its dependents, affected tests and the risk
    #[command(
        visible_alias = "impact-change",
        after_help = "Examples:\n  zyra graph impact User\n  zyra graph impact src/db.py\n  zyra graph impact --diff"
    )]
    Impact {
        /// The class, function, method or file to change [default: the current git diff]
        #[arg(value_name = "SYMBOL", conflicts_with_all = ["diff", "base"])]
        symbol: Option<String>,
        /// Assess the uncommitted changes in the current git diff
        #[arg(long)]
        diff: bool,
        /// Assess everything changed since this git commit or branch
        #[arg(long, value_name = "REVISION")]
        base: Option<String>,
        /// Follow dependents this many levels deep
        #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=50))]
        depth: u8,
        /// Show at most this many entries in each list
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = at_least_one())]
        limit: usize,
        /// Leave out edges that are guesses
        #[arg(long)]
        no_guesses: bool,
    },
    /// Give an overview of the codebase's architecture: its most important files and their main definitions
    #[command(after_help = "Examples:\n  zyra graph map\n  zyra graph map --max-files 5")]
    Map {
        /// Show only this many top files
        #[arg(long, value_name = "N", default_value_t = 20)]
        max_files: usize,
    },
    /// Count the code graph's files, languages, nodes and edges, and name the frameworks detected
    #[command(after_help = "Examples:\n  zyra graph stats\n  zyra graph stats --json")]
    Stats,
    /// Write Markdown documentation pages for every module, or print one page
    #[command(after_help = "Examples:\n  zyra graph knowledge\n  zyra graph knowledge architecture")]
    Knowledge {
        /// The page to print: index, architecture, or a module
        #[arg(value_name = "TOPIC")]
        topic: Option<String>,
    },
    /// Export the code graph as JSONL, a DOT or Mermaid diagram, or an HTML page to explore
    #[command(
        after_help = "Examples:\n  zyra graph export -o graph.html\n  zyra graph export --format mermaid --around User"
    )]
    Export {
        /// The format to write [default: by the output's extension, else jsonl]
        #[arg(long, value_name = "FORMAT", ignore_case = true, conflicts_with = "json")]
        format: Option<Format>,
        /// Keep only the edges that touch this symbol or file
        #[arg(long, value_name = "SYMBOL")]
        around: Option<String>,
        /// Write to this file instead of stdout
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}
