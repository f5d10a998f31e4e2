//! From a draft to a plan: the whitelist, then each command against its manifest.

use std::collections::{HashMap, HashSet};

use super::grammar::{self, Fault, Reading, Token};
use super::{Diagnostic, Draft, Invalid, Plan, Rejected, Step, Workspace, check, complete, describe, draft, expand};
use crate::manifest::{Catalog, Manifest};
use crate::syntax::{self, Simple, Statement, Word};
use crate::text::redact::Secrets;

const STEP_LIMIT: usize = 200;
const FAULTS_PER_STEP: usize = 5;

/// Checks every command of `draft` against its program's manifest.
///
/// Lines for other programs are left out and listed in [`Plan::rejected`]. A required value that is absent becomes a
/// placeholder, and an absent output gets a name that overwrites nothing.
///
/// # Errors
///
/// If any whitelisted command is wrong, is piped to or from another program, or uses syntax that is not supported.
pub fn validate(mut draft: Draft, catalog: &Catalog, workspace: &Workspace) -> Result<Plan, Invalid> {
    let mut validator = Validator {
        catalog,
        workspace,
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
    let Validator { typed, secrets, steps, rejected, diagnostics, .. } = validator;
    if !diagnostics.is_empty() {
        return Err(Invalid { diagnostics });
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

/// The manifest that whitelists the program called `name`.
pub(crate) fn manifest_for<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a Manifest> {
    catalog.known(usual_name(name)).or_else(|| catalog.manifest(name))
}

/// `zwiz` is our own second name.
pub(crate) fn usual_name(name: &str) -> &str {
    if name == "zwiz" { "zyra" } else { name }
}

struct Validator<'a> {
    catalog: &'a Catalog,
    workspace: &'a Workspace,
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
        let manifests: Vec<_> = statement.commands.iter_mut().map(|command| self.manifest_of(command)).collect();
        let foreign = manifests.iter().position(Option::is_none).map(|at| &statement.commands[at]);
        let foreign = foreign.map(|command| command.words.first().map_or_else(|| statement.source.clone(), Word::text));
        let foreign = foreign.map(|name| self.catalog.look_up(&self.secrets.mask(&name)).err().unwrap_or_default());
        let is_ours = manifests.iter().any(Option::is_some) || statement.unsupported == Some(Statement::CONTROL_FLOW);
        match (statement.unsupported, foreign) {
            (_, Some(reason)) if !is_ours => {
                self.rejected.push(Rejected { line: self.secrets.mask(&statement.source), reason })
            }
            (Some(what), _) => {
                let hint = "commands are run without a shell; use plain words, quotes, `|`, `<` and `>`";
                self.refuse(&statement.source, format!("{what} is not supported"), Some(hint));
            }
            (None, Some(reason)) => {
                self.refuse(&statement.source, reason, Some("a pipe can only join whitelisted programs"))
            }
            (None, None) => {
                let count = statement.commands.len();
                for (index, (command, manifest)) in
                    statement.commands.iter_mut().zip(manifests.into_iter().flatten()).enumerate()
                {
                    let Some(mut step) = self.command(command, manifest) else { continue };
                    step.pipe = index + 1 < count;
                    step.comment = if step.pipe { String::new() } else { self.secrets.mask(&statement.comment) };
                    if step.pipe && step.stdout.is_some() || index > 0 && step.stdin.is_some() {
                        self.refuse(&statement.source, "a stream cannot go to both a pipe and a file".to_owned(), None);
                    }
                    self.produced.extend(step.outputs.iter().cloned());
                    self.steps.push(step);
                }
                return true;
            }
        }
        false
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

    fn command(&mut self, command: &mut Simple, manifest: &'a Manifest) -> Option<Step> {
        if let Err(message) = self.expand(command) {
            self.refuse(&command.to_string(), message, None);
            return None;
        }
        // Each round fills one hole, and filling one can reveal the next.
        let mut asked = HashSet::new();
        let reading = loop {
            let tokens: Vec<Token> = command.words.iter().map(|word| expand::token(word, self.workspace)).collect();
            let mut reading = grammar::read(manifest, &tokens);
            check::check(&mut reading, &tokens);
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
        if reading.faults.is_empty() {
            let scene = describe::Scene {
                workspace: self.workspace,
                secrets: &self.secrets,
                produced: &self.produced,
                index: self.steps.len(),
            };
            return Some(describe::step(command, &reading, &scene));
        }
        self.report(command, &reading);
        None
    }

    fn expand(&self, command: &mut Simple) -> Result<(), String> {
        for word in command.all_words_mut() {
            if let Some(name) = expand::variables(word).find(|name| !expand::is_allowed(name, &self.typed)) {
                return Err(format!("${name} is not expanded, because the request does not name that variable"));
            } else if word.text().contains('\0') {
                return Err("a word cannot hold a NUL character".to_owned());
            }
        }
        let expanded =
            command.words.iter().map(|word| expand::paths(word, self.workspace)).collect::<Result<Vec<_>, _>>()?;
        command.words = expanded.into_iter().flatten().collect();
        for file in command.stdin.iter_mut().chain(&mut command.stdout) {
            let [only] = <[Word; 1]>::try_from(expand::paths(file, self.workspace)?)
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
            } else if complete::is_nameable(argument) {
                let chosen = Word::literal(complete::output_name(reading, argument, self.workspace, &self.produced));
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
