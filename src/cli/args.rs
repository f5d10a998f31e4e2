//! The command tree. It feeds the help, the completions, the man page and the manifest of our own commands.

use clap::{Parser, Subcommand};

use super::commands::{
    agent, completions, crew, data, doctor, explain, generate_manifest, graph, key, mcp, memory, recipe, sandbox,
    shell_init, trust, undo, wizard,
};
use super::{Context, Result};
use crate::pipeline::undo::Direction;

/// Turn a request in plain language into commands that are checked before they run
#[derive(Debug, Parser)]
#[command(name = "zyra", version, max_term_width = 100, after_help = AFTER_HELP)]
pub(super) struct Cli {
    /// Accepted for scripts written for the Zyra toolkit
    #[arg(short, long, hide = true, conflicts_with = "quiet")]
    pub(super) verbose: bool,
    /// Leave out notices and progress
    #[arg(short, long, global = true, display_order = 900)]
    pub(super) quiet: bool,
    #[command(subcommand)]
    pub(super) command: Command,
}

// Only the chosen command is built, so the list in the help needs each one's first line here too.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Plan a request in plain language with the programs that are installed, and run it once you agree
    Ask(wizard::AskArgs),
    /// Plan commands from a request in plain language, check them, and run them once you agree
    Wizard(wizard::Args),
    /// Mend a mistyped or failed command line, and run it once you agree
    Fix(wizard::fix::FixArgs),
    /// Say what each word of a command line does, or what a program is for
    Explain(explain::Args),
    /// Run any command on a copy of this folder, show what it changed, and apply that once you agree
    Try(wizard::trial::TryArgs),
    /// Describe data files, and cut new ones out of them
    Data(data::Args),
    /// Save the steps that made a result, and run them again on other files
    Recipe(recipe::Args),
    /// Describe a program's commands in a manifest
    GenerateManifest(generate_manifest::Args),
    /// Build a graph of a project's source code and ask it questions
    Graph(graph::Args),
    /// Keep reviewed facts, decisions and rules for people and agents: agents propose, people approve
    Memory(memory::Args),
    /// Work on code with a model that reads, edits and runs things, with your approval
    Agent(agent::Args),
    /// Run many coding agents side by side, led by you or by a model
    Crew(crew::Args),
    /// Work with the Model Context Protocol, by which agents use tools
    Mcp(mcp::Args),
    /// Look at the sandbox, prepare it ahead of a run, or clean up after it
    Sandbox(sandbox::Args),
    /// Store API keys for the model providers
    Key(key::Args),
    /// Trust this folder's own settings as they are now
    Trust(trust::Args),
    /// Take back what the last run in this folder did to files
    #[command(after_help = "Examples:\n  zyra undo\n  zyra undo --dry-run\n  zyra undo --list\n  zyra undo --purge")]
    Undo(undo::Args),
    /// Take back the last undo in this folder
    #[command(after_help = "Examples:\n  zyra redo\n  zyra redo --dry-run\n  zyra redo --list")]
    Redo(undo::Args),
    /// Print the script for a key that turns the request on your command line into a command
    ShellInit(shell_init::Args),
    /// Print the completion script for a shell, or the man page
    Completions(completions::Args),
    /// Check the installation and the settings, and say how to mend what is wrong
    Doctor(doctor::Args),
}

pub(super) fn run(command: Command, context: &Context) -> Result {
    if matches!(command, Command::Agent(_)) {
        undo::resume(context);
        super::sandbox::recover(context);
    }
    match command {
        Command::Ask(args) => wizard::ask(args, context),
        Command::Wizard(args) => wizard::run(args, context),
        Command::Fix(args) => wizard::fix::run(args, context),
        Command::Explain(args) => explain::run(args, context),
        Command::Try(args) => wizard::trial::run(args, context),
        Command::Data(args) => data::run(args, context),
        Command::Recipe(args) => recipe::run(args, context),
        Command::GenerateManifest(args) => generate_manifest::run(args, context),
        Command::Graph(args) => graph::run(args, context),
        Command::Memory(args) => memory::run(args, context),
        Command::Agent(args) => agent::run(args, context),
        Command::Crew(args) => crew::run(args, context),
        Command::Mcp(args) => mcp::run(args, context),
        Command::Sandbox(args) => sandbox::run(args, context),
        Command::Key(args) => key::run(args, context),
        Command::Trust(args) => trust::run(args, context),
        Command::Undo(args) => undo::run(args, Direction::Undo, context),
        Command::Redo(args) => undo::run(args, Direction::Redo, context),
        Command::ShellInit(args) => shell_init::run(args, context),
        Command::Completions(args) => completions::run(args, context),
        Command::Doctor(args) => doctor::run(args, context),
    }
}

const AFTER_HELP: &str = "\
The Python Zyra toolkit's commands, such as `zyra process …`, go to it. Other words are a request for `ask`.

Examples:
  zyra \"find files bigger than 10MB\"
  zyra wizard --prompt \"convert hrrr.grib2 to NetCDF\" --dry-run
  zyra wizard --tool git --prompt \"undo my last commit but keep the changes\"
  zyra doctor";

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_help_has_examples() {
        fn lacking(command: &clap::Command) -> Vec<String> {
            let has_examples = command.get_after_help().is_some_and(|text| text.to_string().contains("Example"));
            let own = command.get_bin_name().filter(|_| !has_examples && !command.is_hide_set()).map(str::to_owned);
            own.into_iter().chain(command.get_subcommands().flat_map(lacking)).collect()
        }
        let mut tree = Cli::command().disable_help_subcommand(true);
        tree.build();
        assert_eq!(lacking(&tree), [""; 0]);
    }

    #[test]
    fn each_command_is_known_as_ours_without_the_tree() {
        let tree = Cli::command();
        let mut names = tree.get_subcommands().flat_map(|it| it.get_all_aliases().chain([it.get_name()]));
        assert_eq!(names.find(|name| !crate::cli::catalog::is_own(name)), None);
        assert!(!crate::cli::catalog::is_own("process"));
    }

    #[test]
    fn the_list_describes_each_command_as_its_own_help_does() {
        let lines = |tree: &clap::Command| {
            tree.get_subcommands().map(|it| it.get_about().unwrap().to_string()).collect::<Vec<_>>()
        };
        let mut tree = Cli::command().disable_help_subcommand(true);
        let listed = lines(&tree);
        tree.build();
        assert_eq!(listed, lines(&tree));
    }
}
