//! What manifests know about the commands in the agent's shell lines.

use std::collections::HashMap;
use std::path::Path;

use super::shell::Word;
use crate::manifest::{Catalog, Manifest, shipped};
use crate::plan::{Draft, Effect, Plan, Workspace, usual_name, validate};

const ZYRA: &str = "zyra";

/// Where manifests come from.
pub(crate) trait Manifests {
    /// With its overlays. That of `zyra` has the toolkit's commands and ours.
    fn load(&self, program: &str) -> Option<Manifest>;
    /// Whether `zyra WORD` is one of our own commands.
    fn is_own(&self, word: &str) -> bool;
}

pub(crate) struct Known<M> {
    manifests: M,
    workspace: Workspace,
    /// By program, loaded at first need. `None` where that failed.
    catalogs: HashMap<String, Option<Catalog>>,
}

impl<M: Manifests> Known<M> {
    pub(crate) fn new(manifests: M, folder: &Path) -> Self {
        Self { manifests, workspace: Workspace::new(folder), catalogs: HashMap::new() }
    }

    /// A command of ours that cannot be checked counts too, since it could be any of them.
    pub(crate) fn is_human_only(&mut self, words: &[Word]) -> bool {
        let Some((program, rest)) = words.split_first() else { return false };
        let rest = &rest[rest.iter().take_while(|word| word.text.starts_with('-')).count()..];
        let line = match rest.first() {
            _ if usual_name(program.program()) != ZYRA => return false,
            None => return false,
            Some(first) if first.is_dynamic => return true,
            Some(first) if self.manifests.is_own(&first.text) => rest.to_vec(),
            Some(first) if self.is_the_toolkits(&first.text) => return false,
            // Any other words are a request for `ask`, which takes the flags that skip its questions.
            Some(first) => [&[Word { text: "ask".to_owned(), ..first.clone() }], rest].concat(),
        };
        self.plan(ZYRA, &line).is_none_or(|plan| plan.steps().iter().any(|step| step.human_only))
    }

    /// Only programs that we ship an overlay for are looked at, since learning one starts it.
    pub(crate) fn effect(&mut self, words: &[Word]) -> Effect {
        let Some((program, rest)) = words.split_first() else { return Effect::Unknown };
        let name = usual_name(&program.text);
        let plan = if shipped::has(name) { self.plan(name, rest) } else { None };
        plan.and_then(|plan| plan.steps().iter().map(|step| step.effect()).max()).unwrap_or(Effect::Unknown)
    }

    /// What the command reads, if its manifest proves that it does nothing else.
    pub(crate) fn inputs_of_reader(&mut self, words: &[String]) -> Option<Vec<String>> {
        let (program, rest) = words.split_first().filter(|(program, _)| shipped::has(program))?;
        let rest: Vec<_> = rest.iter().map(|text| Word { text: text.clone(), is_dynamic: false }).collect();
        let plan = self.plan(program, &rest)?;
        let [step] = plan.steps() else { return None };
        (step.effect() == Effect::Reads && !step.is_unverified && !step.runs_program).then(|| step.inputs.clone())
    }

    fn is_the_toolkits(&mut self, word: &str) -> bool {
        self.catalog(ZYRA).and_then(|it| it.known(ZYRA)).is_some_and(|zyra| zyra.subcommands("").contains(&word))
    }

    fn catalog(&mut self, program: &str) -> Option<&Catalog> {
        let load = || self.manifests.load(program).map(|manifest| Catalog::new([manifest]));
        self.catalogs.entry(program.to_owned()).or_insert_with(load).as_ref()
    }

    fn plan(&mut self, program: &str, arguments: &[Word]) -> Option<Plan> {
        if arguments.iter().any(|word| word.is_dynamic) {
            return None;
        }
        let workspace = self.workspace.clone();
        let line =
            shlex::try_join([program].into_iter().chain(arguments.iter().map(|word| word.text.as_str()))).ok()?;
        let plan = validate(Draft::parse(&line), self.catalog(program)?, &workspace).ok();
        plan.filter(|plan| !plan.steps().is_empty())
    }
}
