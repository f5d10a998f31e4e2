//! Validation of the commands that a step would start, which lend it their effects.

use super::{Validator, manifest_for};
use crate::manifest::{Fate, Holds, Manifest};
use crate::plan::describe::{self, Call, Scene};
use crate::plan::grammar::{self, Fault, Reading};
use crate::plan::hits::Listing;
use crate::plan::wrapped::{self, Inner};
use crate::plan::{Answers, Effect, Step, check, stages};
use crate::syntax::Simple;

const DEPTH_LIMIT: usize = 8;

impl<'a> Validator<'a> {
    /// The step for a valid command, or `None` once a fault in a command inside it has been reported.
    pub(super) fn describe(&mut self, call: &Call<'_, 'a>, first: usize, depth: usize) -> Option<Step> {
        let inner = match wrapped::commands(call, self.steps[first..].last()) {
            Ok(inner) if inner.is_empty() || depth < DEPTH_LIMIT => inner,
            Ok(_) => {
                let message = format!("commands are nested deeper than the limit of {DEPTH_LIMIT}");
                return self.fail(call.command, call.reading, Fault::new(None, message));
            }
            Err(fault) => return self.fail(call.command, call.reading, fault),
        };
        // They come first, since they may show which of the words are secrets.
        let mut started = Vec::new();
        for inner in inner {
            started.push(self.inner(inner, call, first, depth + 1)?);
        }
        started.extend(self.stages(call, depth + 1));
        let (workspace, secrets, typed) = (&*self.workspace, &self.secrets, &self.typed);
        let mut step = describe::step(call, &Scene { workspace, secrets, typed, index: self.steps.len() });
        if let Some(holds) = call.reading.bindings.iter().find_map(|binding| binding.argument.holds) {
            step.answers = Answers::through(holds, &started);
        }
        started.into_iter().for_each(|inner| step.absorb(inner));
        if step.open_fate >= Some(Fate::Moved) {
            let takes_input = call.reading.bindings.iter().any(|it| it.argument.holds == Some(Holds::CommandWithInput));
            let listing = match call.reading.manifest.program() {
                "find" => Listing::of_search(call, &step),
                _ if takes_input => Listing::of_input(call, &self.steps[first..]),
                _ => return Some(step),
            };
            step.foresight = listing.and_then(|it| it.validate(&step, self.catalog, &self.workspace)).map(Into::into);
        }
        Some(step)
    }

    fn inner(&mut self, mut inner: Inner, outer: &Call<'_, 'a>, first: usize, depth: usize) -> Option<Step> {
        let mut unread = Step::default();
        unread.start_unread();
        let Some(program) = inner.tokens.first().filter(|token| !token.is_open) else { return Some(unread) };
        let Some(manifest) = manifest_for(self.catalog, &program.text) else {
            // Where the user has chosen the programs, there is no manifest for the others.
            let Some(reason) = self.catalog.look_up(&program.text).err().filter(|_| self.catalog.is_open()) else {
                return Some(unread);
            };
            return self.fail(outer.command, outer.reading, Fault::new(None, reason));
        };
        let mut reading = self.read(&inner, manifest);
        if !(reading.faults.is_empty() && reading.unverified.is_empty()) && inner.append_fewer() {
            reading = self.read(&inner, manifest);
        }
        let command = Simple { words: inner.words, script_effect: outer.command.script_effect, ..Simple::default() };
        if !reading.faults.is_empty() {
            self.report(&command, &reading);
            return None;
        }
        let mut step =
            self.describe(&Call { command: &command, tokens: &inner.tokens, reading: &reading }, first, depth)?;
        let options_end = reading.terminator.unwrap_or(usize::MAX);
        let is_operand_after_options = |at: usize| {
            reading.bindings.iter().any(|it| it.argument.trailing && !it.argument.is_option() && it.at < at)
        };
        let could_be_option = |(at, token): (usize, &grammar::Token)| {
            token.is_open && at < options_end && !token.text.starts_with(['.', '/']) && !is_operand_after_options(at)
        };
        let may_get_options = inner.may_get_options && inner.tokens.iter().enumerate().any(could_be_option);
        if may_get_options && !step.has_effect(Effect::Destructive) && wrapped::has_graver_options(&reading, &step) {
            step.effects.push(Effect::Unknown);
        }
        if inner.is_obscured {
            step.start_unread();
        }
        Some(step)
    }

    fn read(&mut self, inner: &Inner, manifest: &'a Manifest) -> Reading<'a> {
        let mut reading = grammar::read(manifest, &inner.tokens);
        check::check(&mut reading, &inner.tokens);
        describe::learn_secrets(&reading, &inner.words, &mut self.secrets);
        if let Some(argument) = check::lacking(&reading).first().filter(|_| reading.faults.is_empty()) {
            reading.faults.push(Fault::new(None, format!("{} needs {}", reading.title(), argument.name)));
        }
        reading
    }

    /// A step for each stage of the pipeline file that `call` runs. What cannot be read is of unknown effect.
    fn stages(&mut self, call: &Call<'_, 'a>, depth: usize) -> Vec<Step> {
        let file = call.reading.bindings.iter().find(|binding| binding.argument.holds == Some(Holds::Pipeline));
        let Some((at, name)) = file.and_then(|binding| binding.values.first()) else { return Vec::new() };
        let unknown = |warning: Option<String>| Step {
            effects: vec![Effect::Unknown],
            warnings: Vec::from_iter(warning),
            ..Step::default()
        };
        let path = self.workspace.folder().join(name);
        let may_change = self.produced.contains(name) || self.steps.iter().any(|step| step.effect() >= Effect::Unknown);
        if call.tokens[*at].is_open || may_change || depth > 1 || !path.is_file() {
            return vec![unknown(None)];
        }
        let stages = match stages::read(&path, call.reading) {
            Ok(stages) => stages,
            Err(why) => return vec![unknown(Some(format!("its stages cannot be read: {why}")))],
        };
        let mut steps = Vec::new();
        for (number, words) in (1..).zip(stages) {
            let inner = Inner::of(words);
            let reading = self.read(&inner, call.reading.manifest);
            let command = Simple { words: inner.words, ..Simple::default() };
            let stage = Call { command: &command, tokens: &inner.tokens, reading: &reading };
            steps.extend(self.describe(&stage, self.steps.len(), depth));
            let fault =
                reading.faults.first().map(|fault| format!("stage {number} cannot be checked: {}", fault.message));
            steps.extend(fault.map(|fault| unknown(Some(fault))));
        }
        steps
    }

    fn fail(&mut self, command: &Simple, reading: &Reading<'a>, fault: Fault) -> Option<Step> {
        self.report(command, &Reading { faults: vec![fault], ..reading.clone() });
        None
    }
}
