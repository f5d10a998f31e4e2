//! Cautious guesses from the words of a help text.
//!
//! Invariant: a guess only adds to `unknown`. Saying that a command merely reads or writes is left to overlays.

use super::words;
use crate::manifest::{Argument, Command, Effect, Kind, Role};
use crate::text::{redact, terms};

const KINDS: [(&str, Kind); 6] = [
    ("url", Kind::Url),
    ("folder", Kind::Folder),
    ("file", Kind::File),
    ("path", Kind::Path),
    ("int", Kind::Int),
    ("text", Kind::Text),
];
/// A description's verb is among its first words.
const VERB_REACH: usize = 4;

/// Whether a bare word is one that help texts use for a value, rather than one to be typed as it is.
pub(super) fn is_placeholder(word: &str) -> bool {
    let others = ["options", "subcommand", "rest", "program", "other_placeholders"];
    KINDS.iter().map(|(list, _)| list).chain(&others).any(|list| words::is(list, word))
}

pub(super) fn annotate(command: &mut Command, program: &str) {
    command.options.iter_mut().chain(&mut command.positionals).for_each(annotate_value);
    command.options.iter_mut().for_each(annotate_option);
    let name = command.path.rsplit(' ').next().filter(|name| !name.is_empty()).unwrap_or(program);
    let is_program = |it: &Argument| words::is("program", it.name.split("-and-").next().unwrap_or_default());
    if command.positionals.iter().any(is_program) {
        // In `[VAR=value] COMMAND`, the first word is far more often the command.
        command.positionals.retain(|it| !it.name.contains('=') || it.arity().min > 0);
    }
    if let Some(at) = command.positionals.iter().position(is_program) {
        command.runs_program = true;
        command.positionals[at].trailing = true;
        // The program's own arguments follow it.
        command.positionals[at..].last_mut().into_iter().for_each(super::usage::repeat);
    }
    // What follows a script is the script's.
    if let [.., script, rest] = &mut command.positionals[..]
        && words::is("script_operands", &script.name)
        && words::is("rest", &rest.name)
    {
        script.trailing = true;
        super::usage::repeat(rest);
    }
    command.runs_program |= words::is("running_commands", name) || words::occurs("runs_program", &command.description);
    command.runs_program |= is_interpreter(command);
    let is_destructive =
        terms::words(name).any(|word| words::is("destructive", word)) || destroys(&command.description, usize::MAX);
    let uses_network =
        terms::words(&command.description).take(VERB_REACH).chain([name]).any(|word| words::is("network", word));
    let guesses = [(uses_network, Effect::Network), (true, Effect::Unknown), (is_destructive, Effect::Destructive)];
    if uses_network || is_destructive {
        command.effects = guesses.into_iter().filter(|guess| guess.0).map(|guess| guess.1).collect();
    }
}

/// The whole command counts, since an interpreter takes code from options, operands and its input alike.
fn is_interpreter(command: &Command) -> bool {
    let said = || command.description.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_called_one = said().any(|word| words::is("interpreters", word))
        || said().next_back().is_some_and(|word| words::is("interpreter_kinds", word));
    let is_script = |operand: &Argument| {
        let stem = operand.name.split('.').next().unwrap_or_default();
        words::is("script_operands", &stem.replace(['-', '_'], ""))
    };
    command.path.is_empty() && is_called_one || command.positionals.iter().any(is_script)
}

fn annotate_value(argument: &mut Argument) {
    if !argument.takes_value() || !argument.choices.is_empty() {
        return;
    }
    let label = argument.value_name.as_deref().filter(|_| argument.is_option()).unwrap_or(&argument.name);
    let says = |list, text| terms::words(text).any(|word| words::is(list, word));
    let is_compound = label.contains([':', '=', ',', '@']);
    let head = terms::words(label).filter(|word| !word.eq_ignore_ascii_case("name")).last().filter(|_| !is_compound);
    argument.kind =
        KINDS.iter().find(|(list, _)| head.is_some_and(|word| words::is(list, word))).map(|&(_, kind)| kind);
    argument.path_arg = matches!(argument.kind, Some(Kind::File | Kind::Folder | Kind::Path));
    if argument.path_arg && says("output", &argument.name) {
        argument.role = Some(Role::Output);
    }
    argument.secret = argument.is_option() && !argument.path_arg && label.split(':').any(redact::is_secret_name);
}

fn annotate_option(option: &mut Argument) {
    let is_named = |list| {
        option.spellings().any(|spelling| {
            let name = spelling.replace("in-place", "inplace");
            terms::words(&name).any(|word| words::is(list, word))
                && !terms::words(&name).any(|word| words::is("negations", word))
        })
    };
    let is_harmless = terms::words(first_clause(&option.help)).any(|word| words::is("harmless_objects", word));
    let is_negation = option.name.starts_with("--no-");
    let is_destructive = (is_named("destructive") || is_named("forcing") || option.answers_to("--hard"))
        && !is_harmless
        || !is_negation && destroys(&option.help, VERB_REACH);
    let is_program = |word: &str| words::is("program", word) || words::is("code", word);
    let names_program = option.value_name.as_deref().is_some_and(|name| terms::words(name).any(is_program));
    let runs_program = option.takes_value()
        && (names_program
            || is_named("program")
            || is_named("code")
            || words::occurs("runs_program", first_clause(&option.help)));
    option.runs_program = runs_program || option.trailing;
    if is_destructive {
        option.effects = vec![Effect::Destructive];
    }
    if option.answers_to("--help") && option.takes_value() {
        option.nargs = Some(crate::manifest::Arity::OPTIONAL);
    }
    option.exits = ["--help", "--version"].iter().any(|name| option.answers_to(name)) && option.arity().min == 0;
}

fn first_clause(text: &str) -> &str {
    words::sentences(text).next().unwrap_or(text).split([';', '(']).find(|part| !part.is_empty()).unwrap_or(text)
}

/// Whether one of the first `reach` words destroys something that matters, and nothing before it denies that.
fn destroys(text: &str, reach: usize) -> bool {
    let clause = first_clause(text).replace("n't", " not");
    let affirmed = terms::words(&clause).take_while(|word| !words::is("negations", word));
    let mut verbs =
        affirmed.enumerate().filter(|(at, word)| *at < reach || word.to_lowercase().starts_with("overwrit"));
    verbs.any(|(_, word)| words::is("destructive", word))
        && !terms::words(&clause).any(|word| words::is("harmless_objects", word))
}
