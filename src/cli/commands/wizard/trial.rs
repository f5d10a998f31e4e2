//! `zyra try`: a rehearsal of any command, with or without a manifest.

use super::approval::Approval;
use super::fix::line_of;
use super::{Args, console_with, report_failure};
use crate::cli::{Context, Error, Result, catalog};
use crate::manifest::{Catalog, Manifest};
use crate::plan::{Draft, usual_name, validate};
use crate::session::Event;
use crate::syntax::quote;
use crate::sys::files;

const SCRIPT_LIMIT: u64 = 16 << 20;
/// Only a shell has these.
const BUILTINS: [&str; 12] =
    [":", ".", "source", "export", "unset", "set", "shopt", "umask", "pushd", "popd", "eval", "exec"];

/// Run any command on a copy of this folder, show what it changed, and apply that once you agree
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  zyra try -- ./migrate.sh
  zyra try --dry-run -- sed -i s/colour/color/ notes.txt
  zyra try -y -- cargo fmt")]
#[command(
    mut_arg("dry_run", |it| it.help("Show the changes and apply nothing")),
    mut_arg("json", |it| it.help("Print the plan and its changes as one JSON object; implies --dry-run")),
    mut_arg("yes", |it| it.help("Apply the changes without asking, unless a file is deleted")),
    mut_arg("allow_destructive", |it| it.help("Let -y also apply deletions"))
)]
pub(crate) struct TryArgs {
    /// The command and its arguments, or one quoted line
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
    #[command(flatten)]
    approval: Approval,
}

pub(in crate::cli) fn run(args: TryArgs, context: &Context) -> Result {
    let TryArgs { command, approval } = args;
    let wizard = crate::repl::Args { no_edit: true, ..approval.into() };
    let args = Args { wizard, rehearse: true, is_judged_by_changes: true, ..Args::default() };
    let rehearse = || {
        let draft = Draft::parse(&runnable_line(command, context));
        console_with(Some(catalog_for(&draft, context)?), &args, context)?.take(Event::Draft(Box::new(draft)))
    };
    report_failure(rehearse(), &args, context)
}

/// A script in this folder is started by its path or its interpreter, and syntax that we do not read by a shell.
fn runnable_line(mut words: Vec<String>, context: &Context) -> String {
    let file = context.cwd.join(&words[0]);
    if !file.is_file() || !words[0].contains('/') && which::which(&words[0]).is_ok() {
        let line = line_of(&words).unwrap_or_default();
        let statements = Draft::parse(&line).statements;
        // A plan stops at its first failure, and a line with `;` goes on.
        let goes_on = statements.len() > 1 && line.contains(';');
        let mut programs = statements.iter().flat_map(|it| &it.commands).filter_map(|command| command.words.first());
        let has_builtin = programs.any(|program| BUILTINS.contains(&program.text().as_str()));
        let needs_shell = goes_on || has_builtin || statements.iter().any(|statement| statement.unsupported.is_some());
        let shell = if which::which("bash").is_ok() { "bash" } else { "sh" };
        return if needs_shell { format!("{shell} -c {}", quote(&line)) } else { line };
    }
    if !words[0].contains('/') {
        words[0].insert_str(0, "./");
    }
    if which::which(&file).is_err() {
        let text = files::read_text(&file, SCRIPT_LIMIT).unwrap_or_default();
        let named = text.lines().next().and_then(|first| first.strip_prefix("#!"));
        let interpreter = named.or(file.extension().is_some_and(|ending| ending == "sh").then_some("sh"));
        words.splice(..0, interpreter.unwrap_or_default().split_whitespace().map(str::to_owned));
    }
    words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}

/// The real manifests if they accept the line, for their secrets and guards. Otherwise any words will do, since the
/// command can only change a copy. Our own commands always keep their manifest.
fn catalog_for(draft: &Draft, context: &Context) -> Result<Catalog> {
    let commands = draft.statements.iter().flat_map(|statement| &statement.commands);
    let programs: Vec<_> = commands.filter_map(|command| Some(command.words.first()?.text())).collect();
    let mut manifests = Vec::new();
    for program in programs.iter().filter(|program| *program != "cd") {
        if usual_name(program) == catalog::ZYRA {
            manifests.push(catalog::tool(catalog::ZYRA, context)?);
        } else if !program.contains('/') && which::which(program).is_err() {
            let hint = "a script in this folder is named with `./`";
            return Err(Error::usage(format_args!("{} is not installed", quote(program))).hint(hint));
        }
    }
    let is_described = |program: &String| crate::manifest::shipped::has(program) || program == "cd";
    if programs.iter().all(is_described) {
        let checked = catalog::open(Catalog::new(manifests.clone()), context);
        if validate(draft.clone(), &checked, &context.workspace()).is_ok_and(|plan| plan.rejected().is_empty()) {
            return Ok(checked);
        }
    }
    manifests.extend(programs.iter().map(|program| Manifest::taking_anything(program)));
    Ok(catalog::open(Catalog::new(manifests), context))
}
