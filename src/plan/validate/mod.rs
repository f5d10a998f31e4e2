//! From a draft to a plan: which programs are in the catalog, then each command against its manifest.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::contents::Look;
use super::describe::Call;
use super::dropped::Dropped;
use super::grammar::{self, Fault, Reading, Token};
use super::guard::Guard;
use super::hits::Foresight;
use super::ledger::{self, Ledger};
use super::{
    Diagnostic, Draft, Effect, Invalid, Plan, Rejected, Step, Workspace, builtin, check, complete, describe, draft,
    expand,
};
use crate::manifest::{Catalog, Manifest, Role};
use crate::syntax::{self, Simple, Statement, Word};
use crate::text::redact::Secrets;

mod nested;

/// Renaming many files takes a step for each.
const STEP_LIMIT: usize = 5000;
/// All the words of a plan, once its patterns are expanded.
const WORD_LIMIT: usize = 100_000;
const DROPPED_LIMIT: usize = 200;
const FAULTS_PER_STEP: usize = 5;

/// Checks every command of `draft` against its program's manifest.
///
/// Lines for other programs are left out and listed in [`Plan::rejected`]. A required value that is absent becomes a
/// placeholder, and an absent output gets a name that overwrites nothing. `cd` sets the folder of the steps after it.
///
/// # Errors
///
/// If a command of the catalog is wrong, is piped to or from another program, may depend on a line that is left out, or
/// uses syntax that is not supported.
pub fn validate(mut draft: Draft, catalog: &Catalog, workspace: &Workspace) -> Result<Plan, Invalid> {
    let _span = tracing::trace_span!("validate", lines = draft.statements.len()).entered();
    let mut validator = Validator {
        catalog,
        start: workspace.folder(),
        workspace: Cow::Borrowed(workspace),
        guard: Guard::new(workspace),
        ledger: Ledger::default(),
        dropped: Vec::new(),
        words: 0,
        is_finished: draft.is_finished,
        typed: std::mem::take(&mut draft.typed),
        secrets: std::mem::take(&mut draft.secrets),
        produced: HashSet::new(),
        named: HashMap::new(),
        steps: Vec::new(),
        rejected: Vec::new(),
        diagnostics: Vec::new(),
    };
    if draft.is_oversized {
        validator.refuse(
            "",
            format!("the commands are longer than the limit of {} KiB", draft::SIZE_LIMIT >> 10),
            None,
        );
    } else if draft.statements.iter().map(|statement| statement.commands.len()).sum::<usize>() > STEP_LIMIT {
        validator.refuse("", format!("there are more commands than the limit of {STEP_LIMIT}"), None);
    } else {
        draft.statements.retain_mut(|statement| validator.statement(statement));
    }
    let Validator { typed, secrets, mut steps, rejected, diagnostics, ledger, .. } = validator;
    if !diagnostics.is_empty() {
        return Err(Invalid { diagnostics });
    }
    ledger.close(&mut steps);
    // A change of folder for lines that were all left out is no plan.
    if !rejected.is_empty() && steps.iter().all(Step::is_cd) {
        steps.clear();
        draft.statements.clear();
    }
    let unused = draft.unused.iter().map(|value| secrets.mask(value)).collect();
    Ok(Plan {
        steps,
        rejected,
        draft: Draft { typed, secrets, unused, ..draft },
        folder: workspace.folder().to_owned(),
        ..Plan::no_match()
    })
}

/// The catalog's manifest for the program called `name`.
pub(crate) fn manifest_for<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a Manifest> {
    if name == builtin::CD {
        return Some(&builtin::CD_MANIFEST);
    }
    catalog.known(usual_name(name)).or_else(|| catalog.manifest(name))
}

/// `zwiz` is our own second name.
pub(crate) fn usual_name(name: &str) -> &str {
    if name == "zwiz" { "zyra" } else { name }
}

