//! The plan as one line for the user's own shell, which is what the shell key asks for.

use crate::cli::catalog::ZYRA;
use crate::cli::commands::shell_init::Shell;
use crate::cli::context::name_in_shell;
use crate::cli::{Context, Result, Ui};
use crate::plan::{Effect, Plan, Step};
use crate::repl::{Console, preview};
use crate::syntax::{self, Part, Simple, Word, quote};

/// Prints the line and runs nothing. The user's Enter is the approval, so the warnings of a preview go to stderr.
pub(super) fn print(mut console: Console<'_>, request: &str, shell: Shell, context: &Context) -> Result {
    let (ui, plan, own) = (&context.ui, console.suggest(request)?, name_in_shell(&context.own_program()?));
    let mut lines = Vec::new();
    warn(&plan, ui);
    // Read back from the masked text, since this line ends up in a history.
    for statement in plan.lines().iter().flat_map(|line| syntax::parse(line)) {
        lines.push(
            statement.commands.iter().map(|command| render(command, &own, shell)).collect::<Vec<_>>().join(" | "),
        );
    }
    let line = lines.join(" && ");
    if line.contains(crate::text::redact::MASK) {
        ui.warn("the secret is left out, to keep it from your history; put a variable in its place");
    }
    preview::show_doubt(&plan, Some(&plan.secrets().mask(request)), ui);
    ui.write(line + "\n")
}

/// What a preview would say, where that is more than a harmless effect.
pub(super) fn warn(plan: &Plan, ui: &Ui) {
    for steps in plan.pipelines() {
        let is_notable =
            |step: &Step| step.effect() >= Effect::Unknown || !step.warnings().is_empty() || !step.missing().is_empty();
        if steps.iter().any(is_notable) {
            ui.aside(&preview::notes(steps));
        }
        steps.iter().filter_map(Step::hits).for_each(|hits| ui.aside(&preview::describe_hits(hits, plan)));
    }
}

fn render(command: &Simple, own: &str, shell: Shell) -> String {
    let mut words: Vec<_> = command.words.iter().map(|each| word(each, shell)).collect();
    if let Some(program) = words.first_mut().filter(|program| *program == ZYRA) {
        *program = shell.quote(own);
    }
    words.extend(command.stdin.iter().map(|file| format!("< {}", word(file, shell))));
    words.extend(
        command.stdout.iter().map(|file| format!("{} {}", if command.append { ">>" } else { ">" }, word(file, shell))),
    );
    words.join(" ")
}

fn word(word: &Word, shell: Shell) -> String {
    let part = |part: &Part| match part {
        Part::Text(text) if text.is_empty() && word.0.len() > 1 => String::new(),
        Part::Text(text) => shell.quote(text),
        // A pattern that is still here matched nothing, and zsh and fish would refuse it.
        Part::Wildcard(pattern) => quote(pattern),
        Part::Home => "\"$HOME\"".to_owned(),
        Part::Variable(name) => format!("\"${name}\""),
        // Bare, it would be two redirections.
        Part::Placeholder(name) => format!("'<{name}>'"),
    };
    word.0.iter().map(part).collect()
}
