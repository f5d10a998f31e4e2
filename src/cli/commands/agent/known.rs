//! What manifests know about the commands in the agent's shell lines.

use std::collections::HashMap;

use crate::agent::shell::Word;
use crate::cli::Context;
use crate::cli::catalog::{self, ZYRA};
use crate::manifest::{Catalog, shipped};
use crate::plan::{Draft, Effect, Plan, Workspace, validate};

const OWN_NAMES: [&str; 2] = [ZYRA, "zwiz"];

pub(super) struct Known<'a> {
    context: &'a Context,
    /// By program, loaded at first need. `None` where that failed.
    catalogs: HashMap<String, Option<Catalog>>,
}

impl<'a> Known<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self { context, catalogs: HashMap::new() }
    }

    /// A command of ours that cannot be checked counts too, since it could be any of them.
    pub(super) fn is_human_only(&mut self, words: &[Word]) -> bool {
        let Some((_, rest)) = words.split_first().filter(|(program, _)| OWN_NAMES.contains(&program.program())) else {
            return false;
        };
        let rest = &rest[rest.iter().take_while(|word| word.text.starts_with('-')).count()..];
        match rest.first() {
            Some(first) if first.is_dynamic => true,
            Some(first) if catalog::is_own(&first.text) => {
                self.plan(ZYRA, rest).is_none_or(|plan| plan.steps().iter().any(|step| step.human_only))
            }
            _ => false,
        }
    }

    /// Only programs that we ship an overlay for are looked at, since learning one starts it.
    pub(super) fn effect(&mut self, words: &[Word]) -> Effect {
        let Some((program, rest)) = words.split_first() else { return Effect::Unknown };
        let name = if OWN_NAMES.contains(&program.text.as_str()) { ZYRA } else { &program.text };
        let plan = if shipped::has(name) { self.plan(name, rest) } else { None };
        plan.and_then(|plan| plan.steps().iter().map(|step| step.effect()).max()).unwrap_or(Effect::Unknown)
    }

    fn plan(&mut self, program: &str, arguments: &[Word]) -> Option<Plan> {
        if arguments.iter().any(|word| word.is_dynamic) {
            return None;
        }
        let load = || catalog::tool(program, self.context).ok().map(|manifest| Catalog::new([manifest]));
        let catalog = self.catalogs.entry(program.to_owned()).or_insert_with(load).as_ref()?;
        let line =
            shlex::try_join([program].into_iter().chain(arguments.iter().map(|word| word.text.as_str()))).ok()?;
        let plan = validate(Draft::parse(&line), catalog, &Workspace::new(&self.context.cwd)).ok();
        plan.filter(|plan| !plan.steps().is_empty())
    }
}