struct Validator<'a> {
    catalog: &'a Catalog,
    /// The plan's folder.
    start: &'a Path,
    /// As the steps so far leave it.
    workspace: Cow<'a, Workspace>,
    guard: Guard,
    ledger: Ledger,
    dropped: Vec<Dropped>,
    words: usize,
    is_finished: bool,
    typed: String,
    secrets: Secrets,
    /// The outputs of the steps so far.
    produced: HashSet<String>,
    /// The names that placeholders for outputs were given, for later steps that read them.
    named: HashMap<String, Word>,
    steps: Vec<Step>,
    rejected: Vec<Rejected>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Validator<'a> {
    /// Returns whether the statement is part of the plan.
    fn statement(&mut self, statement: &mut Statement) -> bool {
        self.secrets.learn(&statement.source);
        statement.commands.iter_mut().for_each(|command| self.spell_out_assignments(command));
        let manifests: Vec<_> = statement.commands.iter_mut().map(|command| self.manifest_of(command)).collect();
        let foreign = manifests.iter().position(Option::is_none).map(|at| &statement.commands[at]);
        let foreign = foreign.map(|command| command.words.first().map_or_else(|| statement.source.clone(), Word::text));
        let foreign = foreign.map(|name| self.catalog.look_up(&self.secrets.mask(&name)).err().unwrap_or_default());
        let is_ours = manifests.iter().any(Option::is_some) || statement.unsupported == Some(Statement::CONTROL_FLOW);
        let assigns = statement.commands.iter().any(|command| !command.assignments.is_empty());
        let mut is_kept = false;
        match (statement.unsupported.or(assigns.then_some("`NAME=value` in front of a command")), foreign) {
            (_, Some(reason)) if !is_ours => {
                self.rejected.push(Rejected { line: self.secrets.mask(&statement.source), reason: reason.clone() });
                self.dropped.push(Dropped::new(statement, reason));
            }
            (Some(what), _) => {
                let hint = "commands are run without a shell; use plain words, quotes, `|`, `<` and `>`";
                self.refuse(&statement.source, format!("{what} is not supported"), Some(hint));
            }
            (None, Some(reason)) => {
                let hint = match self.catalog.is_open() {
                    true => "each program in a pipe is checked, so do without that one",
                    false => "add that program with --tool NAME, or use `zyra ask`, which knows the installed ones",
                };
                self.refuse(&statement.source, reason, Some(hint))
            }
            (None, None) => {
                self.pipeline(statement, manifests.into_iter().flatten());
                is_kept = true;
            }
        }
        if !statement.is_condition {
            self.dropped.iter_mut().rev().take_while(|it| it.is_chained).for_each(|it| it.is_chained = false);
        }
        is_kept
    }

    fn pipeline(&mut self, statement: &mut Statement, manifests: impl Iterator<Item = &'a Manifest>) {
        let (count, first) = (statement.commands.len(), self.steps.len());
        for (index, (command, manifest)) in statement.commands.iter_mut().zip(manifests).enumerate() {
            let Some(mut step) = self.command(command, manifest, first) else { continue };
            step.pipe = index + 1 < count;
            step.comment = if step.pipe { String::new() } else { self.secrets.mask(&statement.comment) };
            if step.pipe && step.stdout.is_some() || index > 0 && step.stdin.is_some() {
                self.refuse(&statement.source, "a stream cannot go to both a pipe and a file".to_owned(), None);
            }
            self.settle(&mut step, command, first);
            if let Some(message) = self.missed_by(&step) {
                self.refuse(&statement.source, message, Some("do without it, or run it yourself first"));
            }
            if step.is_cd()
                && let Err(message) =
                    self.change_folder(&step, count == 1 && command.all_words().count() == command.words.len())
            {
                self.refuse(&statement.source, self.secrets.mask(&message), None);
            }
            self.steps.push(step);
        }
        if let Some(file) = ledger::read_and_written(&self.steps[first..], &self.workspace) {
            let harm = if file.appends { "would grow while it is read" } else { "would be emptied before it is read" };
            let message = format!("{} {harm}", file.shown);
            self.refuse(&statement.source, message, Some("write to another name, and then move that into its place"));
        }
    }

    /// Adds what only the whole step, among the steps before it, can tell. `first` is where its pipeline starts.
    fn settle(&mut self, step: &mut Step, command: &Simple, first: usize) {
        describe::rate_undeclared_writes(step);
        self.ledger.admit(step, self.steps.len() + 1, &self.workspace);
        let folder = step.folder.strip_prefix(self.start).unwrap_or(&step.folder);
        for touch in &step.touches {
            let path = folder.join(&touch.path).to_string_lossy().into_owned();
            match touch.role {
                Some(Role::Output) => step.outputs.push(path),
                Some(Role::Input) if self.produced.contains(&touch.path) || self.workspace.has(&touch.path) => {
                    step.inputs.push(path)
                }
                _ => {}
            }
        }
        let written = step.touches.iter().filter(|touch| touch.role == Some(Role::Output));
        self.produced.extend(written.map(|touch| touch.path.clone()));
        if step.foresight.is_none() && (!command.patterns.is_empty() || Foresight::deletes_folder(step)) {
            step.foresight = Foresight::of_words(step).map(Into::into);
        }
        step.danger = self.guard.danger(step, &self.steps[first..], &command.patterns);
        step.warnings.extend(step.danger.iter().map(|danger| format!("may delete or overwrite {danger}")));
        step.unnamed_places = step.unnamed_places.iter().map(|place| self.secrets.mask(place)).collect();
        let places = step.unnamed_places.iter();
        step.warnings.extend(places.map(|place| format!("uploads to {place}, which the request does not name")));
        step.warnings.iter_mut().for_each(|warning| *warning = self.secrets.mask(warning));
        step.effects.sort();
        step.effects.dedup();
    }

    /// Why `step` cannot do without the lines that were left out before it.
    fn missed_by(&self, step: &Step) -> Option<String> {
        if self.dropped.len() > DROPPED_LIMIT {
            return Some(format!("more lines are left out than the limit of {DROPPED_LIMIT}"));
        }
        let dropped = self.dropped.iter().find(|dropped| dropped.matters_to(step))?;
        Some(format!("this may depend on an earlier line, which is left out: {}", dropped.reason))
    }

    fn change_folder(&mut self, step: &Step, is_alone: bool) -> Result<(), String> {
        if !is_alone {
            return Err("`cd` cannot be piped or redirected".to_owned());
        }
        let folder = builtin::destination(step, &self.workspace)?;
        let may_be_made = self.steps.iter().any(|earlier| earlier.effect() > Effect::Reads);
        if !folder.is_dir() && !may_be_made && step.missing.is_empty() && step.unset.is_empty() {
            return Err(format!("there is no folder {}", step.shown.last().map_or("", String::as_str)));
        }
        self.workspace = Cow::Owned(Workspace::clone(&self.workspace).at(folder));
        Ok(())
    }

    /// `LC_ALL=C sort` becomes `env LC_ALL=C sort`, where both may be used.
    fn spell_out_assignments(&self, command: &mut Simple) {
        let is_offered = |program: &Word| self.catalog.offers(&program.text()) && self.catalog.offers("env");
        if !command.assignments.is_empty() && command.words.first().is_some_and(is_offered) {
            command.words.splice(..0, [Word::literal("env")].into_iter().chain(command.assignments.drain(..)));
        }
    }

    fn manifest_of(&self, command: &mut Simple) -> Option<&'a Manifest> {
        let program = command.words.first_mut()?;
        let manifest = manifest_for(self.catalog, &program.text())?;
        *program = Word::literal(manifest.program());
        Some(manifest)
    }

    fn refuse(&mut self, line: &str, message: String, hint: Option<&str>) {
        let line = self.secrets.mask(line);
        self.diagnostics.push(Diagnostic { message, hint: hint.map(str::to_owned), line, span: None, command: None });
    }

    /// `first` is the index of the step that starts its pipeline.
    fn command(&mut self, command: &mut Simple, manifest: &'a Manifest, first: usize) -> Option<Step> {
        if let Err(message) = self.expand(command) {
            self.refuse(&command.to_string(), message, None);
            return None;
        }
        // Each round fills one hole, and filling one can reveal the next.
        let mut asked = HashSet::new();
        let mut tokens: Vec<Token>;
        let reading = loop {
            tokens = command.words.iter().map(|word| expand::token(word, &self.workspace)).collect();
            let mut reading = grammar::read(manifest, &tokens);
            reading.excuse_alias(&tokens, &self.workspace);
            check::check(&mut reading, &tokens);
            check::excuse_lacking(&mut reading, self.is_finished);
            describe::learn_secrets(&reading, &command.words, &mut self.secrets);
            if !reading.faults.is_empty() {
                break reading;
            }
            match check::lacking(&reading).first() {
                // A switch has no placeholder, and adding it would be a guess.
                Some(argument) if argument.takes_value() && asked.insert(&argument.name) => {
                    complete::add_placeholder(&mut command.words, &reading, argument)
                }
                Some(argument) => {
                    reading.faults.push(Fault::new(None, format!("{} needs {}", reading.title(), argument.name)));
                    break reading;
                }
                None if self.resolve_placeholder(&mut command.words, &reading) => {}
                None => break reading,
            }
        };
        if !reading.faults.is_empty() {
            self.report(command, &reading);
            return None;
        }
        let mut step = self.describe(&Call { command, tokens: &tokens, reading: &reading }, first, 0)?;
        let is_produced = |path: &str| self.produced.iter().any(|made| Path::new(path).starts_with(made));
        let faults = Look::at(&reading, &tokens, &self.workspace, is_produced).map(|look| {
            look.inform(&mut step);
            look.faults()
        });
        if let Some(faults) = faults.filter(|faults| !faults.is_empty()) {
            self.report(command, &Reading { faults, ..reading });
            return None;
        }
        Some(step)
    }

    fn expand(&mut self, command: &mut Simple) -> Result<(), String> {
        for word in command.all_words_mut() {
            if let Some(name) = expand::variables(word).find(|name| !expand::is_allowed(name, &self.typed)) {
                return Err(format!("${name} is not expanded, because the request does not name that variable"));
            } else if word.text().contains('\0') {
                return Err("a word cannot hold a NUL character".to_owned());
            }
        }
        let mut expanded = Vec::new();
        for word in &command.words {
            if self.words + expanded.len() > WORD_LIMIT {
                return Err(format!("the plan has more words than the limit of {WORD_LIMIT}"));
            }
            command.patterns.extend(expand::pattern(word, &self.workspace));
            expanded.extend(expand::paths(word, &self.workspace)?);
        }
        self.words += expanded.len();
        command.words = expanded;
        for file in command.stdin.iter_mut().chain(&mut command.stdout).chain(&mut command.stderr) {
            let [only] = <[Word; 1]>::try_from(expand::paths(file, &self.workspace)?)
                .map_err(|_| format!("{file} matches several files"))?;
            *file = only;
        }
        Ok(())
    }

    /// Names an output, passes such a name on, or unmasks a quoted `"<path>"`. Returns whether anything changed.
    fn resolve_placeholder(&mut self, words: &mut [Word], reading: &Reading<'_>) -> bool {
        let values = reading
            .bindings
            .iter()
            .flat_map(|binding| binding.values.iter().map(move |value| (binding.argument, value)));
        for (argument, (at, value)) in values.filter(|(argument, _)| argument.path_arg) {
            let Some(name) = syntax::placeholder_name(value).filter(|name| name.len() + 2 == value.len()) else {
                continue;
            };
            if words[*at].placeholders().next().is_none() {
                let before = words[*at].clone();
                words[*at].replace_text(value, &syntax::Part::Placeholder(name.to_owned()));
                if words[*at] == before {
                    continue;
                }
            } else if complete::is_nameable(argument) && !complete::may_be_a_folder(reading, argument) {
                let chosen = Word::literal(complete::output_name(reading, argument, &self.workspace, &self.produced));
                complete::fill(&mut words[*at], name, &chosen);
                self.named.insert(name.to_owned(), chosen);
            } else if let Some(chosen) = self.named.get(name) {
                complete::fill(&mut words[*at], name, chosen);
            } else {
                continue;
            }
            return true;
        }
        false
    }

    fn report(&mut self, command: &Simple, reading: &Reading<'_>) {
        let words: Vec<_> =
            describe::masked(&command.words, reading, &self.secrets).iter().map(Word::to_string).collect();
        // A fault quotes the expanded value, which must stay as private as the variable.
        let mut secrets = self.secrets.clone();
        let variables = command.words.iter().flat_map(expand::variables);
        variables.filter_map(|name| self.workspace.variable(name)).for_each(|value| secrets.add(&value));
        for fault in reading.faults.iter().take(FAULTS_PER_STEP) {
            let start = |at: usize| words[..at].iter().map(|word| word.len() + 1).sum::<usize>();
            self.diagnostics.push(Diagnostic {
                message: secrets.mask(&fault.message),
                hint: fault.hint.clone(),
                line: words.join(" "),
                span: fault.at.map(|at| start(at)..start(at) + words[at].len()),
                command: Some((reading.manifest.program().to_owned(), reading.path.clone())),
            });
        }
    }
}
