//! Finding the Python toolkit, and handing commands over to it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{Context, Error, Kind, Result};
use crate::sys::paths::canonical_or_given;
use crate::sys::process::{self, Limits};

/// The programs that a command has been handed to, so that it never comes back to one: a copy of ours, or a script
/// that starts one. The first entry is a digest of the command, since the toolkit may start others of its own.
const VISITED: &str = "ZYRA_FORWARDED_TO";
/// A command that every release of ours lists in its help, and the toolkit does not.
const ONLY_OURS: &str = "shell-init";
const HELP_LIMITS: Limits = Limits { time: Duration::from_secs(30), bytes: 64 << 10 };
pub(super) const INSTALL: &str = "pip install 'zyra[processing,visualization]' pydantic";

/// `ZYRA_TOOLKIT`, else the first `zyra` on `PATH` that is not this program.
pub(super) fn find(context: &Context) -> Result<PathBuf> {
    find_where(context, |_| true)
}

/// Like [`find`], and passes over other installations of ours too, which takes a run of each. A command that is only
/// handed over needs none of that, since such a copy hands it on.
pub(super) fn find_for_certain(context: &Context) -> Result<PathBuf> {
    find_where(context, |path| {
        let help = process::capture(Command::new(path).arg("--help"), &[], HELP_LIMITS, context.interrupt());
        !help.is_ok_and(|help| String::from_utf8_lossy(&help.stdout).contains(ONLY_OURS))
    })
}

fn find_where(context: &Context, may_be_it: impl Fn(&Path) -> bool) -> Result<PathBuf> {
    let ours = own_copies(context)?;
    let is_foreign = |path: &PathBuf| !ours.contains(&canonical_or_given(path)) && may_be_it(path);
    if let Some(chosen) = context.env().get("ZYRA_TOOLKIT") {
        let problem = |what| Error::usage(format_args!("ZYRA_TOOLKIT names {chosen}, which {what}"));
        let path = which::which(&chosen).map_err(|_| problem("is not a program"))?;
        return Some(path).filter(is_foreign).ok_or_else(|| problem("is this program, not the Python toolkit"));
    }
    which::which_all("zyra").into_iter().flatten().find(is_foreign).ok_or_else(|| {
        Error::failed("the Python Zyra toolkit is not installed")
            .hint(format_args!("install it with `{INSTALL}`, or set ZYRA_TOOLKIT to its `zyra` program"))
    })
}

/// Runs the toolkit on `words`, in place of this process where the platform can.
pub(super) fn forward(context: &Context, words: &[OsString]) -> Result {
    let toolkit = find(context).map_err(|error| explain_absence(error, words, context))?;
    // The toolkit's own list of choices lacks our commands.
    near_miss(words, context)
        .inspect(|ours| context.ui.notice(format_args!("If you meant `zyra {ours}`, check the spelling.")));
    let mut command = Command::new(&toolkit);
    let visited = [command_digest(), canonical_or_given(&toolkit)].into_iter().chain(own_copies(context)?);
    command.args(words).env(VISITED, std::env::join_paths(visited).map_err(Error::failed)?);
    #[cfg(unix)]
    let outcome = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let outcome = command.status();
    match outcome.map(process::exit_code).map_err(|error| Error::file("run", &toolkit, error))? {
        0 => Ok(()),
        code => Err(Error::silent(Kind::Step(code))),
    }
}

/// Our command that the first word is one slip away from.
fn near_miss(words: &[OsString], context: &Context) -> Option<String> {
    let word = words.iter().filter_map(|word| word.to_str()).find(|word| !word.starts_with('-'))?;
    let tree = (context.command_tree)();
    let mut names = tree.get_subcommands().map(clap::Command::get_name);
    names.find(|name| crate::text::terms::is_slip(word, name)).map(str::to_owned)
}

/// Without a toolkit, the word may as well be a slip for one of our own commands.
fn explain_absence(error: Error, words: &[OsString], context: &Context) -> Error {
    let tree = (context.command_tree)();
    let word = words.iter().map(|word| word.to_string_lossy()).find(|word| !word.starts_with('-')).unwrap_or_default();
    let is_the_toolkits = crate::manifest::Manifest::toolkit().subcommands("").contains(&&*word);
    match crate::text::terms::nearest(&word, tree.get_subcommands().map(clap::Command::get_name)) {
        Some(ours) if !is_the_toolkits => {
            Error::usage(format_args!("there is no command `{word}`")).hint(format_args!("did you mean `zyra {ours}`?"))
        }
        _ => error,
    }
}

/// This program, its twin of the other name, and the programs that this command has passed through.
fn own_copies(context: &Context) -> Result<Vec<PathBuf>> {
    let visited = std::env::var_os(VISITED).unwrap_or_default();
    let mut visited = std::env::split_paths(&visited);
    let mut copies: Vec<_> = if visited.next() == Some(command_digest()) { visited.collect() } else { Vec::new() };
    let own = canonical_or_given(&context.own_program()?);
    copies.extend([own.with_file_name(format!("zwiz{}", std::env::consts::EXE_SUFFIX)), own]);
    Ok(copies)
}

fn command_digest() -> PathBuf {
    crate::sys::files::digest(format!("{:?}", std::env::args_os().skip(1).collect::<Vec<_>>())).into()
}
