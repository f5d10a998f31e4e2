//! What a valid command does: its effects, its files, its secrets and its holes.

use std::collections::HashSet;

use super::grammar::{Binding, Reading, Token};
use super::hits::Search;
use super::ledger::{Placing, Touch};
use super::{Answers, Effect, Missing, Step, Workspace, expand, guard, script, uploads};
use crate::manifest::{Argument, Case, Fate, Holds, Role, formats};
use crate::syntax::{Part, Simple, Word, quote};
use crate::sys::paths;
use crate::text::redact::{self, MASK, Secrets};

/// The usual names of the options with which a copy or a move replaces nothing unasked.
const SPARING: [&str; 4] = ["--no-clobber", "--backup", "--interactive", "--ignore-existing"];

/// The usual names of the options with which a command's exit status is all that it says.
const QUIET: [&str; 3] = ["--quiet", "--silent", "-q"];

/// A command whose words have been read.
pub(super) struct Call<'c, 'a> {
    pub(super) command: &'c Simple,
    /// One for each of its words.
    pub(super) tokens: &'c [Token],
    pub(super) reading: &'c Reading<'a>,
}

/// What surrounds a step.
pub(super) struct Scene<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) secrets: &'a Secrets,
    /// The user's own words.
    pub(super) typed: &'a str,
    pub(super) index: usize,
}

/// Adds the values of secret arguments, unless a variable stands for them.
pub(super) fn learn_secrets(reading: &Reading<'_>, words: &[Word], secrets: &mut Secrets) {
    words.iter().for_each(|word| secrets.learn(&word.text()));
    for binding in reading.bindings.iter().filter(|binding| binding.argument.is_secret()) {
        let Some((at, value)) = binding.values.last() else { continue };
        let names_variable = value.rsplit(['=', ':']).next().is_some_and(redact::is_reference);
        // `bearer:TOKEN` keeps its label.
        if !names_variable && redact::find(value).is_empty() && expand::variables(&words[*at]).next().is_none() {
            secrets.add(value);
        }
    }
}

/// `words` with secrets masked. A password that equals a command or an option does not hide that word.
pub(super) fn masked(words: &[Word], reading: &Reading<'_>, secrets: &Secrets) -> Vec<Word> {
    let bare_options =
        reading.bindings.iter().filter(|binding| binding.values.first().is_none_or(|(at, _)| *at != binding.at));
    let structure: HashSet<_> =
        reading.levels.iter().map(|level| level.at).chain(bare_options.map(|binding| binding.at)).collect();
    words
        .iter()
        .enumerate()
        .map(|(at, word)| if structure.contains(&at) { word.clone() } else { mask(word, secrets) })
        .collect()
}

fn mask(word: &Word, secrets: &Secrets) -> Word {
    let parts = word
        .0
        .iter()
        .map(|part| if let Part::Text(text) = part { Part::Text(secrets.mask(text)) } else { part.clone() });
    let mut word = Word(parts.collect());
    word.replace_text(MASK, &Part::Placeholder(crate::text::redact::MASK_NAME.to_owned()));
    word
}

