//! `zyra fix`, and the shell key on a line that is a command.

use super::{Args, console, piped, report_failure, shell_line};
use crate::cli::commands::shell_init::{LAST_LINE, Shell};
use crate::cli::{Context, Error, Result};
use crate::plan::fix::Mended;
use crate::repl::Console;
use crate::syntax::quote;

/// Mend a mistyped or failed command line, and run it once you agree
///
/// The line is never run to see its error. With no line it takes your shell's last one, which `shell-init` passes.
#[derive(Debug, clap::Args)]
#[command(
    mut_arg("words", |words| words.value_name("LINE").help("The line, after `--` or in quotes")),
    after_help = "Examples:
  zyra fix
  zyra fix -- git stauts --short
  zyra fix \"tar -xzf bakcup.tar.gz\" --dry-run"
)]
pub(crate) struct FixArgs {
    #[command(flatten)]
    wizard: Args,
}

pub(in crate::cli) fn run(FixArgs { wizard: mut args }: FixArgs, context: &Context) -> Result {
    (args.selection.is_open, args.selection.is_for_line) = (true, true);
    let fix = || {
        let line = args.wizard.prompt.clone().or_else(|| line_of(&args.wizard.words));
        let line = line.map_or_else(last_line, Ok)?;
        let errors = piped::read(&context.ui)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        console(&args, context)?.fix(&line, &errors.unwrap_or_default(), true)
    };
    report_failure(fix(), &args, context)
}

/// One word is a whole line. Of several, the user's shell has taken the quotes off.
pub(super) fn line_of(words: &[String]) -> Option<String> {
    match words {
        [] => None,
        [line] => Some(line.clone()),
        _ => Some(words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")),
    }
}

fn last_line() -> Result<String> {
    // Not from `.env`, by which a folder could choose the line.
    let line = std::env::var(LAST_LINE).ok().filter(|line| !line.trim().is_empty());
    line.ok_or_else(|| Error::usage("there is no line to fix").hint("give it after `--`, or set up `zyra shell-init`"))
}

/// Answers the shell key: mends a command or the last line, and plans anything else.
pub(super) fn for_shell(console: Console<'_>, typed: Option<String>, shell: Shell, context: &Context) -> Result {
    let place = |console: &Console<'_>, mended: Mended| {
        console.show_changes(&mended);
        // It may hold syntax that only the user's shell can read, so it is placed as it is.
        console.validated(mended.draft()).iter().for_each(|plan| shell_line::warn(plan, &context.ui));
        context.ui.write(mended.line + "\n")
    };
    let Some(typed) = typed else {
        let line = last_line()?;
        return place(&console, console.mended(&line, "").ok_or_else(|| console.unmended(&line))?);
    };
    match console.mended(&typed, "").filter(|mended| console.is_slip(&typed, mended)) {
        Some(mended) => place(&console, mended),
        None => shell_line::print(console, &typed, shell, context),
    }
}