pub(super) fn step(call: &Call<'_, '_>, scene: &Scene<'_>) -> Step {
    let Call { command, tokens, reading } = call;
    let actual = |word: &Word| expand::token(word, scene.workspace).text;
    let hidden = |file: &Option<Word>| file.as_ref().map(|file| mask(file, scene.secrets));
    let shown = Simple {
        words: masked(&command.words, reading, scene.secrets),
        stdin: hidden(&command.stdin),
        stdout: hidden(&command.stdout),
        stderr: hidden(&command.stderr),
        append: command.append,
        append_stderr: command.append_stderr,
        merges_stderr: command.merges_stderr,
        ..Simple::default()
    };
    let arguments = || reading.bindings.iter().map(|binding| binding.argument);
    let commands = || reading.levels.iter().map(|level| level.command);
    let variables = command.all_words().flat_map(expand::variables);
    let is_used = |names: &[&str]| names.iter().any(|name| reading.uses(name).next().is_some());
    let mut step = Step {
        shown: shown.words.iter().map(Word::text).collect(),
        text: shown.to_string(),
        actual: tokens.iter().map(|token| token.text.clone()).collect(),
        stdin: command.stdin.as_ref().map(actual),
        stdout: command.stdout.as_ref().map(actual),
        stderr: command.stderr.as_ref().map(actual),
        append: command.append,
        append_stderr: command.append_stderr,
        merges_stderr: command.merges_stderr,
        folder: scene.workspace.folder().to_owned(),
        command: reading.command().path.clone(),
        missing: missing(command, reading, scene.index),
        unset: variables.filter(|name| scene.workspace.variable(name).is_none()).map(str::to_owned).collect(),
        is_unverified: !reading.unverified.is_empty(),
        runs_program: reading.command().runs_program || arguments().any(|argument| argument.runs_program),
        human_only: commands().any(|command| command.human_only) || arguments().any(|argument| argument.human_only),
        effects: effects(call),
        placing: Placing { spares: is_used(&SPARING), is_exact: is_used(&["--no-target-directory"]) },
        search: Search::of(call),
        answers: if is_used(&QUIET) { Answers::default() } else { Answers::of(reading.command()) },
        ..Step::default()
    };
    if reading.command().destroys_by_replacing && step.has_effect(Effect::Destructive) {
        let never_replaces = is_used(&["--no-clobber"]) && !is_used(&["--force", "--interactive"]);
        // The ledger can follow only the names that are known by now.
        step.may_replace = !never_replaces && !tokens.iter().any(|token| token.is_open);
        if never_replaces || step.may_replace {
            step.effects.retain(|effect| *effect != Effect::Destructive);
        }
    }
    match script_effect(call) {
        Some(Effect::Unknown) => (step.runs_program, step.has_open_script) = (true, !step.runs_program),
        effect => step.effects.extend(effect),
    }
    if reading.command().effects.is_empty() || step.is_unverified || step.runs_program {
        step.effects.push(Effect::Unknown);
    }
    for doubt in &reading.unverified {
        let hint = doubt.hint.as_ref().map_or_else(String::new, |hint| format!("; {hint}"));
        let is_private = doubt.at.is_some_and(|at| expand::variables(&command.words[at]).next().is_some());
        let message = if is_private { "the manifest cannot vouch for a variable's value" } else { &doubt.message };
        step.warnings.push(scene.secrets.mask(&format!("{message}{hint}")));
    }
    step.warnings.extend(step.unset.iter().map(|name| format!("${name} is not set")));
    reading.bindings.iter().for_each(|binding| note_values(&mut step, binding, call, &shown.words));
    step.writes_by_itself = step.has_effect(Effect::Writes);
    let redirections = [
        (step.stdin.clone(), &shown.stdin, Role::Input, false),
        (step.stdout.clone(), &shown.stdout, Role::Output, command.append),
        (step.stderr.clone(), &shown.stderr, Role::Output, command.append_stderr),
    ];
    for (path, word, role, appends) in redirections {
        let Some((path, word)) = path.zip(word.as_ref()) else { continue };
        let touch =
            Touch { path, shown: word.to_string(), role: Some(role), fate: None, appends, is_redirection: true };
        note_file(&mut step, touch);
    }
    let unpacked_over = super::unpacking::warning(reading, scene.workspace);
    step.replaces_files = unpacked_over.is_some();
    step.warnings.extend(unpacked_over);
    uploads::note(&mut step, call, scene.typed);
    step
}

/// The effects that the manifest states for the command and for these words.
fn effects(call: &Call<'_, '_>) -> Vec<Effect> {
    let command = call.reading.command();
    let mut effects = command.effects.clone();
    effects.extend(command.cases.iter().filter(|case| applies(case, call)).flat_map(|case| &case.effects));
    for Binding { argument, values, .. } in &call.reading.bindings {
        effects.extend(&argument.effects);
        let destroys = values.iter().any(|(_, value)| formats::matches_any(&argument.destructive_values, value));
        effects.extend(destroys.then_some(Effect::Destructive));
    }
    effects
}

fn applies(case: &Case, Call { reading, tokens, .. }: &Call<'_, '_>) -> bool {
    // A value that is not known yet could be anything.
    let has_value = |name: &String, patterns: &[String], matches: bool| {
        let mut values = reading.uses(name).flat_map(|binding| &binding.values);
        values.any(|(at, value)| tokens[*at].is_open || formats::matches_any(patterns, value) == matches)
    };
    (case.with.is_empty() || reading.uses_any(&case.with))
        && case.matching.iter().all(|(name, patterns)| has_value(name, patterns, true))
        && case.not_matching.iter().all(|(name, patterns)| has_value(name, patterns, false))
}

/// The effect of the command's sed or awk script, if it has one. Several pieces make one script.
fn script_effect(Call { command, tokens, reading }: &Call<'_, '_>) -> Option<Effect> {
    let is_script = |holds: &Holds| matches!(holds, Holds::SedScript | Holds::AwkScript);
    let language = reading.bindings.iter().find_map(|binding| binding.argument.holds.filter(is_script))?;
    let pieces = || reading.bindings.iter().filter(|it| it.argument.holds == Some(language)).flat_map(|it| &it.values);
    let text = pieces().map(|(_, piece)| piece.as_str()).collect::<Vec<_>>().join("\n");
    let only_prints = || pieces().all(|(at, _)| !tokens[*at].is_open) && script::only_prints(language, &text);
    Some(command.script_effect.unwrap_or_else(|| if only_prints() { Effect::Reads } else { Effect::Unknown }))
}

fn note_values(step: &mut Step, binding: &Binding<'_>, call: &Call<'_, '_>, shown: &[Word]) {
    let (argument, reading) = (binding.argument, call.reading);
    let role = if reading.uses_any(&argument.output_with) { Some(Role::Output) } else { argument.role };
    let fate = argument.fate.filter(|_| argument.fate_with.is_empty() || reading.uses_any(&argument.fate_with));
    if binding.values.is_empty() {
        step.open_fate = step.open_fate.max(fate);
    }
    for (at, value) in &binding.values {
        let prefixed = argument.prefixes.iter().find_map(|(prefix, role)| Some((value.strip_prefix(prefix)?, *role)));
        let (path, role) = prefixed.map_or((value.as_str(), role), |(path, role)| (path, Some(role)));
        let word = &shown[*at];
        let is_part = prefixed.is_some() || *at == binding.at && argument.is_option();
        let shown = if is_part && word.text() == call.tokens[*at].text { quote(path) } else { word.to_string() };
        if role.is_some() && formats::scheme(path).is_some() {
            step.effects.push(Effect::Network);
        } else if !argument.path_arg && prefixed.is_none() {
        } else if call.tokens[*at].is_open && call.command.words[*at].placeholders().next().is_none() {
            step.open_fate = step.open_fate.max(fate);
            step.effects.extend((role == Some(Role::Output)).then_some(Effect::Writes));
        } else if path != "-" {
            let appends = reading.uses("--append").next().is_some();
            note_file(step, Touch { path: path.to_owned(), shown, role, fate, appends, is_redirection: false });
        }
    }
}

fn note_file(step: &mut Step, touch: Touch) {
    if guard::is_stream(&touch.path) && touch.fate < Some(Fate::Changed) {
        return;
    }
    let is_output = touch.role == Some(Role::Output);
    step.effects.extend(is_output.then_some(Effect::Writes));
    if is_output || touch.fate >= Some(Fate::Changed) {
        rate_if_in_git(step, &touch);
    }
    step.touches.push(touch);
}

/// A step that writes and declares no output, as `gzip` and `tar -x` do, may change any path that it names.
pub(super) fn rate_undeclared_writes(step: &mut Step) {
    let has_output = step.touches.iter().any(|touch| touch.role == Some(Role::Output));
    if step.has_effect(Effect::Writes) && !has_output && step.actual.first().is_some_and(|program| program != "git") {
        step.touches.clone().iter().for_each(|touch| rate_if_in_git(step, touch));
    }
}

/// A repository's own files hold its history, and hooks and settings that name programs to run.
fn rate_if_in_git(step: &mut Step, touch: &Touch) {
    let is_in_git = || {
        let path = paths::real(&step.folder.join(&touch.path));
        path.components().any(|part| part.as_os_str().eq_ignore_ascii_case(".git"))
    };
    if !step.has_effect(Effect::Destructive) && is_in_git() {
        step.effects.push(Effect::Destructive);
        step.warnings.push(format!("changes {}, which is one of git's own files", touch.shown));
    }
}

fn missing(command: &Simple, reading: &Reading<'_>, step: usize) -> Vec<Missing> {
    let mut missing: Vec<Missing> = Vec::new();
    for (at, word) in command.all_words().enumerate() {
        for placeholder in word.placeholders() {
            let owner = reading.bindings.iter().find(|binding| binding.values.iter().any(|value| value.0 == at));
            let argument = owner.map(|binding| binding.argument);
            let found = Missing {
                name: argument.map_or(placeholder, |argument| &argument.name).to_owned(),
                help: match argument {
                    Some(argument) if word.0.len() == 1 => argument.help.clone(),
                    _ if word.0.len() > 1 => format!("only the <{placeholder}> part of it"),
                    _ => String::new(),
                },
                choices: argument.map(|argument| argument.choices.clone()).unwrap_or_default(),
                is_secret: argument.is_some_and(Argument::is_secret) || crate::text::redact::MASK_NAME == placeholder,
                takes_several: argument.is_some_and(|argument| argument.arity().max > 1 && !argument.is_secret()),
                is_path: argument.is_none_or(|argument| argument.path_arg),
                step,
                placeholder: placeholder.to_owned(),
            };
            if missing.last() != Some(&found) {
                missing.push(found);
            }
        }
    }
    missing
}
